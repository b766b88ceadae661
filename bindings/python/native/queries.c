/* Rays and probes. Our own bodies are tested here, since pybullet may not have them yet. */
#include "engine.h"

#include "geometry/affine.h"
#include "physics/query.h"

/* Bullet's filter groups. */
enum { GROUP_DEFAULT = 1, GROUP_STATIC = 2 };

Layer brz_py_layer_of(const Proxy *proxy) {
    if (proxy->state.layer.group != 0) {
        return proxy->state.layer;
    }
    return proxy->state.motion == MOTION_DYNAMIC ? (Layer){GROUP_DEFAULT, UINT32_MAX}
                                                 : (Layer){GROUP_STATIC, ~(uint32_t)GROUP_STATIC};
}

static bool is_in_reach(Engine *engine, Proxy *proxy, Layer layer) {
    if (!proxy->state.in_world || brz_py_read(engine, proxy)->is_gone) {
        return false;
    }
    Layer own = brz_py_layer_of(proxy);
    return (layer.group == 0 && layer.mask == 0) ||
           ((own.group & layer.mask) && (layer.group == 0 || (layer.group & own.mask)));
}

typedef void VisitFn(void *user, void *proxy);

static void visit_ours(Engine *engine, Box box, Layer layer, VisitFn *visit, void *user) {
    for (uint32_t i = 0; i < engine->made.count; i++) {
        Proxy *proxy = engine->made.items[i];
        if (proxy->shape && is_in_reach(engine, proxy, layer)) {
            Vec3 origin = proxy->state.pose.position;
            if (v3_distance(box_nearest(box, origin), origin) <= proxy->shape->radius) {
                visit(user, proxy);
            }
        }
    }
}

static void visit_hosts(Engine *engine, Box box, Layer layer, VisitFn *visit, void *user) {
    PyObject *links = brz_py_ask(engine, engine->client, "find", "(" VEC VEC ")", FROM_VEC(box.low),
                                 FROM_VEC(box.high));
    for (Py_ssize_t i = 0; links && i < PyList_Size(links); i++) {
        Proxy *proxy = brz_py_proxy_of(engine, PyList_GetItem(links, i));
        if (proxy && !proxy->record && is_in_reach(engine, proxy, layer)) {
            visit(user, proxy);
        }
    }
    Py_XDECREF(links);
}

/* The core asks this to wake bodies, and ours never sleep. */
void brz_py_find_in_box(void *engine, Box box, VisitFn *found, void *user) {
    visit_hosts(engine, box, (Layer){0, 0}, found, user);
}

/* The nearest of the host's bodies that pybullet's ray meets and `accept` takes. */
static bool cast_at_hosts(Engine *engine, Vec3 from, Vec3 to, bool (*accept)(void *, void *),
                          void *user, EngineHit *hit) {
    PyObject *hits =
        brz_py_ask(engine, engine->client, "cast", "(" VEC VEC ")", FROM_VEC(from), FROM_VEC(to));
    bool is_found = false;
    for (Py_ssize_t i = 0; hits && i < PyList_Size(hits) && !is_found; i++) {
        PyObject *link = NULL;
        if (!PyArg_ParseTuple(PyList_GetItem(hits, i), "Od" VEC VEC, &link, &hit->fraction,
                              INTO_VEC(hit->point), INTO_VEC(hit->normal))) {
            brz_py_keep_error(engine);
            break;
        }
        /* It may have a stand-in by now, though pybullet has not heard of that. */
        Proxy *proxy = hit->native = brz_py_proxy_of(engine, link);
        hit->leaf = 0;
        is_found = proxy && !proxy->record && accept(user, proxy);
    }
    Py_XDECREF(hits);
    return is_found;
}

typedef struct Cast {
    Engine *engine;
    const EngineFinder *finder;
    Layer layer;
    const ConvexLeaf *leaves; /* of what moves */
    uint32_t leaf_count;
    Pose pose;
    Vec3 motion;
    double scale, margin;
    const Convex *convex; /* in place of the one leaf */
    const Proxy *mover;   /* set if only what it collides with counts */
    EngineHit nearest;    /* of a ray */
    bool is_ray;
} Cast;

static bool accepts(void *user, void *native) {
    const Cast *cast = user;
    return is_in_reach(cast->engine, native, cast->layer) && native != cast->mover &&
           !(cast->mover && brz_py_pass_each_other(cast->engine, cast->mover, native)) &&
           (!cast->finder->accept || cast->finder->accept(cast->finder->user, native));
}

static bool comes_near(Vec3 start, Vec3 motion, Vec3 point, double distance) {
    double length = v3_dot(motion, motion);
    double share = length > 0 ? clamp(v3_dot(v3_sub(point, start), motion) / length, 0, 1) : 0;
    return v3_distance(v3_add_scaled(start, motion, share), point) <= distance;
}

