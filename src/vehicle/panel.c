/* The meshes that dent, and their visuals. */
#include "vehicle/vehicle.h"

brz_status brz_init_panel(Vehicle *vehicle, Panel *panel, const Fitting *fitting, Body *body,
                          Pose home) {
    panel->material = BRZ_MATERIAL_KEEP;
    panel->dents.source = fitting->mesh ? retain_mesh(fitting->mesh) : NULL;
    panel->visual = (Visual){.id = brz_take_vehicle_id(vehicle),
                             .mesh = fitting->mesh,
                             .body = body,
                             .pose = pose_mul(pose_inverse(home), fitting->pose),
                             .scale = v3_narrow(fitting->scale),
                             .user_data = vehicle->user_data};
    panel->name = brz_copy_string(vehicle_context(vehicle), fitting->name ? fitting->name : "");
    if (!panel->name) {
        return BRZ_ERROR_MEMORY;
    }
    return fitting->mesh ? brz_show_visual(vehicle->stage, &panel->visual) : BRZ_OK;
}

void brz_free_panel(Vehicle *vehicle, Panel *panel) {
    Context *context = vehicle_context(vehicle);
    brz_hide_visual(vehicle->stage, &panel->visual);
    brz_release_mesh(context, panel->recoloured);
    brz_free_dent_mesh(context, &panel->dents);
    brz_free(context, panel->name);
}

brz_status brz_add_panel(Vehicle *vehicle, const Fitting *fitting) {
    Context *context = vehicle_context(vehicle);
    Panel *panel = ARRAY_RESERVE(context, &vehicle->panels, 1) ? NEW(context, Panel) : NULL;
    if (!panel) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&vehicle->panels, panel);
    brz_status status = brz_init_panel(vehicle, panel, fitting, vehicle->chassis, pose_identity());
    if (status != BRZ_OK) {
        brz_remove_panel(vehicle, vehicle->panels.count - 1);
    }
    return status;
}

void brz_remove_panel(Vehicle *vehicle, uint32_t index) {
    Panel *panel = vehicle->panels.items[index];
    LIST_REMOVE(&vehicle->panels, index);
    brz_free_panel(vehicle, panel);
    brz_free(vehicle_context(vehicle), panel);
}

Pose brz_pose_of_panel(const Vehicle *vehicle, const Panel *panel) {
    const Part *part = brz_part_of_body(panel->visual.body);
    if (!part) {
        return panel->visual.pose;
    }
    if (part_is_welded(part)) {
        return pose_mul(part->home, panel->visual.pose);
    }
    Pose chassis = brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis);
    return pose_mul(pose_inverse(chassis), brz_pose_of_visual(vehicle->stage, &panel->visual));
}

static brz_status update_visual(Vehicle *vehicle, Panel *panel, VertexRange changed) {
    Mesh *shown = dent_mesh_shown(&panel->dents);
    Mesh *recoloured = NULL;
    if (panel->material != BRZ_MATERIAL_KEEP) {
        TRY(brz_copy_mesh(vehicle_context(vehicle), shown, &recoloured));
        for (uint32_t i = 0; i < recoloured->range_count; i++) {
            recoloured->ranges[i].material = panel->material;
        }
        shown = recoloured;
    }
    if (shown != panel->visual.mesh) {
        panel->visual.mesh = shown;
        changed = (VertexRange){0, shown->vertex_count};
    }
    brz_release_mesh(vehicle_context(vehicle), panel->recoloured);
    panel->recoloured = recoloured;
    if (changed.end > changed.first) {
        brz_mark_visual_changed(vehicle->stage, &panel->visual, changed.first,
                                changed.end - changed.first);
    }
    return BRZ_OK;
}

brz_status brz_recolour_panel(Vehicle *vehicle, Panel *panel, uint32_t material) {
    if (!panel->dents.source || material == panel->material) {
        return BRZ_OK;
    }
    panel->material = material;
    return update_visual(vehicle, panel, (VertexRange){0, 0});
}

brz_status brz_show_panel_dents(Vehicle *vehicle, Panel *panel, double fraction) {
    if (!panel->dents.is_easing) {
        return BRZ_OK;
    }
    return update_visual(vehicle, panel, brz_show_dents(&panel->dents, fraction));
}

Panel *brz_panel_at(const Vehicle *vehicle, uint32_t index, Part **part) {
    *part = NULL;
    if (index < vehicle->panels.count) {
        return vehicle->panels.items[index];
    }
    index -= vehicle->panels.count;
    if (index < vehicle->parts.count) {
        *part = vehicle->parts.items[index];
        return &(*part)->panel;
    }
    index -= vehicle->parts.count;
    if (index < vehicle->lights.count) {
        *part = vehicle->lights.items[index]->part;
        return &vehicle->lights.items[index]->panel;
    }
    return NULL;
}
