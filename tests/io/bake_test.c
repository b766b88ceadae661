/* Baked pieces take after their source. */
#include "geometry/model/model.h"
#include "io/tetra.h"

static brz_model bake(brz_world *world, brz_model source, const brz_model_look_def *inner) {
    brz_mesh mesh;
    brz_pieces pieces;
    brz_model baked;
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 60;
    assert_ok(world, brz_model_merge(world, source, BRZ_NODE_NONE, &mesh));
    assert_ok(world, brz_mesh_fracture(world, mesh, &def, &pieces));
    assert_ok(world, brz_model_bake(world, pieces, source, inner, &baked));
    assert_ok(world, brz_pieces_destroy(world, pieces));
    assert_ok(world, brz_model_export(world, baked, scratch_file("baked.glb")));
    return imported(world, scratch_file("baked.glb"));
}

/* The one look of all the model's cut faces, which no other face has. */
static brz_model_look inner_look(brz_world *world, brz_model model) {
    brz_mesh mesh;
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    assert_int_equal(view.range_count, 2);
    assert_true(view.ranges[0].is_cut != view.ranges[1].is_cut &&
                view.ranges[0].material != view.ranges[1].material);
    brz_model_look look;
    assert_ok(world,
              brz_model_get_look(world, model, view.ranges[view.ranges[1].is_cut].material, &look));
    return look;
}

static void pieces_have_the_names_properties_and_mass_of_their_nodes(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {
        {"table", .properties = "owner=inn;surface=stone"},
        {"top", {0, 1, 0}, {2, 1, 2}, "mass=32;surface=wood", .parent = "table"},
        {"leg", {0, -1.5, 0}, {0.5, 1, 0.5}, .parent = "table"},
        {"proxy", .half = {3, 3, 3}},
        {0}};
    brz_model baked = bake(world, imported(world, write_art(ART_GLTF, nodes)), NULL);
    brz_model_node node;
    double total = 0;
    for (uint32_t i = 0; brz_model_get_node(world, baked, i, &node) == BRZ_OK; i++) {
        bool is_top = node.model_pose.position.y > 0;
        assert_memory_equal(node.name, is_top ? "top_piece_" : "leg_piece_", 10);
        assert_string_equal(property_of(world, baked, node.name, "owner"), "inn");
        assert_string_equal(property_of(world, baked, node.name, "surface"),
                            is_top ? "wood" : "stone");
        double mass = 0;
        brz_mesh_view view = view_of(world, node.mesh);
        assert_int_equal(brz_parse_number(property_of(world, baked, node.name, "mass"), &mass),
                         is_top);
        assert_near(mass, is_top ? check_solid(&view).volume : 0, 1e-4);
        total += mass;
    }
    assert_near(total, 32, 1e-3);
}

/* The tetrahedron's u is its x. Of an atlas of four colours it shows the first two: the second on
 * the quarter of three faces that lies beyond x = 0.5. */
static brz_model atlas_tetra(brz_world *world) {
    write_ppm("atlas.tga", (const uint8_t[][3]){{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {0, 0, 255}},
              4);
    json_t *root = tetra();
    put(root, "meshes/0/primitives/0/material", "0");
    put(root, "materials",
        "[{'name':'paint','pbrMetallicRoughness':{'baseColorFactor':[0.5,1,1,1],'metallicFactor':0."
        "25,"
        "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{'scale':[0.5,1]}}}}}"
        "]");
    put(root, "textures", "[{'source':0}]");
    put(root, "images", "[{'uri':'atlas.tga'}]");
    return imported(world, write_gltf(root));
}

static void cut_faces_have_the_mean_colour_of_what_the_surface_shows(void **state) {
    brz_model_look look = inner_look(*state, bake(*state, atlas_tetra(*state), NULL));
    double green = (1 + 1.5 + 3.5) / 4 / (1 + 1.5 + 3.5 + 3);
    assert_string_equal(look.name, "paint inside");
    assert_near_vector(v3_widen(look.color), v3(0.5 * (1 - green), green, 0), 0.005);
    assert_near(look.metallic, 0.25, 1e-6);
    assert_null(look.texture);
}

/* Two cubes of one size, one red and one blue. */
static Vec3 inside_of_red(brz_world *world, double distance) {
    brz_model model;
    assert_ok(world, brz_model_create(world, NULL, &model));
    for (uint32_t i = 0; i < 2; i++) {
        brz_model_look_def look = brz_model_look_def_default();
        look.name = i ? "blue" : "red";
        look.color = (brz_vec3){(float)(1 - i), 0, (float)i};
        assert_ok(world, brz_model_add_look(world, model, &look, NULL));
        brz_model_node_def node = brz_model_node_def_default();
        node.pose.position = v3(i * distance, 0.1 * i, 0.1 * i);
        assert_ok(world, brz_mesh_create_box(world, (brz_vec3){1, 1, 1}, i, &node.mesh));
        assert_ok(world, brz_model_add_node(world, model, &node, NULL));
    }
    brz_model baked = bake(world, model, NULL);
    brz_model_look look;
    uint32_t i = 0;
    do {
        assert_ok(world, brz_model_get_look(world, baked, i++, &look));
    } while (strcmp(look.name, "red inside") != 0);
    return v3_widen(look.color);
}

static void solids_that_overlap_share_one_colour_inside(void **state) {
    assert_near_vector(inside_of_red(*state, 3), v3(1, 0, 0), 1e-6);
    assert_near_vector(inside_of_red(*state, 1), v3(0.5, 0, 0.5), 1e-6);
}

static void cut_faces_may_have_a_look_of_the_callers(void **state) {
    brz_model_look_def def = brz_model_look_def_default();
    def.texture = tiny_png;
    def.texture_size = sizeof tiny_png;
    brz_model_look look = inner_look(*state, bake(*state, atlas_tetra(*state), &def));
    assert_memory_equal(look.texture, tiny_png, sizeof tiny_png);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const ArtNode nodes[] = {
        {"a", .half = {1, 1, 1}, "mass=1"}, {"b", {3, 0, 0}, .half = {1, 1, 1}}, {0}};
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    brz_world *world = new_bare_world(&def);
    brz_model source = imported(world, write_art(ART_GLTF, nodes));
    brz_mesh mesh;
    brz_pieces pieces;
    assert_ok(world, brz_model_merge(world, source, BRZ_NODE_NONE, &mesh));
    assert_ok(world, brz_mesh_fracture(world, mesh, NULL, &pieces));
    brz_status status = BRZ_ERROR_MEMORY;
    for (size_t failing = 1; status != BRZ_OK; failing++) {
        brz_model baked;
        ledger.failing_call = ledger.calls + failing;
        status = brz_model_bake(world, pieces, source, NULL, &baked);
        assert_true(status == BRZ_OK || status == BRZ_ERROR_MEMORY);
    }
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(pieces_have_the_names_properties_and_mass_of_their_nodes),
        WORLD_TEST(cut_faces_have_the_mean_colour_of_what_the_surface_shows),
        WORLD_TEST(solids_that_overlap_share_one_colour_inside),
        WORLD_TEST(cut_faces_may_have_a_look_of_the_callers),
        WORLD_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
