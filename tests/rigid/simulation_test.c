/* Simulation types, physics settings, initialization and activation. */
#include "support/rigids.h"
#include "support/shapes.h"

static const double fall_in_a_second = TEST_GRAVITY / 2;

static double height_of(brz_world *world, brz_rigid rigid) {
    return rigid_state(world, rigid).pose.position.y;
}

static brz_rigid_def held_def(brz_world *world, brz_simulation simulation) {
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    def.simulation = simulation;
    return def;
}

static void nudge(brz_world *world, brz_rigid rigid, double speed) {
    assert_ok(world, brz_body_set_velocity(world, rigid_state(world, rigid).body, v3(speed, 0, 0),
                                           v3(0, 0, 0)));
}

static void assert_activated(brz_world *world, brz_rigid rigid, brz_cause cause) {
    brz_event event;
    assert_int_equal(drain_events(world, BRZ_EVENT_ACTIVATION, &event), 1);
    assert_int_equal(event.rigid.bits, rigid.bits);
    assert_int_equal(event.cause, cause);
    double height = height_of(world, rigid);
    run_for(world, 1);
    assert_between(height - height_of(world, rigid), fall_in_a_second - 0.2, 4 * fall_in_a_second);
}

static void only_a_dynamic_rigid_with_gravity_falls(void **state) {
    (void)state;
    for (brz_simulation type = BRZ_SIMULATION_AUTO; type <= BRZ_SIMULATION_STATIC; type++) {
        brz_world *world = new_bullet_world(NULL);
        brz_rigid_def def = held_def(world, type);
        brz_rigid rigid = new_rigid(world, &def);
        def.use_gravity = false;
        def.pose.position.x = 3;
        brz_rigid weightless = new_rigid(world, &def);
        run_for(world, 1);
        assert_near(height_of(world, rigid), type <= BRZ_SIMULATION_DYNAMIC ? -fall_in_a_second : 0,
                    0.1);
        assert_near(height_of(world, weightless), 0, 0);
        brz_world_destroy(world);
    }
}

static void a_sleeping_rigid_wakes_at_the_first_touch(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_SLEEPING);
    brz_rigid rigid = new_rigid(world, &def);
    run_for(world, 3);
    assert_near(height_of(world, rigid), 0, 0);
    add_ball(world, v3(0, 0.7, 0), 0.1, 0.1, v3(0, 0, 0));
    run_for(world, 0.3);
    assert_activated(world, rigid, BRZ_CAUSE_COLLISION);
    brz_world_destroy(world);
}

static void an_inactive_rigid_is_pushed_aside_and_comes_to_rest(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_INACTIVE);
    brz_rigid rigid = new_rigid(world, &def);
    add_ball(world, v3(-0.8, 0, 0), 0.2, 2400, v3(6, 0, 0));
    run_for(world, 3);
    brz_rigid_state now = rigid_state(world, rigid);
    assert_between(now.pose.position.x, 0.3, 2);
    assert_near_vector(now.velocity, v3(0, 0, 0), 0);
    assert_int_equal(now.simulation, BRZ_SIMULATION_INACTIVE);
    assert_ok(world, brz_rigid_activate(world, rigid));
    assert_activated(world, rigid, BRZ_CAUSE_CALL);
    brz_world_destroy(world);
}

static void a_kinematic_rigid_follows_its_poses_and_pushes(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_KINEMATIC);
    brz_rigid rigid = new_rigid(world, &def);
    brz_body ball = add_ball(world, v3(1, 0, 0), 0.2, 10, v3(0, 0, 0));
    for (int i = 1; i <= 60; i++) {
        assert_ok(world,
                  brz_rigid_set_pose(world, rigid, (brz_pose){{i / 30.0, 0, 0}, {0, 0, 0, 1}}));
        run_for(world, 1.0 / 60);
    }
    assert_near_vector(rigid_state(world, rigid).pose.position, v3(2, 0, 0), 1e-5);
    assert_between(body_state(world, ball).velocity.x, 1.9, 2.8);
    assert_ok(world, brz_rigid_activate(world, rigid));
    run_for(world, 0.5);
    assert_near(rigid_state(world, rigid).pose.position.x, 3, 0.05);
    brz_world_destroy(world);
}

