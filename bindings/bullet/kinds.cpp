// In every ABI an object starts with a pointer to the table of its virtual functions. We make a
// sample of the class in question, and count the functions that the two tables have in common. A
// host's subclass replaces a few, and an unrelated class shares only empty ones that a linker has
// merged.
#include "kinds.h"

#include <BulletCollision/CollisionDispatch/btCollisionDispatcherMt.h>
#include <BulletCollision/CollisionDispatch/btCompoundCompoundCollisionAlgorithm.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>

#include <cstring>

namespace brz {
namespace shim {

namespace {

// How many virtual functions each base has at the least, in the oldest Bullet that we support.
const int broadphase_functions = 13;
const int dispatcher_functions = 14;
const int world_functions = 44;

const void *const *table_of(const void *object) {
    const void *const *table = nullptr;
    std::memcpy(&table, object, sizeof table);
    return table;
}

int count_shared(const void *object, const void *sample, int functions) {
    int shared = 0;
    for (int i = 0; i < functions; i++) {
        shared += table_of(object)[i] == table_of(sample)[i];
    }
    return shared;
}

// For a base that is abstract, so that all which is shared comes from the sample's class.
template <typename Derived, typename Base>
Derived *cast_like(Base &object, const Derived &sample, int functions) {
    bool is_like =
        3 * count_shared(&object, static_cast<const Base *>(&sample), functions) > functions;
    return is_like ? static_cast<Derived *>(&object) : nullptr;
}

template <typename Sweep> struct SweepAccess : Sweep {
    static uint32_t count_used(const btBroadphaseInterface &broadphase) {
        return static_cast<const Sweep &>(broadphase).getNumHandles();
    }

    // It is a template, so a host's subclass may have its own copy of every function. Its first
    // two members are constants, and those tell it.
    static bool is_like(const btBroadphaseInterface &broadphase, const Sweep &sample) {
        const auto *mask = &(sample.*&SweepAccess::m_bpHandleMask);
        ptrdiff_t offset =
            reinterpret_cast<const char *>(mask) - reinterpret_cast<const char *>(&sample);
        return std::memcmp(reinterpret_cast<const char *>(&broadphase) + offset, mask,
                           2 * sizeof *mask) == 0;
    }

    // One handle is a sentinel.
    static HandleLimit limit_of(btBroadphaseInterface &broadphase, const char *name) {
        btNullPairCache no_pairs;
        const Sweep sample(btVector3(0, 0, 0), btVector3(1, 1, 1), 2, &no_pairs, true);
        HandleLimit limit;
        if (is_like(broadphase, sample)) {
            limit.name = name;
            limit.capacity =
                uint32_t(static_cast<Sweep &>(broadphase).*&SweepAccess::m_maxHandles) - 1;
            limit.count_used = count_used;
        }
        return limit;
    }
};

struct SimpleAccess : btSimpleBroadphase {
    static uint32_t count_used(const btBroadphaseInterface &broadphase) {
        const auto &simple = static_cast<const btSimpleBroadphase &>(broadphase);
        return uint32_t(simple.*&SimpleAccess::m_numHandles);
    }

    static HandleLimit limit_of(btBroadphaseInterface &broadphase) {
        btNullPairCache no_pairs;
        const btSimpleBroadphase sample(2, &no_pairs);
        HandleLimit limit;
        if (const auto *simple = cast_like(broadphase, sample, broadphase_functions)) {
            limit.name = "btSimpleBroadphase";
            limit.capacity = uint32_t(simple->*&SimpleAccess::m_maxHandles);
            limit.count_used = count_used;
        }
        return limit;
    }
};

const void *compound_pair_table(btDispatcher &dispatcher) {
    btCompoundShape shape(false);
    btCollisionObject object;
    const btCollisionObjectWrapper wrapper(nullptr, &shape, &object, object.getWorldTransform(), -1,
                                           -1);
    const btCompoundCompoundCollisionAlgorithm sample(
        btCollisionAlgorithmConstructionInfo(&dispatcher, 0), &wrapper, &wrapper, false);
    return table_of(&sample);
}

} // namespace

btDbvtBroadphase *as_tree_broadphase(btBroadphaseInterface &broadphase) {
    btNullPairCache no_pairs;
    return cast_like(broadphase, btDbvtBroadphase(&no_pairs), broadphase_functions);
}

btMultiBodyDynamicsWorld *as_multibody_world(btDiscreteDynamicsWorld &world) {
    const btDiscreteDynamicsWorld plain(nullptr, nullptr, nullptr, nullptr);
    const btMultiBodyDynamicsWorld multibody(nullptr, nullptr, nullptr, nullptr);
    bool is_like = count_shared(&world, &multibody, world_functions) >
                   count_shared(&world, &plain, world_functions);
    return is_like ? static_cast<btMultiBodyDynamicsWorld *>(&world) : nullptr;
}

// Only Bullet itself makes these.
btCompoundCompoundCollisionAlgorithm *as_compound_pair(btCollisionAlgorithm &algorithm,
                                                       btDispatcher &dispatcher) {
    static const void *const table = compound_pair_table(dispatcher);
    return table_of(&algorithm) == table
               ? static_cast<btCompoundCompoundCollisionAlgorithm *>(&algorithm)
               : nullptr;
}

bool is_multithreaded(btCollisionDispatcher &dispatcher) {
    if (!btGetTaskScheduler()) {
        return false; // such a dispatcher cannot work without one
    }
    const btCollisionDispatcher plain(dispatcher.getCollisionConfiguration());
    const btCollisionDispatcherMt threaded(dispatcher.getCollisionConfiguration());
    return count_shared(&dispatcher, &threaded, dispatcher_functions) >
           count_shared(&dispatcher, &plain, dispatcher_functions);
}

// A function has another address inside its DLL than outside, so we also ask a new dispatcher.
bool is_default_callback(btNearCallback callback, btCollisionDispatcher &dispatcher) {
    static const btNearCallback inside =
        btCollisionDispatcher(dispatcher.getCollisionConfiguration()).getNearCallback();
    return callback == inside || callback == btCollisionDispatcher::defaultNearCallback;
}

bool may_pair(btOverlappingPairCache &pairs, btBroadphaseProxy *first, btBroadphaseProxy *second) {
#if BT_BULLET_VERSION >= 305
    return pairs.needsBroadphaseCollision(first, second);
#else
    // Only the caches themselves have the call, and not their base.
    const int functions = 16;
    static const btHashedOverlappingPairCache hashed_sample;
    static const btSortedOverlappingPairCache sorted_sample;
    if (auto *hashed = cast_like(pairs, hashed_sample, functions)) {
        return hashed->needsBroadphaseCollision(first, second);
    }
    if (auto *sorted = cast_like(pairs, sorted_sample, functions)) {
        return sorted->needsBroadphaseCollision(first, second);
    }
    return (first->m_collisionFilterGroup & second->m_collisionFilterMask) &&
           (second->m_collisionFilterGroup & first->m_collisionFilterMask);
#endif
}

HandleLimit handle_limit_of(btBroadphaseInterface &broadphase) {
    // In this order, since the wide one's first constant looks like both of the narrow one's.
    HandleLimit limit = SweepAccess<bt32BitAxisSweep3>::limit_of(broadphase, "bt32BitAxisSweep3");
    if (!limit.name) {
        limit = SweepAccess<btAxisSweep3>::limit_of(broadphase, "btAxisSweep3");
    }
    return limit.name ? limit : SimpleAccess::limit_of(broadphase);
}

} // namespace shim
} // namespace brz
