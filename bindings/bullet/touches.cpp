#include "touches.h"

#include "access.h"
#include "debris.h"
#include "motion.h"
#include "queries.h"

#include <BulletCollision/CollisionDispatch/btCompoundCompoundCollisionAlgorithm.h>

namespace brz {
namespace shim {

namespace {

using Objects = const btCollisionObject *[2];

// A manifold's first body may be either of the pair's.
bool is_swapped(const btPersistentManifold &manifold, const void *first) {
    return manifold.getBody0() != first;
}

void find_leaves(const btPersistentManifold &manifold, const btManifoldPoint &point, bool swap,
                 uint32_t leaves[2]) {
    leaves[swap] =
        leaf_of(manifold.getBody0()->getCollisionShape(), point.m_partId0, point.m_index0);
    leaves[!swap] =
        leaf_of(manifold.getBody1()->getCollisionShape(), point.m_partId1, point.m_index1);
}

// What the host's contact callback has set stays.
void set_materials(btPersistentManifold &manifold, Body *const bodies[2], const Objects objects,
                   bool is_predictive) {
    const Surface own[2] = {{objects[0]->getFriction(), objects[0]->getRestitution()},
                            {objects[1]->getFriction(), objects[1]->getRestitution()}};
    bool has_callback = has_point_callback(*objects[0], *objects[1]);
    uint32_t mixed_leaves[2] = {UINT32_MAX, UINT32_MAX};
    Surface mixed = {0, 0};
    bool has_material = false;
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        btManifoldPoint &point = manifold.getContactPoint(i);
        uint32_t leaves[2];
        find_leaves(manifold, point, is_swapped(manifold, objects[0]), leaves);
        if (leaves[0] != mixed_leaves[0] || leaves[1] != mixed_leaves[1]) {
            has_material = brz_engine_mix(bodies, leaves, own, &mixed);
            mixed_leaves[0] = leaves[0];
            mixed_leaves[1] = leaves[1];
        }
        if (!has_material) {
            continue;
        }
        if (!has_callback || point.m_combinedFriction ==
                                 gCalculateCombinedFrictionCallback(objects[0], objects[1])) {
            point.m_combinedFriction = btScalar(mixed.friction);
        }
        if (!is_predictive &&
            (!has_callback || point.m_combinedRestitution ==
                                  gCalculateCombinedRestitutionCallback(objects[0], objects[1]))) {
            point.m_combinedRestitution = btScalar(mixed.restitution);
        }
    }
}

// The mean of the points that are as fast as the fastest, or nearly.
struct Approach {
    btVector3 points[2] = {btVector3(0, 0, 0), btVector3(0, 0, 0)};
    btVector3 normal = btVector3(0, 0, 0);
    btScalar speed = -SIMD_INFINITY, depth = -SIMD_INFINITY;
    int count = 0;
    const btPersistentManifold *fastest_manifold = nullptr;
    const btManifoldPoint *fastest = nullptr;

