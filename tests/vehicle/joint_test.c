#include "vehicle/rig.h"

#include <brisance/bullet_joint.h>

typedef struct Pair {
    brz_world *world;
    brz_body body;
    brz_bullet_joint joint;
} Pair;

/* A cube of 10 kg at `position`, joined to the world at the origin. */
static Pair hang(brz_bullet_joint_def def, brz_bullet_joint_kind kind, Vec3 position) {
    Pair pair = {.world = new_bullet_world(NULL)};
    def.body = pair.body = add_box(pair.world, position, v3(0.3, 0.3, 0.3), 10);
    def.kind = kind;
    assert_ok(pair.world, brz_bullet_joint_create(pair.world, &def, &pair.joint));
    return pair;
}

static brz_bullet_joint_state joint_state(const Pair *pair) {
    brz_bullet_joint_state joint;
    assert_ok(pair->world, brz_bullet_joint_get_state(pair->world, pair->joint, &joint));
    return joint;
}

static Vec3 position_of(const Pair *pair) {
    return body_state(pair->world, pair->body).pose.position;
}

static void a_fixed_joint_holds_and_reports_its_load(void **state) {
    (void)state;
    Pair pair = hang(brz_bullet_joint_def_default(), BRZ_JOINT_FIXED, v3(0.2, 0, 0));
    run_for(pair.world, 1);
    assert_near_vector(position_of(&pair), v3(0.2, 0, 0), 0.002);
    assert_near_vector(joint_state(&pair).force, v3(0, 10 * TEST_GRAVITY, 0), 1);
    assert_ok(pair.world, brz_bullet_joint_destroy(pair.world, pair.joint));
    run_for(pair.world, 1);
    assert_near(position_of(&pair).y, -TEST_GRAVITY / 2, 0.1);
    brz_world_destroy(pair.world);
}

static void a_point_joint_makes_a_pendulum(void **state) {
    (void)state;
    Vec3 start = v3(0.06, -1, 0.08);
    Pair pair = hang(brz_bullet_joint_def_default(), BRZ_JOINT_POINT, start);
    double length = v3_length(start);
    double half_period = PI * sqrt((length * length + 0.06) / (TEST_GRAVITY * length));
    run_at(pair.world, half_period, 240);
    assert_near_vector(position_of(&pair), v3(-0.06, -1, -0.08), 0.004);
    brz_world_destroy(pair.world);
}

static void a_hinge_turns_right_handed_up_to_its_limit(void **state) {
    (void)state;
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.low = -0.1F;
    def.high = 0.6F;
    Pair pair = hang(def, BRZ_JOINT_HINGE, v3(0.3, 0, 1));
    run_for(pair.world, 1.5);
    assert_near_vector(position_of(&pair), v3(0.3, -sin(0.6), cos(0.6)), 0.02);
    assert_near_vector(v3_widen(joint_state(&pair).angles), v3(0.6, 0, 0), 0.02);
    brz_world_destroy(pair.world);
}

static void a_slider_follows_its_axis_up_to_its_limit(void **state) {
    (void)state;
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.pose.rotation = (brz_quat){0, 0, (float)sin(-PI / 8), (float)cos(-PI / 8)};
    def.low = -0.1F;
    def.high = 1;
    Pair pair = hang(def, BRZ_JOINT_SLIDER, v3(0, 0, 0));
    run_for(pair.world, 1.5);
    assert_near_vector(position_of(&pair), v3(sqrt(0.5), -sqrt(0.5), 0), 0.005);
    assert_near_vector(v3_widen(joint_state(&pair).offset), v3(1, 0, 0), 0.005);
    brz_world_destroy(pair.world);
}

static void six_axes_have_limits_of_their_own(void **state) {
    (void)state;
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.linear_low.y = -0.25F;
    def.angular_low.z = -0.3F;
    Pair pair = hang(def, BRZ_JOINT_SIX_AXIS, v3(0.5, 0, 0));
    run_for(pair.world, 1.5);
    assert_near_vector(position_of(&pair), v3(0.5 * cos(0.3), -0.25 - 0.5 * sin(0.3), 0), 0.01);
    brz_world_destroy(pair.world);
}

static void a_motor_drives_with_a_limited_force(void **state) {
    (void)state;
    Pair hinge = hang(brz_bullet_joint_def_default(), BRZ_JOINT_HINGE, v3(0, 0, 0));
    assert_ok(hinge.world, brz_bullet_joint_set_motor(hinge.world, hinge.joint, 5, 100));
    run_for(hinge.world, 1.5);
    assert_near_vector(body_state(hinge.world, hinge.body).angular_velocity, v3(5, 0, 0), 0.01);
    brz_world_destroy(hinge.world);
    Pair slider = hang(brz_bullet_joint_def_default(), BRZ_JOINT_SLIDER, v3(0, 0, 0));
    assert_ok(slider.world, brz_bullet_joint_set_motor(slider.world, slider.joint, 9, 20));
    run_for(slider.world, 1);
    assert_near_vector(body_state(slider.world, slider.body).velocity, v3(2, 0, 0), 0.05);
    brz_world_destroy(slider.world);
}

