/* A cantilever under its own weight, from cold to a relative residual of 1e-3. Our time includes
 * building the network and its levels, and judging every bond. The peer is given the finished
 * network, and scales by each node's whole 6 x 6 block, which is the best form of Jacobi. */
#include "bench/structure/benchmarks.h"
#include "bench/structure/counted.h"
#include "support/lattice.h"

enum { ROUNDS = 5 };

static const Vec3 gravity = {0, -9.81, 0};

typedef struct Unknown {
    Screw motion, residual, estimate;
} Unknown;

static double squared_size(const Stress *stress, uint32_t node, Screw load) {
    Vec3 moment = moment_about(load, v3_widen(stress->nodes[node].centre));
    return v3_dot(load.linear, load.linear) +
           v3_dot(moment, moment) * (1 / (stress->lever * stress->lever));
}

static double multiply(const Level *level, const Screw *directions, Screw *responses) {
    double work = 0;
    for (uint32_t node = 0; node < level->node_count; node++) {
        Screw own = responses[node];
        for (uint32_t i = level->first_edges[node]; i < level->first_edges[node + 1]; i++) {
            const Edge *edge = &level->edges.items[i];
            Screw strain = screw_sub(directions[node], directions[edge->high]);
            Screw load = spring_load(&edge->spring, &strain);
            own = screw_add(own, load);
            responses[edge->high] = screw_sub(responses[edge->high], load);
        }
        responses[node] = own;
        work += screw_dot(own, directions[node]);
    }
    return work;
}

/* Returns the motion of the last node. */
static Screw solve_by_jacobi(Context *context, const Stress *stress) {
    const Level *level = &stress->multigrid.levels[0];
    uint32_t count = level->node_count;
    Unknown *unknowns = NEW_ARRAY(context, Unknown, count);
    Screw *directions = NEW_ARRAY(context, Screw, count + 1);
    Screw *responses = NEW_ARRAY(context, Screw, count + 1);
    bench_require(unknowns && directions && responses, "memory");
    for (uint32_t i = 0; i < count; i++) {
        double mass = stress->graph->nodes[i].is_anchor ? 0 : stress->nodes[i].mass;
        unknowns[i].residual = force_at(v3_scale(gravity, mass), v3_widen(stress->nodes[i].centre));
    }
    for (double length = 0, last_alignment = 1;;) {
        double norm = 0;
        double alignment = 0;
        for (uint32_t i = 0; i < count; i++) {
            Unknown *u = &unknowns[i];
            u->motion = screw_add_scaled(u->motion, directions[i], length);
            u->residual = screw_add_scaled(u->residual, responses[i], -length);
            u->estimate = spring_motion(&level->holds[i], u->residual);
            responses[i] = (Screw){0};
            alignment += screw_dot(u->estimate, u->residual);
            norm += squared_size(stress, i, u->residual);
        }
        if (norm <= 1e-6 * stress->load_norm) {
            break;
        }
        double keep = alignment / last_alignment;
        for (uint32_t i = 0; i < count; i++) {
            directions[i] = screw_add_scaled(unknowns[i].estimate, directions[i], keep);
        }
        length = alignment / multiply(level, directions, responses);
        last_alignment = alignment;
    }
    Screw tip = unknowns[count - 1].motion;
    brz_free(context, unknowns);
    brz_free(context, directions);
    brz_free(context, responses);
    return tip;
}

Outcome run_stress(Mode mode) {
    Lattice beam = mode == MODE_TENFOLD ? (Lattice){{207, 22, 22}, {0.1, 0.1, 0.1}}
                                        : (Lattice){{100, 10, 10}, {0.1, 0.1, 0.1}};
    Context context;
    Ledger ledger;
    start_counted_context(&context, &ledger);
    Graph graph = lattice_graph(&context, beam);
    double ours[ROUNDS];
    double peer[ROUNDS] = {0};
    for (int i = 0; i < ROUNDS; i++) {
        Stress *stress =
            lattice_cantilever(&context, beam, &graph, 2400, (Strength){3e6F, 3e7F, 5e6F});
        double start = bench_cpu_ms();
        bench_require(
            brz_begin_stress(&context, stress, true, (Field){.gravity = gravity}, NULL, 0) ==
                    BRZ_OK &&
                brz_advance_stress(&context, stress, &(int64_t){INT64_MAX / 2}) == BRZ_OK &&
                brz_stress_is_solved(stress),
            "the solve ends");
        double middle = bench_cpu_ms();
        ours[i] = middle - start;
        if (mode == MODE_WITH_PEER) {
            Screw tip = solve_by_jacobi(&context, stress);
            peer[i] = bench_cpu_ms() - middle;
            Screw error = screw_sub(tip, stress->vectors.motions[graph.node_count - 1]);
            bench_require(screw_dot(error, error) < 1e-6 * screw_dot(tip, tip), "the tips agree");
        }
        double weight = -gravity.y * 2.4 * (beam.counts[0] - 1) * beam.counts[1] * beam.counts[2];
        bench_require(fabs(stress->reaction.linear.y / weight - 1) < 0.01,
                      "the anchors carry the weight");
        brz_destroy_stress(&context, stress);
    }
    brz_free_graph(&context, &graph);
    brz_context_free(&context);
    return (Outcome){
        {bench_median(ours, ROUNDS), "Jacobi conjugate gradients", bench_median(peer, ROUNDS)},
        ledger.peak_bytes};
}
