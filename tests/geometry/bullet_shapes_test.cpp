// Meshes made from a host's Bullet shapes, against the formulas for their volumes.
#include <brisance/body.h>
#include <brisance/bullet.h>
#include <brisance/bullet.hpp>

#include "support/check.h"

namespace {

const double pi = 3.14159265358979;

// A round shape is a little smaller as a polyhedron.
void assert_solid(btCollisionShape &shape, double volume, double loss, brz_dvec3 centre) {
    brz_world *world = nullptr;
    assert_int_equal(brz_bullet_world_create(nullptr, &world, nullptr), BRZ_OK);
    btRigidBody object(0, nullptr, &shape);
    brz::native(world)->addRigidBody(&object);
    brz_mesh mesh = {0};
    brz_mesh_report report;
    assert_ok(world, brz_body_create_mesh(world, brz::body(world, &object), &mesh));
    assert_ok(world, brz_mesh_get_report(world, mesh, &report));
    assert_between(report.volume / volume, 1 - loss - 1e-5, 1 + 1e-5);
    assert_near_vector(report.centre, centre, 1e-4);
    assert_false(report.changed);
    brz::native(world)->removeRigidBody(&object);
    brz_world_destroy(world);
}

void primitives_keep_their_size_and_axis(void **) {
    btBoxShape box(btVector3(1, 2, 3));
    btSphereShape sphere(2);
    btCylinderShapeX cylinder(btVector3(3, 1, 1));
    btConeShapeZ cone(1, 4);
    btCapsuleShape capsule(1, 2);
    assert_solid(box, 48, 0, {0, 0, 0});
    assert_solid(sphere, 32 * pi / 3, 0.02, {0, 0, 0});
    assert_solid(cylinder, 6 * pi, 0.01, {0, 0, 0});
    assert_solid(cone, 4 * pi / 3, 0.01, {0, 0, -1});
    assert_solid(capsule, 2 * pi + 4 * pi / 3, 0.02, {0, 0, 0});
}

void hulls_and_triangles_keep_their_scale(void **) {
    const btVector3 p[4] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    btConvexHullShape hull(p[0].m_floats, 4);
    hull.setMargin(0);
    hull.setLocalScaling(btVector3(2, 1, 1));
    assert_solid(hull, 2, 0, {0.5, 0.5, 0.75});
    btTriangleMesh triangles;
    triangles.addTriangle(p[0], p[2], p[1]);
    triangles.addTriangle(p[0], p[1], p[3]);
    triangles.addTriangle(p[0], p[3], p[2]);
    triangles.addTriangle(p[1], p[2], p[3]);
    btBvhTriangleMeshShape shape(&triangles, true);
    assert_solid(shape, 1, 0, {0.25, 0.5, 0.75});
    btScaledBvhTriangleMeshShape scaled(&shape, btVector3(1, 1, 4));
    assert_solid(scaled, 4, 0, {0.25, 0.5, 3});
}

void children_that_cross_count_once(void **) {
    btBoxShape bar(btVector3(2, 1, 1));
    btCompoundShape inner;
    inner.addChildShape(btTransform(btQuaternion(btVector3(0, 0, 1), SIMD_HALF_PI)), &bar);
    btCompoundShape cross;
    btTransform moved(btQuaternion::getIdentity(), btVector3(5, 0, 0));
    cross.addChildShape(moved, &bar);
    cross.addChildShape(moved, &inner);
    assert_solid(cross, 16 + 16 - 8, 0, {5, 0, 0});
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(primitives_keep_their_size_and_axis),
                                cmocka_unit_test(hulls_and_triangles_keep_their_scale),
                                cmocka_unit_test(children_that_cross_count_once)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
