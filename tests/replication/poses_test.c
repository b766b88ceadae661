/* Packets of poses. */
#include "replication/wire.h"

enum { PIECES = 15, EMPTY_PACKET = 48, ENTRY = 40 };

typedef struct Pair {
    brz_world *authority, *follower;
    brz_rigid cubes[2]; /* the authority's, and the follower's */
    Wire *wire;
} Pair;

static int start(void **state) {
    Pair *pair = test_malloc(sizeof *pair);
    *pair = (Pair){.authority = new_weightless_world(),
                   .follower = new_weightless_world(),
                   .wire = new_wire()};
    brz_rigid_def def = cube_def(pair->authority, v3(0, 0, 0));
    pair->cubes[0] = new_rigid(pair->authority, &def);
    def = cube_def(pair->follower, v3(0, 0, 0));
    pair->cubes[1] = new_rigid(pair->follower, &def);
    give_role(pair->authority, BRZ_ROLE_AUTHORITY);
    give_role(pair->follower, BRZ_ROLE_FOLLOWER);
    *state = pair;
    return 0;
}

static int end(void **state) {
    Pair *pair = *state;
    brz_world_destroy(pair->authority);
    brz_world_destroy(pair->follower);
    test_free(pair->wire);
    test_free(pair);
    return 0;
}

static void throw_cube(const Pair *pair, Vec3 velocity, Vec3 spin, double seconds) {
    brz_body body = rigid_state(pair->authority, pair->cubes[0]).body;
    assert_ok(pair->authority, brz_body_set_velocity(pair->authority, body, velocity, spin));
    run_for(pair->authority, seconds);
}

static void burst_cube(const Pair *pair) {
    throw_cube(pair, v3(3, 0, 0), v3(1, 9, 2), 0);
    assert_ok(pair->authority, brz_rigid_demolish(pair->authority, pair->cubes[0], NULL));
    run_for(pair->authority, 0.5);
}

static Message only_packet(const Pair *pair) {
    pair->wire->count = 0;
    collect_poses(pair->authority, brz_poses_def_default(), pair->wire);
    assert_int_equal(pair->wire->count, 1);
    return pair->wire->messages[0];
}

static brz_status place(const Pair *pair, const Message *packet) {
    return brz_world_apply_poses(pair->follower, packet->bytes, packet->size);
}

static double followers_x(const Pair *pair) {
    return rigid_state(pair->follower, pair->cubes[1]).centre.x;
}

static void pieces_get_their_poses_and_velocities(void **state) {
    const Pair *pair = *state;
    burst_cube(pair);
    relay_poses(pair->authority, pair->follower, false); /* of pieces that it lacks so far */
    relay_records(pair->authority, pair->follower);
    assert_true(distance_between_worlds(pair->authority, pair->follower) > 1);
    relay_poses(pair->authority, pair->follower, false);
    assert_near(distance_between_worlds(pair->authority, pair->follower), 0, 1e-4);
    for (uint32_t i = 0; i < PIECES; i++) {
        brz_rigid_state a = child_state(pair->authority, pair->cubes[0], i);
        brz_rigid_state b = child_state(pair->follower, pair->cubes[1], i);
        assert_near_vector(b.velocity, a.velocity, 0.014);
        assert_near_vector(b.angular_velocity, a.angular_velocity, 0.007);
    }
}

static void packets_keep_to_their_size_and_each_stands_alone(void **state) {
    const Pair *pair = *state;
    burst_cube(pair);
    relay_records(pair->authority, pair->follower);
    brz_poses_def def = brz_poses_def_default();
    def.max_packet_size = EMPTY_PACKET + 5 * ENTRY + ENTRY - 1;
    collect_poses(pair->authority, def, pair->wire);
    assert_int_equal(pair->wire->count, PIECES / 5);
    for (uint32_t i = pair->wire->count; i-- > 0;) {
        assert_true(distance_between_worlds(pair->authority, pair->follower) > 0.1);
        assert_int_equal(pair->wire->messages[i].size, EMPTY_PACKET + 5 * ENTRY);
        assert_ok(pair->follower, place(pair, &pair->wire->messages[i]));
    }
    assert_near(distance_between_worlds(pair->authority, pair->follower), 0, 1e-4);
}

static brz_bool is_the_chosen_one(void *chosen, brz_visual visual) {
    return visual.bits == ((brz_visual *)chosen)->bits;
}

