#include "structure/blocks.h"

static Plan cluster_plan(uint32_t x, uint32_t y, uint32_t z) {
    Plan plan = plan_of(x, y, z);
    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    return plan;
}

static Plan with_distance(Plan plan, float metres) {
    plan.cluster.distance_unit = BRZ_DISTANCE_METRES;
    plan.cluster.distance = metres;
    return plan;
}

static void assert_same_momenta(Motions after, Motions before, double share) {
    assert_near(after.mass, before.mass, 1e-5 * before.mass);
    assert_near_vector(after.momentum, before.momentum, share * v3_length(before.momentum));
    assert_near_vector(after.angular_momentum, before.angular_momentum,
                       share * v3_length(before.angular_momentum));
    assert_true(after.energy <= before.energy * (1 + 1e-4));
}

static void a_split_keeps_mass_and_both_momenta(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = with_distance(cluster_plan(11, 2, 1), 1.2F);
    plan.shard.velocity = v3(3, 1, -2);
    plan.shard.angular_velocity = v3(0.5, -1, 2);
    brz_structure beam = build(world, plan);
    Motions start = motions_of(world, beam);
    assert_int_equal(start.body_count, 1);
    assert_near(start.mass, 22 * CONCRETE_DENSITY, 0.1);
    assert_near_vector(shard_rigid(world, beam, 3).angular_velocity, v3(0.5, -1, 2), 1e-4);
    run_for(world, 0.5);
    Motions before = motions_of(world, beam);
    brz_rigid_state end = shard_rigid(world, beam, 10);
    assert_ok(world, brz_structure_demolish(world, beam, shard_rigid(world, beam, 3).centre));
    assert_int_equal(structure_state(world, beam).cluster_count, 2);
    assert_int_equal(count_phase(world, beam, BRZ_SHARD_LOOSE), 4);
    assert_same_momenta(motions_of(world, beam), before, 1e-4);
    assert_near_vector(shard_rigid(world, beam, 10).centre, end.centre, 1e-4);
    assert_near_vector(shard_rigid(world, beam, 10).velocity, end.velocity, 1e-3);
}

static void an_impact_breaks_it_locally_and_keeps_the_momenta(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = with_distance(cluster_plan(15, 15, 1), 0.5F);
    plan.grid.block = v3(0.2, 0.2, 0.2);
    brz_structure slab = build(world, plan);
    brz_body ball = add_ball(world, v3(1.5, 1.5, -1), 0.2, 300, v3(0, 0, 20));
    Motions before = motions_of(world, slab);
    add_motion(world, ball, &before);
    run_for(world, 0.1);
    Motions after = motions_of(world, slab);
    add_motion(world, ball, &after);
    assert_same_momenta(after, before, 0.005);
    assert_int_equal(count_phase(world, slab, BRZ_SHARD_LOOSE), 21);
    assert_between(body_state(world, ball).velocity.z, 10, 19.5);
    brz_event event = take_events(world).last[BRZ_EVENT_DEMOLITION];
    assert_int_equal(event.structure.bits, slab.bits);
    assert_int_equal(event.other.bits, ball.bits);
    assert_int_equal(event.piece_count, 21);
    assert_near(event.speed, 20, 0.01);
}

static bool breaks_under_ball(brz_world *world, Plan plan, double speed) {
    brz_structure slab = build(world, plan);
    brz_body ball = add_ball(world, v3(1.5, 1.5, -0.5), 0.3, 500, v3(0, 0, speed));
    run_for(world, 0.15);
    bool has_broken = structure_state(world, slab).broken_count > 0;
    assert_ok(world, brz_structure_destroy(world, slab));
    assert_ok(world, brz_bullet_body_destroy(world, ball));
    return has_broken;
}

static brz_bool sees_nothing(void *user, brz_dvec3 centre, double radius) {
    (void)user, (void)centre, (void)radius;
    return 0;
}

static void it_breaks_by_the_rules_of_its_first_shard(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = cluster_plan(3, 3, 1);
    assert_false(breaks_under_ball(world, plan, 6.4));
    assert_true(breaks_under_ball(world, plan, 7.6));
    Plan changed[5] = {plan, plan, plan, plan, plan};
    changed[0].shard.solidity = 2;
    changed[1].shard.min_size = 5;
    changed[2].shard.material = brz_material_preset(world, BRZ_PRESET_LIGHT_METAL);
    changed[3].structure.demolishable = 0;
    changed[4].shard.only_when_visible = 1;
    assert_ok(world, brz_world_set_visibility_test(world, sees_nothing, NULL));
    for (int i = 0; i < 5; i++) {
        assert_false(breaks_under_ball(world, changed[i], 10));
    }
}

