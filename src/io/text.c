#include "io/text.h"

#include <stdlib.h>
#include <string.h>

static char *put_utf8(char *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return out;
}

size_t brz_convert_latin(const char *text, size_t size, char *converted) {
    char *out = converted;
    for (size_t i = 0; i < size; i++) {
        out = put_utf8(out, (uint8_t)text[i]);
    }
    return (size_t)(out - converted);
}

bool brz_convert_utf16(const char *text, size_t size, char *converted, size_t *converted_size) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t high = bytes[0] == 0xff; /* the place of a unit's high byte */
    char *out = converted;
    uint32_t lead = 0;
    for (size_t i = 2; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        bool is_lead = (unit & 0xfc00) == 0xd800;
        bool is_trail = (unit & 0xfc00) == 0xdc00;
        if (is_trail != (lead != 0)) {
            return false;
        }
        if (!is_lead) {
            out =
                put_utf8(out, is_trail ? 0x10000 + ((lead & 0x3ff) << 10 | (unit & 0x3ff)) : unit);
        }
        lead = is_lead ? unit : 0;
    }
    *converted_size = (size_t)(out - converted);
    return true;
}

json_t *brz_json_text(const char *text) {
    json_t *string = json_string(text);
    size_t size = strlen(text);
    char *converted = string ? NULL : malloc(2 * size + 1);
    if (converted) {
        string = json_stringn(converted, brz_convert_latin(text, size, converted));
    }
    free(converted);
    return string;
}

void brz_free_json_text(char *text) {
    json_free_t free_json;
    json_get_alloc_funcs(NULL, &free_json);
    if (text) {
        free_json(text);
    }
}
