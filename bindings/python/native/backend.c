/* The backend's entries for shapes and bodies. They change proxies, and sync.c passes that on. */
#include "engine.h"

static Proxy *fresh(void *engine, const Body *body) {
    return brz_py_read(engine, body->native);
}

static void destroy(void *state) {
    Engine *engine = state;
    engine->physics = NULL;
    brz_py_sync(engine);
    while (engine->hosts.count > 0) {
        brz_py_free_proxy(engine, engine->hosts.items[0]);
    }
    brz_py_free_contacts(engine);
    ARRAY_FREE(engine->context, &engine->made);
    ARRAY_FREE(engine->context, &engine->hosts);
    ARRAY_FREE(engine->context, &engine->figures);
    ARRAY_FREE(engine->context, &engine->couplings);
    ARRAY_FREE(engine->context, &engine->pair_rules);
}

static Vec3 gravity(void *state) {
    Engine *engine = state;
    Vec3 value = v3(0, 0, 0);
    PyObject *answer = brz_py_ask(engine, engine->client, "gravity", "()");
    if (answer && !PyArg_Parse(answer, VEC, INTO_VEC(value))) {
        brz_py_keep_error(engine);
    }
    Py_XDECREF(answer);
    return value;
}

static brz_status create_shape(void *engine, const ShapePart *parts, uint32_t count, void **shape) {
    Leaves *leaves = NULL;
    TRY(brz_py_leaves_from_parts(((Engine *)engine)->context, parts, count, &leaves));
    *shape = leaves;
    return BRZ_OK;
}

static void destroy_shape(void *engine, void *shape) {
    brz_py_free_leaves(((Engine *)engine)->context, shape);
}

static Box remove_leaf(void *engine, Body *body, uint32_t index) {
    Proxy *proxy = fresh(engine, body);
    ConvexLeaf *leaf = &proxy->shape->items[index];
    leaf->is_removed = true;
    proxy->changes |= proxy->is_split ? 0 : CHANGED_SHAPE;
    for (uint32_t i = proxy->units.count; proxy->is_split && i-- > 0;) {
        if (proxy->units.items[i].tag == leaf->tag) {
            brz_py_drop_unit(engine, proxy, i);
        }
    }
    return brz_py_leaf_bounds(leaf, proxy->state.pose);
}

static brz_status outline(void *engine, Body *body,
                          brz_status (*visit)(void *user, const LeafOutline *leaf), void *user) {
    const Leaves *shape = brz_py_shape_of(engine, body->native);
    for (uint32_t i = 0; shape && i < shape->count; i++) {
        if (!shape->items[i].is_removed) {
            TRY(visit(user, &shape->items[i].outline));
        }
    }
    return BRZ_OK;
}

static brz_status create_body(void *engine, Body *body, void *shape, const BodyState *state) {
    Proxy *proxy = brz_py_new_proxy(engine, body);
    if (!proxy) {
        return BRZ_ERROR_MEMORY;
    }
    proxy->shape = shape;
    proxy->state = *state;
    proxy->state.in_world = false;
    body->native = proxy;
    return BRZ_OK;
}

static void destroy_body(void *engine, Body *body) {
    brz_py_free_proxy(engine, body->native);
}

static Body *record_of(void *engine, void *native) {
    (void)engine;
    const Proxy *proxy = native;
    return proxy->original.link ? NULL : proxy->record;
}

static bool reaches(void *engine, Body *body, bool is_first) {
    (void)is_first;
    const Proxy *proxy = fresh(engine, body);
    /* A stand-in that was removed is lost as any body of ours is, and then gives back its shape. */
    return (!proxy->is_gone || proxy->original.link) && proxy->state.in_world;
}

static void add_body(void *engine, Body *body, Layer layer) {
    Proxy *proxy = fresh(engine, body);
    Layer before = brz_py_layer_of(proxy);
    proxy->state.in_world = true;
    proxy->state.layer = layer;
    /* A host's body may have a filter that we cannot read, and keeps it if it can. */
    Layer now = brz_py_layer_of(proxy);
    if (proxy->record || now.group != before.group || now.mask != before.mask) {
        proxy->changes |= CHANGED_FILTER;
    }
}

