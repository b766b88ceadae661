/* Double-precision vectors, rotations and boxes, for world positions and exact geometry.
 * Floats are in base/floats.h. */
#ifndef BRZ_BASE_VECTOR_H
#define BRZ_BASE_VECTOR_H

#include <brisance/base.h>

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

typedef brz_dvec3 Vec3;

typedef struct Quat {
    double x, y, z, w;
} Quat;

typedef struct Pose {
    Vec3 position;
    Quat rotation;
} Pose;

typedef struct Mat3 {
    Vec3 rows[3];
} Mat3;

typedef struct Box {
    Vec3 low, high;
} Box;

/* The points p with dot(normal, p) = offset. The normal points out of what the plane bounds. */
typedef struct Plane {
    Vec3 normal;
    double offset;
} Plane;

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return smaller(larger(value, low), high);
}

static inline Vec3 v3(double x, double y, double z) {
    Vec3 v = {x, y, z};
    return v;
}

static inline Vec3 v3_widen(brz_vec3 v) {
    return v3(v.x, v.y, v.z);
}

static inline brz_vec3 v3_narrow(Vec3 v) {
    brz_vec3 narrow = {(float)v.x, (float)v.y, (float)v.z};
    return narrow;
}

static inline double v3_at(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline Vec3 v3_axis(int axis) {
    return v3(axis == 0, axis == 1, axis == 2);
}

static inline Vec3 v3_add(Vec3 a, Vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 v3_sub(Vec3 a, Vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 v3_mul(Vec3 a, Vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline Vec3 v3_scale(Vec3 v, double factor) {
    return v3(v.x * factor, v.y * factor, v.z * factor);
}

/* a + b * factor */
static inline Vec3 v3_add_scaled(Vec3 a, Vec3 b, double factor) {
    return v3_add(a, v3_scale(b, factor));
}

static inline Vec3 v3_lerp(Vec3 a, Vec3 b, double t) {
    return v3_add_scaled(a, v3_sub(b, a), t);
}

static inline Vec3 v3_min(Vec3 a, Vec3 b) {
    return v3(smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z));
}

static inline Vec3 v3_max(Vec3 a, Vec3 b) {
    return v3(larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z));
}

static inline double v3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 v3_cross(Vec3 a, Vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double v3_length(Vec3 v) {
    return sqrt(v3_dot(v, v));
}

static inline double v3_distance(Vec3 a, Vec3 b) {
    return v3_length(v3_sub(a, b));
}

/* Zero stays zero. */
static inline Vec3 v3_normalize(Vec3 v) {
    double length = v3_length(v);
    return length > 0 ? v3_scale(v, 1 / length) : v;
}

/* Some unit vector at right angles to `v`. */
static inline Vec3 v3_perpendicular(Vec3 v) {
    return v3_normalize(fabs(v.x) > fabs(v.z) ? v3(-v.y, v.x, 0) : v3(0, -v.z, v.y));
}

static inline bool v3_is_finite(Vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline Quat quat_identity(void) {
    Quat q = {0, 0, 0, 1};
    return q;
}

static inline Quat quat_normalize(Quat q) {
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    Quat unit = {q.x / length, q.y / length, q.z / length, q.w / length};
    return unit;
}

static inline Quat quat_inverse(Quat q) {
    Quat inverse = {-q.x, -q.y, -q.z, q.w};
    return inverse;
}

/* Rotates by b, then by a. */
static inline Quat quat_mul(Quat a, Quat b) {
    Quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
              a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
              a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
              a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = v3(q.x, q.y, q.z);
    Vec3 twice = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_add_scaled(v, twice, q.w), v3_cross(axis, twice));
}

static inline Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_inverse(q), v);
}

static inline Pose pose_at(Vec3 position) {
    Pose pose = {position, {0, 0, 0, 1}};
    return pose;
}

static inline Pose pose_identity(void) {
    return pose_at(v3(0, 0, 0));
}

static inline Pose pose_widen(brz_pose pose) {
    Quat q = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    Pose wide = {pose.position, quat_normalize(q)};
    return wide;
}

static inline brz_pose pose_narrow(Pose pose) {
    Quat q = pose.rotation;
    brz_pose narrow = {pose.position, {(float)q.x, (float)q.y, (float)q.z, (float)q.w}};
    return narrow;
}

static inline Vec3 pose_apply(Pose pose, Vec3 point) {
    return v3_add(pose.position, quat_rotate(pose.rotation, point));
}

static inline Vec3 pose_unapply(Pose pose, Vec3 point) {
    return quat_unrotate(pose.rotation, v3_sub(point, pose.position));
}

/* Applies b, then a. */
static inline Pose pose_mul(Pose a, Pose b) {
    Pose pose = {pose_apply(a, b.position), quat_mul(a.rotation, b.rotation)};
    return pose;
}

static inline Pose pose_inverse(Pose pose) {
    Pose inverse = {pose_unapply(pose, v3(0, 0, 0)), quat_inverse(pose.rotation)};
    return inverse;
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v) {
    return v3(v3_dot(m->rows[0], v), v3_dot(m->rows[1], v), v3_dot(m->rows[2], v));
}

static inline Mat3 mat3_from_quat(Quat q) {
    Mat3 m = {{quat_unrotate(q, v3(1, 0, 0)), quat_unrotate(q, v3(0, 1, 0)),
               quat_unrotate(q, v3(0, 0, 1))}};
    return m;
}

static inline double plane_distance(Plane plane, Vec3 point) {
    return v3_dot(plane.normal, point) - plane.offset;
}

static inline Box box_empty(void) {
    Box box = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    return box;
}

static inline Box box_include(Box box, Vec3 point) {
    Box grown = {v3_min(box.low, point), v3_max(box.high, point)};
    return grown;
}

static inline Box box_union(Box a, Box b) {
    Box both = {v3_min(a.low, b.low), v3_max(a.high, b.high)};
    return both;
}

static inline Box box_expand(Box box, double margin) {
    Vec3 step = v3(margin, margin, margin);
    Box grown = {v3_sub(box.low, step), v3_add(box.high, step)};
    return grown;
}

static inline Vec3 box_centre(Box box) {
    return v3_lerp(box.low, box.high, 0.5);
}

static inline Vec3 box_extent(Box box) {
    return v3_sub(box.high, box.low);
}

static inline bool box_overlaps(Box a, Box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline Vec3 box_nearest(Box box, Vec3 point) {
    return v3_min(v3_max(point, box.low), box.high);
}

/* The bounds of `box` once it is moved by `pose`. */
static inline Box box_transform(Box box, Pose pose) {
    Vec3 centre = pose_apply(pose, box_centre(box));
    Vec3 half = v3_scale(box_extent(box), 0.5);
    Mat3 m = mat3_from_quat(pose.rotation);
    for (int i = 0; i < 3; i++) {
        m.rows[i] = v3_max(m.rows[i], v3_scale(m.rows[i], -1));
    }
    Vec3 reach = mat3_apply(&m, half);
    Box moved = {v3_sub(centre, reach), v3_add(centre, reach)};
    return moved;
}

#endif
