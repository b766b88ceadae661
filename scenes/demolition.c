/* Charges cut the columns of a block of flats from one end to the other. Its frame of reinforced
 * concrete sags and comes down, storey on storey, and its rubble settles. Nothing but stress and
 * the presets decides what breaks. The summary of a run gives the median and the worst step. */
#include "common/masonry.h"

#define SECONDS 9.0
#define FIRST_CHARGE 0.5 /* s */
#define CHARGE_INTERVAL 0.1
#define BAY 3.6    /* m between columns */
#define STOREY 3.0 /* m */
#define SLAB 0.3
#define COLUMN 0.5
#define PARAPET 1.1

/* Each is fractured in a few ways, which the whole building shares. */
enum { SLABS, COLUMNS, WALLS_ALONG, WALLS_ACROSS, KINDS, VARIANTS = 3 };
static const uint32_t shards_in[KINDS] = {14, 4, 5, 5};

typedef struct Building {
    double wanted_shards;
    uint32_t max_awake;
    int length, depth, storeys; /* in bays */
    brz_pieces parts[KINDS][VARIANTS];
    brz_model frame, walls;
    brz_structure structure;
    brz_bomb charge;
    int rows_cut;
    double volume; /* of the frame, m^3 */
    uint32_t most_awake;
} Building;

static double count_shards(int length, int depth, int storeys) {
    return storeys * ((double)shards_in[SLABS] * length * depth +
                      (double)shards_in[COLUMNS] * (length + 1) * (depth + 1) +
                      2.0 * shards_in[WALLS_ALONG] * (length + depth));
}

/* The plan grows with the height, and the last storey brings it up to the number wanted. */
static void choose_size(Building *run) {
    double scale = cbrt(run->wanted_shards / 5000);
    run->length = (int)fmax(2, round(8 * scale));
    run->depth = (int)fmax(1, round(4 * scale));
    run->storeys =
        (int)fmax(2, ceil(run->wanted_shards / count_shards(run->length, run->depth, 1)));
}

static void fracture_parts(brz_scene *scene, Building *run) {
    brz_world *world = brz_scene_world(scene);
    const float span = (float)(BAY - COLUMN) / 2;
    const brz_vec3 half_extents[KINDS] = {
        {(float)BAY / 2, (float)SLAB / 2, (float)BAY / 2},
        {(float)COLUMN / 2, (float)(STOREY - SLAB) / 2, (float)COLUMN / 2},
        {span, (float)PARAPET / 2, 0.15F},
        {0.15F, (float)PARAPET / 2, span}};
    const uint32_t looks[KINDS] = {BRZ_LOOK_CONCRETE, BRZ_LOOK_PLASTER, BRZ_LOOK_BRICK,
                                   BRZ_LOOK_BRICK};
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        brz_mesh mesh;
        BRZ_MUST(scene, brz_mesh_create_box(world, half_extents[kind], looks[kind], &mesh));
        for (uint32_t variant = 0; variant < VARIANTS; variant++) {
            brz_fracture_def def = brz_fracture_def_default();
            def.amount = shards_in[kind];
            def.seed = brz_scene_seed(scene) * VARIANTS + variant;
            BRZ_MUST(scene, brz_mesh_fracture(world, mesh, &def, &run->parts[kind][variant]));
        }
    }
}

static void place_part(brz_scene *scene, Building *run, int kind, double x, double y, double z) {
    brz_world *world = brz_scene_world(scene);
    brz_pieces pieces = run->parts[kind][(int)brz_scene_random(scene, 0, VARIANTS) % VARIANTS];
    brz_pieces_state all;
    BRZ_MUST(scene, brz_pieces_get_state(world, pieces, &all));
    for (uint32_t i = 0; i < all.piece_count; i++) {
        brz_piece piece;
        BRZ_MUST(scene, brz_pieces_get_piece(world, pieces, i, &piece));
        brz_model_node_def node = brz_model_node_def_default();
        node.mesh = piece.mesh;
        node.pose.position =
            (brz_dvec3){x + piece.origin.x, y + piece.origin.y, z + piece.origin.z};
        uint32_t index;
        BRZ_MUST(scene, brz_model_add_node(world, kind <= COLUMNS ? run->frame : run->walls, &node,
                                           &index));
    }
    run->volume += kind <= COLUMNS ? all.volume : 0;
}

/* Of the columns in row `index` of those that bound `bays` bays. */
static double row_at(int index, int bays) {
    return (index - bays / 2.0) * BAY;
}

static void build_storey(brz_scene *scene, Building *run, double floor) {
    for (int i = 0; i <= run->length; i++) {
        for (int j = 0; j <= run->depth; j++) {
            double x = row_at(i, run->length);
            double z = row_at(j, run->depth);
            place_part(scene, run, COLUMNS, x, floor + (STOREY - SLAB) / 2, z);
            if (i < run->length && j < run->depth) {
                place_part(scene, run, SLABS, x + BAY / 2, floor + STOREY - SLAB / 2, z + BAY / 2);
            }
            if (i < run->length && j % run->depth == 0) {
                place_part(scene, run, WALLS_ALONG, x + BAY / 2, floor + PARAPET / 2, z);
            }
            if (j < run->depth && i % run->length == 0) {
                place_part(scene, run, WALLS_ACROSS, x, floor + PARAPET / 2, z + BAY / 2);
            }
        }
    }
}

static brz_rigid_def shards_of(brz_scene *scene, brz_model model, brz_preset preset) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = model;
    shards.activate_by_impact = 1;
    shards.material = brz_material_preset(brz_scene_world(scene), preset);
    return shards;
}

