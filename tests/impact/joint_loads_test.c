/* Joints of the flat API that break. */
#include "support/rigids.h"
#include "support/snapshots.h"

#include <brisance/bullet_joint.h>

#include <stdlib.h>

/* 100 kg at the end of an arm of 2 m, welded to the world. */
static brz_bullet_joint hang(brz_world *world, double force, double torque, brz_body *body) {
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.body = *body = add_box(world, v3(2, 0, 0), v3(1, 1, 1), 100);
    def.break_force = (float)force;
    def.break_torque = (float)torque;
    brz_bullet_joint joint;
    assert_ok(world, brz_bullet_joint_create(world, &def, &joint));
    return joint;
}

static void a_joint_breaks_at_its_force_or_its_torque_at_any_step_rate(void **state) {
    (void)state;
    const double weight = 100 * TEST_GRAVITY;
    for (int i = 0; i < 8; i++) {
        bool is_weak = i & 1;
        bool is_turned = i & 2;
        double limit = (is_turned ? 2 : 1) * weight * (is_weak ? 0.9 : 1.1);
        brz_world *world = new_bullet_world(NULL);
        brz_body body;
        brz_bullet_joint joint = hang(world, is_turned ? 0 : limit, is_turned ? limit : 0, &body);
        run_at(world, 1, i & 4 ? 240 : 30);
        brz_event event;
        assert_int_equal(drain_events(world, BRZ_EVENT_JOINT_BROKEN, &event), is_weak);
        assert_int_equal(body_state(world, body).pose.position.y < -1, is_weak);
        if (is_weak) {
            assert_int_equal(event.source, joint.bits);
            assert_int_equal(event.other.bits, body.bits);
            assert_int_equal(event.state, is_turned);
            assert_between(event.strength, limit, limit / 0.85);
            assert_near_vector(event.point, v3(0, 0, 0), 0.01);
            assert_fails(world, brz_bullet_joint_destroy(world, joint), BRZ_ERROR_HANDLE, "joint");
        }
        brz_world_destroy(world);
    }
}

static void its_limit_is_kept_in_a_snapshot(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body body;
    hang(world, 2000, 0, &body);
    run_for(world, 0.2);
    Saved saved = save_world(world);
    brz_world_destroy(world);
    world = new_bullet_world(NULL);
    load_world(world, saved);
    assert_saves_as(world, saved);
    free(saved.bytes);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, -25, 0)));
    run_for(world, 0.5);
    assert_int_equal(drain_events(world, BRZ_EVENT_JOINT_BROKEN, NULL), 1);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_breaks_at_its_force_or_its_torque_at_any_step_rate),
        cmocka_unit_test(its_limit_is_kept_in_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
