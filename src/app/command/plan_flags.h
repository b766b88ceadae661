/* The flags that fill a RunPlan, as rows for a command's table. */
#ifndef BRZ_APP_COMMAND_PLAN_FLAGS_H
#define BRZ_APP_COMMAND_PLAN_FLAGS_H

#include "app/command/model_flags.h"
#include "app/scene/runner.h"

/* clang-format off */
#define DEFAULT_PLAN {.hz = DEFAULT_HZ, .workers = 1}

#define SECONDS_FLAG(plan)                                                                         \
    {.name = "--seconds", .placeholder = "S", .help = "how long to simulate [the scene's own]",    \
     .kind = FLAG_NUMBER, .value = &(plan)->seconds, .high = LONGEST_RUN,                          \
     .is_given = &(plan)->has_seconds}
#define HZ_FLAG(plan)                                                                              \
    {.name = "--hz", .placeholder = "N", .help = "steps a second [60]",                            \
     .kind = FLAG_COUNT, .value = &(plan)->hz, .low = 1, .high = HIGHEST_HZ}
#define SEED_FLAG(plan)                                                                            \
    {.name = "--seed", .placeholder = "N", .help = "the scene's seed [0]",                         \
     .kind = FLAG_SEED, .value = &(plan)->seed}
#define SET_FLAG(plan)                                                                             \
    {.name = "--set", .placeholder = "KEY=VALUE", .help = "change a setting; may be repeated",     \
     .kind = FLAG_LIST, .value = &(plan)->settings}
#define WORKERS_FLAG(plan)                                                                         \
    {.name = "--workers", .placeholder = "N",                                                      \
     .help = "threads for a run, which change no result [1]",                                      \
     .kind = FLAG_COUNT, .value = &(plan)->workers, .low = 1, .high = MAX_WORKERS}
/* clang-format on */

#endif
