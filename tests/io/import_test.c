/* Files load however they were saved, or the message says why not. */
#include "io/models.h"

/* A tetrahedron of volume 1, in each text format. */
static const char obj[] =
    "mtllib paint box.mtl\no tetra\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nvt 0.25 1\n"
    "usemtl red\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n";
static const char ply[] =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 4\nproperty list uchar int vertex_indices\n"
    "end_header\n0 0 0\n1 0 0\n0 2 0\n0 0 3\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"
static const char stl[] =
    "solid tetra\n" FACET("0 0 0", "0 2 0", "1 0 0") FACET("0 0 0", "1 0 0", "0 0 3")
        FACET("0 0 0", "0 0 3", "0 2 0") FACET("1 0 0", "0 2 0", "0 0 3") "endsolid tetra\n";

typedef struct Saving {
    const char *start, *line_end, *space;
    bool is_wide, drops_last_line_end;
} Saving;

static const char *save_as(const char *name, const char *text, Saving saving) {
    static char bytes[1 << 15];
    size_t size = strlen(saving.start);
    memcpy(bytes, saving.start, size + 1);
    for (; *text && !(saving.drops_last_line_end && !text[1]); text++) {
        const char same[] = {*text, '\0'};
        for (const char *c = *text == '\n'  ? saving.line_end
                             : *text == ' ' ? saving.space
                                            : same;
             *c; c++) {
            bytes[size++] = *c;
            bytes[size] = '\0';
            size += saving.is_wide;
        }
    }
    return write_scratch_file(name, bytes, size);
}

static void text_formats_load_however_they_were_saved(void **state) {
    brz_world *world = *state;
    const Saving savings[] = {{"", "\n", " ", false, true},
                              {"", "\r\n", " ", false, false},
                              {"", "\r", " ", false, false},
                              {"", " \n\n  ", "\t", false, false},
                              {"\xef\xbb\xbf", "\r\n", " ", false, false},
                              {"\xff\xfe", "\r\n", " ", true, false}};
    const ArtNode box[] = {{"box", .half = {0.25, 0.5, 1}}, {0}};
    static char gltf[4096];
    static char fbx[4096];
    (void)snprintf(gltf, sizeof gltf, "%.4000s", read_whole_file(write_art(ART_GLTF, box), NULL));
    (void)snprintf(fbx, sizeof fbx, "%.4000s", read_whole_file(write_art(ART_MAX, box), NULL));
    const char *files[][2] = {{"Tétra èdre.OBJ", obj},
                              {"100% a.Ply", ply},
                              {"a.b.STL", stl},
                              {"箱.GLTF", gltf},
                              {"a b.FBX", fbx}};
    for (size_t f = 0; f < COUNT_OF(files); f++) {
        for (size_t s = 0; s < COUNT_OF(savings); s++) {
            SolidCheck solid =
                solid_of(world, imported(world, save_as(files[f][0], files[f][1], savings[s])));
            assert_near(solid.volume, 1, 1e-6);
            assert_int_equal(solid.open_edges, 0);
        }
    }
}

static void a_binary_stl_may_start_like_a_text_one(void **state) {
    const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    uint8_t bytes[84 + 4 * 50] = "solid exported";
    bytes[80] = 4;
    for (size_t i = 0; i < 12; i++) {
        int corner = "021013032123"[i] - '0';
        memcpy(bytes + 96 + 50 * (i / 3) + 12 * (i % 3), corners[corner], sizeof *corners);
    }
    brz_model model = imported(*state, write_scratch_file("binary.stl", bytes, sizeof bytes));
    assert_near(solid_of(*state, model).volume, 1, 1e-6);
}

