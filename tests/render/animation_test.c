#include "render/playback.h"

#include "world/world.h"

#include <brisance/visual.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void start_animation(Studio *studio) {
    studio->plan.wants_animation = true;
    start_film(studio);
}

static void lower_top(Studio *studio, Visual *visual, float top) {
    for (uint32_t i = 0; i < visual->mesh->vertex_count; i++) {
        visual->mesh->positions[i].y = fminf(visual->mesh->positions[i].y, top);
    }
    brz_mark_visual_changed(&studio->world->stage, visual, 0, visual->mesh->vertex_count);
}

static void visuals_appear_and_vanish_at_their_step(void **state) {
    Studio *studio = *state;
    Visual *whole = add_box(studio, v3(0, 0, 0), v3(1, 1, 1), RED);
    start_animation(studio);
    take_steps(studio, 29);
    brz_hide_visual(&studio->world->stage, whole);
    Visual *piece = add_box(studio, v3(1, 0, 0), v3(0.5, 0.5, 0.5), RED);
    take_steps(studio, 30);
    assert_ok(studio->world, brz_show_visual(&studio->world->stage, whole));
    brz_hide_visual(&studio->world->stage, piece);
    take_steps(studio, 10);
    Playback playback = play_back(studio);
    static const double times[] = {0, 0.499, 0.501, 0.999, 1.001};
    static const int is_broken[] = {0, 0, 1, 1, 0};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_int_equal(sight(&playback, whole, times[i]).nodes, !is_broken[i]);
        assert_int_equal(sight(&playback, piece, times[i]).nodes, is_broken[i]);
    }
    end_playback(&playback);
}

/* At rest until 0.5 s, then falling and spinning through more than a turn. */
static Pose falling_pose(double time) {
    double fall = larger(time - 0.5, 0);
    double sign = sin(10 * fall) < 0 ? -1 : 1; /* engines flip quaternions at will */
    return (Pose){v3(5e6 + 0.123, 10 - 4.9 * fall * fall, 0),
                  {0, sign * sin(5 * fall), 0, sign * cos(5 * fall)}};
}

static void motion_is_followed_far_from_the_origin(void **state) {
    Studio *studio = *state;
    Visual *box = add_box(studio, falling_pose(0).position, v3(1, 1, 1), RED);
    start_animation(studio);
    for (int step = 1; step <= 90; step++) {
        box->pose = falling_pose(step * STEP_TIME);
        box->scale.x = step < 60 ? 1 : 0.5F;
        take_steps(studio, 1);
    }
    Playback playback = play_back(studio);
    for (int i = 0; i < 200; i++) {
        double time = 0.00749 * i;
        Sighting seen = sight(&playback, box, time);
        Pose wanted = falling_pose(time);
        assert_near_vector(seen.position, wanted.position, 1e-3);
        assert_near_vector(quat_rotate(seen.rotation, v3(1, 0, 0)),
                           quat_rotate(wanted.rotation, v3(1, 0, 0)), 1e-3);
        assert_near(seen.scale.x, time < 1 ? 1 : 0.5, 0);
    }
    end_playback(&playback);
}

static void a_dent_shows_from_when_it_is_made(void **state) {
    Studio *studio = *state;
    Visual *box = add_box(studio, v3(0, 0, 0), v3(2, 2, 2), RED);
    start_animation(studio);
    take_steps(studio, 29);
    lower_top(studio, box, 0.5F);
    take_steps(studio, 30);
    Playback playback = play_back(studio);
    assert_near(sight(&playback, box, 0.499).top, 1, 0);
    assert_near(sight(&playback, box, 0.501).top, 0.5, 0);
    assert_int_equal(sight(&playback, box, 0.501).nodes, 1);
    end_playback(&playback);
}

