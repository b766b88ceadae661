/* Craters of 3 x 3 x 3 blocks, whose 45 bonds to the rest break, in the face of a 100,000-block
 * structure. Our time includes breaking the bonds; the peer's is the fill alone, on
 * lists of neighbours that are made for it. */
#include "bench/structure/benchmarks.h"
#include "bench/structure/counted.h"
#include "support/lattice.h"

enum { CRATERS = 49, CRATER_BONDS = 45 };

static bool is_inside(Lattice building, Box box, uint32_t node) {
    Vec3 centre = lattice_centre(building, node);
    return box_overlaps(box, (Box){centre, centre});
}

static void list_crater(Lattice building, const Graph *graph, uint32_t x, uint32_t y,
                        uint32_t *bonds) {
    Box box = {v3(x, y, 0), v3(x + 2, y + 2, 2)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->bond_count && count < CRATER_BONDS; i++) {
        if (is_inside(building, box, graph->bonds[i].first) !=
            is_inside(building, box, graph->bonds[i].second)) {
            bonds[count++] = i;
        }
    }
    bench_require(count == CRATER_BONDS, "a crater has 45 bonds");
}

Outcome run_split(Mode mode) {
    Lattice building = mode == MODE_TENFOLD ? (Lattice){{100, 100, 100}, {1, 1, 1}}
                                            : (Lattice){{50, 50, 40}, {1, 1, 1}};
    Context context;
    Ledger ledger;
    start_counted_context(&context, &ledger);
    Graph graph = lattice_graph(&context, building);
    uint32_t *labels = NEW_ARRAY(&context, uint32_t, 2 * (size_t)graph.node_count);
    uint32_t *neighbours = NEW_ARRAY(&context, uint32_t, 2 * (size_t)graph.bond_count);
    bench_require(labels && neighbours, "memory");
    uint32_t craters[CRATERS][CRATER_BONDS];
    for (uint32_t i = 0; i < CRATERS; i++) {
        list_crater(building, &graph, 3 + 6 * (i % 7), 3 + 6 * (i / 7), craters[i]);
    }
    double ours[CRATERS];
    double peer[CRATERS];
    for (uint32_t i = 0; i < CRATERS; i++) {
        double start = bench_cpu_ms();
        for (int k = 0; k < CRATER_BONDS; k++) {
            brz_break_bond(&graph, craters[i][k]);
        }
        brz_status status = brz_split_islands(&context, &graph);
        ours[i] = bench_cpu_ms() - start;
        list_neighbours(&graph, neighbours);
        start = bench_cpu_ms();
        uint32_t island_count = flood_fill(&graph, neighbours, labels, labels + graph.node_count);
        peer[i] = bench_cpu_ms() - start;
        bench_require(status == BRZ_OK && island_count == i + 2 && graph.island_count == i + 2 &&
                          graph.islands[i + 1].node_count == 27,
                      "both find the 27 blocks of the crater");
    }
    brz_free(&context, neighbours);
    brz_free(&context, labels);
    brz_free_graph(&context, &graph);
    brz_context_free(&context);
    return (Outcome){{bench_median(ours, CRATERS), "flood fill", bench_median(peer, CRATERS)},
                     ledger.peak_bytes};
}
