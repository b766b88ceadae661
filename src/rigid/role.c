/* What a Rigid hears from its body. Each Rigid listens only for what it needs, since a heap of
 * pieces has thousands of contacts. */
#include "rigid/internal.h"
#include "rigid/local/internal.h"
#include "rigid/mixture.h"
#include "rigid/strain.h"

static bool breaks_at_a_touch(const Rigid *rigid) {
    return brz_is_breakable(rigid) &&
           def_of(rigid)->solidity * stage_of(rigid)->rigids->limits.solidity == 0;
}

static bool judge(const Contact *contact) {
    return brz_judge_rigid(contact->body->owner, contact);
}

static brz_status yield(const Contact *contact, Yield *given) {
    return brz_yield_rigid(contact->body->owner, contact, given);
}

static uint64_t family(Body *body) {
    const Rigid *rigid = body->owner;
    while (rigid->parent) {
        rigid = rigid->parent;
    }
    return rigid->handle != 0 ? rigid->handle : body->handle;
}

static void touched(const Contact *contact) {
    Rigid *rigid = contact->body->owner;

    if (rigid->phase == BRZ_RIGID_WHOLE && rigid->simulation == BRZ_SIMULATION_SLEEPING) {
        brz_warn_about(rigid, brz_activate_rigid(rigid, BRZ_CAUSE_COLLISION));
    }
    if (rigid->phase == BRZ_RIGID_WHOLE && breaks_at_a_touch(rigid)) {
        brz_break_at_touch(rigid, contact);
    }
}

static void pressed(Body *body, Body *other, uint32_t tag, Vec3 point, Vec3 impulse) {
    (void)tag;
    Rigid *rigid = body->owner;
    if (!rigid->body) {
        return; /* a wheel was on it before it broke */
    }
    brz_warn_about(rigid, brz_stands_locally(rigid)
                              ? brz_press_locally(rigid, other, point, impulse)
                              : brz_press_rigid(rigid, other, point, impulse));
}

static brz_status hit(Body *body, const Hit *given) {
    return brz_hit_rigid(body->owner, given);
}

static void lost(Body *body) {
    Rigid *rigid = body->owner;
    if (rigid->visual.body == body) {
        brz_attach_visual(stage_of(rigid), &rigid->visual, NULL);
    }
    if (body == brz_any_body_of(rigid) && (!adoption_of(rigid) || !rigid->body)) {
        rigid->body = NULL;
        if (rigid->extras) {
            rigid->extras->parked = NULL;
        }
    }
    (void)brz_command_rigid(rigid, COMMAND_DESTRUCTION, BRZ_CAUSE_CALL);
}

static void reweigh(Body *body) {
    Rigid *rigid = body->owner;
    /* What stands carved is several meshes, and is weighed anew by its next hit. */
    if (rigid->mean_density > 0 && rigid->visual.mesh &&
        (rigid->demolition != BRZ_DEMOLITION_LOCAL ||
         rigid->simulation == BRZ_SIMULATION_DYNAMIC)) {
        brz_warn_about(rigid, brz_update_mean_density(rigid));
    }
    if (rigid->body && rigid->phase != BRZ_RIGID_INERT && rigid->own_mass == 0 &&
        brz_motion_of_rigid(rigid) == MOTION_DYNAMIC && brz_weight_of_rigid(rigid) > 0 &&
        brz_read_body(stage_of(rigid)->physics, body).mass != brz_weight_of_rigid(rigid)) {
        brz_apply_motion(rigid);
    }
}

static double volume(const Body *body) {
    return ((const Rigid *)body->owner)->volume;
}

static bool is_flying(const Body *body) {
    return brz_is_flying_chip(body->owner);
}

static const BodyRole quiet_role = {.family = family,
                                    .hit = hit,
                                    .lost = lost,
                                    .reweigh = reweigh,
                                    .volume = volume,
                                    .is_flying_out = is_flying};
static const BodyRole judging_role = {.judge = judge,
                                      .yield = yield,
                                      .family = family,
                                      .hit = hit,
                                      .lost = lost,
                                      .reweigh = reweigh,
                                      .volume = volume,
                                      .is_flying_out = is_flying};
static const BodyRole watchful_role = {.judge = judge,
                                       .yield = yield,
                                       .family = family,
                                       .touched = touched,
                                       .hit = hit,
                                       .lost = lost,
                                       .reweigh = reweigh,
                                       .volume = volume,
                                       .is_flying_out = is_flying};
static const BodyRole stressed_role = {.judge = judge,
                                       .yield = yield,
                                       .family = family,
                                       .touched = touched,
                                       .pressed = pressed,
                                       .hit = hit,
                                       .lost = lost,
                                       .reweigh = reweigh,
                                       .volume = volume,
                                       .is_flying_out = is_flying};

void brz_refresh_role(Rigid *rigid) {
    if (!rigid->body) {
        return;
    }
    if (rigid->settings->has_stress && brz_is_breakable(rigid)) {
        rigid->body->role = &stressed_role;
    } else if (rigid->simulation == BRZ_SIMULATION_SLEEPING || breaks_at_a_touch(rigid)) {
        rigid->body->role = &watchful_role;
    } else if (brz_is_breakable(rigid) || (def_of(rigid)->collect_damage && !rigid->is_piece)) {
        rigid->body->role = &judging_role;
    } else {
        rigid->body->role = &quiet_role;
    }
    for (uint32_t i = 0; local_of(rigid) && i < local_of(rigid)->annexes.count; i++) {
        const Annex *annex = local_of(rigid)->annexes.items[i];
        if (annex && annex->body) {
            annex->body->role = rigid->body->role;
        }
    }
}

Rigid *brz_rigid_of_body(const Body *body) {
    return body->role && body->role->hit == hit ? body->owner : NULL;
}
