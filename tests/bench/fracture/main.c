/* Voronoi cells beside Voro++, and whole fractures beside manifold-3d. Both sides get the same
 * sites and a solid that is ready, and each cell's volume must agree.
 * With BRZ_BENCH_NO_PEER set, only our side runs: for a profiler. */
#include "base/random.h"
#include "bench/fracture/pair.h"
#include "bench/fracture/peers.h"
#include "bench/fracture/prepare.h"
#include "bench/harness.h"
#include "fracture/job.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <stdlib.h>

enum { MOST_REPEATS = 401 };

typedef enum Shape { CUBE, CLUSTERED_CUBE, TORUS, BLOB } Shape;

typedef struct Workload {
    Shape shape;
    uint32_t triangles, sites;
    bool cells_only;
    uint32_t repeats;
    bool has_colliders;
} Workload;

static const Workload VORONOI_BOX = {CUBE, 12, 1000, true, 61, false};
static const Workload VORONOI_CLUSTERED = {CLUSTERED_CUBE, 12, 10000, true, 11, false};
static const Workload FRACTURE_CUBE = {CUBE, 12, 100, false, 401, false};
static const Workload FRACTURE_1K = {TORUS, 1024, 50, false, 301, false};
static const Workload FRACTURE_6K = {BLOB, 6000, 100, false, 101, false};
static const Workload FRACTURE_70K = {BLOB, 70000, 100, false, 31, false};
static const Workload FRACTURE_70K_COLLIDERS = {BLOB, 70000, 100, false, 31, true};

typedef struct Setup {
    Workload work;
    brz_world *world;
    brz_mesh mesh;
    double volume;
    SiteCloud cloud;
    brz_fracture_def def;
    double *ours, *theirs; /* each cell's volume */
    uint32_t pairs;        /* of neighbouring cells */
} Setup;

static brz_mesh make_shape(brz_world *world, Workload work) {
    if (work.shape == TORUS) {
        uint32_t side = (uint32_t)sqrt(work.triangles / 4.0);
        return shape_torus(world, 1, 0.35F, 2 * side, side);
    }
    return work.shape == BLOB ? shape_blob(world, 1, work.triangles, 1)
                              : shape_box(world, 0.5F, 0.5F, 0.5F);
}

static Vec3 draw_site(Random *random, const Solid *solid, Shape shape) {
    if (shape == CLUSTERED_CUBE) {
        double u = random_unit(random);
        return v3_scale(random_direction(random), 0.001 + 0.499 * u * u);
    }
    for (;;) {
        Vec3 site = random_in_box(random, solid->bounds);
        if (brz_solid_contains(solid, site)) {
            return site;
        }
    }
}

static Setup set_up(Workload work, const brz_world_def *world_def) {
    Setup setup = {.work = work, .world = new_bare_world(world_def)};
    Context *context = context_of(setup.world);
    setup.mesh = make_shape(setup.world, work);
    Solid *solid = NULL;
    bench_require_ok(
        setup.world,
        brz_make_solid(context, brz_resolve_mesh(context, setup.mesh, "mesh"), &solid));
    setup.volume = solid->mass.mass;
    /* The booleans are spared faces that lie on each other. */
    Box box = box_expand(solid->bounds, work.cells_only ? 0 : 0.01);
    setup.cloud = (SiteCloud){malloc(work.sites * sizeof(Vec3)), work.sites, box.low, box.high};
    setup.ours = calloc(work.sites, sizeof(double));
    setup.theirs = calloc(work.sites, sizeof(double));
    bench_require(setup.cloud.sites && setup.ours && setup.theirs, "out of memory");
    Random random = random_from(1);
    for (uint32_t i = 0; i < work.sites; i++) {
        setup.cloud.sites[i] = draw_site(&random, solid, work.shape);
    }
    setup.def = brz_fracture_def_default();
    setup.def.pattern = BRZ_PATTERN_POINTS;
    setup.def.sites = setup.cloud.sites;
    setup.def.site_count = work.sites;
    setup.def.colliders = work.has_colliders;
    return setup;
}

