#include "app/command/plan_flags.h"
#include "app/regression/batch.h"
#include "app/regression/report.h"
#include "app/regression/results.h"
#include "app/text.h"

#include <inttypes.h>

enum { MOST_SEEDS = 1000000 };

typedef struct Sweep {
    Results results;
    RunPlan plan;    /* with the first seed of this shard */
    uint64_t stride; /* the number of shards */
    size_t count;
    size_t rejected;       /* runs that ended on bad input */
    const char *complaint; /* of the first of them */
} Sweep;

static RunPlan plan_run(void *user, size_t index) {
    const Sweep *sweep = user;
    RunPlan plan = sweep->plan;
    plan.seed += index * sweep->stride;
    return plan;
}

static void announce(Sweep *sweep, size_t index) {
    Invocation *invocation = sweep->results.invocation;
    Arena *arena = &invocation->context.scratch;
    ArenaMark mark = arena_mark(arena);
    RunPlan plan = plan_run(sweep, index);
    brz_announce_result(&sweep->results, json_array_get(sweep->results.runs, index),
                        brz_command_for_plan(invocation, arena, &plan), true);
    brz_arena_rewind(arena, mark);
}

static void finish_run(void *user, size_t index, json_t *report) {
    Sweep *sweep = user;
    Arena *arena = &sweep->results.invocation->context.scratch;
    RunPlan plan = plan_run(sweep, index);
    const char *name = brz_format(arena, "%s seed %" PRIu64, plan.program.name, plan.seed);
    brz_add_result(&sweep->results, index, name, report);
    const char *complaint = brz_complaint_in(arena, report);
    if (complaint) {
        sweep->complaint = sweep->rejected++ == 0 ? complaint : sweep->complaint;
    } else {
        announce(sweep, index);
    }
}

/* A set-up that fails for every seed is bad input; one that fails for some is a find. */
static Exit settle_rejected(Sweep *sweep) {
    if (sweep->rejected > 0 && sweep->rejected == sweep->count) {
        return brz_complain(sweep->results.invocation, "%s", sweep->complaint);
    }
    for (size_t i = 0; i < sweep->count; i++) {
        json_t *result = json_array_get(sweep->results.runs, i);
        if (json_object_get(result, "error") && !json_object_get(result, "repeat")) {
            announce(sweep, i);
        }
    }
    return EXIT_DONE;
}

static bool read_pair(Arena *arena, const char *text, const char *separator, uint64_t *first,
                      uint64_t *second) {
    char *left = brz_format(arena, "%s", text);
    char *right = brz_split(left, separator);
    return right && brz_read_whole(left, first) && brz_read_whole(right, second) &&
           *first <= *second;
}

/* Shard I of N takes every Nth seed, starting with the Ith. */
static Exit choose_seeds(Sweep *sweep, const char *seeds, const char *shard) {
    Invocation *invocation = sweep->results.invocation;
    Arena *arena = &invocation->context.scratch;
    uint64_t first = 0;
    uint64_t last = 0;
    uint64_t place = 0;
    if (!seeds) {
        return brz_complain(invocation, "--seeds A..B is needed");
    }
    if (!read_pair(arena, seeds, "..", &first, &last)) {
        return brz_complain(invocation, "--seeds takes whole numbers A..B with A <= B, not '%s'",
                            seeds);
    }
    if (!read_pair(arena, shard, "/", &place, &sweep->stride) || place == 0) {
        return brz_complain(invocation, "--shard takes I/N with I from 1 to N, not '%s'", shard);
    }
    if ((last - first) / sweep->stride >= MOST_SEEDS) {
        return brz_complain(invocation, "--seeds %s is over %d seeds a shard", seeds, MOST_SEEDS);
    }
    sweep->plan.seed = first + place - 1;
    sweep->count = place - 1 > last - first ? 0 : (last - sweep->plan.seed) / sweep->stride + 1;
    return EXIT_DONE;
}

static Exit run_command(Invocation *invocation) {
    Sweep sweep = {.results = {.invocation = invocation}, .plan = DEFAULT_PLAN};
    Batch batch = {.depth = DEPTH_RUN,
                   .timeout = DEFAULT_TIMEOUT,
                   .user = &sweep,
                   .plan = plan_run,
                   .finish = finish_run};
    const char *seeds = NULL;
    const char *shard = "1/1";
    const Flag flags[] = {{.name = "--seeds",
                           .placeholder = "A..B",
                           .help = "the seeds, both ends included",
                           .kind = FLAG_TEXT,
                           .value = &seeds},
                          {.name = "--shard",
                           .placeholder = "I/N",
                           .help = "run only the Ith of N equal shares, I from 1 to N [1/1]",
                           .kind = FLAG_TEXT,
                           .value = &shard},
                          JUNIT_FLAG(&sweep.results),
                          SECONDS_FLAG(&sweep.plan),
                          HZ_FLAG(&sweep.plan),
                          SET_FLAG(&sweep.plan),
                          MODEL_FLAGS(&sweep.plan.model),
                          WORKERS_FLAG(&sweep.plan),
                          BATCH_FLAGS(&batch)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    TRY_EXIT(choose_seeds(&sweep, seeds, shard));
    TRY_EXIT(brz_load_scene(invocation, invocation->operands.items[0], &sweep.plan.program));
    TRY_EXIT(brz_check_plans(invocation, &batch, &sweep.plan, 1, sweep.plan.settings));
    TRY_EXIT(brz_open_results(&sweep.results, sweep.count));
    batch.count = sweep.count;
    Exit status = brz_run_batch(invocation, &batch);
    return brz_close_results(&sweep.results,
                             status == EXIT_DONE ? settle_rejected(&sweep) : status);
}

const Command brz_sweep_command = {
    "sweep", "SCENE --seeds A..B", "Run a scene with many seeds, each in a process of its own", 1,
    1,       run_command};
