// Each of Bullet's shapes gives a mesh of its size, and breaks into pieces that fill it.
#include <BulletCollision/CollisionShapes/btBox2dShape.h>
#include <BulletCollision/CollisionShapes/btConvexPointCloudShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btMinkowskiSumShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>

#include "host.h"

namespace {

const double pi = 3.14159265358979323846;
// Flat facets lose some of a round shape's volume.
const double faceted = 0.06, exact = 1e-4;

brz_mesh expect_bounds(Host &host, btRigidBody *body, const btVector3 &low, const btVector3 &high) {
    brz_mesh mesh;
    brz_mesh_view view;
    assert_ok(host.world, brz_body_create_mesh(host.world, brz::body(host.world, body), &mesh));
    assert_ok(host.world, brz_mesh_get_view(host.world, mesh, &view));
    assert_near(vec(view.low.x, view.low.y, view.low.z).distance(low), 0, 0.02);
    assert_near(vec(view.high.x, view.high.y, view.high.z).distance(high), 0, 0.02);
    return mesh;
}

// For a shape that is centred on its origin.
void expect_solid(btCollisionShape *shape, const btVector3 &half_extents, double volume,
                  double tolerance) {
    Host host;
    btRigidBody *body = host.add(0, shape, vec(0, 10, 0));
    brz_mesh mesh = expect_bounds(host, body, -half_extents, half_extents);
    brz_mesh_report report;
    assert_ok(host.world, brz_mesh_get_report(host.world, mesh, &report));
    assert_near(report.volume / volume, 1, tolerance);

    brz_rigid rigid = host.adopt(body);
    host.demolish(rigid);
    double sum = 0;
    for (uint32_t i = 0; i < host.state(rigid).child_count; i++) {
        brz_rigid piece;
        assert_ok(host.world, brz_rigid_get_child(host.world, rigid, i, &piece));
        sum += host.state(piece).volume;
    }
    assert_near(sum / report.volume, 1, exact);
}

btCollisionShape *scaled(btCollisionShape *shape, const btVector3 &scale) {
    shape->setLocalScaling(scale);
    return shape;
}

// The octahedron with corners at 1, 2 and 3 m on the axes, whose volume is 8.
struct Octahedron {
    btVector3 corners[6] = {vec(1, 0, 0),  vec(-1, 0, 0), vec(0, 2, 0),
                            vec(0, -2, 0), vec(0, 0, 3),  vec(0, 0, -3)};
    btTriangleMesh triangles;

