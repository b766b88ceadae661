#include "support/workshop.h"

#define CUBE v3(0.5, 0.5, 0.5)

enum { RIGIDS_X = 0, STRUCTURES_X = 10, PROPS_X = 20, VEHICLES_X = 30, TOOLS_X = 40 };

int workshop_user_data;

static void build_rigids(Workshop *shop) {
    brz_world *world = shop->world;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 3;
    brz_rigid_def usual = brz_rigid_def_default();
    usual.demolition = BRZ_DEMOLITION_RUNTIME;
    usual.fracture = &fracture;
    usual.user_data = &workshop_user_data;

    brz_rigid_def def = usual;
    def.body = add_box(world, v3(RIGIDS_X, 0.25, 6), v3_scale(CUBE, 0.5), 100);
    brz_bullet_joint_def hinge = brz_bullet_joint_def_default();
    hinge.body = def.body;
    hinge.kind = BRZ_JOINT_HINGE;
    hinge.pose.position = v3(RIGIDS_X, 0.5, 6);
    assert_ok(world, brz_bullet_joint_create(world, &hinge, &shop->hinge));
    shop->hinged = new_rigid(world, &def);

    usual.mesh = shop->cube;
    def = usual;
    def.pose.position = v3(RIGIDS_X, 0.25, 0);
    def.fade = BRZ_FADE_SCALE_DOWN;
    def.lifetime = def.lifetime_variation = 0;
    def.fade_time = 0.48F;
    shop->fading = new_rigid(world, &def);

    def = usual;
    def.pose.position = v3(RIGIDS_X, 0.25, 2);
    def.caching = BRZ_CACHING_BY_STEPS;
    def.caching_count = 20;
    shop->caching = new_rigid(world, &def);

    def = usual;
    def.pose.position = v3(RIGIDS_X, 0.25, 4);
    def.demolition = BRZ_DEMOLITION_PREFRAGMENT;
    fracture.amount = 2;
    shop->prefragmented = new_rigid(world, &def);
}

static void build_structures(Workshop *shop) {
    brz_world *world = shop->world;
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = shop->column;
    shards.pose.position = v3(STRUCTURES_X, 0, 0);
    brz_structure_def def = brz_structure_def_default();
    def.shards = &shards;
    def.use_stress = 1;
    def.user_data = &workshop_user_data;
    assert_ok(world, brz_structure_create(world, &def, &shop->tower));
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = v3(STRUCTURES_X, 0.25, 0);
    zone.half_extents = (brz_vec3){0.1F, 0.1F, 0.1F};
    assert_ok(world, brz_structure_add_zone(world, shop->tower, &zone));
    assert_ok(world, brz_structure_set_up(world, shop->tower));
}

static uint32_t add_cube_node(const Workshop *shop, brz_model model, const char *name, double y) {
    brz_model_node_def node = brz_model_node_def_default();
    node.name = name;
    node.mesh = shop->cube;
    node.pose.position.y = y;
    uint32_t index = 0;
    assert_ok(shop->world, brz_model_add_node(shop->world, model, &node, &index));
    return index;
}

static void build_props(Workshop *shop) {
    brz_world *world = shop->world;
    brz_prop_def def = brz_prop_def_default();
    def.model = new_model(world);
    add_cube_node(shop, def.model, "main", 0.25);
    add_cube_node(shop, def.model, "remain", 0.25);
    add_cube_node(shop, def.model, "stave", 0.75);
    uint32_t lid = add_cube_node(shop, def.model, "lid", 1.25);
    assert_ok(world, brz_model_set_property(world, def.model, lid, "entity", "1"));
    add_box_node(world, def.model, "grab_onehanded_01", BRZ_NODE_NONE, v3(0, 0.5, 0), v3(0, 0, 0));
    def.user_data = &workshop_user_data;
    def.pose.position = v3(PROPS_X, 0, 5);
    assert_ok(world, brz_prop_create(world, &def, &shop->held));
    def.pose.position.z = 0;
    def.explosion_radius = 1;
    def.explosion_delay = 0.3F;
    assert_ok(world, brz_prop_create(world, &def, &shop->barrel));
}

