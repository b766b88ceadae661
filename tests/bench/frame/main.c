#include "bench/frame/benchmarks.h"

int main(int argc, char **argv) {
    const double tenfold = 10.0 / 13;
    const Benchmark benchmarks[] = {
        {"rocket-worst", rocket_worst, 4, false},
        {"props-worst", props_worst, 4, false},
        {"demolition-worst", demolition_worst, 4, false},
        {"make-rigids-x10", make_rigids_tenfold, tenfold, true},
        {"set-up-x10", set_up_tenfold, tenfold, true},
    };
    return bench_main(argc, argv, benchmarks, sizeof benchmarks / sizeof *benchmarks);
}
