/* A crate and an oil drum as props, named and marked up in code as an artist would in a file. */
#ifndef BRZ_SCENES_PROP_MODELS_H
#define BRZ_SCENES_PROP_MODELS_H

#include "rubble.h"

typedef struct Sketch {
    brz_scene *scene;
    brz_world *world;
    brz_model model;
    brz_mesh parts[40]; /* of main */
    brz_pose poses[40];
    uint32_t part_count;
} Sketch;

static inline Sketch start_sketch(brz_scene *scene) {
    Sketch sketch = {.scene = scene, .world = brz_scene_world(scene)};
    BRZ_MUST(scene, brz_model_create(sketch.world, NULL, &sketch.model));
    return sketch;
}

static inline brz_pose upright_at(double x, double y, double z) {
    return (brz_pose){{x, y, z}, {0, 0, 0, 1}};
}

static inline brz_mesh board(Sketch *sketch, float x, float y, float z, uint32_t look) {
    brz_mesh mesh;
    BRZ_MUST(sketch->scene,
             brz_mesh_create_box(sketch->world, (brz_vec3){x / 2, y / 2, z / 2}, look, &mesh));
    return mesh;
}

static inline brz_mesh disc(Sketch *sketch, float radius, float height, uint32_t look) {
    brz_mesh mesh;
    BRZ_MUST(sketch->scene,
             brz_mesh_create_cylinder(sketch->world, radius, height, BRZ_AXIS_Y, look, &mesh));
    return mesh;
}

static inline uint32_t sketch_node(Sketch *sketch, const char *name, uint32_t parent, brz_mesh mesh,
                                   brz_pose pose) {
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    def.parent = parent;
    def.mesh = mesh;
    def.pose = pose;
    uint32_t node;
    BRZ_MUST(sketch->scene, brz_model_add_node(sketch->world, sketch->model, &def, &node));
    return node;
}

static inline void mark(Sketch *sketch, uint32_t node, const char *key, const char *value) {
    BRZ_MUST(sketch->scene, brz_model_set_property(sketch->world, sketch->model, node, key, value));
}

/* A convex piece, which is its own collider. */
static inline uint32_t sketch_piece(Sketch *sketch, const char *name, brz_mesh mesh,
                                    brz_pose pose) {
    uint32_t node = sketch_node(sketch, name, BRZ_NODE_NONE, mesh, pose);
    sketch_node(sketch, "proxy", node, mesh, upright_at(0, 0, 0));
    return node;
}

/* A piece that is also to be seen in main. */
static inline uint32_t sketch_part(Sketch *sketch, const char *name, brz_mesh mesh, brz_pose pose) {
    sketch->parts[sketch->part_count] = mesh;
    sketch->poses[sketch->part_count++] = pose;
    return sketch_piece(sketch, name, mesh, pose);
}

static inline void sketch_generic(Sketch *sketch, const char *name, brz_mesh mesh,
                                  const char *copies) {
    uint32_t node = sketch_piece(sketch, name, mesh, upright_at(0, 0, 0));
    mark(sketch, node, "generic", copies);
    mark(sketch, node, "sizevar", "0.4");
    mark(sketch, node, "rotaxes", "xyz");
}

static inline brz_model finish_sketch(Sketch *sketch, brz_mesh proxy, double height,
                                      const char *surface) {
    brz_mesh whole;
    BRZ_MUST(sketch->scene, brz_mesh_merge(sketch->world, sketch->parts, sketch->poses, NULL,
                                           sketch->part_count, &whole));
    uint32_t node = sketch_node(sketch, "main", BRZ_NODE_NONE, whole, upright_at(0, 0, 0));
    sketch_node(sketch, "proxy", node, proxy, upright_at(0, height / 2, 0));
    mark(sketch, node, "surface", surface);
    return sketch->model;
}

enum { CRATE_ENTITIES = 24, CRATE_PIECES = 1 + CRATE_ENTITIES + 40 };

