/* Health, the kinds of damage, impulses, explosions and reset. */
#include "prop/props.h"

#include "support/solid_check.h"

static bool hurt(brz_world *world, brz_prop prop, float amount) {
    brz_bool killed = 2;
    assert_ok(world,
              brz_prop_apply_damage(world, prop, amount, v3(0, 0.5, 0), (brz_dvec3){0}, &killed));
    return killed;
}

static void it_dies_of_more_damage_than_its_health(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.health = 50;
    def.threshold = 10;
    def.call_multiplier = 2;
    def.user_data = &def;
    brz_prop prop = new_prop(world, &def);
    assert_false(hurt(world, prop, 5));
    assert_near(prop_state(world, prop).damage, 0, 0);
    assert_false(hurt(world, prop, 25));
    assert_near(prop_state(world, prop).damage, 50, 0);
    assert_true(hurt(world, prop, 6));
    assert_false(hurt(world, prop, 600));
    assert_int_equal(prop_state(world, prop).body.bits, 0);
    const brz_event *death = next_event(world, BRZ_EVENT_DEATH);
    assert_int_equal(death->prop.bits, prop.bits);
    assert_int_equal(death->cause, BRZ_CAUSE_DAMAGE);
    assert_ptr_equal(death->user_data, &def);
    assert_int_equal(death->piece_count, 1);
    assert_int_equal(death->pieces[0].bits, piece_named(world, prop, "remain_01").rigid.bits);
    assert_null(next_event(world, BRZ_EVENT_DEATH));
}

static void shoot(brz_world *world, float damage, float impulse) {
    brz_gun_def def = brz_gun_def_default();
    def.damage = damage;
    def.impulse = impulse;
    brz_gun gun;
    assert_ok(world, brz_gun_create(world, &def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(-5, 0.5, 0), v3(1, 0, 0), NULL));
}

static void bomb(brz_world *world, float damage, float impulse) {
    brz_bomb_def def = brz_bomb_def_default();
    def.position = v3(-2, 0.5, 0);
    def.falloff = BRZ_FALLOFF_NONE;
    def.damage = damage;
    def.impulse = impulse;
    brz_bomb made;
    assert_ok(world, brz_bomb_create(world, &def, &made));
    assert_ok(world, brz_bomb_explode(world, made));
}

static void cut(brz_world *world, float damage) {
    brz_blade_def def = brz_blade_def_default();
    def.pose.position = v3(-3, 0.5, 0);
    def.damage = damage;
    brz_blade blade;
    assert_ok(world, brz_blade_create(world, &def, &blade));
    assert_ok(world, brz_blade_set_pose(world, blade, pose_narrow(pose_at(v3(0, 0.5, 0)))));
    run_for(world, 0.05);
    assert_ok(world, brz_blade_destroy(world, blade));
}

static void each_tool_has_its_multiplier(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.motion = BRZ_MOTION_STATIC;
    def.call_multiplier = 0;
    def.gun_multiplier = 2;
    def.bomb_multiplier = 3;
    def.blade_multiplier = 5;
    brz_prop prop = new_prop(world, &def);
    assert_false(hurt(world, prop, 1e6F));
    shoot(world, 10, 0);
    assert_near(prop_state(world, prop).damage, 20, 1e-3);
    bomb(world, 10, 0);
    assert_near(prop_state(world, prop).damage, 50, 1e-3);
    cut(world, 4);
    assert_near(prop_state(world, prop).damage, 70, 1e-3);
    bomb(world, 100, 100);
    assert_int_equal(next_event(world, BRZ_EVENT_DEATH)->cause, BRZ_CAUSE_BOMB);
    assert_true(piece_body(world, prop, "left").velocity.x > 0.5);
    assert_true(piece_body(world, prop, "remain_01").velocity.x > 0.5);
}

