/* A rocket on a wall of shards, and ten large props that are struck at once. Both are followed for
 * three seconds, through the landing of their pieces. */
#include "bench/frame/benchmarks.h"
#include "bench/frame/worst.h"
#include "support/shapes.h"
#include "support/walls.h"

enum { FRAMES = 180, LATEST_OUTCOME = 30, SHARDS = 4000, PROPS = 10 };

static brz_world *new_level(uint32_t work) {
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_budget_def budget = brz_budget_def_default();
    budget.work = work;
    bench_require_ok(world, brz_world_set_budget(world, &budget));
    return world;
}

static void take_frame(brz_world *world) {
    bench_require_ok(world, brz_bullet_step(world, 1.0 / 60));
    finish_frame(world);
}

static void note_progress(brz_world *world, Run *run, bool has_answer, bool is_done) {
    uint32_t frame = run->frame_count - 1;
    run->first_answer = has_answer && frame < run->first_answer ? frame : run->first_answer;
    if (is_done && frame < run->outcome) {
        run->outcome = frame;
        run->pieces = counters_of(world).live_pieces;
    }
}

/* Nothing waits to be freed, and one can see through the middle. */
static bool is_breached(brz_world *world) {
    brz_budget_state budget;
    bench_require_ok(world, brz_world_get_budget_state(world, &budget));
    brz_bullet_ray_hit hit;
    bench_require_ok(world, brz_bullet_cast_ray(world, v3(0, 4, 0.2), v3(0, 4, -0.2), 0, &hit));
    return budget.put_off == 0 && hit.body.bits == 0;
}

static void play_rocket(uint32_t work, Run *run) {
    brz_world *world = new_level(work);
    brz_structure_def def = brz_structure_def_default();
    def.batch_visuals = 1;
    brz_structure wall = add_shard_wall(world, v3(20, 8, 0.3), SHARDS, def);
    take_frame(world);
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = bench_cpu_ms();
        if (frame == 0) {
            set_off_rocket(world, v3(0, 4, 0.6), 3.17);
        }
        take_frame(world);
        note_frame(world, run, bench_cpu_ms() - start);
        note_progress(world, run, wall_state(world, wall).standing_count < SHARDS,
                      is_breached(world));
    }
    brz_world_destroy(world);
}

static void play_props(uint32_t work, Run *run) {
    brz_world *world = new_level(work);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 100;
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = shape_blob(world, 0.6F, 23000, 2);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.simulation = BRZ_SIMULATION_SLEEPING;
    def.fracture = &fracture;
    brz_mesh_view mesh;
    bench_require_ok(world, brz_mesh_get_view(world, def.mesh, &mesh));
    double height = -mesh.low.y; /* they stand on the floor */
    for (int i = 0; i < PROPS; i++) {
        fracture.seed = (uint64_t)i;
        def.pose.position = v3(5 * i, height, 0);
        (void)new_rigid(world, &def);
        add_ball(world, v3(5 * i, height + 0.1, -3), 0.25, 500, v3(0, 0, 20));
    }
    /* The frames before the hit are not counted. */
    for (brz_counters counters = {0}; run->frame_count < FRAMES;) {
        double start = bench_cpu_ms();
        take_frame(world);
        double time = bench_cpu_ms() - start;
        counters = counters_of(world);
        uint64_t struck = counters.demolitions + counters.waiting_demolitions;
        bench_require(struck == PROPS || (struck == 0 && brz_world_time(world) < 1),
                      "the props are not struck in one step");
        if (struck > 0) {
            note_frame(world, run, time);
            note_progress(world, run, counters.demolitions > 0, counters.demolitions == PROPS);
        }
    }
    brz_world_destroy(world);
}

Comparison rocket_worst(void) {
    return compare_worst(play_rocket, LATEST_OUTCOME);
}

Comparison props_worst(void) {
    return compare_worst(play_props, LATEST_OUTCOME);
}
