#include "structure/blocks.h"
#include "support/shapes.h"

static uint32_t count_bonds(brz_world *world, Plan plan) {
    brz_structure structure = build_standing(world, plan);
    uint32_t count = structure_state(world, structure).bond_count;
    assert_ok(world, brz_structure_destroy(world, structure));
    return count;
}

static void boxes_bond_at_edges_too_and_meshes_only_at_faces(void **state) {
    Plan plan = plan_of(4, 3, 1);
    assert_int_equal(count_bonds(*state, plan), 3 * 3 + 4 * 2);
    plan.structure.bonding = BRZ_BONDING_BOX;
    assert_int_equal(count_bonds(*state, plan), 17 + 2 * 3 * 2);
    plan.structure.bonding = BRZ_BONDING_BOX_AND_MESH;
    assert_int_equal(count_bonds(*state, plan), 29);
    plan.structure.min_area = 0.1F;
    assert_int_equal(count_bonds(*state, plan), 17);
}

/* Joins two Rigids, of which the first is unyielding. */
static brz_structure join(brz_world *world, brz_structure_def def, brz_rigid_def first,
                          brz_rigid_def second) {
    brz_structure structure;
    brz_rigid rigids[2];
    first.unyielding = 1;
    assert_ok(world, brz_rigid_create(world, &first, &rigids[0]));
    assert_ok(world, brz_rigid_create(world, &second, &rigids[1]));
    assert_ok(world, brz_structure_create(world, &def, &structure));
    assert_ok(world, brz_structure_add(world, structure, rigids[0], NULL));
    assert_ok(world, brz_structure_add(world, structure, rigids[1], NULL));
    assert_ok(world, brz_structure_set_up(world, structure));
    return structure;
}

static brz_rigid_def placed(brz_mesh mesh, Pose pose) {
    brz_rigid_def def = shard_def();
    def.mesh = mesh;
    def.pose = pose_narrow(pose);
    return def;
}

static void a_running_bond_has_exact_areas_in_any_pose(void **state) {
    brz_world *world = *state;
    brz_mesh brick = shape_box(world, 0.2F, 0.05F, 0.1F);
    Pose place = {{300, -20, 7}, quat_normalize((Quat){0.3, -0.5, 0.2, 0.7})};
    brz_rigid_def upper = placed(brick, pose_mul(place, pose_at(v3(0.25, 0.1, 0.03))));
    upper.scale.z = -1;
    brz_structure structure = join(world, brz_structure_def_default(), placed(brick, place), upper);
    brz_bond_state bond = bond_state(world, structure, 0);
    assert_near(bond.area, 0.15 * 0.17, 2e-5);
    assert_near_vector(bond.centre, pose_apply(place, v3(0.125, 0.05, 0.015)), 1e-4);
    assert_near_vector(bond.normal, quat_rotate(place.rotation, v3(0, 1, 0)), 1e-5);
}

static void the_mesh_gives_the_area_that_the_box_only_estimates(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    Pose turned = {{0, 1, 0}, {0, sin(PI / 8), 0, cos(PI / 8)}};
    brz_structure_def def = brz_structure_def_default();
    const double octagon = 2 * (sqrt(2) - 1);
    const double areas[] = {[BRZ_BONDING_BOX_AND_MESH] = octagon, 1, octagon};
    for (int i = 0; i < 3; i++) {
        def.bonding = (brz_bonding)i;
        brz_structure structure =
            join(world, def, placed(cube, pose_identity()), placed(cube, turned));
        assert_near(bond_state(world, structure, 0).area, areas[i], 1e-6);
    }
}

static void a_face_with_holes_counts_without_them(void **state) {
    brz_world *world = *state;
    brz_rigid_def plate = placed(shape_box(world, 2, 2, 0.05F), pose_at(v3(0, 0, -0.05)));
    brz_structure structure = join(world, brz_structure_def_default(), plate,
                                   placed(shape_ladder(world, 3), pose_identity()));
    assert_near(bond_state(world, structure, 0).area, 2 * 0.1 * 0.7 + 3 * 0.3 * 0.1, 1e-6);
}

static void expand_reaches_across_a_gap(void **state) {
    brz_world *world = *state;
    brz_mesh cube = shape_box(world, 0.5F, 0.5F, 0.5F);
    brz_structure_def def = brz_structure_def_default();
    for (uint32_t i = 0; i < 6; i++) {
        def.bonding = (brz_bonding)(i / 2);
        def.expand = i % 2 ? 0.006F : 0.004F;
        brz_structure structure =
            join(world, def, placed(cube, pose_identity()), placed(cube, pose_at(v3(1.01, 0, 0))));
        assert_int_equal(structure_state(world, structure).bond_count, i % 2);
    }
}

static void a_small_shard_gets_no_bonds(void **state) {
    brz_world *world = *state;
    brz_rigid_def large = placed(shape_box(world, 1, 1, 1), pose_identity());
    brz_rigid_def small = placed(shape_box(world, 0.1F, 0.1F, 0.1F), pose_at(v3(0, 1.1, 0)));
    brz_structure_def def = brz_structure_def_default();
    def.min_size = 0.34F;
    assert_int_equal(structure_state(world, join(world, def, large, small)).bond_count, 1);
    def.min_size = 0.35F;
    brz_structure_state after = structure_state(world, join(world, def, large, small));
    assert_int_equal(after.bond_count, 0);
    assert_int_equal(after.standing_count, 1);
}

/* Differs between two sets of bonds, even if they are equally many. */
static uint64_t sum_up_bonds(brz_world *world, Plan plan) {
    brz_structure structure = build_standing(world, plan);
    uint64_t sum = 0;
    for (uint32_t i = structure_state(world, structure).bond_count; i-- > 0;) {
        brz_bond_state bond = bond_state(world, structure, i);
        sum += (uint64_t)bond.first * bond.second;
    }
    return sum;
}