static void remove_bodies(void *engine, Body *const *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fresh(engine, bodies[i])->state.in_world = false;
    }
}

static void read_motion(void *engine, Body *body, EngineMotion *motion) {
    const Proxy *proxy = fresh(engine, body);
    const BodyState *state = &proxy->state;
    *motion = (EngineMotion){state->pose, state->velocity,
                             state->motion == MOTION_DYNAMIC && !proxy->is_gone};
}

static void read_body(void *engine, Body *body, BodyState *state) {
    Layer layer = state->layer;
    *state = fresh(engine, body)->state;
    state->is_awake = state->motion == MOTION_DYNAMIC;
    state->layer = state->in_world ? state->layer : layer;
}

static Box bounds(void *engine, Body *body) {
    Proxy *proxy = fresh(engine, body);
    const Leaves *shape = brz_py_shape_of(engine, proxy);
    Pose pose = proxy->state.pose;
    Box box = box_empty();
    for (uint32_t i = 0; shape && i < shape->count; i++) {
        if (!shape->items[i].is_removed) {
            box = box_union(box, brz_py_leaf_bounds(&shape->items[i], pose));
        }
    }
    return box.low.x <= box.high.x ? box : (Box){pose.position, pose.position};
}

static void place(void *engine, Body *body, Pose pose) {
    Proxy *proxy = fresh(engine, body);
    if (!proxy->is_jointed) {
        proxy->state.pose = pose;
        proxy->changes |= CHANGED_POSE;
    }
}

static void set_velocity(void *engine, Body *body, Velocity velocity) {
    Proxy *proxy = fresh(engine, body);
    if (!proxy->is_jointed && proxy->state.motion == MOTION_DYNAMIC) {
        proxy->state.velocity = velocity;
        proxy->changes |= CHANGED_VELOCITY;
    }
}

static double over(double value, double divisor) {
    return divisor > 0 ? value / divisor : 0;
}

Velocity brz_py_response(const BodyState *state, Vec3 impulse, Vec3 moment) {
    Vec3 local = quat_unrotate(state->pose.rotation, moment);
    Vec3 spin = v3(over(local.x, state->moments.x), over(local.y, state->moments.y),
                   over(local.z, state->moments.z));
    return (Velocity){v3_scale(impulse, over(1, state->mass)),
                      quat_rotate(state->pose.rotation, spin)};
}

/* A robot's link gets the impulse as a force in the next step. Until then its proxy moves as a free
 * body would, so that the next push of the same impact allows for this one. */
static void push(void *engine, Body *body, Vec3 impulse, Vec3 point) {
    Proxy *proxy = fresh(engine, body);
    BodyState *state = &proxy->state;
    if (state->motion != MOTION_DYNAMIC || proxy->is_gone) {
        return;
    }
    Velocity gain =
        brz_py_response(state, impulse, v3_cross(v3_sub(point, state->pose.position), impulse));
    state->velocity.linear = v3_add(state->velocity.linear, gain.linear);
    state->velocity.angular = v3_add(state->velocity.angular, gain.angular);
    if (proxy->is_jointed) {
        TELL(engine, link_of(proxy), "push", "(" VEC VEC ")", FROM_VEC(impulse), FROM_VEC(point));
    } else {
        proxy->changes |= CHANGED_VELOCITY;
    }
}

static void set_motion(void *engine, Body *body, Motion motion, double mass, Vec3 moments) {
    Proxy *proxy = fresh(engine, body);
    proxy->changes |= motion != proxy->state.motion ? CHANGED_FILTER : 0;
    proxy->state.motion = motion;
    proxy->state.mass = mass;
    proxy->state.moments = moments;
    proxy->changes |= CHANGED_MASS | CHANGED_VELOCITY;
    if (motion != MOTION_DYNAMIC) {
        proxy->state.velocity = (Velocity){{0, 0, 0}, {0, 0, 0}};
    }
}