static void velocity_offset_and_damage_activate_past_their_values(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_INACTIVE);
    def.activation_velocity = 2;
    brz_rigid rigid = new_rigid(world, &def);
    nudge(world, rigid, 1.9);
    run_for(world, 0.5);
    assert_int_equal(drain_events(world, BRZ_EVENT_ACTIVATION, NULL), 0);
    nudge(world, rigid, 2.1);
    run_for(world, 0.05);
    assert_activated(world, rigid, BRZ_CAUSE_VELOCITY);

    def = held_def(world, BRZ_SIMULATION_KINEMATIC);
    def.activation_offset = 0.5F;
    rigid = new_rigid(world, &def);
    assert_ok(world, brz_rigid_set_pose(world, rigid, (brz_pose){{0.49, 0, 0}, {0, 0, 0, 1}}));
    run_for(world, 0.1);
    assert_int_equal(drain_events(world, BRZ_EVENT_ACTIVATION, NULL), 0);
    assert_ok(world, brz_rigid_set_pose(world, rigid, (brz_pose){{0.51, 0, 0}, {0, 0, 0, 1}}));
    run_for(world, 0.05);
    assert_activated(world, rigid, BRZ_CAUSE_OFFSET);

    def = held_def(world, BRZ_SIMULATION_KINEMATIC);
    def.use_damage = true;
    def.activation_damage = 30;
    rigid = new_rigid(world, &def);
    assert_ok(world, brz_rigid_apply_damage(world, rigid, 29, v3(0, 0, 0), NULL));
    run_for(world, 0.1);
    assert_int_equal(drain_events(world, BRZ_EVENT_ACTIVATION, NULL), 0);
    assert_ok(world, brz_rigid_apply_damage(world, rigid, 2, v3(0, 0, 0), NULL));
    run_for(world, 0.05);
    assert_activated(world, rigid, BRZ_CAUSE_DAMAGE);
    brz_world_destroy(world);
}

static void unyielding_and_static_rigids_are_not_activated(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_STATIC);
    assert_fails(world, brz_rigid_activate(world, new_rigid(world, &def)), BRZ_ERROR_STATE,
                 "static");
    def.simulation = BRZ_SIMULATION_KINEMATIC;
    def.unyielding = true;
    assert_fails(world, brz_rigid_activate(world, new_rigid(world, &def)), BRZ_ERROR_STATE,
                 "unyielding");
    def.activatable = true;
    def.pose.position.x = 5;
    brz_rigid rigid = new_rigid(world, &def);
    assert_ok(world, brz_rigid_activate(world, rigid));
    assert_activated(world, rigid, BRZ_CAUSE_CALL);
    brz_world_destroy(world);
}

static void mass_comes_from_density_or_is_given_and_follows_an_edit(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    def.contact_material = brz_material_preset(world, BRZ_PRESET_ICE);
    def.scale = (brz_vec3){-1, 2, 3};
    brz_body by_density = rigid_state(world, new_rigid(world, &def)).body;
    def.mass_source = BRZ_MASS_GIVEN;
    def.mass = 12;
    def.pose.position.x = 9;
    brz_body given = rigid_state(world, new_rigid(world, &def)).body;
    assert_near(body_state(world, by_density).mass, 600 * 6, 0.01);
    Vec3 moments = body_state(world, given).moments;
    assert_near(moments.x + moments.y + moments.z, 2 * (1 + 4 + 9), 1e-4);

    brz_material_def wood;
    assert_ok(world, brz_material_get_def(world, def.material, &wood));
    wood.density = 100;
    assert_ok(world, brz_material_set_def(world, def.material, &wood));
    run_for(world, 1.0 / 60);
    assert_near(body_state(world, by_density).mass, 100 * 6, 0.01);
    assert_near(body_state(world, given).mass, 12, 1e-5);
    brz_world_destroy(world);
}

