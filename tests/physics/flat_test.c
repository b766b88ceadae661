/* The flat API, against the mechanics of the schoolroom. */
#include "support/bullet.h"

static void a_body_falls_as_eulers_steps_say(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body ball = add_ball(world, v3(0, 100, 0), 0.5, 1, v3(2, 0, 0));
    run_for(world, 1);
    brz_body_state fallen = body_state(world, ball);
    assert_near_vector(fallen.velocity, v3(2, -TEST_GRAVITY, 0), 1e-3);
    assert_near_vector(fallen.pose.position, v3(2, 100 - TEST_GRAVITY * 61 / 120, 0), 1e-3);
    assert_int_equal(brz_world_steps(world), 60);
    brz_world_destroy(world);
}

static void gravity_and_damping_follow_the_def(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_bullet_body_def def = body_def_at(ball_shape(world, 0.5), v3(0, 0, 0), 1);
    def.use_gravity = 0;
    def.velocity = v3(4, 0, 0);
    def.angular_velocity = v3(0, 4, 0);
    def.linear_damping = 0.5F;
    def.angular_damping = 0.75F;
    brz_body ball = add_body(world, &def);
    brz_body other = add_ball(world, v3(0, 0, 9), 0.5, 1, v3(0, 0, 0));
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 3)));
    run_for(world, 1);
    assert_near_vector(body_state(world, ball).velocity, v3(2, 0, 0), 1e-3);
    assert_near_vector(body_state(world, ball).angular_velocity, v3(0, 1, 0), 1e-3);
    assert_near_vector(body_state(world, other).velocity, v3(0, 0, 3), 1e-3);
    brz_world_destroy(world);
}

static brz_bullet_shape hull_of_cube(brz_world *world, float half) {
    brz_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (brz_vec3){i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half};
    }
    brz_bullet_shape shape;
    assert_ok(world, brz_bullet_shape_create_hull(world, corners, 8, &shape));
    return shape;
}

static void add_floor_of_kind(brz_world *world, int kind) {
    brz_bullet_shape shape = box_shape(world, v3(50, 0.5, 50));
    brz_mesh mesh;
    assert_ok(world, brz_mesh_create_box(world, (brz_vec3){50, 0.5F, 50}, 0, &mesh));
    if (kind == 1) {
        assert_ok(world, brz_bullet_shape_create_plane(world, (brz_vec3){0, 2, 0}, &shape));
    } else if (kind == 2) {
        assert_ok(world, brz_bullet_shape_create_triangles(world, mesh, &shape));
    }
    brz_bullet_body_def def = body_def_at(shape, v3(0, kind == 1 ? 0 : -0.5, 0), 0);
    add_body(world, &def);
}

static void every_shape_rests_at_its_own_height_on_every_floor(void **state) {
    (void)state;
    for (int floor = 0; floor < 3; floor++) {
        brz_world *world = new_bullet_world(NULL);
        add_floor_of_kind(world, floor);
        brz_bullet_shape shapes[6] = {box_shape(world, v3(0.3, 0.2, 0.3)), ball_shape(world, 0.2),
                                      hull_of_cube(world, 0.2F)};
        assert_ok(world, brz_bullet_shape_create_cylinder(world, 0.2F, 1, BRZ_AXIS_X, &shapes[3]));
        assert_ok(world, brz_bullet_shape_create_capsule(world, 0.2F, 1, BRZ_AXIS_Z, &shapes[4]));
        brz_pose poses[2] = {{{-0.5, 0, 0}, {0, 0, 0, 1}}, {{0.5, 0, 0}, {0, 0, 0, 1}}};
        assert_ok(world, brz_bullet_shape_create_compound(world, &shapes[1], poses, 2, &shapes[5]));
        for (uint32_t i = 0; i < 6; i++) {
            brz_bullet_body_def def = body_def_at(shapes[i], v3(3.0 * i + 5, 0.25, 1), 10);
            add_body(world, &def);
        }
        run_for(world, 1.5);
        assert_int_equal(brz_bullet_body_count(world), 7);
        for (uint32_t i = 1; i <= 6; i++) {
            assert_near(body_state(world, brz_bullet_body_at(world, i)).pose.position.y, 0.2,
                        0.003);
        }
        brz_world_destroy(world);
    }
}

static void a_given_mass_is_spread_through_the_shape(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body box = add_box(world, v3(0, 0, 0), v3(1, 2, 3), 6);
    assert_near_vector(body_state(world, box).moments, v3(26, 20, 10), 1e-4);
    brz_bullet_shape rod;
    assert_ok(world, brz_bullet_shape_create_cylinder(world, 1, 6, BRZ_AXIS_X, &rod));
    brz_bullet_body_def def = body_def_at(rod, v3(20, 0, 0), 4);
    assert_near_vector(body_state(world, add_body(world, &def)).moments, v3(2, 13, 13), 1e-4);
    assert_ok(world, brz_body_apply_impulse(world, box, v3(0, 0, 12), v3(1, 0, 0)));
    assert_near_vector(body_state(world, box).velocity, v3(0, 0, 2), 1e-5);
    assert_near_vector(body_state(world, box).angular_velocity, v3(0, -0.6, 0), 1e-5);
    brz_world_destroy(world);
}

