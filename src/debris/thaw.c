/* What disturbs resting debris: a hit, a push, a load that lasts, or the loss of what it lies on.
 *
 * A frozen piece is a wall to the solver, and its contacts keep the loads that they had. Each
 * change to one of them is a force that the piece would have had to answer. When that would have
 * given it the wake speed, it thaws, and passes the force on by the solver's own means. So weight
 * goes down through a heap as far as it is worth noticing, and a push as far as it moves something.
 */
#include "debris/rubble.h"

#include "physics/records.h"

/* A contact holds a body up if its normal rises at least this steeply, and carries it along from
 * the second on. */
#define SUPPORTING_SINE 0.05F
#define CARRYING_SINE 0.5F
/* s; a frozen piece bears for ever a change of load that would not give it the wake speed within
 * this time, and on top of that this share of all the loads on it. */
#define YIELDING_TIME 0.4F
#define BORNE_BURDEN 0.02F
/* The share of its weight from which a contact counts as holding a piece, whichever way it points.
 */
#define HOLDING_WEIGHT 0.25F
/* The share of the mass behind a piece that counts as behind the next one that it pushes. */
#define BACKING_SHARE 0.7F
/* m; a hit thaws no further than this. */
#define MAX_THAW_RADIUS 4.0
/* The most pieces, one on another, that ride on a guest. */
enum { FULL_CARRIAGE = 64 };

static bool is_over_budget(const Debris *debris) {
    return most_awake(debris) > 0 && debris->awake.count >= most_awake(debris);
}

/* Whether it is something other than debris that can move debris. */
static bool is_mover(const Actor *actor) {
    return !actor->is_piece && (actor->state.is_astir || actor->has_moved) &&
           !(actor->body && actor->body->is_one_way);
}

/* In the substep, so that it takes part. */
static void wake(Rubble *rubble, uint32_t index) {
    Actor *actor = actor_at(rubble, index);
    if (actor->is_frozen) {
        brz_thaw(rubble->physics, actor->body);
    } else if (actor->state.is_asleep && actor->state.mass > 0) {
        rubble->physics->backend->set_awake(rubble->engine, actor->native, true);
    } else {
        return;
    }
    brz_read_actor(rubble, index);
    brz_enliven(rubble, index);
}

void brz_note_joint(Rubble *rubble, void *native) {
    Actor *actor = brz_find_actor(rubble, native);
    if (actor) {
        actor->joint_tick = rubble->tick;
    }
    if (actor && actor->is_frozen) {
        wake(rubble, actor->body->rest.actor);
    }
}

typedef struct Reach {
    Rubble *rubble;
    Vec3 centre;
    double radius;
} Reach;

static void thaw_within(void *user, void *native) {
    const Reach *reach = user;
    Physics *physics = reach->rubble->physics;
    const Body *body = physics->backend->record_of(physics->engine, native);
    if (body && body->rest.is_frozen) {
        const ActorState *state = &actor_of_piece(physics, body)->state;
        if (v3_distance(state->position, reach->centre) < reach->radius + state->radius) {
            wake(reach->rubble, body->rest.actor);
        }
    }
}

/* kg; infinite for one that cannot be moved. */
static double mass_with_load(const Actor *actor) {
    const Body *body = actor->body;
    return actor->state.mass > 0 ? actor->state.mass + (body ? body->carried_mass : 0) : INFINITY;
}

/* A hit thaws as much debris as would take up its momentum at the wake speed. */
static void take_hit(Rubble *rubble, const NearPair *pair, int side) {
    Physics *physics = rubble->physics;
    const Debris *debris = &physics->debris;
    const Actor *actor = actor_in(rubble, pair, side);
    const Actor *other = actor_in(rubble, pair, !side);
    double mass = mass_with_load(actor);
    double hitter = smaller(mass_with_load(other) + other->calm.backing, 1000 * mass);
    if (!(pair->speed * hitter > debris->def.wake_speed * (hitter + mass))) {
        return;
    }
    bool is_light = hitter < OVERWHELMING_MASS * mass;
    if (other->is_piece ? actor->balance.is_pinned ||
                              (is_light && (is_over_budget(debris) || !actor->is_frozen))
                        : !is_mover(other)) {
        return;
    }
    /* The cube root of a count of pieces, by square roots alone: x^(5/16) is near enough. */
    double pieces = pair->speed * hitter / (mass * larger(debris->def.wake_speed, 0.1));
    double fourth_root = sqrt(sqrt(pieces));
    double radius = 0.7 * actor->state.radius * (fourth_root * sqrt(sqrt(fourth_root)) - 1);
    Reach reach = {rubble, brz_touch_of_pair(rubble, pair).points[side],
                   smaller(radius, MAX_THAW_RADIUS)};
    wake(rubble, pair->actors[side]);
    if (radius > 0 && debris->frozen.count > 0 && !(other->is_piece && is_over_budget(debris))) {
        Box point = {reach.centre, reach.centre};
        physics->backend->find_in_box(physics->engine, box_expand(point, reach.radius), thaw_within,
                                      &reach);
    }
}

