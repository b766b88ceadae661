/* A shard's surface as flat convex polygons, and the part of it that lies against another's. */
#ifndef BRZ_STRUCTURE_FACETS_H
#define BRZ_STRUCTURE_FACETS_H

#include "geometry/mesh.h"
#include "graph/spring.h"

enum { FACET_MAX_CORNERS = 24 };

typedef struct Facet {
    brz_vec3 low, high;
    brz_vec3 normal;
    uint32_t corner_count;
    const brz_vec3 *corners; /* counter-clockwise seen from outside */
} Facet;

typedef struct Facets {
    const Facet *items;
    uint32_t count;
} Facets;

/* Integrals over a contact surface, about some point near it. */
typedef struct Patch {
    double area;
    Vec3 normal;      /* times the area, out of the first shard */
    Vec3 first;       /* of position */
    Symmetric second; /* of position times itself */
} Patch;

/* Of the mesh after `scale` and then `rotation`, in the arena. */
Facets brz_make_facets(Arena *arena, const Mesh *mesh, Vec3 scale, Quat rotation);

/* Where facets of the two face each other across no more than `gap`. The second set lies at
 * `offset` from the first. `region` holds the contact, and the integrals are about its centre. */
Patch brz_find_patch(Arena *arena, Facets first, Facets second, Vec3 offset, Box region,
                     double gap);

/* Cuts off what lies in front of the plane. `kept` has room for one more corner. */
uint32_t brz_clip_polygon(const Vec3 *corners, uint32_t count, Plane plane, Vec3 *kept);

#endif
