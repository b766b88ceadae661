#include "fixtures.h"
#include "support/check.h"
#include "support/shapes.h"

static void assert_same_mass(MassProperties a, MassProperties b, double tolerance) {
    assert_near(a.mass, b.mass, tolerance);
    assert_near_vector(a.centre, b.centre, tolerance);
    for (int i = 0; i < 3; i++) {
        assert_near_vector(a.inertia.rows[i], b.inertia.rows[i], tolerance);
    }
}

static MassProperties mass_of(const Mesh *mesh) {
    return brz_mass_of_triangles(mesh->positions, mesh->indices, mesh->index_count / 3);
}

static void a_torus_has_the_inertia_of_its_formula(void **state) {
    brz_world *world = *state;
    MassProperties mass = mass_of(mesh_of(world, shape_torus(world, 2, 0.5F, 200, 100)));
    assert_near(mass.mass / (PI * PI), 1, 1e-3);
    assert_near(mass.inertia.rows[1].y / mass.mass, 4 + 0.75 * 0.25, 2e-3);
    assert_near(mass.inertia.rows[0].x / mass.mass, 2 + 0.625 * 0.25, 2e-3);
    assert_near(brz_mass_of_sphere(3).inertia.rows[2].z, 0.4 * 36 * PI * 9, 1e-9);
}

static void transforming_a_mass_is_transforming_its_mesh(void **state) {
    brz_world *world = *state;
    const Mesh *mesh = mesh_of(world, shape_blob(world, 1, 200, 1));
    MassProperties mass = mass_of(mesh);
    Random random = random_from(1);
    Pose pose = random_pose(&random, 4);
    Mesh *moved = NULL;
    assert_ok(world, brz_transform_mesh(context_of(world), mesh, pose, v3(0.5, -1, 2), &moved));
    assert_same_mass(brz_mass_transform(&mass, pose, v3(0.5, -1, 2)), mass_of(moved), 1e-5);
    brz_release_mesh(context_of(world), moved);
}

static void two_unequal_parts_add_up_to_their_box(void **state) {
    (void)state;
    MassProperties thin = brz_mass_of_box(v3(1, 2, 3));
    MassProperties thick = brz_mass_of_box(v3(3, 2, 3));
    thin.centre.x = -3;
    thick.centre.x = 1;
    MassProperties sum = brz_mass_add(&thin, &thick);
    assert_same_mass(sum, brz_mass_of_box(v3(4, 2, 3)), 1e-9);
    assert_near(brz_mass_times(&sum, 2).inertia.rows[0].x, 2 * 192 * (16 + 36) / 12.0, 1e-9);
}

static void the_principal_frame_makes_the_inertia_diagonal(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = random_from(seed);
        MassProperties box = brz_mass_of_box(v3(1, seed % 2 ? 1 : 2, seed % 3 ? 3 : 1));
        MassProperties turned = brz_mass_transform(&box, random_pose(&random, 5), v3(1, 1, 1));
        Vec3 moments;
        Pose frame = brz_mass_principal_frame(&turned, &moments);
        MassProperties diagonal = {
            box.mass, {0, 0, 0}, {{{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}}}};
        assert_same_mass(brz_mass_transform(&diagonal, frame, v3(1, 1, 1)), turned, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_torus_has_the_inertia_of_its_formula),
        cmocka_unit_test(transforming_a_mass_is_transforming_its_mesh),
        cmocka_unit_test(two_unequal_parts_add_up_to_their_box),
        cmocka_unit_test(the_principal_frame_makes_the_inertia_diagonal),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
