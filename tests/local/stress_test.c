/* Stress in local Rigids, and across those that hold each other. */
#include "local/walls.h"
#include "support/snapshots.h"

#include <stdlib.h>

static brz_rigid add_part(brz_world *world, Vec3 centre, Vec3 size, brz_preset preset,
                          const brz_stress_def *stress) {
    brz_rigid_def def = wall_def(world, centre, size, preset);
    def.stress = stress;
    return new_rigid(world, &def);
}

static double standing_volume(brz_world *world, brz_rigid rigid) {
    brz_rigid_state state = rigid_state(world, rigid);
    return state.phase == BRZ_RIGID_WHOLE ? state.volume : 0;
}

static void nick(brz_world *world, brz_rigid rigid, Vec3 point, double radius) {
    assert_ok(world, brz_rigid_demolish_region(world, rigid, point, (float)radius));
}

/* Concrete 0.3 m deep that reaches out from a cliff: 3 rho g L^2 / h is its strength at 3.57 m. */
static bool ledge_holds(double length, const brz_stress_def *stress) {
    brz_world *world = new_bullet_world(NULL);
    add_box(world, v3(-1, 0, 0), v3(1, 5, 5), 0);
    brz_rigid ledge =
        add_part(world, v3(length / 2, 0, 0), v3(length, 0.3, 1), BRZ_PRESET_CONCRETE, stress);
    nick(world, ledge, v3(length, 0.15, 0.5), 0.05);
    run_for(world, 1);
    drain_crumbs(world);
    bool holds = standing_volume(world, ledge) > 0.9 * length * 0.3;
    brz_world_destroy(world);
    return holds;
}

static void a_ledge_fails_at_the_length_of_beam_theory_unless_it_is_sound_as_built(void **state) {
    (void)state;
    brz_stress_def stress = brz_stress_def_default();
    assert_true(ledge_holds(6, NULL));
    assert_true(ledge_holds(6, &stress));
    stress.sound_margin = 0;
    assert_true(ledge_holds(3.57 * 0.88, &stress));
    assert_false(ledge_holds(3.57 * 1.12, &stress));
}

enum { POSTS = 4 };

typedef struct Porch {
    brz_world *world;
    brz_rigid roof, posts[POSTS];
} Porch;

static Vec3 post_at(int index) {
    return v3(index % 2 ? 2.5 : -2.5, 1.5, index / 2 ? 2.5 : -2.5);
}

/* Five Rigids, of which only the roof's weight can break the last post. */
static Porch build_porch(brz_role role, bool has_stress) {
    brz_stress_def stress = brz_stress_def_default();
    Porch porch = {.world = new_level()};
    brz_replication_def replication = brz_replication_def_default();
    replication.role = role;
    assert_ok(porch.world, brz_world_set_replication(porch.world, &replication));
    porch.roof = add_part(porch.world, v3(0, 3.1, 0), v3(6, 0.2, 6), BRZ_PRESET_CONCRETE,
                          has_stress ? &stress : NULL);
    for (int i = 0; i < POSTS; i++) {
        porch.posts[i] = add_part(porch.world, post_at(i), v3(0.3, 3, 0.3), BRZ_PRESET_CONCRETE,
                                  has_stress ? &stress : NULL);
    }
    return porch;
}

static void cut_posts(const Porch *porch, int count) {
    for (int i = 0; i < count; i++) {
        nick(porch->world, porch->posts[i], post_at(i), 0.5);
    }
}

static void a_roof_comes_down_when_too_few_posts_are_left(void **state) {
    (void)state;
    for (int has_stress = 0; has_stress < 2; has_stress++) {
        Porch porch = build_porch(BRZ_ROLE_AUTHORITY, has_stress);
        nick(porch.world, porch.roof, v3(0, 3.1, 0), 0.4);
        run_for(porch.world, 1);
        assert_true(standing_volume(porch.world, porch.roof) > 7);
        cut_posts(&porch, 3);
        run_for(porch.world, 1);
        drain_crumbs(porch.world);
        assert_int_equal(standing_volume(porch.world, porch.roof) < 2, has_stress);
        brz_world_destroy(porch.world);
    }
}

