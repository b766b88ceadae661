/* The defaults and the ranges of the vehicle's defs. */
#include "vehicle/vehicle.h"

#include "base/def.h"

/* clang-format off */
#define IDENTITY {.rotation = {0, 0, 0, 1}}
#define FLAG(Def, name) FIELD(Def, name, BOOL, 0, 1)
#define AMOUNT(Def, name) FIELD(Def, name, FLOAT, 0, HUGE_VALUE)
#define POSITIVE(Def, name) FIELD(Def, name, FLOAT, TINY, HUGE_VALUE)
/* clang-format on */

static const brz_vehicle_damage_def damage_defaults = {
    .use_damage = 1,
    .use_dents = 1,
    .use_wheels = 1,
    .use_lights = 1,
    .use_parts = 1,

    .min_speed = 5,
    .strength_factor = 0.5F,
    .reference_mass = 1000,
    .min_mass_factor = 0.5F,
    .min_strength = 0.5F,
    .max_strength = 10,
    .hit_factor = 0.1F,
    .dent_radius = 0.75F,
    .dent_multiplier = 1,
    .max_dent = 0.5F,
    .dent_time = 0.25F,
    .wheel_reach = 1,
    .wheel_multiplier = 1,
    .max_wheel_shift = 0.5F,
    .wheel_toe = 0.3F,
    .wheel_detachment = 1,
    .wheel_mass = 20,
    .deflated_size = 0.8F,
    .deflated_grip = 0.4F,
    .repair_time = 1,
    .reattach = 1,
};
static const DefField damage_fields[] = {
    FLAG(brz_vehicle_damage_def, use_damage),
    FLAG(brz_vehicle_damage_def, use_dents),
    FLAG(brz_vehicle_damage_def, use_wheels),
    FLAG(brz_vehicle_damage_def, use_lights),
    FLAG(brz_vehicle_damage_def, use_parts),
    FIELD_ANY(brz_vehicle_damage_def, mask, BITS),
    AMOUNT(brz_vehicle_damage_def, min_speed),
    AMOUNT(brz_vehicle_damage_def, strength_factor),
    POSITIVE(brz_vehicle_damage_def, reference_mass),
    AMOUNT(brz_vehicle_damage_def, min_mass_factor),
    AMOUNT(brz_vehicle_damage_def, min_strength),
    FIELD(brz_vehicle_damage_def, max_strength, FLOAT, 0, 1e6),
    AMOUNT(brz_vehicle_damage_def, hit_factor),
    FIELD(brz_vehicle_damage_def, dent_mode, UINT, 0, BRZ_DENT_ACCURATE),
    FIELD(brz_vehicle_damage_def, dent_direction, UINT, 0, BRZ_DENT_ALONG_IMPACT),
    POSITIVE(brz_vehicle_damage_def, dent_radius),
    FIELD(brz_vehicle_damage_def, dent_multiplier, FLOAT, 0, 1e6),
    AMOUNT(brz_vehicle_damage_def, max_dent),
    FIELD(brz_vehicle_damage_def, dent_crumple, FLOAT, 0, 1),
    AMOUNT(brz_vehicle_damage_def, dent_time),
    AMOUNT(brz_vehicle_damage_def, subdivision),
    FLAG(brz_vehicle_damage_def, dent_collider),
    AMOUNT(brz_vehicle_damage_def, wheel_reach),
    FIELD(brz_vehicle_damage_def, wheel_multiplier, FLOAT, 0, 1e6),
    AMOUNT(brz_vehicle_damage_def, max_wheel_shift),
    AMOUNT(brz_vehicle_damage_def, wheel_toe),
    FLAG(brz_vehicle_damage_def, wheel_detachment),
    POSITIVE(brz_vehicle_damage_def, wheel_mass),
    FIELD(brz_vehicle_damage_def, deflated_size, FLOAT, 0.1, 1),
    FIELD(brz_vehicle_damage_def, deflated_grip, FLOAT, 0, 1),
    AMOUNT(brz_vehicle_damage_def, repair_time),
    FLAG(brz_vehicle_damage_def, reattach),
};
const DefType brz_vehicle_damage_def_type =
    DEF_TYPE(brz_vehicle_damage_def, damage_defaults, damage_fields);

static const brz_vehicle_def vehicle_defaults = {
    .pose = IDENTITY, .up = {0, 1, 0}, .scale = 1, .mass = 1500, .auto_install = 1};
