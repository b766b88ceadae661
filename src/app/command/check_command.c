#include "app/command/plan_flags.h"
#include "app/regression/baseline.h"
#include "app/regression/batch.h"
#include "app/regression/compare.h"
#include "app/regression/report.h"
#include "app/regression/results.h"
#include "app/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Checking {
    Results results;
    const char *folder;
    const char *comparison; /* auto, exact or tolerant */
    double event_tolerance;
    RunPlan common;
    RunPlan *plans;
    json_t *baselines; /* one for each plan */
    const char *complaint;
} Checking;

static RunPlan plan_run(void *user, size_t index) {
    return ((const Checking *)user)->plans[index];
}

/* Null if the baseline was made by this build. */
static const char *how_builds_differ(Arena *arena, json_t *baseline) {
    json_t *build = brz_describe_build();
    const char *difference = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(build, key, value) {
        const char *recorded = brz_text_in(json_object_get(baseline, "build"), key);
        if (!difference && strcmp(recorded, json_string_value(value)) != 0) {
            difference = brz_format(arena, "another build: %s was '%s', is '%s'", key, recorded,
                                    json_string_value(value));
        }
    }
    json_decref(build);
    return difference;
}

static void compare(const Checking *checking, json_t *baseline, json_t *report, json_t *result) {
    Arena *arena = &checking->results.invocation->context.scratch;
    const char *difference = how_builds_differ(arena, baseline);
    bool is_exact = strcmp(checking->comparison, "auto") == 0
                        ? !difference
                        : strcmp(checking->comparison, "exact") == 0;
    json_t *problems = json_array();
    long long step = is_exact ? brz_compare_exactly(arena, baseline, report, problems)
                              : brz_compare_roughly(arena, baseline, report,
                                                    checking->event_tolerance, problems);
    json_array_extend(problems, json_object_get(result, "problems"));
    json_object_set_new(result, "problems", problems);
    json_object_set_new(result, "comparison", json_string(is_exact ? "exact" : "tolerant"));
    json_object_set_new(result, "first_different_step",
                        step < 0 ? json_null() : json_integer(step));
    json_object_set_new(
        result, "note",
        brz_json_format("compared %s (%s)",
                        is_exact ? "exactly" : "by events and metrics, with tolerances",
                        difference ? difference : "same build"));
}

static void finish_run(void *user, size_t index, json_t *report) {
    Checking *checking = user;
    Invocation *invocation = checking->results.invocation;
    Arena *arena = &invocation->context.scratch;
    const RunPlan *plan = &checking->plans[index];
    const char *complaint = brz_complaint_in(arena, report);
    if (complaint) {
        checking->complaint = checking->complaint ? checking->complaint : complaint;
        return;
    }
    json_t *result = brz_add_result(&checking->results, index, plan->program.name, report);
    if (!json_object_get(report, "error")) {
        compare(checking, json_array_get(checking->baselines, index), report, result);
    }
    brz_announce_result(&checking->results, result, brz_command_for_plan(invocation, arena, plan),
                        false);
}

static int is_baseline(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && strcmp(dot, ".json") == 0;
}

static Exit list_baselines(Invocation *invocation, const char *folder, Words *names) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_baseline, alphasort);
    if (count < 0) {
        return brz_complain(invocation, "cannot read the folder %s: %s", folder, strerror(errno));
    }
    Arena *arena = &invocation->context.scratch;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        brz_add_word(arena, names, brz_format(arena, "%.*s", (int)strlen(file) - 5, file));
        free(entries[i]);
    }
    free(entries);
    if (count == 0) {
        return brz_complain(invocation, "%s has no baselines; make some with brisance record",
                            folder);
    }
    return EXIT_DONE;
}