static void a_killing_shot_is_shared_among_the_pieces_once(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    for (int is_static = 0; is_static < 2; is_static++) {
        def.motion = is_static ? BRZ_MOTION_STATIC : BRZ_MOTION_DYNAMIC;
        brz_prop prop = new_prop(world, &def);
        shoot(world, 101, 120);
        run_for(world, 1.0 / 60);
        assert_int_equal(next_event(world, BRZ_EVENT_DEATH)->cause, BRZ_CAUSE_GUN);
        assert_near_vector(momentum_of_pieces(world, prop), v3(120, 0, 0), 0.01);
        assert_near(piece_body(world, prop, "right").velocity.x, is_static ? 2 : 1.5, 1e-3);
        assert_ok(world, brz_prop_reset(world, prop));
        assert_ok(world, brz_prop_destroy(world, prop));
    }
}

static void pieces_get_its_velocity_and_the_outward_impulse(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.outward_impulse = 180;
    brz_prop prop = new_prop(world, &def);
    assert_ok(world,
              brz_body_set_velocity(world, prop_state(world, prop).body, v3(0, 0, 7), v3(0, 4, 0)));
    assert_ok(world,
              brz_prop_apply_damage(world, prop, 101, v3(0, 0, 0), (brz_dvec3){80, 0, 0}, NULL));
    double out = 3 * sqrt(0.5);
    assert_near_vector(piece_body(world, prop, "right").velocity, v3(1 + out, out, 6), 1e-3);
    assert_near_vector(piece_body(world, prop, "remain_01").velocity, v3(1, -3, 7), 1e-3);
    assert_near_vector(piece_body(world, prop, "remain").velocity, v3(1, 0, 7), 1e-3);
    assert_near_vector(piece_body(world, prop, "left").angular_velocity, v3(0, 4, 0), 1e-3);
}

static void a_fall_counts_once_at_any_step_rate_and_rest_is_harmless(void **state) {
    brz_world *world = *state;
    add_ground(world);
    brz_prop_def def = def_of(world, crate);
    def.pose.position.y = 2;
    def.collision_multiplier = 3;
    def.threshold = 5;
    for (int hertz = 30; hertz <= 240; hertz *= 2) {
        brz_prop prop = new_prop(world, &def);
        run_at(world, 2, hertz);
        assert_near(prop_state(world, prop).damage / (3 * TEST_GRAVITY * 2), 1, 0.12);
        assert_ok(world, brz_prop_destroy(world, prop));
    }
    def.pose.position.y = 4;
    brz_prop doomed = new_prop(world, &def);
    def.pose.position.x = 5;
    def.collision_multiplier = 0;
    brz_prop immune = new_prop(world, &def);
    run_for(world, 3);
    assert_int_equal(next_event(world, BRZ_EVENT_DEATH)->cause, BRZ_CAUSE_COLLISION);
    assert_near(prop_state(world, immune).damage, 0, 0);
    for (uint32_t i = 0; i < 4; i++) {
        assert_between(visual_bounds(world, piece_at(world, doomed, i).visual).low.y, -0.02, 1.5);
    }
}

static void what_kills_it_flies_on_and_momentum_is_kept(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.health = 5;
    brz_prop prop = new_prop(world, &def);
    brz_body ball = add_ball(world, v3(-2, 0.8, 0), 0.1, 20, v3(30, 0, 0));
    for (int step = 0; step < 10 && !prop_state(world, prop).is_dead; step++) {
        run_for(world, 1.0 / 60);
    }
    assert_true(prop_state(world, prop).is_dead);
    assert_between(body_state(world, ball).velocity.x, 15, 29.9);
    assert_near(20 * body_state(world, ball).velocity.x + momentum_of_pieces(world, prop).x, 600,
                1);
}

