/* Chooses the moments of a sheet while the run goes on, and keeps a frame of each.
 *
 * They start out evenly spread. When something first happens they are dealt again: one just
 * before it, and the rest at widening intervals after, since most of a break is over quickly. */
#ifndef BRZ_APP_RENDER_MOMENTS_H
#define BRZ_APP_RENDER_MOMENTS_H

#include "app/render/dust.h"

typedef struct Moments {
    PictureOptions options; /* with the count and the times filled in */
    double end_time, last_time;
    Frame frames[MAX_MOMENTS];
    uint32_t taken;
    Frame calm; /* a recent frame, until something happens */
    bool is_calm, has_action;
    Dust dust;
} Moments;

brz_status brz_plan_moments(Moments *moments, Gallery *gallery, const FilmPlan *plan);
void brz_free_moments(Context *context, Moments *moments);

void brz_show_moments_event(Moments *moments, const Gallery *gallery, const brz_event *event);
/* Takes those that are due. If the run is over, the present stands for any that remain. */
brz_status brz_take_moments(Moments *moments, Gallery *gallery, bool is_over);

/* A frame with the dust and the overlays that the options ask for. */
brz_status brz_take_picture_frame(Gallery *gallery, const Dust *dust, const PictureOptions *options,
                                  Frame *frame);

#endif
