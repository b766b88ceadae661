/* Keeps our fast bodies from passing through things.
 *
 * After the integration, a body that moved further than its own thickness allows is swept from
 * where it was. If something lay in its way it is put back to where they meet, with its velocity
 * untouched, so the next substep finds an ordinary contact at the full speed of approach.
 *
 * The sweep uses a shrunken shape, which neither sticks in what the body rests on nor catches on
 * the seams of what it slides over. A body that is in so deep that even this overlaps is swept by
 * its core alone, which is never let in. */
#include "physics/records.h"
#include "physics/touch.h"

#define SHRUNKEN 0.75
#define CORE 0.02
/* m by which a body is let in, so that every narrow phase finds the contact. */
#define OVERSHOOT 1e-4
/* Debris is an obstacle only to what is this many times lighter. */
#define MASS_RATIO 8

typedef struct Sweep {
    Physics *physics;
    Body *body;
    Vec3 motion;
    double scale;
    EngineHit first; /* its fraction is 1 while there is none */
    EngineHit aim;   /* with the whole shape, the only leaf that counts */
    bool is_deep;
} Sweep;

static bool is_obstacle(void *user, void *native) {
    Sweep *sweep = user;
    Physics *physics = sweep->physics;
    if (sweep->scale == 1) {
        return native == sweep->aim.native;
    }
    const Body *other = brz_record_of(physics, native);
    if (other) {
        bool have_passed = other->passed_step == physics->step + 1 &&
                           sweep->body->passed_step == other->passed_step;
        bool is_light =
            other->rest.is_listed && other->seen.mass < MASS_RATIO * sweep->body->seen.mass;
        if (have_passed || is_light || other->is_leaving || other->is_one_way) {
            return false;
        }
    }
    return sweep->scale != CORE ||
           physics->backend->may_collide(physics->engine, sweep->body, native);
}

/* The sweep takes obstacles as standing where they ended, which is wrong for one that flees. */
static bool is_fleeing(Sweep *sweep, const EngineHit *hit) {
    Physics *physics = sweep->physics;
    Body passing = {.native = hit->native};
    EngineMotion motion;
    physics->backend->read_motion(physics->engine, &passing, &motion);
    double away = v3_dot(motion.velocity.linear, sweep->motion) * physics->time_step;
    return away > 0.25 * v3_dot(sweep->motion, sweep->motion);
}

static void note_hit(void *user, const EngineHit *hit) {
    Sweep *sweep = user;
    if (hit->fraction == 0) {
        sweep->is_deep = true;
    } else if (hit->fraction < sweep->first.fraction && !is_fleeing(sweep, hit) &&
               (sweep->scale != 1 || hit->leaf == sweep->aim.leaf)) {
        sweep->first = *hit;
    }
}

static EngineHit sweep_at(Sweep *sweep, Pose start, double scale) {
    EngineProbe probe = {.body = sweep->body,
                         .pose = start,
                         .motion = sweep->motion,
                         .scale = scale,
                         .as_body = true};
    EngineFinder finder = {is_obstacle, note_hit, sweep};
    sweep->scale = scale;
    sweep->first.fraction = 1;
    sweep->is_deep = false;
    sweep->physics->backend->probe(sweep->physics->engine, &probe, &finder);
    return sweep->first;
}

void brz_sweep_body(Physics *physics, Body *body, const EngineMotion *motion) {
    const Backend *backend = physics->backend;
    double travel = v3_length(motion->velocity.linear) * physics->time_step;
    Pose start;
    if (!body->shape || travel < 0.5 * body->shape->thickness || !backend->pose_during_substep ||
        !backend->pose_during_substep(physics->engine, body, 0, &start)) {
        return;
    }
    Sweep sweep = {
        .physics = physics, .body = body, .motion = v3_sub(motion->pose.position, start.position)};
    sweep.aim = sweep_at(&sweep, start, SHRUNKEN);
    bool is_deep = sweep.is_deep;
    double share = sweep.aim.fraction;
    if (share < 1) {
        EngineHit whole = sweep_at(&sweep, start, 1);
        if (whole.fraction < 1) {
            double approach = larger(-v3_dot(whole.normal, sweep.motion), OVERSHOOT);
            share = smaller(share, whole.fraction + OVERSHOOT / approach);
        }
    }
    Pose pose = motion->pose;
    EngineHit core = is_deep ? sweep_at(&sweep, start, CORE) : (EngineHit){.fraction = 1};
    if (core.fraction < share) {
        /* It stops short, and keeps its turn, which is what frees it. */
        double approach = larger(-v3_dot(core.normal, sweep.motion), OVERSHOOT);
        share = larger(core.fraction - 0.5 * body->shape->thickness / approach, 0);
        pose.position = v3_add_scaled(start.position, sweep.motion, share);
    } else if (share == 1 || !backend->pose_during_substep(physics->engine, body, share, &pose)) {
        return;
    }
    backend->place(physics->engine, body, pose);
}
