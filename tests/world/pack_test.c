#include "support/rigids.h"
#include "support/solid_check.h"

static void each_vertex_names_its_piece(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    brz_rigid cube = new_rigid(world, &def), pieces[15];
    assert_ok(world, brz_rigid_demolish(world, cube, NULL));
    for (uint32_t i = 0; i < 15; i++) {
        pieces[i] = child_at(world, cube, i);
    }
    assert_ok(world, brz_rigid_destroy(world, pieces[3]));
    brz_mesh packed;
    assert_ok(world, brz_rigid_pack_meshes(world, pieces, 15, &packed));
    brz_mesh_view view = view_of(world, packed);
    assert_int_equal(view.range_count, 2);
    double volumes[15] = {0};
    for (uint32_t i = 0; i < view.index_count; i += 3) {
        const uint32_t *corners = &view.indices[i];
        uint32_t piece = view.piece_indices[corners[0]];
        assert_in_range(piece, 0, 14);
        assert_true(view.piece_indices[corners[1]] == piece &&
                    view.piece_indices[corners[2]] == piece);
        Vec3 a = v3_widen(view.positions[corners[0]]), b = v3_widen(view.positions[corners[1]]);
        volumes[piece] += v3_dot(v3_cross(a, b), v3_widen(view.positions[corners[2]])) / 6;
    }
    for (uint32_t i = 0; i < 15; i++) {
        assert_near(volumes[i], i == 3 ? 0 : rigid_state(world, pieces[i]).volume, 1e-6);
    }
    assert_null(view_of(world, def.mesh).piece_indices);
    assert_fails(world, brz_rigid_pack_meshes(world, &pieces[3], 1, &packed), BRZ_ERROR_HANDLE,
                 "stale");
    pieces[1].bits = def.mesh.bits;
    assert_fails(world, brz_rigid_pack_meshes(world, pieces, 15, &packed), BRZ_ERROR_HANDLE,
                 "rigids[1]");
    assert_fails(world, brz_rigid_pack_meshes(world, pieces, 0, &packed), BRZ_ERROR_ARGUMENT,
                 "count");
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_vertex_names_its_piece)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
