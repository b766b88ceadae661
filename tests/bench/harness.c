#include "bench/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double bench_cpu_ms(void) {
    return read_ms(CLOCK_THREAD_CPUTIME_ID);
}

double bench_wall_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

void bench_fail(const char *what) {
    (void)fprintf(stderr, "benchmark failed: %s\n", what);
    exit(1);
}

void bench_require_ok(const brz_world *world, brz_status status) {
    bench_require(status == BRZ_OK, brz_world_error(world));
}

static void report(const Benchmark *benchmark, Comparison result, bool json) {
    if (result.peer_ms == 0) {
        (void)fprintf(stderr, "%-20s skipped: %s\n", benchmark->name, result.peer);
        return;
    }
    double ratio = result.peer_ms / result.ours_ms;
    if (json) {
        printf("{\"name\": \"%s\", \"ours_ms\": %.6g, \"peer\": \"%s\", \"peer_ms\": %.6g, "
               "\"ratio\": %.4g}\n",
               benchmark->name, result.ours_ms, result.peer, result.peer_ms, ratio);
    } else {
        printf("%-20s %10.4g ms   peer %10.4g ms   ratio %8.4g   target %-5g %-6s  %s\n",
               benchmark->name, result.ours_ms, result.peer_ms, ratio, benchmark->target,
               ratio >= benchmark->target ? "met" : "MISSED", result.peer);
    }
    (void)fflush(stdout);
}

int bench_main(int argc, char **argv, const Benchmark *benchmarks, size_t count) {
    bool json = false;
    bool list = false;
    const char *name = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0) {
            json = true;
        } else if (strcmp(argv[i], "--list") == 0) {
            list = true;
        } else {
            name = argv[i];
        }
    }
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (list) {
            puts(benchmarks[i].name);
        } else if (name ? strcmp(name, benchmarks[i].name) == 0 : !benchmarks[i].is_extra) {
            report(&benchmarks[i], benchmarks[i].run(), json);
            found = true;
        }
    }
    if (name && !found) {
        (void)fprintf(stderr, "no benchmark is named '%s'\n", name);
        return 2;
    }
    return 0;
}
