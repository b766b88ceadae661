/* A part that has lost its hold becomes a local Rigid of its own. */
#include "rigid/local/internal.h"

#include "physics/material.h"

/* A part is a crumb if it is smaller than this, in m and as a share of what it came from; or if it
 * is on average thinner than the third times its size. */
#define CRUMB_SIZE 0.03
#define CRUMB_SHARE 0.02
#define FLAKE 1e-3

typedef struct Fall {
    Arena *arena;
    Rigid *rigid;
    const uint32_t *seeds;
    uint32_t seed_count;
    IndexArray slots; /* of all that goes */
    Offspring offspring;
    Box bounds;
    MassProperties crumbs;
    Carving part; /* in hand */
    bool has_fallen;
} Fall;

static brz_status make_part(Fall *fall, IndexArray slots) {
    Rigid *rigid = fall->rigid;
    Context *context = fall->arena->context;
    CutLook look = brz_look_of_cuts(rigid);
    Carving *part = &fall->part;
    TRY(brz_extract_carving(context, &local_of(rigid)->carving, slots.items, slots.count, part));
    TRY(brz_refresh_batches(context, part, &look, false));
    const ChunkBatch *batch = part->batches.items;
    if (!batch->mesh) {
        return FAIL(context, BRZ_ERROR_MESH, "a part of the Rigid has no surface");
    }
    RigidForm form = {.mesh = batch->mesh, .collider = batch->collider, .pose = pose_identity()};
    float mean_density;
    MassProperties mass = brz_weigh_carving(rigid, part, &mean_density);
    TRY(brz_add_offspring(rigid, &fall->offspring, form, mass, 0, mean_density));
    Rigid *piece = fall->offspring.pieces.items[fall->offspring.pieces.count - 1];
    piece->demolition = BRZ_DEMOLITION_LOCAL;
    if (!brz_local_of(piece)) {
        return BRZ_ERROR_MEMORY;
    }
    local_of(piece)->carving = *part;
    *part = (Carving){0};
    return BRZ_OK;
}

static brz_status take_part(Fall *fall, IndexArray slots) {
    const Carving *carving = &local_of(fall->rigid)->carving;
    MassProperties mass = {0};
    Box bounds = box_empty();
    for (uint32_t i = 0; i < slots.count; i++) {
        const Chunk *chunk = carving->chunks.items[slots.items[i]];
        mass = mass.mass > 0 ? brz_mass_add(&mass, &chunk->mass) : chunk->mass;
        bounds = box_union(bounds, chunk->bounds);
        SCRATCH_PUSH(fall->arena, &fall->slots, slots.items[i]);
    }
    fall->bounds = box_union(fall->bounds, bounds);
    double size = diagonal_of(bounds),
           crumb_size = smaller(CRUMB_SIZE, CRUMB_SHARE * carving->size);
    if (size >= crumb_size && mass.mass > FLAKE * crumb_size * size * size) {
        return make_part(fall, slots);
    }
    fall->crumbs = fall->crumbs.mass > 0 ? brz_mass_add(&fall->crumbs, &mass) : mass;
    return BRZ_OK;
}

static void announce(const Fall *fall) {
    const Rigid *rigid = fall->rigid;
    Pose pose = brz_pose_of_rigid(rigid);
    brz_event event = event_about(rigid, BRZ_EVENT_GROUP_FREED, BRZ_CAUSE_CONNECTIVITY);
    event.point = pose_apply(pose, box_centre(fall->bounds));
    event.pieces = fall->offspring.handles;
    event.piece_count = fall->offspring.pieces.count;
    if (event.piece_count > 0) {
        brz_emit(stage_of(rigid), event);
    }
    brz_announce_crumbs(rigid, BRZ_CAUSE_CONNECTIVITY,
                        fall->crumbs.mass * local_of(rigid)->carving.fill,
                        pose_apply(pose, fall->crumbs.centre));
}

static brz_status swap(void *subject, Command *command) {
    Fall *fall = subject;
    Rigid *rigid = fall->rigid;
    TRY(brz_bring_forth(fall->arena, rigid, &fall->offspring));
    brz_remove_chunks(fall->arena->context, &local_of(rigid)->carving, fall->slots.items,
                      fall->slots.count);
    fall->has_fallen = true;
    announce(fall);
    brz_part_with(rigid, &fall->offspring, fall->bounds, command->cause);
    return BRZ_OK;
}

static brz_status let_fall(Arena *arena, void *data) {
    Fall *fall = data;
    Stage *stage = stage_of(fall->rigid);
    const Carving *carving = &local_of(fall->rigid)->carving;
    bool *is_listed = SCRATCH_ZEROED(arena, bool, carving->chunks.count);
    IndexArray firsts = {0};
    Command command = {
        .kind = COMMAND_FALL, .cause = BRZ_CAUSE_CONNECTIVITY, .id = fall->rigid->visual.id};
    fall->arena = arena;
    for (uint32_t i = 0; i < fall->seed_count; i++) {
        uint32_t slot = fall->seeds[i];
        if (slot >= carving->chunks.count || !carving->chunks.items[slot]) {
            return brz_refuse_command(stage, &command, "it lacks the part that falls");
        }
        if (!is_listed[slot]) {
            SCRATCH_PUSH(arena, &firsts, slot);
            TRY(take_part(fall, brz_list_part(arena, carving, slot, is_listed)));
        }
    }
    command.index = fall->slots.count;
    command.indices = firsts.items;
    command.index_count = firsts.count;
    return brz_issue_command(stage, command, swap, fall);
}

brz_status brz_let_parts_fall(Rigid *rigid, const uint32_t *slots, uint32_t count) {
    Stage *stage = stage_of(rigid);
    bool was_carved = is_carved(rigid);
    TRY(brz_start_carving(rigid));
    Fall fall = {.rigid = rigid, .seeds = slots, .seed_count = count, .bounds = box_empty()};
    brz_begin_batch(stage->physics);
    brz_status status = brz_arena_run(&stage->context->scratch, let_fall, &fall);
    if (fall.has_fallen) {
        ARRAY_FREE(stage->context, &fall.offspring.pieces);
    } else {
        brz_withdraw_offspring(rigid, &fall.offspring, was_carved);
    }
    brz_end_batch(stage->physics);
    brz_free_carving(stage->context, &fall.part);
    return status;
}
