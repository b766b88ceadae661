/* A mesh made ready to be cut: closed, oriented shells over welded points. */
#ifndef BRZ_GEOMETRY_SOLID_H
#define BRZ_GEOMETRY_SOLID_H

#include "geometry/box_tree.h"
#include "geometry/collider.h"
#include "geometry/mass.h"
#include "geometry/mesh.h"

/* Every directed edge has exactly one twin, and no triangle uses a point twice. Triangles may
 * have no area, and distinct points may coincide (where a non-manifold edge was parted).
 *
 * Shells that cross are not merged, so each keeps its whole surface, and each is cut on its own.
 * A cavity is a shell that faces inward; it is cut together with the shell around it. */
struct Solid {
    const Mesh *surface; /* the source, or a repaired copy; its triangle t is our triangle t */
    brz_vec3 *points;
    uint32_t *triangles;      /* three points each */
    uint32_t *twins;          /* for edge 3t + k, from corner k to k + 1: the opposite edge */
    uint32_t *triangle_parts; /* for each triangle, its part: an outer shell with its cavities */
    uint32_t *part_groups;    /* for each part; parts that touch or cross share a group */
    uint32_t point_count, triangle_count, part_count, group_count;
    Box bounds;
    MassProperties mass;       /* at density 1; space that parts share counts once */
    Collider *collider;        /* made on first need; see fracture/fracture.h */
    struct CarvingPlan *plans; /* not owned: each takes itself off this list */
    BoxTree tree;              /* of the triangles; empty when they are few */
    brz_mesh_report report;
    Mesh *repaired; /* our reference to `surface`, if that is a copy */
};

/* Repairs the mesh on the first call, and keeps the result in it. */
brz_status brz_make_solid(Context *context, Mesh *mesh, Solid **solid);

/* A closed copy that has its solid already. Checks `def`, which may be null. */
brz_status brz_repair_mesh(Context *context, const Mesh *mesh, const brz_repair_def *def,
                           Mesh **repaired);
/* For brz_release_mesh(). Safe on null. */
void brz_free_solid(Context *context, Solid *solid);

/* Whether the point is in any part. Takes logarithmic time, and is safe on a worker. */
bool brz_solid_contains(const Solid *solid, Vec3 point);

/* Closed surfaces that may cross. Each triangle has a part below `part_count`, and a part (an
 * outer shell with its cavities, or several that are apart) does not cross itself. */
typedef struct PartedSurface {
    const brz_vec3 *points;
    const uint32_t *triangles; /* three points each */
    const uint32_t *triangle_parts;
    uint32_t triangle_count, part_count;
} PartedSurface;

/* Fills in a group for each part, and returns how many there are. Parts that touch, cross or hold
 * one another share a group. Safe on a worker. */
uint32_t brz_group_parts(Arena *arena, const PartedSurface *surface, uint32_t *part_groups);

/* How often a closed surface winds round the point: 1 inside, 0 outside. Tries every triangle. */
int brz_winding_number(const brz_vec3 *points, const uint32_t *triangles, uint32_t triangle_count,
                       Vec3 point);

/* At density 1, with space that parts share counted once. Safe on a worker. */
MassProperties brz_mass_of_union(Arena *arena, const PartedSurface *surface);

#endif
