/* Dents: the formula, and a mesh that takes them.
 *
 * A dent moves the goals of a mesh's vertices; showing moves the vertices to their goals, at once
 * or a part of the way. Where a vertex goes depends on its position alone, so seams stay shut. */
#ifndef BRZ_VEHICLE_DENT_H
#define BRZ_VEHICLE_DENT_H

#include "geometry/collider.h"
#include "geometry/mesh.h"

/* In the chassis's frame. */
typedef struct Dent {
    Vec3 point;
    Vec3 direction; /* of unit length, or zero for toward the origin */
    double radius;
    double depth;   /* m at `point` */
    double maximum; /* m from where a vertex began; 0 is unlimited */
    double crumple; /* the share of the depth that folds take away, 0 to 1 */
} Dent;

/* Runs smoothly from 1 at no distance to 0 at the radius. */
static inline double falloff_at(double distance, double radius) {
    double left = radius > 0 ? larger(1 - distance / radius, 0) : 0;
    return left * left * (3 - 2 * left);
}

/* Where the dent leaves a point that began at `rest` and is at `now`. It makes no folds. */
Vec3 brz_dent_point(const Dent *dent, Vec3 rest, Vec3 now);

typedef struct DentIndex DentIndex;

/* Zeroed but for `source`, it is undented and has cost nothing. */
typedef struct DentMesh {
    Mesh *source;      /* shared, and never changed */
    Mesh *rest;        /* the source, or a subdivided copy; set by the first dent */
    Mesh *own;         /* the copy that dents */
    DentIndex *index;  /* over `rest` */
    bool is_dented;    /* `own` differs from `rest`, or is about to */
    bool is_repairing; /* the vertices head for rest, not for their goals */
    bool is_easing;    /* some vertex is not at its goal */
} DentMesh;

/* The vertices from `first` up to `end`. */
typedef struct VertexRange {
    uint32_t first, end;
} VertexRange;

static inline Mesh *dent_mesh_shown(const DentMesh *mesh) {
    return mesh->is_dented ? mesh->own : mesh->source;
}

/* `scale` and then `pose` take the mesh into the dent's frame. The first dent to reach it makes the
 * copy and the index, after splitting edges longer than `longest_edge` unless that is 0. */
brz_status brz_dent_mesh(Context *context, DentMesh *mesh, Pose pose, Vec3 scale, const Dent *dent,
                         double longest_edge);
/* Moves the vertices `fraction` of the way to their goals, and updates normals and bounds. */
VertexRange brz_show_dents(DentMesh *mesh, double fraction);
/* Once it is shown in full, the mesh is undented. */
void brz_begin_dent_repair(DentMesh *mesh);
/* Keeps `share` of the dents that the repair began with. */
void brz_cancel_dent_repair(DentMesh *mesh, float share);
/* The furthest that a shown vertex is from where it began, after `scale`. */
double brz_deepest_dent(const DentMesh *mesh, Vec3 scale);
/* The hull of a dented mesh as it will be once its dents have eased in. */
brz_status brz_wrap_dents(Context *context, const DentMesh *mesh, Collider **collider);
/* Releases the source too. */
void brz_free_dent_mesh(Context *context, DentMesh *mesh);

#endif
