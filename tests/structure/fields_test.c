/* The fields of a Rigid's def on shards and clusters, and what the world does with their pieces. */
#include "structure/blocks.h"

#include <string.h>

static const double rates[] = {30, 60, 240};

static brz_body_state body_of_shard(brz_world *world, brz_structure structure, uint32_t index) {
    return body_state(world, shard_state(world, structure, index).body);
}

static Plan cluster_plan(uint32_t length) {
    Plan plan = plan_of(length, 1, 1);
    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    plan.shard = brz_rigid_def_default();
    return plan;
}

static void assert_warning(brz_world *world, const char *words) {
    Tally tally = take_events(world);
    assert_int_equal(tally.counts[BRZ_EVENT_WARNING], words != NULL);
    assert_true(!words || strstr(tally.warnings, words));
}

static void what_is_freed_from_a_structure_has_the_filter_of_pieces(void **state) {
    brz_world *world = *state;
    Plan plan = plan_of(1, 5, 1);
    plan.shard.group = 4;
    plan.shard.mask = 5;
    plan.shard.piece_group = 8;
    plan.shard.piece_mask = 3;
    brz_structure tower = build_standing(world, plan);
    assert_ok(world, brz_rigid_activate(world, shard_state(world, tower, 2).rigid));
    step(world);
    assert_int_equal(shard_state(world, tower, 4).phase, BRZ_SHARD_CLUSTERED);
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(body_of_shard(world, tower, i).group, i < 2 ? 4 : 8);
        assert_int_equal(body_of_shard(world, tower, i).mask, i < 2 ? 5 : 3);
    }
    assert_ok(world, brz_structure_reset(world, tower, BRZ_RESET_ALL));
    assert_int_equal(body_of_shard(world, tower, 2).group, 4);
}

static void a_cluster_takes_the_filter_of_pieces_only_once_it_has_broken(void **state) {
    brz_world *world = *state;
    Plan plan = cluster_plan(6);
    plan.shard.piece_group = 8;
    plan.shard.piece_mask = 3;
    brz_structure beam = build(world, plan);
    assert_int_equal(body_of_shard(world, beam, 0).group, 1);
    assert_ok(world, brz_structure_demolish(world, beam, v3(0.5, 0.5, 0.5)));
    assert_int_equal(body_of_shard(world, beam, 0).group, 8);
    assert_int_equal(body_of_shard(world, beam, 5).group, 8);
}

static bool is_solid_at(brz_world *world, double x, double y) {
    brz_gun_def def = brz_gun_def_default();
    def.impulse = 0;
    def.activates = 0;
    brz_gun gun;
    brz_shot shot;
    assert_ok(world, brz_gun_create(world, &def, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(x, y, -3), v3(0, 0, 1), &shot));
    return shot.has_hit;
}

/* In the first round it rides in a compound, and in the second it has a body of its own already. */
static void a_freed_shard_has_the_collider_of_pieces(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = plan_of(1, 2, 1);
    plan.shard.piece_collider = BRZ_COLLIDER_SPHERE;
    brz_structure tower = build_standing(world, plan);
    for (int round = 0; round < 2; round++) {
        assert_true(is_solid_at(world, 0.05, 1.95));
        assert_ok(world, brz_rigid_activate(world, shard_state(world, tower, 1).rigid));
        assert_false(is_solid_at(world, 0.05, 1.95));
        assert_true(is_solid_at(world, 0.05, 1.5));
        assert_ok(world, brz_structure_reset(world, tower, BRZ_RESET_ALL));
        assert_ok(world, brz_structure_clear(world, tower));
    }
}

static void dampening_slows_what_breaks_off_a_cluster(void **state) {
    brz_world *world = *state;
    Plan plan = cluster_plan(8);
    plan.shard.velocity.z = 8;
    plan.shard.dampening = 0.25F;
    plan.cluster.distance_unit = BRZ_DISTANCE_METRES;
    plan.cluster.distance = 3.2F;
    plan.cluster.shard_area = 0.4F;
    plan.cluster.min_clusters = plan.cluster.max_clusters = 1;
    brz_structure beam = build(world, plan);
    assert_ok(world, brz_structure_demolish(world, beam, v3(0.5, 0.5, 0.5)));
    assert_int_equal(structure_state(world, beam).cluster_count, 2);
    for (uint32_t i = 0; i < 8; i++) {
        assert_near(shard_rigid(world, beam, i).velocity.z, i < 4 ? 2 : 8, 1e-4);
    }
}