static void expect_one_entry(void *chosen, const void *data, size_t size) {
    (void)data;
    assert_int_equal(size, EMPTY_PACKET + ENTRY);
    ((brz_visual *)chosen)->bits = 0;
}

static void the_host_chooses_what_is_packed(void **state) {
    const Pair *pair = *state;
    brz_world *world = pair->authority;
    burst_cube(pair);
    brz_visual chosen = child_state(world, pair->cubes[0], 3).visual;
    brz_poses_def def = brz_poses_def_default();
    assert_fails(world, brz_world_pack_poses(world, &def), BRZ_ERROR_ARGUMENT, "send");
    def.send = expect_one_entry;
    def.accept = is_the_chosen_one;
    def.user = &chosen;
    assert_ok(world, brz_world_pack_poses(world, &def));
    assert_int_equal(chosen.bits, 0);
    def.max_packet_size = 127;
    assert_fails(world, brz_world_pack_poses(world, &def), BRZ_ERROR_ARGUMENT, "max_packet_size");
}

static void resting_bodies_are_packed_on_request_and_rest_on_in_the_follower(void **state) {
    const Pair *pair = *state;
    throw_cube(pair, v3(2, 0, 0), v3(0, 0, 0), 1);
    throw_cube(pair, v3(0, 0, 0), v3(0, 0, 0), 3);
    collect_poses(pair->authority, brz_poses_def_default(), pair->wire);
    assert_int_equal(pair->wire->count, 0);
    relay_poses(pair->authority, pair->follower, true);
    assert_near(followers_x(pair), 2, 1e-4);
    run_for(pair->follower, 3);
    relay_poses(pair->authority, pair->follower, true);
    assert_false(
        body_state(pair->follower, rigid_state(pair->follower, pair->cubes[1]).body).is_awake);
}

static void a_packet_older_than_another_or_than_a_reset_is_ignored(void **state) {
    const Pair *pair = *state;
    throw_cube(pair, v3(2, 0, 0), v3(0, 0, 0), 0.5);
    Message older = only_packet(pair);
    run_for(pair->authority, 0.5);
    Message newer = only_packet(pair);
    assert_ok(pair->follower, place(pair, &newer));
    assert_ok(pair->follower, place(pair, &older));
    assert_near(followers_x(pair), 2, 1e-4);

    assert_ok(pair->authority, brz_rigid_reset(pair->authority, pair->cubes[0], BRZ_RESET_ALL));
    relay_records(pair->authority, pair->follower);
    assert_ok(pair->follower, place(pair, &newer));
    assert_near(followers_x(pair), 0, 1e-6);
    throw_cube(pair, v3(-2, 0, 0), v3(0, 0, 0), 0.5);
    relay_poses(pair->authority, pair->follower, false);
    assert_near(followers_x(pair), -1, 1e-4);
}

static void a_body_far_from_the_rest_gets_a_packet_of_its_own(void **state) {
    const Pair *pair = *state;
    for (int side = 0; side < 2; side++) {
        brz_world *world = side ? pair->follower : pair->authority;
        brz_rigid_def def = cube_def(world, v3(side ? 5 : 3000.25, 0, 0));
        new_rigid(world, &def);
    }
    collect_poses(pair->authority, brz_poses_def_default(), pair->wire);
    assert_int_equal(pair->wire->count, 2);
    relay_poses(pair->authority, pair->follower, false);
    assert_near(distance_between_worlds(pair->authority, pair->follower), 0, 1e-6);
}

static void a_damaged_packet_is_refused_whole(void **state) {
    const Pair *pair = *state;
    brz_world *world = pair->follower;
    burst_cube(pair);
    Message record = only_record(pair->authority);
    assert_ok(world, apply(world, &record));
    const Message packet = only_packet(pair);
    double distance = distance_between_worlds(pair->authority, world);
    assert_fails(world, place(pair, &record), BRZ_ERROR_FORMAT, "brz_world_apply_record");
    assert_fails(world, apply(world, &packet), BRZ_ERROR_FORMAT, "brz_world_apply_poses");

    Message bad = packet;
    bad.size--;
    assert_fails(world, place(pair, &bad), BRZ_ERROR_FORMAT, "cut short");
    reseal_message(&bad);
    assert_fails(world, place(pair, &bad), BRZ_ERROR_FORMAT, "incomplete");
    bad = packet;
    memset(bad.bytes + bad.size - RECORD_CHECKSUM_SIZE - 20, 0, 8); /* the last rotation */
    assert_fails(world, place(pair, &bad), BRZ_ERROR_FORMAT, "altered");
    reseal_message(&bad);
    assert_fails(world, place(pair, &bad), BRZ_ERROR_FORMAT, "out of range");
    bad = packet;
    bad.bytes[0] = 3;
    reseal_message(&bad);
    assert_fails(world, place(pair, &bad), BRZ_ERROR_FORMAT, "too new");
    assert_near(distance_between_worlds(pair->authority, world), distance, 0);
}

