#include "user.h"

#define sweep(...) brisance("sweep", MOODY, "--seeds", "1..5", "--json", __VA_ARGS__)

static void a_sweep_gives_the_hashes_of_single_runs_with_any_number_of_jobs(void **state) {
    (void)state;
    json_t *single =
        brisance("run", "drop", "--seed", "8", "--seconds", "1", "--set", "pieces=8", "--json")
            .json;
    const char *jobs[] = {"1", "3"};
    for (size_t i = 0; i < 2; i++) {
        json_t *report = assert_exit(brisance("sweep", "drop", "--seeds", "7..9", "--seconds", "1",
                                              "--set", "pieces=8", "--jobs", jobs[i], "--json"),
                                     0)
                             .json;
        assert_near(number_at(report, "runs"), 3, 0);
        assert_string_equal(text_at(report, "results.1.hash"), text_at(single, "hash"));
        assert_string_not_equal(text_at(report, "results.2.hash"), text_at(single, "hash"));
    }
}

static void shards_take_each_seed_once(void **state) {
    (void)state;
    const char *shards[] = {"1/3", "2/3", "3/3", "7/7"};
    unsigned seen = 0;
    for (size_t i = 0; i < 4; i++) {
        json_t *results = member(assert_exit(sweep("--shard", shards[i]), 0).json, "results");
        assert_between((double)json_array_size(results), 0, 2);
        for (size_t j = 0; j < json_array_size(results); j++) {
            unsigned bit = 1U << (unsigned)number_at(json_array_get(results, j), "seed");
            assert_false(seen & bit);
            seen |= bit;
        }
    }
    assert_int_equal(seen, 0x3e);
}

static void one_bad_seed_fails_alone(void **state) {
    (void)state;
    static const char *const moods[][2] = {{"mood=crash", "crashed in step 31: Aborted"},
                                           {"mood=exit", "exited in step 31 with status 0"},
                                           {"mood=hang", "hung in step 31"},
                                           {"mood=misuse", "moody.c:"},
                                           {"mood=misbuild", "radius"}};
    for (size_t i = 0; i < sizeof moods / sizeof *moods; i++) {
        Outcome outcome = sweep("--set", moods[i][0], "--timeout", "1.5", "--junit", "r.xml");
        assert_near(number_at(assert_exit(outcome, 1).json, "failed"), 1, 0);
        assert_holds(text_at(outcome.json, "results.2.error"), moods[i][1]);
        assert_holds(text_at(outcome.json, "results.2.repeat"), "--seed 3");
        assert_holds(read_text("r.xml"), "tests=\"5\" failures=\"0\" errors=\"1\"");
    }
}

static void the_printed_command_repeats_the_failure(void **state) {
    (void)state;
    const char *label = "label=it's $(touch x) \"<\x01";
    Outcome outcome = sweep("--set", "mood=fail", "--set", label, "--hz", "30", "--junit", "r.xml");
    const char *command = text_at(assert_exit(outcome, 1).json, "results.2.repeat");
    assert_holds(outcome.err, command);
    Outcome again = assert_exit(execute((const char *[]){"sh", "-c", command, NULL}), 1);
    assert_holds(again.out, text_at(outcome.json, "results.2.hash"));
    assert_int_equal(count_files("."), 1);

    const char *xml = read_text("r.xml");
    assert_int_equal(count_in(xml, "<testcase "), 5);
    assert_int_equal(count_in(xml, "<failure "), 1);
    assert_holds(xml, "name=\"moody seed 3\"");
    assert_holds(xml, "the seed is &#60;good&#62; &#38; sound");
    assert_holds(xml, "&#34;&#60;?");
}

static void a_terminal_gets_a_progress_bar(void **state) {
    (void)state;
    const char *words[] = {COMMAND_PATH, "sweep", "wall", "--seeds=1..2", "--set=speed=3", NULL};
    assert_holds(assert_exit(execute_on_terminal(words), 0).err, "\rsweep [");
    assert_string_equal(execute(words).err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(a_sweep_gives_the_hashes_of_single_runs_with_any_number_of_jobs),
        user_test(shards_take_each_seed_once), user_test(one_bad_seed_fails_alone),
        user_test(the_printed_command_repeats_the_failure),
        user_test(a_terminal_gets_a_progress_bar)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
