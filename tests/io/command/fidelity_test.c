/* Other people's files, as users bring them. */
#include "app/user.h"
#include "io/tetra.h"

#include <stdlib.h>

static const char *file(const char *name) {
    char path[128];
    (void)snprintf(path, sizeof path, "fidelity/%s", name);
    return test_model(path);
}

static brz_world *world;

/* Skips the test in a build that lacks the file's decoder. */
static brz_model load(const char *path) {
    brz_model model;
    brz_status status = brz_model_import(world, path, NULL, &model);
    if (status == BRZ_ERROR_UNSUPPORTED) {
        skip();
    }
    assert_ok(world, status);
    return model;
}

static brz_model bake(const char *name) {
    load(file(name));
    assert_exit(brisance("fracture", file(name), "-o", "out.glb", "--pieces=20"), 0);
    return load("out.glb");
}

static brz_model_look look_named(brz_model model, const char *name) {
    brz_model_look look;
    uint32_t i = 0;
    do {
        assert_ok(world, brz_model_get_look(world, model, i++, &look));
    } while (strcmp(look.name, name) != 0);
    return look;
}

static brz_model_map map_of(brz_model model, brz_map_kind kind) {
    brz_model_map map;
    assert_ok(world, brz_model_get_map(world, model, 0, kind, &map));
    return map;
}

static brz_mesh_view merged(brz_model model) {
    brz_mesh mesh;
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    return view_of(world, mesh);
}

/* Every map of the source's first look comes back with the same bytes, in the same place. */
static void assert_same_maps(brz_model source, brz_model copy) {
    for (brz_map_kind kind = 0; kind <= BRZ_MAP_EMISSION; kind++) {
        brz_model_map wanted = map_of(source, kind);
        brz_model_map map = map_of(copy, kind);
        assert_int_equal(map.size, wanted.size);
        assert_true(map.size == 0 || memcmp(map.bytes, wanted.bytes, map.size) == 0);
        assert_memory_equal(map.transform, wanted.transform, sizeof map.transform);
        assert_int_equal(map.is_nearest, wanted.is_nearest);
    }
}

static void every_form_of_the_chair_is_the_same_white_plastic(void **state) {
    (void)state;
    brz_model chair = load(file("chair.glb"));
    brz_model_look inside = look_named(bake("chair.glb"), "plastic_monobloc_chair_01 inside");
    assert_true(inside.metallic < 0.05 && inside.color.x > 0.4);
    static const char *const names[] = {"chair.glb", "chair_quant.glb", "chair_meshopt.glb",
                                        "chair_webp.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        brz_model source = load(file(names[i]));
        brz_model baked = bake(names[i]);
        assert_near(solid_of(world, source).volume / solid_of(world, chair).volume, 1, 1e-3);
        assert_near_vector(state_of(world, source).high, state_of(world, chair).high, 1e-4);
        assert_true(map_of(baked, BRZ_MAP_NORMAL).bytes &&
                    map_of(baked, BRZ_MAP_METAL_ROUGHNESS).bytes);
        assert_same_maps(source, baked);
        /* The WebP image is itself a little darker than the JPEG. */
        assert_near_vector(v3_widen(look_named(baked, inside.name).color), v3_widen(inside.color),
                           strstr(names[i], "webp") ? 0.12 : 0.01);
    }
}

static void an_animation_keeps_the_materials_that_a_baked_file_does(void **state) {
    (void)state;
    char setting[1100];
    (void)snprintf(setting, sizeof setting, "model=%s", file("tiled_uv2.glb"));
    assert_exit(brisance("run", "drop", "--set", setting, "--set", "pieces=6", "--glb", "run.glb"),
                0);
    brz_model baked = bake("tiled_uv2.glb");
    brz_model run = load("run.glb");
    assert_near_vector(v3_widen(look_named(run, "brick").emission), v3(0.2, 0, 0), 1e-6);
    assert_near_vector(v3_widen(look_named(run, "brick inside").color),
                       v3_widen(look_named(baked, "brick inside").color), 1e-6);
    assert_true(node_named(world, run, "Cube").mesh.bits);
    brz_model_node last;
    assert_ok(world, brz_model_get_node(world, run, state_of(world, run).node_count - 1, &last));
    assert_memory_equal(last.name, "Cube_piece_", 11);
    assert_true(merged(run).tangents && merged(run).second_uvs);
}

static void an_animation_keeps_the_names_and_properties_of_nodes(void **state) {
    (void)state;
    char setting[1100];
    (void)snprintf(setting, sizeof setting, "model=%s", file("car_props.fbx"));
    assert_exit(brisance("run", "crash", "--set", setting, "--seconds=0.1", "--glb", "run.glb"), 0);
    brz_model run = load("run.glb");
    assert_string_equal(property_of(world, run, "Hood", "mass"), "15.0");
    assert_near(
        v3_distance(node_named(world, run, "Wheel.Ft.L").model_pose.position,
                    node_named(world, run, "Wheel.Bk.R").model_pose.position),
        v3_distance(
            node_named(world, load(file("car_props.fbx")), "Wheel.Ft.L").model_pose.position,
            node_named(world, load(file("car_props.fbx")), "Wheel.Bk.R").model_pose.position),
        0.05);
}

