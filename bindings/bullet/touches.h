// From a pair's manifolds to what the core hears of it.
#ifndef BRZ_BULLET_TOUCHES_H
#define BRZ_BULLET_TOUCHES_H

#include "engine.h"

namespace brz {
namespace shim {

// Bullet gives each pair a word that it clears and never uses.
inline PairMemory &memory_of(btBroadphasePair &pair) {
    return reinterpret_cast<PairMemory &>(pair.m_internalTmpValue);
}

// Into engine.manifolds.
void gather_manifolds(Engine &engine, const btBroadphasePair &pair);
void add_manifolds(const Engine &engine, btCollisionAlgorithm &algorithm,
                   const btCollisionObject *const objects[2], btManifoldArray &manifolds);
// Adds those that Bullet's CCD has made for the two to engine.manifolds.
void add_predictive(Engine &engine, const btCollisionObject *const objects[2]);
// After the pair's algorithm has run: sets its materials, and has it judged.
void finish_pair(Engine &engine, btBroadphasePair &pair, Body *const bodies[2]);
// After the solver.
void add_impulses(Engine &engine);

} // namespace shim
} // namespace brz

#endif
