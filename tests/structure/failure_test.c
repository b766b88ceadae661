/* Cracks, hinges, and stress in what falls and on ground that moves. */
#include "structure/blocks.h"
#include "support/snapshots.h"

#include <stdlib.h>

static brz_stress_def unsound(void) {
    brz_stress_def def = brz_stress_def_default();
    def.sound_margin = 0;
    return def;
}

static Plan plan_with(uint32_t x, uint32_t y, uint32_t z, Vec3 block, const brz_stress_def *stress,
                      brz_material material) {
    Plan plan = plan_of(x, y, z);
    plan.grid.block = block;
    plan.structure.stress = stress;
    plan.shard.material = material;
    return plan;
}

static brz_structure build_cantilever(brz_world *world, Plan plan) {
    brz_structure beam = build(world, plan);
    add_zone(world, beam, plan.shard.pose.position, v3(plan.grid.block.x / 2, 100, 100));
    return beam;
}

static void solve(brz_world *world, brz_structure structure) {
    int steps = 0;
    do {
        step(world);
        assert_in_range(++steps, 1, 600);
    } while (structure_state(world, structure).is_solving);
}

static uint32_t count_bonds(brz_world *world, brz_structure structure, brz_bond_condition which) {
    uint32_t count = 0;
    for (uint32_t i = structure_state(world, structure).bond_count; i-- > 0;) {
        count += bond_state(world, structure, i).condition == which;
    }
    return count;
}

static brz_material dry_stone(brz_world *world) {
    brz_material_def def = brz_material_def_default();
    def.tension_strength = def.shear_strength = 0;
    brz_material material;
    assert_ok(world, brz_material_create(world, &def, &material));
    return material;
}

static void add_voussoir(brz_world *world, brz_model model, double from, double to, double inner,
                         double outer) {
    brz_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        double radius = i & 1 ? outer : inner;
        double angle = i & 2 ? to : from;
        corners[i] = v3_narrow(v3(radius * cos(angle), radius * sin(angle), i >= 4));
    }
    brz_model_node_def node = brz_model_node_def_default();
    assert_ok(world, brz_mesh_create_hull(world, corners, 8, 0, &node.mesh));
    assert_ok(world, brz_model_add_node(world, model, &node, &(uint32_t){0}));
    assert_ok(world, brz_mesh_destroy(world, node.mesh));
}

static bool arch_stands(brz_world *world, double ratio, int count, brz_stress_model stress_model) {
    const double radius = 4;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.material = dry_stone(world);
    assert_ok(world, brz_model_create(world, NULL, &shards.model));
    for (int i = -1; i <= count; i++) {
        add_voussoir(world, shards.model, PI * i / count, PI * (i + 1) / count,
                     radius * (1 - ratio / 2), radius * (1 + ratio / 2));
    }
    brz_stress_def stress = unsound();
    stress.model = stress_model;
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.bonding = BRZ_BONDING_MESH;
    def.stress = &stress;
    brz_structure arch;
    assert_ok(world, brz_structure_create(world, &def, &arch));
    add_zone(world, arch, v3(0, -1.05, 0), v3(10, 1, 10));
    solve(world, arch);
    brz_structure_state state = structure_state(world, arch);
    assert_int_equal(state.bond_count, count + 1);
    assert_ok(world, brz_structure_destroy(world, arch));
    assert_ok(world, brz_model_destroy(world, shards.model));
    return state.integrity == 1;
}

/* Milankovitch's limit for a semicircle is a thickness of 0.107 of the mean radius. */
static void a_dry_arch_stands_if_it_is_thick_enough(void **state) {
    for (int count = 12; count <= 48; count = 2 * count - 3) {
        assert_true(arch_stands(*state, 0.107 * 1.1, count, BRZ_STRESS_FULL));
        assert_false(arch_stands(*state, 0.107 * 0.9, count, BRZ_STRESS_FULL));
    }
    assert_true(arch_stands(*state, 0.3, 20, BRZ_STRESS_FULL));
    assert_false(arch_stands(*state, 0.15, 20, BRZ_STRESS_LINEAR));
}