static const DefField vehicle_fields[] = {
    FIELD_ANY(brz_vehicle_def, pose, POSE),    FIELD_ANY(brz_vehicle_def, up, VEC3),
    FIELD_ANY(brz_vehicle_def, forward, VEC3), POSITIVE(brz_vehicle_def, scale),
    POSITIVE(brz_vehicle_def, mass),           FLAG(brz_vehicle_def, auto_install),
};
static const DefType vehicle_type = DEF_TYPE(brz_vehicle_def, vehicle_defaults, vehicle_fields);

static const brz_part_def part_defaults = {
    .pose = IDENTITY,
    .joint_pose = IDENTITY,
    .scale = {1, 1, 1},
    .mass = 35,
    .lock_at_start = 1,
    .breakable = 1,
    .strength = 100,
    .loose_point = 65,
    .radius = 1,
    .multiplier = 1,
    .deactivate_after = 5,
};
static const DefField part_fields[] = {
    FIELD_ANY(brz_part_def, pose, POSE),
    FIELD_ANY(brz_part_def, joint_pose, POSE),
    FIELD_ANY(brz_part_def, scale, VEC3),
    FIELD_ANY(brz_part_def, centre, VEC3),
    POSITIVE(brz_part_def, mass),
    FIELD_ANY(brz_part_def, linear_low, VEC3),
    FIELD_ANY(brz_part_def, linear_high, VEC3),
    FIELD_ANY(brz_part_def, angular_low, VEC3),
    FIELD_ANY(brz_part_def, angular_high, VEC3),
    FIELD_ANY(brz_part_def, torque, VEC3),
    FLAG(brz_part_def, lock_at_start),
    FLAG(brz_part_def, breakable),
    AMOUNT(brz_part_def, strength),
    AMOUNT(brz_part_def, loose_point),
    AMOUNT(brz_part_def, detach_point),
    AMOUNT(brz_part_def, radius),
    AMOUNT(brz_part_def, multiplier),
    AMOUNT(brz_part_def, deactivate_after),
};
const DefType brz_part_def_type = DEF_TYPE(brz_part_def, part_defaults, part_fields);

static const brz_light_def light_defaults = {
    .pose = IDENTITY,
    .scale = {1, 1, 1},
    .broken_material = BRZ_MATERIAL_KEEP,
    .breakable = 1,
    .strength = 100,
    .break_point = 35,
    .radius = 0.5F,
    .multiplier = 1,
};
static const DefField light_fields[] = {
    FIELD_ANY(brz_light_def, pose, POSE), FIELD_ANY(brz_light_def, scale, VEC3),
    FLAG(brz_light_def, breakable),       AMOUNT(brz_light_def, strength),
    AMOUNT(brz_light_def, break_point),   AMOUNT(brz_light_def, radius),
    AMOUNT(brz_light_def, multiplier),    FIELD_ANY(brz_light_def, broken_material, BITS),
};
const DefType brz_light_def_type = DEF_TYPE(brz_light_def, light_defaults, light_fields);

static const brz_panel_def panel_defaults = {.pose = IDENTITY, .scale = {1, 1, 1}};
static const DefField panel_fields[] = {
    FIELD_ANY(brz_panel_def, pose, POSE),
    FIELD_ANY(brz_panel_def, scale, VEC3),
};
static const DefType panel_type = DEF_TYPE(brz_panel_def, panel_defaults, panel_fields);

static const brz_wheel_def wheel_defaults = {.pose = IDENTITY, .scale = {1, 1, 1}};
static const DefField wheel_fields[] = {
    FIELD_ANY(brz_wheel_def, pose, POSE),
    FIELD_ANY(brz_wheel_def, scale, VEC3),
    AMOUNT(brz_wheel_def, radius),
};
static const DefType wheel_type = DEF_TYPE(brz_wheel_def, wheel_defaults, wheel_fields);

void brz_vehicle_damage_def_init(brz_vehicle_damage_def *def, size_t size) {
    brz_def_fill(&brz_vehicle_damage_def_type, def, size);
}

void brz_vehicle_def_init(brz_vehicle_def *def, size_t size) {
    brz_def_fill(&vehicle_type, def, size);
}

void brz_part_def_init(brz_part_def *def, size_t size) {
    brz_def_fill(&brz_part_def_type, def, size);
}

void brz_light_def_init(brz_light_def *def, size_t size) {
    brz_def_fill(&brz_light_def_type, def, size);
}

void brz_panel_def_init(brz_panel_def *def, size_t size) {
    brz_def_fill(&panel_type, def, size);
}

