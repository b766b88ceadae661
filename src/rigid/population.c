/* The count of live pieces, and who goes when there are too many. */
#include "rigid/internal.h"

#include "base/sort.h"
#include "physics/admission.h"

#include <string.h>

brz_status brz_treat_as_debris(Rigid *rigid) {
    Stage *stage = stage_of(rigid);
    RigidList *pieces = &stage->rigids->pieces;
    if (rigid->piece_slot != NO_SLOT) {
        return BRZ_OK;
    }
    if (!ARRAY_PUSH(stage->context, pieces, rigid)) {
        return BRZ_ERROR_MEMORY;
    }
    rigid->piece_slot = pieces->count - 1;
    rigid->born = stage->time;
    return brz_schedule_fading(rigid);
}

void brz_uncount_piece(Rigid *rigid) {
    RigidList *pieces = &stage_of(rigid)->rigids->pieces;
    brz_call_off_life(stage_of(rigid), &rigid->life_slot);
    if (rigid->piece_slot != NO_SLOT) {
        pieces->items[pieces->count - 1]->piece_slot = rigid->piece_slot;
        ARRAY_SWAP_REMOVE(pieces, rigid->piece_slot);
        rigid->piece_slot = NO_SLOT;
    }
}

/* For numbers that are 0 or more, the bits rise with the value. */
static uint64_t key_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* By the world's own limit, or by that of its broadphase. */
static uint32_t count_excess(const Stage *stage) {
    int64_t count = stage->rigids->pieces.count;
    int64_t over = count - stage->rigids->limits.max_pieces;
    int64_t crowded = -brz_room_for_debris(stage->physics);
    over = crowded > over ? crowded : over;
    return (uint32_t)(over < 0 ? 0 : over < count ? over : count);
}

static brz_status thin_out(Arena *arena, void *data) {
    Stage *stage = data;
    Rigids *rigids = stage->rigids;
    uint32_t count = rigids->pieces.count;
    uint32_t excess = count_excess(stage);
    Rigid **pieces =
        memcpy(SCRATCH(arena, Rigid *, count), rigids->pieces.items, count * sizeof *pieces);
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (Keyed){key_of(pieces[i]->volume), i};
    }
    brz_sort_keyed(arena, order, count);
    uint32_t small = count / 2 > excess ? count / 2 : excess;
    for (uint32_t i = 0; i < small; i++) {
        order[i].key = key_of(pieces[order[i].item]->born);
    }
    brz_sort_keyed(arena, order, small);
    for (uint32_t i = 0; i < excess; i++) {
        TRY(brz_command_rigid(pieces[order[i].item], COMMAND_REMOVAL, BRZ_CAUSE_LIMIT));
    }
    return BRZ_OK;
}

bool brz_has_strayed(const Stage *stage, Body *body) {
    const brz_limits_def *limits = &stage->rigids->limits;
    Box bounds = {v3_widen(limits->bounds_low), v3_widen(limits->bounds_high)};
    Vec3 centre = brz_read_body_pose(stage->physics, body).position;
    return v3_distance(box_nearest(bounds, centre), centre) > 0;
}

/* Backward, since the last piece takes the place of one that goes. */
void brz_remove_strays(Stage *stage) {
    const RigidList *pieces = &stage->rigids->pieces;
    for (uint32_t i = has_bounds(&stage->rigids->limits) ? pieces->count : 0; i-- > 0;) {
        Rigid *piece = pieces->items[i];
        if (piece->body && brz_has_strayed(stage, piece->body)) {
            brz_warn(stage, brz_command_rigid(piece, COMMAND_REMOVAL, BRZ_CAUSE_BOUNDS),
                     (brz_event){0});
        }
    }
}

void brz_thin_out_pieces(Stage *stage) {
    const Rigids *rigids = stage->rigids;
    brz_warn(stage, brz_report_crowding(stage->physics), (brz_event){0});
    if (count_excess(stage) > 0 && rigids->limits.when_full == BRZ_WHEN_FULL_REMOVE_OLDEST) {
        brz_warn(stage, brz_arena_run(&stage->context->scratch, thin_out, stage), (brz_event){0});
    }
}
