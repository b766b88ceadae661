/* Draws the shards that ride in compounds as a few meshes, without the faces that they hide from
 * each other. All of these do nothing unless the structure's def asks for it. */
#ifndef BRZ_STRUCTURE_BATCHES_H
#define BRZ_STRUCTURE_BATCHES_H

#include "structure/structure.h"

/* After these shards were put in compounds: all in static ones, or all in one cluster. If memory
 * runs out they are drawn by themselves, until brz_catch_up_batches(). */
void brz_batch_shards(Structure *structure, const uint32_t *shards, uint32_t count);
/* It is drawn by itself again. */
void brz_unbatch_shard(Structure *structure, uint32_t index);
/* Makes the batches that a snapshot or a lack of memory left out. */
void brz_catch_up_batches(Structure *structure);
/* After all that stands has moved with its ground. */
void brz_carry_batches(Structure *structure);
/* Leaves the shards withheld. */
void brz_drop_batches(Structure *structure);

#endif
