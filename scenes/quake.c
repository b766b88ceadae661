/* The ground shakes under a brick ruin and a row of dry stone pillars. Each is anchored to the
 * ground's body, and nothing else loads it. The slender ones fall, and the stout ones stand. */
#include "common/masonry.h"

#include <brisance/bullet.h>

#define SECONDS 9.0
#define START 0.5    /* s */
#define DURATION 5.0 /* s */
#define FREQUENCY 0.8
#define TURN 6.283185307179586
#define PILLARS 4

static const float pillar_heights[PILLARS] = {0.9F, 2.4F, 3.6F, 4.8F};
static const float PILLAR_WIDTH = 0.6F;

typedef struct Quake {
    double peak; /* m/s^2 */
    brz_rigid ground;
    brz_structure ruin, pillars[PILLARS];
} Quake;

static brz_structure found(brz_scene *scene, const Quake *quake, const brz_rigid_def *shards) {
    brz_stress_def stress = brz_stress_def_default();
    brz_structure_def def = brz_structure_def_default();
    def.bonding = BRZ_BONDING_MESH;
    def.stress = &stress;
    def.ground = state_of(scene, quake->ground).body;
    brz_structure structure = build_structure(scene, def, shards);
    anchor_box(scene, structure, (brz_dvec3){0, 0, 0}, (brz_vec3){100, 0.05F, 100});
    return structure;
}

/* A gable with a door, in running bond, whose face is across the shaking. */
static void lay_gable(brz_scene *scene, brz_model model, const Palette *palette, double x) {
    const double length = 0.6;
    const double course = 0.3;
    for (int row = 0; row < 22; row++) {
        double half = row < 12 ? 3.0 : 3.0 - (row - 11) * length / 2 + length / 2;
        for (int i = -6; i < 6; i++) {
            double low = fmax((i + row % 2 * 0.5) * length, -half);
            double high = fmin((i + 1 + row % 2 * 0.5) * length, half);
            low = row < 7 && low > -0.61 && low < 0.6 ? 0.6 : low;
            high = row < 7 && high < 0.61 && high > -0.6 ? -0.6 : high;
            if (high - low > 0.1) {
                lay_block(scene, model, palette,
                          (brz_dvec3){x, (row + 0.5) * course, (low + high) / 2},
                          (brz_vec3){0.4F, (float)course, (float)(high - low)});
            }
        }
    }
}

static void lay_side(brz_scene *scene, brz_model model, const Palette *palette, double z) {
    for (int row = 0; row < 12; row++) {
        for (int i = -1; i < 9; i++) {
            double low = fmax((i + row % 2 * 0.5) * 0.6, 0);
            double high = fmin((i + 1 + row % 2 * 0.5) * 0.6, 5.4);
            if (high - low > 0.1) {
                lay_block(scene, model, palette,
                          (brz_dvec3){-6.8 + (low + high) / 2, (row + 0.5) * 0.3, z},
                          (brz_vec3){(float)(high - low), 0.3F, 0.4F});
            }
        }
    }
}

static void build_ruin(brz_scene *scene, Quake *quake) {
    Palette bricks = mix_palette(scene, 0xb5654a);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = start_model(scene);
    shards.material = brz_material_preset(brz_scene_world(scene), BRZ_PRESET_BRICK);
    lay_gable(scene, shards.model, &bricks, -7);
    lay_gable(scene, shards.model, &bricks, -1.2);
    lay_side(scene, shards.model, &bricks, -2.8);
    lay_side(scene, shards.model, &bricks, 2.8);
    quake->ruin = found(scene, quake, &shards);
}

