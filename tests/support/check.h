/* CMocka, and the assertions and fixtures that most tests share. */
#ifndef BRZ_TESTS_CHECK_H
#define BRZ_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#include <brisance/world.h>

/* A failure shows the world's message. */
#define assert_ok(world, call) check_status(world, call, BRZ_OK, "", __FILE__, __LINE__)
/* The call fails with `status`, and the message holds `words`. */
#define assert_fails(world, call, status, words)                                                   \
    check_status(world, call, status, words, __FILE__, __LINE__)
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, wanted, tolerance)                                                      \
    check_near(value, wanted, tolerance, #value, __FILE__, __LINE__)
#define assert_near_vector(value, wanted, tolerance)                                               \
    check_near_vector(value, wanted, tolerance, #value, __FILE__, __LINE__)

void check_status(const brz_world *world, brz_status status, brz_status wanted, const char *words,
                  const char *file, int line);
void check_between(double value, double low, double high, const char *name, const char *file,
                   int line);
void check_near(double value, double wanted, double tolerance, const char *name, const char *file,
                int line);
void check_near_vector(brz_dvec3 value, brz_dvec3 wanted, double tolerance, const char *name,
                       const char *file, int line);

/* Counts a world's allocations, and can make one fail. Not for use with workers. */
typedef struct Ledger {
    size_t calls;
    size_t live_blocks, live_bytes, peak_bytes;
    size_t failing_call; /* counted from 1; 0 for none */
} Ledger;

brz_world_def world_def_with_ledger(Ledger *ledger);
/* Frees the scratch memory that a world keeps between calls, of which the amount varies. */
void free_scratch(brz_world *world);
/* With a parallel-for hook that starts a thread for each worker. */
brz_world_def world_def_with_threads(uint32_t workers);

/* A world with no physics. `def` may be null. */
brz_world *new_bare_world(const brz_world_def *def);

/* The path of a file in BRZ_TEST_MODELS, valid until the next call. Skips the test without it. */
const char *test_model(const char *name);

#ifdef __cplusplus
}
#endif

#endif
