// A host that does at random what hosts do, to its own bodies and to ours. The sanitizers find the
// faults of memory, and the checks here what is left dangling or blown up.
extern "C" {
#include "base/random.h"
}

#include <cstdlib>

#include <BulletDynamics/Featherstone/btMultiBodyPoint2Point.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>

#include "game.h"

namespace {

struct Player : GameOf<btSoftMultiBodyDynamicsWorld, btMultiBodyConstraintSolver,
                       btSoftBodyRigidBodyCollisionConfiguration> {
    explicit Player(uint64_t number)
        : GameOf(number % 3 == 0 ? static_cast<btBroadphaseInterface *>(new btAxisSweep3(
                                       vec(-200, -200, -200), vec(200, 200, 200), 48))
                                 : new btDbvtBroadphase),
          random(random_from(number)) {
        rate = step_rates[pick(3)];
        robot = add_robot(vec(0, 3, 0));
        train = add_box(0, vec(0.2, 0.2, 0.2), somewhere());
        train->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        train->forceActivationState(DISABLE_DEACTIVATION);
        rope = btSoftBodyHelpers::CreateRope(dynamics.getWorldInfo(), vec(2, 3, 0), vec(2, 1, 0), 4,
                                             1);
        rope->m_cfg.collisions = 0;
        dynamics.addSoftBody(rope);
        brz_debris_def debris = brz_debris_def_default();
        debris.is_private = number % 6 == 4;
        assert_ok(world, brz_world_set_debris(world, &debris));
        add_column();
    }

    // In either order, and with or without the joints taken out first.
    ~Player() {
        put_back();
        if (pick(2)) {
            brz_world_destroy(world);
            world = nullptr;
        }
        while (pick(4) && !joints.empty()) {
            remove_joint(joints.size() - 1);
        }
        delete_all();
        brz_world_destroy(world);
        world = nullptr;
    }

    size_t pick(size_t count) {
        return size_t(random_unit(&random) * double(count));
    }

    btVector3 somewhere() {
        double x = random_between(&random, -2, 2);
        double y = random_between(&random, 0.5, 4);
        return vec(x, y, random_between(&random, -2, 2));
    }

    // Ours or the host's; null if the pick is the ground, the robot or the rope.
    btRigidBody *any_body() {
        size_t index = pick(size_t(dynamics.getNumCollisionObjects()));
        return index ? btRigidBody::upcast(dynamics.getCollisionObjectArray()[int(index)])
                     : nullptr;
    }

    void add_column() {
        brz_rigid_def shards = brz_rigid_def_default();
        shards.pose.position = {-1, 1, 1};
        assert_ok(world, brz_mesh_create_box(world, {0.3F, 1, 0.3F}, 0, &shards.mesh));
        shards.demolition = BRZ_DEMOLITION_RUNTIME;
        brz_structure_def def = brz_structure_def_default();
        def.shards = &shards;
        assert_ok(world, brz_structure_create(world, &def, &column));
        brz_zone_def zone = brz_zone_def_default();
        zone.half_extents = {9, 0.1F, 9};
        assert_ok(world, brz_structure_add_zone(world, column, &zone));
    }

    void add_block() {
        if (rigids.size() < 6 && dynamics.getNumCollisionObjects() < 47) {
            brz_rigid_def def = brz_rigid_def_default();
            const brz_demolition kinds[] = {BRZ_DEMOLITION_RUNTIME, BRZ_DEMOLITION_PREFRAGMENT,
                                            BRZ_DEMOLITION_LOCAL};
            def.demolition = kinds[pick(3)];
            def.fade = brz_fade(pick(5));
            def.lifetime = 0.5F;
            def.lifetime_variation = 0.5F;
            def.depth = 2;
            rigids.push_back(
                adopt(add_box(pick(4) ? 50 : 0, vec(0.3, 0.3, 0.3), somewhere()), 8, def));
        }
    }

    void move_train() {
        if (train) {
            train->getMotionState()->setWorldTransform(placed_at(somewhere()));
        }
    }

    // What Bullet itself asks of a host before it removes a body.
    void untie(btRigidBody *body) {
        for (size_t i = joints.size(); i-- > 0;) {
            if (&joints[i]->getRigidBodyA() == body || &joints[i]->getRigidBodyB() == body) {
                remove_joint(i);
            }
        }
        let_go();
    }

    // Also one that we have taken out already.
    void remove_joint(size_t index) {
        dynamics.removeConstraint(joints[index].get());
        joints.erase(joints.begin() + long(index));
    }

    void let_go() {
        dynamics.removeMultiBodyConstraint(grip.get());
        grip.reset();
        rope->m_anchors.clear();
    }

    void add_joint(btRigidBody *body) {
        btRigidBody *other = any_body();
        if (other && other != body && !body->isStaticObject()) {
            btVector3 pivot = other->getWorldTransform().invXform(place_of(body));
            joints.emplace_back(new btPoint2PointConstraint(*body, *other, vec(0, 0, 0), pivot));
            dynamics.addConstraint(joints.back().get(), pick(2));
        }
    }

    void take_hold(btRigidBody *body) {
        if (body->getInvMass() == 0) {
            return;
        }
        let_go();
        btVector3 pivot = robot->worldPosToLocal(0, place_of(body));
        grip.reset(new btMultiBodyPoint2Point(robot, 0, body, pivot, vec(0, 0, 0)));
        grip->setMaxAppliedImpulse(10);
        dynamics.addMultiBodyConstraint(grip.get());
        // At its centre: on a long lever, a light chip makes Bullet invert a singular matrix.
        rope->appendAnchor(5, body, vec(0, 0, 0), false, btScalar(0.01));
    }

    // It keeps the handle, since we may free a piece of ours meanwhile.
    void take_out(btRigidBody *body) {
        put_back();
        untie(body);
        outside = brz::body(world, body);
        bool is_hosts = body == train || std::count(adopted.begin(), adopted.end(), body) > 0;
        hosts_outside = is_hosts ? body : nullptr;
        dynamics.removeRigidBody(body);
    }

    void put_back() {
        btRigidBody *body = hosts_outside ? hosts_outside : brz::native(world, outside);
        if (body && !body->isInWorld() && dynamics.getNumCollisionObjects() < 47) {
            dynamics.addRigidBody(body);
        } else if (body && body == train) { // the broadphase is full
            train = nullptr;
            discard(body);
        }
        outside = brz_body();
        hosts_outside = nullptr;
    }

    void change_filter(btRigidBody *body) {
        int group = 1 << pick(3);
        if (pick(2)) {
            dynamics.removeRigidBody(body);
            dynamics.addRigidBody(body, group, ~4);
        } else {
            body->getBroadphaseHandle()->m_collisionFilterGroup = group;
            dynamics.refreshBroadphaseProxy(body);
        }
    }

    void handle_a_body(btRigidBody *body) {
        switch (pick(7)) {
        case 0:
            take_out(body);
            break;
        case 1:
            change_filter(body);
            break;
        case 2:
            add_joint(body);
            break;
        case 3:
            take_hold(body);
            break;
        case 4:
            untie(body);
            // A joint of its own that is on a piece would come home to it.
            while (!joints.empty() && std::count(adopted.begin(), adopted.end(), body)) {
                remove_joint(0);
            }
            train = body == train ? nullptr : train;
            discard(body);
            break;
        case 5:
            body->activate();
            body->applyCentralImpulse(
                (pick(2) ? vec(0, 3, 0) : (somewhere() - place_of(body)) * 9) * body->getMass());
            break;
        default:
            dynamics.getPairCache()->cleanProxyFromPairs(body->getBroadphaseHandle(), &dispatcher);
        }
    }

    // Any of these may be refused, since the Rigid may be broken, or its body gone.
    void call_us() {
        brz_rigid rigid = rigids.empty() ? brz_rigid() : rigids[pick(rigids.size())];
        const void *bytes = nullptr;
        size_t size = 0;
        brz_rigid_state seen;
        switch (pick(8)) {
        case 0:
            (void)brz_rigid_demolish(world, rigid, nullptr);
            break;
        case 1:
            if (brz_rigid_get_state(world, rigid, &seen) == BRZ_OK) {
                seen.centre.x += 0.3;
                (void)brz_rigid_demolish_region(world, rigid, seen.centre, 0.2F);
            }
            break;
        case 2:
        case 3:
            (void)brz_rigid_reset(world, rigid, 0);
            break;
        case 4:
            (void)brz_structure_collapse_share(world, column, BRZ_COLLAPSE_AREA, 0.5F);
            break;
        case 5:
            (void)brz_structure_reset(world, column, 0);
            break;
        case 6:
            assert_ok(world, brz_world_save(world, &bytes, &size));
            saved.assign(static_cast<const char *>(bytes), size);
            break;
        default:
            (void)brz_world_load(world, saved.data(), saved.size());
        }
    }

    void check() {
        const btCollisionObjectArray &objects = dynamics.getCollisionObjectArray();
        for (int i = 0; i < objects.size(); i++) {
            assert_between(place_of(objects[i]).length(), 0, 1e4);
        }
        for (int i = 0; i < dynamics.getNumConstraints(); i++) {
            const btTypedConstraint &joint = *dynamics.getConstraint(i);
            assert_true(!joint.isEnabled() ||
                        (joint.getRigidBodyA().isInWorld() && joint.getRigidBodyB().isInWorld()));
        }
        for (int i = 0; i < rope->m_anchors.size(); i++) {
            assert_true(rope->m_anchors[i].m_body->isInWorld());
        }
    }

    void play() {
        size_t move = pick(12);
        if (move < 1) {
            add_block();
            move_train();
        } else if (move < 4) {
            call_us();
        } else if (move < 5) {
            put_back();
        } else if (move < 8) {
            for (size_t steps = 1 + pick(pick(8) ? 4 : 60); steps > 0; steps--) {
                step();
            }
        } else if (btRigidBody *body = any_body()) {
            handle_a_body(body);
        }
        check();
    }

    Random random;
    btMultiBody *robot = nullptr;
    btRigidBody *train = nullptr;
    btSoftBody *rope = nullptr;
    brz_structure column = {};
    std::vector<brz_rigid> rigids;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    std::unique_ptr<btMultiBodyConstraint> grip;
    brz_body outside = {};
    btRigidBody *hosts_outside = nullptr;
    std::string saved;
};

uint64_t number_from(const char *variable, uint64_t otherwise) {
    const char *text = getenv(variable);
    return text ? strtoull(text, nullptr, 10) : otherwise;
}

void no_order_of_habits_crashes_or_leaves_a_joint_dangling(void **) {
    uint64_t first = number_from("BRZ_TEST_FIRST_SEED", 0);
    for (uint64_t number = first; number < first + number_from("BRZ_TEST_SEEDS", 24); number++) {
        Player player(number);
        for (int move = 0; move < 200; move++) {
            player.play();
        }
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(no_order_of_habits_crashes_or_leaves_a_joint_dangling)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
