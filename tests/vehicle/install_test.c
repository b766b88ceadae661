#include "vehicle/rig.h"
#include "vehicle/survey.h"

#include <brisance/io.h>

static void names_are_read_however_they_were_typed(void **state) {
    (void)state;
    static const struct {
        const char *name;
        NodeRole role;
    } cases[] = {
        {"HOOD", ROLE_HOOD},
        {"Bonnet.001", ROLE_HOOD},
        {"boot_lid", ROLE_TRUNK},
        {"doorL", ROLE_DOOR},
        {"FLDoor", ROLE_DOOR},
        {"bumperrear", ROLE_BUMPER},
        {"Front Tyre 2", ROLE_WHEEL},
        {"WHEEL_FL", ROLE_WHEEL},
        {"Headlights", ROLE_LIGHT},
        {"door_window", ROLE_PANE},
        {"headlight_glass", ROLE_LIGHT},
        {"col_hood", ROLE_COLLIDER},
        {"COLLIDERFRONT", ROLE_COLLIDER},
        {"SteeringWheel", ROLE_BODY},
        {"wheelarch_L", ROLE_BODY},
        {"entire", ROLE_NONE},
        {"trim", ROLE_NONE},
        {"column", ROLE_NONE},
        {"color", ROLE_NONE},
        {"neighborhood", ROLE_NONE},
        {"", ROLE_NONE},
        {"t\xc3\xbcr", ROLE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (brz_read_node_name(cases[i].name).role != cases[i].role) {
            fail_msg("\"%s\" is read as %s", cases[i].name,
                     brz_node_role_name(brz_read_node_name(cases[i].name).role));
        }
    }
}

/* No mesh if `half` is zero. */
static uint32_t add_node(brz_world *world, brz_model model, const char *name, uint32_t parent,
                         Vec3 centre, Vec3 half) {
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    def.parent = parent;
    def.pose.position = centre;
    if (half.x > 0) {
        assert_ok(world, brz_mesh_create_box(world, v3_narrow(half), 0, &def.mesh));
    }
    uint32_t node = 0;
    assert_ok(world, brz_model_add_node(world, model, &def, &node));
    return node;
}

/* It faces -x, and stands on y = 0. Node 1 is its hood. */
static brz_model toy_car(brz_world *world) {
    const uint32_t top = BRZ_NODE_NONE;
    const Vec3 none = {0, 0, 0};
    brz_model model;
    assert_ok(world, brz_model_create(world, NULL, &model));
    add_node(world, model, "four_door_sedan", top, v3(0, 0.6, 0), v3(2, 0.3, 0.9));
    add_node(world, model, "Bonnet.001", top, v3(-1.3, 0.93, 0), v3(0.6, 0.03, 0.7));
    add_node(world, model, "Boot", top, v3(1.6, 0.93, 0), v3(0.3, 0.03, 0.7));
    uint32_t door = add_node(world, model, "Door_L", top, v3(0, 0.6, 0.93), none);
    add_node(world, model, "Cube.004", door, none, v3(0.5, 0.3, 0.03));
    add_node(world, model, "glass", door, v3(0, 0.5, 0), v3(0.4, 0.2, 0.01));
    uint32_t wheels = add_node(world, model, "Wheels", top, v3(0, 0.3, 0), none);
    for (int i = 0; i < 4; i++) {
        add_node(world, model, "Cylinder", wheels, v3(i < 2 ? -1.3 : 1.3, 0, i % 2 ? 0.8 : -0.8),
                 v3(0.3, 0.3, 0.1));
    }
    add_node(world, model, "HeadLight", top, v3(-2, 0.6, 0.5), none);
    uint32_t odd = add_node(world, model, "Cube.009", top, v3(-2.05, 0.45, 0), v3(0.05, 0.1, 0.9));
    assert_ok(world, brz_model_set_property(world, model, odd, "Vehicle", "Bumper"));
    assert_ok(world, brz_model_set_property(world, model, odd, "Mass", "12,5"));
    add_node(world, model, "Jack", top, v3(0, 0.3, 3), v3(0.1, 0.1, 0.1));
    return model;
}

static Rig install(brz_world *world, brz_vehicle_def def, brz_model model) {
    Rig rig = {.world = world};
    def.model = model;
    assert_ok(world, brz_vehicle_create(world, &def, &rig.vehicle));
    rig.chassis = vehicle_state(&rig).chassis;
    return rig;
}

static brz_part find_part(const Rig *rig, const char *name) {
    brz_part part;
    assert_ok(rig->world, brz_vehicle_find_part(rig->world, rig->vehicle, name, &part));
    assert_true(part.bits != 0);
    return part;
}

static void assert_lists(const Rig *rig, uint32_t panels, uint32_t wheels, uint32_t lights,
                         uint32_t parts) {
    brz_vehicle_state vehicle = vehicle_state(rig);
    assert_int_equal(vehicle.panel_count, panels);
    assert_int_equal(vehicle.wheel_count, wheels);
    assert_int_equal(vehicle.light_count, lights);
    assert_int_equal(vehicle.part_count, parts);
}

/* Comes loose, is pushed the way that it should open, and goes that way. */
static void assert_opens(const Rig *rig, const char *name, Vec3 way) {
    brz_part part = find_part(rig, name);
    brz_body body = part_state(rig->world, part).body;
    Vec3 start = body_state(rig->world, body).pose.position;
    assert_ok(rig->world, brz_part_apply_damage(rig->world, part, 40));
    assert_ok(rig->world, brz_body_set_velocity(rig->world, body, v3_scale(way, 2), v3(0, 0, 0)));
    run_for(rig->world, 0.2);
    assert_true(part_state(rig->world, part).angle > 0.4F);
    assert_true(v3_dot(v3_sub(body_state(rig->world, body).pose.position, start), way) > 0.1);
}

static void nodes_are_sorted_by_name_tree_and_property(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_vehicle_def def = brz_vehicle_def_default();
    def.mass = 900;
    Rig rig = install(world, def, toy_car(world));
    assert_lists(&rig, 1, 4, 1, 4);
    assert_near_vector(v3_widen(vehicle_state(&rig).forward), v3(-1, 0, 0), 0);
    assert_near(vehicle_state(&rig).mass, 900 + 3 * 35 + 12.5, 0.01);
    assert_near_vector(light_state(&rig, 0).position, v3(-2, 0.6, 0.5), 1e-5);
    int warnings = 0;
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        if (event->kind == BRZ_EVENT_WARNING) {
            assert_string_equal(event->name,
                                "node \"Jack\" is skipped: it lies apart from the body");
            warnings++;
        }
    }
    assert_int_equal(warnings, 1);
    assert_opens(&rig, "bonnet", v3(0, 1, 0));
    assert_opens(&rig, "boot", v3(0, 1, 0));
    assert_opens(&rig, "door_l", v3(0, 0, 1));
    /* The hood's back edge and the door's front edge stay. */
    assert_true(part_state(world, find_part(&rig, "bonnet")).pose.position.x > -1.29);
    brz_body door = part_state(world, find_part(&rig, "door_l")).body;
    assert_true(body_state(world, door).pose.position.x < -0.02);
    brz_world_destroy(world);
}