static void a_dry_joint_slides_when_friction_no_longer_holds_it(void **state) {
    brz_world *world = *state;
    brz_stress_def stress = unsound();
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        double slope = 0.8 * (is_steep ? 1.1 : 0.9);
        assert_ok(world, brz_bullet_set_gravity(world, v3(slope * 8, -8, 0)));
        brz_structure pair =
            build_standing(world, plan_with(1, 2, 1, v3(2, 0.5, 2), &stress, dry_stone(world)));
        solve(world, pair);
        assert_int_equal(bond_state(world, pair, 0).condition,
                         is_steep ? BRZ_BOND_PARTED : BRZ_BOND_CRACKED);
        assert_ok(world, brz_structure_destroy(world, pair));
    }
}

/* A steel bar whose root moment, rho g b h L^2 / 2, is this share of its plastic one, f b h^2 / 4.
 * Its anchor is a block long. */
static brz_structure steel_bar(brz_world *world, double share, uint32_t layers) {
    static brz_stress_def stress;
    stress = unsound();
    const double length = 4;
    const double depth = 0.2;
    Plan plan = plan_with(17, layers, 1, v3(length / 16, depth / layers, 0.2), &stress,
                          brz_material_preset(world, BRZ_PRESET_HEAVY_METAL));
    plan.structure.strength_multiplier =
        (float)(2 * 7850 * TEST_GRAVITY * length * length / depth / 400e6 / share);
    return build_cantilever(world, plan);
}

static void a_ductile_cantilever_carries_its_plastic_moment(void **state) {
    brz_world *world = *state;
    for (uint32_t layers = 1; layers <= 4; layers++) {
        brz_structure bar = steel_bar(world, 0.92, layers);
        solve(world, bar);
        assert_int_equal(structure_state(world, bar).broken_count, 0);
        assert_true(count_bonds(world, bar, BRZ_BOND_YIELDED) > 0);
        assert_ok(world, brz_structure_destroy(world, bar));
        bar = steel_bar(world, 1.08, layers);
        solve(world, bar);
        assert_true(count_bonds(world, bar, BRZ_BOND_HINGED) > 0);
        assert_ok(world, brz_structure_destroy(world, bar));
    }
}

static double droop_of(brz_world *world, brz_structure bar) {
    Vec3 tip = shard_rigid(world, bar, 16).centre;
    return atan2(0.1 - tip.y, tip.x - 0.25);
}

/* It stops where the work of its weight, M sin a, has gone into the hinge, Mp a. */
static void a_hinge_sags_until_it_has_spent_the_fall_or_tears(void **state) {
    brz_world *world = *state;
    brz_structure bar = steel_bar(world, 1.15, 1);
    run_for(world, 5);
    assert_int_equal(count_bonds(world, bar, BRZ_BOND_HINGED), 1);
    assert_between(droop_of(world, bar), 0.5, 1.1 * 0.9);
    assert_near(v3_length(shard_rigid(world, bar, 16).velocity), 0, 0.02);
    assert_ok(world, brz_structure_destroy(world, bar));
    bar = steel_bar(world, 3, 1);
    run_for(world, 0.4);
    assert_true(count_bonds(world, bar, BRZ_BOND_HINGED) > 0);
    run_for(world, 3);
    assert_true(shard_rigid(world, bar, 16).centre.y < -10);
}

static void a_hinge_goes_on_from_a_snapshot_and_ends_with_a_reset(void **state) {
    brz_world *world = *state;
    brz_structure bar = steel_bar(world, 1.15, 1);
    run_for(world, 0.5);
    Saved saved = save_world(world);
    run_for(world, 3);
    double droop = droop_of(world, bar);
    load_world(world, saved);
    assert_saves_as(world, saved);
    free(saved.bytes);
    assert_true(droop_of(world, bar) < droop / 2);
    run_for(world, 3);
    assert_near(droop_of(world, bar), droop, 0.03);
    assert_ok(world, brz_structure_reset(world, bar, 0));
    assert_int_equal(count_bonds(world, bar, BRZ_BOND_WHOLE), 16);
}

