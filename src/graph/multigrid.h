/* The stress solver's preconditioner: ever coarser networks, in which small groups of nodes move
 * as one rigid node, and a V-cycle of Gauss-Seidel sweeps over them. The last is solved exactly.
 *
 * All work is cut into passes that can stop after any node, so that a step's share is bounded. */
#ifndef BRZ_GRAPH_MULTIGRID_H
#define BRZ_GRAPH_MULTIGRID_H

#include "base/array.h"
#include "graph/graph.h"
#include "graph/spring.h"

/* Each level has at most half the joined nodes of the one before. */
enum { MAX_LEVELS = 34 };

typedef struct Edge {
    uint32_t low, high; /* low < high; the ground is the node after the last */
    Spring spring;
} Edge;

/* What a node needs while the next level is built. */
typedef struct Grouping {
    uint32_t partner;         /* the neighbour that holds it most stiffly, or NO_INDEX */
    uint32_t seen_by;         /* the last group that found it next door */
    uint32_t first_inherited; /* the first of the finer level's edges that it takes over */
    uint32_t edge_here;       /* the newest edge that leads to it */
    double partner_stiffness;
} Grouping;

/* Arrays for nodes have one more item, for the ground, whose motion stays zero. */
typedef struct Level {
    ARRAY(Edge) edges; /* ordered by `low` */
    ARRAY(uint32_t) next_inherited;
    uint32_t *first_edges;
    uint32_t *groups; /* each node's node on the next level, or NO_INDEX if it needs none */
    Grouping *groupings;
    Spring *holds; /* the sum of each node's springs, and later its compliance */
    Screw *loads, *sums, *motions;
    uint32_t node_count, capacity;
    uint32_t group_count;
} Level;

/* Does the nodes from `begin` to `end`, counted in the order of the pass. */
typedef void NodePass(void *data, uint32_t begin, uint32_t end);

/* Where a sequence of passes has got to. */
typedef struct Progress {
    uint32_t level, stage, done;
} Progress;

/* A node's six lines in the factors. */
typedef struct Row {
    uint32_t node;
    uint32_t first;  /* the place of the earliest node that it is joined to */
    uint32_t offset; /* in the factors */
} Row;

/* The exact solver of the last level. Only `rows` keeps its count. */
typedef struct Direct {
    const Level *level; /* null while no level is simple enough */
    ARRAY(Row) rows;    /* in the order of elimination */
    ARRAY(uint32_t) places;
    ARRAY(double) factors, values;
    uint32_t size;     /* of the factors */
    uint64_t products; /* that it takes to factor */
    Progress progress;
} Direct;

typedef struct Multigrid {
    Level levels[MAX_LEVELS];
    uint32_t level_count;
    Direct direct;
    Progress progress;
} Multigrid;

/* Continues a pass over `count` nodes with `edges` edges among them for as long as the budget
 * lasts, in which each of both counts as one. True, with the next stage begun, once it is done. */
bool brz_run_pass(NodePass *pass, void *data, uint32_t count, uint32_t edges, Progress *progress,
                  int64_t *budget);

/* Makes room for a level, and leaves it with no edges. */
brz_status brz_size_level(Context *context, Level *level, uint32_t node_count, uint32_t most_edges);
/* Before edges are added, each node and the ground have to be cleared. */
void brz_clear_level_node(Level *level, uint32_t node);

/* Builds on the first level, once it has its edges. Zero the progress to start. */
brz_status brz_advance_coarsening(Context *context, Multigrid *multigrid, int64_t *budget,
                                  bool *is_done);
/* Estimates the first level's motions from its loads, of which `sums` has to be a copy. */
bool brz_advance_cycle(Multigrid *multigrid, int64_t *budget);

/* Takes the level on, if its holds are summed and factoring it costs no more than `most_visits`. */
brz_status brz_plan_direct(Context *context, Direct *direct, const Level *level,
                           uint32_t most_visits, int64_t *budget);
/* Zero the progress to start. */
bool brz_advance_factoring(Direct *direct, int64_t *budget);
/* Two passes over the rows of a Direct, which turn its level's loads into motions. */
NodePass brz_substitute_forward, brz_substitute_backward;
uint32_t brz_substitution_visits(const Direct *direct);
void brz_free_direct(Context *context, Direct *direct);

void brz_free_multigrid(Context *context, Multigrid *multigrid);

#endif
