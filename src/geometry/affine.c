#include "geometry/affine.h"

/* The rows of the inverse, times the determinant. */
static Affine cofactors(const Affine *a) {
    Affine result = {.axes = {v3_cross(a->axes[1], a->axes[2]), v3_cross(a->axes[2], a->axes[0]),
                              v3_cross(a->axes[0], a->axes[1])}};
    return result;
}

Vec3 brz_affine_normal(const Affine *a, Vec3 normal) {
    Affine turn = cofactors(a);
    Vec3 turned = affine_direction(&turn, normal);
    double length = v3_length(turned);
    if (!(length > 0)) {
        return normal;
    }
    return v3_scale(turned, (affine_determinant(a) < 0 ? -1 : 1) / length);
}

Affine brz_affine_inverse(const Affine *a) {
    double factor = 1 / affine_determinant(a);
    if (!isfinite(factor)) {
        return affine_identity();
    }
    Affine rows = cofactors(a);
    Affine inverse = {0};
    for (int i = 0; i < 3; i++) {
        Vec3 column = v3(v3_at(rows.axes[0], i), v3_at(rows.axes[1], i), v3_at(rows.axes[2], i));
        inverse.axes[i] = v3_scale(column, factor);
    }
    inverse.origin = v3_scale(affine_direction(&inverse, a->origin), -1);
    return inverse;
}

/* Each branch is the quaternion times one of its components, which is large in that branch. */
Quat brz_quat_from_axes(Vec3 x, Vec3 y, Vec3 z) {
    if (x.x + y.y + z.z > 0) {
        return quat_normalize((Quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    }
    if (x.x >= y.y && x.x >= z.z) {
        return quat_normalize((Quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    }
    if (y.y >= z.z) {
        return quat_normalize((Quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    }
    return quat_normalize((Quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

Pose brz_affine_split(const Affine *a, Vec3 *scale) {
    Vec3 x = v3_normalize(v3_scale(a->axes[0], affine_determinant(a) < 0 ? -1 : 1));
    Vec3 z = v3_normalize(v3_cross(x, a->axes[1]));
    Vec3 y = v3_cross(z, x);
    if (v3_length(y) < 0.5) {
        x = v3_axis(0);
        y = v3_axis(1);
        z = v3_axis(2);
    }
    *scale = v3(v3_dot(x, a->axes[0]), v3_dot(y, a->axes[1]), v3_dot(z, a->axes[2]));
    Pose pose = {a->origin, brz_quat_from_axes(x, y, z)};
    return pose;
}

Affine brz_affine_read(const float *matrix) {
    Affine a = {.origin = v3(matrix[12], matrix[13], matrix[14])};
    for (size_t i = 0; i < 3; i++) {
        a.axes[i] = v3(matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]);
    }
    return a;
}

void brz_affine_write(const Affine *a, float *matrix) {
    for (size_t i = 0; i < 4; i++) {
        brz_vec3 column = v3_narrow(i < 3 ? a->axes[i] : a->origin);
        matrix[4 * i] = column.x;
        matrix[4 * i + 1] = column.y;
        matrix[4 * i + 2] = column.z;
        matrix[4 * i + 3] = i < 3 ? 0 : 1;
    }
}
