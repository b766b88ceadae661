// Frozen bodies in Bullet's substep.
#ifndef BRZ_BULLET_FROZEN_H
#define BRZ_BULLET_FROZEN_H

#include "engine.h"

namespace brz {
namespace shim {

// Before the narrow phase: reports those that the host has disturbed, and fixes the rest.
void hold_frozen_bodies(Engine &engine);
// After the solver.
void release_frozen_bodies(Engine &engine);
// When nothing walks the broadphase: finds the neighbours of the bodies that have thawed.
void restore_lost_pairs(Engine &engine);

} // namespace shim
} // namespace brz

#endif
