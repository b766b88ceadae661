/* The runner from inside: what a command line cannot show. */
#include "app/command/plan_flags.h"
#include "app/regression/report.h"
#include "support/snapshots.h"

#include <brisance/brisance.h>

#include <stdlib.h>

static brz_scene *start(SceneEntry *entry) {
    RunPlan plan = DEFAULT_PLAN;
    plan.program = (SceneProgram){"test", entry, NULL};
    plan.hz = 10;
    brz_scene *scene = brz_declare_scene(&plan);
    assert_non_null(scene);
    brz_start_scene(scene);
    return scene;
}

static void finish(brz_scene *scene) {
    while (!scene_is_over(scene)) {
        brz_step_scene(scene, NULL, NULL);
    }
}

static char journal[64];

static void note(brz_scene *scene, void *letter) {
    (void)scene;
    strncat(journal, letter, 1);
}

static void note_event(brz_scene *scene, const brz_event *event, void *letter) {
    (void)event;
    note(scene, letter);
}

static void add_ball(brz_scene *scene, void *letter) {
    note(scene, letter);
    brz_scene_add_ball(scene, v3(0, 0, 0), 1, (brz_dvec3){0, 0, 0});
}

static void declare_all_cues(brz_scene *scene) {
    journal[0] = '\0';
    brz_scene_describe(scene, "", 0.3);
    brz_scene_check(scene, "whole", 0, 0.3, note, "W");
    brz_scene_check(scene, "early", 0.1, 0.1, note, "C");
    brz_scene_check(scene, "last", 0.3, 0.3, note, "L");
    brz_scene_after_step(scene, note, "a");
    brz_scene_on_event(scene, BRZ_EVENT_APPEAR, note_event, "e");
    brz_scene_on_event(scene, BRZ_EVENT_VANISH, note_event, "v");
    brz_scene_each_step(scene, note, "b");
    brz_scene_at(scene, 0.1, add_ball, "T");
    brz_scene_at(scene, 0.2, note, "U");
    brz_scene_on_start(scene, note, "S");
}

static void callbacks_run_in_the_order_of_a_step(void **state) {
    (void)state;
    brz_scene *scene = start(declare_all_cues);
    finish(scene);
    assert_string_equal(journal, "SabaCTbeaUbaWL");
    assert_int_equal(brz_scene_event_count(scene, BRZ_EVENT_APPEAR), 1);
    brz_end_scene(scene);
}

static void a_resumed_run_skips_what_lies_before_it(void **state) {
    (void)state;
    brz_scene *scene = start(declare_all_cues);
    assert_true(brz_step_scene(scene, NULL, NULL) && brz_step_scene(scene, NULL, NULL));
    Saved saved = save_world(scene->world);
    brz_end_scene(scene);
    scene = start(declare_all_cues);
    assert_true(brz_resume_scene(scene, "saved", saved.bytes, saved.size));
    free(saved.bytes);
    finish(scene);
    assert_string_equal(journal, "SaeaUbaL");
    json_t *report = brz_report_run(scene);
    assert_near(brz_number_in(report, "steps"), 1, 0);
    assert_int_equal(json_array_size(json_object_get(report, "skipped")), 2);
    json_decref(report);
    brz_end_scene(scene);
}

static void add_companion(brz_scene *scene, void *user) {
    brz_scene_add_companion(scene, v3(7, 0, 0), add_ball, user);
}

static void declare_companion(brz_scene *scene) {
    brz_scene_describe(scene, "", 1);
    brz_scene_on_start(scene, add_companion, "1");
    brz_scene_at(scene, 0.5, add_companion, "2");
}

static void a_companion_is_stepped_and_shown_beside_the_world(void **state) {
    (void)state;
    brz_scene *scene = start(declare_companion);
    finish(scene);
    Subject subject = brz_scene_subject(scene);
    brz_dvec3 offset;
    brz_world *companion = subject.companion(subject.user, &offset);
    assert_near(offset.x, 7, 0);
    assert_int_equal(brz_world_steps(companion), 5);
    assert_int_equal(brz_world_visual_count(companion), 1);
    assert_int_equal(brz_world_visual_count(brz_scene_world(scene)), 0);
    brz_end_scene(scene);
}

