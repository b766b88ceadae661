/* What is written reads back the same, and a failed write leaves what was there. */
#include "io/models.h"

#include <locale.h>
#include <signal.h>
#include <sys/resource.h>

static const char awkward_name[] = "a \"b\"\nv 9 9 9 #\\ \xe9";

/* A textured 2 x 1 x 1 m box at x = 100, under a node that is turned and stretched. */
static brz_model textured_box(brz_world *world) {
    brz_model model;
    brz_model_def def = brz_model_def_default();
    def.first_material = 7;
    assert_ok(world, brz_model_create(world, &def, &model));
    brz_model_look_def look = brz_model_look_def_default();
    look.name = "old oak";
    look.color = (brz_vec3){0.5F, 0.25F, 1};
    look.texture = tiny_png;
    look.texture_size = sizeof tiny_png;
    uint32_t material;
    assert_ok(world, brz_model_add_look(world, model, &look, &material));
    brz_model_node_def node = brz_model_node_def_default();
    node.pose = (brz_pose){{100, 0, 0}, {0, 0, sqrtf(0.5F), sqrtf(0.5F)}};
    node.scale.y = 2;
    assert_ok(world, brz_model_add_node(world, model, &node, NULL));
    node = brz_model_node_def_default();
    node.name = awkward_name;
    node.parent = 0;
    assert_ok(world,
              brz_mesh_create_box(world, (brz_vec3){0.5F, 0.5F, 0.5F}, material, &node.mesh));
    assert_ok(world, brz_model_add_node(world, model, &node, NULL));
    assert_ok(world, brz_model_set_property(world, model, 1, "mass", "2,5"));
    return model;
}

static brz_model baked_box(brz_world *world) {
    brz_model source = textured_box(world);
    brz_mesh mesh;
    brz_pieces pieces;
    brz_model baked;
    assert_ok(world, brz_model_merge(world, source, BRZ_NODE_NONE, &mesh));
    assert_ok(world, brz_mesh_fracture(world, mesh, NULL, &pieces));
    assert_ok(world, brz_model_create_from_pieces(world, pieces, source, &baked));
    assert_ok(world, brz_pieces_destroy(world, pieces));
    return baked;
}

static brz_model round_trip(brz_world *world, brz_model model, const char *name) {
    const char *path = scratch_file(name);
    assert_ok(world, brz_model_export(world, model, path));
    return imported(world, path);
}

static void both_formats_keep_places_materials_and_textures(void **state) {
    brz_world *world = *state;
    const char *names[] = {"my box.GLB", "my box.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        brz_model model = round_trip(world, textured_box(world), names[i]);
        assert_near_vector(state_of(world, model).low, v3(99, -0.5, -0.5), 1e-5);
        assert_near_vector(state_of(world, model).high, v3(101, 0.5, 0.5), 1e-5);
        assert_near(solid_of(world, model).volume, 2, 1e-5);
        brz_model_look look;
        assert_ok(world, brz_model_get_look(world, model, 0, &look));
        assert_near_vector(v3_widen(look.color), v3(0.5, 0.25, 1), 1e-6);
        assert_int_equal(look.texture_size, sizeof tiny_png);
        assert_memory_equal(look.texture, tiny_png, sizeof tiny_png);
    }
}

static void names_and_properties_stay_text(void **state) {
    brz_world *world = *state;
    const char *as_utf8 = "a \"b\"\nv 9 9 9 #\\ é";
    brz_model model = round_trip(world, textured_box(world), "names.glb");
    assert_int_equal(node_named(world, model, as_utf8).parent, 0);
    assert_string_equal(property_of(world, model, as_utf8, "mass"), "2,5");
    round_trip(world, model, "names.obj");
    assert_null(strstr(read_whole_file(scratch_file("names.obj"), NULL), "\nv 9 9"));
}

static void baked_pieces_come_back_with_their_bonds_and_cut_faces(void **state) {
    brz_world *world = *state;
    brz_model baked = baked_box(world);
    brz_model loaded = round_trip(world, baked, "baked.glb");
    brz_import_def def = brz_import_def_default();
    def.scale = 3;
    brz_model tripled;
    assert_ok(world, brz_model_import(world, scratch_file("baked.glb"), &def, &tripled));
    uint32_t count = state_of(world, baked).bond_count;
    assert_true(count >= 14);
    assert_int_equal(state_of(world, loaded).bond_count, count);
    double bonded_area = 0;
    for (uint32_t i = 0; i < count; i++) {
        brz_model_bond wanted;
        brz_model_bond bond = {0};
        assert_ok(world, brz_model_get_bond(world, baked, i, &wanted));
        uint32_t k = 0;
        do {
            assert_ok(world, brz_model_get_bond(world, tripled, k++, &bond));
        } while (bond.first != wanted.first || bond.second != wanted.second);
        assert_near(bond.area, 9 * wanted.area, 1e-5);
        assert_near_vector(bond.centre, v3_scale(wanted.centre, 3), 1e-4);
        assert_near_vector(v3_widen(bond.normal), v3_widen(wanted.normal), 1e-6);
        bonded_area += wanted.area;
    }
    assert_near(solid_of(world, loaded).cut_area, 2 * bonded_area, 1e-3);
    assert_int_equal(node_named(world, loaded, "piece_01").property_count, 0);
}

static void an_obj_has_one_closed_group_a_piece_in_any_locale(void **state) {
    brz_world *world = *state;
    const char *locales[] = {"de_DE.UTF-8", "fr_FR.UTF-8", "C"};
    for (size_t i = 0; i < COUNT_OF(locales) && !setlocale(LC_NUMERIC, locales[i]); i++) {
    }
    brz_model model = round_trip(world, baked_box(world), "baked.obj");
    (void)setlocale(LC_NUMERIC, "C");
    assert_null(strchr(read_whole_file(scratch_file("baked.obj"), NULL), ','));
    assert_int_equal(state_of(world, model).node_count, 15);
    assert_int_equal(solid_of(world, model).open_edges, 0);
    assert_near(solid_of(world, model).volume, 2, 1e-4);
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state) {
    brz_world *world = *state;
    brz_model model = baked_box(world);
    assert_fails(world, brz_model_export(world, model, scratch_file("no/such.glb")), BRZ_ERROR_FILE,
                 "no/such.glb");
    assert_fails(world, brz_model_export(world, model, scratch_file("a.stl")), BRZ_ERROR_ARGUMENT,
                 ".glb or .obj");
    const char *names[] = {"kept.glb", "kept.obj"};
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = write_scratch_text(names[i], "precious");
        uint32_t files = count_scratch_files();
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
        brz_status status = brz_model_export(world, model, path);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_fails(world, status, BRZ_ERROR_FILE, names[i]);
        assert_string_equal(read_whole_file(path, NULL), "precious");
        assert_int_equal(count_scratch_files(), files);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(both_formats_keep_places_materials_and_textures),
        WORLD_TEST(names_and_properties_stay_text),
        WORLD_TEST(baked_pieces_come_back_with_their_bonds_and_cut_faces),
        WORLD_TEST(an_obj_has_one_closed_group_a_piece_in_any_locale),
        WORLD_TEST(a_failed_write_leaves_the_old_file_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
