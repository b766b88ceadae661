/* The visuals and the bodies of a carved Rigid. What moves has one of each. What stands has one for
 * each batch, so that a hit makes only a small mesh and a small shape anew. */
#include "rigid/local/internal.h"

#include "base/random.h"

static void drop_annex(Rigid *rigid, uint32_t index) {
    Stage *stage = stage_of(rigid);
    Annex *annex = local_of(rigid)->annexes.items[index];
    if (annex) {
        brz_hide_visual(stage, &annex->visual);
        brz_destroy_body(stage->physics, annex->body);
        brz_release_mesh(stage->context, annex->visual.mesh);
        brz_release_collider(stage->context, annex->collider);
        brz_free(stage->context, annex);
        local_of(rigid)->annexes.items[index] = NULL;
    }
}

void brz_drop_annexes(Rigid *rigid) {
    for (Local *local = local_of(rigid); local && local->annexes.count > 0;
         local->annexes.count--) {
        drop_annex(rigid, local->annexes.count - 1);
    }
}

static void put_on_mesh(Stage *stage, Visual *visual, Mesh *mesh) {
    if (visual->mesh != mesh) {
        brz_release_mesh(stage->context, visual->mesh);
        visual->mesh = retain_mesh(mesh);
        visual->scale = (brz_vec3){1, 1, 1};
        brz_mark_visual_changed(stage, visual, 0, mesh->vertex_count);
        brz_touch_visual(stage, visual);
    }
}

/* It takes after the Rigid's own body in all but its shape. */
static brz_status make_annex_body(Rigid *rigid, Annex *annex, Shape *shape) {
    Physics *physics = stage_of(rigid)->physics;
    BodySetup setup = {.shape = shape,
                       .material = rigid->body->material,
                       .pose = brz_pose_of_rigid(rigid),
                       .motion = MOTION_STATIC,
                       .layer = brz_read_body(physics, rigid->body).layer};
    TRY(brz_create_body(physics, &setup, &annex->body));
    brz_tune_body(physics, annex->body, brz_read_tuning(physics, rigid->body));
    annex->body->role = rigid->body->role;
    annex->body->owner = rigid;
    annex->visual.body = annex->body;
    brz_add_body(physics, annex->body);
    return BRZ_OK;
}

static brz_status put_on_collider(Rigid *rigid, Annex *annex, Collider *collider) {
    Stage *stage = stage_of(rigid);
    ShapePart part = {
        .kind = SHAPE_HULLS, .collider = collider, .scale = {1, 1, 1}, .pose = pose_identity()};
    Shape *shape = NULL;
    if (def_of(rigid)->collider != BRZ_COLLIDER_NONE) {
        TRY(brz_create_shape(stage->physics, &part, 1, &shape));
    }
    brz_status status = BRZ_OK;
    if (annex->body) {
        brz_set_body_shape(stage->physics, annex->body, shape);
    } else {
        status = make_annex_body(rigid, annex, shape);
    }
    brz_release_shape(stage->physics, shape);
    TRY(status);
    brz_release_collider(stage->context, annex->collider);
    annex->collider = retain_collider(collider);
    return BRZ_OK;
}

static brz_status wear_in_annex(Rigid *rigid, uint32_t index) {
    Stage *stage = stage_of(rigid);
    Local *local = local_of(rigid);
    const ChunkBatch *batch = &local->carving.batches.items[index];
    Annex *annex = local->annexes.items[index];
    if (!annex) {
        if (!(annex = local->annexes.items[index] = NEW(stage->context, Annex))) {
            return BRZ_ERROR_MEMORY;
        }
        annex->visual = (Visual){.id = mix_seeds(mix_seeds(rigid->visual.id, UINT64_MAX), index),
                                 .pose = pose_identity(),
                                 .scale = {1, 1, 1},
                                 .user_data = rigid->visual.user_data,
                                 .rigid = {rigid->handle}};
    }
    TRY(annex->collider != batch->collider ? put_on_collider(rigid, annex, batch->collider)
                                           : BRZ_OK);
    if (!batch->mesh) {
        brz_hide_visual(stage, &annex->visual);
        return BRZ_OK;
    }
    put_on_mesh(stage, &annex->visual, batch->mesh);
    return brz_show_visual(stage, &annex->visual);
}

