// Making bodies, adding them to Bullet's world, and taking them out in batches.
#include "access.h"
#include "debris.h"
#include "host_joints.h"
#include "tree.h"

#include <algorithm>
#include <functional>

namespace brz {
namespace shim {

// Counts up with each rigid body that the process makes.
struct SerialKey {
    using Member = int btRigidBody::*;
    friend Member member_for(SerialKey key);
};
template struct Opener<SerialKey, &btRigidBody::m_debugBodyId>;

namespace {

btCollisionShape *shape_or_empty(Engine &engine, void *shape) {
    return shape ? static_cast<btCollisionShape *>(shape) : &engine.empty_shape;
}

brz_status create_body(void *state, Body *body, void *shape, const BodyState *setup) {
    Engine &engine = engine_of(state);
    void *memory = engine.spare_bodies;
    if (memory) {
        engine.spare_bodies = *static_cast<void **>(memory);
    } else {
        memory = brz_allocate(engine.context, 1, sizeof(OwnBody));
    }
    if (!memory) {
        return BRZ_ERROR_MEMORY;
    }
    btRigidBody::btRigidBodyConstructionInfo info(
        btScalar(setup->mass), nullptr, shape_or_empty(engine, shape), to_bullet(setup->moments));
    info.m_startWorldTransform = to_bullet(setup->pose);
    auto *made = ::new (memory) OwnBody(info, engine, body);
    if (setup->motion == MOTION_KINEMATIC) {
        made->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    } else if (setup->motion == MOTION_DYNAMIC) {
        made->setLinearVelocity(to_bullet(setup->velocity.linear));
        made->setAngularVelocity(to_bullet(setup->velocity.angular));
        made->setInterpolationLinearVelocity(made->getLinearVelocity());
        made->setInterpolationAngularVelocity(made->getAngularVelocity());
    }
    if (!setup->has_gravity) {
        made->setFlags(made->getFlags() | BT_DISABLE_WORLD_GRAVITY);
    }
    body->native = static_cast<btCollisionObject *>(made);
    return BRZ_OK;
}

void remove_bodies(void *state, Body *const *bodies, uint32_t count);

void destroy_body(void *state, Body *body) {
    Engine &engine = engine_of(state);
    auto *own = static_cast<OwnBody *>(object_of(body));
    // The host may have put it back after we took it out.
    if (own->getWorldArrayIndex() >= 0) {
        remove_bodies(state, &body, 1);
    }
    strip_joints(engine, *own);
    Survivor<OwnBody>::end(*own);
    void *memory = own;
    *static_cast<void **>(memory) = engine.spare_bodies;
    engine.spare_bodies = memory;
}

Body *own_record(void *engine, void *native) {
    OwnBody *own = own_body(engine_of(engine), static_cast<btCollisionObject *>(native));
    return own ? own->record : nullptr;
}

uint32_t serial_of(const btCollisionObject *object) {
    const btRigidBody *rigid = btRigidBody::upcast(object);
    return rigid ? uint32_t(rigid->*member_for(SerialKey())) : UINT32_MAX;
}

// The notes are its last place in the world's list, and a serial that tells it from a later body at
// the same address.
bool reaches(void *engine, Body *body, bool is_first) {
    const btCollisionObjectArray &objects = engine_of(engine).world->getCollisionObjectArray();
    btCollisionObject *object = object_of(body);
    int index = is_first ? object->getWorldArrayIndex() : int(body->engine_notes[0]);
    if (index < 0 || index >= objects.size() || objects[index] != object) {
        index = objects.findLinearSearch(object);
        if (index == objects.size()) {
            return false;
        }
    }
    body->engine_notes[0] = uint32_t(index);
    if (is_first) {
        body->engine_notes[1] = serial_of(object);
    }
    return body->engine_notes[1] == serial_of(object);
}

void add_body(void *state, Body *body, Layer layer) {
    Engine &engine = engine_of(state);
    btCollisionObject *object = object_of(body);
    btRigidBody *rigid = rigid_of(body);
    if (object->getBroadphaseHandle()) {
        return;
    }
    if (!rigid) {
        engine.world->addCollisionObject(object, int(layer.group), int(layer.mask));
        return;
    }
    OwnBody *own = own_body(engine, object);
    if (own) {
        own->is_private = engine.physics->debris.def.is_private && body->is_debris &&
                          !own->isStaticOrKinematicObject();
    }
    if (own && own->is_private) {
        add_private_piece(engine, *own, layer);
        return;
    }
    btVector3 gravity = rigid->getGravity();
    engine.world->addRigidBody(rigid, int(layer.group), int(layer.mask));
    if (engine.tree_broadphase && object->getBroadphaseHandle()) {
        rotate_ancestors(*static_cast<btDbvtProxy *>(object->getBroadphaseHandle())->leaf);
    }
    if (!body->is_made) {
        rigid->setGravity(gravity); // it may have its own
        body->engine_notes[0] = uint32_t(object->getWorldArrayIndex());
    }
    rigid->clearForces();
    give_gravity(engine, *rigid);
}

// The proxies themselves are not marked: the host's callbacks see them as their contacts end.
class LeavingPairs : public btOverlapCallback {
  public:
    using Proxy = const btBroadphaseProxy *;

