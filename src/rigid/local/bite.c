/* Takes a bite out of a Rigid. Its pieces are made first, so a failure leaves the Rigid as it was.
 */
#include "rigid/local/internal.h"

#include "base/random.h"
#include "impact/impacts.h"
#include "physics/material.h"

/* What is smaller than this share of the bite's pieces is a crumb. */
#define CRUMB 0.3
/* m, with the mortar. */
static const Course brick = {0.225, 0.075};

/* The numbers of a command: these, and then one reach if all are the same, or else all of them. */
enum { START, END, PIECE_SIZE, ACROSS, REACH = ACROSS + 3, MOST_NUMBERS = REACH + BITE_SIDES };
enum { SHAPE_BITS = 2 };

typedef struct Mouthful {
    Arena *arena;
    Rigid *rigid;
    Biting *biting;
    const brz_material_def *material; /* where it is hit */
    CarveJob job;
    Offspring offspring;
    Suspects suspects;
    bool is_taken;
} Mouthful;

static Command command_of_biting(const Rigid *rigid, const Biting *biting, float *numbers) {
    const Bite *bite = &biting->bite;
    Command command = {.kind = COMMAND_BITE,
                       .cause = biting->cause,
                       .state = bite->shape | bite->pattern << SHAPE_BITS,
                       .id = rigid->visual.id,
                       .point = bite->origin,
                       .direction = bite->axis,
                       .strength = (float)smaller(biting->strength, HUGE_VALUE),
                       .speed = (float)biting->speed,
                       .numbers = numbers,
                       .number_count = REACH + 1};
    numbers[START] = bite->start;
    numbers[END] = bite->end;
    numbers[PIECE_SIZE] = bite->piece_size;
    memcpy(numbers + ACROSS, &bite->across, sizeof bite->across);
    for (int side = 0; side < BITE_SIDES; side++) {
        numbers[REACH + side] = bite->reach[side];
        command.number_count =
            bite->reach[side] != bite->reach[0] ? MOST_NUMBERS : command.number_count;
    }
    return command;
}

bool brz_is_sound_bite(const Bite *bite) {
    Vec3 axis = v3_widen(bite->axis), across = v3_widen(bite->across);
    bool is_sound =
        bite->shape <= BITE_KERF && bite->pattern <= BITE_COURSES && bite->start <= 0 &&
        bite->end > 0 && bite->piece_size > 0 &&
        fabs(v3_length(axis) - 1) + fabs(v3_length(across) - 1) + fabs(v3_dot(axis, across)) < 1e-3;
    for (int side = 0; side < BITE_SIDES && is_sound; side++) {
        is_sound = bite->reach[side] > 0 && bite->reach[side] < 200 * bite->piece_size;
    }
    return is_sound && brz_bite_area(bite) < 1000.0 * bite->piece_size * bite->piece_size;
}

brz_status brz_replay_bite(Rigid *rigid, const Command *command) {
    Stage *stage = stage_of(rigid);
    const float *numbers = command->numbers;
    Biting biting = {.cause = command->cause,
                     .strength = command->strength,
                     .speed = command->speed,
                     .command = command};
    Bite *bite = &biting.bite;
    if (command->number_count > REACH) {
        *bite = (Bite){.origin = command->point,
                       .axis = command->direction,
                       .across = {numbers[ACROSS], numbers[ACROSS + 1], numbers[ACROSS + 2]},
                       .start = numbers[START],
                       .end = numbers[END],
                       .piece_size = numbers[PIECE_SIZE],
                       .shape = (BiteShape)(command->state & ((1 << SHAPE_BITS) - 1)),
                       .pattern = (BitePattern)(command->state >> SHAPE_BITS)};
        for (uint32_t side = 0; side < BITE_SIDES; side++) {
            bite->reach[side] = numbers[REACH + (command->number_count < MOST_NUMBERS ? 0 : side)];
        }
    }
    if (!brz_is_sound_bite(bite) || !(biting.speed >= 0 && biting.speed < 1e4)) {
        return FAIL(stage->context, BRZ_ERROR_FORMAT,
                    "the record is damaged: its hole has no shape");
    }
    return brz_take_bite(rigid, &biting);
}

