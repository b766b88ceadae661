// A host's level, with Brisance attached.
#ifndef BRZ_TESTS_HOST_H
#define BRZ_TESTS_HOST_H

#include "consumers/cxx/level.h"

#include <brisance/bullet.hpp>

#include "support/check.h"

struct Host : Level {
    static const uint32_t amount = 20;
    brz_world *world = brz::attach(&dynamics);

    ~Host() {
        detach();
    }

    void detach() {
        brz_world_destroy(world);
        world = nullptr;
    }

    brz_rigid adopt(btRigidBody *body) {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.amount = amount;
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.fracture = &fracture;
        brz_rigid rigid = brz::adopt(world, body, def);
        assert_ok(world, rigid.bits ? BRZ_OK : BRZ_ERROR_ARGUMENT);
        return rigid;
    }

    brz_rigid_state state(brz_rigid rigid) {
        brz_rigid_state result;
        assert_ok(world, brz_rigid_get_state(world, rigid, &result));
        return result;
    }

    btRigidBody *piece(brz_rigid rigid, uint32_t index) {
        brz_rigid child;
        assert_ok(world, brz_rigid_get_child(world, rigid, index, &child));
        return brz::native(world, state(child).body);
    }

    void demolish(brz_rigid rigid) {
        assert_ok(world, brz_rigid_demolish(world, rigid, nullptr));
        run(1);
        assert_int_equal(state(rigid).phase, BRZ_RIGID_BROKEN);
    }

    // Removes a body from the world and frees it.
    void discard(btRigidBody *body) {
        dynamics.removeRigidBody(body);
        bodies.remove(body);
        delete body;
    }

    // A column of 60 shards, 4 m high, that is anchored at its foot.
    brz_structure add_column() {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.amount = 60;
        brz_rigid_def shards = brz_rigid_def_default();
        shards.fracture = &fracture;
        shards.pose.position = {6, 2, 0};
        assert_ok(world, brz_mesh_create_box(world, {0.5f, 2, 0.5f}, 0, &shards.mesh));
        brz_structure_def def = brz_structure_def_default();
        def.shards = &shards;
        brz_structure column;
        assert_ok(world, brz_structure_create(world, &def, &column));
        brz_zone_def zone = brz_zone_def_default();
        zone.pose.position = {6, 0, 0};
        zone.half_extents = {1, 0.1f, 1};
        assert_ok(world, brz_structure_add_zone(world, column, &zone));
        assert_ok(world, brz_structure_set_up(world, column));
        return column;
    }
};

inline const btVector3 &position_of(const btCollisionObject *object) {
    return object->getWorldTransform().getOrigin();
}

#endif
