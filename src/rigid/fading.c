/* How pieces end. */
#include "rigid/internal.h"

#include "base/random.h"
#include "physics/query.h"

/* A shrinking piece gets a smaller collider this many times, so that it stays on the ground. */
enum { SHRINK_STAGES = 16 };
/* A sinking piece looks for the ground this many of its sizes below itself. */
#define GROUND_SEARCH 20.0

static uint64_t id_of(const void *rigid) {
    return ((const Rigid *)rigid)->visual.id;
}

static brz_status end_life(void *rigid) {
    return brz_begin_fading(rigid);
}

const LifeRules brz_rigid_life = {.id = id_of, .end = end_life};

brz_status brz_schedule_fading(Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    if (def->fade == BRZ_FADE_NONE ||
        (def->fade_size > 0 && brz_size_of_rigid(rigid) > def->fade_size)) {
        return BRZ_OK;
    }
    Random random = random_from(brz_seed_of_rigid(rigid, SEED_LIFE));
    float span = (float)(def->lifetime + def->lifetime_variation * random_unit(&random));
    return brz_begin_life(stage_of(rigid),
                          (Life){&brz_rigid_life, rigid, &rigid->life_slot, rigid->born, span});
}

static bool is_ground(void *user, Body *body) {
    return brz_read_body(user, body).motion != MOTION_DYNAMIC;
}

/* Far enough along gravity to be under the ground, also from the top of a heap. */
static Vec3 way_down(const Rigid *rigid) {
    Physics *physics = stage_of(rigid)->physics;
    Vec3 down = v3_normalize(brz_gravity(physics));
    double size = brz_size_of_rigid(rigid);
    Vec3 centre = brz_centre_of_rigid(rigid);
    Ray ray = {.from = centre,
               .to = v3_add_scaled(centre, down, GROUND_SEARCH * size),
               .accept = is_ground,
               .user = physics};
    Found ground = {0};
    bool is_found =
        v3_length(down) > 0 && brz_cast_ray(physics, &ray, &ground) == BRZ_OK && ground.body;
    return v3_scale(down, size * (0.75 + (is_found ? ground.fraction * GROUND_SEARCH : 0)));
}

static brz_status begin_fading(void *subject, Command *command) {
    (void)command;
    Rigid *rigid = subject;
    Stage *stage = stage_of(rigid);
    brz_fade fade = def_of(rigid)->fade;
    bool is_gradual = fade == BRZ_FADE_MOVE_DOWN || fade == BRZ_FADE_SCALE_DOWN;
    if (is_gradual &&
        !(brz_extras_of(rigid) && ARRAY_RESERVE(stage->context, &stage->rigids->watched, 1))) {
        return BRZ_ERROR_MEMORY;
    }

    brz_event event = event_about(rigid, BRZ_EVENT_FADE, BRZ_CAUSE_AGE);
    event.point = brz_centre_of_rigid(rigid);
    brz_emit(stage, event);
    brz_call_off_life(stage_of(rigid), &rigid->life_slot);
    if (fade == BRZ_FADE_DESTROY) {
        brz_retire_rigid(rigid, BRZ_CAUSE_AGE);
        return BRZ_OK;
    }
    brz_cancel_order(rigid);
    brz_leave_holder(rigid, BRZ_CAUSE_AGE, false);
    if (fade != BRZ_FADE_SCALE_DOWN || !rigid->body || adoption_of(rigid)) {
        brz_drop_rigid_body(rigid, false);
    }
    rigid->phase = fade == BRZ_FADE_EXCLUDE ? BRZ_RIGID_EXCLUDED : BRZ_RIGID_FADING;
    if (is_gradual) {
        rigid->extras->fading =
            (Fading){.start = stage->time,
                     .scale = rigid->visual.scale,
                     .position = rigid->visual.pose.position,
                     .way = fade == BRZ_FADE_MOVE_DOWN ? way_down(rigid) : v3(0, 0, 0)};
    }
    return brz_watch_rigid(rigid);
}

brz_status brz_begin_fading(Rigid *rigid) {
    Command command = {.kind = COMMAND_FADE, .cause = BRZ_CAUSE_AGE, .id = rigid->visual.id};
    return brz_issue_command(stage_of(rigid), command, begin_fading, rigid);
}

/* About its centre of mass, which is where its body is. */
static void shrink(Rigid *rigid, double done) {
    Fading *fading = &rigid->extras->fading;
    Visual *visual = &rigid->visual;
    Vec3 centre = quat_rotate(visual->pose.rotation, v3_widen(rigid->centre));
    visual->scale = v3_narrow(v3_scale(v3_widen(fading->scale), 1 - done));
    visual->pose.position = v3_add_scaled(fading->position, centre, done);
    uint32_t stage = (uint32_t)(done * SHRINK_STAGES);
    if (rigid->body && stage > fading->shrink_stage) {
        fading->shrink_stage = stage;
        brz_warn_about(rigid, brz_shrink_rigid_body(rigid, 1 - done));
    }
}

void brz_watch_fading(Rigid *rigid) {
    if (rigid->phase != BRZ_RIGID_FADING) {
        return;
    }
    brz_touch_visual(stage_of(rigid), &rigid->visual);
    const Fading *fading = &rigid->extras->fading;
    double elapsed = stage_of(rigid)->time - fading->start;
    if (elapsed >= def_of(rigid)->fade_time) {
        (void)brz_command_rigid(rigid, COMMAND_REMOVAL, BRZ_CAUSE_AGE);
    } else if (def_of(rigid)->fade == BRZ_FADE_SCALE_DOWN) {
        shrink(rigid, elapsed / def_of(rigid)->fade_time);
    } else {
        rigid->visual.pose.position =
            v3_add_scaled(fading->position, fading->way, elapsed / def_of(rigid)->fade_time);
    }
}

void brz_stop_fading(Rigid *rigid) {
    if (rigid->phase == BRZ_RIGID_FADING) {
        rigid->visual.scale = rigid->extras->fading.scale;
        rigid->phase = BRZ_RIGID_EXCLUDED;
        brz_drop_rigid_body(rigid, false);
    }
    brz_call_off_life(stage_of(rigid), &rigid->life_slot);
}
