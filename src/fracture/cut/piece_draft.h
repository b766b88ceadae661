/* A piece while it is being built, in scratch memory and in its own coordinates. Each triangle is
 * there twice: over shared points, for mass and colliders, and over the vertices that are drawn. */
#ifndef BRZ_FRACTURE_CUT_PIECE_DRAFT_H
#define BRZ_FRACTURE_CUT_PIECE_DRAFT_H

#include "fracture/cut/items.h"
#include "geometry/extras.h"

/* A triangle's look is its material and these flags. A mesh has one range for each look. */
#define LOOK_CUT ((uint64_t)1 << 32)
#define LOOK_NEW ((uint64_t)1 << 33)  /* made by this cut; set only where that hides it */
#define LOOK_GONE ((uint64_t)1 << 34) /* about to be dropped */

typedef struct PieceVertex {
    brz_vec3 normal;
    float uv[2];
    uint8_t color[4];
    uint32_t point;
    uint32_t
        source; /* its place among the draft's extras plus 1; 0 on a new face, or without any */
} PieceVertex;

typedef struct PieceDraft {
    brz_vec3 *points;
    PieceVertex *vertices;
    uint32_t *triangle_points, *triangle_vertices; /* three each */
    VertexExtras *extras;                          /* null if the source has none */
    uint64_t *looks;
    uint32_t *parts;
    uint32_t point_count, vertex_count, triangle_count;
} PieceDraft;

/* The surface round some components, without the patches between two that have the same number in
 * `groups`. `origin` is in the frame. */
PieceDraft brz_draft_components(const Cut *cut, Worker *worker, IndexList components,
                                const uint32_t *groups, Vec3 origin);

/* Takes off what a wall that lies almost in a face of the solid has left with no thickness. */
void brz_trim_fins(const Cut *cut, Arena *arena, IndexList components, Vec3 origin,
                   PieceDraft *draft);

/* Drops the points that change neither the shape, by more than `tolerance`, nor the look. */
void brz_remove_collinear(Arena *arena, PieceDraft *draft, double tolerance);

/* Drops the triangles whose look has one of the flags, and whatever is unused after that. */
void brz_drop_looks(Arena *arena, PieceDraft *draft, uint64_t flags);

/* Numbers the draft's parts from 0, and returns how many there are. Where two have a point in the
 * same place, one is moved by a rounding error, so that they stay apart when it is broken again. */
uint32_t brz_separate_parts(Arena *arena, PieceDraft *draft);

/* It has room for all that the vertices of `surface` have. Null if memory ran out. */
Mesh *brz_mesh_of_piece(Context *heap, Arena *arena, const PieceDraft *draft, const Mesh *surface);
/* Fills in the mesh's extras. `centre` is the piece's, in the coordinates of `surface`. */
void brz_give_piece_extras(Arena *arena, const PieceDraft *draft, const Mesh *surface, Vec3 centre,
                           Mesh *mesh);

#endif