static void announce(const Mouthful *mouthful) {
    const Rigid *rigid = mouthful->rigid;
    const Biting *biting = mouthful->biting;
    const Carved *carved = &mouthful->job.carved;
    const Body *other = brz_find_body(stage_of(rigid)->physics, biting->other);
    Pose pose = brz_pose_of_rigid(rigid);
    brz_event event =
        event_about(rigid, biting->bite.shape == BITE_KERF ? BRZ_EVENT_SLICE : BRZ_EVENT_DEMOLITION,
                    biting->cause);
    event.source = biting->source;
    event.other = biting->other;
    event.other_native = other ? other->native : NULL;
    event.point = pose_apply(pose, v3_widen(biting->bite.origin));
    event.normal = quat_rotate(pose.rotation, v3_widen(biting->bite.axis));
    event.speed = (float)biting->approach;
    event.strength = (float)biting->strength;
    event.volume = biting->volume;
    event.pieces = mouthful->offspring.handles;
    event.piece_count = mouthful->offspring.pieces.count;
    event.name = mouthful->material->surface;
    event.effect = mouthful->material->breakage_effect;
    brz_emit(stage_of(rigid), event);
    brz_announce_crumbs(rigid, biting->cause, carved->crumb_volume * mouthful->job.carving->fill,
                        pose_apply(pose, carved->crumb_centre));
}

static brz_status make_chips(Mouthful *mouthful) {
    const Carved *carved = &mouthful->job.carved;
    for (uint32_t i = 0; i < carved->pieces.count; i++) {
        const Piece *piece = &carved->pieces.items[i];
        RigidForm form = {
            .mesh = piece->mesh, .collider = piece->collider, .pose = pose_at(piece->origin)};
        TRY(brz_add_offspring(mouthful->rigid, &mouthful->offspring, form,
                              brz_mass_times(&piece->mass, mouthful->job.carving->fill),
                              piece->substance, 0));
    }
    return BRZ_OK;
}

