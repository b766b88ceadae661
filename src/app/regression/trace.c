#include "app/regression/trace.h"

#include "app/regression/report.h"

#include <string.h>

static void print_heading(FILE *file, const char *name) {
    /* A spreadsheet would run a cell that starts like a formula. */
    bool is_formula = strchr("=+-@\t\r", *name) != NULL;
    if (!is_formula && !strpbrk(name, ",\"\r\n")) {
        (void)fprintf(file, ",%s", name);
        return;
    }
    (void)fputs(is_formula ? ",\"'" : ",\"", file);
    for (const char *c = name; *c; c++) {
        (void)fprintf(file, *c == '"' ? "\"%c" : "%c", *c);
    }
    (void)fputc('"', file);
}

static void print_row(FILE *file, json_t *report, json_t *row, json_t *latest) {
    double step = brz_number_in(row, "step");
    (void)fprintf(file, "%.0f,%.9g,%s", step, step / brz_number_in(report, "hz"),
                  brz_text_in(row, "hash"));
    const char *name = NULL;
    json_t *last = NULL;
    json_object_foreach(json_object_get(report, "metrics"), name, last) {
        (void)fputc(',', file);
        if (json_is_number(json_object_get(latest, name))) {
            (void)fprintf(file, "%.15g", brz_number_in(latest, name));
        }
    }
    json_object_foreach(json_object_get(report, "events"), name, last) {
        (void)fprintf(file, ",%.0f", brz_number_in(json_object_get(row, "events"), name));
    }
    (void)fputc('\n', file);
}

void brz_print_trace(FILE *file, json_t *report, json_t *timeline) {
    const char *name = NULL;
    json_t *value = NULL;
    (void)fputs("step,time,hash", file);
    json_object_foreach(json_object_get(report, "metrics"), name, value) {
        print_heading(file, name);
    }
    json_object_foreach(json_object_get(report, "events"), name, value) {
        (void)fprintf(file, ",events.%s", name);
    }
    (void)fputc('\n', file);

    json_t *latest = json_object();
    size_t index = 0;
    json_array_foreach(timeline, index, value) {
        json_object_update(latest, json_object_get(value, "metrics"));
        if (index > 0) {
            print_row(file, report, value, latest);
        }
    }
    json_decref(latest);
}
