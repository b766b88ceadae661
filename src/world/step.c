/* The order of a substep, and the components that take part in it. */
#include "debris/debris.h"
#include "impact/backlog.h"
#include "impact/joint_loads.h"
#include "rigid/heaps.h"
#include "rigid/rigids.h"
#include "stage/drawing.h"
#include "world/world.h"

double brz_clock_ms(void) {
    return (double)brz_read_clock() / 1e6;
}

static void run_phase(const Stage *stage, Phase phase, const Component *type, void *state) {
    if (type && type->phases[phase]) {
        type->phases[phase](state, stage->time_step);
    }
    if (type && type->decisions[phase] && !stage->gate.is_follower) {
        type->decisions[phase](state, stage->time_step);
    }
}

static void end_substep(void *user, double time_step) {
    brz_world *world = user;
    Stage *stage = &world->stage;
    stage->time += time_step;
    stage->time_step = time_step;
    double start = brz_clock_ms();
    brz_set_off_waiting_blasts(stage);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        run_phase(stage, phase, &brz_impacts_component, &world->impacts);
        run_phase(stage, phase, &brz_joint_loads_component, stage);
        run_phase(stage, phase, &brz_rigids_component, stage);
        for (int i = 0; i < COMPONENT_COUNT; i++) {
            run_phase(stage, phase, world->components[i].type, world->components[i].state);
        }
        double end = brz_clock_ms();
        world->phase_ms[phase] = larger(end - start, 0);
        start = end;
    }
    uint32_t dropped = brz_take_dropped_joints(world->physics);
    if (dropped > 0) {
        brz_emit(stage, (brz_event){.kind = BRZ_EVENT_JOINT_DROPPED, .index = dropped});
    }
    brz_tend_heaps(stage);
    brz_requeue_moving_visuals(stage);
    brz_send_reports(stage);
    DebrisEffort effort = brz_debris_effort(stage->physics);
    brz_renew_work(&stage->budget, effort.pieces, effort.pairs, effort.manifolds);
    stage->physics->debris.awake_limit = awake_limit_of(&stage->budget);
    stage->step++;
}

static void forget_body(void *user, Body *body) {
    brz_world *world = user;
    brz_remove_scenery_on(world, body);
    brz_requeue_visuals_on(&world->stage, body);
}

brz_status brz_attach_backend(brz_world *world, const Backend *backend, void *engine) {
    TRY(brz_create_physics(&world->context, backend, engine, &brz_debris_owner, end_substep, world,
                           &world->physics));
    world->physics->on_body_lost = forget_body;
    world->stage.physics = world->physics;
    return BRZ_OK;
}

void *brz_use_component(brz_world *world, ComponentId id, const Component *type) {
    if (!world->components[id].state) {
        void *state = brz_allocate(&world->context, 1, type->size);
        if (!state) {
            return NULL;
        }
        type->init(state, &world->stage);
        world->components[id].type = type;
        world->components[id].state = state;
    }
    return world->components[id].state;
}

double brz_world_time(const brz_world *world) {
    return world ? world->stage.time : 0;
}

uint64_t brz_world_steps(const brz_world *world) {
    return world ? world->stage.step : 0;
}
