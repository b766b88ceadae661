/* Structures for scenes: laying them block by block, and what must hold for their ruins. */
#ifndef BRZ_SCENES_MASONRY_H
#define BRZ_SCENES_MASONRY_H

#include "rubble.h"

#include <stdbool.h>

#define SHADES 5

/* Blocks of one colour, each a little lighter or darker by the scene's seed. */
typedef struct Palette {
    uint32_t looks[SHADES];
    brz_mesh cubes[SHADES];
} Palette;

/* `color` is sRGB, as 0xRRGGBB, with no part under 0x20. */
static inline Palette mix_palette(brz_scene *scene, uint32_t color) {
    Palette palette;
    for (uint32_t i = 0; i < SHADES; i++) {
        palette.looks[i] = brz_scene_add_look(scene, color - i * 0x080808U, 1, 0.9, 0);
        BRZ_MUST(scene, brz_mesh_create_box(brz_scene_world(scene), (brz_vec3){0.5F, 0.5F, 0.5F},
                                            palette.looks[i], &palette.cubes[i]));
    }
    return palette;
}

static inline uint32_t pick_shade(brz_scene *scene) {
    return (uint32_t)brz_scene_random(scene, 0, SHADES) % SHADES;
}

static inline brz_model start_model(brz_scene *scene) {
    brz_model model;
    BRZ_MUST(scene, brz_model_create(brz_scene_world(scene), NULL, &model));
    return model;
}

static inline void lay_block(brz_scene *scene, brz_model model, const Palette *palette,
                             brz_dvec3 centre, brz_vec3 size) {
    brz_model_node_def node = brz_model_node_def_default();
    node.mesh = palette->cubes[pick_shade(scene)];
    node.pose.position = centre;
    node.scale = size;
    uint32_t index;
    BRZ_MUST(scene, brz_model_add_node(brz_scene_world(scene), model, &node, &index));
}

static inline brz_structure build_structure(brz_scene *scene, brz_structure_def def,
                                            const brz_rigid_def *shards) {
    def.seed = brz_scene_seed(scene);
    def.shards = shards;
    brz_structure structure;
    BRZ_MUST(scene, brz_structure_create(brz_scene_world(scene), &def, &structure));
    return structure;
}

/* Makes the shards that reach into the box unyielding. */
static inline void anchor_box(brz_scene *scene, brz_structure structure, brz_dvec3 centre,
                              brz_vec3 half_extents) {
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = centre;
    zone.half_extents = half_extents;
    BRZ_MUST(scene, brz_structure_add_zone(brz_scene_world(scene), structure, &zone));
}

static inline brz_structure_state structure_state_of(brz_scene *scene, brz_structure structure) {
    brz_structure_state state;
    BRZ_MUST(scene, brz_structure_get_state(brz_scene_world(scene), structure, &state));
    return state;
}

static inline brz_shard_state shard_of(brz_scene *scene, brz_structure structure, uint32_t index) {
    brz_shard_state state;
    BRZ_MUST(scene, brz_structure_get_shard(brz_scene_world(scene), structure, index, &state));
    return state;
}

/* It weighs what the whole did, and is not in the floor. */
static inline Rubble expect_sound_ruin(brz_scene *scene, brz_structure structure,
                                       double whole_mass) {
    brz_structure_state state = structure_state_of(scene, structure);
    BRZ_EXPECT(scene, state.left_out_count, ==, 0);
    BRZ_EXPECT(scene, brz_scene_event_count(scene, BRZ_EVENT_WARNING), ==, 0);
    return expect_sound_rubble(scene, state.root, whole_mass);
}

#endif
