/* Materials, measured by how far things slide, how they bounce, and what they weigh. */
#include "support/rigids.h"

#include <string.h>

static brz_material new_material(brz_world *world, const brz_material_def *def) {
    brz_material material = {0};
    assert_ok(world, brz_material_create(world, def, &material));
    return material;
}

static brz_material_def def_of(brz_world *world, brz_material material) {
    brz_material_def def;
    assert_ok(world, brz_material_get_def(world, material, &def));
    return def;
}

/* The same value and importance serve for friction and for restitution. A negative importance
 * stands for no material, and the value is then Bullet's own. */
typedef struct Side {
    float value, importance;
    brz_bool high_priority;
} Side;

static brz_body add_side(brz_world *world, brz_bullet_body_def body, Side side, bool bounces) {
    brz_material_def def = brz_material_def_default();
    def.friction = body.friction = bounces ? 0 : side.value;
    def.restitution = body.restitution = bounces ? side.value : 0;
    def.high_priority = side.high_priority;
    if (side.importance >= 0) {
        *(bounces ? &def.restitution_importance : &def.friction_importance) = side.importance;
        body.material = new_material(world, &def);
        body.friction = body.restitution = 0.01F;
    }
    return add_body(world, &body);
}

static double friction_felt(brz_world *world, brz_body slider) {
    run_for(world, 0.1);
    assert_ok(world, brz_body_set_velocity(world, slider, v3(5, 0, 0), v3(0, 0, 0)));
    run_for(world, 0.25);
    return (5 - body_state(world, slider).velocity.x) / (0.25 * TEST_GRAVITY);
}

static double measure(Side floor, Side other, bool bounces) {
    brz_world *world = bounces ? new_weightless_world() : new_bullet_world(NULL);
    add_side(world, body_def_at(box_shape(world, v3(50, 0.5, 50)), v3(0, -0.5, 0), 0), floor,
             bounces);
    brz_bullet_shape shape = bounces ? ball_shape(world, 0.5) : box_shape(world, v3(0.5, 0.1, 0.5));
    brz_bullet_body_def def = body_def_at(shape, v3(0, bounces ? 0.6 : 0.1, 0), 10);
    def.velocity.y = bounces ? -6 : 0;
    brz_body body = add_side(world, def, other, bounces);
    run_for(world, 0.1);
    double result = bounces ? body_state(world, body).velocity.y / 6 : friction_felt(world, body);
    brz_world_destroy(world);
    return result;
}

static void a_pair_mixes_by_importance_and_else_by_root_and_maximum(void **state) {
    (void)state;
    const struct {
        Side a, b;
        double friction, restitution;
    } cases[] = {
        {{0.2F, 0, 0}, {0.8F, 0, 0}, 0.4, 0.8},     {{0.2F, 1, 0}, {0.8F, 0, 0}, 0.2, 0.2},
        {{0.2F, 1, 0}, {0.8F, 2, 0}, 0.8, 0.8},     {{0.2F, 3, 0}, {0.8F, 3, 0}, 0.4, 0.8},
        {{0.2F, 0, 1}, {0.8F, 0, 0}, 0.4, 0.2},     {{0.2F, 0, 1}, {0.8F, 2, 0}, 0.8, 0.8},
        {{0.2F, 0, 0}, {0.8F, -1, 0}, 0.4, 0.8},    {{0.2F, 1, 0}, {0.8F, -1, 0}, 0.2, 0.2},
        {{0.4F, -1, 0}, {0.8F, -1, 0}, 0.32, 0.32},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (int bounces = 0; bounces < 2; bounces++) {
            double wanted = bounces ? cases[i].restitution : cases[i].friction;
            assert_near(measure(cases[i].a, cases[i].b, bounces), wanted, 0.02);
            assert_near(measure(cases[i].b, cases[i].a, bounces), wanted, 0.02);
        }
    }
}

static brz_bullet_shape two_boxes(brz_world *world, Vec3 half_extents) {
    brz_bullet_shape box = box_shape(world, half_extents);
    const brz_bullet_shape children[2] = {box, box};
    const brz_pose poses[2] = {{{0, 0, -half_extents.z}, {0, 0, 0, 1}},
                               {{0, 0, half_extents.z}, {0, 0, 0, 1}}};
    brz_bullet_shape compound;
    assert_ok(world, brz_bullet_shape_create_compound(world, children, poses, 2, &compound));
    return compound;
}