static void tear_down(const Setup *setup) {
    brz_world_destroy(setup->world);
    free(setup->cloud.sites);
    free(setup->ours);
    free(setup->theirs);
}

static void read_cells(const Cut *cut, void *user) {
    Setup *setup = user;
    double unit = cut->frame.unit;
    for (uint32_t i = 0; i < cut->diagram.cell_count; i++) {
        setup->ours[i] = 0;
        for (uint32_t k = 0; k < cut->cells[i].count; k++) {
            setup->ours[i] += cut->cells[i].components[k].volume * unit * unit * unit;
        }
    }
    setup->pairs = cut->patch_count;
}

/* A piece belongs to the site nearest to its centre of mass, since a cell is convex. */
static void read_pieces(Setup *setup, brz_pieces pieces) {
    brz_pieces_state state;
    bench_require_ok(setup->world, brz_pieces_get_state(setup->world, pieces, &state));
    for (uint32_t i = 0; i < state.piece_count; i++) {
        brz_piece piece;
        bench_require_ok(setup->world, brz_pieces_get_piece(setup->world, pieces, i, &piece));
        brz_mesh_view view = view_of(setup->world, piece.mesh);
        SolidCheck check = check_solid(&view);
        bench_require(is_sound_solid(&check), "a piece is open, folded or empty");
        const Vec3 *sites = setup->cloud.sites;
        uint32_t nearest = 0;
        for (uint32_t k = 1; k < setup->cloud.count; k++) {
            if (v3_distance(sites[k], piece.origin) < v3_distance(sites[nearest], piece.origin)) {
                nearest = k;
            }
        }
        setup->ours[nearest] += check.volume;
    }
}

static double time_once(Setup *setup, double (*now)(void), bool read) {
    brz_world *world = setup->world;
    Mesh *mesh = brz_resolve_mesh(context_of(world), setup->mesh, "mesh");
    brz_pieces pieces = {0};
    double start = now();
    brz_status status =
        setup->work.cells_only
            ? brz_cut_into_cells(context_of(world), mesh, &setup->def, read_cells, setup)
            : brz_mesh_fracture(world, setup->mesh, &setup->def, &pieces);
    double time = now() - start;
    bench_require_ok(world, status);
    if (pieces.bits != 0) {
        if (read) {
            read_pieces(setup, pieces);
        }
        bench_require_ok(world, brz_pieces_destroy(world, pieces));
    }
    return time;
}

static double time_repeatedly(Setup *setup, double (*now)(void), uint32_t repeats) {
    double times[MOST_REPEATS];
    for (uint32_t i = 0; i < repeats; i++) {
        times[i] = time_once(setup, now, false);
    }
    return bench_median(times, repeats);
}

static void check_ours(Setup *setup) {
    (void)time_once(setup, bench_cpu_ms, true);
    double total = 0;
    for (uint32_t i = 0; i < setup->cloud.count; i++) {
        total += setup->ours[i];
    }
    bench_require(fabs(total / setup->volume - 1) < 1e-5, "our volumes do not add up");
}

static double time_ours(Setup *setup) {
    check_ours(setup);
    return time_repeatedly(setup, bench_cpu_ms, setup->work.repeats);
}

static double time_voro_grid(Setup *setup, int blocks, uint32_t repeats) {
    double times[MOST_REPEATS];
    for (uint32_t i = 0; i < repeats; i++) {
        double start = bench_cpu_ms();
        uint32_t pairs = voro_measure_cells(&setup->cloud, blocks, setup->theirs);
        times[i] = bench_cpu_ms() - start;
        /* Each side drops the faces that are too small for it. */
        bench_require(fabs((double)pairs / setup->pairs - 1) < 0.01, "the neighbours differ");
    }
    return bench_median(times, repeats);
}