static void count_line(void *count, brz_dvec3 from, brz_dvec3 to, brz_vec3 color) {
    (void)color;
    assert_between(v3_distance(from, to), 0, 0.5);
    ++*(int *)count;
}

static void bars_show_at_a_break_in_reinforced_concrete(void **state) {
    brz_world *world = *state;
    const brz_preset presets[] = {BRZ_PRESET_CONCRETE, BRZ_PRESET_REINFORCED_CONCRETE};
    for (int i = 0; i < 2; i++) {
        brz_structure pair =
            build_cantilever(world, plan_with(2, 1, 1, v3(1, 0.9, 1.2), NULL,
                                              brz_material_preset(world, presets[i])));
        int count = 0;
        step(world);
        assert_ok(world, brz_world_draw_structures(world, BRZ_DRAW_BARS, count_line, &count));
        assert_int_equal(count, 0);
        assert_ok(world, brz_structure_break_bond(world, pair, 0));
        run_for(world, 0.5);
        assert_ok(world, brz_world_draw_structures(world, BRZ_DRAW_BARS, count_line, &count));
        assert_int_equal(count, i * 3 * 4 * 4); /* each bar is two stubs with a kink */
        assert_ok(world, brz_structure_destroy(world, pair));
    }
}

static void what_is_sound_as_built_stands_and_still_answers_to_damage(void **state) {
    brz_world *world = *state;
    brz_stress_def stress = brz_stress_def_default();
    brz_material brick = brz_material_preset(world, BRZ_PRESET_BRICK);
    brz_structure beam =
        build_cantilever(world, plan_with(12, 2, 1, v3(0.5, 0.2, 0.4), &stress, brick));
    for (int life = 0; life < 2; life++) {
        solve(world, beam);
        assert_int_equal(structure_state(world, beam).broken_count, 0);
        assert_near(structure_state(world, beam).worst_load, 0.5, 0.01);
        assert_true(bond_state(world, beam, bond_between(world, beam, 12, 13)).strengthening > 10);
        assert_near(bond_state(world, beam, bond_between(world, beam, 10, 11)).strengthening, 1, 0);
        assert_ok(world, brz_structure_break_bond(world, beam, bond_between(world, beam, 13, 14)));
        solve(world, beam);
        assert_true(structure_state(world, beam).integrity < 0.3);
        assert_ok(world, brz_structure_reset(world, beam, 0));
    }
}

static void a_part_that_floats_just_clear_is_bonded_if_it_is_to_be_sound(void **state) {
    brz_world *world = *state;
    for (int is_sound = 0; is_sound < 2; is_sound++) {
        brz_stress_def stress = is_sound ? brz_stress_def_default() : unsound();
        brz_rigid_def shards = brz_rigid_def_default();
        shards.model = new_model(world);
        const double places[] = {0, 1.1, 2.2, 9};
        for (int i = 0; i < 4; i++) {
            add_box_node(world, shards.model, "", BRZ_NODE_NONE, v3(places[i], 0, 0), v3(1, 1, 1));
        }
        brz_structure_def def = brz_structure_def_default();
        def.shards = &shards;
        def.stress = &stress;
        brz_structure row;
        assert_ok(world, brz_structure_create(world, &def, &row));
        add_zone(world, row, v3(0, 0, 0), v3(0.1, 0.1, 0.1));
        solve(world, row);
        assert_int_equal(structure_state(world, row).standing_count, is_sound ? 3 : 1);
        assert_ok(world, brz_structure_destroy(world, row));
    }
}

static bool is_tube(uint32_t x, uint32_t y, uint32_t z) {
    (void)y;
    return x % 25 == 0 || z % 25 == 0;
}

