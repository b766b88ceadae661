// Our own contacts, as one of Bullet's collision algorithms.
#ifndef BRZ_BULLET_OWN_PAIRS_H
#define BRZ_BULLET_OWN_PAIRS_H

#include "engine.h"

namespace brz {
namespace shim {

// Whether a contact callback of the host's sees each point of this pair, and may change it.
inline bool has_point_callback(const btCollisionObject &a, const btCollisionObject &b) {
    int flags = a.getCollisionFlags() | b.getCollisionFlags();
    return gContactProcessedCallback ||
           (gContactAddedCallback && (flags & btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK) != 0);
}

// Null unless one has a shape of ours, and the other a shape of ours, a box, a ball, a plane or a
// mesh.
btCollisionAlgorithm *make_own_algorithm(Engine &engine, const btCollisionObject &first,
                                         const btCollisionObject &second);

void use_own_contacts(void *state, bool is_on);

} // namespace shim
} // namespace brz

#endif
