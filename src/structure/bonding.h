/* Finds the bonds between meshes that are laid out in one frame. */
#ifndef BRZ_STRUCTURE_BONDING_H
#define BRZ_STRUCTURE_BONDING_H

#include "base/array.h"
#include "graph/graph.h"
#include "structure/facets.h"

#include <brisance/structure.h>

typedef struct Placement {
    const Mesh *mesh; /* null takes no part */
    Vec3 scale;
    Pose pose;
    uint32_t group; /* only those of one group are bonded */
} Placement;

typedef ARRAY(Bond) BondList;

typedef struct Form Form;
typedef struct Verdict Verdict;

/* All of it is in the arena. */
typedef struct Bonder {
    Arena *arena;
    const Placement *placements;
    Box *boxes;
    Form **forms;
    Verdict *verdicts;
    uint32_t count;
    brz_bonding bonding;
    double expand;
    BondList bonds;
} Bonder;

Bonder brz_start_bonding(Arena *arena, const Placement *placements, uint32_t count,
                         brz_bonding bonding, double expand);
/* Bonds every pair that touches. */
void brz_find_bonds(Bonder *bonder);
/* The step of that for one pair, whose boxes are no more than twice `expand` apart. */
void brz_bond_pair(Bonder *bonder, uint32_t first, uint32_t second);
/* Adds a bond of which all but the side is known, unless one of the two takes no part. */
void brz_add_known_bond(Bonder *bonder, Bond bond);
/* Bonds each group that has no path to a shard that `is_held` to the nearest other, if near. */
void brz_bond_strays(Bonder *bonder, const bool *is_held);

#endif
