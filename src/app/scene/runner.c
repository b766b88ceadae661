/* The order of a step: timed actions, each-step actions, physics, events, watchers, checks. */
#include "app/scene/runner.h"

#include "app/command/progress.h"

#include <brisance/bullet.h>
#include <brisance/snapshot.h>
#include <brisance/visual.h>
#include <brisance/world.h>

#include <stdlib.h>

enum { MOST_WARNINGS = 10 };
static const double default_duration = 5;
/* Of the runner's own metrics. Rubble is chaotic, so another build's counts may be this far off. */
static const double count_tolerance = 0.25;

static void declare(brz_scene *scene, void *data) {
    (void)data;
    brz_add_standard_looks(scene);
    scene->plan.program.entry(scene);
    brz_check_given_settings(scene);
}

brz_scene *brz_declare_scene(const RunPlan *plan) {
    brz_scene *scene = calloc(1, sizeof *scene);
    if (scene) {
        scene->plan = *plan;
        scene->summary = "";
        scene->duration = default_duration;
        scene->random = random_from(plan->seed);
        brz_context_init(&scene->context);
        brz_guard_scene(scene, declare, NULL);
    }
    return scene;
}

static bool is_due(const brz_scene *scene, const Cue *cue) {
    if (cue->kind == CUE_CHECK) {
        return cue->last_step == scene->step && cue->first_step >= scene->first_step;
    }
    return cue->kind != CUE_AT || cue->last_step <= scene->step;
}

/* A callback may add cues, which moves the list. */
static void run_cues(brz_scene *scene, CueKind kind) {
    for (uint32_t i = 0; i < scene->cues.count && scene->fault == FAULT_NONE; i++) {
        Cue cue = scene->cues.items[i];
        if (cue.kind == kind && !cue.is_done && is_due(scene, &cue)) {
            scene->cues.items[i].is_done = kind != CUE_BEFORE && kind != CUE_AFTER;
            scene->running_check = cue.name;
            cue.action(scene, cue.user);
            scene->running_check = NULL;
        }
    }
}

static void react(brz_scene *scene, void *data) {
    const brz_event *event = data;
    for (uint32_t i = 0; i < scene->cues.count; i++) {
        Cue cue = scene->cues.items[i];
        if (cue.kind == CUE_EVENT && (cue.event_kind == 0 || cue.event_kind == event->kind)) {
            cue.reaction(scene, event, cue.user);
        }
    }
}

static void pass_on_warning(const brz_scene *scene, const brz_event *event) {
    const char *name = scene->plan.program.name;
    if (event->kind == BRZ_EVENT_OVERFLOW) {
        brz_print_warning("%s at %.3f s: %u events were lost", name, event->time, event->index);
    } else if (event->kind == BRZ_EVENT_WARNING &&
               scene->event_counts[BRZ_EVENT_WARNING] <= MOST_WARNINGS) {
        brz_print_warning("%s at %.3f s: %s", name, event->time, event->name);
    }
}

static void receive_event(brz_world *world, const brz_event *event, void *user) {
    (void)world;
    brz_scene *scene = user;
    scene->event_counts[0]++;
    scene->fresh_events[0]++;
    if (event->kind < EVENT_KINDS) {
        scene->event_counts[event->kind]++;
        scene->fresh_events[event->kind]++;
    }
    brz_hash_event(&scene->hash, event);
    pass_on_warning(scene, event);
    if (scene->sink) {
        scene->sink(scene->sink_data, event);
    }
    /* A guard of its own, so that a fault does not jump out of the library's dispatch. */
    brz_guard_scene(scene, react, (void *)event);
}

static void measure(brz_scene *scene) {
    brz_counters counters;
    brz_insist(scene, "counters", brz_world_get_counters(scene->world, &counters));
    scene->live_pieces = counters.live_pieces;
    double made = (double)counters.pieces_made;
    double visuals = brz_world_visual_count(scene->world);
    brz_scene_metric(scene, "pieces_made", made, floor(count_tolerance * made));
    brz_scene_metric(scene, "visuals", visuals, floor(count_tolerance * visuals));
    brz_insist(scene, "hash", brz_hash_world(&scene->hash, &scene->context.scratch, scene->world));
}

static void observe(brz_scene *scene) {
    brz_world_dispatch_events(scene->world);
    if (scene->companion) {
        brz_world_dispatch_events(scene->companion);
    }
    run_cues(scene, CUE_AFTER);
    run_cues(scene, CUE_CHECK);
    measure(scene);
}

static brz_world *new_world(brz_scene *scene) {
    brz_world_def def = brz_world_def_default();
    if (scene->workers) {
        def.workers = scene->plan.workers;
        def.parallel_for = brz_share_among_workers;
        def.parallel_for_user = scene->workers;
    }
    brz_world *world = NULL;
    brz_error error;
    if (brz_bullet_world_create(&def, &world, &error) != BRZ_OK) {
        brz_halt_scene(scene, "%s", error.message);
    }
    return world;
}

