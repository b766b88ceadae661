#include "app/command/plan_flags.h"
#include "app/regression/baseline.h"
#include "app/regression/batch.h"
#include "app/regression/report.h"
#include "app/regression/results.h"
#include "app/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Recording {
    Results results;
    const char *folder;
    RunPlan *plans;
    const char *complaint; /* the first bad input, or file that could not be written */
} Recording;

static RunPlan plan_run(void *user, size_t index) {
    return ((const Recording *)user)->plans[index];
}

static void finish_run(void *user, size_t index, json_t *report) {
    Recording *recording = user;
    Invocation *invocation = recording->results.invocation;
    Arena *arena = &invocation->context.scratch;
    const RunPlan *plan = &recording->plans[index];
    const char *complaint = brz_complaint_in(arena, report);
    bool has_passed = json_is_true(json_object_get(report, "passed"));
    if (has_passed &&
        brz_write_baseline(&invocation->context, recording->folder, plan, report) != BRZ_OK) {
        complaint = brz_format(arena, "%s", invocation->context.error.message);
    }
    if (complaint) {
        recording->complaint = recording->complaint ? recording->complaint : complaint;
        return;
    }
    const char *path = brz_baseline_path(arena, recording->folder, plan->program.name);
    json_t *result = brz_add_result(&recording->results, index, plan->program.name, report);
    json_object_set_new(result, "note",
                        has_passed ? brz_json_format("recorded in %s", path)
                                   : json_string("not recorded"));
    json_object_set_new(result, "baseline", has_passed ? brz_json_text(path) : json_null());
    brz_announce_result(&recording->results, result, brz_command_for_plan(invocation, arena, plan),
                        false);
}

static Exit make_folder(Invocation *invocation, const char *folder) {
    char *path = brz_format(&invocation->context.scratch, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) {
            return brz_complain(invocation, "cannot make the folder %s: %s", folder,
                                strerror(errno));
        }
        *slash = '/';
    }
    return EXIT_DONE;
}

static Exit run_command(Invocation *invocation) {
    Recording recording = {.results = {.invocation = invocation}};
    RunPlan common = DEFAULT_PLAN;
    Batch batch = {.depth = DEPTH_TIMELINE,
                   .timeout = DEFAULT_TIMEOUT,
                   .user = &recording,
                   .plan = plan_run,
                   .finish = finish_run};
    const Flag flags[] = {{.name = "--baselines",
                           .placeholder = "DIR",
                           .help = "where to write SCENE.json; made if need be",
                           .kind = FLAG_TEXT,
                           .value = &recording.folder},
                          SECONDS_FLAG(&common),
                          HZ_FLAG(&common),
                          SEED_FLAG(&common),
                          SET_FLAG(&common),
                          MODEL_FLAGS(&common.model),
                          WORKERS_FLAG(&common),
                          BATCH_FLAGS(&batch)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    if (!recording.folder) {
        return brz_complain(invocation, "--baselines DIR is needed");
    }
    Arena *arena = &invocation->context.scratch;
    batch.count = invocation->operands.count;
    recording.plans = SCRATCH(arena, RunPlan, batch.count);
    for (size_t i = 0; i < batch.count; i++) {
        RunPlan *plan = &recording.plans[i];
        *plan = common;
        TRY_EXIT(brz_load_scene(invocation, invocation->operands.items[i], &plan->program));
        for (size_t j = 0; j < i; j++) {
            if (strcmp(recording.plans[j].program.name, plan->program.name) == 0) {
                return brz_complain(invocation,
                                    "two scenes are named %s, and would share a baseline",
                                    plan->program.name);
            }
        }
    }
    TRY_EXIT(brz_check_plans(invocation, &batch, recording.plans, batch.count, common.settings));
    TRY_EXIT(make_folder(invocation, recording.folder));
    for (size_t i = 0; i < batch.count; i++) {
        const char *name = recording.plans[i].program.name;
        TRY_EXIT(brz_check_output(invocation, brz_baseline_path(arena, recording.folder, name)));
    }
    TRY_EXIT(brz_open_results(&recording.results, batch.count));
    Exit status = brz_run_batch(invocation, &batch);
    if (status == EXIT_DONE && recording.complaint) {
        status = brz_complain(invocation, "%s", recording.complaint);
    }
    return brz_close_results(&recording.results, status);
}

const Command brz_record_command = {
    "record",   "SCENE... --baselines DIR", "Run scenes and write their baselines", 1, SIZE_MAX,
    run_command};
