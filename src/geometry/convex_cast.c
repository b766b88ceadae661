/* Conservative advancement: the mover goes on by the distance between the shapes, which the method
 * of Gilbert, Johnson and Keerthi finds, until none is left. */
#include "geometry/convex_cast.h"

/* m; nearer than this, shapes touch. */
#define TOUCHING 1e-6

enum { MAX_ROUNDS = 48 };

typedef struct Corner {
    Vec3 gap; /* a point of the mover less one of the obstacle */
    Vec3 on_obstacle;
} Corner;

/* The fewest corners that hold the point nearest the origin, and that point. */
typedef struct Simplex {
    Corner corners[4];
    int count;
    Corner nearest;
} Simplex;

static Corner blend(Corner a, Corner b, double t) {
    Corner between = {v3_lerp(a.gap, b.gap, t), v3_lerp(a.on_obstacle, b.on_obstacle, t)};
    return between;
}

static double squared_gap(const Simplex *simplex) {
    return v3_dot(simplex->nearest.gap, simplex->nearest.gap);
}

static Simplex nearer(Simplex a, Simplex b) {
    return squared_gap(&b) < squared_gap(&a) ? b : a;
}

static Simplex solve_segment(Corner a, Corner b) {
    Vec3 edge = v3_sub(b.gap, a.gap);
    double along = -v3_dot(a.gap, edge);
    double squared = v3_dot(edge, edge);
    if (along <= 0 || along >= squared) {
        Corner end = along <= 0 ? a : b;
        return (Simplex){{end}, 1, end};
    }
    return (Simplex){{a, b}, 2, blend(a, b, along / squared)};
}

static Simplex solve_triangle(Corner a, Corner b, Corner c) {
    Vec3 normal = v3_cross(v3_sub(b.gap, a.gap), v3_sub(c.gap, a.gap));
    double u = v3_dot(normal, v3_cross(b.gap, c.gap));
    double v = v3_dot(normal, v3_cross(c.gap, a.gap));
    double w = v3_dot(normal, v3_cross(a.gap, b.gap));
    if (u > 0 && v > 0 && w > 0) {
        Corner nearest = blend(blend(a, b, v / (u + v)), c, w / (u + v + w));
        /* Along the normal it is exact even for a triangle that is far larger than the gap. */
        nearest.gap = v3_scale(normal, v3_dot(normal, a.gap) / v3_dot(normal, normal));
        return (Simplex){{a, b, c}, 3, nearest};
    }
    return nearer(nearer(solve_segment(a, b), solve_segment(b, c)), solve_segment(c, a));
}

static Simplex solve_tetrahedron(const Corner *corners) {
    double weights[4];
    double total = 0;
    for (int i = 0; i < 4; i++) {
        Vec3 across = v3_cross(corners[(i + 2) % 4].gap, corners[(i + 3) % 4].gap);
        weights[i] = v3_dot(corners[(i + 1) % 4].gap, across) * (i % 2 ? -1 : 1);
        total += weights[i];
    }
    Simplex inside = {.count = 4};
    bool holds_origin = true;
    for (int i = 0; i < 4 && holds_origin; i++) {
        holds_origin = weights[i] * total > 0;
        inside.nearest.on_obstacle =
            v3_add_scaled(inside.nearest.on_obstacle, corners[i].on_obstacle,
                          holds_origin ? weights[i] / total : 0);
    }
    if (holds_origin) {
        return inside;
    }
    /* The newest corner is part of any nearer face. */
    Simplex best = solve_triangle(corners[0], corners[1], corners[3]);
    best = nearer(best, solve_triangle(corners[1], corners[2], corners[3]));
    return nearer(best, solve_triangle(corners[2], corners[0], corners[3]));
}

static Simplex with_corner(Simplex simplex, Corner corner) {
    const Corner *corners = simplex.corners;
    simplex.corners[simplex.count] = corner;
    if (simplex.count == 1) {
        return solve_segment(corners[0], corner);
    }
    return simplex.count == 2 ? solve_triangle(corners[0], corners[1], corner)
                              : solve_tetrahedron(corners);
}

static Corner corner_toward(const Convex *mover, Vec3 shift, const Convex *obstacle, Vec3 way) {
    Vec3 on_obstacle = obstacle->support(obstacle->core, v3_scale(way, -1));
    Corner corner = {v3_sub(v3_add(mover->support(mover->core, way), shift), on_obstacle),
                     on_obstacle};
    return corner;
}

static Corner nearest_points(const Convex *mover, Vec3 shift, const Convex *obstacle, Vec3 guess) {
    Corner first = corner_toward(mover, shift, obstacle, guess);
    Simplex simplex = {{first}, 1, first};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double squared = squared_gap(&simplex);
        if (squared < 0.01 * TOUCHING * TOUCHING) {
            break;
        }
        Corner corner = corner_toward(mover, shift, obstacle, v3_scale(simplex.nearest.gap, -1));
        if (squared - v3_dot(corner.gap, simplex.nearest.gap) <= 1e-7 * squared) {
            break;
        }
        Simplex next = with_corner(simplex, corner);
        if (!(squared_gap(&next) < squared)) {
            break;
        }
        simplex = next;
    }
    return simplex.nearest;
}

bool brz_cast_convex(const Convex *mover, Vec3 motion, const Convex *obstacle, CastHit *hit) {
    Vec3 normal = v3(0, 0, 0);
    Vec3 guess = v3_dot(motion, motion) > 0 ? motion : v3(1, 0, 0);
    double fraction = 0;
    for (int round = 0;; round++) {
        Corner nearest = nearest_points(mover, v3_scale(motion, fraction), obstacle, guess);
        double length = v3_length(nearest.gap);
        double distance = length - mover->radius - obstacle->radius;
        normal = length > TOUCHING ? v3_scale(nearest.gap, 1 / length) : normal;
        if (distance <= TOUCHING || round == MAX_ROUNDS) {
            Vec3 point =
                v3_add_scaled(nearest.on_obstacle, normal, smaller(obstacle->radius, length));
            *hit = (CastHit){fraction, point, normal};
            return true;
        }
        double approach = -v3_dot(normal, motion);
        if (distance > approach * (1 - fraction)) {
            return false;
        }
        fraction += (distance - TOUCHING / 2) / approach;
        guess = v3_scale(normal, -1);
    }
}
