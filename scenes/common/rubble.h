/* Measures of what a scene has broken. All is inline, so that a copy of a scene that includes this
 * file still runs with `brisance run FILE.c`. */
#ifndef BRZ_SCENES_RUBBLE_H
#define BRZ_SCENES_RUBBLE_H

#include <brisance/brisance.h>
#include <brisance/scene.h>

#include <math.h>

#define GRAVITY 9.81
#define FLOOR_REACH 199 /* m */
#define LENGTH(array) (sizeof(array) / sizeof *(array))

static inline double length_of(brz_dvec3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

static inline brz_rigid_state state_of(brz_scene *scene, brz_rigid rigid) {
    brz_rigid_state state;
    BRZ_MUST(scene, brz_rigid_get_state(brz_scene_world(scene), rigid, &state));
    return state;
}

static inline double distance_between(brz_dvec3 a, brz_dvec3 b) {
    return hypot(a.x - b.x, hypot(a.y - b.y, a.z - b.z));
}

static inline brz_rigid_state piece_of(brz_scene *scene, brz_rigid rigid, uint32_t index) {
    brz_rigid piece;
    BRZ_MUST(scene, brz_rigid_get_child(brz_scene_world(scene), rigid, index, &piece));
    return state_of(scene, piece);
}

/* A static box that does not break. */
static inline brz_rigid add_fixture(brz_scene *scene, brz_dvec3 centre, brz_vec3 size,
                                    uint32_t look) {
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    return brz_scene_add_box(scene, centre, size, look, &def);
}

/* A turn of `angle` radians about an axis of any length but 0. */
static inline brz_quat turn_about(brz_vec3 axis, double angle) {
    float factor = (float)(sin(angle / 2) / length_of((brz_dvec3){axis.x, axis.y, axis.z}));
    return (brz_quat){axis.x * factor, axis.y * factor, axis.z * factor, (float)cos(angle / 2)};
}

/* The height of a visual's lowest vertex. */
static inline double lowest_point_of(brz_scene *scene, brz_visual visual) {
    brz_visual_state state;
    brz_mesh_view mesh;
    BRZ_MUST(scene, brz_visual_get_state(brz_scene_world(scene), visual, &state));
    BRZ_MUST(scene, brz_mesh_get_view(brz_scene_world(scene), state.mesh, &mesh));
    brz_quat q = state.pose.rotation;
    /* The middle row of the rotation, scaled. */
    brz_vec3 up = {2 * (q.x * q.y + q.w * q.z) * state.scale.x,
                   (1 - 2 * (q.x * q.x + q.z * q.z)) * state.scale.y,
                   2 * (q.y * q.z - q.w * q.x) * state.scale.z};
    double lowest = INFINITY;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        brz_vec3 p = mesh.positions[i];
        lowest = fmin(lowest, up.x * p.x + up.y * p.y + up.z * p.z);
    }
    return state.pose.position.y + lowest;
}

typedef struct Rubble {
    uint32_t pieces;
    uint32_t deepest_generation;
    double mass;        /* kg */
    brz_dvec3 centre;   /* of mass */
    double mean_speed;  /* by mass, m/s */
    double lowest;      /* of any vertex, less a step's overshoot, m */
    double lowest_hull; /* the same, less what a rough face may stand out of its hull */
    double lightest;    /* kg */
    double heaviest;
} Rubble;

/* The pieces of `root` that are there now; with a null handle, all pieces. */
static inline Rubble survey_rubble(brz_scene *scene, brz_rigid root) {
    brz_world *world = brz_scene_world(scene);
    Rubble rubble = {.lowest = INFINITY, .lowest_hull = INFINITY, .lightest = INFINITY};
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        brz_rigid rigid = brz_world_rigid_at(world, i);
        brz_rigid_state piece = state_of(scene, rigid);
        if (!piece.parent.bits && piece.generation == 0) {
            continue;
        }
        if (!piece.visual.bits || (root.bits && piece.root.bits != root.bits)) {
            continue;
        }
        rubble.pieces++;
        rubble.mass += piece.mass;
        /* A running mean. */
        double share = piece.mass / rubble.mass;
        rubble.centre.x += share * (piece.centre.x - rubble.centre.x);
        rubble.centre.y += share * (piece.centre.y - rubble.centre.y);
        rubble.centre.z += share * (piece.centre.z - rubble.centre.z);
        rubble.mean_speed += share * (length_of(piece.velocity) - rubble.mean_speed);
        /* What has flown past the floor's edge may well be below it. */
        if (fmax(fabs(piece.centre.x), fabs(piece.centre.z)) < FLOOR_REACH) {
            /* A piece that is just landing overlaps by what it travels in a step. */
            double speed =
                length_of(piece.velocity) + length_of(piece.angular_velocity) * piece.size / 2;
            double travel = fmin(speed * brz_scene_step_time(scene), piece.size / 2);
            double lowest = lowest_point_of(scene, piece.visual) + travel;
            rubble.lowest = fmin(rubble.lowest, lowest);
            rubble.lowest_hull = fmin(rubble.lowest_hull, lowest + 0.15 * piece.size);
        }
        rubble.lightest = fmin(rubble.lightest, piece.mass);
        rubble.heaviest = fmax(rubble.heaviest, piece.mass);
        if (piece.generation > rubble.deepest_generation) {
            rubble.deepest_generation = piece.generation;
        }
    }
    return rubble;
}

/* What holds for any wreck: it weighs what the whole did, and is not in the floor. */
static inline Rubble expect_sound_rubble(brz_scene *scene, brz_rigid root, double whole_mass) {
    Rubble rubble = survey_rubble(scene, root);
    BRZ_EXPECT_NEAR(scene, rubble.mass, whole_mass, 0.001 * whole_mass);
    BRZ_EXPECT(scene, rubble.lowest, >, -0.03);
    return rubble;
}

/* The same for pieces that have the flat hulls of rough faces. */
static inline Rubble expect_sound_rough_rubble(brz_scene *scene, brz_rigid root,
                                               double whole_mass) {
    Rubble rubble = survey_rubble(scene, root);
    BRZ_EXPECT_NEAR(scene, rubble.mass, whole_mass, 0.001 * whole_mass);
    BRZ_EXPECT(scene, rubble.lowest_hull, >, -0.03);
    return rubble;
}

#endif
