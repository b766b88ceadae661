/* Bonds by mesh between 10,000 loose shards: bricks, or the pieces of a solid block. The peer tests
 * the boxes of all pairs, as floats packed closely, and then runs our own face test. */
#include "bench/structure/benchmarks.h"
#include "bench/structure/counted.h"
#include "fracture/fracture.h"
#include "geometry/primitives.h"
#include "structure/bonding.h"

enum { ROUNDS = 7 };

static const double EXPAND = 0.001;

typedef struct Trial {
    const Placement *placements;
    uint32_t count;
    bool is_peer;
    uint32_t bond_count;
    double area;
} Trial;

static void test_all_pairs(Bonder *bonder) {
    brz_vec3 *lows = SCRATCH(bonder->arena, brz_vec3, bonder->count);
    brz_vec3 *highs = SCRATCH(bonder->arena, brz_vec3, bonder->count);
    for (uint32_t i = 0; i < bonder->count; i++) {
        lows[i] = v3_narrow(box_expand(bonder->boxes[i], EXPAND).low);
        highs[i] = v3_narrow(box_expand(bonder->boxes[i], EXPAND).high);
    }
    for (uint32_t i = 0; i < bonder->count; i++) {
        brz_vec3 low = lows[i], high = highs[i];
        for (uint32_t k = i + 1; k < bonder->count; k++) {
            if (lows[k].x <= high.x && highs[k].x >= low.x && lows[k].y <= high.y &&
                highs[k].y >= low.y && lows[k].z <= high.z && highs[k].z >= low.z) {
                brz_bond_pair(bonder, i, k);
            }
        }
    }
}

static brz_status run_trial(Arena *arena, void *data) {
    Trial *trial = data;
    Bonder bonder =
        brz_start_bonding(arena, trial->placements, trial->count, BRZ_BONDING_MESH, EXPAND);
    if (trial->is_peer) {
        test_all_pairs(&bonder);
    } else {
        brz_find_bonds(&bonder);
    }
    trial->bond_count = bonder.bonds.count;
    for (uint32_t i = 0; i < bonder.bonds.count; i++) {
        trial->area += bonder.bonds.items[i].area;
    }
    return BRZ_OK;
}

static Comparison compare(Context *context, const Placement *placements, uint32_t count,
                          double area, bool has_peer) {
    double times[2][ROUNDS] = {{0}};
    for (size_t round = 0; round < ROUNDS; round++) {
        Trial trials[2] = {{0}};
        for (int side = 0; side <= has_peer; side++) {
            trials[side] = (Trial){placements, count, .is_peer = side == 1};
            double start = bench_cpu_ms();
            brz_status status = brz_arena_run(&context->scratch, run_trial, &trials[side]);
            times[side][round] = bench_cpu_ms() - start;
            bench_require(status == BRZ_OK && fabs(trials[side].area / area - 1) < 1e-3,
                          "the bonds have the known area");
        }
        bench_require(!has_peer || trials[0].bond_count == trials[1].bond_count,
                      "both find the same bonds");
    }
    return (Comparison){bench_median(times[0], ROUNDS), "boxes of all pairs, then our face test",
                        bench_median(times[1], ROUNDS)};
}

/* A wall in a running bond. */
Outcome run_bonds(Mode mode) {
    uint32_t columns = mode == MODE_TENFOLD ? 400 : 100, rows = mode == MODE_TENFOLD ? 250 : 100;
    Context context;
    Ledger ledger;
    start_counted_context(&context, &ledger);
    uint32_t count = columns * rows;
    Placement *placements = NEW_ARRAY(&context, Placement, count);
    Mesh *brick;
    bench_require(placements &&
                      brz_make_box_mesh(&context, v3(0.25, 0.125, 0.125), 0, &brick) == BRZ_OK,
                  "memory");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / columns;
        Vec3 position = v3(0.5 * (i % columns) + 0.25 * (row % 2), 0.25 * row, 0);
        placements[i] = (Placement){brick, v3(1, 1, 1), pose_at(position), 0};
    }
    double area = 0.0625 * (rows * (columns - 1.0) + (rows - 1) * (2 * columns - 1.0));
    Comparison result = compare(&context, placements, count, area, mode == MODE_WITH_PEER);
    brz_release_mesh(&context, brick);
    brz_free(&context, placements);
    brz_context_free(&context);
    return (Outcome){result, ledger.peak_bytes};
}

/* No two pairs are alike here, and the face test that both sides share takes most of the time. */
Comparison run_voronoi_bonds(void) {
    brz_world *world = new_bare_world(NULL);
    Context *context = context_of(world);
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 10000;
    def.colliders = 0;
    Mesh *block;
    PieceSet *set;
    bench_require_ok(world, brz_make_box_mesh(context, v3(10, 5, 10), 0, &block));
    bench_require_ok(world, brz_fracture_mesh(context, block, &def, &set));
    Placement *placements = NEW_ARRAY(context, Placement, set->piece_count);
    bench_require(placements != NULL, "memory");
    for (uint32_t i = 0; i < set->piece_count; i++) {
        placements[i] =
            (Placement){set->pieces[i].mesh, v3(1, 1, 1), pose_at(set->pieces[i].origin), 0};
    }
    double area = 0;
    for (uint32_t i = 0; i < set->bond_count; i++) {
        area += set->bonds[i].area;
    }
    Comparison result = compare(context, placements, set->piece_count, area, true);
    brz_free(context, placements);
    brz_release_piece_set(context, set);
    brz_release_mesh(context, block);
    brz_world_destroy(world);
    return result;
}
