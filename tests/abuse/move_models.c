/* Moves on props and vehicles, which are made from named nodes. */
#include "abuse/player.h"

#include <brisance/bullet_car.h>

typedef struct Block {
    const char *name;
    Vec3 position;
    brz_vec3 half_extents;
    const char *key, *value;
} Block;

static const Block crate[] = {
    {"main", {0, 0, 0}, {0.3F, 0.3F, 0.3F}, NULL, NULL},
    {"remain", {0, -0.25, 0}, {0.3F, 0.05F, 0.3F}, NULL, NULL},
    {"board", {0, 0.2, 0}, {0.3F, 0.1F, 0.3F}, "entity", "1"},
    {"chip", {0, 0, 0}, {0.05F, 0.05F, 0.05F}, "generic", "3"},
    {"grab_onehanded_01", {0, 0.3, 0}, {0, 0, 0}, NULL, NULL},
    {"board_grab_onehanded_01", {0, 0.3, 0}, {0, 0, 0}, NULL, NULL},
    {0},
};

static const Block cart[] = {
    {"body", {0, 0, 0}, {0.5F, 0.25F, 1}, NULL, NULL},
    {"hood", {0, 0.3, 0.6}, {0.4F, 0.04F, 0.35F}, NULL, NULL},
    {"door_l", {0.55, 0, 0}, {0.04F, 0.2F, 0.3F}, NULL, NULL},
    {"light_fl", {0.3, 0, 1}, {0.1F, 0.1F, 0.05F}, NULL, NULL},
    {"wheel_fl", {0.5, -0.3, 0.7}, {0.1F, 0.2F, 0.2F}, NULL, NULL},
    {"wheel_fr", {-0.5, -0.3, 0.7}, {0.1F, 0.2F, 0.2F}, NULL, NULL},
    {"wheel_rear", {0, -0.3, -0.7}, {0.1F, 0.2F, 0.2F}, NULL, NULL},
    {0},
};

static brz_model model_of(Player *player, const Block *blocks) {
    brz_world *world = player->world;
    brz_model model = {one_in(player, 5) ? pick(player, MODELS) : 0};
    if (model.bits || !PLAY(brz_model_create(world, NULL, &model))) {
        return model;
    }
    for (const Block *block = blocks; block->name; block++) {
        brz_model_node_def def = brz_model_node_def_default();
        def.name = block->name;
        def.pose.position = block->position;
        if (block->half_extents.x > 0) {
            PLAY(brz_mesh_create_box(world, block->half_extents, 0, &def.mesh));
        }
        uint32_t node = 0;
        if (PLAY(brz_model_add_node(world, model, &def, &node)) && block->key) {
            PLAY(brz_model_set_property(world, model, node, block->key, block->value));
        }
    }
    keep(player, MODELS, model.bits);
    return model;
}

static void add_prop(Player *player) {
    brz_fracture_def fracture = any_fracture(player);
    brz_rigid_def entity = any_rigid_def(player, &fracture);
    brz_prop_def def = brz_prop_def_default();
    def.model = model_of(player, crate);
    def.entity = one_in(player, 2) ? &entity : NULL;
    def.pose = any_pose(player);
    def.motion = (brz_motion)below(player, 3);
    def.health = any_amount(player, 100);
    def.lifetime = any_amount(player, 0.6);
    def.effect = "dust";
    if (one_in(player, 2)) {
        def.explosion_radius = any_amount(player, 3);
        def.explosion_delay = any_amount(player, 0.2);
    }
    CREATE(PROPS, brz_prop, brz_prop_create, def);
}

static void find_prop_piece(Player *player, brz_prop prop) {
    brz_prop_state state;
    brz_prop_piece piece;
    if (PLAY(brz_prop_get_state(player->world, prop, &state))) {
        keep(player, BODIES, state.body.bits);
    }
    if (PLAY(brz_prop_get_piece(player->world, prop, below(player, 5), &piece))) {
        keep(player, BODIES, piece.body.bits);
        keep(player, RIGIDS, piece.rigid.bits);
    }
}

void move_props(Player *player) {
    brz_world *world = player->world;
    brz_prop prop = {pick(player, PROPS)};
    Vec3 push = any_vector(player, 10);
    switch (below(player, 13)) {
    case 0:
        PLAY(brz_prop_destroy(world, prop));
        break;
    case 1:
        PLAY(brz_prop_apply_damage(world, prop, 60, any_point(player), push, NULL));
        break;
    case 2:
        PLAY(brz_prop_kill(world, prop));
        break;
    case 3:
        PLAY(brz_prop_reset(world, prop));
        break;
    case 4:
        PLAY(brz_prop_set_pose(world, prop, any_pose(player)));
        break;
    case 5:
    case 6:
        PLAY(brz_prop_pick_up(world, prop, below(player, 2), any_pose(player)));
        break;
    case 7:
        PLAY(brz_prop_throw(world, prop, below(player, 2), push, push));
        break;
    case 8:
    case 9:
        find_prop_piece(player, prop);
        break;
    default:
        add_prop(player);
    }
}

