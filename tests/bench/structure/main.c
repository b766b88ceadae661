#include "bench/structure/benchmarks.h"

int main(int argc, char **argv) {
    static const Benchmark benchmarks[] = {
        {"bonds-10k", bonds_10k, 5, false},    {"bonds-100k", bonds_100k, 5, true},
        {"split-100k", split_100k, 30, false}, {"stress-10k", stress_10k, 5, false},
        {"stress-100k", stress_100k, 5, true},
    };
    return bench_main(argc, argv, benchmarks, sizeof benchmarks / sizeof *benchmarks);
}
