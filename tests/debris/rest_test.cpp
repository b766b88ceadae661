// Resting rubble in a host's world: it has weight, it is carried and pushed, and the host can treat
// a piece as it would a sleeping body. Each case runs with ordinary and with private pieces.
#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>

#include "debris/heap.h"

namespace {

void a_heap_rides_a_skip_that_is_lifted(void **) {
    for (int run = 0; run < 4; run++) {
        Heap heap(run / 2);
        btRigidBody *skip = heap.add_box(3000, vec(3, 0.25, 3), vec(0, 0.25, 0));
        skip->setAngularFactor(0);
        heap.add_pieces(vec(0, 1.1, 0), {0.5f, 0.5f, 0.5f}, 40);
        heap.settle();
        double mass = 3000 + heap.mass;
        double pull = run % 2 ? 10000 : 300;
        skip->forceActivationState(DISABLE_DEACTIVATION);
        for (int step = 0; step < 180; step++) {
            skip->applyCentralForce(vec(0, mass * 10 + pull, 0));
            heap.step();
        }
        double wanted = pull / mass * 3 * 3 / 2;
        assert_near(place_of(skip).y() - 0.25, wanted, 0.1 * wanted);
    }
}

// Three blocks between two anchored ones, with a bin that does not touch them.
brz_structure add_slab(Heap &heap) {
    brz_world *world = heap.world;
    brz_rigid_def shards = brz_rigid_def_default();
    brz_model_node_def node = brz_model_node_def_default();
    assert_ok(world, brz_model_create(world, nullptr, &shards.model));
    assert_ok(world, brz_mesh_create_box(world, {0.5f, 0.25f, 1.5f}, 0, &node.mesh));
    for (int i = -2; i <= 2; i++) {
        uint32_t index;
        node.pose.position = {double(i), 0.75, 0};
        assert_ok(world, brz_model_add_node(world, shards.model, &node, &index));
    }
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.use_stress = 1;
    def.bonding = BRZ_BONDING_MESH;
    brz_structure slab;
    assert_ok(world, brz_structure_create(world, &def, &slab));
    for (double side : {-1.0, 1.0}) {
        brz_zone_def zone = brz_zone_def_default();
        zone.pose.position = {2 * side, 0.75, 0};
        zone.half_extents = {0.2f, 1, 2};
        assert_ok(world, brz_structure_add_zone(world, slab, &zone));
        heap.add_box(0, vec(0.2, 3, 1), vec(side, 4.02, 0))->setFriction(0);
        heap.add_box(0, vec(1, 3, 0.2), vec(0, 4.02, side))->setFriction(0);
    }
    return slab;
}

void a_structure_feels_the_weight_of_each_new_layer(void **) {
    for (bool is_private : {false, true}) {
        Heap heap(is_private);
        brz_structure slab = add_slab(heap);
        heap.step(12);
        brz_structure_state bare;
        assert_ok(heap.world, brz_structure_get_state(heap.world, slab, &bare));
        for (int layer = 0; layer < 4; layer++) {
            heap.add_pieces(vec(0, layer ? place_of(heap.top()).y() + 0.5 : 1.2, 0),
                            {0.7f, 0.15f, 0.7f}, 16);
            heap.settle();
            heap.step(20);
            brz_structure_state loaded;
            assert_ok(heap.world, brz_structure_get_state(heap.world, slab, &loaded));
            assert_near((loaded.reaction.y - bare.reaction.y) / 10, heap.mass, 0.15 * heap.mass);
        }
    }
}

void a_character_controller_nudges_a_resting_piece(void **) {
    for (bool is_private : {false, true}) {
        btGhostPairCallback ghost_pairs;
        Heap heap(is_private);
        heap.dynamics.getPairCache()->setInternalGhostPairCallback(&ghost_pairs);
        brz_rigid_def def = brz_rigid_def_default();
        def.mass = 8;
        def.mass_source = BRZ_MASS_GIVEN;
        heap.add_pieces(vec(0, 0.5, 0), {0.4f, 0.5f, 0.4f}, 2, def);
        heap.settle();
        btVector3 before = place_of(heap.loose[0]) + place_of(heap.loose[1]);
        btPairCachingGhostObject ghost;
        btCapsuleShape capsule(btScalar(0.3), btScalar(1.2));
        ghost.setCollisionShape(&capsule);
        ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        btKinematicCharacterController walker(&ghost, &capsule, btScalar(0.35), vec(0, 1, 0));
        ghost.setWorldTransform(placed_at(vec(0, 1, 2)));
        walker.setGravity(vec(0, -20, 0));
        walker.setWalkDirection(vec(0, 0, -0.04));
        heap.dynamics.addCollisionObject(&ghost, 32, 3);
        heap.dynamics.addAction(&walker);
        heap.step(240);
        heap.dynamics.removeAction(&walker);
        heap.dynamics.removeCollisionObject(&ghost);
        assert_true(before.distance(place_of(heap.loose[0]) + place_of(heap.loose[1])) > 0.1);
    }
}

enum Habit { activate, weigh, turn_gravity, filter, add_again, teleport, habit_count };

void act_on(Heap &heap, btRigidBody *piece, Habit habit) {
    if (habit == weigh) {
        piece->setMassProps(10, vec(1, 1, 1));
        piece->applyCentralImpulse(vec(0, 60, 0));
    } else if (habit == turn_gravity) {
        piece->setGravity(vec(0, 14, 0));
    } else if (habit == filter || habit == add_again) {
        heap.dynamics.removeRigidBody(piece);
        heap.dynamics.addRigidBody(piece, 1, habit == filter ? 0 : -1);
        piece->setLinearVelocity(vec(0, habit == filter ? 0 : 6, 0));
    } else if (habit == teleport) {
        piece->setWorldTransform(placed_at(place_of(piece) + vec(0, 3, 0)));
    }
    piece->activate();
}

void the_host_treats_a_frozen_piece_as_a_sleeping_body(void **) {
    const double rises[habit_count] = {0, 1.75, 1.75, -1.25, 1.75, 1.75}; // in half a second
    for (int run = 0; run < 2 * habit_count; run++) {
        Heap heap(run >= habit_count);
        heap.add_pieces(vec(0, 0.11, 0), {0.5f, 0.1f, 0.5f}, 6);
        btRigidBody *piece = heap.top();
        piece->translate(vec(3, 0, 0));
        heap.settle();
        assert_false(piece->isActive() || piece->isStaticObject());
        double start = place_of(piece).y();
        act_on(heap, piece, Habit(run % habit_count));
        heap.step();
        assert_false(heap.is_frozen(piece));
        heap.step(29);
        assert_near(place_of(piece).y() - start, rises[run % habit_count], 0.15);
    }
}

void a_multibody_constraint_lifts_a_frozen_piece(void **) {
    for (bool is_private : {false, true}) {
        HeapOf<GameOf<btMultiBodyDynamicsWorld, btMultiBodyConstraintSolver>> heap(is_private);
        heap.add_pieces(vec(0, 0.11, 0), {0.3f, 0.1f, 0.3f}, 6);
        heap.settle();
        btRigidBody *piece = heap.top();
        btVector3 start = place_of(piece);
        btMultiBodyPoint2Point hook(heap.add_robot(start + vec(0, 3, 0)), 0, piece, vec(0, -0.5, 0),
                                    vec(0, 0, 0));
        hook.setMaxAppliedImpulse(1000);
        heap.dynamics.addMultiBodyConstraint(&hook);
        heap.step(120);
        heap.dynamics.removeMultiBodyConstraint(&hook);
        assert_near(place_of(piece).y() - start.y(), 1.5, 0.1);
    }
}

// Counts the manifolds that it is given.
struct CountingSolver : btSequentialImpulseConstraintSolver {
    btScalar solveGroup(btCollisionObject **bodies, int body_count,
                        btPersistentManifold **manifolds, int manifold_count,
                        btTypedConstraint **joints, int joint_count,
                        const btContactSolverInfo &info, btIDebugDraw *drawer,
                        btDispatcher *dispatcher) override {
        most = btMax(most, manifold_count);
        return btSequentialImpulseConstraintSolver::solveGroup(bodies, body_count, manifolds,
                                                               manifold_count, joints, joint_count,
                                                               info, drawer, dispatcher);
    }

