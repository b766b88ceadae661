/* A follower of the yard, however its records arrive. */
#include "replication/wire.h"

#include "base/random.h"

#include <brisance/snapshot.h>

enum { EVENT_KINDS = 32 };
#define EASING_TIME 0.3 /* s in which the yard's dents come to rest */

typedef struct Pair {
    Yard authority, follower;
    Wire *wire;
} Pair;

static int start(void **state) {
    Pair *pair = test_malloc(sizeof *pair);
    *pair = (Pair){build_yard(new_bullet_world(NULL), BRZ_ROLE_AUTHORITY),
                   build_yard(new_bullet_world(NULL), BRZ_ROLE_FOLLOWER), new_wire()};
    *state = pair;
    return 0;
}

static int end(void **state) {
    Pair *pair = *state;
    brz_world_destroy(pair->authority.world);
    brz_world_destroy(pair->follower.world);
    test_free(pair->wire);
    test_free(pair);
    return 0;
}

static void step(brz_world *world) {
    assert_ok(world, brz_bullet_step(world, 1.0 / 60));
}

static void lead(Pair *pair, uint32_t number) {
    play_yard(&pair->authority, number);
    step(pair->authority.world);
    collect_records(pair->authority.world, pair->wire);
}

static void lead_to_the_end(Pair *pair) {
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        lead(pair, i);
    }
}

static void assert_same_structure(const Pair *pair, brz_structure first, brz_structure second) {
    brz_world *authority = pair->authority.world;
    brz_world *follower = pair->follower.world;
    brz_structure_state a = {0};
    brz_structure_state b = {0};
    assert_ok(authority, brz_structure_get_state(authority, first, &a));
    assert_ok(follower, brz_structure_get_state(follower, second, &b));
    assert_int_equal(a.cluster_count, b.cluster_count);
    assert_int_equal(a.bond_count, b.bond_count);
    for (uint32_t i = 0; i < a.bond_count; i++) {
        brz_bond_state bonds[2] = {0};
        assert_ok(authority, brz_structure_get_bond(authority, first, i, &bonds[0]));
        assert_ok(follower, brz_structure_get_bond(follower, second, i, &bonds[1]));
        assert_int_equal(bonds[0].is_broken, bonds[1].is_broken);
    }
    for (uint32_t i = 0; i < a.shard_count; i++) {
        brz_shard_state shards[2] = {0};
        assert_ok(authority, brz_structure_get_shard(authority, first, i, &shards[0]));
        assert_ok(follower, brz_structure_get_shard(follower, second, i, &shards[1]));
        assert_int_equal(shards[0].phase, shards[1].phase);
    }
}

/* The phases of its wheels, its light and its parts, as digits. */
static uint64_t phases_of_car(const Yard *yard) {
    brz_world *world = yard->world;
    uint64_t digits = 0;
    for (uint32_t i = 0; i < YARD_WHEELS; i++) {
        brz_wheel_state wheel = {0};
        assert_ok(world, brz_vehicle_get_wheel(world, yard->car, i, &wheel));
        digits = 16 * digits + wheel.phase;
    }
    brz_light_state light = {0};
    brz_part_state door = {0};
    brz_part_state bumper = {0};
    assert_ok(world, brz_vehicle_get_light(world, yard->car, 0, &light));
    assert_ok(world, brz_part_get_state(world, yard->door, &door));
    assert_ok(world, brz_part_get_state(world, yard->bumper, &bumper));
    return 16 * (16 * (16 * digits + light.is_lit) + door.phase) + bumper.phase;
}

static void assert_same_state(const Pair *pair) {
    const Yard *a = &pair->authority;
    const Yard *b = &pair->follower;
    assert_int_equal(hash_of_ids(a->world), hash_of_ids(b->world));
    assert_sound_structures(b->world);
    assert_same_structure(pair, a->tower, b->tower);
    assert_same_structure(pair, a->cluster, b->cluster);
    assert_same_structure(pair, a->fence, b->fence);
    assert_same_structure(pair, a->shelf, b->shelf);
    assert_int_equal(phases_of_car(a), phases_of_car(b));
    assert_int_equal(rigid_state(a->world, a->rigids[YARD_HANGING]).simulation,
                     rigid_state(b->world, b->rigids[YARD_HANGING]).simulation);
}

