#include "io/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

bool brz_convert_text(const char *encoding, const char *text, size_t size, char *converted,
                      size_t *converted_size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *in = (char *)text;
    char *out = converted;
    size_t room = 2 * size;
    bool is_sound = iconv(converter, &in, &size, &out, &room) != (size_t)-1 || errno == EINVAL;
    (void)iconv_close(converter);
    *converted_size = (size_t)(out - converted);
    return is_sound;
}

json_t *brz_json_text(const char *text) {
    json_t *string = json_string(text);
    size_t size = strlen(text);
    char *converted = string ? NULL : malloc(2 * size + 1);
    if (converted && brz_convert_text("ISO-8859-1", text, size, converted, &size)) {
        string = json_stringn(converted, size);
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
