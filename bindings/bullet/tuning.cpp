// What a host may set on a body besides its mass.
#include "engine.h"

namespace brz {
namespace shim {

namespace {

// Bullet gives no gravity to a body that cannot move, so only the flag tells that one's apart.
void read_tuning(void *engine, Body *body, Tuning *tuning) {
    const btCollisionObject &object = *object_of(body);
    *tuning = Tuning();
    tuning->surface = Surface{object.getFriction(), object.getRestitution()};
    tuning->linear_factor = tuning->angular_factor = v3(1, 1, 1);
    const btRigidBody *rigid = rigid_of(body);
    if (!rigid) {
        return;
    }
    tuning->linear_damping = rigid->getLinearDamping();
    tuning->angular_damping = rigid->getAngularDamping();
    tuning->linear_factor = from_bullet(rigid->getLinearFactor());
    tuning->angular_factor = from_bullet(rigid->getAngularFactor());
    tuning->gravity = from_bullet(rigid->getGravity());
    tuning->has_own_gravity = (rigid->getFlags() & BT_DISABLE_WORLD_GRAVITY) ||
                              (!body->is_made && !rigid->isStaticOrKinematicObject() &&
                               rigid->getGravity() != engine_of(engine).world->getGravity());
}

void write_tuning(void *, Body *body, const Tuning *tuning) {
    btRigidBody &rigid = *rigid_of(body);
    rigid.setFriction(btScalar(tuning->surface.friction));
    rigid.setRestitution(btScalar(tuning->surface.restitution));
    rigid.setDamping(btScalar(tuning->linear_damping), btScalar(tuning->angular_damping));
    rigid.setLinearFactor(to_bullet(tuning->linear_factor));
    rigid.setAngularFactor(to_bullet(tuning->angular_factor));
    if (tuning->has_own_gravity) {
        rigid.setFlags(rigid.getFlags() | BT_DISABLE_WORLD_GRAVITY);
        rigid.setGravity(to_bullet(tuning->gravity));
    }
}

} // namespace

void fill_tuning_entries(Backend &backend) {
    backend.read_tuning = read_tuning;
    backend.write_tuning = write_tuning;
}

} // namespace shim
} // namespace brz
