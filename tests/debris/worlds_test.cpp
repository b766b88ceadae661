// Debris in the kinds of world that hosts have, and what a host sees of private debris.
#include <BulletCollision/CollisionDispatch/btCollisionDispatcherMt.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include <cmath>

#include "debris/heap.h"

namespace {

void set_private(Heap &heap, bool is_private) {
    brz_debris_def def = brz_debris_def_default();
    def.is_private = is_private;
    assert_ok(heap.world, brz_world_set_debris(heap.world, &def));
}

void bullet_has_no_pair_of_private_pieces_yet_rays_and_sweeps_meet_each(void **) {
    Heap heap(true);
    brz_rigid_def def = brz_rigid_def_default();
    def.velocity = {3, -8, 0};
    heap.add_pieces(vec(0, 1, 0), {0.5f, 0.5f, 0.5f}, 40, def);
    const btSphereShape ball(btScalar(0.01));
    for (int step = 0; step < 200; step++) {
        heap.step();
        assert_int_equal(heap.dynamics.getPairCache()->getNumOverlappingPairs(), 0);
        assert_int_equal(heap.dispatcher.getNumManifolds(), 0);
        assert_int_equal(heap.dynamics.getNumCollisionObjects(), 1);
        for (const btRigidBody *piece : heap.loose) {
            const btVector3 above = place_of(piece) + vec(0, 5, 0);
            btCollisionWorld::AllHitsRayResultCallback ray(above, place_of(piece));
            heap.dynamics.rayTest(above, place_of(piece), ray);
            assert_true(ray.m_collisionObjects.findLinearSearch(piece) <
                        ray.m_collisionObjects.size());
        }
        const btVector3 end = place_of(heap.top());
        btCollisionWorld::ClosestConvexResultCallback sweep(end + vec(0, 5, 0), end);
        heap.dynamics.convexSweepTest(&ball, placed_at(end + vec(0, 5, 0)), placed_at(end), sweep);
        assert_true(sweep.hasHit());
    }
    uint32_t points = 0;
    assert_ok(heap.world,
              brz_bullet_find_contacts(heap.world, brz::body(heap.world, heap.top()), &points));
    assert_true(points > 0);
}

void a_hosts_body_lands_on_private_pieces_and_sleeps_there(void **) {
    for (int is_round = 0; is_round < 2; is_round++) {
        Heap heap(true);
        heap.add_pieces(vec(0, 0.11, 0), {1, 0.1f, 1}, 12);
        heap.settle();
        const btVector3 half = vec(0.4, 0.2, 0.4);
        btRigidBody *crate = is_round ? heap.add(100, new btCylinderShape(half), vec(0, 1, 0))
                                      : heap.add_box(100, half, vec(0, 1, 0));
        heap.step(60);
        heap.settle();
        assert_near(place_of(crate).y(), 0.4, 0.01);
        assert_false(crate->isActive());
    }
}

void private_pieces_fall_when_the_host_frees_moves_or_refilters_their_table(void **) {
    for (int mode = 0; mode < 3; mode++) {
        Heap heap(true);
        btRigidBody *table = heap.add_box(0, vec(3, 0.1, 3), vec(0, 1.9, 0));
        heap.add_pieces(vec(0, 2.3, 0), {0.5f, 0.25f, 0.5f}, 20);
        heap.settle();
        if (mode == 0) {
            heap.discard(table);
        } else if (mode == 1) {
            table->setWorldTransform(placed_at(vec(0, 0.1, 0)));
        } else {
            heap.dynamics.removeRigidBody(table);
            heap.dynamics.addRigidBody(table, 2, 0);
        }
        heap.step(90);
        for (const btRigidBody *piece : heap.loose) {
            assert_between(place_of(piece).y(), mode == 1 ? 0.2 : 0, 1);
        }
    }
}

void privacy_can_be_switched_under_a_heap(void **) {
    Heap heap(false);
    heap.add_pieces(vec(0, 0.3, 0), {0.5f, 0.25f, 0.5f}, 20);
    for (bool is_private : {true, false, true}) {
        heap.settle();
        btRigidBody *piece = heap.top();
        btVector3 before = place_of(piece);
        set_private(heap, is_private);
        heap.step(30);
        assert_int_equal(heap.dynamics.getNumCollisionObjects(), is_private ? 1 : 21);
        assert_true(place_of(piece).distance(before) < 0.02);
    }
}

void privacy_is_refused_without_a_tree_broadphase_or_our_contacts(void **) {
    GameOf<> game(new btAxisSweep3(vec(-50, -50, -50), vec(50, 50, 50)));
    brz_debris_def def = brz_debris_def_default();
    def.is_private = 1;
    assert_fails(game.world, brz_world_set_debris(game.world, &def), BRZ_ERROR_UNSUPPORTED,
                 "btDbvtBroadphase");
    def.own_contacts = 0;
    assert_fails(game.world, brz_world_set_debris(game.world, &def), BRZ_ERROR_ARGUMENT,
                 "own_contacts");
}

void a_threaded_dispatcher_breaks_things_and_lets_them_settle(void **) {
    btSetTaskScheduler(btGetSequentialTaskScheduler());
    for (bool is_private : {false, true}) {
        HeapOf<GameOf<btDiscreteDynamicsWorld, btSequentialImpulseConstraintSolver,
                      btDefaultCollisionConfiguration, btCollisionDispatcherMt>>
            heap(is_private);
        btSimulationIslandManager *islands = heap.dynamics.getSimulationIslandManager();
        brz_rigid block = heap.drop_block(0, 20);
        heap.step(70);
        heap.settle();
        assert_int_equal(heap.debris().frozen, 20);
        for (const btRigidBody *piece : heap.pieces(block)) {
            assert_between(place_of(piece).y(), 0, 1);
        }
        assert_true(is_private || heap.dynamics.getSimulationIslandManager() == islands);
    }
}

// Rolling ground about y = 5, of cells that are 0.25 m wide.
struct Terrain {
    static const int size = 65;

