/* Reading and drawing structures. */
#include "physics/physics.h"
#include "structure/loading.h"
#include "world/structure_api.h"

static const uint32_t ALL_FLAGS = 2 * BRZ_DRAW_BARS - 1;

static void read_stress(const Structure *structure, brz_structure_state *state) {
    const Stress *stress = stress_of(structure);
    state->reaction = quat_rotate(structure->frame.rotation, stress->reaction.linear);
    state->worst_load = stress->worst_share;
    state->is_solving = is_solving(&structure->loading->statics);
}

static void read_condition(const Structure *structure, uint32_t bond, brz_bond_state *state) {
    static const brz_bond_condition of_phase[] = {[BOND_WHOLE] = BRZ_BOND_WHOLE,
                                                  [BOND_CRACKED] = BRZ_BOND_CRACKED,
                                                  [BOND_YIELDED] = BRZ_BOND_YIELDED};
    BondCondition own = structure->loading ? stress_of(structure)->conditions[bond] : WHOLE_BOND;
    state->strengthening = own.strengthening;
    state->condition = !state->is_broken              ? of_phase[own.phase]
                       : brz_is_tied(structure, bond) ? BRZ_BOND_HINGED
                                                      : BRZ_BOND_PARTED;
}

brz_status brz_structure_get_state_sized(brz_world *world, brz_structure structure,
                                         brz_structure_state *state, size_t size) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE(&world->context, state);
    Box bounds = brz_bounds_of_structure(found);
    uint32_t standing = found->counts[BRZ_SHARD_STANDING];
    uint32_t intact =
        found->def.kind == BRZ_STRUCTURE_CLUSTER ? found->counts[BRZ_SHARD_CLUSTERED] : standing;
    bool has_root = brz_handle_find(&world->context, &brz_rigid_kind, found->root.bits) != NULL;
    brz_structure_state result = {
        .id = found->id,
        .root = {has_root ? found->root.bits : 0},
        .user_data = found->def.user_data,
        .low = bounds.low,
        .high = bounds.high,
        .shard_count = found->shards.count,
        .standing_count = standing,
        .clustered_count = found->counts[BRZ_SHARD_CLUSTERED],
        .left_out_count = found->counts[BRZ_SHARD_LEFT_OUT],
        .bond_count = found->graph.bond_count,
        .broken_count = found->graph.broken_count,
        .integrity = found->is_set_up ? (float)((double)intact / found->bonded_count) : 1,
        .smallest_area = found->areas.low,
        .largest_area = found->areas.high,
        .smallest_size = found->sizes.low,
        .largest_size = found->sizes.high,
        .is_set_up = found->is_set_up,
        .is_stale = found->is_stale,
        .is_collapsing = found->collapse.is_running};
    for (uint32_t i = 0; i < found->carriers.count; i++) {
        const Carrier *carrier = found->carriers.items[i];
        result.cluster_count += carrier->is_cluster && carrier->shard_count > 0;
    }
    if (found->loading) {
        read_stress(found, &result);
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_structure_get_shard_sized(brz_world *world, brz_structure structure, uint32_t index,
                                         brz_shard_state *state, size_t size) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index, found->shards.count));
    const Shard *shard = &found->shards.items[index];
    brz_shard_state result = {.phase = (brz_shard_phase)shard->phase};
    if (shard->rigid) {
        result.rigid.bits = shard->rigid->handle;
        result.body.bits = shard->rigid->visual.body ? shard->rigid->visual.body->handle : 0;
    }
    result.bond_count = is_bonded(shard) ? found->graph.nodes[index].link_count : 0;
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_structure_get_bond_sized(brz_world *world, brz_structure structure, uint32_t index,
                                        brz_bond_state *state, size_t size) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    REQUIRE(&world->context, state);
    TRY(brz_check_index(&world->context, "index", index, found->graph.bond_count));
    const Bond *bond = &found->graph.bonds[index];
    Pose frame = brz_frame_at_shard(found, bond->first);
    brz_bond_state result = {.centre = pose_apply(frame, v3_widen(bond->centre)),
                             .normal = quat_rotate(frame.rotation, v3_widen(bond->normal)),
                             .first = bond->first,
                             .second = bond->second,
                             .area = bond->area,
                             .is_broken = found->graph.is_broken[index]};
    read_condition(found, index, &result);
    const BondLoad *load = load_of_bond(found, index);
    if (load) {
        result.load = load->share;
        result.force = quat_rotate(found->frame.rotation, v3_widen(load->force));
        result.moment = quat_rotate(found->frame.rotation, v3_widen(load->moment));
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_world_draw_structures(brz_world *world, uint32_t flags, brz_line_fn *line,
                                     void *user) {
    REQUIRE_WORLD(world);
    REQUIRE(&world->context, line);
    TRY(brz_check_range(&world->context, "flags", flags, 0, ALL_FLAGS));
    const Structures *structures = world->components[COMPONENT_STRUCTURES].state;
    for (uint32_t i = 0; structures && i < structures->all.count; i++) {
        brz_draw_structure(structures->all.items[i], flags, line, user);
    }
    return BRZ_OK;
}

static void send_line_to_host(void *physics, brz_dvec3 from, brz_dvec3 to, brz_vec3 color) {
    brz_draw_line(physics, from, to, v3_widen(color));
}

static void draw_for_host(void *user) {
    brz_world *world = user;
    const Structures *structures = world->components[COMPONENT_STRUCTURES].state;
    for (uint32_t i = 0; i < structures->all.count; i++) {
        const Structure *structure = structures->all.items[i];
        brz_draw_structure(structure, structure->debug_draw, send_line_to_host, world->physics);
    }
}

brz_status brz_structure_set_debug_draw(brz_world *world, brz_structure structure, uint32_t flags) {
    Structure *found;
    TRY(resolve_structure(world, structure, &found));
    TRY(brz_check_range(&world->context, "flags", flags, 0, ALL_FLAGS));
    found->debug_draw = flags;
    world->physics->on_draw = draw_for_host;
    return BRZ_OK;
}
