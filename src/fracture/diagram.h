/* The cells of all sites, with every vertex, edge and face stored once for the cells that share it.
 * Vertex v is tetrahedron v of the sites, and the edge 4v + k leaves it through facet k. */
#ifndef BRZ_FRACTURE_DIAGRAM_H
#define BRZ_FRACTURE_DIAGRAM_H

#include "base/lanes.h"
#include "fracture/delaunay.h"

enum { BLOCK_WALLS = 4 };

/* Twice what rounding to floats can move the value of a wall of size 1. */
#define WALL_MARGIN 0x1p-20F

/* Four walls of a cell, each scaled to size 1. A spare one is 1 everywhere. */
typedef struct WallBlock {
    _Alignas(16) float x[BLOCK_WALLS];
    float y[BLOCK_WALLS], z[BLOCK_WALLS], height[BLOCK_WALLS];
} WallBlock;

/* Bit i is clear if the point is certainly inside wall i. Exact code decides about the rest. */
static inline unsigned doubtful_walls(const WallBlock *block, brz_vec3 point) {
    Lanes3 terms =
        lanes3_mul(lanes3_load(block->x, block->y, block->z), lanes3_of(point.x, point.y, point.z));
    Lanes value =
        lanes_add(lanes_add(terms.x, terms.y), lanes_add(terms.z, lanes_load(block->height)));
    return lanes_at_most(value, lanes_of(WALL_MARGIN));
}

/* Takes the lowest bit out of a block's mask, which is not 0, and returns its number. */
static inline unsigned take_wall(unsigned *mask) {
    unsigned lowest = *mask & -*mask;
    *mask ^= lowest;
    return (lowest >> 1) - (lowest >> 3);
}

/* One edge of a face, and the third cell that has that edge. */
typedef struct FaceStep {
    uint32_t edge, third;
} FaceStep;

/* Its steps run counter-clockwise seen from the second cell, which has the higher number. */
typedef struct CellFace {
    uint32_t cells[2];
    uint32_t first_step, step_count;
} CellFace;

typedef struct Neighbour {
    uint32_t cell, face;
} Neighbour;

typedef struct BlockRange {
    uint32_t first, end;
} BlockRange;

typedef struct Diagram {
    const Site *sites;
    const Keyed *order; /* of the cells; going by it is easy on the cache */
    const Tetrahedron *tetrahedra;
    Vec3 *vertices;         /* see brz_place_vertices() */
    uint32_t *vertex_faces; /* six a vertex; NONE for a face with a ghost */
    CellFace *faces;
    FaceStep *steps;
    /* Wall i of block b is toward neighbours[b * BLOCK_WALLS + i]. */
    BlockRange *cell_blocks;
    WallBlock *blocks;
    Neighbour *neighbours;
    uint32_t cell_count, vertex_count, face_count;
    uint32_t most_neighbours;
    uint32_t some_cell; /* one that is not empty */
} Diagram;

/* `sites` has room for GHOST_COUNT more. */
void brz_build_diagram(Arena *arena, Site *sites, uint32_t site_count, Diagram *diagram);

/* Works out the vertices' positions, into memory that the caller chooses. */
void brz_place_vertices(Diagram *diagram, Vec3 *vertices);

/* The cell that holds a point on the grid. It is quickest from a `start` that is near. */
uint32_t brz_find_cell(const Diagram *diagram, Vec3 point, uint32_t start);

static inline uint32_t reverse_edge(const Diagram *diagram, uint32_t edge) {
    return diagram->tetrahedra[edge / 4].across[edge % 4];
}

/* Of an edge's two directions, the one that stands for both. */
static inline uint32_t forward_edge(const Diagram *diagram, uint32_t edge) {
    uint32_t reverse = reverse_edge(diagram, edge);
    return edge < reverse ? edge : reverse;
}

/* Positive in the face's first cell. */
static inline Site wall_of_face(const Diagram *diagram, uint32_t face) {
    const uint32_t *cells = diagram->faces[face].cells;
    return site_sub(diagram->sites[cells[1]], diagram->sites[cells[0]]);
}

#endif
