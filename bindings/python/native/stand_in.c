/* pybullet cannot give a body another shape. So while the core has one of its own on a host's body,
 * the proxy counts among ours: a body that we make stands in, and the host's is parked. */
#include "engine.h"

static void move_proxy(Proxy *proxy, ProxyList *from, ProxyList *to) {
    from->items[from->count - 1]->index = proxy->index;
    ARRAY_SWAP_REMOVE(from, proxy->index);
    proxy->index = to->count;
    ARRAY_APPEND(to, proxy);
}

void brz_py_begin_standing_in(Engine *engine, Proxy *proxy, Body *record) {
    brz_py_loosen_joints(engine, proxy);
    /* The Link stays in the engine's dict, so its id still leads to the Rigid. */
    proxy->original = (Original){proxy->units.items[0].link, proxy->shape, proxy->is_parked};
    proxy->units.count = 0;
    proxy->shape = NULL;
    proxy->record = record;
    proxy->is_parked = false;
    move_proxy(proxy, &engine->hosts, &engine->made);
}

void brz_py_end_standing_in(Engine *engine, Proxy *proxy) {
    brz_py_drop_units(engine, proxy);
    ARRAY_APPEND(&proxy->units, (Unit){proxy->original.link, 0});
    proxy->shape = proxy->original.shape;
    proxy->is_parked = proxy->original.is_parked;
    proxy->original = (Original){0};
    proxy->record = NULL;
    proxy->is_gone = false;
    proxy->read_at = 0;
    proxy->changes |= CHANGED_MASS | CHANGED_POSE;
    move_proxy(proxy, &engine->made, &engine->hosts);
}

void brz_py_park_original(Engine *engine, Proxy *proxy) {
    Original *original = &proxy->original;
    if (original->link && !original->is_parked) {
        if (brz_py_exists(engine, original->link)) {
            TELL(engine, original->link, "park", "()");
        }
        original->is_parked = !has_failed(engine);
    }
}
