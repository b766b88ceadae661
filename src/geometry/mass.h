/* Volume, centre and inertia. */
#ifndef BRZ_GEOMETRY_MASS_H
#define BRZ_GEOMETRY_MASS_H

#include "base/vector.h"

/* At density 1, `mass` is the volume. */
typedef struct MassProperties {
    double mass;
    Vec3 centre;
    Mat3 inertia; /* about the centre */
} MassProperties;

/* The integrals of 1, p and p p^T over a solid, summed a triangle of its surface at a time.
 * Zeroed, it is empty. Points are relative to an origin, which should be near them. */
typedef struct MassSum {
    double volume;       /* times 6 */
    Vec3 first;          /* times 24 */
    Vec3 squares, mixed; /* xx yy zz and xy yz zx, times 120 */
} MassSum;

static inline void mass_sum_add(MassSum *sum, Vec3 a, Vec3 b, Vec3 c) {
    double volume = v3_dot(a, v3_cross(b, c));
    Vec3 s = v3_add(v3_add(a, b), c);
    Vec3 squares = v3_add(v3_add(v3_mul(a, a), v3_mul(b, b)), v3_add(v3_mul(c, c), v3_mul(s, s)));
    Vec3 mixed = v3(a.x * a.y + b.x * b.y + c.x * c.y + s.x * s.y,
                    a.y * a.z + b.y * b.z + c.y * c.z + s.y * s.z,
                    a.z * a.x + b.z * b.x + c.z * c.x + s.z * s.x);
    sum->volume += volume;
    sum->first = v3_add_scaled(sum->first, s, volume);
    sum->squares = v3_add_scaled(sum->squares, squares, volume);
    sum->mixed = v3_add_scaled(sum->mixed, mixed, volume);
}

MassProperties brz_mass_of_sum(const MassSum *sum, Vec3 origin);
/* Of what a closed surface encloses, at density 1. */
MassProperties brz_mass_of_triangles(const brz_vec3 *points, const uint32_t *triangles,
                                     uint32_t triangle_count);
MassProperties brz_mass_of_box(Vec3 half_extents);
/* The edges of the box that has this mass and these principal moments. */
Vec3 brz_equivalent_box(double mass, Vec3 moments);
MassProperties brz_mass_of_sphere(double radius);
MassProperties brz_mass_add(const MassProperties *a, const MassProperties *b);
MassProperties brz_mass_times(const MassProperties *mass, double density);
/* Of the same body after `scale` (which may mirror) and then `pose`, at the same density. */
MassProperties brz_mass_transform(const MassProperties *mass, Pose pose, Vec3 scale);

/* The frame at the centre in which the inertia is diagonal, and that diagonal. */
Pose brz_mass_principal_frame(const MassProperties *mass, Vec3 *moments);

#endif
