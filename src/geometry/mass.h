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

MassProperties brz_mass_of_box(Vec3 half_extents);
MassProperties brz_mass_of_sphere(double radius);
MassProperties brz_mass_add(const MassProperties *a, const MassProperties *b);
MassProperties brz_mass_times(const MassProperties *mass, double density);
/* Of the same body after `scale` (which may mirror) and then `pose`, at the same density. */
MassProperties brz_mass_transform(const MassProperties *mass, Pose pose, Vec3 scale);

/* The frame at the centre in which the inertia is diagonal, and that diagonal. */
Pose brz_mass_principal_frame(const MassProperties *mass, Vec3 *moments);

#endif
