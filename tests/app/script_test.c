/* Users' own scene files. */
#include "user.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define HEADER "#include <brisance/scene.h>\n"

static void the_example_in_the_manual_passes(void **state) {
    (void)state;
    const char *manual = read_text(SOURCE_FOLDER "/docs/scenes.md");
    assert_holds(manual, "```c\n");
    write_text("crate.c", strstr(manual, "```c\n") + 5);
    edit_text("crate.c", strstr(strstr(manual, "```c\n") + 5, "```"), "");
    Outcome outcome = assert_exit(brisance("run", "crate.c", "--json"), 0);
    assert_string_equal(outcome.err, "");
    assert_string_equal(text_at(outcome.json, "scene"), "crate");
    assert_between(number_at(outcome.json, "expectations"), 1, 10);
    assert_exit(brisance("run", "crate.c", "--set", "height=1"), 1);
}

static void a_failure_gives_the_wanted_and_the_actual_value(void **state) {
    (void)state;
    write_text("s.c", HEADER "static void watch(brz_scene *scene, void *user) {\n"
                             "    double speed = 12.5;\n"
                             "    BRZ_EXPECT(scene, speed, >, 20);\n"
                             "    BRZ_EXPECT_NEAR(scene, speed, 13, 0.25);\n"
                             "    BRZ_EXPECT_NEAR(scene, speed, 13, 0.5);\n"
                             "}\n"
                             "BRZ_SCENE(scene) { brz_scene_each_step(scene, watch, 0); }\n");
    Outcome outcome = assert_exit(brisance("run", "s.c", "--seconds", "1", "--json"), 1);
    assert_true(json_is_false(member(outcome.json, "passed")));
    assert_int_equal(json_array_size(member(outcome.json, "failures")), 2);
    assert_string_equal(text_at(outcome.json, "failures.0.message"),
                        "s.c:4: speed is 12.5, wanted > 20 (at 0.000 s, the first of 60)");
    assert_holds(outcome.err, "speed is 12.5, wanted == 13 within 0.25");
}

static void what_a_scene_prints_stays_out_of_the_json(void **state) {
    (void)state;
    Outcome outcome = assert_exit(brisance("run", MOODY, "--json", "--set", "label=a\"\\\n"), 0);
    assert_string_equal(text_at(outcome.json, "settings.label"), "a\"\\\n");
    assert_holds(outcome.err, "a scene may print");
}

static void a_failed_call_stops_the_run_with_its_message(void **state) {
    (void)state;
    Outcome late =
        assert_exit(brisance("run", MOODY, "--seed=3", "--set=mood=misuse", "--json"), 1);
    assert_holds(text_at(late.json, "error"), "moody.c:");
    assert_holds(text_at(late.json, "error"), "rigid");
    assert_near(number_at(late.json, "steps"), 30, 0);
    assert_refused(brisance("run", MOODY, "--seed=3", "--set=mood=misbuild"), "radius");
}

static void a_file_that_is_no_scene_is_bad_input(void **state) {
    (void)state;
    write_text("s.c", HEADER "BRZ_SCENE(scene) {\n    no_such_name = 1;\n}\n");
    Outcome outcome = assert_exit(brisance("run", "s.c"), 2);
    assert_holds(outcome.err, "s.c:3:5: error:");
    assert_holds(outcome.err, "no_such_name");
    write_text("s.c", "int answer = 42;\n");
    assert_refused(brisance("run", "s.c"), "no BRZ_SCENE");
    write_text("s.c", HEADER "void absent(void);\nBRZ_SCENE(scene) { absent(); }\n");
    assert_refused(brisance("run", "s.c"), "absent");
    assert_refused(execute((const char *[]){"env", "CC=no-cc", COMMAND_PATH, "run", "s.c", NULL}),
                   "no-cc");
}

static void any_file_name_works_and_nothing_is_left_behind(void **state) {
    (void)state;
    const char *name = "-caf\xc3\xa9 $(touch x); 'y'.C";
    write_text(name, "\xef\xbb\xbf" HEADER "BRZ_SCENE(scene) {\r\n"
                     "    brz_scene_describe(scene, \"\", LENGTH);\r\n}\r\n");
    assert_int_equal(mkdir("temporary", 0777), 0);
    Outcome outcome = execute((const char *[]){"env", "TMPDIR=temporary", "CFLAGS=-DLENGTH=2 -w",
                                               COMMAND_PATH, "run", "--json", "--", name, NULL});
    assert_string_equal(text_at(assert_exit(outcome, 0).json, "scene"),
                        "-caf\xc3\xa9 $(touch x); 'y'");
    assert_near(number_at(outcome.json, "steps"), 120, 0);
    assert_int_equal(count_files("."), 2);
    assert_int_equal(count_files("temporary"), 0);
}

static void an_installed_command_uses_its_own_headers_wherever_it_is_moved(void **state) {
    (void)state;
    assert_exit(execute((const char *[]){CMAKE_PATH, "--install", BUILD_FOLDER, "--component",
                                         "command", "--prefix", "first", NULL}),
                0);
    assert_int_equal(rename("first", "new place"), 0);
    write_text("new place/include/brisance/marker.h", "");
    write_text("s.c", HEADER "#include <brisance/marker.h>\nBRZ_SCENE(scene) {}\n");
    assert_exit(execute((const char *[]){"new place/bin/brisance", "run", "s.c", NULL}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(the_example_in_the_manual_passes),
        user_test(a_failure_gives_the_wanted_and_the_actual_value),
        user_test(what_a_scene_prints_stays_out_of_the_json),
        user_test(a_failed_call_stops_the_run_with_its_message),
        user_test(a_file_that_is_no_scene_is_bad_input),
        user_test(any_file_name_works_and_nothing_is_left_behind),
        user_test(an_installed_command_uses_its_own_headers_wherever_it_is_moved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
