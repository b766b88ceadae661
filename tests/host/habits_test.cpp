// What Bullet programs do as a matter of course: deleting, small broadphases, contact callbacks.
#include "game.h"

#include <brisance/bullet_joint.h>

namespace {

btBroadphaseInterface *limited_broadphase(int kind, int handles) {
    const btVector3 reach = vec(100, 100, 100);
    if (kind == 0) {
        return new btAxisSweep3(-reach, reach, static_cast<unsigned short>(handles));
    }
    if (kind == 1) {
        return new bt32BitAxisSweep3(-reach, reach, unsigned(handles));
    }
    return new btSimpleBroadphase(handles);
}

void the_clean_up_loop_may_run_before_the_world_is_destroyed(void **) {
    Game game;
    brz_rigid block = game.drop_block(0, 20);
    game.drop_block(3, 20);
    game.adopt(game.add_box(0, vec(1, 1, 1), vec(9, 1, 0)), 20);
    game.run(3);
    std::vector<btRigidBody *> pieces = game.pieces(block);
    pieces[0]->setMotionState(new btDefaultMotionState(pieces[0]->getWorldTransform()));
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.body = brz::body(game.world, pieces[1]);
    brz_bullet_joint joint;
    assert_ok(game.world, brz_bullet_joint_create(game.world, &def, &joint));

    btTypedConstraint *ours = game.dynamics.getConstraint(0);
    game.dynamics.removeConstraint(ours);
    delete ours;
    game.delete_all();
    assert_int_equal(game.dynamics.getNumCollisionObjects(), 0);
    assert_null(pieces[0]->getMotionState());
}

void the_clean_up_loop_may_leave_a_moved_joint_in_the_world(void **) {
    std::unique_ptr<btTypedConstraint> joint;
    Game game;
    btRigidBody *hook = game.add_box(0, vec(0.1, 0.1, 0.1), vec(0, 6, 0));
    btRigidBody *lamp = game.add_box(50, vec(0.3, 0.3, 0.3), vec(0, 5, 0));
    joint.reset(new btPoint2PointConstraint(*hook, *lamp, vec(0, -0.7, 0), vec(0, 0.3, 0)));
    game.dynamics.addConstraint(joint.get(), true);
    brz_rigid rigid = game.adopt(lamp, 10);
    assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    game.run(0.1);
    assert_ptr_not_equal(&joint->getRigidBodyB(), lamp);
    game.delete_all();
    brz_world_destroy(game.world);
    game.world = nullptr;
    assert_ptr_equal(&joint->getRigidBodyB(), lamp);
}

void a_joint_between_two_broken_bodies_waits_for_both(void **) {
    std::unique_ptr<btTypedConstraint> joint;
    Game game;
    brz_rigid_def def = brz_rigid_def_default();
    def.fade = BRZ_FADE_DESTROY;
    def.lifetime = def.lifetime_variation = 0;
    btRigidBody *first = game.add_box(50, vec(0.3, 0.3, 0.3), vec(0, 5, 0));
    btRigidBody *second = game.add_box(50, vec(0.3, 0.3, 0.3), vec(1, 5, 0));
    joint.reset(new btPoint2PointConstraint(*first, *second, vec(0.5, 0, 0), vec(-0.5, 0, 0)));
    game.dynamics.addConstraint(joint.get());
    const brz_rigid rigids[] = {game.adopt(first, 4, def), game.adopt(second, 4, def)};
    for (brz_rigid rigid : rigids) {
        assert_ok(game.world, brz_rigid_demolish(game.world, rigid, nullptr));
    }
    for (brz_rigid rigid : rigids) {
        game.run(0.1);
        assert_false(joint->isEnabled());
        assert_ok(game.world, brz_rigid_reset(game.world, rigid, 0));
    }
    assert_true(joint->isEnabled());
    game.dynamics.removeConstraint(joint.get());
}

void a_deleted_piece_ends_and_the_rest_go_on(void **) {
    for (double settled : {1.0, 6.0}) {
        Game game;
        brz_rigid block = game.drop_block(0, 20);
        game.run(settled);
        size_t count = game.pieces(block).size();
        btRigidBody *piece = game.highest_piece(block);
        brz_body handle = brz::body(game.world, piece);
        game.discard(piece);
        game.run(0.2);
        assert_null(brz::native(game.world, handle));
        assert_int_equal(game.pieces(block).size(), count - 1);
        assert_int_equal(game.dynamics.getNumCollisionObjects(), count);
        assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
        game.run(1.5);
        assert_int_equal(game.pieces(block).size(), count);
    }
}

void a_full_broadphase_removes_old_pieces_and_says_so(void **) {
    const char *names[] = {"btAxisSweep3", "bt32BitAxisSweep3", "btSimpleBroadphase"};
    for (int kind = 0; kind < 3; kind++) {
        Game game(limited_broadphase(kind, 64));
        game.rate = step_rates[kind];
        for (int i = 0; i < 3; i++) {
            game.drop_block(3 * i, 40);
        }
        for (int i = 0; i < 1.2 * game.rate; i++) {
            game.step();
            assert_in_range(game.dynamics.getNumCollisionObjects(), 4, 60);
        }
        assert_int_equal(game.dynamics.getNumCollisionObjects(), 60);
        assert_true(game.warnings.find(std::string("world's ") + names[kind] + " has only 64") !=
                    std::string::npos);
        // The host has room for bodies of its own, and more is made as it uses that.
        for (int i = 0; i < 20; i++) {
            game.add_box(0, vec(0.1, 0.1, 0.1), vec(i, 20, 0));
            game.step();
        }
        assert_int_equal(game.dynamics.getNumCollisionObjects(), 60);
    }
}

void a_full_broadphase_refuses_by_name(void **) {
    Game game(limited_broadphase(0, 32));
    brz_limits_def limits = brz_limits_def_default();
    limits.when_full = BRZ_WHEN_FULL_REFUSE;
    assert_ok(game.world, brz_world_set_limits(game.world, &limits));
    brz_rigid first = game.drop_block(0, 20);
    brz_rigid second = game.drop_block(3, 20);
    assert_ok(game.world, brz_rigid_demolish(game.world, first, nullptr));
    assert_fails(game.world, brz_rigid_demolish(game.world, second, nullptr), BRZ_ERROR_LIMIT,
                 "btAxisSweep3");

    brz_rigid_def def = brz_rigid_def_default();
    assert_ok(game.world, brz_mesh_create_box(game.world, {0.5F, 0.5F, 0.5F}, 0, &def.mesh));
    brz_rigid rigid;
    while (game.dynamics.getNumCollisionObjects() < 32) {
        assert_ok(game.world, brz_rigid_create(game.world, &def, &rigid));
    }
    assert_fails(game.world, brz_rigid_create(game.world, &def, &rigid), BRZ_ERROR_LIMIT,
                 "btAxisSweep3 has only 32 handles");
}

struct Sightings {
    int triangles, children, ends, faults;
} seen;

bool check_wrappers(btManifoldPoint &, const btCollisionObjectWrapper *first, int, int,
                    const btCollisionObjectWrapper *second, int, int) {
    for (const btCollisionObjectWrapper *wrapper : {first, second}) {
        const btCollisionShape *whole = wrapper->getCollisionObject()->getCollisionShape();
        seen.triangles += whole->isConcave();
        seen.children += whole->isCompound();
        bool is_part = wrapper->getCollisionShape() != whole;
        seen.faults += is_part != (wrapper->m_parent != nullptr) ||
                       (is_part && wrapper->m_parent->getCollisionShape() != whole);
    }
    return false;
}

void a_contact_callback_finds_the_parent_of_a_triangle_and_of_a_child(void **) {
    btTriangleMesh triangles;
    triangles.addTriangle(vec(-50, 0, -50), vec(0, 0, 50), vec(50, 0, -50));
    Game game;
    btRigidBody *floor = game.add(0, new btBvhTriangleMeshShape(&triangles, true), vec(0, 1, 0));
    floor->setCollisionFlags(floor->getCollisionFlags() |
                             btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
    game.drop_block(0, 10);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.pose.position = {4, 1.6, 0};
    assert_ok(game.world, brz_mesh_create_box(game.world, {0.5F, 0.5F, 0.5F}, 0, &shards.mesh));
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.shards = &shards;
    brz_structure cluster;
    assert_ok(game.world, brz_structure_create(game.world, &def, &cluster));
    seen = Sightings();
    gContactAddedCallback = check_wrappers;
    game.run(1.5);
    gContactAddedCallback = nullptr;
    assert_true(seen.triangles > 10 && seen.children > 0);
    assert_int_equal(seen.faults, 0);
}

void check_groups(btPersistentManifold *const &manifold) {
    for (const btCollisionObject *object : {manifold->getBody0(), manifold->getBody1()}) {
        const btBroadphaseProxy *proxy = object->getBroadphaseHandle();
        seen.ends += !object->isStaticObject();
        seen.faults += !object->isStaticObject() &&
                       (proxy->m_collisionFilterGroup != 64 || proxy->m_collisionFilterMask != -1);
    }
}

void a_body_has_its_own_group_when_its_contact_ends(void **) {
    Game game;
    btRigidBody *body = game.add_box(500, vec(0.5, 0.5, 0.5), vec(0, 0.5, 0));
    game.dynamics.removeRigidBody(body);
    game.dynamics.addRigidBody(body, 64, -1);
    brz_rigid block = game.adopt(body, 10);
    game.run(0.1);
    seen = Sightings();
    gContactEndedCallback = check_groups;
    assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
    int by_the_body = seen.ends;
    game.run(0.1);
    assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
    gContactEndedCallback = nullptr;
    assert_true(by_the_body == 1 && seen.ends > 3);
    assert_int_equal(seen.faults, 0);
}

// About its hinge the link has 1 + 5 kg m², and the impulse acts 1 m from there.
void an_impulse_on_a_link_needs_no_step_first(void **) {
    for (double angle : {0.0, 1.0}) {
        RobotGame game;
        btMultiBody *robot = game.add_robot(vec(0, 5, 0));
        robot->setJointPos(0, btScalar(angle));
        brz_body link = brz::body(game.world, robot->getLink(0).m_collider);
        assert_ok(game.world,
                  brz_body_apply_impulse(game.world, link, {10 * cos(angle), 10 * sin(angle), 0},
                                         {sin(angle), 5 - cos(angle), 0}));
        assert_near(robot->getJointVel(0), 10.0 / 6, 1e-3);
        game.dynamics.removeMultiBody(robot);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_clean_up_loop_may_run_before_the_world_is_destroyed),
        cmocka_unit_test(the_clean_up_loop_may_leave_a_moved_joint_in_the_world),
        cmocka_unit_test(a_joint_between_two_broken_bodies_waits_for_both),
        cmocka_unit_test(a_deleted_piece_ends_and_the_rest_go_on),
        cmocka_unit_test(a_full_broadphase_removes_old_pieces_and_says_so),
        cmocka_unit_test(a_full_broadphase_refuses_by_name),
        cmocka_unit_test(a_contact_callback_finds_the_parent_of_a_triangle_and_of_a_child),
        cmocka_unit_test(a_body_has_its_own_group_when_its_contact_ends),
        cmocka_unit_test(an_impulse_on_a_link_needs_no_step_first)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
