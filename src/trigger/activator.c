#include "trigger/activator.h"

#include "base/sort.h"
#include "rigid/embody.h"
#include "rigid/rigid.h"

static const brz_activator_def defaults = {
    .pose.rotation.w = 1, .radius = 1, .half_extents = {1, 1, 1}};
static const DefField fields[] = {
    FIELD_ANY(brz_activator_def, key, UINT64),
    FIELD_ANY(brz_activator_def, pose, POSE),
    FIELD(brz_activator_def, shape, UINT, 0, BRZ_ACTIVATOR_BODY),
    FIELD(brz_activator_def, radius, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_activator_def, half_extents, VEC3, TINY, HUGE_VALUE),
    FIELD_ANY(brz_activator_def, on_exit, BOOL),
    FIELD(brz_activator_def, delay, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_activator_def, mask, BITS),
    FIELD_ANY(brz_activator_def, velocity, DVEC3),
    FIELD_ANY(brz_activator_def, angular_velocity, DVEC3),
};
const DefType brz_activator_def_type = DEF_TYPE(brz_activator_def, defaults, fields);

static const brz_travel_def travel_defaults = {.duration = 3, .growth = 1};
static const DefField travel_fields[] = {
    FIELD(brz_travel_def, point_count, UINT, 0, 1e6),
    FIELD(brz_travel_def, duration, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_travel_def, growth, FLOAT, 1e-3, 1e3),
};
const DefType brz_travel_def_type = DEF_TYPE(brz_travel_def, travel_defaults, travel_fields);

const HandleKind brz_activator_kind = {"Activator", NULL};

/* A probe cannot turn, so a turn is swept in pieces of at most about this many radians. */
static const double LARGEST_TURN = 0.05;

bool brz_locate_activator(const Stage *stage, const Activator *activator, Pose *pose) {
    const brz_activator_def *def = &activator->def;
    Body *body = brz_find_body(stage->physics, def->body);
    if (def->body.bits != 0 && !(body && brz_read_body(stage->physics, body).in_world)) {
        return false;
    }
    *pose = pose_mul(body ? brz_read_body_pose(stage->physics, body) : pose_identity(),
                     pose_widen(def->pose));
    return true;
}

brz_status brz_start_travel(Stage *stage, Activator *activator, const brz_travel_def *def) {
    Travel travel = {.next = 1,
                     .start_time = stage->time,
                     .duration = def->duration,
                     .start_scale = activator->scale,
                     .end_scale = activator->scale * def->growth,
                     .is_running = true};
    if (!ARRAY_RESERVE(stage->context, &travel.points, def->point_count + 1)) {
        return BRZ_ERROR_MEMORY;
    }
    ARRAY_APPEND(&travel.points, activator->def.pose.position);
    for (uint32_t i = 0; i < def->point_count; i++) {
        travel.length += v3_distance(travel.points.items[i], def->points[i]);
        ARRAY_APPEND(&travel.points, def->points[i]);
    }
    ARRAY_FREE(stage->context, &activator->travel.points);
    activator->travel = travel;
    return BRZ_OK;
}

void brz_remove_activator(Tools *activators, Activator *activator) {
    ARRAY_FREE(activators->stage->context, &activator->travel.points);
    ARRAY_FREE(activators->stage->context, &activator->meetings);
    brz_remove_tool(activators, &activator->tool);
}

/* One substep of one Activator. */
typedef struct Sweep {
    Tools *activators;
    Activator *activator;
    Arena *arena;
    ARRAY(Meeting) met;
} Sweep;

static bool is_in_cluster(const Rigid *rigid) {
    return rigid->holder && !rigid->body && rigid->visual.body &&
           rigid->simulation == BRZ_SIMULATION_DYNAMIC;
}

/* Null unless it is there, and an Activator can do something to it. */
static Rigid *find_subject(const Stage *stage, uint64_t handle) {
    Rigid *rigid = brz_handle_find(stage->context, &brz_rigid_kind, handle);
    return rigid && rigid->settings->def.activate_by_activator &&
                   (is_in_cluster(rigid) || brz_can_activate_rigid(rigid, BRZ_CAUSE_ACTIVATOR))
               ? rigid
               : NULL;
}

