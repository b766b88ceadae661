/* The numbering of records, the queue, and what both cost. */
#include "replication/wire.h"

#include "world/world.h"

enum { CUBES = 4 };

typedef struct Row {
    brz_world *world;
    brz_rigid cubes[CUBES];
} Row;

static Row build_row(const brz_world_def *world_def, brz_role role) {
    Row row = {.world = new_bullet_world(world_def)};
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 4;
    brz_rigid_def def = cube_def(row.world, v3(0, 0, 0));
    def.fracture = &fracture;
    for (int i = 0; i < CUBES; i++) {
        def.pose.position.x = 3 * i;
        row.cubes[i] = new_rigid(row.world, &def);
    }
    give_role(row.world, role);
    return row;
}

static void demolish(const Row *row, int index) {
    assert_ok(row->world, brz_rigid_demolish(row->world, row->cubes[index], NULL));
}

static void repeats_are_ignored_and_a_gap_is_reported_until_it_is_filled(void **state) {
    (void)state;
    Row authority = build_row(NULL, BRZ_ROLE_AUTHORITY);
    brz_world *follower = build_row(NULL, BRZ_ROLE_FOLLOWER).world;
    Message records[3];
    for (int i = 0; i < 3; i++) {
        demolish(&authority, i);
        records[i] = only_record(authority.world);
    }
    assert_ok(follower, apply(follower, &records[0]));
    uint64_t shapes = hash_of_shapes(follower);
    assert_ok(follower, apply(follower, &records[0]));
    assert_fails(follower, apply(follower, &records[2]), BRZ_ERROR_GAP,
                 "record 2 came, but 1 is next");
    assert_int_equal(hash_of_shapes(follower), shapes);
    assert_int_equal(replication_of(follower).next_record, 1);
    const int order[] = {1, 0, 2, 1, 2};
    for (int i = 0; i < 5; i++) {
        assert_ok(follower, apply(follower, &records[order[i]]));
    }
    assert_int_equal(replication_of(follower).repeats, 4);
    assert_int_equal(drain_events(follower, BRZ_EVENT_DEMOLITION, NULL), 3);
    assert_same_shapes(authority.world, follower);
    brz_world_destroy(authority.world);
    brz_world_destroy(follower);
}

static void numbers_go_on_past_the_32_bits_that_are_stored(void **state) {
    (void)state;
    Row authority = build_row(NULL, BRZ_ROLE_AUTHORITY);
    brz_world *follower = build_row(NULL, BRZ_ROLE_FOLLOWER).world;
    const uint64_t first = UINT32_MAX - 1;
    authority.world->stage.next_record = follower->stage.next_record = first;
    for (int i = 0; i < CUBES; i++) {
        demolish(&authority, i);
    }
    for (uint64_t wanted = first; wanted < first + CUBES; wanted++) {
        size_t size = 0;
        uint64_t number = 0;
        const void *data = brz_world_poll_record(authority.world, &size, &number);
        assert_int_equal(number, wanted);
        assert_ok(follower, brz_world_apply_record(follower, data, size));
        assert_ok(follower, brz_world_apply_record(follower, data, size));
    }
    assert_int_equal(replication_of(follower).next_record, first + CUBES);
    assert_same_shapes(authority.world, follower);
    brz_world_destroy(authority.world);
    brz_world_destroy(follower);
}

static void a_full_queue_warns_once_and_leaves_a_gap(void **state) {
    (void)state;
    Row authority = build_row(NULL, BRZ_ROLE_AUTHORITY);
    brz_world *follower = build_row(NULL, BRZ_ROLE_FOLLOWER).world;
    brz_replication_def def = brz_replication_def_default();
    def.role = BRZ_ROLE_AUTHORITY;
    def.max_waiting_bytes = 100;
    assert_ok(authority.world, brz_world_set_replication(authority.world, &def));
    for (int i = 0; i < 3; i++) {
        demolish(&authority, i);
    }
    brz_event warning = {0};
    assert_int_equal(drain_events(authority.world, BRZ_EVENT_WARNING, &warning), 1);
    assert_int_equal(warning.index, BRZ_ERROR_LIMIT);
    brz_replication_state queue = replication_of(authority.world);
    Message kept = only_record(authority.world);
    assert_int_equal(queue.lost_records, 2);
    assert_int_equal(queue.waiting_bytes, kept.size);
    demolish(&authority, 3);
    Message later = only_record(authority.world);
    assert_ok(follower, apply(follower, &kept));
    assert_fails(follower, apply(follower, &later), BRZ_ERROR_GAP, "load a snapshot");
    brz_world_destroy(authority.world);
    brz_world_destroy(follower);
}

static void a_demolition_into_a_thousand_pieces_takes_at_most_64_bytes(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    give_role(world, BRZ_ROLE_AUTHORITY);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 1000;
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.fracture = &fracture;
    assert_ok(world, brz_rigid_demolish(world, new_rigid(world, &def), &(Vec3){0.5, 0.1, 0}));
    assert_int_equal(brz_world_visual_count(world), 1000);
    assert_in_range(only_record(world).size, 24, 64);
    brz_world_destroy(world);
}

