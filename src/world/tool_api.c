/* Guns, bombs and blades. */
#include "trigger/blade.h"
#include "trigger/bomb.h"
#include "trigger/gun.h"
#include "world/world.h"

static brz_status check_optional_body(brz_world *world, brz_body body, const char *name) {
    return body.bits == 0 || brz_resolve_body(world->physics, body, name) ? BRZ_OK
                                                                          : BRZ_ERROR_HANDLE;
}

static void *resolve(brz_world *world, const HandleKind *kind, uint64_t bits) {
    return brz_handle_resolve(&world->context, kind, bits, kind->name);
}

static brz_status destroy_tool(brz_world *world, ComponentId id, const HandleKind *kind,
                               uint64_t bits) {
    REQUIRE_WORLD(world);
    Tool *tool = resolve(world, kind, bits);
    if (!tool) {
        return BRZ_ERROR_HANDLE;
    }
    brz_remove_tool(world->components[id].state, tool);
    return BRZ_OK;
}

void brz_gun_def_init(brz_gun_def *def, size_t size) {
    brz_def_fill(&brz_gun_def_type, def, size);
}

brz_status brz_gun_create(brz_world *world, const brz_gun_def *def, brz_gun *gun) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, gun);
    Gun made = {0};
    TRY(brz_def_read_optional(&world->context, &brz_gun_def_type, def, &made.def));
    TRY(check_optional_body(world, made.def.ignored, "brz_gun_def.ignored"));
    made.random = random_from(made.def.seed);
    Tools *guns = brz_use_component(world, COMPONENT_GUNS, &brz_gun_component);
    return !guns ? BRZ_ERROR_MEMORY
                 : brz_add_tool(guns, &brz_gun_kind, &made.tool, sizeof made, made.def.key,
                                &gun->bits);
}

brz_status brz_gun_destroy(brz_world *world, brz_gun gun) {
    return destroy_tool(world, COMPONENT_GUNS, &brz_gun_kind, gun.bits);
}

brz_status brz_gun_aim(brz_world *world, brz_gun gun, brz_dvec3 origin, brz_dvec3 direction) {
    REQUIRE_WORLD(world);
    Gun *found = resolve(world, &brz_gun_kind, gun.bits);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_vector(&world->context, "origin", origin));
    TRY(brz_check_direction(&world->context, "direction", direction));
    found->origin = origin;
    found->direction = v3_normalize(direction);
    return BRZ_OK;
}

brz_status brz_gun_fire_sized(brz_world *world, brz_gun gun, brz_dvec3 origin, brz_dvec3 direction,
                              brz_shot *shot, size_t size) {
    TRY(brz_gun_aim(world, gun, origin, direction));
    brz_shot result;
    TRY(brz_fire_gun(world->components[COMPONENT_GUNS].state,
                     resolve(world, &brz_gun_kind, gun.bits), &result));
    if (shot) {
        brz_copy_result(shot, size, &result, sizeof result);
    }
    return BRZ_OK;
}

void brz_bomb_def_init(brz_bomb_def *def, size_t size) {
    brz_def_fill(&brz_bomb_def_type, def, size);
}

brz_status brz_bomb_create(brz_world *world, const brz_bomb_def *def, brz_bomb *bomb) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, bomb);
    Bomb made = {.carrier = pose_identity()};
    TRY(brz_def_read_optional(&world->context, &brz_bomb_def_type, def, &made.def));
    TRY(check_optional_body(world, made.def.body, "brz_bomb_def.body"));
    brz_follow_carrier(&world->stage, &made);
    Tools *bombs = brz_use_component(world, COMPONENT_BOMBS, &brz_bomb_component);
    return !bombs ? BRZ_ERROR_MEMORY
                  : brz_add_tool(bombs, &brz_bomb_kind, &made.tool, sizeof made, made.def.key,
                                 &bomb->bits);
}

brz_status brz_bomb_destroy(brz_world *world, brz_bomb bomb) {
    return destroy_tool(world, COMPONENT_BOMBS, &brz_bomb_kind, bomb.bits);
}

brz_status brz_bomb_set_position(brz_world *world, brz_bomb bomb, brz_dvec3 position) {
    REQUIRE_WORLD(world);
    Bomb *found = resolve(world, &brz_bomb_kind, bomb.bits);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_vector(&world->context, "position", position));
    found->def.position = position;
    return BRZ_OK;
}

brz_status brz_bomb_explode(brz_world *world, brz_bomb bomb) {
    REQUIRE_WORLD(world);
    Bomb *found = resolve(world, &brz_bomb_kind, bomb.bits);
    return found ? brz_light_bomb(world->components[COMPONENT_BOMBS].state, found)
                 : BRZ_ERROR_HANDLE;
}

void brz_blade_def_init(brz_blade_def *def, size_t size) {
    brz_def_fill(&brz_blade_def_type, def, size);
}

brz_status brz_blade_create(brz_world *world, const brz_blade_def *def, brz_blade *blade) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, blade);
    Blade made = {0};
    TRY(brz_def_read_optional(&world->context, &brz_blade_def_type, def, &made.def));
    TRY(brz_check_blade_def(&world->context, &made.def));
    TRY(check_optional_body(world, made.def.body, "brz_blade_def.body"));
    if (!brz_locate_blade(&world->stage, &made, &made.pose)) {
        return FAIL(&world->context, BRZ_ERROR_STATE, "brz_blade_def.body is not in the world");
    }
    Tools *blades = brz_use_component(world, COMPONENT_BLADES, &brz_blade_component);
    return !blades ? BRZ_ERROR_MEMORY
                   : brz_add_tool(blades, &brz_blade_kind, &made.tool, sizeof made, made.def.key,
                                  &blade->bits);
}

brz_status brz_blade_destroy(brz_world *world, brz_blade blade) {
    REQUIRE_WORLD(world);
    Blade *found = resolve(world, &brz_blade_kind, blade.bits);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_remove_blade(world->components[COMPONENT_BLADES].state, found);
    return BRZ_OK;
}

brz_status brz_blade_set_pose(brz_world *world, brz_blade blade, brz_pose pose) {
    REQUIRE_WORLD(world);
    Blade *found = resolve(world, &brz_blade_kind, blade.bits);
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_pose(&world->context, "pose", pose));
    found->def.pose = pose;
    return BRZ_OK;
}
