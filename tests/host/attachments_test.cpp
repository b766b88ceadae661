// Multibody constraints and soft-body anchors, on a body that breaks and on a piece that is freed.
#include <BulletDynamics/Featherstone/btMultiBodyFixedConstraint.h>
#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>
#include <BulletDynamics/Featherstone/btMultiBodySliderConstraint.h>
#include <BulletSoftBody/btDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>

#include "game.h"

namespace {

// Its pivot is 1.5 m below the robot's base. The slider runs across the arm.
struct Grip {
    Grip(RobotGame &game, btMultiBody *robot, btRigidBody *body, const btVector3 &pivot, int kind)
        : dynamics(game.dynamics) {
        const btMatrix3x3 &level = btMatrix3x3::getIdentity();
        const btVector3 tip = vec(0, -0.5, 0);
        if (kind == 0) {
            constraint.reset(new btMultiBodyPoint2Point(robot, 0, body, tip, pivot));
        } else if (kind == 1) {
            constraint.reset(
                new btMultiBodyFixedConstraint(robot, 0, body, tip, pivot, level, level));
        } else {
            constraint.reset(new btMultiBodySliderConstraint(robot, 0, body, tip, pivot, level,
                                                             level, vec(0, 0, 1)));
        }
        constraint->setMaxAppliedImpulse(1000);
        dynamics.addMultiBodyConstraint(constraint.get());
    }
    ~Grip() {
        dynamics.removeMultiBodyConstraint(constraint.get());
    }

    btMultiBodyDynamicsWorld &dynamics;
    std::unique_ptr<btMultiBodyConstraint> constraint;
};

void a_multibody_keeps_hold_of_a_piece_and_then_of_the_body_again(void **) {
    for (int kind = 0; kind < 3; kind++) {
        for (int rate : step_rates) {
            RobotGame game;
            game.rate = rate;
            btMultiBody *robot = game.add_robot(vec(0, 5, 0));
            btRigidBody *body = game.add_box(20, vec(0.3, 0.3, 0.3), vec(0, 3.2, 0));
            Grip grip(game, robot, body, vec(0, 0.3, 0), kind);
            brz_rigid rigid = game.adopt(body, 6);
            assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
            std::vector<btMatrix3x3> turns;
            for (btRigidBody *piece : game.pieces(rigid)) {
                turns.push_back(piece->getWorldTransform().getBasis());
            }
            game.run(1.5);
            btRigidBody *held = game.highest_piece(rigid);
            assert_between(place_of(held).y(), 3, 3.6);
            if (kind > 0) {
                // It has turned with the arm, and no further.
                std::vector<btRigidBody *> all = game.pieces(rigid);
                size_t index = size_t(std::find(all.begin(), all.end(), held) - all.begin());
                btQuaternion turn;
                held->getWorldTransform().getBasis().timesTranspose(turns[index]).getRotation(turn);
                btQuaternion arm(vec(0, 0, 1), robot->getJointPos(0));
                assert_between(btFabs(turn.dot(arm)), 0.995, 1.001);
            }
            assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
            game.run(1);
            assert_near(place_of(body).y(), 3.2, 0.1);
            assert_int_equal(game.joints_dropped, 0);
        }
    }
}

void a_multibody_lifts_a_settled_piece_and_lets_go_when_that_is_freed(void **) {
    for (brz_demolition demolition : {BRZ_DEMOLITION_RUNTIME, BRZ_DEMOLITION_PREFRAGMENT}) {
        RobotGame game;
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = demolition;
        brz_rigid block = game.adopt(game.add_box(100, vec(0.5, 0.5, 0.5), vec(0, 5, 0)), 10, def);
        game.run(6);
        btRigidBody *piece = game.highest_piece(block);
        btVector3 start = place_of(piece);
        Grip grip(game, game.add_robot(start + vec(0, 3, 0)), piece, vec(0, 0, 0), 0);
        game.run(2);
        assert_near(place_of(piece).y(), start.y() + 1.5, 0.2);

        assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
        assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
        game.run(3);
        assert_between(place_of(game.highest_piece(block)).y(), 0, 1);
        assert_int_equal(game.joints_dropped, 1);
    }
}

void a_multibody_constraint_with_no_piece_left_is_dropped_until_a_reset(void **) {
    RobotGame game;
    btMultiBody *robot = game.add_robot(vec(0, 5, 0));
    btRigidBody *body = game.add_box(20, vec(0.3, 0.3, 0.3), vec(0, 3.2, 0));
    Grip grip(game, robot, body, vec(0, 0.3, 0), 1);
    brz_rigid_def def = brz_rigid_def_default();
    def.fade = BRZ_FADE_DESTROY;
    def.lifetime = 0.2F;
    def.lifetime_variation = 0;
    brz_rigid rigid = game.adopt(body, 6, def);
    assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    game.run(0.5);
    assert_int_equal(game.joints_dropped, 1);
    robot->setJointPos(0, 0);
    robot->setJointVel(0, 2);
    game.run(0.2);
    assert_between(robot->getJointPos(0), 0.3, 0.4);

    robot->setJointPos(0, 0);
    robot->setJointVel(0, 0);
    assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
    game.run(1);
    assert_near(place_of(body).y(), 3.2, 0.1);
}

using SoftGame = GameOf<btSoftRigidDynamicsWorld, btSequentialImpulseConstraintSolver,
                        btSoftBodyRigidBodyCollisionConfiguration>;

// Fixed at a height of 6 m, and 2 m long.
btSoftBody *add_rope(btSoftBodyWorldInfo &info) {
    info.m_gravity = vec(0, -10, 0);
    btSoftBody *rope = btSoftBodyHelpers::CreateRope(info, vec(0, 6, 0), vec(0, 4, 0), 8, 1);
    rope->setTotalMass(5);
    rope->m_cfg.piterations = 20;
    return rope;
}

void an_anchor_follows_a_piece_is_dropped_with_it_and_comes_back(void **) {
    for (int rate : step_rates) {
        SoftGame game;
        game.rate = rate;
        btSoftBody *rope = add_rope(game.dynamics.getWorldInfo());
        game.dynamics.addSoftBody(rope);
        btRigidBody *body = game.add_box(5, vec(0.3, 0.3, 0.3), vec(0, 3.7, 0));
        rope->appendAnchor(9, body, true);
        brz_rigid_def def = brz_rigid_def_default();
        def.fade = BRZ_FADE_DESTROY;
        def.lifetime = 2;
        def.lifetime_variation = 0;
        brz_rigid rigid = game.adopt(body, 6, def);
        assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
        game.run(1.5);
        assert_ptr_equal(rope->m_anchors[0].m_body, game.highest_piece(rigid));
        assert_between(place_of(game.highest_piece(rigid)).y(), 3.2, 4.3);
        game.run(1);
        assert_int_equal(rope->m_anchors.size(), 0);
        assert_int_equal(game.joints_dropped, 1);
        assert_int_equal(rope->m_collisionDisabledObjects.size(), 1);

        assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
        assert_near(rope->m_anchors[0].m_local.distance(vec(0, 0.3, 0)), 0, 1e-4);
        game.run(1);
        assert_between(place_of(body).y(), 3.2, 4);
    }
}

void an_anchor_on_a_piece_goes_when_the_piece_is_freed(void **) {
    SoftGame game;
    btSoftBody *rope = add_rope(game.dynamics.getWorldInfo());
    game.dynamics.addSoftBody(rope);
    brz_rigid rigid = game.adopt(game.add_box(5, vec(0.3, 0.3, 0.3), vec(0, 3.7, 0)), 6);
    assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    rope->appendAnchor(9, game.highest_piece(rigid));
    game.run(0.2);
    assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
    game.run(0.2);
    assert_int_equal(rope->m_anchors.size(), 0);
    assert_int_equal(game.joints_dropped, 1);
}

struct DeformableSolver : btDeformableMultiBodyConstraintSolver {
    DeformableSolver() {
        setDeformableSolver(&bodies);
    }

