// A Bullet program written against release 1.1: a ball leaves a hole in a wall that stays the
// host's. It never changes.
#include <brisance/bullet.hpp>

static brz_identity look_at(brz_world *destruction, btScalar x) {
    const btVector3 from(x, 0, -1), to(x, 0, btScalar(0.15));
    btCollisionWorld::ClosestRayResultCallback ray(from, to);
    brz::native(destruction)->rayTest(from, to, ray);
    return brz::identify(destruction, ray);
}

int main() {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btBoxShape slab(btVector3(2, 2, btScalar(0.1)));
    btSphereShape sphere(btScalar(0.3));
    btRigidBody wall(0, nullptr, &slab);
    btRigidBody ball(500, nullptr, &sphere, btVector3(18, 18, 18));
    btDiscreteDynamicsWorld dynamics(&dispatcher, &broadphase, &solver, &configuration);
    ball.getWorldTransform().setOrigin(btVector3(0, 0, -2));
    ball.setLinearVelocity(btVector3(0, 0, 30));
    dynamics.addRigidBody(&wall);
    dynamics.addRigidBody(&ball);

    brz_world *destruction = brz::attach(&dynamics);
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(destruction, BRZ_PRESET_BRICK);
    const brz_rigid rigid = brz::adopt(destruction, &wall, def);
    double volume = 0;
    for (int frame = 0; frame < 60; frame++) {
        dynamics.stepSimulation(btScalar(1) / 60);
        while (const brz_event *event = brz_world_poll_event(destruction)) {
            volume += event->kind == BRZ_EVENT_DEMOLITION ? event->volume : 0;
        }
    }
    const bool has_hole = volume > 0.04 && look_at(destruction, 0).body.bits == 0;
    const bool stands = wall.isInWorld() && look_at(destruction, 1.5).rigid.bits == rigid.bits;
    const bool is_through = ball.getWorldTransform().getOrigin().z() > 1;
    brz_world_destroy(destruction);
    return has_hole && stands && is_through && wall.getCollisionShape() == &slab ? 0 : 1;
}