static void an_explosion_waits_falls_off_and_pushes(void **state) {
    brz_world *world = *state;
    brz_prop_def def = def_of(world, crate);
    def.motion = BRZ_MOTION_STATIC;
    const double places[] = {2, -4.5, 7};
    brz_prop near[3];
    for (int i = 0; i < 3; i++) {
        def.pose.position.x = places[i];
        near[i] = new_prop(world, &def);
    }
    brz_body box = add_box(world, v3(0, 0.5, 2), v3(0.5, 0.5, 0.5), 100);
    def.pose.position.x = 0;
    def.explosion_radius = 6;
    def.explosion_inner_radius = 2;
    def.explosion_damage = 60;
    def.explosion_impulse = 20;
    def.explosion_delay = 0.5F;
    new_dead_prop(world, &def);
    run_for(world, 29.0 / 60);
    assert_null(next_event(world, BRZ_EVENT_EXPLOSION));
    run_for(world, 1.0 / 60);
    assert_near_vector(next_event(world, BRZ_EVENT_EXPLOSION)->point, v3(0, 0.5, 0), 1e-4);
    assert_near(prop_state(world, near[0]).damage, 60, 0.01);
    assert_near(prop_state(world, near[1]).damage, 30, 0.5);
    assert_near(prop_state(world, near[2]).damage, 0, 0);
    /* A unit cube shows 1.5 square metres on average. */
    assert_near(body_state(world, box).velocity.z, 20 * 1.5 / 100, 0.01);
}

static void a_long_chain_goes_off_in_order(void **state) {
    brz_world *world = *state;
    const ArtNode barrel[] = {{"main", .half = {0.3, 0.5, 0.3}}, {0}};
    brz_prop_def def = def_of(world, barrel);
    def.motion = BRZ_MOTION_STATIC;
    def.explosion_radius = def.explosion_inner_radius = 1;
    enum { COUNT = 200 };
    brz_prop chain[COUNT];
    for (int i = COUNT; i-- > 0;) {
        def.pose.position.x = i;
        chain[i] = new_prop(world, &def);
    }
    assert_ok(world, brz_prop_kill(world, chain[0]));
    run_for(world, COUNT / 60.0);
    for (uint32_t i = 0; i < COUNT; i++) {
        const brz_event *event = next_event(world, BRZ_EVENT_EXPLOSION);
        assert_non_null(event);
        assert_int_equal(event->prop.bits, chain[i].bits);
        assert_int_equal(event->step, i);
    }
}

static void a_reset_takes_back_pieces_damage_and_fuse(void **state) {
    brz_world *world = *state;
    brz_rigid_def entity = brz_rigid_def_default();
    entity.demolition = BRZ_DEMOLITION_RUNTIME;
    entity.safe_time = 0;
    brz_prop_def def = def_of(world, crate);
    def.entity = &entity;
    def.pose.position = v3(3, 2, 1);
    def.explosion_radius = 3;
    def.explosion_delay = 1;
    brz_prop prop = new_prop(world, &def);
    assert_ok(world,
              brz_prop_apply_damage(world, prop, 30, v3(3, 2.5, 1), (brz_dvec3){160, 0, 0}, NULL));
    run_for(world, 0.5);
    assert_near(prop_state(world, prop).pose.position.x, 4, 0.01);
    assert_ok(world, brz_prop_kill(world, prop));
    assert_ok(world, brz_rigid_demolish(world, piece_named(world, prop, "remain_01").rigid, NULL));
    assert_true(brz_world_visual_count(world) > 10);
    assert_ok(world, brz_prop_reset(world, prop));
    run_for(world, 2);
    assert_int_equal(count_events(world, BRZ_EVENT_EXPLOSION), 0);
    assert_int_equal(brz_world_visual_count(world), 1);
    assert_int_equal(brz_world_rigid_count(world), 0);
    assert_near(prop_state(world, prop).damage, 0, 0);
    assert_near_vector(prop_state(world, prop).pose.position, v3(3, 2, 1), 1e-5);
    assert_true(body_state(world, prop_state(world, prop).body).in_world);
}

static void too_many_pieces_or_triangles_are_refused(void **state) {
    ArtNode nodes[13] = {{"main", .half = {1, 1, 1}}};
    for (int i = 1; i < 12; i++) {
        nodes[i] = (ArtNode){"chip", .half = {0.1, 0.1, 0.1}, i > 1 ? "generic=10000" : "entity"};
    }
    brz_prop_def def = def_of(*state, nodes);
    brz_prop prop;
    assert_fails(*state, brz_prop_create(*state, &def, &prop), BRZ_ERROR_LIMIT, "100,000");

    brz_model_node_def copy = brz_model_node_def_default();
    assert_ok(*state, brz_mesh_create_sphere(*state, 1, 0, &copy.mesh));
    def.model = model_of(*state, crate);
    for (uint32_t count = 0; count <= 5000000;
         count += view_of(*state, copy.mesh).index_count / 3) {
        assert_ok(*state, brz_model_add_node(*state, def.model, &copy, NULL));
    }
    assert_fails(*state, brz_prop_create(*state, &def, &prop), BRZ_ERROR_LIMIT, "5 million");
}