static void keys_match_things_that_were_made_in_another_order(void **state) {
    (void)state;
    brz_world *worlds[2];
    brz_rigid last = {0};
    for (int side = 0; side < 2; side++) {
        worlds[side] = new_weightless_world();
        give_role(worlds[side], side ? BRZ_ROLE_AUTHORITY : BRZ_ROLE_FOLLOWER);
        for (int i = 0; i < 3; i++) {
            int key = side ? 1 + i : 3 - i;
            brz_rigid_def def = cube_def(worlds[side], v3(5 * key, 0, 0));
            def.key = (uint64_t)key;
            def.scale.y = (float)key;
            last = new_rigid(worlds[side], &def);
        }
    }
    assert_ok(worlds[1], brz_rigid_demolish(worlds[1], last, NULL));
    assert_int_equal(relay_records(worlds[1], worlds[0]), 1);
    assert_same_shapes(worlds[0], worlds[1]);
    assert_near(distance_between_worlds(worlds[0], worlds[1]), 0, 1e-5);
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

static void a_thousand_demolitions_and_resets_grow_neither_side(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    Row authority = build_row(&def, BRZ_ROLE_AUTHORITY);
    brz_world *follower = build_row(&def, BRZ_ROLE_FOLLOWER).world;
    size_t settled = 0;
    for (int cycle = 0; cycle < 1000; cycle++) {
        demolish(&authority, 0);
        relay_records(authority.world, follower);
        relay_poses(authority.world, follower, true);
        assert_ok(authority.world, brz_rigid_reset(authority.world, authority.cubes[0], 0));
        relay_records(authority.world, follower);
        run_for(authority.world, 1.0 / 60);
        assert_no_warning(authority.world);
        assert_no_warning(follower);
        settled = cycle == 10 ? ledger.live_bytes : settled;
    }
    assert_int_equal(replication_of(follower).next_record, 2000);
    assert_int_equal(ledger.live_bytes, settled);
    brz_world_destroy(authority.world);
    brz_world_destroy(follower);
    assert_int_equal(ledger.live_blocks, 0);
}

static void a_record_that_finds_no_memory_can_be_applied_again(void **state) {
    (void)state;
    Row authority = build_row(NULL, BRZ_ROLE_AUTHORITY);
    demolish(&authority, 1);
    Message record = only_record(authority.world);
    bool has_failed = true;
    for (size_t failing = 1; has_failed; failing++) {
        Ledger ledger = {0};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *follower = build_row(&def, BRZ_ROLE_FOLLOWER).world;
        uint64_t shapes = hash_of_shapes(follower);
        ledger.failing_call = ledger.calls + failing;
        brz_status status = apply(follower, &record);
        has_failed = ledger.calls >= ledger.failing_call;
        ledger.failing_call = 0;
        if (status != BRZ_OK) {
            assert_int_equal(status, BRZ_ERROR_MEMORY);
            assert_int_equal(hash_of_shapes(follower), shapes);
            assert_ok(follower, apply(follower, &record));
        }
        assert_same_shapes(authority.world, follower);
        brz_world_destroy(follower);
        assert_int_equal(ledger.live_blocks, 0);
    }
    brz_world_destroy(authority.world);
}

static void each_call_needs_its_role(void **state) {
    (void)state;
    Row row = build_row(NULL, BRZ_ROLE_AUTHORITY);
    brz_world *world = row.world;
    demolish(&row, 0);
    Message record = only_record(world);
    assert_fails(world, apply(world, &record), BRZ_ERROR_STATE, "no follower");
    assert_fails(world, brz_world_apply_poses(world, record.bytes, record.size), BRZ_ERROR_STATE,
                 "no follower");
    demolish(&row, 1);
    give_role(world, BRZ_ROLE_ALONE);
    demolish(&row, 2);
    size_t size;
    assert_null(brz_world_poll_record(world, &size, NULL));
    assert_int_equal(replication_of(world).next_record, 2);
    brz_poses_def poses = brz_poses_def_default();
    assert_fails(world, brz_world_pack_poses(world, &poses), BRZ_ERROR_STATE, "no authority");

    brz_replication_def def = brz_replication_def_default();
    def.skips_unknown = 1;
    assert_fails(world, brz_world_set_replication(world, &def), BRZ_ERROR_ARGUMENT,
                 "skips_unknown");
    def.role = 3;
    assert_fails(world, brz_world_set_replication(world, &def), BRZ_ERROR_ARGUMENT, "role");
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_are_ignored_and_a_gap_is_reported_until_it_is_filled),
        cmocka_unit_test(numbers_go_on_past_the_32_bits_that_are_stored),
        cmocka_unit_test(a_full_queue_warns_once_and_leaves_a_gap),
        cmocka_unit_test(a_demolition_into_a_thousand_pieces_takes_at_most_64_bytes),
        cmocka_unit_test(keys_match_things_that_were_made_in_another_order),
        cmocka_unit_test(a_thousand_demolitions_and_resets_grow_neither_side),
        cmocka_unit_test(a_record_that_finds_no_memory_can_be_applied_again),
        cmocka_unit_test(each_call_needs_its_role),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
