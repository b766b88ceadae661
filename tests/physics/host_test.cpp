// What a host's own callbacks and calls see of our contacts, and of frozen pieces.
#include "host/host.h"

#include <set>

namespace {

// A cube of 1 m on a table whose top is at y = 2, in 20 pieces that are thrown apart a little.
struct Rubble : Host {
    explicit Rubble(bool own_contacts = true) {
        use_own_contacts(own_contacts);
        brz_rigid cube = adopt(add_box(0, vec(0.5, 0.5, 0.5), vec(0, 2.6, 0)));
        assert_ok(world, brz_rigid_demolish(world, cube, nullptr));
        for (uint32_t i = 0; i < amount; i++) {
            pieces[i] = piece(cube, i);
            pieces[i]->setLinearVelocity((position_of(pieces[i]) - vec(0, 2.2, 0)) * 2);
        }
    }

    void use_own_contacts(bool is_on) {
        brz_debris_def def = brz_debris_def_default();
        def.own_contacts = is_on;
        assert_ok(world, brz_world_set_debris(world, &def));
    }

    uint32_t frozen() {
        brz_debris_state debris;
        assert_ok(world, brz_world_get_debris_state(world, &debris));
        return debris.frozen;
    }

    void settle() {
        for (int i = 0; i < 900 && frozen() < amount; i++) {
            run(1);
        }
        run(40);
        assert_int_equal(frozen(), amount);
    }

    void assert_heights(double low, double high) const {
        for (const btRigidBody *body : pieces) {
            assert_between(position_of(body).y(), low, high);
        }
    }

