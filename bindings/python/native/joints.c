/* Joints with six axes. pybullet's constraints have no limits and no hinge, so they hold only what
 * is locked: a weld is a fixed constraint, a ball joint is a pin, and a hinge is two pins. Limits,
 * and any other locked axis, are met here by changing velocities before each step. */
#include "engine.h"

/* The share of an error that is undone in a step. */
#define CORRECTION 0.2
/* m; a welded body that is further from its place has not strayed: its carrier was moved. */
#define JUMP 0.05

enum { ROUNDS = 60 };

typedef struct Coupling {
    Proxy *proxies[2];
    Pose frames[2];
    JointLimits limits;
    PyObject *constraints; /* pybullet's, or null */
    uint32_t held;         /* a bit for each axis that they hold */
    bool in_world;
} Coupling;

static void release_constraints(Engine *engine, Coupling *coupling) {
    if (coupling->constraints) {
        TELL(engine, engine->client, "unpin", "(O)", coupling->constraints);
    }
    Py_CLEAR(coupling->constraints);
    coupling->held = 0;
}

static brz_status create(void *state, const JointSetup *setup, void **joint) {
    Engine *engine = state;
    if (!setup->bodies[0]) {
        return FAIL(engine->context, BRZ_ERROR_UNSUPPORTED, "a joint needs a body at each end");
    }
    Coupling *coupling = ARRAY_RESERVE(engine->context, &engine->couplings, 1)
                             ? NEW(engine->context, Coupling)
                             : NULL;
    if (!coupling) {
        return BRZ_ERROR_MEMORY;
    }
    *coupling = (Coupling){.proxies = {setup->bodies[0]->native, setup->bodies[1]->native},
                           .frames = {setup->frames[0], setup->frames[1]},
                           .limits = setup->limits};
    ARRAY_APPEND(&engine->couplings, coupling);
    *joint = coupling;
    return BRZ_OK;
}

static void destroy(void *state, void *joint) {
    Engine *engine = state;
    for (uint32_t i = engine->couplings.count; i-- > 0;) {
        if (engine->couplings.items[i] == joint) {
            ARRAY_SWAP_REMOVE(&engine->couplings, i);
        }
    }
    brz_free(engine->context, joint);
}

static void set_in_world(void *engine, void *joint, bool in_world) {
    release_constraints(engine, joint);
    ((Coupling *)joint)->in_world = in_world;
}

static void set_limits(void *engine, void *joint, const JointLimits *limits) {
    release_constraints(engine, joint);
    ((Coupling *)joint)->limits = *limits;
}

static void set_frames(void *engine, void *joint, const Pose frames[2]) {
    release_constraints(engine, joint);
    memcpy(((Coupling *)joint)->frames, frames, 2 * sizeof(Pose));
}

static uint32_t find_rule(const Engine *engine, const Proxy *first, const Proxy *second) {
    uint32_t i = 0;
    for (; i < engine->pair_rules.count; i++) {
        Proxy *const *pair = engine->pair_rules.items[i].proxies;
        if ((pair[0] == first && pair[1] == second) || (pair[0] == second && pair[1] == first)) {
            break;
        }
    }
    return i;
}

bool brz_py_pass_each_other(const Engine *engine, const Proxy *first, const Proxy *second) {
    return find_rule(engine, first, second) < engine->pair_rules.count;
}

static bool are_there(Engine *engine, Proxy *const proxies[2]) {
    return link_of(brz_py_read(engine, proxies[0])) && link_of(brz_py_read(engine, proxies[1]));
}

static void end_rule(Engine *engine, uint32_t index) {
    PairRule rule = engine->pair_rules.items[index];
    ARRAY_SWAP_REMOVE(&engine->pair_rules, index);
    if (are_there(engine, rule.proxies)) {
        TELL(engine, link_of(rule.proxies[0]), "set_passing", "(Oi)", link_of(rule.proxies[1]),
             false);
    }
}

void brz_py_loosen_joints(Engine *engine, const Proxy *proxy) {
    for (uint32_t i = 0; i < engine->couplings.count; i++) {
        Coupling *coupling = engine->couplings.items[i];
        if (coupling->proxies[0] == proxy || coupling->proxies[1] == proxy) {
            release_constraints(engine, coupling);
        }
    }
    for (uint32_t i = 0; i < engine->pair_rules.count; i++) {
        PairRule *rule = &engine->pair_rules.items[i];
        rule->is_applied &= rule->proxies[0] != proxy && rule->proxies[1] != proxy;
    }
}

void brz_py_end_pair_rules(Engine *engine, const Proxy *proxy) {
    for (uint32_t i = engine->pair_rules.count; i-- > 0;) {
        Proxy *const *pair = engine->pair_rules.items[i].proxies;
        if (pair[0] == proxy || pair[1] == proxy) {
            end_rule(engine, i);
        }
    }
}

