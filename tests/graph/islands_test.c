#include "base/random.h"
#include "support/check.h"
#include "support/lattice.h"

#include <stdlib.h>

enum { MOST_NODES = 256 };

/* Sparse enough for rings, chains and bridges. Some pairs are bonded twice. */
static Graph random_graph(Context *context, Random *random) {
    uint32_t node_count = 2 + random_below(random, MOST_NODES - 2);
    uint32_t bond_count = node_count * (2 + random_below(random, 4)) / 2;
    uint32_t reach = 1 + random_below(random, node_count - 1);
    Bond bonds[3 * MOST_NODES];
    for (uint32_t i = 0; i < bond_count; i++) {
        bonds[i] = (Bond){.first = i % node_count};
        bonds[i].second = (i + 1 + random_below(random, reach)) % node_count;
    }
    Graph graph;
    assert_int_equal(brz_create_graph(context, node_count, bonds, bond_count, &graph), BRZ_OK);
    return graph;
}

static void edit_at_random(Graph *graph, Random *random) {
    uint32_t node = random_below(random, graph->node_count);
    switch (random_below(random, 8)) {
    case 0:
        brz_remove_node(graph, node);
        break;
    case 1:
        brz_isolate_node(graph, node);
        break;
    case 2:
        brz_set_anchor(graph, node, !graph->nodes[node].is_anchor);
        break;
    default:
        brz_break_bond(graph, random_below(random, graph->bond_count));
    }
}

static void check_links(const Graph *graph) {
    uint32_t link_count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t i = 0; i < graph->nodes[node].link_count; i++, link_count++) {
            Link link = link_at(graph, node, i);
            assert_false(graph->is_broken[link.bond]);
            assert_int_equal(graph->bonds[link.bond].first + graph->bonds[link.bond].second,
                             node + link.node);
        }
    }
    assert_int_equal(link_count, 2 * (graph->bond_count - graph->broken_count));
}

/* `before` is each island as it was when the changed ones were last taken. */
static void check_against_flood_fill(Graph *graph, Island *before) {
    uint32_t labels[MOST_NODES];
    uint32_t members[MOST_NODES];
    uint32_t label_count = flood_fill(graph, NULL, labels, members);
    uint32_t sizes[MOST_NODES] = {0};
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (labels[node] != NO_INDEX) {
            sizes[labels[node]]++;
        }
    }
    for (uint32_t i = 0; i < graph->island_count; i++) {
        Island island = graph->islands[i];
        assert_true(island.is_changed || (island.node_count == before[i].node_count &&
                                          island.anchor_count == before[i].anchor_count));
        before[i] = island;
        if (island.node_count == 0) {
            continue;
        }
        label_count--;
        assert_int_equal(island.node_count, sizes[labels[island.node]]);
        brz_list_island(graph, i, members);
        for (uint32_t k = 0; k < island.node_count; k++) {
            assert_int_equal(graph->nodes[members[k]].island, i);
            assert_int_equal(labels[members[k]], labels[island.node]);
            island.anchor_count -= graph->nodes[members[k]].is_anchor;
        }
        assert_int_equal(island.anchor_count, 0);
    }
    assert_int_equal(label_count, 0);
    while (graph->changed_count > 0) {
        pop_changed_island(graph);
    }
}

static void islands_agree_with_a_flood_fill(void **state) {
    (void)state;
    const char *wanted = getenv("BRZ_TEST_SEEDS");
    uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 150;
    Context *context = context_of(new_bare_world(NULL));
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Random random = random_from(seed);
        Lattice lattice = {{8, 8, 1 + random_below(&random, 4)}, {1, 1, 1}};
        Graph graph = seed % 2 ? random_graph(context, &random) : lattice_graph(context, lattice);
        Island before[MOST_NODES] = {{0}};
        uint32_t batch = 1 + random_below(&random, 24);
        for (int round = 0; round < 60; round++) {
            for (uint32_t i = random_below(&random, batch) + 1; i > 0; i--) {
                edit_at_random(&graph, &random);
            }
            assert_int_equal(brz_split_islands(context, &graph), BRZ_OK);
            check_links(&graph);
            check_against_flood_fill(&graph, before);
        }
        brz_free_graph(context, &graph);
    }
    brz_world_destroy((brz_world *)context);
}

/* A search links the nodes that it reaches, which shows how far it went. */
static void distant_craters_leave_what_is_between_them_unvisited(void **state) {
    (void)state;
    Context *context = context_of(new_bare_world(NULL));
    Lattice lattice = {{200, 10, 10}, {1, 1, 1}};
    Graph graph = lattice_graph(context, lattice);
    for (uint32_t node = 0; node < graph.node_count; node++) {
        graph.nodes[node].next = 0;
    }
    brz_isolate_node(&graph, lattice_node(lattice, 5, 5, 5));
    brz_remove_node(&graph, lattice_node(lattice, 195, 5, 5));
    assert_int_equal(brz_split_islands(context, &graph), BRZ_OK);
    uint32_t reached = 0;
    for (uint32_t node = 0; node < graph.node_count; node++) {
        reached += graph.nodes[node].next != 0;
    }
    assert_between(reached, 12, 100);
    assert_int_equal(graph.islands[0].node_count, graph.node_count - 2);
    brz_free_graph(context, &graph);
    brz_world_destroy((brz_world *)context);
}

static void a_split_that_runs_out_of_memory_can_be_repeated(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def def = world_def_with_ledger(&ledger);
    Context *context = context_of(new_bare_world(&def));
    Graph graph = lattice_graph(context, (Lattice){{5, 1, 1}, {1, 1, 1}});
    brz_break_bond(&graph, 1);
    ledger.failing_call = ledger.calls + 1;
    assert_int_equal(brz_split_islands(context, &graph), BRZ_ERROR_MEMORY);
    assert_int_equal(brz_split_islands(context, &graph), BRZ_OK);
    assert_int_equal(graph.islands[graph.nodes[0].island].node_count, 2);
    assert_int_equal(graph.islands[graph.nodes[4].island].node_count, 3);
    brz_free_graph(context, &graph);
    brz_world_destroy((brz_world *)context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_agree_with_a_flood_fill),
        cmocka_unit_test(distant_craters_leave_what_is_between_them_unvisited),
        cmocka_unit_test(a_split_that_runs_out_of_memory_can_be_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
