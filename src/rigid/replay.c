/* Records about Rigids: how an authority notes a demolition, and what a follower does with each. */
#include "rigid/follower.h"

#include "base/def.h"
#include "rigid/rigids.h"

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

void brz_note_rigid(const Rigid *rigid, RecordKind kind, brz_cause cause) {
    brz_note(stage_of(rigid), &(Record){.kind = kind, .cause = cause, .id = rigid->visual.id});
}

static Record record_of_order(const Rigid *rigid, RecordKind kind, const Order *order) {
    return (Record){.kind = kind,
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

static Order order_of_record(const Record *record) {
    return (Order){.cause = record->cause,
                   .has_point = record->state & HAS_POINT,
                   .point = v3_widen(record->point),
                   .normal = record->normal,
                   .speed = record->speed,
                   .strength = record->strength,
                   .record = record};
}

void brz_note_preparation(const Rigid *rigid, const Order *order) {
    Record record = record_of_order(rigid, RECORD_PREPARATION, order);
    brz_note(stage_of(rigid), &record);
}

void brz_note_demolition(const Rigid *rigid, const Order *order, const RigidList *pieces) {
    if (is_noting(stage_of(rigid))) {
        Record record = record_of_order(rigid, RECORD_DEMOLITION, order);
        record.index = pieces->count;
        record.hash = hash_of_pieces(pieces);
        record.joints = brz_joints_of_skin(rigid, &record.joint_count);
        brz_note(stage_of(rigid), &record);
    }
}

/* Other shapes look wrong, but under another count the ids would name other pieces. */
brz_status brz_compare_pieces(const Rigid *rigid, const Record *record, const RigidList *pieces) {
    Stage *stage = stage_of(rigid);
    if (pieces->count != record->index) {
        return brz_refuse_record(stage, record,
                                 "it breaks into another number of pieces here; give both worlds "
                                 "the same mesh and def");
    }
    if (hash_of_pieces(pieces) != record->hash) {
        brz_warn_about(rigid, FAIL(stage->context, BRZ_ERROR_MISMATCH,
                                   "the Rigid's pieces differ in shape from the authority's: give "
                                   "both worlds the same mesh and def"));
    }
    return BRZ_OK;
}

static brz_status replay_preparation(Rigid *rigid, const Record *record) {
    if (rigid->object != BRZ_OBJECT_MESH) {
        return brz_refuse_record(stage_of(rigid), record, "only a mesh has its pieces cached");
    }
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    Order order = order_of_record(record);
    brz_drop_prepared(rigid, false);
    return brz_start_caching(rigid, &order);
}

typedef struct Replay {
    Rigid *rigid;
    const Record *record;
} Replay;

static brz_status replay_demolition(Arena *arena, void *data) {
    Rigid *rigid = ((Replay *)data)->rigid;
    const Record *record = ((Replay *)data)->record;
    Order order = order_of_record(record);
    order.plane_count = record->plane_count;
    order.planes = SCRATCH(arena, brz_plane, order.plane_count);
    memcpy(order.planes, record->planes, order.plane_count * sizeof *order.planes);
    for (uint32_t i = 0; i < order.plane_count; i++) {
        if (i == MAX_PLANES || !(v3_length(order.planes[i].normal) >= TINY / 2)) {
            return FAIL(arena->context, BRZ_ERROR_FORMAT,
                        "the record is damaged: plane %u has no normal, or is one too many", i);
        }
    }
    if (record->joint_count > 0 && record->joint_count != brz_count_skin_joints(rigid)) {
        return brz_refuse_record(stage_of(rigid), record, "it has another skeleton here");
    }
    if (!brz_extras_of(rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(record->joint_count > 0 ? brz_give_skin_joints(rigid, record->joints) : BRZ_OK);
    brz_status status = brz_carry_out_order(rigid, &order);
    if (status == BRZ_ERROR_ARGUMENT || status == BRZ_ERROR_MESH) {
        brz_error error = arena->context->error;
        return brz_refuse_record(stage_of(rigid), record, error.message);
    }
    return status;
}

static brz_status replay_on_whole(Rigid *rigid, const Record *record) {
    Stage *stage = stage_of(rigid);
    if (!is_whole(rigid) || is_root(rigid)) {
        return brz_refuse_record(stage, record, "it is broken, fading or a root here");
    }
    if (rigid->body && !brz_body_is_reachable(stage->physics, rigid->body)) {
        return brz_refuse_record(stage, record, "the host took its body out of the world");
    }
    if (record->kind == RECORD_PREPARATION) {
        return replay_preparation(rigid, record);
    }
    if (record->kind == RECORD_DEMOLITION) {
        return brz_arena_run(&stage->context->scratch, replay_demolition, &(Replay){rigid, record});
    }
    if (rigid->simulation == BRZ_SIMULATION_STATIC) {
        return brz_refuse_record(stage, record, "it is static here");
    }
    /* A follower that stepped in between may have found it unsupported already. */
    return rigid->simulation == BRZ_SIMULATION_DYNAMIC ? BRZ_OK
                                                       : brz_activate_rigid(rigid, record->cause);
}

static brz_status replay_fade(Rigid *rigid, const Record *record) {
    if (def_of(rigid)->fade == BRZ_FADE_NONE || is_root(rigid) ||
        !(is_whole(rigid) || rigid->phase == BRZ_RIGID_EXCLUDED)) {
        return brz_refuse_record(stage_of(rigid), record, "it cannot fade here");
    }
    TRY(brz_treat_as_debris(rigid));
    return brz_begin_fading(rigid);
}

brz_status brz_replay_on_rigid(Rigid *rigid, const Record *record) {
    Stage *stage = stage_of(rigid);
    if (record->kind == RECORD_DESTRUCTION) {
        brz_destroy_rigid(rigid);
        return BRZ_OK;
    }
    if (record->kind == RECORD_INITIALIZATION) {
        return rigid->phase == BRZ_RIGID_INERT ? brz_initialize_rigid(rigid, true) : BRZ_OK;
    }
    if (rigid->phase == BRZ_RIGID_INERT) {
        return brz_refuse_record(stage, record, "it is not initialized here");
    }
    switch (record->kind) {
    case RECORD_FADE:
        return replay_fade(rigid, record);
    case RECORD_REMOVAL:
        if (is_root(rigid) || rigid->visual.handle == 0) {
            return brz_refuse_record(stage, record, "it is not there to be removed");
        }
        brz_retire_rigid(rigid, record->cause);
        return BRZ_OK;
    case RECORD_RIGID_RESET:
        return rigid->is_piece ? brz_refuse_record(stage, record, "it is a piece here")
                               : brz_reset_rigid(rigid, record->state);
    default:
        return replay_on_whole(rigid, record);
    }
}
