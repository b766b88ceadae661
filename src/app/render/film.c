#include "app/render/animation.h"
#include "app/render/sheet.h"

struct Film {
    brz_world *own_world; /* lends its memory and error, so that the subject's stay untouched */
    Gallery gallery;
    Sheet *sheet; /* null if none is wanted */
    Moments moments;
    Tracks tracks;
};

static brz_status conclude(const Film *film, brz_status status, brz_error *error) {
    if (status != BRZ_OK) {
        *error = film->gallery.context->error;
    }
    return status;
}

static brz_status begin(Film *film, const FilmPlan *plan) {
    if (plan->wants_sheet) {
        TRY(brz_plan_moments(&film->moments, &film->gallery, plan));
        TRY(brz_open_sheet(film->gallery.context, &film->moments.options, &film->sheet));
        TRY(brz_take_moments(&film->moments, &film->gallery, false));
    }
    return plan->wants_animation ? brz_record_tracks(&film->tracks, &film->gallery, false) : BRZ_OK;
}

brz_status brz_film_start(const Subject *subject, const FilmPlan *plan, Film **film,
                          brz_error *error) {
    brz_world *own_world = NULL;
    TRY(brz_world_create(NULL, &own_world, error));
    Context *context = context_of(own_world);
    Film *made = NEW(context, Film);
    if (!made) {
        *error = context->error;
        brz_world_destroy(own_world);
        return BRZ_ERROR_MEMORY;
    }
    made->own_world = own_world;
    made->gallery = brz_open_gallery(context, subject, &plan->options);
    brz_status status = conclude(made, begin(made, plan), error);
    if (status != BRZ_OK) {
        brz_film_destroy(made);
        return status;
    }
    *film = made;
    return BRZ_OK;
}

void brz_film_note_event(Film *film, const brz_event *event) {
    if (film->sheet) {
        brz_show_moments_event(&film->moments, &film->gallery, event);
    }
}

brz_status brz_film_note_step(Film *film, brz_error *error) {
    if (film->sheet) {
        TRY(conclude(film, brz_take_moments(&film->moments, &film->gallery, false), error));
    }
    if (film->tracks.has_begun) {
        TRY(conclude(film, brz_record_tracks(&film->tracks, &film->gallery, false), error));
    }
    return BRZ_OK;
}

static brz_status write_png(Film *film, const char *path) {
    if (!film->sheet) {
        return FAIL(film->gallery.context, BRZ_ERROR_STATE, "the film's plan has no sheet");
    }
    TRY(brz_take_moments(&film->moments, &film->gallery, true));
    return brz_write_sheet(film->sheet, &film->gallery, &film->moments, path);
}

static brz_status write_glb(Film *film, const char *path) {
    if (!film->tracks.has_begun) {
        return FAIL(film->gallery.context, BRZ_ERROR_STATE, "the film's plan has no animation");
    }
    TRY(brz_record_tracks(&film->tracks, &film->gallery, true));
    return brz_write_animation(&film->gallery, &film->tracks, path);
}

brz_status brz_film_write_png(Film *film, const char *path, brz_error *error) {
    return conclude(film, write_png(film, path), error);
}

brz_status brz_film_write_glb(Film *film, const char *path, brz_error *error) {
    return conclude(film, write_glb(film, path), error);
}

void brz_film_destroy(Film *film) {
    if (!film) {
        return;
    }
    brz_world *own_world = film->own_world;
    Context *context = context_of(own_world);
    brz_close_sheet(film->sheet);
    brz_free_moments(context, &film->moments);
    brz_free_tracks(context, &film->tracks);
    brz_close_gallery(&film->gallery);
    brz_free(context, film);
    brz_world_destroy(own_world);
}
