/* Bond graphs of equal blocks, for the tests and benchmarks of islands and stress. */
#ifndef BRZ_TESTS_LATTICE_H
#define BRZ_TESTS_LATTICE_H

#include "graph/stress.h"

typedef struct Lattice {
    uint32_t counts[3];
    Vec3 block; /* the size of one, m */
} Lattice;

/* X varies slowest. */
uint32_t lattice_node(Lattice lattice, uint32_t x, uint32_t y, uint32_t z);
Vec3 lattice_centre(Lattice lattice, uint32_t node);
/* Ends the program if memory runs out. */
Graph lattice_graph(Context *context, Lattice lattice);
/* Anchors the blocks with x = 0, and gives all the same density and strength. */
Stress *lattice_cantilever(Context *context, Lattice lattice, Graph *graph, double density,
                           Strength strength);

/* For each place in graph->links that is in use, the node at the bond's other end. */
void list_neighbours(const Graph *graph, uint32_t *neighbours);
/* The plain way to find islands: labels each node, with NO_INDEX for a removed one, and returns
 * the number of labels. `queue` is scratch for one item a node. `neighbours` may be null, which is
 * slower. */
uint32_t flood_fill(const Graph *graph, const uint32_t *neighbours, uint32_t *labels,
                    uint32_t *queue);

#endif
