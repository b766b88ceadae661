/* Gets the pieces of a hole out of it. */
#include "rigid/local/internal.h"

#include "base/random.h"

/* s after which a piece that has come to rest in its hole is crushed. */
#define CLEARING_TIME 0.5

/* m/s. A slower piece is at rest, and one that is thrown is no slower than the second. */
#define STUCK_SPEED 0.5
#define LEAST_SPEED 1.0

/* The pieces that are nearest the way out go first, so that none runs into another. */
static Vec3 velocity_of_chip(const Bite *bite, Vec3 centre, Random *random) {
    Vec3 arm = v3_sub(centre, v3_widen(bite->origin)), axis = v3_widen(bite->axis);
    double along = v3_dot(arm, axis), depth = clamp(along / bite->end, 0, 1);
    Vec3 outward = v3_scale(v3_add_scaled(arm, axis, -along), 1 / sqrt(brz_bite_area(bite) / PI));
    double out = smaller(v3_length(outward), 1);
    bool is_crater = bite->shape == BITE_CRATER;
    double speed = (is_crater ? 1.2 - 0.6 * depth : 0.7 + 0.6 * depth) * (1 - 0.3 * out * out) *
                   random_between(random, 0.9, 1.1);
    Vec3 way = v3_add_scaled(v3_scale(axis, is_crater ? -1 : 1), v3_normalize(outward),
                             (is_crater ? 0.3 : 0.12) * out);
    return v3_scale(way, speed);
}

/* A Rigid that can move takes the recoil, so the two together gain only what the hit brought. */
void brz_throw_chips(Rigid *rigid, Offspring *offspring, const Biting *biting) {
    Physics *physics = stage_of(rigid)->physics;
    Body *carrier = rigid->visual.body;
    bool recoils = carrier && brz_read_body(physics, carrier).motion == MOTION_DYNAMIC;
    Pose pose = brz_pose_of_rigid(rigid);
    double mass = 0, speed = biting->speed;
    for (uint32_t i = 0; i < offspring->pieces.count; i++) {
        mass += brz_weight_of_rigid(offspring->pieces.items[i]);
    }
    double left = local_of(rigid)->carving.chunk_count > 0
                      ? larger(1 - biting->volume / rigid->volume, 0)
                      : 0;
    if (recoils && mass > 0) {
        speed = left * clamp(biting->impulse / mass, smaller(LEAST_SPEED, speed), speed);
    }
    Random random = random_from(mix_seeds(rigid->visual.id, local_of(rigid)->bites_taken));
    Vec3 origin = pose_apply(pose, v3_widen(biting->bite.origin));
    Vec3 brought = v3_scale(quat_rotate(pose.rotation, v3_widen(biting->bite.axis)),
                            recoils ? biting->impulse : 0);
    Recoil *recoil = &offspring->recoil;
    *recoil = (Recoil){v3_scale(brought, left), v3_cross(origin, v3_scale(brought, left))};
    for (uint32_t i = 0; i < offspring->pieces.count; i++) {
        Rigid *chip = offspring->pieces.items[i];
        Vec3 centre = brz_centre_of_rigid(chip);
        Vec3 thrown = v3_scale(
            quat_rotate(pose.rotation,
                        velocity_of_chip(&biting->bite, pose_unapply(pose, centre), &random)),
            speed);
        Velocity velocity = brz_velocity_of_rigid(chip);
        velocity.linear =
            v3_add_scaled(v3_add(velocity.linear, thrown), brought, (1 - left) / mass);
        if (recoils) {
            Vec3 impulse = v3_scale(thrown, -brz_weight_of_rigid(chip));
            recoil->impulse = v3_add(recoil->impulse, impulse);
            recoil->moment = v3_add(recoil->moment, v3_cross(centre, impulse));
        } else {
            velocity.angular = v3_add_scaled(velocity.angular, random_direction(&random),
                                             0.3 * speed / brz_size_of_rigid(chip));
        }
        brz_set_rigid_velocity(chip, velocity);
    }
}

