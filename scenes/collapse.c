/* A timed collapse loosens more and more of a building's slabs and columns. What falls knocks the
 * floors below out of place, and activation by offset turns that into a chain reaction. */
#include "common/masonry.h"

#define SECONDS 5.0
#define START_TIME 0.3 /* s */
#define DURATION 2.4

enum { STOREYS = 3, BAYS_X = 7, BAYS_Z = 4, DRUMS = 2 };
static const brz_vec3 slab_size = {1.18F, 0.2F, 1.18F};
static const brz_vec3 drum_size = {0.3F, 0.95F, 0.3F};
static const double pitch = 1.2; /* m; the gaps keep slabs from jamming as they turn */

typedef struct Collapse {
    double end, offset;
    brz_structure building;
    double volume;
    uint32_t pushed_out;
} Collapse;

static brz_model lay_building(brz_scene *scene, Collapse *run) {
    brz_model model = start_model(scene);
    Palette slabs = mix_palette(scene, 0xc9c6bd);
    Palette columns = mix_palette(scene, 0xb8623f);
    for (int i = 0; i < STOREYS * BAYS_X * BAYS_Z; i++) {
        int x = i % BAYS_X, z = i / BAYS_X % BAYS_Z, storey = i / BAYS_X / BAYS_Z;
        double base = storey * ((double)DRUMS * drum_size.y + slab_size.y);
        brz_dvec3 at = {(x - (BAYS_X - 1) / 2.0) * pitch, 0, (z - (BAYS_Z - 1) / 2.0) * pitch};
        for (int drum = 0; drum < DRUMS && x % 2 == storey % 2 && z % (BAYS_Z - 1) == 0; drum++) {
            /* At the outer edge, so that a slab does not balance on it. */
            double edge = (z ? 0.5 : -0.5) * (slab_size.z - drum_size.z);
            brz_dvec3 centre = {at.x, base + (drum + 0.5) * drum_size.y, at.z + edge};
            lay_block(scene, model, &columns, centre, drum_size);
            run->volume += drum_size.x * drum_size.y * drum_size.z;
        }
        at.y = base + DRUMS * drum_size.y + slab_size.y / 2;
        lay_block(scene, model, &slabs, at, slab_size);
        run->volume += slab_size.x * slab_size.y * slab_size.z;
    }
    return model;
}

static void set_up(brz_scene *scene, void *user) {
    Collapse *run = user;
    brz_scene_add_floor(scene);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = lay_building(scene, run);
    shards.activation_offset = (float)run->offset;
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.expand = 0.015F;
    def.clusterize = 0;
    run->building = build_structure(scene, def, &shards);
    anchor_box(scene, run->building, (brz_dvec3){0, 0, 0}, (brz_vec3){10, 0.1F, 10});
}

static void start_collapse(brz_scene *scene, void *user) {
    const Collapse *run = user;
    brz_collapse_def def = brz_collapse_def_default();
    def.kind = BRZ_COLLAPSE_RANDOM;
    def.end = (float)run->end;
    def.steps = 8;
    def.duration = (float)DURATION;
    BRZ_MUST(scene, brz_structure_start_collapse(brz_scene_world(scene), run->building, &def));
}

static void note_activation(brz_scene *scene, const brz_event *event, void *user) {
    Collapse *run = user;
    (void)scene;
    run->pushed_out += event->cause == BRZ_CAUSE_OFFSET;
}

static void watch_building(brz_scene *scene, void *user) {
    const Collapse *run = user;
    brz_scene_metric(scene, "integrity", structure_state_of(scene, run->building).integrity, 0.3);
}

static void check_whole(brz_scene *scene, void *user) {
    const Collapse *run = user;
    BRZ_EXPECT(scene, structure_state_of(scene, run->building).integrity, ==, 1);
}

static void check_ruin(brz_scene *scene, void *user) {
    const Collapse *run = user;
    brz_structure_state building = structure_state_of(scene, run->building);
    expect_sound_ruin(scene, run->building, 2400 * run->volume);
    BRZ_EXPECT(scene, building.is_collapsing, ==, 0);
    BRZ_EXPECT(scene, building.integrity, <=, 1.15 - run->end);
    if (run->offset == 0) {
        BRZ_EXPECT(scene, run->pushed_out, ==, 0);
    } else if (run->offset <= 0.05 && run->end >= 0.3 && run->end <= 0.5) {
        BRZ_EXPECT(scene, run->pushed_out, >, 0);
    }
}

BRZ_SCENE(scene) {
    Collapse *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A timed collapse starts a chain reaction in a building", SECONDS);
    run->end = brz_scene_number(scene, "end", 0.4, 0, 1, "the share of shards that it loosens");
    run->offset = brz_scene_number(scene, "offset", 0.03, 0, 1,
                                   "m that activates a shard; 0 for no chain reaction");
    brz_scene_set_camera(scene, (brz_dvec3){9, 6, 14}, (brz_dvec3){0, 2.6, 0}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, START_TIME, start_collapse, run);
    brz_scene_on_event(scene, BRZ_EVENT_ACTIVATION, note_activation, run);
    brz_scene_after_step(scene, watch_building, run);
    brz_scene_check(scene, "it stands until the collapse starts", START_TIME, START_TIME,
                    check_whole, run);
    brz_scene_check(scene, "falling shards take others along", 0, SECONDS, check_ruin, run);
}
