// Our own contacts, as one of Bullet's collision algorithms.
#ifndef BRZ_BULLET_OWN_PAIRS_H
#define BRZ_BULLET_OWN_PAIRS_H

#include "engine.h"

namespace brz {
namespace shim {

inline bool has_material_callback(const btCollisionObject &a, const btCollisionObject &b) {
    return gContactAddedCallback && ((a.getCollisionFlags() | b.getCollisionFlags()) &
                                     btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK) != 0;
}

inline void use_own_contacts(void *engine, bool is_on) {
    engine_of(engine).has_own_contacts = is_on;
}

} // namespace shim
} // namespace brz

#endif