static void begin_span(brz_scene *scene, uint64_t step) {
    const RunPlan *plan = &scene->plan;
    scene->step = step;
    scene->first_step = step;
    scene->last_step = plan->has_seconds ? step + scene_step_at(scene, plan->seconds)
                                         : scene_step_at(scene, scene->duration);
    scene->last_step = scene->last_step > step ? scene->last_step : step;
}

static void start(brz_scene *scene, void *data) {
    (void)data;
    scene->phase = PHASE_STARTING;
    begin_span(scene, 0);
    if (scene->plan.workers > 1) {
        scene->workers = brz_start_workers(scene->plan.workers);
        if (!scene->workers) {
            brz_halt_scene(scene, "out of memory");
        }
    }
    scene->world = new_world(scene);
    scene->current = scene->world;
    brz_subscription_def subscription = brz_subscription_def_default();
    subscription.callback = receive_event;
    subscription.user = scene;
    brz_insist(scene, "events", brz_subscription_create(scene->world, &subscription, NULL));
    run_cues(scene, CUE_START);
    ModelOptions options = scene->plan.model;
    if ((options.has_up || options.scale > 0) && !scene->has_loaded_model &&
        !scene->plan.allows_unknown_settings) {
        brz_scene_reject(scene, "--up and --scale are for a model file, and the scene loaded none");
    }
    observe(scene);
    scene->phase = PHASE_RUNNING;
}

bool brz_start_scene(brz_scene *scene) {
    return brz_guard_scene(scene, start, NULL);
}

typedef struct Snapshot {
    const char *name;
    const void *bytes;
    size_t size;
} Snapshot;

static void resume(brz_scene *scene, void *data) {
    const Snapshot *snapshot = data;
    if (brz_world_load(scene->world, snapshot->bytes, snapshot->size) != BRZ_OK) {
        brz_scene_reject(scene, "%s: %s", snapshot->name, brz_world_error(scene->world));
    }
    double time = brz_world_time(scene->world);
    if (time > LONGEST_RUN) {
        brz_scene_reject(scene, "%s was saved at %g s, and a scene lasts %d s at most",
                         snapshot->name, time, LONGEST_RUN);
    }
    begin_span(scene, scene_step_at(scene, time));
    scene->hash.known.count = 0;
    for (uint32_t i = 0; i < scene->cues.count; i++) {
        Cue *cue = &scene->cues.items[i];
        cue->is_done |= cue->kind == CUE_AT && cue->last_step < scene->step;
    }
    observe(scene);
}

bool brz_resume_scene(brz_scene *scene, const char *name, const void *snapshot, size_t size) {
    return brz_guard_scene(scene, resume, &(Snapshot){name, snapshot, size});
}

static void step(brz_scene *scene, void *data) {
    (void)data;
    memset(scene->fresh_events, 0, sizeof scene->fresh_events);
    for (uint32_t i = 0; i < scene->metrics.count; i++) {
        scene->metrics.items[i].is_fresh = false;
    }
    /* The actions count, since a shot or a blast does its breaking in the call. */
    double began = brz_clock();
    run_cues(scene, CUE_AT);
    run_cues(scene, CUE_BEFORE);
    brz_insist(scene, "step", brz_bullet_step(scene->world, brz_scene_step_time(scene)));
    float milliseconds = (float)(1e3 * (brz_clock() - began));
    SCRATCH_PUSH(&scene->context.scratch, &scene->step_times, milliseconds);
    if (scene->companion &&
        brz_bullet_step(scene->companion, brz_scene_step_time(scene)) != BRZ_OK) {
        brz_halt_scene(scene, "the companion's step: %s", brz_world_error(scene->companion));
    }
    scene->step++;
    observe(scene);
}

bool brz_step_scene(brz_scene *scene, EventSink *sink, void *sink_data) {
    scene->sink = sink;
    scene->sink_data = sink_data;
    return brz_guard_scene(scene, step, NULL);
}

brz_world *brz_scene_add_companion(brz_scene *scene, brz_dvec3 offset, brz_scene_fn *set_up,
                                   void *user) {
    if (brz_scene_world(scene) != scene->world || !v3_is_finite(offset)) {
        brz_halt_scene(scene, "%s: a companion needs a finite offset, and cannot add another",
                       __func__);
    }
    brz_world *companion = new_world(scene);
    brz_world_destroy(scene->companion);
    scene->companion = companion;
    scene->companion_offset = offset;
    if (set_up) {
        scene->current = companion;
        set_up(scene, user);
        scene->current = scene->world;
    }
    return companion;
}

Exit brz_complain_of_scene(const Invocation *invocation, const brz_scene *scene) {
    if (!scene) {
        return brz_complain(invocation, "out of memory");
    }
    return scene->fault == FAULT_NONE
               ? EXIT_DONE
               : brz_complain(invocation, "%s: %s", scene->plan.program.name, scene->message);
}

void brz_end_scene(brz_scene *scene) {
    if (scene) {
        brz_world_destroy(scene->companion);
        brz_world_destroy(scene->world);
        brz_stop_workers(scene->workers);
        brz_free_scene_looks(scene);
        brz_context_free(&scene->context);
        free(scene);
    }
}