    LeavingPairs(btAlignedObjectArray<Proxy> &scratch, Body *const *bodies, uint32_t count) {
        scratch.resizeNoInitialize(int(count));
        for (uint32_t i = 0; i < count; i++) {
            scratch[int(i)] = object_of(bodies[i])->getBroadphaseHandle();
        }
        first = &scratch[0];
        last = first + count;
        std::sort(first, last, std::less<Proxy>());
    }
    bool is_leaving(Proxy proxy) const {
        return std::binary_search(first, last, proxy, std::less<Proxy>());
    }
    bool processOverlap(btBroadphasePair &pair) override {
        return is_leaving(pair.m_pProxy0) || is_leaving(pair.m_pProxy1);
    }

  private:
    Proxy *first, *last;
};

// Bullet keeps these until the next substep, by when the bodies may have been freed.
void release_predictive_manifolds(Engine &engine, Body *const *bodies, uint32_t count) {
    btManifoldArray &manifolds = WorldAccess::predictive_manifolds(*engine.world);
    int kept = 0;
    for (int i = 0; i < manifolds.size(); i++) {
        btPersistentManifold *manifold = manifolds[i];
        // Only addresses are compared, since the host may have freed the other body already.
        if (std::any_of(bodies, bodies + count, [=](const Body *body) {
                return object_of(body) == manifold->getBody0() ||
                       object_of(body) == manifold->getBody1();
            })) {
            engine.dispatcher->releaseManifold(manifold);
        } else {
            manifolds[kept++] = manifold;
        }
    }
    manifolds.resize(kept);
}

// Returns how many stay, at the start of the list.
int keep_staying(btAlignedObjectArray<btRigidBody *> &moving, const LeavingPairs &leaving) {
    int kept = 0;
    for (int i = 0; i < moving.size(); i++) {
        if (!leaving.is_leaving(moving[i]->getBroadphaseHandle())) {
            moving[kept++] = moving[i];
        }
    }
    return kept;
}

// For each body Bullet scans all pairs twice, and all moving bodies. Here one pass over each takes
// the whole batch, and Bullet is then given empty ones to scan.
void remove_bodies(void *state, Body *const *bodies, uint32_t count) {
    Engine &engine = engine_of(state);
    for (uint32_t i = 0; i < count; i++) {
        brz_forget_actor(rubble_of(engine), object_of(bodies[i]));
    }
    release_predictive_manifolds(engine, bodies, count);
    btOverlappingPairCache *pairs = engine.world->getPairCache();
    btNullPairCache no_pairs;
    bool swaps = has_plain_tree(engine);
    LeavingPairs leaving(engine.leaving_proxies, bodies, count);
    btAlignedObjectArray<btRigidBody *> &moving = WorldAccess::moving_bodies(*engine.world);
    int staying = keep_staying(moving, leaving);
    moving.resizeNoInitialize(0);
    if (swaps) {
        pairs->processAllOverlappingPairs(&leaving, engine.dispatcher);
        engine.tree_broadphase->m_paircache = &no_pairs;
    }
    for (uint32_t i = 0; i < count; i++) {
        btCollisionObject *object = object_of(bodies[i]);
        btRigidBody *rigid = rigid_of(bodies[i]);
        if (object->getBroadphaseHandle() && rigid) {
            engine.world->removeRigidBody(rigid);
        } else if (object->getBroadphaseHandle()) {
            engine.world->removeCollisionObject(object);
        }
    }
    moving.resizeNoInitialize(staying);
    if (swaps) {
        engine.tree_broadphase->m_paircache = pairs;
    }
}

void *swap_shape(void *state, Body *body, void *shape) {
    Engine &engine = engine_of(state);
    btCollisionObject *object = object_of(body);
    btCollisionShape *before = object->getCollisionShape();
    object->setCollisionShape(shape_or_empty(engine, shape));
    if (object->getBroadphaseHandle()) {
        engine.world->updateSingleAabb(object);
    }
    return before;
}

bool read_handles(void *state, EngineHandles *handles) {
    const Engine &engine = engine_of(state);
    const HandleLimit &limit = engine.handle_limit;
    if (limit.name) {
        *handles = EngineHandles{limit.name, limit.capacity,
                                 limit.count_used(*engine.world->getBroadphase())};
    }
    return limit.name != nullptr;
}

} // namespace

// The host may have deleted a motion state of its own with the body.
void OwnBody::operator delete(void *memory) { // NOLINT(misc-new-delete-overloads)
    OwnBody &body = Survivor<OwnBody>::revive(memory);
    body.setMotionState(nullptr);
    brz_engine_note_deletion(engine_of(body.internalGetExtensionPointer()).physics, body.record);
}

void give_gravity(const Engine &engine, btRigidBody &body) {
    bool is_listed = body.getWorldArrayIndex() >= 0; // a private piece gets its own
    if (engine.in_substep && is_listed && body.isActive() && body.getTotalForce().isZero()) {
        body.applyGravity();
    }
}

void fill_body_entries(Backend &backend) {
    backend.create_body = create_body;
    backend.destroy_body = destroy_body;
    backend.record_of = own_record;
    backend.reaches = reaches;
    backend.add_body = add_body;
    backend.remove_bodies = remove_bodies;
    backend.swap_shape = swap_shape;
    backend.read_handles = read_handles;
}

} // namespace shim
} // namespace brz
