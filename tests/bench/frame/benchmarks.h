#ifndef BRZ_BENCH_FRAME_BENCHMARKS_H
#define BRZ_BENCH_FRAME_BENCHMARKS_H

#include "bench/harness.h"

Comparison make_rigids_tenfold(void);
Comparison set_up_tenfold(void);
Comparison rocket_worst(void);
Comparison props_worst(void);
Comparison demolition_worst(void);

#endif
