// A host's world in which cubes break into heaps.
#ifndef BRZ_TESTS_DEBRIS_HEAP_H
#define BRZ_TESTS_DEBRIS_HEAP_H

#include <vector>

#include "host/game.h"

template <typename Base = GameOf<>> struct HeapOf : Base {
    using Base::dynamics;
    using Base::world;

    explicit HeapOf(bool is_private) {
        brz_debris_def def = brz_debris_def_default();
        def.is_private = is_private;
        assert_ok(world, brz_world_set_debris(world, &def));
    }

    // Of concrete, broken at once.
    void add_pieces(const btVector3 &centre, brz_vec3 half_extents, uint32_t amount,
                    brz_rigid_def def = brz_rigid_def_default()) {
        brz_fracture_def fracture = brz_fracture_def_default();
        fracture.amount = amount;
        fracture.seed = loose.size();
        def.fracture = &fracture;
        def.demolition = BRZ_DEMOLITION_RUNTIME;
        def.min_size = 0;
        def.pose.position = {centre.x(), centre.y(), centre.z()};
        assert_ok(world, brz_mesh_create_box(world, half_extents, 0, &def.mesh));
        brz_rigid whole;
        brz_rigid_state read;
        assert_ok(world, brz_rigid_create(world, &def, &whole));
        assert_ok(world, brz_rigid_demolish(world, whole, nullptr));
        assert_ok(world, brz_rigid_get_state(world, whole, &read));
        for (uint32_t i = 0, count = read.child_count; i < count; i++) {
            brz_rigid child;
            assert_ok(world, brz_rigid_get_child(world, whole, i, &child));
            assert_ok(world, brz_rigid_get_state(world, child, &read));
            loose.push_back(brz::native(world, read.body));
            mass += read.mass;
        }
    }

    brz_debris_state debris() {
        brz_debris_state read;
        assert_ok(world, brz_world_get_debris_state(world, &read));
        return read;
    }

    void step(int count = 1) {
        while (count-- > 0) {
            dynamics.stepSimulation(btScalar(1) / 60, 0);
        }
    }

    void settle() {
        for (int i = 0; i < 1200 && debris().awake > 0; i++) {
            step();
        }
        assert_int_equal(debris().awake, 0);
    }

    btRigidBody *top() const {
        return *std::max_element(loose.begin(), loose.end(), [](btRigidBody *a, btRigidBody *b) {
            return place_of(a).y() < place_of(b).y();
        });
    }

    bool is_frozen(btRigidBody *piece) {
        brz_body_state read;
        assert_ok(world, brz_body_get_state(world, brz::body(world, piece), &read));
        return read.is_frozen;
    }

    std::vector<btRigidBody *> loose;
    double mass = 0;
};

using Heap = HeapOf<>;

#endif