/* Sinking and shrinking run on the follower's clock, so this looks only before and after them. */
static void clusters_props_cars_and_their_parts_are_placed_too(void **state) {
    (void)state;
    Yard authority = build_yard(new_bullet_world(NULL), BRZ_ROLE_AUTHORITY);
    Yard follower = build_yard(new_bullet_world(NULL), BRZ_ROLE_FOLLOWER);
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        play_yard(&authority, i);
        run_for(authority.world, 1.0 / 60);
        run_for(follower.world, 1.0 / 60);
        relay_records(authority.world, follower.world);
        relay_poses(authority.world, follower.world, true);
        if (i == 12 || i == 52 || i == 100 || i == YARD_STEPS - 1) {
            assert_near(distance_between_worlds(authority.world, follower.world), 0, 1e-3);
        }
    }
    brz_world_destroy(authority.world);
    brz_world_destroy(follower.world);
}

static void the_packets_of_a_follower_that_takes_over_are_not_taken_for_old_ones(void **state) {
    const Pair *pair = *state;
    brz_world *successor = new_weightless_world();
    brz_rigid_def def = cube_def(successor, v3(0, 0, 0));
    new_rigid(successor, &def);
    give_role(successor, BRZ_ROLE_FOLLOWER);
    throw_cube(pair, v3(2, 0, 0), v3(0, 0, 0), 1);
    relay_poses(pair->authority, pair->follower, false);
    relay_poses(pair->authority, successor, false);
    give_role(successor, BRZ_ROLE_AUTHORITY);
    run_for(successor, 0.5);
    relay_poses(successor, pair->follower, false);
    assert_near(followers_x(pair), 3, 0.01);
    brz_world_destroy(successor);
}

#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, start, end)

static uint32_t awake_in(brz_world *world) {
    brz_debris_state debris;
    assert_ok(world, brz_world_get_debris_state(world, &debris));
    return debris.awake;
}

/* The follower's pieces land elsewhere, so the first resting poses move every one of them. */
static void a_followers_heap_rests_when_the_authoritys_does(void **state) {
    Pair *pair = *state;
    brz_world *worlds[2] = {pair->authority, pair->follower};
    burst_cube(pair);
    relay_records(pair->authority, pair->follower);
    for (int i = 0; i < 2; i++) {
        add_box(worlds[i], v3(0, -5, 0), v3(50, 1, 50), 0);
        assert_ok(worlds[i], brz_bullet_set_gravity(worlds[i], v3(0, -TEST_GRAVITY, 0)));
    }
    run_for(pair->authority, 10);
    run_for(pair->follower, 1);
    assert_true(awake_in(pair->authority) == 0 && awake_in(pair->follower) == PIECES);
    for (int second = 0; second < 2; second++) {
        relay_poses(pair->authority, pair->follower, true);
        for (int step = 0; step < 60; step++) {
            run_for(pair->follower, 1.0 / 60);
            assert_int_equal(awake_in(pair->follower), 0);
        }
    }
    for (uint32_t i = 0; i < PIECES; i++) {
        assert_near_vector(child_state(pair->follower, pair->cubes[1], i).centre,
                           child_state(pair->authority, pair->cubes[0], i).centre, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PAIR_TEST(pieces_get_their_poses_and_velocities),
        PAIR_TEST(packets_keep_to_their_size_and_each_stands_alone),
        PAIR_TEST(the_host_chooses_what_is_packed),
        PAIR_TEST(resting_bodies_are_packed_on_request_and_rest_on_in_the_follower),
        PAIR_TEST(a_followers_heap_rests_when_the_authoritys_does),
        PAIR_TEST(a_packet_older_than_another_or_than_a_reset_is_ignored),
        PAIR_TEST(a_body_far_from_the_rest_gets_a_packet_of_its_own),
        PAIR_TEST(a_damaged_packet_is_refused_whole),
        cmocka_unit_test(clusters_props_cars_and_their_parts_are_placed_too),
        PAIR_TEST(the_packets_of_a_follower_that_takes_over_are_not_taken_for_old_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
