#include "user.h"

#include <stdlib.h>
#include <string.h>

#define short_wall(...)                                                                            \
    assert_exit(brisance("run", "wall", "--seconds", "0.4", "--set", "pieces=40", __VA_ARGS__), 0)

static void the_report_has_the_promised_keys(void **state) {
    (void)state;
    json_t *report = short_wall("--json").json;
    assert_string_equal(text_at(report, "scene"), "wall");
    assert_true(json_is_true(member(report, "passed")));
    assert_near(number_at(report, "steps"), 24, 0);
    assert_int_equal(strlen(text_at(report, "hash")), 16);
    assert_near(number_at(report, "pieces"), 40, 0);
    assert_near(number_at(report, "events.demolition"), 1, 0);
    assert_near(number_at(report, "events.appear"), 3 + 40, 0);
    assert_near(number_at(report, "events.vanish"), 1, 0);
    assert_near(number_at(report, "events.fade"), 0, 0);
    assert_between(number_at(report, "step_ms_median"), 0, number_at(report, "step_ms_worst"));
    assert_near(number_at(short_wall("--json", "--hz", "120").json, "steps"), 48, 0);
}

static void runs_repeat_across_processes_and_worker_counts(void **state) {
    (void)state;
    const char *hash = text_at(short_wall("--json", "--trace", "first.csv").json, "hash");
    const char *counts[] = {"1", "2", "5"};
    for (size_t i = 0; i < 3; i++) {
        json_t *again = short_wall("--json", "--workers", counts[i], "--trace", "again.csv").json;
        assert_string_equal(text_at(again, "hash"), hash);
        assert_string_equal(read_text("again.csv"), read_text("first.csv"));
    }
    assert_string_not_equal(text_at(short_wall("--json", "--seed", "1").json, "hash"), hash);
    assert_string_not_equal(text_at(short_wall("--json", "--set", "speed=20.001").json, "hash"),
                            hash);
}

static void a_check_beyond_the_run_is_skipped_and_said_to_be(void **state) {
    (void)state;
    Outcome outcome = short_wall("--json");
    assert_int_equal(json_array_size(member(outcome.json, "skipped")), 1);
    assert_near(number_at(outcome.json, "skipped.0.to"), 4, 0);
    assert_holds(outcome.err, "skipped");
    assert_holds(short_wall("--seed", "0").out, "skipped  the whole wall is there in pieces");
}

static void a_run_goes_on_from_its_snapshot(void **state) {
    (void)state;
    assert_holds(short_wall("--save", "wall.brzs").out, "wrote    wall.brzs");
    json_t *report = short_wall("--json", "--load", "wall.brzs").json;
    assert_near(number_at(report, "start"), 0.4, 1e-9);
    assert_near(number_at(report, "steps"), 24, 0);
    assert_near(number_at(report, "pieces"), 40, 0);
    assert_near(number_at(report, "events.demolition"), 0, 0);
    json_t *again = short_wall("--json", "--load", "wall.brzs", "--save", "wall.brzs").json;
    assert_string_equal(text_at(again, "hash"), text_at(report, "hash"));
    assert_near(number_at(short_wall("--json", "--load", "wall.brzs").json, "start"), 0.8, 1e-9);

    write_text("cut.brzs", "BRZSNAP\n");
    assert_refused(brisance("run", "wall", "--load", "cut.brzs"), "cut.brzs: the snapshot is cut");
    assert_refused(brisance("run", "wall", "--load", "missing.brzs"), "missing.brzs");
    assert_refused(brisance("run", "wall", "--save", "missing/wall.brzs"), "missing/wall.brzs");
}

static void a_trace_follows_a_fall(void **state) {
    (void)state;
    assert_exit(brisance("run", MOODY, "--trace", "fall.csv"), 0);
    const char *trace = read_text("fall.csv");
    assert_holds(trace, "step,time,hash,distance,\"'=height, \"\"y\"\"\",");
    assert_int_equal(count_in(trace, "\n"), 1 + 60);
    const char *start = "\n60,1,";
    assert_holds(trace, start);
    char *end = NULL;
    double distance = strtod(strstr(trace, start) + strlen(start) + 17, &end);
    assert_near(distance, 0.5, 0.01);
    /* Semi-implicit Euler falls g n (n + 1) / 2 steps squared. */
    assert_near(strtod(end + 1, NULL), 10 - 9.81 * 60 * 61 / 2 / 3600, 0.05);
}

static void filming_changes_nothing(void **state) {
    (void)state;
    const char *hash = text_at(short_wall("--json").json, "hash");
    assert_string_equal(text_at(short_wall("--json", "--glb", "a b.glb").json, "hash"), hash);
    assert_memory_equal(read_text("a b.glb"), "glTF", 4);
    /* Mesa leaks a few bytes as it is unloaded. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    Outcome drawn = brisance("run", "wall", "--seconds", "0.4", "--set", "pieces=40", "--json",
                             "--png", "a.png", "--size", "160x120", "--moments", "1");
    unsetenv("LSAN_OPTIONS");
    if (drawn.status == 2 && (strstr(drawn.err, "OpenGL") || strstr(drawn.err, "EGL"))) {
        skip();
    }
    assert_string_equal(text_at(assert_exit(drawn, 0).json, "hash"), hash);
    assert_memory_equal(read_text("a.png"), "\x89PNG", 4);
}

static void progress_shows_on_a_terminal_only(void **state) {
    (void)state;
    const char *words[] = {COMMAND_PATH, "run", "wall", "--set", "speed=3", NULL};
    assert_string_equal(assert_exit(execute(words), 0).err, "");
    assert_holds(assert_exit(execute_on_terminal(words), 0).err, "\rwall [");
}

int main(void) {
    const struct CMUnitTest tests[] = {user_test(the_report_has_the_promised_keys),
                                       user_test(runs_repeat_across_processes_and_worker_counts),
                                       user_test(a_check_beyond_the_run_is_skipped_and_said_to_be),
                                       user_test(a_run_goes_on_from_its_snapshot),
                                       user_test(a_trace_follows_a_fall),
                                       user_test(filming_changes_nothing),
                                       user_test(progress_shows_on_a_terminal_only)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
