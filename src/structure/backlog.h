/* Shards that wait for the world's budget: to take a hit, or to leave a group that has stayed whole
 * for longer than it should. They are dealt with nearest first. */
#ifndef BRZ_STRUCTURE_BACKLOG_H
#define BRZ_STRUCTURE_BACKLOG_H

#include "base/archive.h"
#include "structure/structure.h"

/* Sets *waits, and keeps the hit for later, unless all its shards can be freed now. */
brz_status brz_put_off_hit(Structure *structure, const Hit *hit, bool *waits);
/* The shard comes loose later, if it is in a cluster by then. `distance` is from the cause, m. */
brz_status brz_put_off_loosening(Structure *structure, uint32_t index, double distance);
/* Once a substep. */
brz_status brz_work_off_backlog(Structure *structure);
void brz_drop_backlog(Structure *structure);
void brz_archive_backlog(Archive *archive, Structure *structure);

#endif
