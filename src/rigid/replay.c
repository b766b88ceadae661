#include "rigid/replay.h"

#include "base/def.h"
#include "rigid/internal.h"
#include "rigid/local/internal.h"
#include <string.h>

enum { HAS_POINT = 1, MAX_PLANES = 100000 };

_Static_assert(sizeof(brz_plane) == PLANE_REALS * sizeof(double), "a plane is stored as it is");
_Static_assert(sizeof(Affine) == JOINT_REALS * sizeof(double), "a joint is stored as it is");

/* FNV-1a, a coordinate at a time. */
static uint32_t hash_of_pieces(const RigidList *pieces) {
    uint32_t hash = 2166136261U;
    for (uint32_t i = 0; i < pieces->count; i++) {
        const Mesh *mesh = pieces->items[i]->visual.mesh;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            uint32_t words[3];
            memcpy(words, &mesh->positions[vertex], sizeof words);
            for (int axis = 0; axis < 3; axis++) {
                hash = (hash ^ words[axis]) * 16777619U;
            }
        }
    }
    return hash;
}

Command brz_command_of_order(const Rigid *rigid, CommandKind kind, const Order *order) {
    return (Command){.kind = kind,
                     .cause = order->cause,
                     .state = order->has_point ? HAS_POINT : 0,
                     .id = rigid->visual.id,
                     .point = v3_narrow(order->point),
                     .normal = order->normal,
                     .strength = (float)smaller(order->strength, HUGE_VALUE),
                     .speed = (float)order->speed,
                     .planes = order->planes,
                     .plane_count = order->plane_count};
}

static Order order_of_command(const Command *command) {
    return (Order){.cause = command->cause,
                   .has_point = command->state & HAS_POINT,
                   .point = v3_widen(command->point),
                   .normal = command->normal,
                   .speed = command->speed,
                   .strength = command->strength,
                   .command = command};
}

void brz_describe_pieces(const Rigid *rigid, const RigidList *pieces, Command *command) {
    command->index = pieces->count;
    command->hash = keeps_records(stage_of(rigid)) ? hash_of_pieces(pieces) : 0;
    command->joints = brz_joints_of_skin(rigid, &command->joint_count);
}

/* Other shapes look wrong, but under another count the ids would name other pieces. */
brz_status brz_compare_pieces(const Rigid *rigid, const Command *command, const RigidList *pieces) {
    Stage *stage = stage_of(rigid);
    if (pieces->count != command->index) {
        return brz_refuse_command(stage, command,
                                  "it breaks into another number of pieces here; give both worlds "
                                  "the same mesh and def");
    }
    if (hash_of_pieces(pieces) != command->hash) {
        brz_warn_about(rigid, FAIL(stage->context, BRZ_ERROR_MISMATCH,
                                   "the Rigid's pieces differ in shape from the authority's: give "
                                   "both worlds the same mesh and def"));
    }
    return BRZ_OK;
}

static brz_status replay_preparation(Rigid *rigid, const Command *command) {
    if (rigid->object != BRZ_OBJECT_MESH) {
        return brz_refuse_command(stage_of(rigid), command, "only a mesh has its pieces cached");
    }
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    Order order = order_of_command(command);
    brz_drop_prepared(rigid, false);
    return brz_start_caching(rigid, &order);
}

typedef struct Replay {
    Rigid *rigid;
    const Command *command;
} Replay;

