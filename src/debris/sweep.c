/* Keeps our fast bodies from passing through things.
 *
 * After the integration, a body that moved further than its own thickness allows is swept from
 * where it was. If something lay in its way it is put back to where they meet, with its velocity
 * untouched, so the next substep finds an ordinary contact at the full speed of approach.
 *
 * The sweep uses a shrunken shape, which neither sticks in what the body rests on nor catches on
 * the seams of what it slides over. A body that is in so deep that even this overlaps is swept by
 * its core alone, which is never let in. Sweeps do not turn, so last of all the body is lifted out
 * of whatever its spin has driven a corner into. */
#include "debris/settle.h"
#include "physics/records.h"

#define SHRUNKEN 0.75
#define CORE 0.02
/* m by which a body is let in, so that every narrow phase finds the contact. */
#define OVERSHOOT 1e-4
/* Debris is an obstacle only to what is this many times lighter. */
#define MASS_RATIO 8
/* m by which debris may be in a fixed body; less for a thin piece. */
#define WALL_OVERLAP 0.002
/* m by which a piece is lifted out of one in a substep, beyond its own travel. */
#define MAX_SHOVE 0.05

typedef struct Sweep {
    Physics *physics;
    Body *body;
    EngineProbe probe;
    const void *only_body;     /* or null for any */
    const uint32_t *only_leaf; /* the same */
    EngineHit first;           /* its fraction is 1 while there is none */
    bool overlaps;             /* something, at the start */
} Sweep;

static bool have_passed(const Physics *physics, const Body *body, const Body *other) {
    return other->passed_step == physics->step + 1 && body->passed_step == other->passed_step;
}

static bool is_obstacle(void *user, void *native) {
    const Sweep *sweep = user;
    Physics *physics = sweep->physics;
    const Body *body = sweep->body;
    if (sweep->only_body) {
        return native == sweep->only_body;
    }
    const Body *other = brz_record_of(physics, native);
    if (other) {

        bool is_light = other->rest.is_listed && other->seen.mass < MASS_RATIO * body->seen.mass;
        if (have_passed(physics, body, other) || is_light || other->is_leaving ||
            other->is_one_way) {
            return false;
        }
    }
    return sweep->probe.scale != CORE ||
           physics->backend->may_collide(physics->engine, sweep->body, native);
}

/* The sweep takes obstacles as standing where they ended, which is wrong for one that flees. */
static bool is_fleeing(const Sweep *sweep, const EngineHit *hit) {
    Physics *physics = sweep->physics;
    Body passing = {.native = hit->native};
    EngineMotion motion;
    physics->backend->read_motion(physics->engine, &passing, &motion);
    Vec3 way = sweep->probe.motion;
    return v3_dot(motion.velocity.linear, way) * physics->time_step > 0.25 * v3_dot(way, way);
}

static void note_hit(void *user, const EngineHit *hit) {
    Sweep *sweep = user;
    if (hit->fraction == 0) {
        sweep->overlaps = true;
    } else if (hit->fraction < sweep->first.fraction &&
               (!sweep->only_leaf || hit->leaf == *sweep->only_leaf) && !is_fleeing(sweep, hit)) {
        sweep->first = *hit;
    }
}

static Sweep sweep_of(Physics *physics, Body *body, Pose start, Vec3 motion, double scale) {
    Sweep sweep = {
        .physics = physics,
        .body = body,
        .probe = {.body = body, .pose = start, .motion = motion, .scale = scale, .as_body = true},
        .first = {.fraction = 1}};
    return sweep;
}

static EngineHit run(Sweep *sweep) {
    EngineFinder finder = {is_obstacle, note_hit, sweep};
    sweep->physics->backend->probe(sweep->physics->engine, &sweep->probe, &finder);
    return sweep->first;
}

static double approach_of(const EngineHit *hit, Vec3 motion) {
    return larger(-v3_dot(hit->normal, motion), OVERSHOOT);
}

/* Where the body is properly in contact. */
static EngineHit stop_at_contact(Physics *physics, Body *body, Pose start, Vec3 motion,
                                 bool *is_deep) {
    Sweep shrunken = sweep_of(physics, body, start, motion, SHRUNKEN);
    EngineHit stop = run(&shrunken);
    *is_deep = shrunken.overlaps;
    if (stop.fraction == 1) {
        return stop;
    }
    Sweep whole = sweep_of(physics, body, start, motion, 1);
    whole.only_body = stop.native;
    whole.only_leaf = &stop.leaf;
    EngineHit touch = run(&whole);
    touch.fraction += OVERSHOOT / approach_of(&touch, motion);
    return touch.fraction < stop.fraction ? touch : stop;
}

/* Where its core is half of its thickness from an obstacle. */
static EngineHit stop_for_core(Physics *physics, Body *body, Pose start, Vec3 motion) {
    double clearance = 0.5 * body->shape->thickness;
    double stretch = 1 + clearance / v3_length(motion);
    Sweep core = sweep_of(physics, body, start, v3_scale(motion, stretch), CORE);
    EngineHit stop = run(&core);
    if (stop.fraction < 1) {
        stop.fraction =
            clamp(stop.fraction * stretch - clearance / approach_of(&stop, motion), 0, 1);
    }
    return stop;
}

/* Lets the body down onto the obstacle from `height` above. Returns how far it ends above `pose`.
 */
