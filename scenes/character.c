/* A skinned figure walks, and shatters in mid-stride. Its pieces go on as its limbs were going. */
#include "common/lathe.h"
#include "common/rubble.h"

#include <stdio.h>
#include <string.h>

#define SECONDS 3.5
#define SHATTER_TIME 1.05
#define HEIGHT 1.8       /* m */
#define WALK_SPEED 1.5   /* m/s, along Z */
#define STRIDE_TIME 1.0F /* s, for a step with each foot */

/* The root, then two joints for each limb. */
enum { LIMBS = 4, JOINTS = 1 + 2 * LIMBS, KEYS = 25 };

typedef struct Character {
    const char *model, *clip_name;
    uint32_t clip;
    double pieces;
    brz_rigid figure;
} Character;

/* A limb hangs straight down, and swings about X. Angles are positive backward. */
typedef struct Limb {
    float x, top, middle; /* where it hangs, and the heights of its two joints */
    float swing;          /* rad */
    float bend;           /* the most at the middle joint, rad */
    float phase;          /* share of a stride */
} Limb;

static const Limb limbs[LIMBS] = {{0.095F, 0.92F, 0.50F, 0.5F, 1.0F, 0},
                                  {-0.095F, 0.92F, 0.50F, 0.5F, 1.0F, 0.5F},
                                  {0.235F, 1.44F, 1.15F, 0.55F, -0.9F, 0.5F},
                                  {-0.235F, 1.44F, 1.15F, 0.55F, -0.9F, 0}};

static void add_joint(brz_scene *scene, brz_model model, uint32_t parent, brz_dvec3 offset) {
    brz_world *world = brz_scene_world(scene);
    brz_model_node_def node = brz_model_node_def_default();
    brz_model_joint_def joint = brz_model_joint_def_default();
    node.parent = parent;
    node.pose.position = offset;
    BRZ_MUST(scene, brz_model_add_node(world, model, &node, &joint.node));
    BRZ_MUST(scene, brz_model_add_joint(world, model, &joint, NULL));
}

static void add_walk(brz_scene *scene, brz_model model, uint32_t joint) {
    const Limb *limb = &limbs[(joint - 1) / 2];
    float times[KEYS];
    brz_quat rotations[KEYS];
    for (uint32_t key = 0; key < KEYS; key++) {
        times[key] = STRIDE_TIME * (float)key / (KEYS - 1);
        double angle = 6.2831853 * (times[key] / STRIDE_TIME + limb->phase);
        /* A knee bends most while its leg comes forward. */
        double turn =
            joint % 2 ? limb->swing * cos(angle) : limb->bend * (0.5 + 0.45 * sin(angle + 0.5));
        rotations[key] = turn_about((brz_vec3){1, 0, 0}, turn);
    }
    brz_model_track_def track = brz_model_track_def_default();
    track.clip = "walk";
    track.node = joint;
    track.times = times;
    track.rotations = rotations;
    track.key_count = KEYS;
    BRZ_MUST(scene, brz_model_add_track(brz_scene_world(scene), model, &track, NULL));
}

/* `limb` is LIMBS for the trunk. The two joints of a limb share the skin about the middle one. */
static void add_skin(brz_scene *scene, brz_model model, brz_mesh turned, uint32_t limb) {
    brz_world *world = brz_scene_world(scene);
    brz_pose place = {{limb < LIMBS ? limbs[limb].x : 0, 0, 0}, {0, 0, 0, 1}};
    brz_vec3 scale = {1, 1, limb < LIMBS ? 1 : 0.72F};
    brz_model_node_def node = brz_model_node_def_default();
    brz_mesh_view mesh;
    BRZ_MUST(scene, brz_mesh_merge(world, &turned, &place, &scale, 1, &node.mesh));
    BRZ_MUST(scene, brz_mesh_get_view(world, node.mesh, &mesh));
    uint16_t *joints = brz_scene_allocate(scene, 4 * sizeof *joints * mesh.vertex_count);
    float *weights = brz_scene_allocate(scene, 4 * sizeof *weights * mesh.vertex_count);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        weights[4 * i] = 1;
        if (limb < LIMBS) {
            float above = (mesh.positions[i].y - limbs[limb].middle) / 0.16F + 0.5F;
            joints[4 * i] = (uint16_t)(1 + 2 * limb);
            joints[4 * i + 1] = (uint16_t)(2 + 2 * limb);
            weights[4 * i] = fminf(fmaxf(above, 0), 1);
            weights[4 * i + 1] = 1 - weights[4 * i];
        }
    }
    node.joints = joints;
    node.weights = weights;
    BRZ_MUST(scene, brz_model_add_node(world, model, &node, NULL));
}

