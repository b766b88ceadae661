#include "physics/material.h"

#include "base/def.h"
#include "physics/records.h"

#include <string.h>

#define MATERIAL(name, mass, slide, bounce, speed, tough, tension, compression, shear, like,       \
                 rough)                                                                            \
    {                                                                                              \
        .surface = (name), .breakage_effect = "", .destroy_effect = "", .density = (mass),         \
        .friction = (slide), .restitution = (bounce), .breakable = (speed) > 0,                    \
        .break_speed = (speed), .toughness = (tough), .tension_strength = (tension)*1e6F,          \
        .compression_strength = (compression)*1e6F, .shear_strength = (shear)*1e6F,                \
        .breaks_like = BRZ_BREAKAGE_##like, .break_roughness = (rough)                             \
    }

/* Strengths are in MPa here. A break speed of 0 marks what does not break. */
static const brz_material_def presets[PRESET_COUNT] = {
    [BRZ_PRESET_CONCRETE] = MATERIAL("concrete", 2400, 0.8F, 0.1F, 7, 120, 3, 30, 5, RUBBLE, 0.7F),
    [BRZ_PRESET_HEAVY_METAL] =
        MATERIAL("heavy metal", 7850, 0.6F, 0.15F, 0, 0, 400, 400, 240, CLEAN, 0),
    [BRZ_PRESET_LIGHT_METAL] =
        MATERIAL("light metal", 2700, 0.6F, 0.15F, 0, 0, 200, 200, 120, CLEAN, 0),
    [BRZ_PRESET_DENSE_ROCK] =
        MATERIAL("dense rock", 2700, 0.85F, 0.15F, 10, 150, 10, 150, 20, RUBBLE, 0.6F),
    [BRZ_PRESET_POROUS_ROCK] =
        MATERIAL("porous rock", 2000, 0.85F, 0.15F, 5, 50, 3, 40, 6, RUBBLE, 1),
    [BRZ_PRESET_BRICK] = MATERIAL("brick", 1900, 0.75F, 0.1F, 5, 40, 0.3F, 10, 0.5F, COURSES, 0.5F),
    [BRZ_PRESET_GLASS] = MATERIAL("glass", 2500, 0.5F, 0.2F, 2.5F, 8, 40, 1000, 30, RAYS, 0),
    [BRZ_PRESET_ICE] = MATERIAL("ice", 917, 0.05F, 0.05F, 2, 2, 1, 5, 1, CLEAN, 0),
    [BRZ_PRESET_WOOD] = MATERIAL("wood", 600, 0.6F, 0.25F, 8, 400, 40, 30, 6, SPLINTERS, 0.8F),
    [BRZ_PRESET_RUBBER] = MATERIAL("rubber", 1100, 0.95F, 0.85F, 0, 0, 15, 15, 10, CLEAN, 0),
    [BRZ_PRESET_REINFORCED_CONCRETE] =
        MATERIAL("reinforced concrete", 2500, 0.8F, 0.1F, 8, 600, 5, 35, 5, RUBBLE, 0.7F),
};

static const struct {
    float turn, stretch, bar_spacing;
} ductility[PRESET_COUNT] = {[BRZ_PRESET_HEAVY_METAL] = {1.5F, 0.1F, 0},
                             [BRZ_PRESET_LIGHT_METAL] = {1, 0.05F, 0},
                             [BRZ_PRESET_WOOD] = {0.5F, 0.03F, 0},
                             [BRZ_PRESET_REINFORCED_CONCRETE] = {1, 0.1F, 0.3F}};

static const brz_material_def defaults =
    MATERIAL("", 2400, 0.8F, 0.1F, 7, 120, 3, 30, 5, RUBBLE, 0.7F);
