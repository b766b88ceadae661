/* Packets of poses. A body is named by one of the visuals that it carries. */
#include "replication/journal.h"

#include "base/def.h"
#include "physics/physics.h"
#include "stage/drawing.h"
#include "stage/visual.h"

enum { ENTRY_SIZE = 40 };
/* The limits of the stored velocities, m/s and rad/s. */
#define TOP_SPEED 512.0
#define TOP_SPIN 256.0
/* Positions are floats about the packet's origin. Within this distance, m, they keep 0.1 mm. */
#define PACKET_REACH 2048.0
/* A body at rest that is this close to its place, in m and in parts of a quaternion, stays asleep.
 */
#define CLOSE_ENOUGH 2e-4

/* What is stored is the pose of this frame of the body. For a Rigid it is its mesh, since each
 * world finds a cluster's principal axes for itself. A wheel turns on its chassis, so for the rest
 * it is the body's own. */
static Pose stored_frame(const Visual *visual) {
    return visual->rigid.bits != 0 ? visual->pose : pose_identity();
}

typedef struct Packing {
    Stage *stage;
    const brz_poses_def *def;
    Writer packet;
    Vec3 origin;
} Packing;

static void send_packet(Packing *packing) {
    if (packing->packet.size > 0) {
        brz_end_record(&packing->packet, 0);
        packing->def->send(packing->def->user, packing->packet.data, packing->packet.size);
        packing->packet.size = 0;
    }
}

static void begin_packet(Packing *packing, Vec3 origin) {
    Command header = {.kind = COMMAND_POSES,
                      .state = ENTRY_SIZE,
                      .number = (uint32_t)brz_seal_journal(packing->stage),
                      .id = brz_read_pose_clock(packing->stage)};
    brz_write_record_header(&packing->packet, &header);
    for (int axis = 0; axis < 3; axis++) {
        write_double(&packing->packet, v3_at(origin, axis));
    }
    packing->origin = origin;
}

static void pack(Packing *packing, const Visual *visual, const BodyState *state) {
    Writer *packet = &packing->packet;
    Pose pose = pose_mul(state->pose, stored_frame(visual));
    if (!(v3_length(pose.position) <= HUGE_VALUE)) {
        return; /* it would spoil the packet for the rest */
    }
    if (packet->size + ENTRY_SIZE + RECORD_CHECKSUM_SIZE > packet->capacity ||
        v3_distance(pose.position, packing->origin) > PACKET_REACH) {
        send_packet(packing);
    }
    if (packet->size == 0) {
        begin_packet(packing, pose.position);
    }
    Quat turn = pose.rotation;
    Velocity velocity = state->is_awake ? state->velocity : (Velocity){{0, 0, 0}, {0, 0, 0}};
    write_uint(packet, visual->id, 8);
    brz_write_float_vector(packet, v3_narrow(v3_sub(pose.position, packing->origin)));
    brz_write_fixed_vector(packet, v3(turn.x, turn.y, turn.z), 1);
    brz_write_fixed(packet, turn.w, 1);
    brz_write_fixed_vector(packet, velocity.linear, TOP_SPEED);
    brz_write_fixed_vector(packet, velocity.angular, TOP_SPIN);
}

static brz_status pack_all(Arena *arena, void *data) {
    Packing *packing = data;
    Stage *stage = packing->stage;
    const brz_poses_def *def = packing->def;
    packing->packet = (Writer){.data = SCRATCH(arena, uint8_t, def->max_packet_size),
                               .capacity = def->max_packet_size};
    uint32_t body_count = stage->physics->bodies.count;
    bool *is_done = SCRATCH_ZEROED(arena, bool, body_count);
    for (uint32_t i = 0; i < stage->visuals.count; i++) {
        const Visual *visual = stage->visuals.items[i];
        Body *body = visual->body;
        if (!body || body->index >= body_count || is_done[body->index]) {
            continue;
        }
        BodyState state = brz_read_body(stage->physics, body);
        is_done[body->index] = !state.in_world || state.motion != MOTION_DYNAMIC ||
                               !(state.is_awake || def->includes_resting);
        if (!is_done[body->index] &&
            (!def->accept || def->accept(def->user, (brz_visual){visual->handle}))) {
            is_done[body->index] = true;
            pack(packing, visual, &state);
        }
    }
    send_packet(packing);
    return BRZ_OK;
}

