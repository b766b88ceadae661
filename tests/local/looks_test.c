/* Holes look like what they are in: rough, chipped, along each plank, and by each shell's material.
 */
#include "local/walls.h"

#include <string.h>

static void set_roughness(brz_world *world, brz_preset preset, float roughness) {
    brz_material_def def;
    assert_ok(world, brz_material_get_def(world, brz_material_preset(world, preset), &def));
    def.break_roughness = roughness;
    assert_ok(world, brz_material_set_def(world, brz_material_preset(world, preset), &def));
}

static brz_mesh_view view_of_child(brz_world *world, brz_rigid rigid, uint32_t index) {
    brz_visual_state visual;
    assert_ok(world, brz_visual_get_state(world, child_state(world, rigid, index).visual, &visual));
    return view_of(world, visual.mesh);
}

/* Counts its cut triangles, and those whose corners have different normals. */
static void count_bent(const brz_mesh_view *view, double *bent, double *all) {
    for (const brz_mesh_range *range = view->ranges; range < view->ranges + view->range_count;
         range++) {
        for (uint32_t i = 0; range->is_cut && i < range->index_count; i += 3) {
            const uint32_t *corners = &view->indices[range->first_index + i];
            *bent += v3_distance(v3_widen(view->normals[corners[0]]),
                                 v3_widen(view->normals[corners[1]])) > 0.02;
            ++*all;
        }
    }
}

static double bent_share_of(brz_world *world, brz_rigid rigid) {
    double bent = 0, all = 0;
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual;
        assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, i), &visual));
        if (visual.rigid.bits == rigid.bits) {
            brz_mesh_view view = view_of(world, visual.mesh);
            count_bent(&view, &bent, &all);
        }
    }
    return bent / all;
}

static void concrete_is_rough_and_closed_and_glass_is_smooth(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid concrete = add_wall(world, 0, 0.12, BRZ_PRESET_CONCRETE);
    brz_rigid glass = add_wall(world, 5, 0.02, BRZ_PRESET_GLASS);
    for (int i = 0; i < 12; i++) {
        assert_ok(world, brz_rigid_demolish_region(
                             world, concrete, v3(0.23 * i - 1, 1.5 + 0.2 * (i % 3), 0), 0.25F));
        assert_int_equal(check_drawing(world, concrete).open_edges, 0);
    }
    assert_ok(world, brz_rigid_demolish_region(world, glass, v3(0, 1.5, 5), 0.3F));
    assert_between(bent_share_of(world, concrete), 0.6, 1);
    assert_near(bent_share_of(world, glass), 0, 0);
    double drawn = 0, weighed = 0;
    for (uint32_t i = 0; i < rigid_state(world, concrete).child_count; i++) {
        brz_mesh_view view = view_of_child(world, concrete, i);
        SolidCheck check = check_solid(&view);
        assert_true(check.open_edges == 0 && check.volume > 0);
        drawn += check.volume;
        weighed += child_state(world, concrete, i).volume;
    }
    assert_near(drawn, weighed, 0.02 * weighed);
    assert_near(check_drawing(world, concrete).volume, rigid_state(world, concrete).volume,
                0.02 * weighed);
    brz_mesh_view view = view_of(world, drawing_of(world, concrete));
    assert_true(view.high.z - view.low.z < 0.12 + 1e-6);
    brz_world_destroy(world);
}

static void cut_faces_get_tangents_and_the_colour_beside_them(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = wall_def(world, v3(0, 1, 0), v3(2, 2, 0.2), BRZ_PRESET_CONCRETE);
    brz_mesh_view box = view_of(world, def.mesh);
    uint8_t colors[24][4];
    float tangents[24][4] = {{0}};
    for (int i = 0; i < 24; i++) {
        memcpy(colors[i], (uint8_t[]){200, 10, 20, 255}, 4);
    }
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = box.positions;
    mesh.normals = box.normals;
    mesh.uvs = box.uvs;
    mesh.colors = colors;
    mesh.tangents = tangents;
    mesh.vertex_count = box.vertex_count;
    mesh.indices = box.indices;
    mesh.index_count = box.index_count;
    mesh.color_cut_faces = 1;
    assert_ok(world, brz_mesh_create(world, &mesh, &def.mesh));
    brz_rigid wall = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish_region(world, wall, v3(0, 1, 0), 0.3F));
    assert_true(rigid_state(world, wall).child_count > 5);
    for (uint32_t p = 0; p < rigid_state(world, wall).child_count; p++) {
        brz_mesh_view view = view_of_child(world, wall, p);
        for (uint32_t i = 0; i < view.vertex_count; i++) {
            const float *own = &view.tangents[4 * i];
            assert_memory_equal(&view.colors[4 * i], colors[0], 4);
            assert_near(v3_length(v3(own[0], own[1], own[2])), 1, 1e-4);
            assert_near(v3_dot(v3(own[0], own[1], own[2]), v3_widen(view.normals[i])), 0, 1e-3);
        }
    }
    brz_world_destroy(world);
}

static void a_blade_leaves_flat_faces(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid wall = add_wall(world, 0, 0.3, BRZ_PRESET_CONCRETE);
    assert_ok(world, brz_rigid_slice(world, wall, &(brz_plane){{0, 1.5, 0}, {0.1, 1, 0}}, 1));
    assert_near(bent_share_of(world, wall), 0, 0);
    brz_world_destroy(world);
}