static brz_status probe(Sweep *sweep, Pose pose, Vec3 motion, double due) {
    const Stage *stage = sweep->activators->stage;
    const brz_activator_def *def = &sweep->activator->def;
    FoundList *found = &sweep->activators->found;
    bool is_box = def->shape == BRZ_ACTIVATOR_BOX;
    Vec3 size = is_box ? v3_widen(def->half_extents) : v3(def->radius, def->radius, def->radius);
    Probe volume = {
        .body = def->shape == BRZ_ACTIVATOR_BODY ? brz_find_body(stage->physics, def->body) : NULL,
        .kind = is_box ? SHAPE_BOX : SHAPE_SPHERE,
        .size = v3_scale(size, sweep->activator->scale),
        .pose = pose,
        .motion = motion,
        .layer = {0, def->mask}};
    TRY(brz_probe(stage->physics, &volume, found));
    for (uint32_t i = 0; i < found->count; i++) {
        const Found *part = &found->items[i];
        const Rigid *rigid = find_subject(stage, brz_rigid_at(part->body, part->tag));
        if (rigid && part->body->handle != def->body.bits) {
            SCRATCH_PUSH(sweep->arena, &sweep->met,
                         (Meeting){rigid->visual.id, {rigid->handle}, due});
        }
    }
    return BRZ_OK;
}

/* Sweeps it from where it was to where it is told to be. */
static brz_status catch_up(Sweep *sweep) {
    Activator *activator = sweep->activator;
    const Stage *stage = sweep->activators->stage;
    Pose from = activator->pose;
    if (!brz_locate_activator(stage, activator, &activator->pose)) {
        return BRZ_OK;
    }
    Quat turn = quat_mul(activator->pose.rotation, quat_inverse(from.rotation));
    double sign = turn.w < 0 ? -1 : 1;
    double sine = v3_length(v3(turn.x, turn.y, turn.z));
    int pieces =
        activator->def.shape == BRZ_ACTIVATOR_SPHERE ? 1 : 1 + (int)(PI * sine / LARGEST_TURN);
    Vec3 motion = v3_scale(v3_sub(activator->pose.position, from.position), 1.0 / pieces);
    for (int i = 0; i < pieces; i++) {
        double t = (i + 1.0) / pieces;
        Quat part =
            quat_normalize((Quat){turn.x * t, turn.y * t, turn.z * t, turn.w * t + sign * (1 - t)});
        Pose pose = {v3_add_scaled(from.position, motion, i), quat_mul(part, from.rotation)};
        TRY(probe(sweep, pose, motion, stage->time + activator->def.delay));
    }
    return BRZ_OK;
}

/* Corners are not cut, however many it passes in a substep. */
static brz_status follow_path(Sweep *sweep) {
    Activator *activator = sweep->activator;
    Travel *travel = &activator->travel;
    double elapsed = sweep->activators->stage->time - travel->start_time;
    double share = elapsed + 1e-6 >= travel->duration ? 1 : elapsed / travel->duration;
    travel->is_running = share < 1;
    activator->scale = travel->start_scale + (travel->end_scale - travel->start_scale) * share;
    for (; travel->next < travel->points.count; travel->next++) {
        Vec3 from = travel->points.items[travel->next - 1];
        Vec3 to = travel->points.items[travel->next];
        double leg = v3_distance(from, to);
        double along = share * travel->length - travel->passed_length;
        if (share < 1 && along < leg) {
            activator->def.pose.position = v3_lerp(from, to, along / leg);
            break;
        }
        activator->def.pose.position = to;
        travel->passed_length += leg;
        TRY(catch_up(sweep));
    }
    return BRZ_OK;
}

/* Of several meetings with one Rigid, a time that was set earlier stands; else the last counts. */
static brz_status merge_meetings(Sweep *sweep, uint32_t settled_count) {
    Activator *activator = sweep->activator;
    Keyed *order = SCRATCH(sweep->arena, Keyed, sweep->met.count);
    for (uint32_t i = 0; i < sweep->met.count; i++) {
        order[i] = (Keyed){sweep->met.items[i].id, i};
    }
    brz_sort_keyed(sweep->arena, order, sweep->met.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sweep->met.count; i++) {
        if (count == 0 || order[count - 1].key != order[i].key) {
            order[count++] = order[i];
        } else if (order[count - 1].item >= settled_count) {
            order[count - 1] = order[i];
        }
    }
    uint32_t extra = count > activator->meetings.count ? count - activator->meetings.count : 0;
    if (!ARRAY_RESERVE(sweep->activators->stage->context, &activator->meetings, extra)) {
        return BRZ_ERROR_MEMORY;
    }
    activator->meetings.count = count;
    for (uint32_t i = 0; i < count; i++) {
        activator->meetings.items[i] = sweep->met.items[order[i].item];
    }
    return BRZ_OK;
}