static void the_contact_material_sets_friction_only(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_floor(world);
    brz_rigid_def def = box_def(world, v3(0, 0.1, 0), v3(1, 0.2, 1));
    def.contact_material = brz_material_preset(world, BRZ_PRESET_ICE);
    def.velocity.x = 4;
    brz_rigid puck = new_rigid(world, &def);
    run_for(world, 4);
    assert_near(rigid_state(world, puck).pose.position.x,
                16 / (2 * sqrt(0.05 * 0.5) * TEST_GRAVITY), 0.2);
    assert_near(rigid_state(world, puck).mass, 0.2 * CONCRETE_DENSITY, 0.01);
    brz_world_destroy(world);
}

static double height_of_hit(brz_world *world, double x, uint32_t mask) {
    brz_bullet_ray_hit hit;
    assert_ok(world, brz_bullet_cast_ray(world, v3(x, 5, 0), v3(x, -5, 0), mask, &hit));
    return hit.body.bits != 0 ? hit.point.y : -5;
}

static void each_collider_has_its_own_outline(void **state) {
    (void)state;
    /* A cup of radius 1 and height 1, whose bottom is 0.1 thick. */
    const double inside[] = {0.1, 1, 0.5 + sqrt(0.75), -5, 0.1};
    for (brz_collider collider = BRZ_COLLIDER_MESH; collider <= BRZ_COLLIDER_TRIANGLES;
         collider++) {
        brz_world *world = new_weightless_world();
        brz_rigid_def def = brz_rigid_def_default();
        def.mesh = shape_cup(world, 1, 1, 0.1F);
        def.collider = collider;
        def.simulation = BRZ_SIMULATION_KINEMATIC;
        def.group = 64;
        def.mask = UINT32_MAX;
        brz_rigid cup = new_rigid(world, &def);
        assert_near(height_of_hit(world, 0.5, 64), inside[collider],
                    collider == BRZ_COLLIDER_MESH ? 0.35 : 0.01);
        assert_near(height_of_hit(world, 0.5, 1), -5, 0);
        assert_ok(world, brz_rigid_activate(world, cup));
        if (collider == BRZ_COLLIDER_TRIANGLES) {
            add_box(world, v3(0, -1, 0), v3(5, 0.5, 5), 0);
            assert_ok(world, brz_bullet_set_gravity(world, v3(0, -TEST_GRAVITY, 0)));
            run_for(world, 2);
            assert_near(drawn_bounds(world, cup).low.y, -0.5, 0.01);
        }
        brz_world_destroy(world);
    }
}

static void a_rigid_is_inert_and_can_be_edited_until_it_is_initialized(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.initialization = BRZ_INITIALIZATION_BY_CALL;
    brz_rigid by_call = new_rigid(world, &def);
    def.initialization = BRZ_INITIALIZATION_NEXT_STEP;
    def.pose.position.x = 5;
    brz_rigid next_step = new_rigid(world, &def);
    assert_int_equal(brz_world_visual_count(world), 0);
    run_for(world, 1.0 / 60);
    assert_int_equal(rigid_state(world, next_step).phase, BRZ_RIGID_WHOLE);
    assert_int_equal(rigid_state(world, by_call).phase, BRZ_RIGID_INERT);
    assert_fails(world, brz_rigid_demolish(world, by_call, NULL), BRZ_ERROR_STATE,
                 "not initialized");

    def.initialization = BRZ_INITIALIZATION_BY_CALL;
    def.pose.position.x = -7;
    assert_ok(world, brz_rigid_set_def(world, by_call, &def));
    def.solidity = -1;
    assert_fails(world, brz_rigid_set_def(world, by_call, &def), BRZ_ERROR_ARGUMENT, "solidity");
    assert_ok(world, brz_rigid_initialize(world, by_call));
    assert_near(rigid_state(world, by_call).centre.x, -7, 1e-6);
    assert_fails(world, brz_rigid_set_def(world, by_call, &def), BRZ_ERROR_STATE, "initialized");
    brz_world_destroy(world);
}

