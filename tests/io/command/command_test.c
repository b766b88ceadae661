/* brisance fracture and brisance inspect, as a user runs them. */
#include "app/user.h"
#include "io/models.h"

/* A box of 2 x 1 x 1 with no lid. */
static const char tub[] = "v 0 0 0\nv 2 0 0\nv 2 0 1\nv 0 0 1\nv 0 1 0\nv 2 1 0\nv 2 1 1\nv 0 1 1\n"
                          "f 1 2 3 4\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n";

/* Returns the volume of the file's pieces. */
static double assert_sound_pieces(const char *path, json_t *summary) {
    brz_world *world = new_bare_world(NULL);
    brz_model model = imported(world, path);
    assert_near(state_of(world, model).node_count, number_at(summary, "pieces"), 0);
    double volume = 0;
    brz_model_node node;
    for (uint32_t i = 0; brz_model_get_node(world, model, i, &node) == BRZ_OK; i++) {
        brz_mesh_view view = view_of(world, node.mesh);
        SolidCheck check = check_solid(&view);
        assert_true(check.open_edges == 0 && check.volume > 0);
        volume += check.volume;
    }
    brz_world_destroy(world);
    return volume;
}

static void each_option_changes_the_pieces(void **state) {
    (void)state;
    write_text("a tub é.OBJ", tub);
    static const char *const options[][2] = {
        {"--seed=0", "--depth=1"},   {"--seed=1", "--depth=1"},        {"--pieces=7", "--depth=1"},
        {"--pieces=4", "--depth=2"}, {"--pattern=bricks", "--seed=0"}, {"--chunks=3", "--seed=0"},
        {"--bias=1", "--seed=0"},    {"--bias=1", "--impact=0,0,0"}};
    const char *files[COUNT_OF(options)];
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Outcome outcome = assert_exit(brisance("fracture", "a tub é.OBJ", "-o", "out.obj", "--json",
                                               options[i][0], options[i][1]),
                                      0);
        assert_near(assert_sound_pieces("out.obj", outcome.json), 2, 2e-5);
        assert_near(number_at(outcome.json, "repair.capped_holes"), 1, 0);
        files[i] = read_text("out.obj");
        for (size_t k = 0; k < i; k++) {
            assert_string_not_equal(files[k], files[i]);
        }
    }
    Outcome thin = assert_exit(brisance("fracture", "a tub é.OBJ", "-o", "out.glb", "--json",
                                        "--open-shells=thicken", "--thickness=0.1"),
                               0);
    assert_near(assert_sound_pieces("out.glb", thin.json), 2 - 1.8 * 0.8 * 0.9, 0.01);
    Outcome seen = assert_exit(brisance("inspect", "out.glb", "--json"), 0);
    assert_near(number_at(seen.json, "bonds"), number_at(thin.json, "bonds"), 0);
}

static void every_pattern_bakes_a_file_that_is_a_prop(void **state) {
    (void)state;
    write_text("tub.obj", tub);
    static const char *const patterns[] = {"voronoi", "splinters", "slabs",   "radial",
                                           "bricks",  "voxels",    "hexagons"};
    const char *files[COUNT_OF(patterns)];
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        json_t *baked = assert_exit(brisance("fracture", "tub.obj", "-o", "out.glb", "--json",
                                             "--pattern", patterns[i]),
                                    0)
                            .json;
        assert_between(number_at(baked, "pieces"), 10, 25);
        assert_near(assert_sound_pieces("out.glb", baked), 2, 2e-5);
        Outcome seen = assert_exit(brisance("inspect", "out.glb", "--json"), 0);
        assert_near(number_at(seen.json, "bonds"), number_at(baked, "bonds"), 0);
        assert_int_equal(json_array_size(member(seen.json, "faults")), 0);
        files[i] = seen.out;
        for (size_t k = 0; k < i; k++) {
            assert_string_not_equal(files[k], files[i]);
        }
    }
    json_t *run = assert_exit(brisance("run", "prop", "--set", "model=out.glb", "--json"), 0).json;
    assert_between(number_at(run, "metrics.prop_pieces"), 10, 25);
}

