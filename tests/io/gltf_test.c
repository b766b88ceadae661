/* The forms that glTF allows, and materials that go from file to file whole. */
#include "io/tetra.h"

#define PRIMITIVE "meshes/0/primitives/0/"

static brz_mesh_view tetra_view(brz_world *world, brz_model model) {
    return view_of(world, node_named(world, model, "tetra").mesh);
}

static uint32_t vertex_at(const brz_mesh_view *view, Vec3 position) {
    uint32_t v = 0;
    while (v < view->vertex_count && v3_distance(v3_widen(view->positions[v]), position) > 1e-5) {
        v++;
    }
    assert_true(v < view->vertex_count);
    return v;
}

static void quantized_data_is_scaled_as_the_file_says(void **state) {
    const int16_t corners[] = {0, 0, 0, 9, -32767, 0, 0, 9, 0, 32767, 0, 9, 0, 0, 32767};
    const uint8_t uvs[] = {0, 0, 51, 255, 0, 0, 0, 0};
    json_t *root = tetra();
    put(add_accessor(root, corners, sizeof corners, SHORT, "VEC3", 4), "normalized", "true");
    put(add_accessor(root, uvs, sizeof uvs, UNSIGNED_BYTE, "VEC2", 4), "normalized", "true");
    put(root, "bufferViews/3/byteStride", "8");
    put(root, PRIMITIVE "attributes", "{'POSITION':3,'TEXCOORD_0':4}");
    put(root, "nodes/0/scale", "[-1,2,3]");
    brz_model model = imported(*state, write_gltf(root));
    assert_near_vector(state_of(*state, model).high, v3(1, 2, 3), 1e-6);
    brz_mesh_view view = tetra_view(*state, model);
    assert_near(view.uvs[2 * vertex_at(&view, v3(-1, 0, 0))], 0.2, 1e-6);
}

static void sparse_values_replace_interleaved_ones(void **state) {
    const float corners[] = {0, 0, 0, 9, 1, 0, 0, 9, 0, 2, 0, 9, 0, 0, 3};
    json_t *root = tetra();
    add_accessor(root, corners, sizeof corners, FLOAT, "VEC3", 4);
    add_accessor(root, "\3", 1, UNSIGNED_BYTE, "SCALAR", 1);
    add_accessor(root, (float[]){0, 0, 12}, 12, FLOAT, "VEC3", 1);
    put(root, "bufferViews/3/byteStride", "16");
    put(root, "accessors/3/sparse",
        "{'count':1,'indices':{'bufferView':4,'componentType':5121},'values':{'bufferView':5}}");
    put(root, PRIMITIVE "attributes/POSITION", "3");
    assert_near(solid_of(*state, imported(*state, write_gltf(root))).volume, 4, 1e-6);
}

static void strips_and_fans_face_outward(void **state) {
    json_t *root = tetra();
    add_accessor(root, (uint8_t[]){0, 2, 1, 3, 0, 2}, 6, UNSIGNED_BYTE, "SCALAR", 6);
    put(root, PRIMITIVE "indices", "3");
    put(root, PRIMITIVE "mode", "5");
    assert_near(solid_of(*state, imported(*state, write_gltf(root))).volume, 1, 1e-6);
    root = tetra();
    add_accessor(root, (uint8_t[]){3, 0, 1, 2, 0}, 5, UNSIGNED_BYTE, "SCALAR", 5);
    put(root, PRIMITIVE "indices", "3");
    put(root, PRIMITIVE "mode", "6");
    brz_mesh_view fan = tetra_view(*state, imported(*state, write_gltf(root)));
    /* The faces' areas, along their normals, cancel but for that of the missing base. */
    Vec3 area = v3(0, 0, 0);
    for (uint32_t i = 0; i < fan.index_count; i += 3) {
        Vec3 first = v3_widen(fan.positions[fan.indices[i]]);
        area = v3_add(area, v3_cross(v3_sub(v3_widen(fan.positions[fan.indices[i + 1]]), first),
                                     v3_sub(v3_widen(fan.positions[fan.indices[i + 2]]), first)));
    }
    assert_near_vector(area, v3(0, 0, 2), 0);
}

static void a_mesh_has_the_shape_of_its_default_weights(void **state) {
    json_t *root = tetra();
    put(root, PRIMITIVE "targets", "[{'POSITION':0}]");
    put(root, "meshes/0/weights", "[0.5]");
    put(root, "nodes", "[{'mesh':0,'name':'tetra'},{'mesh':0,'name':'full','weights':[1]}]");
    brz_model model = imported(*state, write_gltf(root));
    assert_near(tetra_view(*state, model).high.z, 4.5, 1e-6);
    assert_near(view_of(*state, node_named(*state, model, "full").mesh).high.z, 6, 1e-6);
    assert_warns(*state, model, "morph targets");
}

