#include "rigid/inherit.h"

#include "physics/query.h"
#include "physics/records.h"
#include "rigid/internal.h"

/* m above and below a thing's lowest point, within which it stands on something. */
#define FOOTING_DEPTH 0.02

/* These are Bullet's defaults, and a host that has left them has chosen nothing. */
static bool is_unset(Surface surface) {
    return surface.friction == 0.5 && surface.restitution == 0;
}

Legacy brz_legacy_of(const Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    Body *own = brz_any_body_of(rigid);
    Body *source = own ? own : rigid->visual.body;
    if (!source || !brz_body_is_reachable(physics, source)) {
        return (Legacy){.is_known = false};
    }
    Legacy legacy = {true, brz_read_tuning(physics, source), rigid->settings->contact_material};
    if (own && (own->material || !is_unset(legacy.tuning.surface))) {
        legacy.material = own->material;
    }
    /* A body that does not fall has had its gravity taken away by us. */
    const Adoption *adoption = adoption_of(rigid);
    if (rigid->simulation != BRZ_SIMULATION_DYNAMIC ||
        brz_read_body(physics, source).motion != MOTION_DYNAMIC) {
        legacy.tuning.has_own_gravity = adoption && adoption->has_own_gravity;
        legacy.tuning.gravity = adoption ? adoption->gravity : v3(0, 0, 0);
    }
    legacy.tuning.has_own_gravity &= def_of(rigid)->use_gravity != 0;
    return legacy;
}

void brz_inherit(Physics *physics, Body *heir, const Legacy *legacy) {
    if (legacy->is_known) {
        /* A compound has no material of its own, and leaves the surface to its parts. */
        if (heir->material && heir->material != legacy->material) {
            brz_set_body_material(physics, heir, legacy->material);
        }
        brz_tune_body(physics, heir, legacy->tuning);
    }
}

Layer brz_layer_of_pieces(const Rigid *parent) {
    const brz_rigid_def *def = def_of(parent);
    if (def->piece_group != 0) {
        return (Layer){def->piece_group, def->piece_mask};
    }
    while (parent->is_piece && !parent->body && parent->parent) {
        parent = parent->parent;
    }
    if (!parent->body) {
        return brz_layer_of_rigid(parent);
    }
    /* The host may have changed it since. */
    Layer layer = brz_read_body(stage_of(parent)->physics, parent->body).layer;
    return def->group != 0 || parent->is_piece ? layer : dynamic_layer(layer);
}

/* A thin slab under the middle of the box's lowest side. */
static Probe sole_of(Box bounds, Vec3 gravity) {
    Vec3 size = v3(fabs(gravity.x), fabs(gravity.y), fabs(gravity.z));
    int axis = size.x > larger(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    Vec3 down = v3_scale(v3_axis(axis), v3_at(gravity, axis) > 0 ? 1 : -1);
    Vec3 half = v3_scale(box_extent(bounds), 0.5);
    double height = v3_at(half, axis);
    return (Probe){
        .kind = SHAPE_BOX,
        .size = v3_add_scaled(v3_scale(half, 0.9), v3_axis(axis), FOOTING_DEPTH - 0.9 * height),
        .pose = pose_at(v3_add_scaled(box_centre(bounds), down, height))};
}

static brz_status require_footing(Physics *physics, const FoundList *found, Layer layer,
                                  uint64_t family) {
    enum { DEFAULT_GROUP = 1 };
    layer = layer.group != 0 ? layer : (Layer){DEFAULT_GROUP, UINT32_MAX};
    Layer missed = {0, 0};
    bool has_missed = false;
    for (uint32_t i = 0; i < found->count; i++) {
        Body *body = found->items[i].body;
        if (body->is_debris ||
            (body->role && body->role->family && body->role->family(body) == family)) {
            continue;
        }
        missed = brz_effective_layer(body, brz_read_body(physics, body).layer);
        has_missed = true;
        if ((missed.group & layer.mask) && (layer.group & missed.mask)) {
            return BRZ_OK;
        }
    }
    if (!has_missed) {
        return BRZ_OK;
    }
    return FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                "its pieces (group 0x%x, mask 0x%x) will fall through what it stands on (group "
                "0x%x, mask 0x%x): set brz_rigid_def.piece_group and piece_mask so that they meet",
                layer.group, layer.mask, missed.group, missed.mask);
}

void brz_check_footing(Stage *stage, Box bounds, Layer layer, uint64_t family, brz_event subject) {
    Physics *physics = stage->physics;
    /* An engine that cannot say who may meet does not show the host's filters either. */
    if (!physics->backend->may_meet || v3_length(brz_gravity(physics)) == 0 ||
        bounds.low.x > bounds.high.x) {
        return;
    }
    Probe sole = sole_of(bounds, brz_gravity(physics));
    FoundList found = {0};
    brz_status status = brz_probe(physics, &sole, &found);
    brz_warn(stage, status == BRZ_OK ? require_footing(physics, &found, layer, family) : status,
             subject);
    ARRAY_FREE(stage->context, &found);
}

void brz_check_footing_of_rigid(const Rigid *rigid) {
    Stage *stage = stage_of(rigid);
    Body *body = rigid->body;
    if (body && !rigid->is_piece && !rigid->holder) {
        brz_check_footing(stage, brz_body_bounds(stage->physics, body), brz_layer_of_pieces(rigid),
                          body->role->family(body),
                          event_about(rigid, BRZ_EVENT_WARNING, BRZ_CAUSE_NONE));
    }
}
