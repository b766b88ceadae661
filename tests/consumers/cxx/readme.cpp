// Runs the README's example, word for word, in a world where a ball flies at a wall.
#include "../expect.h"
#include "level.h"

#include <brisance/bullet.hpp>

static void count_objects(btDynamicsWorld *world, btScalar) {
    int &most = *static_cast<int *>(world->getWorldUserInfo());
    most = btMax(most, world->getNumCollisionObjects());
}

int main() {
    Level level;
    btDiscreteDynamicsWorld *dynamicsWorld = &level.dynamics;
    btRigidBody *wallBody = level.add_wall();
    btRigidBody *ball = level.throw_ball();
    int most_objects = 0;
    dynamicsWorld->setInternalTickCallback(count_objects, &most_objects);

#include "readme_example.inc"

    EXPECT(most_objects > 10);
    EXPECT(wallBody->isInWorld());
    EXPECT(ball->getWorldTransform().getOrigin().z() > 10);
    EXPECT(dynamicsWorld->getNumCollisionObjects() == 3);
    return 0;
}