static void templates_scale_pose_and_a_given_chassis_count(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_part_def parts = brz_part_def_default();
    parts.strength = 300;
    brz_light_def lights = brz_light_def_default();
    lights.strength = 70;
    brz_light_def panes = brz_light_def_default();
    brz_vehicle_def def = brz_vehicle_def_default();
    def.chassis = add_box(world, v3(10, 0, 0), RIG_HALF, 800);
    def.parts = &parts;
    def.lights = &lights;
    def.panes = &panes;
    def.scale = 2;
    def.pose = (brz_pose){{0, -1, 0}, {0, (float)sqrt(0.5), 0, (float)sqrt(0.5)}};
    Rig rig = install(world, def, toy_car(world));
    assert_lists(&rig, 1, 4, 2, 4);
    assert_near_vector(v3_widen(vehicle_state(&rig).forward), v3(0, 0, 1), 1e-6);
    assert_near(part_state(world, find_part(&rig, "boot")).strength, 300, 0);
    assert_near(light_state(&rig, 1).strength, 70, 0);
    assert_near_vector(light_state(&rig, 1).position, v3(11, 0.2, 4), 1e-5);
    assert_near(wheel_state(&rig, 0).radius, 0.6, 1e-6);
    assert_ok(world, brz_vehicle_destroy(world, rig.vehicle));
    assert_int_equal(brz_world_visual_count(world), 0);
    assert_true(body_state(world, def.chassis).in_world);
    def.auto_install = 0;
    rig = install(world, def, toy_car(world));
    assert_lists(&rig, 0, 0, 0, 0);
    brz_world_destroy(world);
}

static double nose_of(const Rig *rig) {
    brz_bullet_ray_hit ray;
    assert_ok(rig->world,
              brz_bullet_cast_ray(rig->world, v3(5, 0.6, 0.3), v3(0, 0.6, 0.3), 0, &ray));
    return ray.point.x;
}

