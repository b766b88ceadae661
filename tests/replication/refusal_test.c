/* Records that a follower cannot use: each is refused with the cause, and changes nothing. */
#include "replication/wire.h"

#include <stdlib.h>

/* Places in the header. */
enum { VERSION = 0, KIND = 1, ID = 12 };

typedef struct Bench {
    Yard yard; /* a follower that has applied nothing */
    Wire *wire;
} Bench;

static int record_the_yard(void **state) {
    static Wire wire;
    Yard yard = build_yard(new_bullet_world(NULL), BRZ_ROLE_AUTHORITY);
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        play_yard(&yard, i);
        run_for(yard.world, 1.0 / 60);
    }
    collect_records(yard.world, &wire);
    brz_world_destroy(yard.world);
    static Bench bench = {.wire = &wire};
    *state = &bench;
    return 0;
}

static int start(void **state) {
    ((Bench *)*state)->yard = build_yard(new_bullet_world(NULL), BRZ_ROLE_FOLLOWER);
    return 0;
}

static int end(void **state) {
    brz_world_destroy(((Bench *)*state)->yard.world);
    return 0;
}

/* The copy has the exact size, so that AddressSanitizer sees a read past the end. */
static void assert_refused(brz_world *world, const Message *message, brz_status status,
                           const char *words) {
    void *copy = malloc(message->size + !message->size);
    assert_non_null(copy);
    memcpy(copy, message->bytes, message->size);
    assert_fails(world, brz_world_apply_record(world, copy, message->size), status, words);
    free(copy);
    assert_null(brz_world_poll_event(world));
}

/* Tries the first record of each kind, in its turn. All the records must then still fit. */
static void spoil_each_kind(const Bench *bench, void (*spoil)(brz_world *, Message)) {
    brz_world *world = bench->yard.world;
    bool is_tried[UINT8_MAX + 1] = {0};
    for (uint32_t i = 0; i < bench->wire->count; i++) {
        const Message *message = &bench->wire->messages[i];
        if (!is_tried[kind_of(message)]) {
            uint64_t shapes = hash_of_shapes(world);
            spoil(world, *message);
            assert_int_equal(hash_of_shapes(world), shapes);
            assert_int_equal(replication_of(world).next_record, i);
        }
        is_tried[kind_of(message)] = true;
        assert_ok(world, apply(world, message));
        assert_no_warning(world);
    }
}

static void cut(brz_world *world, Message message) {
    while (message.size-- > 0) {
        assert_refused(world, &message, BRZ_ERROR_FORMAT, "cut short");
        Message resealed = message;
        if (message.size >= RECORD_HEADER_SIZE + RECORD_CHECKSUM_SIZE) {
            reseal_message(&resealed);
            assert_refused(world, &resealed, BRZ_ERROR_FORMAT, "missing or out of range");
        }
    }
}

static void a_record_cut_anywhere_is_refused_even_with_a_new_checksum(void **state) {
    spoil_each_kind(*state, cut);
}

