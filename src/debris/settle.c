/* When debris freezes.
 *
 * A heap hardly sleeps as an island, since one trembling piece keeps all of it awake. Here each
 * piece is judged alone, by how far it has strayed and not by its speed. It must also lie on
 * something that is still, so a heap freezes from the ground up and nothing is left in the air. */
#include "debris/rubble.h"

#include "physics/query.h"
#include "physics/records.h"

/* m; a larger piece may stray no further than one of this size, and must rest for longer. */
#define LARGE_SIZE 0.5F
/* m; the same limit on straying, for one that lies on several bodies. */
#define LODGED_SIZE 2.0F

/* s; the budget freezes no piece more often, or one beside a fall would freeze in every substep. */
#define REFREEZING_TIME 0.25F

static void drop_anchor(Actor *actor) {
    actor->calm.anchor = actor->state.position;
    for (int i = 0; i < 3; i++) {
        actor->calm.anchor_rows[i] = actor->state.rows[i];
    }
    actor->calm.has_anchor = true;
}

void brz_time_rest(const Rubble *rubble, Actor *actor) {
    const brz_debris_def *def = &rubble->physics->debris.def;
    const ActorState *state = &actor->state;
    Calm *calm = &actor->calm;
    calm->is_fresh = false;
    if (!def->settle) {
        return;
    }
    Rest *rest = &actor->body->rest;
    float radius = state->radius;
    /* A large piece that is lodged in a heap cannot be about to topple slowly. */
    bool is_lodged = actor->bearing.supports >= 2 && radius > LARGE_SIZE;
    float allowed = def->settle_distance * lesser(2 * radius, is_lodged ? LODGED_SIZE : LARGE_SIZE);
    if (!calm->has_anchor) {
        drop_anchor(actor);
    }
    if (v3_distance(calm->anchor, state->position) +
            radius * rows_distance(calm->anchor_rows, state->rows) >
        allowed) {
        drop_anchor(actor);
        rest->time = 0;
        calm->false_alarms = 0;
    } else {
        rest->time +=
            rubble->time_step / (is_lodged ? 1 : (float)clamp(2 * radius / LARGE_SIZE, 1, 4));
    }
    bool is_ours = actor->handling == HANDLING_OURS;
    float speed = f3_length(is_ours ? actor->result.linear : state->linear) +
                  radius * f3_length(is_ours ? actor->result.angular : state->angular);
    /* One that has only begun to tip over has not strayed yet, but it gains speed all the time. */
    float limit = allowed / def->settle_time;
    calm->is_stirring = speed > 2 * limit || (speed > calm->speed && speed > 0.02F * limit);
    calm->speed = speed;
    calm->carriage = (uint8_t)(actor->bearing.carriage - (actor->bearing.carriage > 0));
    calm->backing = actor->bearing.backing;
    calm->was_grounded = actor->bearing.supports > 0;
}

/* A sleeping piece is not solved, and lies as it last did. */
static void time_sleep(const Physics *physics, Actor *actor) {
    actor->bearing.is_grounded = actor->calm.was_grounded;
    actor->calm.is_stirring = false;
    actor->calm.speed = 0;
    actor->calm.carriage = 0;
    actor->body->rest.time += actor->calm.was_grounded ? (float)physics->time_step : 0;
}

static bool may_freeze(const Rubble *rubble, const Actor *actor) {
    return actor->bearing.is_grounded && !actor->bearing.is_held && actor->calm.carriage == 0 &&
           actor->joint_tick != rubble->tick && !actor->state.never_rests && actor->is_sound &&
           actor->body->shape && !actor->body->is_pending;
}

bool brz_has_rested(const Debris *debris, const Actor *actor) {
    /* One that is sunk into another gets time to work its way out. */
    bool is_sunk = actor->bearing.depth > 0.02F * lesser(actor->state.radius, LARGE_SIZE);
    return !actor->calm.is_stirring &&
           actor->body->rest.time >= debris->def.settle_time * (is_sunk ? 3.0F : 1.0F);
}

/* A ruin that is still coming down is never stopped for the budget, nor is what it lies on. */
static bool is_slower(const Physics *physics, const Body *piece, float speed) {
    const Actor *actor = actor_of_piece(physics, piece);
    bool may_topple =
        actor->state.radius > LARGE_SIZE && (actor->bearing.is_crushing || actor->calm.is_stirring);
    const Rubble *rubble = physics->debris.rubble;
    return may_freeze(rubble, actor) && time_since_freezing(rubble, actor) > REFREEZING_TIME &&
           !may_topple && actor->calm.backing == 0 && actor->calm.speed <= speed;
}

static uint32_t count_slower(const Physics *physics, float speed) {
    const BodyList *awake = &physics->debris.awake;
    uint32_t count = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        count += is_slower(physics, awake->items[i], speed);
    }
    return count;
}

/* Freezes the slowest of those that lie on something, until the budget is met. */
static void keep_budget(Physics *physics) {
    Debris *debris = &physics->debris;
    uint32_t budget = most_awake(debris);
    if (budget == 0 || debris->awake.count <= budget) {
        return;
    }
    float limit = 0.01F;
    while (limit < debris->def.wake_speed &&
           count_slower(physics, limit) < debris->awake.count - budget) {
        limit *= 2;
    }
    for (uint32_t i = debris->awake.count; i-- > 0 && debris->awake.count > budget;) {
        Body *body = debris->awake.items[i];
        if (is_slower(physics, body, limit)) {
            brz_freeze(physics, body);
        }
    }
}

/* What has settled did so under the gravity of the time. */
static void follow_gravity(Physics *physics) {
    Debris *debris = &physics->debris;
    Vec3 gravity = brz_gravity(physics);
    Vec3 up = v3_normalize(v3_scale(gravity, -1));
    debris->gravity = v3_length(gravity);
    if (v3_distance(up, debris->up) > 0.01) {
        debris->up = up;
        brz_thaw_all(physics);
    }
}

void brz_settle(Physics *physics) {
    Debris *debris = &physics->debris;
    Rubble *rubble = debris->rubble;
    if (!rubble) {
        return;
    }
    follow_gravity(physics);
    for (uint32_t i = debris->awake.count; debris->def.settle && i-- > 0;) {
        Actor *actor = actor_of_piece(physics, debris->awake.items[i]);
        if (actor->state.is_asleep && actor->read_tick == rubble->tick) {
            time_sleep(physics, actor);
        }
        if (may_freeze(rubble, actor) && brz_has_rested(debris, actor)) {
            brz_freeze(physics, actor->body);
        }
    }
    keep_budget(physics);
    brz_thaw_unbalanced(rubble, rubble->time_step);
    brz_close_pairs_of_the_gone(rubble);
    brz_close_stale_pairs(rubble);
}