static void a_new_cluster_is_safe_for_a_while(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = with_distance(cluster_plan(6, 3, 1), 0);
    plan.shard.safe_time = 1;
    brz_structure slab = build(world, plan);
    assert_ok(world, brz_structure_demolish(world, slab, v3(6, 3, 0)));
    for (uint32_t round = 0; round < 2; round++) {
        Vec3 target = shard_rigid(world, slab, 8).centre;
        brz_body ball = add_ball(world, v3_add(target, v3(0, 0, -1.5)), 0.3, 100, v3(0, 0, 15));
        run_for(world, 0.2);
        assert_int_equal(count_phase(world, slab, BRZ_SHARD_LOOSE), 1 + round);
        assert_ok(world, brz_bullet_body_destroy(world, ball));
        run_for(world, 1);
    }
}

static void a_ratio_is_of_the_first_size(void **state) {
    brz_world *world = *state;
    brz_structure beam = build(world, cluster_plan(40, 1, 1));
    for (uint32_t round = 0; round < 5; round++) {
        assert_ok(world, brz_structure_demolish(world, beam, v3(6.0 * round, 0.5, 0.5)));
        assert_int_equal(count_phase(world, beam, BRZ_SHARD_LOOSE), 6 * (round + 1));
    }
}

static uint32_t count_ring_clusters(brz_world *world, Plan plan) {
    brz_structure slab = build(world, plan);
    Vec3 point = v3(10.5, 10.5, 0.5);
    assert_ok(world, brz_structure_demolish(world, slab, point));
    brz_body rest = shard_state(world, slab, 0).body;
    for (uint32_t i = 0; i < 21 * 21; i++) {
        double away = v3_distance(shard_rigid(world, slab, i).centre, point);
        brz_shard_state shard = shard_state(world, slab, i);
        assert_int_equal(shard.phase == BRZ_SHARD_LOOSE, away < 2.1);
        assert_int_equal(shard.body.bits == rest.bits, away > 8.4);
    }
    uint32_t count = structure_state(world, slab).cluster_count - 1;
    brz_status again = brz_structure_demolish(world, slab, v3(15.5, 10.5, 0.5));
    assert_fails(world, again, plan.cluster.demolishable ? BRZ_OK : BRZ_ERROR_LIMIT,
                 plan.cluster.demolishable ? "" : "brz_cluster_def.demolishable");
    assert_ok(world, brz_structure_demolish(world, slab, v3(0, 0, 0)));
    assert_ok(world, brz_structure_destroy(world, slab));
    return count;
}

static void the_ring_beyond_the_shard_area_becomes_small_clusters(void **state) {
    Plan plan = with_distance(cluster_plan(21, 21, 1), 8.4F);
    plan.cluster.shard_area = 0.25F;
    uint32_t seen = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        plan.structure.seed = seed;
        seen |= 1U << count_ring_clusters(*state, plan);
    }
    assert_int_equal(seen, 1 << 3 | 1 << 4 | 1 << 5 | 1 << 6);
    plan.cluster.min_clusters = plan.cluster.max_clusters = 9;
    plan.cluster.demolishable = 0;
    assert_int_equal(count_ring_clusters(*state, plan), 9);
}

static void loose_shards_break_further_only_with_shard_demolition(void **state) {
    brz_world *world = *state;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 7;
    for (uint32_t i = 0; i < 4; i++) {
        Plan plan = cluster_plan(3, 1, 1);
        plan.cluster.shard_demolition = i % 2;
        plan.shard.demolition = i / 2 ? BRZ_DEMOLITION_RUNTIME : BRZ_DEMOLITION_NONE;
        plan.shard.fracture = &fracture;
        brz_structure beam = build(world, plan);
        assert_ok(world, brz_structure_demolish(world, beam, v3(0, 0, 0)));
        brz_status status = brz_rigid_demolish(world, shard_state(world, beam, 0).rigid, NULL);
        assert_int_equal(status == BRZ_OK, i % 2);
        assert_int_equal(shard_rigid(world, beam, 0).child_count, 7 * (i % 2));
    }
}

static void a_resting_cluster_of_two_loses_one(void **state) {
    brz_world *world = *state;
    add_floor(world);
    brz_structure pair = build(world, cluster_plan(1, 2, 1));
    run_for(world, 4);
    assert_near(shard_rigid(world, pair, 1).centre.y, 1.5, 0.005);
    destroy_shard(world, pair, 0);
    run_for(world, 2);
    brz_rigid_state left = shard_rigid(world, pair, 1);
    assert_near_vector(left.centre, v3(0.5, 0.5, 0.5), 0.05);
    assert_near(body_state(world, left.body).mass, CONCRETE_DENSITY, 0.01);
    assert_int_equal(structure_state(world, pair).cluster_count, 0);
}