static void a_tower_of_5000_blocks_that_is_cut_nearly_through_falls_within_a_second(void **state) {
    brz_world *world = *state;
    brz_stress_def stress = unsound();
    for (int model = 0; model < 2; model++) {
        stress.model = (brz_stress_model)model;
        Plan plan = plan_with(26, 50, 26, v3(0.45, 0.5, 0.45), &stress, (brz_material){0});
        plan.has_block = is_tube;
        brz_structure tower = build_standing(world, plan);
        for (uint32_t i = 0; i < 5000; i++) {
            Vec3 centre = shard_rigid(world, tower, i).centre;
            if (centre.y > 1 && centre.y < 2 && centre.x > 1.8) {
                destroy_shard(world, tower, i);
            }
        }
        for (int i = 0; i < 30 && structure_state(world, tower).integrity > 0.5; i++) {
            run_at(world, 1.0 / 30, 30);
        }
        assert_true(structure_state(world, tower).integrity < 0.1);
        assert_ok(world, brz_structure_destroy(world, tower));
        take_events(world);
    }
}

/* Of concrete 0.2 m deep, on a trestle under its middle: 3 rho g L^2 / (4 h) reaches 3 MPa at 5.8
 * m. */
static bool lies_whole(brz_world *world, double length, const brz_stress_def *stress) {
    Plan plan = plan_with(20, 1, 1, v3(length / 20, 0.2, 0.5), stress, (brz_material){0});
    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    plan.shard.pose.position = v3(-length / 2, 0, -0.25);
    brz_body trestle = add_box(world, v3(0, -0.5, 0), v3(0.02, 0.5, 1), 0);
    brz_structure slab = build(world, plan);
    run_for(world, 0.5);
    bool is_whole = structure_state(world, slab).broken_count == 0;
    assert_true(is_whole || bond_state(world, slab, bond_between(world, slab, 9, 10)).is_broken);
    assert_ok(world, brz_structure_destroy(world, slab));
    assert_ok(world, brz_bullet_body_destroy(world, trestle));
    return is_whole;
}

static void a_cluster_that_lies_across_something_breaks_as_a_beam(void **state) {
    brz_stress_def stress = brz_stress_def_default();
    assert_true(lies_whole(*state, 5.8 * 0.9, &stress));
    assert_false(lies_whole(*state, 5.8 * 1.1, &stress));
    assert_true(lies_whole(*state, 5.8 * 1.1, NULL));
}

static bool is_ladder(uint32_t x, uint32_t y, uint32_t z) {
    (void)z;
    return y % 8 == 0 || x % 40 == 0;
}

/* A frame 8 m long lies on its ends. As one deep section it would be far from failing, but
 * each rail bends alone: at its ends, rho g L^2 / (2 h) is 3.6 MPa, less what the posts give. */
static void a_fallen_frame_fails_where_its_members_bend(void **state) {
    brz_world *world = *state;
    brz_stress_def stress = brz_stress_def_default();
    add_box(world, v3(0.1, -0.5, 0), v3(0.1, 0.5, 2), 0);
    add_box(world, v3(8.1, -0.5, 0), v3(0.1, 0.5, 2), 0);
    for (int is_weak = 0; is_weak < 2; is_weak++) {
        Plan plan = plan_with(41, 9, 1, v3(0.2, 0.2, 1), &stress, (brz_material){0});
        plan.has_block = is_ladder;
        plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
        plan.structure.strength_multiplier = is_weak ? 0.7F : 1.5F;
        brz_structure frame = build(world, plan);
        run_for(world, 0.5);
        assert_int_equal(structure_state(world, frame).broken_count > 0, is_weak);
        assert_ok(world, brz_structure_destroy(world, frame));
    }
}

/* The moment in a rod that falls about its foot is greatest a third of the way up. */
static void a_chimney_breaks_in_the_air_as_it_topples(void **state) {
    brz_world *world = *state;
    add_box(world, v3(0, -0.5, 0), v3(100, 0.5, 100), 0);
    brz_stress_def stress = brz_stress_def_default();
    Plan plan = plan_with(1, 30, 1, v3(1, 1, 1), &stress, (brz_material){0});
    plan.structure.kind = BRZ_STRUCTURE_CLUSTER;
    plan.shard.pose = pose_narrow((Pose){{0, sin(0.2), 0}, {0, 0, -sin(0.1), cos(0.1)}});
    brz_structure chimney = build(world, plan);
    for (int i = 0; i < 600 && shard_rigid(world, chimney, 29).centre.y > 10; i++) {
        step(world);
    }
    uint32_t highest = 28;
    while (highest > 0 && !bond_state(world, chimney, highest).is_broken) {
        highest--;
    }
    assert_in_range(highest, 7, 16);
}

