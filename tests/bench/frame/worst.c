#include "bench/frame/worst.h"

#include "base/context.h"
#include "base/vector.h"
#include "bench/debris/benchmarks.h"

#include <brisance/brisance.h>

#include <stdio.h>
#include <stdlib.h>

/* The same on every machine, as the yardstick's work is. */
enum { WORK = 11000, LATEST_ANSWER = 3 };

void finish_frame(brz_world *world) {
    static brz_visual_change changes[4096];
    brz_world_dispatch_events(world);
    for (uint32_t count = COUNT_OF(changes); count == COUNT_OF(changes);) {
        bench_require_ok(world, brz_world_get_changes(world, changes, COUNT_OF(changes), &count));
    }
}

void note_frame(brz_world *world, Run *run, double time_ms) {
    brz_budget_state budget;
    bench_require_ok(world, brz_world_get_budget_state(world, &budget));
    bench_require(run->frame_count < MOST_FRAMES, "the run is too long");
    run->work[run->frame_count] = budget.work_last_step;
    run->frame_ms[run->frame_count++] = time_ms;
}

static uint32_t worst_frame(const Run *run) {
    uint32_t worst = 0;
    for (uint32_t i = 0; i < run->frame_count; i++) {
        worst = run->frame_ms[i] > run->frame_ms[worst] ? i : worst;
    }
    return worst;
}

/* With BRZ_BENCH_NO_PEER set, it plays once and lists the frames: for a profiler. */
Comparison compare_worst(Play *play, uint32_t latest_outcome) {
    static Run runs[4];
    Run *ours = &runs[0], *unbounded = &runs[3];
    bool is_alone = getenv("BRZ_BENCH_NO_PEER") != NULL;
    for (int i = 0; i < (is_alone ? 1 : 4); i++) {
        runs[i] = (Run){.first_answer = UINT32_MAX, .outcome = UINT32_MAX};
        play(&runs[i] == unbounded ? 0 : WORK, &runs[i]);
    }
    for (uint32_t i = 0; i < ours->frame_count; i++) {
        if (is_alone) {
            (void)fprintf(stderr, "%u: %.2f ms, work %.0f\n", i, ours->frame_ms[i],
                          (double)ours->work[i]);
            continue;
        }
        bench_require(runs[1].work[i] == ours->work[i] && runs[2].work[i] == ours->work[i],
                      "the runs differ");
        ours->frame_ms[i] =
            smaller(ours->frame_ms[i], smaller(runs[1].frame_ms[i], runs[2].frame_ms[i]));
    }
    uint32_t worst = worst_frame(ours);
    (void)fprintf(stderr,
                  "  worst frame %u; first answer in %u, outcome in %u with %u pieces; with no "
                  "budget %u pieces, and %.1f ms\n",
                  worst, ours->first_answer, ours->outcome, ours->pieces, unbounded->pieces,
                  unbounded->frame_ms[worst_frame(unbounded)]);
    bench_require(ours->first_answer <= LATEST_ANSWER, "the first answer to the hit comes late");
    bench_require(ours->outcome <= latest_outcome, "the outcome comes late");
    bench_require(ours->pieces >= 0.8 * unbounded->pieces, "there are too few pieces");
    return (Comparison){ours->frame_ms[worst], "a mean step of pile-awake in plain Bullet",
                        is_alone ? 0 : bullet_pile_step_ms()};
}
