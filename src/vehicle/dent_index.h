/* What makes a dent cost in proportion to its size: a mesh's vertices in small blocks of
 * neighbours, the blocks in regions, a box about each, and for each vertex the triangles that its
 * normal comes from.
 *
 * A node is a set of vertices with one position and one normal: the two sides of a UV seam are one
 * node, and the two sides of a hard edge are two. Its first vertex stands for it. Nodes are worked
 * on in groups of four. */
#ifndef BRZ_VEHICLE_DENT_INDEX_H
#define BRZ_VEHICLE_DENT_INDEX_H

#include "base/lanes.h"
#include "vehicle/dent.h"

enum {
    DENT_LANES = 32,
    GROUP_NODES = 4,
    BLOCK_GROUPS = DENT_LANES / GROUP_NODES,
    REGION_BLOCKS = 16
};

/* Node n is lane n % DENT_LANES of block n / DENT_LANES. Spare lanes repeat the last node. */
typedef struct DentBlock {
    _Alignas(16) float rest[3][DENT_LANES];
    float goal[3][DENT_LANES];
} DentBlock;

/* The fourth of each is 0. */
typedef struct DentBox {
    _Alignas(16) float low[4];
    float high[4];
} DentBox;

/* Three times a vertex's number: where it starts among the floats of the positions or normals. */
typedef uint32_t Offset;

/* The triangles about a node have the vector area of their outline, which is cut into hexagons.
 * One is enough for most nodes. A shorter outline repeats its last corner. */
typedef struct Hexagon {
    Offset corners[6];
} Hexagon;

/* A node's second or later one. */
typedef struct ExtraHexagon {
    Hexagon hexagon;
    uint32_t lane; /* in its group */
} ExtraHexagon;

/* A vertex that follows the first of its node. */
typedef struct Twin {
    uint32_t vertex, leader;
} Twin;

typedef struct IndexSpan {
    uint32_t first, end;
} IndexSpan;

typedef struct DentGroup {
    _Alignas(16) Offset vertices[GROUP_NODES];
    IndexSpan links, extras, twins;
    VertexRange range; /* holds its vertices and their twins */
    Hexagon hexagons[GROUP_NODES];
    float bias[3][GROUP_NODES]; /* the artist's normal less that of the triangles, at rest */
} DentGroup;

struct DentIndex {
    DentBlock *blocks;
    DentBox *boxes;    /* about each block's goals */
    DentBox *regions;  /* about each run of REGION_BLOCKS boxes */
    uint8_t *is_stale; /* for each block: some vertex is not at its goal */
    DentGroup *groups;
    uint32_t *links; /* the other groups with which a group shares triangles */
    ExtraHexagon *extras;
    Twin *twins;
    uint32_t *node_of;   /* for each vertex */
    uint8_t *is_touched; /* BLOCK_GROUPS for each block: normals to mend; all 0 between calls */
    uint32_t node_count, group_count, block_count, region_count;
};

brz_status brz_create_dent_index(Context *context, const Mesh *mesh, DentIndex **index);
/* Safe on null. */
void brz_free_dent_index(Context *context, DentIndex *index);
/* Fits the block's box to its goals. */
void brz_fit_dent_box(DentIndex *index, uint32_t block);
/* Fits the region's box to those of its blocks. */
void brz_fit_dent_region(DentIndex *index, uint32_t region);
/* Does both for the whole mesh. */
void brz_fit_dent_index(DentIndex *index);

/* Orders vertices so that each block and each group holds neighbours. */
void brz_sort_into_blocks(Arena *arena, const brz_vec3 *positions, uint32_t *vertices,
                          uint32_t count);

/* The group after its last. */
static inline uint32_t end_of_block(const DentIndex *index, uint32_t block) {
    return block + 1 < index->block_count ? (block + 1) * BLOCK_GROUPS : index->group_count;
}

/* The block after its last. */
static inline uint32_t end_of_region(const DentIndex *index, uint32_t region) {
    return region + 1 < index->region_count ? (region + 1) * REGION_BLOCKS : index->block_count;
}

static inline void prefetch_bytes(const void *memory, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        prefetch((const char *)memory + at);
    }
}

/* A block past the last has none. */
static inline void prefetch_groups(const DentIndex *index, uint32_t block) {
    for (uint32_t g = block * BLOCK_GROUPS, end = end_of_block(index, block); g < end; g++) {
        prefetch_bytes(&index->groups[g], sizeof(DentGroup));
    }
}

/* `count` is 1 or more. */
static inline DentBox box_about(const DentBox *boxes, uint32_t count) {
    Lanes low = lanes_load(boxes[0].low);
    Lanes high = lanes_load(boxes[0].high);
    for (uint32_t i = 1; i < count; i++) {
        low = lanes_min(low, lanes_load(boxes[i].low));
        high = lanes_max(high, lanes_load(boxes[i].high));
    }
    DentBox all;
    lanes_store(all.low, low);
    lanes_store(all.high, high);
    return all;
}

/* Four of a block's rests or goals. */
static inline Lanes3 load_group(const float values[3][DENT_LANES], uint32_t lane) {
    return lanes3_load(&values[0][lane], &values[1][lane], &values[2][lane]);
}

/* The cross product, as z, x and y. */
static inline Lanes rolled_cross(Lanes a, Lanes b) {
    return lanes_sub(lanes_mul(a, lanes_roll(b)), lanes_mul(lanes_roll(a), b));
}

/* Twice its vector area, as z, x and y: that of two quadrilaterals, each from its diagonals. A
 * mesh's normals follow its positions, so there is a float to read after the last. */
static inline Lanes hexagon_area(const float *positions, const Hexagon *hexagon) {
    Lanes a = lanes_load_point(positions + hexagon->corners[0]);
    Lanes b = lanes_load_point(positions + hexagon->corners[1]);
    Lanes c = lanes_load_point(positions + hexagon->corners[2]);
    Lanes d = lanes_load_point(positions + hexagon->corners[3]);
    Lanes e = lanes_load_point(positions + hexagon->corners[4]);
    Lanes f = lanes_load_point(positions + hexagon->corners[5]);
    return lanes_add(rolled_cross(lanes_sub(c, a), lanes_sub(d, b)),
                     rolled_cross(lanes_sub(e, a), lanes_sub(f, d)));
}

#endif
