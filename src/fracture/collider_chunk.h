/* Part of a solid, cut out by planes, as the search for a compound collider sees it. */
#ifndef BRZ_FRACTURE_COLLIDER_CHUNK_H
#define BRZ_FRACTURE_COLLIDER_CHUNK_H

#include "fracture/collider.h"
#include "geometry/crossing.h"
#include "geometry/triangles.h"

typedef struct HullChunk {
    ARRAY(brz_vec3) points; /* of its surface, and where three of its planes meet inside */
    IndexArray corners;     /* the triangles that it has of the solid's surface */
    ARRAY(Triangle) lids;   /* fans that close the cuts, with parts that cancel; for the volume */
    ARRAY(Plane) planes;
    Hull hull;
    double excess; /* of the hull's volume over its own */
} HullChunk;

/* What is behind the plane, with no hull yet. It may have no points. */
HullChunk brz_clip_hull_chunk(Arena *arena, const ClosedSurface *solid, const HullChunk *chunk,
                              Plane plane);
double brz_hull_chunk_volume(const HullChunk *chunk);

#endif
