/* The step that takes a point of a surface one unit behind all its faces, as nearly as can be. */
#ifndef BRZ_GEOMETRY_MITRE_H
#define BRZ_GEOMETRY_MITRE_H

#include "base/vector.h"

/* Sums over the faces round a point, weighted by their angles there. Zeroed, it has none. */
typedef struct Mitre {
    Mat3 normals; /* of n n^T */
    Vec3 sum;     /* of n */
} Mitre;

/* Adds the triangle with these corners, whose normal has unit length. */
void brz_add_to_mitre(Mitre *mitre, Vec3 point, Vec3 next, Vec3 previous, Vec3 normal);
/* No more than two units long. */
Vec3 brz_solve_mitre(const Mitre *mitre);

#endif
