/* Loads and the conditions of bonds in snapshots. The solver itself starts afresh. */
#ifndef BRZ_IMPACT_SAVE_H
#define BRZ_IMPACT_SAVE_H

#include "base/archive.h"
#include "impact/statics.h"

/* In a load, what these fill is still its owner's to free if the load fails. */
void brz_archive_burdens(Archive *archive, Burdens *burdens, uint32_t node_count);
void brz_archive_condition(Archive *archive, BondCondition *condition);
void brz_archive_statics(Archive *archive, Statics *statics);

#endif
