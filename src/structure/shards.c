/* How shards join a structure, and the ways in which they leave it. */
#include "structure/loading.h"

#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/ignored.h"
#include "rigid/local.h"
#include "rigid/rigids.h"

#include <string.h>

void brz_set_shard_phase(Structure *structure, uint32_t index, brz_shard_phase phase) {
    Shard *shard = &structure->shards.items[index];
    structure->counts[shard->phase]--;
    structure->counts[phase]++;
    shard->phase = (uint8_t)phase;
}

Pose brz_frame_at_shard(const Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (!shard->rigid || (shard->carrier && !shard->carrier->is_cluster)) {
        return structure->frame;
    }
    return pose_mul(brz_pose_of_rigid(shard->rigid), pose_inverse(local_pose_of(shard)));
}

Vec3 brz_centre_of_shard(const Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (shard->phase == BRZ_SHARD_STANDING && shard->carrier) {
        return pose_apply(structure->frame, v3_widen(shard->centre));
    }
    return pose_apply(brz_pose_of_rigid(shard->rigid), v3_widen(shard->rigid->centre));
}

Velocity brz_velocity_of_shard(const Shard *shard) {
    const Rigid *rigid = shard->rigid;
    if (rigid->visual.body || rigid->simulation != BRZ_SIMULATION_DYNAMIC) {
        return brz_velocity_of_rigid(rigid);
    }
    const brz_rigid_def *def = def_of_shard(shard);
    Velocity velocity = {def->velocity, def->angular_velocity};
    if (rigid->parent) {
        Vec3 centre = pose_apply(rigid->visual.pose, v3_widen(rigid->centre));
        Vec3 arm = v3_sub(centre, rigid->parent->home.position);
        velocity.linear = v3_add(velocity.linear, v3_cross(velocity.angular, arm));
    }
    return velocity;
}

static void break_bond(Structure *structure, uint32_t bond, brz_cause cause) {
    const Bond *broken = &structure->graph.bonds[bond];
    if (structure->shards.items[broken->first].phase == BRZ_SHARD_STANDING) {
        note_standing_changed(structure);
    }
    brz_break_bond(&structure->graph, bond);

    Pose frame = brz_frame_at_shard(structure, broken->first);
    brz_event event = event_of_structure(structure, BRZ_EVENT_BOND_BROKEN, cause);
    event.index = bond;
    event.point = pose_apply(frame, v3_widen(broken->centre));
    event.normal = quat_rotate(frame.rotation, v3_widen(broken->normal));
    brz_emit(structure->stage, event);
}

static brz_status sever(void *structure, Command *command) {
    break_bond(structure, command->index, command->cause);
    return BRZ_OK;
}

/* It is named by its shards, so that one bond more or less in a follower does not shift the rest.
 */
void brz_sever_bond(Structure *structure, uint32_t bond, brz_cause cause) {
    if (!structure->graph.is_broken[bond]) {
        const uint32_t shards[] = {structure->graph.bonds[bond].first,
                                   structure->graph.bonds[bond].second};
        Command command = command_on_shards(structure, COMMAND_BONDS, cause, shards, 2);
        command.index = bond;
        (void)brz_issue_command(structure->stage, command, sever, structure);
    }
}

void brz_sever_shard(Structure *structure, uint32_t index, brz_cause cause) {
    const Graph *graph = &structure->graph;
    while (graph->nodes[index].link_count > 0) {
        brz_sever_bond(structure, link_at(graph, index, graph->nodes[index].link_count - 1).bond,
                       cause);
    }
}

/* Its bonds go with it, with no command of their own. The Rigid still rides on its carrier
 * afterwards, so its pose and velocity can be read. */
static void unbond(Structure *structure, uint32_t index, brz_cause cause, brz_shard_phase phase) {
    if (is_bonded(&structure->shards.items[index])) {
        const Graph *graph = &structure->graph;
        while (graph->nodes[index].link_count > 0) {
            break_bond(structure, link_at(graph, index, graph->nodes[index].link_count - 1).bond,
                       cause);
        }
        brz_remove_node(&structure->graph, index);
    }
    brz_leave_carrier(structure, index);
    brz_set_shard_phase(structure, index, phase);
}

brz_status brz_unstow_shard(Structure *structure, uint32_t index, brz_simulation simulation) {
    Rigid *rigid = structure->shards.items[index].rigid;
    TRY(brz_unstow_or_stay(rigid, simulation));
    brz_take_joints_along(structure, &index, 1, rigid->body);
    brz_leave_carrier(structure, index);
    return BRZ_OK;
}

