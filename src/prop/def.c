#include "prop/def.h"

#include "base/def.h"

static const brz_prop_def defaults = {.pose.rotation.w = 1,
                                      .scale = 1,
                                      .health = 100,
                                      .call_multiplier = 1,
                                      .gun_multiplier = 1,
                                      .bomb_multiplier = 1,
                                      .collision_multiplier = 1,
                                      .blade_multiplier = 1,
                                      .lifetime = 10,
                                      .surface_effects = 1,
                                      .explosion_damage = 200,
                                      .explosion_impulse = 500};

#define AMOUNT(name) FIELD(brz_prop_def, name, FLOAT, 0, HUGE_VALUE)

static const DefField fields[] = {
    FIELD_ANY(brz_prop_def, key, UINT64),
    FIELD_ANY(brz_prop_def, seed, UINT64),
    FIELD_ANY(brz_prop_def, group, BITS),
    FIELD_ANY(brz_prop_def, mask, BITS),
    FIELD_ANY(brz_prop_def, pose, POSE),
    FIELD(brz_prop_def, dead_model_count, UINT, 0, MAX_PROP_PIECES),
    FIELD(brz_prop_def, scale, FLOAT, 1e-6, 1e6),
    FIELD(brz_prop_def, motion, UINT, 0, BRZ_MOTION_STATIC),
    AMOUNT(blade_multiplier),
    FIELD_ANY(brz_prop_def, all_entities, BOOL),
    FIELD_ANY(brz_prop_def, surface_effects, BOOL),
    AMOUNT(mass),
    AMOUNT(health),
    AMOUNT(threshold),
    AMOUNT(call_multiplier),
    AMOUNT(gun_multiplier),
    AMOUNT(bomb_multiplier),
    AMOUNT(collision_multiplier),
    AMOUNT(lifetime),
    AMOUNT(outward_impulse),
    AMOUNT(explosion_radius),
    AMOUNT(explosion_inner_radius),
    AMOUNT(explosion_damage),
    AMOUNT(explosion_impulse),
    AMOUNT(explosion_delay),
};
const DefType brz_prop_def_type = DEF_TYPE(brz_prop_def, defaults, fields);

void brz_prop_def_init(brz_prop_def *def, size_t size) {
    brz_def_fill(&brz_prop_def_type, def, size);
}

brz_status brz_read_prop_def(Context *context, const brz_prop_def *given, brz_prop_def *def,
                             Model ***models) {
    TRY(brz_def_read(context, &brz_prop_def_type, given, def));
    if (def->explosion_inner_radius > def->explosion_radius) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_prop_def.explosion_inner_radius (%g) is more than explosion_radius (%g)",
                    def->explosion_inner_radius, def->explosion_radius);
    }
    if (def->dead_model_count > 0 && !def->dead_models) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_prop_def.dead_models is null, but dead_model_count is %u",
                    def->dead_model_count);
    }
    Model **found = NEW_ARRAY(context, Model *, 1 + def->dead_model_count);
    if (!found) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i <= def->dead_model_count; i++) {
        found[i] = i == 0 ? brz_resolve_model(context, def->model, "brz_prop_def.model")
                          : brz_resolve_model(context, def->dead_models[i - 1],
                                              "an entry of brz_prop_def.dead_models");
        if (!found[i]) {
            brz_free(context, found);
            return BRZ_ERROR_HANDLE;
        }
    }
    *models = found;
    return BRZ_OK;
}
