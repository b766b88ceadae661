/* Baselines: DIR/SCENE.json holds what one run did, step by step. See docs/regressions.md. */
#ifndef BRZ_APP_REGRESSION_BASELINE_H
#define BRZ_APP_REGRESSION_BASELINE_H

#include "app/scene/runner.h"

/* What decides a run's bits, other than the code and its inputs. */
json_t *brz_describe_build(void);

const char *brz_baseline_path(Arena *arena, const char *folder, const char *scene);

/* `report` has a timeline. A failure leaves its message in the context. */
brz_status brz_write_baseline(Context *context, const char *folder, const RunPlan *plan,
                              json_t *report);

/* Reads and validates one, and fills in the plan's seed, rate, length and settings. `*source` is
 * the path of the scene's C file, or null for a shipped scene. */
brz_status brz_read_baseline(Context *context, const char *folder, const char *scene,
                             json_t **baseline, RunPlan *plan, const char **source);

#endif
