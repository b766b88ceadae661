/* The part of scene.h that puts floors, boxes, balls and users' models into a scene. */
#include "app/scene/model_file.h"
#include "app/scene/runner.h"
#include "io/inner_look.h"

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

/* The looks are copied, since the scene may destroy the model and keep its meshes. */
static brz_status add_model_looks(brz_scene *scene, const Model *model) {
    uint32_t count = model->looks.count;
    ModelLook *surfaces = SCRATCH_ZEROED(&scene->context.scratch, ModelLook, count + 1);
    ModelLook *inners = SCRATCH_ZEROED(&scene->context.scratch, ModelLook, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        SCRATCH_PUSH(&scene->context.scratch, &scene->looks,
                     (Appearance){.surface = &surfaces[i], .inner = &inners[i]});
        TRY(brz_clone_look(&scene->context, &model->looks.items[i], &surfaces[i]));
    }
    return brz_make_inner_looks(&scene->context, model, inners);
}

uint32_t brz_scene_add_textured_look(brz_scene *scene, const brz_model_look_def *def) {
    brz_world *world = brz_scene_world(scene);
    brz_model model;
    brz_insist(scene, __func__, brz_model_create(world, NULL, &model));
    brz_insist(scene, __func__, brz_model_add_look(world, model, def, NULL));
    if (add_model_looks(scene, brz_resolve_model(context_of(world), model, "model")) != BRZ_OK) {
        brz_halt_scene(scene, "out of memory");
    }
    brz_insist(scene, __func__, brz_model_destroy(world, model));
    return scene->looks.count - 1;
}

void brz_free_scene_looks(brz_scene *scene) {
    for (uint32_t i = 0; i < scene->looks.count; i++) {
        Appearance *look = &scene->looks.items[i];
        if (look->surface) {
            brz_free_look(&scene->context, (ModelLook *)look->surface);
            brz_free_look(&scene->context, (ModelLook *)look->inner);
        }
    }
}

brz_model brz_scene_load_model(brz_scene *scene, const char *path) {
    brz_world *world = brz_scene_world(scene);
    brz_model model;
    if (brz_open_model_file(world, path, scene->plan.model, scene->looks.count, &model) != BRZ_OK) {
        brz_scene_reject(scene, "%s", brz_world_error(world));
    }
    scene->has_loaded_model = true;
    brz_print_model_warnings(world, model);
    const Model *found = brz_resolve_model(context_of(world), model, "model");
    brz_note_source_nodes(&scene->context.scratch, found, &scene->sources);
    if (add_model_looks(scene, found) != BRZ_OK) {
        brz_halt_scene(scene, "out of memory");
    }
    return model;
}

brz_mesh brz_scene_load_mesh(brz_scene *scene, const char *path, double size) {
    brz_insist_on_range(scene, "brz_scene_load_mesh: size", size, 1e-4, 1e4);
    brz_world *world = brz_scene_world(scene);
    brz_model model = brz_scene_load_model(scene, path);
    if (scene->plan.model.scale > 0) {
        brz_print_warning("--scale changes nothing here: the scene makes %s %g m long", path, size);
    }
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
