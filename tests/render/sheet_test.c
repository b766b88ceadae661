/* Which moments a sheet shows, and how they are laid out. */
#include "render/pixels.h"

#include "app/render/gl/image.h"
#include "app/render/moments.h"
#include "world/world.h"

#include <string.h>

static Picture picture, other;

static void plan_sheet(Studio *studio, const char *size, double end_time) {
    studio->plan.wants_sheet = true;
    studio->plan.end_time = end_time;
    set_flag(studio, "--size", size);
    set_flag(studio, "--camera", "0,2,2,0,2,0,90");
    set_flag(studio, "--labels", "off");
    add_floor(studio);
}

static void each_moment_shows_the_meshes_as_they_were_then(void **state) {
    Studio *studio = *state;
    plan_sheet(studio, "392x128", 1);
    set_flag(studio, "--at", "0,0.5,1");
    Visual *panel = add_box(studio, v3(0, 2, 0), v3(2, 2, 0.001), RED);
    start_film(studio);
    take_steps(studio, 29);
    for (uint32_t i = 0; i < panel->mesh->vertex_count; i++) {
        panel->mesh->positions[i].y = fminf(panel->mesh->positions[i].y, 0);
    }
    brz_mark_visual_changed(&studio->world->stage, panel, 0, panel->mesh->vertex_count);
    take_steps(studio, 1);
    brz_hide_visual(&studio->world->stage, panel);
    take_steps(studio, 30);
    develop(studio, &picture);
    assert_int_equal(picture.width, 392);
    assert_int_equal(picture.height, 128);
    assert_int_equal(count_hue(&picture, RED, 0, 128), 64 * 64);
    assert_int_equal(count_hue(&picture, RED, 132, 260), 64 * 32);
    assert_int_equal(count_hue(&picture, RED, 264, 392), 0);
}

/* The times of the moments of a 3 s run in which something breaks at `break_step`. */
static void choose_times(Studio *studio, uint32_t count, int break_step, double *times) {
    static Moments moments;
    memset(&moments, 0, sizeof moments);
    Context *context = context_of(studio->world);
    FilmPlan plan = {.end_time = 3, .options.moment_count = count};
    Gallery gallery = brz_open_gallery(context, &studio->subject, &plan.options);
    studio->world->stage.time = 0;
    assert_ok(studio->world, brz_plan_moments(&moments, &gallery, &plan));
    for (int step = 0; step <= 180; step++) {
        studio->world->stage.time = step * STEP_TIME;
        brz_event event = {.kind = step == break_step ? BRZ_EVENT_SLICE : BRZ_EVENT_APPEAR};
        brz_show_moments_event(&moments, &gallery, &event);
        assert_ok(studio->world, brz_take_moments(&moments, &gallery, false));
    }
    assert_int_equal(moments.taken, count);
    for (uint32_t i = 0; i < count; i++) {
        times[i] = moments.frames[i].time;
    }
    brz_free_moments(context, &moments);
    brz_close_gallery(&gallery);
}

static void moments_gather_after_the_first_break(void **state) {
    double times[6];
    choose_times(*state, 4, -1, times);
    for (int i = 0; i < 4; i++) {
        assert_near(times[i], i, 1e-9);
    }
    choose_times(*state, 6, 60, times);
    assert_between(times[0], 0.8, 0.99);
    assert_between(times[1], 1, 1.1);
    for (int i = 2; i < 6; i++) {
        assert_true(times[i] - times[i - 1] > times[i - 1] - times[i - 2] || i == 2);
    }
    assert_near(times[5], 3, 1e-9);
    choose_times(*state, 1, 60, times);
    assert_near(times[0], 1.25, 1e-9);
    choose_times(*state, 3, 180, times);
    assert_between(times[0], 2.8, 2.99);
    assert_near(times[2], 3, 1e-9);
}