static void each_child_has_its_own_friction_and_an_edit_reaches_it(void **state) {
    (void)state;
    brz_world *world = new_bullet_world(NULL);
    brz_bullet_body_def def = body_def_at(two_boxes(world, v3(50, 0.5, 5)), v3(0, -0.5, 0), 0);
    def.material = brz_material_preset(world, BRZ_PRESET_CONCRETE);
    brz_body floor = add_body(world, &def);
    brz_material ice = brz_material_preset(world, BRZ_PRESET_ICE);
    assert_ok(world, brz_body_set_child_material(world, floor, 1, ice));
    brz_body on_concrete = add_box(world, v3(0, 0.1, -5), v3(0.5, 0.1, 0.5), 10);
    brz_body on_ice = add_box(world, v3(0, 0.1, 5), v3(0.5, 0.1, 0.5), 10);
    assert_near(friction_felt(world, on_concrete), sqrt(0.8 * 0.5), 0.02);
    assert_near(friction_felt(world, on_ice), sqrt(0.05 * 0.5), 0.02);
    brz_material_def gritted = def_of(world, ice);
    gritted.friction = 0.5F;
    assert_ok(world, brz_material_set_def(world, ice, &gritted));
    assert_near(friction_felt(world, on_ice), 0.5, 0.02);
    brz_world_destroy(world);
}

static void a_density_reaches_mass_and_inertia_in_a_step_or_at_an_update(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_material_def def = brz_material_def_default();
    brz_material material = new_material(world, &def);
    brz_bullet_body_def body_def = body_def_at(box_shape(world, v3(0.5, 0.5, 0.5)), v3(5, 0, 0), 1);
    body_def.mass = 0;
    body_def.material = material;
    brz_rigid_def rigid_def = box_def(world, v3(0, 0, 0), v3(1, 1, 1));
    rigid_def.material = material;
    const brz_body bodies[2] = {add_body(world, &body_def),
                                rigid_state(world, new_rigid(world, &rigid_def)).body};
    for (int by_update = 0; by_update < 2; by_update++) {
        double before = def.density;
        def.density /= 2;
        assert_ok(world, brz_material_set_def(world, material, &def));
        assert_near(body_state(world, bodies[0]).mass, before, 0.01);
        assert_ok(world,
                  by_update ? brz_world_update_materials(world) : brz_bullet_step(world, 0.01));
        for (int i = 0; i < 2; i++) {
            assert_near(body_state(world, bodies[i]).mass, def.density, 0.01);
            assert_near(body_state(world, bodies[i]).moments.x, def.density / 6, 0.01);
        }
    }
    run_for(world, 3);
    assert_ok(world, brz_world_update_materials(world));
    assert_false(body_state(world, bodies[0]).is_awake);
    def.density = 0;
    assert_fails(world, brz_material_set_def(world, material, &def), BRZ_ERROR_ARGUMENT, "no mass");
    assert_near(def_of(world, material).density, 600, 0);
    brz_world_destroy(world);
}

static void a_child_with_no_density_collides_and_weighs_nothing(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_material_def def = brz_material_def_default();
    def.density = 0;
    brz_material air = new_material(world, &def);
    brz_bullet_body_def body_def = body_def_at(two_boxes(world, v3(0.5, 0.5, 0.5)), v3(0, 0, 0), 1);
    body_def.mass = 0;
    brz_body body = add_body(world, &body_def);
    assert_near(body_state(world, body).mass, 4800, 0.01);
    assert_ok(world, brz_body_set_child_material(world, body, 1, air));
    assert_near(body_state(world, body).mass, 2400, 0.01);
    assert_near(body_state(world, body).moments.z, 2400.0 / 6, 0.01);
    brz_body ball = add_ball(world, v3(0, 0, 1.5), 0.1, 1, v3(0, 0, -2));
    run_for(world, 0.5);
    assert_true(body_state(world, ball).pose.position.z > 1.05);
    assert_fails(world, brz_body_set_child_material(world, body, 0, air), BRZ_ERROR_ARGUMENT,
                 "mass");
    body_def.material = air;
    assert_fails(world, brz_bullet_body_create(world, &body_def, &body), BRZ_ERROR_ARGUMENT,
                 "mass");
    brz_world_destroy(world);
}

