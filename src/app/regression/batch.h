/* Many runs, each in a process of its own, so that one that crashes or hangs fails alone. */
#ifndef BRZ_APP_REGRESSION_BATCH_H
#define BRZ_APP_REGRESSION_BATCH_H

#include "app/scene/runner.h"

#define MAX_JOBS 1024
#define DEFAULT_TIMEOUT 60

typedef enum Depth {
    DEPTH_DECLARE, /* only BRZ_SCENE runs */
    DEPTH_RUN,
    DEPTH_TIMELINE /* the report also has "timeline" and "tolerances" */
} Depth;

typedef struct Batch {
    size_t count;
    Depth depth;
    uint32_t jobs;  /* processes at a time; 0 for one a processor */
    double timeout; /* s that a run may go without finishing a step */
    void *user;
    RunPlan (*plan)(void *user, size_t index);
    /* Called as each run ends, in any order. The report is brz_report_run()'s with "elapsed" and
     * "is_bad_input"; of a run that died, it has only "scene", "seed", "passed" and "error". */
    void (*finish)(void *user, size_t index, json_t *report);
} Batch;

/* clang-format off */
#define BATCH_FLAGS(batch)                                                                         \
    {.name = "--jobs", .placeholder = "N", .help = "runs at a time [one for each processor]",      \
     .kind = FLAG_COUNT, .value = &(batch)->jobs, .low = 1, .high = MAX_JOBS},                     \
    {.name = "--timeout", .placeholder = "S",                                                      \
     .help = "a run has hung if its set-up or a step takes this long [60]",                        \
     .kind = FLAG_NUMBER, .value = &(batch)->timeout, .low = 0.01, .high = 1e6}
/* clang-format on */

/* Complains if no process can be started. */
Exit brz_run_batch(Invocation *invocation, const Batch *batch);

/* What to complain of if the run ended on bad input; otherwise null. */
const char *brz_complaint_in(Arena *arena, const json_t *report);

/* Declares each plan's scene, and leaves the plan only the settings that its scene has. Complains
 * of bad input, or of a key in `given` that none of the scenes has. */
Exit brz_check_plans(Invocation *invocation, const Batch *batch, RunPlan *plans, size_t count,
                     Words given);

#endif
