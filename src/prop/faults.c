/* What is wrong with a model, and the spelling checks that find it. */
#include "prop/kit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

brz_status brz_add_fault(Kit *kit, brz_prop_fault_kind kind, uint32_t node, const char *remedy,
                         const char *format, ...) {
    char message[400];
    int length = snprintf(message, sizeof message, "%s '%.120s' ", node == NONE ? "model" : "node",
                          kit_name(kit, node));
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    KitFault fault = {kind, node, brz_copy_string(kit->context, message), remedy};
    if (!fault.message || !ARRAY_PUSH(kit->context, &kit->faults, fault)) {
        brz_free(kit->context, fault.message);
        return BRZ_ERROR_MEMORY;
    }
    return BRZ_OK;
}

bool brz_fault_is_error(brz_prop_fault_kind kind) {
    return kind == BRZ_PROP_FAULT_MALFORMED_PROPERTY || kind == BRZ_PROP_FAULT_UNKNOWN_BONE;
}

Word brz_squeeze(const char *name) {
    Word word = {{0}};
    size_t length = 0;
    for (size_t i = 0, end = brz_name_length(name); i < end && length + 1 < sizeof word; i++) {
        if (!strchr(" \t_-.$", name[i])) {
            word.letters[length++] =
                (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] | 32 : name[i]);
        }
    }
    return word;
}

bool brz_is_near_miss(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++;
        b++;
    }
    if (!*a || !*b) {
        return strlen(a) + strlen(b) <= 1;
    }
    return strcmp(a + 1, b) == 0 || strcmp(a, b + 1) == 0 || strcmp(a + 1, b + 1) == 0 ||
           (a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0);
}