/* About 1 m a side. Its floor remains, its boards last, and its splinters go. */
static inline brz_model crate_model(brz_scene *scene) {
    Sketch sketch = start_sketch(scene);
    uint32_t pine = brz_scene_add_look(scene, 0xc79a5b, 1, 0.85, 0);
    brz_mesh post = board(&sketch, 0.08F, 0.92F, 0.08F, BRZ_LOOK_WOOD);
    brz_mesh slat = board(&sketch, 0.94F, 0.2F, 0.03F, pine);
    brz_mesh lid = board(&sketch, 1, 0.03F, 0.22F, pine);
    sketch_part(&sketch, "remain", board(&sketch, 1, 0.05F, 1, BRZ_LOOK_WOOD),
                upright_at(0, 0.025, 0));
    for (int side = 0; side < 4; side++) {
        double angle = side * acos(0);
        double x = sin(angle);
        double z = cos(angle);
        brz_pose corner = upright_at(0.43 * (x + z), 0.51, 0.43 * (z - x));
        mark(&sketch, sketch_part(&sketch, "post", post, corner), "entity", "");
        mark(&sketch, sketch_part(&sketch, "lid", lid, upright_at(0, 0.985, 0.26 * (side - 1.5))),
             "entity", "");
        for (int row = 0; row < 4; row++) {
            brz_pose pose = {{0.485 * x, 0.15 + 0.24 * row, 0.485 * z},
                             turn_about((brz_vec3){0, 1, 0}, angle)};
            mark(&sketch, sketch_part(&sketch, "slat", slat, pose), "entity", "");
        }
    }
    sketch_generic(&sketch, "splinter", board(&sketch, 0.16F, 0.015F, 0.025F, pine), "40");
    return finish_sketch(&sketch, board(&sketch, 1, 1, 1, pine), 1, "wood");
}

/* A sixth of a drum's wall, as a shallow wedge along y. */
static inline brz_mesh drum_panel(Sketch *sketch, float height, uint32_t look) {
    brz_vec3 points[14];
    for (int i = 0; i < 14; i++) {
        double angle = (i % 7 - 3) * acos(-1) / 18;
        points[i] = (brz_vec3){(float)(0.3 * sin(angle)), i < 7 ? -height / 2 : height / 2,
                               (float)(0.3 * cos(angle))};
    }
    brz_mesh mesh;
    BRZ_MUST(sketch->scene, brz_mesh_create_hull(sketch->world, points, 14, look, &mesh));
    return mesh;
}

/* 0.9 m tall. Its base remains, its lid lasts, and its panels and scraps go. */
static inline brz_model drum_model(brz_scene *scene) {
    Sketch sketch = start_sketch(scene);
    brz_mesh rim = disc(&sketch, 0.315F, 0.04F, BRZ_LOOK_STEEL);
    sketch_part(&sketch, "remain", rim, upright_at(0, 0.02, 0));
    mark(&sketch, sketch_part(&sketch, "lid", rim, upright_at(0, 0.88, 0)), "entity", "");
    const float heights[] = {0.34F, 0.14F, 0.34F};
    for (int row = 0; row < 3; row++) {
        brz_mesh panel =
            drum_panel(&sketch, heights[row], row == 1 ? BRZ_LOOK_YELLOW : BRZ_LOOK_RED);
        for (int i = 0; i < 6; i++) {
            brz_pose pose = {{0, 0.21 + 0.24 * row, 0},
                             turn_about((brz_vec3){0, 1, 0}, i * acos(-1) / 3)};
            sketch_part(&sketch, "panel", panel, pose);
        }
    }
    sketch_generic(&sketch, "scrap", board(&sketch, 0.08F, 0.015F, 0.05F, BRZ_LOOK_STEEL), "8");
    return finish_sketch(&sketch, disc(&sketch, 0.315F, 0.9F, BRZ_LOOK_RED), 0.9, "light metal");
}

/* Names the effects that a preset's props send when they die. */
static inline void give_effects(brz_scene *scene, brz_preset preset, const char *destroy,
                                const char *breakage) {
    brz_world *world = brz_scene_world(scene);
    brz_material_def def;
    BRZ_MUST(scene, brz_material_get_def(world, brz_material_preset(world, preset), &def));
    def.destroy_effect = destroy;
    def.breakage_effect = breakage;
    BRZ_MUST(scene, brz_material_set_def(world, brz_material_preset(world, preset), &def));
}

static inline brz_prop_state state_of_prop(brz_scene *scene, brz_prop prop) {
    brz_prop_state state;
    BRZ_MUST(scene, brz_prop_get_state(brz_scene_world(scene), prop, &state));
    return state;
}

typedef struct Leavings {
    uint32_t particles, lasting; /* that are there now */
    double lowest;               /* vertex of what lasts, m */
    double lowest_particle;      /* a board may press one a little way into the floor */
} Leavings;

static inline Leavings survey_leavings(brz_scene *scene, brz_prop prop) {
    Leavings leavings = {0};
    for (uint32_t i = 0; i < state_of_prop(scene, prop).piece_count; i++) {
        brz_prop_piece piece;
        BRZ_MUST(scene, brz_prop_get_piece(brz_scene_world(scene), prop, i, &piece));
        if (piece.visual.bits) {
            double lowest = lowest_point_of(scene, piece.visual);
            int is_particle = piece.role == BRZ_PROP_PARTICLE;
            leavings.particles += is_particle ? 1 : 0;
            leavings.lasting += is_particle ? 0 : 1;
            double *record = is_particle ? &leavings.lowest_particle : &leavings.lowest;
            *record = fmin(*record, lowest);
        }
    }
    return leavings;
}

#endif