static void assert_same_once_eased(Pair *pair) {
    run_for(pair->authority.world, EASING_TIME);
    collect_records(pair->authority.world, pair->wire);
    deliver_records(pair->wire, pair->follower.world);
    run_for(pair->follower.world, EASING_TIME);
    assert_same_state(pair);
    assert_same_shapes(pair->authority.world, pair->follower.world);
    assert_no_warning(pair->follower.world);
}

static void the_yard_writes_every_kind_and_none_is_large(void **state) {
    Pair *pair = *state;
    lead_to_the_end(pair);
    bool is_written[UINT8_MAX + 1] = {0};
    uint32_t large_demolitions = 0;
    for (uint32_t i = 0; i < pair->wire->count; i++) {
        const Message *message = &pair->wire->messages[i];
        is_written[kind_of(message)] = true;
        if (kind_of(message) == COMMAND_DEMOLITION) {
            large_demolitions += message->size > 64;
        } else if (brz_subject_of_command(kind_of(message)) != ABOUT_STRUCTURE) {
            assert_in_range(message->size, 24, 64);
        }
    }
    assert_int_equal(large_demolitions, 2); /* with the slice's planes, and the skin's joints */
    /* The yard is the first release's. Later kinds have tests of their own. */
    is_written[COMMAND_TYING] = is_written[COMMAND_TEARING] = true;
    is_written[COMMAND_JOINT_BREAKING] = true;
    is_written[COMMAND_BITE] = is_written[COMMAND_FALL] = is_written[COMMAND_CRUSHING] = true;
    for (uint32_t kind = 0; kind <= UINT8_MAX; kind++) {
        if (is_written[kind] != (brz_subject_of_command(kind) != ABOUT_NOTHING)) {
            fail_msg("kind %u is not written", kind);
        }
    }
}

static void count_events(brz_world *world, uint32_t *counts) {
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        assert_in_range(event->kind, 0, EVENT_KINDS - 1);
        counts[event->kind] += event->kind != BRZ_EVENT_SHOT; /* the follower fires no gun */
    }
}

static void a_follower_keeps_up_step_by_step_and_sends_the_same_events(void **state) {
    Pair *pair = *state;
    uint32_t counts[2][EVENT_KINDS] = {{0}};
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        lead(pair, i);
        step(pair->follower.world);
        deliver_records(pair->wire, pair->follower.world);
        assert_same_state(pair);
        count_events(pair->authority.world, counts[0]);
        count_events(pair->follower.world, counts[1]);
        for (uint32_t kind = 0; kind < EVENT_KINDS; kind++) {
            if (counts[0][kind] != counts[1][kind]) {
                fail_msg("step %u: %u events '%s', and %u in the follower", i, counts[0][kind],
                         brz_event_kind_name(kind), counts[1][kind]);
            }
        }
    }
    assert_same_once_eased(pair);
}

static void a_follower_catches_up_with_no_step_between_records(void **state) {
    Pair *pair = *state;
    lead_to_the_end(pair);
    deliver_records(pair->wire, pair->follower.world);
    assert_same_state(pair);
    assert_same_once_eased(pair);
}

static void a_follower_may_step_at_its_own_rate_between_any_two_records(void **state) {
    Pair *pair = *state;
    lead_to_the_end(pair);
    Random random = random_from(1);
    for (Wire *wire = pair->wire; wire->delivered < wire->count; wire->delivered++) {
        run_at(pair->follower.world, random_below(&random, 3) / 25.0, 25);
        assert_ok(pair->follower.world,
                  apply(pair->follower.world, &wire->messages[wire->delivered]));
        assert_sound_structures(pair->follower.world);
    }
    assert_same_once_eased(pair);
}

static void assert_decides_nothing(brz_world *world, double seconds) {
    uint64_t ids = hash_of_ids(world);
    uint32_t counts[EVENT_KINDS] = {0};
    (void)drain_events(world, BRZ_EVENT_ANY, NULL);
    run_for(world, seconds);
    count_events(world, counts);
    for (uint32_t kind = 0; kind < EVENT_KINDS; kind++) {
        assert_int_equal(counts[kind], 0);
    }
    assert_int_equal(hash_of_ids(world), ids);
}