static void set_passing(void *state, Body *body, Body *other, bool passes) {
    Engine *engine = state;
    uint32_t index = find_rule(engine, body->native, other->native);
    if (!passes && index < engine->pair_rules.count) {
        end_rule(engine, index);
    } else if (passes && index == engine->pair_rules.count &&
               !ARRAY_PUSH(engine->context, &engine->pair_rules,
                           (PairRule){{body->native, other->native}, false})) {
        brz_py_keep_error(engine);
    }
}

static double overlap(void *engine, Body *body, Body *other) {
    Proxy *proxies[2] = {body->native, other->native};
    PyObject *answer =
        are_there(engine, proxies)
            ? brz_py_ask(engine, link_of(proxies[0]), "overlap", "(O)", link_of(proxies[1]))
            : NULL;
    double depth = answer ? PyFloat_AsDouble(answer) : 0;
    Py_XDECREF(answer);
    return depth;
}

/* Motors and readings belong to the flat C API. */
const JointBackend brz_py_joints = {.create = create,
                                    .destroy = destroy,
                                    .set_in_world = set_in_world,
                                    .set_limits = set_limits,
                                    .set_frames = set_frames,
                                    .set_passing = set_passing,
                                    .overlap = overlap};

static void pin(Engine *engine, Coupling *coupling, Vec3 offset, bool is_fixed) {
    Pose first = pose_mul(coupling->frames[0], pose_at(offset));
    Pose second = pose_mul(coupling->frames[1], pose_at(offset));
    TELL(engine, link_of(coupling->proxies[0]), "pin", "(O" POSE POSE "iO)",
         link_of(coupling->proxies[1]), FROM_POSE(first), FROM_POSE(second), is_fixed,
         coupling->constraints);
}

static void make_constraints(Engine *engine, Coupling *coupling) {
    enum { LINEAR = 7, ALL = 63 };
    uint32_t locked = 0;
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        bool is_locked = coupling->limits.low[axis] == 0 && coupling->limits.high[axis] == 0;
        locked |= (uint32_t)is_locked << axis;
    }
    coupling->constraints = PyList_New(0);
    if (!coupling->constraints) {
        brz_py_keep_error(engine);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (locked == (ALL ^ (1U << (JOINT_FIRST_ANGLE + axis)))) {
            const Leaves *shape = coupling->proxies[1]->shape;
            double reach = shape ? shape->radius : 1;
            pin(engine, coupling, v3_scale(v3_axis(axis), reach), false);
            pin(engine, coupling, v3_scale(v3_axis(axis), -reach), false);
            coupling->held = locked;
        }
    }
    if (!coupling->held && (locked & LINEAR) == LINEAR) {
        pin(engine, coupling, v3(0, 0, 0), locked == ALL);
        coupling->held = locked == ALL ? ALL : LINEAR;
    }
}

void brz_py_sync_joints(Engine *engine) {
    for (uint32_t i = 0; i < engine->pair_rules.count && !has_failed(engine); i++) {
        PairRule *rule = &engine->pair_rules.items[i];
        bool is_possible = link_of(rule->proxies[0]) && link_of(rule->proxies[1]);
        if (is_possible && !rule->is_applied && are_there(engine, rule->proxies)) {
            TELL(engine, link_of(rule->proxies[0]), "set_passing", "(Oi)",
                 link_of(rule->proxies[1]), true);
        }
        rule->is_applied = is_possible && !has_failed(engine);
    }
    for (uint32_t i = 0; i < engine->couplings.count && !has_failed(engine); i++) {
        Coupling *coupling = engine->couplings.items[i];
        if (coupling->in_world && !coupling->constraints && are_there(engine, coupling->proxies)) {
            make_constraints(engine, coupling);
        }
    }
}

/* One axis: how the bodies' velocities make its speed, and the speeds that are allowed. */
typedef struct Row {
    Velocity weights[2];
    Velocity responses[2]; /* to a unit impulse */
    double low, high;
    double impulse;
} Row;

static double dot(Velocity a, Velocity b) {
    return v3_dot(a.linear, b.linear) + v3_dot(a.angular, b.angular);
}

static double speed_of(const Row *row, const Velocity velocities[2]) {
    return dot(row->weights[0], velocities[0]) + dot(row->weights[1], velocities[1]);
}