/* `argument` is a C file, or the name of a baseline, which says where its scene is. */
static Exit prepare_plan(Checking *checking, const char *argument, RunPlan *plan) {
    Invocation *invocation = checking->results.invocation;
    Context *context = &invocation->context;
    *plan = checking->common;
    bool is_file = brz_ends_with(argument, ".c");
    if (is_file) {
        TRY_EXIT(brz_load_scene(invocation, argument, &plan->program));
    }
    const char *name = is_file ? plan->program.name : argument;
    json_t *baseline = NULL;
    const char *source = NULL;
    brz_status status =
        brz_read_baseline(context, checking->folder, name, &baseline, plan, &source);
    if (status == BRZ_ERROR_FILE && !is_file && !brz_find_shipped_scene(name)) {
        return brz_complain(invocation, "there is no scene '%s' and no baseline of it (%s)", name,
                            context->error.message);
    }
    if (status != BRZ_OK) {
        return brz_complain(invocation, "%s%s", context->error.message,
                            status == BRZ_ERROR_FILE ? "; make it with brisance record" : "");
    }
    json_array_append_new(checking->baselines, baseline);
    for (size_t i = 0; i < checking->common.settings.count; i++) {
        brz_add_word(&context->scratch, &plan->settings, checking->common.settings.items[i]);
    }
    return is_file ? EXIT_DONE : brz_load_scene(invocation, source ? source : name, &plan->program);
}

static Exit check_scenes(Checking *checking, Batch *batch) {
    Invocation *invocation = checking->results.invocation;
    Words scenes = invocation->operands;
    if (scenes.count == 0) {
        TRY_EXIT(list_baselines(invocation, checking->folder, &scenes));
    }
    batch->count = scenes.count;
    checking->plans = SCRATCH(&invocation->context.scratch, RunPlan, scenes.count);
    for (size_t i = 0; i < scenes.count; i++) {
        TRY_EXIT(prepare_plan(checking, scenes.items[i], &checking->plans[i]));
    }
    TRY_EXIT(brz_check_plans(invocation, batch, checking->plans, scenes.count,
                             checking->common.settings));
    TRY_EXIT(brz_open_results(&checking->results, scenes.count));
    Exit status = brz_run_batch(invocation, batch);
    if (status == EXIT_DONE && checking->complaint) {
        status = brz_complain(invocation, "%s", checking->complaint);
    }
    return brz_close_results(&checking->results, status);
}

static Exit run_command(Invocation *invocation) {
    Checking checking = {.results = {.invocation = invocation},
                         .comparison = "auto",
                         .event_tolerance = 0.2,
                         .common = DEFAULT_PLAN};
    Batch batch = {.depth = DEPTH_TIMELINE,
                   .timeout = DEFAULT_TIMEOUT,
                   .user = &checking,
                   .plan = plan_run,
                   .finish = finish_run};
    const Flag flags[] = {
        {.name = "--baselines",
         .placeholder = "DIR",
         .help = "the baselines; without SCENE, all of them are checked",
         .kind = FLAG_TEXT,
         .value = &checking.folder},
        SET_FLAG(&checking.common),
        JUNIT_FLAG(&checking.results),
        {.name = "--compare",
         .placeholder = "HOW",
         .help = "exact, tolerant, or auto: exact if the build is the same [auto]",
         .kind = FLAG_TEXT,
         .value = &checking.comparison},
        {.name = "--event-tolerance",
         .placeholder = "F",
         .help = "share by which event counts may differ if tolerant [0.2]",
         .kind = FLAG_NUMBER,
         .value = &checking.event_tolerance,
         .high = 100},
        WORKERS_FLAG(&checking.common),
        BATCH_FLAGS(&batch)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    if (!checking.folder) {
        return brz_complain(invocation, "--baselines DIR is needed");
    }
    const char *how = checking.comparison;
    if (strcmp(how, "auto") != 0 && strcmp(how, "exact") != 0 && strcmp(how, "tolerant") != 0) {
        return brz_complain(invocation, "--compare takes auto, exact or tolerant, not '%s'", how);
    }
    checking.baselines = json_array();
    Exit status = check_scenes(&checking, &batch);
    json_decref(checking.baselines);
    return status;
}

const Command brz_check_command = {"check",
                                   "[SCENE...] --baselines DIR",
                                   "Run scenes and compare them with their baselines",
                                   0,
                                   SIZE_MAX,
                                   run_command};
