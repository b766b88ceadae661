/* Structures in snapshots. */
#ifndef BRZ_STRUCTURE_SAVE_H
#define BRZ_STRUCTURE_SAVE_H

#include "base/archive.h"

typedef struct Structure Structure;

extern const struct Component brz_structures_component;

/* save.c. Takes the component's state. */
void brz_archive_structures(Archive *archive, void *state);
/* save_bonds.c. For a structure that is set up, once its shards have been archived. */
void brz_archive_bonds(Archive *archive, Structure *structure);

#endif
