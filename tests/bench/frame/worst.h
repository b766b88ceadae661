/* The worst frame of a burst of destruction under the world's budget, against the yardstick. */
#ifndef BRZ_BENCH_FRAME_WORST_H
#define BRZ_BENCH_FRAME_WORST_H

#include "bench/harness.h"

enum { MOST_FRAMES = 1200 };

/* One run. Frames count from that of the hit, which is 0. */
typedef struct Run {
    double frame_ms[MOST_FRAMES];
    uint64_t work[MOST_FRAMES];
    uint32_t frame_count;
    uint32_t first_answer, outcome; /* the frames by whose end they had come */
    uint32_t pieces;                /* at the outcome */
} Run;

/* Plays it with so much work in a substep, or with 0 for no budget. */
typedef void Play(uint32_t work, Run *run);

/* Fails if the answer or the outcome comes late, or with too few pieces. */
Comparison compare_worst(Play *play, uint32_t latest_outcome);
/* The events of a frame, and what a renderer asks of it. */
void finish_frame(brz_world *world);
void note_frame(brz_world *world, Run *run, double time_ms);

#endif
