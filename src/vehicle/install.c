#include "vehicle/install.h"

#include "physics/material.h"
#include "vehicle/joined_wheels.h"

#include <stdio.h>

#define NONE BRZ_NODE_NONE

/* A float of a def that a node's property of the same name overrides. */
typedef struct Setting {
    const char *name;
    size_t offset;
} Setting;

/* clang-format off */
#define SETTING(Def, name) {#name, offsetof(Def, name)}
/* clang-format on */

static const Setting part_settings[] = {
    SETTING(brz_part_def, mass),
    SETTING(brz_part_def, strength),
    SETTING(brz_part_def, loose_point),
    SETTING(brz_part_def, detach_point),
    SETTING(brz_part_def, radius),
    SETTING(brz_part_def, multiplier),
    SETTING(brz_part_def, deactivate_after),
};
static const Setting light_settings[] = {
    SETTING(brz_light_def, strength), SETTING(brz_light_def, break_point),
    SETTING(brz_light_def, radius), SETTING(brz_light_def, multiplier)};

static const ModelNode *node_at(const Install *install, uint32_t index) {
    return &install->model->nodes.items[index];
}

/* Puts the node's name in front of the last error. */
static brz_status blame(const Install *install, uint32_t index, brz_status status) {
    Context *context = install->arena->context;
    return status == BRZ_OK ? BRZ_OK
                            : FAIL(context, status, "node \"%s\": %s",
                                   node_at(install, index)->name, context->error.message);
}

static brz_status read_settings(const Install *install, uint32_t index, const Setting *settings,
                                size_t count, void *def) {
    for (size_t i = 0; i < count; i++) {
        const char *text = brz_find_property(node_at(install, index), settings[i].name);
        double value = 0;
        if (text && (!brz_parse_number(text, &value) || fabs(value) > 1e30)) {
            return FAIL(install->arena->context, BRZ_ERROR_ARGUMENT,
                        "its property %s is \"%s\", which is no number", settings[i].name, text);
        }
        if (text) {
            *(float *)((char *)def + settings[i].offset) = (float)value;
        }
    }
    return BRZ_OK;
}

/* Whether a node's mesh is drawn as a share of what `leader` names. */
static bool is_share_of(const Install *install, uint32_t index, uint32_t leader) {
    const NodeUse *use = &install->uses[index];
    bool is_its_pane =
        use->role == ROLE_PANE && !install->def->panes && install->uses[use->leader].part == leader;
    return node_at(install, index)->mesh && use->role != ROLE_SKIPPED &&
           (use->leader == leader || is_its_pane);
}

/* A mesh on its own stays the model's, and so is shared; several are merged, in the model's
 * coordinates. The caller gets a reference. */
static brz_status place_group(const Install *install, uint32_t leader, bool merges,
                              Fitting *fitting) {
    Context *context = install->arena->context;
    uint32_t *nodes = SCRATCH(install->arena, uint32_t, install->model->nodes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < install->model->nodes.count; i++) {
        nodes[count] = i;
        count += is_share_of(install, i, leader);
    }
    double scale = install->scale;
    *fitting =
        (Fitting){node_at(install, leader)->name, NULL, install->frame, v3(scale, scale, scale)};
    if (count > 1 || (count == 1 && merges)) {
        return brz_merge_nodes(context, install->model, nodes, count, pose_identity(),
                               &fitting->mesh);
    }
    Pose pose = node_at(install, count == 1 ? nodes[0] : leader)->model_pose;
    fitting->pose = pose_mul(install->frame, (Pose){v3_scale(pose.position, scale), pose.rotation});
    if (count == 1) {
        TRY(brz_place_node(context, install->model, nodes[0], &fitting->mesh));
        retain_mesh(fitting->mesh);
    }
    return BRZ_OK;
}

static brz_status install_part(Install *install, uint32_t index, const Fitting *fitting,
                               Collider **collider) {
    Context *context = install->arena->context;
    brz_part_def given = install->part_def;
    brz_part_def def;
    TRY(read_settings(install, index, part_settings, COUNT_OF(part_settings), &given));
    TRY(brz_read_part_def(context, &given, true, &def));
    brz_choose_hinge(install, install->uses[index].role, install->uses[index].bounds, &def);
    Material *material = NULL;
    TRY(brz_resolve_optional_material(vehicle_physics(install->vehicle), def.material,
                                      "brz_part_def.material", &material));
    TRY(*collider ? BRZ_OK : brz_hull_of_fitting(context, fitting, collider));
    return brz_add_part(install->vehicle, fitting, &def, *collider, material,
                        &install->parts[index]);
}