static void a_collider_that_we_own_may_follow_the_dents(void **state) {
    (void)state;
    for (brz_bool follows = 0; follows < 2; follows++) {
        brz_world *world = new_weightless_world();
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.dent_collider = follows;
        damage.dent_radius = 2;
        damage.use_parts = 0;
        brz_vehicle_def def = brz_vehicle_def_default();
        def.damage = &damage;
        Rig rig = install(world, def, toy_car(world));
        assert_ok(world,
                  brz_vehicle_hit(world, rig.vehicle, v3(2, 0.6, 0), (brz_dvec3){0, 0, 0}, 8));
        run_for(world, 0.1);
        assert_between(nose_of(&rig), follows ? 1.6 : 1.99, follows ? 1.8 : 2.01);
        assert_ok(world, brz_vehicle_repair(world, rig.vehicle));
        assert_near(nose_of(&rig), 2, 0.01);
        brz_world_destroy(world);
    }
}

/* The height of the underside of the toy car's bonnet, from a ray that starts under it. */
static double underside_of(brz_world *world, brz_part bonnet) {
    brz_body body = part_state(world, bonnet).body;
    brz_pose pose = body_state(world, body).pose;
    pose.position.y += 10;
    assert_ok(world, brz_body_set_pose(world, body, pose));
    run_for(world, 1.0 / 60);
    brz_bullet_ray_hit ray;
    assert_ok(world, brz_bullet_cast_ray(world, v3(-1.3, 9, 0), v3(-1.3, 12, 0), 0, &ray));
    assert_int_equal(ray.body.bits, body.bits);
    return ray.point.y - 10;
}

static void a_fallen_part_may_collide_as_it_is_dented(void **state) {
    (void)state;
    for (int run = 0; run < 3; run++) {
        brz_world *world = new_weightless_world();
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.dent_collider = run > 0;
        damage.dent_mode = run == 2 ? BRZ_DENT_ACCURATE : BRZ_DENT_FAST;
        damage.dent_direction = BRZ_DENT_ALONG_IMPACT;
        damage.subdivision = 0.1F;
        damage.repair_time = 0;
        brz_vehicle_def def = brz_vehicle_def_default();
        def.damage = &damage;
        Rig rig = install(world, def, toy_car(world));
        brz_part bonnet;
        assert_ok(world, brz_vehicle_find_part(world, rig.vehicle, "bonnet", &bonnet));
        assert_ok(world, brz_vehicle_hit(world, rig.vehicle, v3(-1.3, 0.9, 0), v3(0, -1, 0), 3));
        Vec3 drawn = part_state(world, bonnet).pose.position;
        assert_ok(world, brz_part_apply_damage(world, bonnet, 100));
        brz_part_state fallen = part_state(world, bonnet);
        assert_near_vector(fallen.pose.position, drawn, 1e-5);
        assert_between(body_state(world, fallen.body).pose.position.y, run > 0 ? 0.8 : 0.929,
                       run > 0 ? 0.92 : 0.931);
        assert_near(underside_of(world, bonnet), run > 0 ? 0.75 : 0.9, 0.02);
        assert_ok(world, brz_vehicle_repair(world, rig.vehicle));
        assert_near_vector(part_state(world, bonnet).pose.position, drawn, 1e-4);
        assert_ok(world, brz_part_apply_damage(world, bonnet, 100));
        assert_near(underside_of(world, bonnet), 0.9, 0.02);
        brz_world_destroy(world);
    }
}

static void bad_defs_and_properties_are_refused_and_leave_nothing(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_vehicle vehicle;
    brz_vehicle_def def = brz_vehicle_def_default();
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_ARGUMENT,
                 "a chassis, a model");
    def.model = toy_car(world);
    assert_ok(world, brz_model_set_property(world, def.model, 2, "loose point", "soon"));
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_ARGUMENT,
                 "node \"Boot\": its property loose_point is \"soon\"");
    def.forward = def.up;
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_ARGUMENT, "forward");
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.min_strength = 11;
    def = brz_vehicle_def_default();
    def.damage = &damage;
    def.chassis = add_floor(world);
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_ARGUMENT,
                 "min_strength (11)");
    damage.min_strength = 1;
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_STATE, "dynamic");
    def.chassis = add_box(world, v3(0, 5, 0), RIG_HALF, 800);
    damage.dent_collider = 1;
    assert_fails(world, brz_vehicle_create(world, &def, &vehicle), BRZ_ERROR_ARGUMENT,
                 "dent_collider");
    assert_int_equal(brz_world_visual_count(world), 0);
    run_for(world, 0.1);
    Rig first = floating_rig(NULL);
    Rig after_refusals = add_rig(world, v3(0, 20, 0), NULL);
    assert_int_equal(vehicle_state(&after_refusals).id, vehicle_state(&first).id);
    brz_world_destroy(first.world);
    brz_world_destroy(world);
}