    void add(const btPersistentManifold &manifold, const btManifoldPoint &point, bool swap,
             btScalar its_speed, btScalar radius) {
        depth = btMax(depth, -point.getDistance());
        btScalar slack = btScalar(0.1) + btScalar(0.05) * btFabs(its_speed);
        if (its_speed > speed + slack) {
            points[0] = points[1] = normal = btVector3(0, 0, 0);
            count = 0;
        }
        if (its_speed > speed) {
            speed = its_speed;
            fastest_manifold = &manifold;
            fastest = &point;
        }
        if (its_speed >= speed - slack) {
            const btVector3 &way = point.m_normalWorldOnB;
            points[swap] += point.getPositionWorldOnA() - way * radius;
            points[!swap] += point.getPositionWorldOnB() - way * radius;
            normal += swap ? -way : way;
            count++;
        }
    }
};

Approach measure(Engine &engine, const Objects objects, int first_predictive, bool touched_before) {
    const Twist twists[2] = {twist_of(*objects[0]), twist_of(*objects[1])};
    Approach approach;
    for (int i = 0; i < engine.manifolds.size(); i++) {
        const btPersistentManifold &manifold = *engine.manifolds[i];
        bool swap = is_swapped(manifold, objects[0]);
        btScalar radius = i < first_predictive ? 0 : objects[swap]->getCcdSweptSphereRadius();
        for (int j = 0; j < manifold.getNumContacts(); j++) {
            const btManifoldPoint &point = manifold.getContactPoint(j);
            btVector3 relative = twists[!swap].at(point.getPositionWorldOnB()) -
                                 twists[swap].at(point.getPositionWorldOnA());
            btScalar speed = btMax(relative.dot(point.m_normalWorldOnB), btScalar(0));
            btScalar reach = (1 + point.m_combinedRestitution) * speed * engine.time_step;
            bool is_reached = point.getDistance() <= reach + btScalar(TOUCHING_DISTANCE);
            if (is_reached || touched_before) {
                approach.add(manifold, point, swap, is_reached ? speed : 0, radius);
            }
        }
    }
    return approach;
}

bool needs_poses(const Body *body) {
    return body && body->role && (body->role->judge || body->role->touched);
}

void describe(Touch &touch, const Approach &approach, Body *const bodies[2],
              const Objects objects) {
    bool swap = is_swapped(*approach.fastest_manifold, objects[0]);
    bool has_role = needs_poses(bodies[0]) || needs_poses(bodies[1]);
    for (int side = 0; side < 2; side++) {
        touch.bodies[side] = bodies[side];
        touch.natives[side] = const_cast<btCollisionObject *>(objects[side]);
        touch.points[side] = from_bullet(approach.points[side] / btScalar(approach.count));
        touch.masses[side] = mass_of(*objects[side]);
        touch.is_awake[side] = is_astir(*objects[side]);
        if (has_role) {
            touch.poses[side] = from_bullet(objects[side]->getWorldTransform());
        }
    }
    find_leaves(*approach.fastest_manifold, *approach.fastest, swap, touch.leaves);
    // Contacts on opposite sides cancel.
    bool has_mean = approach.normal.length2() > btScalar(0.01);
    touch.normal =
        from_bullet(has_mean ? approach.normal.normalized()
                             : approach.fastest->m_normalWorldOnB * btScalar(swap ? -1 : 1));
    touch.impulse = v3(0, 0, 0);
    touch.depth = approach.depth;
    touch.speed = approach.speed;
    touch.restitution = approach.fastest->m_combinedRestitution;
}

void report_pair(Engine &engine, btBroadphasePair &pair, Body *const bodies[2],
                 const Objects objects, int first_predictive) {
    PairMemory &memory = memory_of(pair);
    Approach approach = measure(engine, objects, first_predictive, memory != 0);
    if (approach.count == 0) {
        memory = 0;
        return;
    }
    Touch touch;
    describe(touch, approach, bodies, objects);
    bool passes = brz_engine_meet(engine.physics, &touch, &memory);
    if (touch.is_wanted) {
        engine.touches.push_back(touch);
        engine.spans.push_back(Span{engine.touched_manifolds.size(), engine.manifolds.size()});
    }
    for (int i = 0; i < engine.manifolds.size(); i++) {
        if (touch.is_wanted) {
            engine.touched_manifolds.push_back(engine.manifolds[i]);
        }
        if (passes) {
            engine.manifolds[i]->clearManifold();
        }
    }
}

// Calls visit(manifold, point, swap, impulse on the touch's first body) for each loaded point.
template <typename Visit> void for_each_load(const Engine &engine, int index, Visit visit) {
    Span span = engine.spans[index];
    bool has_two =
        (engine.world->getSolverInfo().m_solverMode & SOLVER_USE_2_FRICTION_DIRECTIONS) != 0;
    for (int i = span.first; i < span.first + span.count; i++) {
        const btPersistentManifold &manifold = *engine.touched_manifolds[i];
        bool swap = is_swapped(manifold, engine.touches[index].natives[0]);
        for (int j = 0; j < manifold.getNumContacts(); j++) {
            const btManifoldPoint &point = manifold.getContactPoint(j);
            if (point.getAppliedImpulse() <= 0) {
                continue;
            }
            btVector3 impulse = point.m_normalWorldOnB * point.getAppliedImpulse() +
                                point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1;
            if (has_two) {
                impulse += point.m_lateralFrictionDir2 * point.m_appliedImpulseLateral2;
            }
            visit(manifold, point, swap, swap ? -impulse : impulse);
        }
    }
}

void add_impulse(Engine &engine, int index) {
    Touch &touch = engine.touches[index];
    btVector3 sum(0, 0, 0);
    Vec3 points[2] = {v3(0, 0, 0), v3(0, 0, 0)};
    double total = 0;
    double hardest = 0;
    for_each_load(engine, index,
                  [&](const btPersistentManifold &manifold, const btManifoldPoint &point, bool swap,
                      const btVector3 &impulse) {
                      double weight = point.getAppliedImpulse();
                      points[swap] = v3_add_scaled(
                          points[swap], from_bullet(point.getPositionWorldOnA()), weight);
                      points[!swap] = v3_add_scaled(
                          points[!swap], from_bullet(point.getPositionWorldOnB()), weight);
                      sum += impulse;
                      total += weight;
                      if (weight > hardest) {
                          hardest = weight;
                          find_leaves(manifold, point, swap, touch.leaves);
                      }
                  });
    touch.impulse = from_bullet(sum);
    // A predictive contact's points are not on the bodies, and were put there before.
    for (int side = 0; side < 2 && total > 0 && touch.depth > -gContactBreakingThreshold; side++) {
        touch.points[side] = v3_scale(points[side], 1 / total);
    }
}

void list_loads(void *engine, uint32_t touch, void (*found)(void *user, const EngineLoad *),
                void *user) {
    auto own_count = uint32_t(engine_of(engine).spans.size()); // the debris solver's come after
    if (touch >= own_count) {
        brz_list_debris_loads(rubble_of(engine_of(engine)), touch - own_count, found, user);
        return;
    }
    for_each_load(engine_of(engine), int(touch),
                  [=](const btPersistentManifold &manifold, const btManifoldPoint &point, bool swap,
                      const btVector3 &impulse) {
                      EngineLoad load = {
                          {0, 0}, from_bullet(point.getPositionWorldOnB()), from_bullet(impulse)};
                      find_leaves(manifold, point, swap, load.leaves);
                      found(user, &load);
                  });
}

void list_points(void *engine, void (*found)(void *user, const EnginePoint *point), void *user) {
    brz_list_private_points(rubble_of(engine_of(engine)), found, user);
    btCollisionDispatcher &dispatcher = *engine_of(engine).dispatcher;
    btManifoldArray &predictive = WorldAccess::predictive_manifolds(*engine_of(engine).world);
    for (int i = 0; i < dispatcher.getNumManifolds(); i++) {
        btPersistentManifold *manifold = dispatcher.getManifoldByIndexInternal(i);
        // Between steps, a predictive manifold may name a body that the host has freed.
        if (manifold->getNumContacts() == 0 ||
            (manifold->getContactPoint(0).getLifeTime() == 0 &&
             predictive.findLinearSearch(manifold) < predictive.size())) {
            continue;
        }
        for (int j = 0; j < manifold->getNumContacts(); j++) {
            const btManifoldPoint &point = manifold->getContactPoint(j);
            EnginePoint listed = {{const_cast<btCollisionObject *>(manifold->getBody0()),
                                   const_cast<btCollisionObject *>(manifold->getBody1())},
                                  {0, 0},
                                  from_bullet(point.getPositionWorldOnA()),
                                  from_bullet(point.m_normalWorldOnB),
                                  point.getDistance(),
                                  point.getAppliedImpulse()};
            find_leaves(*manifold, point, false, listed.leaves);
            found(user, &listed);
        }
    }
}

// A near callback of the host's may keep any pair apart, and only its lack of contacts shows that.
bool may_collide(void *state, Body *body, void *other) {
    Engine &engine = engine_of(state);
    btCollisionObject *objects[2] = {object_of(body), static_cast<btCollisionObject *>(other)};
    if (!engine.has_hosts_callback || is_private_pair(engine, objects)) {
        return true;
    }
    btBroadphasePair *pair = engine.world->getPairCache()->findPair(
        object_of(body)->getBroadphaseHandle(),
        static_cast<btCollisionObject *>(other)->getBroadphaseHandle());
    if (!pair) {
        return false;
    }
    gather_manifolds(engine, *pair);
    for (int i = 0; i < engine.manifolds.size(); i++) {
        if (engine.manifolds[i]->getNumContacts() > 0) {
            return true;
        }
    }
    return false;
}

void use_own_contacts(void *engine, bool is_on) {
    engine_of(engine).has_own_contacts = is_on;
    release_algorithms(engine_of(engine));
}

} // namespace

// Between two compounds of which one has no tree, Bullet leaves the work to the algorithm's base
// class, and forgets to list that one's manifolds.
void add_manifolds(const Engine &engine, btCollisionAlgorithm &algorithm,
                   const btCollisionObject *const objects[2], btManifoldArray &manifolds) {
    int before = manifolds.size();
    algorithm.getAllContactManifolds(manifolds);
    if (manifolds.size() > before || !objects[0]->getCollisionShape()->isCompound() ||
        !objects[1]->getCollisionShape()->isCompound()) {
        return;
    }
    if (auto *nested = as_compound_pair(algorithm, *engine.dispatcher)) {
        nested->btCompoundCollisionAlgorithm::getAllContactManifolds(manifolds);
    }
}

void gather_manifolds(Engine &engine, const btBroadphasePair &pair) {
    const Objects objects = {object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)};
    engine.manifolds.resizeNoInitialize(0);
    if (pair.m_algorithm) {
        add_manifolds(engine, *pair.m_algorithm, objects, engine.manifolds);
    }
}

