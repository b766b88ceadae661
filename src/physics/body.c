/* The life of a body: making it, adding it, and taking it out in batches. */
#include "physics/query.h"
#include "physics/records.h"

/* Bullet's filter groups. */
enum { GROUP_DEFAULT = 1, GROUP_STATIC = 2, GROUP_DEBRIS = 8 };

Layer brz_effective_layer(const Body *body, Layer layer) {
    if (layer.group != 0) {
        return layer;
    }
    uint32_t group = body->is_one_way ? GROUP_DEBRIS : GROUP_DEFAULT;
    group = body->seen.motion == MOTION_DYNAMIC ? group : GROUP_STATIC;
    Layer chosen = {group, group == GROUP_DEFAULT ? UINT32_MAX : ~group};
    return chosen;
}

static bool reserve_for_all(Context *context, BodyList *list, uint32_t count) {
    return ARRAY_RESERVE(context, list, count - list->count);
}

brz_status brz_create_body(Physics *physics, const BodySetup *setup, Body **body) {
    Context *context = physics->context;
    bool is_dynamic = setup->motion == MOTION_DYNAMIC;
    if (is_dynamic && !(setup->mass > 0)) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "a dynamic body has no mass: give it a mass, or a density above 0");
    }
    TRY(setup->is_debris ? BRZ_OK : brz_require_handle(physics));
    uint32_t count = physics->made_count + 1;
    if (!reserve_for_all(context, &physics->movers, count) ||
        !reserve_for_all(context, &physics->debris.awake, count) ||
        !reserve_for_all(context, &physics->debris.frozen, count)) {
        return BRZ_ERROR_MEMORY;
    }
    Body *made = NULL;
    TRY(brz_new_record(physics, &made));
    made->is_made = true;
    made->is_debris = setup->is_debris;
    made->is_one_way = setup->is_one_way || (setup->is_debris && physics->debris.def.one_way);
    made->seen = (BodyState){.pose = setup->pose,
                             .velocity = setup->velocity,
                             .mass = is_dynamic ? setup->mass : 0,
                             .moments = is_dynamic ? setup->moments : v3(0, 0, 0),
                             .motion = setup->motion,
                             .layer = setup->layer,
                             .has_gravity = setup->has_gravity};
    BodyState state = made->seen;
    state.mass *= mass_share(made);
    state.moments = v3_scale(state.moments, mass_share(made));
    void *shape = setup->shape ? setup->shape->native : NULL;
    brz_status status = physics->backend->create_body(physics->engine, made, shape, &state);
    if (status != BRZ_OK) {
        brz_retire_record(physics, made);
        brz_free_record(physics, made);
        return status;
    }
    physics->made_count++;
    made->shape = brz_retain_shape(setup->shape);
    brz_set_body_material(physics, made, setup->material);
    *body = made;
    return BRZ_OK;
}

bool brz_body_is_reachable(Physics *physics, Body *body) {
    if (body->is_made || body->is_held_out) {
        return true;
    }
    return body->native && physics->backend->reaches(physics->engine, body, false);
}

bool brz_body_is_present(Physics *physics, Body *body) {
    if (body->is_made) {
        return body->seen.in_world;
    }
    return !body->is_held_out && brz_body_is_reachable(physics, body);
}

void brz_relist_body(Physics *physics, Body *body) {
    bool moves = body->is_made && body->seen.in_world && body->seen.motion == MOTION_DYNAMIC;
    physics->debris.owner->list(physics, body, moves && body->is_debris);
    BodyList *movers = &physics->movers;
    bool is_mover = moves && !body->is_debris;
    if (is_mover && !body->moving_index) {
        ARRAY_APPEND(movers, body);
        body->moving_index = movers->count;
    } else if (!is_mover && body->moving_index) {
        movers->items[movers->count - 1]->moving_index = body->moving_index;
        ARRAY_SWAP_REMOVE(movers, body->moving_index - 1);
        body->moving_index = 0;
    }
}

void brz_dress_body(Physics *physics, Body *body) {
    const Backend *backend = physics->backend;
    void *shape = body->shape && body->shape->leaves_left > 0 ? body->shape->native : NULL;
    if (body->is_made) {
        (void)backend->swap_shape(physics->engine, body, shape);
    } else if (body->shape && !body->is_held_out) {
        void *before = backend->swap_shape(physics->engine, body, shape);
        body->hosts_shape = body->hosts_shape ? body->hosts_shape : before;
    } else if (body->hosts_shape) {
        (void)backend->swap_shape(physics->engine, body, body->hosts_shape);
        body->hosts_shape = NULL;
    }
}

/* A pending body that is leaving, or in the world, is still in the engine. */
static bool is_in_engine(const Body *body) {
    return body->is_leaving || body->seen.in_world;
}

static void take_out_pending(Physics *physics) {
    BodyList *outgoing = &physics->outgoing;
    for (Body *body = physics->first_pending; body; body = body->next_pending) {
        if (is_in_engine(body)) {
            ARRAY_APPEND(outgoing, body);
        }
    }
    if (outgoing->count > 0) {
        physics->backend->remove_bodies(physics->engine, outgoing->items, outgoing->count);
    }
    outgoing->count = 0;
}

