/* What one picture shows. */
#include "render/pixels.h"

#include "world/world.h"

#include <brisance/visual.h>

#define MIDDLE (SIDE / 2)

static Picture picture, other;

/* The plane z = 0 is seen from 2 m, at 32 pixels a metre, with x = 0 and y = 2 in the middle. */
static void face_the_wall(Studio *studio) {
    add_floor(studio);
    set_flag(studio, "--camera", "0,2,2,0,2,0,90");
}

static Visual *add_panel(Studio *studio, double z, uint32_t material) {
    return add_box(studio, v3(0, 2, z), v3(2, 2, 0.001), material);
}

static void a_panel_covers_what_perspective_says_with_smooth_edges(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    add_box(studio, v3(1 + 0.5 / 32, 2.5, 0), v3(1, 2, 0.001), RED);
    take_portrait(studio, &picture);
    assert_near(count_hue(&picture, RED, MIDDLE, SIDE), 32 * 64, 64);
    assert_int_equal(count_hue(&picture, RED, 0, MIDDLE), 0);
    assert_int_equal(hue_at(&picture, 96, 20), RED);
    assert_int_equal(count_hue(&picture, GREEN, 0, SIDE), 0); /* the floor became the ground */
    double halfway = (color_at(&picture, 78, 40).z + color_at(&picture, 82, 40).z) / 2;
    assert_near(color_at(&picture, 80, 40).z, halfway, 10);
}

static void a_shadow_falls_away_from_the_sun_and_has_a_soft_edge(void **state) {
    Studio *studio = *state;
    add_floor(studio);
    set_flag(studio, "--camera", "0,8,0.001,0,0,0,90");
    take_portrait(studio, &other);
    add_box(studio, v3(0, 3, 0), v3(2, 0.01, 2), RED);
    take_portrait(studio, &picture);
    /* The sun is 0.72 rad high and 1 rad to the left, and the ground has 8 pixels a metre. */
    double reach = 8 * 3 / tan(0.72);
    int x = MIDDLE + (int)(reach * sin(1));
    int y = MIDDLE - (int)(reach * cos(1));
    assert_true(color_at(&picture, x, y).x < 0.6 * color_at(&other, x, y).x);
    assert_near(color_at(&picture, SIDE - x, y).x, color_at(&other, SIDE - x, y).x, 3);
    int partial = 0;
    for (int i = x; i < x + 16; i++) {
        partial += color_at(&picture, i, y).x > color_at(&picture, x, y).x + 8 &&
                   color_at(&picture, i, y).x < color_at(&other, i, y).x - 8;
    }
    assert_between(partial, 1, 4);
}

static void textures_are_the_right_way_up_and_a_broken_one_leaves_the_color(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    Mesh *mesh = add_panel(studio, 0, FLAG)->mesh;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->uvs[2 * i + 1] = mesh->positions[i].y > 0 ? 0 : 1;
    }
    add_box(studio, v3(3, 2, 0), v3(3, 1, 0.001), BROKEN_IMAGE);
    take_portrait(studio, &picture);
    assert_int_equal(hue_at(&picture, MIDDLE, MIDDLE - 16), RED);
    assert_int_equal(hue_at(&picture, MIDDLE, MIDDLE + 16), BLUE);
    assert_int_equal(hue_at(&picture, SIDE - 4, MIDDLE), GREEN);
}

static void vertex_colors_show_on_either_side_of_an_open_mesh(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = (float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0};
    def.colors = (uint8_t[]){0, 255, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255};
    def.vertex_count = 3;
    brz_mesh mesh;
    assert_ok(studio->world, brz_mesh_create(studio->world, &def, &mesh));
    Visual *triangle = add_visual(studio, mesh, v3(0, 2, 0));
    take_portrait(studio, &picture);
    assert_int_equal(hue_at(&picture, MIDDLE, MIDDLE), GREEN);
    triangle->pose.rotation = (Quat){0, 1, 0, 0};
    take_portrait(studio, &other);
    assert_near_vector(color_at(&other, MIDDLE, MIDDLE), color_at(&picture, MIDDLE, MIDDLE), 12);
}

static void glass_tints_what_is_behind_it(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    add_panel(studio, 0, RED);
    add_box(studio, v3(0.5, 2, 0.2), v3(1, 2, 0.01), GLASS);
    take_portrait(studio, &picture);
    Vec3 bare = color_at(&picture, MIDDLE - 16, MIDDLE);
    Vec3 glazed = color_at(&picture, MIDDLE + 16, MIDDLE);
    assert_true(glazed.z > bare.z + 30 && glazed.x > glazed.z + 30);
}

static void cut_faces_differ_from_the_surface_even_when_mirrored(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    add_box(studio, v3(-1, 2, -0.5), v3(1, 1, 1), WHITE);
    Visual *piece = add_box(studio, v3(1, 2, -0.5), v3(1, 1, 1), WHITE);
    piece->mesh->ranges[0].is_cut = true;
    take_portrait(studio, &picture);
    assert_true(v3_distance(color_at(&picture, 32, MIDDLE), color_at(&picture, 96, MIDDLE)) > 25);
    piece->scale.x = -1;
    take_portrait(studio, &other);
    assert_int_equal(count_differences(&picture, &other, 40), 0);
}