static void textures_are_found_beside_the_model_or_do_without(void **state) {
    brz_world *world = *state;
    write_scratch_text(
        "Paint Box.MTL",
        "\xef\xbb\xbfnewmtl red\r\nKd 1 0 0.5\r\nd 0.25\r\nmap_Kd C:\\art\\My Wood.png\r\n");
    brz_import_def def = brz_import_def_default();
    def.first_material = 40;
    brz_model model;
    brz_model_look look;
    assert_ok(world, brz_model_import(world, write_scratch_text("a.obj", obj), &def, &model));
    assert_ok(world, brz_model_get_look(world, model, 0, &look));
    assert_string_equal(look.name, "red");
    assert_near_vector(v3_widen(look.color), v3(1, 0, 0.5), 1e-6);
    assert_near(look.opacity, 0.25, 1e-6);
    assert_null(look.texture);
    assert_non_null(strstr(look.texture_path, "My Wood.png"));
    brz_mesh_view view = view_of(world, node_named(world, model, "tetra").mesh);
    assert_int_equal(view.ranges[0].material, 40);
    assert_near(view.uvs[0], 0.25, 0);
    assert_near(view.uvs[1], 0, 0);

    write_scratch_file("my wood.PNG", tiny_png, sizeof tiny_png);
    assert_ok(world, brz_model_get_look(world, imported(world, scratch_file("a.obj")), 0, &look));
    assert_int_equal(look.texture_size, sizeof tiny_png);
    assert_memory_equal(look.texture, tiny_png, sizeof tiny_png);
}

static void a_tiny_model_keeps_its_vertices(void **state) {
    brz_world *world = *state;
    const char *path =
        write_scratch_text("tiny.obj", "v 0 0 0\nv 1e-6 0 0\nv 0 2e-6 0 # top\nv 0 0 3e-6\n"
                                       "f 1 3 2\nf 1 2 4\nf 1 4 3 # side\nf -3 -2 -1\n");
    brz_import_def def = brz_import_def_default();
    def.scale = 1e6F;
    brz_model model;
    assert_ok(world, brz_model_import(world, path, &def, &model));
    assert_near(solid_of(world, model).volume, 1, 1e-5);
    assert_int_equal(index_of(world, model, "tiny"), 0);
}

static void trees_units_and_properties_agree_between_formats(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {{"Tür", .at = {1, 2, 3}, .degrees = 90, .scale = 2},
                             {"lid",
                              {1, 0, 0},
                              {0.5, 0.25, 0.125},
                              "Mass=2,5;generic=3;sizevar=0.3;entity",
                              .parent = "Tür",
                              .material = "Oak"},
                             {0}};
    for (ArtStyle style = 0; style < ART_STYLES; style++) {
        brz_model model = imported(world, write_art(style, nodes));
        brz_model_node lid = node_named(world, model, "lid");
        assert_int_equal(state_of(world, model).node_count, 2);
        assert_int_equal(lid.parent, index_of(world, model, "Tür"));
        assert_near_vector(lid.model_pose.position, v3(1, 4, 3), 1e-5);
        assert_near_vector(state_of(world, model).high, v3(1.5, 5, 3.25), 1e-5);
        assert_int_equal(lid.property_count, 4);
        assert_string_equal(property_of(world, model, "lid", "Mass"), "2,5");
        assert_string_equal(property_of(world, model, "lid", "generic"), "3");
        assert_string_equal(property_of(world, model, "lid", "sizevar"), "0.3");
        assert_string_equal(property_of(world, model, "lid", "entity"), "");
        brz_model_look look;
        assert_ok(world, brz_model_get_look(world, model, 0, &look));
        assert_string_equal(look.name, "Oak");
    }
}

/* Writes a file again with one change. */
static const char *altered(const char *path, const char *name, const char *before,
                           const char *after) {
    static char text[1 << 14];
    const char *old = read_whole_file(path, NULL);
    const char *found = strstr(old, before);
    assert_non_null(found);
    (void)snprintf(text, sizeof text, "%.*s%s%s", (int)(found - old), old, after,
                   found + strlen(before));
    return write_scratch_text(name, text);
}