static void a_ray_names_the_child_and_obeys_the_mask(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body floor = add_floor(world);
    brz_bullet_shape children[2] = {hull_of_cube(world, 0.5F), hull_of_cube(world, 0.25F)};
    brz_pose poses[2] = {{{0, 0, 0}, {0, 0, 0, 1}}, {{2, 0, 0}, {0, 0, 0, 1}}};
    brz_bullet_body_def def = body_def_at(children[0], v3(0, 3, 0), 0);
    assert_ok(world, brz_bullet_shape_create_compound(world, children, poses, 2, &def.shape));
    def.group = def.mask = 64;
    brz_body pair = add_body(world, &def);
    brz_bullet_ray_hit hit;
    assert_ok(world, brz_bullet_cast_ray(world, v3(2, 10, 0), v3(2, -10, 0), 0, &hit));
    assert_true(hit.body.bits == pair.bits);
    assert_int_equal(hit.child, 1);
    assert_near_vector(hit.point, v3(2, 3.25, 0), 1e-3);
    assert_near_vector(hit.normal, v3(0, 1, 0), 1e-2);
    assert_ok(world, brz_bullet_cast_ray(world, v3(2, 10, 0), v3(2, -10, 0), ~64U, &hit));
    assert_true(hit.body.bits == floor.bits);
    assert_near(hit.fraction, 0.5, 1e-4);
    assert_ok(world, brz_bullet_cast_ray(world, v3(2, 10, 0), v3(2, 20, 0), 0, &hit));
    assert_true(hit.body.bits == 0);
    brz_world_destroy(world);
}

static void contacts_carry_the_weight(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_body floor = add_floor(world);
    brz_body box = add_box(world, v3(0, 0.5, 0), v3(0.5, 0.5, 0.5), 30);
    add_box(world, v3(5, 0.5, 0), v3(0.5, 0.5, 0.5), 7);
    run_for(world, 1);
    uint32_t count = 0;
    assert_ok(world, brz_bullet_find_contacts(world, box, &count));
    double carried = 0;
    brz_bullet_contact contact;
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(world, brz_bullet_get_contact(world, i, &contact));
        assert_true(contact.body.bits == box.bits && contact.other.bits == floor.bits);
        carried += contact.impulse * contact.normal.y * 60;
    }
    assert_near(carried, 30 * TEST_GRAVITY, 1);
    assert_fails(world, brz_bullet_get_contact(world, count, &contact), BRZ_ERROR_ARGUMENT,
                 "index");
    brz_world_destroy(world);
}

static void what_sleeps_falls_when_its_support_goes_or_is_filtered_out(void **state) {
    (void)state;
    for (int filters = 0; filters < 2; filters++) {
        brz_world *world = new_bullet_world(NULL);
        brz_body floor = add_floor(world);
        brz_body box = add_box(world, v3(0, 0.5, 0), v3(0.5, 0.5, 0.5), 30);
        run_for(world, 3);
        assert_false(body_state(world, box).is_awake);
        assert_ok(world, filters ? brz_body_set_filter(world, floor, 4, 4)
                                 : brz_bullet_body_destroy(world, floor));
        run_for(world, 1);
        assert_near(body_state(world, box).velocity.y, -TEST_GRAVITY, 0.01);
        brz_world_destroy(world);
    }
}

static void a_kinematic_body_pushes(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_bullet_body_def def = body_def_at(box_shape(world, v3(0.5, 2, 2)), v3(0, 0, 0), 0);
    def.motion = BRZ_MOTION_KINEMATIC;
    brz_body paddle = add_body(world, &def);
    brz_body ball = add_ball(world, v3(1.5, 0, 0), 0.5, 1, v3(0, 0, 0));
    run_for(world, 3);
    for (int step = 1; step <= 30; step++) {
        assert_ok(world,
                  brz_body_set_pose(world, paddle, pose_narrow(pose_at(v3(step / 20.0, 0, 0)))));
        run_for(world, 1.0 / 60);
    }
    assert_between(body_state(world, ball).velocity.x, 2.99, 3.7);
    brz_world_destroy(world);
}

static void a_mesh_of_a_body_has_its_volume(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_bullet_shape children[2] = {hull_of_cube(world, 0.5F), box_shape(world, v3(1, 0.5, 0.5))};
    brz_pose poses[2] = {{{0, 0, 0}, {0, 0, 0, 1}}, {{3, 0, 0}, {0, 0, 0, 1}}};
    brz_bullet_body_def def = body_def_at(children[0], v3(9, 9, 9), 0);
    assert_ok(world, brz_bullet_shape_create_compound(world, children, poses, 2, &def.shape));
    brz_mesh mesh;
    assert_ok(world, brz_body_create_mesh(world, add_body(world, &def), &mesh));
    brz_mesh_report report;
    assert_ok(world, brz_mesh_get_report(world, mesh, &report));
    assert_near(report.volume, 3, 1e-5);
    assert_near_vector(report.centre, v3(2, 0, 0), 1e-5);
    brz_world_destroy(world);
}

