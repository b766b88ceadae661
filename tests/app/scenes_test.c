/* The shipped scenes with other inputs. With their defaults, each is a test of its own. */
#include "user.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

static void a_slow_ball_leaves_the_wall_whole(void **state) {
    (void)state;
    json_t *report = assert_exit(brisance("run", "wall", "--set", "speed=5", "--json"), 0).json;
    assert_near(number_at(report, "pieces"), 0, 0);
    assert_int_equal(json_array_size(member(report, "skipped")), 0);
}

static void break_model(const char *scene, const char *path) {
    char setting[4096];
    (void)snprintf(setting, sizeof setting, "model=%s", path);
    Outcome outcome = brisance("run", scene, "--set", setting, "--set", "pieces=12", "--json");
    if (outcome.status != 0) {
        fail_msg("%s with %s:\n%s", scene, path, outcome.err);
    }
    assert_near(number_at(outcome.json, "events.demolition"), 1, 0);
}

static void every_model_breaks_in_drop_and_shoot(void **state) {
    (void)state;
    DIR *folder = opendir(test_model("single"));
    assert_non_null(folder);
    size_t count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && strlen(dot) == 4 && strstr(".obj.ply.stl.glb.fbx", dot)) {
            char name[300];
            (void)snprintf(name, sizeof name, "single/%s", entry->d_name);
            break_model("drop", test_model(name));
            break_model("shoot", test_model(name));
            count++;
        }
    }
    closedir(folder);
    assert_true(count > 0);
}

static void a_model_is_fitted_from_any_size_and_place(void **state) {
    (void)state;
    write_text("far.obj", "v 5000 0 0\nv 5800 0 0\nv 5000 800 0\nv 5000 0 800\n"
                          "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    json_t *report = assert_exit(brisance("run", "drop", "--set=model=far.obj", "--json"), 0).json;
    assert_near(number_at(report, "metrics.rubble_mass"), 2000 * 1.2 * 1.2 * 1.2 / 6, 0.5);
    write_text("empty.obj", "# nothing\n");
    assert_refused(brisance("run", "shoot", "--set=model=empty.obj"), "empty.obj");
}

/* The scene's own checks say that it stands, and that it falls. */
static void real_buildings_stand_for_a_minute_and_fall_without_their_ground_floor(void **state) {
    (void)state;
    const char *names[] = {"single/house.glb", "fidelity/building_H.gltf"};
    for (size_t i = 0; i < 2; i++) {
        char setting[4096];
        (void)snprintf(setting, sizeof setting, "model=%s", test_model(names[i]));
        Outcome outcome = brisance("run", "building", "--set", setting, "--set=wait=60", "--json");
        if (outcome.status != 0) {
            fail_msg("%s:\n%s%s", names[i], outcome.out, outcome.err);
        }
        assert_int_equal(json_array_size(member(outcome.json, "skipped")), 0);
    }
    assert_refused(brisance("run", "building", "--set=material=cheese"), "cheese");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(a_slow_ball_leaves_the_wall_whole),
        user_test(real_buildings_stand_for_a_minute_and_fall_without_their_ground_floor),
        user_test(every_model_breaks_in_drop_and_shoot),
        user_test(a_model_is_fitted_from_any_size_and_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
