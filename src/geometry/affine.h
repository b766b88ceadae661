/* Transforms that may scale, mirror and shear. */
#ifndef BRZ_GEOMETRY_AFFINE_H
#define BRZ_GEOMETRY_AFFINE_H

#include "base/vector.h"

typedef struct Affine {
    Vec3 axes[3]; /* where the unit vectors go */
    Vec3 origin;
} Affine;

/* Scales, then applies the pose. */
static inline Affine affine_from(Pose pose, Vec3 scale) {
    Affine affine = {.origin = pose.position};
    for (int i = 0; i < 3; i++) {
        affine.axes[i] = quat_rotate(pose.rotation, v3_scale(v3_axis(i), v3_at(scale, i)));
    }
    return affine;
}

static inline Affine affine_of_pose(Pose pose) {
    return affine_from(pose, v3(1, 1, 1));
}

static inline Affine affine_identity(void) {
    return affine_of_pose(pose_identity());
}

static inline Vec3 affine_direction(const Affine *a, Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(a->axes[0], v.x), a->axes[1], v.y), a->axes[2],
                         v.z);
}

static inline Vec3 affine_point(const Affine *a, Vec3 point) {
    return v3_add(affine_direction(a, point), a->origin);
}

/* Negative if it mirrors. */
static inline double affine_determinant(const Affine *a) {
    return v3_dot(a->axes[0], v3_cross(a->axes[1], a->axes[2]));
}

/* Applies b, then a. */
static inline Affine affine_mul(const Affine *a, const Affine *b) {
    Affine product = {.origin = affine_point(a, b->origin)};
    for (int i = 0; i < 3; i++) {
        product.axes[i] = affine_direction(a, b->axes[i]);
    }
    return product;
}

/* The unit normal of a surface after it is transformed. */
BRZ_API Vec3 brz_affine_normal(const Affine *a, Vec3 normal);
/* The identity, for a transform that flattens space. */
BRZ_API Affine brz_affine_inverse(const Affine *a);
/* The pose and scale that come nearest. Shear is lost, and a mirror becomes a negative x scale. */
BRZ_API Pose brz_affine_split(const Affine *a, Vec3 *scale);
/* The rotation that takes x, y and z to three unit vectors at right angles. */
BRZ_API Quat brz_quat_from_axes(Vec3 x, Vec3 y, Vec3 z);

/* From and to 16 floats by columns. */
BRZ_API Affine brz_affine_read(const float *matrix);
BRZ_API void brz_affine_write(const Affine *a, float *matrix);

#endif
