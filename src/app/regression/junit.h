/* Results in the XML that CI systems read. */
#ifndef BRZ_APP_REGRESSION_JUNIT_H
#define BRZ_APP_REGRESSION_JUNIT_H

#include <jansson.h>
#include <stdio.h>

/* `results` is the array that results.h describes. A run that stopped early is an error, and any
 * other that did not pass is a failure. */
void brz_print_junit(FILE *file, const char *suite, json_t *results);

#endif