static bool disturbs_frozen(const Rubble *rubble, const NearPair *pair, int side) {
    const Actor *other = actor_in(rubble, pair, !side);
    if (other->is_piece) {
        return other->calm.carriage > 0 && !actor_in(rubble, pair, side)->balance.is_pinned &&
               pair->is_reached && rise_in(rubble, pair, side) > CARRYING_SINE;
    }
    return is_mover(other) ? pair->is_reached || pair->was_reached : pair->has_lost;
}

static bool disturbs_sleeper(const NearPair *pair, const Actor *actor, const Actor *other) {
    if (actor->is_piece) {
        return other->is_piece ? other->state.is_astir && !other->is_frozen &&
                                     (!other->state.is_drowsy || pair->speed > RESTING_SPEED)
                               : is_mover(other) && pair->is_reached;
    }
    return other->is_piece && !other->is_frozen && other->state.is_astir &&
           !other->body->is_one_way && pair->is_reached &&
           (pair->speed > RESTING_SPEED || !pair->was_reached || other->calm.is_fresh);
}

void brz_feel_pair(Rubble *rubble, uint32_t near) {
    const NearPair *pair = near_pair_at(rubble, near);
    const Debris *debris = &rubble->physics->debris;
    for (int side = 0; side < 2; side++) {
        const Actor *actor = actor_in(rubble, pair, side);
        const Actor *other = actor_in(rubble, pair, !side);
        if (actor->is_piece && debris->frozen.count > 0 && pair->speed > debris->def.wake_speed &&
            !other->is_frozen && other->state.is_astir) {
            take_hit(rubble, pair, side);
        }
        if (actor->is_frozen ? disturbs_frozen(rubble, pair, side)
                             : actor->state.is_asleep && disturbs_sleeper(pair, actor, other)) {
            wake(rubble, pair->actors[side]);
        }
    }
}

static void doubt(Rubble *rubble, uint32_t index) {
    Balance *balance = &actor_at(rubble, index)->balance;
    if (!balance->is_doubted) {
        balance->is_doubted = true;
        LIST_PUSH(rubble, &rubble->doubted, index);
    }
}

static void change_load(Rubble *rubble, NearPair *pair, brz_vec3 load) {
    for (int side = 0; side < 2; side++) {
        Actor *actor = actor_in(rubble, pair, side);
        if (actor->is_frozen) {
            actor->balance.excess =
                f3_add_scaled(actor->balance.excess, f3_sub(load, pair->load), side ? -1 : 1);
            doubt(rubble, pair->actors[side]);
        }
    }
    pair->load = load;
}

void brz_part_pair(Rubble *rubble, NearPair *pair) {
    float load = f3_length(pair->load);
    bool has_touched = load > 0 || pair->is_surveyed || pair->is_reached || pair->was_reached;
    for (int side = 0; side < 2; side++) {
        Actor *actor = actor_in(rubble, pair, side);
        bool was_borne =
            load > HOLDING_WEIGHT * actor->state.mass * rubble->physics->debris.gravity;
        if (actor->is_frozen && (was_borne || has_touched) &&
            rise_in(rubble, pair, side) > (was_borne ? -CARRYING_SINE : SUPPORTING_SINE)) {
            actor->balance.is_unsupported = true;
        }
    }
    change_load(rubble, pair, f3(0, 0, 0));
}

/* m/s2 with which the excess strains the piece; 0 if it bears that. */
static float overload_of(const Debris *debris, const Actor *actor) {
    const Balance *balance = &actor->balance;
    if (!actor->is_frozen || balance->is_pinned) {
        return 0;
    }
    float overload =
        (f3_length(balance->excess) - BORNE_BURDEN * balance->burden) / actor->state.mass;
    overload -= is_over_budget(debris) ? OVERWHELMING_MASS * (float)debris->gravity : 0;
    /* Two pieces must not go on thawing each other over a load that moves neither. */
    float borne = debris->def.wake_speed / YIELDING_TIME * (float)(1U << actor->calm.false_alarms);
    return overload > borne ? overload : 0;
}

