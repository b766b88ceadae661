/* Random shapes, sizes, places and patterns, many of them degenerate on purpose. Whatever comes,
 * pieces are closed and the volume is kept.
 * BRZ_TEST_SEEDS sets how many seeds run, and BRZ_TEST_FIRST_SEED the first. */
#include "base/random.h"
#include "fracture/broken.h"

#include <stdlib.h>

enum { MOST_ITEMS = 40, FIRST_REPAIRED_SHAPE = 8 };

typedef struct Trial {
    brz_world *world;
    Random random;
    bool has_looks; /* draws rough faces, chips, crumbs and the patterns of materials too */
    uint32_t shape;
    Box box; /* of what is to be broken, scale applied */
    brz_dvec3 sites[MOST_ITEMS];
    brz_plane planes[MOST_ITEMS];
} Trial;

static uint32_t pick(Trial *trial, uint32_t count) {
    return random_below(&trial->random, count);
}

static float share(Trial *trial) {
    return (float)random_unit(&trial->random);
}

static brz_mesh draw_voxels(Trial *trial) {
    char cells[65] = {0};
    for (int i = 0; i < 64; i++) {
        cells[i] = i == 0 || i == 63 || pick(trial, 5) < 3 ? '#' : '.';
    }
    return shape_voxels(trial->world, cells, 4, 4, 4, 0.3F);
}

/* Shells that cross, touch or lie apart, on a lattice or off it. */
static brz_mesh draw_boxes(Trial *trial) {
    brz_vec3 lows[4], highs[4];
    uint32_t count = 2 + pick(trial, 3);
    float play = 0.2F * (float)pick(trial, 2);
    for (uint32_t i = 0; i < count; i++) {
        float at[6];
        for (int k = 0; k < 6; k++) {
            at[k] = (k < 3 ? 0 : at[k - 3] + 0.25F) + 0.25F * (float)pick(trial, 3);
            at[k] += play * share(trial);
        }
        lows[i] = (brz_vec3){at[0], at[1], at[2]};
        highs[i] = (brz_vec3){at[3], at[4], at[5]};
    }
    return shape_boxes(trial->world, lows, highs, count);
}

/* Without its last triangles, so that it has to be capped or thickened. */
static brz_mesh draw_open_shape(Trial *trial) {
    brz_mesh whole = pick(trial, 2) == 0 ? shape_box(trial->world, 1, 0.6F, 0.3F)
                                         : shape_torus(trial->world, 1, 0.3F, 12, 8);
    uint32_t triangles = view_of(trial->world, whole).index_count / 3;
    return first_triangles(trial->world, whole, 2 + pick(trial, triangles - 2));
}

static brz_mesh draw_shape(Trial *trial) {
    brz_world *world = trial->world;
    float a = share(trial);
    uint32_t n = pick(trial, 12);
    trial->shape = pick(trial, 10);
    switch (trial->shape) {
    case 0:
        return shape_box(world, 0.5F, 0.5F, 0.5F);
    case 1:
        return shape_box(world, 1, 0.3F + a, 0.005F * (float)(n + 1));
    case 2:
        return shape_torus(world, 1, 0.05F + 0.5F * a, 8 + 2 * n, 4 + n);
    case 3:
        return shape_blob(world, 1, 100 + 80 * n, pick(trial, 1000));
    case 4:
        return shape_hollow_box(world, 1, n < 6 ? 0.5F : 0.05F + 0.9F * a);
    case 5:
        return shape_cup(world, 0.5F, 1, 0.005F + 0.1F * a);
    case 6:
        return shape_ladder(world, 1 + n / 2);
    case 7:
        return draw_voxels(trial);
    case 8:
        return draw_boxes(trial);
    default:
        return draw_open_shape(trial);
    }
}

