// Bullet's debug view, as lines for a program that has no btIDebugDraw.
#include "engine.h"

#include <brisance/bullet.hpp>

extern "C" {
#include "world/world.h"
}

namespace {

using namespace brz::shim;

struct Lines : btIDebugDraw {
    Lines(brz_line_fn *to_tell, void *its_user) : line(to_tell), user(its_user) {
    }
    void drawLine(const btVector3 &from, const btVector3 &to, const btVector3 &color) override {
        line(user, from_bullet(from), from_bullet(to), v3_narrow(from_bullet(color)));
    }
    void drawContactPoint(const btVector3 &, const btVector3 &, btScalar, int,
                          const btVector3 &) override {
    }
    void reportErrorWarning(const char *) override {
    }
    void draw3dText(const btVector3 &, const char *) override {
    }
    void setDebugMode(int) override {
    }
    int getDebugMode() const override {
        return DBG_DrawWireframe;
    }

    brz_line_fn *line;
    void *user;
};

btVector3 color_of(const btCollisionObject &object) {
    const btScalar dim = btScalar(0.25);
    if (object.isActive() && !object.isStaticObject()) {
        return btVector3(dim, 1, dim);
    }
    const btRigidBody *rigid = btRigidBody::upcast(&object);
    return rigid && rigid->getInvMass() > 0 ? btVector3(dim, 2 * dim, 1) : btVector3(3, 3, 3) * dim;
}

void draw_colliders(btDiscreteDynamicsWorld &world, Lines &lines) {
    btIDebugDraw *hosts_drawer = world.getDebugDrawer();
    world.setDebugDrawer(&lines);
    for (int i = 0; i < world.getNumCollisionObjects(); i++) {
        const btCollisionObject &object = *world.getCollisionObjectArray()[i];
        world.debugDrawObject(object.getWorldTransform(), object.getCollisionShape(),
                              color_of(object));
    }
    world.setDebugDrawer(hosts_drawer);
}

void draw_point(void *user, const EnginePoint *point) {
    const Lines &lines = *static_cast<const Lines *>(user);
    lines.line(lines.user, point->point, v3_add(point->point, point->normal),
               brz_vec3{1, 0.3F, 0.1F});
}

} // namespace

brz_status brz_bullet_draw(brz_world *world, uint32_t flags, brz_line_fn *line, void *user) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, line);
    if (flags & ~uint32_t(BRZ_BULLET_DRAW_COLLIDERS | BRZ_BULLET_DRAW_CONTACTS)) {
        return FAIL(&world->context, BRZ_ERROR_ARGUMENT, "flags is %u, which has unknown bits",
                    flags);
    }
    Lines lines(line, user);
    btDiscreteDynamicsWorld *dynamics = brz_bullet_dynamics(world);
    if (dynamics && (flags & BRZ_BULLET_DRAW_COLLIDERS)) {
        draw_colliders(*dynamics, lines);
    }
    if (flags & BRZ_BULLET_DRAW_CONTACTS) {
        world->physics->backend->list_points(world->physics->engine, draw_point, &lines);
    }
    return BRZ_OK;
}