static void build_car(Workshop *shop) {
    brz_world *world = shop->world;
    brz_wheel_def wheel = brz_wheel_def_default();
    wheel.mesh = shop->cube;
    for (int i = 0; i < 4; i++) {
        wheel.pose.position = v3(i % 2 ? -0.8 : 0.8, -0.3, i < 2 ? 1.5 : -1.5);
        assert_ok(world, brz_vehicle_add_wheel(world, shop->vehicle, &wheel));
    }
    brz_bullet_car_def car = brz_bullet_car_def_default();
    car.vehicle = shop->vehicle;
    assert_ok(world, brz_bullet_car_create(world, &car, &shop->car));
}

static void build_vehicles(Workshop *shop) {
    brz_world *world = shop->world;
    brz_vehicle_damage_def damage = brz_vehicle_damage_def_default();
    damage.dent_mode = BRZ_DENT_ACCURATE;
    brz_vehicle_def def = brz_vehicle_def_default();
    def.chassis = add_box(world, v3(VEHICLES_X, 0.55, 0), v3(0.9, 0.25, 2), 1500);
    def.damage = &damage;
    def.user_data = &workshop_user_data;
    assert_ok(world, brz_vehicle_create(world, &def, &shop->vehicle));
    brz_panel_def panel = brz_panel_def_default();
    panel.mesh = shop->cube;
    panel.scale = (brz_vec3){3.6F, 1, 8};
    assert_ok(world, brz_vehicle_add_panel(world, shop->vehicle, &panel));
    brz_light_def light = brz_light_def_default();
    light.mesh = shop->cube;
    light.scale = (brz_vec3){0.4F, 0.4F, 0.1F};
    light.pose.position = v3(0.7, 0.1, 2);
    light.broken_material = 7;
    assert_ok(world, brz_vehicle_add_light(world, shop->vehicle, &light));
    brz_part_def part = brz_part_def_default();
    part.carrier = def.chassis;
    part.mesh = shop->cube;
    part.scale = (brz_vec3){3, 0.4F, 0.4F};
    part.pose.position = v3(0, 0, -2.1);
    part.user_data = &workshop_user_data;
    assert_ok(world, brz_part_create(world, &part, &shop->bumper));
    build_car(shop);
}

static void build_tools(Workshop *shop) {
    brz_world *world = shop->world;
    brz_body post = add_box(world, v3(TOOLS_X, 0.5, 0), v3(0.1, 0.5, 0.1), 0);
    assert_ok(world, brz_material_clone(world, brz_material_preset(world, BRZ_PRESET_RUBBER),
                                        &shop->felt));
    assert_ok(world, brz_body_set_material(world, post, shop->felt));
    brz_gun_def gun = brz_gun_def_default();
    gun.ignored = post;
    gun.rounds = 4;
    gun.interval = 0.2F;
    gun.spread = 0.1F;
    gun.user_data = &workshop_user_data;
    assert_ok(world, brz_gun_create(world, &gun, &shop->gun));
    brz_bomb_def bomb = brz_bomb_def_default();
    bomb.body = post;
    bomb.range = 1;
    bomb.delay = 0.4F;
    bomb.user_data = &workshop_user_data;
    assert_ok(world, brz_bomb_create(world, &bomb, &shop->bomb));
    brz_blade_def blade = brz_blade_def_default();
    blade.pose.position = v3(TOOLS_X, 0.5, 0);
    assert_ok(world, brz_blade_create(world, &blade, &shop->blade));
    brz_activator_def activator = brz_activator_def_default();
    activator.pose.position = v3(TOOLS_X, 5, 0);
    assert_ok(world, brz_activator_create(world, &activator, &shop->activator));
    brz_visual_def sign = brz_visual_def_default();
    sign.mesh = shop->cube;
    sign.body = post;
    sign.user_data = &workshop_user_data;
    assert_ok(world, brz_visual_create(world, &sign, &shop->sign));
}

