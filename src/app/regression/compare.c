#include "app/regression/compare.h"

#include "app/regression/report.h"
#include "app/text.h"

/* A timeline being read: the metrics and the sums of events as they stand after some step. */
typedef struct Reading {
    json_t *timeline;
    json_t *metrics, *events;
} Reading;

static Reading start_reading(json_t *run) {
    return (Reading){json_object_get(run, "timeline"), json_object(), json_object()};
}

static json_t *read_step(const Reading *reading, size_t step) {
    json_t *row = json_array_get(reading->timeline, step);
    json_object_update(reading->metrics, json_object_get(row, "metrics"));
    const char *kind = NULL;
    json_t *count = NULL;
    json_object_foreach(json_object_get(row, "events"), kind, count) {
        double sum = brz_number_in(reading->events, kind) + json_number_value(count);
        json_object_set_new(reading->events, kind, json_real(sum));
    }
    return row;
}

static void end_reading(const Reading *reading) {
    json_decref(reading->metrics);
    json_decref(reading->events);
}

static const char *show(Arena *arena, const json_t *value) {
    if (json_is_string(value)) {
        return brz_format(arena, "'%s'", json_string_value(value));
    }
    if (json_is_number(value)) {
        return brz_format(arena, "%.9g", json_number_value(value));
    }
    return value ? "not a number" : "not set";
}

static bool are_within(const json_t *a, const json_t *b, double tolerance) {
    if (json_is_number(a) && json_is_number(b)) {
        return fabs(json_number_value(a) - json_number_value(b)) <= tolerance;
    }
    return a == b || json_equal(a, b);
}

static bool agree(const json_t *was, const json_t *now, const char *key) {
    return are_within(json_object_get(was, key), json_object_get(now, key), 0);
}

/* The keys of either object, those of `first` first. */
static Words keys_of(Arena *arena, json_t *first, json_t *second) {
    Words keys = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(first, key, value) {
        brz_add_word(arena, &keys, key);
    }
    json_object_foreach(second, key, value) {
        if (!json_object_get(first, key)) {
            brz_add_word(arena, &keys, key);
        }
    }
    return keys;
}

static void list_values(Arena *arena, json_t *was, json_t *now, Words *findings) {
    Words keys = keys_of(arena, was, now);
    for (size_t i = 0; i < keys.count; i++) {
        const char *key = keys.items[i];
        if (!agree(was, now, key)) {
            brz_add_word(arena, findings,
                         brz_format(arena, "%s is %s, baseline %s", key,
                                    show(arena, json_object_get(now, key)),
                                    show(arena, json_object_get(was, key))));
        }
    }
}

static void list_counts(Arena *arena, json_t *was, json_t *now, Words *findings) {
    Words kinds = keys_of(arena, was, now);
    for (size_t i = 0; i < kinds.count; i++) {
        double wanted = brz_number_in(was, kinds.items[i]);
        double actual = brz_number_in(now, kinds.items[i]);
        if (actual != wanted) {
            brz_add_word(
                arena, findings,
                brz_format(arena, "%.0f %s events, baseline %.0f", actual, kinds.items[i], wanted));
        }
    }
}

static void add_findings(Arena *arena, json_t *problems, const char *heading, Words findings) {
    if (findings.count > 0) {
        json_array_append_new(problems,
                              brz_json_format("%s: %s", heading, brz_join(arena, findings, "; ")));
    }
}

/* Settings are no difference in themselves, but often the reason for one. */
static void add_changed_settings(Arena *arena, json_t *baseline, json_t *report, json_t *problems) {
    Words findings = {0};
    list_values(arena, json_object_get(baseline, "settings"), json_object_get(report, "settings"),
                &findings);
    add_findings(arena, problems, "settings changed", findings);
}

static const char *name_step(Arena *arena, json_t *report, size_t step) {
    return brz_format(arena, "step %zu (%.3f s)", step, (double)step / brz_number_in(report, "hz"));
}

static Words compare_step(Arena *arena, const Reading *was, const Reading *now, size_t step) {
    json_t *old_row = read_step(was, step);
    json_t *new_row = read_step(now, step);
    Words findings = {0};
    if (!old_row || !new_row) {
        brz_add_word(arena, &findings,
                     brz_format(arena, "the run has %zu steps, baseline %zu",
                                json_array_size(now->timeline) - 1,
                                json_array_size(was->timeline) - 1));
        return findings;
    }
    if (!agree(old_row, new_row, "meshes")) {
        brz_add_word(arena, &findings, "meshes differ");
    }
    if (!agree(old_row, new_row, "poses")) {
        brz_add_word(arena, &findings, "poses or velocities differ");
    }
    list_counts(arena, json_object_get(old_row, "events"), json_object_get(new_row, "events"),
                &findings);
    list_values(arena, was->metrics, now->metrics, &findings);
    if (findings.count == 0 && !agree(old_row, new_row, "hash")) {
        brz_add_word(arena, &findings, "the state hash differs, as when an event's details do");
    }
    return findings;
}

