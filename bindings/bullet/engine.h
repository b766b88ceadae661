// The state of the shim in one Bullet world. It is the `engine` of backend.h.
#ifndef BRZ_BULLET_ENGINE_H
#define BRZ_BULLET_ENGINE_H

#include "convert.h"
#include "kinds.h"
#include "survivor.h"

#include <BulletCollision/CollisionDispatch/btSimulationIslandManager.h>

extern "C" {
#include "debris/engine.h"
}

#include <atomic>
#include <new>
#include <utility>

namespace brz {
namespace shim {

struct Engine;
struct OwnWorld;

// A body that we made. Its extension pointer, which is none of the user's fields, names its engine.
struct OwnBody : btRigidBody {
    OwnBody(const btRigidBodyConstructionInfo &info, Engine &engine, Body *body)
        : btRigidBody(info), record(body) {
        internalSetExtensionPointer(&engine);
    }
    OwnBody(const OwnBody &) = default;
    ~OwnBody() override {
        Survivor<OwnBody>::set_aside(*this);
    }
    static void operator delete(void *memory); // NOLINT(misc-new-delete-overloads)

    Body *record;
    bool is_ending = false;
    bool is_private = false;
    bool is_enlisted = false; // a private piece that is on the world's lists for this substep
    int frozen_index = -1;
    btVector3 frozen_gravity{0, 0, 0}; // the world's, when it froze
};

struct Action : btActionInterface {
    explicit Action(Engine &owner) : engine(owner) {
    }
    void updateAction(btCollisionWorld *world, btScalar time_step) override;
    void debugDraw(btIDebugDraw *drawer) override;

    Engine &engine;
};

// Stands in for the world's island manager until Bullet first calls that, after the narrow phase.
struct IslandRelay : btSimulationIslandManager {
    explicit IslandRelay(Engine &owner) : engine(owner) {
    }
    void updateActivationState(btCollisionWorld *world, btDispatcher *dispatcher) override;

    Engine &engine;
};

// Where a touch's manifolds are in Engine::touched_manifolds.
struct Span {
    int first, count;
};

struct FrozenPiece {
    btVector3 position;
    OwnBody *body;
    bool is_private;
};

struct HiddenPiece {
    OwnBody *body;
    int flags; // that we have added
};

// A body that Bullet moves, and on which the debris solver has put a force.
struct HandedBody {
    btVector3 force, torque; // that it had before
    btVector3 shift, turn;   // still to be made
    btRigidBody *body;
};

// What it takes to restore a dropped joint of a kind that cannot be disabled.
struct ParkedJoint {
    const void *joint;
    const btCollisionObject *holder;
    const void *soft_body; // of an anchor,
    void *anchor;          // and a copy of it in Bullet's memory
    btScalar strength;     // of a multibody's constraint
    bool is_deformable;
};

// Where a kinematic body was when a substep ended. The body may have been freed since.
struct Stand {
    btTransform place;
    const btCollisionObject *object;
};

struct Engine {
    Context *context = nullptr;
    Physics *physics = nullptr;
    btDiscreteDynamicsWorld *world = nullptr;
    btCollisionDispatcher *dispatcher = nullptr;
    bool in_substep = false; // from the narrow phase to the end of our action
    bool has_own_contacts = false;
    uint32_t substep = 0;                  // counts them, and wraps
    bool is_threaded = false;              // the dispatcher calls the near callback on many threads
    const void *algorithm_table = nullptr; // see pair_algorithm.cpp

    // The host's near callbacks, the newest last. One that it sets after ours may call ours in
    // turn, which then leads on to the one before.
    btAlignedObjectArray<btNearCallback> callbacks;
    bool has_hosts_callback = false; // the newest is not Bullet's own

