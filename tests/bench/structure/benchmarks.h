#ifndef BRZ_BENCH_STRUCTURE_BENCHMARKS_H
#define BRZ_BENCH_STRUCTURE_BENCHMARKS_H

#include "bench/harness.h"

/* How a benchmark is run. Without its peer, our side's memory is counted. */
typedef enum Mode { MODE_WITH_PEER, MODE_ALONE, MODE_TENFOLD } Mode;

typedef struct Outcome {
    Comparison times;
    size_t peak_bytes;
} Outcome;

BRZ_EXTERN Outcome run_standing(Mode mode);
BRZ_EXTERN Outcome run_touched(Mode mode);
Outcome run_bonds(Mode mode);
Comparison run_voronoi_bonds(void);
Outcome run_split(Mode mode);
Outcome run_stress(Mode mode);

#endif
