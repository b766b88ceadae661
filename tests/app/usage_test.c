#include "user.h"

#include <sys/stat.h>

static void every_command_has_help(void **state) {
    (void)state;
    const char *overview = assert_exit(brisance("--help"), 0).out;
    const char *names[] = {"list", "run", "view", "record", "check", "sweep"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_holds(overview, names[i]);
        const char *help = assert_exit(brisance(names[i], "--help"), 0).out;
        assert_holds(help, "Usage: brisance ");
        assert_holds(help, "--json");
    }
    assert_holds(brisance("--version").out, brz_version());
}

static void list_tells_of_scenes_and_their_settings(void **state) {
    (void)state;
    assert_holds(assert_exit(brisance("list"), 0).out, "\nwall ");
    assert_holds(brisance("list", "wall").out, "speed");
    json_t *scene = member(assert_exit(brisance("list", "drop", "--json"), 0).json, "scenes.0");
    assert_string_equal(text_at(scene, "name"), "drop");
    assert_string_equal(text_at(scene, "settings.model.type"), "text");
    assert_near(number_at(scene, "settings.height.default"), 3, 0);
}

static void bad_usage_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *cause;
        const char *words[7];
    } cases[] = {{"a command is needed", {NULL}},
                 {"no command 'smash'", {"smash"}},
                 {"SCENE|FILE.c", {"run"}},
                 {"'drop' is one argument too many", {"run", "wall", "drop"}},
                 {"no scene 'wal l'", {"run", "wal\nl"}},
                 {"cannot read absent.c", {"run", "absent.c"}},
                 {"no flag --fast", {"run", "wall", "--fast"}},
                 {"--seed needs a value", {"run", "wall", "--seed"}},
                 {"--png needs a value", {"run", "wall", "--png", "--seed", "1"}},
                 {"--seed takes", {"run", "wall", "--seed", "-1"}},
                 {"--seed takes", {"run", "wall", "--seed=18446744073709551616"}},
                 {"--hz takes a whole number from 1", {"run", "wall", "--hz", "0"}},
                 {"--seconds takes", {"run", "wall", "--seconds", "nan"}},
                 {"--seconds takes", {"run", "wall", "--seconds", "-1"}},
                 {"--seconds takes", {"run", "wall", "--seconds", "1s"}},
                 {"--workers takes", {"run", "wall", "--workers", "65"}},
                 {"--size needs --png", {"run", "wall", "--size", "640x480"}},
                 {"KEY=VALUE", {"run", "wall", "--set", "speed"}},
                 {"no setting 'sped'; the scene has speed", {"run", "wall", "--set", "sped=3"}},
                 {"speed takes a number", {"run", "wall", "--set", "speed=fast"}},
                 {"speed takes a number", {"run", "wall", "--set", "speed=1e9"}},
                 {"absent.obj", {"run", "drop", "--set", "model=absent.obj"}},
                 {"no setting 'sped'", {"view", "wall", "--set", "sped=3"}},
                 {"--baselines DIR is needed", {"record", "wall"}},
                 {"two scenes are named wall", {"record", "wall", "wall", "--baselines", "b"}},
                 {"no setting 'sped'", {"record", "wall", "--baselines", "b", "--set", "sped=3"}},
                 {"setting 'sped'", {"record", "wall", "drop", "--baselines=b", "--set", "sped=3"}},
                 {"--baselines DIR is needed", {"check"}},
                 {"cannot read the folder b", {"check", "--baselines", "b"}},
                 {"has no baselines", {"check", "--baselines", "."}},
                 {"brisance record", {"check", "wall", "--baselines", "."}},
                 {"no scene 'wal'", {"check", "wal", "--baselines", "."}},
                 {"--compare takes", {"check", "--baselines", ".", "--compare", "loose"}},
                 {"--seeds A..B is needed", {"sweep", "wall"}},
                 {"--seeds takes", {"sweep", "wall", "--seeds", "5..1"}},
                 {"seeds a shard", {"sweep", "wall", "--seeds", "0..18446744073709551615"}},
                 {"--shard takes", {"sweep", "wall", "--seeds", "1..5", "--shard", "0/2"}},
                 {"--shard takes", {"sweep", "wall", "--seeds", "1..5", "--shard", "3/2"}},
                 {"--jobs takes", {"sweep", "wall", "--seeds", "1..5", "--jobs", "0"}},
                 {"no setting 'sped'", {"sweep", "wall", "--seeds", "1..5", "--set", "sped=3"}},
                 {"absent.obj", {"sweep", "drop", "--seeds", "1..2", "--set", "model=absent.obj"}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *const *w = cases[i].words;
        Outcome outcome = brisance(w[0], w[1], w[2], w[3], w[4], w[5], w[6]);
        assert_refused(outcome, cases[i].cause);
        assert_string_equal(outcome.out, "");
    }
    assert_int_equal(count_files("."), 0);
}

static void a_complaint_is_json_on_request(void **state) {
    (void)state;
    Outcome outcome = brisance("run", "--hz", "\"\xff", "wall", "--json");
    assert_refused(outcome, "--hz takes");
    assert_holds(text_at(outcome.json, "error"), "--hz takes");
}

static void an_unwritable_path_is_refused_and_nothing_is_lost(void **state) {
    (void)state;
    write_text("old.csv", "precious");
    assert_int_equal(mkdir("folder", 0777), 0);
    const char *flags[] = {"--png", "--glb", "--trace"};
    for (size_t i = 0; i < 3; i++) {
        assert_refused(brisance("run", "wall", "--trace", "old.csv", flags[i], "absent/x"),
                       "absent/x");
        assert_refused(brisance("run", "wall", flags[i], "folder"), "folder");
    }
    assert_refused(brisance("run", "wall", "--trace", "old.csv", "--set", "sped=1"), "sped");
    assert_refused(brisance("record", "wall", "--baselines", "old.csv/b"), "old.csv/b");
    assert_refused(brisance("record", "wall", "--baselines", "old.csv"), "old.csv");
    assert_refused(brisance("sweep", "wall", "--seeds", "1..2", "--junit", "absent/x"), "absent/x");
    assert_string_equal(read_text("old.csv"), "precious");
    assert_int_equal(count_files("."), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(every_command_has_help), user_test(list_tells_of_scenes_and_their_settings),
        user_test(bad_usage_is_refused_with_its_cause), user_test(a_complaint_is_json_on_request),
        user_test(an_unwritable_path_is_refused_and_nothing_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