static brz_status swap(void *subject, Command *command) {
    Mouthful *mouthful = subject;
    Rigid *rigid = mouthful->rigid;
    Stage *stage = stage_of(rigid);
    Local *local = local_of(rigid);
    const Carved *carved = &mouthful->job.carved;
    if (!ARRAY_RESERVE(stage->context, &local->clearings, 1) ||
        !ARRAY_RESERVE(stage->context, &stage->rigids->watched, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    TRY(make_chips(mouthful));
    TRY(brz_bring_forth(mouthful->arena, rigid, &mouthful->offspring));
    TRY(brz_apply_carved(stage->context, &local->carving, carved));
    mouthful->is_taken = true;
    mouthful->biting->volume = carved->volume * local->carving.fill;
    command->index = carved->pieces.count;
    local->bites_taken++;
    if (carved->pieces.count > 0) {
        ARRAY_APPEND(&local->clearings, (Clearing){mouthful->biting->bite, stage->time});
    }
    if (carved->volume > 0) {
        stage->rigids->counters.demolitions++;
        announce(mouthful);
    }
    brz_throw_chips(rigid, &mouthful->offspring, mouthful->biting);
    brz_part_with(rigid, &mouthful->offspring, carved->bounds, command->cause);
    return BRZ_OK;
}

/* What the chunks that are about to be cut hold of other Rigids, and what holds them. */
static brz_status suspect_others(Mouthful *mouthful) {
    const Carved *carved = &mouthful->job.carved;
    bool has_any = false;
    TRY(carved->origins.count > 0 ? brz_has_neighbours(mouthful->rigid, carved->bounds, &has_any)
                                  : BRZ_OK);
    for (uint32_t i = 0; has_any && i < carved->origins.count; i++) {
        TRY(brz_suspect_neighbours(mouthful->arena,
                                   (Member){mouthful->rigid, carved->origins.items[i]},
                                   &mouthful->suspects));
    }
    return BRZ_OK;
}

static void suspect_own(Mouthful *mouthful) {
    const Carved *carved = &mouthful->job.carved;
    const Carving *carving = &local_of(mouthful->rigid)->carving;
    IndexArray slots = {0};
    for (uint32_t i = 0; i < carved->changes.count; i++) {
        const ChunkChange *change = &carved->changes.items[i];
        if (change->chunk && (change->is_bared || change->is_reshaped)) {
            SCRATCH_PUSH(mouthful->arena, &slots, change->slot);
        }
    }
    if (carving->shell_count > 1 && carved->volume > 0) {
        brz_find_chunks(mouthful->arena, carving, box_expand(carved->bounds, TOUCHING), &slots);
        brz_find_bridged(mouthful->arena, carving, carved->bounds, &slots);
    }
    for (uint32_t i = 0; i < slots.count; i++) {
        SCRATCH_PUSH(mouthful->arena, &mouthful->suspects.members,
                     (Member){mouthful->rigid, slots.items[i]});
    }
}

static brz_status cut(Mouthful *mouthful) {
    Rigid *rigid = mouthful->rigid;
    const Biting *biting = mouthful->biting;
    Local *local = local_of(rigid);
    Bite bite = biting->bite;
    bite.seed = (uint32_t)mix_seeds(brz_seed_of_rigid(rigid, SEED_PATTERN), local->bites_taken);

    mouthful->job =
        (CarveJob){.carving = &local->carving,
                   .bite = &bite,
                   .course = brick,
                   .look = brz_look_of_cuts(rigid),
                   .crumb_size = CRUMB * smaller(bite.piece_size, 0.25 * local->carving.size)};
    if (bite.shape == BITE_KERF) {
        mouthful->job.crumb_size = bite.end;
    }
    mouthful->material = brz_material_in(rigid, &local->carving, v3_widen(bite.origin));
    TRY(brz_carve(mouthful->arena->context, &mouthful->job));
    if (biting->command && biting->command->index != mouthful->job.carved.pieces.count) {
        return brz_refuse_command(
            stage_of(rigid), biting->command,
            "its hole has another number of pieces here; give both worlds the same mesh and def");
    }
    return biting->command ? BRZ_OK : suspect_others(mouthful);
}

static brz_status take_bite(Arena *arena, void *data) {
    Mouthful *mouthful = data;
    const Biting *biting = mouthful->biting;
    Rigid *rigid = mouthful->rigid;
    Stage *stage = stage_of(rigid);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, biting->cause);
    float numbers[MOST_NUMBERS];
    mouthful->arena = arena;
    TRY(cut(mouthful));
    if (biting->bite.shape == BITE_KERF && !biting->command &&
        mouthful->job.carved.changes.count == 0) {
        return BRZ_OK; /* it has missed */
    }
    TRY(brz_issue_command(stage, command_of_biting(rigid, biting, numbers), swap, mouthful));
    if (biting->yield) {
        brz_warn(stage,
                 brz_add_to_yield(stage, biting->yield, mouthful->offspring.bodies,
                                  mouthful->offspring.body_count),
                 subject);
    }
    if (biting->command) {
        return BRZ_OK; /* what falls comes in commands of its own */
    }
    if (brz_handle_find(stage->context, &brz_rigid_kind, subject.rigid.bits) && is_whole(rigid)) {
        suspect_own(mouthful);
    }
    return brz_check_support(arena, &mouthful->suspects);
}

brz_status brz_take_bite(Rigid *rigid, Biting *biting) {
    Stage *stage = stage_of(rigid);
    brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, biting->cause);
    bool was_carved = is_carved(rigid);
    if (!brz_is_sound_bite(&biting->bite)) {
        return BRZ_OK; /* it is too small for floats */
    }
    if (!biting->command && has_budget(&stage->budget)) {
        brz_fit_bite_to_budget(stage, &biting->bite);
    }
    TRY(brz_start_carving(rigid));
    Mouthful mouthful = {.rigid = rigid, .biting = biting};
    brz_begin_batch(stage->physics);
    brz_status status = brz_arena_run(&stage->context->scratch, take_bite, &mouthful);
    if (mouthful.is_taken) {
        brz_warn(stage, status, subject);
        ARRAY_FREE(stage->context, &mouthful.offspring.pieces);
    } else {
        brz_withdraw_offspring(rigid, &mouthful.offspring, was_carved);
    }
    brz_end_batch(stage->physics);
    brz_pay_for_bite(stage, &mouthful.job.carved);
    brz_free_carved(stage->context, &mouthful.job.carved);
    return mouthful.is_taken ? BRZ_OK : status;
}
