/* Records of bodies: their pool, their handles, and the way from the engine's objects to them. */
#include "physics/records.h"

#include "base/random.h"

#include <string.h>

/* Enough that the first touches of a host's bodies, inside a step, allocate nothing. */
enum { SPARE_RECORDS = 16 };
/* So that nearly every body which we do not know is told by one empty slot. */
enum { SLOTS_PER_HOST = 16 };

const HandleKind brz_body_kind = {"body", NULL};

/* Where the object is, or else the gap where it would be. */
static uint32_t slot_of(const HostTable *table, const void *native) {
    uint32_t slot = home_of_host(table, native);
    while (table->slots[slot] && table->slots[slot]->native != native) {
        slot = (slot + 1) & (table->capacity - 1);
    }
    return slot;
}

static brz_status reserve_hosts(Physics *physics, uint32_t count) {
    HostTable *table = &physics->hosts;
    if (SLOTS_PER_HOST * count <= table->capacity) {
        return BRZ_OK;
    }
    HostTable grown = {NULL, table->count,
                       table->capacity ? 2 * table->capacity : SLOTS_PER_HOST * count};
    grown.slots = NEW_ARRAY(physics->context, Body *, grown.capacity);
    if (!grown.slots) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (table->slots[i]) {
            grown.slots[slot_of(&grown, table->slots[i]->native)] = table->slots[i];
        }
    }
    brz_free(physics->context, table->slots);
    *table = grown;
    return BRZ_OK;
}

static void unlink_host(HostTable *table, const Body *body) {
    uint32_t slot = slot_of(table, body->native);
    if (table->slots[slot] != body) {
        return;
    }
    table->slots[slot] = NULL;
    table->count--;
    /* The rest of the run may have been pushed past this slot. */
    uint32_t last = table->capacity - 1;
    for (slot = (slot + 1) & last; table->slots[slot]; slot = (slot + 1) & last) {
        Body *moved = table->slots[slot];
        table->slots[slot] = NULL;
        table->slots[slot_of(table, moved->native)] = moved;
    }
}

static brz_status fill_pool(Physics *physics, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Body *spare = NEW(physics->context, Body);
        if (!spare) {
            return BRZ_ERROR_MEMORY;
        }
        spare->next_pending = physics->pool;
        physics->pool = spare;
    }
    return BRZ_OK;
}

static bool reserve_records(Physics *physics, uint32_t count) {
    return ARRAY_RESERVE(physics->context, &physics->bodies, count) &&
           ARRAY_RESERVE(physics->context, &physics->outgoing, physics->bodies.count + count);
}

brz_status brz_init_records(Physics *physics) {
    TRY(reserve_hosts(physics, SPARE_RECORDS));
    if (!reserve_records(physics, SPARE_RECORDS)) {
        return BRZ_ERROR_MEMORY;
    }
    return fill_pool(physics, SPARE_RECORDS);
}

void brz_free_records(Physics *physics) {
    Context *context = physics->context;
    while (physics->pool) {
        Body *spare = physics->pool;
        physics->pool = spare->next_pending;
        brz_free(context, spare);
    }
    brz_free(context, physics->hosts.slots);
    ARRAY_FREE(context, &physics->bodies);
    ARRAY_FREE(context, &physics->outgoing);
    ARRAY_FREE(context, &physics->movers);
    ARRAY_FREE(context, &physics->flat);
    ARRAY_FREE(context, &physics->debris.awake);
    ARRAY_FREE(context, &physics->debris.frozen);
}