static void gpu_instances_become_nodes_that_share_a_mesh(void **state) {
    json_t *root = tetra();
    add_accessor(root, (float[]){0, 0, 0, 10, 0, 0, 20, 0, 0}, 36, FLOAT, "VEC3", 3);
    add_accessor(root, (float[]){1, 1, 1, 1, 1, 1, 2, 2, 2}, 36, FLOAT, "VEC3", 3);
    put(root, "nodes/0/extensions",
        "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3,'SCALE':4}}}");
    put(root, "nodes/0/translation", "[0,5,0]");
    brz_model model = imported(*state, write_gltf(root));
    assert_near(solid_of(*state, model).volume, 1 + 1 + 8, 1e-5);
    assert_near_vector(state_of(*state, model).high, v3(22, 9, 6), 1e-6);
    assert_int_equal(node_named(*state, model, "tetra.001").mesh.bits,
                     node_named(*state, model, "tetra.003").mesh.bits);
}

/* The node is its own joint, and moves along x from 1 s to 3 s. */
static double x_at(brz_world *world, const char *interpolation, const float *values, int count,
                   double time) {
    json_t *root = tetra();
    add_accessor(root, (float[]){1, 3}, 8, FLOAT, "SCALAR", 2);
    add_accessor(root, values, 12 * (size_t)count, FLOAT, "VEC3", count);
    put(root, "skins", "[{'joints':[0]}]");
    put(root, "nodes/0/skin", "0");
    put(root, "animations",
        "[{'samplers':[{'input':3,'output':4}],'channels':[{'sampler':0,'target':{'path':'pointer'}"
        "},"
        "{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    json_object_set_new(find(root, "animations/0/samplers/0"), "interpolation",
                        json_string(interpolation));
    float matrix[16];
    assert_ok(world,
              brz_model_sample_clip(world, imported(world, write_gltf(root)), 0, time, matrix, 1));
    return matrix[12];
}

static void steps_hold_and_splines_follow_their_slopes(void **state) {
    const float ends[] = {0, 0, 0, 8, 0, 0};
    assert_near(x_at(*state, "LINEAR", ends, 2, 1.5), 2, 1e-6);
    assert_near(x_at(*state, "STEP", ends, 2, 2.99), 0, 0);
    assert_near(x_at(*state, "STEP", ends, 2, 3), 8, 0);
    /* x = t^3, whose slopes at 1 and 3 are 3 and 27. */
    const float cube[18] = {[3] = 1, [6] = 3, [9] = 27, [12] = 27};
    assert_near(x_at(*state, "CUBICSPLINE", cube, 6, 1.7), 1.7 * 1.7 * 1.7, 2e-3);
}

static const char material[] =
    "{'name':'leaf','doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,'emissiveFactor':[1,0."
    "5,0],"
    "'extras':{'index':4,'shader':null},"
    "'pbrMetallicRoughness':{'metallicFactor':0.5,'baseColorTexture':{'index':0,'texCoord':1,"
    "'extensions':{'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'rotation':0.5}}}},"
    "'occlusionTexture':{'index':1,'strength':0.5},"
    "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4},'KHR_materials_unlit':{"
    "},"
    "'ACME_fur':{'lengths':[],'comb':null,'seed':9007199254740993,'hairTexture':{'index':1}}}}";
static const char sampler[] = "{'name':'blocky','magFilter':9728,'wrapS':33071,'wrapT':33648}";

static const char *write_leaf(void) {
    write_scratch_file("leaf.png", tiny_png, sizeof tiny_png);
    write_ppm("shade.bmp", (const uint8_t[][3]){{1, 2, 3}}, 1);
    json_t *root = tetra();
    add_accessor(root, (float[]){7, 7, 8, 7, 7, 9, 7, 7}, 32, FLOAT, "VEC2", 4);
    put(root, PRIMITIVE "attributes/TEXCOORD_1", "3");
    put(root, PRIMITIVE "material", "0");
    put(root, "images", "[{'uri':'shade.bmp'},{'uri':'leaf.png','name':'green'}]");
    put(root, "textures", "[{'source':1,'sampler':0},{'source':0}]");
    put(root, "nodes/0/extras", "{'count':3,'solid':true,'label':'7','tags':['a',1.5]}");
    json_object_set_new(root, "materials", json_pack("[o]", parse(material)));
    json_object_set_new(root, "samplers", json_pack("[o]", parse(sampler)));
    return write_gltf(root);
}

static void a_look_tells_a_renderer_what_the_file_does(void **state) {
    brz_world *world = *state;
    brz_model model = imported(world, write_leaf());
    brz_model_look look;
    brz_model_map map;
    assert_ok(world, brz_model_get_look(world, model, 0, &look));
    assert_true(look.is_double_sided && look.alpha_mode == BRZ_ALPHA_MASK);
    assert_near(look.alpha_cutoff, 0.25, 0);
    assert_near_vector(v3_widen(look.emission), v3(4, 2, 0), 0);
    assert_ok(world, brz_model_get_map(world, model, 0, BRZ_MAP_COLOR, &map));
    assert_memory_equal(map.bytes, tiny_png, sizeof tiny_png);
    assert_true(map.is_nearest && map.wrap_u == BRZ_WRAP_CLAMP && map.wrap_v == BRZ_WRAP_MIRROR);
    assert_near_vector(v3(map.transform[0], map.transform[2], map.transform[4]),
                       v3(3 * cos(0.5), 4 * sin(0.5), 1), 1e-6);
    brz_mesh_view view = tetra_view(world, model);
    assert_int_equal(map.uv_set, 0);
    assert_near(view.uvs[2 * vertex_at(&view, v3(1, 0, 0))], 8, 0);
    assert_ok(world, brz_model_get_map(world, model, 0, BRZ_MAP_OCCLUSION, &map));
    assert_int_equal(map.uv_set, 1);
    assert_near(map.strength, 0.5, 0);
    assert_near(view.second_uvs[2 * vertex_at(&view, v3(1, 0, 0))], 1, 0);
    assert_ok(world, brz_model_get_map(world, model, 0, BRZ_MAP_NORMAL, &map));
    assert_null(map.bytes);
    assert_fails(world, brz_model_get_map(world, model, 0, (brz_map_kind)5, &map),
                 BRZ_ERROR_ARGUMENT, "kind");
}

