#include "structure/blocks.h"

#include "support/structure_check.h"

#include <stdio.h>
#include <string.h>

Plan plan_of(uint32_t x, uint32_t y, uint32_t z) {
    Plan plan = {.grid = {x, y, z, {1, 1, 1}},
                 .structure = brz_structure_def_default(),
                 .cluster = brz_cluster_def_default(),
                 .shard = brz_rigid_def_default()};
    plan.structure.bonding = BRZ_BONDING_MESH;
    return plan;
}

brz_structure build(brz_world *world, Plan plan) {
    Grid grid = plan.grid;
    brz_model_node_def node = brz_model_node_def_default();
    node.mesh = box_mesh(world, grid.block);
    assert_ok(world, brz_model_create(world, NULL, &plan.shard.model));
    for (uint32_t i = 0; i < grid.x * grid.y * grid.z; i++) {
        uint32_t x = i % grid.x, y = i / grid.x % grid.y, z = i / grid.x / grid.y;
        uint32_t index;
        if (!plan.has_block || plan.has_block(x, y, z)) {
            node.pose.position = v3_mul(v3(x + 0.5, y + 0.5, z + 0.5), grid.block);
            assert_ok(world, brz_model_add_node(world, plan.shard.model, &node, &index));
        }
    }
    plan.structure.shards = &plan.shard;
    plan.structure.cluster = &plan.cluster;
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, &plan.structure, &structure));
    assert_ok(world, brz_model_destroy(world, plan.shard.model));
    assert_ok(world, brz_mesh_destroy(world, node.mesh));
    return structure;
}

void add_zone(brz_world *world, brz_structure structure, Vec3 centre, Vec3 half_extents) {
    brz_zone_def zone = brz_zone_def_default();
    zone.pose.position = centre;
    zone.half_extents = v3_narrow(half_extents);
    assert_ok(world, brz_structure_add_zone(world, structure, &zone));
}

brz_structure build_standing(brz_world *world, Plan plan) {
    brz_structure structure = build(world, plan);
    add_zone(world, structure, plan.shard.pose.position, v3(1000, plan.grid.block.y / 2, 1000));
    assert_ok(world, brz_structure_set_up(world, structure));
    return structure;
}

brz_rigid_def shard_def(void) {
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_INACTIVE;
    def.activate_by_connectivity = 1;
    return def;
}

brz_rigid add_block(brz_world *world, brz_rigid_def def, Vec3 centre, Vec3 size) {
    def.mesh = box_mesh(world, size);
    def.pose.position = centre;
    brz_rigid rigid;
    assert_ok(world, brz_rigid_create(world, &def, &rigid));
    assert_ok(world, brz_mesh_destroy(world, def.mesh));
    return rigid;
}

brz_structure_state structure_state(brz_world *world, brz_structure structure) {
    brz_structure_state state;
    assert_ok(world, brz_structure_get_state(world, structure, &state));
    return state;
}

brz_shard_state shard_state(brz_world *world, brz_structure structure, uint32_t index) {
    brz_shard_state state;
    assert_ok(world, brz_structure_get_shard(world, structure, index, &state));
    return state;
}

brz_bond_state bond_state(brz_world *world, brz_structure structure, uint32_t index) {
    brz_bond_state state;
    assert_ok(world, brz_structure_get_bond(world, structure, index, &state));
    return state;
}

brz_rigid_state shard_rigid(brz_world *world, brz_structure structure, uint32_t index) {
    return rigid_state(world, shard_state(world, structure, index).rigid);
}

void destroy_shard(brz_world *world, brz_structure structure, uint32_t index) {
    assert_ok(world, brz_rigid_destroy(world, shard_state(world, structure, index).rigid));
}

uint32_t bond_between(brz_world *world, brz_structure structure, uint32_t first, uint32_t second) {
    for (uint32_t i = structure_state(world, structure).bond_count; i-- > 0;) {
        brz_bond_state bond = bond_state(world, structure, i);
        if (bond.first == first && bond.second == second) {
            return i;
        }
    }
    fail_msg("shards %u and %u have no bond", first, second);
    return 0;
}

uint32_t count_phase(brz_world *world, brz_structure structure, brz_shard_phase phase) {
    uint32_t count = 0;
    for (uint32_t i = structure_state(world, structure).shard_count; i-- > 0;) {
        count += shard_state(world, structure, i).phase == phase;
    }
    return count;
}

void add_motion(brz_world *world, brz_body body, Motions *sum) {
    brz_body_state state = body_state(world, body);
    Quat rotation = pose_widen(state.pose).rotation;
    Vec3 momentum = v3_scale(state.velocity, state.mass);
    Vec3 spin = quat_rotate(rotation,
                            v3_mul(state.moments, quat_unrotate(rotation, state.angular_velocity)));
    sum->mass += state.mass;
    sum->energy += (v3_dot(momentum, state.velocity) + v3_dot(spin, state.angular_velocity)) / 2;
    sum->momentum = v3_add(sum->momentum, momentum);
    sum->angular_momentum =
        v3_add(sum->angular_momentum, v3_add(spin, v3_cross(state.pose.position, momentum)));
    sum->body_count++;
}

Motions motions_of(brz_world *world, brz_structure structure) {
    Motions sum = {0};
    uint32_t count = structure_state(world, structure).shard_count;
    for (uint32_t i = 0; i < count; i++) {
        brz_body body = shard_state(world, structure, i).body;
        uint32_t first = 0;
        while (shard_state(world, structure, first).body.bits != body.bits) {
            first++;
        }
        if (first == i && body.bits != 0) {
            add_motion(world, body, &sum);
        }
    }
    return sum;
}

Tally take_events(brz_world *world) {
    Tally tally = {0};
    for (const brz_event *event; (event = brz_world_poll_event(world));) {
        tally.counts[event->kind]++;
        tally.last[event->kind] = *event;
        size_t used = strlen(tally.warnings);
        if (event->kind == BRZ_EVENT_WARNING) {
            (void)snprintf(tally.warnings + used, sizeof tally.warnings - used, "%s\n",
                           event->name);
        }
    }
    return tally;
}

Ledger *ledger_of_test(void) {
    static Ledger ledger;
    return &ledger;
}

int open_world(void **state) {
    *ledger_of_test() = (Ledger){0};
    brz_world_def def = world_def_with_ledger(ledger_of_test());
    *state = new_bullet_world(&def);
    return 0;
}

int close_world(void **state) {
    assert_sound_structures(*state);
    Tally tally = take_events(*state);
    brz_world_destroy(*state);
    assert_string_equal(tally.warnings, "");
    assert_int_equal(ledger_of_test()->live_blocks, 0);
    return 0;
}

void step(brz_world *world) {
    assert_ok(world, brz_bullet_step(world, 1.0 / 60));
    assert_sound_structures(world);
}

void turn_gravity_off(brz_world *world) {
    assert_ok(world, brz_bullet_set_gravity(world, v3(0, 0, 0)));
}