static bool rocks(brz_world *world, double acceleration) {
    brz_body ground = add_box(world, v3(0, -5, 0), v3(1, 1, 1), 1e6);
    brz_stress_def stress = unsound();
    Plan plan = plan_with(1, 2, 1, v3(0.6, 2, 0.6), &stress, dry_stone(world));
    plan.structure.ground = ground;
    brz_structure pair = build_standing(world, plan);
    for (int i = 0; i < 30; i++) {
        Vec3 push = v3(acceleration * 1e6 / 60, TEST_GRAVITY * 1e6 / 60, 0);
        assert_ok(world, brz_body_apply_impulse(world, ground, push,
                                                body_state(world, ground).pose.position));
        step(world);
    }
    Vec3 moved = body_state(world, ground).pose.position;
    assert_near(moved.x, acceleration / 8, 0.05 * acceleration / 8);
    assert_near_vector(shard_rigid(world, pair, 0).centre, v3_add(moved, v3(0.3, 6, 0.3)), 1e-3);
    bool is_free = structure_state(world, pair).integrity < 1;
    assert_ok(world, brz_structure_destroy(world, pair));
    assert_ok(world, brz_bullet_body_destroy(world, ground));
    return is_free;
}

static void a_free_block_rocks_at_g_times_its_width_over_its_height(void **state) {
    assert_false(rocks(*state, 0.95 * TEST_GRAVITY * 0.6 / 2));
    assert_true(rocks(*state, 1.05 * TEST_GRAVITY * 0.6 / 2));
}

static void bad_settings_are_refused_by_name(void **state) {
    brz_world *world = *state;
    brz_stress_def stress = brz_stress_def_default();
    brz_structure_def def = brz_structure_def_default();
    def.stress = &stress;
    brz_structure structure;
    stress.sound_margin = 0.5F;
    assert_fails(world, brz_structure_create(world, &def, &structure), BRZ_ERROR_ARGUMENT,
                 "sound_margin");
    stress = unsound();
    def.ground.bits = 12345;
    assert_fails(world, brz_structure_create(world, &def, &structure), BRZ_ERROR_HANDLE, "ground");
    def.kind = BRZ_STRUCTURE_CLUSTER;
    assert_fails(world, brz_structure_create(world, &def, &structure), BRZ_ERROR_ARGUMENT,
                 "ground");
    def.ground.bits = 0;
    stress.model = BRZ_STRESS_LINEAR;
    assert_fails(world, brz_structure_create(world, &def, &structure), BRZ_ERROR_ARGUMENT,
                 "LINEAR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_dry_arch_stands_if_it_is_thick_enough),
        WORLD_TEST(a_dry_joint_slides_when_friction_no_longer_holds_it),
        WORLD_TEST(a_ductile_cantilever_carries_its_plastic_moment),
        WORLD_TEST(a_hinge_sags_until_it_has_spent_the_fall_or_tears),
        WORLD_TEST(a_hinge_goes_on_from_a_snapshot_and_ends_with_a_reset),
        WORLD_TEST(bars_show_at_a_break_in_reinforced_concrete),
        WORLD_TEST(what_is_sound_as_built_stands_and_still_answers_to_damage),
        WORLD_TEST(a_part_that_floats_just_clear_is_bonded_if_it_is_to_be_sound),
        WORLD_TEST(a_tower_of_5000_blocks_that_is_cut_nearly_through_falls_within_a_second),
        WORLD_TEST(a_cluster_that_lies_across_something_breaks_as_a_beam),
        WORLD_TEST(a_fallen_frame_fails_where_its_members_bend),
        WORLD_TEST(a_chimney_breaks_in_the_air_as_it_topples),
        WORLD_TEST(a_free_block_rocks_at_g_times_its_width_over_its_height),
        WORLD_TEST(bad_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