static void add_length(void *user, brz_dvec3 from, brz_dvec3 to, brz_vec3 color) {
    (void)color;
    *(double *)user += v3_distance(from, to);
}

static void the_debug_view_has_each_edge_and_contact(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    add_box(world, v3(0, -1, 0), v3(1, 1, 1), 0);
    brz_bullet_body_def def = body_def_at(hull_of_cube(world, 0.5F), v3(0, 0.5, 0), 1);
    add_body(world, &def);
    run_for(world, 0.5);
    double edges = 0;
    double normals = 0;
    uint32_t count = 0;
    assert_ok(world, brz_bullet_draw(world, BRZ_BULLET_DRAW_COLLIDERS, add_length, &edges));
    assert_ok(world, brz_bullet_draw(world, BRZ_BULLET_DRAW_CONTACTS, add_length, &normals));
    assert_ok(world, brz_bullet_find_contacts(world, (brz_body){0}, &count));
    assert_near(edges, 12 * 2 + 12 * 1, 1e-3);
    assert_true(count >= 3);
    assert_near(normals, count, 1e-3);
    brz_world_destroy(world);
}

static void bad_input_is_refused_by_name(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_bullet_shape shape;
    brz_body body;
    assert_fails(world, brz_bullet_shape_create_box(world, (brz_vec3){1, NAN, 1}, &shape),
                 BRZ_ERROR_ARGUMENT, "half_extents.y is NaN");
    assert_fails(world, brz_bullet_step(world, -1), BRZ_ERROR_ARGUMENT, "seconds");
    brz_bullet_body_def def = brz_bullet_body_def_default();
    assert_fails(world, brz_bullet_body_create(world, &def, &body), BRZ_ERROR_HANDLE, "shape");
    assert_ok(world, brz_bullet_shape_create_plane(world, (brz_vec3){0, 1, 0}, &def.shape));
    assert_fails(world, brz_bullet_body_create(world, &def, &body), BRZ_ERROR_ARGUMENT, "plane");
    def.motion = BRZ_MOTION_STATIC;
    def.mass = 3;
    assert_fails(world, brz_bullet_body_create(world, &def, &body), BRZ_ERROR_ARGUMENT, "mass");
    assert_int_equal(brz_bullet_body_count(world), 0);
    body = add_floor(world);
    assert_fails(world, brz_body_apply_impulse(world, body, v3(1, 0, 0), v3(0, 0, 0)),
                 BRZ_ERROR_STATE, "not dynamic");
    assert_ok(world, brz_bullet_body_destroy(world, body));
    assert_fails(world, brz_body_wake(world, body), BRZ_ERROR_HANDLE, "body");
    assert_null(brz_body_native(world, body));
    brz_world_destroy(world);
    world = new_bare_world(NULL);
    assert_fails(world, brz_bullet_step(world, 0.01), BRZ_ERROR_STATE, "no physics");
    brz_world_destroy(world);
}

static brz_status build_and_step(brz_world *world) {
    brz_bullet_shape children[2];
    brz_pose poses[2] = {{{0, 0, 0}, {0, 0, 0, 1}}, {{1, 0, 0}, {0, 0, 0, 1}}};
    brz_bullet_body_def def = brz_bullet_body_def_default();
    brz_vec3 points[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    brz_body body;
    brz_status status = brz_bullet_shape_create_sphere(world, 1, &children[0]);
    status = status ? status : brz_bullet_shape_create_hull(world, points, 4, &children[1]);
    status =
        status ? status : brz_bullet_shape_create_compound(world, children, poses, 2, &def.shape);
    status = status ? status : brz_bullet_body_create(world, &def, &body);
    assert_ok(world, brz_bullet_step(world, 0.01));
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (size_t failing = 1;; failing++) {
        Ledger ledger = {.failing_call = failing};
        brz_world_def def = world_def_with_ledger(&ledger);
        brz_world *world = NULL;
        brz_status status = brz_bullet_world_create(&def, &world, NULL);
        status = status ? status : build_and_step(world);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
        if (ledger.calls < failing) {
            assert_int_equal(status, BRZ_OK);
            return;
        }
        assert_int_equal(status, BRZ_ERROR_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_falls_as_eulers_steps_say),
        cmocka_unit_test(gravity_and_damping_follow_the_def),
        cmocka_unit_test(every_shape_rests_at_its_own_height_on_every_floor),
        cmocka_unit_test(a_given_mass_is_spread_through_the_shape),
        cmocka_unit_test(a_ray_names_the_child_and_obeys_the_mask),
        cmocka_unit_test(contacts_carry_the_weight),
        cmocka_unit_test(what_sleeps_falls_when_its_support_goes_or_is_filtered_out),
        cmocka_unit_test(a_kinematic_body_pushes),
        cmocka_unit_test(a_mesh_of_a_body_has_its_volume),
        cmocka_unit_test(the_debug_view_has_each_edge_and_contact),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
