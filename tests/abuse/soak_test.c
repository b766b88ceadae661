/* A level is wrecked and put back, round after round. BRZ_TEST_MINUTES gives the simulated time. */
#include "abuse/player.h"
#include "support/yard.h"

#include <malloc.h>

enum { ROUNDS_A_MINUTE = 12, ROUND_STEPS = 60 * 60 / ROUNDS_A_MINUTE };

static Vec3 near(Random *random, Vec3 point) {
    return v3_add_scaled(point, random_direction(random), 0.3);
}

static void wreck(const Yard *yard, Random *random) {
    brz_world *world = yard->world;
    for (YardRigid i = 0; i < YARD_RIGIDS; i++) {
        brz_rigid_state state = rigid_state(world, yard->rigids[i]);
        Vec3 point = near(random, state.centre);
        if (state.phase == BRZ_RIGID_WHOLE) {
            assert_ok(world, brz_rigid_demolish(world, yard->rigids[i], &point));
        }
    }
    brz_shard_state shard = {0};
    assert_ok(world,
              brz_structure_get_shard(world, yard->tower, 1 + random_below(random, 4), &shard));
    assert_ok(world, brz_rigid_demolish(world, shard.rigid, NULL));
    brz_collapse_def collapse = brz_collapse_def_default();
    collapse.kind = BRZ_COLLAPSE_RANDOM;
    collapse.duration = 1;
    assert_ok(world, brz_structure_start_collapse(world, yard->fence, &collapse));
    assert_ok(world, brz_prop_kill(world, yard->crate));
    Pose chassis = pose_widen(body_state(world, yard->chassis).pose);
    Vec3 corner = pose_apply(chassis, near(random, v3(0.8, 0.1, 1.9)));
    assert_ok(world, brz_vehicle_hit(world, yard->car, corner, v3(0, 0, 0), 9));
    assert_ok(world, brz_part_apply_damage(world, yard->door, 2000));
}

static void put_back(const Yard *yard) {
    brz_world *world = yard->world;
    for (YardRigid i = 0; i < YARD_RIGIDS; i++) {
        assert_ok(world, brz_rigid_reset(world, yard->rigids[i], BRZ_RESET_ALL));
    }
    const brz_structure structures[] = {yard->tower, yard->cluster, yard->fence, yard->shelf};
    for (size_t i = 0; i < sizeof structures / sizeof *structures; i++) {
        assert_ok(world, brz_structure_reset(world, structures[i], BRZ_RESET_ALL));
    }
    assert_ok(world, brz_prop_reset(world, yard->crate));
    assert_ok(world, brz_vehicle_repair(world, yard->car));
}

static brz_rigid add_local_wall(brz_world *world) {
    brz_rigid_def def = box_def(world, v3(0, 1, -15), v3(3, 2, 0.1));
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    return new_rigid(world, &def);
}

static void play_round(const Yard *yard, brz_rigid wall, Random *random) {
    wreck(yard, random);
    for (int i = 0; i < 8; i++) {
        assert_ok(yard->world, brz_rigid_demolish_region(
                                   yard->world, wall, near(random, v3(0.3 * i - 1, 1, -15)), 0.3F));
    }
    for (uint32_t step = 0; step < ROUND_STEPS; step++) {
        if (step == ROUND_STEPS - 30) {
            validate_world(yard->world);
            put_back(yard);
            assert_ok(yard->world, brz_rigid_reset(yard->world, wall, BRZ_RESET_ALL));
        }
        assert_ok(yard->world, brz_bullet_step(yard->world, 1.0 / 60));
        brz_world_dispatch_events(yard->world);
        size_t size;
        while (brz_world_poll_record(yard->world, &size, NULL)) {
        }
    }
}

/* Of the whole process, so Bullet's too; 0 where the C library does not tell. */
static size_t heap_in_use(void) {
#if defined __GLIBC__ && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
#else
    return 0;
#endif
}

/* Lists and pools grow until they have met the largest round, hence the margin. */
static void memory_is_flat(void **state) {
    (void)state;
    uint64_t rounds = ROUNDS_A_MINUTE * number_from_environment("BRZ_TEST_MINUTES", 1);
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    Yard yard = build_yard(new_bullet_world(&def), BRZ_ROLE_AUTHORITY);
    assert_ok(yard.world, brz_rigid_initialize(yard.world, yard.rigids[YARD_LATE]));
    brz_rigid wall = add_local_wall(yard.world);
    Random random = random_from(1);
    size_t ours[2] = {0}, all[2] = {0};
    for (uint64_t round = 0; round < rounds; round++) {
        play_round(&yard, wall, &random);
        bool is_late = round >= rounds / 2;
        ours[is_late] = (size_t)larger((double)ours[is_late], (double)ledger.live_bytes);
        all[is_late] = (size_t)larger((double)all[is_late], (double)heap_in_use());
    }
    print_message("most bytes in each half: ours %zu and %zu, the process's %zu and %zu\n", ours[0],
                  ours[1], all[0], all[1]);
    assert_true(counters_of(yard.world).demolitions >= rounds * YARD_RIGIDS / 2);
    assert_true(ours[1] <= ours[0] + ours[0] / 50);
    assert_true(all[1] <= all[0] + all[0] / 50);
    brz_world_destroy(yard.world);
    assert_int_equal(ledger.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_is_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
