// A Bullet program written against release 1.0: a ball goes through a wall. It never changes.
#include <brisance/bullet.hpp>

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
    ball.setLinearVelocity(btVector3(0, 0, 20));
    dynamics.addRigidBody(&wall);
    dynamics.addRigidBody(&ball);

    brz_world *destruction = brz::attach(&dynamics);
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    brz::adopt(destruction, &wall, def);
    int bodies = 0;
    for (int frame = 0; frame < 30; frame++) {
        dynamics.stepSimulation(btScalar(1) / 60);
        while (const brz_event *event = brz_world_poll_event(destruction)) {
            for (uint32_t i = 0; i < event->piece_count; i++) {
                brz_rigid_state piece;
                brz_rigid_get_state(destruction, event->pieces[i], &piece);
                bodies += brz::native(destruction, piece.body) != nullptr;
            }
        }
    }
    brz_world_destroy(destruction);
    const bool is_through = ball.getWorldTransform().getOrigin().z() > 1;
    return bodies == 15 && is_through && dynamics.getNumCollisionObjects() == 1 ? 0 : 1;
}