static brz_status install_light(const Install *install, uint32_t index, const Fitting *fitting) {
    const NodeUse *use = &install->uses[index];
    brz_light_def given = use->role == ROLE_PANE ? install->pane_def : install->light_def;
    brz_light_def def;
    TRY(read_settings(install, index, light_settings, COUNT_OF(light_settings), &given));
    TRY(brz_read_light_def(install->arena->context, &given, true, &def));
    return brz_add_light(install->vehicle, fitting, &def,
                         use->part == NONE ? NULL : install->parts[use->part]);
}

/* Copies a wheel to a hub, mirrored for the other side. A file that shows its parts apart may have
 * its hubs beside the body, and then the wheel is brought in flush with it. */
static brz_status copy_wheel(const Install *install, Fitting wheel, Box bounds, uint32_t hub) {
    Vec3 right = install->right;
    Vec3 middle = box_centre(install->bodywork);
    Vec3 target = box_centre(install->uses[hub].bounds);
    double out = v3_dot(v3_sub(target, middle), right);
    double half_body = fabs(v3_dot(box_extent(install->bodywork), right)) / 2;
    double half_wheel = fabs(v3_dot(box_extent(bounds), right)) / 2;
    if (fabs(out) - half_wheel > half_body) {
        target = v3_add_scaled(target, right, copysign(half_body - half_wheel, out) - out);
    }
    if (out * v3_dot(v3_sub(box_centre(bounds), middle), right) < 0) {
        wheel.scale = v3_mul(wheel.scale, v3_add_scaled(v3(1, 1, 1), v3_mul(right, right), -2));
    }
    Vec3 origin = v3_sub(v3_scale(target, install->scale), v3_mul(box_centre(bounds), wheel.scale));
    wheel.pose = pose_mul(install->frame, pose_at(origin));
    wheel.name = node_at(install, hub)->name;
    return brz_add_wheel(install->vehicle, &wheel, 0);
}

static uint32_t first_with_role(const Install *install, NodeRole role) {
    for (uint32_t i = 0; i < install->model->nodes.count; i++) {
        if (install->uses[i].role == role && install->uses[i].leader == i) {
            return i;
        }
    }
    return NONE;
}

/* Whether a hub stands for this wheel: on its side, and level with it along the vehicle. */
static bool has_hub(const Install *install, Box wheel) {
    Vec3 middle = box_centre(install->bodywork);
    for (uint32_t i = 0; i < install->model->nodes.count; i++) {
        Vec3 hub = box_centre(install->uses[i].bounds);
        if (install->uses[i].role == ROLE_HUB &&
            fabs(v3_dot(v3_sub(hub, box_centre(wheel)), install->forward)) <
                fabs(v3_dot(box_extent(wheel), install->forward)) / 2 &&
            v3_dot(v3_sub(hub, middle), install->right) *
                    v3_dot(v3_sub(box_centre(wheel), middle), install->right) >
                0) {
            return true;
        }
    }
    return false;
}

static brz_status install_wheel(const Install *install, uint32_t index, const Fitting *fitting) {
    Box bounds = install->uses[index].bounds;
    TRY(has_hub(install, bounds) ? BRZ_OK : brz_add_wheel(install->vehicle, fitting, 0));
    bool is_pattern = index == first_with_role(install, ROLE_WHEEL);
    for (uint32_t i = 0; is_pattern && i < install->model->nodes.count; i++) {
        TRY(install->uses[i].role == ROLE_HUB ? copy_wheel(install, *fitting, bounds, i) : BRZ_OK);
    }
    return BRZ_OK;
}

/* Each wheel is named after the node, with a number. What lies in none of them is a panel. */
static brz_status install_joined_wheels(const Install *install, uint32_t index,
                                        const Fitting *whole) {
    Box wheels[MOST_JOINED_WHEELS];
    uint32_t count = brz_find_joined_wheels(install->model, install->uses, index, wheels);
    for (uint32_t i = 0; i <= count; i++) {
        char name[256];
        (void)snprintf(name, sizeof name, "%.240s.%03u", whole->name, i + 1);
        Fitting fitting = *whole;
        fitting.name = i < count ? name : whole->name;
        TRY(brz_take_joined_wheel(install->arena, whole->mesh, wheels, count, i, &fitting.mesh));
        brz_status status = !fitting.mesh ? BRZ_OK
                            : i < count   ? brz_add_wheel(install->vehicle, &fitting, 0)
                                          : brz_add_panel(install->vehicle, &fitting);
        brz_release_mesh(install->arena->context, fitting.mesh);
        TRY(status);
    }
    return BRZ_OK;
}

