/* A step. pybullet has no near callback, so its collision detection is run once ahead of the step,
 * and the core judges those contacts. What is about to break then collides with nothing for that
 * step, which keeps the impact from the solver. */
#include "engine.h"

#include "physics/records.h"
#include "rigid/embody.h"
#include "rigid/local.h"
#include "rigid/rigid.h"

/* Of its thickness, in a step. */
#define FAST_SHARE 0.25

/* The older proxy comes first. */
typedef struct Point {
    uint64_t serials[2];
    uint32_t order; /* in pybullet's list */
    Proxy *proxies[2];
    PyObject *links[2]; /* borrowed from the proxies */
    Vec3 positions[2];
    Vec3 normal; /* the way in which the second pushes the first */
    double distance;
    Vec3 impulse; /* on the first */
    double speed; /* of approach */
} Point;

/* What is kept beside a touch. */
typedef struct Pair {
    uint64_t serials[2];
    PairMemory memory;
    uint32_t first_point, point_count; /* once it is solved */
} Pair;

typedef ARRAY(Pair) PairList;

/* The lists are in the order of their serials. */
typedef struct Contacts {
    ARRAY(Point) points;
    ARRAY(Touch) touches;
    PairList pairs, pairs_before;
} Contacts;

void brz_py_free_contacts(Engine *engine) {
    Contacts *contacts = engine->contacts;
    if (contacts) {
        ARRAY_FREE(engine->context, &contacts->points);
        ARRAY_FREE(engine->context, &contacts->touches);
        ARRAY_FREE(engine->context, &contacts->pairs);
        ARRAY_FREE(engine->context, &contacts->pairs_before);
    }
    brz_free(engine->context, contacts);
}

void brz_py_forget_contacts(void *engine) {
    Contacts *contacts = ((Engine *)engine)->contacts;
    if (contacts) {
        contacts->pairs.count = 0;
    }
}

/* For points and pairs, which both begin with their serials. */
static int compare_serials(const void *left, const void *right) {
    const uint64_t *a = left;
    const uint64_t *b = right;
    int side = a[0] == b[0];
    return (a[side] > b[side]) - (a[side] < b[side]);
}

static int compare_points(const void *left, const void *right) {
    int order = compare_serials(left, right);
    return order ? order : ((const Point *)left)->order < ((const Point *)right)->order ? -1 : 1;
}

static bool wants_impulses(const Body *body) {
    return body && body->role && (body->role->touched || body->role->pressed);
}

/* The core's sweep wants to know what such a body touches. The last step's velocity will do. */
static bool is_fast(const Engine *engine, const Body *body) {
    if (!body->is_made || !body->shape) {
        return false;
    }
    Velocity velocity = ((const Proxy *)body->native)->state.velocity;
    double speed = v3_length(velocity.linear) + body->shape->radius * v3_length(velocity.angular);
    return speed * engine->time_step > FAST_SHARE * body->shape->thickness;
}

/* The Links of the bodies whose contacts the core wants; empty for a heap of pieces at rest. */
static PyObject *list_listeners(Engine *engine, bool is_solved) {
    PyObject *links = PyList_New(0);
    for (uint32_t i = 0; links && i < engine->physics->bodies.count; i++) {
        const Body *body = engine->physics->bodies.items[i];
        const Proxy *proxy = body->native;
        if (!proxy || !proxy->state.in_world) {
            continue;
        }
        bool is_judged = (body->role && body->role->judge) || is_fast(engine, body);
        bool listens = wants_impulses(body) || (!is_solved && is_judged);
        for (uint32_t u = 0; listens && u < proxy->units.count; u++) {
            append(&links, Py_NewRef(proxy->units.items[u].link));
        }
    }
    return links;
}

