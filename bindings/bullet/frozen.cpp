// The solver takes a body without mass as fixed, and a frozen one is so only while that runs.
// Between steps it has its true mass, so the host can push it like any other body.
#include "frozen.h"

#include "access.h"
#include "apart.h"
#include "host_joints.h"

namespace brz {
namespace shim {

// setMassProps() would round the inertia anew each time.
struct InverseMassKey {
    using Member = btScalar btRigidBody::*;
    friend Member member_for(InverseMassKey key);
};
template struct Opener<InverseMassKey, &btRigidBody::m_inverseMass>;

namespace {

btScalar &inverse_mass_of(btRigidBody &body) {
    return body.*member_for(InverseMassKey());
}

bool was_stirred(const OwnBody &body) {
    return body.isActive() || !body.getLinearVelocity().isZero() ||
           !body.getAngularVelocity().isZero() || !body.getTotalForce().isZero() ||
           !body.getTotalTorque().isZero();
}

// The body stays in all of Bullet's lists, and keeps its contacts for when it thaws.
void freeze(void *state, Body *body, bool is_frozen) {
    Engine &engine = engine_of(state);
    auto *own = static_cast<OwnBody *>(object_of(body));
    int flags = own->getCollisionFlags() & ~btCollisionObject::CF_STATIC_OBJECT;
    own->setCollisionFlags(is_frozen ? flags | btCollisionObject::CF_STATIC_OBJECT : flags);
    if (is_frozen) {
        const btVector3 zero(0, 0, 0);
        own->true_inverse_mass = own->getInvMass();
        own->setLinearVelocity(zero);
        own->setAngularVelocity(zero);
        own->setCenterOfMassTransform(btTransform(own->getWorldTransform()));
        own->clearForces();
        own->forceActivationState(ISLAND_SLEEPING);
        own->frozen_index = engine.frozen.size();
        engine.frozen.push_back(own);
        return;
    }
    OwnBody *last = engine.frozen[engine.frozen.size() - 1];
    engine.frozen[own->frozen_index] = last;
    last->frozen_index = own->frozen_index;
    engine.frozen.pop_back();
    own->frozen_index = -1;
    inverse_mass_of(*own) = own->true_inverse_mass;
    engine.owes_pairs |= own->has_lost_pairs;
    if (!(own->getFlags() & BT_DISABLE_WORLD_GRAVITY)) {
        own->setGravity(engine.world->getGravity());
    }
    own->activate();
    if (engine.in_substep) {
        own->applyGravity();
    }
}

// Two frozen bodies that do not touch lose their pair, which Bullet would visit in every substep.
struct Review : btOverlapCallback {
    explicit Review(Engine &owner)
        : engine(owner),
          may_drop(owner.tree_broadphase && !owner.world->getPairCache()->hasDeferredRemoval()) {
    }

    bool processOverlap(btBroadphasePair &pair) override {
        btCollisionObject *objects[2] = {object_of(pair.m_pProxy0), object_of(pair.m_pProxy1)};
        OwnBody *frozen[2] = {as_frozen(objects[0]), as_frozen(objects[1])};
        if (!frozen[0] && !frozen[1]) {
            return false;
        }
        btVector3 normal(0, 0, 0);
        if (!is_marked_apart(pair) && (memory_of(pair) != 0 || find_resting_normal(pair, normal))) {
            Body *const bodies[2] = {frozen[0] ? frozen[0]->record : nullptr,
                                     frozen[1] ? frozen[1]->record : nullptr};
            if (!(frozen[0] && frozen[1]) && was_moved_away(pair)) {
                brz_engine_part(engine.physics, bodies, &memory_of(pair));
            } else {
                brz_engine_recall(engine.physics, bodies, from_bullet(normal), &memory_of(pair));
            }
            return false;
        }
        if (!frozen[0] || !frozen[1] || !may_drop) {
            return false;
        }
        frozen[0]->has_lost_pairs = frozen[1]->has_lost_pairs = true;
        return true;
    }

