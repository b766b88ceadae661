#include "app/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *brz_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = SCRATCH_ZEROED(arena, char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void brz_add_word(Arena *arena, Words *words, const char *word) {
    /* The capacity is the count rounded up to a power of two. */
    if ((words->count & (words->count - 1)) == 0) {
        const char **items = SCRATCH(arena, const char *, words->count ? 2 * words->count : 1);
        for (size_t i = 0; i < words->count; i++) {
            items[i] = words->items[i];
        }
        words->items = items;
    }
    words->items[words->count++] = word;
}

char *brz_join(Arena *arena, Words words, const char *separator) {
    size_t size = 1;
    for (size_t i = 0; i < words.count; i++) {
        size += strlen(words.items[i]) + strlen(separator);
    }
    char *text = SCRATCH_ZEROED(arena, char, size);
    char *end = text;
    for (size_t i = 0; i < words.count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), words.items[i]);
    }
    return text;
}

char *brz_split(char *text, const char *separator) {
    char *found = strstr(text, separator);
    if (!found) {
        return NULL;
    }
    *found = '\0';
    return found + strlen(separator);
}

bool brz_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}

bool brz_read_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

bool brz_read_whole(const char *text, uint64_t *whole) {
    char *end = NULL;
    errno = 0;
    *whole = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static const char *quote_for_shell(Arena *arena, const char *word) {
    const char *c = word;
    while (*c && (isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c))) {
        c++;
    }
    if (*word && !*c) {
        return word;
    }
    Words parts = {0};
    for (char *part = brz_format(arena, "%s", word); part; part = brz_split(part, "'")) {
        brz_add_word(arena, &parts, part);
    }
    return brz_format(arena, "'%s'", brz_join(arena, parts, "'\\''"));
}

const char *brz_join_for_shell(Arena *arena, Words words) {
    Words quoted = {0};
    for (size_t i = 0; i < words.count; i++) {
        brz_add_word(arena, &quoted, quote_for_shell(arena, words.items[i]));
    }
    return brz_join(arena, quoted, " ");
}
