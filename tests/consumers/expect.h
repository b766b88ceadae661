/* The host programs use no test library. */
#ifndef BRZ_TESTS_EXPECT_H
#define BRZ_TESTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect_that(condition, #condition, __FILE__, __LINE__)

static inline void expect_that(int holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
        exit(EXIT_FAILURE);
    }
}

#endif