static const ArtNode one_box[] = {{"box", .half = {1, 1, 1}}, {0}};

static void extras_may_be_a_block_of_text(void **state) {
    const char *path =
        altered(write_art(ART_GLTF, one_box), "b.gltf", "\"extras\":{}",
                "\"extras\":\"MASS\\t= 4\\r\\nentity\\rsurface=\\\"dense rock\\\"\"");
    brz_model model = imported(*state, path);
    assert_string_equal(property_of(*state, model, "box", "MASS"), "4");
    assert_string_equal(property_of(*state, model, "box", "entity"), "");
    assert_string_equal(property_of(*state, model, "box", "surface"), "dense rock");
}

static void an_fbx_with_z_up_stands_upright(void **state) {
    const ArtNode post[] = {{"post", {1, 2, 3}, .half = {0.1, 0.2, 3}}, {0}};
    const char *path =
        altered(write_art(ART_MAX, post), "b.fbx", "P: \"UnitScaleFactor\"",
                "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                "P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
                "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\nP: \"UnitScaleFactor\"");
    brz_model model = imported(*state, path);
    assert_near_vector(state_of(*state, model).low, v3(0.9, 0, -2.2), 1e-5);
    assert_near_vector(state_of(*state, model).high, v3(1.1, 6, -1.8), 1e-5);
}

static void skins_and_clips_are_read(void **state) {
    brz_world *world = *state;
    const ArtNode nodes[] = {
        {"hip", .is_bone = true},
        {"knee", .at = {0, 1, 0}, .parent = "hip", .is_bone = true},
        {"leg", .half = {0.1, 1, 0.1}, .offset = {0, 1, 0}, .is_skinned = true},
        {0}};
    for (ArtStyle style = 0; style < ART_STYLES; style++) {
        brz_model model = imported(world, write_art(style, nodes));
        assert_near_vector(state_of(world, model).high, v3(0.1, 2, 0.1), 1e-5);
        /* A quarter turn about the knee. */
        float matrices[32] = {1, 0, 0, 0, 0,  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                              0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1};
        if (style == ART_GLTF) {
            brz_model_clip clip;
            assert_ok(world, brz_model_get_clip(world, model, 0, &clip));
            assert_string_equal(clip.name, "bend");
            assert_near(clip.duration, 1, 1e-6);
            memset(matrices, 0, sizeof matrices);
            assert_ok(world, brz_model_sample_clip(world, model, 0, 1, matrices, 2));
        }
        brz_mesh posed;
        assert_ok(world, brz_model_merge_posed(world, model, matrices, 2, &posed));
        assert_near(view_of(world, posed).low.x, -1, 1e-5);
        assert_near(view_of(world, posed).high.y, 1.1, 1e-5);
    }
}

static void refuse(brz_world *world, const char *path, brz_status status, const char *words) {
    brz_model model = {0};
    assert_fails(world, brz_model_import(world, path, NULL, &model), status, words);
    assert_int_equal(model.bits, 0);
    assert_non_null(strstr(brz_world_error(world), path));
}

