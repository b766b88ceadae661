/* Moves on Rigids, and on the tools that damage them. */
#include "abuse/player.h"

brz_fracture_def any_fracture(Player *player) {
    brz_fracture_def def = brz_fracture_def_default();
    def.seed = random_bits(&player->random);
    def.amount = 1 + below(player, 8);
    def.pattern = one_in(player, 2) ? (brz_pattern)below(player, 7) : BRZ_PATTERN_VORONOI;
    def.chunks = one_in(player, 8) ? 3 : 0;
    return def;
}

brz_rigid_def any_rigid_def(Player *player, const brz_fracture_def *fracture) {
    brz_rigid_def def = brz_rigid_def_default();
    def.fracture = fracture;
    def.demolition = (brz_demolition)(one_in(player, 2) ? 1 : below(player, 4));
    def.material.bits = one_in(player, 4) ? pick(player, MATERIALS) : 0;
    def.solidity = one_in(player, 6) ? 0 : any_amount(player, 0.6);
    def.depth = 1 + below(player, 2);
    def.safe_time = any_amount(player, 0.2);
    def.slice_by_blade = def.use_damage = def.activate_by_impact = def.activate_by_activator = 1;
    def.collect_damage = one_in(player, 3);
    def.activation_offset = one_in(player, 4) ? 0.05F : 0;
    def.activation_velocity = one_in(player, 4) ? 0.5F : 0;
    def.reuse_pieces = one_in(player, 4);
    if (def.demolition == BRZ_DEMOLITION_RUNTIME && one_in(player, 3)) {
        def.caching = (brz_caching)below(player, 3);
        def.skip_first_demolition = one_in(player, 3);
    }
    def.piece_collider = (brz_collider)(one_in(player, 4) ? below(player, 4) : 0);
    static brz_stress_def stress;
    stress = brz_stress_def_default();
    def.stress = one_in(player, 3) ? &stress : NULL;
    def.fade = (brz_fade)below(player, 5);
    def.lifetime = any_amount(player, 0.6);
    def.lifetime_variation = def.fade_time = any_amount(player, 0.3);
    if (one_in(player, 4)) {
        def.demolition = BRZ_DEMOLITION_LOCAL;
        def.caching = BRZ_CACHING_OFF;
        def.reuse_pieces = def.skip_first_demolition = 0;
        def.solidity += 0.3F; /* or a heap of them grinds itself into thousands of pieces */
    }
    return def;
}

static brz_model model_of_pieces(Player *player) {
    brz_fracture_def fracture = any_fracture(player);
    brz_mesh mesh = any_mesh(player);
    brz_pieces pieces = {0};
    brz_model model = {0};
    PLAY(brz_mesh_fracture(player->world, mesh, &fracture, &pieces));
    PLAY(brz_model_create_from_pieces(player->world, pieces, (brz_model){0}, &model));
    PLAY(brz_pieces_destroy(player->world, pieces));
    keep(player, MODELS, model.bits);
    return model;
}

static void add_rigid(Player *player, brz_rigid replaced) {
    brz_fracture_def fracture = any_fracture(player);
    brz_rigid_def def = any_rigid_def(player, &fracture);
    def.initialization = (brz_initialization)(one_in(player, 4) ? below(player, 3) : 0);
    def.simulation = (brz_simulation)below(player, 6);
    def.activate_by_connectivity = 1;
    def.unyielding = one_in(player, 6);
    uint32_t source = below(player, 5);
    if (source == 0) {
        def.body.bits = pick(player, BODIES);
    } else if (source == 1) {
        def.model = one_in(player, 3) ? (brz_model){pick(player, MODELS)} : model_of_pieces(player);
        def.object = (brz_object)below(player, 4);
    } else {
        def.mesh = any_mesh(player);
        def.collider = (brz_collider)(one_in(player, 4) ? below(player, 5) : 0);
        def.scale.x = one_in(player, 5) ? -1.5F : 1;
    }
    if (source != 0) {
        def.pose = any_pose(player);
    }
    brz_model reference = {0};
    if (one_in(player, 8)) {
        reference.bits = one_in(player, 4) ? 0 : model_of_pieces(player).bits;
        def.demolition = BRZ_DEMOLITION_REFERENCE;
        def.references = &reference;
        def.reference_count = 1;
        def.reference_adds_rigid = !one_in(player, 4);
    }
    if (replaced.bits) {
        PLAY(brz_rigid_set_def(player->world, replaced, &def));
    } else {
        CREATE(RIGIDS, brz_rigid, brz_rigid_create, def);
    }
}

static void find_rigid(Player *player) {
    brz_world *world = player->world;
    brz_rigid rigid = brz_world_rigid_at(world, below(player, brz_world_rigid_count(world)));
    brz_rigid_state state;
    if (PLAY(brz_rigid_get_state(world, rigid, &state))) {
        keep(player, RIGIDS, rigid.bits);
        keep(player, BODIES, state.body.bits);
    }
}