static void mesh_input_says_when_the_solid_is_made(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.initialization = BRZ_INITIALIZATION_BY_CALL;
    assert_near(rigid_state(world, new_rigid(world, &def)).volume, 0, 0);
    def.mesh_input = BRZ_MESH_INPUT_AT_CREATION;
    assert_near(rigid_state(world, new_rigid(world, &def)).volume, 1, 1e-6);

    def.initialization = BRZ_INITIALIZATION_AT_ONCE;
    def.mesh_input = BRZ_MESH_INPUT_AT_DEMOLITION;
    def.simulation = BRZ_SIMULATION_STATIC;
    def.collider = BRZ_COLLIDER_BOX;
    brz_rigid late = new_rigid(world, &def);
    assert_near(rigid_state(world, late).volume, 0, 0);
    add_ball(world, v3(-1, 0, 0), 0.2, 100, v3(20, 0, 0));
    run_for(world, 0.1);
    assert_true(is_broken(world, late));
    assert_near(totals_of(world, (brz_body){0}).mass, CONCRETE_DENSITY, 0.01);
    brz_world_destroy(world);
}

static void an_adopted_body_keeps_its_type_and_mass_unless_the_def_says_otherwise(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.body = add_box(world, v3(0, 0, 0), v3(0.5, 0.5, 0.5), 30);
    brz_rigid light = new_rigid(world, &def);
    assert_fails(world, brz_rigid_create(world, &def, NULL), BRZ_ERROR_STATE, "already belongs");
    assert_ok(world, brz_rigid_demolish(world, light, NULL));
    assert_near(totals_of(world, (brz_body){0}).mass, 30, 1e-3);
    assert_false(body_state(world, def.body).in_world);

    def.body = add_box(world, v3(5, 0, 0), v3(0.5, 0.5, 0.5), 0);
    brz_rigid fixed = new_rigid(world, &def);
    assert_int_equal(rigid_state(world, fixed).simulation, BRZ_SIMULATION_STATIC);
    assert_ok(world, brz_rigid_demolish(world, fixed, NULL));
    assert_near(totals_of(world, (brz_body){0}).mass, 30 + CONCRETE_DENSITY, 0.01);

    def.body = add_box(world, v3(10, 0, 0), v3(0.5, 0.5, 0.5), 0);
    def.simulation = BRZ_SIMULATION_DYNAMIC;
    brz_rigid loosened = new_rigid(world, &def);
    run_for(world, 1);
    assert_near(body_state(world, def.body).mass, CONCRETE_DENSITY, 0.01);
    assert_near(height_of(world, loosened), -fall_in_a_second, 0.1);
    assert_ok(world, brz_rigid_destroy(world, loosened));
    assert_int_equal(body_state(world, def.body).motion, BRZ_MOTION_STATIC);
    assert_true(body_state(world, def.body).in_world);
    brz_world_destroy(world);
}

static void a_rigid_goes_with_the_body_it_adopted(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = brz_rigid_def_default();
    def.body = add_box(world, v3(0, 0, 0), v3(0.5, 0.5, 0.5), 30);
    def.simulation = BRZ_SIMULATION_INACTIVE;
    new_rigid(world, &def);
    assert_ok(world, brz_bullet_body_destroy(world, def.body));
    run_for(world, 0.1);
    assert_int_equal(brz_world_rigid_count(world), 0);
    assert_int_equal(brz_world_visual_count(world), 0);
    brz_world_destroy(world);
}

