/* A wall of boxes, each made as a Rigid with a body, row by row, and then joined in a structure. */
#include "bench/frame/benchmarks.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

enum { MAKING, SETTING_UP };

static double time_wall(uint32_t columns, uint32_t rows, int part) {
    brz_world *world;
    bench_require(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK, "there is no world");
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_INACTIVE;
    def.activate_by_connectivity = 1;
    bench_require_ok(world,
                     brz_mesh_create_box(world, (brz_vec3){0.25F, 0.125F, 0.125F}, 0, &def.mesh));
    double start = bench_cpu_ms();
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            def.unyielding = row == 0;
            def.pose.position = (brz_dvec3){0.5 * column, 0.25 * row, 0};
            brz_rigid box;
            bench_require_ok(world, brz_rigid_create(world, &def, &box));
        }
    }
    double made = bench_cpu_ms();
    brz_structure_def joined = brz_structure_def_default();
    brz_structure wall;
    bench_require_ok(world, brz_structure_create(world, &joined, &wall));
    for (uint32_t i = 0; i < columns * rows; i++) {
        bench_require_ok(world, brz_structure_add(world, wall, brz_world_rigid_at(world, i), NULL));
    }
    bench_require_ok(world, brz_structure_set_up(world, wall));
    double end = bench_cpu_ms();
    brz_structure_state state;
    bench_require_ok(world, brz_structure_get_state(world, wall, &state));
    bench_require(state.standing_count == columns * rows, "not every box stands");
    brz_world_destroy(world);
    return part == MAKING ? made - start : end - made;
}

/* The sizes take turns, so that a change in the machine's speed meets both. */
static Comparison compare_tenfold(int part) {
    enum { TURNS = 7 };
    double plain[TURNS], large[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        plain[turn] = time_wall(50, 55, part);
        large[turn] = time_wall(125, 220, part);
    }
    return (Comparison){bench_median(large, TURNS), "ten walls of 2,750 boxes",
                        10 * bench_median(plain, TURNS)};
}

Comparison make_rigids_tenfold(void) {
    return compare_tenfold(MAKING);
}

Comparison set_up_tenfold(void) {
    return compare_tenfold(SETTING_UP);
}
