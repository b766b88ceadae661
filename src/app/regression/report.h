/* What a run found, as JSON: the form in which it is printed, passed between processes, traced,
 * recorded and compared. docs/commands.md lists the keys. */
#ifndef BRZ_APP_REGRESSION_REPORT_H
#define BRZ_APP_REGRESSION_REPORT_H

#include "app/scene/runner.h"

/* Sorts the scene's step times. */
json_t *brz_report_run(brz_scene *scene);

/* A row of a timeline: the last step's hashes and events, and the metrics that it changed. */
json_t *brz_report_step(const brz_scene *scene);

/* Each metric's tolerance, by name. */
json_t *brz_report_tolerances(const brz_scene *scene);

/* A report's error and failed expectations, as an array of sentences. */
json_t *brz_list_problems(const json_t *report);

/* A seed too large for JSON's readers to hold exactly is a string. */
json_t *brz_json_seed(uint64_t seed);

/* A member of an object; "" or 0 if it is missing. */
const char *brz_text_in(const json_t *object, const char *key);
double brz_number_in(const json_t *object, const char *key);

/* Formats into a JSON string. */
json_t *brz_json_format(const char *format, ...) PRINTF_LIKE(1);

#endif