// Bullet's CCD makes its contacts before the narrow phase, outside any pair. Each has one point,
// which is at the centre of the swept sphere and names no child.
void add_predictive(Engine &engine, const btCollisionObject *const objects[2]) {
    if (objects[0]->getCcdMotionThreshold() <= 0 && objects[1]->getCcdMotionThreshold() <= 0) {
        return;
    }
    btManifoldArray &predictive = WorldAccess::predictive_manifolds(*engine.world);
    for (int i = 0; i < predictive.size(); i++) {
        btPersistentManifold &manifold = *predictive[i];
        bool swap = is_swapped(manifold, objects[0]);
        if (manifold.getBody0() != objects[swap] || manifold.getBody1() != objects[!swap] ||
            manifold.getNumContacts() == 0) {
            continue;
        }
        btManifoldPoint &point = manifold.getContactPoint(0);
        const btCollisionObject &obstacle = *objects[!swap];
        const btVector3 &centre = point.getPositionWorldOnA();
        uint32_t leaf = first_leaf_met(obstacle, centre,
                                       objects[swap]->getCcdSweptSphereRadius() + btScalar(0.005),
                                       (point.getPositionWorldOnB() - centre) * btScalar(1.1));
        const CompoundShape *compound = CompoundShape::from(obstacle.getCollisionShape());
        point.m_partId0 = point.m_partId1 = point.m_index0 = -1;
        point.m_index1 = compound ? compound->slots[leaf].child : int(leaf);
        engine.manifolds.push_back(&manifold);
    }
}