static size_t longer_timeline(const Reading *was, const Reading *now) {
    size_t rows = json_array_size(was->timeline);
    return rows > json_array_size(now->timeline) ? rows : json_array_size(now->timeline);
}

long long brz_compare_exactly(Arena *arena, json_t *baseline, json_t *report, json_t *problems) {
    Reading was = start_reading(baseline);
    Reading now = start_reading(report);
    long long first = -1;
    for (size_t step = 0; first < 0 && step < longer_timeline(&was, &now); step++) {
        ArenaMark mark = arena_mark(arena);
        Words findings = compare_step(arena, &was, &now, step);
        if (findings.count > 0) {
            first = (long long)step;
            add_findings(arena, problems,
                         brz_format(arena, "first differs at %s", name_step(arena, report, step)),
                         findings);
        }
        brz_arena_rewind(arena, mark);
    }
    end_reading(&was);
    end_reading(&now);

    Words findings = {0};
    list_counts(arena, json_object_get(baseline, "events"), json_object_get(report, "events"),
                &findings);
    list_values(arena, json_object_get(baseline, "metrics"), json_object_get(report, "metrics"),
                &findings);
    if (first < 0 && !agree(baseline, report, "hash")) {
        brz_add_word(arena, &findings, "the state hash differs");
    }
    add_findings(arena, problems, "at the end", findings);
    if (first < 0 && findings.count > 0) {
        first = (long long)brz_number_in(report, "steps");
    }
    if (first >= 0) {
        add_changed_settings(arena, baseline, report, problems);
    }
    return first;
}

/* A metric or a count of events, and how far it may stray. */
typedef struct Quantity {
    const char *name;
    bool is_count;
    double tolerance;
} Quantity;

static bool is_tolerable(Quantity quantity, const Reading *was, const Reading *now) {
    if (quantity.is_count) {
        return fabs(brz_number_in(was->events, quantity.name) -
                    brz_number_in(now->events, quantity.name)) <= quantity.tolerance;
    }
    return are_within(json_object_get(was->metrics, quantity.name),
                      json_object_get(now->metrics, quantity.name), quantity.tolerance);
}

/* The step from which it is out of tolerance for good. */
static size_t step_of_parting(Quantity quantity, json_t *baseline, json_t *report) {
    Reading was = start_reading(baseline);
    Reading now = start_reading(report);
    size_t rows = longer_timeline(&was, &now);
    size_t parting = 0;
    for (size_t step = 0; step + 1 < rows; step++) {
        read_step(&was, step);
        read_step(&now, step);
        parting = is_tolerable(quantity, &was, &now) ? step + 1 : parting;
    }
    end_reading(&was);
    end_reading(&now);
    return parting;
}

static long long earlier(long long first, size_t step) {
    return first >= 0 && first < (long long)step ? first : (long long)step;
}

long long brz_compare_roughly(Arena *arena, json_t *baseline, json_t *report,
                              double event_tolerance, json_t *problems) {
    Reading was = {NULL, json_object_get(baseline, "metrics"), json_object_get(baseline, "events")};
    Reading now = {NULL, json_object_get(report, "metrics"), json_object_get(report, "events")};
    Words kinds = keys_of(arena, was.events, now.events);
    Words metrics = keys_of(arena, was.metrics, NULL);
    json_t *findings = json_array();
    long long first = -1;
    if (!agree(baseline, report, "steps")) {
        double old_steps = brz_number_in(baseline, "steps");
        double new_steps = brz_number_in(report, "steps");
        first = (long long)smaller(old_steps, new_steps) + 1;
        json_array_append_new(findings, brz_json_format("the run has %.0f steps, baseline %.0f",
                                                        new_steps, old_steps));
    }
    for (size_t i = 0; i < kinds.count + metrics.count; i++) {
        bool is_count = i < kinds.count;
        const char *name = is_count ? kinds.items[i] : metrics.items[i - kinds.count];
        Quantity quantity = {name, is_count,
                             is_count
                                 ? floor(event_tolerance * brz_number_in(was.events, name))
                                 : brz_number_in(json_object_get(baseline, "tolerances"), name)};
        if (is_tolerable(quantity, &was, &now)) {
            continue;
        }
        size_t step = step_of_parting(quantity, baseline, report);
        first = earlier(first, step);
        json_array_append_new(
            findings,
            brz_json_format("%s%s ends at %s, baseline %s within %g; out from %s",
                            is_count ? "the count of " : "", name,
                            show(arena, json_object_get(is_count ? now.events : now.metrics, name)),
                            show(arena, json_object_get(is_count ? was.events : was.metrics, name)),
                            quantity.tolerance, name_step(arena, report, step)));
    }
    if (first >= 0) {
        json_array_append_new(problems, brz_json_format("first differs at %s",
                                                        name_step(arena, report, (size_t)first)));
        json_array_extend(problems, findings);
        add_changed_settings(arena, baseline, report, problems);
    }
    json_decref(findings);
    return first;
}
