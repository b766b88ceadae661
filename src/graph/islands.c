/* Finds what came loose by searching outward from the damage.
 *
 * A search starts at each end of each broken bond, and the searches take turns to visit one node.
 * Two that meet become one. One that runs out of nodes has found a whole island. Searches that
 * broken bonds once joined form a crater, and a crater is settled when it has one search left:
 * every old path through it can then go round. So the largest side is never walked, and craters
 * that are far apart need not find each other. */
#include "graph/graph.h"

typedef struct List {
    uint32_t first, last;
} List;

typedef struct Search {
    uint32_t merged_into; /* itself while it is its own */
    uint32_t crater;      /* the same, for the crater that it belongs to */
    uint32_t open_count;  /* of the crater that it heads: searches that are still going */
    uint32_t start;
    List waiting, visited;
    bool is_finished;
} Search;

typedef struct Splitter {
    Graph *graph;
    Search *searches;
    uint32_t *turns; /* a ring of the searches that have a turn */
    uint32_t search_count, first_turn, turn_count;
} Splitter;

static const List empty_list = {NO_INDEX, NO_INDEX};

static void concatenate(Node *nodes, List *list, List tail) {
    if (tail.first == NO_INDEX) {
        return;
    }
    if (list->first == NO_INDEX) {
        list->first = tail.first;
    } else {
        nodes[list->last].next = tail.first;
    }
    list->last = tail.last;
}

static void append(Node *nodes, List *list, uint32_t node) {
    nodes[node].next = NO_INDEX;
    concatenate(nodes, list, (List){node, node});
}

static uint32_t find_search(Search *searches, uint32_t index) {
    while (searches[index].merged_into != index) {
        index = searches[index].merged_into = searches[searches[index].merged_into].merged_into;
    }
    return index;
}

static Search *find_crater(Search *searches, uint32_t index) {
    while (searches[index].crater != index) {
        index = searches[index].crater = searches[searches[index].crater].crater;
    }
    return &searches[index];
}

static Search *join_craters(Search *searches, uint32_t a, uint32_t b) {
    Search *kept = find_crater(searches, a);
    Search *other = find_crater(searches, b);
    if (kept != other) {
        kept->open_count += other->open_count;
        other->crater = kept->crater;
    }
    return kept;
}

static void give_turn(Splitter *splitter, uint32_t search) {
    uint32_t place = splitter->first_turn + splitter->turn_count++;
    splitter->turns[place < splitter->search_count ? place : place - splitter->search_count] =
        search;
}

/* A removed node only ties its crater together. */
static uint32_t start_search(Splitter *splitter, uint32_t node) {
    Node *nodes = splitter->graph->nodes;
    if (nodes[node].search == NO_INDEX) {
        uint32_t index = nodes[node].search = splitter->search_count++;
        bool is_removed = nodes[node].island == NO_INDEX;
        nodes[node].next = NO_INDEX;
        splitter->searches[index] = (Search){.merged_into = index,
                                             .crater = index,
                                             .open_count = !is_removed,
                                             .start = node,
                                             .waiting = {node, node},
                                             .visited = empty_list,
                                             .is_finished = is_removed};
    }
    return nodes[node].search;
}

static void absorb(Splitter *splitter, uint32_t index, uint32_t other_index) {
    Search *search = &splitter->searches[index];
    Search *other = &splitter->searches[other_index];
    other->merged_into = index;
    concatenate(splitter->graph->nodes, &search->waiting, other->waiting);
    concatenate(splitter->graph->nodes, &search->visited, other->visited);
    join_craters(splitter->searches, index, other_index)->open_count--;
}

static void visit_next(Splitter *splitter, uint32_t index) {
    Node *nodes = splitter->graph->nodes;
    Search *search = &splitter->searches[index];
    uint32_t node = search->waiting.first;
    search->waiting.first = nodes[node].next;
    append(nodes, &search->visited, node);
    for (uint32_t i = 0; i < nodes[node].link_count; i++) {
        uint32_t neighbour = link_at(splitter->graph, node, i).node;
        Node *other = &nodes[neighbour];
        if (other->search == NO_INDEX) {
            other->search = index;
            append(nodes, &search->waiting, neighbour);
        } else if (other->search != index) {
            uint32_t met = find_search(splitter->searches, other->search);
            if (met != index) {
                absorb(splitter, index, met);
            }
        }
    }
}

static void found_island(Splitter *splitter, uint32_t index) {
    Graph *graph = splitter->graph;
    Search *search = &splitter->searches[index];
    search->is_finished = true;
    find_crater(splitter->searches, index)->open_count--;
    uint32_t old = graph->nodes[search->start].island;
    uint32_t fresh = graph->island_count++;
    Island island = {.node = search->start};
    for (uint32_t node = search->visited.first; node != NO_INDEX; node = graph->nodes[node].next) {
        graph->nodes[node].island = fresh;
        island.node_count++;
        island.anchor_count += graph->nodes[node].is_anchor;
    }
    graph->islands[fresh] = island;
    graph->islands[old].node_count -= island.node_count;
    graph->islands[old].anchor_count -= island.anchor_count;
    mark_island_changed(graph, old);
    mark_island_changed(graph, fresh);
}

static void run_searches(Splitter *splitter) {
    for (uint32_t i = 0; i < splitter->search_count; i++) {
        give_turn(splitter, i);
    }
    while (splitter->turn_count > 0) {
        uint32_t index = splitter->turns[splitter->first_turn];
        splitter->first_turn =
            splitter->first_turn + 1 < splitter->search_count ? splitter->first_turn + 1 : 0;
        splitter->turn_count--;
        const Search *search = &splitter->searches[index];
        if (search->merged_into != index || search->is_finished ||
            find_crater(splitter->searches, index)->open_count == 1) {
            continue;
        }
        if (search->waiting.first == NO_INDEX) {
            found_island(splitter, index);
        } else {
            visit_next(splitter, index);
            give_turn(splitter, index);
        }
    }
}

static void clear_marks(Node *nodes, List list) {
    for (uint32_t node = list.first; node != NO_INDEX; node = nodes[node].next) {
        nodes[node].search = NO_INDEX;
    }
}

static brz_status split(Arena *arena, void *data) {
    Graph *graph = data;
    size_t most = 2 * (size_t)(graph->broken_count - graph->split_count);
    most = most < graph->node_count ? most : graph->node_count;
    Splitter splitter = {.graph = graph};
    splitter.searches = SCRATCH(arena, Search, most);
    splitter.turns = SCRATCH(arena, uint32_t, most);
    for (; graph->split_count < graph->broken_count; graph->split_count++) {
        const Bond *bond = &graph->bonds[graph->broken[graph->split_count]];
        uint32_t first = start_search(&splitter, bond->first);
        join_craters(splitter.searches, first, start_search(&splitter, bond->second));
    }
    run_searches(&splitter);
    for (uint32_t i = 0; i < splitter.search_count; i++) {
        const Search *search = &splitter.searches[i];
        if (search->merged_into != i) {
            continue;
        }
        clear_marks(graph->nodes, search->waiting);
        clear_marks(graph->nodes, search->visited);
        if (!search->is_finished) {
            graph->islands[graph->nodes[search->start].island].node = search->start;
        }
    }
    return BRZ_OK;
}

brz_status brz_split_islands(Context *context, Graph *graph) {
    if (graph->split_count == graph->broken_count) {
        return BRZ_OK;
    }
    return brz_arena_run(&context->scratch, split, graph);
}