/* With the best of several grids, from the five sites a block that its manual advises. */
static double time_voro(Setup *setup) {
    double best = INFINITY;
    int advised = (int)(cbrt(setup->cloud.count / 5.0) + 0.5);
    for (int blocks = advised; blocks <= 8 * advised; blocks += blocks / 2) {
        double time = time_voro_grid(setup, blocks, setup->work.repeats / 4 + 1);
        if (time > 1.2 * best) {
            break;
        }
        best = smaller(best, time);
    }
    return best;
}

static double time_manifold(Setup *setup) {
    double times[21];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        double start = bench_cpu_ms();
        voro_write_cells(&setup->cloud, NULL);
        times[i] = bench_cpu_ms() - start;
    }
    brz_mesh_view view = view_of(setup->world, setup->mesh);
    return bench_median(times, COUNT_OF(times)) +
           manifold_time_pieces(&view, &setup->cloud, setup->work.repeats / 15 + 1, setup->theirs);
}

static Comparison compare(Workload work) {
    Setup setup = set_up(work, NULL);
    Comparison result = {time_ours(&setup), "none", 0};
    if (!getenv("BRZ_BENCH_NO_PEER")) {
        result.peer = work.cells_only ? "Voro++" : "manifold-3d, on cells from Voro++";
        result.peer_ms = work.cells_only ? time_voro(&setup) : time_manifold(&setup);
        for (uint32_t i = 0; i < work.sites; i++) {
            bench_require(fabs(setup.ours[i] - setup.theirs[i]) < 1e-4 * setup.volume / work.sites,
                          "a cell's volume differs from the peer's");
        }
    }
    tear_down(&setup);
    return result;
}

/* Ours against ten times our own time at the plain size, with the peak memory of both. The sizes
 * take turns, so that a change in the machine's speed meets both. */
static Comparison compare_tenfold(Workload work) {
    enum { TURNS = 5 };
    static char peer[96];
    Ledger ledgers[2] = {{0}};
    Setup setups[2];
    double times[2][TURNS], peaks[2];
    for (int large = 0; large < 2; large++) {
        Ledger *ledger = &ledgers[large];
        brz_world_def world_def = world_def_with_ledger(ledger);
        setups[large] = set_up(work, &world_def);
        brz_arena_free(&context_of(setups[large].world)->scratch);
        size_t before = ledger->peak_bytes = ledger->live_bytes;
        check_ours(&setups[large]);
        peaks[large] = (double)(ledger->peak_bytes - before) / 1e6;
        work.triangles *= 10;
        work.sites *= 10;
        work.repeats /= 10;
    }
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        Setup *setup = &setups[turn % 2];
        times[turn % 2][turn / 2] =
            time_repeatedly(setup, bench_cpu_ms, setup->work.repeats / TURNS + 1);
    }
    tear_down(&setups[0]);
    tear_down(&setups[1]);
    (void)snprintf(peer, sizeof peer, "ten runs at the plain size; peak %.1f MB against %.1f MB",
                   peaks[1], peaks[0]);
    return (Comparison){bench_median(times[1], TURNS), peer, 10 * bench_median(times[0], TURNS)};
}

/* Needs two idle cores. One worker and two take turns, so that a change in the machine's speed
 * meets both, and there is no second thread while one is timed. */
static Comparison second_worker(void) {
    enum { TURNS = 21, REPEATS = 7 };
    WorkerPair pair;
    brz_world_def world_def = world_def_with_pair(&pair);
    Setup alone = set_up(FRACTURE_70K, NULL);
    check_ours(&alone);
    start_pair(&pair);
    Setup paired = set_up(FRACTURE_70K, &world_def);
    check_ours(&paired);
    stop_pair(&pair);
    double times[2][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        times[0][turn] = time_repeatedly(&alone, bench_wall_ms, REPEATS);
        start_pair(&pair);
        times[1][turn] = time_repeatedly(&paired, bench_wall_ms, REPEATS);
        stop_pair(&pair);
    }
    tear_down(&alone);
    tear_down(&paired);
    return (Comparison){bench_median(times[1], TURNS), "one worker", bench_median(times[0], TURNS)};
}

