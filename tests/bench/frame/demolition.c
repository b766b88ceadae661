/* The scene `demolition`, from start to end, with our budget in place of its own. */
#include "app/scene/runner.h"
#include "bench/frame/benchmarks.h"
#include "bench/frame/worst.h"

#include <brisance/brisance.h>

typedef struct Stopwatch {
    double start, time;
} Stopwatch;

/* Before the runner hashes the world, which no game does. */
static void end_frame(brz_scene *scene, void *user) {
    Stopwatch *watch = user;
    finish_frame(brz_scene_world(scene));
    watch->time = bench_cpu_ms() - watch->start;
}

static void watch_frames(brz_scene *scene, void *user) {
    brz_scene_after_step(scene, end_frame, user);
}

static void play_demolition(uint32_t work, Run *run) {
    RunPlan plan = {
        .program = *brz_find_shipped_scene("demolition"), .hz = DEFAULT_HZ, .workers = 1};
    Stopwatch watch = {0, 0};
    brz_scene *scene = brz_declare_scene(&plan);
    bench_require(scene && brz_guard_scene(scene, watch_frames, &watch) && brz_start_scene(scene),
                  "the scene does not start");
    brz_budget_def budget = brz_budget_def_default();
    budget.work = work;
    bench_require_ok(scene->world, brz_world_set_budget(scene->world, &budget));
    for (uint32_t late = 0; !scene_is_over(scene);) {
        watch.start = bench_cpu_ms();
        bench_require(brz_step_scene(scene, NULL, NULL), scene->message);
        note_frame(scene->world, run, watch.time);
        if (scene->event_counts[BRZ_EVENT_EXPLOSION] > 0 && run->first_answer == UINT32_MAX) {
            run->first_answer = scene->live_pieces > 0 ? late : UINT32_MAX;
            late++;
        }
    }
    /* Its own checks say whether the building is down. */
    run->outcome = scene_has_passed(scene) ? run->frame_count : UINT32_MAX;
    run->pieces = (uint32_t)scene->live_pieces;
    brz_end_scene(scene);
}

Comparison demolition_worst(void) {
    return compare_worst(play_demolition, MOST_FRAMES);
}