static void a_coarser_mesh_is_drawn_from_afar(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    Visual *coarse = add_panel(studio, 0, BLUE);
    brz_hide_visual(&studio->world->stage, coarse);
    Visual *panel = add_panel(studio, 0.8, RED);
    panel->lods = &coarse->mesh;
    panel->lod_count = 1;
    take_portrait(studio, &picture);
    assert_int_equal(hue_at(&picture, MIDDLE, MIDDLE), RED);
    panel->pose.position.z = -6;
    take_portrait(studio, &picture);
    assert_int_equal(hue_at(&picture, MIDDLE, MIDDLE), BLUE);
}

static void a_scene_looks_the_same_at_any_scale_place_and_up_axis(void **state) {
    Studio *studio = *state;
    Visual *base = add_box(studio, v3(0, 0, 0), v3(1, 0.2, 1), RED);
    Visual *post = add_box(studio, v3(0, 0.5, 0), v3(0.2, 0.8, 0.2), BLUE);
    take_portrait(studio, &other);
    assert_between(count_hue(&other, RED, 0, SIDE), SIDE * SIDE / 12.0, SIDE * SIDE / 2.0);
    assert_int_equal(count_hue(&other, RED, 0, 2) + count_hue(&other, RED, SIDE - 2, SIDE), 0);
    Pose far_and_z_up = {v3(1e6, 2e6, -1e6), {sqrt(0.5), 0, 0, sqrt(0.5)}};
    studio->subject.up = v3(0, 0, 1);
    static const float scales[] = {0.1F, 100};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        base->scale = post->scale = (brz_vec3){scales[i], scales[i], scales[i]};
        base->pose = far_and_z_up;
        post->pose = pose_mul(far_and_z_up, pose_at(v3(0, 0.5 * scales[i], 0)));
        take_portrait(studio, &picture);
        assert_between(count_differences(&picture, &other, 30), 0, 20);
    }
}

static void ten_thousand_visuals_each_have_their_place(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    for (int i = 0; i < 10000; i++) {
        int row = i / 100;
        Vec3 centre = v3((i % 100 - 49.5) / 32, 2 + (row - 49.5) / 32, 0);
        add_box(studio, centre, v3(1.0 / 32, 1.0 / 32, 1e-4), i % 100 == row ? BLUE : RED);
    }
    take_portrait(studio, &picture);
    assert_int_equal(count_hue(&picture, RED, 0, SIDE), 9900);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(hue_at(&picture, 14 + i, 113 - i), BLUE);
    }
}

static brz_world *give_companion(void *user, brz_dvec3 *offset) {
    *offset = v3(1, 2, 0);
    return user;
}

static void a_companion_world_shares_the_picture_and_a_large_mesh(void **state) {
    Studio *studio = *state;
    face_the_wall(studio);
    brz_world *companion = studio->subject.user = new_bare_world(NULL);
    studio->subject.companion = give_companion;
    brz_mesh balls[16];
    assert_ok(companion, brz_mesh_create_sphere(companion, 0.25F, BLUE, &balls[0]));
    for (size_t i = 1; i < COUNT_OF(balls); i++) {
        balls[i] = balls[0];
    }
    brz_visual_def def = brz_visual_def_default();
    assert_ok(companion, brz_mesh_merge(companion, balls, NULL, NULL, COUNT_OF(balls), &def.mesh));
    assert_ok(companion, brz_visual_create(companion, &def, &(brz_visual){0}));
    def.pose.position.y = 1;
    assert_ok(companion, brz_visual_create(companion, &def, &(brz_visual){0}));
    add_box(studio, v3(-1, 2, 0), v3(0.5, 0.5, 0.01), RED);
    take_portrait(studio, &picture);
    assert_int_equal(hue_at(&picture, 96, MIDDLE), BLUE);
    assert_int_equal(hue_at(&picture, 96, 32), BLUE);
    assert_int_equal(hue_at(&picture, 32, MIDDLE), RED);
    brz_world_destroy(companion);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(a_panel_covers_what_perspective_says_with_smooth_edges),
        studio_test(a_shadow_falls_away_from_the_sun_and_has_a_soft_edge),
        studio_test(textures_are_the_right_way_up_and_a_broken_one_leaves_the_color),
        studio_test(vertex_colors_show_on_either_side_of_an_open_mesh),
        studio_test(glass_tints_what_is_behind_it),
        studio_test(cut_faces_differ_from_the_surface_even_when_mirrored),
        studio_test(a_coarser_mesh_is_drawn_from_afar),
        studio_test(a_scene_looks_the_same_at_any_scale_place_and_up_axis),
        studio_test(ten_thousand_visuals_each_have_their_place),
        studio_test(a_companion_world_shares_the_picture_and_a_large_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