static void a_snapshot_from_before_the_fall_falls_too_and_a_reset_stands(void **state) {
    (void)state;
    Porch porch = build_porch(BRZ_ROLE_AUTHORITY, true);
    cut_posts(&porch, 3);
    Saved saved = save_world(porch.world);
    run_for(porch.world, 1);
    load_world(porch.world, saved);
    free(saved.bytes);
    assert_true(standing_volume(porch.world, porch.roof) > 7);
    run_for(porch.world, 1);
    assert_true(standing_volume(porch.world, porch.roof) < 2);
    assert_ok(porch.world, brz_rigid_reset(porch.world, porch.roof, 0));
    for (int i = 0; i < POSTS; i++) {
        assert_ok(porch.world, brz_rigid_reset(porch.world, porch.posts[i], 0));
    }
    assert_int_equal(brz_world_rigid_count(porch.world), 1 + POSTS);
    nick(porch.world, porch.roof, v3(0, 3.1, 0), 0.4);
    run_for(porch.world, 1);
    assert_true(standing_volume(porch.world, porch.roof) > 7);
    brz_world_destroy(porch.world);
}

static void a_follower_cracks_as_its_authority_does(void **state) {
    (void)state;
    Porch authority = build_porch(BRZ_ROLE_AUTHORITY, true);
    Porch follower = build_porch(BRZ_ROLE_FOLLOWER, true);
    cut_posts(&authority, 3);
    for (int i = 0; i < 120; i++) {
        run_for(authority.world, 1.0 / 60);
        size_t size;
        for (const void *record; (record = brz_world_poll_record(authority.world, &size, NULL));) {
            assert_ok(follower.world, brz_world_apply_record(follower.world, record, size));
        }
        run_for(follower.world, 1.0 / 60);
    }
    assert_true(standing_volume(follower.world, follower.roof) < 2);
    assert_int_equal(hash_of_drawings(follower.world), hash_of_drawings(authority.world));
    brz_world_destroy(authority.world);
    brz_world_destroy(follower.world);
}

/* Fixed at both ends, 4 m long, 1 m wide and 0.1 m deep, it cracks at 5 kN m. Its own weight uses
 * 3.1 of them, which leaves 380 kg in the middle. */
static void an_untouched_bridge_breaks_under_a_load(void **state) {
    (void)state;
    for (int is_heavy = 0; is_heavy < 2; is_heavy++) {
        brz_world *world = new_bullet_world(NULL);
        add_box(world, v3(-3, 0, 0), v3(1, 1, 1), 0);
        add_box(world, v3(3, 0, 0), v3(1, 1, 1), 0);
        brz_stress_def stress = brz_stress_def_default();
        stress.model = BRZ_STRESS_LINEAR;
        stress.sound_margin = 0;
        add_part(world, v3(0, 0, 0), v3(4, 0.1, 1), BRZ_PRESET_CONCRETE, &stress);
        brz_body load = add_box(world, v3(0, 0.25, 0), v3(0.2, 0.2, 0.45), is_heavy ? 800 : 250);
        run_for(world, 2);
        assert_int_equal(body_state(world, load).pose.position.y < -1, is_heavy);
        brz_world_destroy(world);
    }
}

static void what_has_fallen_breaks_when_it_lands_across_something(void **state) {
    (void)state;
    for (int has_stress = 0; has_stress < 2; has_stress++) {
        brz_world *world = new_level();
        add_box(world, v3(0, 0.5, 0), v3(0.2, 0.5, 2), 0);
        brz_stress_def stress = brz_stress_def_default();
        brz_rigid_def def = wall_def(world, v3(0, 1.4, 0), v3(5, 0.2, 1), BRZ_PRESET_CONCRETE);
        def.simulation = BRZ_SIMULATION_DYNAMIC;
        def.stress = has_stress ? &stress : NULL;
        brz_rigid slab = new_rigid(world, &def);
        run_for(world, 0.5);
        assert_int_equal(standing_volume(world, slab) < 0.7, has_stress);
        brz_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ledge_fails_at_the_length_of_beam_theory_unless_it_is_sound_as_built),
        cmocka_unit_test(a_roof_comes_down_when_too_few_posts_are_left),
        cmocka_unit_test(a_snapshot_from_before_the_fall_falls_too_and_a_reset_stands),
        cmocka_unit_test(a_follower_cracks_as_its_authority_does),
        cmocka_unit_test(an_untouched_bridge_breaks_under_a_load),
        cmocka_unit_test(what_has_fallen_breaks_when_it_lands_across_something),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