static void add_point(Engine *engine, PyObject *item) {
    Contacts *contacts = engine->contacts;
    PyObject *links[2];
    Vec3 positions[2];
    Vec3 ways[3];
    double forces[3];
    Point point = {.order = contacts->points.count};
    if (!PyArg_ParseTuple(item, "OO" VEC VEC VEC "ddd" VEC "d" VEC, &links[0], &links[1],
                          INTO_VEC(positions[0]), INTO_VEC(positions[1]), INTO_VEC(ways[0]),
                          &point.distance, &forces[0], &forces[1], INTO_VEC(ways[1]), &forces[2],
                          INTO_VEC(ways[2]))) {
        brz_py_keep_error(engine);
        return;
    }
    Proxy *proxies[2] = {brz_py_proxy_of(engine, links[0]), brz_py_proxy_of(engine, links[1])};
    if (!proxies[0] || !proxies[1] || proxies[0] == proxies[1]) {
        return;
    }
    bool swaps = proxies[0]->serial > proxies[1]->serial;
    double sign = swaps ? -1 : 1;
    for (int side = 0; side < 2; side++) {
        point.serials[side ^ swaps] = proxies[side]->serial;
        point.proxies[side ^ swaps] = proxies[side];
        point.links[side ^ swaps] = links[side];
        point.positions[side ^ swaps] = positions[side];
    }
    point.normal = v3_scale(ways[0], sign);
    for (int i = 0; i < 3 && forces[0] > 0; i++) {
        point.impulse = v3_add_scaled(point.impulse, ways[i], sign * forces[i] * engine->time_step);
    }
    if (!ARRAY_PUSH(engine->context, &contacts->points, point)) {
        brz_py_keep_error(engine);
    }
}

static void read_points(Engine *engine, bool is_solved) {
    Contacts *contacts = engine->contacts;
    contacts->points.count = 0;
    PyObject *listeners = list_listeners(engine, is_solved);
    PyObject *list = NULL;
    if (!listeners) {
        brz_py_keep_error(engine);
    } else if (PyList_Size(listeners) > 0) {
        list = brz_py_ask(engine, engine->client, "contacts", "(Oi)", listeners, !is_solved);
    }
    for (Py_ssize_t i = 0; list && i < PyList_Size(list); i++) {
        add_point(engine, PyList_GetItem(list, i));
    }
    Py_XDECREF(list);
    Py_XDECREF(listeners);
    if (contacts->points.count > 1) {
        qsort(contacts->points.items, contacts->points.count, sizeof(Point), compare_points);
    }
}

static uint32_t count_in_pair(const Contacts *contacts, uint32_t first) {
    const Point *points = contacts->points.items;
    uint32_t end = first + 1;
    while (end < contacts->points.count && compare_serials(&points[first], &points[end]) == 0) {
        end++;
    }
    return end - first;
}

static Pair *find_pair(const PairList *pairs, const Point *point) {
    return pairs->count ? bsearch(point, pairs->items, pairs->count, sizeof(Pair), compare_serials)
                        : NULL;
}

static void find_leaves(const Touch *touch, const Point *point, uint32_t leaves[2]) {
    for (int side = 0; side < 2; side++) {
        const Proxy *proxy = point->proxies[side];
        leaves[side] = proxy->record && proxy->shape
                           ? brz_py_leaf_at(proxy->shape, pose_unapply(touch->poses[side],
                                                                       point->positions[side]))
                           : 0;
    }
}

/* Sets each point's speed, to -1 if it is too far off to count, and returns the fastest. */
static const Point *measure(Engine *engine, Point *points, uint32_t count, bool touched_before) {
    const BodyState *first = &brz_py_read(engine, points->proxies[0])->state;
    const BodyState *second = &brz_py_read(engine, points->proxies[1])->state;
    const Point *fastest = points;
    for (Point *point = points; point < points + count; point++) {
        Vec3 closing = v3_sub(point_velocity(second, point->positions[1]),
                              point_velocity(first, point->positions[0]));
        point->speed = larger(v3_dot(closing, point->normal), 0);
        if (point->distance > point->speed * engine->time_step + TOUCHING_DISTANCE) {
            point->speed = touched_before ? 0 : -1;
        }
        fastest = point->speed > fastest->speed ? point : fastest;
    }
    return fastest->speed >= 0 ? fastest : NULL;
}