static brz_status wear_own_batch(Rigid *rigid) {
    Stage *stage = stage_of(rigid);
    Local *local = local_of(rigid);
    const ChunkBatch *batches = local->carving.batches.items;
    for (uint32_t i = 0; i < local->carving.batches.count && !batches[local->worn].mesh; i++) {
        local->worn = i;
    }
    const ChunkBatch *batch = &batches[local->worn];
    double bulk = rigid->volume * larger(rigid->mean_density, 1);
    MassProperties mass = brz_weigh_carving(rigid, &local->carving, &rigid->mean_density);
    if (!batch->mesh || !(mass.mass > 0)) {
        return FAIL(stage->context, BRZ_ERROR_MESH, "what is left of the Rigid has no volume");
    }
    rigid->own_mass *= mass.mass * larger(rigid->mean_density, 1) / bulk;
    brz_set_rigid_mass(rigid, &mass);
    put_on_mesh(stage, &rigid->visual, batch->mesh);
    if (rigid->collider == batch->collider && !local->is_stale) {
        return BRZ_OK;
    }
    brz_release_collider(stage->context, rigid->collider);
    rigid->collider = retain_collider(batch->collider);
    return brz_refit_rigid_body(rigid);
}

static brz_status wear(Rigid *rigid, bool divides) {
    Context *context = stage_of(rigid)->context;
    Local *local = local_of(rigid);
    Carving *carving = &local->carving;
    CutLook look = brz_look_of_cuts(rigid);
    if (!divides && carving->batches.items[0].slots.count < carving->chunk_count) {
        TRY(brz_gather_batches(context, carving));
    }
    TRY(brz_refresh_batches(context, carving, &look, divides));
    TRY(wear_own_batch(rigid));
    if (!divides) {
        brz_drop_annexes(rigid);
        return BRZ_OK;
    }
    if (!ARRAY_RESERVE(context, &local->annexes, carving->batches.count - local->annexes.count)) {
        return BRZ_ERROR_MEMORY;
    }
    while (local->annexes.count < carving->batches.count) {
        ARRAY_APPEND(&local->annexes, NULL);
    }
    for (uint32_t i = 0; i < carving->batches.count; i++) {
        if (i == local->worn || !carving->batches.items[i].collider) {
            drop_annex(rigid, i);
        } else {
            TRY(wear_in_annex(rigid, i));
        }
    }
    return brz_watch_rigid(rigid);
}

brz_status brz_wear_carving(Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    brz_begin_batch(physics);
    brz_status status =
        wear(rigid, rigid->body && !rigid->holder && rigid->simulation == BRZ_SIMULATION_STATIC);
    brz_end_batch(physics);
    local_of(rigid)->is_stale = status == BRZ_ERROR_MEMORY;
    return status;
}

void brz_wear_or_warn(Rigid *rigid) {
    brz_warn_about(rigid, brz_wear_carving(rigid));
    (void)brz_watch_rigid(rigid);
}

brz_status brz_gather_local(Rigid *rigid) {
    return is_carved(rigid) && local_of(rigid)->annexes.count > 0 ? wear(rigid, false) : BRZ_OK;
}

void brz_bring_annexes(Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    const Local *local = local_of(rigid);
    if (!local || local->annexes.count < 2 || !rigid->body) {
        return;
    }
    bool is_there = brz_body_is_reachable(physics, rigid->body);
    Pose pose = brz_pose_of_rigid(rigid);
    for (uint32_t i = 0; i < local->annexes.count; i++) {
        Body *body = local->annexes.items[i] ? local->annexes.items[i]->body : NULL;
        if (!body) {
            continue;
        }
        BodyState state = brz_read_body(physics, body);
        Pose off = pose_mul(pose_inverse(pose), state.pose);
        if (v3_length(off.position) +
                    v3_length(v3(off.rotation.x, off.rotation.y, off.rotation.z)) <
                1e-5 &&
            state.in_world == is_there) {
            return; /* so are the others */
        }
        brz_place_body(physics, body, pose);
        brz_touch_visual(stage_of(rigid), &local->annexes.items[i]->visual);
        (is_there ? brz_add_body : brz_remove_body)(physics, body);
    }
}

/* The host may move its body, or take it out of the world, with no word to us. */
bool brz_needs_local_watch(const Rigid *rigid) {
    const Local *local = local_of(rigid);
    return local && is_whole(rigid) &&
           (local->is_stale || local->clearings.count > 0 || local->waiting_hits.count > 0 ||
            (adoption_of(rigid) && local->annexes.count > 1));
}

void brz_watch_local(Rigid *rigid) {
    if (local_of(rigid)->is_stale) {
        (void)brz_wear_carving(rigid);
    }
    brz_bring_annexes(rigid);
    brz_clear_holes(rigid);
}
