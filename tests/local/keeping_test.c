/* Local damage through resets, snapshots, replication and failed allocations. */
#include "local/walls.h"

typedef struct Level {
    brz_world *world;
    brz_rigid wall, roof, crate;
} Level;

static Level new_yard(const brz_world_def *world_def) {
    Level level = {.world = new_bullet_world(world_def)};
    add_floor(level.world);
    level.wall = add_block_at(level.world, v3(0, 1.5, 0.05), v3(1.6, 3, 0.1), BRZ_PRESET_BRICK);
    level.roof = add_block_at(level.world, v3(0, 3.05, 0), v3(1, 0.1, 1), BRZ_PRESET_WOOD);
    brz_rigid_def def = wall_def(level.world, v3(3, 0.5, 0.5), v3(1, 1, 1), BRZ_PRESET_POROUS_ROCK);
    def.simulation = BRZ_SIMULATION_DYNAMIC;
    level.crate = new_rigid(level.world, &def);
    assert_ok(level.world, brz_rigid_prepare(level.world, level.crate));
    return level;
}

static void pepper(const Level *level, int first, int count) {
    for (int i = first; i < first + count; i++) {
        shoot(level->world, -0.6 + 0.3 * (i % 5), 0.4 + 0.09 * i);
    }
    shoot(level->world, 2.6, 0.9);
}

static void fell(const Level *level) {
    blow_up(level->world, v3(0, 1, -0.1), 1.1);
    assert_int_equal(rigid_state(level->world, level->roof).phase, BRZ_RIGID_BROKEN);
}

static void a_reset_gives_the_first_mesh_back_and_the_same_holes_follow(void **state) {
    (void)state;
    Level level = new_yard(NULL);
    brz_world *world = level.world;
    uint64_t whole = hash_of_drawings(world), holed[2];
    brz_body body = rigid_state(world, level.crate).body;
    for (int turn = 0; turn < 2; turn++) {
        pepper(&level, 0, 20);
        assert_true(count_visuals(world, level.wall) > 1);
        fell(&level);
        holed[turn] = hash_of_drawings(world);
        run_for(world, 0.3);
        const brz_rigid all[] = {level.wall, level.roof, level.crate};
        for (int i = 0; i < 3; i++) {
            assert_ok(world, brz_rigid_reset(world, all[i], BRZ_RESET_ALL));
        }
        assert_true(hash_of_drawings(world) == whole);
        assert_near(depth_at(world, 0, 1, 0.2), 0, 2e-3);
        assert_near(body_state(world, body).mass, 2000, 0.01);
        assert_near_vector(body_state(world, body).pose.position, v3(3, 0.5, 0.5), 1e-5);
    }
    assert_true(holed[0] == holed[1]);
    brz_world_destroy(world);
}

static void a_snapshot_keeps_the_holes_and_takes_more(void **state) {
    (void)state;
    Level first = new_yard(NULL), second = new_yard(NULL);
    pepper(&first, 0, 15);
    run_for(first.world, 0.2);
    const void *data;
    size_t size;
    assert_ok(first.world, brz_world_save(first.world, &data, &size));
    assert_ok(second.world, brz_world_load(second.world, data, size));
    assert_ok(first.world, brz_world_load(first.world, data, size));
    assert_true(rigid_state(second.world, second.crate).is_prepared);
    for (int turn = 0; turn < 2; turn++) {
        assert_true(hash_of_drawings(first.world) == hash_of_drawings(second.world));
        for (int i = 0; i < 2; i++) {
            const Level *level = i == 0 ? &first : &second;
            turn == 0 ? pepper(level, 15, 5) : fell(level);
            run_for(level->world, 0.6);
        }
    }
    assert_ok(first.world, brz_world_save(first.world, &data, &size));
    assert_ok(second.world, brz_world_load(second.world, data, size));
    assert_true(hash_of_drawings(first.world) == hash_of_drawings(second.world));
    assert_ok(second.world, brz_rigid_reset(second.world, second.wall, BRZ_RESET_ALL));
    assert_near(check_drawing(second.world, second.wall).volume, 0.48, 1e-6);
    brz_world_destroy(first.world);
    brz_world_destroy(second.world);
}

static void set_role(brz_world *world, brz_role role) {
    brz_replication_def def = brz_replication_def_default();
    def.role = role;
    assert_ok(world, brz_world_set_replication(world, &def));
}

