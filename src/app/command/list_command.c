#include "app/command/plan_flags.h"
#include "app/regression/report.h"

#include <stdio.h>

static json_t *describe_setting(const Setting *setting) {
    if (setting->text) {
        return json_pack("{ss so so}", "type", "text", "default", brz_json_text(setting->text),
                         "help", brz_json_text(setting->help));
    }
    return json_pack("{ss so so so so}", "type", "number", "default",
                     brz_json_number(setting->number), "low", brz_json_number(setting->low), "high",
                     brz_json_number(setting->high), "help", brz_json_text(setting->help));
}

static json_t *describe_scene(const brz_scene *scene) {
    json_t *settings = json_object();
    for (uint32_t i = 0; i < scene->settings.count; i++) {
        const Setting *setting = &scene->settings.items[i];
        json_object_set_new(settings, setting->name, describe_setting(setting));
    }
    return json_pack("{so so sf so}", "name", brz_json_text(scene->plan.program.name), "summary",
                     brz_json_text(scene->summary), "seconds", scene->duration, "settings",
                     settings);
}

static void print_scene(const brz_scene *scene, bool with_settings) {
    printf("%-12s %s\n", scene->plan.program.name, scene->summary);
    for (uint32_t i = 0; with_settings && i < scene->settings.count; i++) {
        const Setting *setting = &scene->settings.items[i];
        if (setting->text) {
            printf("  %-10s %s [%s]\n", setting->name, setting->help,
                   *setting->text ? setting->text : "none");
        } else {
            printf("  %-10s %s; %g to %g [%g]\n", setting->name, setting->help, setting->low,
                   setting->high, setting->number);
        }
    }
}

static Exit list_scene(Invocation *invocation, const char *argument, json_t *scenes) {
    RunPlan plan = DEFAULT_PLAN;
    TRY_EXIT(brz_load_scene(invocation, argument, &plan.program));
    brz_scene *scene = brz_declare_scene(&plan);
    Exit status = brz_complain_of_scene(invocation, scene);
    if (status == EXIT_DONE && invocation->wants_json) {
        json_array_append_new(scenes, describe_scene(scene));
    } else if (status == EXIT_DONE) {
        print_scene(scene, invocation->operands.count > 0);
    }
    brz_end_scene(scene);
    return status;
}

static Exit run_command(Invocation *invocation) {
    if (!brz_read_flags(invocation, NULL, 0)) {
        return invocation->exit;
    }
    Words named = invocation->operands;
    json_t *scenes = json_array();
    Exit status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < named.count; i++) {
        status = list_scene(invocation, named.items[i], scenes);
    }
    for (size_t i = 0; status == EXIT_DONE && named.count == 0 && brz_shipped_scenes[i].name; i++) {
        status = list_scene(invocation, brz_shipped_scenes[i].name, scenes);
    }
    if (status == EXIT_DONE && invocation->wants_json) {
        brz_print_json(json_pack("{sO}", "scenes", scenes));
    }
    json_decref(scenes);
    return status;
}

const Command brz_list_command = {
    "list", "[SCENE...]", "List the scenes, or the settings of those named",
    0,      SIZE_MAX,     run_command};
