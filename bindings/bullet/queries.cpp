// Rays, probes and boxes. Bullet's broadphase finds the bodies. Probes then use our own convex
// cast, since Bullet's is accurate to about a centimetre and cannot say what overlaps at the start.
#include "queries.h"

#include "shapes.h"

extern "C" {
#include "geometry/convex_cast.h"
}

namespace brz {
namespace shim {

namespace {

bool passes_filter(Layer layer, const btBroadphaseProxy &proxy) {
    if (layer.group == 0 && layer.mask == 0) {
        return true;
    }
    return (uint32_t(proxy.m_collisionFilterGroup) & layer.mask) != 0 &&
           (layer.group == 0 || (uint32_t(proxy.m_collisionFilterMask) & layer.group) != 0);
}

bool is_accepted(const EngineFinder &finder, btCollisionObject *object) {
    return object->hasContactResponse() && (!finder.accept || finder.accept(finder.user, object));
}

struct NearestRay : btCollisionWorld::RayResultCallback {
    NearestRay(Vec3 start, Vec3 end, Layer filter, const EngineFinder &to_tell)
        : from(start), to(end), layer(filter), finder(to_tell) {
    }
    bool needsCollision(btBroadphaseProxy *proxy) const override {
        return passes_filter(layer, *proxy) &&
               is_accepted(finder, static_cast<btCollisionObject *>(proxy->m_clientObject));
    }
    btScalar addSingleResult(btCollisionWorld::LocalRayResult &result, bool is_in_world) override {
        const btCollisionObject *object = result.m_collisionObject;
        const btCollisionWorld::LocalShapeInfo *info = result.m_localShapeInfo;
        btVector3 normal = result.m_hitNormalLocal;
        normal = is_in_world ? normal : object->getWorldTransform().getBasis() * normal;
        m_closestHitFraction = result.m_hitFraction;
        m_collisionObject = object;
        nearest = EngineHit{
            const_cast<btCollisionObject *>(object),
            info ? leaf_of(object->getCollisionShape(), info->m_shapePart, info->m_triangleIndex)
                 : 0,
            result.m_hitFraction, v3_lerp(from, to, result.m_hitFraction),
            v3_normalize(from_bullet(normal))};
        return result.m_hitFraction;
    }

    Vec3 from, to;
    Layer layer;
    const EngineFinder &finder;
    EngineHit nearest = {};
};

// A convex leaf in the world, scaled about its centre. Boxes and our hulls have sharp corners.
struct Solid {
    Solid(const btCollisionShape &leaf, const btTransform &transform, double factor)
        : shape(static_cast<const btConvexShape &>(leaf)), basis(transform.getBasis()),
          origin(from_bullet(transform.getOrigin())), scale(btScalar(factor)) {
        const HullShape *hull = HullShape::from(&leaf);
        polytope = hull ? &hull->polytope() : nullptr;
        centre = hull ? to_bullet(polytope->centre) : btVector3(0, 0, 0);
        bool is_sharp = hull || leaf.getShapeType() == BOX_SHAPE_PROXYTYPE;
        convex = Convex{support, this, is_sharp ? 0 : leaf.getMargin() * factor};
    }
    Solid(const Solid &) = delete;

    btVector3 local_support(const btVector3 &way) const {
        if (polytope) {
            return to_bullet(
                polytope_vertex(polytope, brz_polytope_support(polytope, to_floats(way))));
        }
        return shape.getShapeType() == BOX_SHAPE_PROXYTYPE
                   ? shape.localGetSupportingVertex(way)
                   : shape.localGetSupportingVertexWithoutMargin(way);
    }

    static Vec3 support(const void *core, Vec3 direction) {
        const Solid &solid = *static_cast<const Solid *>(core);
        btVector3 vertex = solid.local_support(to_bullet(v3_normalize(direction)) * solid.basis);
        Vec3 local =
            from_bullet(solid.scale == 1 ? vertex : solid.centre.lerp(vertex, solid.scale));
        // In doubles, so that the corners of a face stay in one plane.
        return v3_add(solid.origin, v3(v3_dot(from_bullet(solid.basis[0]), local),
                                       v3_dot(from_bullet(solid.basis[1]), local),
                                       v3_dot(from_bullet(solid.basis[2]), local)));
    }