brz_status brz_embody_shard(Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    Rigid *rigid = shard->rigid;
    bool is_whole = rigid->phase == BRZ_RIGID_WHOLE || rigid->phase == BRZ_RIGID_BREAKING;
    if (rigid->body || !is_whole) {
        brz_leave_carrier(structure, index);
        return BRZ_OK;
    }
    bool is_fresh = !rigid->visual.body && rigid->simulation == BRZ_SIMULATION_DYNAMIC;
    Velocity velocity = brz_velocity_of_shard(shard);
    TRY(brz_unstow_shard(structure, index, rigid->simulation));
    if (is_fresh) {
        brz_set_body_velocity(structure->stage->physics, rigid->body, velocity);
    }
    return BRZ_OK;
}

void brz_dampen_shard(Structure *structure, uint32_t index) {
    Physics *physics = structure->stage->physics;
    const Shard *shard = &structure->shards.items[index];
    Body *body = shard->carrier ? shard->carrier->body : shard->rigid->body;
    double share = def_of_shard(shard)->dampening;
    if (body && share != 1) {
        Velocity velocity = brz_read_body(physics, body).velocity;
        brz_set_body_velocity(
            physics, body,
            (Velocity){v3_scale(velocity.linear, share), v3_scale(velocity.angular, share)});
    }
}

void brz_announce_activation(const Structure *structure, uint32_t index, brz_cause cause) {
    const Rigid *rigid = structure->shards.items[index].rigid;
    brz_event event = event_about(rigid, BRZ_EVENT_ACTIVATION, cause);
    event.point = brz_centre_of_shard(structure, index);
    brz_emit(structure->stage, event);
}

static brz_status loosen(void *subject, Command *command) {
    Structure *structure = subject;
    uint32_t index = command->indices[0];
    brz_cause cause = command->cause;
    const Shard *shard = &structure->shards.items[index];
    Rigid *rigid = shard->rigid;
    /* Otherwise only the budget has kept it in a cluster. */
    bool is_clustered = structure->def.clusterize || structure->def.kind == BRZ_STRUCTURE_CLUSTER;
    if (is_clustered && !is_local(rigid) &&
        !structure->cluster_defs.items[shard->cluster_def].shard_demolition) {
        rigid->demolition = BRZ_DEMOLITION_NONE;
    } else if (is_clustered && rigid->demolition == BRZ_DEMOLITION_NONE) {
        rigid->demolition = BRZ_DEMOLITION_RUNTIME;
    }
    TRY(brz_treat_as_debris(rigid));
    TRY(rigid->body ? brz_unstow_rigid(rigid, BRZ_SIMULATION_DYNAMIC)
                    : brz_embody_shard(structure, index));
    unbond(structure, index, cause, BRZ_SHARD_LOOSE);
    if (cause != BRZ_CAUSE_CONNECTIVITY) {
        brz_dampen_shard(structure, index);
        brz_announce_activation(structure, index, cause);
    }
    return BRZ_OK;
}

brz_status brz_loosen_shard(Structure *structure, uint32_t index, brz_cause cause) {
    return brz_issue_command(structure->stage,
                             command_on_shards(structure, COMMAND_LOOSENING, cause, &index, 1),
                             loosen, structure);
}

static void lose(RigidHolder *holder, Rigid *rigid, brz_cause cause, bool is_destroyed) {
    Structure *structure = (Structure *)holder;
    Shard *shard = &structure->shards.items[rigid->holder_index];
    bool was_carried = shard->carrier != NULL;
    brz_take_joints_along(structure, &rigid->holder_index, 1, rigid->body);
    if (is_destroyed || shard->phase != BRZ_SHARD_LEFT_OUT) {
        unbond(structure, rigid->holder_index, cause,
               is_destroyed ? BRZ_SHARD_GONE : BRZ_SHARD_LOOSE);
    }
    if (was_carried) {
        brz_tidy_carriers(structure, false);
    }
    if (is_destroyed) {
        shard->rigid = NULL;
    }
}

static brz_status regain(RigidHolder *holder, Rigid *rigid, uint32_t keep) {
    Structure *structure = (Structure *)holder;
    if (brz_any_body_of(rigid)) {
        brz_restore_joints(structure->stage->physics, brz_any_body_of(rigid));
    }
    brz_leave_carrier(structure, rigid->holder_index);
    structure->shards.items[rigid->holder_index].is_regained = true;
    structure->shards.items[rigid->holder_index].is_sturdy = false;
    structure->has_regained = true;
    structure->reset_keeps = keep;
    return BRZ_OK;
}

