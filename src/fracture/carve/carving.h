/* A solid that holes can be cut in, again and again.
 *
 * Its chunks are grouped into batches of neighbours. A batch has one mesh and one collider, and a
 * cut makes these anew only for the batches that it reaches. */
#ifndef BRZ_FRACTURE_CARVE_CARVING_H
#define BRZ_FRACTURE_CARVE_CARVING_H

#include "fracture/carve/chunk.h"
#include "fracture/fracture.h"

/* m; things that are this near hold each other. */
#define TOUCHING 0.01

/* How shells break, and how their cut faces are drawn. */
typedef struct CutLook {
    Substance own; /* of the shells that are none of the substances */
    Substances substances;
    uint32_t outer_material; /* these are as in brz_fracture_def */
    double mapping_scale, rough_depth;
    uint64_t seed;
} CutLook;

/* `number` is as in Piece. */
static inline Substance substance_in(const CutLook *look, uint32_t number) {
    return number > 0 ? look->substances.items[number - 1] : look->own;
}

typedef struct ChunkBatch {
    IndexArray slots;
    Box bounds;          /* may be too large until it is refreshed */
    MassProperties mass; /* at density 1 */
    Mesh *mesh;          /* null if nothing of it can be seen */
    Collider *collider;  /* null if it has no chunks */
    bool needs_mesh, needs_collider;
} ChunkBatch;

/* Joins a shell that touches no other to the nearest, for as long as both ends are there. */
typedef struct Bridge {
    Vec3 ends[2];
} Bridge;

typedef struct Carving {
    Mesh *surface;         /* gives the outer faces their looks */
    ARRAY(Chunk *) chunks; /* a slot is null once its chunk is gone */
    IndexArray batch_of;   /* for each slot; NO_INDEX for one that is null */
    ARRAY(ChunkBatch) batches;
    ARRAY(Bridge) bridges;
    uint32_t chunk_count;
    uint32_t ids_taken; /* of points */
    uint32_t shell_count;
    double size; /* m: the diagonal of the surface's bounds, to which tolerances are scaled */
    double fill; /* the share of the chunks' volume that counts; under 1 where shells cross */
} Carving;

/* decompose.c: repairs the mesh, scales it and divides it into chunks. */
brz_status brz_decompose_mesh(Context *context, Mesh *mesh, Vec3 scale, Carving *carving);

/* carving.c. Each that changes a carving changes nothing if it fails. */

/* The copy shares the chunks, the meshes and the colliders. */
brz_status brz_copy_carving(Context *context, const Carving *carving, Carving *copy);
/* A carving of these chunks alone, in this order. They have no neighbours among the others. */
brz_status brz_extract_carving(Context *context, const Carving *carving, const uint32_t *slots,
                               uint32_t count, Carving *part);
/* The same holds for these. */
void brz_remove_chunks(Context *context, Carving *carving, const uint32_t *slots, uint32_t count);
/* Takes the slot out of its batch, and puts it in another, which has room; or in NO_INDEX. */
void brz_move_to_batch(Carving *carving, uint32_t slot, uint32_t batch);
/* Safe on a zeroed one. */
void brz_free_carving(Context *context, Carving *carving);

/* batches.c */

/* Puts all chunks in the first batch. */
brz_status brz_gather_batches(Context *context, Carving *carving);
/* Makes the meshes and the colliders that are needed. With `divides`, a batch that has grown too
 * large is halved first. After a failure, it can be called again. */
brz_status brz_refresh_batches(Context *context, Carving *carving, const CutLook *look,
                               bool divides);
/* Works out its bounds and its mass. */
void brz_measure_batch(const Carving *carving, ChunkBatch *batch);
/* As of the last refresh. The mass is at density 1. */
MassProperties brz_mass_of_carving(const Carving *carving);
Box brz_bounds_of_carving(const Carving *carving);

/* search.c. These see each chunk as its hull. */

/* Adds the slots of those whose bounds overlap the box. */
void brz_find_chunks(Arena *arena, const Carving *carving, Box box, IndexArray *slots);
/* The first unbroken stretch of material on a line that ends beyond `from`. False if there is none.
 */
bool brz_find_stretch(Arena *arena, const Carving *carving, Vec3 origin, Vec3 direction,
                      double from, Stretch *stretch);
/* Returns the slot of the nearest, or NO_INDEX if none is within `reach`. */
uint32_t brz_find_nearest_chunk(const Carving *carving, Vec3 point, double reach, Vec3 *nearest);

/* ties.c */

/* A chunk somewhere, as the core of a Convex. */
typedef struct PlacedChunk {
    const Chunk *chunk;
    Pose pose;
} PlacedChunk;

Vec3 brz_support_of_chunk(const void *placed, Vec3 direction);
/* TOUCHING, or less for a small thing. */
double brz_touching_in(const Carving *carving);
/* Adds the slots of the chunks that are within `reach` of one that is placed in this frame. It
 * passes over those of the shell `skipped`, which may be NO_INDEX. */
void brz_find_touching(Arena *arena, const Carving *carving, PlacedChunk placed, double reach,
                       uint32_t skipped, IndexArray *slots);
/* Adds the slots of those that hold on to a chunk with no face between: by touch, or by a bridge.
 */
void brz_find_tied(Arena *arena, const Carving *carving, uint32_t slot, IndexArray *slots);
/* Adds the slots at the far end of each bridge that ends in the box. */
void brz_find_bridged(Arena *arena, const Carving *carving, Box box, IndexArray *slots);
/* All that hangs together with a chunk, in the arena. It sets their flags, which are for each slot.
 */
IndexArray brz_list_part(Arena *arena, const Carving *carving, uint32_t slot, bool *is_listed);
/* Makes it one part. */
brz_status brz_bridge_shells(Arena *arena, Carving *carving);

#endif
