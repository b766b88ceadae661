/* The elastic model of a bond: a bed of springs, equally stiff in every direction, between two
 * rigid nodes.
 *
 * Such beds add up as masses do, to a stiffness, a centre and a tensor about that centre. So the
 * joint between two groups of nodes has the same form as one bond, and so has all that holds one
 * node, which makes both coarsening and inverting cheap. */
#ifndef BRZ_GRAPH_SPRING_H
#define BRZ_GRAPH_SPRING_H

#include "base/vector.h"

/* A small rigid motion (shift, turn) or a load (force, moment). Both are taken about the graph's
 * origin, so those of different nodes can be added and compared as they are. */
typedef struct Screw {
    Vec3 linear, angular;
} Screw;

typedef struct Symmetric {
    double xx, yy, zz, xy, xz, yz;
} Symmetric;

typedef struct Spring {
    double stiffness;
    Vec3 centre;
    Symmetric turning; /* moment about the centre for each radian */
} Spring;

static inline Screw screw_add(Screw a, Screw b) {
    return (Screw){v3_add(a.linear, b.linear), v3_add(a.angular, b.angular)};
}

static inline Screw screw_sub(Screw a, Screw b) {
    return (Screw){v3_sub(a.linear, b.linear), v3_sub(a.angular, b.angular)};
}

static inline Screw screw_add_scaled(Screw a, Screw b, double factor) {
    return (Screw){v3_add_scaled(a.linear, b.linear, factor),
                   v3_add_scaled(a.angular, b.angular, factor)};
}

static inline double screw_dot(Screw a, Screw b) {
    return v3_dot(a.linear, b.linear) + v3_dot(a.angular, b.angular);
}

static inline Screw force_at(Vec3 force, Vec3 point) {
    return (Screw){force, v3_cross(point, force)};
}

static inline Vec3 moment_about(Screw load, Vec3 point) {
    return v3_sub(load.angular, v3_cross(point, load.linear));
}

static inline Vec3 symmetric_apply(const Symmetric *m, Vec3 v) {
    return v3(m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
              m->xz * v.x + m->yz * v.y + m->zz * v.z);
}

static inline Symmetric symmetric_scale(Symmetric m, double s) {
    return (Symmetric){m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}

static inline Symmetric symmetric_add(Symmetric a, Symmetric b) {
    return (Symmetric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz,
                       a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

/* What a spring of this stiffness at the end of `arm` adds to the turning tensor. */
static inline Symmetric leverage(Vec3 arm, double stiffness) {
    Vec3 v = v3_scale(arm, stiffness);
    Vec3 squares = v3_mul(v, arm);
    return (Symmetric){squares.y + squares.z, squares.x + squares.z, squares.x + squares.y,
                       -v.x * arm.y,          -v.x * arm.z,          -v.y * arm.z};
}

/* `sum` may be zeroed. */
static inline void add_spring(Spring *sum, const Spring *spring) {
    double stiffness = sum->stiffness + spring->stiffness;
    double share = spring->stiffness / stiffness;
    Vec3 arm = v3_sub(spring->centre, sum->centre);
    sum->turning = symmetric_add(symmetric_add(sum->turning, spring->turning),
                                 leverage(arm, sum->stiffness * share));
    sum->centre = v3_add_scaled(sum->centre, arm, share);
    sum->stiffness = stiffness;
}

/* The load that it takes to give the spring this motion. */
static inline Screw spring_load(const Spring *spring, const Screw *motion) {
    Vec3 stretch = v3_add(motion->linear, v3_cross(motion->angular, spring->centre));
    Vec3 force = v3_scale(stretch, spring->stiffness);
    Vec3 moment = symmetric_apply(&spring->turning, motion->angular);
    return (Screw){force, v3_add(moment, v3_cross(spring->centre, force))};
}

/* The same fields, inverted, for spring_motion(). Zero stays zero. */
static inline Spring spring_compliance(const Spring *spring) {
    const Symmetric *m = &spring->turning;
    Symmetric cofactors = {m->yy * m->zz - m->yz * m->yz, m->xx * m->zz - m->xz * m->xz,
                           m->xx * m->yy - m->xy * m->xy, m->xz * m->yz - m->xy * m->zz,
                           m->xy * m->yz - m->xz * m->yy, m->xy * m->xz - m->xx * m->yz};
    double determinant = m->xx * cofactors.xx + m->xy * cofactors.xy + m->xz * cofactors.xz;
    return (Spring){spring->stiffness > 0 ? 1 / spring->stiffness : 0, spring->centre,
                    symmetric_scale(cofactors, determinant > 0 ? 1 / determinant : 0)};
}

static inline Screw spring_motion(const Spring *compliance, Screw load) {
    Vec3 turn = symmetric_apply(&compliance->turning, moment_about(load, compliance->centre));
    Vec3 shift = v3_scale(load.linear, compliance->stiffness);
    return (Screw){v3_sub(shift, v3_cross(turn, compliance->centre)), turn};
}

#endif