static void alter(brz_world *world, Message message) {
    for (size_t bit = 0; bit < 8 * message.size; bit++) {
        bool is_of_size = bit / 8 >= 4 && bit / 8 < 8;
        message.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_refused(world, &message, BRZ_ERROR_FORMAT, is_of_size ? "and says" : "altered");
        message.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
}

static void a_record_with_any_bit_altered_is_refused(void **state) {
    spoil_each_kind(*state, alter);
}

static void lengthen_and_renew(brz_world *world, Message message) {
    message.size++;
    assert_refused(world, &message, BRZ_ERROR_FORMAT, "oversized");
    message.bytes[VERSION] = 3;
    reseal_message(&message);
    assert_refused(world, &message, BRZ_ERROR_FORMAT, "too new: it is of version 3");
}

static void an_oversized_or_too_new_record_is_refused(void **state) {
    brz_world *world = ((Bench *)*state)->yard.world;
    const Message *first = &((Bench *)*state)->wire->messages[0];
    /* The size alone decides, so no byte past the buffer is read. */
    assert_fails(world, brz_world_apply_record(world, first->bytes, SIZE_MAX), BRZ_ERROR_FORMAT,
                 "oversized");
    assert_fails(world, brz_world_apply_record(world, NULL, 30), BRZ_ERROR_ARGUMENT, "data");
    spoil_each_kind(*state, lengthen_and_renew);
}

static void rename_subject(brz_world *world, Message message) {
    message.bytes[ID] ^= 1;
    reseal_message(&message);
    if (kind_of(&message) != COMMAND_DESTRUCTION) { /* what is not there needs no destroying */
        assert_refused(world, &message, BRZ_ERROR_MISMATCH, "nothing has that id");
    }
}

static void a_record_about_something_else_is_refused_unless_that_is_allowed(void **state) {
    const Bench *bench = *state;
    spoil_each_kind(bench, rename_subject);
    brz_world *empty = new_bullet_world(NULL);
    brz_replication_def def = brz_replication_def_default();
    def.role = BRZ_ROLE_FOLLOWER;
    def.skips_unknown = 1;
    assert_ok(empty, brz_world_set_replication(empty, &def));
    for (uint32_t i = 0; i < bench->wire->count; i++) {
        assert_ok(empty, apply(empty, &bench->wire->messages[i]));
    }
    assert_int_equal(replication_of(empty).next_record, bench->wire->count);
    brz_world_destroy(empty);
}

static uint64_t subject_of_first(const Wire *wire, CommandKind kind) {
    const Message *message = wire->messages;
    while (kind_of(message) != kind) {
        message++;
    }
    return load_uint(message->bytes + ID, 8);
}

static void fields_that_are_out_of_range_are_refused(void **state) {
    const Bench *bench = *state;
    brz_world *world = bench->yard.world;
    const uint32_t beyond[] = {1000, 0};
    const double flat_plane[PLANE_REALS] = {0};
    const struct {
        Command record;
        brz_status status;
        const char *words;
    } cases[] = {
        {{.kind = COMMAND_DENT, .strength = -1}, BRZ_ERROR_FORMAT, "out of range"},
        {{.kind = COMMAND_DENT, .direction = {0, 2, 0}}, BRZ_ERROR_FORMAT, "out of range"},
        {{.kind = COMMAND_WHEEL, .state = 9}, BRZ_ERROR_FORMAT, "out of range"},
        {{.kind = COMMAND_WHEEL, .index = YARD_WHEELS}, BRZ_ERROR_MISMATCH, "fewer wheels"},
        {{.kind = COMMAND_LIGHT, .index = 1}, BRZ_ERROR_MISMATCH, "fewer lights"},
        {{.kind = COMMAND_BONDS, .indices = beyond, .index_count = 2},
         BRZ_ERROR_MISMATCH,
         "fewer shards"},
        {{.kind = COMMAND_BONDS, .indices = beyond + 1, .index_count = 1},
         BRZ_ERROR_FORMAT,
         "one shard"},
        {{.kind = COMMAND_EXPIRY, .indices = beyond, .index_count = 1},
         BRZ_ERROR_MISMATCH,
         "particle"},
        {{.kind = COMMAND_DEMOLITION, .index = 999},
         BRZ_ERROR_MISMATCH,
         "another number of pieces"},
        {{.kind = COMMAND_DEMOLITION, .planes = flat_plane, .plane_count = 1},
         BRZ_ERROR_FORMAT,
         "normal"},
    };
    uint64_t shapes = hash_of_shapes(world);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Command record = cases[i].record;
        record.id = subject_of_first(bench->wire, record.kind);
        Message message = message_of(&record);
        assert_refused(world, &message, cases[i].status, cases[i].words);
    }
    Message message = message_of(&(Command){.kind = COMMAND_DENT, .id = 1});
    store_uint(message.bytes + RECORD_HEADER_SIZE, 0x7fc00000, 4); /* NaN */
    reseal_message(&message);
    assert_refused(world, &message, BRZ_ERROR_FORMAT, "out of range");
    assert_int_equal(hash_of_shapes(world), shapes);
}

static void a_later_release_may_add_fields_and_optional_kinds(void **state) {
    const Bench *bench = *state;
    brz_world *world = bench->yard.world;
    for (uint32_t i = 0; i < bench->wire->count; i++) {
        Message longer = bench->wire->messages[i];
        longer.size += 7;
        reseal_message(&longer);
        assert_ok(world, apply(world, &longer));
    }
    assert_no_warning(world);
    Message unknown =
        message_of(&(Command){.kind = COMMAND_FIRST_OPTIONAL - 1, .number = bench->wire->count});
    assert_refused(world, &unknown, BRZ_ERROR_FORMAT, "no kind 127");
    unknown.bytes[KIND]++;
    reseal_message(&unknown);
    assert_ok(world, apply(world, &unknown));
    assert_int_equal(replication_of(world).next_record, bench->wire->count + 1);
}

static void pieces_of_another_shape_give_a_warning(void **state) {
    (void)state;
    brz_world *worlds[2];
    brz_rigid cube = {0};
    for (int side = 0; side < 2; side++) {
        worlds[side] = new_weightless_world();
        give_role(worlds[side], side ? BRZ_ROLE_AUTHORITY : BRZ_ROLE_FOLLOWER);
        brz_rigid_def def = cube_def(worlds[side], v3(0, 0, 0));
        def.scale.x = side ? 1 : 1.001F;
        cube = new_rigid(worlds[side], &def);
    }
    assert_ok(worlds[1], brz_rigid_demolish(worlds[1], cube, NULL));
    relay_records(worlds[1], worlds[0]);
    brz_event warning = {0};
    assert_int_equal(drain_events(worlds[0], BRZ_EVENT_WARNING, &warning), 1);
    assert_int_equal(warning.index, BRZ_ERROR_MISMATCH);
    assert_int_equal(hash_of_ids(worlds[0]), hash_of_ids(worlds[1]));
    brz_world_destroy(worlds[0]);
    brz_world_destroy(worlds[1]);
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_record_cut_anywhere_is_refused_even_with_a_new_checksum),
        BENCH_TEST(a_record_with_any_bit_altered_is_refused),
        BENCH_TEST(an_oversized_or_too_new_record_is_refused),
        BENCH_TEST(a_record_about_something_else_is_refused_unless_that_is_allowed),
        BENCH_TEST(fields_that_are_out_of_range_are_refused),
        BENCH_TEST(a_later_release_may_add_fields_and_optional_kinds),
        cmocka_unit_test(pieces_of_another_shape_give_a_warning),
    };
    return cmocka_run_group_tests(tests, record_the_yard, NULL);
}
