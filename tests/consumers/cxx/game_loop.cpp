// A game that uses every hook Bullet has, and must still have them all once its wall breaks.
#include "../expect.h"
#include "level.h"

#include <brisance/bullet.hpp>

#include <cstring>

namespace {

enum Group { SCENERY = 64, MISSILE = 128, GHOST = 256 };

struct Game : Level {
    int pre_ticks = 0, ticks = 0;
    int near_pairs_of_pieces = 0, contacts_added = 0, contacts_of_pieces = 0;
    int pieces = 0;
    btRigidBody *wall = add_wall();
    btRigidBody *ball = throw_ball();
    // Flies ahead of the ball, and its filter lets it through the wall.
    btRigidBody *ghost = add(500, new btSphereShape(btScalar(0.4)), vec(1, 2, -1));
    btDefaultMotionState ball_state{ball->getWorldTransform()};

    void refilter(btRigidBody *body, int group, int mask) {
        dynamics.removeRigidBody(body);
        dynamics.addRigidBody(body, group, mask);
    }
};

Game *game;

// Each of the game's own bodies has a user pointer.
bool has_piece(const void *first, const void *second) {
    return !static_cast<const btCollisionObject *>(first)->getUserPointer() ||
           !static_cast<const btCollisionObject *>(second)->getUserPointer();
}

void on_pre_tick(btDynamicsWorld *world, btScalar) {
    static_cast<Game *>(world->getWorldUserInfo())->pre_ticks++;
}

void on_tick(btDynamicsWorld *world, btScalar) {
    static_cast<Game *>(world->getWorldUserInfo())->ticks++;
}

void on_near(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
             const btDispatcherInfo &info) {
    game->near_pairs_of_pieces +=
        has_piece(pair.m_pProxy0->m_clientObject, pair.m_pProxy1->m_clientObject);
    btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
}

bool on_contact_added(btManifoldPoint &, const btCollisionObjectWrapper *first, int, int,
                      const btCollisionObjectWrapper *second, int, int) {
    game->contacts_added += has_piece(first->getCollisionObject(), second->getCollisionObject());
    return false;
}

bool on_contact_processed(btManifoldPoint &, void *first, void *second) {
    game->contacts_of_pieces += has_piece(first, second);
    return false;
}

void on_demolition(brz_world *world, const brz_event *event, void *) {
    EXPECT(event->other_native == game->ball && event->user_data == game->wall);
    for (uint32_t i = 0; i < event->piece_count; i++) {
        brz_rigid_state state;
        EXPECT(brz_rigid_get_state(world, event->pieces[i], &state) == BRZ_OK);
        btRigidBody *piece = brz::native(world, state.body);
        EXPECT(piece && piece->isInWorld() && piece->getInvMass() > 0);
        EXPECT(piece->getBroadphaseHandle()->m_collisionFilterGroup == SCENERY);
        EXPECT(piece->getBroadphaseHandle()->m_collisionFilterMask == (SCENERY | MISSILE));
        game->pieces++;
    }
}

void set_up(Game &level) {
    for (int i = 0; i < level.bodies.size(); i++) {
        level.bodies[i]->setUserPointer(&level);
        level.bodies[i]->setUserIndex(i);
    }
    btRigidBody *ground = level.bodies[0];
    ground->setCollisionFlags(ground->getCollisionFlags() |
                              btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
    level.refilter(ground, SCENERY, -1);
    level.refilter(level.wall, SCENERY, SCENERY | MISSILE);
    level.refilter(level.ball, MISSILE, SCENERY);
    level.refilter(level.ghost, GHOST, SCENERY);
    level.ghost->setLinearVelocity(vec(0, 0, 20));
    level.ball->setMotionState(&level.ball_state);

    level.dynamics.setInternalTickCallback(on_pre_tick, &level, true);
    level.dynamics.setInternalTickCallback(on_tick, &level, false);
    level.dispatcher.setNearCallback(on_near);
    gContactAddedCallback = on_contact_added;
    gContactProcessedCallback = on_contact_processed;
}

} // namespace

int main() {
    Game level;
    game = &level;
    set_up(level);

    brz_world *destruction = brz::attach(&level.dynamics);
    EXPECT(destruction != nullptr);
    EXPECT(std::strcmp(brz_bullet_precision(), sizeof(btScalar) == 8 ? "double" : "float") == 0);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 25;
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    def.user_data = level.wall;
    EXPECT(brz::adopt(destruction, level.wall, def).bits != 0);
    brz_subscription_def subscription = brz_subscription_def_default();
    subscription.kind = BRZ_EVENT_DEMOLITION;
    subscription.callback = on_demolition;
    EXPECT(brz_subscription_create(destruction, &subscription, nullptr) == BRZ_OK);

    // Frames with no substep, and frames with several.
    const double frame_times[] = {0.004, 0.016, 0.051, 0.007, 0.033, 0.002};
    int substeps = 0;
    for (int frame = 0; frame < 72; frame++) {
        substeps += level.dynamics.stepSimulation(btScalar(frame_times[frame % 6]), 8);
        brz_world_dispatch_events(destruction);
    }

    EXPECT(level.pieces == 25);
    EXPECT(level.pre_ticks == substeps && level.ticks == substeps);
    EXPECT(brz_world_steps(destruction) == uint64_t(substeps));
    EXPECT(level.near_pairs_of_pieces > 0);
    EXPECT(level.contacts_added > 0 && level.contacts_of_pieces > 0);
    EXPECT(level.ball_state.m_graphicsWorldTrans.getOrigin().z() > 5);
    EXPECT(level.ghost->getWorldTransform().getOrigin().z() > 15);

    brz_world_destroy(destruction);
    EXPECT(level.dispatcher.getNearCallback() == on_near);
    EXPECT(level.dynamics.getNumCollisionObjects() == 3);
    for (int i = 0; i < level.bodies.size(); i++) {
        EXPECT(level.bodies[i]->getUserPointer() == &level && level.bodies[i]->getUserIndex() == i);
    }
    level.run(1);
    EXPECT(level.ticks == substeps + 1);
    game = nullptr;
    return 0;
}