    btDeformableBodySolver bodies;
};

struct DeformableWorld : btDeformableMultiBodyDynamicsWorld {
    DeformableWorld(btDispatcher *dispatcher, btBroadphaseInterface *broadphase,
                    DeformableSolver *solver, btCollisionConfiguration *configuration)
        : btDeformableMultiBodyDynamicsWorld(dispatcher, broadphase, solver, configuration,
                                             &solver->bodies) {
    }
};

void a_deformable_anchor_follows_a_piece(void **) {
    GameOf<DeformableWorld, DeformableSolver, btSoftBodyRigidBodyCollisionConfiguration> game;
    btSoftBody *rope = add_rope(game.dynamics.getWorldInfo());
    game.dynamics.addSoftBody(rope);
    btRigidBody *body = game.add_box(5, vec(0.3, 0.3, 0.3), vec(0, 3.7, 0));
    rope->appendDeformableAnchor(9, body);
    brz_rigid rigid = game.adopt(body, 6);
    assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    const btSoftBody::DeformableNodeRigidAnchor &anchor = rope->m_deformableAnchors[0];
    assert_true(anchor.m_cti.m_colObj != body && anchor.m_cti.m_colObj->getBroadphaseHandle());
    assert_near(anchor.m_cti.m_colObj->getWorldTransform()(anchor.m_local).distance(vec(0, 4, 0)),
                0, 1e-4);
    game.run(0.1);
    assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
    assert_ptr_equal(rope->m_deformableAnchors[0].m_cti.m_colObj, body);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_multibody_keeps_hold_of_a_piece_and_then_of_the_body_again),
        cmocka_unit_test(a_multibody_lifts_a_settled_piece_and_lets_go_when_that_is_freed),
        cmocka_unit_test(a_multibody_constraint_with_no_piece_left_is_dropped_until_a_reset),
        cmocka_unit_test(an_anchor_follows_a_piece_is_dropped_with_it_and_comes_back),
        cmocka_unit_test(an_anchor_on_a_piece_goes_when_the_piece_is_freed),
        cmocka_unit_test(a_deformable_anchor_follows_a_piece)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