static void an_adopted_body_takes_another_mass_and_gets_its_own_back(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = brz_rigid_def_default();
    def.body = add_box(world, v3(0, 0, 0), v3(0.5, 0.5, 0.5), 30);
    for (def.mass_source = BRZ_MASS_BY_DENSITY; def.mass_source <= BRZ_MASS_GIVEN;
         def.mass_source++) {
        def.mass = def.mass_source == BRZ_MASS_GIVEN ? 7 : 0;
        brz_rigid rigid = new_rigid(world, &def);
        assert_near(body_state(world, def.body).mass, def.mass > 0 ? 7 : CONCRETE_DENSITY, 0.01);
        assert_ok(world, brz_rigid_destroy(world, rigid));
        assert_near(body_state(world, def.body).mass, 30, 1e-4);
    }
    brz_world_destroy(world);
}

static void a_ball_lands_inside_a_static_or_kinematic_cup(void **state) {
    (void)state;
    for (brz_simulation type = BRZ_SIMULATION_KINEMATIC; type <= BRZ_SIMULATION_STATIC; type++) {
        brz_world *world = new_bullet_world(NULL);
        brz_rigid_def def = brz_rigid_def_default();
        def.mesh = shape_cup(world, 1, 1, 0.1F);
        def.collider = BRZ_COLLIDER_TRIANGLES;
        def.simulation = type;
        brz_rigid cup = new_rigid(world, &def);
        brz_body ball = add_ball(world, v3(0.3, 1.3, 0.1), 0.2, 500, v3(0, 0, 0));
        run_for(world, 2);
        assert_near(body_state(world, ball).pose.position.y, 0.3, 0.01);
        assert_near_vector(rigid_state(world, cup).pose.position, v3(0, 0, 0), 1e-6);
        brz_world_destroy(world);
    }
}

static void an_activator_activates_only_a_rigid_that_allows_it(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_rigid_def def = held_def(world, BRZ_SIMULATION_INACTIVE);
    def.pose.position.x = -0.6;
    new_rigid(world, &def);
    def.pose.position.x = 0.6;
    def.activate_by_activator = true;
    brz_rigid willing = new_rigid(world, &def);
    brz_activator_def volume = brz_activator_def_default();
    brz_activator activator = {0};
    assert_ok(world, brz_activator_create(world, &volume, &activator));
    run_for(world, 0.05);
    assert_activated(world, willing, BRZ_CAUSE_ACTIVATOR);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_dynamic_rigid_with_gravity_falls),
        cmocka_unit_test(a_sleeping_rigid_wakes_at_the_first_touch),
        cmocka_unit_test(an_inactive_rigid_is_pushed_aside_and_comes_to_rest),
        cmocka_unit_test(a_kinematic_rigid_follows_its_poses_and_pushes),
        cmocka_unit_test(velocity_offset_and_damage_activate_past_their_values),
        cmocka_unit_test(unyielding_and_static_rigids_are_not_activated),
        cmocka_unit_test(mass_comes_from_density_or_is_given_and_follows_an_edit),
        cmocka_unit_test(the_contact_material_sets_friction_only),
        cmocka_unit_test(each_collider_has_its_own_outline),
        cmocka_unit_test(a_rigid_is_inert_and_can_be_edited_until_it_is_initialized),
        cmocka_unit_test(mesh_input_says_when_the_solid_is_made),
        cmocka_unit_test(an_adopted_body_keeps_its_type_and_mass_unless_the_def_says_otherwise),
        cmocka_unit_test(a_rigid_goes_with_the_body_it_adopted),
        cmocka_unit_test(an_adopted_body_takes_another_mass_and_gets_its_own_back),
        cmocka_unit_test(a_ball_lands_inside_a_static_or_kinematic_cup),
        cmocka_unit_test(an_activator_activates_only_a_rigid_that_allows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
