/* Saved games and networked peers make pieces again from a mesh, a def and a seed, so these bits
 * are part of the interface: no compiler, instruction set or later release may change them. The
 * hulls have hashes of their own, since only the simulation depends on them. */
#include "fracture/breakage.h"
#include "fracture/broken.h"

#include <inttypes.h>

typedef struct Hashes {
    uint64_t pieces, hulls;
} Hashes;

static const Hashes PATTERNS[] = {
    [BRZ_PATTERN_VORONOI] = {0xbe2668727487aa9cU, 0x27b55af64ed82fd7U},
    [BRZ_PATTERN_SPLINTERS] = {0x48facb66dc424c7bU, 0xb0161e4e255f604eU},
    [BRZ_PATTERN_SLABS] = {0xb3df68c0c84735c3U, 0x1df185d0e63a150bU},
    [BRZ_PATTERN_RADIAL] = {0xa90517d97c9b2f68U, 0xd36c3fe79142a199U},
    [BRZ_PATTERN_BRICKS] = {0x80d5b952d7c2613eU, 0x6ce925ed7336a9d3U},
    [BRZ_PATTERN_VOXELS] = {0x61cec21bda880924U, 0xb100c88f4039dae4U},
    [BRZ_PATTERN_HEXAGONS] = {0x8cd7fb8075971eeaU, 0xec32923d77bdb4ecU},
    [BRZ_PATTERN_POINTS] = {0x501a99462abd639fU, 0x78876035dfa322daU},
    [BRZ_PATTERN_SLICES] = {0xa5555a35ae3681dfU, 0x23faae6d9e1637b4U}};
static const Hashes REPAIRED = {0x43229e47cab6ded1U, 0x385e75cea37c4e20U};
static const Hashes MATERIALS = {0x659de1830467b1a1U, 0xb89680285c856550U};

static Broken add(Hashes *hashes, Broken broken) {
    hashes->pieces = hashes->pieces * 31 + hash_of(&broken);
    hashes->hulls = hashes->hulls * 31 + hash_of_hulls(&broken);
    return broken;
}

static void add_fracture(Hashes *hashes, brz_world *world, brz_mesh mesh,
                         const brz_fracture_def *def) {
    Broken broken = add(hashes, break_mesh(world, mesh, def));
    free_broken(&broken);
}

/* Every setting that shapes a piece is off its default. */
static brz_fracture_def varied_def(brz_pattern pattern) {
    brz_fracture_def def = sample_def(pattern, 24);
    def.seed = 0x123456789abcdefU;
    def.scale = (brz_vec3){-1.5F, 0.75F, 1};
    def.has_impact = 1;
    def.impact = v3(0.3, 0.2, 0.1);
    def.contact_bias = 0.7F;
    def.centre_bias = 0.2F;
    def.inner_material = 5;
    def.mapping_scale = 0.3F;
    def.remove_collinear = 1;
    def.axis = (brz_vec3){0.2F, 1, 0.4F};
    def.stretch = 0.3F;
    def.radius = 0.9F;
    def.rings = 2;
    def.rays = 7;
    def.jitter = 0.8F;
    def.twist = -0.4F;
    def.brick_size = (brz_vec3){0.9F, 0.5F, 0.7F};
    def.row_offset = 0.3F;
    def.cell_size = 0.7F;
    return def;
}

