/* What cannot be loaded is refused with the cause, and the world stays as it was. */
#include "base/bytes.h"
#include "support/snapshots.h"
#include "support/structure_check.h"
#include "support/workshop.h"

#include <stdlib.h>

/* From docs/snapshots.md. */
enum { VERSION_AT = 8, HEADER_SIZE = 20, CHUNK_HEADER_SIZE = 12, CHECKSUM_SIZE = 4 };

/* A workshop that is whole, its own snapshot, and one of the same workshop wrecked. */
typedef struct Bench {
    Ledger ledger;
    Workshop shop;
    brz_world *world;
    Saved whole, wrecked;
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = test_calloc(1, sizeof *bench);
    brz_world_def def = world_def_with_ledger(&bench->ledger);
    bench->shop = build_workshop(new_bullet_world(&def), ALL_CORNERS);
    bench->world = bench->shop.world;
    bench->whole = save_world(bench->world);
    wreck_workshop(&bench->shop);
    bench->wrecked = save_world(bench->world);
    load_world(bench->world, bench->whole);
    (void)drain_events(bench->world, BRZ_EVENT_ANY, NULL);
    return 0;
}

static int tear_down(void **state) {
    Bench *bench = *state;
    assert_null(brz_world_poll_event(bench->world));
    assert_saves_as(bench->world, bench->whole);
    brz_world_destroy(bench->world);
    assert_int_equal(bench->ledger.live_blocks, 0);
    free(bench->whole.bytes);
    free(bench->wrecked.bytes);
    test_free(bench);
    return 0;
}

/* Frees the snapshot. */
static void assert_damaged(const Bench *bench, Saved saved, const char *cause) {
    assert_fails(bench->world, brz_world_load(bench->world, saved.bytes, saved.size),
                 BRZ_ERROR_FORMAT, cause);
    free(saved.bytes);
}

static Saved with_byte(Saved saved, size_t at, unsigned value) {
    saved = copy_saved(saved.bytes, saved.size);
    saved.bytes[at] = (uint8_t)value;
    return saved;
}

static Saved with_insert(Saved saved, size_t at, const void *bytes, size_t size) {
    Saved longer = {malloc(saved.size + size), saved.size + size};
    assert_non_null(longer.bytes);
    memcpy(longer.bytes, saved.bytes, at);
    memcpy(longer.bytes + at, bytes, size);
    memcpy(longer.bytes + at + size, saved.bytes + at, saved.size - at);
    return longer;
}

static Saved sealed(Saved saved) {
    reseal(saved);
    return saved;
}

/* Where its contents start. */
static size_t find_chunk(Saved saved, const char *tag) {
    size_t at = HEADER_SIZE;
    while (memcmp(saved.bytes + at, tag, 4) != 0) {
        at += CHUNK_HEADER_SIZE + load_uint(saved.bytes + at + 4, 8);
    }
    return at + CHUNK_HEADER_SIZE;
}

static void a_cut_altered_or_lengthened_one_is_refused_before_any_allocation(void **state) {
    const Bench *bench = *state;
    Saved good = bench->wrecked;
    size_t calls = bench->ledger.calls;
    for (size_t size = 0; size < good.size; size += size < 40 ? 1 : 211) {
        assert_damaged(bench, copy_saved(good.bytes, size), "cut short");
    }
    for (size_t at = HEADER_SIZE; at < good.size; at += 211) {
        assert_damaged(bench, with_byte(good, at, good.bytes[at] ^ 1U << at % 8), "checksum");
    }
    assert_damaged(bench, with_insert(good, good.size, "", 1), "oversized");
    assert_damaged(bench, with_byte(good, HEADER_SIZE - 1, 0x7f), "cut short");
    assert_damaged(bench, with_byte(good, 0, 'b'), "no snapshot");
    assert_damaged(bench, with_byte(good, VERSION_AT, 99), "too new: it has version 99");
    assert_damaged(bench, sealed(with_byte(good, VERSION_AT, 0)), "version 0");
    assert_fails(bench->world, brz_world_load(bench->world, NULL, 9), BRZ_ERROR_ARGUMENT, "data");
    assert_int_equal(bench->ledger.calls, calls);
}

static void a_right_checksum_does_not_vouch_for_the_contents(void **state) {
    const Bench *bench = *state;
    Saved good = bench->wrecked;
    size_t guns = find_chunk(good, "GUNS");
    assert_damaged(bench, sealed(with_byte(good, guns, 100)), "guns make no sense: a list of 100");
    assert_damaged(bench, sealed(with_byte(good, guns, 0)), "left over");
    assert_damaged(bench, sealed(with_byte(good, guns - 1, 1)), "runs past its end");
    assert_damaged(bench, sealed(with_byte(good, guns - CHUNK_HEADER_SIZE, 'X')),
                   "GUNS is missing");
    assert_damaged(bench,
                   sealed(with_insert(good, good.size - CHECKSUM_SIZE, "MORE\0\0\0\0\0\0\0", 12)),
                   "a chunk that its version does not");
    size_t name = guns;
    while (memcmp(good.bytes + name, "spread", 6) != 0) {
        name++;
    }
    assert_damaged(bench, sealed(with_byte(good, name, 'z')),
                   "too new: it sets a field of brz_gun_def");
    assert_damaged(bench, sealed(with_byte(good, name + 10, 0x41)), "brz_gun_def.spread");
    for (size_t size = HEADER_SIZE + CHECKSUM_SIZE; size < good.size; size += good.size / 20) {
        assert_damaged(bench, sealed(copy_saved(good.bytes, size)), "damaged");
    }
}

