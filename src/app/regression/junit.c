#include "app/regression/junit.h"

#include "app/regression/report.h"

#include <string.h>

/* `text` is UTF-8. XML has no way to write most control characters, or U+FFFE and U+FFFF. */
static void print_escaped(FILE *file, const char *text) {
    for (const char *c = text; *c; c++) {
        if (strchr("<>&\"\t\n\r", *c)) {
            (void)fprintf(file, "&#%d;", *c);
        } else if (strncmp(c, "\xef\xbf\xbe", 3) == 0 || strncmp(c, "\xef\xbf\xbf", 3) == 0) {
            (void)fputc('?', file);
            c += 2;
        } else {
            (void)fputc((unsigned char)*c < ' ' ? '?' : *c, file);
        }
    }
}

static void print_attribute(FILE *file, const char *name, const char *value) {
    (void)fprintf(file, " %s=\"", name);
    print_escaped(file, value);
    (void)fputc('"', file);
}

static void print_problems(FILE *file, json_t *result) {
    json_t *problems = json_object_get(result, "problems");
    const char *element = json_object_get(result, "error") ? "error" : "failure";
    (void)fprintf(file, "      <%s", element);
    print_attribute(file, "message", json_string_value(json_array_get(problems, 0)));
    (void)fputc('>', file);
    size_t index = 0;
    json_t *problem = NULL;
    json_array_foreach(problems, index, problem) {
        print_escaped(file, json_string_value(problem));
        (void)fputc('\n', file);
    }
    (void)fputs("repeat with: ", file);
    print_escaped(file, brz_text_in(result, "repeat"));
    (void)fprintf(file, "</%s>\n", element);
}

static void print_case(FILE *file, const char *suite, json_t *result) {
    (void)fprintf(file, "    <testcase classname=\"brisance.%s\"", suite);
    print_attribute(file, "name", brz_text_in(result, "name"));
    (void)fprintf(file, " time=\"%.3f\">\n", brz_number_in(result, "elapsed"));
    if (!json_is_true(json_object_get(result, "passed"))) {
        print_problems(file, result);
    }
    if (json_object_get(result, "note")) {
        (void)fputs("      <system-out>", file);
        print_escaped(file, brz_text_in(result, "note"));
        (void)fputs("</system-out>\n", file);
    }
    (void)fputs("    </testcase>\n", file);
}

void brz_print_junit(FILE *file, const char *suite, json_t *results) {
    size_t failures = 0;
    size_t errors = 0;
    double elapsed = 0;
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach(results, index, result) {
        if (json_object_get(result, "error")) {
            errors++;
        } else if (!json_is_true(json_object_get(result, "passed"))) {
            failures++;
        }
        elapsed += brz_number_in(result, "elapsed");
    }
    char totals[160];
    (void)snprintf(totals, sizeof totals,
                   "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                   json_array_size(results), failures, errors, elapsed);
    (void)fprintf(file,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                  "  <testsuite name=\"brisance.%s\" %s>\n",
                  totals, suite, totals);
    json_array_foreach(results, index, result) {
        print_case(file, suite, result);
    }
    (void)fputs("  </testsuite>\n</testsuites>\n", file);
}
