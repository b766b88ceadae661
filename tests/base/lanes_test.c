/* Each operation against plain arithmetic, bit for bit. plain_lanes_test.c runs the same. */
#include "base/lanes.h"
#include "base/random.h"
#include "support/check.h"

typedef struct Four {
    _Alignas(16) float at[4];
} Four;

/* Few enough values that some are equal. */
static Four four_of(uint64_t seed) {
    Four four;
    for (uint64_t i = 0; i < 4; i++) {
        four.at[i] = (float)(scramble(4 * seed + i) % 23) / 7 - 1.5F;
    }
    return four;
}

static float lane_of(Lanes lanes, int i) {
    Four four;
    lanes_store(four.at, lanes);
    return four.at[i];
}

static void each_lane_has_the_bits_of_plain_arithmetic(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Four first = four_of(2 * seed);
        Four second = four_of(2 * seed + 1);
        Lanes a = lanes_load(first.at);
        Lanes b = lanes_load(second.at);
        for (int i = 0; i < 4; i++) {
            float x = first.at[i];
            float y = second.at[i];
            assert_true(lane_of(lanes_add(a, b), i) == x + y);
            assert_true(lane_of(lanes_sub(a, b), i) == x - y);
            assert_true(lane_of(lanes_mul(a, b), i) == x * y);
            assert_true(lane_of(lanes_div(a, b), i) == x / y);
            assert_true(lane_of(lanes_min(a, b), i) == fminf(x, y));
            assert_true(lane_of(lanes_max(a, b), i) == fmaxf(x, y));
            assert_true(lane_of(lanes_sqrt(lanes_mul(a, a)), i) == sqrtf(x * x));
            assert_true(lane_of(lanes_choose(a, b, lanes_of(9)), i) == (x > 0 ? y : 9));
            assert_int_equal(lanes_at_most(a, b) >> i & 1, x <= y);
            assert_int_equal(lanes_differ(a, b) >> i & 1, x != y);
        }
    }
}

/* Here the instructions of processors differ. */
static void zeros_and_nans_give_the_second_operand(void **state) {
    (void)state;
    const Four first = {{0.0F, -0.0F, NAN, 1}};
    const Four second = {{-0.0F, 0.0F, 1, NAN}};
    Lanes a = lanes_load(first.at);
    Lanes b = lanes_load(second.at);
    const Lanes results[] = {lanes_min(a, b), lanes_max(a, b)};
    for (size_t i = 0; i < 2; i++) {
        assert_memory_equal(&results[i], &second, sizeof second);
    }
    assert_int_equal(lanes_at_most(a, b), 3);
    assert_int_equal(lanes_differ(a, b), 12);
    assert_true(lane_of(lanes_choose(a, lanes_of(1), lanes_of(2)), 2) == 2);
    const Four zeros = {{0.0F, 0.0F, 0.0F, -0.0F}};
    assert_true(signbit(lanes_least(lanes_load(zeros.at))));
    assert_true(signbit(lanes_most(lanes_load(zeros.at))));
}

static void values_move_between_lanes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Four fours[4];
        Lanes rows[4];
        for (uint64_t i = 0; i < 4; i++) {
            fours[i] = four_of(4 * seed + i);
            rows[i] = lanes_load(fours[i].at);
        }
        const float *at = fours[0].at;
        assert_true(lanes_least(rows[0]) == fminf(fminf(at[0], at[1]), fminf(at[2], at[3])));
        assert_true(lanes_most(rows[0]) == fmaxf(fmaxf(at[0], at[1]), fmaxf(at[2], at[3])));
        float point[4] = {0, 0, 0, 9};
        lanes_store_point(point, lanes_roll(lanes_load_point(at)));
        assert_true(point[0] == at[1] && point[1] == at[2] && point[2] == at[0] && point[3] == 9);
        lanes_transpose(rows);
        for (int i = 0; i < 16; i++) {
            assert_true(lane_of(rows[i / 4], i % 4) == fours[i % 4].at[i / 4]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lane_has_the_bits_of_plain_arithmetic),
        cmocka_unit_test(zeros_and_nans_give_the_second_operand),
        cmocka_unit_test(values_move_between_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