static double lift(Physics *physics, Body *body, Pose pose, const EngineHit *obstacle,
                   double height) {
    pose.position = v3_add_scaled(pose.position, obstacle->normal, height);
    Sweep down = sweep_of(physics, body, pose, v3_scale(obstacle->normal, -height), 1);
    down.only_body = obstacle->native;
    double raised = (1 - run(&down).fraction) * height - OVERSHOOT;
    return down.overlaps ? 0 : larger(raised, 0);
}

/* How far a body came in the substep. */
typedef struct Path {
    Pose start, end;
    Vec3 way;
    double travel, swing; /* m that its centre moved, and that its spin moved its far end */
} Path;

/* Moves `pose` back to where the body must stop. The hit's fraction is 1 if it need not. */
static EngineHit find_stop(Physics *physics, Body *body, const Path *path, Pose *pose) {
    double thickness = body->shape->thickness;
    bool is_deep = body->rest.depth > 0.25 * thickness;
    bool keeps_turn = false;
    EngineHit stop = {.fraction = 1};
    if (path->travel > 0.5 * thickness) {
        stop = stop_at_contact(physics, body, path->start, path->way, &is_deep);
        /* Spin can swing a whole part of a compound through a wall. */
        if (stop.fraction == 1 && !is_deep && body->shape->leaf_count > 1 &&
            path->swing > thickness) {
            Pose turned = {path->start.position, path->end.rotation};
            stop = stop_at_contact(physics, body, turned, path->way, &is_deep);
            keeps_turn = true;
        }
    }
    /* The solver has dealt with what it touched already. A plank that topples about its foot would
     * otherwise be held up while it gains speed. */
    if (stop.fraction < 1 && stop.native == body->rest.wall) {
        stop.fraction = 1;
        is_deep = true;
    }
    if (is_deep && v3_length(path->way) > 0) {
        EngineHit core = stop_for_core(physics, body, path->start, path->way);
        stop = core.fraction < stop.fraction ? core : stop;
    }
    if (stop.fraction < 1) {
        pose->position = v3_add_scaled(path->start.position, path->way, stop.fraction);
        if (!is_deep && !keeps_turn && stop.fraction * path->travel > thickness) {
            (void)physics->backend->pose_during_substep(physics->engine, body, stop.fraction, pose);
        }
    }
    return stop;
}

void brz_sweep_body(Physics *physics, Body *body, const EngineMotion *motion) {
    const Backend *backend = physics->backend;
    if (!body->shape || !backend->pose_during_substep) {
        return;
    }
    const Rest *rest = &body->rest;
    double thickness = body->shape->thickness;
    double turn = v3_length(motion->velocity.angular) * physics->time_step;
    Path path = {.end = motion->pose,
                 .travel = v3_length(motion->velocity.linear) * physics->time_step,
                 .swing = body->shape->radius * smaller(turn, 1)};
    double allowed = (rest->depth > 0.25 * thickness ? 0.02 : 0.5) * thickness;
    bool digs_in = rest->wall && rest->is_listed && path.swing > 0.5 * thickness &&
                   body->passed_step != physics->step + 1;
    if (!(path.travel > allowed || digs_in) ||
        !backend->pose_during_substep(physics->engine, body, 0, &path.start)) {
        return;
    }
    path.way = v3_sub(path.end.position, path.start.position);
    Pose pose = path.end;
    EngineHit stop = find_stop(physics, body, &path, &pose);
    bool has_stopped = stop.fraction < 1;
    if (!has_stopped) {
        stop = (EngineHit){.native = rest->wall, .normal = v3_widen(rest->wall_normal)};
    }
    double raised = 0;
    if (digs_in || (has_stopped && path.swing > 0.25 * thickness)) {
        raised = lift(physics, body, pose, &stop, path.swing + thickness + rest->depth);
        pose.position = v3_add_scaled(pose.position, stop.normal, raised);
    }
    if (has_stopped || raised > 0) {
        backend->place(physics->engine, body, pose);
    }
}

/* A piece that is too slow to sweep still lands as deep as it travels in a substep, which shows. It
 * keeps its velocity, so the solver gets the whole impact next time. */
static void keep_out_of_wall(void *user, Body *body, void *wall) {
    Physics *physics = user;
    const Backend *backend = physics->backend;
    EngineMotion motion;
    backend->read_motion(physics->engine, body, &motion);
    double swing = body->shape->radius * v3_length(motion.velocity.angular);
    double travel = (v3_length(motion.velocity.linear) + swing) * physics->time_step;
    /* The solver parts deep overlaps without any velocity, and may press the piece in that way. */
    travel += smaller(body->rest.depth, MAX_SHOVE);
    double allowed = smaller(WALL_OVERLAP, 0.1 * body->shape->thickness);
    if (travel <= allowed) {
        return;
    }
    const Body *other = brz_record_of(physics, wall);
    if (other && have_passed(physics, body, other)) {
        return;
    }
    Vec3 normal;
    double depth = backend->depth_in_wall(physics->engine, body, wall, &normal);
    if (depth > allowed) {
        motion.pose.position =
            v3_add_scaled(motion.pose.position, normal, smaller(depth - allowed / 2, travel));
        backend->place(physics->engine, body, motion.pose);
    }
}

void brz_keep_out_of_walls(Physics *physics) {
    if (physics->backend->list_walls) {
        physics->backend->list_walls(physics->engine, keep_out_of_wall, physics);
    }
}
