/* When debris freezes.
 *
 * A heap never sleeps in Bullet, since one trembling piece keeps its whole island awake. Here each
 * piece is judged alone, by how far it has strayed and not by its speed. It must also lie on
 * something that is still, so a heap freezes from the ground up and nothing is left in the air. */
#include "debris/settle.h"

#include "base/def.h"
#include "physics/query.h"
#include "physics/records.h"

/* m; a larger piece may stray no further than one of this size, and must rest for longer. */
#define LARGE_SIZE 0.5
/* m; the same limit on straying, for one that lies on several bodies. */
#define LODGED_SIZE 2.0
/* The share of the settle time for which a thawed piece must rest again, if it does not move. */
#define PROBATION 0.4
/* s between searches for frozen pieces that have lost their support. */
#define AUDIT_INTERVAL 0.25

static const brz_debris_def defaults = {.own_contacts = 1,
                                        .settle = 1,
                                        .settle_time = 0.3F,
                                        .settle_distance = 0.016F,
                                        .wake_speed = 1};
static const DefField fields[] = {
    FIELD_ANY(brz_debris_def, own_contacts, BOOL),
    FIELD_ANY(brz_debris_def, settle, BOOL),
    FIELD(brz_debris_def, settle_time, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_debris_def, settle_distance, FLOAT, TINY, 1),
    FIELD(brz_debris_def, wake_speed, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_debris_def, max_awake, BITS),
    FIELD_ANY(brz_debris_def, one_way, BOOL),
};
static const DefType def_type = DEF_TYPE(brz_debris_def, defaults, fields);

void brz_debris_def_init(brz_debris_def *def, size_t size) {
    brz_def_fill(&def_type, def, size);
}

static void thaw_all(Physics *physics) {
    BodyList *frozen = &physics->debris.frozen;
    while (frozen->count > 0) {
        brz_thaw(physics, frozen->items[frozen->count - 1]);
    }
}

static brz_status configure(Physics *physics, const brz_debris_def *def) {
    brz_debris_def read;
    TRY(brz_def_read_optional(physics->context, &def_type, def, &read));
    if (read.max_awake > 0 && !read.settle) {
        return FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                    "brz_debris_def.max_awake is %u, which needs `settle` on", read.max_awake);
    }
    read.settle &= physics->backend->freeze != NULL;
    bool swaps_contacts = read.own_contacts != physics->debris.def.own_contacts;
    if (!read.settle || swaps_contacts) {
        thaw_all(physics);
    }
    if (swaps_contacts && physics->backend->use_own_contacts) {
        physics->backend->use_own_contacts(physics->engine, read.own_contacts);
    }
    physics->debris.def = read;
    return BRZ_OK;
}

static void join(BodyList *list, Body *body) {
    body->rest.index = list->count;
    ARRAY_APPEND(list, body);
}

static void leave(BodyList *list, const Body *body) {
    list->items[list->count - 1]->rest.index = body->rest.index;
    ARRAY_SWAP_REMOVE(list, body->rest.index);
}

static void list_body(Physics *physics, Body *body, bool is_listed) {
    if (is_listed && !body->rest.is_listed) {
        body->rest = (Rest){.anchor = body->seen.pose, .is_listed = true};
        join(&physics->debris.awake, body);
    } else if (!is_listed && body->rest.is_listed) {
        brz_thaw(physics, body);
        leave(&physics->debris.awake, body);
        body->rest.is_listed = false;
    }
}

static void set_frozen(Physics *physics, Body *body, bool is_frozen) {
    Debris *debris = &physics->debris;
    leave(is_frozen ? &debris->awake : &debris->frozen, body);
    join(is_frozen ? &debris->frozen : &debris->awake, body);
    ++*(is_frozen ? &debris->freezes : &debris->thaws);
    body->rest = (Rest){.anchor = is_frozen ? brz_read_body_pose(physics, body) : body->rest.anchor,
                        .time = (float)((1 - PROBATION) * debris->def.settle_time),
                        .index = body->rest.index,
                        .known_supports = body->rest.supports,
                        .is_listed = true,
                        .is_frozen = is_frozen};
    physics->backend->freeze(physics->engine, body, is_frozen);
}

static void freeze(Physics *physics, Body *body) {
    set_frozen(physics, body, true);
}

void brz_thaw(Physics *physics, Body *body) {
    if (body->rest.is_frozen) {
        set_frozen(physics, body, false);
    }
}

void brz_disturb(Physics *physics, Body *body) {
    brz_thaw(physics, body);
    body->rest.time = 0;
    body->rest.supports = body->rest.known_supports = 0;
    body->rest.is_held = true;
}

/* No point of the body is further than this from where it was. */
static double distance_strayed(Pose from, Pose to, double radius) {
    Quat turn = quat_mul(to.rotation, quat_inverse(from.rotation));
    return v3_distance(from.position, to.position) +
           2 * radius * v3_length(v3(turn.x, turn.y, turn.z));
}