/* The moment is a couple of two opposite impulses. */
void brz_take_recoil(Rigid *rigid, Recoil recoil) {
    Physics *physics = stage_of(rigid)->physics;
    Body *body = rigid->visual.body;
    if (!body || v3_length(recoil.impulse) + v3_length(recoil.moment) == 0) {
        return;
    }
    Vec3 centre = brz_read_body_pose(physics, body).position;
    Vec3 moment = v3_sub(recoil.moment, v3_cross(centre, recoil.impulse));
    Vec3 arm =
        v3_normalize(v3_perpendicular(v3_length(moment) > 0 ? v3_normalize(moment) : v3_axis(0)));
    Vec3 couple = v3_cross(moment, arm);
    brz_push_body(physics, body, couple, v3_add(centre, arm));
    brz_push_body(physics, body, v3_sub(recoil.impulse, couple), centre);
}

static bool is_chip(const Rigid *rigid) {
    return rigid->is_piece && rigid->generation == 1 && !is_local(rigid) &&
           def_of(rigid)->demolition == BRZ_DEMOLITION_LOCAL && rigid->parent &&
           is_carved(rigid->parent) && is_whole(rigid->parent);
}

bool brz_is_flying_chip(const Rigid *rigid) {
    return is_chip(rigid) && stage_of(rigid)->time - rigid->born < FLIGHT_TIME;
}

static brz_status crush(void *subject, Command *command) {
    Rigid *chip = subject;
    brz_announce_crumbs(chip, command->cause, chip->volume, brz_centre_of_rigid(chip));
    brz_destroy_rigid(chip);
    return BRZ_OK;
}

brz_status brz_crush_chip(Rigid *chip) {
    Command command = {.kind = COMMAND_CRUSHING, .cause = BRZ_CAUSE_DAMAGE, .id = chip->visual.id};
    return brz_issue_command(stage_of(chip), command, crush, chip);
}

/* Or in one beside it, or in the craters that led to it. */
static bool is_in_hole(const Bite *bite, Vec3 point, double radius) {
    Vec3 arm = v3_sub(point, v3_widen(bite->origin));
    double along = v3_dot(arm, v3_widen(bite->axis));
    bool is_tunnel = bite->shape == BITE_TUNNEL;
    bool is_in =
        is_tunnel ? along > -radius && along < bite->end + bite->start + radius : along < bite->end;
    double margin = 2 * brz_bite_raggedness(bite) + (is_tunnel ? 3 * bite->piece_size : 0);
    for (uint32_t side = 0; side < BITE_SIDES && is_in; side++) {
        is_in = v3_dot(arm, brz_bite_side(bite, side)) < bite->reach[side] + margin;
    }
    return is_in;
}

/* Returns whether any is still moving in the hole. */
static bool clear_hole(Rigid *rigid, const Clearing *clearing, bool is_last) {
    Pose pose = brz_pose_of_rigid(rigid);
    Velocity own = brz_velocity_of_rigid(rigid);
    bool has_more = false;
    for (uint32_t i = brz_count_children(rigid); i-- > 0;) {
        Rigid *chip = brz_child_of(rigid, i);
        if (chip->born != clearing->born || chip->phase != BRZ_RIGID_WHOLE || !is_chip(chip)) {
            continue;
        }
        Vec3 centre = pose_unapply(pose, brz_centre_of_rigid(chip));
        if (!is_in_hole(&clearing->bite, centre, 0.4 * brz_size_of_rigid(chip))) {
            continue;
        }
        Vec3 arm = quat_rotate(pose.rotation, v3_sub(centre, v3_widen(rigid->centre)));
        double speed =
            v3_distance(brz_velocity_of_rigid(chip).linear, shift_velocity(own, arm).linear);
        if (speed < STUCK_SPEED || is_last) {
            (void)brz_crush_chip(chip);
        } else {
            has_more = true;
        }
    }
    return has_more;
}

void brz_clear_holes(Rigid *rigid) {
    Local *local = local_of(rigid);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < local->clearings.count; i++) {
        const Clearing *clearing = &local->clearings.items[i];
        double age = stage_of(rigid)->time - clearing->born;
        if (age < CLEARING_TIME || clear_hole(rigid, clearing, age > FLIGHT_TIME)) {
            local->clearings.items[kept++] = *clearing;
        }
    }
    local->clearings.count = kept;
}
