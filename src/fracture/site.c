#include "fracture/site.h"

#include "geometry/predicates.h"

static void widen(WideVector *out, Vec3 v, double steps) {
    brz_wide_set(&out->at[0], v.x * steps);
    brz_wide_set(&out->at[1], v.y * steps);
    brz_wide_set(&out->at[2], v.z * steps);
}

static Vec3 vector_value(const WideVector *v) {
    return v3(brz_wide_value(&v->at[0]), brz_wide_value(&v->at[1]), brz_wide_value(&v->at[2]));
}

static void evaluate(Wide *out, Site wall, Vec3 point) {
    WideVector slope, position;
    widen(&slope, wall.slope, SITE_STEPS);
    widen(&position, point, POINT_STEPS);
    brz_wide_dot(out, &slope, &position);
    Wide height, one;
    brz_wide_set(&height, wall.height * SITE_STEPS);
    brz_wide_set(&one, POINT_STEPS);
    brz_wide_add_product(out, 1, &height, &one);
}

double brz_wall_value_exactly(Site wall, Vec3 point) {
    Wide value;
    evaluate(&value, wall, point);
    return brz_wide_value(&value) / (SITE_STEPS * POINT_STEPS);
}

int brz_orient_exactly(Vec3 a, Vec3 b, Vec3 c) {
    WideVector rows[3], cross;
    widen(&rows[0], a, SITE_STEPS);
    widen(&rows[1], b, SITE_STEPS);
    widen(&rows[2], c, SITE_STEPS);
    brz_wide_cross(&cross, &rows[0], &rows[1]);
    Wide determinant;
    brz_wide_dot(&determinant, &cross, &rows[2]);
    return determinant.sign;
}

/* The sign of a determinant that is zero but for the raised heights. Each row is the difference
 * between a site and `base`, and rates[i] is how the determinant changes with row i's height. */
static int break_tie(const uint32_t *sites, const Wide *rates, int count, uint32_t base) {
    Wide base_rate = {0};
    int sign = 0;
    uint32_t latest = 0;
    for (int i = 0; i < count; i++) {
        brz_wide_add(&base_rate, -1, &rates[i]);
        if (rates[i].sign != 0 && (sign == 0 || sites[i] > latest)) {
            sign = rates[i].sign;
            latest = sites[i];
        }
    }
    return base_rate.sign != 0 && base > latest ? base_rate.sign : sign;
}

bool brz_undercuts_exactly(const Site *sites, const uint32_t four[4], uint32_t site) {
    WideVector slopes[4], crosses[2];
    Wide heights[4], cofactors[4], determinant = {0};
    for (int i = 0; i < 4; i++) {
        Site wall = site_sub(sites[four[i]], sites[site]);
        widen(&slopes[i], wall.slope, SITE_STEPS);
        brz_wide_set(&heights[i], wall.height * SITE_STEPS);
    }
    brz_wide_cross(&crosses[0], &slopes[2], &slopes[3]);
    brz_wide_cross(&crosses[1], &slopes[0], &slopes[1]);
    for (int i = 0; i < 4; i++) {
        brz_wide_dot(&cofactors[i], &crosses[i / 2], &slopes[i ^ 1]);
        cofactors[i].sign *= i % 2 == 0 ? -1 : 1;
        brz_wide_add_product(&determinant, 1, &cofactors[i], &heights[i]);
    }
    return (determinant.sign != 0 ? determinant.sign : break_tie(four, cofactors, 4, site)) < 0;
}

Vec3 brz_meet_walls_exactly(const Site walls[3]) {
    WideVector slopes[3], cross, sum = {0};
    for (int i = 0; i < 3; i++) {
        widen(&slopes[i], walls[i].slope, SITE_STEPS);
    }
    for (int i = 0; i < 3; i++) {
        Wide height;
        brz_wide_set(&height, walls[i].height * SITE_STEPS);
        brz_wide_cross(&cross, &slopes[(i + 1) % 3], &slopes[(i + 2) % 3]);
        for (int axis = 0; axis < 3; axis++) {
            brz_wide_add_product(&sum.at[axis], -1, &cross.at[axis], &height);
        }
    }
    Wide determinant;
    brz_wide_dot(&determinant, &cross, &slopes[2]);
    return v3_scale(vector_value(&sum), 1 / brz_wide_value(&determinant));
}

/* A line is its values at the three corners. Edge k is where the corner opposite has no weight. */
static void widen_line(WideVector *out, const TriangleInCell *triangle, uint32_t line) {
    if (line >= EDGE_LINE(0)) {
        widen(out, v3_axis((int)((line - EDGE_LINE(0) + 2) % 3)), 1);
        return;
    }
    Site wall = site_sub(triangle->sites[line], triangle->sites[triangle->cell]);
    for (int k = 0; k < 3; k++) {
        evaluate(&out->at[k], wall, triangle->corners[k]);
    }
}

bool brz_corner_is_inside_exactly(const TriangleInCell *triangle, const uint32_t lines[3]) {
    WideVector rows[3], cross;
    for (int i = 0; i < 3; i++) {
        widen_line(&rows[i], triangle, lines[i]);
    }
    Wide determinant, rates[3] = {{0}};
    brz_wide_cross(&cross, &rows[0], &rows[1]);
    brz_wide_dot(&determinant, &cross, &rows[2]);
    if (determinant.sign != 0) {
        return determinant.sign > 0;
    }
    for (int i = 0; i < 3; i++) {
        if (lines[i] < EDGE_LINE(0)) {
            brz_wide_cross(&cross, &rows[(i + 1) % 3], &rows[(i + 2) % 3]);
            for (int k = 0; k < 3; k++) {
                brz_wide_add(&rates[i], 1, &cross.at[k]);
            }
        }
    }
    return break_tie(lines, rates, 3, triangle->cell) > 0;
}

Vec3 brz_meet_lines_exactly(const TriangleInCell *triangle, uint32_t first, uint32_t second) {
    WideVector rows[2], cross;
    widen_line(&rows[0], triangle, first);
    widen_line(&rows[1], triangle, second);
    brz_wide_cross(&cross, &rows[0], &rows[1]);
    return vector_value(&cross);
}
