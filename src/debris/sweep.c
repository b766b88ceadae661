/* Keeps our fast bodies from passing through things, where their contacts do not look ahead: those
 * that the engine moves, pieces near a shape that we cannot collide, and pieces that a hit has just
 * turned or sent another way.
 *
 * After the integration, a body that moved further than its own thickness allows is swept from
 * where it was. If something lay in its way it is put back to where they meet, with its velocity
 * untouched, so the next substep finds an ordinary contact at the full speed of approach.
 *
 * The sweep uses a shrunken shape, which neither sticks in what the body rests on nor catches on
 * the seams of what it slides over. A body that is in so deep that even this overlaps is swept by
 * its core alone, which is never let in. */
#include "debris/rubble.h"

#include "geometry/affine.h"
#include "physics/records.h"

#define SHRUNKEN 0.75
#define CORE 0.02
/* m by which a body is let in, so that every narrow phase finds the contact. */
#define OVERSHOOT 1e-4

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
        bool is_light =
            other->rest.is_listed && other->seen.mass < OVERWHELMING_MASS * body->seen.mass;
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

/* How far a body came in the substep. */
typedef struct Path {
    Pose start, end;
    Vec3 way;
    double travel, swing; /* m that its centre moved, and that its spin moved its far end */
} Path;

static Quat turn_between(Quat from, Quat to, double share) {
    double rest =
        from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w < 0 ? share - 1 : 1 - share;
    return quat_normalize((Quat){rest * from.x + share * to.x, rest * from.y + share * to.y,
                                 rest * from.z + share * to.z, rest * from.w + share * to.w});
}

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
            pose->rotation = turn_between(path->start.rotation, path->end.rotation, stop.fraction);
        }
    }
    return stop;
}

static Path path_of(const Physics *physics, const Body *body, Pose start,
                    const EngineMotion *motion) {
    double turn = v3_length(motion->velocity.angular) * physics->time_step;
    Vec3 way = v3_sub(motion->pose.position, start.position);
    return (Path){start, motion->pose, way, v3_length(way), body->shape->radius * smaller(turn, 1)};
}

/* m that a body may move unswept. */
static double safe_travel(const Body *body, double depth) {
    double thickness = body->shape->thickness;
    return (depth > 0.25 * thickness ? 0.02 : 0.5) * thickness;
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

/* For a body that the engine has moved. Its contacts see no corner coming and sweeps do not turn,
 * so it is then lifted out of whatever its spin has driven a corner into. */
static void sweep_moved(Physics *physics, Body *body, const EngineMotion *motion) {
    const Backend *backend = physics->backend;
    const Rest *rest = &body->rest;
    double thickness = body->shape->thickness;
    Path path = path_of(physics, body, motion->pose, motion);
    bool digs_in = rest->wall && rest->is_listed && !physics->debris.rubble &&
                   path.swing > 0.5 * thickness && body->passed_step != physics->step + 1;
    double travel = v3_length(motion->velocity.linear) * physics->time_step;
    if (!(travel > safe_travel(body, rest->depth) || digs_in) ||
        !backend->pose_during_substep(physics->engine, body, 0, &path.start)) {
        return;
    }
    path = path_of(physics, body, path.start, motion);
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

static void sweep_mover(Physics *physics, Body *body) {
    EngineMotion motion;
    physics->backend->read_motion(physics->engine, body, &motion);
    if (motion.is_awake && body->shape && physics->backend->pose_during_substep) {
        sweep_moved(physics, body, &motion);
        /* As the debris solver does for its own. */
        double excess = v3_length(motion.velocity.angular) * physics->time_step / MAX_TURN;
        if (excess > 1 && body->rest.is_listed && body->rest.wall) {
            motion.velocity.angular = v3_scale(motion.velocity.angular, 1 / excess);
            physics->backend->set_velocity(physics->engine, body, motion.velocity);
        }
    }
    body->rest.wall = NULL;
    body->rest.depth = 0;
}

bool brz_needs_sweep(const Rubble *rubble, uint32_t index) {
    const Actor *actor = actor_at(rubble, index);
    if (actor->handling != HANDLING_OURS) {
        return true;
    }
    brz_vec3 way = f3_scale(actor->result.way_linear, rubble->time_step);
    if (f3_dot(way, way) < MIN_REACH * MIN_REACH / 16 || !actor->state.is_solid ||
        !actor->body->shape) {
        return false;
    }
    const Body *body = actor->body;
    /* A contact at one corner turns a fast shard, and does little to stop the rest of it. */
    if (actor->bearing.is_exposed ||
        actor->bearing.blow * rubble->time_step > body->shape->thickness) {
        return f3_length(way) > safe_travel(body, actor->bearing.depth);
    }
    /* How far it ends from the line along which it looked. */
    brz_vec3 travel = rubble->movements.items[index].travel;
    float share = f3_dot(way, travel) / (f3_dot(travel, travel) + 1e-12F);
    way = f3_add_scaled(way, travel, -lesser(greater(share, 0), 1));
    return f3_length(way) > greater(body->shape->thickness, MIN_REACH);
}

static void sweep_piece(Physics *physics, const Actor *actor) {
    Body *body = actor->body;
    body->rest.wall = actor->bearing.wall;
    body->rest.depth = actor->bearing.depth;
    if (actor->handling != HANDLING_OURS) {
        sweep_mover(physics, body);
        return;
    }
    const brz_vec3 *rows = actor->state.rows;
    Quat turn = brz_quat_from_axes(v3_widen(rows[0]), v3_widen(rows[1]), v3_widen(rows[2]));
    EngineMotion motion;
    physics->backend->read_motion(physics->engine, body, &motion);
    Path path = path_of(physics, body, (Pose){actor->state.position, quat_inverse(turn)}, &motion);
    if (find_stop(physics, body, &path, &motion.pose).fraction < 1) {
        physics->backend->place(physics->engine, body, motion.pose);
    }
}

void brz_sweep_bodies(Physics *physics) {
    for (uint32_t i = 0; i < physics->movers.count; i++) {
        sweep_mover(physics, physics->movers.items[i]);
    }
    const Rubble *rubble = physics->debris.rubble;
    for (uint32_t i = 0; !rubble && i < physics->debris.awake.count; i++) {
        sweep_mover(physics, physics->debris.awake.items[i]);
    }
    for (uint32_t i = 0; rubble && i < rubble->moving.count; i++) {
        const Actor *actor = actor_at(rubble, rubble->moving.items[i]);
        if (actor->is_piece && actor->bearing.needs_sweep) {
            sweep_piece(physics, actor);
        }
    }
}

PairMemory brz_note_touch(Physics *physics, Touch *touch) {
    (void)physics;
    for (int side = 0; side < 2; side++) {
        Body *body = touch->bodies[side];
        const Body *other = touch->bodies[!side];
        if (!body || !body->is_made) {
            continue;
        }
        bool is_wall = touch->masses[!side] == 0 && !(other && other->rest.is_listed);
        if (is_wall && (!body->rest.wall || touch->depth > body->rest.depth)) {
            body->rest.wall = touch->natives[!side];
            body->rest.wall_normal = v3_narrow(v3_scale(touch->normal, side ? -1 : 1));
        }
        body->rest.depth = (float)larger(body->rest.depth, touch->depth);
    }
    return 1;
}
