#include "app/regression/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

json_t *brz_json_format(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return brz_json_text(text);
}

json_t *brz_json_seed(uint64_t seed) {
    return seed < UINT64_C(1) << 53 ? json_integer((json_int_t)seed)
                                    : brz_json_format("%" PRIu64, seed);
}

const char *brz_text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double brz_number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Rounded to nine digits, so that it reads well and survives being written and read back. */
static json_t *figure(double value) {
    if (fabs(value) < 1e15 && value == floor(value)) {
        return json_integer((json_int_t)value);
    }
    char text[32];
    (void)snprintf(text, sizeof text, "%.9g", value);
    return brz_json_number(strtod(text, NULL));
}

static void put_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void put_unless_empty(json_t *object, const char *key, json_t *members) {
    if (json_object_size(members) > 0) {
        json_object_set(object, key, members);
    }
    json_decref(members);
}

static json_t *report_metrics(const brz_scene *scene, bool only_fresh) {
    json_t *metrics = json_object();
    for (uint32_t i = 0; i < scene->metrics.count; i++) {
        const Metric *metric = &scene->metrics.items[i];
        if (metric->is_fresh || !only_fresh) {
            json_object_set_new(metrics, metric->name, figure(metric->value));
        }
    }
    return metrics;
}

json_t *brz_report_tolerances(const brz_scene *scene) {
    json_t *tolerances = json_object();
    for (uint32_t i = 0; i < scene->metrics.count; i++) {
        const Metric *metric = &scene->metrics.items[i];
        json_object_set_new(tolerances, metric->name, figure(smaller(metric->tolerance, 1e300)));
    }
    return tolerances;
}

json_t *brz_report_step(const brz_scene *scene) {
    json_t *row = json_object();
    put_count(row, "step", scene->step);
    json_object_set_new(row, "hash", brz_json_format("%016" PRIx64, scene->hash.total));
    json_object_set_new(row, "poses", brz_json_format("%08x", (uint32_t)scene->hash.poses));
    json_object_set_new(row, "meshes", brz_json_format("%08x", (uint32_t)scene->hash.meshes));
    json_t *events = json_object();
    for (uint32_t kind = 1; scene->fresh_events[0] > 0 && kind < EVENT_KINDS; kind++) {
        if (scene->fresh_events[kind] > 0) {
            put_count(events, event_name(kind), scene->fresh_events[kind]);
        }
    }
    put_unless_empty(row, "events", events);
    put_unless_empty(row, "metrics", report_metrics(scene, true));
    return row;
}

static json_t *report_events(const brz_scene *scene) {
    json_t *events = json_object();
    for (uint32_t kind = 1; kind < EVENT_KINDS; kind++) {
        if (event_name(kind)) {
            put_count(events, event_name(kind), scene->event_counts[kind]);
        }
    }
    return events;
}

static json_t *report_settings(const brz_scene *scene) {
    json_t *settings = json_object();
    for (uint32_t i = 0; i < scene->settings.count; i++) {
        const Setting *setting = &scene->settings.items[i];
        json_object_set_new(settings, setting->name,
                            setting->text ? brz_json_text(setting->text) : figure(setting->number));
    }
    return settings;
}

static json_t *describe_failure(const Failure *failure) {
    /* As few digits as tell the two apart. */
    int digits = 6;
    while (digits < 17 && failure->actual != failure->wanted &&
           fabs(failure->actual - failure->wanted) < fabs(failure->wanted) * pow(10, 1 - digits)) {
        digits++;
    }
    char within[48] = "";
    char repeats[48] = "";
    if (failure->tolerance > 0) {
        (void)snprintf(within, sizeof within, " within %g", failure->tolerance);
    }
    if (failure->count > 1) {
        (void)snprintf(repeats, sizeof repeats, ", the first of %" PRIu64, failure->count);
    }
    return brz_json_format("%s:%d: %s%s%s is %.*g, wanted %s %.*g%s (at %.3f s%s)", failure->file,
                           failure->line, failure->check ? failure->check : "",
                           failure->check ? ": " : "", failure->name, digits, failure->actual,
                           failure->relation, digits, failure->wanted, within, failure->time,
                           repeats);
}

