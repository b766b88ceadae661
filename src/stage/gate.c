#include "stage/gate.h"

enum {
    /* A follower may come to it first, by a call or by a step of its own. */
    ANYWHERE = 1 << 0,
    /* When memory runs out it may be half done, which no record can tell. That leaves a gap. */
    MAY_STOP_HALFWAY = 1 << 1
};

static const uint8_t traits[UINT8_MAX + 1] = {
    [COMMAND_INITIALIZATION] = ANYWHERE,
    [COMMAND_DESTRUCTION] = ANYWHERE,
    [COMMAND_BONDS] = ANYWHERE,
    [COMMAND_SETTLING] = ANYWHERE | MAY_STOP_HALFWAY,
    [COMMAND_RIGID_RESET] = MAY_STOP_HALFWAY,
    [COMMAND_STRUCTURE_RESET] = MAY_STOP_HALFWAY,
    [COMMAND_DENT] = MAY_STOP_HALFWAY,
    [COMMAND_SCATTERING] = MAY_STOP_HALFWAY,
    [COMMAND_REPAIR_START] = MAY_STOP_HALFWAY,
    [COMMAND_REPAIR_END] = MAY_STOP_HALFWAY,
    [COMMAND_PART_DENT] = MAY_STOP_HALFWAY,
    [COMMAND_PART_REPAIR] = MAY_STOP_HALFWAY,
};

brz_status brz_issue_command(Stage *stage, Command command, CommandFn *apply, void *subject) {
    Gate *gate = &stage->gate;
    if (gate->is_follower && gate->depth == 0 && !(traits[command.kind] & ANYWHERE)) {
        return NOT_OURS_TO_DECIDE;
    }
    gate->depth++;
    brz_status status = apply(subject, &command);
    gate->depth--;
    bool is_half_done = status == BRZ_ERROR_MEMORY && traits[command.kind] & MAY_STOP_HALFWAY;
    if (gate->record && gate->depth == 0 && (status == BRZ_OK || is_half_done)) {
        gate->record(stage, is_half_done ? NULL : &command);
    }
    return status;
}

brz_status brz_obey(Stage *stage, brz_status (*work)(void *data), void *data) {
    stage->gate.depth++;
    brz_status status = work(data);
    stage->gate.depth--;
    return status;
}

brz_status brz_refuse_command(Stage *stage, const Command *command, const char *reason) {
    return FAIL(stage->context, BRZ_ERROR_MISMATCH,
                "record %llu, of kind %u about %016llx, does not fit this world: %s",
                (unsigned long long)stage->next_record, (unsigned)command->kind,
                (unsigned long long)command->id, reason);
}
