#include "base/def.h"
#include "fracture/breakage.h"
#include "physics/physics.h"
#include "world/world.h"

static brz_material handle_of(const Material *material) {
    brz_material handle = {material ? material->handle : 0};
    return handle;
}

brz_material brz_material_preset(brz_world *world, brz_preset preset) {
    bool exists = world && world->physics && (uint32_t)preset < PRESET_COUNT;
    return handle_of(exists ? brz_preset_material(world->physics, preset) : NULL);
}

brz_material brz_material_find(brz_world *world, const char *surface) {
    bool can_look = world && world->physics && surface;
    return handle_of(can_look ? brz_find_material(world->physics, surface) : NULL);
}

brz_status brz_material_create(brz_world *world, const brz_material_def *def,
                               brz_material *material) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, material);
    Material *made = NULL;
    TRY(brz_create_material(world->physics, def, &made));
    made->user_owned = true;
    *material = handle_of(made);
    return BRZ_OK;
}

static brz_status resolve(brz_world *world, brz_material handle, Material **material) {
    REQUIRE_PHYSICS(world);
    *material = brz_resolve_material(world->physics, handle, "material");
    return *material ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_material_clone(brz_world *world, brz_material material, brz_material *clone) {
    Material *source = NULL;
    TRY(resolve(world, material, &source));
    REQUIRE(&world->context, clone);
    return brz_material_create(world, &source->def, clone);
}

brz_status brz_material_destroy(brz_world *world, brz_material material) {
    Material *found = NULL;
    TRY(resolve(world, material, &found));
    if (!found->user_owned) {
        return FAIL(&world->context, BRZ_ERROR_STATE,
                    "material is not the caller's to destroy: it is a preset, or lent, or was "
                    "destroyed already");
    }
    found->user_owned = false;
    brz_release_material(world->physics, found);
    return BRZ_OK;
}

brz_status brz_material_get_def_sized(brz_world *world, brz_material material,
                                      brz_material_def *def, size_t size) {
    Material *found = NULL;
    TRY(resolve(world, material, &found));
    REQUIRE(&world->context, def);
    brz_material_def copy = found->def;
    copy.stamp.size = (uint32_t)size;
    brz_copy_result(def, size, &copy, sizeof copy);
    return BRZ_OK;
}

brz_status brz_material_get_fracture_def_sized(brz_world *world, brz_material material,
                                               brz_fracture_def *def, size_t size) {
    Material *found = NULL;
    TRY(resolve(world, material, &found));
    REQUIRE(&world->context, def);
    brz_fracture_def suited = brz_fracture_def_default();
    brz_suit_def_to_breakage(&suited, found->def.breaks_like, found->def.break_roughness);
    suited.stamp.size = (uint32_t)size;
    brz_copy_result(def, size, &suited, sizeof suited);
    return BRZ_OK;
}

brz_status brz_material_set_def(brz_world *world, brz_material material,
                                const brz_material_def *def) {
    Material *found = NULL;
    TRY(resolve(world, material, &found));
    return brz_edit_material(world->physics, found, def);
}

brz_status brz_world_update_materials(brz_world *world) {
    REQUIRE_PHYSICS(world);
    brz_update_materials(world->physics);
    return BRZ_OK;
}