static json_t *report_failures(const brz_scene *scene) {
    json_t *failures = json_array();
    for (uint32_t i = 0; i < scene->failures.count; i++) {
        const Failure *failure = &scene->failures.items[i];
        json_t *entry = json_object();
        json_object_set_new(entry, "message", describe_failure(failure));
        json_object_set_new(entry, "check",
                            failure->check ? brz_json_text(failure->check) : json_null());
        json_object_set_new(entry, "name", brz_json_text(failure->name));
        json_object_set_new(entry, "actual", brz_json_number(failure->actual));
        json_object_set_new(entry, "relation", brz_json_text(failure->relation));
        json_object_set_new(entry, "wanted", brz_json_number(failure->wanted));
        json_object_set_new(entry, "tolerance", brz_json_number(failure->tolerance));
        json_object_set_new(entry, "time", figure(failure->time));
        json_array_append_new(failures, entry);
    }
    return failures;
}

static json_t *report_skipped(const brz_scene *scene) {
    json_t *skipped = json_array();
    for (uint32_t i = 0; i < scene->cues.count; i++) {
        const Cue *cue = &scene->cues.items[i];
        if (cue->kind == CUE_CHECK && !cue->is_done) {
            json_array_append_new(skipped,
                                  json_pack("{so so so}", "check", brz_json_text(cue->name), "from",
                                            figure((double)cue->first_step / scene->plan.hz), "to",
                                            figure((double)cue->last_step / scene->plan.hz)));
        }
    }
    return skipped;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void put_step_times(json_t *report, brz_scene *scene) {
    float *times = scene->step_times.items;
    uint32_t count = scene->step_times.count;
    double median = 0;
    double worst = 0;
    if (count > 0) {
        qsort(times, count, sizeof *times, compare_floats);
        median = (times[(count - 1) / 2] + times[count / 2]) / 2;
        worst = times[count - 1];
    }
    json_object_set_new(report, "step_ms_median", json_real(round(1e5 * median) / 1e5));
    json_object_set_new(report, "step_ms_worst", json_real(round(1e5 * worst) / 1e5));
}

json_t *brz_report_run(brz_scene *scene) {
    uint64_t steps = scene->step - scene->first_step;
    json_t *report = json_object();
    json_object_set_new(report, "scene", brz_json_text(scene->plan.program.name));
    json_object_set_new(report, "passed", json_boolean(scene_has_passed(scene)));
    if (scene->fault != FAULT_NONE) {
        json_object_set_new(report, "error", brz_json_text(scene->message));
    }
    json_object_set_new(report, "seed", brz_json_seed(scene->plan.seed));
    json_object_set_new(report, "settings", report_settings(scene));
    put_count(report, "hz", scene->plan.hz);
    put_count(report, "steps", steps);
    json_object_set_new(report, "start", figure((double)scene->first_step / scene->plan.hz));
    json_object_set_new(report, "seconds", figure((double)steps / scene->plan.hz));
    json_object_set_new(report, "hash", brz_json_format("%016" PRIx64, scene->hash.total));
    put_count(report, "pieces", scene->live_pieces);
    json_object_set_new(report, "events", report_events(scene));
    json_object_set_new(report, "metrics", report_metrics(scene, false));
    put_step_times(report, scene);
    put_count(report, "expectations", scene->passed_count + scene->failed_count);
    json_object_set_new(report, "failures", report_failures(scene));
    json_object_set_new(report, "skipped", report_skipped(scene));
    return report;
}

json_t *brz_list_problems(const json_t *report) {
    json_t *problems = json_array();
    json_array_append(problems, json_object_get(report, "error"));
    size_t index = 0;
    json_t *failure = NULL;
    json_array_foreach(json_object_get(report, "failures"), index, failure) {
        json_array_append(problems, json_object_get(failure, "message"));
    }
    return problems;
}
