// The state of the shim in one Bullet world. It is the `engine` of backend.h.
#ifndef BRZ_BULLET_ENGINE_H
#define BRZ_BULLET_ENGINE_H

#include "convert.h"

namespace brz {
namespace shim {

struct Engine {
    Context *context = nullptr;
    Physics *physics = nullptr;
    btDiscreteDynamicsWorld *world = nullptr;
    btCollisionDispatcher *dispatcher = nullptr;
    bool in_substep = false; // from the narrow phase to the end of our action
};

inline Engine &engine_of(void *engine) {
    return *static_cast<Engine *>(engine);
}

} // namespace shim
} // namespace brz

#endif