static brz_mesh draw_placed_shape(Trial *trial) {
    brz_mesh shape = draw_shape(trial);
    static const float sizes[] = {1, 1, 1, 0.001F, 1000, 0.37F};
    float size = sizes[pick(trial, 6)];
    brz_pose pose = pose_narrow(pose_identity());
    if (pick(trial, 3) == 0) {
        Vec3 axis = random_direction(&trial->random);
        Quat turn = {axis.x, axis.y, axis.z, share(trial)};
        pose = pose_narrow((Pose){pose.position, quat_normalize(turn)});
    }
    if (pick(trial, 4) == 0) {
        pose.position = v3_scale(random_direction(&trial->random), 100.0 * size);
    }
    brz_vec3 scale = {size, size, size};
    brz_mesh placed;
    assert_ok(trial->world, brz_mesh_merge(trial->world, &shape, &pose, &scale, 1, &placed));
    return placed;
}

/* On a lattice of quarters or eighths of the box, or anywhere in it. */
static Vec3 draw_point(Trial *trial, uint32_t steps) {
    if (steps == 0) {
        return random_in_box(&trial->random, trial->box);
    }
    double x = pick(trial, steps + 1);
    double y = pick(trial, steps + 1);
    double z = pick(trial, steps + 1);
    return v3_add_scaled(trial->box.low, v3_mul(v3(x, y, z), box_extent(trial->box)), 1.0 / steps);
}

static void draw_lists(Trial *trial, brz_fracture_def *def) {
    uint32_t steps = 4 * pick(trial, 3);
    if (def->pattern == BRZ_PATTERN_POINTS) {
        def->sites = trial->sites;
        def->site_count = 1 + pick(trial, MOST_ITEMS);
    } else if (def->pattern == BRZ_PATTERN_SLICES) {
        def->planes = trial->planes;
        def->plane_count = 1 + pick(trial, 7);
    }
    for (uint32_t i = 0; i < def->site_count; i++) {
        trial->sites[i] = draw_point(trial, steps);
    }
    for (uint32_t i = 0; i < def->plane_count; i++) {
        Vec3 normal = random_direction(&trial->random);
        if (steps > 0) {
            normal = v3(round(normal.x), round(normal.y), round(normal.z));
        }
        trial->planes[i] = (brz_plane){draw_point(trial, steps), normal};
    }
}

static void draw_looks(Trial *trial, brz_fracture_def *def) {
    float size = (float)v3_length(box_extent(trial->box));
    if (def->site_count + def->plane_count == 0 && pick(trial, 3) == 0) {
        def->pattern = pick(trial, 2) == 0 ? BRZ_PATTERN_SHARDS : BRZ_PATTERN_COURSES;
        def->amount = def->amount / 3 + 1;
    }
    def->roughness = 0.2F + 0.8F * share(trial);
    def->rough_depth = pick(trial, 4) == 0 ? 0.1F * size * share(trial) : 0;
    def->rough_size = pick(trial, 6) == 0 ? size * (0.1F + share(trial)) : 0;
    def->rough_grain = pick(trial, 3) == 0 ? share(trial) : 0;
    def->chips = pick(trial, 3) == 0 ? share(trial) : 0;
    def->crumb_share = pick(trial, 3) == 0 ? 0.1F * share(trial) : 0;
    def->each_shell = pick(trial, 4) == 0;
}

/* With all pieces closed and the volume kept, two can overlap, or one leave the solid, only where
 * some piece passes through itself. Shells that were drawn to cross are exempt. */
static const char *find_any_fault(const Trial *trial, const Broken *broken, double volume) {
    const char *fault = find_fault(broken, volume);
    double margin = 2e-5 * v3_length(box_extent(trial->box));
    bool can_tell = trial->has_looks && trial->shape < FIRST_REPAIRED_SHAPE;
    return !fault && can_tell && count_self_crossings(broken, margin) > 0 ? "a piece crosses itself"
                                                                          : fault;
}

