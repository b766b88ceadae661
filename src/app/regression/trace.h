/* A run as CSV, with a row for each step. */
#ifndef BRZ_APP_REGRESSION_TRACE_H
#define BRZ_APP_REGRESSION_TRACE_H

#include <jansson.h>
#include <stdio.h>

/* `timeline` holds the rows of brz_report_step(), the first being the state before any step. */
void brz_print_trace(FILE *file, json_t *report, json_t *timeline);

#endif
