#include "physics/query.h"

#include "physics/records.h"

#include <stdlib.h>

typedef struct Search {
    Physics *physics;
    brz_status status;
    bool (*accept)(void *user, Body *body);
    void *user;
    const Body *skipped;
    Found *nearest;
    FoundList *found;
    ContactPointList *points;
    const Body *only;
} Search;

/* Null if the body is not to be found, or memory ran out. */
static Body *findable(Search *search, void *native) {
    Body *body = brz_record_of(search->physics, native);
    if (!body && search->status == BRZ_OK) {
        search->status = brz_wrap_body(search->physics, native, &body);
    }
    return body && !body->is_leaving && !body->is_gone ? body : NULL;
}

static bool accept_body(void *user, void *native) {
    Search *search = user;
    if (search->accept) {
        Body *body = findable(search, native);
        return body && body != search->skipped && search->accept(search->user, body);
    }
    const Body *body = brz_record_of(search->physics, native);
    return !body || (!body->is_leaving && body != search->skipped);
}

static Found found_from(Body *body, const EngineHit *hit) {
    Found found = {
        body, tag_of_leaf(body, hit->leaf), hit->fraction, hit->point, hit->normal, hit->fraction};
    return found;
}

static void keep_nearest(void *user, const EngineHit *hit) {
    Search *search = user;
    Body *body = findable(search, hit->native);
    if (body) {
        *search->nearest = found_from(body, hit);
    }
}

brz_status brz_cast_ray(Physics *physics, const Ray *ray, Found *hit) {
    *hit = (Found){.fraction = 1, .body_fraction = 1, .point = ray->to};
    Search search = {.physics = physics, .accept = ray->accept, .user = ray->user, .nearest = hit};
    EngineFinder finder = {accept_body, keep_nearest, &search};
    if (v3_distance(ray->from, ray->to) > 0) {
        physics->backend->cast_ray(physics->engine, ray->from, ray->to, ray->layer, &finder);
    }
    return search.status;
}

static void keep_each(void *user, const EngineHit *hit) {
    Search *search = user;
    Body *body = findable(search, hit->native);
    if (body && !ARRAY_PUSH(search->physics->context, search->found, found_from(body, hit))) {
        search->status = BRZ_ERROR_MEMORY;
    }
}

/* Ties are broken to the last field, so that the result does not depend on qsort. */
static int compare_found(const void *left, const void *right) {
    const Found *sides[2] = {left, right};
    double keys[2][7];
    for (int i = 0; i < 2; i++) {
        const Found *found = sides[i];
        keys[i][0] = found->body_fraction;
        keys[i][1] = (double)found->body->id;
        keys[i][2] = found->tag;
        keys[i][3] = found->fraction;
        keys[i][4] = found->point.x;
        keys[i][5] = found->point.y;
        keys[i][6] = found->point.z;
    }
    for (size_t i = 0; i < COUNT_OF(keys[0]); i++) {
        if (keys[0][i] != keys[1][i]) {
            return keys[0][i] < keys[1][i] ? -1 : 1;
        }
    }
    return 0;
}

/* The engine reports one body after another. */
static void put_in_order(FoundList *found) {
    Found *items = found->items;
    for (uint32_t start = 0, end = 0; start < found->count; start = end) {
        double first = 1;
        for (; end < found->count && items[end].body == items[start].body; end++) {
            first = smaller(first, items[end].fraction);
        }
        for (uint32_t i = start; i < end; i++) {
            items[i].body_fraction = first;
        }
    }
    qsort(items, found->count, sizeof *items, compare_found);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < found->count; i++) {
        if (items[i].body != items[kept - 1].body || items[i].tag != items[kept - 1].tag) {
            items[kept++] = items[i];
        }
    }
    found->count = kept;
}

static EngineProbe volume_of(const Probe *probe) {
    return (EngineProbe){.body = probe->body,
                         .kind = probe->kind,
                         .size = probe->size,
                         .pose = probe->pose,
                         .motion = probe->motion,
                         .scale = 1,
                         .layer = probe->layer,
                         .margin = probe->margin,
                         .convex = probe->convex};
}

static brz_status run_probe(Physics *physics, const Probe *probe, EngineProbe volume,
                            FoundList *found) {
    Body *body = probe->body;
    found->count = 0;
    if (body && !brz_body_is_reachable(physics, body)) {
        return BRZ_OK;
    }
    Search search = {.physics = physics,
                     .accept = probe->accept,
                     .user = probe->user,
                     .skipped = body,
                     .found = found};
    EngineFinder finder = {accept_body, keep_each, &search};
    physics->backend->probe(physics->engine, &volume, &finder);
    if (found->count > 1) {
        put_in_order(found);
    }
    return search.status;
}

brz_status brz_probe(Physics *physics, const Probe *probe, FoundList *found) {
    return run_probe(physics, probe, volume_of(probe), found);
}

brz_status brz_probe_path(Physics *physics, const Probe *probe, const Body *target,
                          FoundList *found) {
    EngineProbe volume = volume_of(probe);
    volume.scale = PATH_SCALE;
    volume.as_body = true;
    volume.target = target;
    return run_probe(physics, probe, volume, found);
}

static void keep_point(void *user, const EnginePoint *point) {
    Search *search = user;
    int side = search->only && point->natives[0] != search->only->native;
    if (search->only && point->natives[side] != search->only->native) {
        return;
    }
    Body *body = findable(search, point->natives[side]);
    Body *other = findable(search, point->natives[!side]);
    if (!body || !other) {
        return;
    }
    ContactPoint kept = {body,
                         other,
                         tag_of_leaf(body, point->leaves[side]),
                         tag_of_leaf(other, point->leaves[!side]),
                         v3_add_scaled(point->point, point->normal, side ? -point->distance : 0),
                         v3_scale(point->normal, side ? -1 : 1),
                         point->distance,
                         point->impulse};
    if (!ARRAY_PUSH(search->physics->context, search->points, kept)) {
        search->status = BRZ_ERROR_MEMORY;
    }
}

brz_status brz_list_contacts(Physics *physics, Body *body, ContactPointList *points) {
    points->count = 0;
    Search search = {.physics = physics, .points = points, .only = body};
    if (!body || brz_body_is_present(physics, body)) {
        physics->backend->list_points(physics->engine, keep_point, &search);
    }
    return search.status;
}

Vec3 brz_gravity(Physics *physics) {
    return physics->backend->gravity(physics->engine);
}

static void wake(void *user, void *native) {
    Physics *physics = user;
    Body *body = physics->backend->record_of(physics->engine, native);
    if (body) {
        physics->debris.owner->thaw(physics, body);
    }
    physics->backend->set_awake(physics->engine, native, true);
}

void brz_wake_in_box(Physics *physics, Box box) {
    physics->backend->find_in_box(physics->engine, box, wake, physics);
}

void brz_draw_line(Physics *physics, Vec3 from, Vec3 to, Vec3 color) {
    if (physics->backend->draw_line) {
        physics->backend->draw_line(physics->engine, from, to, color);
    }
}
