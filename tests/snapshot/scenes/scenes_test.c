/* Every shipped scene, saved soon after its first damage. `snapshot_scenes whole [SCENE]` saves
 * half-way and once it has settled instead, which takes longer than the scenes do. */
#include "app/scene/runner.h"
#include "physics/records.h"
#include "support/rigids.h"
#include "support/snapshots.h"
#include "support/structure_check.h"
#include "vehicle/save.h"

#include <stdlib.h>

enum { MOST_SCENES = 64, STEPS_AFTER_DAMAGE = 2, LONGEST_SETTLING = 10 };

static brz_scene *start(const SceneProgram *program) {
    static const char *small[] = {"shards=300"}; /* for the building */
    brz_scene *scene =
        brz_declare_scene(&(RunPlan){*program, .settings = {small, 1}, .hz = DEFAULT_HZ,
                                     .workers = 1, .allows_unknown_settings = true});
    assert_non_null(scene);
    assert_true(brz_start_scene(scene));
    return scene;
}

static void step(brz_scene *scene) {
    if (!brz_step_scene(scene, NULL, NULL)) {
        fail_msg("at %.3f s: %s", brz_scene_time(scene), scene->message);
    }
}

/* A world that has written records leaves out a number when it loads, which its bytes would show.
 */
static brz_scene *start_from(const SceneProgram *program, Saved saved) {
    brz_scene *scene = start(program);
    brz_replication_def alone = brz_replication_def_default();
    assert_ok(scene->world, brz_world_set_replication(scene->world, &alone));
    load_world(scene->world, saved);
    return scene;
}

static bool has_come_to_harm(const brz_scene *scene) {
    const brz_event_kind kinds[] = {BRZ_EVENT_DEMOLITION,     BRZ_EVENT_ACTIVATION,
                                    BRZ_EVENT_DEATH,          BRZ_EVENT_BOND_BROKEN,
                                    BRZ_EVENT_VEHICLE_IMPACT, BRZ_EVENT_PART};
    uint64_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        count += brz_scene_event_count(scene, kinds[i]);
    }
    return count > 0;
}

static void step_world(brz_world *world, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(world, brz_bullet_step(world, 1.0 / DEFAULT_HZ));
    }
}

/* The second load goes into the scene's own world, once that has moved on. */
static void check_loads(brz_scene *scene, uint32_t steps) {
    brz_world *world = scene->world;
    Saved saved = save_world(world);
    brz_scene *other = start_from(&scene->plan.program, saved);
    assert_saves_as(other->world, saved);
    assert_same_state(world, other->world);
    assert_sound_structures(other->world);
    step_world(world, 1);
    load_world(world, saved);
    step_world(world, steps);
    step_world(other->world, steps);
    assert_same_state(world, other->world);
    brz_end_scene(other);
    free(saved.bytes);
}

static void a_scene_comes_back_as_it_was_saved(void **state) {
    brz_scene *scene = start(*state);
    while (!scene_is_over(scene) && !has_come_to_harm(scene)) {
        step(scene);
    }
    for (int i = 0; i < STEPS_AFTER_DAMAGE; i++) {
        step(scene);
    }
    check_loads(scene, 3);
    brz_end_scene(scene);
}

/* A car never sleeps, so it has no say. */
static bool may_sleep(brz_world *world, brz_visual visual, brz_visual_state *state) {
    assert_ok(world, brz_visual_get_state(world, visual, state));
    const Body *body = brz_handle_find(context_of(world), &brz_body_kind, state->body.bits);
    return body && brz_id_of_vehicle_with(body) == 0;
}

static bool has_settled(brz_world *world) {
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual;
        if (may_sleep(world, brz_world_visual_at(world, i), &visual) &&
            body_state(world, visual.body).motion == BRZ_MOTION_DYNAMIC &&
            body_state(world, visual.body).is_awake) {
            return false;
        }
    }
    return true;
}

/* A ball may roll for ever. */
static void remove_restless_rigids(brz_world *world) {
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        brz_rigid rigid = brz_world_rigid_at(world, i);
        brz_rigid_state state = rigid_state(world, rigid);
        if (state.body.bits != 0 && body_state(world, state.body).is_awake) {
            assert_ok(world, brz_rigid_destroy(world, rigid));
        }
    }
}

static void check_stillness(brz_scene *scene) {
    brz_world *world = scene->world;
    for (int second = 0; second < LONGEST_SETTLING && !has_settled(world); second++) {
        if (second >= LONGEST_SETTLING / 2) {
            remove_restless_rigids(world);
        }
        step_world(world, DEFAULT_HZ);
    }
    if (!has_settled(world)) {
        print_message("something in it never comes to rest\n");
        return;
    }
    Saved saved = save_world(world);
    brz_scene *other = start_from(&scene->plan.program, saved);
    step_world(world, DEFAULT_HZ);
    step_world(other->world, DEFAULT_HZ);
    assert_int_equal(brz_world_visual_count(other->world), brz_world_visual_count(world));
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state kept;
        brz_visual_state loaded;
        if (may_sleep(world, brz_world_visual_at(world, i), &kept)) {
            assert_true(may_sleep(other->world, brz_world_visual_at(other->world, i), &loaded));
            assert_near_vector(loaded.pose.position, kept.pose.position, 0);
        }
    }
    brz_end_scene(other);
    free(saved.bytes);
}

static void a_scene_goes_on_from_half_way_and_stays_settled(void **state) {
    brz_scene *scene = start(*state);
    while (2 * scene->step < scene->last_step) {
        step(scene);
    }
    Saved saved = save_world(scene->world);
    check_loads(scene, DEFAULT_HZ / 2);
    brz_end_scene(scene);
    scene = start(*state);
    assert_true(brz_resume_scene(scene, "saved", saved.bytes, saved.size));
    while (!scene_is_over(scene)) {
        step(scene);
    }
    assert_int_equal(scene->failed_count, 0);
    check_stillness(scene);
    brz_end_scene(scene);
    free(saved.bytes);
}

int main(int argc, char **argv) {
    bool is_whole = argc > 1 && strcmp(argv[1], "whole") == 0;
    CMUnitTestFunction test = is_whole ? a_scene_goes_on_from_half_way_and_stays_settled
                                       : a_scene_comes_back_as_it_was_saved;
    if (argc > 2) {
        cmocka_set_test_filter(argv[2]);
    }
    struct CMUnitTest tests[MOST_SCENES];
    size_t count = 0;
    for (const SceneProgram *program = brz_shipped_scenes; program->name; program++) {
        assert_true(count < MOST_SCENES);
        tests[count++] = (struct CMUnitTest){program->name, test, NULL, NULL, (void *)program};
    }
    return _cmocka_run_group_tests("scenes", tests, count, NULL, NULL) != 0;
}