static void a_share_of_the_bonds_is_dropped_by_the_seed(void **state) {
    Plan plan = plan_of(20, 20, 1);
    plan.structure.dropped_share = 0.25F;
    assert_near(count_bonds(*state, plan), 0.75 * 760, 40);
    uint64_t kept = sum_up_bonds(*state, plan);
    assert_int_equal(sum_up_bonds(*state, plan), kept);
    plan.structure.seed = 1;
    assert_int_not_equal(sum_up_bonds(*state, plan), kept);
    plan.structure.dropped_share = 1;
    assert_int_equal(count_bonds(*state, plan), 0);
}

static brz_structure cluster_of(brz_world *world, brz_structure_def def, brz_rigid_def shards) {
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.shards = &shards;
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, &def, &structure));
    return structure;
}

static void assert_same_bonds(brz_world *world, brz_structure known, brz_structure found) {
    uint32_t count = structure_state(world, known).bond_count;
    assert_true(count > 100);
    assert_near(structure_state(world, found).bond_count, count, 0.02 * count);
    for (uint32_t i = 0; i < count; i++) {
        brz_bond_state a = bond_state(world, known, i);
        if (a.area > 1e-3) {
            brz_bond_state b =
                bond_state(world, found, bond_between(world, found, a.first, a.second));
            assert_near(b.area, a.area, 1e-5);
            assert_near_vector(b.centre, a.centre, 1e-3);
            assert_near_vector(b.normal, a.normal, 1e-3);
        }
    }
}

/* The fracture kernel works its areas out in another way altogether. */
static void the_search_agrees_with_the_bonds_of_a_fracture(void **state) {
    brz_world *world = *state;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 40;
    brz_mesh mesh = shape_hollow_box(world, 1, 0.4F);
    brz_pieces pieces;
    brz_model baked;
    assert_ok(world, brz_mesh_fracture(world, mesh, &fracture, &pieces));
    assert_ok(world, brz_model_create_from_pieces(world, pieces, (brz_model){0}, &baked));
    for (int source = 0; source < 3; source++) {
        brz_structure_def def = brz_structure_def_default();
        brz_rigid_def shards = brz_rigid_def_default();
        shards.pose = pose_narrow((Pose){{5, 6, 7}, quat_normalize((Quat){1, 2, 3, 4})});
        shards.scale = (brz_vec3){1.5F, -1, 0.75F};
        shards.fracture = &fracture;
        def.pieces = source == 0 ? pieces : (brz_pieces){0};
        shards.model = source == 1 ? baked : (brz_model){0};
        shards.mesh = source == 2 ? mesh : (brz_mesh){0};
        def.bonding = BRZ_BONDING_BOX; /* which known bonds do not need */
        brz_structure known = cluster_of(world, def, shards);
        def.bonding = BRZ_BONDING_MESH;
        def.use_known_bonds = 0;
        assert_same_bonds(world, known, cluster_of(world, def, shards));
        def.bonding = BRZ_BONDING_BOX;
        assert_true(structure_state(world, cluster_of(world, def, shards)).bond_count >
                    structure_state(world, known).bond_count);
    }
}

static void count_line(void *user, brz_dvec3 from, brz_dvec3 to, brz_vec3 color) {
    Vec3 *sums = user;
    sums->x++;
    sums->y += v3_distance(from, to);
    sums->z += color.z;
}

static Vec3 draw(brz_world *world, uint32_t flags) {
    Vec3 sums = {0, 0, 0};
    assert_ok(world, brz_world_draw_structures(world, flags, count_line, &sums));
    return sums;
}

static void each_switch_draws_its_own_lines(void **state) {
    brz_world *world = *state;
    assert_near(draw(world, BRZ_DRAW_BONDS).x, 0, 0);
    Plan plan = plan_of(4, 3, 1);
    plan.structure.use_stress = 1;
    brz_structure structure = build_standing(world, plan);
    step(world);
    assert_near(draw(world, 0).x, 0, 0);
    assert_near(draw(world, BRZ_DRAW_BOUNDS).y, 4 * (4 + 3 + 1), 1.5);
    assert_near(draw(world, BRZ_DRAW_NODES).x, 3 * 12, 0);
    assert_near(draw(world, BRZ_DRAW_BONDS).y, 17, 1e-5);
    assert_near(draw(world, BRZ_DRAW_ANCHORS).y, 4 * 12, 1e-5);
    assert_near(draw(world, BRZ_DRAW_LOAD).z, 17, 0);
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, -5500, 0)));
    step(world);
    assert_near(draw(world, BRZ_DRAW_LOAD).z, 9 + 4 * 0.24, 0.05); /* at 0, 44% and 88% */
    assert_ok(world, brz_structure_break_bond(world, structure, 0));
    assert_near(draw(world, BRZ_DRAW_BONDS).x, 16, 0);
    assert_fails(world, brz_world_draw_structures(world, 64, count_line, NULL), BRZ_ERROR_ARGUMENT,
                 "flags");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(boxes_bond_at_edges_too_and_meshes_only_at_faces),
        WORLD_TEST(a_running_bond_has_exact_areas_in_any_pose),
        WORLD_TEST(the_mesh_gives_the_area_that_the_box_only_estimates),
        WORLD_TEST(a_face_with_holes_counts_without_them),
        WORLD_TEST(expand_reaches_across_a_gap),
        WORLD_TEST(a_small_shard_gets_no_bonds),
        WORLD_TEST(a_share_of_the_bonds_is_dropped_by_the_seed),
        WORLD_TEST(the_search_agrees_with_the_bonds_of_a_fracture),
        WORLD_TEST(each_switch_draws_its_own_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