static Touch describe(Engine *engine, const Point *points, uint32_t count, const Point *fastest) {
    Touch touch = {.speed = fastest->speed, .depth = -INFINITY, .restitution = 1};
    double fast_enough = larger(0.95 * fastest->speed - 0.1, 0);
    double fast_count = 0;
    for (const Point *point = points; point < points + count; point++) {
        touch.depth = point->speed >= 0 ? larger(touch.depth, -point->distance) : touch.depth;
        if (point->speed >= fast_enough) {
            touch.points[0] = v3_add(touch.points[0], point->positions[0]);
            touch.points[1] = v3_add(touch.points[1], point->positions[1]);
            touch.normal = v3_add(touch.normal, point->normal);
            fast_count++;
        }
    }
    /* Contacts on opposite sides cancel. */
    touch.normal = v3_length(touch.normal) > 0.1 ? v3_normalize(touch.normal) : fastest->normal;
    for (int side = 0; side < 2; side++) {
        Proxy *proxy = points->proxies[side];
        touch.bodies[side] = brz_record_of(engine->physics, proxy);
        touch.natives[side] = proxy;
        touch.points[side] = v3_scale(touch.points[side], 1 / fast_count);
        touch.masses[side] = proxy->state.mass;
        touch.poses[side] = proxy->state.pose;
        touch.is_awake[side] = proxy->state.motion == MOTION_DYNAMIC;
        touch.restitution *= clamp(proxy->surface.restitution, 0, 1);
    }
    find_leaves(&touch, fastest, touch.leaves);
    return touch;
}

/* Of a pair that is to pass, the side that may have asked for it. */
static bool gives_way(const Body *body) {
    const Rigid *rigid = body->role ? brz_rigid_of_body(body) : NULL;
    return rigid ? rigid->phase == BRZ_RIGID_BREAKING : body->role && body->role->judge;
}

/* A local Rigid stays whole, so it is the one that asked if the other side is not. */
static bool is_pierced(const Touch *touch, int side) {
    const Rigid *rigid = touch->bodies[side]->role ? brz_rigid_of_body(touch->bodies[side]) : NULL;
    return rigid && is_local(rigid) && !gives_way(touch->bodies[!side]);
}

static void let_pass(Engine *engine, const Touch *touch, const Point *points, uint32_t count) {
    for (int side = 0; side < 2; side++) {
        bool passes = gives_way(touch->bodies[side]) || is_pierced(touch, side);
        for (uint32_t i = 0; i < count && passes; i++) {
            TELL(engine, points[i].links[side], "set_filter", "(ii)", 0, 0);
            points[i].proxies[side]->changes |= CHANGED_FILTER;
        }
    }
}

static void judge_contacts(Engine *engine) {
    Contacts *contacts = engine->contacts;
    PairList spare = contacts->pairs_before;
    contacts->pairs_before = contacts->pairs;
    contacts->pairs = spare;
    contacts->pairs.count = contacts->touches.count = 0;
    read_points(engine, false);
    if (!ARRAY_RESERVE(engine->context, &contacts->pairs, contacts->points.count) ||
        !ARRAY_RESERVE(engine->context, &contacts->touches, contacts->points.count)) {
        brz_py_keep_error(engine);
    }
    for (uint32_t at = 0, count = 0; at < contacts->points.count && !has_failed(engine);
         at += count) {
        Point *points = &contacts->points.items[at];
        count = count_in_pair(contacts, at);
        const Pair *before = find_pair(&contacts->pairs_before, points);
        const Point *fastest = measure(engine, points, count, before != NULL);
        if (!fastest) {
            continue;
        }
        Pair pair = {{points->serials[0], points->serials[1]}, before ? before->memory : 0, 0, 0};
        Touch touch = describe(engine, points, count, fastest);
        if (brz_engine_meet(engine->physics, &touch, &pair.memory)) {
            let_pass(engine, &touch, points, count);
        }
        ARRAY_APPEND(&contacts->pairs, pair);
        ARRAY_APPEND(&contacts->touches, touch);
    }
}

