#include "user.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64];
static json_t *kept; /* owns what the test has been given */

int enter_folder(void **state) {
    (void)state;
    (void)snprintf(folder, sizeof folder, "/tmp/brisance-test-XXXXXX");
    kept = json_array();
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    json_decref(kept);
    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Reads to the end, and closes. */
static const char *drain(FILE *file) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *copy = open_memstream(&bytes, &size);
    assert_true(file && copy);
    for (int c = getc(file); c != EOF; c = getc(file)) {
        (void)putc(c, copy);
    }
    (void)fclose(copy);
    (void)fclose(file);
    json_t *text = json_stringn_nocheck(bytes, size);
    free(bytes);
    json_array_append_new(kept, text);
    return json_string_value(text);
}

static Outcome execute_with(const char *const *words, int error_writer, FILE *error_reader) {
    FILE *out = tmpfile();
    assert_non_null(out);
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(error_writer, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(127);
    }
    close(error_writer);
    Outcome outcome = {.err = drain(error_reader)};
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    rewind(out);
    outcome.out = drain(out);
    outcome.json = json_loads(outcome.out, 0, NULL);
    json_array_append_new(kept, outcome.json);
    return outcome;
}

Outcome execute(const char *const *words) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    return execute_with(words, ends[1], fdopen(ends[0], "r"));
}

Outcome execute_on_terminal(const char *const *words) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        skip();
    }
    setenv("TERM", "xterm", 1);
    return execute_with(words, open(ptsname(terminal), O_WRONLY | O_NOCTTY), fdopen(terminal, "r"));
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

const char *read_text(const char *path) {
    FILE *file = fopen(path, "r");
    return file ? drain(file) : NULL;
}

void edit_text(const char *path, const char *old, const char *new_text) {
    const char *text = read_text(path);
    assert_holds(text, old);
    const char *place = strstr(text, old);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fprintf(file, "%.*s%s%s", (int)(place - text), text, new_text, place + strlen(old));
    assert_int_equal(fclose(file), 0);
}

size_t count_in(const char *text, const char *words) {
    size_t count = 0;
    for (text = strstr(text, words); text; text = strstr(text + 1, words)) {
        count++;
    }
    return count;
}

size_t count_files(const char *path) {
    DIR *listing = opendir(path);
    assert_non_null(listing);
    size_t count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count - 2;
}

json_t *member(const json_t *json, const char *path) {
    json_t *found = (json_t *)json;
    for (const char *rest = path; *rest; rest += *rest == '.') {
        char key[64];
        size_t length = strcspn(rest, ".");
        (void)snprintf(key, sizeof key, "%.*s", (int)length, rest);
        found = json_is_array(found) ? json_array_get(found, strtoul(key, NULL, 10))
                                     : json_object_get(found, key);
        rest += length;
    }
    if (!found) {
        fail_msg("the JSON has no %s", path);
    }
    return found;
}

double number_at(const json_t *json, const char *path) {
    assert_true(json_is_number(member(json, path)));
    return json_number_value(member(json, path));
}

const char *text_at(const json_t *json, const char *path) {
    assert_true(json_is_string(member(json, path)));
    return json_string_value(member(json, path));
}

void check_holds(const char *text, const char *words, const char *file, int line) {
    if (!text || !strstr(text, words)) {
        print_error("\"%s\" is not in:\n%.900s\n", words, text ? text : "(no text)");
        _fail(file, line);
    }
}

Outcome check_exit(Outcome outcome, int status, const char *file, int line) {
    if (outcome.status != status) {
        print_error("exit status %d, wanted %d:\n%.450s\n%.450s\n", outcome.status, status,
                    outcome.out, outcome.err);
        _fail(file, line);
    }
    return outcome;
}

void check_refused(Outcome outcome, const char *words, const char *file, int line) {
    check_exit(outcome, 2, file, line);
    check_holds(outcome.err, words, file, line);
    if (count_in(outcome.err, "\n") != 1) {
        print_error("the complaint is not one line:\n%.900s\n", outcome.err);
        _fail(file, line);
    }
}
