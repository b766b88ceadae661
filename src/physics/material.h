/* Physics materials, shared by counting references. */
#ifndef BRZ_PHYSICS_MATERIAL_H
#define BRZ_PHYSICS_MATERIAL_H

#include "base/array.h"
#include "base/def.h"

#include <brisance/material.h>

typedef struct Physics Physics;

enum { PRESET_COUNT = BRZ_PRESET_REINFORCED_CONCRETE + 1 };

/* A snapshot knows a material by its id, so presets that came after the first release take none of
 * those that count up. Theirs are this plus their number. */
#define LATE_PRESET_IDS ((uint64_t)1 << 48)

static inline bool is_preset_id(uint64_t id) {
    return id <= BRZ_PRESET_RUBBER + 1 || id >= LATE_PRESET_IDS;
}

typedef struct Material {
    brz_material_def def; /* its strings are never null, and last as long as the world */
    uint64_t handle;      /* lives as long as the material */
    uint64_t id;          /* counts up in the order of creation */
    uint32_t references;
    uint32_t edits;  /* grows by one with each edit that changes something */
    bool user_owned; /* one of the references is the user's */
} Material;

typedef struct Materials {
    ARRAY(Material *) all; /* in the order of creation, the presets first */
    ARRAY(char *) names;
    uint64_t ids_taken;
    bool has_new_density;
} Materials;

extern const DefType brz_material_def_type;

/* As a new world has it. */
brz_material_def brz_preset_def(brz_preset preset);

/* Checks the def, and gives the caller one reference. */
brz_status brz_create_material(Physics *physics, const brz_material_def *def, Material **material);
brz_status brz_edit_material(Physics *physics, Material *material, const brz_material_def *def);

/* Safe on null. */
static inline Material *retain_material(Material *material) {
    if (material) {
        material->references++;
    }
    return material;
}

/* Safe on null. */
void brz_release_material(Physics *physics, Material *material);

/* These four lend: retain what you keep. */
Material *brz_preset_material(Physics *physics, brz_preset preset);
Material *brz_default_material(Physics *physics);
/* The newest material whose surface has this name, or null. Letter case does not count, and space,
 * hyphen and underscore are alike. */
Material *brz_find_material(Physics *physics, const char *surface);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
Material *brz_resolve_material(Physics *physics, brz_material handle, const char *argument);
/* The same, but a null handle gives a null material. */
brz_status brz_resolve_optional_material(Physics *physics, brz_material handle,
                                         const char *argument, Material **material);

/* If a density was edited, calls every BodyRole.reweigh. Runs in every substep. */
void brz_update_materials(Physics *physics);

brz_status brz_init_materials(Physics *physics);
void brz_free_materials(Physics *physics);

#endif