static void wreck_rigids(const Workshop *shop) {
    assert_ok(shop->world, brz_rigid_demolish(shop->world, shop->hinged, NULL));
    assert_ok(shop->world, brz_rigid_demolish(shop->world, shop->fading, NULL));
    assert_ok(shop->world, brz_rigid_demolish(shop->world, shop->caching, NULL));
}

static void wreck_structures(const Workshop *shop) {
    brz_world *world = shop->world;
    for (uint32_t i = 0; i < 3; i++) {
        brz_bond_state bond = {0};
        assert_ok(world, brz_structure_get_bond(world, shop->tower, i, &bond));
        if (bond.first + bond.second == 1 + 2) {
            assert_ok(world, brz_structure_break_bond(world, shop->tower, i));
        }
    }
    brz_collapse_def collapse = brz_collapse_def_default();
    collapse.end = 1;
    collapse.steps = 1;
    collapse.duration = 0.5F;
    assert_ok(world, brz_structure_start_collapse(world, shop->tower, &collapse));
}

static void wreck_props(const Workshop *shop) {
    brz_pose hand = {{PROPS_X, 2, 5}, {0, 0, 0, 1}};
    assert_ok(shop->world, brz_prop_kill(shop->world, shop->barrel));
    assert_ok(shop->world, brz_prop_pick_up(shop->world, shop->held, 0, hand));
}

static void wreck_vehicles(const Workshop *shop) {
    brz_world *world = shop->world;
    assert_ok(world,
              brz_vehicle_hit(world, shop->vehicle, v3(VEHICLES_X + 0.8, 0.7, 2), v3(0, 0, -1), 6));
    assert_ok(world, brz_vehicle_deflate(world, shop->vehicle, 3));
    assert_ok(world, brz_part_apply_damage(world, shop->bumper, 10));
    assert_ok(world, brz_bullet_car_drive(world, shop->car, 0.5F, 0.2F, 0));
}

static void wreck_tools(const Workshop *shop) {
    brz_world *world = shop->world;
    assert_ok(world, brz_gun_fire(world, shop->gun, v3(TOOLS_X, 3, 0), v3(0, -1, 0), NULL));
    assert_ok(world, brz_bomb_explode(world, shop->bomb));
    brz_travel_def travel = brz_travel_def_default();
    travel.points = &(brz_dvec3){TOOLS_X, 5, 10};
    travel.point_count = 1;
    travel.duration = 1;
    assert_ok(world, brz_activator_travel(world, shop->activator, &travel));
}

static const struct {
    void (*build)(Workshop *shop);
    void (*wreck)(const Workshop *shop);
} corners[] = {{build_rigids, wreck_rigids},
               {build_structures, wreck_structures},
               {build_props, wreck_props},
               {build_vehicles, wreck_vehicles},
               {build_tools, wreck_tools}};

Workshop build_workshop(brz_world *world, uint32_t wanted) {
    Workshop shop = {world, wanted, box_mesh(world, CUBE), .column = new_model(world)};
    for (int i = 0; i < 4; i++) {
        add_cube_node(&shop, shop.column, "block", 0.25 + 0.5 * i);
    }
    assert_ok(world, brz_mesh_set_key(world, shop.cube, CUBE_KEY));
    assert_ok(world, brz_model_set_key(world, shop.column, COLUMN_KEY));
    add_floor(world);
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        if (wanted >> i & 1) {
            corners[i].build(&shop);
        }
    }
    return shop;
}

void wreck_workshop(const Workshop *shop) {
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        if (shop->corners >> i & 1) {
            corners[i].wreck(shop);
        }
    }
    run_for(shop->world, WORKSHOP_STEPS / 60.0);
}