static const DefField fields[] = {
    FIELD(brz_material_def, density, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, friction, FLOAT, 0, 10),
    FIELD(brz_material_def, restitution, FLOAT, 0, 1),
    FIELD(brz_material_def, friction_importance, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, restitution_importance, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_material_def, high_priority, BOOL),
    FIELD_ANY(brz_material_def, breakable, BOOL),
    FIELD(brz_material_def, break_speed, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, toughness, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, tension_strength, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, compression_strength, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, shear_strength, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_material_def, breaks_like, UINT, 0, BRZ_BREAKAGE_CLEAN),
    FIELD(brz_material_def, break_roughness, FLOAT, 0, 1),
    FIELD(brz_material_def, ductile_turn, FLOAT, 0, 3),
    FIELD(brz_material_def, ductile_stretch, FLOAT, 0, 10),
    FIELD(brz_material_def, bar_spacing, FLOAT, 0, HUGE_VALUE),
};
const DefType brz_material_def_type = DEF_TYPE(brz_material_def, defaults, fields);
static const HandleKind material_kind = {"material", NULL};

void brz_material_def_init(brz_material_def *def, size_t size) {
    brz_def_fill(&brz_material_def_type, def, size);
}

/* Replaces the name by the world's one copy of it. */
static brz_status intern(Physics *physics, const char **name) {
    Materials *materials = &physics->materials;
    if (!*name || !**name) {
        *name = "";
        return BRZ_OK;
    }
    for (uint32_t i = 0; i < materials->names.count; i++) {
        if (strcmp(materials->names.items[i], *name) == 0) {
            *name = materials->names.items[i];
            return BRZ_OK;
        }
    }
    if (!ARRAY_RESERVE(physics->context, &materials->names, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    char *copy = brz_copy_string(physics->context, *name);
    if (!copy) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&materials->names, copy);
    *name = copy;
    return BRZ_OK;
}

static brz_status read_def(Physics *physics, const brz_material_def *given, brz_material_def *def) {
    TRY(brz_def_read(physics->context, &brz_material_def_type, given, def));
    TRY(intern(physics, &def->surface));
    TRY(intern(physics, &def->breakage_effect));
    return intern(physics, &def->destroy_effect);
}

brz_status brz_create_material(Physics *physics, const brz_material_def *def, Material **material) {
    Context *context = physics->context;
    brz_material_def read;
    TRY(read_def(physics, def, &read));
    Material *made =
        ARRAY_RESERVE(context, &physics->materials.all, 1) ? NEW(context, Material) : NULL;
    if (!made || brz_handle_add(context, &material_kind, made, &made->handle) != BRZ_OK) {
        brz_free(context, made);
        return BRZ_ERROR_MEMORY;
    }
    made->def = read;
    made->id = ++physics->materials.ids_taken;
    made->references = 1;
    ARRAY_APPEND(&physics->materials.all, made);
    *material = made;
    return BRZ_OK;
}

static bool follows_density(Physics *physics, Body *body) {
    return body->weighs_by_density && !body->is_gone && brz_body_is_present(physics, body) &&
           brz_read_body(physics, body).motion == MOTION_DYNAMIC;
}

/* Refuses a density of 0 that would leave a body with no mass. */
static brz_status check_weightless(Physics *physics, Material *material) {
    float density = material->def.density;
    material->def.density = 0;
    brz_status status = BRZ_OK;
    for (uint32_t i = 0; i < physics->bodies.count && status == BRZ_OK; i++) {
        Body *body = physics->bodies.items[i];
        if (!follows_density(physics, body)) {
            continue;
        }
        MassProperties mass = {0};
        status = brz_weigh_body(physics, body, &mass);
        if (status == BRZ_OK && !(mass.mass > 0)) {
            status = FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                          "brz_material_def.density is 0, which leaves a dynamic body no mass");
        }
    }
    material->def.density = density;
    return status;
}

