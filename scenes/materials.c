/* Concrete, brick, wood, glass and ice stand side by side, and a ball goes through each. */
#include "common/substance.h"

#define SECONDS 2.5
#define FIRE_TIME 0.1
#define SPEED 22.0 /* m/s */
#define PITCH 1.75 /* m from one to the next */
#define WIDTH 1.2F
#define HEIGHT 1.5F

enum { SAMPLE_COUNT = 5, PLANKS = 6 };

typedef struct Sample {
    brz_preset preset;
    brz_look look;
    float thickness; /* m */
    uint32_t amount;
} Sample;

static const Sample SAMPLES[SAMPLE_COUNT] = {{BRZ_PRESET_CONCRETE, BRZ_LOOK_CONCRETE, 0.16F, 40},
                                             {BRZ_PRESET_BRICK, BRZ_LOOK_BRICK, 0.11F, 30},
                                             {BRZ_PRESET_WOOD, BRZ_LOOK_WOOD, 0.03F, 60},
                                             {BRZ_PRESET_GLASS, BRZ_LOOK_GLASS, 0.012F, 70},
                                             {BRZ_PRESET_ICE, BRZ_LOOK_ICE, 0.2F, 30}};

typedef struct Materials {
    brz_rigid things[SAMPLE_COUNT];
    double masses[SAMPLE_COUNT];
} Materials;

static double place_of(int index) {
    return PITCH * (index - (SAMPLE_COUNT - 1) / 2.0);
}

/* Wood is a row of planks, and the others are one slab. */
static brz_mesh make_sample(brz_scene *scene, const Sample *sample) {
    brz_world *world = brz_scene_world(scene);
    uint32_t count = sample->preset == BRZ_PRESET_WOOD ? PLANKS : 1;
    float pitch = WIDTH / (float)count;
    brz_vec3 half = {count > 1 ? 0.47F * pitch : WIDTH / 2, HEIGHT / 2, sample->thickness / 2};
    brz_mesh meshes[PLANKS], merged;
    brz_pose poses[PLANKS];
    for (uint32_t i = 0; i < count; i++) {
        BRZ_MUST(scene, brz_mesh_create_box(world, half, sample->look, &meshes[i]));
        poses[i] = (brz_pose){{pitch * (i + 0.5) - WIDTH / 2, 0, 0}, {0, 0, 0, 1}};
    }
    BRZ_MUST(scene, brz_mesh_merge(world, meshes, poses, NULL, count, &merged));
    return merged;
}

static void set_up(brz_scene *scene, void *user) {
    Materials *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        brz_rigid_def def = brz_rigid_def_default();
        def.material = brz_material_preset(world, SAMPLES[i].preset);
        brz_fracture_def fracture;
        BRZ_MUST(scene, brz_material_get_fracture_def(world, def.material, &fracture));
        fracture.seed = brz_scene_seed(scene);
        fracture.amount = SAMPLES[i].amount;
        fracture.inner_material = inner_look_of(scene, def.material);
        def.fracture = &fracture;
        def.mesh = make_sample(scene, &SAMPLES[i]);
        def.simulation = BRZ_SIMULATION_STATIC;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.pose.position = (brz_dvec3){place_of(i), HEIGHT / 2, 0};
        BRZ_MUST(scene, brz_rigid_create(world, &def, &run->things[i]));
        run->masses[i] = state_of(scene, run->things[i]).mass;
    }
}

static void fire(brz_scene *scene, void *user) {
    (void)user;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        brz_dvec3 start = {place_of(i) + 0.08, 0.6 * HEIGHT, -2};
        brz_scene_add_ball(scene, start, 0.1, (brz_dvec3){0, 0, SPEED});
    }
}

static void check_rubble(brz_scene *scene, void *user) {
    const Materials *run = user;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        Rubble rubble = expect_sound_rough_rubble(scene, run->things[i], run->masses[i]);
        BRZ_EXPECT(scene, rubble.pieces, >=, 0.6 * SAMPLES[i].amount);
    }
}

BRZ_SCENE(scene) {
    Materials *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "Concrete, brick, wood, glass and ice each break in their own way",
                       SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){0.4, 2.0, 7.2}, (brz_dvec3){0, 0.6, 0.3}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_at(scene, FIRE_TIME, fire, run);
    brz_scene_check(scene, "each is in pieces that weigh what it did", SECONDS, SECONDS,
                    check_rubble, run);
}