    btDbvtBroadphase *tree_broadphase = nullptr; // if the world's is one
    HandleLimit handle_limit;
    btMultiBodyDynamicsWorld *multibody_world = nullptr; // if it is one
    btAlignedObjectArray<ParkedJoint> parked_joints;
    btAlignedObjectArray<Stand> stands[2]; // of this substep and the last, in turns
    OwnWorld *own_world = nullptr;
    Action action{*this};
    btEmptyShape empty_shape;
    btScalar time_step = 0;
    void *spare_bodies = nullptr; // each starts with a pointer to the next
    btAlignedObjectArray<FrozenPiece> frozen;
    IslandRelay island_relay{*this};
    std::atomic<btSimulationIslandManager *> hosts_islands{nullptr}; // while the relay stands in

    // Of this substep.
    bool skips_direct_pairs = false;
    bool had_whole_islands = false; // the host has turned the splitting of islands off
    btAlignedObjectArray<Touch> touches;
    btAlignedObjectArray<Span> spans;
    btManifoldArray touched_manifolds;
    btManifoldArray lent_manifolds; // copies for the host's solver
    btAlignedObjectArray<HiddenPiece> hidden;
    btAlignedObjectArray<HandedBody> handed;
    btAlignedObjectArray<OwnBody *> enlisted;
    btAlignedObjectArray<OwnBody *> paired_pieces; // with private debris: those in Bullet's pairs
    const btBroadphasePairArray *pairs = nullptr;  // the world's, in a substep
    btAlignedObjectArray<btBroadphaseProxy *> taken_pairs; // two each; see take_private_pair()

    // Scratch.
    btAlignedObjectArray<const btBroadphaseProxy *> leaving_proxies;
    btManifoldArray manifolds;
    btAlignedObjectArray<btBroadphaseProxy *> neighbours;
};

inline Engine &engine_of(void *engine) {
    return *static_cast<Engine *>(engine);
}

// Whether we may add pairs and drop them, and move proxies ourselves.
inline bool has_plain_tree(const Engine &engine) {
    return engine.tree_broadphase && !engine.world->getPairCache()->hasDeferredRemoval();
}

// Null for a host's object.
inline OwnBody *own_body(const Engine &engine, const btCollisionObject *object) {
    bool is_own = object->internalGetExtensionPointer() == &engine;
    return is_own ? static_cast<OwnBody *>(const_cast<btCollisionObject *>(object)) : nullptr;
}

inline Body *record_of(Engine &engine, btCollisionObject *object) {
    OwnBody *own = own_body(engine, object);
    return own ? own->record : brz_engine_find_body(engine.physics, object);
}

inline btCollisionObject *object_of(const btBroadphaseProxy *proxy) {
    return static_cast<btCollisionObject *>(proxy->m_clientObject);
}

// In the world's memory. Null, with the error recorded, if that ran out.
template <typename Type, typename... Arguments>
Type *construct(Context *context, Arguments &&...arguments) {
    void *memory = brz_allocate(context, 1, sizeof(Type));
    return memory ? ::new (memory) Type(std::forward<Arguments>(arguments)...) : nullptr;
}

template <typename Type> void destruct(Context *context, Type *object) {
    object->~Type();
    brz_free(context, object);
}

// Each file fills its entries of the backend.
void fill_shape_entries(Backend &backend);
void fill_body_entries(Backend &backend);
void fill_motion_entries(Backend &backend);
void fill_tuning_entries(Backend &backend);
void fill_query_entries(Backend &backend);
void fill_contact_entries(Backend &backend);
void fill_flight_entries(Backend &backend);
void fill_frozen_entries(Backend &backend);
void fill_host_joint_entries(Backend &backend);
void fill_snapshot_entries(Backend &backend);

// False if another world of ours has the dispatcher.
bool hook_into_step(Engine &engine);
void unhook_from_step(Engine &engine);

// Bullet gives out gravity once a step. A body that begins to move in the middle of one needs it.
void give_gravity(const Engine &engine, btRigidBody &body);

} // namespace shim
} // namespace brz

#endif
