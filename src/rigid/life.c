#include "rigid/life.h"

#include "base/sort.h"
#include "rigid/rigids.h"
#include "rigid/save.h"

brz_status brz_begin_life(Stage *stage, Life life) {
    Lives *lives = &stage->rigids->lives;
    life.start = life.start < 0 ? lives->clock : life.start;
    if (!ARRAY_PUSH(stage->context, &lives->list, life)) {
        return BRZ_ERROR_MEMORY;
    }
    brz_call_off_life(stage, life.slot);
    *life.slot = lives->list.count;
    return BRZ_OK;
}

/* Leaves a gap, since the list may be in the middle of a pass. */
void brz_call_off_life(Stage *stage, uint32_t *slot) {
    if (*slot != 0) {
        stage->rigids->lives.list.items[*slot - 1].piece = NULL;
        *slot = 0;
    }
}

static brz_status end_those_due(Arena *arena, void *data) {
    Stage *stage = data;
    Lives *lives = &stage->rigids->lives;
    ARRAY(Keyed) due = {0};
    for (uint32_t i = 0; i < lives->list.count; i++) {
        Life *life = &lives->list.items[i];
        if (life->piece && life->rules->is_paused && life->rules->is_paused(life->piece)) {
            life->start += stage->time_step;
        } else if (life->piece && stage->time - life->start >=
                                      life->span - life->rules->leeway * stage->time_step) {
            SCRATCH_PUSH(arena, &due, (Keyed){life->rules->id(life->piece), i});
        }
    }
    brz_sort_keyed(arena, due.items, due.count);
    for (uint32_t i = 0; i < due.count; i++) {
        Life life = lives->list.items[due.items[i].item];
        if (life.piece) {
            (void)life.rules->end(life.piece);
        }
    }
    return BRZ_OK;
}

void brz_age_lives(Stage *stage) {
    Lives *lives = &stage->rigids->lives;
    if (lives->list.count > 0) {
        (void)brz_arena_run(&stage->context->scratch, end_those_due, stage);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lives->list.count; i++) {
        if (lives->list.items[i].piece) {
            lives->list.items[kept] = lives->list.items[i];
            *lives->list.items[kept].slot = kept + 1;
            kept++;
        }
    }
    lives->list.count = kept;
    lives->clock = stage->time;
}

/* Until the load has read them all, the list is in the archive's arena. */
void brz_archive_loaded_life(Archive *archive, Life life) {
    Lives *lives = &archive->stage->saved.rigids->lives;
    SCRATCH_PUSH(&archive->arena, &lives->list, life);
    *life.slot = lives->list.count;
}

void brz_archive_time_left(Archive *archive, const LifeRules *rules, void *piece, uint32_t *slot) {
    const Stage *saved = &archive->stage->saved;
    const Life *life = *slot != 0 ? &saved->rigids->lives.list.items[*slot - 1] : NULL;
    double left = life ? larger(life->span - (saved->time - life->start), TINY) : 0;
    ARCHIVE_NUMBER(archive, left);
    if (is_loading(archive) && rules && left > 0) {
        brz_archive_loaded_life(archive, (Life){rules, piece, slot, saved->time, left});
    }
}

void brz_finish_archived_lives(Archive *archive) {
    Lives *lives = &archive->stage->saved.rigids->lives;
    const Life *read = lives->list.items;
    if (is_loading(archive)) {
        lives->clock = archive->stage->saved.time;
        lives->list.capacity = lives->list.count;
    }
    if (is_loading(archive) && read) {
        memcpy(ARCHIVE_PLACE(archive, lives->list.items, lives->list.count), read,
               lives->list.count * sizeof *read);
    }
}
