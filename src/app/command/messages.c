/* Complaints, warnings and JSON. */
#include "app/command/command.h"

#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_LINE = 8192 };

/* A message may quote a file name with a line break in it. */
static void print_line(char *line) {
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ') {
            *c = ' ';
        }
    }
    (void)fflush(stdout);
    (void)fprintf(stderr, "brisance: %s\n", line);
}

Exit brz_complain(const Invocation *invocation, const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (invocation->wants_json) {
        brz_print_json(json_pack("{so}", "error", brz_json_text(line)));
    }
    print_line(line);
    return EXIT_BAD_INPUT;
}

void brz_print_warning(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    print_line(line);
}

/* The real standard output, once it is reserved. */
static FILE *json_output;

void brz_reserve_output_for_json(void) {
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    json_output = copy >= 0 ? fdopen(copy, "w") : NULL;
    if (json_output) {
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

void brz_print_json(json_t *object) {
    FILE *file = json_output ? json_output : stdout;
    (void)json_dumpf(object, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    (void)fputc('\n', file);
    json_decref(object);
}

bool brz_flush_output(void) {
    return fflush(NULL) == 0 && !ferror(json_output ? json_output : stdout);
}

json_t *brz_json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}