static brz_vehicle_damage_def any_damage_def(Player *player) {
    brz_vehicle_damage_def def = brz_vehicle_damage_def_default();
    def.dent_mode = (brz_dent_mode)below(player, 2);
    def.subdivision = one_in(player, 3) ? 0.5F : 0;
    def.dent_collider = one_in(player, 2);
    def.max_wheel_shift = any_amount(player, 0.2);
    def.repair_time = any_amount(player, 0.3);
    def.reattach = !one_in(player, 4);
    def.use_parts = !one_in(player, 8);
    return def;
}

static brz_part_def any_part_def(Player *player) {
    brz_part_def def = brz_part_def_default();
    def.lock_at_start = !one_in(player, 4);
    def.multiplier = any_amount(player, 3);
    def.deactivate_after = any_amount(player, 0.5);
    return def;
}

static void add_vehicle(Player *player) {
    brz_vehicle_damage_def damage = any_damage_def(player);
    brz_part_def parts = any_part_def(player);
    brz_rigid_def glass = brz_rigid_def_default();
    brz_fracture_def fracture = any_fracture(player);
    glass.demolition = BRZ_DEMOLITION_RUNTIME;
    glass.fracture = &fracture;
    brz_light_def lights = brz_light_def_default();
    lights.radius = 2;
    lights.shatter = one_in(player, 2) ? &glass : NULL;
    brz_vehicle_def def = brz_vehicle_def_default();
    def.model = model_of(player, cart);
    def.damage = &damage;
    def.parts = &parts;
    def.lights = &lights;
    if (one_in(player, 4)) {
        def.chassis.bits = pick(player, BODIES);
    } else {
        def.pose = any_pose(player);
    }
    CREATE(VEHICLES, brz_vehicle, brz_vehicle_create, def);
    brz_bullet_car_def car = brz_bullet_car_def_default();
    car.vehicle.bits = pick(player, VEHICLES);
    CREATE(CARS, brz_bullet_car, brz_bullet_car_create, car);
}

static void move_parts(Player *player) {
    brz_world *world = player->world;
    brz_part part = {pick(player, PARTS)};
    brz_part_def def = any_part_def(player);
    brz_part_state state = {0};
    switch (below(player, 6)) {
    case 0:
        PLAY(brz_part_destroy(world, part));
        break;
    case 1:
        PLAY(brz_part_apply_damage(world, part, any_amount(player, 150)));
        break;
    case 2:
        PLAY(brz_part_repair(world, part));
        break;
    case 3:
        PLAY(brz_part_get_state(world, part, &state));
        keep(player, BODIES, state.body.bits);
        break;
    default:
        def.carrier.bits = pick(player, BODIES);
        def.mesh = any_mesh(player);
        def.pose.position = any_vector(player, 1);
        CREATE(PARTS, brz_part, brz_part_create, def);
    }
}

static void prune(Player *player, brz_vehicle vehicle) {
    brz_world *world = player->world;
    uint32_t list = below(player, 4);
    PLAY(list == 0   ? brz_vehicle_remove_panel(world, vehicle, 0)
         : list == 1 ? brz_vehicle_remove_wheel(world, vehicle, below(player, 3))
         : list == 2 ? brz_vehicle_remove_light(world, vehicle, 0)
                     : brz_bullet_car_destroy(world, (brz_bullet_car){pick(player, CARS)}));
}

void move_vehicles(Player *player) {
    brz_world *world = player->world;
    brz_vehicle vehicle = {pick(player, VEHICLES)};
    brz_vehicle_damage_def damage = any_damage_def(player);
    brz_vehicle_state state = {0};
    brz_vehicle_get_state(world, vehicle, &state);
    Vec3 point = v3_add(state.pose.position, any_vector(player, 1.2));
    brz_part part = {0};
    switch (below(player, 18)) {
    case 0:
        PLAY(brz_vehicle_destroy(world, vehicle));
        break;
    case 1:
        PLAY(brz_vehicle_set_damage_def(world, vehicle, &damage));
        break;
    case 2:
        PLAY(brz_vehicle_place(world, vehicle, any_pose(player), any_vector(player, 20)));
        break;
    case 3:
    case 4:
    case 5:
        PLAY(brz_vehicle_hit(world, vehicle, point, any_vector(player, 1), any_amount(player, 12)));
        break;
    case 6:
        PLAY(brz_vehicle_deflate(world, vehicle, below(player, 4)));
        break;
    case 7:
        PLAY(brz_vehicle_repair(world, vehicle));
        break;
    case 8:
        prune(player, vehicle);
        break;
    case 9:
        PLAY(brz_vehicle_get_part(world, vehicle, below(player, 3), &part));
        keep(player, PARTS, part.bits);
        keep(player, BODIES, state.chassis.bits);
        break;
    case 10:
        PLAY(brz_bullet_car_drive(world, (brz_bullet_car){pick(player, CARS)}, 1, 0.5F, 0));
        break;
    case 11:
    case 12:
    case 13:
    case 14:
        move_parts(player);
        break;
    default:
        add_vehicle(player);
    }
}