void finish_pair(Engine &engine, btBroadphasePair &pair, Body *const bodies[2]) {
    const Objects objects = {static_cast<btCollisionObject *>(pair.m_pProxy0->m_clientObject),
                             static_cast<btCollisionObject *>(pair.m_pProxy1->m_clientObject)};
    gather_manifolds(engine, pair);
    int first_predictive = engine.manifolds.size();
    add_predictive(engine, objects);
    if (engine.manifolds.size() == 0 && memory_of(pair) == 0) {
        return;
    }
    for (int i = 0; i < engine.manifolds.size(); i++) {
        set_materials(*engine.manifolds[i], bodies, objects, i >= first_predictive);
    }
    if ((listens_to_touches(bodies[0]) || listens_to_touches(bodies[1])) &&
        objects[0]->hasContactResponse() && objects[1]->hasContactResponse()) {
        report_pair(engine, pair, bodies, objects, first_predictive);
    }
}

void add_impulses(Engine &engine) {
    for (int i = 0; i < engine.touches.size(); i++) {
        add_impulse(engine, i);
    }
}

void fill_contact_entries(Backend &backend) {
    backend.list_points = list_points;
    backend.list_loads = list_loads;
    backend.may_collide = may_collide;
    backend.use_own_contacts = use_own_contacts;
}

} // namespace shim
} // namespace brz
