/* Carries out a load's plans. Every body leaves the engine's world, and those of the snapshot come
 * back in its order, so what follows does not depend on what the world did before. */
#include "geometry/affine.h"
#include "physics/query.h"
#include "physics/records.h"
#include "physics/save.h"

/* m; a host's joint that has been to a piece and back has its pivot this near to where it was. */
#define SAME_PIVOT 0.01

static void send_joints_home(Physics *physics) {
    for (uint32_t i = 0; i < physics->moved_joints.count;) {
        Body *origin = physics->moved_joints.items[i].origin;
        if (origin->is_spared && brz_body_is_reachable(physics, origin)) {
            brz_restore_joints(physics, origin);
        } else {
            i++;
        }
    }
}

void brz_begin_clearing_physics(PhysicsPlan *plan) {
    for (uint32_t i = 0; i < plan->bodies.count; i++) {
        plan->bodies.items[i]->body->is_spared = true;
    }
    plan->on_draw = plan->physics->on_draw;
    brz_begin_batch(plan->physics);
    send_joints_home(plan->physics);
    brz_free_joints(plan->physics);
}

static bool is_kept(const PhysicsPlan *plan, const WheelSet *set) {
    for (uint32_t i = 0; i < plan->wheel_sets.count; i++) {
        if (plan->wheel_sets.items[i] == set) {
            return true;
        }
    }
    return false;
}

void brz_end_clearing_physics(PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    send_joints_home(physics);
    for (uint32_t i = physics->wheel_sets.count; i-- > 0;) {
        if (!is_kept(plan, physics->wheel_sets.items[i])) {
            brz_destroy_wheel_set(physics, physics->wheel_sets.items[i]);
        }
    }
    physics->flat.count = 0;
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        if (physics->bodies.items[i]->is_made) {
            brz_destroy_body(physics, physics->bodies.items[i]);
        }
    }
    for (uint32_t i = 0; i < plan->bodies.count; i++) {
        const BodyPlan *wanted = plan->bodies.items[i];
        if (!wanted->is_absent) {
            brz_remove_body(physics, wanted->body);
        }
        wanted->body->role = wanted->role;
        wanted->body->owner = wanted->owner;
    }
    brz_end_batch(physics);
    for (uint32_t i = 0; i < plan->bodies.count; i++) {
        plan->bodies.items[i]->body->is_spared = false;
    }
}

/* The plan's references pass to the body. */
static void restore_record(Physics *physics, const BodyPlan *plan) {
    Body *body = plan->body;
    brz_release_material(physics, body->material);
    for (uint32_t i = 0; i < body->override_count; i++) {
        brz_release_material(physics, body->overrides[i].material);
    }
    brz_free(physics->context, body->overrides);
    body->material = plan->material;
    body->overrides = plan->overrides.items;
    body->override_count = plan->overrides.count;
    body->id = plan->id;
    body->key = plan->origin == ORIGIN_HOST ? body->key : plan->key;
    body->flat_number = plan->flat_number;
    body->is_hosts = plan->origin != ORIGIN_OURS;
    body->is_debris = plan->is_debris;
    body->is_one_way = plan->is_one_way;
    body->weighs_by_density = plan->weighs_by_density;
    body->carried_mass = plan->carried_mass;
    body->was_deleted = false;
    body->passed_step = body->loosed_step = 0;
    body->rest = (Rest){0};
    if (plan->origin == ORIGIN_FLAT) {
        ARRAY_APPEND(&physics->flat, body);
    }
}

static void restore_shape(Physics *physics, const BodyPlan *plan) {
    Body *body = plan->body;
    Shape *before[2] = {body->shape, body->first_shape};
    body->shape = plan->shape;
    body->first_shape = plan->first_shape;
    brz_dress_body(physics, body);
    brz_release_shape(physics, before[0]);
    brz_release_shape(physics, before[1]);
}

