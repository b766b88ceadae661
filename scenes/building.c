/* Any model as a building: hollowed if it is solid, broken into shards, anchored, and sound as
 * built. It stands, is holed, and comes down when charges take all its ground floor but a corner.
 *
 *     brisance run building --set model=house.glb --set height=8 --set material=brick */
#include "common/masonry.h"

#define MOST_CHARGES 64
#define HOLED 1.0      /* s after it has been seen to stand */
#define BLOWN 2.0      /* the same */
#define DOWN 8.0       /* the same */
#define CUT_HEIGHT 1.3 /* m, or less in a low building */
#define CORNER 0.2     /* the share of each side that is spared */

typedef struct Building {
    const char *path, *material_name;
    double height, thickness, wait;
    uint32_t shard_count, charge_count;
    brz_vec3 low, high; /* its bounds */
    brz_structure structure;
    brz_rigid root;
    double mass, centre_height; /* as built */
    uint32_t standing_count;
} Building;

/* Two storeys under a pitched roof, and solid, as many models are. */
static brz_mesh make_house(brz_scene *scene) {
    brz_world *world = brz_scene_world(scene);
    brz_vec3 corners[10];
    for (int i = 0; i < 10; i++) {
        static const float outline[5][2] = {
            {-3.5F, 0}, {3.5F, 0}, {3.5F, 5.6F}, {-3.5F, 5.6F}, {0, 8}};
        corners[i] = (brz_vec3){i % 2 ? 4.5F : -4.5F, outline[i / 2][1], outline[i / 2][0]};
    }
    brz_mesh mesh;
    BRZ_MUST(scene, brz_mesh_create_hull(world, corners, 10, BRZ_LOOK_PLASTER, &mesh));
    return mesh;
}

static brz_mesh_view view_of(brz_scene *scene, brz_mesh mesh) {
    brz_mesh_view view;
    BRZ_MUST(scene, brz_mesh_get_view(brz_scene_world(scene), mesh, &view));
    return view;
}

/* Scaled to its height, and standing on the middle of the floor. */
static brz_mesh place_model(brz_scene *scene, Building *run) {
    brz_mesh mesh = run->path[0] ? brz_scene_load_mesh(scene, run->path, 1) : make_house(scene);
    brz_mesh_view view = view_of(scene, mesh);
    if (!(view.high.y > view.low.y)) {
        brz_scene_reject(scene, "the model has no height");
    }
    float scale = (float)run->height / (view.high.y - view.low.y);
    brz_pose pose = {{-scale * (view.low.x + view.high.x) / 2, -scale * view.low.y,
                      -scale * (view.low.z + view.high.z) / 2},
                     {0, 0, 0, 1}};
    BRZ_MUST(scene, brz_mesh_merge(brz_scene_world(scene), &mesh, &pose,
                                   &(brz_vec3){scale, scale, scale}, 1, &mesh));
    view = view_of(scene, mesh);
    run->low = view.low;
    run->high = view.high;
    return mesh;
}

static void set_up(brz_scene *scene, void *user) {
    Building *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = run->shard_count;
    fracture.seed = brz_scene_seed(scene);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.material = brz_material_find(world, run->material_name);
    if (!shards.material.bits) {
        brz_scene_reject(scene,
                         "no preset is called '%s': try brick, concrete or reinforced_concrete",
                         run->material_name);
    }
    bool is_brick = shards.material.bits == brz_material_preset(world, BRZ_PRESET_BRICK).bits;
    fracture.inner_material = is_brick ? BRZ_LOOK_BRICK : BRZ_LOOK_CONCRETE;
    BRZ_MUST(scene, brz_mesh_hollow(world, place_model(scene, run), (float)run->thickness,
                                    BRZ_LOOK_PLASTER, &shards.mesh));
    shards.fracture = &fracture;
    shards.activate_by_impact = 1;

    brz_stress_def stress = brz_stress_def_default();
    brz_structure_def def = brz_structure_def_default();
    def.stress = &stress;
    run->structure = build_structure(scene, def, &shards);
    anchor_box(scene, run->structure, (brz_dvec3){0, 0, 0}, (brz_vec3){1000, 0.02F, 1000});
    BRZ_MUST(scene, brz_structure_set_up(world, run->structure));

    brz_structure_state built = structure_state_of(scene, run->structure);
    Rubble whole = survey_rubble(scene, built.root);
    run->root = built.root;
    run->standing_count = built.standing_count;
    run->mass = whole.mass;
    run->centre_height = whole.centre.y;
    double size = fmax(run->height, fmaxf(run->high.x - run->low.x, run->high.z - run->low.z));
    brz_scene_set_camera(scene, (brz_dvec3){1.3 * size, 0.9 * size, 2.1 * size},
                         (brz_dvec3){0, 0.3 * run->height, 0}, 0);
}

static void blow(brz_scene *scene, brz_dvec3 place, double range) {
    brz_bomb_def def = brz_bomb_def_default();
    def.seed = brz_scene_seed(scene);
    def.position = place;
    def.range = (float)range;
    def.impulse = 12000;
    def.max_speed = 9;
    def.variation = 0.5F;
    def.spin = 6;
    def.falloff = BRZ_FALLOFF_NONE;
    brz_bomb bomb;
    BRZ_MUST(scene, brz_bomb_create(brz_scene_world(scene), &def, &bomb));
    BRZ_MUST(scene, brz_bomb_explode(brz_scene_world(scene), bomb));
}

/* False if the shard does not stand. */
static bool find_centre(brz_scene *scene, const Building *run, uint32_t index, brz_dvec3 *centre) {
    brz_shard_state shard = shard_of(scene, run->structure, index);
    if (shard.phase == BRZ_SHARD_STANDING) {
        *centre = state_of(scene, shard.rigid).centre;
    }
    return shard.phase == BRZ_SHARD_STANDING;
}