static void a_cluster_collects_damage_until_it_breaks(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    add_box(world, v3(0, -1.2, 0), v3(9, 1, 9), 0);
    Plan plan = cluster_plan(4);
    plan.shard.use_damage = plan.shard.collect_damage = 1;
    plan.shard.max_damage = 5;
    brz_structure beam = build(world, plan);
    for (int i = 0; i < 3; i++) {
        assert_ok(world, brz_structure_reset(world, beam, BRZ_RESET_ALL));
        run_at(world, 0.3, rates[i]);
        brz_body body = shard_state(world, beam, 0).body;
        brz_pose start = body_state(world, body).pose;
        for (int hit = 1; hit <= 3; hit++) {
            assert_ok(world, brz_body_set_pose(world, body, start));
            assert_ok(world, brz_body_set_velocity(world, body, v3(0, -2, 0), v3(0, 0, 0)));
            run_at(world, 0.2, rates[i]);
            Tally tally = take_events(world);
            assert_int_equal(tally.counts[BRZ_EVENT_DEMOLITION], hit == 3);
            assert_true(hit < 3 || tally.last[BRZ_EVENT_DEMOLITION].cause == BRZ_CAUSE_DAMAGE);
        }
    }
}

static void a_field_that_can_do_nothing_is_named(void **state) {
    brz_world *world = *state;
    Plan plan = cluster_plan(2);
    plan.shard.unyielding = 1;
    build(world, plan);
    assert_warning(world, "brz_rigid_def.unyielding has no effect");
    plan = cluster_plan(2);
    plan.shard.activation_offset = 1;
    build(world, plan);
    assert_warning(world, "brz_rigid_def.activation_offset has no effect");
    plan = plan_of(1, 2, 1);
    plan.shard.initialization = BRZ_INITIALIZATION_NEXT_STEP;
    build(world, plan);
    assert_warning(world, "brz_rigid_def.initialization has no effect");

    brz_rigid_def def = cube_def(world, v3(0, 9, 0));
    def.activate_by_impact = 1;
    def.simulation = BRZ_SIMULATION_INACTIVE;
    new_rigid(world, &def);
    assert_warning(world, NULL);
    def.simulation = BRZ_SIMULATION_STATIC;
    new_rigid(world, &def);
    assert_warning(world, "brz_rigid_def.activate_by_impact has no effect");
    assert_string_equal(brz_world_error(world), "");
}

static uint64_t loosened_by(brz_world *world, brz_structure wall, uint64_t seed, bool is_timed) {
    brz_collapse_def timed = brz_collapse_def_default();
    timed.kind = BRZ_COLLAPSE_RANDOM;
    timed.end = 0.25F;
    timed.duration = 0;
    timed.seed = seed;
    assert_ok(world, brz_structure_reset(world, wall, BRZ_RESET_ALL));
    assert_ok(world, is_timed ? brz_structure_start_collapse(world, wall, &timed)
                              : brz_structure_collapse_random(world, wall, 0.25F, seed));
    step(world);
    uint64_t loose = 0;
    for (uint32_t i = 0; i < 64; i++) {
        loose |= (uint64_t)(shard_state(world, wall, i).bond_count == 0) << i;
    }
    return loose;
}

static void each_seed_of_a_random_collapse_picks_its_own_shards(void **state) {
    brz_world *world = *state;
    brz_structure wall = build_standing(world, plan_of(4, 4, 4));
    uint64_t picks[3];
    for (uint64_t seed = 0; seed < 3; seed++) {
        picks[seed] = loosened_by(world, wall, seed, false);
        assert_int_equal(loosened_by(world, wall, seed, true), picks[seed]);
        assert_true(picks[seed] != 0 && (seed == 0 || picks[seed] != picks[seed - 1]));
    }
    assert_ok(world, brz_structure_reset(world, wall, BRZ_RESET_ALL));
    assert_ok(world, brz_structure_collapse_share(world, wall, BRZ_COLLAPSE_RANDOM, 0.25F));
    for (uint32_t i = 0; i < 64; i++) {
        assert_int_equal(shard_state(world, wall, i).bond_count == 0, picks[0] >> i & 1);
    }
    assert_fails(world, brz_structure_collapse_random(world, wall, 2, 1), BRZ_ERROR_ARGUMENT,
                 "share");
}