static void note_bearing(const Rubble *rubble, const NearPair *pair, int side) {
    Actor *actor = actor_in(rubble, pair, side);
    const Actor *other = actor_in(rubble, pair, !side);
    Bearing *bearing = &actor->bearing;
    bearing->depth = greater(bearing->depth, pair->depth);
    bearing->burden += f3_length(pair->load);
    bearing->net_load = f3_add_scaled(bearing->net_load, pair->load, side ? -1 : 1);
    bool is_moved = is_mover(other);
    /* Were it to freeze first, it would be a wall to the other when that thaws. */
    bearing->is_held |= is_moved || overload_of(&rubble->physics->debris, other) > 0;
    if (f3_length(pair->load) > 2 * actor->state.mass * rubble->physics->debris.gravity &&
        (is_moved || other->handling != HANDLING_FIXED)) {
        double behind = mass_with_load(other) > OVERWHELMING_MASS * actor->state.mass
                            ? smaller(mass_with_load(other), 1000 * actor->state.mass)
                            : BACKING_SHARE * other->calm.backing;
        bearing->backing = greater(bearing->backing, (float)behind);
    }
    bearing->is_crushing |=
        other->is_piece && actor->state.mass > OVERWHELMING_MASS * other->state.mass;
    float rise = rise_in(rubble, pair, side);
    /* One that is wedged may hang by friction alone. */
    const Debris *debris = &rubble->physics->debris;
    float lift = f3_dot(pair->load, v3_narrow(debris->up)) * (side ? -1.0F : 1.0F);
    if (rise > SUPPORTING_SINE || lift > HOLDING_WEIGHT * actor->state.mass * debris->gravity) {
        bearing->supports++;
        bearing->is_grounded |= other->handling == HANDLING_FIXED && !is_moved;
    }
    if (rise > CARRYING_SINE) {
        uint8_t below = other->is_piece ? other->calm.carriage : is_moved ? FULL_CARRIAGE : 0;
        bearing->carriage = below > bearing->carriage ? below : bearing->carriage;
    }
}

void brz_weigh_pairs(Rubble *rubble) {
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        prefetch_touching(rubble, i, offsetof(LeafPair, contact));
        NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        brz_vec3 impulse = {0, 0, 0};
        FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
            for (uint32_t k = 0; k < leaf->manifold.count; k++) {
                impulse = f3_add(impulse, impulse_at(&leaf->manifold, &leaf->manifold.points[k]));
            }
        }
        /* A hit has been judged by the speed that it would give. Against a wall it is far harder.
         */
        bool is_hit = pair->speed > RESTING_SPEED && !pair->was_hit;
        pair->was_hit = pair->speed > RESTING_SPEED;
        if (!is_hit) {
            change_load(rubble, pair, f3_scale(impulse, 1 / rubble->time_step));
        }
        pair->is_reached |= f3_dot(impulse, impulse) > 0;
    }
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        for (int side = 0; side < 2 && pair->is_reached; side++) {
            const Actor *actor = actor_in(rubble, pair, side);
            if (actor->is_piece && !actor->is_frozen) {
                note_bearing(rubble, pair, side);
            }
        }
    }
}

void brz_thaw_unbalanced(Rubble *rubble, float time_step) {
    enum { MAX_FALSE_ALARMS = 6 };
    const Debris *debris = &rubble->physics->debris;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rubble->doubted.count; i++) {
        Actor *actor = actor_at(rubble, rubble->doubted.items[i]);
        Balance *balance = &actor->balance;
        float overload = overload_of(debris, actor);
        balance->strain = overload > 0 ? balance->strain + overload * time_step : 0;
        bool is_strained = balance->strain > debris->def.wake_speed;
        if (actor->is_frozen && (is_strained || (balance->is_unsupported && !balance->is_pinned))) {
            bool is_soon = time_since_freezing(rubble, actor) < 1;
            int alarms = is_soon ? actor->calm.false_alarms + 1 : 0;
            actor->calm.false_alarms =
                (uint8_t)(alarms < MAX_FALSE_ALARMS ? alarms : MAX_FALSE_ALARMS);
            brz_thaw(rubble->physics, actor->body);
        }
        balance->is_doubted = actor->is_frozen && overload > 0;
        if (balance->is_doubted) {
            rubble->doubted.items[kept++] = rubble->doubted.items[i];
        }
    }
    rubble->doubted.count = kept;
}
