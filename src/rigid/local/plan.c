/* How a local Rigid comes by its carving, and gives it up again. */
#include "rigid/local/internal.h"

Local *brz_local_of(Rigid *rigid) {
    if (!local_of(rigid) && brz_extras_of(rigid)) {
        Pose frame = brz_frame_of_rigid_body(rigid);
        rigid->extras->local = NEW(stage_of(rigid)->context, Local);
        if (rigid->extras->local) {
            rigid->extras->local->frame = frame;
        }
    }
    return local_of(rigid);
}

brz_status brz_take_plan(Context *context, Mesh *mesh, brz_vec3 scale, CarvingPlan **plan) {
    Solid *solid;
    TRY(brz_make_solid(context, mesh, &solid));
    CarvingPlan *found = solid->plans;
    while (found && v3_distance(v3_widen(found->scale), v3_widen(scale)) > 0) {
        found = found->next;
    }
    if (!found) {
        Carving carving;
        TRY(brz_decompose_mesh(context, mesh, v3_widen(scale), &carving));
        if (!(found = NEW(context, CarvingPlan))) {
            brz_free_carving(context, &carving);
            return BRZ_ERROR_MEMORY;
        }
        *found = (CarvingPlan){retain_mesh(mesh), scale, carving, 0, solid->plans};
        solid->plans = found;
    }
    found->users++;
    *plan = found;
    return BRZ_OK;
}

void brz_release_plan(Context *context, CarvingPlan *plan) {
    if (!plan || --plan->users > 0) {
        return;
    }
    CarvingPlan **link = &plan->mesh->solid->plans;
    while (*link != plan) {
        link = &(*link)->next;
    }
    *link = plan->next;
    brz_free_carving(context, &plan->carving);
    brz_release_mesh(context, plan->mesh);
    brz_free(context, plan);
}

brz_status brz_carving_of(Rigid *rigid, const Carving **carving) {
    Local *local = brz_local_of(rigid);
    if (!local) {
        return BRZ_ERROR_MEMORY;
    }
    if (!is_carved(rigid) && !local->plan) {
        brz_status status = brz_weigh_rigid(rigid);
        if (status == BRZ_OK) {
            status = brz_take_plan(stage_of(rigid)->context, rigid->visual.mesh,
                                   rigid->visual.scale, &local->plan);
        }
        rigid->is_unbreakable = status == BRZ_ERROR_MESH;
        TRY(status);
    }
    *carving = is_carved(rigid) ? &local->carving : &local->plan->carving;
    return BRZ_OK;
}

brz_status brz_prepare_local(Rigid *rigid) {
    const Carving *carving;
    TRY(brz_carving_of(rigid, &carving));
    local_of(rigid)->is_prepared = true;
    return BRZ_OK;
}

brz_status brz_add_hold_zone(Rigid *rigid, HoldZone zone) {
    Local *local = brz_local_of(rigid);
    zone.pose = pose_mul(pose_inverse(brz_pose_of_rigid(rigid)), zone.pose);
    return local && ARRAY_PUSH(stage_of(rigid)->context, &local->zones, zone) ? BRZ_OK
                                                                              : BRZ_ERROR_MEMORY;
}

brz_status brz_start_carving(Rigid *rigid) {
    const Carving *carving;
    TRY(brz_carving_of(rigid, &carving));
    if (is_carved(rigid)) {
        return BRZ_OK;
    }
    Local *local = local_of(rigid);
    TRY(brz_copy_carving(stage_of(rigid)->context, carving, &local->carving));
    local->first =
        (FirstForm){.mean_density = rigid->mean_density,
                    .mesh = retain_mesh(rigid->visual.mesh),
                    .collider = rigid->collider ? retain_collider(rigid->collider) : NULL,
                    .scale = rigid->visual.scale,
                    .centre = rigid->centre,
                    .moments = rigid->moments,
                    .axes = rigid->axes,
                    .volume = rigid->volume,
                    .own_mass = rigid->own_mass};
    return BRZ_OK;
}

void brz_drop_carving(Rigid *rigid) {
    Local *local = local_of(rigid);
    FirstForm first = local->first;
    brz_drop_annexes(rigid);
    brz_free_carving(stage_of(rigid)->context, &local->carving);
    local->first = (FirstForm){0};
    local->clearings.count = local->bites_taken = local->pieces_made = local->worn = 0;
    local->last_source = 0;
    local->is_stale = false;
    if (!first.mesh) {
        return;
    }
    bool is_changed = rigid->visual.mesh != first.mesh;
    brz_drop_form(rigid);
    rigid->visual.mesh = first.mesh;
    rigid->visual.scale = first.scale;
    rigid->collider = first.collider;
    rigid->centre = first.centre;
    rigid->moments = first.moments;
    rigid->axes = first.axes;
    rigid->volume = first.volume;
    rigid->own_mass = first.own_mass;
    rigid->mean_density = first.mean_density;
    if (is_changed) {
        brz_mark_visual_changed(stage_of(rigid), &rigid->visual, 0, first.mesh->vertex_count);
        brz_touch_visual(stage_of(rigid), &rigid->visual);
    }
}

brz_status brz_mend_local(Rigid *rigid) {
    if (local_of(rigid)) {
        local_of(rigid)->waiting_hits.count = 0;
    }
    if (!is_carved(rigid)) {
        return BRZ_OK;
    }
    brz_drop_carving(rigid);
    return brz_refit_rigid_body(rigid);
}

void brz_free_local(Rigid *rigid) {
    Context *context = stage_of(rigid)->context;
    Local *local = local_of(rigid);
    if (local) {
        brz_drop_carving(rigid);
        brz_release_plan(context, local->plan);
        ARRAY_FREE(context, &local->zones);
        ARRAY_FREE(context, &local->annexes);
        ARRAY_FREE(context, &local->clearings);
        ARRAY_FREE(context, &local->waiting_hits);
        brz_free(context, local);
        rigid->extras->local = NULL;
    }
}

bool brz_is_left_near(const Rigid *rigid, Vec3 point, double reach) {
    Vec3 nearest;
    return brz_find_nearest_chunk(&local_of(rigid)->carving,
                                  pose_unapply(brz_pose_of_rigid(rigid), point), reach,
                                  &nearest) != NO_INDEX;
}