static void a_fall_breaks_it_without_adding_energy(void **state) {
    brz_world *world = *state;
    add_floor(world);
    Plan plan = cluster_plan(6, 6, 3);
    plan.grid.block = v3(0.4, 0.4, 0.4);
    plan.cluster.distance = 0.3F;
    plan.shard.pose = pose_narrow((Pose){{0, 6, 0}, quat_normalize((Quat){0.1, 0, 0.2, 1})});
    brz_structure block = build(world, plan);
    double first = 0;
    for (int i = 0; i < 40; i++) {
        double energy = motions_of(world, block).energy;
        for (uint32_t k = 0; k < 108; k++) {
            brz_rigid_state shard = shard_rigid(world, block, k);
            energy += shard.mass * TEST_GRAVITY * shard.centre.y;
            assert_true(shard.centre.y > 0);
        }
        first = i == 0 ? energy : first;
        assert_true(energy <= first * 1.001);
        run_for(world, 0.05);
    }
    assert_between(count_phase(world, block, BRZ_SHARD_LOOSE), 3, 100);
}

static void a_gun_knocks_shards_out_of_it(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    Plan plan = cluster_plan(5, 1, 1);
    brz_structure plain = build(world, plan);
    plan.shard.pose.position.y = 5;
    plan.shard.use_damage = 1;
    plan.shard.max_damage = 150;
    brz_structure tough = build(world, plan);
    brz_gun gun;
    assert_ok(world, brz_gun_create(world, NULL, &gun));
    assert_ok(world, brz_gun_fire(world, gun, v3(2.5, 0.5, -5), v3(0, 0, 1), NULL));
    for (uint32_t shots = 1; shots <= 2; shots++) {
        assert_ok(world, brz_gun_fire(world, gun, v3(2.5, 5.5, -5), v3(0, 0, 1), NULL));
        step(world);
        assert_int_equal(structure_state(world, tough).cluster_count, shots);
    }
    assert_int_equal(structure_state(world, plain).cluster_count, 2);
    assert_near(motions_of(world, plain).momentum.z, 20, 0.01);
}

static void it_is_made_of_moving_rigids_and_follows_their_density(void **state) {
    brz_world *world = *state;
    turn_gravity_off(world);
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    brz_structure pair;
    assert_ok(world, brz_structure_create(world, &def, &pair));
    brz_rigid_def block = brz_rigid_def_default();
    block.velocity.z = 3;
    assert_ok(world, brz_structure_add(world, pair,
                                       add_block(world, block, v3(0, 0, 0), v3(1, 1, 1)), NULL));
    block.velocity.z = 0;
    block.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    assert_ok(world, brz_structure_add(world, pair,
                                       add_block(world, block, v3(1, 0, 0), v3(1, 1, 1)), NULL));
    Motions before = motions_of(world, pair);
    assert_ok(world, brz_structure_set_up(world, pair));
    assert_int_equal(motions_of(world, pair).body_count, 1);
    assert_near_vector(motions_of(world, pair).momentum, before.momentum, 0.01);
    assert_near_vector(motions_of(world, pair).angular_momentum, v3(0, 0, 0), 0.01);
    brz_material_def wood;
    assert_ok(world, brz_material_get_def(world, block.material, &wood));
    wood.density = 1600;
    assert_ok(world, brz_material_set_def(world, block.material, &wood));
    step(world);
    assert_near(motions_of(world, pair).mass, 4000, 0.01);
}

static void its_rubble_fades(void **state) {
    brz_world *world = *state;
    add_floor(world);
    Plan plan = with_distance(cluster_plan(9, 1, 1), 0);
    plan.shard.fade = BRZ_FADE_DESTROY;
    plan.shard.lifetime = 0.5F;
    plan.shard.lifetime_variation = 0.2F;
    plan.shard.fade_size = 4;
    brz_structure beam = build(world, plan);
    assert_ok(world, brz_structure_demolish(world, beam, v3(2.5, 0.5, 0.5)));
    run_for(world, 1);
    assert_int_equal(brz_world_visual_count(world), 6);
    assert_int_equal(structure_state(world, beam).cluster_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_split_keeps_mass_and_both_momenta),
        WORLD_TEST(an_impact_breaks_it_locally_and_keeps_the_momenta),
        WORLD_TEST(it_breaks_by_the_rules_of_its_first_shard),
        WORLD_TEST(a_new_cluster_is_safe_for_a_while),
        WORLD_TEST(a_ratio_is_of_the_first_size),
        WORLD_TEST(the_ring_beyond_the_shard_area_becomes_small_clusters),
        WORLD_TEST(loose_shards_break_further_only_with_shard_demolition),
        WORLD_TEST(a_resting_cluster_of_two_loses_one),
        WORLD_TEST(a_fall_breaks_it_without_adding_energy),
        WORLD_TEST(a_gun_knocks_shards_out_of_it),
        WORLD_TEST(it_is_made_of_moving_rigids_and_follows_their_density),
        WORLD_TEST(its_rubble_fades),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