static void the_scene_finds_pieces_beside_a_model_of_any_name(void **state) {
    (void)state;
    write_text("tub [é].OBJ", tub);
    json_t *baked =
        assert_exit(brisance("fracture", "tub [é].OBJ", "-o", "tub [é]_pieces.OBJ", "--json"), 0)
            .json;
    json_t *run =
        assert_exit(brisance("run", "prop", "--set", "model=tub [é].OBJ", "--json"), 0).json;
    assert_near(number_at(run, "metrics.prop_pieces"), number_at(baked, "pieces"), 0);
}

static void bad_usage_is_refused_and_writes_nothing(void **state) {
    (void)state;
    write_text("tub.obj", tub);
    assert_refused(brisance("fracture", "tub.obj"), "add -o");
    assert_refused(brisance("fracture", "tub.obj", "-o", "./tub.obj"), "the model itself");
    assert_refused(brisance("fracture", "tub.obj", "-o", "a.stl"), ".glb or .obj");
    assert_refused(brisance("fracture", "tub.obj", "-o", "a.obj", "--pattern=x"), "hexagons");
    assert_refused(brisance("fracture", "tub.obj", "-o", "a.obj", "--pieces=100001"), "--pieces");
    assert_refused(brisance("fracture", "tub.obj", "-o", "a.obj", "--depth=16"), "100,000");
    assert_refused(brisance("fracture", "lost.obj", "-o", "a.obj"), "No such file");
    assert_int_equal(count_files("."), 1);
    assert_string_equal(read_text("tub.obj"), tub);
}