static brz_status meet(Arena *arena, void *data) {
    Sweep *sweep = data;
    Activator *activator = sweep->activator;
    const Stage *stage = sweep->activators->stage;
    sweep->arena = arena;
    for (uint32_t i = 0; i < activator->meetings.count; i++) {
        if (isfinite(activator->meetings.items[i].due)) {
            SCRATCH_PUSH(arena, &sweep->met, activator->meetings.items[i]);
        }
    }
    uint32_t settled_count = sweep->met.count;
    /* What it covered has left it, unless the last probe below finds otherwise. */
    for (uint32_t i = 0; i < activator->meetings.count; i++) {
        Meeting covered = activator->meetings.items[i];
        if (!isfinite(covered.due)) {
            covered.due = stage->time + activator->def.delay;
            SCRATCH_PUSH(arena, &sweep->met, covered);
        }
    }
    if (activator->travel.is_running) {
        TRY(follow_path(sweep));
    }
    TRY(catch_up(sweep));
    if (activator->def.on_exit) {
        TRY(probe(sweep, activator->pose, v3(0, 0, 0), INFINITY));
    }
    return merge_meetings(sweep, settled_count);
}

static brz_status activate(Stage *stage, Activator *activator, Rigid *rigid) {
    if (is_in_cluster(rigid)) {
        Body *cluster = rigid->visual.body;
        Hit hit = {.kind = HIT_ACTIVATOR,
                   .source = activator->tool.handle,
                   .tags = &rigid->holder_index,
                   .tag_count = 1,
                   .point = activator->pose.position,
                   .activates = true};
        TRY(cluster->role->hit(cluster, &hit));
    } else {
        TRY(brz_activate_rigid(rigid, BRZ_CAUSE_ACTIVATOR));
    }
    if (rigid->body) {
        Velocity velocity = brz_read_body(stage->physics, rigid->body).velocity;
        velocity.linear = v3_add(velocity.linear, activator->def.velocity);
        velocity.angular = v3_add(velocity.angular, activator->def.angular_velocity);
        brz_set_body_velocity(stage->physics, rigid->body, velocity);
        activator->activated_count++;
    }
    return BRZ_OK;
}

static void activate_due(Stage *stage, Activator *activator) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < activator->meetings.count; i++) {
        Meeting meeting = activator->meetings.items[i];
        Rigid *rigid = find_subject(stage, meeting.rigid.bits);
        if (rigid && meeting.due > stage->time + 1e-6) {
            activator->meetings.items[kept++] = meeting;
        } else if (rigid) {
            brz_warn(stage, activate(stage, activator, rigid),
                     (brz_event){.rigid = meeting.rigid, .source = activator->tool.handle});
        }
    }
    activator->meetings.count = kept;
}

static void move_activators(void *state, double time_step) {
    (void)time_step;
    Tools *activators = state;
    Stage *stage = activators->stage;
    for (uint32_t i = 0; i < activators->all.count; i++) {
        Sweep sweep = {.activators = activators,
                       .activator = (Activator *)activators->all.items[i]};
        Pose pose;
        if (brz_locate_activator(stage, sweep.activator, &pose)) {
            brz_warn(stage, brz_arena_run(&stage->context->scratch, meet, &sweep),
                     (brz_event){.source = sweep.activator->tool.handle});
        }
        activate_due(stage, sweep.activator);
    }
}

static void free_activators(void *state) {
    Tools *activators = state;
    while (activators->all.count > 0) {
        brz_remove_activator(activators,
                             (Activator *)activators->all.items[activators->all.count - 1]);
    }
    brz_free_tools(activators);
}

const Component brz_activator_component = {.size = sizeof(Tools),
                                           .init = brz_init_tools,
                                           .free = free_activators,
                                           .phases = {[PHASE_DAMAGE] = move_activators}};
