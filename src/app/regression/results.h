/* The outcome of a batch, as `record`, `check` and `sweep` tell it. */
#ifndef BRZ_APP_REGRESSION_RESULTS_H
#define BRZ_APP_REGRESSION_RESULTS_H

#include "app/scene/runner.h"

typedef struct Results {
    Invocation *invocation;
    const char *junit_path; /* or null */
    /* One object for each run, in the order planned: "name", "scene", "seed", "passed", "hash",
     * "steps", "elapsed" and "problems", and perhaps "error", "note" and "repeat". */
    json_t *runs;
} Results;

/* clang-format off */
#define JUNIT_FLAG(results)                                                                        \
    {.name = "--junit", .placeholder = "FILE", .help = "write the results as JUnit XML",           \
     .kind = FLAG_TEXT, .value = &(results)->junit_path}
/* clang-format on */

/* Complains now, and not after a long run, if a file cannot be written. Null passes. */
Exit brz_check_output(Invocation *invocation, const char *path);

/* After success, end with brz_close_results(). */
Exit brz_open_results(Results *results, size_t count);
/* Files a run's report, and returns its result, to which the caller may add. */
json_t *brz_add_result(Results *results, size_t index, const char *name, const json_t *report);
/* Settles whether it passed, and prints it. `repeat` is the command that shows a failure again. */
void brz_announce_result(const Results *results, json_t *result, const char *repeat, bool is_quiet);
/* Prints the totals and writes the JUnit file, unless `status` is bad input already. */
Exit brz_close_results(Results *results, Exit status);

/* The `brisance run` that repeats a plan. */
const char *brz_command_for_plan(const Invocation *invocation, Arena *arena, const RunPlan *plan);

#endif
