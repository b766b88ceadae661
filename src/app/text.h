/* Strings and lists of them, in an arena. */
#ifndef BRZ_APP_TEXT_H
#define BRZ_APP_TEXT_H

#include "app/command/command.h"

char *brz_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* The list keeps the pointer. Only this function may grow a list. */
void brz_add_word(Arena *arena, Words *words, const char *word);
char *brz_join(Arena *arena, Words words, const char *separator);

/* Ends `text` at its first `separator`, and returns what follows; null if there is none. */
char *brz_split(char *text, const char *separator);
bool brz_ends_with(const char *text, const char *ending);

/* False unless all of `text` is one finite number, or one unsigned decimal integer. */
bool brz_read_number(const char *text, double *number);
bool brz_read_whole(const char *text, uint64_t *whole);

/* A line that a POSIX shell splits into just these words. */
const char *brz_join_for_shell(Arena *arena, Words words);

#endif
