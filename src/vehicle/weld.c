/* Keeps locked parts rigid. A joint between 35 kg and 1,500 kg gives way by centimetres in a crash,
 * however many iterations the solver gets, so its work is finished here:
 *
 * 1. The momenta of the chassis and its locked parts are pooled, as those of one rigid lump.
 * 2. Where a locked part still moves into what it touches, the lump gets the missing impulse;
 *    where it is thrown back, the excess is taken away.
 * 3. Every member takes the lump's motion, and every part its exact place. */
#include "vehicle/vehicle.h"

#include "physics/physics.h"

/* Errors under these are not worth a correction. */
#define PLACE_TOLERANCE 2e-4 /* m, and rad */
#define SPEED_TOLERANCE 2e-3 /* m/s */

/* An overlap deeper than this, in m, is undone by this share in each substep. */
#define ALLOWED_DEPTH 0.01
#define RECOVERY 0.3

/* m/s; as in Bullet, a slower contact does not bounce. */
#define BOUNCING_SPEED 0.2

/* A contact may part at this speed, in m/s, plus that with which Bullet undoes a share of a shallow
 * overlap. */
#define PARTING_SPEED 0.1
#define PARTING_SHARE 0.2
#define SHALLOW_DEPTH 0.04

/* Bullet takes a moment of 0 for an infinite one. */
#define IMMENSE_MOMENT 1e12

enum { HOLD_ROUNDS = 10 };

static MassProperties mass_at(double mass, Vec3 moments, Pose pose) {
    Vec3 m =
        v3(moments.x > 0 ? moments.x : IMMENSE_MOMENT, moments.y > 0 ? moments.y : IMMENSE_MOMENT,
           moments.z > 0 ? moments.z : IMMENSE_MOMENT);
    MassProperties own = {mass, {0, 0, 0}, {{{m.x, 0, 0}, {0, m.y, 0}, {0, 0, m.z}}}};
    return brz_mass_transform(&own, pose, v3(1, 1, 1));
}

static Mat3 invert_symmetric(const Mat3 *m) {
    Vec3 first = v3_cross(m->rows[1], m->rows[2]);
    double factor = 1 / v3_dot(m->rows[0], first);
    return (Mat3){{v3_scale(first, factor), v3_scale(v3_cross(m->rows[2], m->rows[0]), factor),
                   v3_scale(v3_cross(m->rows[0], m->rows[1]), factor)}};
}

/* Sums in a frame with the world's axes, at the chassis's origin. */
typedef struct Pool {
    MassProperties mass;
    Vec3 linear, angular;
} Pool;

static void add_to_pool(Pool *pool, MassProperties mass, Velocity velocity) {
    Vec3 linear = v3_scale(velocity.linear, mass.mass);
    pool->linear = v3_add(pool->linear, linear);
    pool->angular = v3_add(pool->angular, v3_add(mat3_apply(&mass.inertia, velocity.angular),
                                                 v3_cross(mass.centre, linear)));
    pool->mass = pool->mass.mass > 0 ? brz_mass_add(&pool->mass, &mass) : mass;
}

/* `vehicle` is null for a body on its own. */
static Lump make_lump(Physics *physics, Body *body, const Vehicle *vehicle) {
    BodyState state = brz_read_body(physics, body);
    if (state.mass <= 0) {
        return (Lump){.centre = state.pose.position, .velocity = state.velocity};
    }
    Pose axes = {{0, 0, 0}, state.pose.rotation};
    Pool pool = {0};
    add_to_pool(&pool, mass_at(state.mass, state.moments, axes), state.velocity);
    for (uint32_t i = 0; vehicle && i < vehicle->parts.count; i++) {
        const Part *part = vehicle->parts.items[i];
        if (part_is_welded(part)) {
            add_to_pool(&pool, mass_at(part->def.mass, part->moments, pose_mul(axes, part->home)),
                        brz_read_body(physics, part->body).velocity);
        }
    }
    Lump lump = {.centre = v3_add(state.pose.position, pool.mass.centre),
                 .inverse_mass = 1 / pool.mass.mass,
                 .inverse_inertia = invert_symmetric(&pool.mass.inertia)};
    lump.velocity.linear = v3_scale(pool.linear, lump.inverse_mass);
    lump.velocity.angular = mat3_apply(
        &lump.inverse_inertia, v3_sub(pool.angular, v3_cross(pool.mass.centre, pool.linear)));
    return lump;
}

static double give_along(const Lump *lump, Vec3 point, Vec3 normal) {
    Vec3 lever = v3_cross(v3_sub(point, lump->centre), normal);
    return lump->inverse_mass + v3_dot(lever, mat3_apply(&lump->inverse_inertia, lever));
}

