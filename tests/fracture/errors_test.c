/* Bad arguments and failed allocations give an error that names the cause, and lose nothing. */
#include "base/random.h"
#include "fracture/broken.h"
#include "fracture/fracture.h"

/* Spoils one field of a default def. */
#define assert_refuses(world, mesh, spoil, status, words)                                          \
    do {                                                                                           \
        brz_fracture_def def = brz_fracture_def_default();                                         \
        (void)(spoil);                                                                             \
        brz_pieces untouched = {0};                                                                \
        assert_fails(world, brz_mesh_fracture(world, mesh, &def, &untouched), status, words);      \
        assert_int_equal(untouched.bits, 0);                                                       \
    } while (0)

static void bad_settings_are_refused_by_name(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 1, 1, 1);
    const brz_status bad = BRZ_ERROR_ARGUMENT;
    assert_refuses(world, cube, def.stamp.kind = 0, BRZ_ERROR_DEF, "brz_fracture_def");
    assert_refuses(world, cube, def.amount = 0, bad, "amount");
    assert_refuses(world, cube, def.amount = 100001, bad, "amount");
    assert_refuses(world, cube, def.pattern = (brz_pattern)11, bad, "pattern");
    assert_refuses(world, cube, def.roughness = 1.5F, bad, "roughness");
    assert_refuses(world, cube, def.rough_depth = -1, bad, "rough_depth");
    assert_refuses(world, cube, def.crumb_size = NAN, bad, "crumb_size");
    assert_refuses(world, cube, def.scale.y = 0, bad, "scale.y");
    assert_refuses(world, cube, def.impact.z = NAN, bad, "impact.z is NaN");
    assert_refuses(world, cube, def.contact_bias = 1.5F, bad, "contact_bias");
    assert_refuses(world, cube, def.mapping_scale = 0, bad, "mapping_scale");
    assert_refuses(world, cube, def.rays = 2, bad, "rays");
    assert_refuses(world, cube, def.cell_size = -1, bad, "cell_size");
    assert_refuses(world, cube, def.pattern = BRZ_PATTERN_POINTS, bad, "site_count is 0");
    assert_refuses(world, cube, def.pattern = BRZ_PATTERN_SLICES, bad, "plane_count is 0");
    assert_refuses(world, cube, def.site_count = 1, bad, "only BRZ_PATTERN_POINTS");
    assert_refuses(world, cube, def = points_def(NULL, 2), bad, "sites is null");
    Vec3 sites[2] = {{0, 0, 0}, {0, INFINITY, 0}};
    assert_refuses(world, cube, def = points_def(sites, 2), bad, "sites[1].y is infinite");
    brz_plane plane = {{0, 0, 0}, {0, 0, 0}};
    assert_refuses(world, cube, def = slices_def(&plane, 1), bad, "planes[0].normal is zero");
    assert_refuses(world, (brz_mesh){0}, 0, BRZ_ERROR_HANDLE, "mesh");
    assert_fails(world, brz_mesh_fracture(world, cube, NULL, NULL), bad, "pieces is null");
}

static void too_many_pieces_are_refused(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 1, 1, 1);
    const brz_status limit = BRZ_ERROR_LIMIT;
    assert_refuses(world, cube, (def.pattern = BRZ_PATTERN_VOXELS, def.cell_size = 1e-30F), limit,
                   "cell_size");
    assert_refuses(world, cube, (def.pattern = BRZ_PATTERN_HEXAGONS, def.cell_size = 0.002F), limit,
                   "100,000 pieces");
    assert_refuses(world, cube, (def.pattern = BRZ_PATTERN_RADIAL, def.rings = def.rays = 1000),
                   limit, "1000 rings");
}

static void reading_checks_handles_and_indices(void **state) {
    brz_world *world = *state;
    Broken broken = break_mesh(world, shape_box(world, 1, 1, 1), NULL);
    brz_pieces pieces = broken.handle, finer;
    brz_piece piece;
    brz_piece_hull hull;
    brz_piece_bond bond;
    const brz_status bad = BRZ_ERROR_ARGUMENT;
    assert_fails(world, brz_pieces_get_piece(world, pieces, 15, &piece), bad, "index is 15");
    assert_fails(world, brz_pieces_get_hull(world, pieces, 15, 0, &hull), bad, "piece is 15");
    assert_fails(world, brz_pieces_get_hull(world, pieces, 0, 1, &hull), bad, "index is 1");
    assert_fails(world, brz_pieces_get_bond(world, pieces, broken.bond_count, &bond), bad, "index");
    assert_fails(world, brz_pieces_get_state(world, pieces, NULL), bad, "state is null");
    brz_fracture_def def = brz_fracture_def_default();
    def.scale.x = 2;
    assert_fails(world, brz_pieces_fracture(world, pieces, &def, &finer), bad, "scale");
    brz_mesh mesh = broken.pieces[0].mesh;
    free_broken(&broken);
    brz_mesh_view view;
    assert_fails(world, brz_pieces_get_piece(world, pieces, 0, &piece), BRZ_ERROR_HANDLE, "pieces");
    assert_fails(world, brz_mesh_get_view(world, mesh, &view), BRZ_ERROR_HANDLE, "mesh");
}

/* Returns the first failure, if any. The world frees the sets that are left. */
static brz_status break_in_every_way(brz_world *world, brz_mesh mesh) {
    static const Vec3 sites[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}};
    brz_fracture_def def = points_def(sites, 3);
    def.colliders = 1;
    brz_pieces pieces, finer;
    TRY(brz_mesh_fracture(world, mesh, &def, &pieces));
    def = pattern_def(BRZ_PATTERN_VORONOI, 3);
    TRY(brz_pieces_fracture(world, pieces, &def, &finer));

    Context *context = context_of(world);
    FractureJob *job = NULL;
    PieceSet *set = NULL;
    def.amount = 10;
    TRY(brz_fracture_job_start(context, brz_resolve_mesh(context, mesh, "mesh"), &def, &job));
    /* Given up part of the way through the pieces. */
    brz_status status = brz_fracture_job_advance(job, 8, &set);
    brz_fracture_job_free(job);
    return status;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    brz_status status = BRZ_ERROR_MEMORY;
    size_t failures = 0;
    for (; status != BRZ_OK; failures++) {
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *world = new_bare_world(&def);
        brz_mesh mesh = shape_torus(world, 1, 0.4F, 12, 6);
        ledger.failing_call = ledger.calls + failures + 1;
        status = break_in_every_way(world, mesh);
        if (status != BRZ_OK) {
            assert_fails(world, status, BRZ_ERROR_MEMORY, "memory");
            assert_ok(world, break_in_every_way(world, mesh));
        }
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
    assert_true(failures > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {world_test(bad_settings_are_refused_by_name),
                                       world_test(too_many_pieces_are_refused),
                                       world_test(reading_checks_handles_and_indices),
                                       cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