static void damage_locally(Player *player, brz_rigid rigid, Vec3 centre) {
    brz_zone_def zone = brz_zone_def_default();
    zone.pose = any_pose(player);
    zone.unyielding = one_in(player, 2);
    if (one_in(player, 4)) {
        PLAY(brz_rigid_prepare(player->world, rigid));
    } else if (one_in(player, 4)) {
        PLAY(brz_rigid_add_zone(player->world, rigid, &zone));
    } else {
        PLAY(brz_rigid_demolish_region(player->world, rigid,
                                       v3_add(centre, any_vector(player, 0.5)),
                                       any_amount(player, 0.5)));
    }
}

void move_rigids(Player *player) {
    brz_world *world = player->world;
    brz_rigid rigid = {pick(player, RIGIDS)};
    Vec3 point = any_point(player);
    brz_rigid_state state = {0};
    brz_rigid_get_state(world, rigid, &state);
    brz_plane plane = {state.centre, any_vector(player, 1)};
    switch (below(player, 20)) {
    case 0:
        PLAY(brz_rigid_initialize(world, rigid));
        break;
    case 1:
        PLAY(brz_rigid_destroy(world, rigid));
        break;
    case 2:
        PLAY(brz_rigid_set_pose(world, rigid, any_pose(player)));
        break;
    case 3:
        PLAY(brz_rigid_activate(world, rigid));
        break;
    case 4:
    case 5:
        PLAY(brz_rigid_demolish(world, rigid, one_in(player, 2) ? &point : NULL));
        break;
    case 6:
        PLAY(brz_rigid_slice(world, rigid, &plane, 1));
        break;
    case 7:
        PLAY(brz_rigid_apply_damage(world, rigid, any_amount(player, 200), point, NULL));
        break;
    case 8:
    case 9:
        PLAY(brz_rigid_reset(world, rigid, below(player, 9)));
        break;
    case 10:
        add_rigid(player, rigid);
        break;
    case 11:
    case 12:
        find_rigid(player);
        break;
    case 13:
    case 14:
    case 15:
        damage_locally(player, rigid, state.centre);
        break;
    default:
        add_rigid(player, (brz_rigid){0});
    }
}

static brz_body any_carrier(Player *player) {
    return (brz_body){one_in(player, 4) ? pick(player, BODIES) : 0};
}

static void use_gun(Player *player) {
    brz_gun_def def = brz_gun_def_default();
    def.rounds = 1 + below(player, 4);
    def.interval = any_amount(player, 0.1);
    def.radius = any_amount(player, 0.6);
    def.ignored = any_carrier(player);
    CREATE(GUNS, brz_gun, brz_gun_create, def);
    brz_gun gun = {pick(player, GUNS)};
    Vec3 origin = v3(5, 2, 0);
    PLAY(brz_gun_fire(player->world, gun, origin, v3_sub(any_point(player), origin), NULL));
}

static void use_bomb(Player *player) {
    brz_bomb_def def = brz_bomb_def_default();
    def.body = any_carrier(player);
    def.position = any_point(player);
    def.range = any_amount(player, 4);
    def.damage = any_amount(player, 400);
    def.max_speed = 6;
    def.delay = one_in(player, 2) ? 0 : any_amount(player, 0.2);
    def.shielding = one_in(player, 2);
    CREATE(BOMBS, brz_bomb, brz_bomb_create, def);
    PLAY(brz_bomb_explode(player->world, (brz_bomb){pick(player, BOMBS)}));
}

static void use_blade(Player *player) {
    brz_blade_def def = brz_blade_def_default();
    def.body = any_carrier(player);
    def.pose = any_pose(player);
    def.action = (brz_blade_action)below(player, 2);
    def.on_exit = one_in(player, 2);
    def.push = any_amount(player, 2);
    def.damage = any_amount(player, 200);
    CREATE(BLADES, brz_blade, brz_blade_create, def);
    PLAY(brz_blade_set_pose(player->world, (brz_blade){pick(player, BLADES)}, any_pose(player)));
}

static void use_activator(Player *player) {
    brz_activator_def def = brz_activator_def_default();
    def.body = any_carrier(player);
    def.pose = any_pose(player);
    def.shape = (brz_activator_shape)below(player, def.body.bits ? 3 : 2);
    def.on_exit = one_in(player, 2);
    def.delay = one_in(player, 2) ? 0 : any_amount(player, 0.2);
    def.velocity = any_vector(player, 2);
    CREATE(ACTIVATORS, brz_activator, brz_activator_create, def);
    Vec3 goal = any_point(player);
    brz_travel_def travel = brz_travel_def_default();
    travel.points = &goal;
    travel.point_count = 1;
    travel.duration = any_amount(player, 0.4);
    PLAY(brz_activator_travel(player->world, (brz_activator){pick(player, ACTIVATORS)}, &travel));
}

static void drop_tools(Player *player) {
    PLAY(brz_gun_destroy(player->world, (brz_gun){pick(player, GUNS)}));
    PLAY(brz_bomb_destroy(player->world, (brz_bomb){pick(player, BOMBS)}));
    PLAY(brz_blade_destroy(player->world, (brz_blade){pick(player, BLADES)}));
    PLAY(brz_activator_destroy(player->world, (brz_activator){pick(player, ACTIVATORS)}));
}

void move_tools(Player *player) {
    static Move *const moves[] = {use_gun, use_bomb, use_blade, use_activator, drop_tools};
    moves[below(player, sizeof moves / sizeof *moves)](player);
}