static brz_model make_figure(brz_scene *scene) {
    uint32_t skin = brz_scene_add_look(scene, 0xe8c9a8, 1, 0.5, 0);
    uint32_t shirt = BRZ_LOOK_RED;
    uint32_t cloth = BRZ_LOOK_BLUE;
    uint32_t boot = BRZ_LOOK_RUBBER;
    const Contour trunk[] = {{0, 0.86F, cloth},      {0.13F, 0.88F, cloth}, {0.175F, 0.96F, cloth},
                             {0.155F, 1.07F, shirt}, {0.165F, 1.2F, shirt}, {0.205F, 1.38F, shirt},
                             {0.19F, 1.46F, shirt},  {0.06F, 1.52F, skin},  {0.055F, 1.56F, skin},
                             {0.09F, 1.6F, skin},    {0.108F, 1.68F, skin}, {0.1F, 1.745F, boot},
                             {0.065F, 1.79F, boot},  {0, 1.8F, boot}};
    const Contour leg[] = {{0, 0.01F, boot},       {0.06F, 0.01F, boot},   {0.062F, 0.06F, boot},
                           {0.046F, 0.14F, cloth}, {0.062F, 0.35F, cloth}, {0.058F, 0.43F, cloth},
                           {0.06F, 0.5F, cloth},   {0.066F, 0.57F, cloth}, {0.085F, 0.82F, cloth},
                           {0.075F, 0.95F, cloth}, {0, 1, cloth}};
    const Contour arm[] = {{0, 0.76F, skin},       {0.035F, 0.79F, skin}, {0.04F, 0.84F, skin},
                           {0.03F, 0.9F, skin},    {0.043F, 1.08F, skin}, {0.042F, 1.15F, skin},
                           {0.048F, 1.22F, shirt}, {0.06F, 1.4F, shirt},  {0.05F, 1.47F, shirt},
                           {0, 1.49F, shirt}};

    brz_model model;
    BRZ_MUST(scene, brz_model_create(brz_scene_world(scene), NULL, &model));
    add_joint(scene, model, BRZ_NODE_NONE, (brz_dvec3){0, 0, 0});
    for (uint32_t i = 0; i < LIMBS; i++) {
        add_joint(scene, model, 0, (brz_dvec3){limbs[i].x, limbs[i].top, 0});
        add_joint(scene, model, 1 + 2 * i, (brz_dvec3){0, limbs[i].middle - limbs[i].top, 0});
    }
    for (uint32_t joint = 1; joint < JOINTS; joint++) {
        add_walk(scene, model, joint);
    }
    brz_mesh legs = turn_outline(scene, leg, LENGTH(leg), 12);
    brz_mesh arms = turn_outline(scene, arm, LENGTH(arm), 12);
    for (uint32_t i = 0; i < LIMBS; i++) {
        add_skin(scene, model, i < 2 ? legs : arms, i);
    }
    add_skin(scene, model, turn_outline(scene, trunk, LENGTH(trunk), 18), LIMBS);
    return model;
}

static brz_pose pose_at_time(double time) {
    return (brz_pose){{0, 0, WALK_SPEED * (time - SHATTER_TIME)}, {0, 0, 0, 1}};
}

/* By its number, its name, or else the start of its name. */
static uint32_t find_clip(brz_scene *scene, brz_model model, uint32_t count, const char *name) {
    char known[400] = "";
    uint32_t found = count;
    for (uint32_t i = count; i-- > 0;) {
        brz_model_clip clip;
        char number[16];
        BRZ_MUST(scene, brz_model_get_clip(brz_scene_world(scene), model, i, &clip));
        (void)snprintf(number, sizeof number, "%u", i);
        if (strcmp(name, number) == 0 || strcmp(name, clip.name) == 0) {
            return i;
        }
        found = strncmp(name, clip.name, strlen(name)) == 0 ? i : found;
        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "",
                       clip.name);
    }
    if (found == count) {
        brz_scene_reject(scene, "there is no clip '%s'; the model has %s", name, known);
    }
    return found;
}

