/* One run of a scene: declare it, start it, step it, end it.
 *
 * What a scene does wrong, and running out of memory, jump back to the innermost
 * brz_guard_scene(). The run then has a fault, and takes no more steps. */
#ifndef BRZ_APP_SCENE_RUNNER_H
#define BRZ_APP_SCENE_RUNNER_H

#include "app/render/render.h"
#include "app/scene/catalog.h"
#include "app/scene/model_file.h"
#include "app/scene/state_hash.h"
#include "app/scene/workers.h"
#include "base/array.h"
#include "base/random.h"

#include <brisance/event.h>

#include <string.h>

#define DEFAULT_HZ 60
#define HIGHEST_HZ 10000
#define LONGEST_RUN 86400 /* s */
#define EVENT_KINDS 64    /* every brz_event_kind is below this */

typedef struct RunPlan {
    SceneProgram program;
    Words settings;     /* each KEY=VALUE; the last for a key counts */
    ModelOptions model; /* for the models that the scene loads */
    uint64_t seed;
    uint32_t hz;
    uint32_t workers;
    double seconds; /* from where the run starts; counts if has_seconds */
    bool has_seconds;
    bool allows_unknown_settings; /* they were given for several scenes at once */
    bool is_interactive;
} RunPlan;

typedef enum Phase { PHASE_DECLARING, PHASE_STARTING, PHASE_RUNNING } Phase;
typedef enum Fault { FAULT_NONE, FAULT_BAD_INPUT, FAULT_ERROR } Fault;

typedef enum CueKind { CUE_START, CUE_AT, CUE_BEFORE, CUE_AFTER, CUE_EVENT, CUE_CHECK } CueKind;

/* A callback, and when it is due. */
typedef struct Cue {
    CueKind kind;
    const char *name;               /* of a check */
    uint64_t first_step, last_step; /* a check's span; an action's moment is last_step */
    uint32_t event_kind;
    brz_scene_fn *action;
    brz_scene_event_fn *reaction;
    void *user;
    bool is_done;
} Cue;

typedef struct Setting {
    const char *name, *help;
    const char *text; /* null for a number */
    double number, low, high;
} Setting;

typedef struct Metric {
    const char *name;
    double value, tolerance;
    bool is_fresh; /* it changed in the last step */
} Metric;

/* An expectation that failed, as it was the first time. */
typedef struct Failure {
    const char *check; /* or null */
    const char *name, *relation, *file;
    int line;
    double actual, wanted, tolerance, time;
    uint64_t count;
} Failure;

struct brz_scene {
    RunPlan plan;
    Context context; /* context.scratch lasts as long as the run */
    Phase phase;
    Fault fault;
    char message[1024]; /* of the fault */

    const char *summary;
    double duration;
    ARRAY(Setting) settings;
    ARRAY(Cue) cues;
    ARRAY(Appearance) looks; /* by material id; those of models own their looks */
    SourceNodes sources;
    bool has_loaded_model;
    uint64_t held_keys;
    Viewpoint viewpoint;
    Random random;

    Workers *workers;
    brz_world *world, *companion;
    brz_world *current; /* one of the two */
    brz_dvec3 companion_offset;
    uint64_t step, first_step, last_step; /* counted from the scene's time 0 */
    EventSink *sink;
    void *sink_data;

    StateHash hash;
    uint64_t event_counts[EVENT_KINDS]; /* entry 0 is the sum */
    uint32_t fresh_events[EVENT_KINDS]; /* those of the last step */
    uint64_t live_pieces;
    ARRAY(float) step_times; /* ms */
    ARRAY(Metric) metrics;
    ARRAY(Failure) failures;
    uint64_t passed_count, failed_count;
    const char *running_check;
};

/* Runs BRZ_SCENE. The result may have a fault; it is null only for want of memory. */
brz_scene *brz_declare_scene(const RunPlan *plan);
/* Makes the world and builds the scene. False on a fault, as are the next two. */
bool brz_start_scene(brz_scene *scene);
/* Takes a started scene to the moment of a snapshot: earlier actions are dropped, and checks that
 * look further back will be skipped. `name` is for messages. */
bool brz_resume_scene(brz_scene *scene, const char *name, const void *snapshot, size_t size);
/* `sink`, which may be null, is handed each event before the scene is. */
bool brz_step_scene(brz_scene *scene, EventSink *sink, void *sink_data);
/* EXIT_DONE if it has no fault. `scene` may be null. */
Exit brz_complain_of_scene(const Invocation *invocation, const brz_scene *scene);
/* Safe on null. */
void brz_end_scene(brz_scene *scene);

static inline bool scene_is_over(const brz_scene *scene) {
    return scene->fault != FAULT_NONE || scene->step >= scene->last_step;
}

static inline bool scene_has_passed(const brz_scene *scene) {
    return scene->fault == FAULT_NONE && scene->failed_count == 0;
}

static inline double scene_progress(const brz_scene *scene) {
    return (double)(scene->step - scene->first_step) /
           larger((double)(scene->last_step - scene->first_step), 1);
}

/* Null for a number that is no kind of event. */
static inline const char *event_name(uint32_t kind) {
    const char *name = brz_event_kind_name((brz_event_kind)kind);
    return strcmp(name, "unknown") == 0 ? NULL : name;
}

/* The step that ends nearest to `time`. */
static inline uint64_t scene_step_at(const brz_scene *scene, double time) {
    return (uint64_t)(time * scene->plan.hz + 0.5);
}

/* What the renderer needs. Valid until the scene ends. */
Subject brz_scene_subject(brz_scene *scene);
void brz_hold_key(brz_scene *scene, const char *name, bool is_down);

/* For the files that implement scene.h. */
bool brz_guard_scene(brz_scene *scene, brz_scene_fn *job, void *data);
_Noreturn void brz_halt_scene(brz_scene *scene, const char *format, ...) PRINTF_LIKE(2);
/* Halts with the current world's message unless `status` is BRZ_OK. */
void brz_insist(brz_scene *scene, const char *call, brz_status status);
/* Halts unless low <= value <= high. */
void brz_insist_on_range(brz_scene *scene, const char *what, double value, double low, double high);
/* A lasting copy of a name that JSON and CSV can hold. */
const char *brz_keep_name(brz_scene *scene, const char *what, const char *name);
void brz_check_given_settings(brz_scene *scene);
void brz_add_standard_looks(brz_scene *scene);
void brz_free_scene_looks(brz_scene *scene);

#endif
