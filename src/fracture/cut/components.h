/* What the two files that sort out a cell share. A shell here is a set of items that have points in
 * common. */
#ifndef BRZ_FRACTURE_CUT_COMPONENTS_H
#define BRZ_FRACTURE_CUT_COMPONENTS_H

#include "fracture/cut/items.h"

typedef struct CellShell {
    double volume;
    Vec3 moment; /* about the cell's origin */
    bool is_dropped;
} CellShell;

typedef struct CellShells {
    const Cut *cut;
    Worker *worker;
    IndexList items;
    uint32_t *item_shells;
    CellShell *shells;
    uint32_t *unions; /* sets of the shells that stay together */
    uint32_t count;
    Vec3 origin;
    double small; /* no shell with more volume is a sliver */
} CellShells;

/* Drops slivers, and joins a cavity to the shell round it, and shells that touch to each other. */
void brz_unite_shells(CellShells *cell);

#endif
