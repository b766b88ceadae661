/* Taking a bite out of a carving, and drawing what is left. */
#ifndef BRZ_FRACTURE_CARVE_CARVE_H
#define BRZ_FRACTURE_CARVE_CARVE_H

#include "fracture/carve/bite.h"
#include "fracture/carve/carving.h"
#include "fracture/fracture.h"

typedef struct ChunkChange {
    uint32_t slot;
    uint32_t batch; /* of the chunk that it was part of */
    Chunk *chunk;   /* null if nothing is left in the slot */
    bool is_bared;  /* it has lost a neighbour */
    bool is_reshaped, looks_changed;
} ChunkChange;

/* What a bite would do. Zeroed, it is empty. */
typedef struct Carved {
    ARRAY(ChunkChange) changes;
    ARRAY(Piece) pieces;
    IndexArray origins;  /* the slots, as they are now, of the chunks that lose something */
    double crumb_volume; /* of what is too small to be a piece */
    Vec3 crumb_centre;
    double volume; /* of the pieces and the crumbs */
    Box bounds;    /* the same */
    uint32_t slot_count, ids_taken;
} Carved;

typedef struct CarveJob {
    const Carving *carving;
    const Bite *bite;
    Course course;

    double crumb_size; /* m; what is smaller is no piece */

    CutLook look;
    Carved carved;
} CarveJob;

/* Fills job->carved, and changes nothing else. Free that also after a failure. */
brz_status brz_carve(Context *context, CarveJob *job);
/* Moves the new chunks into the carving, or changes nothing. The changes are still listed. */
brz_status brz_apply_carved(Context *context, Carving *carving, const Carved *carved);
void brz_free_carved(Context *context, Carved *carved);

/* One mesh of all that can be seen of these chunks, or null if that is nothing. */
brz_status brz_draw_chunks(Arena *arena, const Carving *carving, const uint32_t *slots,
                           uint32_t count, const CutLook *look, Mesh **mesh);
/* The closed mesh of a chunk that has no neighbours, about `origin`. */
brz_status brz_draw_loose_chunk(Arena *arena, const Mesh *surface, const Chunk *chunk, Vec3 origin,
                                const CutLook *look, Mesh **mesh);

#endif
