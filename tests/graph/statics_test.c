#include "base/random.h"
#include "support/check.h"
#include "support/lattice.h"

static const double G = 9.81;
static const double DENSITY = 2400;
static const Strength CONCRETE = {3e6F, 3e7F, 5e6F};

typedef struct Beam {
    Context *context;
    Lattice lattice;
    Graph graph;
    Stress *stress;
} Beam;

static void open_beam(Beam *beam, Lattice lattice, Strength strength) {
    beam->context = context_of(new_bare_world(NULL));
    beam->lattice = lattice;
    beam->graph = lattice_graph(beam->context, lattice);
    beam->stress = lattice_cantilever(beam->context, lattice, &beam->graph, DENSITY, strength);
}

static void close_beam(Beam *beam) {
    brz_destroy_stress(beam->context, beam->stress);
    brz_free_graph(beam->context, &beam->graph);
    brz_world_destroy((brz_world *)beam->context);
}

/* Returns the number of instalments. */
static int finish(Beam *beam, int64_t budget) {
    int calls = 0;
    for (; !brz_stress_is_solved(beam->stress); calls++) {
        assert_in_range(calls, 0, 100000);
        assert_int_equal(brz_advance_stress(beam->context, beam->stress, &(int64_t){budget}),
                         BRZ_OK);
    }
    return calls;
}

static void begin(Beam *beam, double gravity, const NodeLoad *load) {
    assert_int_equal(brz_split_islands(beam->context, &beam->graph), BRZ_OK);
    assert_int_equal(brz_begin_stress(beam->context, beam->stress, true,
                                      (Field){.gravity = {0, -gravity, 0}}, load, load != NULL),
                     BRZ_OK);
}

static void solve(Beam *beam, double gravity, const NodeLoad *load) {
    begin(beam, gravity, load);
    finish(beam, 1000000);
}

static void a_cantilever_has_the_root_moment_of_statics(void **state) {
    (void)state;
    static const Lattice shapes[] = {{{41, 1, 1}, {0.1, 0.3, 0.2}},
                                     {{41, 10, 10}, {0.1, 0.03, 0.02}},
                                     {{41, 1, 40}, {0.1, 0.3, 0.005}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Beam beam;
        open_beam(&beam, shapes[i], CONCRETE);
        solve(&beam, G, NULL);
        double length = 4;
        double w = DENSITY * G * 0.3 * 0.2;
        assert_near_vector(beam.stress->reaction.linear, v3(0, w * length, 0), 0.001 * w * length);
        double moment = moment_about(beam.stress->reaction, v3(0.05, 0, 0)).z;
        assert_near(moment / (w * length * length / 2), 1, 0.002);
        double bending = moment / (0.2 * 0.3 * 0.3 / 6);
        assert_near(beam.stress->worst_share / (bending / CONCRETE.tension), 1, 0.02);
        close_beam(&beam);
    }
}

/* Holding both ends is statically indeterminate, so this tests the stiffnesses too. */
static void a_beam_fixed_at_both_ends_has_a_twelfth_at_each(void **state) {
    (void)state;
    Beam beam;
    open_beam(&beam, (Lattice){{62, 1, 1}, {0.1, 0.2, 0.2}}, CONCRETE);
    brz_set_anchor(&beam.graph, 61, true);
    solve(&beam, G, NULL);
    double total = DENSITY * G * 0.2 * 0.2 * 6 * 6;
    assert_near(beam.stress->bond_loads[0].moment.z / (-total / 12), 1, 0.03);
    assert_near(beam.stress->bond_loads[30].moment.z / (total / 24), 1, 0.06);
    close_beam(&beam);
}

static void each_limit_answers_its_own_kind_of_load(void **state) {
    (void)state;
    Beam beam;
    open_beam(&beam, (Lattice){{2, 1, 1}, {1, 0.5, 0.5}}, CONCRETE);
    Vec3 joint = v3(0.5, 0, 0);
    const struct {
        Screw load;
        double stress, limit;
    } cases[] = {
        {force_at(v3(1e6, 0, 0), joint), 4e6, CONCRETE.tension},
        {force_at(v3(-1e6, 0, 0), joint), 4e6, CONCRETE.compression},
        {force_at(v3(0, 6e5, 8e5), joint), 4e6, CONCRETE.shear},
        {{v3(0, 0, 0), v3(1e4, 0, 0)}, 1e4 * sqrt(0.125) / (pow(0.5, 4) / 6), CONCRETE.shear},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        solve(&beam, 0, &(NodeLoad){1, cases[i].load});
        assert_near(beam.stress->worst_share, cases[i].stress / cases[i].limit, 1e-4);
        assert_int_equal(beam.stress->overloaded.count, cases[i].stress > cases[i].limit);
    }
    beam.stress->nodes[0].strength.tension = 1e6F;
    solve(&beam, 0, &(NodeLoad){1, cases[0].load});
    assert_near(beam.stress->worst_share, 4, 1e-3);
    solve(&beam, 0, NULL);
    assert_near(beam.stress->worst_share, 0, 0);
    close_beam(&beam);
}

static void check_balance(const Beam *beam) {
    const Graph *graph = &beam->graph;
    double weight = 0;
    double squared_error = 0;
    double squared_load = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (graph->nodes[node].is_anchor || !is_supported(graph, node)) {
            continue;
        }
        Vec3 sum = v3(0, -G * beam->stress->nodes[node].mass, 0);
        weight -= sum.y;
        squared_load += sum.y * sum.y;
        for (uint32_t i = 0; i < graph->nodes[node].link_count; i++) {
            uint32_t bond = link_at(graph, node, i).bond;
            sum = v3_add_scaled(sum, v3_widen(beam->stress->bond_loads[bond].force),
                                graph->bonds[bond].first == node ? 1 : -1);
        }
        squared_error += v3_dot(sum, sum);
    }
    assert_between(sqrt(squared_error), 0, 1.5e-3 * sqrt(squared_load));
    assert_near_vector(beam->stress->reaction.linear, v3(0, weight, 0), 0.002 * weight);
}