/* Creates, dents and repairs until the allocation that fails is past the last one. */
static void any_allocation_may_fail(void **state) {
    (void)state;
    for (size_t failing = 1;; failing += 1 + failing / 40) {
        Ledger ledger = {0};
        brz_world_def world_def = world_def_with_ledger(&ledger);
        brz_world *world = new_bullet_world(&world_def);
        brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
        damage.subdivision = 1;
        damage.dent_collider = 1;
        damage.max_wheel_shift = 0.1F;
        brz_vehicle_def def = brz_vehicle_def_default();
        def.model = toy_car(world);
        def.damage = &damage;
        ledger.failing_call = ledger.calls + failing;
        brz_bullet_car_def wheels = brz_bullet_car_def_default();
        brz_bullet_car car;
        if (brz_vehicle_create(world, &def, &wheels.vehicle) == BRZ_OK) {
            brz_bullet_car_create(world, &wheels, &car);
            brz_vehicle_hit(world, wheels.vehicle, v3(-1.3, 0.6, 0.8), (brz_dvec3){0, 0, 0}, 10);
            brz_vehicle_repair(world, wheels.vehicle);
        } else {
            assert_int_equal(brz_world_visual_count(world), 0);
        }
        bool has_failed = ledger.calls >= ledger.failing_call;
        run_for(world, 1.0 / 60);
        brz_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
        if (!has_failed) {
            assert_true(failing > 100);
            return;
        }
    }
}

static Rig drive_model(const char *name, double scale) {
    const char *path = test_model(name);
    brz_world *world = new_bullet_world(NULL);
    brz_model model;
    assert_ok(world, brz_model_import(world, path, NULL, &model));
    add_floor(world);
    brz_vehicle_def def = brz_vehicle_def_default();
    def.pose.position.y = 0.8;
    def.scale = (float)scale;
    Rig rig = install(world, def, model);
    brz_bullet_car_def car = brz_bullet_car_def_default();
    car.vehicle = rig.vehicle;
    assert_ok(world, brz_bullet_car_create(world, &car, &rig.car));
    assert_ok(world, brz_bullet_car_drive(world, rig.car, 1, 0, 0));
    run_for(world, 2.5);
    assert_near_vector(v3_normalize(vehicle_state(&rig).velocity), v3(0, 0, 1), 0.03);
    assert_true(vehicle_state(&rig).velocity.z > 6);
    assert_false(vehicle_state(&rig).is_damaged);
    assert_ok(world, brz_bullet_car_drive(world, rig.car, 0, 0, 1));
    run_for(world, 2.5);
    return rig;
}

static void the_ambulance_drives_and_its_rear_doors_open_backward(void **state) {
    (void)state;
    Rig rig = drive_model("vehicles/ambulance.glb", 1);
    assert_lists(&rig, 1, 4, 0, 2);
    assert_opens(&rig, "door-left", v3(0, 0, -1));
    assert_opens(&rig, "door-right", v3(0, 0, -1));
    brz_world_destroy(rig.world);
}

static void a_car_with_one_wheel_gets_four_and_its_parts_their_colliders(void **state) {
    (void)state;
    Rig rig = drive_model("vehicles/cardamage.glb", 0.65);
    assert_lists(&rig, 5, 4, 0, 8);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(fabsf(wheel_state(&rig, i).centre.x), 0.65 * (1.6 - 0.22), 0.02);
    }
    assert_opens(&rig, "doorL", v3(1, 0, 0));
    brz_model handle;
    assert_ok(rig.world,
              brz_model_import(rig.world, test_model("vehicles/cardamage.glb"), NULL, &handle));
    const Model *model = brz_resolve_model(context_of(rig.world), handle, "model");
    NodeUse uses[128];
    assert_true(model->nodes.count <= COUNT_OF(uses) && brz_survey_vehicle(model, uses));
    static const char *const owned[][2] = {{"col_hood_Back_L", "hood"},
                                           {"col_doorR_1", "doorR"},
                                           {"col_bumperrear_L", "bumperrear"},
                                           {"windowL", "doorL"}};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        assert_int_equal(uses[brz_find_node(model, owned[i][0])].part,
                         brz_find_node(model, owned[i][1]));
    }
    assert_int_equal(uses[brz_find_node(model, "col_top_L")].part, BRZ_NODE_NONE);
    assert_int_equal(uses[brz_find_node(model, "rim")].leader, brz_find_node(model, "tire"));
    assert_int_equal(uses[brz_find_node(model, "detached_tire")].role, ROLE_SKIPPED);
    brz_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_however_they_were_typed),
        cmocka_unit_test(nodes_are_sorted_by_name_tree_and_property),
        cmocka_unit_test(templates_scale_pose_and_a_given_chassis_count),
        cmocka_unit_test(a_collider_that_we_own_may_follow_the_dents),
        cmocka_unit_test(a_fallen_part_may_collide_as_it_is_dented),
        cmocka_unit_test(bad_defs_and_properties_are_refused_and_leave_nothing),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_ambulance_drives_and_its_rear_doors_open_backward),
        cmocka_unit_test(a_car_with_one_wheel_gets_four_and_its_parts_their_colliders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
