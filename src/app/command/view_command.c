#include "app/command/plan_flags.h"
#include "app/regression/report.h"

#include <stdio.h>

typedef struct Viewing {
    RunPlan plan;
    brz_scene *scene;
    bool is_fresh; /* started, and not yet handed to the window */
} Viewing;

static brz_status pass_fault(const brz_scene *scene, brz_error *error) {
    error->status = BRZ_ERROR_STATE;
    (void)snprintf(error->message, sizeof error->message, "%.500s",
                   scene ? scene->message : "out of memory");
    return error->status;
}

static bool start(Viewing *viewing) {
    brz_end_scene(viewing->scene);
    viewing->scene = brz_declare_scene(&viewing->plan);
    return viewing->scene && brz_start_scene(viewing->scene);
}

static brz_status restart(void *user, Subject *subject, brz_error *error) {
    Viewing *viewing = user;
    if (!viewing->is_fresh && !start(viewing)) {
        return pass_fault(viewing->scene, error);
    }
    viewing->is_fresh = false;
    *subject = brz_scene_subject(viewing->scene);
    return BRZ_OK;
}

static brz_status step(void *user, EventSink *sink, void *sink_data, brz_error *error) {
    brz_scene *scene = ((Viewing *)user)->scene;
    return brz_step_scene(scene, sink, sink_data) ? BRZ_OK : pass_fault(scene, error);
}

static void press_key(void *user, const char *name, bool is_down) {
    brz_hold_key(((Viewing *)user)->scene, name, is_down);
}

static Exit show(Invocation *invocation, Viewing *viewing) {
    /* A mistake in the scene is told before any window opens. */
    viewing->is_fresh = start(viewing);
    TRY_EXIT(brz_complain_of_scene(invocation, viewing->scene));
    Player player = {.user = viewing,
                     .step_time = 1.0 / viewing->plan.hz,
                     .restart = restart,
                     .step = step,
                     .key = press_key};
    brz_error error = {0};
    if (brz_view(&player, invocation->picture, &error) != BRZ_OK &&
        !(viewing->scene && viewing->scene->fault == FAULT_ERROR)) {
        return brz_complain(invocation, "%s", error.message);
    }
    if (viewing->scene->fault == FAULT_ERROR) {
        brz_print_warning("%s: %s", viewing->plan.program.name, viewing->scene->message);
    }
    if (invocation->wants_json) {
        brz_print_json(brz_report_run(viewing->scene));
    }
    /* Whoever is at the keys may well upset the expectations. */
    return viewing->scene->fault == FAULT_NONE ? EXIT_DONE : EXIT_FAILED;
}

static Exit run_command(Invocation *invocation) {
    Viewing viewing = {.plan = DEFAULT_PLAN};
    RunPlan *plan = &viewing.plan;
    PictureOptions picture = {0};
    invocation->picture = &picture;
    const Flag flags[] = {HZ_FLAG(plan), SEED_FLAG(plan), SET_FLAG(plan), MODEL_FLAGS(&plan->model),
                          WORKERS_FLAG(plan)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    plan->is_interactive = true;
    TRY_EXIT(brz_load_scene(invocation, invocation->operands.items[0], &plan->program));
    Exit status = show(invocation, &viewing);
    brz_end_scene(viewing.scene);
    return status;
}

const Command brz_view_command = {"view", "SCENE|FILE.c", "Watch and play a scene in a window", 1,
                                  1,      run_command};
