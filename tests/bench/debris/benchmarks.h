#ifndef BRZ_BENCH_DEBRIS_BENCHMARKS_H
#define BRZ_BENCH_DEBRIS_BENCHMARKS_H

#include "bench/harness.h"

BRZ_EXTERN Comparison impact_wall(void);
BRZ_EXTERN Comparison host_overhead(void);
BRZ_EXTERN Comparison pile_awake(void);
BRZ_EXTERN Comparison pile_settle(void);
BRZ_EXTERN Comparison pile_5k(void);
BRZ_EXTERN Comparison pile_jolt(void);
BRZ_EXTERN Comparison pile_private(void);
BRZ_EXTERN Comparison pile_private_5k(void);
BRZ_EXTERN Comparison pile_workers(void);
BRZ_EXTERN Comparison settled_10k(void);
BRZ_EXTERN Comparison settled_private(void);
BRZ_EXTERN Comparison impact_wall_tenfold(void);
BRZ_EXTERN Comparison pile_awake_tenfold(void);
BRZ_EXTERN Comparison pile_settle_tenfold(void);

/* The peer of pile-awake by itself: the yardstick for worst frames. */
BRZ_EXTERN double bullet_pile_step_ms(void);

#endif
