/* Runs the brisance command as a user would, in a folder that each test has to itself. */
#ifndef BRZ_TESTS_USER_H
#define BRZ_TESTS_USER_H

#include "support/check.h"

#include <jansson.h>

#define MOODY (SOURCE_FOLDER "/tests/app/scenes/moody.c")

/* All that these calls return lasts until the test ends. */
typedef struct Outcome {
    int status; /* -1 if a signal ended it */
    const char *out, *err;
    json_t *json; /* all of `out`, if that is JSON */
} Outcome;

int enter_folder(void **state);
int leave_folder(void **state);
#define user_test(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

/* `words` ends with a null. */
Outcome execute(const char *const *words);
/* The same, with standard error on a terminal. */
Outcome execute_on_terminal(const char *const *words);
#define brisance(...) execute((const char *[]){COMMAND_PATH, __VA_ARGS__, NULL})

void write_text(const char *path, const char *text);
/* Null if it cannot be read. */
const char *read_text(const char *path);
/* Replaces the first `old` in a file. */
void edit_text(const char *path, const char *old, const char *new_text);
size_t count_in(const char *text, const char *words);
size_t count_files(const char *path);

/* By a path such as "results.0.hash". The member must be there. */
json_t *member(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);

#define assert_holds(text, words) check_holds(text, words, __FILE__, __LINE__)
#define assert_exit(outcome, status) check_exit(outcome, status, __FILE__, __LINE__)
/* Exit status 2, and one line on standard error that holds `words`. */
#define assert_refused(outcome, words) check_refused(outcome, words, __FILE__, __LINE__)
void check_holds(const char *text, const char *words, const char *file, int line);
Outcome check_exit(Outcome outcome, int status, const char *file, int line);
void check_refused(Outcome outcome, const char *words, const char *file, int line);

#endif
