/* The part of scene.h that says how a scene is drawn. */
#include "app/scene/runner.h"

#include <brisance/bullet.h>

uint32_t brz_scene_add_look(brz_scene *scene, uint32_t color, double opacity, double roughness,
                            double metallic) {
    brz_insist_on_range(scene, "brz_scene_add_look: color", color, 0, 0xffffff);
    brz_insist_on_range(scene, "brz_scene_add_look: opacity", opacity, 0, 1);
    brz_insist_on_range(scene, "brz_scene_add_look: roughness", roughness, 0, 1);
    brz_insist_on_range(scene, "brz_scene_add_look: metallic", metallic, 0, 1);
    Appearance look = {.color = {(float)(color >> 16) / 255, (float)(color >> 8 & 255) / 255,
                                 (float)(color & 255) / 255, (float)opacity},
                       .roughness = (float)roughness,
                       .metallic = (float)metallic};
    SCRATCH_PUSH(&scene->context.scratch, &scene->looks, look);
    return scene->looks.count - 1;
}

void brz_add_standard_looks(brz_scene *scene) {
    static const struct {
        uint32_t color;
        double opacity, roughness, metallic;
    } looks[] = {
        [BRZ_LOOK_CONCRETE] = {0xb4b0a8, 1, 0.9, 0},  [BRZ_LOOK_GROUND] = {0x8d9096, 1, 0.95, 0},
        [BRZ_LOOK_STONE] = {0xc9b99b, 1, 0.85, 0},    [BRZ_LOOK_BRICK] = {0xa4563f, 1, 0.9, 0},
        [BRZ_LOOK_PLASTER] = {0xece6da, 1, 0.8, 0},   [BRZ_LOOK_WOOD] = {0xa9784a, 1, 0.7, 0},
        [BRZ_LOOK_GLASS] = {0xa8d4dc, 0.35, 0.05, 0}, [BRZ_LOOK_ICE] = {0xcfe8f5, 0.8, 0.15, 0},
        [BRZ_LOOK_STEEL] = {0x6a7078, 1, 0.3, 1},     [BRZ_LOOK_RUBBER] = {0x26262a, 1, 0.85, 0},
        [BRZ_LOOK_RED] = {0xc8372d, 1, 0.4, 0},       [BRZ_LOOK_YELLOW] = {0xe9b32c, 1, 0.4, 0},
        [BRZ_LOOK_GREEN] = {0x4a8f55, 1, 0.4, 0},     [BRZ_LOOK_BLUE] = {0x2f66b0, 1, 0.4, 0}};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        brz_scene_add_look(scene, looks[i].color, looks[i].opacity, looks[i].roughness,
                           looks[i].metallic);
    }
}

void brz_scene_set_camera(brz_scene *scene, brz_dvec3 eye, brz_dvec3 target, double field_of_view) {
    if (scene->phase == PHASE_RUNNING) {
        brz_halt_scene(scene, "%s must come before the first step", __func__);
    }
    brz_insist_on_range(scene, "brz_scene_set_camera: the distance from eye to target",
                        v3_distance(eye, target), 1e-6, 1e9);
    brz_insist_on_range(scene, "brz_scene_set_camera: field_of_view", field_of_view, 0, 3);
    scene->viewpoint =
        (Viewpoint){.is_set = true, .eye = eye, .target = target, .field_of_view = field_of_view};
}

static bool find_appearance(void *user, uint32_t material, Appearance *appearance) {
    const brz_scene *scene = user;
    if (material >= scene->looks.count) {
        return false;
    }
    *appearance = scene->looks.items[material];
    return true;
}

static brz_world *find_companion(void *user, brz_dvec3 *offset) {
    const brz_scene *scene = user;
    *offset = scene->companion_offset;
    return scene->companion;
}

Subject brz_scene_subject(brz_scene *scene) {
    brz_dvec3 gravity = {0, 0, 0};
    (void)brz_bullet_get_gravity(scene->world, &gravity);
    return (Subject){.world = scene->world,
                     .name = scene->plan.program.name,
                     .up = v3_scale(gravity, -1),
                     .viewpoint = scene->viewpoint,
                     .sources = &scene->sources,
                     .user = scene,
                     .find_appearance = find_appearance,
                     .companion = find_companion};
}
