/* What disturbs frozen debris: a hit, a push, or the loss of what it lies on. */
#include "debris/settle.h"
#include "physics/records.h"

/* The bits of a PairMemory. */
enum { PAIR_TOUCHES = 1, PAIR_FIRST_LIES_ON_SECOND = 2, PAIR_SECOND_LIES_ON_FIRST = 4 };

/* A contact holds a body up if its normal rises at least this steeply. */
#define SUPPORTING_SINE 0.05
/* m; a hit thaws no further than this. */
#define MAX_THAW_RADIUS 4.0

static bool is_debris(const Body *body) {
    return body && body->rest.is_listed;
}

/* Whether that side is something other than debris that can move debris. */
static bool is_mover(const Touch *touch, int side) {
    const Body *body = touch->bodies[side];
    return touch->is_awake[side] && !is_debris(body) && !(body && body->is_one_way);
}

typedef struct Reach {
    Physics *physics;
    Vec3 centre;
    double radius;
} Reach;

static void thaw_within(void *user, void *native) {
    const Reach *reach = user;
    Body *body = reach->physics->backend->record_of(reach->physics->engine, native);
    /* A frozen body is at its anchor. */
    if (body && body->rest.is_frozen &&
        v3_distance(body->rest.anchor.position, reach->centre) <
            reach->radius + body->shape->radius) {
        brz_thaw(reach->physics, body);
    }
}

/* To the solver a frozen piece is a wall. So a hit thaws as much debris as would take up its
 * momentum at the wake speed, before the solver runs. */
static void take_hit(Physics *physics, const Touch *touch, int side) {
    const Debris *debris = &physics->debris;
    Body *body = touch->bodies[side];
    double mass = brz_mass_in_touch(touch, side);
    double hitter = smaller(brz_mass_in_touch(touch, !side), 1000 * mass);
    if (touch->speed * hitter <= debris->def.wake_speed * (hitter + mass)) {
        return;
    }
    bool is_over_budget = debris->def.max_awake && debris->awake.count >= debris->def.max_awake;
    if (!is_mover(touch, !side) && (is_over_budget || !body->rest.is_frozen)) {
        return;
    }
    brz_thaw(physics, body);
    if (debris->frozen.count == 0 || !body->shape) {
        return;
    }
    /* The cube root of a count of pieces, by square roots alone: x^(5/16) is near enough. */
    double pieces = touch->speed * hitter / (mass * larger(debris->def.wake_speed, 0.1));
    double fourth_root = sqrt(sqrt(pieces));
    double radius = 0.7 * body->shape->radius * (fourth_root * sqrt(sqrt(fourth_root)) - 1);
    Reach reach = {physics, touch->points[side], smaller(radius, MAX_THAW_RADIUS)};
    Box point = {reach.centre, reach.centre};
    if (radius > 0) {
        physics->backend->find_in_box(physics->engine, box_expand(point, reach.radius), thaw_within,
                                      &reach);
    }
}

/* For the sweep. */
static void note_depth(Rest *rest, const Touch *touch, int side) {
    bool is_wall = touch->masses[!side] == 0 && !is_debris(touch->bodies[!side]);
    if (is_wall && (!rest->wall || touch->depth > rest->depth)) {
        rest->wall = touch->natives[!side];
        rest->wall_normal = v3_narrow(v3_scale(touch->normal, side ? -1 : 1));
    }
    rest->has_touched = true;
    rest->depth = (float)larger(rest->depth, touch->depth);
}

static PairMemory memory_for(const Debris *debris, Vec3 normal) {
    double rise = v3_dot(normal, debris->up);
    if (fabs(rise) <= SUPPORTING_SINE) {
        return PAIR_TOUCHES;
    }
    return PAIR_TOUCHES | (rise > 0 ? PAIR_FIRST_LIES_ON_SECOND : PAIR_SECOND_LIES_ON_FIRST);
}

static bool lies_on_other(PairMemory memory, int side) {
    return memory & (side ? PAIR_SECOND_LIES_ON_FIRST : PAIR_FIRST_LIES_ON_SECOND);
}

PairMemory brz_note_touch(Physics *physics, Touch *touch) {
    const Debris *debris = &physics->debris;
    PairMemory memory = memory_for(debris, touch->normal);
    bool may_thaw = debris->frozen.count > 0 && touch->speed > debris->def.wake_speed;
    for (int side = 0; side < 2; side++) {
        Body *body = touch->bodies[side];
        if (!body || !body->is_made) {
            continue;
        }
        note_depth(&body->rest, touch, side);
        if (!body->rest.is_listed) {
            continue;
        }
        Rest *rest = &body->rest;
        if (lies_on_other(memory, side)) {
            rest->supports++;
            rest->is_grounded |= !touch->is_awake[!side];
        }
        if (may_thaw && touch->is_awake[!side]) {
            take_hit(physics, touch, side);
        }
        if (is_mover(touch, !side)) {
            brz_thaw(physics, body);
            rest->is_held = touch->is_wanted = true;
        }
        touch->is_wanted |= rest->push > 0;
    }
    return memory;
}

void brz_engine_part(Physics *physics, Body *const bodies[2], PairMemory *memory) {
    for (int side = 0; side < 2; side++) {
        if (bodies[side] && lies_on_other(*memory, side)) {
            brz_thaw(physics, bodies[side]);
        }
    }
    *memory = 0;
}

void brz_engine_stir(Physics *physics, Body *body) {
    brz_disturb(physics, body);
}

/* A slow push has no speed of approach to go by. It is followed from piece to piece, one a
 * substep, and each piece takes off it what its friction would hold. */
void brz_spread_pushes(Physics *physics, const Touch *touches, uint32_t count) {
    const Debris *debris = &physics->debris;
    double hold = 0.5 * debris->gravity * physics->time_step; /* N s a kilogram */
    for (uint32_t i = 0; i < count && debris->def.settle; i++) {
        const Touch *touch = &touches[i];
        for (int side = 0; side < 2; side++) {
            Body *body = touch->bodies[side];
            const Body *other = touch->bodies[!side];
            if (!is_debris(body) ||
                !(is_debris(other) ? other->rest.push > 0 : is_mover(touch, !side))) {
                continue;
            }
            double push = v3_length(v3_cross(touch->impulse, debris->up));
            push = is_debris(other) ? smaller(push, other->rest.push) : push;
            push -= hold * brz_mass_in_touch(touch, side);
            if (push > body->rest.next_push) {
                brz_thaw(physics, body);
                body->rest.next_push = (float)push;
                body->rest.is_held = true;
            }
        }
    }
}

void brz_engine_recall(Physics *physics, Body *const bodies[2], Vec3 normal, PairMemory *memory) {
    *memory = *memory ? *memory : memory_for(&physics->debris, normal);
    for (int side = 0; side < 2; side++) {
        if (bodies[side] && bodies[side]->rest.is_frozen && lies_on_other(*memory, side)) {
            bodies[side]->rest.supports++;
        }
    }
}

/* One support fewer is enough, since those that are left may be pieces that lean on each other. */
void brz_thaw_unsupported(Physics *physics) {
    BodyList *frozen = &physics->debris.frozen;
    for (uint32_t i = 0; i < frozen->count; i++) {
        frozen->items[i]->rest.supports = 0;
    }
    physics->backend->review_frozen_pairs(physics->engine);
    for (uint32_t i = frozen->count; i-- > 0;) {
        Rest *rest = &frozen->items[i]->rest;
        if (rest->supports == 0 || rest->supports < rest->known_supports) {
            brz_thaw(physics, frozen->items[i]);
        } else {
            rest->known_supports = rest->supports;
        }
    }
}