static void rough_stone_loses_chips_round_a_hole(void **state) {
    (void)state;
    double lost[2];
    for (int is_rough = 0; is_rough < 2; is_rough++) {
        brz_world *world = new_level();
        set_roughness(world, BRZ_PRESET_CONCRETE, is_rough ? 0.7F : 0);
        brz_rigid wall = add_wall(world, 0, 0.2, BRZ_PRESET_CONCRETE);
        for (int i = -2; i <= 2; i++) {
            assert_ok(world, brz_rigid_demolish_region(world, wall, v3(i, 1.5, 0), 0.3F));
        }
        lost[is_rough] = 6 * 3 * 0.2 - rigid_state(world, wall).volume;
        brz_world_destroy(world);
    }
    assert_between(lost[1] / lost[0], 1.0, 1.35);
}

/* A plank along x with the material 0, and behind it one along y with the material 1. */
static brz_rigid_def crossed_planks(brz_world *world) {
    static const brz_vec3 lows[] = {{-1, 0.85F, 0}, {-0.15F, 0, 0.03F}};
    static const brz_vec3 highs[] = {{1, 1.15F, 0.03F}, {0.15F, 2.2F, 0.06F}};
    brz_rigid_def def = wall_def(world, v3(0, 0, 0), v3(1, 1, 1), BRZ_PRESET_WOOD);
    def.mesh = shape_boxes(world, lows, highs, 2);
    def.unyielding = 1;
    return def;
}

static void each_plank_splinters_along_its_own_grain(void **state) {
    (void)state;
    brz_world *world = new_level();
    brz_rigid_def def = crossed_planks(world);
    brz_rigid planks = new_rigid(world, &def);
    assert_ok(world, brz_rigid_demolish_region(world, planks, v3(0, 1, 0), 0.12F));
    Vec3 sizes[2] = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < rigid_state(world, planks).child_count; i++) {
        brz_mesh_view view = view_of_child(world, planks, i);
        Vec3 *sum = &sizes[view.ranges[0].material];
        *sum = v3_add(*sum, v3_sub(v3_widen(view.high), v3_widen(view.low)));
    }
    assert_true(sizes[0].x > 2 * sizes[0].y && sizes[1].y > 2 * sizes[1].x);
    brz_world_destroy(world);
}

static void each_shell_has_its_own_material(void **state) {
    (void)state;
    for (int is_steel = 0; is_steel < 2; is_steel++) {
        brz_world *world = new_level();
        brz_preset preset = is_steel ? BRZ_PRESET_HEAVY_METAL : BRZ_PRESET_GLASS;
        double density = is_steel ? 7850 : 2500;
        brz_rigid_def def = crossed_planks(world);
        def.mappings = &(brz_material_mapping){brz_material_preset(world, preset), 1, 8};
        def.mapping_count = 1;
        brz_rigid planks = new_rigid(world, &def);
        double mass = 2 * 0.3 * 0.03 * 600 + 2.2 * 0.3 * 0.03 * density, left = 0;
        assert_near(rigid_state(world, planks).mass, mass, 1e-3);
        assert_ok(world, brz_rigid_demolish_region(world, planks, v3(0, 1, 0), 0.12F));
        uint32_t mapped = 0;
        for (uint32_t i = 0; i < rigid_state(world, planks).child_count; i++) {
            brz_mesh_view view = view_of_child(world, planks, i);
            brz_rigid_state piece = child_state(world, planks, i);
            bool is_mapped = view.ranges[view.range_count - 1].material == 8;
            assert_near(piece.mass / piece.volume, is_mapped ? density : 600, 0.1);
            mapped += is_mapped;
            left += piece.mass;
        }
        assert_true(is_steel ? mapped == 0 : mapped > 5);
        assert_near(left + rigid_state(world, planks).mass, mass,
                    drain_crumbs(world) * density + 1e-3);
        assert_ok(world, brz_rigid_reset(world, planks, BRZ_RESET_ALL));
        assert_near(rigid_state(world, planks).mass, mass, 1e-3);
        brz_world_destroy(world);
    }
}

static void a_round_meets_the_material_that_it_hits(void **state) {
    (void)state;
    brz_world *world = new_level();
    static const brz_vec3 lows[] = {{-2, 0, 0}, {0, 0, 0}},
                          highs[] = {{0, 2, 0.25F}, {2, 2, 0.25F}};
    brz_rigid_def def = wall_def(world, v3(0, 0, 0), v3(1, 1, 1), BRZ_PRESET_CONCRETE);
    def.mesh = shape_boxes(world, lows, highs, 2);
    def.mappings =
        &(brz_material_mapping){brz_material_preset(world, BRZ_PRESET_BRICK), 1, BRZ_MATERIAL_KEEP};
    def.mapping_count = 1;
    brz_rigid wall = new_rigid(world, &def);
    shoot(world, -1, 1);
    shoot(world, 1, 1);
    run_for(world, 1);
    assert_between(depth_at(world, -1, 1, 0.3), 0.05, 0.24);
    assert_true(isinf(depth_at(world, 1, 1, 0.3)));
    assert_int_equal(check_drawing(world, wall).open_edges, 0);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concrete_is_rough_and_closed_and_glass_is_smooth),
        cmocka_unit_test(cut_faces_get_tangents_and_the_colour_beside_them),
        cmocka_unit_test(a_blade_leaves_flat_faces),
        cmocka_unit_test(rough_stone_loses_chips_round_a_hole),
        cmocka_unit_test(each_plank_splinters_along_its_own_grain),
        cmocka_unit_test(each_shell_has_its_own_material),
        cmocka_unit_test(a_round_meets_the_material_that_it_hits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
