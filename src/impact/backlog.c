#include "impact/backlog.h"

#include "physics/save.h"

#include <string.h>

brz_status brz_order_blast(Stage *stage, const Blast *blast) {
    if (stage->waiting_blasts.count == 0 && work_left(&stage->budget) > 0) {
        return brz_set_off_blast(stage, blast);
    }
    return ARRAY_PUSH(stage->context, &stage->waiting_blasts, *blast) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

/* The first always goes off. One may add more, as a barrel does. */
void brz_set_off_waiting_blasts(Stage *stage) {
    uint32_t done = 0;
    for (uint32_t count = stage->waiting_blasts.count;
         done < count && (done == 0 || work_left(&stage->budget) > 0); done++) {
        Blast blast = stage->waiting_blasts.items[done];
        brz_warn(stage, brz_set_off_blast(stage, &blast), (brz_event){.source = blast.source});
    }
    if (done > 0) {
        stage->waiting_blasts.count -= done;
        memmove(stage->waiting_blasts.items, stage->waiting_blasts.items + done,
                stage->waiting_blasts.count * sizeof(Blast));
        put_off_work(&stage->budget, stage->waiting_blasts.count);
    }
}

void brz_archive_blast(Archive *archive, Blast *blast) {
    brz_archive_handle(archive, &blast->source);
    ARCHIVE_U64(archive, blast->seed);
    ARCHIVE_VECTOR(archive, blast->origin);
    ARCHIVE_REAL(archive, blast->inner_radius, 0, HUGE_VALUE);
    ARCHIVE_REAL(archive, blast->radius, 0, HUGE_VALUE);
    ARCHIVE_UINT(archive, blast->falloff, FALLOFF_QUADRATIC);
    ARCHIVE_AMOUNT(archive, blast->damage);
    ARCHIVE_AMOUNT(archive, blast->impulse);
    ARCHIVE_REAL(archive, blast->variation, 0, 1);
    ARCHIVE_REAL(archive, blast->spin, 0, HUGE_VALUE);
    ARCHIVE_REAL(archive, blast->max_speed, 0, INFINITY);
    ARCHIVE_U32(archive, blast->mask);
    ARCHIVE_BOOL(archive, blast->is_shielded);
    ARCHIVE_BOOL(archive, blast->activates);
}

void brz_archive_hit(Archive *archive, Hit *hit) {
    ARCHIVE_UINT(archive, hit->kind, HIT_ACTIVATOR);
    brz_archive_handle(archive, &hit->source);
    ARCHIVE_VECTOR(archive, hit->point);
    ARCHIVE_VECTOR(archive, hit->direction);
    ARCHIVE_AMOUNT(archive, hit->damage);
    ARCHIVE_AMOUNT(archive, hit->impulse);
    ARCHIVE_VECTOR(archive, hit->origin);
    ARCHIVE_AMOUNT(archive, hit->radius);
    ARCHIVE_UINT(archive, hit->falloff, FALLOFF_QUADRATIC);
    ARCHIVE_BOOL(archive, hit->activates);
    ARCHIVE_BOOL(archive, hit->slices);
    brz_archive_velocity(archive, &hit->velocity);
}

void brz_archive_waiting_blasts(Archive *archive, Stage *stage) {
    ARCHIVE_ARRAY(archive, &stage->waiting_blasts, 14);
    for (uint32_t i = 0; i < stage->waiting_blasts.count; i++) {
        brz_archive_blast(archive, &stage->waiting_blasts.items[i]);
    }
}
