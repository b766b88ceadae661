/* From the engine's touches to the verdicts and notices of the bodies' roles. */
#include "physics/records.h"

double brz_mass_in_touch(const Touch *touch, int side) {
    const Body *body = touch->bodies[side];
    double mass = body && body->is_made ? body->seen.mass * mass_share(body) : touch->masses[side];
    return mass > 0 ? mass + (body ? body->carried_mass : 0) : INFINITY;
}

/* False if the other body has no record, and there is no memory for one. */
static bool record_other(Physics *physics, Touch *touch, int side) {
    Body **other = &touch->bodies[!side];
    return *other || brz_wrap_body(physics, touch->natives[!side], other) == BRZ_OK;
}

static bool see_from(Physics *physics, Touch *touch, int side, Contact *contact) {
    if (!record_other(physics, touch, side)) {
        return false;
    }
    Body *other = touch->bodies[!side];
    double sign = side ? -1 : 1;
    double inverse_mass = 1 / brz_mass_in_touch(touch, 0) + 1 / brz_mass_in_touch(touch, 1);
    *contact = (Contact){.body = touch->bodies[side],
                         .other = other,
                         .tag = tag_of_leaf(touch->bodies[side], touch->leaves[side]),
                         .other_tag = tag_of_leaf(other, touch->leaves[!side]),
                         .point = touch->points[side],
                         .normal = v3_scale(touch->normal, sign),
                         .depth = touch->depth,
                         .speed = touch->speed,
                         .reduced_mass = inverse_mass > 0 ? 1 / inverse_mass : INFINITY,
                         .restitution = touch->restitution,
                         .pose = touch->poses[side],
                         .other_pose = touch->poses[!side],
                         .impulse = v3_scale(touch->impulse, sign),
                         .is_new = touch->is_new};
    return true;
}

static const BodyRole *role_in(const Physics *physics, const Touch *touch, int side) {
    const BodyRole *role = touch->bodies[side] ? touch->bodies[side]->role : NULL;
    return role && (role->decides_nothing || !physics->only_follows) ? role : NULL;
}

static bool awaits_solver(const BodyRole *role) {
    return role && (role->touched || role->pressed);
}

bool brz_engine_meet(Physics *physics, Touch *touch, PairMemory *memory) {
    touch->is_new = *memory == 0;
    bool passes = false;
    for (int side = 0; side < 2 && touch->speed > RESTING_SPEED; side++) {
        const BodyRole *role = role_in(physics, touch, side);
        Contact contact;
        if (role && role->judge && see_from(physics, touch, side, &contact) &&
            role->judge(&contact)) {
            Passage passage = {contact, {contact.body->handle}, {contact.other->handle}};
            bool is_kept = ARRAY_PUSH(physics->context, &physics->passages, passage);
            passes |= is_kept;
            physics->has_lost_passage |= !is_kept;
        }
    }
    if (passes) {
        touch->bodies[0]->passed_step = touch->bodies[1]->passed_step = physics->step + 1;
    }
    touch->is_wanted =
        awaits_solver(role_in(physics, touch, 0)) || awaits_solver(role_in(physics, touch, 1));
    *memory = physics->debris.owner->note_touch(physics, touch);
    return passes;
}

typedef struct Pressing {
    Touch *touch;
    int side;
} Pressing;

static void press(void *user, const EngineLoad *load) {
    const Pressing *pressing = user;
    int side = pressing->side;
    Body *body = pressing->touch->bodies[side];
    body->role->pressed(body, pressing->touch->bodies[!side], tag_of_leaf(body, load->leaves[side]),
                        load->point, v3_scale(load->impulse, side ? -1 : 1));
}

/* Before any role can change a body, which would take the engine's contacts with it. */
static void report_loads(Physics *physics, Touch *touches, uint32_t count) {
    for (uint32_t i = 0; i < count && physics->backend->list_loads; i++) {
        for (int side = 0; side < 2; side++) {
            const BodyRole *role = role_in(physics, &touches[i], side);
            Pressing pressing = {&touches[i], side};
            if (role && role->pressed && record_other(physics, &touches[i], side)) {
                physics->backend->list_loads(physics->engine, i, press, &pressing);
            }
        }
    }
}

void brz_report_touches(Physics *physics, Touch *touches, uint32_t count) {
    report_loads(physics, touches, count);
    for (uint32_t i = 0; i < count; i++) {
        Touch *touch = &touches[i];
        for (int side = 0; side < 2; side++) {
            const BodyRole *role = role_in(physics, touch, side);
            const Body *other = touch->bodies[!side];
            Contact contact;
            if (role && role->touched && !(other && other->is_gone) &&
                see_from(physics, touch, side, &contact)) {
                role->touched(&contact);
            }
        }
    }
}