/* The proxy's own address stands for the shape that a host's body has in pybullet. */
static void *swap_shape(void *engine, Body *body, void *shape) {
    Proxy *proxy = fresh(engine, body);
    void *before = proxy->record ? (void *)proxy->shape : proxy;
    if (shape == proxy && proxy->record) {
        brz_py_end_standing_in(engine, proxy);
    } else if (shape != before) {
        if (!proxy->record) {
            brz_py_begin_standing_in(engine, proxy, body);
        }
        proxy->shape = shape;
        proxy->changes |= CHANGED_SHAPE;
    }
    return before;
}

static void set_body_gravity(void *engine, Body *body, bool has_gravity) {
    fresh(engine, body)->state.has_gravity = has_gravity;
}

static void set_surface(void *engine, Body *body, Surface surface) {
    Proxy *proxy = fresh(engine, body);
    proxy->surface = surface;
    proxy->changes |= CHANGED_SURFACE;
}

/* pybullet has no locks and one gravity, and does not tell a body's damping. */
static void read_tuning(void *engine, Body *body, Tuning *tuning) {
    *tuning = (Tuning){.surface = fresh(engine, body)->surface,
                       .linear_factor = {1, 1, 1},
                       .angular_factor = {1, 1, 1}};
}

static void write_tuning(void *engine, Body *body, const Tuning *tuning) {
    set_surface(engine, body, tuning->surface);
}

/* Nothing sleeps in pybullet, but for a body whose user has asked for it. */
static void set_awake(void *engine, void *native, bool is_awake) {
    (void)engine;
    Proxy *proxy = native;
    proxy->changes |= is_awake && !proxy->record ? CHANGED_SLEEP : 0;
}

static bool pose_during_substep(void *state, Body *body, double share, Pose *pose) {
    Engine *engine = state;
    const BodyState *now = &fresh(engine, body)->state;
    double time = (share - 1) * engine->time_step;
    Vec3 turn = v3_scale(now->velocity.angular, time / 2);
    Vec3 axis = v3_scale(v3_normalize(turn), sin(v3_length(turn)));
    pose->position = v3_add_scaled(now->pose.position, now->velocity.linear, time);
    pose->rotation =
        quat_mul((Quat){axis.x, axis.y, axis.z, cos(v3_length(turn))}, now->pose.rotation);
    return true;
}

/* pybullet does not tell its filters, so only a lack of contacts shows that one applies. */
static bool may_collide(void *engine, Body *body, void *native) {
    const Proxy *other = native;
    if (other->record || !link_of(other) || !link_of(body->native)) {
        return true;
    }
    PyObject *answer = brz_py_ask(engine, link_of(body->native), "touches", "(O)", link_of(other));
    Py_XDECREF(answer);
    return answer == Py_True;
}

/* The entries that only the flat C API reaches stay null. */
const Backend brz_py_backend = {.destroy = destroy,
                                .gravity = gravity,
                                .create_shape = create_shape,
                                .destroy_shape = destroy_shape,
                                .remove_leaf = remove_leaf,
                                .outline = outline,
                                .create_body = create_body,
                                .destroy_body = destroy_body,
                                .record_of = record_of,
                                .reaches = reaches,
                                .add_body = add_body,
                                .remove_bodies = remove_bodies,
                                .read_body = read_body,
                                .read_motion = read_motion,
                                .bounds = bounds,
                                .place = place,
                                .drive = place,
                                .set_velocity = set_velocity,
                                .push = push,
                                .set_motion = set_motion,
                                .swap_shape = swap_shape,
                                .set_body_gravity = set_body_gravity,
                                .set_surface = set_surface,
                                .read_tuning = read_tuning,
                                .write_tuning = write_tuning,
                                .set_awake = set_awake,
                                .pose_during_substep = pose_during_substep,
                                .may_collide = may_collide,
                                .cast_ray = brz_py_cast_ray,
                                .probe = brz_py_probe,
                                .find_in_box = brz_py_find_in_box,
                                .list_loads = brz_py_list_loads,
                                .restart = brz_py_forget_contacts,
                                .joints = &brz_py_joints};
