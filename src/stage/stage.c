#include "stage/stage.h"

#include "base/random.h"

/* Keyed and counted ids descend from different seeds, so key 3 is not the third thing made. */
enum { KEYED = 1, COUNTED = 2 };

uint64_t brz_take_id(Stage *stage, uint64_t key) {
    return key != 0 ? mix_seeds(KEYED, key) : mix_seeds(COUNTED, stage->ids_taken++);
}

void brz_emit(Stage *stage, brz_event event) {
    event.step = stage->step;
    event.time = stage->time;
    brz_queue_event(stage->context, &stage->events, &event);
}

void brz_warn(Stage *stage, brz_status status, brz_event event) {
    if (status != BRZ_OK && status != NOT_OURS_TO_DECIDE) {
        event.kind = BRZ_EVENT_WARNING;
        event.index = status;
        event.name = stage->context->error.message;
        brz_emit(stage, event);
    }
}

brz_cause brz_cause_of_hit(const Hit *hit) {
    static const brz_cause causes[] = {
        [HIT_CALL] = BRZ_CAUSE_CALL,           [HIT_GUN] = BRZ_CAUSE_GUN,
        [HIT_BOMB] = BRZ_CAUSE_BOMB,           [HIT_BLADE] = BRZ_CAUSE_BLADE,
        [HIT_ACTIVATOR] = BRZ_CAUSE_ACTIVATOR,
    };
    return causes[hit->kind];
}