static void a_follower_gets_the_same_holes_from_small_records(void **state) {
    (void)state;
    Level authority = new_yard(NULL), follower = new_yard(NULL);
    set_role(authority.world, BRZ_ROLE_AUTHORITY);
    set_role(follower.world, BRZ_ROLE_FOLLOWER);
    assert_fails(follower.world,
                 brz_rigid_demolish_region(follower.world, follower.wall, v3(0, 1, 0), 1),
                 BRZ_ERROR_STATE, "follower");
    pepper(&authority, 0, 15);
    add_ball(authority.world, v3(0.3, 2.5, -0.5), 0.15, 100, v3(0, 0, 20));
    for (int step = 0; step < 100; step++) {
        if (step == 20) {
            fell(&authority);
        }
        run_for(authority.world, 1.0 / 60);
        size_t size;
        for (const void *record; (record = brz_world_poll_record(authority.world, &size, NULL));) {
            assert_true(size <= 128);
            assert_ok(follower.world, brz_world_apply_record(follower.world, record, size));
        }
        run_for(follower.world, 1.0 / 60);
    }
    assert_true(hash_of_drawings(authority.world) == hash_of_drawings(follower.world));
    brz_world_destroy(authority.world);
    brz_world_destroy(follower.world);
}

static void workers_change_no_bit(void **state) {
    (void)state;
    uint64_t hashes[2];
    Vec3 places[2];
    for (uint32_t i = 0; i < 2; i++) {
        brz_world_def def = world_def_with_threads(1 + 2 * i);
        Level level = new_yard(&def);
        pepper(&level, 0, 5);
        fell(&level);
        run_for(level.world, 0.7);
        hashes[i] = hash_of_drawings(level.world);
        places[i] = child_state(level.world, level.roof, 0).centre;
        brz_world_destroy(level.world);
    }
    assert_true(hashes[0] == hashes[1]);
    assert_near_vector(places[0], places[1], 0);
}

static void a_prepared_mesh_is_shared_and_memory_follows_the_damage(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_rigid_def def = wall_def(world, v3(0, 0, 0), v3(1, 1, 1), BRZ_PRESET_CONCRETE);
    def.mesh = shape_blob(world, 1, 8000, 1);
    brz_rigid first = new_rigid(world, &def);
    def.pose.position.x = 10;
    brz_rigid second = new_rigid(world, &def);
    size_t start = ledger.live_bytes;
    assert_ok(world, brz_rigid_prepare(world, first));
    size_t prepared = ledger.live_bytes;
    assert_ok(world, brz_rigid_prepare(world, second));
    assert_true(ledger.live_bytes - prepared < 2000);
    shoot(world, 10, 0);
    assert_true(rigid_state(world, second).volume < rigid_state(world, first).volume);
    assert_true(ledger.live_bytes - prepared < (prepared - start) / 2);
    brz_world_destroy(world);
}

/* The world must stay sound, and give all its memory back. */
static void any_allocation_may_fail(void **state) {
    (void)state;
    bool has_failed = true;
    for (size_t failing = 1; has_failed; failing += 1 + failing / 12) {
        Ledger ledger = {0};
        brz_world_def world_def = world_def_with_ledger(&ledger);
        Level level = new_yard(&world_def);
        brz_world *world = level.world;
        ledger.failing_call = ledger.calls + failing;
        (void)brz_rigid_demolish_region(world, level.crate, v3(2.5, 1, 0), 0.1F);
        if (brz_rigid_demolish_region(world, level.wall, v3(0, 1, 0), 0.9F) != BRZ_OK) {
            assert_near(rigid_state(world, level.wall).volume, 0.48, 1e-6);
            assert_int_equal(rigid_state(world, level.wall).child_count, 0);
        }
        has_failed = ledger.calls >= ledger.failing_call;
        ledger.failing_call = 0;
        run_for(world, 2.0 / 60);
        assert_near(check_drawing(world, level.wall).volume, rigid_state(world, level.wall).volume,
                    5e-3);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reset_gives_the_first_mesh_back_and_the_same_holes_follow),
        cmocka_unit_test(a_snapshot_keeps_the_holes_and_takes_more),
        cmocka_unit_test(a_follower_gets_the_same_holes_from_small_records),
        cmocka_unit_test(workers_change_no_bit),
        cmocka_unit_test(a_prepared_mesh_is_shared_and_memory_follows_the_damage),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
