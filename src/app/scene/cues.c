/* The part of scene.h that declares callbacks and reads the run. */
#include "app/scene/runner.h"
#include "app/text.h"

#include <string.h>

static void add_cue(brz_scene *scene, const char *call, Cue cue) {
    if (!cue.action && !cue.reaction) {
        brz_halt_scene(scene, "%s: the callback is null", call);
    }
    SCRATCH_PUSH(&scene->context.scratch, &scene->cues, cue);
}

void brz_scene_on_start(brz_scene *scene, brz_scene_fn *set_up, void *user) {
    if (scene->phase != PHASE_DECLARING) {
        brz_halt_scene(scene, "%s belongs in BRZ_SCENE", __func__);
    }
    add_cue(scene, __func__, (Cue){.kind = CUE_START, .action = set_up, .user = user});
}

void brz_scene_at(brz_scene *scene, double time, brz_scene_fn *action, void *user) {
    brz_insist_on_range(scene, "brz_scene_at: time", time, 0, LONGEST_RUN);
    uint64_t step = scene_step_at(scene, time);
    add_cue(scene, __func__,
            (Cue){.kind = CUE_AT, .last_step = step, .action = action, .user = user});
}

void brz_scene_each_step(brz_scene *scene, brz_scene_fn *action, void *user) {
    add_cue(scene, __func__, (Cue){.kind = CUE_BEFORE, .action = action, .user = user});
}

void brz_scene_after_step(brz_scene *scene, brz_scene_fn *watch, void *user) {
    add_cue(scene, __func__, (Cue){.kind = CUE_AFTER, .action = watch, .user = user});
}

static void check_event_kind(brz_scene *scene, const char *call, uint32_t kind) {
    if (kind != 0 && !event_name(kind)) {
        brz_halt_scene(scene, "%s: %u is not a brz_event_kind", call, kind);
    }
}

void brz_scene_on_event(brz_scene *scene, uint32_t kind, brz_scene_event_fn *action, void *user) {
    check_event_kind(scene, __func__, kind);
    add_cue(scene, __func__,
            (Cue){.kind = CUE_EVENT, .event_kind = kind, .reaction = action, .user = user});
}

void brz_scene_check(brz_scene *scene, const char *name, double from, double to,
                     brz_scene_fn *check, void *user) {
    brz_insist_on_range(scene, "brz_scene_check: to", to, 0, LONGEST_RUN);
    brz_insist_on_range(scene, "brz_scene_check: from", from, 0, to);
    add_cue(scene, __func__,
            (Cue){.kind = CUE_CHECK,
                  .name = brz_keep_name(scene, "a check", name),
                  .first_step = scene_step_at(scene, from),
                  .last_step = scene_step_at(scene, to),
                  .action = check,
                  .user = user});
}

brz_world *brz_scene_world(brz_scene *scene) {
    if (!scene->current) {
        brz_halt_scene(scene, "there is no world yet in BRZ_SCENE: build the scene in a function "
                              "given to brz_scene_on_start");
    }
    return scene->current;
}

double brz_scene_time(const brz_scene *scene) {
    return (double)scene->step / scene->plan.hz;
}

double brz_scene_step_time(const brz_scene *scene) {
    return 1.0 / scene->plan.hz;
}

uint64_t brz_scene_seed(const brz_scene *scene) {
    return scene->plan.seed;
}

double brz_scene_random(brz_scene *scene, double low, double high) {
    return random_between(&scene->random, low, high);
}

void *brz_scene_allocate(brz_scene *scene, size_t size) {
    return brz_arena_allocate_zeroed(&scene->context.scratch, size, 1);
}

uint64_t brz_scene_event_count(const brz_scene *scene, uint32_t kind) {
    return kind < EVENT_KINDS ? scene->event_counts[kind] : 0;
}

brz_bool brz_scene_is_interactive(const brz_scene *scene) {
    return scene->plan.is_interactive;
}

/* The key's bit in held_keys, or 0 if there is no such key. */
static uint64_t key_bit(const char *name) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    static const char *const others[] = {"up", "down", "left", "right", "space", "enter", "shift"};
    const char *character = name && strlen(name) == 1 ? strchr(characters, *name) : NULL;
    for (size_t i = 0; name && i < COUNT_OF(others); i++) {
        if (strcmp(name, others[i]) == 0) {
            return UINT64_C(1) << (sizeof characters + i);
        }
    }
    return character ? UINT64_C(1) << (character - characters) : 0;
}

brz_bool brz_scene_key(brz_scene *scene, const char *name) {
    uint64_t bit = key_bit(name);
    if (!bit) {
        brz_halt_scene(scene, "%s: there is no key '%s'", __func__, name ? name : "");
    }
    return (scene->held_keys & bit) != 0;
}

void brz_hold_key(brz_scene *scene, const char *name, bool is_down) {
    uint64_t bit = key_bit(name);
    scene->held_keys = is_down ? scene->held_keys | bit : scene->held_keys & ~bit;
}
