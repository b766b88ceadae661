#include "abuse/player.h"

static void add_structure(Player *player) {
    brz_fracture_def fracture = any_fracture(player);
    brz_rigid_def shards = any_rigid_def(player, &fracture);
    fracture.amount += 6;
    shards.mesh = any_mesh(player);
    shards.pose = any_pose(player);
    shards.scale = (brz_vec3){2, 3, 2};
    brz_cluster_def cluster = brz_cluster_def_default();
    cluster.distance = any_amount(player, 0.6);
    cluster.shard_area = any_amount(player, 1);
    cluster.shard_demolition = one_in(player, 2);
    brz_structure_def def = brz_structure_def_default();
    def.shards = one_in(player, 6) ? NULL : &shards;
    def.cluster = &cluster;
    def.batch_visuals = player->batches;
    def.kind = (brz_structure_kind)one_in(player, 3);
    def.bonding = (brz_bonding)below(player, 3);
    def.use_known_bonds = one_in(player, 2);
    def.clusterize = !one_in(player, 4);
    def.use_stress = def.kind == BRZ_STRUCTURE_CONNECTIVITY && one_in(player, 2);
    def.strength_multiplier = any_amount(player, 0.1);
    brz_stress_def stress = brz_stress_def_default();
    stress.sound_margin = one_in(player, 3) ? 2 : 0;
    if (one_in(player, 2)) {
        def.stress = &stress;
        def.strength_multiplier /= 100;
        shards.material = brz_material_preset(
            player->world, (brz_preset)(one_in(player, 2) * BRZ_PRESET_REINFORCED_CONCRETE));
    }
    def.ground.bits = one_in(player, 5) ? pick(player, BODIES) : 0;
    brz_structure structure = {0};
    PLAY(brz_structure_create(player->world, &def, &structure));
    keep(player, STRUCTURES, structure.bits);
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = v3_sub(shards.pose.position, v3(0, 0.7, 0));
    zone.half_extents.y = 0.2F;
    zone.activatable = one_in(player, 4);
    PLAY(brz_structure_add_zone(player->world, structure, &zone));
}

static void find_shard(Player *player, brz_structure structure) {
    brz_shard_state shard;
    if (PLAY(brz_structure_get_shard(player->world, structure, below(player, 8), &shard))) {
        keep(player, RIGIDS, shard.rigid.bits);
        keep(player, BODIES, shard.body.bits);
    }
    PLAY(brz_structure_get_bond(player->world, structure, below(player, 20), &(brz_bond_state){0}));
    PLAY(brz_structure_get_state(player->world, structure, &(brz_structure_state){0}));
}

void move_structures(Player *player) {
    brz_world *world = player->world;
    brz_structure structure = {pick(player, STRUCTURES)};
    brz_rigid rigid = {pick(player, RIGIDS)};
    brz_collapse_def collapse = brz_collapse_def_default();
    collapse.kind = (brz_collapse_kind)below(player, 3);
    collapse.duration = any_amount(player, 0.6);
    switch (below(player, 17)) {
    case 0:
        PLAY(brz_structure_destroy(world, structure));
        break;
    case 1:
    case 2:
        PLAY(brz_structure_add(world, structure, rigid, NULL));
        break;
    case 3:
        PLAY(brz_structure_remove(world, structure, rigid));
        break;
    case 4:
        PLAY(brz_structure_set_up(world, structure));
        break;
    case 5:
        PLAY(brz_structure_clear(world, structure));
        break;
    case 6:
        PLAY(brz_structure_reset(world, structure, below(player, 9)));
        break;
    case 7:
        PLAY(brz_structure_demolish(world, structure, any_point(player)));
        break;
    case 8:
        PLAY(brz_structure_break_bond(world, structure, below(player, 20)));
        break;
    case 9:
        PLAY(brz_structure_collapse_share(world, structure, collapse.kind, any_amount(player, 1)));
        break;
    case 10:
        PLAY(brz_structure_start_collapse(world, structure, &collapse));
        break;
    case 11:
    case 12:
    case 13:
        find_shard(player, structure);
        break;
    default:
        add_structure(player);
    }
}
