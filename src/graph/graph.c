#include "graph/graph.h"

#include <string.h>

static void add_link(Graph *graph, uint32_t from, uint32_t bond) {
    Node *node = &graph->nodes[from];
    graph->links[node->first_link + node->link_count++] = bond;
}

static void link_nodes(Graph *graph) {
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        graph->nodes[graph->bonds[i].first].link_count++;
        graph->nodes[graph->bonds[i].second].link_count++;
    }
    uint32_t first_link = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t count = graph->nodes[i].link_count;
        graph->nodes[i] = (Node){.first_link = first_link, .island = NO_INDEX, .search = NO_INDEX};
        first_link += count;
    }
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        add_link(graph, graph->bonds[i].first, i);
        add_link(graph, graph->bonds[i].second, i);
    }
}

static void flood_new_island(Graph *graph, uint32_t start) {
    uint32_t island = graph->island_count++;
    graph->islands[island].node = start;
    graph->nodes[start].island = island;
    graph->nodes[start].next = NO_INDEX;
    uint32_t last = start;
    for (uint32_t node = start; node != NO_INDEX; node = graph->nodes[node].next) {
        graph->islands[island].node_count++;
        for (uint32_t i = 0; i < graph->nodes[node].link_count; i++) {
            uint32_t neighbour = link_at(graph, node, i).node;
            Node *other = &graph->nodes[neighbour];
            if (other->island == NO_INDEX) {
                other->island = island;
                other->next = NO_INDEX;
                graph->nodes[last].next = neighbour;
                last = neighbour;
            }
        }
    }
    mark_island_changed(graph, island);
}

brz_status brz_create_graph(Context *context, uint32_t node_count, const Bond *bonds,
                            uint32_t bond_count, Graph *graph) {
    Graph made = {.node_count = node_count, .bond_count = bond_count};
    made.nodes = NEW_ARRAY(context, Node, node_count);
    made.islands = NEW_ARRAY(context, Island, node_count);
    made.changed = NEW_ARRAY(context, uint32_t, node_count);
    made.bonds = NEW_ARRAY(context, Bond, bond_count);
    made.links = NEW_ARRAY(context, uint32_t, 2 * (size_t)bond_count);
    made.is_broken = NEW_ARRAY(context, bool, bond_count);
    made.broken = NEW_ARRAY(context, uint32_t, bond_count);
    if (!made.nodes || !made.islands || !made.changed || !made.bonds || !made.links ||
        !made.is_broken || !made.broken) {
        brz_free_graph(context, &made);
        return BRZ_ERROR_MEMORY;
    }
    if (bond_count > 0) {
        memcpy(made.bonds, bonds, bond_count * sizeof *bonds);
    }
    link_nodes(&made);
    for (uint32_t i = 0; i < node_count; i++) {
        if (made.nodes[i].island == NO_INDEX) {
            flood_new_island(&made, i);
        }
    }
    *graph = made;
    return BRZ_OK;
}

void brz_free_graph(Context *context, Graph *graph) {
    brz_free(context, graph->nodes);
    brz_free(context, graph->islands);
    brz_free(context, graph->changed);
    brz_free(context, graph->bonds);
    brz_free(context, graph->links);
    brz_free(context, graph->is_broken);
    brz_free(context, graph->broken);
    *graph = (Graph){0};
}

void brz_set_anchor(Graph *graph, uint32_t node, bool is_anchor) {
    Node *changed = &graph->nodes[node];
    if (changed->is_anchor == is_anchor || changed->island == NO_INDEX) {
        return;
    }
    changed->is_anchor = is_anchor;
    if (is_anchor) {
        graph->islands[changed->island].anchor_count++;
    } else {
        graph->islands[changed->island].anchor_count--;
    }
    mark_island_changed(graph, changed->island);
}

static void drop_link(Graph *graph, uint32_t from, uint32_t bond) {
    Node *node = &graph->nodes[from];
    uint32_t *links = graph->links + node->first_link;
    uint32_t i = --node->link_count;
    while (links[i] != bond) {
        i--;
    }
    links[i] = links[node->link_count];
}

void brz_break_bond(Graph *graph, uint32_t bond) {
    if (graph->is_broken[bond]) {
        return;
    }
    graph->is_broken[bond] = true;
    graph->broken[graph->broken_count++] = bond;
    drop_link(graph, graph->bonds[bond].first, bond);
    drop_link(graph, graph->bonds[bond].second, bond);
}

void brz_isolate_node(Graph *graph, uint32_t node) {
    while (graph->nodes[node].link_count > 0) {
        brz_break_bond(graph, link_at(graph, node, graph->nodes[node].link_count - 1).bond);
    }
}

void brz_remove_node(Graph *graph, uint32_t node) {
    uint32_t island = graph->nodes[node].island;
    if (island == NO_INDEX) {
        return;
    }
    brz_isolate_node(graph, node);
    brz_set_anchor(graph, node, false);
    graph->islands[island].node_count--;
    graph->nodes[node].island = NO_INDEX;
    mark_island_changed(graph, island);
}

void brz_list_island(Graph *graph, uint32_t island, uint32_t *nodes) {
    uint32_t wanted = graph->islands[island].node_count;
    if (wanted == 0) {
        return;
    }
    nodes[0] = graph->islands[island].node;
    graph->nodes[nodes[0]].search = 0;
    for (uint32_t done = 0, count = 1; count < wanted; done++) {
        for (uint32_t i = 0; i < graph->nodes[nodes[done]].link_count; i++) {
            uint32_t neighbour = link_at(graph, nodes[done], i).node;
            if (graph->nodes[neighbour].search == NO_INDEX) {
                graph->nodes[neighbour].search = 0;
                nodes[count++] = neighbour;
            }
        }
    }
    for (uint32_t i = 0; i < wanted; i++) {
        graph->nodes[nodes[i]].search = NO_INDEX;
    }
}