static void a_clone_is_independent_and_events_carry_the_names(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_material wood = brz_material_preset(world, BRZ_PRESET_WOOD);
    brz_material oak;
    assert_ok(world, brz_material_clone(world, wood, &oak));
    brz_material_def def = def_of(world, oak);
    assert_near(def.toughness, 400, 0);
    char surface[] = "Old oak";
    def.surface = surface;
    def.breakage_effect = "splinters";
    def.destroy_effect = "dust";
    assert_ok(world, brz_material_set_def(world, oak, &def));
    memset(surface, 0, sizeof surface);
    assert_string_equal(def_of(world, wood).surface, "wood");
    assert_true(brz_material_find(world, "OLD_OAK").bits == oak.bits);
    brz_rigid_def cube = cube_def(world, v3(0, 0, 0));
    cube.material = oak;
    brz_rigid rigid = new_rigid(world, &cube);
    assert_ok(world, brz_material_destroy(world, oak));
    assert_ok(world, brz_rigid_demolish(world, rigid, NULL));
    int demolitions = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        if (event->kind == BRZ_EVENT_DEMOLITION) {
            assert_string_equal(event->name, "Old oak");
            assert_string_equal(event->effect, "splinters");
            demolitions++;
        }
    }
    assert_int_equal(demolitions, 1);
    def = def_of(world, wood);
    def.restitution = 1.5F;
    assert_fails(world, brz_material_set_def(world, wood, &def), BRZ_ERROR_ARGUMENT, "restitution");
    brz_world_destroy(world);
}

static void the_presets_have_their_published_values(void **state) {
    (void)state;
    const struct {
        const char *name;
        float values[8]; /* strengths in MPa; a break speed of 0 for what does not break */
    } rows[] = {
        {"concrete", {2400, 0.8F, 0.1F, 7, 120, 3, 30, 5}},
        {"heavy metal", {7850, 0.6F, 0.15F, 0, 0, 400, 400, 240}},
        {"light metal", {2700, 0.6F, 0.15F, 0, 0, 200, 200, 120}},
        {"dense rock", {2700, 0.85F, 0.15F, 10, 150, 10, 150, 20}},
        {"porous rock", {2000, 0.85F, 0.15F, 5, 50, 3, 40, 6}},
        {"brick", {1900, 0.75F, 0.1F, 5, 40, 0.3F, 10, 0.5F}},
        {"glass", {2500, 0.5F, 0.2F, 2.5F, 8, 40, 1000, 30}},
        {"ice", {917, 0.05F, 0.05F, 2, 2, 1, 5, 1}},
        {"wood", {600, 0.6F, 0.25F, 8, 400, 40, 30, 6}},
        {"rubber", {1100, 0.95F, 0.85F, 0, 0, 15, 15, 10}},
    };
    brz_world *world = new_bullet_world(NULL);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        brz_material_def def = def_of(world, brz_material_preset(world, (brz_preset)i));
        const double found[8] = {def.density,
                                 def.friction,
                                 def.restitution,
                                 def.break_speed,
                                 def.toughness,
                                 def.tension_strength / 1e6,
                                 def.compression_strength / 1e6,
                                 def.shear_strength / 1e6};
        assert_string_equal(def.surface, rows[i].name);
        assert_int_equal(def.breakable, rows[i].values[3] > 0);
        for (int j = 0; j < 8; j++) {
            assert_near(found[j], rows[i].values[j], 1e-4);
        }
    }
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pair_mixes_by_importance_and_else_by_root_and_maximum),
        cmocka_unit_test(each_child_has_its_own_friction_and_an_edit_reaches_it),
        cmocka_unit_test(a_density_reaches_mass_and_inertia_in_a_step_or_at_an_update),
        cmocka_unit_test(a_child_with_no_density_collides_and_weighs_nothing),
        cmocka_unit_test(a_clone_is_independent_and_events_carry_the_names),
        cmocka_unit_test(the_presets_have_their_published_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
