#include "physics/physics.h"

#include "physics/flat_shape.h"
#include "physics/records.h"

static void free_physics(Physics *physics) {
    Context *context = physics->context;
    brz_free_records(physics);
    brz_free_materials(physics);
    ARRAY_FREE(context, &physics->moved_joints);
    ARRAY_FREE(context, &physics->passages);
    ARRAY_FREE(context, &physics->found_points);
    brz_free(context, physics);
}

static brz_status init_physics(Physics *physics) {
    TRY(brz_init_records(physics));
    TRY(brz_init_materials(physics));
    return physics->debris.owner->configure(physics, NULL);
}

brz_status brz_create_physics(Context *context, const Backend *backend, void *engine,
                              const DebrisOwner *owner, SubstepFn *on_substep, void *user,
                              Physics **physics) {
    Physics *made = NEW(context, Physics);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->context = context;
    made->backend = backend;
    made->engine = engine;
    made->debris.owner = owner;
    made->on_substep = on_substep;
    made->user = user;
    brz_status status = init_physics(made);
    if (status != BRZ_OK) {
        free_physics(made);
        return status;
    }
    *physics = made;
    return BRZ_OK;
}

void brz_destroy_physics(Physics *physics) {
    if (!physics) {
        return;
    }
    physics->on_body_lost = NULL;
    physics->flat.count = 0;
    brz_free_joints(physics);
    brz_free_wheel_sets(physics);
    brz_begin_batch(physics);
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        brz_destroy_body(physics, physics->bodies.items[i]);
    }
    physics->batch_depth = 1; /* a batch of the caller's ends here too */
    brz_end_batch(physics);
    brz_free_flat_shapes(physics);
    physics->backend->destroy(physics->engine);
    free_physics(physics);
}

void brz_engine_end_substep(Physics *physics, Touch *touches, uint32_t count, double time_step) {
    physics->time_step = time_step;
    brz_begin_batch(physics);
    physics->debris.owner->sweep(physics);
    brz_report_touches(physics, touches, count);
    brz_lose_deleted_bodies(physics);
    brz_update_materials(physics);
    brz_press_wheels(physics, time_step);
    if (physics->on_substep) {
        physics->on_substep(physics->user, time_step);
    }
    physics->debris.owner->settle(physics);
    brz_collect_records(physics);
    brz_end_batch(physics);
    physics->passages.count = 0;
    physics->step++;
}

void brz_engine_draw(Physics *physics) {
    if (physics->on_draw) {
        physics->on_draw(physics->user);
    }
}