    OwnBody *as_frozen(const btCollisionObject *object) const {
        OwnBody *own = own_body(engine, object);
        return own && own->frozen_index >= 0 ? own : nullptr;
    }

    // A host may move a static or sleeping body, and Bullet then keeps its contacts as they were.
    bool was_moved_away(const btBroadphasePair &pair) {
        if (object_of(pair.m_pProxy0)->isActive() || object_of(pair.m_pProxy1)->isActive()) {
            return false;
        }
        gather_manifolds(engine, pair);
        for (int i = 0; i < engine.manifolds.size(); i++) {
            const btPersistentManifold &manifold = *engine.manifolds[i];
            for (int j = 0; j < manifold.getNumContacts(); j++) {
                const btManifoldPoint &point = manifold.getContactPoint(j);
                btVector3 between = manifold.getBody0()->getWorldTransform()(point.m_localPointA) -
                                    manifold.getBody1()->getWorldTransform()(point.m_localPointB);
                if (between.length() < btFabs(point.getDistance()) + gContactBreakingThreshold) {
                    return false;
                }
            }
        }
        return true;
    }

    // Of a pair that has contacts, and that no substep looks at.
    bool find_resting_normal(const btBroadphasePair &pair, btVector3 &normal) {
        const btCollisionObject *first = object_of(pair.m_pProxy0);
        const btCollisionObject *second = object_of(pair.m_pProxy1);
        if (first->isActive() || second->isActive() || !first->hasContactResponse() ||
            !second->hasContactResponse()) {
            return false;
        }
        gather_manifolds(engine, pair);
        for (int i = 0; i < engine.manifolds.size(); i++) {
            const btPersistentManifold &manifold = *engine.manifolds[i];
            for (int j = 0; j < manifold.getNumContacts(); j++) {
                normal += manifold.getContactPoint(j).m_normalWorldOnB *
                          btScalar(manifold.getBody0() == first ? 1 : -1);
            }
        }
        if (normal.fuzzyZero()) {
            return false;
        }
        normal.normalize();
        return true;
    }

    Engine &engine;
    bool may_drop;
};

void review_frozen_pairs(void *state) {
    Engine &engine = engine_of(state);
    Review review(engine);
    engine.world->getPairCache()->processAllOverlappingPairs(&review, engine.dispatcher);
}

} // namespace

void hold_frozen_bodies(Engine &engine) {
    if (engine.physics->debris.awake.count + engine.physics->debris.frozen.count == 0) {
        return;
    }
    for_each_held_body(engine, [&](OwnBody &own) { brz_engine_stir(engine.physics, own.record); });
    for (int i = engine.frozen.size(); i-- > 0;) {
        OwnBody &body = *engine.frozen[i];
        if (was_stirred(body)) {
            brz_engine_stir(engine.physics, body.record);
        } else {
            inverse_mass_of(body) = 0;
        }
    }
}

void release_frozen_bodies(Engine &engine) {
    for (int i = 0; i < engine.frozen.size(); i++) {
        inverse_mass_of(*engine.frozen[i]) = engine.frozen[i]->true_inverse_mass;
    }
}

void restore_lost_pairs(Engine &engine) {
    const BodyList &awake = engine.physics->debris.awake;
    for (uint32_t i = 0; engine.owes_pairs && i < awake.count; i++) {
        auto *own = static_cast<OwnBody *>(object_of(awake.items[i]));
        btBroadphaseProxy *proxy = own->getBroadphaseHandle();
        if (own->has_lost_pairs && proxy) {
            engine.tree_broadphase->setAabbForceUpdate(
                proxy, btVector3(proxy->m_aabbMin), btVector3(proxy->m_aabbMax), engine.dispatcher);
        }
        own->has_lost_pairs = false;
    }
    engine.owes_pairs = false;
}

void fill_frozen_entries(Backend &backend) {
    backend.freeze = freeze;
    backend.review_frozen_pairs = review_frozen_pairs;
}

} // namespace shim
} // namespace brz
