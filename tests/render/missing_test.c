/* A build without the libraries for OpenGL. */
#include "render/studio.h"

#include <string.h>

static void the_sheet_and_the_window_say_what_is_missing(void **state) {
    Studio *studio = *state;
    studio->plan.wants_sheet = true;
    assert_int_equal(brz_film_start(&studio->subject, &studio->plan, &studio->film, &studio->error),
                     BRZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(studio->error.message, "without EGL"));
    assert_int_equal(brz_view(&(Player){0}, &studio->plan.options, &studio->error),
                     BRZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(studio->error.message, "without GLFW"));
}

static void the_animation_is_still_written(void **state) {
    Studio *studio = *state;
    add_box(studio, v3(0, 0, 0), v3(1, 1, 1), RED);
    studio->plan.wants_animation = true;
    start_film(studio);
    assert_int_equal(brz_film_write_glb(studio->film, studio->path, &studio->error), BRZ_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(the_sheet_and_the_window_say_what_is_missing),
        studio_test(the_animation_is_still_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