/* With no mortar, a joint has no strength but in compression. */
static void build_pillars(brz_scene *scene, Quake *quake) {
    brz_world *world = brz_scene_world(scene);
    Palette stones = mix_palette(scene, 0xd8d0bc);
    brz_material_def dry;
    BRZ_MUST(scene,
             brz_material_get_def(world, brz_material_preset(world, BRZ_PRESET_DENSE_ROCK), &dry));
    dry.tension_strength = dry.shear_strength = 0;
    brz_rigid_def shards = brz_rigid_def_default();
    BRZ_MUST(scene, brz_material_create(world, &dry, &shards.material));
    for (int i = 0; i < PILLARS; i++) {
        double x = 7;
        double z = 5 - 3 * i;
        float drum = pillar_heights[i] / 3;
        shards.model = start_model(scene);
        lay_block(scene, shards.model, &stones, (brz_dvec3){x, 0.1, z},
                  (brz_vec3){1.2F, 0.2F, 1.2F});
        for (int k = 0; k < 3; k++) {
            lay_block(scene, shards.model, &stones, (brz_dvec3){x, 0.2 + (k + 0.5) * drum, z},
                      (brz_vec3){PILLAR_WIDTH, drum, PILLAR_WIDTH});
        }
        quake->pillars[i] = found(scene, quake, &shards);
    }
}

static void set_up(brz_scene *scene, void *user) {
    Quake *quake = user;
    brz_rigid_def ground = brz_rigid_def_default();
    ground.simulation = BRZ_SIMULATION_KINEMATIC;
    quake->ground = brz_scene_add_box(scene, (brz_dvec3){0, -1, 0}, (brz_vec3){400, 2, 400},
                                      BRZ_LOOK_GROUND, &ground);
    build_ruin(scene, quake);
    build_pillars(scene, quake);
}

/* A sine that swells and dies away. */
static void shake(brz_scene *scene, void *user) {
    const Quake *quake = user;
    double time = brz_scene_time(scene) + brz_scene_step_time(scene) - START;
    if (time > 0 && time < DURATION + 0.1) {
        double swell = sin(TURN / 2 * fmin(time / DURATION, 1));
        double rate = TURN * FREQUENCY;
        double x = quake->peak / (rate * rate) * swell * swell * sin(rate * time);
        BRZ_MUST(scene, brz_rigid_set_pose(brz_scene_world(scene), quake->ground,
                                           (brz_pose){{x, -1, 0}, {0, 0, 0, 1}}));
    }
}

static void check_standing(brz_scene *scene, void *user) {
    const Quake *quake = user;
    BRZ_EXPECT(scene, structure_state_of(scene, quake->ruin).broken_count, ==, 0);
    for (int i = 0; i < PILLARS; i++) {
        BRZ_EXPECT(scene, structure_state_of(scene, quake->pillars[i]).broken_count, ==, 0);
    }
}

/* A free block rocks when the ground's acceleration passes g times its width over its height. */
static void check_pillars(brz_scene *scene, void *user) {
    const Quake *quake = user;
    for (int i = 0; i < PILLARS; i++) {
        double share = quake->peak / (GRAVITY * fmin(PILLAR_WIDTH / pillar_heights[i], 0.85));
        if (fabs(share - 1) > 0.15) {
            BRZ_EXPECT(scene,
                       structure_state_of(scene, quake->pillars[i]).integrity<1, ==, share> 1);
        }
    }
    brz_scene_metric(scene, "ruin_standing", structure_state_of(scene, quake->ruin).integrity, 0.2);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_WARNING), ==, 0);
}

BRZ_SCENE(scene) {
    Quake *quake = brz_scene_allocate(scene, sizeof *quake);
    brz_scene_describe(scene, "An earthquake topples gables and slender pillars", SECONDS);
    quake->peak = GRAVITY * brz_scene_number(scene, "peak", 0.5, 0, 2,
                                             "the ground's greatest acceleration, in g");
    brz_scene_set_camera(scene, (brz_dvec3){-3, 11, 27}, (brz_dvec3){-1, 2, 0}, 0);
    brz_scene_on_start(scene, set_up, quake);
    brz_scene_each_step(scene, shake, quake);
    brz_scene_check(scene, "all stands", START, START, check_standing, quake);
    brz_scene_check(scene, "the slender pillars rock", 0, SECONDS, check_pillars, quake);
}
