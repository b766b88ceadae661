/* The bare faces of a chunk, made rough for drawing. Its collider, its mass and later cuts still
 * have the flat ones.
 *
 * A chunk is roughened on its own, so its drawing depends on no other. Its corners stay, and so
 * does each edge of a face that it shares: the drawings of neighbours still meet exactly. A piece
 * and the hole that it leaves have the same corners and the same noise. Each face strays as far in
 * as out, so the drawing has very nearly the volume of the chunk. */
#ifndef BRZ_FRACTURE_CARVE_ROUGH_CHUNK_H
#define BRZ_FRACTURE_CARVE_ROUGH_CHUNK_H

#include "fracture/carve/chunk.h"
#include "fracture/rough/relief.h"

typedef struct RoughChunk {
    Vec3 *points; /* the chunk's own, and then more */
    uint32_t point_count;
    const ReliefFace *faces; /* for each of the chunk's; one with no triangles is as it was */
} RoughChunk;

/* In metres. */
typedef struct Detail {
    /* The spacing on a face is the geometric mean of this and its perimeter: it follows from the
     * face alone, and is the same on both sides. */
    double fineness;
    double least_perimeter; /* a face with less stays flat */
} Detail;

/* In the arena. It has no faces if nothing changes. */
RoughChunk brz_roughen_chunk(Arena *arena, const Chunk *chunk, Noise noise, Detail detail);

#endif