static void time_rest(const Physics *physics, Body *body, const EngineMotion *motion) {
    Rest *rest = &body->rest;
    double radius = body->shape->radius;
    /* A large piece that is lodged in a heap cannot be about to topple slowly. */
    bool is_lodged = rest->supports >= 2 && radius > LARGE_SIZE;
    double size = is_lodged ? smaller(2 * radius, LODGED_SIZE) : smaller(2 * radius, LARGE_SIZE);
    double allowed = physics->debris.def.settle_distance * size;
    if (distance_strayed(rest->anchor, motion->pose, radius) > allowed) {
        rest->anchor = motion->pose;
        rest->time = 0;
    } else {
        rest->time +=
            (float)(physics->time_step / (is_lodged ? 1 : clamp(2 * radius / LARGE_SIZE, 1, 4)));
    }
    double speed =
        v3_length(motion->velocity.linear) + radius * v3_length(motion->velocity.angular);
    /* One that has only begun to tip over has not strayed yet, but it gains speed all the time. */
    double calm = allowed / physics->debris.def.settle_time;
    rest->is_stirring = speed > 2 * calm || (speed > rest->speed && speed > 0.02 * calm);
    rest->speed = (float)speed;
    rest->known_supports = rest->supports;
}

/* The engine may put a piece that still rocks to sleep, and then reports no touches for it. */
static void time_sleep(const Physics *physics, Rest *rest) {
    rest->supports = rest->supports > rest->known_supports ? rest->supports : rest->known_supports;
    rest->is_grounded = rest->supports > 0;
    rest->is_stirring = false;
    rest->speed = 0;
    rest->time += rest->is_grounded ? (float)physics->time_step : 0;
}

/* Bullet cannot turn a body by more than an eighth of a turn in a substep, yet its solver counts on
 * all of the spin to lift a corner off the ground. A shard that a contact has set spinning faster
 * would drill itself in. */
static void limit_spin(Physics *physics, Body *body, Velocity velocity) {
    double excess = v3_length(velocity.angular) * physics->time_step / (PI / 4);
    if (excess > 1 && body->rest.has_touched) {
        velocity.angular = v3_scale(velocity.angular, 1 / excess);
        physics->backend->set_velocity(physics->engine, body, velocity);
    }
}

static void follow_solver(Physics *physics, const Touch *touches, uint32_t count) {
    for (uint32_t i = 0; i < physics->movers.count; i++) {
        Body *body = physics->movers.items[i];
        EngineMotion motion;
        physics->backend->read_motion(physics->engine, body, &motion);
        if (motion.is_awake) {
            brz_sweep_body(physics, body, &motion);
        }
        body->rest = (Rest){0};
    }
    const BodyList *awake = &physics->debris.awake;
    for (uint32_t i = 0; i < awake->count; i++) {
        Body *body = awake->items[i];
        EngineMotion motion;
        physics->backend->read_motion(physics->engine, body, &motion);
        if (motion.is_awake && body->shape) {
            brz_sweep_body(physics, body, &motion);
            limit_spin(physics, body, motion.velocity);
            time_rest(physics, body, &motion);
        } else {
            time_sleep(physics, &body->rest);
        }
    }
    brz_keep_out_of_walls(physics);
    brz_spread_pushes(physics, touches, count);
}

static bool may_freeze(const Body *body) {
    return body->rest.is_grounded && !body->rest.is_held && body->shape && !body->is_pending;
}

static bool has_rested(const Debris *debris, const Body *body) {
    const Rest *rest = &body->rest;
    /* One that is sunk into another gets time to work its way out. */
    bool is_sunk = rest->depth > 0.02 * smaller(body->shape->radius, LARGE_SIZE);
    return !rest->is_stirring && rest->time >= debris->def.settle_time * (is_sunk ? 3.0F : 1.0F);
}

static uint32_t count_slower(const BodyList *awake, float speed) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        count += may_freeze(awake->items[i]) && awake->items[i]->rest.speed <= speed;
    }
    return count;
}

/* Freezes the slowest of those that lie on something, until the budget is met. */
static void keep_budget(Physics *physics) {
    Debris *debris = &physics->debris;
    uint32_t budget = debris->def.max_awake;
    if (budget == 0 || debris->awake.count <= budget) {
        return;
    }
    float limit = 0.01F;
    while (limit < debris->def.wake_speed &&
           count_slower(&debris->awake, limit) < debris->awake.count - budget) {
        limit *= 2;
    }
    for (uint32_t i = debris->awake.count; i-- > 0 && debris->awake.count > budget;) {
        Body *body = debris->awake.items[i];
        if (may_freeze(body) && body->rest.speed <= limit) {
            set_frozen(physics, body, true);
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
        thaw_all(physics);
    }
}

static void settle(Physics *physics) {
    Debris *debris = &physics->debris;
    follow_gravity(physics);
    debris->unaudited += physics->time_step;
    if (debris->frozen.count > 0 && debris->unaudited >= AUDIT_INTERVAL) {
        debris->unaudited = 0;
        brz_thaw_unsupported(physics);
    }
    for (uint32_t i = debris->awake.count; debris->def.settle && i-- > 0;) {
        Body *body = debris->awake.items[i];
        if (may_freeze(body) && has_rested(debris, body)) {
            set_frozen(physics, body, true);
        }
    }
    keep_budget(physics);
    for (uint32_t i = 0; i < debris->awake.count; i++) {
        Rest *rest = &debris->awake.items[i]->rest;
        rest->push = rest->next_push;
        rest->next_push = rest->depth = 0;
        rest->wall = NULL;
        rest->supports = 0;
        rest->has_touched = rest->is_grounded = rest->is_held = false;
    }
}

const DebrisOwner brz_debris_owner = {&def_type,   configure,      list_body,     freeze, brz_thaw,
                                      brz_disturb, brz_note_touch, follow_solver, settle};