/* The substep has been integrated without this impulse, so the lump also makes up the distance. */
static void push_lump(Lump *lump, Vec3 point, Vec3 impulse, double time_step) {
    lump->shift = v3_add_scaled(lump->shift, impulse, lump->inverse_mass * time_step);
    Vec3 turning = v3_cross(v3_sub(point, lump->centre), impulse);
    lump->velocity.linear = v3_add_scaled(lump->velocity.linear, impulse, lump->inverse_mass);
    lump->velocity.angular =
        v3_add(lump->velocity.angular, mat3_apply(&lump->inverse_inertia, turning));
}

/* The vehicle in whose lump a body moves, or null. */
static Vehicle *lump_owner(const Body *body) {
    const Part *part = brz_part_of_body(body);
    Vehicle *vehicle = part && !part_is_welded(part) ? NULL : brz_vehicle_of_body(body);
    return vehicle && vehicle->is_welding ? vehicle : NULL;
}

static void report_to_other(Vehicle *owner, Body *struck, Contact contact) {
    Contact mirrored = contact;
    mirrored.body = struck;
    mirrored.other = contact.body;
    mirrored.point = v3_add_scaled(contact.point, contact.normal, contact.depth);
    mirrored.normal = v3_scale(contact.normal, -1);
    mirrored.impulse = v3_scale(contact.impulse, -1);
    mirrored.pose = contact.other_pose;
    mirrored.other_pose = contact.pose;
    brz_note_contact(owner, brz_part_of_body(struck), &mirrored);
}

/* The solver moves the part out of what it overlaps, but not the chassis with it. */
static void back_out(Lump *ours, const Lump *theirs, const Contact *contact) {
    double share = ours->inverse_mass / (ours->inverse_mass + theirs->inverse_mass);
    double wanted = RECOVERY * share * (contact->depth - ALLOWED_DEPTH);
    double missing = wanted - v3_dot(ours->shift, contact->normal);
    if (wanted > 0 && missing > 0) {
        ours->shift = v3_add_scaled(ours->shift, contact->normal, missing);
    }
}

/* Something that is about to break lets the part through. */
static bool lets_pass(const Physics *physics, const Body *body, const Body *other) {
    return body->passed_step == physics->step + 1 && other->passed_step == physics->step + 1;
}

/* One step of Gauss-Seidel: it may take back what was pushed too much, but never pulls. False if
 * the hold is met already. */
static bool solve_hold(Vehicle *vehicle, Hold *hold) {
    Physics *physics = vehicle_physics(vehicle);
    Part *part = brz_handle_find(vehicle_context(vehicle), &brz_part_kind, hold->part);
    Body *other = brz_find_body(physics, hold->other);
    Lump *ours = &vehicle->lump;
    if (!part || !other || ours->inverse_mass <= 0 || lets_pass(physics, part->body, other) ||
        !brz_read_body(physics, other).in_world) {
        return false;
    }
    Contact contact = hold->contact;
    Vehicle *owner = lump_owner(other);
    Lump alone = owner ? (Lump){0} : make_lump(physics, other, NULL);
    Lump *theirs = owner ? &owner->lump : &alone;
    if (owner || theirs->inverse_mass == 0) {
        back_out(ours, theirs, &contact);
    }
    Pose pose = pose_mul(brz_read_body_pose(physics, vehicle->chassis), part->home);
    Vec3 point = pose_apply(pose, pose_unapply(contact.pose, contact.point));
    Vec3 closing = v3_sub(velocity_at(theirs->velocity, theirs->centre, point),
                          velocity_at(ours->velocity, ours->centre, point));
    double time_step = vehicle->stage->time_step;
    /* Across a gap it may still close what it can close in a substep. */
    double gap = larger(-contact.depth, 0) / time_step;
    double bounce = contact.speed > BOUNCING_SPEED ? contact.restitution * contact.speed : 0;
    double missing = v3_dot(closing, contact.normal) + bounce - gap;
    double give =
        give_along(ours, point, contact.normal) + give_along(theirs, point, contact.normal);
    double solved = v3_dot(contact.impulse, contact.normal);
    double wanted = hold->added + missing / give;
    if (wanted < 0) {
        /* The solver starts from the last substep's impulse, and may not get rid of it in time. */
        double parting =
            PARTING_SPEED + PARTING_SHARE * clamp(contact.depth, 0, SHALLOW_DEPTH) / time_step;
        wanted = larger(smaller(wanted + parting / give, 0), -solved);
    }
    double push = wanted - hold->added;
    if (fabs(push) * give <= SPEED_TOLERANCE || solved <= 0) {
        return false;
    }
    hold->added += push;
    push_lump(ours, point, v3_scale(contact.normal, push), time_step);
    if (owner) {
        push_lump(theirs, point, v3_scale(contact.normal, -push), time_step);
    } else if (theirs->inverse_mass > 0) {
        brz_push_body(physics, other, v3_scale(contact.normal, -push), point);
    }
    return true;
}

