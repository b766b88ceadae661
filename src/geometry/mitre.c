/* Least squares, damped toward the mean normal where the faces leave the step open. */
#include "geometry/mitre.h"

#define LONGEST_MITRE 2.0

void brz_add_to_mitre(Mitre *mitre, Vec3 point, Vec3 next, Vec3 previous, Vec3 normal) {
    double weight =
        v3_distance(v3_normalize(v3_sub(next, point)), v3_normalize(v3_sub(previous, point)));
    Vec3 weighted = v3_scale(normal, weight);
    mitre->sum = v3_add(mitre->sum, weighted);
    for (int k = 0; k < 3; k++) {
        Vec3 *row = &mitre->normals.rows[k];
        *row = v3_add_scaled(*row, weighted, v3_at(normal, k));
    }
}

Vec3 brz_solve_mitre(const Mitre *mitre) {
    Vec3 sum = mitre->sum, mean = v3_normalize(sum);
    double damping = 0.01 * v3_length(sum);
    Vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = v3_add_scaled(mitre->normals.rows[i], v3_axis(i), damping);
    }
    Mat3 adjugate = {
        {v3_cross(rows[1], rows[2]), v3_cross(rows[2], rows[0]), v3_cross(rows[0], rows[1])}};
    double determinant = v3_dot(rows[0], adjugate.rows[0]);
    if (!(determinant > 0)) {
        return v3(0, 0, 0);
    }
    Vec3 step =
        v3_scale(mat3_apply(&adjugate, v3_add_scaled(sum, mean, damping)), -1 / determinant);
    return v3_scale(step, smaller(1, LONGEST_MITRE / v3_length(step)));
}