/* What colliders add, which no peer makes. */
static Comparison with_colliders(Workload work) {
    double times[2];
    for (uint32_t colliders = 0; colliders < 2; colliders++) {
        Setup setup = set_up(work, NULL);
        setup.def.colliders = colliders;
        times[colliders] = time_ours(&setup);
        tear_down(&setup);
    }
    return (Comparison){times[1], "ours without colliders", times[0]};
}

/* As rough as concrete, at the default detail. The two take turns, so that a change in the
 * machine's speed meets both. */
static Comparison with_rough_faces(Workload work) {
    enum { TURNS = 21, REPEATS = 5 };
    Setup setup = set_up(work, NULL);
    double times[2][TURNS];
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        setup.def.roughness = turn % 2 ? brz_material_def_default().break_roughness : 0;
        if (turn < 2) {
            memset(setup.ours, 0, work.sites * sizeof *setup.ours);
            check_ours(&setup);
        }
        times[turn % 2][turn / 2] = time_repeatedly(&setup, bench_cpu_ms, REPEATS);
    }
    tear_down(&setup);
    return (Comparison){bench_median(times[1], TURNS), "ours with flat faces",
                        bench_median(times[0], TURNS)};
}

/* clang-format off */
#define RUN(name, how, work) static Comparison name(void) { return how(work); }
RUN(voronoi_box, compare, VORONOI_BOX)
RUN(voronoi_clustered, compare, VORONOI_CLUSTERED)
RUN(fracture_cube, compare, FRACTURE_CUBE)
RUN(fracture_1k, compare, FRACTURE_1K)
RUN(fracture_6k, compare, FRACTURE_6K)
RUN(fracture_rough, with_rough_faces, FRACTURE_6K)
RUN(fracture_70k, compare, FRACTURE_70K)
RUN(voronoi_box_tenfold, compare_tenfold, VORONOI_BOX)
RUN(voronoi_clustered_tenfold, compare_tenfold, VORONOI_CLUSTERED)
RUN(fracture_cube_tenfold, compare_tenfold, FRACTURE_CUBE)
RUN(fracture_1k_tenfold, compare_tenfold, FRACTURE_1K)
RUN(fracture_6k_tenfold, compare_tenfold, FRACTURE_6K)
RUN(fracture_70k_tenfold, compare_tenfold, FRACTURE_70K)
RUN(fracture_cube_colliders, with_colliders, FRACTURE_CUBE)
RUN(fracture_6k_colliders, with_colliders, FRACTURE_6K)
RUN(fracture_70k_colliders, compare, FRACTURE_70K_COLLIDERS)
/* clang-format on */

int main(int argc, char **argv) {
    const double tenfold = 10.0 / 13;
    const Benchmark benchmarks[] = {
        {"voronoi-box", voronoi_box, 2, false},
        {"voronoi-clustered", voronoi_clustered, 5, false},
        {"fracture-cube", fracture_cube, 20, false},
        {"fracture-1k", fracture_1k, 20, false},
        {"fracture-6k", fracture_6k, 30, false},
        {"fracture-rough", fracture_rough, 0.33, false},
        {"fracture-70k", fracture_70k, 50, false},
        {"fracture-70k-colliders", fracture_70k_colliders, 50, false},
        {"prepare-12k", prepare_torus, 1, false},
        {"prepare-12k-blob", prepare_blob, 1, true},
        {"fracture-70k-workers", second_worker, 1.6, true},
        {"fracture-cube-colliders", fracture_cube_colliders, 0, true},
        {"fracture-6k-colliders", fracture_6k_colliders, 0, true},
        {"voronoi-box-x10", voronoi_box_tenfold, tenfold, true},
        {"voronoi-clustered-x10", voronoi_clustered_tenfold, tenfold, true},
        {"fracture-cube-x10", fracture_cube_tenfold, tenfold, true},
        {"fracture-1k-x10", fracture_1k_tenfold, tenfold, true},
        {"fracture-6k-x10", fracture_6k_tenfold, tenfold, true},
        {"fracture-70k-x10", fracture_70k_tenfold, tenfold, true}};
    return bench_main(argc, argv, benchmarks, COUNT_OF(benchmarks));
}