static void a_mesh_that_keeps_changing_is_stored_sparingly_and_ends_right(void **state) {
    Studio *studio = *state;
    Visual *box = add_box(studio, v3(0, 0, 0), v3(2, 2, 2), RED);
    start_animation(studio);
    for (int step = 1; step <= 512; step++) {
        lower_top(studio, box, 1 - (float)step / 512);
        take_steps(studio, 1);
    }
    Playback playback = play_back(studio);
    assert_between((double)count_of(&playback, "meshes"), 10, 30);
    assert_near(sight(&playback, box, 9).top, 0, 0);
    assert_int_equal(sight(&playback, box, 9).nodes, 1);
    end_playback(&playback);
}

static void a_shared_mesh_is_stored_once(void **state) {
    Studio *studio = *state;
    brz_visual_def def = brz_visual_def_default();
    assert_ok(studio->world, brz_mesh_create_sphere(studio->world, 1, RED, &def.mesh));
    for (int i = 0; i < 20; i++) {
        def.pose.position.x = 3 * i;
        assert_ok(studio->world, brz_visual_create(studio->world, &def, &(brz_visual){0}));
    }
    start_animation(studio);
    take_steps(studio, 5);
    Playback playback = play_back(studio);
    assert_int_equal(count_of(&playback, "meshes"), 1);
    assert_int_equal(count_of(&playback, "nodes"), 22); /* with the root and the camera */
    end_playback(&playback);
}

static void any_up_axis_becomes_y(void **state) {
    Studio *studio = *state;
    Visual *box = add_box(studio, v3(1, 0, 7), v3(1, 1, 1), RED);
    studio->subject.up = v3(0, 0, 9.81);
    start_animation(studio);
    Playback playback = play_back(studio);
    assert_near_vector(sight(&playback, box, 0).position, v3(1, 7, 0), 1e-6);
    end_playback(&playback);
}

static void an_unwritable_path_is_named(void **state) {
    Studio *studio = *state;
    start_animation(studio);
    char path[96];
    snprintf(path, sizeof path, "%s/no/such.glb", studio->folder);
    assert_int_equal(brz_film_write_glb(studio->film, path, &studio->error), BRZ_ERROR_FILE);
    assert_non_null(strstr(studio->error.message, "such.glb"));
}

static void validate(Studio *studio) {
    assert_int_equal(brz_film_write_glb(studio->film, studio->path, &studio->error), BRZ_OK);
    setenv("NODE_PATH", NODE_MODULES, false);
    int process = start_program((const char *[]){"node", VALIDATE_SCRIPT, studio->path, NULL});
    int status = process ? finish_program(process) : 77;
    if (status == 77) {
        skip();
    }
    assert_int_equal(status, 0);
}

static void the_validator_finds_no_fault(void **state) {
    Studio *studio = *state;
    studio->subject.name = "\"odd\" \xe9 name";
    start_animation(studio);
    validate(studio);

    add_floor(studio);
    Visual *dented = add_box(studio, v3(0, 1, 0), v3(2, 2, 2), FLAG);
    Visual *fading = add_box(studio, v3(3, 1, 0), v3(1, 1, 1), GLASS);
    add_box(studio, v3(6, 1, 0), v3(1, 1, 1), 99)->scale.x = -1;
    start_animation(studio);
    for (int step = 1; step <= 20; step++) {
        Visual *piece = add_box(studio, v3(0, step, 0), v3(1, 1, 1), BROKEN_IMAGE);
        piece->mesh->ranges[0].is_cut = true;
        piece->pose.position.x = step == 7 ? NAN : 0;
        fading->scale.y = 1 - (float)step / 20;
        fading->pose.rotation = (Quat){sin(step), 0, 0, cos(step)};
        lower_top(studio, dented, 1 - (float)step / 40);
        take_steps(studio, 1);
    }
    validate(studio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(visuals_appear_and_vanish_at_their_step),
        studio_test(motion_is_followed_far_from_the_origin),
        studio_test(a_dent_shows_from_when_it_is_made),
        studio_test(a_mesh_that_keeps_changing_is_stored_sparingly_and_ends_right),
        studio_test(a_shared_mesh_is_stored_once),
        studio_test(any_up_axis_becomes_y),
        studio_test(an_unwritable_path_is_named),
        studio_test(the_validator_finds_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
