// The shim's side of the debris solver: what its files ask of each other.
#ifndef BRZ_BULLET_DEBRIS_H
#define BRZ_BULLET_DEBRIS_H

#include "shapes.h"

namespace brz {
namespace shim {

inline Rubble *rubble_of(const Engine &engine) {
    return engine.physics->debris.rubble;
}

// Null unless it is dynamic debris.
inline OwnBody *piece_of(const Engine &engine, const btCollisionObject *object) {
    OwnBody *own = own_body(engine, object);
    return own && own->record->rest.is_listed ? own : nullptr;
}

// One that the host has taken out and added again is an ordinary piece from then on.
inline bool is_private(const OwnBody &body) {
    return body.is_private && (body.getWorldArrayIndex() < 0 || body.is_enlisted);
}

// Bullet's solver gives no contact to two bodies whose inverse masses are both next to nothing.
inline bool is_beyond_bullet(const btCollisionObject &object) {
    const btRigidBody *rigid = btRigidBody::upcast(&object);
    if (!rigid || object.isStaticOrKinematicObject()) {
        return object.isStaticOrKinematicObject();
    }
    return (btVector3(1, 1, 1) * rigid->getInvMass()).fuzzyZero();
}

// Whether a contact callback of the host's sees each point of this pair, and may change it.
inline bool has_point_callback(const btCollisionObject &a, const btCollisionObject &b) {
    int flags = a.getCollisionFlags() | b.getCollisionFlags();
    return gContactProcessedCallback ||
           (gContactAddedCallback && (flags & btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK) != 0);
}

// actors.cpp

ContactShapeKind contact_kind_of(const btCollisionShape &shape);
// Takes back the forces that were handed over, and finishes those bodies' moves.
void finish_handed_bodies(Engine &engine);
// What Bullet does for the bodies on its lists as a substep ends.
void finish_private_piece(btRigidBody &body, btScalar time_step);

// pair_algorithm.cpp

// A pair that the debris solver looks after needs nothing from the narrow phase.
inline bool is_direct(const btBroadphasePair &pair) {
    return pair.m_algorithm && pair.m_internalInfo1 == pair.m_algorithm;
}
// Gives the pair the algorithm that suits it now, or leaves that to Bullet.
void fit_algorithm(Engine &engine, btBroadphasePair &pair);
// Puts the body that the debris solver wants first in that place. False if it cannot collide them.
bool order_for_contacts(btCollisionObject *objects[2]);
bool has_own_shape(const btCollisionObject &object);
bool is_own_algorithm(const Engine &engine, btCollisionAlgorithm *algorithm);
// Frees all our algorithms.
void release_algorithms(Engine &engine);

// copies.cpp: offers each of its runs of points that share a normal. Null `first`: as nearby.
bool offer_manifold(Engine &engine, btPersistentManifold &manifold, const void *first);

// private.cpp

// Also puts them in the debris solver's order.
bool is_private_pair(const Engine &engine, btCollisionObject *objects[2]);
void add_private_piece(Engine &engine, OwnBody &body, Layer layer);
// For a pair that Bullet has made: true if it is a private one, which Bullet then loses.
bool take_private_pair(Engine &engine, const btBroadphasePair &pair);
void drop_taken_pairs(Engine &engine);
// Lends a private piece to the host's solver, until the substep's end.
void enlist(Engine &engine, OwnBody &body);
void finish_private_substep(Engine &engine);

// frozen.cpp

// Reports the frozen pieces that the host has disturbed.
void check_frozen_pieces(Engine &engine);
// Keeps Bullet's islands, solver and integration from the pieces that are ours alone.
void hide_pieces(Engine &engine);
void show_pieces(Engine &engine);

// step.cpp

void handle_pair(Engine &engine, btBroadphasePair &pair);
// Has the next substep call us between its narrow phase and its solver.
void await_islands(Engine &engine);
// Opens all pairs and finds their contacts, outside a substep.
void survey_pairs(Engine &engine);

void fill_actor_entries(DebrisBackend &backend);
void fill_leaf_entries(DebrisBackend &backend);
void fill_pair_entries(DebrisBackend &backend);
void fill_copy_entries(DebrisBackend &backend);
void fill_private_entries(DebrisBackend &backend);

} // namespace shim
} // namespace brz

#endif