static void an_stl_stands_upright_and_takes_a_scale(void **state) {
    (void)state;
    Vec3 high = state_of(world, load(file("chair.glb"))).high;
    json_t *seen =
        assert_exit(brisance("inspect", file("chair.stl"), "--up", "z", "--scale", "2", "--json"),
                    0)
            .json;
    assert_near(number_at(seen, "high.1"), 2 * high.y, 1e-4);
    assert_near(number_at(seen, "high.2"), 2 * high.z, 1e-4);
    assert_exit(brisance("fracture", file("chair.stl"), "--up=Z", "-o", "out.glb"), 0);
    assert_near_vector(state_of(world, load("out.glb")).high, high, 1e-4);
}

static void draco_gives_the_triangles_that_the_file_counts(void **state) {
    (void)state;
    json_t *root = json_load_file(file("draco_barrel.gltf"), 0, NULL);
    double corners = number_at(root, "accessors.0.count") + number_at(root, "accessors.4.count") +
                     number_at(root, "accessors.8.count");
    double height = number_at(root, "accessors.5.max.1");
    json_decref(root);
    brz_model_state barrel = state_of(world, load(file("draco_barrel.gltf")));
    assert_near((double)barrel.triangle_count, corners / 3, 0);
    assert_near(barrel.high.y, height, 0.05);
}

static void a_glass_drawn_from_both_sides_is_thickened(void **state) {
    (void)state;
    json_t *baked = assert_exit(brisance("fracture", file("wine_glass_doubled_faces.glb"), "-o",
                                         "out.glb", "--json"),
                                0)
                        .json;
    assert_true(number_at(baked, "repair.thickened_shells") >= 1);
    /* By its outline, the bowl and the stem are 3.3 litres of glass. A solid foot would add 0.6. */
    assert_between(number_at(baked, "volume"), 3.3e-3, 3.6e-3);
    assert_int_equal(solid_of(world, load("out.glb")).open_edges, 0);
}

static void cut_faces_do_not_show_the_atlas(void **state) {
    (void)state;
    brz_model baked = bake("building_H.gltf");
    brz_mesh_view view = merged(baked);
    for (uint32_t r = 0; r < view.range_count; r++) {
        brz_model_look look;
        assert_ok(world, brz_model_get_look(world, baked, view.ranges[r].material, &look));
        assert_int_equal(look.texture == NULL, view.ranges[r].is_cut);
    }
}

static void mayas_files_come_out_as_maya_has_them(void **state) {
    (void)state;
    assert_int_equal(merged(load(file("maya_lod_group_7500_binary.fbx"))).index_count / 3,
                     120 + 24);
    brz_model_state turned = state_of(world, load(file("maya_post_rotate_order_7500_binary.fbx")));
    brz_model_state in_centimetres = state_of(world, load(file("maya_post_rotate_order.obj")));
    assert_near_vector(v3_scale(turned.low, 100), in_centimetres.low, 1e-5);
    assert_near_vector(v3_scale(turned.high, 100), in_centimetres.high, 1e-5);
    assert_near(
        (double)state_of(world, load(file("maya_ngon_maze_7700_binary.fbx"))).triangle_count, 41136,
        40);
}

static void a_character_shatters_in_any_clip_and_its_normals_fit(void **state) {
    (void)state;
    char setting[1100];
    (void)snprintf(setting, sizeof setting, "model=%s", file("mannequiny.glb"));
    static const char *const clips[] = {"clip=0", "clip=run", "clip=fight_kick_root.001"};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        assert_exit(
            brisance("run", "character", "--set", setting, "--set", clips[i], "--set", "pieces=20"),
            0);
    }
    assert_holds(
        assert_exit(brisance("run", "character", "--set", setting, "--set", "clip=waltz"), 2).err,
        "air_land");
    brz_mesh_view view = merged(load(file("mannequiny.glb")));
    double fit = 0;
    for (uint32_t i = 0; i < view.index_count; i += 3) {
        const uint32_t *c = view.indices + i;
        Vec3 a = v3_widen(view.positions[c[0]]);
        Vec3 face = v3_cross(v3_sub(v3_widen(view.positions[c[1]]), a),
                             v3_sub(v3_widen(view.positions[c[2]]), a));
        fit += 3 * v3_dot(v3_normalize(face), v3_widen(view.normals[c[0]])) / view.index_count;
    }
    assert_true(fit > 0.9);
}