static Hashes hash_pattern(brz_world *world, brz_pattern pattern) {
    static const brz_vec3 lows[] = {{-1, -0.5F, -0.25F}, {0, -0.25F, -0.5F}, {-1, 0.5F, -0.25F}};
    static const brz_vec3 highs[] = {{0.5F, 0.5F, 0.25F}, {1, 0.25F, 0.5F}, {0, 0.75F, 0.25F}};
    Hashes hashes = {0, 0};
    brz_fracture_def def = sample_def(pattern, 24);
    add_fracture(&hashes, world, shape_blob(world, 1, 600, 1), &def);
    add_fracture(&hashes, world, shape_cup(world, 0.5F, 1, 0.01F), &def);
    add_fracture(&hashes, world, shape_boxes(world, lows, highs, 3), &def);
    /* Cubes that share only edges, with walls in their faces. */
    brz_fracture_def aligned = def;
    aligned.brick_size = (brz_vec3){0.3F, 0.25F, 0.25F};
    aligned.cell_size = 0.25F;
    add_fracture(&hashes, world, shape_voxels(world, "#..##..#", 2, 2, 2, 0.25F), &aligned);

    def.chunks = 3;
    Broken chunks = add(&hashes, break_mesh(world, shape_box(world, 1, 0.5F, 0.25F), &def));
    def.chunks = 0;
    def.amount = 5;
    Broken finer = add(&hashes, break_again(&chunks, &def));
    free_broken(&finer);
    free_broken(&chunks);

    def = varied_def(pattern);
    add_fracture(&hashes, world, shape_torus(world, 0.7F, 0.3F, 16, 8), &def);
    return hashes;
}

static bool are_as_recorded(const char *name, Hashes hashes, Hashes recorded) {
    bool same = hashes.pieces == recorded.pieces && hashes.hulls == recorded.hulls;
    if (!same) {
        print_error("%s gives {0x%016" PRIx64 "U, 0x%016" PRIx64 "U}: its %s have changed\n", name,
                    hashes.pieces, hashes.hulls,
                    hashes.pieces == recorded.pieces ? "hulls" : "pieces");
    }
    return same;
}

static void each_pattern_makes_the_recorded_pieces(void **state) {
    static const char *const names[] = {"VORONOI", "SPLINTERS", "SLABS",  "RADIAL", "BRICKS",
                                        "VOXELS",  "HEXAGONS",  "POINTS", "SLICES"};
    uint32_t changed = 0;
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        changed += !are_as_recorded(names[i], hash_pattern(*state, (brz_pattern)i), PATTERNS[i]);
    }
    assert_int_equal(changed, 0);
}

static void capped_and_thickened_meshes_make_the_recorded_pieces(void **state) {
    brz_world *world = *state;
    brz_mesh box = shape_box(world, 1, 0.5F, 0.25F), torus = shape_torus(world, 1, 0.3F, 16, 8);
    brz_fracture_def def = sample_def(BRZ_PATTERN_VORONOI, 24);
    Hashes hashes = {0, 0};
    add_fracture(&hashes, world, first_triangles(world, box, 10), &def);
    add_fracture(&hashes, world, first_triangles(world, box, 2), &def);
    add_fracture(&hashes, world, first_triangles(world, torus, 250), &def);
    add_fracture(&hashes, world, first_triangles(world, torus, 48), &def);
    assert_true(are_as_recorded("REPAIRED", hashes, REPAIRED));
}

static void materials_make_the_recorded_pieces(void **state) {
    brz_world *world = *state;
    brz_mesh shapes[] = {shape_blob(world, 1, 300, 1), shape_box(world, 1, 0.5F, 0.05F), {0}};
    assert_ok(world, brz_mesh_hollow(world, shape_ladder(world, 1), 0.02F, 1, &shapes[2]));
    Hashes hashes = {0, 0};
    for (size_t i = 0; i < (BRZ_BREAKAGE_CLEAN + 1) * COUNT_OF(shapes); i++) {
        brz_fracture_def def = sample_def(BRZ_PATTERN_VORONOI, 12);
        def.has_impact = 1;
        def.impact = v3(0.3, 0.2, 0.1);
        brz_suit_def_to_breakage(&def, (brz_breakage)(i / COUNT_OF(shapes)), 0.7F);
        add_fracture(&hashes, world, shapes[i % COUNT_OF(shapes)], &def);
    }
    assert_true(are_as_recorded("MATERIALS", hashes, MATERIALS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_pattern_makes_the_recorded_pieces),
        world_test(materials_make_the_recorded_pieces),
        world_test(capped_and_thickened_meshes_make_the_recorded_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
