#ifndef BRZ_BENCH_STRUCTURE_H
#define BRZ_BENCH_STRUCTURE_H

#include "bench/harness.h"

Comparison bonds_10k(void);
Comparison bonds_100k(void);
Comparison split_100k(void);
Comparison stress_10k(void);
Comparison stress_100k(void);

#endif