static void baked_materials_are_whole(void **state) {
    (void)state;
    brz_model pane = bake("pane_transmission.glb");
    assert_near(look_named(pane, "Glass").transmission, 1, 0);
    assert_near(look_named(pane, "Glass inside").transmission, 1, 0);

    brz_model brick = bake("tiled_uv2.glb");
    assert_same_maps(load(file("tiled_uv2.glb")), brick);
    assert_near(map_of(brick, BRZ_MAP_COLOR).transform[0], 4, 0);
    assert_near_vector(v3_widen(look_named(brick, "brick").emission), v3(0.2, 0, 0), 1e-6);
    assert_true(merged(brick).tangents && merged(brick).second_uvs);

    brz_model_look look = look_named(bake("material.gltf"), "");
    assert_true(look.is_double_sided && look.alpha_mode == BRZ_ALPHA_MASK && look.emission.x == 1);

    look = look_named(bake("sign_props.fbx"), "Steel");
    assert_near(look.metallic, 1, 0);
    assert_near(look.roughness, 0.3, 1e-6);
}

static void inspect_finds_the_roof_and_hints_at_lost_properties(void **state) {
    (void)state;
    json_t *car = assert_exit(brisance("inspect", file("car_props.fbx"), "--json"), 0).json;
    assert_string_equal(text_at(car, "nodes.1.name"), "Roof");
    assert_string_equal(text_at(car, "nodes.1.role"), "body");
    assert_holds(assert_exit(brisance("inspect", file("sign_default.glb")), 0).out,
                 "Custom Properties");
    assert_int_equal(count_in(assert_exit(brisance("inspect", file("sign_props.fbx")), 0).out,
                              "Custom Properties"),
                     0);
}

static double x_of_bone(const char *name) {
    float matrix[16];
    assert_ok(world, brz_model_sample_clip(world, load(file(name)), 0, 0.25, matrix, 1));
    return matrix[12];
}

static void normalized_integers_steps_and_splines_are_read(void **state) {
    (void)state;
    brz_mesh_view view = merged(load(file("uv_ushort.gltf")));
    float most = 0;
    for (uint32_t i = 0; i < 2 * view.vertex_count; i++) {
        most = fmaxf(most, view.uvs[i]);
    }
    assert_between(most, 0.1, 1);
    assert_near(x_of_bone("weights_ubyte.gltf"), 1, 1e-6);
    assert_near(x_of_bone("rotation_ushort.gltf"), 1, 1e-6);
    assert_near(x_of_bone("step.gltf"), 0, 0);
    assert_near(x_of_bone("cubic.gltf"), 0.625, 1e-6);
}

static void the_validator_finds_no_fault_in_what_is_baked(void **state) {
    (void)state;
    static const char *const names[] = {"chair.glb",
                                        "chair_quant.glb",
                                        "chair_meshopt.glb",
                                        "chair_webp.glb",
                                        "chair.stl",
                                        "draco_barrel.gltf",
                                        "wine_glass_doubled_faces.glb",
                                        "wine_bottle.glb",
                                        "building_H.gltf",
                                        "maya_lod_group_7500_binary.fbx",
                                        "maya_post_rotate_order_7500_binary.fbx",
                                        "mannequiny.glb",
                                        "pane_transmission.glb",
                                        "tiled_uv2.glb",
                                        "car_props.fbx",
                                        "sign_props.fbx",
                                        "sign_default.glb",
                                        "fence.glb",
                                        "uv_ushort.gltf",
                                        "material.gltf"};
    static char outputs[COUNT_OF(names)][64];
    const char *words[COUNT_OF(names) + 4] = {"/usr/bin/env", "node",
                                              SOURCE_FOLDER "/tests/render/validate.js"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        load(file(names[i]));
        (void)snprintf(outputs[i], sizeof outputs[i], "%s.glb", names[i]);
        assert_exit(brisance("fracture", file(names[i]), "-o", outputs[i], "--pieces=6"), 0);
        words[3 + i] = outputs[i];
    }
    setenv("NODE_PATH", BUILD_FOLDER "/node/node_modules", false);
    Outcome outcome = execute(words);
    if (outcome.status == 77 || outcome.status == 127) {
        skip();
    }
    assert_string_equal(outcome.out, "");
    assert_exit(outcome, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(every_form_of_the_chair_is_the_same_white_plastic),
        user_test(an_animation_keeps_the_materials_that_a_baked_file_does),
        user_test(an_animation_keeps_the_names_and_properties_of_nodes),
        user_test(an_stl_stands_upright_and_takes_a_scale),
        user_test(draco_gives_the_triangles_that_the_file_counts),
        user_test(a_glass_drawn_from_both_sides_is_thickened),
        user_test(cut_faces_do_not_show_the_atlas),
        user_test(mayas_files_come_out_as_maya_has_them),
        user_test(a_character_shatters_in_any_clip_and_its_normals_fit),
        user_test(baked_materials_are_whole),
        user_test(inspect_finds_the_roof_and_hints_at_lost_properties),
        user_test(normalized_integers_steps_and_splines_are_read),
        user_test(the_validator_finds_no_fault_in_what_is_baked),
    };
    world = new_bare_world(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    brz_world_destroy(world);
    return failures;
}
