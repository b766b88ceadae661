/* One bite cuts each shell in its own way: by its material, and along its own grain. */
#ifndef BRZ_FRACTURE_CARVE_CUTTERS_H
#define BRZ_FRACTURE_CARVE_CUTTERS_H

#include "fracture/carve/carve.h"

typedef struct ShellCutter {
    Cutter cutter;
    uint32_t first_piece; /* pieces of different cutters have different numbers */
    uint32_t substance;
    brz_vec3 across;
} ShellCutter;

/* Zeroed, there is none yet. */
typedef ARRAY(ShellCutter) Cutters;

/* For a chunk, or for null the cutter of the bite as it is given. */
ShellCutter brz_cutter_for(Arena *arena, Cutters *cutters, const CarveJob *job, const Chunk *chunk);
/* Holds all that any of them may reach. */
Box brz_bounds_of_cutters(Arena *arena, Cutters *cutters, const CarveJob *job);

#endif
