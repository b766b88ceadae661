#include "bench/debris/benchmarks.h"

int main(int argc, char **argv) {
    const double tenfold = 10.0 / 13;
    const Benchmark benchmarks[] = {
        {"impact-wall", impact_wall, 2, false},
        {"host-overhead", host_overhead, 0.97, false},
        {"pile-awake", pile_awake, 3, false},
        {"pile-settle", pile_settle, 10, false},
        {"pile-5k", pile_5k, 10, false},
        {"pile-jolt", pile_jolt, 1.3, false},
        {"pile-private", pile_private, 2.2, false},
        {"pile-private-5k", pile_private_5k, 2.2, false},
        {"pile-workers", pile_workers, 1.5, false},
        {"settled-10k", settled_10k, 2, false},
        {"settled-private", settled_private, 50, false},
        {"impact-wall-x10", impact_wall_tenfold, tenfold, true},
        {"pile-awake-x10", pile_awake_tenfold, tenfold, true},
        {"pile-settle-x10", pile_settle_tenfold, tenfold, true},
    };
    return bench_main(argc, argv, benchmarks, sizeof benchmarks / sizeof *benchmarks);
}
