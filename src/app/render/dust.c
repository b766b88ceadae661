#include "app/render/dust.h"

#include "base/random.h"

#include <brisance/rigid.h>

#include <string.h>

#define LIFE 1.6    /* s */
#define SLOWING 4.0 /* a second */
#define OPACITY 0.3 /* at a young puff's centre */
#define FLAMES 12
#define FLAME_SIZE 0.14 /* of the explosion's range */
#define FLAME_LIFE 0.3  /* s, after which it is smoke */
#define MOST_AN_EFFECT 64U
#define PUFF_ENERGY 1e5 /* J of an impact that raises a puff of 1 m */
#define LONE_RADIUS 0.1 /* m, for an effect whose points give no size */

static Mote *add_mote(Dust *dust, const Gallery *gallery, double time, Vec3 point, Vec3 push,
                      double radius) {
    Random random = random_from(dust->raised);
    Vec3 travel = v3_add(random_direction(&random), quat_rotate(gallery->upright, push));
    travel = v3_scale(travel, radius * random_between(&random, 0.5, 2.5));
    radius *= random_between(&random, 0.6, 1.2);
    Mote *mote = &dust->motes[dust->raised++ % MAX_MOTES];
    *mote = (Mote){quat_rotate(gallery->upright, point), travel, time, (float)radius,
                   (float)random_unit(&random),          false};
    return mote;
}

static void raise_effect(Dust *dust, const Gallery *gallery, const brz_event *event) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < event->point_count; i++) {
        bounds = box_include(bounds, event->points[i]);
    }
    uint32_t count = event->point_count < MOST_AN_EFFECT ? event->point_count : MOST_AN_EFFECT;
    double size = v3_length(box_extent(bounds));
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = event->points[(size_t)i * event->point_count / count];
        add_mote(dust, gallery, event->time, point, v3_normalize(v3_sub(point, event->point)),
                 size > 0 ? 0.35 * size / cbrt(count) : LONE_RADIUS);
    }
}

/* A burst on both sides of the point of impact, as large as the pieces are. */
static void raise_burst(Dust *dust, const Gallery *gallery, const brz_event *event) {
    double volume = 0;
    for (uint32_t i = 0; i < event->piece_count; i++) {
        brz_rigid_state piece;
        if (brz_rigid_get_state(gallery->subject.world, event->pieces[i], &piece) == BRZ_OK) {
            volume += piece.volume;
        }
    }
    uint32_t count = event->piece_count < 60 ? 4 + event->piece_count / 3 : 24;
    for (uint32_t i = 0; i < count && volume > 0; i++) {
        Vec3 push = v3_scale(event->normal, i % 3 ? 2.0 : -1.0);
        add_mote(dust, gallery, event->time, event->point, push, 0.26 * cbrt(volume));
    }
}

void brz_raise_dust(Dust *dust, const Gallery *gallery, const brz_event *event) {
    if (event->kind == BRZ_EVENT_EFFECT) {
        raise_effect(dust, gallery, event);
    } else if (event->kind == BRZ_EVENT_EXPLOSION) {
        for (int i = 0; i < FLAMES && event->strength > 0; i++) {
            add_mote(dust, gallery, event->time, event->point, v3(0, 0, 0),
                     FLAME_SIZE * event->strength)
                ->is_flame = true;
        }
    } else if (event->kind == BRZ_EVENT_IMPACT && !strstr(event->name, "glass")) {
        add_mote(dust, gallery, event->time, event->point, event->normal,
                 cbrt(event->strength / PUFF_ENERGY));
    } else if (event->kind == BRZ_EVENT_DEMOLITION && !strstr(event->name, "glass")) {
        raise_burst(dust, gallery, event);
    }
}

brz_status brz_add_dust(Context *context, const Dust *dust, Frame *frame) {
    for (uint64_t i = 0; i < dust->raised && i < MAX_MOTES; i++) {
        const Mote *mote = &dust->motes[i];
        double age = frame->time - mote->birth;
        if (age < 0 || age >= LIFE) {
            continue;
        }
        double progress = 1 - exp(-SLOWING * age);
        double left = 1 - age / LIFE;
        double heat = mote->is_flame ? larger(1 - age / FLAME_LIFE, 0) : 0;
        Puff puff = {v3_add_scaled(mote->origin, mote->travel, progress),
                     (float)(mote->radius * (0.5 + progress + 0.5 * age)),
                     (float)(OPACITY * (left * left + heat)), (float)heat, mote->seed};
        if (!ARRAY_PUSH(context, &frame->puffs, puff)) {
            return BRZ_ERROR_MEMORY;
        }
    }
    return BRZ_OK;
}