    int most = 0;
};

// The plank is far lighter than what lies on it, so only its joint can hold that up.
void the_hosts_solver_gets_only_the_pieces_on_a_jointed_body(void **) {
    for (bool is_private : {false, true}) {
        HeapOf<GameOf<btDiscreteDynamicsWorld, CountingSolver>> heap(is_private);
        heap.add_pieces(vec(5, 0.6, 0), {0.5f, 0.5f, 0.5f}, 60);
        heap.add_box(50, vec(0.3, 0.3, 0.3), vec(5, 2, 0));
        heap.step(120);
        assert_in_range(heap.solver.most, 0, 1);
        heap.loose.clear();
        btRigidBody *plank = heap.add_box(20, vec(1, 0.05, 1), vec(0, 1, 0));
        btGeneric6DofSpring2Constraint clamp(*plank, btTransform::getIdentity());
        clamp.setAngularLowerLimit(vec(0, 0, 0));
        clamp.setAngularUpperLimit(vec(0, 0, 0));
        heap.dynamics.addConstraint(&clamp);
        heap.add_pieces(vec(0, 1.25, 0), {0.2f, 0.15f, 0.2f}, 10);
        heap.step(180);
        heap.dynamics.removeConstraint(&clamp);
        assert_in_range(heap.solver.most, 2, 30); // ten pieces, on the plank and against each other
        assert_ptr_equal(heap.dynamics.getConstraintSolver(), &heap.solver);
        for (const btRigidBody *piece : heap.loose) {
            assert_between(plank->getWorldTransform().invXform(place_of(piece)).y(), 0.05, 0.5);
        }
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_rides_a_skip_that_is_lifted),
        cmocka_unit_test(a_structure_feels_the_weight_of_each_new_layer),
        cmocka_unit_test(a_character_controller_nudges_a_resting_piece),
        cmocka_unit_test(the_host_treats_a_frozen_piece_as_a_sleeping_body),
        cmocka_unit_test(a_multibody_constraint_lifts_a_frozen_piece),
        cmocka_unit_test(the_hosts_solver_gets_only_the_pieces_on_a_jointed_body)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