static brz_fracture_def draw_def(Trial *trial, uint32_t most) {
    brz_pattern pattern = (brz_pattern)pick(trial, 9);
    brz_fracture_def def = pattern_def(pattern, 1 + pick(trial, most));
    def.seed = random_bits(&trial->random);
    def.has_impact = pick(trial, 2);
    def.impact = draw_point(trial, 4 * pick(trial, 2));
    def.contact_bias = (float)pick(trial, 3) / 2;
    def.centre_bias = pick(trial, 4) == 0 ? share(trial) : 0;
    def.stretch = share(trial);
    def.jitter = (float)pick(trial, 3) / 2;
    def.twist = pick(trial, 3) == 0 ? share(trial) : 0;
    def.row_offset = (float)pick(trial, 4) / 4;
    def.decompose = pick(trial, 4) > 0;
    def.remove_collinear = pick(trial, 4) == 0;
    def.colliders = pick(trial, 8) == 0;
    def.chunks = pick(trial, 5) == 0 ? 1 + pick(trial, 6) : 0;
    if (pick(trial, 5) == 0) {
        def.axis = v3_narrow(random_direction(&trial->random));
    }
    draw_lists(trial, &def);
    if (trial->has_looks) {
        draw_looks(trial, &def);
    }
    return def;
}

/* Returns whether the pieces are sound, at first and after they are broken again. */
static bool run_trial(uint32_t seed, bool has_looks) {
    Trial trial = {
        .world = new_bare_world(NULL), .random = random_from(seed), .has_looks = has_looks};
    brz_mesh mesh = draw_placed_shape(&trial);
    static const brz_vec3 scales[] = {
        {1, 1, 1}, {1, 1, 1}, {-1, 1, 1}, {0.5F, 1, 3}, {-2, -1, 0.3F}};
    brz_vec3 scale = scales[pick(&trial, 5)];
    brz_mesh_view view = view_of(trial.world, mesh);
    Vec3 a = v3_mul(v3_widen(view.low), v3_widen(scale));
    Vec3 b = v3_mul(v3_widen(view.high), v3_widen(scale));
    trial.box = (Box){v3_min(a, b), v3_max(a, b)};
    double volume =
        fabs((double)scale.x * scale.y * scale.z) *
        (trial.shape >= FIRST_REPAIRED_SHAPE ? repaired_volume_of : volume_of)(trial.world, mesh);

    brz_fracture_def def = draw_def(&trial, 60);
    def.scale = scale;
    Broken broken = break_mesh(trial.world, mesh, &def);
    const char *fault = find_any_fault(&trial, &broken, volume);
    uint32_t depth = 1;
    for (; !fault && depth < (has_looks ? 2 : 4) && broken.count < 100 && pick(&trial, 2) == 0;
         depth++) {
        /* The same def once more puts walls into the faces that it made before. */
        def.scale = (brz_vec3){1, 1, 1};
        def = def.amount > 8 || pick(&trial, 2) == 0 ? draw_def(&trial, 6) : def;
        Broken finer = break_again(&broken, &def);
        free_broken(&broken);
        broken = finer;
        fault = find_any_fault(&trial, &broken, volume);
    }
    if (fault) {
        print_error("seed %u, shape %u, depth %u, pattern %d: %s\n", seed, trial.shape, depth,
                    (int)def.pattern, fault);
    }
    free_broken(&broken);
    brz_world_destroy(trial.world);
    return !fault;
}

static uint32_t setting(const char *name, uint32_t fallback) {
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : fallback;
}

static void run_trials(bool has_looks) {
    uint32_t first = setting("BRZ_TEST_FIRST_SEED", 0), count = setting("BRZ_TEST_SEEDS", 80);
    uint32_t failures = 0;
    for (uint32_t seed = first; seed < first + count; seed++) {
        failures += !run_trial(seed, has_looks);
    }
    assert_int_equal(failures, 0);
}

static void pieces_are_closed_and_keep_the_volume(void **state) {
    (void)state;
    run_trials(false);
}

static void rough_pieces_are_closed_keep_the_volume_and_do_not_cross(void **state) {
    (void)state;
    run_trials(true);
}

/* Walls in the faces of cubes that share an edge, and collinear points of thin or distant shapes.
 */
static void rare_seeds_are_sound_too(void **state) {
    (void)state;
    static const uint32_t seeds[] = {801, 2812, 6642, 7114, 7775};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        assert_true(run_trial(seeds[i], false));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_closed_and_keep_the_volume),
        cmocka_unit_test(rough_pieces_are_closed_keep_the_volume_and_do_not_cross),
        cmocka_unit_test(rare_seeds_are_sound_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
