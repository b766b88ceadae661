/* `record` and `check`. */
#include "user.h"

#include <stdio.h>
#include <sys/stat.h>

#define check(...) brisance("check", "--baselines", "b", __VA_ARGS__)

static void record_wall(void) {
    assert_exit(brisance("record", "wall", "--baselines", "b", "--seconds", "0.4", "--seed",
                         "18446744073709551615", "--set", "pieces=30"),
                0);
}

static void record_moody(void) {
    write_text("moody.c", read_text(MOODY));
    assert_exit(brisance("record", "moody.c", "--baselines", "b", "--seed", "3"), 0);
}

static void the_same_build_matches_exactly(void **state) {
    (void)state;
    record_wall();
    const char *first = read_text("b/wall.json");
    record_wall();
    assert_string_equal(read_text("b/wall.json"), first);
    assert_int_equal(count_in(first, "\n    {\"step\": "), 1 + 24);
    assert_holds(assert_exit(check("wall"), 0).out, "compared exactly");
    json_t *result = member(assert_exit(check("--json", "--workers", "3"), 0).json, "results.0");
    assert_string_equal(text_at(result, "comparison"), "exact");
}

static void a_change_of_the_balls_speed_fails_with_a_useful_message(void **state) {
    (void)state;
    record_wall();
    Outcome outcome = assert_exit(check("--set", "speed=30", "--junit", "r.xml"), 1);
    assert_holds(outcome.out, "first differs at step 0");
    assert_holds(outcome.out, "ball_speed is 30.06");
    assert_holds(outcome.out, "settings changed: speed is 30, baseline 20");
    assert_holds(outcome.out, "run wall --seed 18446744073709551615 --seconds 0.4 --set pieces=30 "
                              "--set speed=30\n");
    assert_holds(read_text("r.xml"), "tests=\"1\" failures=\"1\" errors=\"0\"");
    assert_holds(assert_exit(check("--set", "speed=30", "--compare", "tolerant"), 1).out,
                 "ball_speed ends at");
    assert_holds(assert_exit(check("--set", "speed=3"), 1).out, "0 demolition events, baseline 1");
}

static void the_first_step_that_differs_is_named(void **state) {
    (void)state;
    record_moody();
    /* The push comes before step 31. A change in the source counts, as one on the command line
     * does. */
    edit_text("moody.c", "\"speed\", 1,", "\"speed\", 1.001,");
    json_t *result = member(assert_exit(check("--json"), 1).json, "results.0");
    assert_near(number_at(result, "first_different_step"), 31, 0);
    assert_holds(text_at(result, "problems.0"), "poses or velocities differ; distance is 0.01668");
}

static void another_build_is_held_to_tolerances(void **state) {
    (void)state;
    record_moody();
    edit_text("b/moody.json", "\"compiler\": \"", "\"compiler\": \"Other ");
    Outcome near = assert_exit(check("--set", "speed=1.1"), 0);
    assert_holds(near.out, "with tolerances (another build: compiler was 'Other ");
    assert_exit(check("--set", "speed=1.1", "--compare", "exact"), 1);
    /* At 0.7 m/s more, the distance is over 0.1 m off after 9 steps. */
    json_t *result =
        member(assert_exit(check("--set", "speed=1.7", "--json"), 1).json, "results.0");
    assert_string_equal(text_at(result, "comparison"), "tolerant");
    assert_near(number_at(result, "first_different_step"), 39, 0);
}

static void event_counts_have_a_tolerance_of_their_own(void **state) {
    (void)state;
    record_wall();
    edit_text("b/wall.json", "\"appear\": 33", "\"appear\": 36");
    assert_holds(assert_exit(check("wall"), 1).out, "33 appear events, baseline 36");
    assert_exit(check("--compare", "tolerant"), 0);
    assert_holds(assert_exit(check("--compare", "tolerant", "--event-tolerance", "0.05"), 1).out,
                 "the count of appear ends at 33, baseline 36");
}

static void a_crash_fails_alone_in_a_checkout_that_has_moved(void **state) {
    (void)state;
    record_wall();
    record_moody();
    assert_int_equal(
        mkdir("moved", 0777) || rename("b", "moved/b") || rename("moody.c", "moved/moody.c"), 0);
    json_t *report =
        assert_exit(brisance("check", "--baselines", "moved/b", "--set", "mood=crash", "--json"), 1)
            .json;
    assert_holds(text_at(report, "results.0.error"), "crashed in step 31");
    assert_true(json_is_true(member(report, "results.1.passed")));
}

static void a_run_that_fails_leaves_the_old_baseline(void **state) {
    (void)state;
    record_moody();
    const char *before = read_text("b/moody.json");
    Outcome outcome = brisance("record", "moody.c", "--baselines=b", "--seed=3", "--set=mood=fail");
    assert_holds(assert_exit(outcome, 1).out, "not recorded");
    assert_string_equal(read_text("b/moody.json"), before);
    assert_holds(assert_exit(check("moody.c", "--set", "mood=fail"), 1).out, "wanted != 3");
}

static void a_malformed_baseline_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"\n  ]\n}", "", "line"},
        {"brisance baseline", "shopping list", "\"format\""},
        {"\"version\": 1", "\"version\": 2", "its version is 2"},
        {"\"scene\": \"wall\"", "\"scene\": \"drop\"", "'drop'"},
        {"\"hz\": 60", "\"hz\": 0", "\"hz\""},
        {"\"seconds\": 0.4", "\"seconds\": -1", "\"seconds\""},
        {"\"pieces=30\"", "30", "KEY=VALUE"},
        {"\"steps\": 24", "\"steps\": 25", "\"timeline\""},
        {"\"tolerances\"", "\"tolerance\"", "\"tolerances\""},
        {"\"demolition\": 1", "\"demolition\": \"one\"", "\"events\""},
        {"\"step\": 7, \"hash\": \"", "\"step\": 7, \"hash\": \"z", "step 7"}};
    record_wall();
    const char *sound = read_text("b/wall.json");
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        edit_text("b/wall.json", edits[i][0], edits[i][1]);
        Outcome outcome = check("wall");
        assert_refused(outcome, edits[i][2]);
        assert_holds(outcome.err, "b/wall.json");
        write_text("b/wall.json", sound);
    }
    edit_text("b/wall.json", "{\n", "\xef\xbb\xbf{\r\n");
    assert_exit(check("wall"), 0);
    write_text("b/wall.json", "");
    assert_refused(check("wall"), "not a baseline");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(the_same_build_matches_exactly),
        user_test(a_change_of_the_balls_speed_fails_with_a_useful_message),
        user_test(the_first_step_that_differs_is_named),
        user_test(another_build_is_held_to_tolerances),
        user_test(event_counts_have_a_tolerance_of_their_own),
        user_test(a_crash_fails_alone_in_a_checkout_that_has_moved),
        user_test(a_run_that_fails_leaves_the_old_baseline),
        user_test(a_malformed_baseline_is_refused_with_the_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