static void no_impact_load_timer_or_limit_decides_anything_in_a_follower(void **state) {
    Pair *pair = *state;
    brz_world *follower = pair->follower.world;
    assert_decides_nothing(follower, 0.5); /* the balls strike, and the shelf is overloaded */
    for (uint32_t i = 0; i < 58; i++) {
        lead(pair, i);
        deliver_records(pair->wire, follower);
        if (i == 9 || i == 18 || i == 57) { /* particles, fading and a repair are under way */
            assert_decides_nothing(follower, 0.6);
        }
    }
    brz_limits_def limits = brz_limits_def_default();
    limits.max_pieces = 1;
    assert_ok(follower, brz_world_set_limits(follower, &limits));
    assert_decides_nothing(follower, 0.1);
}

static void tools_push_in_a_follower_and_break_nothing(void **state) {
    const Yard *yard = &((Pair *)*state)->follower;
    brz_world *world = yard->world;
    uint64_t shapes = hash_of_shapes(world);
    brz_bomb_def def = brz_bomb_def_default();
    def.range = 200;
    def.damage = 1e4F;
    def.impulse = 1e6F;
    def.position = v3(20, 1, 10);
    brz_bomb bomb = {0};
    assert_ok(world, brz_bomb_create(world, &def, &bomb));
    assert_ok(world, brz_bomb_explode(world, bomb));
    assert_true(v3_length(rigid_state(world, yard->rigids[YARD_SLICED]).velocity) > 20);
    assert_decides_nothing(world, 1);
    assert_int_equal(hash_of_shapes(world), shapes);
}

static void calls_that_break_or_mend_are_refused_in_a_follower(void **state) {
    const Yard *yard = &((Pair *)*state)->follower;
    brz_world *world = yard->world;
    brz_rigid rigid = yard->rigids[YARD_SKIPPING];
    Vec3 point = rigid_state(world, rigid).centre;
#define assert_refused(call) assert_fails(world, call, BRZ_ERROR_STATE, "is a follower")
    assert_refused(brz_rigid_activate(world, yard->rigids[YARD_HANGING]));
    assert_refused(brz_rigid_demolish(world, rigid, NULL));
    assert_refused(brz_rigid_slice(world, rigid, &(brz_plane){point, {1, 0, 0}}, 1));
    assert_refused(brz_rigid_apply_damage(world, rigid, 500, point, NULL));
    assert_refused(brz_rigid_reset(world, rigid, BRZ_RESET_ALL));
    assert_refused(brz_structure_demolish(world, yard->cluster, point));
    assert_refused(brz_structure_break_bond(world, yard->cluster, 0));
    assert_refused(brz_structure_collapse(world, yard->tower, BRZ_COLLAPSE_AREA, 9));
    assert_refused(brz_structure_collapse_share(world, yard->tower, BRZ_COLLAPSE_AREA, 1));
    assert_refused(brz_structure_start_collapse(world, yard->tower, NULL));
    assert_refused(brz_structure_reset(world, yard->tower, BRZ_RESET_ALL));
    assert_refused(brz_prop_apply_damage(world, yard->crate, 500, point, v3(0, 0, 0), NULL));
    assert_refused(brz_prop_kill(world, yard->crate));
    assert_refused(brz_prop_reset(world, yard->crate));
    assert_refused(brz_vehicle_hit(world, yard->car, point, v3(0, 0, 0), 5));
    assert_refused(brz_vehicle_deflate(world, yard->car, 0));
    assert_refused(brz_vehicle_repair(world, yard->car));
    assert_refused(brz_part_apply_damage(world, yard->door, 50));
    assert_refused(brz_part_repair(world, yard->door));
}

static void writing_records_changes_nothing_in_the_authority(void **state) {
    Pair *pair = *state;
    give_role(pair->follower.world, BRZ_ROLE_ALONE);
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        lead(pair, i);
        play_yard(&pair->follower, i);
        step(pair->follower.world);
    }
    assert_same_shapes(pair->authority.world, pair->follower.world);
    assert_true(distance_between_worlds(pair->authority.world, pair->follower.world) == 0);
    assert_int_equal(replication_of(pair->follower.world).next_record, 0);
}