static void bad_settings_are_refused_by_name(void **state) {
    brz_world *world = *state;
    brz_prop prop;
    const brz_prop_def good = def_of(world, crate);
    brz_prop_def def = good;
    def.health = -1;
    assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_ARGUMENT, "health");
    def = good;
    def.explosion_inner_radius = 2;
    assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_ARGUMENT,
                 "explosion_inner_radius");
    def = good;
    def.dead_model_count = 1;
    assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_ARGUMENT, "dead_models");
    def = brz_prop_def_default();
    assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_HANDLE, "model");
    brz_rigid_def unstamped = {0};
    def = good;
    def.entity = &unstamped;
    assert_fails(world, brz_prop_create(world, &def, &prop), BRZ_ERROR_DEF, "brz_rigid_def");
    assert_int_equal(brz_world_visual_count(world), 0);
    prop = new_dead_prop(world, &good);
    assert_fails(world, brz_prop_set_pose(world, prop, good.pose), BRZ_ERROR_STATE, "dead");
    assert_fails(world, brz_model_set_property(world, good.model, 0, "a", "b"), BRZ_ERROR_STATE,
                 "in use");
    assert_ok(world, brz_prop_destroy(world, prop));
    assert_fails(world, brz_prop_kill(world, prop), BRZ_ERROR_HANDLE, "prop");
    assert_ok(world, brz_model_set_property(world, good.model, 0, "a", "b"));
}

static void a_kinematic_body_kills_a_row_of_props_that_stand(void **state) {
    brz_world *world = *state;
    const double rates[] = {30, 60, 240};
    brz_prop_def def = def_of(world, crate);
    def.motion = BRZ_MOTION_STATIC;
    def.health = 50;
    for (int i = 0; i < 3; i++) {
        brz_prop props[2];
        for (int k = 0; k < 2; k++) {
            def.pose.position = v3(1.1 * k, 0, 9.0 * i);
            props[k] = new_prop(world, &def);
        }
        brz_bullet_body_def train =
            body_def_at(box_shape(world, v3(0.1, 0.2, 0.2)), v3(-1, 0.8, 9.0 * i), 0);
        train.motion = BRZ_MOTION_KINEMATIC;
        brz_body body = add_body(world, &train);
        while (train.pose.position.x < 2) {
            train.pose.position.x += 90 / rates[i];
            assert_ok(world, brz_body_set_pose(world, body, train.pose));
            assert_ok(world, brz_bullet_step(world, 1 / rates[i]));
        }
        assert_true(prop_state(world, props[0]).is_dead && prop_state(world, props[1]).is_dead);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROP_TEST(it_dies_of_more_damage_than_its_health),
        PROP_TEST(each_tool_has_its_multiplier),
        PROP_TEST(a_killing_shot_is_shared_among_the_pieces_once),
        PROP_TEST(pieces_get_its_velocity_and_the_outward_impulse),
        PROP_TEST(a_fall_counts_once_at_any_step_rate_and_rest_is_harmless),
        PROP_TEST(what_kills_it_flies_on_and_momentum_is_kept),
        PROP_TEST(a_kinematic_body_kills_a_row_of_props_that_stand),
        PROP_TEST(an_explosion_waits_falls_off_and_pushes),
        PROP_TEST(a_long_chain_goes_off_in_order),
        PROP_TEST(a_reset_takes_back_pieces_damage_and_fuse),
        PROP_TEST(too_many_pieces_or_triangles_are_refused),
        PROP_TEST(bad_settings_are_refused_by_name),
    };
    return run_in_every_style(tests, COUNT_OF(tests));
}