static void cast_at_leaf(Cast *cast, Proxy *proxy, const ConvexLeaf *leaf, Pose pose) {
    PlacedLeaf standing = {leaf, pose, 1};
    Convex obstacle = brz_py_convex(&standing);
    for (const ConvexLeaf *own = cast->leaves; own < cast->leaves + cast->leaf_count; own++) {
        PlacedLeaf moving = {own, cast->pose, cast->scale};
        Convex mover = cast->convex ? *cast->convex : brz_py_convex(&moving);
        mover.radius += cast->margin;
        CastHit met;
        if (own->is_removed ||
            !comes_near(pose_apply(cast->pose, own->centre), cast->motion,
                        pose_apply(pose, leaf->centre),
                        own->radius + leaf->radius + cast->margin) ||
            !brz_cast_convex(&mover, cast->motion, &obstacle, &met)) {
            continue;
        }
        EngineHit hit = {proxy, leaf->outline.leaf, met.fraction, met.point, met.normal};
        if (!cast->is_ray) {
            cast->finder->found(cast->finder->user, &hit);
        } else if (hit.fraction > 0 && hit.fraction < cast->nearest.fraction) {
            cast->nearest = hit;
        }
    }
}

static bool is_the_proxy(void *user, void *native) {
    return native == user;
}

/* A shape that pybullet does not show counts as flat, about where a ray from the centre meets it.
 * What does not move looks for it below. */
static void cast_at_unknown(Cast *cast, Proxy *proxy) {
    const ConvexLeaf *first = cast->leaves;
    double reach = v3_length(cast->motion) + 2 * first->radius;
    Vec3 from = pose_apply(cast->pose, first->centre);
    EngineHit hit;
    Vec3 way = v3_length(cast->motion) > 0 ? cast->motion : brz_gravity(cast->engine->physics);
    if (v3_length(way) == 0 ||
        !cast_at_hosts(cast->engine, from, v3_add_scaled(from, v3_normalize(way), reach),
                       is_the_proxy, proxy, &hit)) {
        return;
    }
    Vec3 across = v3_normalize(v3_perpendicular(hit.normal));
    Pose pose = {v3_add_scaled(hit.point, hit.normal, -reach),
                 brz_quat_from_axes(across, hit.normal, v3_cross(across, hit.normal))};
    ConvexLeaf slab = brz_py_primitive_leaf(SHAPE_BOX, v3(reach, reach, reach), pose);
    cast_at_leaf(cast, proxy, &slab, pose_identity());
}

static void cast_at_proxy(void *user, void *native) {
    Cast *cast = user;
    Proxy *proxy = native;
    const Leaves *shape = accepts(cast, proxy) ? brz_py_shape_of(cast->engine, proxy) : NULL;
    if (shape && shape->count == 0) {
        cast_at_unknown(cast, proxy);
    }
    for (uint32_t i = 0; shape && i < shape->count; i++) {
        if (!shape->items[i].is_removed) {
            cast_at_leaf(cast, proxy, &shape->items[i], proxy->state.pose);
        }
    }
}

void brz_py_cast_ray(void *engine, Vec3 from, Vec3 to, Layer layer, const EngineFinder *finder) {
    ConvexLeaf point = brz_py_primitive_leaf(SHAPE_SPHERE, v3(0, 0, 0), pose_identity());
    Cast cast = {.engine = engine,
                 .finder = finder,
                 .layer = layer,
                 .leaves = &point,
                 .leaf_count = 1,
                 .pose = pose_at(from),
                 .motion = v3_sub(to, from),
                 .scale = 1,
                 .nearest.fraction = 1,
                 .is_ray = true};
    EngineHit hit;
    if (cast_at_hosts(engine, from, to, accepts, &cast, &hit)) {
        cast.nearest = hit;
    }
    visit_ours(engine, box_include((Box){from, from}, to), layer, cast_at_proxy, &cast);
    if (cast.nearest.native) {
        finder->found(finder->user, &cast.nearest);
    }
}

void brz_py_probe(void *engine, const EngineProbe *probe, const EngineFinder *finder) {
    ConvexLeaf volume = brz_py_primitive_leaf(probe->kind, probe->size, pose_identity());
    Cast cast = {.engine = engine,
                 .finder = finder,
                 .layer = probe->layer,
                 .leaves = &volume,
                 .leaf_count = 1,
                 .pose = probe->pose,
                 .motion = probe->motion,
                 .scale = probe->scale,
                 .margin = probe->margin,
                 .convex = probe->convex};
    double radius = volume.radius;
    if (probe->body) {
        Proxy *proxy = probe->body->native;
        const Leaves *shape = brz_py_shape_of(engine, proxy);
        if (!shape || shape->count == 0) {
            return;
        }
        cast.leaves = shape->items;
        cast.leaf_count = shape->count;
        cast.layer = probe->as_body ? brz_py_layer_of(proxy) : probe->layer;
        cast.mover = probe->as_body ? proxy : NULL;
        radius = shape->radius;
    }
    Vec3 start = probe->pose.position;
    Box box = box_expand(box_include((Box){start, start}, v3_add(start, probe->motion)),
                         radius + probe->margin);
    if (probe->target) {
        cast_at_proxy(&cast, probe->target->native);
        return;
    }
    visit_hosts(engine, box, cast.layer, cast_at_proxy, &cast);
    visit_ours(engine, box, cast.layer, cast_at_proxy, &cast);
}
