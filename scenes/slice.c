/* A slanted blade cuts through a row of logs, and comes back to cut the stumps. */
#include "common/lathe.h"
#include "common/rubble.h"

#define SECONDS 4.0
#define LOG_HEIGHT 2.0
#define STROKE_TIME 1.0 /* s from one side to the other */
#define REACH 3.2       /* m to either side */

enum { LOGS = 4, STROKES = 2 };

typedef struct Slice {
    brz_rigid logs[LOGS];
    double heights[STROKES], slants[STROKES]; /* m, and rad about X */
    brz_blade blade;
    brz_visual steel;
} Slice;

/* The blade moves in its own plane, and turns for the next stroke out of reach of the logs. */
static brz_pose pose_of_blade(const Slice *run, double time) {
    double strokes = fmin(time / STROKE_TIME, STROKES);
    double turn = fmin(fmax((strokes - 0.9) / 0.2, 0), 1);
    double slant = run->slants[0] + turn * (run->slants[1] - run->slants[0]);
    double height = run->heights[0] + turn * (run->heights[1] - run->heights[0]);
    return (brz_pose){{-REACH * cos(3.14159265 * strokes), height, 0},
                      turn_about((brz_vec3){1, 0, 0}, slant)};
}

static void add_blade(brz_scene *scene, Slice *run) {
    brz_world *world = brz_scene_world(scene);
    brz_blade_def blade = brz_blade_def_default();
    blade.pose = pose_of_blade(run, 0);
    blade.half_extents = (brz_vec3){0.25F, 0.008F, 0.45F};
    blade.cooldown = 0;
    blade.push = 0.4F;
    BRZ_MUST(scene, brz_blade_create(world, &blade, &run->blade));
    brz_visual_def steel = brz_visual_def_default();
    steel.pose = blade.pose;
    uint32_t polished = brz_scene_add_look(scene, 0xc4c8cc, 1, 0.5, 0.4);
    BRZ_MUST(scene,
             brz_mesh_create_cylinder(world, 0.5F, 0.016F, BRZ_AXIS_Y, polished, &steel.mesh));
    BRZ_MUST(scene, brz_visual_create(world, &steel, &run->steel));
}

static void set_up(brz_scene *scene, void *user) {
    Slice *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    run->heights[0] = brz_scene_random(scene, 1.2, 1.35);
    run->heights[1] = brz_scene_random(scene, 0.5, 0.6);
    run->slants[0] = brz_scene_random(scene, 0.72, 0.8);
    run->slants[1] = -brz_scene_random(scene, 0.72, 0.8);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.inner_material = brz_scene_add_look(scene, 0xf0d29a, 1, 0.7, 0);
    brz_rigid_def def = brz_rigid_def_default();
    def.material = brz_material_preset(world, BRZ_PRESET_WOOD);
    def.fracture = &fracture;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.slice_by_blade = 1;
    def.depth = STROKES;
    def.safe_time = 0.35F;
    uint32_t bark = brz_scene_add_look(scene, 0x6b4a32, 1, 0.95, 0);
    const float end = (float)LOG_HEIGHT / 2;
    const Contour outline[] = {{0, -end, fracture.inner_material},
                               {0.27F, -end, bark},
                               {0.27F, end, fracture.inner_material},
                               {0, end, bark}};
    def.mesh = turn_outline(scene, outline, LENGTH(outline), 14);
    for (uint32_t i = 0; i < LOGS; i++) {
        def.pose.position = (brz_dvec3){i - (LOGS - 1) / 2.0, LOG_HEIGHT / 2, 0};
        BRZ_MUST(scene, brz_rigid_create(world, &def, &run->logs[i]));
    }
    add_blade(scene, run);
}

static void swing(brz_scene *scene, void *user) {
    const Slice *run = user;
    brz_pose pose = pose_of_blade(run, brz_scene_time(scene) + brz_scene_step_time(scene));
    BRZ_MUST(scene, brz_blade_set_pose(brz_scene_world(scene), run->blade, pose));
    BRZ_MUST(scene, brz_visual_set_pose(brz_scene_world(scene), run->steel, pose));
}

/* At any slant, a plane through a log's axis divides its mass as it divides the axis. */
static void check_first_cuts(brz_scene *scene, void *user) {
    const Slice *run = user;
    for (uint32_t i = 0; i < LOGS; i++) {
        Rubble halves = survey_rubble(scene, run->logs[i]);
        double share_of_stump = halves.heaviest / halves.mass;
        BRZ_EXPECT(scene, halves.pieces, ==, 2);
        BRZ_EXPECT_NEAR(scene, share_of_stump, run->heights[0] / LOG_HEIGHT, 0.005);
        brz_scene_metric(scene, "share_of_stump", share_of_stump, 0.005);
    }
}

static void check_second_cuts(brz_scene *scene, void *user) {
    const Slice *run = user;
    for (uint32_t i = 0; i < LOGS; i++) {
        Rubble parts = expect_sound_rubble(scene, run->logs[i], state_of(scene, run->logs[i]).mass);
        BRZ_EXPECT(scene, parts.pieces, >=, 3);
        BRZ_EXPECT(scene, parts.centre.y, <, 0.7 * LOG_HEIGHT / 2);
    }
}

BRZ_SCENE(scene) {
    Slice *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A blade cuts a row of logs, twice", SECONDS);
    brz_scene_set_camera(scene, (brz_dvec3){2.8, 3.0, 5.8}, (brz_dvec3){0, 0.7, 0.2}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_each_step(scene, swing, run);
    brz_scene_check(scene, "each log is cut where the blade went", STROKE_TIME, STROKE_TIME,
                    check_first_cuts, run);
    brz_scene_check(scene, "each stump is cut again", SECONDS, SECONDS, check_second_cuts, run);
}
