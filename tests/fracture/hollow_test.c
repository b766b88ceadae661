/* Hollowing, measured by volumes and by which points are left inside. */
#include "base/random.h"
#include "fracture/broken.h"

static brz_mesh hollowed(brz_world *world, brz_mesh mesh, float thickness) {
    brz_mesh hollow = {0};
    assert_ok(world, brz_mesh_hollow(world, mesh, thickness, BRZ_MATERIAL_KEEP, &hollow));
    brz_mesh_view view = view_of(world, hollow);
    assert_int_equal(check_solid(&view).open_edges, 0);
    return hollow;
}

static brz_mesh_report report_of(brz_world *world, brz_mesh mesh) {
    brz_mesh_report report;
    assert_ok(world, brz_mesh_get_report(world, mesh, &report));
    return report;
}

static void assert_breaks_soundly(brz_world *world, brz_mesh mesh) {
    brz_fracture_def def = pattern_def(BRZ_PATTERN_VORONOI, 40);
    Broken broken = break_mesh(world, mesh, &def);
    assert_sound(&broken, repaired_volume_of(world, mesh));
    free_broken(&broken);
}

static void a_box_gets_six_walls(void **state) {
    brz_world *world = *state;
    brz_mesh hollow;
    assert_ok(world, brz_mesh_hollow(world, shape_box(world, 5, 15, 4), 0.25F, 7, &hollow));
    brz_mesh_view view = view_of(world, hollow);
    assert_int_equal(view.index_count, 3 * 24);
    assert_true(view.ranges[1].is_cut && view.ranges[1].material == 7);
    assert_near(report_of(world, hollow).volume, 10 * 30 * 8 - 9.5 * 29.5 * 7.5, 0.1);
    assert_breaks_soundly(world, hollow);
}

static void a_ring_becomes_a_tube(void **state) {
    brz_world *world = *state;
    brz_mesh ring = shape_torus(world, 1, 0.3F, 48, 24), tube = hollowed(world, ring, 0.05F);
    double share = 1 - (0.25 / 0.3) * (0.25 / 0.3);
    assert_near(volume_of(world, tube) / volume_of(world, ring), share, 0.02 * share);
}

static void what_is_too_thin_stays_solid(void **state) {
    brz_world *world = *state;
    brz_mesh ladder = shape_ladder(world, 3);
    assert_near(volume_of(world, hollowed(world, ladder, 0.08F)), volume_of(world, ladder), 1e-9);
}

/* The surface cannot simply move inward here: the fin and the knob are thinner than two walls. */
static void details_stay_solid_on_a_hollow_body(void **state) {
    brz_world *world = *state;
    enum { SIDE = 12 };
    char cells[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        cells[i] =
            (x < 10 && y < 10 && z < 10) || (y == 4 && z < 10) || (x == 3 && y == 7) ? '#' : '.';
    }
    brz_mesh body = shape_voxels(world, cells, SIDE, SIDE, SIDE, 0.1F);
    brz_mesh hollow = hollowed(world, body, 0.12F);
    assert_int_equal(report_of(world, hollow).cavities, 1);
    double cavity = volume_of(world, body) - volume_of(world, hollow);
    assert_near(cavity, 0.76 * 0.76 * 0.76, 0.05 * cavity);
    brz_mesh_view view = view_of(world, hollow), whole = view_of(world, body);
    assert_in_range(view.index_count - whole.index_count, 3 * 12, 3 * 400);
    Random random = random_from(1);
    for (int sample = 0; sample < 500; sample++) {
        Vec3 point = random_in_box(&random, (Box){{0, 0, 0}, {1.2, 1.2, 1.2}});
        Vec3 off = v3_max(v3_sub(point, v3(0.5, 0.5, 0.5)), v3_sub(v3(0.5, 0.5, 0.5), point));
        double depth = 0.5 - larger(off.x, larger(off.y, off.z));
        if (depth < 0.06 || depth > 0.18) {
            assert_int_equal(winding_number(&view, point),
                             depth < 0.06 ? winding_number(&whole, point) : 0);
        }
    }
    assert_breaks_soundly(world, hollow);
}

static void real_models_get_walls(void **state) {
    brz_world *world = *state;
    static const struct {
        const char *name;
        float thickness;
        double most; /* of the volume that is left */
    } models[] = {{"fidelity/wine_bottle.glb", 0.004F, 0.2},
                  {"fidelity/sign_default.glb", 0.02F, 1.0001},
                  {"fidelity/building_H.gltf", 0.05F, 0.45}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        brz_mesh mesh = load_model(world, models[i].name);
        brz_mesh hollow = hollowed(world, mesh, models[i].thickness);
        brz_mesh_view view = view_of(world, hollow);
        double share = report_of(world, hollow).volume / report_of(world, mesh).volume;
        assert_between(share, 0.05, models[i].most);
        assert_near(repaired_volume_of(world, hollow), check_solid(&view).volume, 1e-4);
    }
}

static void a_thickness_that_cannot_be_is_refused(void **state) {
    brz_world *world = *state;
    brz_mesh box = shape_box(world, 1, 1, 1), hollow;
    static const float bad[] = {0, -1, NAN, INFINITY, 1e-7F};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_fails(world, brz_mesh_hollow(world, box, bad[i], 0, &hollow), BRZ_ERROR_ARGUMENT,
                     "thickness");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {world_test(a_box_gets_six_walls),
                                       world_test(a_ring_becomes_a_tube),
                                       world_test(what_is_too_thin_stays_solid),
                                       world_test(details_stay_solid_on_a_hollow_body),
                                       world_test(real_models_get_walls),
                                       world_test(a_thickness_that_cannot_be_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
