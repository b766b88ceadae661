/* The part of scene.h that describes a scene and declares its settings. */
#include "app/scene/runner.h"
#include "app/text.h"

#include <float.h>
#include <string.h>

const char *brz_keep_name(brz_scene *scene, const char *what, const char *name) {
    if (!name || !*name) {
        brz_halt_scene(scene, "%s needs a name", what);
    }
    json_t *string = json_string(name);
    if (!string) {
        brz_halt_scene(scene, "the name of %s is not UTF-8: %s", what, name);
    }
    json_decref(string);
    return brz_format(&scene->context.scratch, "%s", name);
}

void brz_scene_describe(brz_scene *scene, const char *summary, double seconds) {
    if (scene->phase != PHASE_DECLARING) {
        brz_halt_scene(scene, "%s belongs in BRZ_SCENE", __func__);
    }
    brz_insist_on_range(scene, "brz_scene_describe: seconds", seconds, 1.0 / HIGHEST_HZ,
                        LONGEST_RUN);
    scene->summary = brz_format(&scene->context.scratch, "%s", summary ? summary : "");
    scene->duration = seconds;
}

static bool is_declared(const brz_scene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->settings.count; i++) {
        if (strcmp(scene->settings.items[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static Setting *add_setting(brz_scene *scene, const char *name, const char *help) {
    Arena *arena = &scene->context.scratch;
    name = brz_keep_name(scene, "a setting", name);
    if (scene->phase != PHASE_DECLARING) {
        brz_halt_scene(scene, "the setting %s must be declared in BRZ_SCENE", name);
    }
    if (strchr(name, '=') || is_declared(scene, name)) {
        brz_halt_scene(scene, "the setting %s is declared twice, or has = in its name", name);
    }
    Setting setting = {.name = name, .help = brz_format(arena, "%s", help ? help : "")};
    SCRATCH_PUSH(arena, &scene->settings, setting);
    return &scene->settings.items[scene->settings.count - 1];
}

static const char *given_value(const brz_scene *scene, const char *name) {
    size_t length = strlen(name);
    for (size_t i = scene->plan.settings.count; i-- > 0;) {
        const char *given = scene->plan.settings.items[i];
        if (strncmp(given, name, length) == 0 && given[length] == '=') {
            return given + length + 1;
        }
    }
    return NULL;
}

double brz_scene_number(brz_scene *scene, const char *name, double fallback, double low,
                        double high, const char *help) {
    Setting *setting = add_setting(scene, name, help);
    brz_insist_on_range(scene, brz_format(&scene->context.scratch, "the default of %s", name),
                        fallback, larger(low, -DBL_MAX), smaller(high, DBL_MAX));
    double number = fallback;
    const char *given = given_value(scene, name);
    if (given && (!brz_read_number(given, &number) || number < low || number > high)) {
        brz_scene_reject(scene, "the setting %s takes a number from %g to %g, not '%s'", name, low,
                         high, given);
    }
    setting->number = number;
    setting->low = low;
    setting->high = high;
    return number;
}

const char *brz_scene_text(brz_scene *scene, const char *name, const char *fallback,
                           const char *help) {
    Setting *setting = add_setting(scene, name, help);
    const char *given = given_value(scene, name);
    const char *text = given ? given : fallback;
    setting->text = brz_format(&scene->context.scratch, "%s", text ? text : "");
    return text ? setting->text : NULL;
}

void brz_check_given_settings(brz_scene *scene) {
    Arena *arena = &scene->context.scratch;
    Words known = {0};
    for (uint32_t i = 0; i < scene->settings.count; i++) {
        brz_add_word(arena, &known, scene->settings.items[i].name);
    }
    for (size_t i = 0; i < scene->plan.settings.count; i++) {
        char *name = brz_format(arena, "%s", scene->plan.settings.items[i]);
        if (!brz_split(name, "=")) {
            brz_scene_reject(scene, "--set takes KEY=VALUE, not '%s'", name);
        }
        if (!scene->plan.allows_unknown_settings && !is_declared(scene, name)) {
            brz_scene_reject(scene, "there is no setting '%s'; the scene has %s", name,
                             known.count ? brz_join(arena, known, ", ") : "none");
        }
    }
}
