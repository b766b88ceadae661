/* The regular (weighted Delaunay) triangulation of sites: which cells meet at each vertex. */
#ifndef BRZ_FRACTURE_DELAUNAY_H
#define BRZ_FRACTURE_DELAUNAY_H

#include "base/sort.h"
#include "fracture/site.h"

/* Four more sites enclose the others. Their cells lie well outside the cube from -1 to 1. */
enum { GHOST_COUNT = 4 };

/* Four sites whose cells share a vertex. Their slopes are in positive order. Facet 4t + k of
 * tetrahedron t is the one without sites[k]. */
typedef struct Tetrahedron {
    uint32_t sites[4];  /* sites[0] is NONE in a slot that is not in use */
    uint32_t across[4]; /* the same facet as its other tetrahedron has it; NONE among ghosts */
} Tetrahedron;

/* Sites that are near each other mostly follow each other in it. */
Keyed *brz_order_sites(Arena *arena, const Site *sites, uint32_t count);

/* `sites` has room for the ghosts, which this adds. A site with an empty cell is left out. */
Tetrahedron *brz_connect_sites(Arena *arena, Site *sites, const Keyed *order, uint32_t site_count,
                               uint32_t *tetrahedron_count);

#endif