brz_status brz_pack_poses(Stage *stage, const brz_poses_def *def) {
    Packing packing = {.stage = stage, .def = def};
    return brz_arena_run(&stage->context->scratch, pack_all, &packing);
}

typedef struct Entry {
    uint64_t id;
    Pose pose;
    Velocity velocity;
} Entry;

/* What an entry has beyond ENTRY_SIZE is from a later release. */
static Entry read_entry(Reader *reader, Vec3 origin, uint32_t size) {
    Entry entry = {.id = read_uint(reader, 8)};
    entry.pose.position = v3_add(origin, v3_widen(brz_read_float_vector(reader)));
    Vec3 axis = brz_read_fixed_vector(reader, 1);
    double w = brz_read_fixed(reader, 1);
    reader->has_failed |= fabs(v3_dot(axis, axis) + w * w - 1) > 0.01;
    entry.pose.rotation =
        quat_normalize((Quat){axis.x, axis.y, axis.z, reader->has_failed ? 1 : w});
    entry.velocity.linear = brz_read_fixed_vector(reader, TOP_SPEED);
    entry.velocity.angular = brz_read_fixed_vector(reader, TOP_SPIN);
    (void)brz_read_bytes(reader, size - ENTRY_SIZE);
    return entry;
}

static bool rests_there(const BodyState *state, const Visual *visual, const Entry *entry) {
    Pose off = pose_mul(pose_inverse(entry->pose), pose_mul(state->pose, stored_frame(visual)));
    return !state->is_awake && v3_length(off.position) < CLOSE_ENOUGH &&
           v3_length(v3(off.rotation.x, off.rotation.y, off.rotation.z)) < CLOSE_ENOUGH;
}

static brz_status apply_entry(Stage *stage, const Entry *entry) {
    Visual *visual;
    TRY(brz_find_visual(stage, entry->id, &visual));
    if (!visual || !visual->body) {
        return BRZ_OK;
    }
    BodyState state = brz_read_body(stage->physics, visual->body);
    if (!state.in_world || state.motion != MOTION_DYNAMIC) {
        return BRZ_OK;
    }
    Physics *physics = stage->physics;
    Pose pose = pose_mul(entry->pose, pose_inverse(stored_frame(visual)));
    bool is_resting =
        v3_length(entry->velocity.linear) == 0 && v3_length(entry->velocity.angular) == 0;
    bool stays = is_resting && rests_there(&state, visual, entry);
    if (!stays) {
        brz_touch_visual(stage, visual);
        brz_requeue_visuals_on(stage, visual->body);
    }
    bool is_debris =
        physics->debris.owner->follow(physics, visual->body, stays ? NULL : &pose, is_resting);
    if (!is_debris && !stays) {
        brz_place_body(physics, visual->body, pose);
    }
    if (!stays && !(is_debris && is_resting)) {
        brz_set_body_velocity(physics, visual->body, entry->velocity);
    }
    return BRZ_OK;
}

static bool is_outdated(const Follower *follower, const Command *header) {
    return header->id < follower->newest_step ||
           header->number - (uint32_t)follower->restored_at > INT32_MAX;
}

brz_status brz_apply_poses(Stage *stage, const void *data, size_t size) {
    Command header;
    Reader body;
    TRY(brz_open_record(stage->context, "packet", data, size, &header, &body));
    if (header.kind != COMMAND_POSES) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "data is a record, not poses: give it to brz_world_apply_record()");
    }
    double x = brz_read_real(&body);
    double y = brz_read_real(&body);
    Vec3 origin = v3(x, y, brz_read_real(&body));
    Reader trial = body;
    trial.has_failed |= header.state < ENTRY_SIZE;
    while (trial.left > 0 && !trial.has_failed) {
        (void)read_entry(&trial, origin, header.state);
    }
    if (trial.has_failed) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "the packet is damaged: a pose is incomplete or out of range");
    }
    if (is_outdated(stage->follower, &header)) {
        return BRZ_OK;
    }
    while (body.left > 0) {
        Entry entry = read_entry(&body, origin, header.state);
        TRY(apply_entry(stage, &entry));
    }
    stage->follower->newest_step = header.id;
    return BRZ_OK;
}
