#include "render/studio.h"

#include <string.h>

static void flags_fill_the_options(void **state) {
    Studio *studio = *state;
    set_flag(studio, "--size", "640x360");
    set_flag(studio, "--at", "0,0.25,2");
    set_flag(studio, "--moments", "3");
    set_flag(studio, "--overlay", "contacts,load");
    set_flag(studio, "--overlay", "bonds");
    set_flag(studio, "--camera", "1,2,3,-4,5,6,90");
    set_flag(studio, "--labels", "off");
    const PictureOptions *options = &studio->plan.options;
    assert_int_equal(options->width, 640);
    assert_int_equal(options->height, 360);
    assert_int_equal(options->moment_count, 3);
    assert_near(options->times[1], 0.25, 0);
    assert_int_equal(options->overlays, OVERLAY_CONTACTS | OVERLAY_LOAD | OVERLAY_BONDS);
    assert_near_vector(options->viewpoint.target, v3(-4, 5, 6), 0);
    assert_near(options->viewpoint.field_of_view, PI / 2, 1e-12);
    assert_true(options->hides_labels && !options->hides_dust);
}

static void a_bad_value_is_named_and_changes_nothing(void **state) {
    Studio *studio = *state;
    static const char *const cases[][2] = {{"--size", "640"},
                                           {"--size", "10x10"},
                                           {"--size", "640x99999"},
                                           {"--size", "640x480x2"},
                                           {"--moments", "0"},
                                           {"--moments", "65"},
                                           {"--moments", "2.5"},
                                           {"--at", "1,1"},
                                           {"--at", "-1"},
                                           {"--at", "nan"},
                                           {"--at", "1,"},
                                           {"--at", ""},
                                           {"--overlay", "bond"},
                                           {"--overlay", "bonds,"},
                                           {"--camera", "1,2,3"},
                                           {"--camera", "1,1,1,1,1,1"},
                                           {"--camera", "0,0,5,0,0,0,180"},
                                           {"--dust", "maybe"}};
    PictureOptions *options = &studio->plan.options;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(brz_is_picture_flag(cases[i][0]));
        assert_int_equal(brz_read_picture_flag(options, cases[i][0], cases[i][1], &studio->error),
                         BRZ_ERROR_ARGUMENT);
        assert_non_null(strstr(studio->error.message, cases[i][0]));
        assert_non_null(strstr(studio->error.message, cases[i][1]));
        assert_false(options->width || options->moment_count || options->overlays ||
                     options->viewpoint.is_set);
    }
    assert_false(brz_is_picture_flag("--seed"));
}

static void moments_and_times_must_agree(void **state) {
    Studio *studio = *state;
    PictureOptions *options = &studio->plan.options;
    set_flag(studio, "--moments", "2");
    assert_int_not_equal(brz_read_picture_flag(options, "--at", "1,2,3", &studio->error), BRZ_OK);
    set_flag(studio, "--at", "1,2");
    assert_int_not_equal(brz_read_picture_flag(options, "--moments", "3", &studio->error), BRZ_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(flags_fill_the_options),
        studio_test(a_bad_value_is_named_and_changes_nothing),
        studio_test(moments_and_times_must_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
