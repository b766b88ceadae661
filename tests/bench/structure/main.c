#include "bench/structure/benchmarks.h"

#include <stdio.h>

/* Ours against ten times our own time at the plain size, with the peak memory of both. The plain
 * size runs before and after, so that a change in the machine's speed meets both. */
static Comparison compare_tenfold(Outcome (*run)(Mode)) {
    static char peer[96];
    Outcome before = run(MODE_ALONE);
    Outcome large = run(MODE_TENFOLD);
    Outcome after = run(MODE_ALONE);
    (void)snprintf(peer, sizeof peer, "ten runs at the plain size; peak %.1f MB against %.1f MB",
                   (double)large.peak_bytes / 1e6, (double)after.peak_bytes / 1e6);
    return (Comparison){large.times.ours_ms, peer,
                        5 * (before.times.ours_ms + after.times.ours_ms)};
}

/* clang-format off */
#define BOTH_SIZES(name)                                                                           \
    static Comparison name(void) { return run_##name(MODE_WITH_PEER).times; }                      \
    static Comparison name##_tenfold(void) { return compare_tenfold(run_##name); }
BOTH_SIZES(standing)
BOTH_SIZES(touched)
BOTH_SIZES(bonds)
BOTH_SIZES(split)
BOTH_SIZES(stress)
/* clang-format on */

int main(int argc, char **argv) {
    const double tenfold = 10.0 / 13;
    const Benchmark benchmarks[] = {{"standing-10k", standing, 100, false},
                                    {"touched-100k", touched, 10, false},
                                    {"bonds-10k", bonds, 5, false},
                                    {"split-100k", split, 30, false},
                                    {"stress-10k", stress, 5, false},
                                    {"bonds-10k-voronoi", run_voronoi_bonds, 0, true},
                                    {"standing-10k-x10", standing_tenfold, tenfold, true},
                                    {"touched-100k-x10", touched_tenfold, tenfold, true},
                                    {"bonds-10k-x10", bonds_tenfold, tenfold, true},
                                    {"split-100k-x10", split_tenfold, tenfold, true},
                                    {"stress-10k-x10", stress_tenfold, tenfold, true}};
    return bench_main(argc, argv, benchmarks, sizeof benchmarks / sizeof *benchmarks);
}