static void a_joined_pair_collides_if_asked_or_once_the_joint_has_gone(void **state) {
    (void)state;
    for (brz_bool collide = 0; collide < 2; collide++) {
        Pair pair = {.world = new_bullet_world(NULL)};
        brz_bullet_joint_def def = brz_bullet_joint_def_default();
        def.other = add_floor(pair.world);
        def.body = pair.body = add_box(pair.world, v3(0, 0.3, 0), v3(0.3, 0.3, 0.3), 10);
        run_for(pair.world, 0.2);
        def.kind = BRZ_JOINT_SIX_AXIS;
        def.linear_low.y = -0.2F;
        def.collide = collide;
        assert_ok(pair.world, brz_bullet_joint_create(pair.world, &def, &pair.joint));
        run_for(pair.world, 1);
        assert_near(position_of(&pair).y, collide ? 0.3 : 0.1, 0.01);
        assert_ok(pair.world, brz_bullet_joint_destroy(pair.world, pair.joint));
        run_for(pair.world, 1);
        assert_near(position_of(&pair).y, 0.3, 0.01);
        brz_world_destroy(pair.world);
    }
}

static void a_joint_ends_with_its_body(void **state) {
    (void)state;
    Pair pair = hang(brz_bullet_joint_def_default(), BRZ_JOINT_POINT, v3(0, -1, 0));
    assert_ok(pair.world, brz_bullet_body_destroy(pair.world, pair.body));
    run_for(pair.world, 0.1);
    assert_fails(pair.world, brz_bullet_joint_destroy(pair.world, pair.joint), BRZ_ERROR_HANDLE,
                 "joint");
    brz_world_destroy(pair.world);
}

static void a_joint_moves_to_a_piece_when_its_body_breaks(void **state) {
    (void)state;
    Pair pair = hang(brz_bullet_joint_def_default(), BRZ_JOINT_POINT, v3(0, -0.3, 0));
    brz_rigid_def def = brz_rigid_def_default();
    def.body = pair.body;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz_rigid rigid;
    assert_ok(pair.world, brz_rigid_create(pair.world, &def, &rigid));
    assert_ok(pair.world, brz_rigid_demolish(pair.world, rigid, NULL));
    run_for(pair.world, 1);
    brz_body recipient = joint_state(&pair).body;
    assert_true(recipient.bits != pair.body.bits);
    assert_between(v3_length(body_state(pair.world, recipient).pose.position), 0, 0.4);
    assert_ok(pair.world, brz_rigid_reset(pair.world, rigid, BRZ_RESET_ALL));
    run_for(pair.world, 0.5);
    assert_int_equal(joint_state(&pair).body.bits, pair.body.bits);
    assert_near_vector(position_of(&pair), v3(0, -0.3, 0), 0.01);
    brz_world_destroy(pair.world);
}

static void settings_that_do_not_fit_the_kind_are_refused(void **state) {
    (void)state;
    Pair pair = hang(brz_bullet_joint_def_default(), BRZ_JOINT_FIXED, v3(0, 0, 0));
    brz_world *world = pair.world;
    assert_fails(world, brz_bullet_joint_set_motor(world, pair.joint, 1, 1), BRZ_ERROR_STATE,
                 "hinge or a slider");
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    brz_bullet_joint joint;
    def.body = def.other = pair.body;
    assert_fails(world, brz_bullet_joint_create(world, &def, &joint), BRZ_ERROR_ARGUMENT,
                 "the same");
    def.low = 1;
    assert_fails(world, brz_bullet_joint_create(world, &def, &joint), BRZ_ERROR_ARGUMENT,
                 "low and high are for");
    def.kind = BRZ_JOINT_HINGE;
    def.high = 0;
    assert_fails(world, brz_bullet_joint_create(world, &def, &joint), BRZ_ERROR_ARGUMENT,
                 "is over high");
    def.high = 2;
    def.linear_high.x = 1;
    assert_fails(world, brz_bullet_joint_create(world, &def, &joint), BRZ_ERROR_ARGUMENT,
                 "BRZ_JOINT_SIX_AXIS");
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_joint_holds_and_reports_its_load),
        cmocka_unit_test(a_point_joint_makes_a_pendulum),
        cmocka_unit_test(a_hinge_turns_right_handed_up_to_its_limit),
        cmocka_unit_test(a_slider_follows_its_axis_up_to_its_limit),
        cmocka_unit_test(six_axes_have_limits_of_their_own),
        cmocka_unit_test(a_motor_drives_with_a_limited_force),
        cmocka_unit_test(a_joined_pair_collides_if_asked_or_once_the_joint_has_gone),
        cmocka_unit_test(a_joint_ends_with_its_body),
        cmocka_unit_test(a_joint_moves_to_a_piece_when_its_body_breaks),
        cmocka_unit_test(settings_that_do_not_fit_the_kind_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