static void flush(Physics *physics) {
    take_out_pending(physics);
    Body *next = physics->first_pending;
    physics->first_pending = physics->last_pending = NULL;
    while (next) {
        Body *body = next;
        next = body->next_pending;
        if (body->is_leaving) {
            brz_suspend_joints(physics, body);
        }
        body->is_pending = body->is_leaving = false;
        if (body->seen.in_world) {
            physics->backend->add_body(physics->engine, body,
                                       brz_effective_layer(body, body->seen.layer));
        }
        if (body->is_gone && body->is_made) {
            physics->backend->destroy_body(physics->engine, body);
            physics->made_count--;
        }
        if (body->is_gone) {
            brz_free_record(physics, body);
        }
    }
}

void brz_begin_batch(Physics *physics) {
    physics->batch_depth++;
}

void brz_end_batch(Physics *physics) {
    if (--physics->batch_depth == 0 && physics->first_pending) {
        flush(physics);
    }
    if (physics->batch_depth == 0) {
        brz_admit_waiting_bodies(physics);
        brz_suspend_dangling_joints(physics);
    }
}

static void enqueue(Physics *physics, Body *body) {
    brz_begin_batch(physics);
    if (!body->is_pending) {
        body->is_pending = true;
        body->next_pending = NULL;
        *(physics->last_pending ? &physics->last_pending->next_pending : &physics->first_pending) =
            body;
        physics->last_pending = body;
    }
    brz_end_batch(physics);
}

static void wake_around(Physics *physics, Body *body) {
    brz_wake_in_box(physics, box_expand(brz_body_bounds(physics, body), WAKE_MARGIN));
}

void brz_refresh_body(Physics *physics, Body *body) {
    if (brz_body_is_present(physics, body)) {
        wake_around(physics, body);
        enqueue(physics, body);
    }
}

void brz_add_body(Physics *physics, Body *body) {
    if (body->is_gone || (body->is_made ? body->seen.in_world : !body->is_held_out) ||
        !brz_admit_body(physics, body)) {
        return;
    }
    body->seen.in_world = true;
    body->is_held_out = false;
    if (!body->is_made) {
        brz_dress_body(physics, body);
    }
    if (body->is_leaving) {
        body->is_leaving = false; /* the batch will add it again */
    } else {
        physics->backend->add_body(physics->engine, body,
                                   brz_effective_layer(body, body->seen.layer));
    }
    brz_relist_body(physics, body);
    brz_joints_follow_body(physics, body);
    brz_resume_joints(physics, body);
}

void brz_remove_body(Physics *physics, Body *body) {
    brz_stop_waiting(physics, body);
    if (!brz_body_is_present(physics, body)) {
        return;
    }
    (void)brz_read_body(physics, body);
    body->is_leaving = true;
    wake_around(physics, body);
    body->seen.in_world = body->seen.is_awake = false;
    body->is_held_out = !body->is_made;
    brz_relist_body(physics, body);
    if (!body->is_made) {
        brz_dress_body(physics, body);
    }
    brz_drop_held_joints(physics, body);
    brz_joints_follow_body(physics, body);
    enqueue(physics, body);
}

static void forget_flat_body(BodyList *flat, const Body *body) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < flat->count; i++) {
        if (flat->items[i] != body) {
            flat->items[kept++] = flat->items[i];
        }
    }
    flat->count = kept;
}

void brz_destroy_body(Physics *physics, Body *body) {
    if (!body || body->is_gone || body->is_spared) {
        return;
    }
    brz_begin_batch(physics);
    if (physics->on_body_lost) {
        physics->on_body_lost(physics->user, body);
    }
    brz_stop_waiting(physics, body);
    brz_forget_joints(physics, body);
    brz_forget_wheels(physics, body);
    brz_forget_moved_joints(physics, body);
    if (body->is_made) {
        brz_remove_body(physics, body);
    } else {
        if (body->hosts_shape) {
            brz_set_body_shape(physics, body, NULL);
        }
        brz_drop_held_joints(physics, body);
        /* Unless it waits to be refreshed, the batch has only the record to deal with. */
        body->seen.in_world &= body->is_pending;
    }
    if (body->is_made && body->is_hosts) {
        forget_flat_body(&physics->flat, body);
    }
    brz_retire_record(physics, body);
    enqueue(physics, body);
    brz_end_batch(physics);
}

void brz_lose_body(Physics *physics, Body *body) {
    brz_begin_batch(physics);
    if (body->role && body->role->lost) {
        body->role->lost(body);
    }
    brz_destroy_body(physics, body);
    brz_end_batch(physics);
}

void brz_engine_note_deletion(Physics *physics, Body *body) {
    body->was_deleted = physics->has_deletions = true;
}

/* Not at once: the host is walking its world's list of bodies, which a loss may change. */
void brz_lose_deleted_bodies(Physics *physics) {
    for (uint32_t i = 0; physics->has_deletions && i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[i];
        /* One that we keep outside is no loss, and a reset may have put it back since. */
        if (body->was_deleted && body->seen.in_world &&
            !physics->backend->reaches(physics->engine, body, true)) {
            brz_lose_body(physics, body);
        }
        body->was_deleted = false;
    }
    physics->has_deletions = false;
}