static void write_exact_state(Physics *physics, const BodyPlan *plan) {
    const Backend *backend = physics->backend;
    if (backend->write_exact_state) {
        backend->write_exact_state(physics->engine, plan->body, &plan->exact);
        return;
    }
    const Vec3 *rows = plan->exact.basis.rows;
    Quat turn = quat_inverse(brz_quat_from_axes(rows[0], rows[1], rows[2]));
    backend->place(physics->engine, plan->body, (Pose){plan->exact.position, turn});
    backend->set_awake(physics->engine, plan->body->native, !plan->exact.is_asleep);
}

/* Of a host's body, only what differs is set, since it may have more to it than we know. */
static void restore_motion(Physics *physics, const BodyPlan *plan) {
    Body *body = plan->body;
    const BodyState *wanted = &plan->state;
    const BodyState *seen = &body->seen;
    if (body->is_made || seen->motion != wanted->motion || seen->mass != wanted->mass ||
        v3_distance(seen->moments, wanted->moments) > 0) {
        brz_set_body_motion(physics, body, wanted->motion, wanted->mass, wanted->moments);
    }
    if (body->is_made || seen->has_gravity != wanted->has_gravity) {
        brz_set_body_gravity(physics, body, wanted->has_gravity);
    }
    if (body->is_made && physics->backend->write_tuning) {
        physics->backend->write_tuning(physics->engine, body, &plan->tuning);
    }
    physics->backend->set_velocity(physics->engine, body, wanted->velocity);
    write_exact_state(physics, plan);
    EngineMotion motion;
    physics->backend->read_motion(physics->engine, body, &motion);
    body->seen.pose = is_held_out(plan) ? wanted->pose : motion.pose;
    body->seen.velocity = is_held_out(plan) ? wanted->velocity : motion.velocity;
    body->seen.layer = wanted->layer;
}

static void restore_rest(Physics *physics, const BodyPlan *plan) {
    Body *body = plan->body;

    if (!body->rest.is_listed) {
        return;
    }
    if (plan->is_frozen && physics->debris.def.settle) {
        physics->debris.owner->freeze(physics, body);
        /* The host may have pushed it since the last substep. */
        physics->backend->set_velocity(physics->engine, body, plan->state.velocity);
    } else {
        body->rest.time = plan->rest_time;
    }
}

static void restore_bodies(const PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    for (uint32_t i = 0; i < plan->bodies.count; i++) {
        const BodyPlan *wanted = plan->bodies.items[i];
        restore_record(physics, wanted);
        if (wanted->is_absent) {
            continue;
        }
        restore_shape(physics, wanted);
        restore_motion(physics, wanted);
        if (wanted->state.in_world) {
            brz_add_body(physics, wanted->body);
        }
        if (wanted->state.in_world && !wanted->body->is_waiting) {
            restore_rest(physics, wanted);
        }
    }
}

typedef struct JointSearch {
    EngineJoint wanted, found;
    double distance;
} JointSearch;

static void consider_joint(void *user, const EngineJoint *joint) {
    JointSearch *search = user;
    double distance = v3_distance(joint->pivot, search->wanted.pivot);
    if (joint->side == search->wanted.side && distance < search->distance) {
        search->distance = distance;
        search->found = *joint;
    }
}

/* False if the host no longer has that joint. */
static bool move_hosts_joint(Physics *physics, MovedJoint *moved) {
    const Backend *backend = physics->backend;
    JointSearch search = {.wanted = moved->joint, .distance = SAME_PIVOT};
    if (brz_body_is_reachable(physics, moved->origin) &&
        brz_body_is_reachable(physics, moved->holder)) {
        backend->list_joints(physics->engine, moved->origin, consider_joint, &search);
    }
    moved->joint.joint = search.found.joint;
    if (!search.found.joint) {
        return false;
    }
    if (moved->is_dropped) {
        return backend->enable_joint(physics->engine, moved->joint, moved->origin, false);
    }
    return backend->move_joint(physics->engine, moved->joint, moved->origin, moved->holder,
                               moved->origin_in_holder);
}

