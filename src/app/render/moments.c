#include "app/render/moments.h"

#include "app/render/overlays.h"

#define DEFAULT_COUNT 6
#define CALM_INTERVAL 0.15 /* s */
#define LONE_DELAY 0.25    /* s after the action, for a single picture */
#define WIDENING 2.4       /* the power by which the intervals grow */
#define SLACK 1e-4         /* s, for the rounding of clocks */

brz_status brz_take_picture_frame(Gallery *gallery, const Dust *dust, const PictureOptions *options,
                                  Frame *frame) {
    TRY(brz_take_frame(gallery, frame));
    TRY(brz_add_overlays(gallery, options->overlays, frame));
    return options->hides_dust ? BRZ_OK : brz_add_dust(gallery->context, dust, frame);
}

brz_status brz_plan_moments(Moments *moments, Gallery *gallery, const FilmPlan *plan) {
    PictureOptions *options = &moments->options;
    double start = brz_world_time(gallery->subject.world);
    *options = plan->options;
    options->moment_count = options->moment_count ? options->moment_count : DEFAULT_COUNT;
    moments->end_time = plan->end_time;
    moments->last_time = start;
    moments->is_calm = !options->has_times;
    uint32_t last = options->moment_count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        double *time = &options->times[i];
        if (!options->has_times) {
            *time = last ? start + (plan->end_time - start) * i / last : plan->end_time;
        } else if (*time < start - SLACK || *time > plan->end_time + SLACK) {
            return FAIL(gallery->context, BRZ_ERROR_ARGUMENT,
                        "--at asks for %g s, but the run goes from %g to %g s", *time, start,
                        plan->end_time);
        }
    }
    return moments->is_calm
               ? brz_take_picture_frame(gallery, &moments->dust, options, &moments->calm)
               : BRZ_OK;
}

void brz_free_moments(Context *context, Moments *moments) {
    for (int i = 0; i < MAX_MOMENTS; i++) {
        brz_free_frame(context, &moments->frames[i]);
    }
    brz_free_frame(context, &moments->calm);
}

void brz_show_moments_event(Moments *moments, const Gallery *gallery, const brz_event *event) {
    brz_raise_dust(&moments->dust, gallery, event);
    switch (event->kind) {
    case BRZ_EVENT_DEMOLITION:
    case BRZ_EVENT_SLICE:
    case BRZ_EVENT_ACTIVATION:
    case BRZ_EVENT_EXPLOSION:
    case BRZ_EVENT_BOND_BROKEN:
    case BRZ_EVENT_GROUP_FREED:
    case BRZ_EVENT_VEHICLE_IMPACT:
    case BRZ_EVENT_DEATH:
        moments->has_action = true;
        break;
    default:
        break;
    }
}

static void deal_again(Moments *moments, double now, double step) {
    double *times = moments->options.times;
    uint32_t last = moments->options.moment_count - 1;
    if (last == 0) {
        times[0] = smaller(now + LONE_DELAY, moments->end_time);
        moments->taken = 0;
        return;
    }
    Frame first = moments->frames[0];
    moments->frames[0] = moments->calm;
    moments->calm = first;
    moments->taken = 1;
    for (uint32_t i = 1; i <= last; i++) {
        double time = now + (moments->end_time - now) * pow((double)i / last, WIDENING);
        times[i] = smaller(larger(time, now + (i - 1) * step), moments->end_time);
    }
}

brz_status brz_take_moments(Moments *moments, Gallery *gallery, bool is_over) {
    const PictureOptions *options = &moments->options;
    double now = brz_world_time(gallery->subject.world);
    double step = now - moments->last_time;
    moments->last_time = now;
    if (moments->is_calm && moments->has_action) {
        moments->is_calm = false;
        deal_again(moments, now, step);
    }
    if (moments->is_calm && now - moments->calm.time >= CALM_INTERVAL) {
        TRY(brz_take_picture_frame(gallery, &moments->dust, options, &moments->calm));
    }
    while (moments->taken < options->moment_count &&
           (is_over || options->times[moments->taken] <= now + step / 2 + SLACK)) {
        TRY(brz_take_picture_frame(gallery, &moments->dust, options,
                                   &moments->frames[moments->taken]));
        moments->taken++;
    }
    return BRZ_OK;
}