/* From inside the wall that faces the camera, half way up. Shards lock each other in, so the one at
 * the charge is turned to dust. */
static void hole(brz_scene *scene, void *user) {
    Building *run = user;
    brz_rigid target = {0};
    double best = -INFINITY;
    for (uint32_t i = structure_state_of(scene, run->structure).shard_count; i-- > 0;) {
        brz_dvec3 centre;
        if (find_centre(scene, run, i, &centre)) {
            double score = centre.z - 4 * fabs(centre.y - run->height / 2) - fabs(centre.x);
            target = score > best ? shard_of(scene, run->structure, i).rigid : target;
            best = fmax(best, score);
        }
    }
    brz_rigid_state dust = state_of(scene, target);
    run->mass -= dust.mass;
    BRZ_MUST(scene, brz_rigid_destroy(brz_scene_world(scene), target));
    dust.centre.z -= 0.1 * run->height;
    blow(scene, dust.centre, 0.13 * run->height);
}

static bool is_to_be_cut(const Building *run, brz_dvec3 centre, double level) {
    return fabs(centre.y - level) < level / 2 &&
           (centre.x > run->low.x + CORNER * (run->high.x - run->low.x) ||
            centre.z > run->low.z + CORNER * (run->high.z - run->low.z));
}

/* Each charge goes where the walls are farthest from the others, and far enough inside to throw
 * them outward. */
static void cut_ground_floor(brz_scene *scene, void *user) {
    const Building *run = user;
    double level = fmin(CUT_HEIGHT, run->height / 5);
    uint32_t shard_count = structure_state_of(scene, run->structure).shard_count;
    brz_dvec3 places[MOST_CHARGES + 1] = {0};
    double range = 0;
    uint32_t count = 0;
    for (bool has_found = true; has_found && count <= run->charge_count; count += has_found) {
        range = 0;
        for (uint32_t i = 0; i < shard_count; i++) {
            brz_dvec3 centre;
            if (!find_centre(scene, run, i, &centre) || !is_to_be_cut(run, centre, level)) {
                continue;
            }
            double gap = run->height;
            for (uint32_t k = 0; k < count; k++) {
                gap = fmin(gap, hypot(centre.x - places[k].x, centre.z - places[k].z));
            }
            places[count] = gap > range ? (brz_dvec3){centre.x, level, centre.z} : places[count];
            range = fmax(range, gap);
        }
        has_found = range > 0;
    }
    range = fmin(fmax(range, level / 2), run->height / 4);
    for (uint32_t i = 0; i < count && i < run->charge_count; i++) {
        double inward = fmax(1 - range / fmax(hypot(places[i].x, places[i].z), 0.1), 0);
        blow(scene, (brz_dvec3){inward * places[i].x, level, inward * places[i].z}, 1.3 * range);
    }
}

static void check_standing(brz_scene *scene, void *user) {
    const Building *run = user;
    brz_structure_state building = structure_state_of(scene, run->structure);
    BRZ_EXPECT(scene, building.standing_count, ==, run->standing_count);
    BRZ_EXPECT(scene, building.integrity, >, 0.95);
    BRZ_EXPECT(scene, building.worst_load, <, 1);
    brz_scene_metric(scene, "shards", building.shard_count, 0);
}

static void check_holed(brz_scene *scene, void *user) {
    const Building *run = user;
    brz_structure_state building = structure_state_of(scene, run->structure);
    BRZ_EXPECT(scene, building.standing_count, <, run->standing_count);
    BRZ_EXPECT(scene, building.integrity, >, 0.8);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Building *run = user;
    Rubble rubble = survey_rubble(scene, run->root);
    BRZ_EXPECT_NEAR(scene, rubble.mass, run->mass, 0.001 * run->mass);
    /* A shard of any model may be too knobbly for its collider to follow to the centimetre. */
    BRZ_EXPECT(scene, rubble.lowest, >, -0.01 * run->height);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_WARNING), ==, 0);
    brz_scene_metric(scene, "rubble_height", rubble.centre.y, 0.1 * run->height);
    if (run->charge_count >= 12) {
        BRZ_EXPECT(scene, structure_state_of(scene, run->structure).integrity, <, 0.4);
        BRZ_EXPECT(scene, rubble.centre.y, <, 0.7 * run->centre_height);
    }
}

BRZ_SCENE(scene) {
    Building *run = brz_scene_allocate(scene, sizeof *run);
    run->path = brz_scene_text(scene, "model", "", "a model file, with y up; or a plain house");
    run->height = brz_scene_number(scene, "height", 8, 1, 100, "to which it is scaled, m");
    run->material_name = brz_scene_text(scene, "material", "brick", "a preset's name");
    run->thickness = brz_scene_number(scene, "thickness", 0.3, 0.02, 5, "of its walls, m");
    run->charge_count =
        (uint32_t)brz_scene_number(scene, "charges", 16, 0, MOST_CHARGES, "about its ground floor");
    run->shard_count = (uint32_t)brz_scene_number(scene, "shards", 900, 50, 9000, "roughly");
    run->wait = brz_scene_number(scene, "wait", 1, 0.5, 600, "s for which it stands untouched");
    brz_scene_describe(scene, "Your model stands, is holed, and is brought down", run->wait + DOWN);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_check(scene, "it stands", 0, run->wait, check_standing, run);
    brz_scene_at(scene, run->wait + 0.1, hole, run);
    brz_scene_check(scene, "it stands with a hole", 0, run->wait + HOLED, check_holed, run);
    brz_scene_at(scene, run->wait + BLOWN, cut_ground_floor, run);
    brz_scene_check(scene, "it comes down", 0, run->wait + DOWN, check_ruin, run);
}
