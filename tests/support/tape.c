#include "support/tape.h"

#include "base/bytes.h"
#include "support/likeness.h"
#include "support/structure_check.h"
#include "support/yard.h"

#include <brisance/snapshot.h>

enum { RECORD = 'R', POSES = 'P', JOIN = 'J', IDS = 'I', EASING = 'E', SHAPES = 'S' };
enum { HEAD_SIZE = 5 };

static void put(FILE *tape, uint8_t letter, const void *data, size_t size) {
    uint8_t head[HEAD_SIZE] = {letter};
    store_uint(head + 1, size, 4);
    assert_int_equal(fwrite(head, 1, sizeof head, tape), sizeof head);
    assert_int_equal(fwrite(data, 1, size, tape), size);
}

static void put_number(FILE *tape, uint8_t letter, uint64_t number) {
    uint8_t bytes[sizeof number];
    store_uint(bytes, number, sizeof bytes);
    put(tape, letter, bytes, sizeof bytes);
}

static void put_poses(void *tape, const void *data, size_t size) {
    put(tape, POSES, data, size);
}

void tape_step(FILE *tape, brz_world *authority, bool has_poses) {
    size_t size;
    for (const void *data; (data = brz_world_poll_record(authority, &size, NULL));) {
        put(tape, RECORD, data, size);
    }
    brz_poses_def def = brz_poses_def_default();
    def.send = put_poses;
    def.user = tape;
    assert_ok(authority, has_poses ? brz_world_pack_poses(authority, &def) : BRZ_OK);
    put_number(tape, IDS, hash_of_ids(authority));
}

void tape_snapshot(FILE *tape, brz_world *authority) {
    const void *data = NULL;
    size_t size = 0;
    assert_ok(authority, brz_world_save(authority, &data, &size));
    put(tape, JOIN, data, size);
}

void tape_end(FILE *tape, brz_world *authority) {
    give_role(authority, BRZ_ROLE_FOLLOWER); /* so that nothing more breaks */
    uint64_t easing_steps = 0;
    for (uint64_t before = 0; before != hash_of_shapes(authority); easing_steps++) {
        before = hash_of_shapes(authority);
        run_for(authority, 1.0 / 60);
    }
    put_number(tape, EASING, easing_steps);
    put_number(tape, SHAPES, hash_of_shapes(authority));
    assert_int_equal(fflush(tape), 0);
}

static int next_letter(FILE *tape) {
    return ungetc(getc(tape), tape);
}

/* Free it with test_free(). */
static uint8_t *take(FILE *tape, int letter, size_t *size) {
    uint8_t head[HEAD_SIZE];
    if (fread(head, 1, sizeof head, tape) != sizeof head) {
        fail_msg("the tape ends early");
    }
    assert_int_equal(head[0], letter);
    *size = (size_t)load_uint(head + 1, 4);
    uint8_t *data = test_malloc(*size);
    assert_int_equal(fread(data, 1, *size, tape), *size);
    return data;
}

static uint64_t take_number(FILE *tape, int letter) {
    size_t size;
    uint8_t *data = take(tape, letter, &size);
    uint64_t number = load_uint(data, size);
    test_free(data);
    return number;
}

bool tape_has_step(FILE *tape) {
    return next_letter(tape) != EASING;
}

void follow_step(FILE *tape, brz_world *follower) {
    for (int letter; (letter = next_letter(tape)) != IDS;) {
        size_t size;
        uint8_t *data = take(tape, letter, &size);
        assert_ok(follower, letter == RECORD  ? brz_world_apply_record(follower, data, size)
                            : letter == POSES ? brz_world_apply_poses(follower, data, size)
                                              : brz_world_load(follower, data, size));
        test_free(data);
    }
    if (take_number(tape, IDS) != hash_of_ids(follower)) {
        fail_msg("the follower shows other ids at %.3f s", brz_world_time(follower));
    }
    assert_no_warning(follower);
}

void follow_end(FILE *tape, brz_world *follower) {
    run_for(follower, (double)take_number(tape, EASING) / 60);
    assert_int_equal(take_number(tape, SHAPES), hash_of_shapes(follower));
    assert_sound_structures(follower);
}

void tape_yard(FILE *tape, brz_world *world) {
    Yard yard = build_yard(world, BRZ_ROLE_AUTHORITY);
    for (uint32_t i = 0; i < YARD_STEPS; i++) {
        play_yard(&yard, i);
        run_for(world, 1.0 / 60);
        tape_step(tape, world, false);
    }
    tape_end(tape, world);
    brz_world_destroy(world);
}

void follow_yard(FILE *tape, brz_world *world) {
    (void)build_yard(world, BRZ_ROLE_FOLLOWER);
    while (tape_has_step(tape)) {
        run_for(world, 1.0 / 60);
        follow_step(tape, world);
    }
    follow_end(tape, world);
    brz_world_destroy(world);
}
