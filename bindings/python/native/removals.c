/* Bodies that the user has removed from pybullet, which gives no notice of that. */
#include "engine.h"

#include "physics/records.h"

typedef ARRAY(brz_rigid) RigidList;

static void list_shard(Engine *engine, const Body *compound, uint32_t tag, RigidList *shards) {
    brz_rigid shard = {compound->role->subject(compound, tag)};
    if (!ARRAY_PUSH(engine->context, shards, shard)) {
        brz_py_keep_error(engine);
    }
}

static void list_removed_shards(Engine *engine, Proxy *proxy, RigidList *shards) {
    if (proxy->is_split) {
        for (uint32_t i = 0; i < proxy->units.count; i++) {
            if (!brz_py_exists(engine, proxy->units.items[i].link)) {
                list_shard(engine, proxy->record, proxy->units.items[i].tag, shards);
            }
        }
    } else if (brz_py_read(engine, proxy)->is_gone) {
        for (uint32_t i = 0; i < proxy->shape->count; i++) {
            if (!proxy->shape->items[i].is_removed) {
                list_shard(engine, proxy->record, proxy->shape->items[i].tag, shards);
            }
        }
    }
}

void brz_py_forget_removed_shards(Engine *engine) {
    RigidList shards = {0};
    for (uint32_t i = 0; i < engine->made.count; i++) {
        Proxy *proxy = engine->made.items[i];
        if (proxy->shape && proxy->record->role && proxy->record->role->subject) {
            list_removed_shards(engine, proxy, &shards);
        }
    }
    for (uint32_t i = 0; i < shards.count; i++) {
        /* One with several hulls is listed again, and is stale by then. */
        (void)brz_rigid_destroy(engine->world, shards.items[i]);
    }
    /* The core has given back the bodies that those shards stood for, but they were to go. */
    for (uint32_t i = 0; shards.count > 0 && i < engine->hosts.count; i++) {
        Proxy *host = engine->hosts.items[i];
        host->state.in_world = host->state.in_world && !host->is_parked;
    }
    ARRAY_FREE(engine->context, &shards);
}

void brz_py_forget_removed_bodies(Engine *engine) {
    for (uint32_t i = engine->made.count; i-- > 0;) {
        Proxy *proxy = i < engine->made.count ? engine->made.items[i] : NULL;
        if (proxy && proxy->is_gone && proxy->record->role && proxy->record->role->lost) {
            Proxy *host = proxy->original.link ? proxy : NULL;
            brz_lose_body(engine->physics, proxy->record);
            if (host) {
                host->state.in_world = false; /* it was to go with its stand-in */
            }
        }
    }
    if (engine->hosts.count == 0) {
        return;
    }
    Proxy *host = engine->hosts.items[engine->physics->step % engine->hosts.count];
    bool is_unused = brz_py_read(engine, host)->is_gone;
    for (uint32_t i = 0; is_unused && i < engine->physics->bodies.count; i++) {
        is_unused = engine->physics->bodies.items[i]->native != host;
    }
    if (is_unused) {
        brz_py_free_proxy(engine, host);
    }
}
