/* Tangents and the user's floats on a panel that dents. */
#include "vehicle/rig.h"

#include <brisance/snapshot.h>

#include <stdlib.h>

static void assert_panel_keeps_extras(const Rig *rig) {
    brz_mesh_view view = panel_view(rig, 1);
    uint32_t tilted = 0;
    for (size_t i = 0; i < view.vertex_count; i++) {
        const float *tangent = &view.tangents[4 * i], *user = &view.user_floats[4 * i];
        Vec3 along = v3(tangent[0], tangent[1], tangent[2]);
        assert_near(v3_length(along), 1, 1e-5);
        assert_near(v3_dot(along, v3_widen(view.normals[i])), 0, 1e-5);
        assert_near_vector(v3(user[0], user[1], user[2]), v3_widen(view.positions[i]), 0.26);
        tilted += fabs(along.x) + fabs(along.y) + fabs(along.z) > 1.05;
    }
    assert_true(tilted > 20);
}

static void tangents_bend_with_a_dent_and_come_back_from_a_snapshot(void **state) {
    (void)state;
    Rig rig = floating_rig(NULL);
    brz_mesh_view box = mesh_view(rig.world, rig.mesh);
    float(*tangents)[4] = calloc(box.vertex_count, sizeof *tangents);
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = mesh.user_floats = box.positions;
    mesh.user_float_count = 3;
    mesh.normals = box.normals;
    mesh.tangents = tangents;
    mesh.vertex_count = box.vertex_count;
    mesh.indices = box.indices;
    mesh.index_count = box.index_count;
    brz_panel_def def = brz_panel_def_default();
    assert_ok(rig.world, brz_mesh_create(rig.world, &mesh, &def.mesh));
    free(tangents);
    assert_ok(rig.world, brz_vehicle_add_panel(rig.world, rig.vehicle, &def));
    hit(&rig, RIG_NOSE, 5);
    assert_panel_keeps_extras(&rig);

    const void *bytes;
    size_t size;
    assert_ok(rig.world, brz_world_save(rig.world, &bytes, &size));
    hit(&rig, RIG_NOSE, 9);
    assert_ok(rig.world, brz_world_load(rig.world, bytes, size));
    assert_panel_keeps_extras(&rig);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangents_bend_with_a_dent_and_come_back_from_a_snapshot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
