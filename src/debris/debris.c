/* The settings of debris, and the lists of the pieces that are awake and frozen. */
#include "debris/debris.h"

#include "base/def.h"
#include "debris/rubble.h"
#include "physics/records.h"

/* The share of the settle time for which a thawed piece must rest again, if it does not move. */
#define PROBATION 0.4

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
    FIELD_ANY(brz_debris_def, is_private, BOOL),
};
static const DefType def_type = DEF_TYPE(brz_debris_def, defaults, fields);

void brz_debris_def_init(brz_debris_def *def, size_t size) {
    brz_def_fill(&def_type, def, size);
}

void brz_thaw_all(Physics *physics) {
    BodyList *frozen = &physics->debris.frozen;
    while (frozen->count > 0) {
        brz_thaw(physics, frozen->items[frozen->count - 1]);
    }
}

/* Each piece leaves the world and enters it again, in the new way. */
static void change_privacy(Physics *physics) {
    BodyList *awake = &physics->debris.awake;
    brz_begin_batch(physics);
    for (uint32_t i = 0; i < awake->count; i++) {
        brz_refresh_body(physics, awake->items[i]);
    }
    brz_end_batch(physics);
}

static brz_status check_def(Physics *physics, const brz_debris_def *def) {
    if (def->max_awake > 0 && !def->settle) {
        return FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                    "brz_debris_def.max_awake is %u, which needs `settle` on", def->max_awake);
    }
    if (def->is_private && !def->own_contacts) {
        return FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                    "brz_debris_def.is_private needs `own_contacts` on");
    }
    const Rubble *rubble = physics->debris.rubble;
    if (def->is_private && !(rubble && rubble->backend->allows_privacy(physics->engine))) {
        return FAIL(physics->context, BRZ_ERROR_UNSUPPORTED,
                    "brz_debris_def.is_private needs a Bullet world with a btDbvtBroadphase and "
                    "its usual pair cache");
    }
    return BRZ_OK;
}

static brz_status configure(Physics *physics, const brz_debris_def *def) {
    brz_debris_def read;
    TRY(brz_def_read_optional(physics->context, &def_type, def, &read));
    TRY(check_def(physics, &read));
    read.settle &= physics->backend->freeze != NULL;
    bool swaps_contacts = read.own_contacts != physics->debris.def.own_contacts;
    bool swaps_privacy = read.is_private != physics->debris.def.is_private;
    if (!read.settle || swaps_contacts || swaps_privacy) {
        brz_thaw_all(physics);
    }
    physics->debris.def = read;
    if (swaps_privacy) {
        change_privacy(physics);
    }
    if (swaps_contacts && physics->backend->use_own_contacts) {
        physics->backend->use_own_contacts(physics->engine, read.own_contacts);
    }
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
    if (is_listed == body->rest.is_listed) {
        return;
    }
    if (is_listed) {
        body->rest = (Rest){.is_listed = true};
        join(&physics->debris.awake, body);
    } else {
        brz_thaw(physics, body);
        leave(&physics->debris.awake, body);
        body->rest.is_listed = false;
    }
    if (physics->debris.rubble) {
        brz_set_piece(physics->debris.rubble, body, is_listed);
    }
}

static void set_frozen(Physics *physics, Body *body, bool is_frozen) {
    Debris *debris = &physics->debris;
    Actor *actor = actor_of_piece(physics, body);
    leave(is_frozen ? &debris->awake : &debris->frozen, body);
    join(is_frozen ? &debris->frozen : &debris->awake, body);
    ++*(is_frozen ? &debris->freezes : &debris->thaws);
    body->rest.is_frozen = actor->is_frozen = is_frozen;
    body->rest.time = (float)((1 - PROBATION) * debris->def.settle_time);
    actor->balance =
        (Balance){.burden = actor->bearing.burden, .is_doubted = actor->balance.is_doubted};
    physics->backend->freeze(physics->engine, body, is_frozen);
    if (debris->listener.rest) {
        debris->listener.rest(debris->listener.user, body, is_frozen);
    }
}

void brz_freeze(Physics *physics, Body *body) {
    Rubble *rubble = physics->debris.rubble;
    Actor *actor = actor_of_piece(physics, body);
    set_frozen(physics, body, true);
    brz_read_actor(rubble, body->rest.actor); /* for the last time until it thaws */
    rubble->has_gone |= actor->is_gone;
    rubble->has_idle_pairs = true;
    actor->has_moved = actor->is_reshaped = actor->calm.has_anchor = false;
    actor->calm.carriage = 0;
    actor->calm.speed = actor->calm.backing = 0;
    actor->calm.freeze_step = physics->step;
}

void brz_thaw(Physics *physics, Body *body) {
    if (body->rest.is_frozen) {
        Actor *actor = actor_of_piece(physics, body);
        set_frozen(physics, body, false);
        actor->is_searched = false; /* it has lost its idle pairs */
        actor->calm.is_fresh = true;
    }
}

static void disturb(Physics *physics, Body *body) {
    brz_thaw(physics, body);
    body->rest.time = 0;
    if (body->rest.is_listed && physics->debris.rubble) {
        Actor *actor = actor_of_piece(physics, body);
        actor->bearing.is_held = true;
        actor->calm.was_grounded = false;
    }
}

void brz_engine_stir(Physics *physics, Body *body) {
    disturb(physics, body);
}

static bool follow(Physics *physics, Body *body, const Pose *pose, bool is_resting) {
    if (!body->rest.is_listed || !physics->debris.def.settle || !body->shape || body->is_pending) {
        return false;
    }
    Rubble *rubble = physics->debris.rubble;
    if (!is_resting) {
        disturb(physics, body);
    }
    if (pose) {
        physics->backend->place(physics->engine, body, *pose);
    }
    if (is_resting && !body->rest.is_frozen) {
        brz_freeze(physics, body);
    } else if (is_resting && pose) {
        physics->backend->freeze(physics->engine, body, true); /* in its new place */
        brz_read_actor(rubble, body->rest.actor);
    }
    Actor *actor = actor_of_piece(physics, body);
    actor->balance.is_pinned = is_resting;
    if (is_resting && pose) {
        actor->is_searched = false;
        LIST_PUSH(rubble, &rubble->placed, body->rest.actor);
    }
    return true;
}

const DebrisOwner brz_debris_owner = {&def_type,        configure, list_body, brz_freeze,
                                      brz_thaw,         disturb,   follow,    brz_note_touch,
                                      brz_sweep_bodies, brz_settle};
