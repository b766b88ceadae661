/* Text in other encodings. */
#ifndef BRZ_IO_TEXT_H
#define BRZ_IO_TEXT_H

#include <brisance/base.h>

#include <jansson.h>
#include <stdbool.h>

/* These convert `size` bytes to UTF-8, which takes at most twice as many. This one returns the
 * size. */
size_t brz_convert_latin(const char *text, size_t size, char *converted);
/* The text starts with its byte order mark. A character that is cut off by the end is left out.
 * False for half a surrogate pair. */
bool brz_convert_utf16(const char *text, size_t size, char *converted, size_t *converted_size);

/* A JSON string of any bytes: those that are not UTF-8 are taken for Latin-1. */
BRZ_API json_t *brz_json_text(const char *text);
/* Frees what json_dumps() returned. Safe on null. */
void brz_free_json_text(char *text);

#endif
