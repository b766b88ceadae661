/* The part of scene.h that judges: expectations, metrics, and the faults that stop a run. */
#include "app/scene/runner.h"
#include "app/text.h"
#include "io/file.h"

#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Faults leave by the same door as the arena does when memory runs out. */
bool brz_guard_scene(brz_scene *scene, brz_scene_fn *job, void *data) {
    if (scene->fault != FAULT_NONE) {
        return false;
    }
    jmp_buf here;
    void *outer = scene->context.scratch.escape;
    scene->context.scratch.escape = &here;
    if (setjmp(here) == 0) {
        job(scene, data);
    } else if (scene->fault == FAULT_NONE) {
        scene->fault = FAULT_ERROR;
        (void)snprintf(scene->message, sizeof scene->message, "out of memory");
    }
    scene->context.scratch.escape = outer;
    return scene->fault == FAULT_NONE;
}

static void record_fault(brz_scene *scene, Fault fault, const char *format, va_list arguments) {
    if (scene->fault == FAULT_NONE) {
        scene->fault = fault;
        (void)vsnprintf(scene->message, sizeof scene->message, format, arguments);
    }
}

/* A scene that cannot even be built is bad input; one that goes wrong later has failed. */
void brz_halt_scene(brz_scene *scene, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_fault(scene, scene->phase == PHASE_RUNNING ? FAULT_ERROR : FAULT_BAD_INPUT, format,
                 arguments);
    va_end(arguments);
    longjmp(*(jmp_buf *)scene->context.scratch.escape, 1);
}

void brz_scene_reject(brz_scene *scene, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_fault(scene, FAULT_BAD_INPUT, format, arguments);
    va_end(arguments);
    longjmp(*(jmp_buf *)scene->context.scratch.escape, 1);
}

void brz_insist(brz_scene *scene, const char *call, brz_status status) {
    if (status != BRZ_OK) {
        brz_halt_scene(scene, "%s: %s", call, brz_world_error(brz_scene_world(scene)));
    }
}

void brz_insist_on_range(brz_scene *scene, const char *what, double value, double low,
                         double high) {
    if (!(value >= low && value <= high)) {
        brz_halt_scene(scene, "%s is %g, and must be from %g to %g", what, value, low, high);
    }
}

void brz_scene_require(brz_scene *scene, brz_status status, const char *file, int line) {
    if (status != BRZ_OK) {
        brz_insist(scene, brz_format(&scene->context.scratch, "%s:%d", brz_file_name(file), line),
                   status);
    }
}

static bool holds(brz_scene *scene, double actual, const char *relation, double wanted,
                  double tolerance) {
    bool is_equal = actual == wanted || fabs(actual - wanted) <= tolerance;
    const struct {
        const char *relation;
        bool holds;
    } answers[] = {{"<", actual < wanted},   {"<=", actual <= wanted},
                   {"==", is_equal},         {"!=", !is_equal && !isunordered(actual, wanted)},
                   {">=", actual >= wanted}, {">", actual > wanted}};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        if (strcmp(relation, answers[i].relation) == 0) {
            return answers[i].holds;
        }
    }
    brz_halt_scene(scene, "an expectation compares with <, <=, ==, !=, >= or >, not %s", relation);
}

/* One that fails at every step is reported once. */
static void add_failure(brz_scene *scene, Failure failure) {
    for (uint32_t i = 0; i < scene->failures.count; i++) {
        Failure *known = &scene->failures.items[i];
        if (known->line == failure.line && known->check == failure.check &&
            strcmp(known->name, failure.name) == 0 && strcmp(known->file, failure.file) == 0) {
            known->count++;
            return;
        }
    }
    Arena *arena = &scene->context.scratch;
    failure.name = brz_format(arena, "%s", failure.name);
    failure.relation = brz_format(arena, "%s", failure.relation);
    failure.file = brz_format(arena, "%s", failure.file);
    SCRATCH_PUSH(arena, &scene->failures, failure);
}

brz_bool brz_scene_expect(brz_scene *scene, const char *name, double actual, const char *relation,
                          double wanted, double tolerance, const char *file, int line) {
    if (!name || !relation || !file) {
        brz_halt_scene(scene, "%s: the name, the relation or the file is null", __func__);
    }
    brz_insist_on_range(scene, "an expectation's tolerance", tolerance, 0, DBL_MAX);
    if (holds(scene, actual, relation, wanted, tolerance)) {
        scene->passed_count++;
        return 1;
    }
    scene->failed_count++;
    add_failure(scene, (Failure){.check = scene->running_check,
                                 .name = name,
                                 .relation = relation,
                                 .file = brz_file_name(file),
                                 .line = line,
                                 .actual = actual,
                                 .wanted = wanted,
                                 .tolerance = tolerance,
                                 .time = brz_scene_time(scene),
                                 .count = 1});
    return 0;
}

void brz_scene_metric(brz_scene *scene, const char *name, double value, double tolerance) {
    brz_insist_on_range(scene, "brz_scene_metric: tolerance", tolerance, 0, INFINITY);
    for (uint32_t i = 0; name && i < scene->metrics.count; i++) {
        Metric *metric = &scene->metrics.items[i];
        if (strcmp(metric->name, name) == 0) {
            metric->is_fresh |= metric->value != value;
            metric->value = value;
            metric->tolerance = tolerance;
            return;
        }
    }
    Metric metric = {brz_keep_name(scene, "a metric", name), value, tolerance, true};
    SCRATCH_PUSH(&scene->context.scratch, &scene->metrics, metric);
}
