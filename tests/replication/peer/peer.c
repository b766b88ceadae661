/* One end of a replication between two processes, which may be of different builds:
 *
 *     replication_peer lead|invite NAME | replication_peer_double follow NAME
 *
 * NAME is `yard` or a shipped scene. A scene runs for its first seconds, or with BRZ_TEST_LONG set,
 * to its end. To invite is to lead a scene with a snapshot in place of the records of one step. */
#include "app/command/plan_flags.h"
#include "support/tape.h"
#include "support/yard.h"

#include <stdlib.h>

#define SHORT_RUN 2.0 /* s */
enum { MANY_VISUALS = 2000, JOIN_STEP = 60 };

static brz_scene *start(const char *name, brz_role role) {
    RunPlan plan = DEFAULT_PLAN;
    const SceneProgram *program = brz_find_shipped_scene(name);
    assert_non_null(program);
    plan.program = *program;
    brz_scene *scene = brz_declare_scene(&plan);
    assert_non_null(scene);
    assert_true(brz_start_scene(scene));
    give_role(scene->world, role);
    return scene;
}

static bool has_shown_enough(const brz_scene *scene) {
    bool is_costly = brz_world_visual_count(scene->world) > MANY_VISUALS &&
                     scene->event_counts[BRZ_EVENT_GROUP_FREED] > 0;
    bool has_broken = replication_of(scene->world).next_record > 0;
    return !getenv("BRZ_TEST_LONG") &&
           (is_costly || (has_broken && brz_scene_time(scene) >= SHORT_RUN));
}

static void lead_scene(const char *name, bool invites) {
    brz_scene *scene = start(name, BRZ_ROLE_AUTHORITY);
    while (!scene_is_over(scene) && !has_shown_enough(scene)) {
        assert_true(brz_step_scene(scene, NULL, NULL));
        if (invites && scene->step == JOIN_STEP) {
            tape_snapshot(stdout, scene->world);
        }
        tape_step(stdout, scene->world, true);
    }
    tape_end(stdout, scene->world);
    brz_end_scene(scene);
}

/* The follower's script runs too, since it makes balls and poses figures. An action ends where it
 * tries to break something. */
static void run_actions(brz_scene *scene, CueKind kind) {
    for (uint32_t i = 0; i < scene->cues.count; i++) {
        Cue cue = scene->cues.items[i];
        if (cue.kind == kind && !cue.is_done && (kind != CUE_AT || cue.last_step <= scene->step)) {
            scene->cues.items[i].is_done = kind == CUE_AT;
            (void)brz_guard_scene(scene, cue.action, cue.user);
            scene->fault = FAULT_NONE;
        }
    }
}

static void a_follower_shows_what_its_authority_does(void **state) {
    const char *name = *state;
    if (strcmp(name, "yard") == 0) {
        follow_yard(stdin, new_bullet_world(NULL));
        return;
    }
    brz_scene *scene = start(name, BRZ_ROLE_FOLLOWER);
    for (; tape_has_step(stdin); scene->step++) {
        run_actions(scene, CUE_AT);
        run_actions(scene, CUE_BEFORE);
        assert_ok(scene->world, brz_bullet_step(scene->world, brz_scene_step_time(scene)));
        brz_world_dispatch_events(scene->world);
        scene->fault = FAULT_NONE;
        follow_step(stdin, scene->world);
    }
    follow_end(stdin, scene->world);

    brz_end_scene(scene);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "follow") == 0) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(a_follower_shows_what_its_authority_does, argv[2])};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    bool invites = argc == 3 && strcmp(argv[1], "invite") == 0;
    if (!invites && (argc != 3 || strcmp(argv[1], "lead") != 0)) {
        (void)fprintf(stderr, "usage: %s lead|invite|follow NAME\n", argv[0]);
        return 2;
    }
    /* Outside a test, CMocka gives its message only before an abort. */
    (void)setenv("CMOCKA_TEST_ABORT", "1", 1);
    if (strcmp(argv[2], "yard") == 0) {
        tape_yard(stdout, new_bullet_world(NULL));
    } else {
        lead_scene(argv[2], invites);
    }
    return 0;
}