static void assert_same_json(json_t *root, const char *path, const char *text) {
    json_t *wanted = parse(text);
    assert_true(json_equal(find(root, path), wanted));
    json_decref(wanted);
}

static void a_material_is_written_as_it_was_read(void **state) {
    brz_world *world = *state;
    assert_ok(world,
              brz_model_export(world, imported(world, write_leaf()), scratch_file("leaf.glb")));
    json_t *root = read_glb(scratch_file("leaf.glb"));
    assert_same_json(root, "materials/0", material);
    assert_same_json(root, "samplers/0", sampler);
    assert_same_json(root, "textures", "[{'source':0,'sampler':0},{'source':1}]");
    assert_same_json(root, "images/0/name", "'green'");
    assert_same_json(root, "images/1/mimeType", "'image/png'");
    assert_same_json(root, "nodes/0/extras",
                     "{'count':3,'solid':true,'label':'7','tags':['a',1.5]}");
    assert_int_equal(json_array_size(find(root, "extensionsUsed")), 4);
    json_t *second =
        json_array_get(find(root, "accessors"),
                       (size_t)json_integer_value(find(root, PRIMITIVE "attributes/TEXCOORD_1")));
    assert_same_json(second, "max", "[8.0,9.0]");
    json_decref(root);
}

static void what_cannot_be_kept_is_named(void **state) {
    brz_world *world = *state;
    write_scratch_file("a.png", tiny_png, sizeof tiny_png);
    json_t *root = tetra();
    put(root, PRIMITIVE "attributes/_WIND", "0");
    put(root, PRIMITIVE "extras", "{'a':1}");
    put(root, "scenes", "[{'nodes':[0],'extras':{'b':2}}]");
    put(root, PRIMITIVE "material", "0");
    put(root, "materials",
        "[{'name':'m','normalTexture':{'index':0,'texCoord':1},'occlusionTexture':{'index':0,'"
        "texCoord':2},"
        "'emissiveTexture':{'index':1}}]");
    put(root, "textures", "[{'source':0},{'source':1}]");
    put(root, "images", "[{'uri':'a.png'},{'uri':'lost.png'}]");
    brz_model model = imported(world, write_gltf(root));
    assert_warns(world, model, "_WIND");
    assert_warns(world, model, "properties of primitives");
    assert_warns(world, model, "scene's own properties");
    assert_warns(world, model, "third set of UVs");
    assert_warns(world, model, "'lost.png' was not found");
    assert_ok(world, brz_model_export(world, model, scratch_file("m.glb")));
    root = read_glb(scratch_file("m.glb"));
    assert_same_json(root, "materials/0", "{'name':'m','normalTexture':{'index':0,'texCoord':1}}");
    assert_non_null(find(root, PRIMITIVE "attributes/TEXCOORD_1"));
    json_decref(root);
}

static void any_allocation_may_fail_between_two_files(void **state) {
    (void)state;
    char path[256];
    (void)snprintf(path, sizeof path, "%s", write_leaf());
    brz_status status = BRZ_ERROR_MEMORY;
    for (size_t failing = 1; status != BRZ_OK; failing++) {
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *world = new_bare_world(&def);
        ledger.failing_call = ledger.calls + failing;
        brz_model model;
        status = brz_model_import(world, path, NULL, &model);
        status = status == BRZ_OK ? brz_model_export(world, model, scratch_file("a.glb")) : status;
        assert_true(status == BRZ_OK || status == BRZ_ERROR_MEMORY);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(quantized_data_is_scaled_as_the_file_says),
        WORLD_TEST(sparse_values_replace_interleaved_ones),
        WORLD_TEST(strips_and_fans_face_outward),
        WORLD_TEST(a_mesh_has_the_shape_of_its_default_weights),
        WORLD_TEST(gpu_instances_become_nodes_that_share_a_mesh),
        WORLD_TEST(steps_hold_and_splines_follow_their_slopes),
        WORLD_TEST(a_look_tells_a_renderer_what_the_file_does),
        WORLD_TEST(a_material_is_written_as_it_was_read),
        WORLD_TEST(what_cannot_be_kept_is_named),
        WORLD_TEST(any_allocation_may_fail_between_two_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