    const btConvexShape &shape;
    const Polytope *polytope;
    btMatrix3x3 basis;
    btVector3 centre;
    Vec3 origin;
    btScalar scale;
    Convex convex;
};

bool cast_on_plane(const Convex &mover, Vec3 motion, const btStaticPlaneShape &plane,
                   const btTransform &transform, CastHit &hit) {
    Vec3 normal = from_bullet(transform.getBasis() * plane.getPlaneNormal());
    Vec3 anchor = from_bullet(transform(plane.getPlaneNormal() * plane.getPlaneConstant()));
    Vec3 lowest =
        v3_add_scaled(mover.support(mover.core, v3_scale(normal, -1)), normal, -mover.radius);
    double height = v3_dot(normal, v3_sub(lowest, anchor));
    double approach = -v3_dot(normal, motion);
    if (height > 0 && height > approach) {
        return false;
    }
    double fraction = height > 0 ? height / approach : 0;
    hit = CastHit{fraction, v3_add_scaled(lowest, motion, fraction), normal};
    return true;
}

// Casts one leaf of the probe on each leaf of an object.
struct LeafCast final : LeafVisitor {
    LeafCast(const Solid &solid, Vec3 way, const btCollisionObject &target,
             const EngineFinder &to_tell)
        : mover(solid), motion(way), object(target), finder(to_tell) {
    }
    void visit(const btCollisionShape &shape, const btTransform &transform,
               uint32_t leaf) override {
        CastHit hit;
        bool meets = false;
        if (shape.isConvex()) {
            Solid obstacle(shape, transform, 1);
            meets = brz_cast_convex(&mover.convex, motion, &obstacle.convex, &hit);
        } else {
            meets = cast_on_plane(mover.convex, motion,
                                  static_cast<const btStaticPlaneShape &>(shape), transform, hit);
        }
        if (meets) {
            EngineHit found = {const_cast<btCollisionObject *>(&object), leaf, hit.fraction,
                               hit.point, hit.normal};
            finder.found(finder.user, &found);
        }
    }

    const Solid &mover;
    Vec3 motion;
    const btCollisionObject &object;
    const EngineFinder &finder;
};

void stretch(btVector3 &low, btVector3 &high, const btVector3 &motion, double margin) {
    btVector3 beyond = btVector3(1, 1, 1) * btScalar(margin);
    low.setMin(low + motion);
    high.setMax(high + motion);
    low -= beyond;
    high += beyond;
}

// Takes each leaf of the probe in turn.
struct ObjectCast final : LeafVisitor {
    ObjectCast(Vec3 way, double factor, const btCollisionObject &target,
               const EngineFinder &to_tell)
        : motion(way), scale(factor), object(target), finder(to_tell) {
    }
    void visit(const btCollisionShape &shape, const btTransform &transform, uint32_t) override {
        if (!shape.isConvex()) {
            return;
        }
        btVector3 low;
        btVector3 high;
        shape.getAabb(transform, low, high);
        stretch(low, high, to_bullet(motion), margin);
        Solid mover(shape, transform, scale);
        mover.convex = convex ? *convex : mover.convex;
        mover.convex.radius += margin;
        LeafCast cast(mover, motion, object, finder);
        visit_leaves(*object.getCollisionShape(), object.getWorldTransform(), low, high, cast);
    }

    Vec3 motion;
    double scale;
    double margin = 0;
    const Convex *convex = nullptr; // in place of the leaf
    const btCollisionObject &object;
    const EngineFinder &finder;
};

// Bullet's default filter keeps all that is not dynamic from pairing. That is no choice of the
// host's, so it is lifted while we ask whether a kinematic body may meet something.
class LiftedFilter {
  public:
    LiftedFilter(btBroadphaseProxy &its_proxy, bool is_wanted)
        : mask(its_proxy.m_collisionFilterMask), before(mask) {
        const int group = btBroadphaseProxy::StaticFilter;
        if (is_wanted && its_proxy.m_collisionFilterGroup == group && mask == ~group) {
            mask = btBroadphaseProxy::AllFilter;
        }
    }
    LiftedFilter(const LiftedFilter &) = delete;
    ~LiftedFilter() {
        mask = before;
    }

