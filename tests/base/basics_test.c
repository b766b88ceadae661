#include "support/check.h"

#include "base/array.h"
#include "base/def.h"
#include "base/random.h"
#include "base/tasks.h"

#include <string.h>

static void stale_foreign_and_mistyped_handles_are_told_apart(void **state) {
    (void)state;
    static const HandleKind apple = {"apple", NULL};
    static const HandleKind pear = {"pear", NULL};
    brz_world *world = new_bare_world(NULL);
    brz_world *other = new_bare_world(NULL);
    Context *context = context_of(world);
    int object = 0;
    uint64_t first = 0;
    uint64_t second = 0;
    assert_ok(world, brz_handle_add(context, &apple, &object, &first));
    assert_ok(other, brz_handle_add(context_of(other), &apple, &object, &second));
    assert_ptr_equal(brz_handle_find(context, &apple, first), &object);

    assert_null(brz_handle_resolve(context, &apple, second, "fruit"));
    assert_string_equal(brz_world_error(world), "fruit belongs to another world");
    assert_null(brz_handle_resolve(context, &pear, first, "fruit"));
    assert_non_null(strstr(brz_world_error(world), "not of a pear"));

    brz_handle_remove(context, first);
    assert_ok(world, brz_handle_add(context, &apple, &object, &second));
    assert_null(brz_handle_resolve(context, &apple, first, "fruit"));
    assert_non_null(strstr(brz_world_error(world), "stale"));
    brz_world_destroy(world);
    brz_world_destroy(other);
}

static brz_status push_squares(Arena *arena, void *data) {
    ARRAY(uint64_t) squares = {0};
    for (uint64_t i = 0; i < 100000; i++) {
        SCRATCH_PUSH(arena, &squares, i * i);
    }
    *(uint64_t *)data = squares.items[77777];
    return BRZ_OK;
}

static void an_arena_survives_each_failure_and_then_allocates_nothing(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    brz_world *world = new_bare_world(&def);
    Arena *arena = &context_of(world)->scratch;
    uint64_t square = 0;
    ledger.failing_call = ledger.calls + 2;
    assert_fails(world, brz_arena_run(arena, push_squares, &square), BRZ_ERROR_MEMORY, "memory");
    assert_ok(world, brz_arena_run(arena, push_squares, &square));
    assert_int_equal(square, 77777ULL * 77777ULL);

    size_t calls = ledger.calls;
    assert_ok(world, brz_arena_run(arena, push_squares, &square));
    assert_int_equal(ledger.calls, calls);
    brz_world_destroy(world);
    assert_int_equal(ledger.live_blocks, 0);
}

static void count_visit(Arena *arena, void *data, uint32_t index) {
    *SCRATCH(arena, uint32_t, 1) = index;
    ((uint32_t *)data)[index]++;
}

static void workers_take_each_item_once(void **state) {
    (void)state;
    brz_world_def def = world_def_with_threads(3);
    brz_world *world = new_bare_world(&def);
    static uint32_t visits[5000];
    assert_ok(world, brz_tasks_run(context_of(world), COUNT_OF(visits), count_visit, visits));
    for (size_t i = 0; i < COUNT_OF(visits); i++) {
        assert_int_equal(visits[i], 1);
    }
    brz_world_destroy(world);
}

typedef struct Sample {
    brz_stamp stamp;
    float old_field;
    float new_field;
} Sample;

static void an_older_def_gets_todays_defaults_and_a_bad_one_is_named(void **state) {
    (void)state;
    static const Sample defaults = {.old_field = 1, .new_field = 2};
    static const DefField fields[] = {FIELD(Sample, old_field, FLOAT, 0, 10)};
    static const DefType type = DEF_TYPE(Sample, defaults, fields);
    brz_world *world = new_bare_world(NULL);
    Context *context = context_of(world);
    Sample given = {.new_field = 99};
    Sample read;
    assert_fails(world, brz_def_read(context, &type, &given, &read), BRZ_ERROR_DEF, "no stamp");

    brz_def_fill(&type, &given, offsetof(Sample, new_field));
    given.old_field = 5;
    assert_ok(world, brz_def_read(context, &type, &given, &read));
    assert_near(read.old_field, 5, 0);
    assert_near(read.new_field, 2, 0);

    given.old_field = NAN;
    assert_fails(world, brz_def_read(context, &type, &given, &read), BRZ_ERROR_ARGUMENT,
                 "Sample.old_field is NaN");
    brz_world_destroy(world);
}

static void random_numbers_are_splitmix64(void **state) {
    (void)state;
    Random random = {1234567};
    assert_int_equal(random_bits(&random), 6457827717110365317U);
    assert_int_equal(random_bits(&random), 3203168211198807973U);
}

static void a_pose_and_its_inverse_cancel(void **state) {
    (void)state;
    Pose quarter_turn = {{1, 2, 3}, {0, 0, sqrt(0.5), sqrt(0.5)}};
    assert_near_vector(pose_apply(quarter_turn, v3(1, 0, 0)), v3(1, 3, 3), 1e-15);
    Mat3 matrix = mat3_from_quat(quarter_turn.rotation);
    assert_near_vector(mat3_apply(&matrix, v3(1, 0, 0)), v3(0, 1, 0), 1e-15);
    Pose none = pose_mul(pose_inverse(quarter_turn), quarter_turn);
    assert_near_vector(pose_apply(none, v3(4, 5, 6)), v3(4, 5, 6), 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stale_foreign_and_mistyped_handles_are_told_apart),
        cmocka_unit_test(an_arena_survives_each_failure_and_then_allocates_nothing),
        cmocka_unit_test(workers_take_each_item_once),
        cmocka_unit_test(an_older_def_gets_todays_defaults_and_a_bad_one_is_named),
        cmocka_unit_test(random_numbers_are_splitmix64),
        cmocka_unit_test(a_pose_and_its_inverse_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