static brz_status replay_demolition(Arena *arena, void *data) {
    Rigid *rigid = ((Replay *)data)->rigid;
    const Command *command = ((Replay *)data)->command;
    Order order = order_of_command(command);
    order.plane_count = command->plane_count;
    order.planes = SCRATCH(arena, brz_plane, order.plane_count);
    memcpy(order.planes, command->planes, order.plane_count * sizeof *order.planes);
    for (uint32_t i = 0; i < order.plane_count; i++) {
        if (i == MAX_PLANES || !(v3_length(order.planes[i].normal) >= TINY / 2)) {
            return FAIL(arena->context, BRZ_ERROR_FORMAT,
                        "the record is damaged: plane %u has no normal, or is one too many", i);
        }
    }
    if (command->joint_count > 0 && command->joint_count != brz_count_skin_joints(rigid)) {
        return brz_refuse_command(stage_of(rigid), command, "it has another skeleton here");
    }
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(command->joint_count > 0 ? brz_give_skin_joints(rigid, command->joints) : BRZ_OK);
    brz_status status = brz_carry_out_order(rigid, &order);
    if (status == BRZ_ERROR_ARGUMENT || status == BRZ_ERROR_MESH) {
        brz_error error = arena->context->error;
        return brz_refuse_command(stage_of(rigid), command, error.message);
    }
    return status;
}

static brz_status replay_on_whole(Rigid *rigid, const Command *command) {
    Stage *stage = stage_of(rigid);
    if (!is_whole(rigid) || is_root(rigid)) {
        return brz_refuse_command(stage, command, "it is broken, fading or a root here");
    }
    if (rigid->body && !brz_body_is_reachable(stage->physics, rigid->body)) {
        return brz_refuse_command(stage, command, "the host took its body out of the world");
    }
    if (command->kind == COMMAND_CRUSHING) {
        return brz_crush_chip(rigid);
    }
    if (command->kind == COMMAND_BITE || command->kind == COMMAND_FALL) {
        return !is_local(rigid) ? brz_refuse_command(stage, command, "it has no local damage here")
               : command->kind == COMMAND_BITE
                   ? brz_replay_bite(rigid, command)
                   : brz_let_parts_fall(rigid, command->indices, command->index_count);
    }
    if (command->kind == COMMAND_PREPARATION) {
        return replay_preparation(rigid, command);
    }
    if (command->kind == COMMAND_DEMOLITION) {
        return brz_arena_run(&stage->context->scratch, replay_demolition,
                             &(Replay){rigid, command});
    }
    if (rigid->simulation == BRZ_SIMULATION_STATIC) {
        return brz_refuse_command(stage, command, "it is static here");
    }
    /* A follower that stepped in between may have found it unsupported already. */
    return rigid->simulation == BRZ_SIMULATION_DYNAMIC ? BRZ_OK
                                                       : brz_activate_rigid(rigid, command->cause);
}

static brz_status replay_fade(Rigid *rigid, const Command *command) {
    if (def_of(rigid)->fade == BRZ_FADE_NONE || is_root(rigid) ||
        !(is_whole(rigid) || rigid->phase == BRZ_RIGID_EXCLUDED)) {
        return brz_refuse_command(stage_of(rigid), command, "it cannot fade here");
    }
    TRY(brz_treat_as_debris(rigid));
    return brz_begin_fading(rigid);
}

brz_status brz_replay_on_rigid(Rigid *rigid, const Command *command) {
    Stage *stage = stage_of(rigid);
    if (command->kind == COMMAND_DESTRUCTION) {
        brz_destroy_rigid(rigid);
        return BRZ_OK;
    }
    if (command->kind == COMMAND_INITIALIZATION) {
        return rigid->phase == BRZ_RIGID_INERT ? brz_initialize_rigid(rigid, true) : BRZ_OK;
    }
    if (rigid->phase == BRZ_RIGID_INERT) {
        return brz_refuse_command(stage, command, "it is not initialized here");
    }
    switch (command->kind) {
    case COMMAND_FADE:
        return replay_fade(rigid, command);
    case COMMAND_REMOVAL:
        if (is_root(rigid) || rigid->visual.handle == 0) {
            return brz_refuse_command(stage, command, "it is not there to be removed");
        }
        brz_retire_rigid(rigid, command->cause);
        return BRZ_OK;
    case COMMAND_RIGID_RESET:
        return rigid->is_piece ? brz_refuse_command(stage, command, "it is a piece here")
                               : brz_reset_rigid(rigid, command->state);
    default:
        return replay_on_whole(rigid, command);
    }
}