  private:
    int &mask;
    int before;
};

struct ProbeSearch : btBroadphaseAabbCallback {
    ProbeSearch(Engine &owner, const EngineProbe &volume, const btCollisionShape &its_shape,
                const EngineFinder &to_tell)
        : engine(owner), probe(volume), shape(its_shape), finder(to_tell),
          transform(to_bullet(volume.pose)) {
        shape.getAabb(transform, low, high);
        stretch(low, high, to_bullet(probe.motion), probe.margin);
    }

    bool is_met(const btBroadphaseProxy *proxy, btCollisionObject *object) const {
        if (!probe.as_body) {
            return passes_filter(probe.layer, *proxy) && is_accepted(finder, object);
        }
        btCollisionObject *own = object_of(probe.body);
        if (own == object || !own->getBroadphaseHandle() || !is_accepted(finder, object)) {
            return false;
        }
        const LiftedFilter first(*own->getBroadphaseHandle(), own->isKinematicObject());
        const LiftedFilter second(*object->getBroadphaseHandle(), own->isKinematicObject());
        return may_pair(*engine.world->getPairCache(), own->getBroadphaseHandle(),
                        object->getBroadphaseHandle()) &&
               engine.dispatcher->needsCollision(own, object);
    }

    bool process(const btBroadphaseProxy *proxy) override {
        auto *object = static_cast<btCollisionObject *>(proxy->m_clientObject);
        if (!is_met(proxy, object)) {
            return true;
        }
        // The probe's leaves that matter are those which the motion can bring to the object.
        btVector3 least;
        btVector3 most;
        object->getCollisionShape()->getAabb(object->getWorldTransform(), least, most);
        stretch(least, most, -to_bullet(probe.motion), probe.margin);
        least.setMax(low);
        most.setMin(high);
        if (least.x() <= most.x() && least.y() <= most.y() && least.z() <= most.z()) {
            ObjectCast cast(probe.motion, probe.scale, *object, finder);
            cast.margin = probe.margin;
            cast.convex = probe.convex;
            visit_leaves(shape, transform, least, most, cast);
        }
        return true;
    }

    Engine &engine;
    const EngineProbe &probe;
    const btCollisionShape &shape;
    const EngineFinder &finder;
    btTransform transform;
    btVector3 low, high;
};

void search_with(Engine &engine, const EngineProbe &probe, const btCollisionShape &shape,
                 const EngineFinder &finder) {
    ProbeSearch search(engine, probe, shape, finder);
    if (!probe.target) {
        engine.world->getBroadphase()->aabbTest(search.low, search.high, search);
    } else if (const btBroadphaseProxy *proxy = object_of(probe.target)->getBroadphaseHandle()) {
        search.process(proxy);
    }
}

void probe(void *engine, const EngineProbe *volume, const EngineFinder *finder) {
    if (volume->body) {
        search_with(engine_of(engine), *volume, *object_of(volume->body)->getCollisionShape(),
                    *finder);
    } else if (volume->kind == SHAPE_BOX) {
        search_with(engine_of(engine), *volume, btBoxShape(to_bullet(volume->size)), *finder);
    } else {
        search_with(engine_of(engine), *volume, btSphereShape(btScalar(volume->size.x)), *finder);
    }
}

// Bullet's ray misses a convex shape that is within a centimetre of its start, so those are ours to
// test. Our ray starts a hair earlier, which tells one that enters a surface from one that leaves.
struct PointBlank final : btBroadphaseAabbCallback, LeafVisitor {
    explicit PointBlank(NearestRay &its_ray) : ray(its_ray), way(v3_sub(ray.to, ray.from)) {
        const btVector3 reach(btScalar(0.02), btScalar(0.02), btScalar(0.02));
        low = to_bullet(ray.from) - reach;
        high = to_bullet(ray.from) + reach;
        hair = (1e-4 + 4 * SIMD_EPSILON * v3_length(ray.from)) / v3_length(way);
    }
    bool process(const btBroadphaseProxy *proxy) override {
        object = object_of(proxy);
        if (ray.needsCollision(object->getBroadphaseHandle())) {
            visit_leaves(*object->getCollisionShape(), object->getWorldTransform(), low, high,
                         *this);
        }
        return true;
    }
    void visit(const btCollisionShape &shape, const btTransform &transform,
               uint32_t leaf) override {
        if (!shape.isConvex() || shape.getShapeType() == TRIANGLE_SHAPE_PROXYTYPE) {
            return;
        }
        const Vec3 start = v3_add_scaled(ray.from, way, -hair);
        const Convex point = {
            [](const void *core, Vec3) { return *static_cast<const Vec3 *>(core); }, &start, 0};
        const Solid solid(shape, transform, 1);
        CastHit hit;
        if (!brz_cast_convex(&point, v3_scale(way, 1 + hair), &solid.convex, &hit) ||
            hit.fraction == 0) {
            return;
        }
        double fraction = btMax(hit.fraction * (1 + hair) - hair, 0.0);
        if (fraction < ray.m_closestHitFraction) {
            ray.m_closestHitFraction = btScalar(fraction);
            ray.m_collisionObject = object;
            ray.nearest = EngineHit{object, leaf, fraction, hit.point, hit.normal};
        }
    }