static void add_impulse(Touch *touch, const Point *points, uint32_t count) {
    Vec3 sums[2] = {v3(0, 0, 0), v3(0, 0, 0)};
    double total = 0;
    double hardest = 0;
    for (const Point *point = points; point < points + count; point++) {
        double weight = larger(v3_dot(point->impulse, point->normal), 0);
        touch->impulse = v3_add(touch->impulse, point->impulse);
        sums[0] = v3_add_scaled(sums[0], point->positions[0], weight);
        sums[1] = v3_add_scaled(sums[1], point->positions[1], weight);
        total += weight;
        if (weight > hardest) {
            hardest = weight;
            find_leaves(touch, point, touch->leaves);
        }
    }
    for (int side = 0; side < 2 && total > 0; side++) {
        touch->points[side] = v3_scale(sums[side], 1 / total);
    }
}

static void add_impulses(Engine *engine) {
    Contacts *contacts = engine->contacts;
    read_points(engine, true);
    for (uint32_t at = 0, count = 0; at < contacts->points.count; at += count) {
        const Point *points = &contacts->points.items[at];
        count = count_in_pair(contacts, at);
        Pair *pair = find_pair(&contacts->pairs, points);
        if (pair) {
            pair->first_point = at;
            pair->point_count = count;
            add_impulse(&contacts->touches.items[pair - contacts->pairs.items], points, count);
        }
    }
}

void brz_py_list_loads(void *engine, uint32_t touch, void (*found)(void *user, const EngineLoad *),
                       void *user) {
    const Contacts *contacts = ((Engine *)engine)->contacts;
    const Pair *pair = &contacts->pairs.items[touch];
    for (uint32_t i = 0; i < pair->point_count; i++) {
        const Point *point = &contacts->points.items[pair->first_point + i];
        EngineLoad load = {{0, 0}, point->positions[1], point->impulse};
        if (v3_length(point->impulse) > 0) {
            find_leaves(&contacts->touches.items[touch], point, load.leaves);
            found(user, &load);
        }
    }
}

/* pybullet has one gravity for all bodies, so a force cancels it. */
static void cancel_gravity(Engine *engine, const ProxyList *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        Proxy *proxy = list->items[i];
        const BodyState *state = &proxy->state;
        if (!state->has_gravity && state->in_world && state->motion == MOTION_DYNAMIC &&
            link_of(brz_py_read(engine, proxy))) {
            TELL(engine, link_of(proxy), "lift", "(d" VEC ")", state->mass,
                 FROM_VEC(state->pose.position));
        }
    }
}

void brz_py_step(Engine *engine) {
    engine->contacts = engine->contacts ? engine->contacts : NEW(engine->context, Contacts);
    if (!engine->contacts) {
        brz_py_keep_error(engine);
        return;
    }
    brz_py_forget_removed_shards(engine);
    brz_py_hold_joints(engine);
    brz_py_sync(engine);
    judge_contacts(engine);
    cancel_gravity(engine, &engine->hosts);
    cancel_gravity(engine, &engine->made);
    TELL(engine, engine->client, "step", "()");
    engine->epoch++;
    add_impulses(engine);
    /* Also after a failure, since the core has taken notes that hold for this substep alone. */
    brz_engine_end_substep(engine->physics, engine->contacts->touches.items,
                           engine->contacts->touches.count, engine->time_step);
    brz_py_forget_removed_bodies(engine);
}