static void declare_looks(brz_scene *scene) {
    assert_int_equal(brz_scene_add_look(scene, 0xff0033, 0.5, 0.25, 1), BRZ_LOOK_BLUE + 1);
    brz_scene_set_camera(scene, v3(1, 2, 3), v3(0, 1, 0), 0.5);
}

static void looks_camera_and_keys_pass_between_scene_and_window(void **state) {
    (void)state;
    brz_scene *scene = start(declare_looks);
    Subject subject = brz_scene_subject(scene);
    Appearance look;
    assert_true(subject.find_appearance(subject.user, BRZ_LOOK_BLUE + 1, &look));
    assert_near_vector(v3(look.color[0], look.color[2], look.color[3]), v3(1, 0.2, 0.5), 1e-6);
    assert_false(subject.find_appearance(subject.user, BRZ_LOOK_BLUE + 2, &look));
    assert_near_vector(subject.viewpoint.eye, v3(1, 2, 3), 0);
    brz_hold_key(scene, "w", true);
    brz_hold_key(scene, "shift", true);
    brz_hold_key(scene, "left", true);
    brz_hold_key(scene, "left", false);
    assert_true(brz_scene_key(scene, "w") && brz_scene_key(scene, "shift"));
    assert_false(brz_scene_key(scene, "s") || brz_scene_key(scene, "left"));
    brz_end_scene(scene);
}

static void declare_comparisons(brz_scene *scene) {
    const char *relations[] = {"<", "<=", "==", "!=", ">=", ">"};
    const char *truths[] = {"100", "110", "010", "101", "011", "001"};
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        for (int actual = 0; actual < 3; actual++) {
            assert_int_equal(brz_scene_expect(scene, "x", actual, relations[i], 1, 0, "f", 1),
                             truths[i][actual] == '1');
        }
        assert_false(brz_scene_expect(scene, "x", NAN, relations[i], 1, 0, "f", 1));
    }
}

static void each_relation_compares_and_nan_fails(void **state) {
    (void)state;
    brz_scene *scene = start(declare_comparisons);
    assert_int_equal(scene->passed_count, 9);
    assert_false(scene_has_passed(scene));
    brz_end_scene(scene);
}

static void use_the_world_early(brz_scene *scene) {
    brz_scene_add_floor(scene);
}

static void declare_twice(brz_scene *scene) {
    brz_scene_number(scene, "size", 1, 0, 2, NULL);
    brz_scene_text(scene, "size", "", NULL);
}

static void schedule_nan(brz_scene *scene) {
    brz_scene_at(scene, NAN, note, "x");
}

static void schedule_null(brz_scene *scene) {
    brz_scene_each_step(scene, NULL, NULL);
}

static void await_no_event(brz_scene *scene) {
    brz_scene_on_event(scene, 999, note_event, "x");
}

static void allocate_too_much(brz_scene *scene) {
    brz_scene_allocate(scene, SIZE_MAX);
}

static void ask_for_no_key(brz_scene *scene, const brz_event *event, void *user) {
    (void)event;
    (void)user;
    brz_scene_key(scene, "f13");
}

static void fail_in_an_event(brz_scene *scene) {
    brz_scene_at(scene, 0.1, add_ball, "");
    brz_scene_on_event(scene, BRZ_EVENT_ANY, ask_for_no_key, NULL);
}

static void a_misuse_stops_the_run_and_is_named(void **state) {
    (void)state;
    const struct {
        SceneEntry *entry;
        const char *cause;
    } cases[] = {{use_the_world_early, "brz_scene_on_start"},
                 {declare_twice, "size is declared twice"},
                 {schedule_nan, "time is nan"},
                 {schedule_null, "null"},
                 {await_no_event, "999"},
                 {allocate_too_much, "out of memory"},
                 {fail_in_an_event, "no key 'f13'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        brz_scene *scene = start(cases[i].entry);
        finish(scene);
        assert_non_null(strstr(scene->message, cases[i].cause));
        assert_false(brz_step_scene(scene, NULL, NULL));
        brz_end_scene(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_run_in_the_order_of_a_step),
        cmocka_unit_test(a_resumed_run_skips_what_lies_before_it),
        cmocka_unit_test(a_companion_is_stepped_and_shown_beside_the_world),
        cmocka_unit_test(looks_camera_and_keys_pass_between_scene_and_window),
        cmocka_unit_test(each_relation_compares_and_nan_fails),
        cmocka_unit_test(a_misuse_stops_the_run_and_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
