/* Pictures of a run: a sheet of moments, an animated glTF, and a window.
 *
 * All three only read the world, so they cannot change a simulation (a click in the window fires a
 * gun, which is meant to). A call that fails leaves its message in `error`. */
#ifndef BRZ_APP_RENDER_H
#define BRZ_APP_RENDER_H

#include "app/render/sources.h"

#include <brisance/event.h>

#include <stdbool.h>

/* How the faces of one render material are drawn. */
typedef struct Appearance {
    float color[4];  /* sRGB from 0 to 1, and opacity: under 1 is drawn as glass */
    float roughness; /* 0 (polished) to 1 */
    float metallic;  /* 0 to 1 */
    /* For a model's material, these replace the rest: its look, and that of its cut faces. */
    const ModelLook *surface, *inner;
} Appearance;

typedef struct Viewpoint {
    bool is_set; /* otherwise the camera frames what happens */
    brz_dvec3 eye, target;
    double field_of_view; /* vertical, radians; 0 for the default */
} Viewpoint;

/* What is pictured. The callbacks may be null, and are only called from within the calls below. */
typedef struct Subject {
    brz_world *world;
    const char *name;
    brz_dvec3 up; /* against gravity, of any length; zero stands for +Y */
    Viewpoint viewpoint;
    const SourceNodes *sources; /* or null */
    void *user;
    /* False if the material has no look, and it then gets a plain colour. Looks are copied. */
    bool (*find_appearance)(void *user, uint32_t material, Appearance *appearance);
    /* A second world to draw beside the first, moved by *offset, or null. */
    brz_world *(*companion)(void *user, brz_dvec3 *offset);
} Subject;

typedef enum Overlay {
    OVERLAY_COLLIDERS = 1,
    OVERLAY_CONTACTS = 2,
    OVERLAY_BONDS = 4,
    OVERLAY_ANCHORS = 8,
    OVERLAY_LOAD = 16
} Overlay;

#define MAX_MOMENTS 64

/* Zeroed options are the defaults. */
typedef struct PictureOptions {
    uint32_t width, height; /* of the whole sheet or window, in pixels */
    uint32_t moment_count;
    bool has_times; /* otherwise the moments are chosen from what happens */
    double times[MAX_MOMENTS];
    uint32_t overlays;
    bool hides_labels, hides_dust;
    Viewpoint viewpoint; /* replaces the subject's */
} PictureOptions;

/* The lines of --help for the flags that brz_read_picture_flag() takes. */
extern const char brz_picture_flags_help[];

/* Whether `flag` (such as "--size") is a picture flag. Each takes one value. */
bool brz_is_picture_flag(const char *flag);
brz_status brz_read_picture_flag(PictureOptions *options, const char *flag, const char *value,
                                 brz_error *error);

/* Watches a run, and makes files of it afterwards. */
typedef struct Film Film;

typedef struct FilmPlan {
    bool wants_sheet, wants_animation;
    double end_time; /* the world's time at which the run will stop, s */
    PictureOptions options;
} FilmPlan;

/* Call it once the scene is set up. Fails at once if a sheet is wanted and cannot be drawn. */
brz_status brz_film_start(const Subject *subject, const FilmPlan *plan, Film **film,
                          brz_error *error);
/* Give it each event of a step, and then call brz_film_note_step(). */
void brz_film_note_event(Film *film, const brz_event *event);
brz_status brz_film_note_step(Film *film, brz_error *error);
/* Each file is written whole or not at all. The world must still exist. */
brz_status brz_film_write_png(Film *film, const char *path, brz_error *error);
brz_status brz_film_write_glb(Film *film, const char *path, brz_error *error);
/* Safe on null. Call it before the world is destroyed. */
void brz_film_destroy(Film *film);

typedef void EventSink(void *sink_data, const brz_event *event);

/* How the window drives a scene. */
typedef struct Player {
    void *user;
    double step_time; /* s */
    /* Sets the scene up afresh, ending the previous run if there is one. */
    brz_status (*restart)(void *user, Subject *subject, brz_error *error);
    /* Takes one step, and hands each of its events to `sink`. */
    brz_status (*step)(void *user, EventSink *sink, void *sink_data, brz_error *error);
    /* Optional. A key that the window does not use itself went down or up. Its name is a lower-case
     * letter, a digit, "up", "down", "left", "right", "space", "enter" or "shift". */
    void (*key)(void *user, const char *name, bool is_down);
} Player;

/* Opens the window, and returns when it is closed. The caller ends the last run. */
brz_status brz_view(const Player *player, const PictureOptions *options, brz_error *error);

#endif
