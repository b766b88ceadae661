/* What makes a dent cost in proportion to its size: a mesh's vertices in small blocks of
 * neighbours, each with a box, and for each vertex the triangles that its normal comes from.
 *
 * A node is a set of vertices with one position and one normal: the two sides of a UV seam are one
 * node, and the two sides of a hard edge are two. Its first vertex stands for it. */
#ifndef BRZ_VEHICLE_DENT_INDEX_H
#define BRZ_VEHICLE_DENT_INDEX_H

#include "vehicle/dent.h"

enum { DENT_LANES = 32 };

/* Node n is lane n % DENT_LANES of block n / DENT_LANES. Spare lanes repeat the last node. */
typedef struct DentBlock {
    float rest[3][DENT_LANES];
    float goal[3][DENT_LANES];
} DentBlock;

typedef struct DentBox {
    float low[3], high[3];
} DentBox;

/* Two triangles about a vertex v: v a b and v b c. A lone one has b for c too. */
typedef struct Wedge {
    uint32_t a, b, c;
} Wedge;

/* A node's wedges and twins end where the next node's start. */
typedef struct DentNode {
    uint32_t vertex;
    uint32_t first_wedge, first_twin;
    brz_vec3 bias; /* the artist's normal less that of the triangles, at rest */
} DentNode;

struct DentIndex {
    DentBlock *blocks;
    DentBox *boxes;    /* about each block's goals */
    uint8_t *is_stale; /* for each block: some vertex is not at its goal */
    DentNode *nodes;   /* one more than node_count */
    Wedge *wedges;
    uint32_t *twins;   /* the other vertices of the nodes */
    uint32_t *node_of; /* for each vertex */
    uint32_t *queue;   /* room for every node, for work in hand */
    uint8_t *is_moved; /* for each vertex; all 0 between calls */
    uint32_t node_count, block_count;
};

brz_status brz_create_dent_index(Context *context, const Mesh *mesh, DentIndex **index);
/* Safe on null. */
void brz_free_dent_index(Context *context, DentIndex *index);
/* Fits the block's box to its goals. */
void brz_fit_dent_box(DentIndex *index, uint32_t block);

/* Twice the vector area of a wedge. */
static inline brz_vec3 wedge_area(const brz_vec3 *positions, brz_vec3 v, Wedge wedge) {
    brz_vec3 a = positions[wedge.a];
    brz_vec3 b = positions[wedge.b];
    brz_vec3 c = positions[wedge.c];
    brz_vec3 out = {b.x - v.x, b.y - v.y, b.z - v.z};
    brz_vec3 across = {c.x - a.x, c.y - a.y, c.z - a.z};
    brz_vec3 area = {out.y * across.z - out.z * across.y, out.z * across.x - out.x * across.z,
                     out.x * across.y - out.y * across.x};
    return area;
}

#endif
