// The state of the shim in one Bullet world. It is the `engine` of backend.h.
#ifndef BRZ_BULLET_ENGINE_H
#define BRZ_BULLET_ENGINE_H

#include "convert.h"
#include "kinds.h"
#include "survivor.h"

#include <new>
#include <utility>

namespace brz {
namespace shim {

struct Engine;
struct OwnWorld;

// See apart.h.
struct Odometer {
    uint32_t reading = 0;
    uint32_t substep = 0;                           // in which it was last read,
    btTransform place = btTransform::getIdentity(); // and where the body was
};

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
    btScalar true_inverse_mass = 0; // while frozen
    int frozen_index = -1;
    bool has_lost_pairs = false; // with other frozen bodies
    Odometer odometer;
};

struct Action : btActionInterface {
    explicit Action(Engine &owner) : engine(owner) {
    }
    void updateAction(btCollisionWorld *world, btScalar time_step) override;
    void debugDraw(btIDebugDraw *drawer) override;

    Engine &engine;
};

// Where a touch's manifolds are in Engine::touched_manifolds.
struct Span {
    int first, count;
};

// A triangle of a mesh that is near a leaf of ours.
struct NearTriangle {
    btVector3 corners[3];
    uint64_t key;
    uint32_t leaf;
    int part, index;
};

struct WallPair {
    Body *debris;
    btCollisionObject *wall;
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
    uint32_t substep = 0; // counts them, and wraps
    // m by which the pair in hand is out of reach, at the least. Negative unless we collided it.
    btScalar clearance = -1;

    // The host's near callbacks, the newest last. One that it sets after ours may call ours in
    // turn, and `callback_depth` then leads on to the one before.
    btAlignedObjectArray<btNearCallback> callbacks;
    int callback_depth = 0;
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
    btAlignedObjectArray<OwnBody *> frozen;
    bool owes_pairs = false; // to some body that has thawed

    // Of this substep.
    const btBroadphasePairArray *pairs = nullptr;
    btAlignedObjectArray<Touch> touches;
    btAlignedObjectArray<Span> spans;
    btManifoldArray touched_manifolds;
    btAlignedObjectArray<WallPair> walls;

    // Scratch.
    btAlignedObjectArray<const btBroadphaseProxy *> leaving_proxies;
    btManifoldArray manifolds;
    btAlignedObjectArray<uint64_t> leaf_pairs;
    btAlignedObjectArray<NearTriangle> triangles;
};

inline Engine &engine_of(void *engine) {
    return *static_cast<Engine *>(engine);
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
void fill_wall_entries(Backend &backend);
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
