/* Room in a broadphase that has a fixed number of handles. A body that finds none waits outside
 * the world, and the floors above make room as they do for any limit on pieces. */
#include "physics/admission.h"

#include "physics/records.h"

/* Debris leaves one handle in so many free, since Bullet crashes if the host's next body finds
 * none. */
enum { HOSTS_SHARE = 16 };

static bool read_handles(Physics *physics, EngineHandles *handles) {
    const Backend *backend = physics->backend;
    return backend->read_handles && backend->read_handles(physics->engine, handles);
}

static uint32_t handles_for_debris(EngineHandles handles) {
    return handles.capacity - (handles.capacity + HOSTS_SHARE - 1) / HOSTS_SHARE;
}

static bool has_room(Physics *physics, const Body *body) {
    EngineHandles handles;
    return !read_handles(physics, &handles) ||
           handles.used < (body->is_debris ? handles_for_debris(handles) : handles.capacity);
}

void brz_stop_waiting(Physics *physics, Body *body) {
    physics->waiting_count -= body->is_waiting;
    body->is_waiting = false;
}

bool brz_admit_body(Physics *physics, Body *body) {
    brz_stop_waiting(physics, body);
    body->is_waiting = !body->is_leaving && !has_room(physics, body);
    physics->waiting_count += body->is_waiting;
    return !body->is_waiting;
}

void brz_admit_waiting_bodies(Physics *physics) {
    for (uint32_t i = 0; physics->waiting_count > 0 && i < physics->bodies.count; i++) {
        if (physics->bodies.items[i]->is_waiting) {
            brz_add_body(physics, physics->bodies.items[i]);
        }
    }
}

int64_t brz_room_for_debris(Physics *physics) {
    EngineHandles handles;
    if (!read_handles(physics, &handles)) {
        return UINT32_MAX;
    }
    int64_t room = (int64_t)handles_for_debris(handles) - handles.used - physics->waiting_count;
    for (const Body *body = physics->first_pending; body; body = body->next_pending) {
        room += body->is_leaving;
    }
    return room;
}

static brz_status fail_for_handles(Physics *physics, const char *consequence) {
    EngineHandles handles = {"broadphase", 0, 0};
    (void)read_handles(physics, &handles);
    return FAIL(physics->context, BRZ_ERROR_LIMIT,
                "%s: the world's %s has only %u handles. Raise its maxHandles, or use a "
                "btDbvtBroadphase",
                consequence, handles.name, handles.capacity);
}

brz_status brz_report_crowding(Physics *physics) {
    if (physics->was_crowded || physics->waiting_count == 0) {
        return BRZ_OK;
    }
    physics->was_crowded = true;
    return fail_for_handles(physics, "not all pieces fit");
}

brz_status brz_require_handle(Physics *physics) {
    EngineHandles handles;
    bool is_full = read_handles(physics, &handles) && handles.used >= handles.capacity;
    return is_full ? fail_for_handles(physics, "there is no room for another body") : BRZ_OK;
}