static void add_walls(brz_scene *scene, const Building *run) {
    brz_rigid_def def = shards_of(scene, run->walls, BRZ_PRESET_BRICK);
    def.object = BRZ_OBJECT_MESH_ROOT;
    def.simulation = BRZ_SIMULATION_INACTIVE;
    def.activate_by_connectivity = 1;
    brz_rigid walls;
    BRZ_MUST(scene, brz_rigid_create(brz_scene_world(scene), &def, &walls));
    BRZ_MUST(scene, brz_structure_add(brz_scene_world(scene), run->structure, walls, NULL));
}

static void set_up(brz_scene *scene, void *user) {
    Building *run = user;
    brz_world *world = brz_scene_world(scene);

    brz_scene_add_floor(scene);
    brz_debris_def debris = brz_debris_def_default();
    debris.max_awake = run->max_awake;
    debris.is_private = 1;
    BRZ_MUST(scene, brz_world_set_debris(world, &debris));
    fracture_parts(scene, run);
    run->frame = start_model(scene);
    run->walls = start_model(scene);
    for (int storey = 0; storey < run->storeys; storey++) {
        build_storey(scene, run, storey * STOREY);
    }
    brz_rigid_def shards = shards_of(scene, run->frame, BRZ_PRESET_REINFORCED_CONCRETE);
    brz_stress_def stress = brz_stress_def_default();
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = 0.5F; /* a blow only chips it, and stress does the rest */
    cluster.distance_unit = BRZ_DISTANCE_METRES;
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.stress = &stress;
    def.cluster = &cluster;
    run->structure = build_structure(scene, def, &shards);
    add_walls(scene, run);
    anchor_box(scene, run->structure, (brz_dvec3){0, 0, 0}, (brz_vec3){100, 0.05F, 100});
    BRZ_MUST(scene, brz_structure_set_up(world, run->structure));

    brz_bomb_def charge = brz_bomb_def_default();
    charge.seed = brz_scene_seed(scene);
    charge.range = 1.1F;
    charge.impulse = 8000;
    charge.max_speed = 8;
    charge.variation = 0.5F;
    charge.spin = 6;
    BRZ_MUST(scene, brz_bomb_create(world, &charge, &run->charge));
}

/* The cut is a wedge, two storeys high at one end. */
static void cut_row(brz_scene *scene, void *user) {
    Building *run = user;
    brz_world *world = brz_scene_world(scene);
    int row = run->length - run->rows_cut++;
    for (int j = 0; j <= run->depth; j++) {
        for (int storey = 0; storey <= (2 * row > run->length && run->storeys > 3); storey++) {
            brz_dvec3 place = {row_at(row, run->length) - 0.4, (storey + 0.45) * STOREY,
                               row_at(j, run->depth) + 0.3};
            BRZ_MUST(scene, brz_bomb_set_position(world, run->charge, place));
            BRZ_MUST(scene, brz_bomb_explode(world, run->charge));
        }
    }
}

static brz_debris_state debris_of(brz_scene *scene) {
    brz_debris_state debris;
    BRZ_MUST(scene, brz_world_get_debris_state(brz_scene_world(scene), &debris));
    return debris;
}

static void watch(brz_scene *scene, void *user) {
    Building *run = user;
    brz_debris_state debris = debris_of(scene);
    run->most_awake = debris.awake > run->most_awake ? debris.awake : run->most_awake;
    brz_scene_metric(scene, "awake", debris.awake, 0.2 * run->wanted_shards);
    brz_scene_metric(scene, "frozen", debris.frozen, 0.3 * run->wanted_shards);
    brz_scene_metric(scene, "most_awake", run->most_awake, 0.3 * run->wanted_shards);
}

static void check_standing(brz_scene *scene, void *user) {
    const Building *run = user;
    brz_structure_state building = structure_state_of(scene, run->structure);
    BRZ_EXPECT(scene, building.shard_count, >=, run->wanted_shards);
    BRZ_EXPECT(scene, building.standing_count, ==, building.shard_count);
    brz_scene_metric(scene, "shards", building.shard_count, 0);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Building *run = user;
    brz_structure_state building = structure_state_of(scene, run->structure);
    Rubble rubble = expect_sound_ruin(scene, run->structure, 2500 * run->volume);
    BRZ_EXPECT(scene, building.integrity, <, 0.5 / run->storeys); /* the anchored stumps */
    if (run->storeys > 4) { /* a lower frame is light enough to land whole */
        BRZ_EXPECT(scene, rubble.centre.y, <, 0.25 * run->storeys * STOREY);
    }
    BRZ_EXPECT(scene, debris_of(scene).frozen, >, (run->max_awake ? 0.5 : 0.1) * run->most_awake);
    brz_scene_metric(scene, "rubble_height", rubble.centre.y, 1);
}

BRZ_SCENE(scene) {
    Building *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Charges bring down a building of 5,000 shards", SECONDS);
    run->wanted_shards =
        brz_scene_number(scene, "shards", 5000, 200, 9000, "in the building, at the least");
    run->max_awake = (uint32_t)brz_scene_number(scene, "max_awake", floor(run->wanted_shards / 10),
                                                0, 10000, "pieces; 0 for no budget");
    choose_size(run);
    double height = fmax(run->storeys * STOREY, 0.7 * run->length * BAY);
    brz_scene_set_camera(scene, (brz_dvec3){1.3 * height, 1.0 * height, 2.2 * height},
                         (brz_dvec3){0.1 * height, 0.35 * height, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_after_step(scene, watch, run);
    for (int row = 0; row <= run->length; row++) {
        brz_scene_at(scene, FIRST_CHARGE + row * CHARGE_INTERVAL, cut_row, run);
    }
    brz_scene_check(scene, "it stands", FIRST_CHARGE / 2, FIRST_CHARGE / 2, check_standing, run);
    brz_scene_check(scene, "it comes down and settles", 0, SECONDS, check_ruin, run);
}