static void restore_joints(const PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    const JointBackend *backend = physics->backend->joints;
    for (uint32_t i = 0; i < plan->moved_joints.count; i++) {
        MovedJoint moved = plan->moved_joints.items[i];
        if (moved.joint.joint || move_hosts_joint(physics, &moved)) {
            ARRAY_APPEND(&physics->moved_joints, moved);
        }
    }
    physics->joints = plan->joints;
    for (uint32_t i = 0; i < plan->joints.all.count; i++) {
        Joint *joint = plan->joints.all.items[i];
        joint->in_world = true;
        for (int side = !joint->bodies[0]; side < 2; side++) {
            joint->bodies[side]->joint_count++;
            joint->in_world &= brz_body_is_present(physics, joint->bodies[side]);
        }
        if (joint->in_world) {
            backend->set_in_world(physics->engine, joint->native, true);
        }
    }
    for (uint32_t i = 0; i < plan->moved_joints.count; i++) {
        const MovedJoint *moved = &plan->moved_joints.items[i];
        if (moved->joint.joint && moved->is_dropped) {
            (void)physics->backend->enable_joint(physics->engine, moved->joint, moved->holder,
                                                 false);
        }
    }
    for (uint32_t i = 0; i < plan->joints.passes.count; i++) {
        const Pass *pass = &plan->joints.passes.items[i];
        pass->body->joint_count++;
        pass->other->joint_count++;
        if (brz_body_is_reachable(physics, pass->body)) {
            backend->set_passing(physics->engine, pass->body, pass->other, true);
        }
    }
}

static void restore_cars(const PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    ARRAY_FREE(physics->context, &physics->wheel_sets);
    physics->wheel_sets = plan->wheel_sets;
    for (uint32_t i = 0; i < plan->wheel_sets.count; i++) {
        const WheelPlan *wanted = &plan->wheel_plans[i];
        WheelSet *set = wanted->set;
        if (!set->is_hosts) {
            set->chassis->joint_count++;
            physics->backend->wheels->start(physics->engine, set->native);
            brz_drive_wheels(physics, set, set->throttle, set->steering, set->brake);
        }
        for (uint32_t w = 0; w < wanted->count; w++) {
            physics->backend->wheels->write(physics->engine, set->native, w, &wanted->wheels[w]);
        }
    }
}

static void restore_counters(const PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    physics->step = plan->step;
    physics->time_step = plan->time_step;
    physics->flat_numbers_taken = plan->flat_numbers_taken;
    physics->materials.has_new_density = plan->has_new_density;
    physics->found_points.count = 0;
    physics->debris.freezes = plan->debris.freezes;
    physics->debris.thaws = plan->debris.thaws;
    /* Records of the host's other bodies are still there, with the ids that they had. */
    physics->ids_taken = plan->ids_taken;
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        uint64_t id = physics->bodies.items[i]->id;
        physics->ids_taken = id > physics->ids_taken ? id : physics->ids_taken;
    }
}

void brz_restore_physics(PhysicsPlan *plan) {
    Physics *physics = plan->physics;
    const Backend *backend = physics->backend;
    /* A world that the host steps has the host's gravity. */
    if (backend->step && backend->set_gravity) {
        backend->set_gravity(physics->engine, plan->gravity);
    }
    physics->on_draw = plan->on_draw;
    physics->debris.up = v3_normalize(v3_scale(plan->gravity, -1));
    physics->debris.gravity = v3_length(plan->gravity);
    (void)physics->debris.owner->configure(physics, &plan->debris.def); /* it has been checked */
    if (backend->restart) {
        backend->restart(physics->engine);
    }
    restore_bodies(plan);
    restore_joints(plan);
    /* The host may have joined something to them since the save. */
    for (uint32_t i = 0; i < plan->bodies.count; i++) {
        const BodyPlan *wanted = plan->bodies.items[i];
        if (wanted->is_absent ? wanted->body->is_held_out : !wanted->body->seen.in_world) {
            brz_suspend_joints(plan->physics, wanted->body);
        }
    }
    restore_cars(plan);
    if (backend->find_frozen_contacts) {
        backend->find_frozen_contacts(physics->engine);
    }
    restore_counters(plan);
}
