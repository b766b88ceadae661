#include "fixtures.h"
#include "support/check.h"

enum { MOST_BOXES = 500 };

static const Box space = {{-10, -10, -10}, {10, 10, 10}};

/* Scattered, all alike, or crowding toward one point. */
static BoxTree random_tree(brz_world *world, Random *random, Box *boxes, uint32_t count, int kind) {
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = random_in_box(random, space);
        point = v3_scale(point, kind == 0 ? 1 : kind == 1 ? 0 : ldexp(1, -(int)i / 4));
        boxes[i] = box_expand((Box){point, point}, kind == 2 ? 0 : 1);
    }
    BoxTree tree;
    assert_ok(world, brz_create_box_tree(context_of(world), boxes, count, &tree));
    return tree;
}

static void queries_agree_with_trying_every_box(void **state) {
    brz_world *world = *state;
    for (uint32_t seed = 0; seed < 150; seed++) {
        Random random = random_from(seed);
        Box boxes[MOST_BOXES];
        uint32_t count = seed < 9 ? seed / 3 : random_below(&random, MOST_BOXES);
        BoxTree tree = random_tree(world, &random, boxes, count, (int)seed % 3);
        Vec3 start = random_in_box(&random, space);
        Vec3 span = seed % 2 ? v3_scale(start, -1.2) : v3(0, 0, -start.z);
        Box wanted = box_include((Box){start, start}, v3_add(start, span));
        uint8_t in_box[MOST_BOXES] = {0};
        uint8_t on_ray[MOST_BOXES] = {0};
        BoxQuery query = box_query(&tree, wanted);
        for (uint32_t item; box_query_next(&query, &item);) {
            in_box[item]++;
        }
        RayQuery ray = brz_ray_query(&tree, start, v3_scale(span, 0.5), 2);
        ray.radius = 0.25;
        for (uint32_t item; brz_ray_query_next(&ray, &item);) {
            on_ray[item]++;
        }
        for (uint32_t i = 0; i < count; i++) {
            assert_in_range(in_box[i], box_overlaps(boxes[i], wanted),
                            box_overlaps(box_expand(boxes[i], 1e-5), wanted));
            bool hit = false;
            bool near = false;
            for (int step = 0; step <= 200; step++) {
                Vec3 point = v3_add_scaled(start, span, step / 200.0);
                hit |= box_overlaps(box_expand(boxes[i], 0.25), (Box){point, point});
                near |= box_overlaps(box_expand(boxes[i], 0.32), (Box){point, point});
            }
            assert_in_range(on_ray[i], hit, near);
        }
        brz_free_box_tree(context_of(world), &tree);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_agree_with_trying_every_box)};
    return cmocka_run_group_tests(tests, open_world, close_world);
}