static void bad_files_are_refused_with_the_cause(void **state) {
    brz_world *world = *state;
    refuse(world, scratch_file("absent.obj"), BRZ_ERROR_FILE, "No such file");
    refuse(world, scratch_file(""), BRZ_ERROR_FILE, "a folder");
    refuse(world, write_scratch_text("a.blend", "BLENDER"), BRZ_ERROR_FORMAT, "must end in .obj");
    refuse(world, write_scratch_text("a.stl", ""), BRZ_ERROR_FORMAT, "empty");
    refuse(world, write_scratch_text("a.glb", "glTF\2"), BRZ_ERROR_FORMAT, "cut short");
    refuse(world, write_scratch_text("a.gltf", "{\n\"asset\""), BRZ_ERROR_FORMAT, "line 2");
    refuse(world, write_scratch_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\n"), BRZ_ERROR_MESH,
           "no triangles");
    refuse(world, write_scratch_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"),
           BRZ_ERROR_FORMAT, "out of range");
    refuse(world, write_scratch_text("a.obj", "v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n"),
           BRZ_ERROR_MESH, "NaN");
    refuse(world, altered(write_scratch_text("a.ply", ply), "b.ply", "3 1 2 3", "4 1 2 3 77"),
           BRZ_ERROR_MESH, "out of range");
    refuse(world, altered(write_art(ART_FBX, one_box), "b.fbx", "7400", "6100"), BRZ_ERROR_FORMAT,
           "export a newer FBX");
    refuse(world, altered(write_art(ART_GLTF, one_box), "b.gltf", "art.bin", "lost.bin"),
           BRZ_ERROR_FILE, "needs 'lost.bin'");
    refuse(world,
           altered(write_art(ART_GLTF, one_box), "b.gltf", "8,\"type\":\"VEC3\"",
                   "7,\"type\":\"VEC3\""),
           BRZ_ERROR_MESH, "out of range");
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const ArtNode nodes[] = {
        {"bone", .is_bone = true}, {"box", .half = {1, 1, 1}, "mass=1", .is_skinned = true}, {0}};
    const char *path = write_art(ART_GLTF, nodes);
    brz_status status = BRZ_ERROR_MEMORY;
    for (size_t failing = 1; status != BRZ_OK; failing++) {
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *world = new_bare_world(&def);
        ledger.failing_call = ledger.calls + failing;
        brz_model model;
        status = brz_model_import(world, path, NULL, &model);
        assert_true(status == BRZ_OK || status == BRZ_ERROR_MEMORY);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

static void real_models_have_their_published_figures(void **state) {
    brz_world *world = *state;
    const struct {
        const char *name;
        uint64_t triangles;
        double volume;
    } models[] = {{"single/sphere.obj", 1280, 4.1527},
                  {"single/spot_control_mesh.obj", 372, 0},
                  {"single/cube_blender_uv.ply", 12, 1},
                  {"single/7_8ths_cube.stl", 24, 56000},
                  {"single/plate_holes.stl", 1252, 767360},
                  {"single/bowl.obj", 256, 0.091931},
                  {"single/bottle_A_green.fbx", 144, 0},
                  {"single/box_large.glb", 188, 2.2443},
                  {"single/house.glb", 1666, 0},
                  {"characters/CesiumMan.glb", 4672, 0},
                  {"prefractured/brokenCube.glb", 7828, 0}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        brz_model model = imported(world, test_model(models[i].name));
        assert_int_equal(state_of(world, model).triangle_count, models[i].triangles);
        if (models[i].volume > 0) {
            assert_near(solid_of(world, model).volume / models[i].volume, 1, 1e-4);
        }
    }
    brz_model_state man = state_of(world, imported(world, test_model("characters/CesiumMan.glb")));
    assert_int_equal(man.joint_count, 19);
    assert_int_equal(man.clip_count, 1);
    assert_between(man.high.y - man.low.y, 1.4, 1.6);
    refuse(world, test_model("vehicles/cardamage.fbx"), BRZ_ERROR_FORMAT, "export a newer FBX");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(text_formats_load_however_they_were_saved),
        WORLD_TEST(a_binary_stl_may_start_like_a_text_one),
        WORLD_TEST(textures_are_found_beside_the_model_or_do_without),
        WORLD_TEST(a_tiny_model_keeps_its_vertices),
        WORLD_TEST(trees_units_and_properties_agree_between_formats),
        WORLD_TEST(extras_may_be_a_block_of_text),
        WORLD_TEST(an_fbx_with_z_up_stands_upright),
        WORLD_TEST(skins_and_clips_are_read),
        WORLD_TEST(bad_files_are_refused_with_the_cause),
        WORLD_TEST(any_allocation_may_fail),
        WORLD_TEST(real_models_have_their_published_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