/* As in Bullet, the second frame is the first turned about x, then y, then z, all the first's. */
static void measure_axes(const Pose frames[2], double positions[], Vec3 ways[]) {
    Pose relative = pose_mul(pose_inverse(frames[0]), frames[1]);
    Mat3 turn = mat3_from_quat(relative.rotation);
    for (int axis = 0; axis < 3; axis++) {
        positions[axis] = v3_at(relative.position, axis);
        ways[axis] = quat_rotate(frames[0].rotation, v3_axis(axis));
    }
    positions[3] = atan2(turn.rows[2].y, turn.rows[2].z);
    positions[4] = asin(clamp(-turn.rows[2].x, -1, 1));
    positions[5] = atan2(turn.rows[1].x, turn.rows[0].x);
    Vec3 x = quat_rotate(frames[1].rotation, v3_axis(0));
    double stretch = 1 / larger(cos(positions[4]), 0.05);
    ways[4] = v3_normalize(v3_cross(ways[2], x));
    ways[3] = v3_scale(v3_cross(ways[4], ways[2]), stretch);
    ways[5] = v3_scale(v3_cross(x, ways[4]), stretch);
}

static void make_rows(const Engine *engine, const Coupling *coupling, const Pose frames[2],
                      Row rows[]) {
    double positions[JOINT_AXES];
    Vec3 ways[JOINT_AXES];
    measure_axes(frames, positions, ways);
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        Row *row = &rows[axis];
        double under = coupling->limits.low[axis] - positions[axis];
        double over = coupling->limits.high[axis] - positions[axis];
        *row = (Row){.low = (under > 0 ? CORRECTION : 1) * under / engine->time_step,
                     .high = (over < 0 ? CORRECTION : 1) * over / engine->time_step};
        if (under > over || (coupling->held >> axis & 1)) {
            row->high = under > over ? INFINITY : 0;
            row->low = -row->high;
        }
        for (int side = 0; side < 2; side++) {
            const Proxy *proxy = coupling->proxies[side];
            Vec3 way = v3_scale(ways[axis], side ? 1 : -1);
            Vec3 arm = v3_sub(frames[1].position, proxy->state.pose.position);
            Velocity weights = axis < JOINT_FIRST_ANGLE ? (Velocity){way, v3_cross(arm, way)}
                                                        : (Velocity){v3(0, 0, 0), way};
            row->weights[side] = weights;
            if (!proxy->is_jointed) {
                row->responses[side] =
                    brz_py_response(&proxy->state, weights.linear, weights.angular);
            }
        }
    }
}

static void solve_row(Row *row, Velocity velocities[2]) {
    double softness = speed_of(row, row->responses);
    double unheld = speed_of(row, velocities) - softness * row->impulse;
    double impulse = softness > 0 ? (clamp(unheld, row->low, row->high) - unheld) / softness : 0;
    double more = impulse - row->impulse;
    row->impulse = impulse;
    for (int side = 0; side < 2; side++) {
        Velocity *velocity = &velocities[side];
        velocity->linear = v3_add_scaled(velocity->linear, row->responses[side].linear, more);
        velocity->angular = v3_add_scaled(velocity->angular, row->responses[side].angular, more);
    }
}

static void hold(Engine *engine, Coupling *coupling) {
    Proxy *const *proxies = coupling->proxies;
    Pose frames[2] = {pose_mul(proxies[0]->state.pose, coupling->frames[0]),
                      pose_mul(proxies[1]->state.pose, coupling->frames[1])};
    Velocity velocities[2] = {proxies[0]->state.velocity, proxies[1]->state.velocity};
    if (coupling->limits.is_slack && v3_distance(frames[0].position, frames[1].position) > JUMP) {
        BodyState *state = &proxies[1]->state;
        state->pose = pose_mul(frames[0], pose_inverse(coupling->frames[1]));
        state->velocity = (Velocity){point_velocity(&proxies[0]->state, state->pose.position),
                                     velocities[0].angular};
        proxies[1]->changes |= CHANGED_POSE;
        return;
    }
    Row rows[JOINT_AXES];
    make_rows(engine, coupling, frames, rows);
    bool is_needed = false;
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        double speed = speed_of(&rows[axis], velocities);
        is_needed |=
            !(coupling->held >> axis & 1) && (speed < rows[axis].low || speed > rows[axis].high);
    }
    for (int i = 0; is_needed && i < ROUNDS * JOINT_AXES; i++) {
        solve_row(&rows[i % JOINT_AXES], velocities);
    }
    for (int side = 0; is_needed && side < 2; side++) {
        if (!proxies[side]->is_jointed) {
            proxies[side]->state.velocity = velocities[side];
            proxies[side]->changes |= CHANGED_VELOCITY;
        }
    }
}

void brz_py_hold_joints(Engine *engine) {
    for (uint32_t i = 0; i < engine->couplings.count; i++) {
        Coupling *coupling = engine->couplings.items[i];
        if (coupling->in_world && are_there(engine, coupling->proxies)) {
            hold(engine, coupling);
        }
    }
}
