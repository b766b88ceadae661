/* Collapses edges, each point into the neighbour that is nearest to the planes of all the triangles
 * that it has stood for (the quadric error). The allowed error rises from pass to pass. */
#include "geometry/hollow/cavity.h"

enum { PASSES = 24, MOST_ROUND = 24 };
/* In thicknesses: the root mean square distance that the last pass allows. */
#define TOLERANCE 0.1
/* No triangle turns by more than about 45 degrees. */
#define LEAST_COSINE 0.7

/* The sum over planes of area times squared distance. */
typedef struct Quadric {
    Mat3 square;
    Vec3 linear;
    double constant, area;
} Quadric;

typedef struct Simplifier {
    const Walls *walls;
    const brz_vec3 *points;
    uint32_t *triangles; /* one that is gone starts with NO_INDEX */
    IndexArray *fans;    /* for each point, its corners of triangles */
    Quadric *quadrics;
    uint32_t *marks, mark;
} Simplifier;

static Vec3 place_of(const Simplifier *simplifier, uint32_t point) {
    return v3_sub(v3_widen(simplifier->points[point]), simplifier->walls->bounds.low);
}

static void add_quadric(Quadric *sum, const Quadric *other) {
    for (int k = 0; k < 3; k++) {
        sum->square.rows[k] = v3_add(sum->square.rows[k], other->square.rows[k]);
    }
    sum->linear = v3_add(sum->linear, other->linear);
    sum->constant += other->constant;
    sum->area += other->area;
}

static Quadric quadric_of(const Simplifier *simplifier, const uint32_t *corners) {
    Vec3 twice = indexed_normal(simplifier->points, corners), normal = v3_normalize(twice);
    double offset = -v3_dot(normal, place_of(simplifier, corners[0]));
    return (Quadric){
        {{v3_scale(twice, normal.x), v3_scale(twice, normal.y), v3_scale(twice, normal.z)}},
        v3_scale(twice, 2 * offset),
        v3_length(twice) * offset * offset,
        v3_length(twice)};
}

static double error_at(const Quadric *quadric, Vec3 place) {
    return v3_dot(place, v3_add(mat3_apply(&quadric->square, place), quadric->linear)) +
           quadric->constant;
}

static void drop_lost_corners(const Simplifier *simplifier, uint32_t point) {
    IndexArray *fan = &simplifier->fans[point];
    for (uint32_t i = fan->count; i-- > 0;) {
        if (simplifier->triangles[fan->items[i] / 3 * 3] == NO_INDEX) {
            ARRAY_SWAP_REMOVE(fan, i);
        }
    }
}

/* The surface stays manifold if the two have just two neighbours in common. */
static bool stays_manifold(Simplifier *simplifier, uint32_t point, uint32_t target) {
    const IndexArray *own = &simplifier->fans[point], *other = &simplifier->fans[target];
    drop_lost_corners(simplifier, target);
    simplifier->mark++;
    for (uint32_t i = 0; i < own->count; i++) {
        simplifier->marks[simplifier->triangles[edge_after(own->items[i])]] = simplifier->mark;
    }
    uint32_t shared = 0, count = own->count + other->count - 4;
    for (uint32_t i = 0; i < other->count; i++) {
        uint32_t neighbour = simplifier->triangles[edge_after(other->items[i])];
        shared += simplifier->marks[neighbour] == simplifier->mark;
    }
    return shared == 2 && count >= 3 && count <= MOST_ROUND;
}

static bool keeps_shape(const Simplifier *simplifier, uint32_t point, uint32_t target) {
    const IndexArray *fan = &simplifier->fans[point];
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t corners[3] = {point, simplifier->triangles[edge_after(fan->items[i])],
                               simplifier->triangles[edge_before(fan->items[i])]};
        if (corners[1] == target || corners[2] == target) {
            continue;
        }
        Vec3 before = v3_normalize(indexed_normal(simplifier->points, corners));
        corners[0] = target;
        Vec3 after = indexed_normal(simplifier->points, corners);
        double size = diagonal_of(bounds_of_triangle(simplifier->points, corners));
        if (v3_dot(before, after) <= larger(LEAST_COSINE * v3_length(after), 1e-3 * size * size) ||
            !brz_clears_walls(simplifier->walls, simplifier->points, corners)) {
            return false;
        }
    }
    return true;
}

static void collapse(Simplifier *simplifier, uint32_t point, uint32_t target) {
    IndexArray *fan = &simplifier->fans[point];
    uint32_t *triangles = simplifier->triangles;
    for (; fan->count > 0; fan->count--) {
        uint32_t corner = fan->items[fan->count - 1];
        if (triangles[edge_after(corner)] == target || triangles[edge_before(corner)] == target) {
            triangles[corner / 3 * 3] = NO_INDEX;
        } else {
            triangles[corner] = target;
            SCRATCH_PUSH(simplifier->walls->arena, &simplifier->fans[target], corner);
        }
    }
    add_quadric(&simplifier->quadrics[target], &simplifier->quadrics[point]);
}

static void try_to_drop(Simplifier *simplifier, uint32_t point, double tolerance) {
    drop_lost_corners(simplifier, point);
    const IndexArray *fan = &simplifier->fans[point];
    const Quadric *quadric = &simplifier->quadrics[point];
    double least = tolerance * tolerance * quadric->area;
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t target = simplifier->triangles[edge_after(fan->items[i])];
        double error = error_at(quadric, place_of(simplifier, target));
        if (error < least && stays_manifold(simplifier, point, target) &&
            keeps_shape(simplifier, point, target)) {
            least = error - 0.01 * tolerance * tolerance * quadric->area;
            best = target;
        }
    }
    if (best != NO_INDEX) {
        collapse(simplifier, point, best);
    }
}

void brz_simplify_cavity(const Walls *walls, Cavity *cavity) {
    Arena *arena = walls->arena;
    uint32_t count = cavity->points.count, *triangles = cavity->triangles.items;
    Simplifier simplifier = {
        .walls = walls, .points = cavity->points.items, .triangles = triangles};
    simplifier.fans = SCRATCH_ZEROED(arena, IndexArray, count);
    simplifier.quadrics = SCRATCH_ZEROED(arena, Quadric, count);
    simplifier.marks = SCRATCH_ZEROED(arena, uint32_t, count);
    for (uint32_t corner = 0; corner < cavity->triangles.count; corner++) {
        Quadric quadric = quadric_of(&simplifier, &triangles[corner / 3 * 3]);
        add_quadric(&simplifier.quadrics[triangles[corner]], &quadric);
        SCRATCH_PUSH(arena, &simplifier.fans[triangles[corner]], corner);
    }
    for (int pass = 1; pass <= PASSES; pass++) {
        double share = (double)pass / PASSES;
        for (uint32_t point = 0; point < count; point++) {
            try_to_drop(&simplifier, point, TOLERANCE * walls->thickness * share * share);
        }
    }
    uint32_t kept = 0;
    for (uint32_t corner = 0; corner < cavity->triangles.count; corner += 3) {
        if (triangles[corner] != NO_INDEX) {
            memmove(&triangles[kept], &triangles[corner], 3 * sizeof *triangles);
            kept += 3;
        }
    }
    cavity->triangles.count = kept;
}
