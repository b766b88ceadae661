/* Compares a run's report with its baseline. Both add a sentence to `problems` for each finding,
 * and return the first step that differs, or -1. */
#ifndef BRZ_APP_REGRESSION_COMPARE_H
#define BRZ_APP_REGRESSION_COMPARE_H

#include "app/command/command.h"

/* Every hash, event and metric of every step must be equal. */
long long brz_compare_exactly(Arena *arena, json_t *baseline, json_t *report, json_t *problems);

/* At the end, each metric must be within the baseline's tolerance for it, and each count of events
 * within the share `event_tolerance` of the baseline's. */
long long brz_compare_roughly(Arena *arena, json_t *baseline, json_t *report,
                              double event_tolerance, json_t *problems);

#endif
