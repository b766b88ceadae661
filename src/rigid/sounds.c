/* Turns what debris does into the events that a game makes sounds of. */
#include "rigid/sounds.h"

#include "physics/records.h"
#include "rigid/embody.h"

static const Rigid *rigid_at(const Stage *stage, const Body *body, uint32_t tag) {
    const Rigid *own = body ? brz_rigid_of_body(body) : NULL;
    if (own || !body || !body->role || !body->role->subject) {
        return own;
    }
    return brz_handle_find(stage->context, &brz_rigid_kind, body->role->subject(body, tag));
}

static const char *surface_at(const Stage *stage, const Body *body, uint32_t tag) {
    const Rigid *rigid = rigid_at(stage, body, tag);
    const Material *material = rigid  ? rigid->settings->material
                               : body ? brz_part_material(body, tag)
                                      : NULL;
    return material ? material->def.surface : "";
}

static brz_event sound_of(const Stage *stage, const Body *piece, uint32_t tag,
                          brz_event_kind kind) {
    const Rigid *rigid = rigid_at(stage, piece, tag);
    brz_event event = rigid ? event_about(rigid, kind, BRZ_CAUSE_NONE) : (brz_event){.kind = kind};
    event.name = surface_at(stage, piece, tag);
    event.other_name = "";
    event.mass = (float)piece->seen.mass;
    return event;
}

/* Of two pieces, the lighter is the subject. */
static void hear_impact(void *user, const Touch *touch) {
    Stage *stage = user;
    Body *const *bodies = touch->bodies;
    bool is_piece[2] = {bodies[0] && bodies[0]->is_debris, bodies[1] && bodies[1]->is_debris};
    int side = !is_piece[0] || (is_piece[1] && bodies[1]->seen.mass < bodies[0]->seen.mass);
    const Body *piece = bodies[side], *other = bodies[!side];
    if (!piece) {
        return;
    }
    brz_event event =
        sound_of(stage, piece, tag_of_leaf(piece, touch->leaves[side]), BRZ_EVENT_IMPACT);
    event.cause = BRZ_CAUSE_COLLISION;
    event.other.bits = other ? other->handle : 0;
    event.other_native = touch->natives[!side];
    event.other_name =
        surface_at(stage, other, other ? tag_of_leaf(other, touch->leaves[!side]) : 0);
    event.point = touch->points[side];
    event.normal = v3_scale(touch->normal, side ? -1 : 1);
    event.speed = (float)touch->speed;
    double reduced = 1 / (1 / piece->seen.mass + 1 / brz_mass_in_touch(touch, !side));
    event.strength = (float)(reduced * touch->speed * touch->speed / 2);
    brz_note_sound(stage, event);
}

static void hear_rest(void *user, Body *piece, bool is_frozen) {
    Stage *stage = user;
    brz_event_kind kind = is_frozen ? BRZ_EVENT_REST : BRZ_EVENT_WAKE;
    if (is_wanted(&stage->reports, kind)) {
        brz_event event = sound_of(stage, piece, tag_of_leaf(piece, 0), kind);
        event.point = event.low = event.high = brz_read_body_pose(stage->physics, piece).position;
        brz_note_sound(stage, event);
    }
}

void brz_listen_to_debris(Stage *stage) {
    if (stage->physics) {
        stage->physics->debris.listener = (DebrisListener){
            .impact = is_wanted(&stage->reports, BRZ_EVENT_IMPACT) ? hear_impact : NULL,
            .rest = hear_rest,
            .user = stage,
            .least_speed = stage->reports.def.min_speed};
    }
}