static brz_status install_group(Install *install, uint32_t index, const Fitting *fitting,
                                Collider **collider) {
    const NodeUse *use = &install->uses[index];
    if (role_is_part(use->role)) {
        return install_part(install, index, fitting, collider);
    }
    if (use->role == ROLE_WHEEL) {
        return use->wheel_count > 0 ? install_joined_wheels(install, index, fitting)
                                    : install_wheel(install, index, fitting);
    }
    if (use->role == ROLE_LIGHT || (use->role == ROLE_PANE && install->def->panes)) {
        return install_light(install, index, fitting);
    }
    return use->part == NONE ? brz_add_panel(install->vehicle, fitting) : BRZ_OK;
}

static brz_status install_node(Install *install, uint32_t index) {
    Context *context = install->arena->context;
    NodeRole role = install->uses[index].role;
    bool is_copied = role == ROLE_WHEEL && first_with_role(install, ROLE_HUB) != NONE;
    Fitting fitting = {0};
    TRY(place_group(install, index, is_copied || install->uses[index].wheel_count > 0, &fitting));
    /* Running out of scratch memory jumps past us, so the mesh is left where it can be found. */
    install->held = fitting.mesh;
    Collider *collider = NULL;
    brz_status status =
        role_is_part(role) ? brz_gather_colliders(install, index, &collider) : BRZ_OK;
    if (status == BRZ_OK) {
        status = install_group(install, index, &fitting, &collider);
    }
    brz_release_collider(context, collider);
    brz_release_mesh(context, fitting.mesh);
    install->held = NULL;
    return status;
}

static void report_notes(const Install *install) {
    for (uint32_t i = 0; i < install->model->nodes.count; i++) {
        const NodeUse *use = &install->uses[i];
        if (use->note && node_at(install, i)->mesh) {
            char message[sizeof(brz_error)];
            (void)snprintf(message, sizeof message, "node \"%s\" is %s%s: %s",
                           node_at(install, i)->name, use->role == ROLE_SKIPPED ? "" : "taken for ",
                           brz_node_role_name(use->role), use->note);
            brz_event event = brz_vehicle_event(install->vehicle, BRZ_EVENT_WARNING);
            event.name = message;
            event.index = BRZ_ERROR_MESH;
            brz_emit(install->vehicle->stage, event);
        }
    }
}

/* Parts go first, since lights are mounted on them. */
static brz_status fill_lists(Install *install) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < install->model->nodes.count; i++) {
            const NodeUse *use = &install->uses[i];
            bool is_listed = use->leader == i && use->role != ROLE_NONE && use->role != ROLE_HUB &&
                             use->role < ROLE_COLLIDER;
            if (is_listed && role_is_part(use->role) == (pass == 0)) {
                TRY(blame(install, i, install_node(install, i)));
            }
        }
    }
    report_notes(install);
    return BRZ_OK;
}

static brz_status run_install(Arena *arena, void *data) {
    Install *install = data;
    Vehicle *vehicle = install->vehicle;
    Model *model = install->model;
    install->arena = arena;
    install->uses = SCRATCH(arena, NodeUse, model->nodes.count);
    install->parts = SCRATCH_ZEROED(arena, Part *, model->nodes.count);
    brz_survey_vehicle(model, install->uses);
    install->bodywork = brz_bodywork_bounds(model, install->uses);
    if (!v3_is_finite(install->bodywork.low)) {
        install->bodywork = brz_subtree_bounds(model, NONE);
    }
    if (!v3_is_finite(install->bodywork.low)) {
        return FAIL(arena->context, BRZ_ERROR_MESH, "the model has no mesh to draw");
    }
    if (v3_length(vehicle->forward) == 0) {
        vehicle->forward = brz_guess_forward(model, install->uses, vehicle->up);
    }
    install->up = vehicle->up;
    install->forward = vehicle->forward;
    install->right = v3_cross(vehicle->forward, vehicle->up);
    TRY(vehicle->chassis ? BRZ_OK : brz_build_chassis(install));
    return install->def->auto_install ? fill_lists(install) : BRZ_OK;
}

brz_status brz_install_model(Vehicle *vehicle, const brz_vehicle_def *def, Model *model) {
    Context *context = vehicle_context(vehicle);
    Install install = {.vehicle = vehicle,
                       .def = def,
                       .model = model,
                       .frame = pose_widen(def->pose),
                       .scale = def->scale};
    TRY(brz_read_part_def(context, def->parts, true, &install.part_def));
    TRY(brz_read_light_def(context, def->lights, true, &install.light_def));
    TRY(brz_read_light_def(context, def->panes, true, &install.pane_def));
    brz_status status = brz_arena_run(&context->scratch, run_install, &install);
    brz_release_mesh(context, install.held);
    return status;
}