    Terrain() {
        for (int i = 0; i < size * size; i++) {
            int row = i / size;
            heights[i] = btScalar(0.3 * std::sin(0.45 * (i % size)) * std::cos(0.35 * row));
        }
        struct Copier : btTriangleCallback {
            void processTriangle(btVector3 *corners, int, int) override {
                mesh->addTriangle(corners[0], corners[1], corners[2]);
            }
            btTriangleMesh *mesh;
        } copier;
        copier.mesh = &mesh;
        std::unique_ptr<btHeightfieldTerrainShape>(field())->processAllTriangles(
            &copier, vec(-9, -9, -9), vec(9, 9, 9));
    }

    btHeightfieldTerrainShape *field() const {
        auto *shape =
            new btHeightfieldTerrainShape(size, size, heights, 1, -1, 1, 1, PHY_FLOAT, false);
        shape->setLocalScaling(vec(0.25, 1, 0.25));
        return shape;
    }

    btScalar heights[size * size];
    btTriangleMesh mesh;
};

void shards_3_mm_thin_stay_above_uneven_ground(void **) {
    Terrain terrain;
    for (int run = 0; run < 8; run++) {
        Heap heap(run & 1);
        btCollisionShape *shape = terrain.field();
        if (run & 2) {
            delete shape;
            shape = new btBvhTriangleMeshShape(&terrain.mesh, true);
        }
        heap.add(0, shape, vec(0, 5, 0));
        brz_rigid_def def = brz_rigid_def_default();
        def.velocity.y = run & 4 ? -12 : -3;
        def.pose.rotation = {0.1f, 0.2f, 0.3f, std::sqrt(0.86f)};
        heap.add_pieces(vec(0.3 * run - 1, 6.5, 0), {0.5f, 0.0015f, 0.5f}, 40, def);
        heap.step(150);
        for (const btRigidBody *piece : heap.loose) {
            assert_between(place_of(piece).y(), 4.69, 7);
        }
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(bullet_has_no_pair_of_private_pieces_yet_rays_and_sweeps_meet_each),
        cmocka_unit_test(a_hosts_body_lands_on_private_pieces_and_sleeps_there),
        cmocka_unit_test(private_pieces_fall_when_the_host_frees_moves_or_refilters_their_table),
        cmocka_unit_test(privacy_can_be_switched_under_a_heap),
        cmocka_unit_test(privacy_is_refused_without_a_tree_broadphase_or_our_contacts),
        cmocka_unit_test(a_threaded_dispatcher_breaks_things_and_lets_them_settle),
        cmocka_unit_test(shards_3_mm_thin_stay_above_uneven_ground)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
