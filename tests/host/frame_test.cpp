// What a host with its own Bullet world asks about the things in it.
#include "host/host.h"

#include <cmath>

namespace {

// Whether the point is on or in the shard's mesh, which is convex.
bool is_on(Host &host, brz_rigid shard, const btVector3 &point) {
    brz_visual_state visual;
    brz_mesh_view view;
    assert_ok(host.world, brz_visual_get_state(host.world, host.state(shard).visual, &visual));
    assert_ok(host.world, brz_mesh_get_view(host.world, visual.mesh, &view));
    brz_dvec3 origin = visual.pose.position;
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        brz_vec3 at = view.positions[i], normal = view.normals[i];
        btVector3 corner = vec(at.x + origin.x, at.y + origin.y, at.z + origin.z);
        if ((point - corner).dot(vec(normal.x, normal.y, normal.z)) > 0.01) {
            return false;
        }
    }
    return true;
}

void assert_shard_at(Host &host, brz_structure column, const brz_identity &found,
                     const btVector3 &point) {
    assert_int_equal(found.structure.bits, column.bits);
    brz_shard_state shard;
    assert_ok(host.world, brz_structure_get_shard(host.world, column, found.shard, &shard));
    assert_int_equal(shard.rigid.bits, found.rigid.bits);
    assert_int_equal(shard.body.bits, found.body.bits);
    assert_int_equal(found.material.bits,
                     brz_material_preset(host.world, BRZ_PRESET_CONCRETE).bits);
    assert_string_equal(found.surface, "concrete");
    assert_true(is_on(host, found.rigid, point));
}

void rays_and_sweeps_name_the_shard_of_a_standing_column(void **) {
    Host host;
    brz_structure column = host.add_column();
    btSphereShape ball(0.1F);
    for (int i = 0; i < 40; i++) {
        btVector3 to = vec(6, 0.2 + 0.09 * i, 0), from = to + vec(std::cos(i), 0, std::sin(i)) * 3;
        btCollisionWorld::ClosestRayResultCallback ray(from, to);
        host.dynamics.rayTest(from, to, ray);
        assert_shard_at(host, column, brz::identify(host.world, ray), ray.m_hitPointWorld);
        btCollisionWorld::ClosestConvexResultCallback sweep(from, to);
        host.dynamics.convexSweepTest(&ball, placed_at(from), placed_at(to), sweep);
        assert_shard_at(host, column, brz::identify(host.world, sweep), sweep.m_hitPointWorld);
    }
}

void a_contact_names_both_sides(void **) {
    Host host;
    brz_structure column = host.add_column();
    btRigidBody *box = host.add_box(1, vec(0.2, 0.2, 0.2), vec(6, 4.2, 0));
    brz_rigid rigid = host.adopt(box);
    host.run(10);
    int points = 0;
    for (int i = 0; i < host.dispatcher.getNumManifolds(); i++) {
        const btPersistentManifold &manifold = *host.dispatcher.getManifoldByIndexInternal(i);
        int side = manifold.getBody1() == box;
        for (int k = 0; k < manifold.getNumContacts(); k++, points++) {
            brz_identity own = brz::identify(host.world, manifold, k, side);
            assert_true(own.rigid.bits == rigid.bits && own.structure.bits == 0);
            const btManifoldPoint &point = manifold.getContactPoint(k);
            assert_shard_at(host, column, brz::identify(host.world, manifold, k, !side),
                            side ? point.getPositionWorldOnA() : point.getPositionWorldOnB());
        }
    }
    assert_true(points >= 3);
}

void a_hosts_compound_gives_the_material_of_its_child(void **) {
    Host host;
    auto *compound = new btCompoundShape;
    btBoxShape *cube = host.own(new btBoxShape(vec(0.5, 0.5, 0.5)));
    compound->addChildShape(placed_at(vec(-0.5, 0, 0)), cube);
    compound->addChildShape(placed_at(vec(0.5, 0, 0)), cube);
    btRigidBody *pair = host.add(0, compound, vec(0, 2, 0));
    brz_material wood = brz_material_preset(host.world, BRZ_PRESET_WOOD);
    assert_ok(host.world,
              brz_body_set_child_material(host.world, brz::body(host.world, pair), 1, wood));
    assert_int_equal(brz::identify(host.world, pair, vec(0.1, 2.5, 0)).material.bits, wood.bits);
    brz_identity plain = brz::identify(host.world, pair, vec(-0.4, 2.6, 0));
    assert_true(plain.body.bits != 0 && plain.material.bits == 0 && plain.rigid.bits == 0);
    btCollisionWorld::ClosestRayResultCallback miss(vec(0, 9, 0), vec(0, 10, 0));
    assert_int_equal(brz::identify(host.world, miss).body.bits, 0);
    assert_fails(host.world, brz_body_identify(host.world, plain.body, {NAN, 0, 0}, &plain),
                 BRZ_ERROR_ARGUMENT, "point");
}

// At 144 Hz, in both of Bullet's modes.
void a_piece_is_drawn_where_bullet_puts_a_motion_state(void **) {
    for (bool lags : {true, false}) {
        btDefaultMotionState motion;
        Host host;
        host.dynamics.setLatencyMotionStateInterpolation(lags);
        btRigidBody *box = host.add_box(100, vec(0.5, 0.5, 0.5), vec(0, 20, 0));
        box->setLinearVelocity(vec(9, 0, 0));
        box->setAngularVelocity(vec(0, 0, 0.5));
        brz_rigid rigid = host.adopt(box), piece;
        host.demolish(rigid);
        assert_ok(host.world, brz_rigid_get_child(host.world, rigid, 0, &piece));
        assert_true(brz::set_motion_state(host.world, host.state(piece).body, &motion));
        double before = 0;
        for (int frame = 0; frame < 40; frame++) {
            host.dynamics.stepSimulation(btScalar(1) / 144, 4);
            brz_visual_state shown;
            assert_ok(host.world,
                      brz_visual_get_state(host.world, host.state(piece).visual, &shown));
            brz_dvec3 offset = shown.offset.position;
            btVector3 wanted = motion.m_graphicsWorldTrans(vec(offset.x, offset.y, offset.z));
            assert_near_vector(shown.smooth_pose.position,
                               (brz_dvec3{wanted.x(), wanted.y(), wanted.z()}), 1e-5);
            if (frame > 0) {
                assert_near(shown.smooth_pose.position.x - before, 9.0 / 144, 0.005);
            }
            before = shown.smooth_pose.position.x;
        }
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(rays_and_sweeps_name_the_shard_of_a_standing_column),
        cmocka_unit_test(a_piece_is_drawn_where_bullet_puts_a_motion_state),
        cmocka_unit_test(a_contact_names_both_sides),
        cmocka_unit_test(a_hosts_compound_gives_the_material_of_its_child),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
