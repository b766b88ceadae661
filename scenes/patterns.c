/* Nine panels, each broken by another pattern, with the pieces drawn a little apart. */
#include <brisance/brisance.h>
#include <brisance/scene.h>

#define WIDTH 2.4F
#define HEIGHT 1.5F
#define DEPTH 0.16F
#define SPREAD 1.09 /* of the pieces from the middle of their panel */

enum { COLUMNS = 3, PANELS = 9, CHUNKS = 6 };

typedef struct Panel {
    brz_pattern pattern;
    uint32_t amount, chunks;
    float contact_bias;
    brz_look look;
} Panel;

static const Panel SAMPLES[PANELS] = {{BRZ_PATTERN_VORONOI, 60, 0, 0, BRZ_LOOK_CONCRETE},
                                      {BRZ_PATTERN_VORONOI, 110, 0, 1, BRZ_LOOK_PLASTER},
                                      {BRZ_PATTERN_SPLINTERS, 50, 0, 0, BRZ_LOOK_WOOD},
                                      {BRZ_PATTERN_SLABS, 30, 0, 0, BRZ_LOOK_STONE},
                                      {BRZ_PATTERN_RADIAL, 90, 0, 0, BRZ_LOOK_BLUE},
                                      {BRZ_PATTERN_BRICKS, 50, 0, 0, BRZ_LOOK_BRICK},
                                      {BRZ_PATTERN_VOXELS, 40, 0, 0, BRZ_LOOK_GREEN},
                                      {BRZ_PATTERN_HEXAGONS, 60, 0, 0, BRZ_LOOK_YELLOW},
                                      {BRZ_PATTERN_VORONOI, 90, CHUNKS, 0, BRZ_LOOK_CONCRETE}};

typedef struct Patterns {
    brz_pieces_state states[PANELS];
} Patterns;

static brz_pieces break_panel(brz_scene *scene, const Panel *panel) {
    brz_world *world = brz_scene_world(scene);
    brz_mesh mesh;
    brz_vec3 half = {WIDTH / 2, HEIGHT / 2, DEPTH / 2};
    BRZ_MUST(scene, brz_mesh_create_box(world, half, panel->look, &mesh));
    brz_fracture_def def = brz_fracture_def_default();
    def.seed = brz_scene_seed(scene);
    def.pattern = panel->pattern;
    def.amount = panel->amount;
    def.chunks = panel->chunks;
    def.contact_bias = panel->contact_bias;
    def.has_impact = 1;
    def.impact = (brz_dvec3){0.25, 0.1, DEPTH / 2};
    def.colliders = 0;
    if (panel->pattern == BRZ_PATTERN_SLABS) {
        /* Strata, seen from the side. */
        def.axis = (brz_vec3){0.3F, 1, 0};
    }
    brz_pieces pieces;
    BRZ_MUST(scene, brz_mesh_fracture(world, mesh, &def, &pieces));
    BRZ_MUST(scene, brz_mesh_destroy(world, mesh));
    return pieces;
}

static void set_up(brz_scene *scene, void *user) {
    Patterns *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    for (int i = 0; i < PANELS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        brz_pieces pieces = break_panel(scene, &SAMPLES[i]);
        BRZ_MUST(scene, brz_pieces_get_state(world, pieces, &run->states[i]));
        for (uint32_t k = 0; k < run->states[i].piece_count; k++) {
            brz_piece piece;
            BRZ_MUST(scene, brz_pieces_get_piece(world, pieces, k, &piece));
            brz_rigid_def def = brz_rigid_def_default();
            def.mesh = piece.mesh;
            def.simulation = BRZ_SIMULATION_STATIC;
            def.collider = BRZ_COLLIDER_NONE;
            def.pose.position =
                (brz_dvec3){2.9 * (column - 1) + SPREAD * piece.origin.x,
                            4.9 - 1.9 * row + SPREAD * piece.origin.y, piece.origin.z};
            brz_rigid rigid;
            BRZ_MUST(scene, brz_rigid_create(world, &def, &rigid));
        }
        BRZ_MUST(scene, brz_pieces_destroy(world, pieces));
    }
}

static void check_panels(brz_scene *scene, void *user) {
    const Patterns *run = user;
    for (int i = 0; i < PANELS; i++) {
        const brz_pieces_state *state = &run->states[i];
        double wanted = SAMPLES[i].chunks > 0 ? SAMPLES[i].chunks : SAMPLES[i].amount;
        BRZ_EXPECT_NEAR(scene, state->volume / (WIDTH * HEIGHT * DEPTH), 1, 1e-5);
        BRZ_EXPECT_NEAR(scene, state->piece_count, wanted, 0.25 * wanted);
        BRZ_EXPECT(scene, state->bond_count, >=, state->piece_count - 1);
    }
}

BRZ_SCENE(scene) {
    Patterns *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A panel for each fracture pattern", 0.1);
    brz_scene_set_camera(scene, (brz_dvec3){0.8, 3.6, 17}, (brz_dvec3){0, 3.0, 0}, 0.36);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_check(scene, "each panel has its volume, in about as many pieces as asked", 0.1, 0.1,
                    check_panels, run);
}
