/* A host's body as a Rigid's: changed only as far as the def asks, and handed back as it came. */
#include "rigid/internal.h"

#include "physics/physics.h"
#include "physics/query.h"
#include "rigid/local/internal.h"

brz_status brz_adopt_body(Rigid *rigid, Body *body) {
    Stage *stage = stage_of(rigid);
    if (!body->is_hosts || body->role) {
        return FAIL(stage->context, BRZ_ERROR_STATE,
                    "brz_rigid_def.body already belongs to a Rigid, a vehicle or a prop");
    }
    if (!brz_body_is_reachable(stage->physics, body) ||
        !brz_read_body(stage->physics, body).in_world) {
        return FAIL(stage->context, BRZ_ERROR_STATE, "brz_rigid_def.body is not in the world");
    }
    Adoption *adoption = brz_extras_of(rigid) ? NEW(stage->context, Adoption) : NULL;
    if (!adoption) {
        return BRZ_ERROR_MEMORY;
    }
    adoption->original = brz_read_body(stage->physics, body);
    rigid->extras->adoption = adoption;
    rigid->body = body;
    body->owner = rigid;
    brz_refresh_role(rigid);
    return BRZ_OK;
}

brz_status brz_take_over_body(Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    const brz_rigid_def *def = def_of(rigid);
    Body *body = rigid->body;
    Adoption *adoption = adoption_of(rigid);
    Tuning tuning = brz_read_tuning(physics, body);
    adoption->has_own_gravity = tuning.has_own_gravity;
    adoption->gravity = tuning.gravity;
    rigid->visual.body = body;
    rigid->visual.pose = pose_identity();
    TRY(brz_simulate_rigid(rigid, brz_first_simulation(rigid)));
    if (def->material.bits != 0 || def->contact_material.bits != 0) {
        adoption->material = retain_material(body->material);
        adoption->changed_material = true;
        brz_set_body_material(physics, body, rigid->settings->contact_material);
    }
    if (def->group != 0) {
        brz_set_body_layer(physics, body, (Layer){def->group, def->mask});
    }
    return BRZ_OK;
}

static brz_status note_triangles(void *user, const LeafOutline *leaf) {
    *(bool *)user |= leaf->kind == SHAPE_TRIANGLES;
    return BRZ_OK;
}

brz_status brz_reshape_adopted(Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    Adoption *adoption = adoption_of(rigid);
    bool needs_hulls = adoption->changed_shape;
    if (brz_motion_of_rigid(rigid) != MOTION_DYNAMIC ||
        adoption->original.motion == MOTION_DYNAMIC) {
        needs_hulls = false;
    } else if (!needs_hulls && brz_body_is_reachable(physics, rigid->body)) {
        TRY(physics->backend->outline(physics->engine, rigid->body, note_triangles, &needs_hulls));
    }
    if (needs_hulls == adoption->changed_shape) {
        return BRZ_OK;
    }
    Shape *shape = NULL;
    if (needs_hulls) {
        TRY(brz_make_rigid_shape(rigid, &shape));
    }
    brz_set_body_shape(physics, rigid->body, shape);
    brz_release_shape(physics, shape);
    adoption->changed_shape = needs_hulls;
    return BRZ_OK;
}

void brz_give_gravity_back(const Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    const Adoption *adoption = adoption_of(rigid);
    brz_set_body_gravity(physics, rigid->body, true);
    if (adoption && adoption->has_own_gravity && brz_body_is_reachable(physics, rigid->body)) {
        Tuning tuning = brz_read_tuning(physics, rigid->body);
        tuning.has_own_gravity = true;
        tuning.gravity = adoption->gravity;
        brz_tune_body(physics, rigid->body, tuning);
    }
}

static void restore(const Rigid *rigid, const Adoption *adoption) {
    Physics *physics = stage_of(rigid)->physics;
    const BodyState *original = &adoption->original;
    if (adoption->changed_motion) {
        brz_set_body_motion(physics, rigid->body, original->motion, original->mass,
                            original->moments);
    }
    if (adoption->changed_shape) {
        brz_set_body_shape(physics, rigid->body, NULL);
    }
    if (adoption->changed_material) {
        brz_set_body_material(physics, rigid->body, adoption->material);
    }
    if (def_of(rigid)->group != 0 || def_of(rigid)->piece_group != 0) {
        brz_set_body_layer(physics, rigid->body, original->layer);
    }
    bool took_gravity = rigid->simulation != BRZ_SIMULATION_DYNAMIC || !def_of(rigid)->use_gravity;
    if (original->motion == MOTION_DYNAMIC && original->has_gravity && took_gravity) {
        brz_give_gravity_back(rigid);
    }
}

void brz_end_adoption(Rigid *rigid) {
    Adoption *adoption = adoption_of(rigid);
    if (!adoption) {
        return;
    }
    Stage *stage = stage_of(rigid);
    Body *body = brz_any_body_of(rigid);
    if (body && !rigid->body && is_whole(rigid)) {
        /* It stood in a structure's compound, and the host expects to find it in its world. */
        brz_place_body(stage->physics, body, brz_pose_of_rigid(rigid));
        brz_add_body(stage->physics, body);
        brz_restore_joints(stage->physics, body);
        rigid->body = body;
    }
    if (rigid->body && rigid->phase != BRZ_RIGID_INERT) {
        (void)brz_mend_local(
            rigid); /* only a shape of ours needs memory, and `restore` takes that off */
        restore(rigid, adoption);
    }
    if (rigid->visual.body == body) {
        brz_attach_visual(stage, &rigid->visual, NULL);
    }
    if (body) {
        body->role = NULL;
        body->owner = NULL;
    }
    /* The host may free a body that broke, and a new one may then take its address. */
    if (body && !rigid->body && !body->is_made) {
        brz_destroy_body(stage->physics, body);
    }
    brz_release_material(stage->physics, adoption->material);
    brz_free(stage->context, adoption);
    rigid->extras->adoption = NULL;
    rigid->extras->parked = NULL;
    rigid->body = NULL;
}