brz_status brz_new_record(Physics *physics, Body **body) {
    Context *context = physics->context;
    if (!reserve_records(physics, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(fill_pool(physics, physics->pool ? 0 : 1));
    Body *made = physics->pool;
    uint64_t handle = 0;
    TRY(brz_handle_add(context, &brz_body_kind, made, &handle));
    physics->pool = made->next_pending;
    *made = (Body){.handle = handle, .id = ++physics->ids_taken, .index = physics->bodies.count};
    ARRAY_APPEND(&physics->bodies, made);
    *body = made;
    return BRZ_OK;
}

void brz_retire_record(Physics *physics, Body *body) {
    if (!body->is_made && body->native) {
        unlink_host(&physics->hosts, body);
    }
    brz_handle_remove(physics->context, body->handle);
    body->is_gone = true;
    body->role = NULL;
}

void brz_free_record(Physics *physics, Body *body) {
    brz_release_shape(physics, body->shape);
    brz_release_shape(physics, body->first_shape);
    brz_release_material(physics, body->material);
    for (uint32_t i = 0; i < body->override_count; i++) {
        brz_release_material(physics, body->overrides[i].material);
    }
    brz_free(physics->context, body->overrides);
    physics->bodies.items[physics->bodies.count - 1]->index = body->index;
    ARRAY_SWAP_REMOVE(&physics->bodies, body->index);
    body->next_pending = physics->pool;
    physics->pool = body;
}

Body *brz_find_body(Physics *physics, brz_body handle) {
    return brz_handle_find(physics->context, &brz_body_kind, handle.bits);
}

Body *brz_resolve_body(Physics *physics, brz_body handle, const char *argument) {
    return brz_handle_resolve(physics->context, &brz_body_kind, handle.bits, argument);
}

Body *brz_engine_find_body(Physics *physics, void *native) {
    Body *body = physics->hosts.slots[slot_of(&physics->hosts, native)];
    if (!body || body->is_leaving) {
        return body;
    }
    if (physics->backend->reaches(physics->engine, body, false)) {
        body->is_held_out = false; /* the host may put a body back itself */
        return body;
    }
    /* The object is in the world, yet not the one recorded: the host has reused the address. */
    unlink_host(&physics->hosts, body);
    body->native = NULL;
    body->is_held_out = false;
    return NULL;
}

Body *brz_record_of(Physics *physics, void *native) {
    Body *body = physics->backend->record_of(physics->engine, native);
    return body ? body : brz_engine_find_body(physics, native);
}

/* The record of an object that is outside the world, if it is one that we took out. */
static Body *held_out_record(Physics *physics, void *native) {
    Body *body = physics->hosts.slots[slot_of(&physics->hosts, native)];
    return body && body->is_held_out ? body : NULL;
}

brz_status brz_wrap_body(Physics *physics, void *native, Body **body) {
    Body *known = physics->backend->record_of(physics->engine, native);
    Body trial = {.native = native};
    if (!known) {
        bool in_world = physics->backend->reaches(physics->engine, &trial, true);
        known = in_world ? brz_engine_find_body(physics, native) : held_out_record(physics, native);
        if (!known && !in_world) {
            return FAIL(physics->context, BRZ_ERROR_STATE,
                        "the body is not in the physics world: add it there first");
        }
    }
    if (!known) {
        TRY(reserve_hosts(physics, physics->hosts.count + 1));
        TRY(brz_new_record(physics, &known));
        known->native = native;
        known->is_hosts = true;
        memcpy(known->engine_notes, trial.engine_notes, sizeof trial.engine_notes);
        physics->hosts.slots[slot_of(&physics->hosts, native)] = known;
        physics->hosts.count++;
        (void)brz_read_body(physics, known);
    }
    *body = known;
    return BRZ_OK;
}

static bool is_plain(const Body *body) {
    return !body->is_made && !body->is_gone && !body->is_held_out && !body->role && !body->shape &&
           body->joint_count == 0;
}

/* A few records a substep, in turn. */
void brz_collect_records(Physics *physics) {
    enum { VISITS = 4 };
    for (uint32_t i = 0; i < VISITS && i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[(physics->step * VISITS + i) % physics->bodies.count];
        /* One with materials may come back, and is kept until its address is reused. */
        bool may_return = body->native && (body->material || body->override_count > 0);
        if (is_plain(body) && !may_return && !brz_body_is_reachable(physics, body)) {
            brz_destroy_body(physics, body);
        }
    }
}