    Octahedron() {
        for (int face = 0; face < 8; face++) {
            int x = face & 1, y = face >> 1 & 1, z = face >> 2;
            bool is_mirrored = (x + y + z) % 2;
            triangles.addTriangle(corners[x], corners[is_mirrored ? 4 + z : 2 + y],
                                  corners[is_mirrored ? 2 + y : 4 + z]);
        }
    }
};

void boxes_and_spheres(void **) {
    expect_solid(new btBoxShape(vec(1, 2, 3)), vec(1, 2, 3), 48, exact);
    expect_solid(scaled(new btBoxShape(vec(1, 1, 1)), vec(1, 2, 3)), vec(1, 2, 3), 48, exact);
    expect_solid(new btSphereShape(1), vec(1, 1, 1), 4 * pi / 3, faceted);
    expect_solid(scaled(new btSphereShape(1), vec(2, 2, 2)), vec(2, 2, 2), 32 * pi / 3, faceted);
}

void cylinders_capsules_and_cones_on_each_axis(void **) {
    const btVector3 along_x = vec(2, 1, 1), along_y = vec(1, 2, 1), along_z = vec(1, 1, 2);
    expect_solid(new btCylinderShapeX(along_x), along_x, 4 * pi, faceted);
    expect_solid(new btCylinderShape(along_y), along_y, 4 * pi, faceted);
    expect_solid(new btCylinderShapeZ(along_z), along_z, 4 * pi, faceted);
    expect_solid(new btCapsuleShapeX(1, 2), along_x, 10 * pi / 3, faceted);
    expect_solid(new btCapsuleShape(1, 2), along_y, 10 * pi / 3, faceted);
    expect_solid(new btCapsuleShapeZ(1, 2), along_z, 10 * pi / 3, faceted);
    expect_solid(new btConeShapeX(1, 4), along_x, 4 * pi / 3, faceted);
    expect_solid(new btConeShape(1, 4), along_y, 4 * pi / 3, faceted);
    expect_solid(new btConeShapeZ(1, 4), along_z, 4 * pi / 3, faceted);
}

void a_cone_points_along_its_axis(void **) {
    Host host;
    btCollisionShape *cones[] = {new btConeShapeX(1, 4), new btConeShape(1, 4),
                                 new btConeShapeZ(1, 4)};
    for (int axis = 0; axis < 3; axis++) {
        btRigidBody *body = host.add(0, cones[axis], vec(0, 0, 0));
        brz_dvec3 centre = host.state(host.adopt(body)).centre;
        assert_near(vec(centre.x, centre.y, centre.z)[axis], -1, 0.01);
    }
}

void hulls(void **) {
    Octahedron solid;
    const btScalar *points = solid.corners[0].m_floats;
    expect_solid(new btConvexHullShape(points, 6), vec(1, 2, 3), 8, exact);
    expect_solid(scaled(new btConvexHullShape(points, 6), vec(3, 1, 1)), vec(3, 2, 3), 24, exact);
    expect_solid(new btConvexPointCloudShape(solid.corners, 6, vec(2, 1, 1)), vec(2, 2, 3), 16,
                 exact);
    expect_solid(new btConvexTriangleMeshShape(&solid.triangles), vec(1, 2, 3), 8, exact);
    expect_solid(new btBU_Simplex1to4(vec(1, 1, 1), vec(1, -1, -1), vec(-1, 1, -1), vec(-1, -1, 1)),
                 vec(1, 1, 1), 8.0 / 3, exact);
}

void shapes_known_only_by_their_support(void **) {
    const btVector3 centres[] = {vec(-1, 0, 0), vec(1, 0, 0)};
    const btScalar radii[] = {1, 1};
    auto *spheres = new btMultiSphereShape(centres, radii, 2);
    spheres->setMargin(0);
    expect_solid(spheres, vec(2, 1, 1), 10 * pi / 3, faceted);
    btBoxShape box(vec(1, 2, 3));
    expect_solid(new btUniformScalingShape(&box, btScalar(0.5)), vec(0.5, 1, 1.5), 6, faceted);
    box.setMargin(0);
    auto *sum = new btMinkowskiSumShape(&box, &box);
    sum->setMargin(0);
    expect_solid(sum, vec(2, 4, 6), 384, exact);
}

void triangle_meshes(void **) {
    Octahedron solid;
    expect_solid(new btBvhTriangleMeshShape(&solid.triangles, true), vec(1, 2, 3), 8, exact);
    btBvhTriangleMeshShape shared(&solid.triangles, true);
    expect_solid(new btScaledBvhTriangleMeshShape(&shared, vec(-2, 1, 1)), vec(2, 2, 3), 16, exact);
    auto *moving = new btGImpactMeshShape(&solid.triangles);
    moving->updateBound();
    expect_solid(moving, vec(1, 2, 3), 8, exact);
}

void nested_and_overlapping_compounds(void **) {
    btBoxShape bar(vec(2, 0.5, 0.5));
    btCompoundShape upright;
    upright.addChildShape(btTransform(btQuaternion(vec(0, 0, 1), SIMD_HALF_PI)), &bar);
    auto *cross = new btCompoundShape;
    cross->addChildShape(placed_at(vec(0, 0, -0.25)), &bar);
    cross->addChildShape(placed_at(vec(0, 0, 0.25)), &upright);
    expect_solid(cross, vec(2, 2, 0.75), 7.5, exact);
}

void a_gimpact_compound(void **) {
    btBoxShape box(vec(0.5, 0.5, 0.5));
    auto *pair = new btGImpactCompoundShape;
    pair->addChildShape(placed_at(vec(-1, 0, 0)), &box);
    pair->addChildShape(placed_at(vec(1, 0, 0)), &box);
    pair->updateBound();
    expect_solid(pair, vec(1.5, 0.5, 0.5), 2, exact);
}

void sheets(void **) {
    const btScalar heights[9] = {0, 0, 0, 0, 2, 0, 0, 0, 0};
    Host host;
    auto add = [&host](btCollisionShape *shape) { return host.add(0, shape, vec(0, 10, 0)); };
    expect_bounds(host, add(new btStaticPlaneShape(vec(0, 1, 0), 2)), vec(-100, 1.9, -100),
                  vec(100, 2, 100));
    btRigidBody *hill =
        add(new btHeightfieldTerrainShape(3, 3, heights, 1, 0, 2, 1, PHY_FLOAT, false));
    expect_bounds(host, hill, vec(-1, -1, -1), vec(1, 1, 1));
    host.demolish(host.adopt(hill));
}

void flat_convex_shapes(void **) {
    Host host;
    btRigidBody *triangle =
        host.add(0, new btTriangleShape(vec(0, 0, 0), vec(1, 0, 0), vec(0, 2, 0)), vec(0, 9, 0));
    expect_bounds(host, triangle, vec(0, 0, 0), vec(1, 2, 0));
    host.demolish(host.adopt(triangle));
    auto *square = new btBox2dShape(vec(1, 2, 0.5));
    square->setMargin(0);
    host.demolish(host.adopt(host.add(0, square, vec(5, 9, 0))));
    const btVector3 corners[] = {vec(0, 0, 0), vec(2, 0, 0), vec(2, 1, 1), vec(0, 1, 1)};
    btRigidBody *pane = host.add(0, new btConvexHullShape(corners[0].m_floats, 4), vec(9, 9, 0));
    expect_bounds(host, pane, vec(0, 0, 0), vec(2, 1, 1));
    host.demolish(host.adopt(pane));
}

void an_empty_shape_is_refused(void **) {
    Host host;
    btCollisionShape *shapes[] = {new btEmptyShape, new btCompoundShape};
    for (btCollisionShape *shape : shapes) {
        brz_body body = brz::body(host.world, host.add(0, shape, vec(0, 0, 0)));
        brz_mesh mesh;
        assert_fails(host.world, brz_body_create_mesh(host.world, body, &mesh), BRZ_ERROR_MESH,
                     "shape");
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(boxes_and_spheres),
                                cmocka_unit_test(cylinders_capsules_and_cones_on_each_axis),
                                cmocka_unit_test(a_cone_points_along_its_axis),
                                cmocka_unit_test(hulls),
                                cmocka_unit_test(shapes_known_only_by_their_support),
                                cmocka_unit_test(triangle_meshes),
                                cmocka_unit_test(nested_and_overlapping_compounds),
                                cmocka_unit_test(a_gimpact_compound),
                                cmocka_unit_test(sheets),
                                cmocka_unit_test(flat_convex_shapes),
                                cmocka_unit_test(an_empty_shape_is_refused)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