/* Some changes leave a snapshot that makes sense. */
static void a_changed_byte_is_refused_or_gives_a_sound_world(void **state) {
    Bench *bench = *state;
    Saved good = bench->wrecked;
    uint32_t refusals = 0;
    for (size_t at = HEADER_SIZE; at < good.size; at += good.size / 100) {
        Saved changed = sealed(with_byte(good, at, good.bytes[at] + 1U));
        brz_status status = brz_world_load(bench->world, changed.bytes, changed.size);
        if (status == BRZ_OK) {
            assert_sound_structures(bench->world);
            run_for(bench->world, 1.0 / 60);
            load_world(bench->world, bench->whole);
            (void)drain_events(bench->world, BRZ_EVENT_ANY, NULL);
        } else {
            assert_true(status == BRZ_ERROR_FORMAT || status == BRZ_ERROR_MISMATCH);
            refusals++;
        }
        free(changed.bytes);
    }
    assert_true(refusals > 10);
}

static void a_chunk_in_lower_case_is_passed_over(void **state) {
    const Bench *bench = *state;
    static const uint8_t chunk[] = {'n', 'o', 't', 'e', 2, 0, 0, 0, 0, 0, 0, 0, 'h', 'i'};
    Saved first = with_insert(bench->whole, HEADER_SIZE, chunk, sizeof chunk);
    Saved both = sealed(with_insert(first, first.size - CHECKSUM_SIZE, chunk, sizeof chunk));
    load_world(bench->world, both);
    (void)drain_events(bench->world, BRZ_EVENT_ANY, NULL);
    free(first.bytes);
    free(both.bytes);
}

static void running_out_of_memory_changes_nothing(void **state) {
    Bench *bench = *state;
    const void *bytes = NULL;
    size_t size = 0;
    brz_status status = BRZ_ERROR_MEMORY;
    for (size_t failing = 1; status != BRZ_OK; failing++) {
        assert_int_equal(status, BRZ_ERROR_MEMORY);
        bench->ledger.failing_call = bench->ledger.calls + failing;
        status = brz_world_save(bench->world, &bytes, &size);
    }
    for (size_t failing = 1;; failing++) {
        bench->ledger.failing_call = bench->ledger.calls + failing;
        status = brz_world_load(bench->world, bench->wrecked.bytes, bench->wrecked.size);
        bench->ledger.failing_call = 0;
        if (status == BRZ_OK) {
            assert_true(failing > 100);
            break;
        }
        assert_fails(bench->world, status, BRZ_ERROR_MEMORY, "memory");
        assert_saves_as(bench->world, bench->whole);
    }
    assert_saves_as(bench->world, bench->wrecked);
    load_world(bench->world, bench->whole);
    (void)drain_events(bench->world, BRZ_EVENT_ANY, NULL);
}

static void a_world_must_have_what_the_keys_name(void **state) {
    const Bench *bench = *state;
    brz_world *world = bench->world;
    Saved saved = bench->wrecked;
    assert_ok(world, brz_mesh_set_key(world, bench->shop.cube, 77));
    assert_fails(world, brz_world_load(world, saved.bytes, saved.size), BRZ_ERROR_MISMATCH,
                 "needs a mesh with the key 1");
    assert_ok(world, brz_mesh_set_key(world, bench->shop.cube, CUBE_KEY));
    assert_ok(world, brz_model_set_key(world, bench->shop.column, 0));
    assert_fails(world, brz_world_load(world, saved.bytes, saved.size), BRZ_ERROR_MISMATCH,
                 "needs a model with the key 2");
    assert_ok(world, brz_model_set_key(world, bench->shop.column, COLUMN_KEY));

    brz_world *bare = new_bare_world(NULL);
    assert_fails(bare, brz_world_load(bare, saved.bytes, saved.size), BRZ_ERROR_MISMATCH,
                 "with physics");
    brz_world_destroy(bare);
}

#define bench_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(a_cut_altered_or_lengthened_one_is_refused_before_any_allocation),
        bench_test(a_right_checksum_does_not_vouch_for_the_contents),
        bench_test(a_changed_byte_is_refused_or_gives_a_sound_world),
        bench_test(a_chunk_in_lower_case_is_passed_over),
        bench_test(running_out_of_memory_changes_nothing),
        bench_test(a_world_must_have_what_the_keys_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
