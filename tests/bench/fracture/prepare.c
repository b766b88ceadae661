/* From the raw arrays of a concave mesh to a dynamic Rigid in the world: the copy, repair, mass,
 * collider and body. The peer only makes its solid. */
#include "bench/fracture/prepare.h"

#include "bench/fracture/peers.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include <math.h>

enum { REPEATS = 31 };

static double prepare_once(brz_world *world, const brz_mesh_view *arrays, double *volume) {
    double start = bench_cpu_ms();
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = arrays->positions;
    mesh.vertex_count = arrays->vertex_count;
    mesh.indices = arrays->indices;
    mesh.index_count = arrays->index_count;
    brz_rigid_def def = brz_rigid_def_default();
    brz_rigid rigid;
    bench_require_ok(world, brz_mesh_create(world, &mesh, &def.mesh));
    bench_require_ok(world, brz_rigid_create(world, &def, &rigid));
    double time = bench_cpu_ms() - start;
    brz_rigid_state state;
    bench_require_ok(world, brz_rigid_get_state(world, rigid, &state));
    bench_require(state.body.bits != 0 && state.simulation == BRZ_SIMULATION_DYNAMIC,
                  "the Rigid is not dynamic");
    *volume = state.volume;
    bench_require_ok(world, brz_rigid_destroy(world, rigid));
    bench_require_ok(world, brz_mesh_destroy(world, def.mesh));
    return time;
}

static Comparison prepare(bool is_torus) {
    brz_world *world;
    bench_require(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK, "there is no world");
    brz_mesh_view arrays = view_of(world, is_torus ? shape_torus(world, 1, 0.35F, 110, 55)
                                                   : shape_blob(world, 1, 12000, 2));
    double times[REPEATS], ours = 0, theirs = 0;
    for (int i = 0; i < REPEATS; i++) {
        times[i] = prepare_once(world, &arrays, &ours);
    }
    Comparison result = {bench_median(times, REPEATS), "manifold-3d, making its solid",
                         manifold_time_solid(&arrays, REPEATS, &theirs)};
    bench_require(fabs(ours / theirs - 1) < 1e-5, "the volumes differ");
    brz_world_destroy(world);
    return result;
}

Comparison prepare_torus(void) {
    return prepare(true);
}

Comparison prepare_blob(void) {
    return prepare(false);
}
