/* The exact arithmetic and the triangulator, on their own. */
#include "base/random.h"
#include "fracture/broken.h"
#include "fracture/site.h"
#include "geometry/predicates.h"
#include "geometry/triangulate.h"

#include "base/context.h"

enum { MOST_POINTS = 400 };

static void wide_products_cancel_to_the_last_bit(void **state) {
    (void)state;
    Random random = random_from(1);
    for (int i = 0; i < 1000; i++) {
        /* (a + b)(a - b) - a a + b b = 0 */
        double a = floor(random_between(&random, -0x1p51, 0x1p51));
        double b = floor(random_between(&random, -0x1p51, 0x1p51) / (1 + i * i * i));
        Wide values[5], sum = {0};
        const double wholes[5] = {a + b, a - b, a, b, i - 500};
        for (int k = 0; k < 5; k++) {
            brz_wide_set(&values[k], wholes[k]);
        }
        brz_wide_add_product(&sum, 1, &values[0], &values[1]);
        brz_wide_add(&sum, 1, &values[4]);
        brz_wide_add_product(&sum, -1, &values[2], &values[2]);
        brz_wide_add_product(&sum, 1, &values[3], &values[3]);
        assert_near(brz_wide_value(&sum), i - 500, 0);
    }
}

static void one_step_off_a_plane_is_seen(void **state) {
    (void)state;
    Random random = random_from(2);
    Box box = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    for (int i = 0; i < 1000; i++) {
        Vec3 a = site_on_grid((Site){random_in_box(&random, box), 0}).slope;
        Vec3 b = site_on_grid((Site){random_in_box(&random, box), 0}).slope;
        int steps = i % 3 - 1;
        Vec3 c = v3_add(v3_add(a, b), v3(0, 0, steps / SITE_STEPS));
        assert_int_equal(brz_orient_exactly(a, b, c), v3_cross(a, b).z > 0 ? steps : -steps);
    }
}

typedef struct Drawing {
    Point2 points[MOST_POINTS];
    uint32_t starts[MOST_POINTS];
    uint32_t loop_count;
    /* What its triangles come to. */
    double area, flipped_area, thinnest;
    uint32_t region_count;
} Drawing;

static void add_loop(Drawing *drawing, const Point2 *points, uint32_t count) {
    uint32_t start = drawing->starts[drawing->loop_count];
    for (uint32_t i = 0; i < count; i++) {
        drawing->points[start + i] = points[i];
    }
    drawing->starts[++drawing->loop_count] = start + count;
}

/* A negative side makes a hole. */
static void add_square(Drawing *drawing, double x, double y, double side) {
    double h = fabs(side) / 2, v = side / 2;
    add_loop(drawing, (Point2[]){{x - h, y - v}, {x + h, y - v}, {x + h, y + v}, {x - h, y + v}},
             4);
}

static uint64_t edge_mark(uint32_t from, uint32_t to) {
    return mix_seeds(from, to) - mix_seeds(to, from);
}

/* Opposite edges have opposite marks, so the sum is zero if the boundary is the loops. */
static brz_status fill(Arena *arena, void *data) {
    Drawing *drawing = data;
    Outline outline = {drawing->points, drawing->starts, drawing->loop_count, 1e-9};
    Triangulation result = brz_triangulate(arena, &outline);
    uint64_t marks = 0;
    for (uint32_t loop = 0; loop < drawing->loop_count; loop++) {
        uint32_t start = drawing->starts[loop], end = drawing->starts[loop + 1];
        for (uint32_t i = start; i < end; i++) {
            marks -= edge_mark(i, i + 1 < end ? i + 1 : start);
        }
    }
    drawing->thinnest = INFINITY;
    for (const uint32_t *t = result.triangles; t < result.triangles + 3 * result.triangle_count;
         t += 3) {
        marks += edge_mark(t[0], t[1]) + edge_mark(t[1], t[2]) + edge_mark(t[2], t[0]);
        Point2 a = drawing->points[t[0]], b = drawing->points[t[1]], c = drawing->points[t[2]];
        double area = ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        drawing->area += area;
        drawing->flipped_area += larger(-area, 0);
        drawing->thinnest = smaller(drawing->thinnest, area);
    }
    assert_int_equal(marks, 0);
    drawing->region_count = result.region_count;
    return BRZ_OK;
}

static void triangulate(brz_world *world, Drawing *drawing) {
    assert_ok(world, brz_arena_run(&context_of(world)->scratch, fill, drawing));
}

static void holes_in_line_and_islands_in_holes_are_filled_without_slivers(void **state) {
    Random random = random_from(3);
    for (int round = 0; round < 200; round++) {
        Drawing drawing = {0};
        add_square(&drawing, 0, 0, 20);
        double area = 400;
        uint32_t regions = 1;
        for (int place = 0; place < 25; place++) {
            int column = place % 5, row = place / 5;
            uint32_t kind = random_below(&random, 4);
            for (uint32_t depth = 0; depth < kind; depth++) {
                double side = (3.0 - depth) * (depth == 1 ? 1 : -1);
                add_square(&drawing, 4 * column - 8, 4 * row - 8, side);
                area += side * fabs(side);
            }
            regions += kind >= 2;
        }
        triangulate(*state, &drawing);
        assert_near(drawing.area, area, 1e-9);
        assert_true(drawing.thinnest > 0.1);
        assert_int_equal(drawing.region_count, regions);
    }
}

static void jagged_rings_are_filled_without_folds(void **state) {
    Random random = random_from(4);
    for (uint32_t count = 8; count < MOST_POINTS / 2; count++) {
        Drawing drawing = {0};
        for (int side = -1; side <= 1; side += 2) {
            Point2 loop[MOST_POINTS];
            for (uint32_t i = 0; i < count; i++) {
                double radius = random_between(&random, 1.5 + side, 3 + side);
                double angle = side * 2 * PI * i / count;
                loop[i] = (Point2){radius * cos(angle), radius * sin(angle)};
            }
            add_loop(&drawing, loop, count);
        }
        triangulate(*state, &drawing);
        assert_near(drawing.flipped_area, 0, 1e-12);
        assert_int_equal(drawing.region_count, 1);
    }
}

static void tangles_and_repeated_points_still_get_their_boundary(void **state) {
    Random random = random_from(5);
    for (uint32_t round = 0; round < 500; round++) {
        Drawing drawing = {0};
        for (uint32_t loops = 1 + round % 4; loops > 0; loops--) {
            Point2 loop[100];
            uint32_t count = 3 + random_below(&random, 90);
            for (uint32_t i = 0; i < count; i++) {
                loop[i].x = random_below(&random, 1 + round % 7);
                loop[i].y = random_below(&random, 1 + round % 50);
            }
            add_loop(&drawing, loop, count);
        }
        triangulate(*state, &drawing);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_products_cancel_to_the_last_bit),
        cmocka_unit_test(one_step_off_a_plane_is_seen),
        world_test(holes_in_line_and_islands_in_holes_are_filled_without_slivers),
        world_test(jagged_rings_are_filled_without_folds),
        world_test(tangles_and_repeated_points_still_get_their_boundary)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