static void what_falls_out_of_the_worlds_bounds_ends_with_an_event(void **state) {
    brz_world *world = *state;
    brz_limits_def limits = brz_limits_def_default();
    limits.bounds_low = (brz_vec3){-50, -5, -50};
    limits.bounds_high = (brz_vec3){50, -9, 50};
    assert_fails(world, brz_world_set_limits(world, &limits), BRZ_ERROR_ARGUMENT, "bounds_high");
    limits.bounds_high.y = 50;
    assert_ok(world, brz_world_set_limits(world, &limits));
    Plan plan = plan_of(1, 4, 1);
    plan.shard.piece_group = 8;
    brz_structure tower = build_standing(world, plan);
    brz_rigid_def def = cube_def(world, v3(9, 0, 0));
    brz_rigid cube = new_rigid(world, &def);
    def.pose.position.x = 19;
    brz_rigid whole = new_rigid(world, &def);
    for (int i = 0; i < 3; i++) {
        assert_ok(world, brz_rigid_demolish(world, cube, NULL));
        assert_ok(world, brz_rigid_activate(world, shard_state(world, tower, 1).rigid));
        run_at(world, 0.9, rates[i]);
        assert_int_equal(take_events(world).counts[BRZ_EVENT_FADE], 0);
        run_at(world, 0.5, rates[i]);
        Tally tally = take_events(world);
        assert_int_equal(tally.counts[BRZ_EVENT_FADE], 15 + 3);
        assert_int_equal(tally.last[BRZ_EVENT_FADE].cause, BRZ_CAUSE_BOUNDS);
        assert_int_equal(counters_of(world).live_pieces, 0);
        assert_int_equal(structure_state(world, tower).cluster_count, 0);
        assert_int_equal(rigid_state(world, whole).phase, BRZ_RIGID_WHOLE);
        assert_ok(world, brz_rigid_reset(world, cube, BRZ_RESET_ALL));
        assert_ok(world, brz_structure_reset(world, tower, BRZ_RESET_ALL));
    }
}

static void pieces_that_would_fall_through_the_floor_are_warned_of(void **state) {
    brz_world *world = *state;
    add_floor(world);
    for (uint32_t mask = 1; mask <= 3; mask += 2) {
        const char *warning = mask == 1 ? "piece_group and piece_mask" : NULL;
        brz_rigid_def def = cube_def(world, v3(9.0 * mask, 0.5, 0));
        def.piece_group = 8;
        def.piece_mask = mask;
        assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), NULL));
        assert_warning(world, warning);

        def.pose.position.z = 9;
        def.demolition = BRZ_DEMOLITION_LOCAL;
        Vec3 top = v3(9.0 * mask, 1, 9);
        assert_ok(world, brz_rigid_demolish_region(world, new_rigid(world, &def), top, 0.3F));
        assert_warning(world, warning);

        Plan plan = plan_of(1, 3, 1);
        plan.shard.piece_group = 8;
        plan.shard.piece_mask = mask;
        brz_structure tower = build_standing(world, plan);
        assert_ok(world, brz_structure_collapse_share(world, tower, BRZ_COLLAPSE_AREA, 1));
        assert_warning(world, warning);
        assert_ok(world, brz_structure_destroy(world, tower));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(what_is_freed_from_a_structure_has_the_filter_of_pieces),
        WORLD_TEST(a_cluster_takes_the_filter_of_pieces_only_once_it_has_broken),
        WORLD_TEST(a_freed_shard_has_the_collider_of_pieces),
        WORLD_TEST(dampening_slows_what_breaks_off_a_cluster),
        WORLD_TEST(a_cluster_collects_damage_until_it_breaks),
        WORLD_TEST(a_field_that_can_do_nothing_is_named),
        WORLD_TEST(each_seed_of_a_random_collapse_picks_its_own_shards),
        WORLD_TEST(what_falls_out_of_the_worlds_bounds_ends_with_an_event),
        WORLD_TEST(pieces_that_would_fall_through_the_floor_are_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
