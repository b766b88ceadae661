/* What the benchmark programs share: clocks, medians, checks and the report. */
#ifndef BRZ_BENCH_HARNESS_H
#define BRZ_BENCH_HARNESS_H

#include <brisance/world.h>

#include <stdbool.h>

typedef struct Comparison {
    double ours_ms;
    const char *peer;
    double peer_ms; /* 0 if it is skipped, and `peer` then says why */
} Comparison;

typedef struct Benchmark {
    const char *name;
    Comparison (*run)(void);
    double target; /* the ratio to reach */
    bool is_extra; /* runs only when named */
} Benchmark;

/* The calling thread's processor time, which other work on the machine disturbs least. */
BRZ_EXTERN double bench_cpu_ms(void);
/* Elapsed time, for work on several threads. */
BRZ_EXTERN double bench_wall_ms(void);
/* Sorts `times`. */
BRZ_EXTERN double bench_median(double *times, size_t count);

/* Ends the program with status 1 if an answer is wrong, or a call failed. */
BRZ_EXTERN __attribute__((noreturn)) void bench_fail(const char *what);
static inline void bench_require(bool holds, const char *what) {
    if (!holds) {
        bench_fail(what);
    }
}
BRZ_EXTERN void bench_require_ok(const brz_world *world, brz_status status);

/* Handles `[--list] [--json] [NAME]`. */
BRZ_EXTERN int bench_main(int argc, char **argv, const Benchmark *benchmarks, size_t count);

#endif
