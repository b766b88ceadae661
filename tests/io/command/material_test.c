/* brisance fracture with --material, --rough, --hollow and --per-node, as a user runs it. */
#include "app/user.h"
#include "io/models.h"

#include <stdio.h>

/* Two boxes of 2 x 1 x 1, as two objects, a metre apart along y. */
static void write_boxes(void) {
    char text[1024];
    size_t used = 0;
    for (int box = 0; box < 2; box++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "o box%d\n", box);
        for (int i = 0; i < 8; i++) {
            used += (size_t)snprintf(text + used, sizeof text - used, "v %d %d %d\n", 2 * (i & 1),
                                     2 * box + (i >> 1 & 1), i >> 2);
        }
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\n"
                                 "f -8 -4 -2 -6\nf -7 -5 -1 -3\n");
    }
    write_text("boxes.obj", text);
}

typedef struct Baked {
    json_t *summary;
    double volume, area;
    uint32_t upper_count; /* of the pieces of the second box */
} Baked;

static Baked bake(const char *first, const char *second) {
    write_boxes();
    Outcome outcome = brisance("fracture", "boxes.obj", "-o", "out.glb", "--json", first, second);
    Baked baked = {.summary = assert_exit(outcome, 0).json};
    brz_world *world = new_bare_world(NULL);
    brz_model model = imported(world, "out.glb");
    brz_model_node node;
    for (uint32_t i = 0; brz_model_get_node(world, model, i, &node) == BRZ_OK; i++) {
        brz_mesh_view view = view_of(world, node.mesh);
        SolidCheck check = check_solid(&view);
        assert_true(check.open_edges == 0 && check.volume > 0);
        baked.volume += check.volume;
        baked.area += check.area;
        baked.upper_count += node.pose.position.y > 1.5;
    }
    brz_world_destroy(world);
    return baked;
}

static void a_material_chooses_the_pattern_unless_one_is_given(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"--material=glass", "--seed=1", "shards"},
                                           {"--material=Wood", "--seed=1", "splinters"},
                                           {"--material=brick", "--seed=1", "courses"},
                                           {"--material=dense_rock", "--depth=2", "voronoi"},
                                           {"--material=wood", "--pattern=slabs", "slabs"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Baked baked = bake(cases[i][0], cases[i][1]);
        assert_string_equal(text_at(baked.summary, "pattern"), cases[i][2]);
        assert_near(baked.volume, 4, 1e-4);
    }
}

static void rough_faces_have_more_area_and_the_same_volume(void **state) {
    (void)state;
    Baked flat = bake("--rough=0", "--seed=1"), rough = bake("--rough=0.1", "--seed=1");
    assert_true(rough.area > 1.01 * flat.area);
    assert_between(bake("--rough=0.05", "--seed=1").area, 1.005 * flat.area, rough.area);
    assert_near(rough.volume, 4, 1e-4);
    assert_true(bake("--material=concrete", "--rough=0").area <
                bake("--material=concrete", "--seed=0").area);
}

static void hollow_leaves_walls(void **state) {
    (void)state;
    assert_near(bake("--hollow=0.1", "--seed=1").volume, 2 * (2 - 1.8 * 0.8 * 0.8), 0.005);
    assert_near(bake("--hollow=0.1", "--per-node").volume, 2 * (2 - 1.8 * 0.8 * 0.8), 0.005);
}

static void each_node_gets_its_share_of_the_pieces(void **state) {
    (void)state;
    Baked baked = bake("--per-node", "--pieces=12");
    assert_near(number_at(baked.summary, "pieces"), 12, 0);
    assert_int_equal(baked.upper_count, 6);
}

static void what_cannot_be_is_refused(void **state) {
    (void)state;
    write_boxes();
    static const char *const cases[][2] = {{"--material=cheese", "'cheese'"},
                                           {"--rough=-1", "--rough"},
                                           {"--hollow=-1", "--hollow"},
                                           {"--hollow=1e-8", "--hollow"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(brisance("fracture", "boxes.obj", "-o", "out.glb", cases[i][0]),
                       cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(a_material_chooses_the_pattern_unless_one_is_given),
        user_test(rough_faces_have_more_area_and_the_same_volume), user_test(hollow_leaves_walls),
        user_test(each_node_gets_its_share_of_the_pieces), user_test(what_cannot_be_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
