/* The settings `material` and `hollow`, for scenes that break one thing. */
#ifndef BRZ_SCENES_SUBSTANCE_H
#define BRZ_SCENES_SUBSTANCE_H

#include "lathe.h"

typedef struct Substance {
    const char *material;
    double hollow; /* m */
} Substance;

static inline Substance read_substance(brz_scene *scene) {
    Substance substance;
    substance.material = brz_scene_text(
        scene, "material", "", "a preset that it breaks like, such as glass, wood or brick");
    substance.hollow =
        brz_scene_number(scene, "hollow", 0, 0, 1, "its walls' thickness, m; 0 leaves it solid");
    return substance;
}

/* How a fresh break of a material looks. */
static inline uint32_t inner_look_of(brz_scene *scene, brz_material material) {
    brz_material_def def;
    BRZ_MUST(scene, brz_material_get_def(brz_scene_world(scene), material, &def));
    switch (def.breaks_like) {
    case BRZ_BREAKAGE_RAYS:
        return brz_scene_add_look(scene, 0x5fa88c, 0.6, 0.05, 0);
    case BRZ_BREAKAGE_SPLINTERS:
        return brz_scene_add_look(scene, 0xe3be85, 1, 0.85, 0);
    case BRZ_BREAKAGE_COURSES:
        return brz_scene_add_look(scene, 0xb85c3c, 1, 0.95, 0);
    case BRZ_BREAKAGE_CLEAN:
        return BRZ_LOOK_ICE;
    case BRZ_BREAKAGE_RUBBLE:
        break;
    }
    return brz_scene_add_look(scene, 0xa39f98, 1, 0.95, 0);
}

/* Gives the def its mesh and its material, and `fracture` that material's way to break. With no
 * material named it is porous rock, with flat faces. */
static inline void give_substance(brz_scene *scene, Substance substance, const char *model,
                                  double size, brz_rigid_def *def, brz_fracture_def *fracture) {
    brz_world *world = brz_scene_world(scene);
    def->mesh = model_or_vase(scene, model, size, fracture);
    def->material = brz_material_preset(world, BRZ_PRESET_POROUS_ROCK);
    if (*substance.material) {
        def->material = brz_material_find(world, substance.material);
        brz_material_def material = {.breakable = 0};
        if (!def->material.bits ||
            brz_material_get_def(world, def->material, &material) != BRZ_OK ||
            !material.breakable) {
            brz_scene_reject(scene,
                             "material '%s' is none that breaks: use concrete, dense_rock, "
                             "porous_rock, brick, glass, ice or wood",
                             substance.material);
        }
        brz_fracture_def plain = *fracture;
        BRZ_MUST(scene, brz_material_get_fracture_def(world, def->material, fracture));
        fracture->seed = plain.seed;
        fracture->amount = plain.amount;
        fracture->inner_material = inner_look_of(scene, def->material);
    }
    if (substance.hollow > 0 && brz_mesh_hollow(world, def->mesh, (float)substance.hollow,
                                                fracture->inner_material, &def->mesh) != BRZ_OK) {
        brz_scene_reject(scene, "hollow: %s", brz_world_error(world));
    }
}

static inline Rubble expect_rubble_of(brz_scene *scene, Substance substance, brz_rigid thing,
                                      double mass) {
    return (*substance.material ? expect_sound_rough_rubble : expect_sound_rubble)(scene, thing,
                                                                                   mass);
}

#endif