static bool solve_holds(Vehicles *all) {
    bool has_pushed = false;
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = all->list.items[i];
        for (uint32_t h = 0; vehicle->is_welding && h < vehicle->hold_count; h++) {
            has_pushed |= solve_hold(vehicle, &vehicle->holds[h]);
        }
    }
    return has_pushed;
}

/* What was added counts toward the impacts of both sides. */
static void report_holds(Vehicle *vehicle) {
    for (uint32_t h = 0; h < vehicle->hold_count; h++) {
        const Hold *hold = &vehicle->holds[h];
        Part *part = brz_handle_find(vehicle_context(vehicle), &brz_part_kind, hold->part);
        Body *other = brz_find_body(vehicle_physics(vehicle), hold->other);
        if (!part || !other || hold->added <= 0) {
            continue;
        }
        Contact contact = hold->contact;
        contact.body = part->body;
        contact.other = other;
        contact.impulse = v3_scale(contact.normal, hold->added);
        brz_note_contact(vehicle, part, &contact);
        Vehicle *owner = lump_owner(other);
        if (owner) {
            report_to_other(owner, other, contact);
        }
    }
}

static void take_motion(Physics *physics, Body *body, Pose pose, const Lump *lump) {
    BodyState state = brz_read_body(physics, body);
    Quat turn = quat_mul(quat_inverse(pose.rotation), state.pose.rotation);
    bool is_misplaced = v3_distance(state.pose.position, pose.position) > PLACE_TOLERANCE ||
                        2 * v3_length(v3(turn.x, turn.y, turn.z)) > PLACE_TOLERANCE;
    Velocity velocity = {
        velocity_at(lump->velocity, v3_add(lump->centre, lump->shift), pose.position),
        lump->velocity.angular};
    brz_correct_body(physics, body, is_misplaced ? &pose : NULL, state.is_awake ? &velocity : NULL);
}

static void spread_lump(Vehicle *vehicle) {
    Physics *physics = vehicle_physics(vehicle);
    const Lump *lump = &vehicle->lump;
    if (lump->inverse_mass > 0) {
        Pose wanted = brz_read_body_pose(physics, vehicle->chassis);
        wanted.position = v3_add(wanted.position, lump->shift);
        take_motion(physics, vehicle->chassis, wanted, lump);
    }
    Pose chassis = brz_read_body_pose(physics, vehicle->chassis);
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        Part *part = vehicle->parts.items[i];
        if (part_is_welded(part)) {
            take_motion(physics, part->body, pose_mul(chassis, part->home), lump);
            part->body->carried_mass =
                lump->inverse_mass > 0 ? 1 / lump->inverse_mass - part->def.mass : IMMENSE_MOMENT;
        }
    }
}

static bool needs_welding(Vehicle *vehicle) {
    if (!brz_check_chassis(vehicle)) {
        return false;
    }
    Physics *physics = vehicle_physics(vehicle);
    /* The host may have taken the chassis out of its world and put it back. */
    if (vehicle->was_absent) {
        vehicle->was_absent = false;
        brz_joints_follow_body(physics, vehicle->chassis);
    }
    BodyState chassis = brz_read_body(physics, vehicle->chassis);
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        const Part *part = vehicle->parts.items[i];
        if (part_is_welded(part) && (chassis.is_awake || chassis.mass <= 0 ||
                                     brz_read_body(physics, part->body).is_awake)) {
            return true;
        }
    }
    return false;
}

void brz_weld_vehicles(Vehicles *all) {
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = all->list.items[i];
        vehicle->is_welding = needs_welding(vehicle);
        if (vehicle->is_welding) {
            vehicle->lump = make_lump(all->stage->physics, vehicle->chassis, vehicle);
        }
    }
    bool has_pushed = true;
    for (int round = 0; round < HOLD_ROUNDS && has_pushed; round++) {
        has_pushed = solve_holds(all);
    }
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = all->list.items[i];
        if (vehicle->is_welding) {
            report_holds(vehicle);
            spread_lump(vehicle);
        }
    }
}
