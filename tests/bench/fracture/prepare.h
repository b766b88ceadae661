#ifndef BRZ_BENCH_FRACTURE_PREPARE_H
#define BRZ_BENCH_FRACTURE_PREPARE_H

#include "bench/harness.h"

Comparison prepare_torus(void);
Comparison prepare_blob(void);

#endif