/* Its node is its own child, and Assimp 5.2 follows that until its stack ends. */
static void a_file_that_stops_assimp_is_refused(void **state) {
    (void)state;
    write_text("bad.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                          "Objects: {\nModel: 1, \"Model::a\", \"Null\" {\n}\n}\n"
                          "Connections: {\nC: \"OO\",1,0\nC: \"OO\",1,1\n}\n");
    assert_refused(brisance("inspect", "bad.fbx"), "cannot read 'bad.fbx'");
    assert_refused(brisance("fracture", "bad.fbx", "-o", "a.obj"), "cannot read 'bad.fbx'");
    assert_refused(brisance("run", "drop", "--set", "model=bad.fbx"), "cannot read 'bad.fbx'");
}

static void inspect_names_roles_and_faults(void **state) {
    (void)state;
    const ArtNode nodes[] = {{"Main", .half = {1, 1, 1}},
                             {"lid", .half = {1, 0.5, 1}, "mass=heavy"},
                             {"proxy", .half = {1, 1, 1}, .parent = "Main"},
                             {0}};
    const char *path = write_art(ART_MAX, nodes);
    assert_holds(assert_exit(brisance("inspect", path), 0).out, "mass = 'heavy'");
    json_t *seen = assert_exit(brisance("inspect", path, "--json"), 0).json;
    assert_string_equal(text_at(seen, "nodes.0.role"), "main");
    assert_string_equal(text_at(seen, "nodes.1.role"), "collider");
    assert_holds(text_at(seen, "faults.0.message"), "lid");
    assert_near(number_at(seen, "repair.volume"), 8, 1e-4);
}

static void inspect_shows_a_model_that_has_no_volume(void **state) {
    (void)state;
    write_text("line.obj", "o line\nv 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    assert_holds(assert_exit(brisance("inspect", "line.obj"), 0).out, "Errors: 1");
    json_t *seen = assert_exit(brisance("inspect", "line.obj", "--json"), 0).json;
    assert_string_equal(text_at(seen, "nodes.0.name"), "line");
    assert_string_equal(text_at(seen, "faults.0.kind"), "unusable");
}

static double span_of_cut_uvs(brz_world *world, brz_model model) {
    brz_mesh mesh;
    assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
    brz_mesh_view view = view_of(world, mesh);
    const uint32_t *corners = view.indices + view.ranges[view.range_count - 1].first_index;
    const float *a = view.uvs + 2 * corners[0], *b = view.uvs + 2 * corners[1];
    return hypotf(a[0] - b[0], a[1] - b[1]) /
           v3_distance(v3_widen(view.positions[corners[0]]), v3_widen(view.positions[corners[1]]));
}

static void cut_faces_take_a_colour_a_texture_and_its_scale(void **state) {
    (void)state;
    const char *texture = write_scratch_file("chalk.png", tiny_png, sizeof tiny_png);
    const char *box = write_art(ART_GLTF, (ArtNode[]){{"box", .half = {1, 1, 1}}, {0}});
    assert_exit(brisance("fracture", box, "-o", "out.glb", "--inner-color", "#ff8000",
                         "--inner-texture", texture, "--mapping-scale", "4"),
                0);
    brz_world *world = new_bare_world(NULL);
    brz_model model = imported(world, "out.glb");
    brz_model_look look;
    assert_ok(world, brz_model_get_look(world, model, 1, &look));
    assert_near_vector(v3_widen(look.color), v3(1, 0.2159, 0), 1e-4);
    assert_memory_equal(look.texture, tiny_png, sizeof tiny_png);
    assert_near(span_of_cut_uvs(world, model), 4, 1e-3);
    brz_world_destroy(world);
    assert_refused(brisance("fracture", box, "-o", "a.glb", "--inner-color", "255,128,0"),
                   "from 0 to 1");
    assert_refused(brisance("fracture", box, "-o", "a.glb", "--inner-texture", box), "takes PNG");
    assert_refused(brisance("fracture", box, "-o", "a.glb", "--inner-texture", "lost.png"),
                   "lost.png");
}

static void scenes_and_their_baselines_take_up_and_scale(void **state) {
    (void)state;
    write_text("tub.obj", tub);
    json_t *plain =
        assert_exit(brisance("run", "prop", "--set", "model=tub.obj", "--seconds=0.1", "--json"), 0)
            .json;
    json_t *turned = assert_exit(brisance("run", "prop", "--set", "model=tub.obj", "--seconds=0.1",
                                          "--up=z", "--json"),
                                 0)
                         .json;
    assert_string_not_equal(text_at(plain, "hash"), text_at(turned, "hash"));
    assert_exit(brisance("record", "prop", "--baselines=b", "--set", "model=tub.obj",
                         "--seconds=0.1", "--up=z", "--scale=0.5"),
                0);
    assert_exit(brisance("check", "prop", "--baselines=b"), 0);
    assert_refused(brisance("run", "wall", "--up=z"), "loaded none");
    assert_refused(brisance("inspect", "tub.obj", "--up=w"), "x, y or z");
    assert_refused(brisance("inspect", "tub.obj", "--scale=0"), "--scale");
}

static void real_models_break_into_sound_pieces(void **state) {
    (void)state;
    static const char *const names[] = {
        "7_8ths_cube.stl", "angle_block.stl", "bottle_A_green.fbx",    "bowl.obj",
        "box_large.glb",   "crate.obj",       "cube_blender_uv.ply",   "house.glb",
        "mug.obj",         "pillar.glb",      "spot_control_mesh.obj", "plate_holes.stl",
        "sphere.obj",      "wall.glb",        "windshield.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "single/%s", names[i]);
        json_t *summary =
            assert_exit(brisance("fracture", test_model(name), "-o", "out.glb", "--json"), 0).json;
        double with_overlaps =
            number_at(summary, "repair.volume") + number_at(summary, "repair.shared_volume");
        assert_near(assert_sound_pieces("out.glb", summary) / with_overlaps, 1, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {user_test(each_option_changes_the_pieces),
                                       user_test(every_pattern_bakes_a_file_that_is_a_prop),
                                       user_test(the_scene_finds_pieces_beside_a_model_of_any_name),
                                       user_test(bad_usage_is_refused_and_writes_nothing),
                                       user_test(a_file_that_stops_assimp_is_refused),
                                       user_test(inspect_names_roles_and_faults),
                                       user_test(inspect_shows_a_model_that_has_no_volume),
                                       user_test(cut_faces_take_a_colour_a_texture_and_its_scale),
                                       user_test(scenes_and_their_baselines_take_up_and_scale),
                                       user_test(real_models_break_into_sound_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