static brz_status regained(RigidHolder *holder) {
    Structure *structure = (Structure *)holder;
    return structure->is_resetting ? BRZ_OK : brz_finish_reset(structure);
}

static brz_status move(RigidHolder *holder, Rigid *rigid) {
    Structure *structure = (Structure *)holder;
    const Shard *shard = &structure->shards.items[rigid->holder_index];
    if (shard->phase == BRZ_SHARD_LOOSE || shard->phase == BRZ_SHARD_LEFT_OUT) {
        return BRZ_OK;
    }
    TRY(brz_embody_shard(structure, rigid->holder_index));
    if (shard->phase == BRZ_SHARD_CLUSTERED) {
        brz_sever_shard(structure, rigid->holder_index, BRZ_CAUSE_CALL);
        unbond(structure, rigid->holder_index, BRZ_CAUSE_CALL, BRZ_SHARD_LOOSE);
    }
    brz_tidy_carriers(structure, false);
    structure->is_stale = structure->is_set_up;
    return BRZ_OK;
}

const RigidHolder brz_structure_holder = {.lose = lose,
                                          .regain = regain,
                                          .regained = regained,
                                          .reshaped = brz_refit_shard,
                                          .move = move};

static uint32_t count_members(const Rigid *rigid) {
    return rigid->object == BRZ_OBJECT_MESH_ROOT ? brz_count_children(rigid) : 1;
}

static Rigid *member_at(Rigid *rigid, uint32_t index) {
    return rigid->object == BRZ_OBJECT_MESH_ROOT ? brz_child_of(rigid, index) : rigid;
}

brz_status brz_add_shards(Structure *structure, Rigid *rigid, const brz_cluster_def *cluster) {
    Context *context = context_of_structure(structure);
    uint32_t count = count_members(rigid);
    if (count == 0) {
        return FAIL(context, BRZ_ERROR_STATE,
                    "rigid is a root with no children: initialize it first");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (member_at(rigid, i)->holder) {
            return FAIL(context, BRZ_ERROR_STATE,
                        "rigid is a shard of a structure already: remove it from that one first");
        }
    }
    uint32_t def_index = cluster ? structure->cluster_defs.count - 1 : 0;
    bool is_new = cluster && memcmp((const char *)cluster,
                                    (const char *)&structure->cluster_defs.items[def_index],
                                    sizeof *cluster) != 0;
    if (!ARRAY_RESERVE(context, &structure->shards, count) ||
        (is_new && !ARRAY_PUSH(context, &structure->cluster_defs, *cluster))) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        Rigid *member = member_at(rigid, i);
        if (member->handle != 0) {
            member->holder = &structure->holder;
            member->holder_index = structure->shards.count;
            ARRAY_APPEND(&structure->shards, (Shard){.rigid = member,
                                                     .rotation.w = 1,
                                                     .label = NO_INDEX,
                                                     .cluster_def = def_index + is_new});
            structure->counts[BRZ_SHARD_WAITING]++;
        }
    }
    structure->is_stale = structure->is_set_up;
    structure->wants_set_up = !structure->is_set_up;
    brz_warn_of_ignored_shard_fields(rigid, structure->def.kind == BRZ_STRUCTURE_CLUSTER);
    return BRZ_OK;
}

brz_status brz_remove_shards(Structure *structure, Rigid *rigid) {
    brz_status status = BRZ_OK;
    uint32_t removed = 0;
    for (uint32_t i = 0; i < count_members(rigid) && status == BRZ_OK; i++) {
        Rigid *member = member_at(rigid, i);
        if (member->holder != &structure->holder) {
            continue;
        }
        removed++;
        status = brz_embody_shard(structure, member->holder_index);
        if (status == BRZ_OK) {
            if (is_bonded(&structure->shards.items[member->holder_index])) {
                brz_sever_shard(structure, member->holder_index, BRZ_CAUSE_CALL);
            }
            unbond(structure, member->holder_index, BRZ_CAUSE_CALL, BRZ_SHARD_GONE);
            structure->shards.items[member->holder_index].rigid = NULL;
            member->holder = NULL;
        }
    }
    if (removed == 0) {
        return FAIL(context_of_structure(structure), BRZ_ERROR_ARGUMENT,
                    "rigid is no shard of this structure");
    }
    brz_tidy_carriers(structure, false);
    return status;
}
