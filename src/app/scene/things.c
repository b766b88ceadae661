/* The part of scene.h that puts floors, boxes, balls and users' models into a scene. */
#include "app/scene/model_file.h"
#include "app/scene/runner.h"

#include <brisance/io.h>
#include <brisance/material.h>
#include <brisance/rigid.h>

static const float floor_width = 400;
static const float floor_thickness = 2;

/* Takes over the caller's handle of the mesh. */
static brz_rigid add_rigid(brz_scene *scene, const char *call, brz_rigid_def *def, brz_mesh mesh,
                           brz_dvec3 position) {
    brz_world *world = brz_scene_world(scene);
    brz_rigid rigid;
    def->mesh = mesh;
    def->pose.position = position;
    brz_insist(scene, call, brz_rigid_create(world, def, &rigid));
    brz_insist(scene, call, brz_mesh_destroy(world, mesh));
    return rigid;
}

brz_rigid brz_scene_add_box(brz_scene *scene, brz_dvec3 centre, brz_vec3 size, uint32_t look,
                            const brz_rigid_def *def) {
    brz_rigid_def copy = brz_rigid_def_default();
    if (def) {
        if (def->stamp.kind != copy.stamp.kind || def->stamp.size > sizeof copy) {
            brz_halt_scene(scene, "%s: def must start from brz_rigid_def_default()", __func__);
        }
        memcpy(&copy, def, def->stamp.size);
    }
    brz_mesh mesh;
    brz_vec3 half = {size.x / 2, size.y / 2, size.z / 2};
    brz_insist(scene, __func__, brz_mesh_create_box(brz_scene_world(scene), half, look, &mesh));
    return add_rigid(scene, __func__, &copy, mesh, centre);
}

brz_rigid brz_scene_add_floor(brz_scene *scene) {
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_STATIC;
    def.collider = BRZ_COLLIDER_BOX;
    return brz_scene_add_box(scene, v3(0, -floor_thickness / 2, 0),
                             (brz_vec3){floor_width, floor_thickness, floor_width}, BRZ_LOOK_GROUND,
                             &def);
}

brz_rigid brz_scene_add_ball(brz_scene *scene, brz_dvec3 centre, double radius,
                             brz_dvec3 velocity) {
    brz_world *world = brz_scene_world(scene);
    brz_mesh mesh;
    brz_insist(scene, __func__,
               brz_mesh_create_sphere(world, (float)radius, BRZ_LOOK_STEEL, &mesh));
    brz_rigid_def def = brz_rigid_def_default();
    def.material = brz_material_preset(world, BRZ_PRESET_HEAVY_METAL);
    def.collider = BRZ_COLLIDER_SPHERE;
    def.velocity = velocity;
    return add_rigid(scene, __func__, &def, mesh, centre);
}

static float srgb_from_linear(float value) {
    return value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

/* The texture is copied, since the scene may destroy the model and keep its meshes. */
static void add_model_look(brz_scene *scene, const brz_model_look *look) {
    Appearance appearance = {.color = {srgb_from_linear(look->color.x),
                                       srgb_from_linear(look->color.y),
                                       srgb_from_linear(look->color.z), look->opacity},
                             .roughness = look->roughness,
                             .metallic = look->metallic};
    if (look->texture) {
        size_t size = look->texture_size;
        appearance.image = memcpy(brz_scene_allocate(scene, size), look->texture, size);
        appearance.image_size = size;
    }
    SCRATCH_PUSH(&scene->context.scratch, &scene->looks, appearance);
}

brz_model brz_scene_load_model(brz_scene *scene, const char *path) {
    brz_world *world = brz_scene_world(scene);
    brz_import_def def = brz_import_def_default();
    def.first_material = scene->looks.count;
    brz_model model;
    if (brz_open_model_file(world, path, &def, &model) != BRZ_OK) {
        brz_scene_reject(scene, "%s", brz_world_error(world));
    }
    brz_model_state state;
    brz_insist(scene, __func__, brz_model_get_state(world, model, &state));
    for (uint32_t i = 0; i < state.look_count; i++) {
        brz_model_look look;
        brz_insist(scene, __func__, brz_model_get_look(world, model, i, &look));
        add_model_look(scene, &look);
    }
    return model;
}

brz_mesh brz_scene_load_mesh(brz_scene *scene, const char *path, double size) {
    brz_insist_on_range(scene, "brz_scene_load_mesh: size", size, 1e-4, 1e4);
    brz_world *world = brz_scene_world(scene);
    brz_model model = brz_scene_load_model(scene, path);
    brz_mesh whole;
    brz_mesh_view view;
    brz_insist(scene, path, brz_model_merge(world, model, BRZ_NODE_NONE, &whole));
    brz_insist(scene, path, brz_mesh_get_view(world, whole, &view));
    Box bounds = {v3_widen(view.low), v3_widen(view.high)};
    Vec3 extent = box_extent(bounds);
    double longest = larger(extent.x, larger(extent.y, extent.z));
    if (!(longest > 0)) {
        brz_scene_reject(scene, "%s has no size: all its vertices lie at one point", path);
    }
    float factor = (float)(size / longest);
    brz_vec3 scale = {factor, factor, factor};
    brz_pose pose = pose_narrow(pose_at(v3_scale(box_centre(bounds), -factor)));
    brz_mesh fitted;
    brz_insist(scene, path, brz_mesh_merge(world, &whole, &pose, &scale, 1, &fitted));
    brz_insist(scene, path, brz_mesh_destroy(world, whole));
    brz_insist(scene, path, brz_model_destroy(world, model));
    return fitted;
}