static void set_up(brz_scene *scene, void *user) {
    Character *run = user;
    brz_world *world = brz_scene_world(scene);
    brz_scene_add_floor(scene);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.seed = brz_scene_seed(scene);
    fracture.amount = (uint32_t)run->pieces;
    fracture.inner_material = BRZ_LOOK_PLASTER;
    brz_rigid_def def = brz_rigid_def_default();
    def.model = *run->model ? brz_scene_load_model(scene, run->model) : make_figure(scene);
    brz_model_state model;
    BRZ_MUST(scene, brz_model_get_state(world, def.model, &model));
    if (model.joint_count == 0 || model.clip_count == 0) {
        brz_scene_reject(scene, "%s needs a skin and an animation, and has no %s", run->model,
                         model.joint_count ? "animation" : "skin");
    }
    run->clip = find_clip(scene, def.model, model.clip_count, run->clip_name);
    float scale = (float)(HEIGHT / model.high.y);
    def.scale = (brz_vec3){scale, scale, scale};
    def.pose = pose_at_time(0);
    def.object = BRZ_OBJECT_SKINNED_MESH;
    def.simulation = BRZ_SIMULATION_KINEMATIC;
    def.material = brz_material_preset(world, BRZ_PRESET_POROUS_ROCK);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    BRZ_MUST(scene, brz_rigid_create(world, &def, &run->figure));
    BRZ_MUST(scene, brz_rigid_set_clip(world, run->figure, run->clip, 0));
}

static void walk(brz_scene *scene, void *user) {
    const Character *run = user;
    brz_world *world = brz_scene_world(scene);
    if (state_of(scene, run->figure).phase == BRZ_RIGID_WHOLE) {
        double time = brz_scene_time(scene) + brz_scene_step_time(scene);
        BRZ_MUST(scene, brz_rigid_set_pose(world, run->figure, pose_at_time(time)));
        BRZ_MUST(scene, brz_rigid_set_clip(world, run->figure, run->clip, time));
    }
}

/* Parts the pieces a little, so that the cracks show while the pose still holds. */
static void burst(brz_scene *scene, brz_rigid figure) {
    const double outward = 4;  /* m/s for each metre from its axis */
    const double upward = 1.4; /* and from the floor */
    brz_dvec3 middle = survey_rubble(scene, figure).centre;
    for (uint32_t i = 0; i < state_of(scene, figure).child_count; i++) {
        brz_rigid_state piece = piece_of(scene, figure, i);
        brz_dvec3 impulse = {piece.mass * outward * (piece.centre.x - middle.x),
                             piece.mass * upward * piece.centre.y,
                             piece.mass * outward * (piece.centre.z - middle.z)};
        BRZ_MUST(scene,
                 brz_body_apply_impulse(brz_scene_world(scene), piece.body, impulse, piece.centre));
    }
}

static void shatter(brz_scene *scene, void *user) {
    const Character *run = user;
    BRZ_MUST(scene, brz_rigid_demolish(brz_scene_world(scene), run->figure, NULL));
    double slowest = INFINITY;
    double fastest = -INFINITY;
    for (uint32_t i = 0; i < state_of(scene, run->figure).child_count; i++) {
        slowest = fmin(slowest, piece_of(scene, run->figure, i).velocity.z);
        fastest = fmax(fastest, piece_of(scene, run->figure, i).velocity.z);
    }
    /* One foot swings forward while the other stays behind. A user's clip may be of anything. */
    if (!*run->model) {
        BRZ_EXPECT(scene, fastest, >, WALK_SPEED + 0.2);
        BRZ_EXPECT(scene, slowest, <, WALK_SPEED - 0.2);
        BRZ_EXPECT_NEAR(scene, survey_rubble(scene, run->figure).mean_speed, WALK_SPEED, 0.5);
    }
    brz_scene_metric(scene, "fastest_piece", fastest, 0.3);
    burst(scene, run->figure);
}

static void check_rubble(brz_scene *scene, void *user) {
    const Character *run = user;
    Rubble rubble = expect_sound_rubble(scene, run->figure, state_of(scene, run->figure).mass);
    BRZ_EXPECT(scene, rubble.pieces, >=, 0.8 * run->pieces);
    BRZ_EXPECT(scene, rubble.centre.y, <, 0.3);
    if (!*run->model) {
        BRZ_EXPECT(scene, rubble.centre.z, >, 0.3);
    }
}

BRZ_SCENE(scene) {
    Character *run = brz_scene_allocate(scene, sizeof *run);
    brz_scene_describe(scene, "A skinned figure shatters in mid-stride", SECONDS);
    run->model = brz_scene_text(scene, "model", "", "a skinned model that faces along Z");
    run->clip_name = brz_scene_text(scene, "clip", "0", "the name or number of its animation");
    run->pieces = floor(brz_scene_number(scene, "pieces", 70, 20, 2000, "that it breaks into"));
    brz_scene_set_camera(scene, (brz_dvec3){4.1, 1.7, 2.2}, (brz_dvec3){0, 0.9, 0.4}, 0);
    brz_scene_on_start(scene, set_up, run);
    brz_scene_each_step(scene, walk, run);
    brz_scene_at(scene, SHATTER_TIME, shatter, run);
    brz_scene_check(scene, "its pieces fall ahead of it", SECONDS, SECONDS, check_rubble, run);
}
