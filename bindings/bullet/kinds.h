// Which of Bullet's classes a host's object is, found without run-time type information. A game may
// be built without it, and a dynamic_cast on an object of such a program crashes.
#ifndef BRZ_BULLET_KINDS_H
#define BRZ_BULLET_KINDS_H

#include <btBulletDynamicsCommon.h>

class btCompoundCompoundCollisionAlgorithm;
class btMultiBodyDynamicsWorld;

namespace brz {
namespace shim {

// Each gives null unless the object is of that class, or of one derived from it.
btDbvtBroadphase *as_tree_broadphase(btBroadphaseInterface &broadphase);
btMultiBodyDynamicsWorld *as_multibody_world(btDiscreteDynamicsWorld &world);
btCompoundCompoundCollisionAlgorithm *as_compound_pair(btCollisionAlgorithm &algorithm,
                                                       btDispatcher &dispatcher);

bool is_multithreaded(btCollisionDispatcher &dispatcher);
bool is_default_callback(btNearCallback callback, btCollisionDispatcher &dispatcher);

// The pair cache's test of two proxies, which includes the host's overlap filter.
bool may_pair(btOverlappingPairCache &pairs, btBroadphaseProxy *first, btBroadphaseProxy *second);

// A broadphase with a fixed number of handles, which Bullet overruns without a check.
struct HandleLimit {
    const char *name = nullptr; // of its class; null if there is no limit
    uint32_t capacity = 0;
    uint32_t (*count_used)(const btBroadphaseInterface &broadphase) = nullptr;
};

HandleLimit handle_limit_of(btBroadphaseInterface &broadphase);

} // namespace shim
} // namespace brz

#endif