    NearestRay &ray;
    Vec3 way;
    double hair; // as a share of the way
    btVector3 low, high;
    btCollisionObject *object = nullptr;
};

void cast_ray(void *engine, Vec3 from, Vec3 to, Layer layer, const EngineFinder *finder) {
    btCollisionWorld &world = *engine_of(engine).world;
    NearestRay ray(from, to, layer, *finder);
    world.rayTest(to_bullet(from), to_bullet(to), ray);
    PointBlank nearby(ray);
    world.getBroadphase()->aabbTest(nearby.low, nearby.high, nearby);
    if (ray.hasHit()) {
        finder->found(finder->user, &ray.nearest);
    }
}

struct BoxSearch : btBroadphaseAabbCallback {
    BoxSearch(Box box, void (*to_tell)(void *, void *), void *its_user)
        : low(to_bullet(box.low)), high(to_bullet(box.high)), found(to_tell), user(its_user) {
    }
    // The broadphase's bounds are wider than the body's, by more than a small piece's size.
    bool process(const btBroadphaseProxy *proxy) override {
        auto *object = static_cast<btCollisionObject *>(proxy->m_clientObject);
        btVector3 least;
        btVector3 most;
        object->getCollisionShape()->getAabb(object->getWorldTransform(), least, most);
        if (TestAabbAgainstAabb2(low, high, least, most)) {
            found(user, object);
        }
        return true;
    }

    btVector3 low, high;
    void (*found)(void *user, void *native);
    void *user;
};

void find_in_box(void *engine, Box box, void (*found)(void *user, void *native), void *user) {
    BoxSearch search(box, found, user);
    engine_of(engine).world->getBroadphase()->aabbTest(search.low, search.high, search);
}

void keep_first(void *user, const EngineHit *hit) {
    auto *first = static_cast<EngineHit *>(user);
    *first = hit->fraction < first->fraction ? *hit : *first;
}

} // namespace

uint32_t first_leaf_met(const btCollisionObject &object, const btVector3 &centre, btScalar radius,
                        const btVector3 &motion) {
    EngineHit first = {nullptr, leaf_of(object.getCollisionShape(), -1, 0), 2, {}, {}};
    if (object.getCollisionShape()->isCompound()) {
        EngineFinder finder = {nullptr, keep_first, &first};
        ObjectCast(from_bullet(motion), 1, object, finder)
            .visit(btSphereShape(radius), btTransform(btMatrix3x3::getIdentity(), centre), 0);
    }
    return first.leaf;
}

void fill_query_entries(Backend &backend) {
    backend.cast_ray = cast_ray;
    backend.probe = probe;
    backend.find_in_box = find_in_box;
}

} // namespace shim
} // namespace brz