static void a_follower_can_take_over_from_its_authority(void **state) {
    Pair *pair = *state;
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        if (i == 62) {
            relay_poses(pair->authority.world, pair->follower.world, true);
            *pair = (Pair){pair->follower, pair->authority, pair->wire};
            give_role(pair->authority.world, BRZ_ROLE_AUTHORITY);
            give_role(pair->follower.world, BRZ_ROLE_FOLLOWER);
        }
        lead(pair, i);
        step(pair->follower.world);
        deliver_records(pair->wire, pair->follower.world);
    }
    assert_int_equal(replication_of(pair->follower.world).next_record, pair->wire->count);
    assert_same_once_eased(pair);
}

static void copy_world(brz_world *from, brz_world *to) {
    const void *data = NULL;
    size_t size = 0;
    assert_ok(from, brz_world_save(from, &data, &size));
    assert_ok(to, brz_world_load(to, data, size));
}

/* The joins fall in the midst of caching, fading, a collapse, the easing of a dent and a repair. */
static void a_joiner_takes_a_snapshot_at_any_time_and_then_records(void **state) {
    Pair *pair = *state;
    enum { JOINERS = 5 };
    const uint32_t joins[JOINERS] = {2, 16, 45, 58, 107};
    Yard joiners[JOINERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        lead(pair, i);
        if (count < JOINERS && joins[count] == i) {
            joiners[count] = build_yard(new_bullet_world(NULL), BRZ_ROLE_FOLLOWER);
            copy_world(pair->authority.world, joiners[count].world);
            assert_same_shapes(pair->authority.world, joiners[count].world);
            assert_int_equal(replication_of(joiners[count++].world).next_record, pair->wire->count);
        }
    }
    run_for(pair->authority.world, EASING_TIME);
    collect_records(pair->authority.world, pair->wire);
    for (uint32_t i = 0; i < JOINERS; i++) {
        uint64_t missed = replication_of(joiners[i].world).next_record;
        pair->wire->delivered = 0;
        deliver_records(pair->wire, joiners[i].world);
        assert_int_equal(replication_of(joiners[i].world).repeats, missed);
        run_for(joiners[i].world, EASING_TIME);
        assert_same_state(&(Pair){pair->authority, joiners[i], NULL});
        assert_same_shapes(pair->authority.world, joiners[i].world);
        assert_no_warning(joiners[i].world);
        brz_world_destroy(joiners[i].world);
    }
}

static void an_authority_that_loads_leaves_a_gap_that_a_snapshot_closes(void **state) {
    Pair *pair = *state;
    brz_world *authority = pair->authority.world;
    brz_world *follower = pair->follower.world;
    brz_world *start = build_yard(new_bullet_world(NULL), BRZ_ROLE_ALONE).world;
    for (uint32_t i = 0; i < 20; i++) {
        lead(pair, i);
    }
    deliver_records(pair->wire, follower);
    copy_world(start, authority);
    brz_world_destroy(start);
    for (uint32_t i = 0; i < 20; i++) {
        lead(pair, i);
        if (i == 10) {
            assert_fails(follower, apply(follower, &pair->wire->messages[pair->wire->delivered]),
                         BRZ_ERROR_GAP, "load a snapshot");
            copy_world(authority, follower);
        }
    }
    assert_same_once_eased(pair);
}

#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        PAIR_TEST(the_yard_writes_every_kind_and_none_is_large),
        PAIR_TEST(a_follower_keeps_up_step_by_step_and_sends_the_same_events),
        PAIR_TEST(a_follower_catches_up_with_no_step_between_records),
        PAIR_TEST(a_follower_may_step_at_its_own_rate_between_any_two_records),
        PAIR_TEST(no_impact_load_timer_or_limit_decides_anything_in_a_follower),
        PAIR_TEST(tools_push_in_a_follower_and_break_nothing),
        PAIR_TEST(calls_that_break_or_mend_are_refused_in_a_follower),
        PAIR_TEST(writing_records_changes_nothing_in_the_authority),
        PAIR_TEST(a_follower_can_take_over_from_its_authority),
        PAIR_TEST(a_joiner_takes_a_snapshot_at_any_time_and_then_records),
        PAIR_TEST(an_authority_that_loads_leaves_a_gap_that_a_snapshot_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
