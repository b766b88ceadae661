/* Nodes joined by bonds, and the islands that they form as bonds break.
 *
 * Breaking only takes notes. brz_split_islands() then brings the islands up to date, at a cost
 * that follows the damage and not the size of the graph. */
#ifndef BRZ_GRAPH_GRAPH_H
#define BRZ_GRAPH_GRAPH_H

#include "base/context.h"
#include "base/vector.h"

#define NO_INDEX UINT32_MAX

/* A shared face, taken as the rectangle with its area and its proportions. */
typedef struct Bond {
    uint32_t first, second;
    float area; /* more than 0 */
    brz_vec3 centre;
    brz_vec3 normal; /* from first to second */
    brz_vec3 side;   /* one side of the rectangle, with its length */
} Bond;

/* A bond as one of its nodes sees it: `node` is the other one. */
typedef struct Link {
    uint32_t node, bond;
} Link;

typedef struct Node {
    uint32_t first_link;
    uint32_t link_count; /* of intact bonds */
    uint32_t island;     /* NO_INDEX once the node is removed */
    uint32_t search;     /* NO_INDEX outside a search */
    uint32_t next;       /* in a search's list */
    bool is_anchor;
} Node;

typedef struct Island {
    uint32_t node_count, anchor_count;
    uint32_t node; /* one of its nodes, as of the last split */
    bool is_changed;
} Island;

typedef struct Graph {
    Node *nodes;
    Bond *bonds;
    uint32_t *links;   /* each node's intact bonds */
    bool *is_broken;   /* for each bond */
    uint32_t *broken;  /* the bonds that broke, in that order */
    Island *islands;   /* numbers are not used again, and there are never more than nodes */
    uint32_t *changed; /* a stack of the islands that are new or lost something */
    uint32_t node_count, bond_count, island_count, changed_count;
    uint32_t broken_count;
    uint32_t split_count; /* how many of `broken` the islands reflect */
} Graph;

/* Copies the bonds. There are no anchors yet, and each island counts as changed. */
brz_status brz_create_graph(Context *context, uint32_t node_count, const Bond *bonds,
                            uint32_t bond_count, Graph *graph);
/* Safe on a zeroed graph. */
void brz_free_graph(Context *context, Graph *graph);

void brz_set_anchor(Graph *graph, uint32_t node, bool is_anchor);
/* These do nothing the second time. */
void brz_break_bond(Graph *graph, uint32_t bond);
void brz_isolate_node(Graph *graph, uint32_t node);
void brz_remove_node(Graph *graph, uint32_t node);

/* Gives each part that came loose an island of its own, and marks both sides as changed. Fails
 * only for want of memory, and can then be tried again. */
brz_status brz_split_islands(Context *context, Graph *graph);

/* Fills `nodes`, which has room for the island's count. The islands must be up to date. */
void brz_list_island(Graph *graph, uint32_t island, uint32_t *nodes);

/* `index` is under the node's link_count. */
static inline Link link_at(const Graph *graph, uint32_t node, uint32_t index) {
    uint32_t bond = graph->links[graph->nodes[node].first_link + index];
    Link link = {graph->bonds[bond].first ^ graph->bonds[bond].second ^ node, bond};
    return link;
}

static inline void mark_island_changed(Graph *graph, uint32_t island) {
    if (!graph->islands[island].is_changed) {
        graph->islands[island].is_changed = true;
        graph->changed[graph->changed_count++] = island;
    }
}

/* Takes the top island off the stack of changed ones. */
static inline void pop_changed_island(Graph *graph) {
    graph->islands[graph->changed[--graph->changed_count]].is_changed = false;
}

/* Whether the node has a path to an anchor, as of the last split. */
static inline bool is_supported(const Graph *graph, uint32_t node) {
    uint32_t island = graph->nodes[node].island;
    return island != NO_INDEX && graph->islands[island].anchor_count > 0;
}

#endif
