/* What scenes of local damage share. */
#ifndef BRZ_SCENES_HOLES_H
#define BRZ_SCENES_HOLES_H

#include "rubble.h"

#include <brisance/bullet.h>

/* All that it takes: a static thing, local damage, and a material. */
static inline brz_rigid_def local_def(brz_scene *scene, brz_preset preset) {
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(brz_scene_world(scene), preset);
    return def;
}

/* One round of the default gun, but for its radius. */
static inline brz_shot fire_round(brz_scene *scene, brz_dvec3 from, brz_dvec3 at, double radius) {
    brz_world *world = brz_scene_world(scene);
    brz_gun_def def = brz_gun_def_default();
    def.radius = (float)radius;
    brz_gun gun;
    brz_shot shot;
    BRZ_MUST(scene, brz_gun_create(world, &def, &gun));
    BRZ_MUST(scene, brz_gun_fire(world, gun, from,
                                 (brz_dvec3){at.x - from.x, at.y - from.y, at.z - from.z}, &shot));
    BRZ_MUST(scene, brz_gun_destroy(world, gun));
    return shot;
}

/* Adds the volume of an effect's crumbs to a double. */
static inline void add_up_crumbs(brz_scene *scene, const brz_event *event, void *volume) {
    (void)scene;
    *(double *)volume += event->volume;
}

/* Of all Rigids that are there now. */
static inline double volume_in_world(brz_scene *scene) {
    brz_world *world = brz_scene_world(scene);
    double volume = 0;
    for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
        brz_rigid_state state = state_of(scene, brz_world_rigid_at(world, i));
        volume += state.phase == BRZ_RIGID_WHOLE ? state.volume : 0;
    }
    return volume;
}

#endif