static void film_an_effect(Studio *studio, const char *time, Picture *result) {
    studio->world->stage.time = 0;
    set_flag(studio, "--at", time);
    start_film(studio);
    Vec3 points[] = {{-1.5, 2, 0}, {-1, 2.5, 0}, {-1, 1.5, 0}, {-1.2, 2, 0.3}};
    brz_film_note_event(
        studio->film,
        &(brz_event){.kind = BRZ_EVENT_EFFECT, .points = points, .point_count = COUNT_OF(points)});
    take_steps(studio, 120);
    develop(studio, result);
}

static void an_effect_raises_dust_that_clears(void **state) {
    Studio *studio = *state;
    plan_sheet(studio, "128x128", 2);
    add_box(studio, v3(0, 2, -1), v3(8, 4, 0.1), BLUE);
    film_an_effect(studio, "2", &other);
    film_an_effect(studio, "0.2", &picture);
    assert_between(count_differences(&picture, &other, 8), 150, SIDE * SIDE / 3.0);
    set_flag(studio, "--dust", "off");
    film_an_effect(studio, "0.2", &picture);
    assert_int_equal(count_differences(&picture, &other, 0), 0);
}

static void an_explosion_flashes_orange(void **state) {
    Studio *studio = *state;
    plan_sheet(studio, "128x128", 1);
    set_flag(studio, "--at", "0.05");
    start_film(studio);
    brz_film_note_event(
        studio->film, &(brz_event){.kind = BRZ_EVENT_EXPLOSION, .point = {0, 2, 0}, .strength = 3});
    take_steps(studio, 3);
    develop(studio, &picture);
    Vec3 color = color_at(&picture, SIDE / 2, SIDE / 2);
    assert_true(color.x > color.y + 30 && color.y > color.z + 30);
}

static void labels_keep_to_their_corner(void **state) {
    Studio *studio = *state;
    plan_sheet(studio, "300x128", 0);
    set_flag(studio, "--moments", "1");
    start_film(studio);
    develop(studio, &other);
    set_flag(studio, "--labels", "on");
    start_film(studio);
    develop(studio, &picture);
    assert_between(count_differences(&picture, &other, 0), 500, 2000);
    size_t top = (size_t)3 * 300 * 30;
    assert_memory_equal(picture.pixels + top, other.pixels + top, (size_t)3 * 300 * 98);
}

static void text_is_written_without_a_font_file(void **state) {
    Studio *studio = *state;
    Image image;
    assert_ok(studio->world, brz_create_image(context_of(studio->world), 40, 20, &image));
    assert_true(brz_draw_label(&image, NULL, -2, 4, 24, "1.25 s \xff and past the edge") > 40);
    int white = 0;
    for (int i = 0; i < 40 * 20; i++) {
        white += image.pixels[4 * i] == 255;
    }
    assert_between(white, 30, 300);
    brz_free(context_of(studio->world), image.pixels);
}

static void expect_refusal(Studio *studio, const char *words) {
    assert_int_equal(brz_film_start(&studio->subject, &studio->plan, &studio->film, &studio->error),
                     BRZ_ERROR_ARGUMENT);
    assert_non_null(strstr(studio->error.message, words));
}

static void an_impossible_sheet_is_refused_before_the_run(void **state) {
    Studio *studio = *state;
    plan_sheet(studio, "64x64", 2);
    set_flag(studio, "--moments", "64");
    expect_refusal(studio, "too small for 64 moments");
    studio->plan.options.moment_count = 0;
    set_flag(studio, "--at", "1,2.5");
    expect_refusal(studio, "2.5 s");
}

static void an_unwritable_path_is_named(void **state) {
    Studio *studio = *state;
    take_portrait(studio, &picture);
    assert_int_equal(brz_film_write_png(studio->film, studio->folder, &studio->error),
                     BRZ_ERROR_FILE);
    assert_non_null(strstr(studio->error.message, studio->folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(each_moment_shows_the_meshes_as_they_were_then),
        studio_test(moments_gather_after_the_first_break),
        studio_test(an_effect_raises_dust_that_clears),
        studio_test(an_explosion_flashes_orange),
        studio_test(labels_keep_to_their_corner),
        studio_test(text_is_written_without_a_font_file),
        studio_test(an_impossible_sheet_is_refused_before_the_run),
        studio_test(an_unwritable_path_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
