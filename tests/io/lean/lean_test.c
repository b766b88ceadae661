/* Linked as a build without Draco, meshoptimizer and libwebp is. */
#include "io/tetra.h"

static void refuse(brz_world *world, json_t *root, const char *library) {
    brz_model model;
    assert_fails(world, brz_model_import(world, write_gltf(root), NULL, &model),
                 BRZ_ERROR_UNSUPPORTED, library);
}

static void a_file_is_refused_only_if_it_has_no_plain_data_to_fall_back_on(void **state) {
    brz_world *world = *state;
    write_scratch_file("a.png", tiny_png, sizeof tiny_png);
    json_t *root = tetra();
    put(root, "meshes/0/primitives/0/extensions",
        "{'KHR_draco_mesh_compression':{'bufferView':0}}");
    put(root, "bufferViews/1/extensions", "{'EXT_meshopt_compression':{'buffer':0}}");
    put(root, "meshes/0/primitives/0/material", "0");
    put(root, "materials", "[{'emissiveTexture':{'index':0}}]");
    put(root, "textures", "[{'source':0,'extensions':{'EXT_texture_webp':{'source':0}}}]");
    put(root, "images", "[{'uri':'a.png'}]");
    assert_near(solid_of(world, imported(world, write_gltf(json_deep_copy(root)))).volume, 1, 1e-6);

    static const char *const cases[][3] = {{"accessors/0", "bufferView", "no Draco"},
                                           {"buffers/1", "uri", "no meshoptimizer"},
                                           {"textures/0", "source", "no libwebp"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *copy = json_deep_copy(root);
        json_object_del(find(copy, cases[i][0]), cases[i][1]);
        refuse(world, copy, cases[i][2]);
    }
    json_decref(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_file_is_refused_only_if_it_has_no_plain_data_to_fall_back_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