void brz_wheel_def_init(brz_wheel_def *def, size_t size) {
    brz_def_fill(&wheel_type, def, size);
}

static brz_status check_scale(Context *context, const DefType *type, brz_vec3 scale) {
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(v3_at(v3_widen(scale), axis)) < TINY) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "%s.scale.%c is 0", type->name, "xyz"[axis]);
        }
    }
    return BRZ_OK;
}

/* Fails the enclosing function unless one field stands in this relation to another. */
#define REQUIRE_ORDER(type, def, first, relation, words, second)                                   \
    do {                                                                                           \
        if (!((def)->first relation(def)->second)) {                                               \
            return FAIL(context, BRZ_ERROR_ARGUMENT, "%s.%s (%g) must be %s %s (%g)", (type).name, \
                        #first, (double)(def)->first, words, #second, (double)(def)->second);      \
        }                                                                                          \
    } while (0)

brz_status brz_read_damage_def(Context *context, const brz_vehicle_damage_def *given,
                               brz_vehicle_damage_def *def) {
    TRY(brz_def_read_optional(context, &brz_vehicle_damage_def_type, given, def));
    REQUIRE_ORDER(brz_vehicle_damage_def_type, def, max_strength, >=, "no less than", min_strength);
    return BRZ_OK;
}

static bool lies_along_an_axis(brz_vec3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) == 1;
}

brz_status brz_read_vehicle_def(Context *context, const brz_vehicle_def *given,
                                brz_vehicle_def *def) {
    TRY(brz_def_read(context, &vehicle_type, given, def));
    if (!def->chassis.bits && !def->model.bits) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_vehicle_def needs a chassis, a model or both");
    }
    if (!lies_along_an_axis(def->up)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_vehicle_def.up must lie along one axis");
    }
    Vec3 forward = v3_widen(def->forward);
    if (v3_length(forward) > 0 &&
        (!lies_along_an_axis(def->forward) || v3_dot(forward, v3_widen(def->up)) != 0)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_vehicle_def.forward must lie along one axis, and not that of up");
    }
    return BRZ_OK;
}

static brz_status refuse_template(Context *context, const DefType *type) {
    return FAIL(context, BRZ_ERROR_ARGUMENT,
                "a %s that auto install starts from must name no mesh and nothing to be on",
                type->name);
}

brz_status brz_read_part_def(Context *context, const brz_part_def *given, bool is_template,
                             brz_part_def *def) {
    TRY((is_template ? brz_def_read_optional : brz_def_read)(context, &brz_part_def_type, given,
                                                             def));
    if (is_template && (def->carrier.bits || def->mesh.bits || def->collider.bits)) {
        return refuse_template(context, &brz_part_def_type);
    }
    REQUIRE_ORDER(brz_part_def_type, def, loose_point, >=, "no less than", detach_point);
    REQUIRE_ORDER(brz_part_def_type, def, strength, >, "more than", detach_point);
    REQUIRE_ORDER(brz_part_def_type, def, strength, >=, "no less than", loose_point);
    return check_scale(context, &brz_part_def_type, def->scale);
}

brz_status brz_read_light_def(Context *context, const brz_light_def *given, bool is_template,
                              brz_light_def *def) {
    TRY((is_template ? brz_def_read_optional : brz_def_read)(context, &brz_light_def_type, given,
                                                             def));
    if (is_template && (def->mesh.bits || def->part.bits)) {
        return refuse_template(context, &brz_light_def_type);
    }
    if (!is_template && def->shatter && !def->mesh.bits) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "brz_light_def.shatter needs a mesh");
    }
    REQUIRE_ORDER(brz_light_def_type, def, strength, >, "more than", break_point);
    return check_scale(context, &brz_light_def_type, def->scale);
}

brz_status brz_read_panel_def(Context *context, const brz_panel_def *given, brz_panel_def *def) {
    TRY(brz_def_read(context, &panel_type, given, def));
    return check_scale(context, &panel_type, def->scale);
}

brz_status brz_read_wheel_def(Context *context, const brz_wheel_def *given, brz_wheel_def *def) {
    TRY(brz_def_read(context, &wheel_type, given, def));
    return check_scale(context, &wheel_type, def->scale);
}

brz_status brz_check_collider_setting(Context *context, const brz_vehicle_damage_def *damage,
                                      bool owns_chassis) {
    if (damage->dent_collider && !owns_chassis) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "brz_vehicle_damage_def.dent_collider needs a chassis that was made from the "
                    "model: the shape of a chassis that was given is not ours to change");
    }
    return BRZ_OK;
}