    btRigidBody *table = add_box(0, vec(4, 0.1, 4), vec(0, 1.9, 0));
    btRigidBody *pieces[amount] = {};
};

struct Seen {
    int pairs = 0, added = 0, processed = 0, kept = 0;
    const void *ghost = nullptr;
    std::set<const btPersistentManifold *> touching;
};

Seen &seen() {
    static Seen state;
    return state;
}

int forget(void **) {
    gContactAddedCallback = nullptr;
    gContactProcessedCallback = nullptr;
    gContactDestroyedCallback = nullptr;
    gContactStartedCallback = nullptr;
    gContactEndedCallback = nullptr;
    seen() = Seen();
    return 0;
}

void count_pair(btBroadphasePair &pair, btCollisionDispatcher &dispatcher,
                const btDispatcherInfo &info) {
    seen().pairs++;
    if (pair.m_pProxy0->m_clientObject != seen().ghost &&
        pair.m_pProxy1->m_clientObject != seen().ghost) {
        btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
    }
}

void a_near_callback_sees_every_pair_and_can_keep_one_apart(void **) {
    Rubble rubble;
    rubble.run(5);
    rubble.dispatcher.setNearCallback(count_pair);
    seen().ghost = rubble.table;
    rubble.run(1);
    for (int step = 0; step < 30; step++) {
        rubble.dynamics.updateAabbs();
        rubble.dynamics.computeOverlappingPairs();
        int fewest = rubble.dynamics.getPairCache()->getNumOverlappingPairs();
        seen().pairs = 0;
        rubble.run(1);
        // The step's own broadphase may drop a few stale pairs, and our sweeps add some.
        int most = rubble.dynamics.getPairCache()->getNumOverlappingPairs();
        assert_in_range(seen().pairs, btMin(fewest, most), btMax(fewest, most));
    }
    rubble.settle();
    rubble.assert_heights(0, 1);
}

bool make_slippery(btManifoldPoint &point, const btCollisionObjectWrapper *a, int, int,
                   const btCollisionObjectWrapper *b, int, int) {
    assert_true(a->getCollisionObject() == seen().ghost || b->getCollisionObject() == seen().ghost);
    point.m_combinedFriction = 0;
    seen().added++;
    return true;
}

double momentum_after_sliding(bool has_callback) {
    Rubble rubble;
    seen().ghost = rubble.table;
    rubble.table->setCollisionFlags(rubble.table->getCollisionFlags() |
                                    btCollisionObject::CF_CUSTOM_MATERIAL_CALLBACK);
    gContactAddedCallback = has_callback ? make_slippery : nullptr;
    for (btRigidBody *piece : rubble.pieces) {
        piece->setLinearVelocity(vec(1, 0, 0));
    }
    rubble.run(60);
    double momentum = 0;
    for (const btRigidBody *piece : rubble.pieces) {
        momentum += piece->getMass() * piece->getLinearVelocity().x();
    }
    return momentum;
}

void the_friction_that_a_contact_callback_sets_counts(void **) {
    assert_between(momentum_after_sliding(false), -500, 500);
    assert_near(momentum_after_sliding(true), 2400, 25);
    assert_true(seen().added > 0);
}

void contacts_that_start_also_end(void **) {
    gContactStartedCallback = [](btPersistentManifold *const &manifold) {
        assert_true(manifold->getNumContacts() > 0);
        assert_true(seen().touching.insert(manifold).second);
    };
    gContactEndedCallback = [](btPersistentManifold *const &manifold) {
        assert_int_equal(seen().touching.erase(manifold), 1);
    };
    {
        Rubble rubble;
        rubble.settle();
        size_t touching = 0;
        for (int i = 0; i < rubble.dispatcher.getNumManifolds(); i++) {
            touching += rubble.dispatcher.getManifoldByIndexInternal(i)->getNumContacts() > 0;
        }
        assert_true(touching >= Host::amount);
        assert_int_equal(seen().touching.size(), touching);
    }
    assert_true(seen().touching.empty());
}

void each_point_is_processed_in_each_step_and_gives_its_data_back(void **) {
    gContactProcessedCallback = [](btManifoldPoint &point, void *, void *) {
        seen().processed++;
        seen().kept += point.m_userPersistentData == nullptr;
        point.m_userPersistentData = &seen();
        return true;
    };
    gContactDestroyedCallback = [](void *) { return --seen().kept >= 0; };
    {
        Rubble rubble;
        for (int step = 0; step < 20; step++) {
            seen().processed = 0;
            rubble.run(1);
            int points = 0;
            for (int i = 0; i < rubble.dispatcher.getNumManifolds(); i++) {
                points += rubble.dispatcher.getManifoldByIndexInternal(i)->getNumContacts();
            }
            assert_int_equal(seen().processed, points);
            assert_int_equal(seen().kept, points);
        }
        assert_true(seen().kept > 0);
    }
    assert_int_equal(seen().kept, 0);
}

// Bullet's algorithms keep a manifold for a pair that is apart, and ours do not.
void the_switch_hands_every_pair_to_bullet_and_back(void **) {
    Rubble rubble;
    for (bool is_on : {true, false, true}) {
        rubble.use_own_contacts(is_on);
        rubble.run(10);
        int counts[2] = {0, 0};
        for (int i = 0; i < rubble.dispatcher.getNumManifolds(); i++) {
            counts[rubble.dispatcher.getManifoldByIndexInternal(i)->getNumContacts() > 0]++;
        }
        assert_int_equal(counts[0] == 0, is_on);
        assert_true(counts[1] > 0);
    }
    rubble.settle();
    rubble.assert_heights(2, 3);
}

void frozen_pieces_fall_when_the_host_removes_or_moves_their_table(void **) {
    for (int mode = 0; mode < 4; mode++) {
        Rubble rubble(mode % 2 == 0);
        rubble.settle();
        if (mode < 2) {
            rubble.discard(rubble.table);
        } else {
            rubble.table->setWorldTransform(placed_at(vec(0, 0.1, 0)));
        }
        rubble.run(120);
        rubble.assert_heights(0, 1.2);
    }
}

void a_frozen_piece_takes_the_hosts_rays_impulses_and_joints(void **) {
    Rubble rubble;
    btScalar mass = rubble.pieces[0]->getMass();
    rubble.settle();
    assert_near(rubble.pieces[0]->getMass(), mass, 0);
    btVector3 start = position_of(rubble.pieces[0]);
    for (const btRigidBody *body : rubble.pieces) { // a lower one may have others lying on it
        start = position_of(body).y() > start.y() ? position_of(body) : start;
    }
    btCollisionWorld::ClosestRayResultCallback ray(start + vec(0, 5, 0), start);
    rubble.dynamics.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
    assert_true(ray.hasHit());
    btRigidBody *top = btRigidBody::upcast(const_cast<btCollisionObject *>(ray.m_collisionObject));
    start = position_of(top);
    top->applyCentralImpulse(vec(0, 5, 0) * top->getMass());
    rubble.run(20);
    assert_true(position_of(top).y() > start.y() + 0.3);
    rubble.settle();
    btPoint2PointConstraint hook(*top, vec(0, 0, 0));
    hook.setPivotB(vec(0, 5, 0));
    rubble.dynamics.addConstraint(&hook);
    rubble.run(60);
    rubble.dynamics.removeConstraint(&hook);
    assert_near(position_of(top).y(), 5, 0.05);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_near_callback_sees_every_pair_and_can_keep_one_apart, forget),
        cmocka_unit_test_teardown(the_friction_that_a_contact_callback_sets_counts, forget),
        cmocka_unit_test_teardown(contacts_that_start_also_end, forget),
        cmocka_unit_test_teardown(each_point_is_processed_in_each_step_and_gives_its_data_back,
                                  forget),
        cmocka_unit_test(the_switch_hands_every_pair_to_bullet_and_back),
        cmocka_unit_test(frozen_pieces_fall_when_the_host_removes_or_moves_their_table),
        cmocka_unit_test(a_frozen_piece_takes_the_hosts_rays_impulses_and_joints)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