static void every_node_of_a_ragged_ruin_is_in_balance(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        Random random = random_from(seed);
        Beam beam;
        open_beam(&beam, (Lattice){{24, 12, seed % 2 ? 2 : 10}, {0.2, 0.1, 0.3}}, CONCRETE);
        for (uint32_t i = 0; i < beam.graph.bond_count; i++) {
            double size = random_between(&random, 0.03, 1);
            beam.graph.bonds[i].area *= (float)(size * size);
            beam.graph.bonds[i].side =
                v3_narrow(v3_scale(v3_widen(beam.graph.bonds[i].side), size));
        }
        for (int round = 0; round < 4; round++) {
            solve(&beam, G, NULL);
            check_balance(&beam);
            /* By the last rounds it is near to falling apart, and a tangle of thin branches. */
            assert_in_range(beam.stress->iterations, 1, round < 2 ? 40 : 400);
            for (uint32_t i = 0; i < beam.graph.bond_count / 4; i++) {
                brz_break_bond(&beam.graph, random_below(&random, beam.graph.bond_count));
            }
        }
        close_beam(&beam);
    }
}

static void small_instalments_give_the_same_bits_and_no_early_answer(void **state) {
    (void)state;
    Lattice lattice = {{40, 8, 8}, {0.5, 0.1, 0.1}};
    Beam whole;
    Beam sliced;
    open_beam(&whole, lattice, CONCRETE);
    open_beam(&sliced, lattice, CONCRETE);
    solve(&whole, G, NULL);
    assert_true(whole.stress->overloaded.count > 0);
    begin(&sliced, G, NULL);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(brz_advance_stress(sliced.context, sliced.stress, &(int64_t){1000}),
                         BRZ_OK);
        assert_int_equal(sliced.stress->overloaded.count, 0);
    }
    assert_true(finish(&sliced, 1000) > 100);
    assert_memory_equal(whole.stress->bond_loads, sliced.stress->bond_loads,
                        whole.graph.bond_count * sizeof(BondLoad));
    close_beam(&whole);
    close_beam(&sliced);
}

static void the_last_answer_shortens_the_next_solve(void **state) {
    (void)state;
    Beam beam;
    open_beam(&beam, (Lattice){{40, 8, 8}, {0.1, 0.1, 0.1}}, CONCRETE);
    solve(&beam, G, NULL);
    uint32_t cold = beam.stress->iterations;
    assert_in_range(cold, 2, 20);
    solve(&beam, G, NULL);
    assert_int_equal(beam.stress->iterations, 0);
    brz_remove_node(&beam.graph, beam.graph.node_count - 1);
    solve(&beam, G, NULL);
    assert_in_range(beam.stress->iterations, 1, cold - 1);
    check_balance(&beam);
    close_beam(&beam);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_has_the_root_moment_of_statics),
        cmocka_unit_test(a_beam_fixed_at_both_ends_has_a_twelfth_at_each),
        cmocka_unit_test(each_limit_answers_its_own_kind_of_load),
        cmocka_unit_test(every_node_of_a_ragged_ruin_is_in_balance),
        cmocka_unit_test(small_instalments_give_the_same_bits_and_no_early_answer),
        cmocka_unit_test(the_last_answer_shortens_the_next_solve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