brz_status brz_edit_material(Physics *physics, Material *material, const brz_material_def *def) {
    brz_material_def read;
    TRY(read_def(physics, def, &read));
    if (read.density != material->def.density) {
        if (read.density == 0) {
            TRY(check_weightless(physics, material));
        }
        physics->materials.has_new_density = true;
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and no NaN */
    material->edits += memcmp(&read, &material->def, sizeof read) != 0;
    material->def = read;
    return BRZ_OK;
}

void brz_release_material(Physics *physics, Material *material) {
    if (!material || --material->references > 0) {
        return;
    }
    Materials *materials = &physics->materials;
    uint32_t at = materials->all.count - 1;
    while (materials->all.items[at] != material) {
        at--;
    }
    materials->all.count--;
    memmove(&materials->all.items[at], &materials->all.items[at + 1],
            (materials->all.count - at) * sizeof *materials->all.items);
    brz_handle_remove(physics->context, material->handle);
    brz_free(physics->context, material);
}

Material *brz_preset_material(Physics *physics, brz_preset preset) {
    return physics->materials.all.items[preset];
}

Material *brz_default_material(Physics *physics) {
    return brz_preset_material(physics, BRZ_PRESET_CONCRETE);
}

static int fold(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A' + 'a';
    }
    return letter == '_' || letter == '-' ? ' ' : letter;
}

Material *brz_find_material(Physics *physics, const char *surface) {
    for (uint32_t i = physics->materials.all.count; *surface && i-- > 0;) {
        const char *a = physics->materials.all.items[i]->def.surface;
        const char *b = surface;
        while (*a && fold(*a) == fold(*b)) {
            a++;
            b++;
        }
        if (!*a && !*b) {
            return physics->materials.all.items[i];
        }
    }
    return NULL;
}

Material *brz_resolve_material(Physics *physics, brz_material handle, const char *argument) {
    return brz_handle_resolve(physics->context, &material_kind, handle.bits, argument);
}

brz_status brz_resolve_optional_material(Physics *physics, brz_material handle,
                                         const char *argument, Material **material) {
    *material = handle.bits ? brz_resolve_material(physics, handle, argument) : NULL;
    return handle.bits && !*material ? BRZ_ERROR_HANDLE : BRZ_OK;
}

void brz_update_materials(Physics *physics) {
    Materials *materials = &physics->materials;
    if (!materials->has_new_density) {
        return;
    }
    materials->has_new_density = false;
    brz_begin_batch(physics);
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[i];
        if (follows_density(physics, body)) {
            (void)brz_apply_density(physics, body); /* short of memory, it keeps its mass */
        }
        if (body->role && body->role->reweigh) {
            body->role->reweigh(body);
        }
    }
    brz_end_batch(physics);
}

brz_material_def brz_preset_def(brz_preset preset) {
    brz_material_def def = presets[preset];
    def.stamp = brz_material_def_default().stamp;
    def.ductile_turn = ductility[preset].turn;
    def.ductile_stretch = ductility[preset].stretch;
    def.bar_spacing = ductility[preset].bar_spacing;
    return def;
}

brz_status brz_init_materials(Physics *physics) {
    for (int i = 0; i < PRESET_COUNT; i++) {
        brz_material_def def = brz_preset_def((brz_preset)i);
        Material *material = NULL;
        TRY(brz_create_material(physics, &def, &material));
        if (i > BRZ_PRESET_RUBBER) {
            physics->materials.ids_taken--;
            material->id = LATE_PRESET_IDS + (uint64_t)i;
        }
    }
    return BRZ_OK;
}

void brz_free_materials(Physics *physics) {
    Materials *materials = &physics->materials;
    for (uint32_t i = 0; i < materials->all.count; i++) {
        brz_handle_remove(physics->context, materials->all.items[i]->handle);
        brz_free(physics->context, materials->all.items[i]);
    }
    for (uint32_t i = 0; i < materials->names.count; i++) {
        brz_free(physics->context, materials->names.items[i]);
    }
    ARRAY_FREE(physics->context, &materials->all);
    ARRAY_FREE(physics->context, &materials->names);
}
