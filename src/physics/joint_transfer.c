/* The host's joints on a body that breaks. Each stays the host's own object, with its motors and
 * limits, and is only pointed at another body; a list remembers where it came from. */
#include "physics/query.h"
#include "physics/records.h"

typedef struct Listing {
    Physics *physics;
    ARRAY(EngineJoint) joints;
    bool has_failed;
} Listing;

static void list_joint(void *user, const EngineJoint *joint) {
    Listing *listing = user;
    const Joints *own = &listing->physics->joints;
    for (uint32_t i = 0; i < own->all.count; i++) {
        if (own->all.items[i]->native == joint->joint && own->all.items[i]->stays_put) {
            return;
        }
    }
    listing->has_failed |= !ARRAY_PUSH(listing->physics->context, &listing->joints, *joint);
}

typedef struct Recipients {
    Physics *physics;
    Body *const *bodies;
    uint32_t count;
} Recipients;

static bool choose_nearest(void *user, Vec3 pivot, Body **recipient) {
    const Recipients *recipients = user;
    double least = INFINITY;
    for (uint32_t i = 0; i < recipients->count; i++) {
        /* Bounds overlap, so the distance to the centre settles between those that hold it. */
        Vec3 centre = brz_read_body_pose(recipients->physics, recipients->bodies[i]).position;
        Vec3 edge = box_nearest(brz_body_bounds(recipients->physics, recipients->bodies[i]), pivot);
        double distance = v3_distance(pivot, edge) + 0.1 * v3_distance(pivot, centre);
        if (distance < least && !recipients->bodies[i]->is_waiting) {
            least = distance;
            *recipient = recipients->bodies[i];
        }
    }
    return true;
}

/* `holder_in_to` is the pose of the present holder in the new one's frame. */
static bool hand_over(Physics *physics, MovedJoint *moved, Body *to, Pose holder_in_to) {
    if (!physics->backend->move_joint(physics->engine, moved->joint, moved->holder, to,
                                      holder_in_to)) {
        return false;
    }
    brz_joint_changed_body(physics, moved->joint.joint, moved->holder, to, holder_in_to);
    moved->holder = to;
    moved->origin_in_holder = pose_mul(holder_in_to, moved->origin_in_holder);
    return true;
}

/* False if the host has taken the joint out of its world. */
static bool send_home(Physics *physics, MovedJoint *moved, bool is_enabled) {
    moved->is_dropped = !is_enabled;
    physics->has_enabled_joints |= is_enabled;
    bool is_home = moved->holder == moved->origin ||
                   hand_over(physics, moved, moved->origin, pose_inverse(moved->origin_in_holder));
    moved->holder = moved->origin;
    return is_home &&
           physics->backend->enable_joint(physics->engine, moved->joint, moved->origin, is_enabled);
}

/* There is room for a new entry. */
static MovedJoint *entry_for(Physics *physics, EngineJoint joint, Body *holder) {
    for (uint32_t i = 0; i < physics->moved_joints.count; i++) {
        MovedJoint *moved = &physics->moved_joints.items[i];
        if (moved->joint.joint == joint.joint && moved->holder == holder) {
            return moved;
        }
    }
    ARRAY_APPEND(&physics->moved_joints, (MovedJoint){.joint = joint,
                                                      .origin = holder,
                                                      .holder = holder,
                                                      .origin_in_holder = pose_identity()});
    return &physics->moved_joints.items[physics->moved_joints.count - 1];
}

brz_status brz_move_chosen_joints(Physics *physics, Body *from, Pose pose, RecipientChooser *choose,
                                  void *user, uint32_t *dropped) {
    Context *context = physics->context;
    *dropped = 0;
    if (!physics->backend->list_joints || !brz_body_is_reachable(physics, from)) {
        return BRZ_OK;
    }
    Listing listing = {.physics = physics};
    physics->backend->list_joints(physics->engine, from, list_joint, &listing);
    listing.has_failed |= !ARRAY_RESERVE(context, &physics->moved_joints, listing.joints.count);
    for (uint32_t i = 0; i < listing.joints.count && !listing.has_failed; i++) {
        EngineJoint joint = listing.joints.items[i];
        Body *recipient = NULL;
        if (!choose(user, pose_apply(pose, joint.pivot), &recipient)) {
            continue;
        }
        MovedJoint *moved = entry_for(physics, joint, from);
        Pose recipient_pose = recipient ? brz_read_body_pose(physics, recipient) : pose;
        if (!recipient || recipient->is_waiting ||
            !hand_over(physics, moved, recipient, pose_mul(pose_inverse(recipient_pose), pose))) {
            (void)send_home(physics, moved, false);
            ++*dropped;
        }
    }
    ARRAY_FREE(context, &listing.joints);
    return listing.has_failed ? BRZ_ERROR_MEMORY : BRZ_OK;
}

brz_status brz_move_joints(Physics *physics, Body *from, Pose pose, Body *const *recipients,
                           uint32_t recipient_count, uint32_t *dropped) {
    return brz_move_chosen_joints(physics, from, pose, choose_nearest,
                                  &(Recipients){physics, recipients, recipient_count}, dropped);
}

void brz_drop_held_joints(Physics *physics, Body *holder) {
    for (uint32_t i = 0; i < physics->moved_joints.count; i++) {
        MovedJoint *moved = &physics->moved_joints.items[i];
        if (moved->holder == holder && moved->origin != holder) {
            moved->is_unreported = send_home(physics, moved, false);
        }
    }
}

void brz_suspend_joints(Physics *physics, Body *body) {
    if (!physics->backend->list_joints || body->is_spared) {
        return;
    }
    Listing listing = {.physics = physics};
    physics->backend->list_joints(physics->engine, body, list_joint, &listing);
    bool can_return = !body->is_gone && !body->is_debris &&
                      ARRAY_RESERVE(physics->context, &physics->moved_joints, listing.joints.count);
    for (uint32_t i = 0; i < listing.joints.count; i++) {
        EngineJoint joint = listing.joints.items[i];
        (void)physics->backend->enable_joint(physics->engine, joint, body, false);
        if (can_return) {
            MovedJoint *moved = entry_for(physics, joint, body);
            moved->is_dropped = moved->is_suspended = moved->is_unreported = true;
        } else {
            physics->stripped_joints++;
        }
    }
    ARRAY_FREE(physics->context, &listing.joints);
}

void brz_suspend_dangling_joints(Physics *physics) {
    for (uint32_t i = 0; physics->has_enabled_joints && i < physics->bodies.count; i++) {
        Body *body = physics->bodies.items[i];
        if (body->is_made ? !body->seen.in_world && !body->is_debris : body->is_held_out) {
            brz_suspend_joints(physics, body);
        }
    }
    physics->has_enabled_joints = false;
}

void brz_resume_joints(Physics *physics, Body *body) {
    for (uint32_t i = physics->moved_joints.count; i-- > 0;) {
        MovedJoint *moved = &physics->moved_joints.items[i];
        if (moved->is_suspended && moved->origin == body) {
            (void)send_home(physics, moved, true);
            ARRAY_SWAP_REMOVE(&physics->moved_joints, i);
        }
    }
}

uint32_t brz_take_dropped_joints(Physics *physics) {
    uint32_t count = physics->stripped_joints;
    physics->stripped_joints = 0;
    for (uint32_t i = 0; i < physics->moved_joints.count; i++) {
        count += physics->moved_joints.items[i].is_unreported;
        physics->moved_joints.items[i].is_unreported = false;
    }
    return count;
}

static void close_entries(Physics *physics, const Body *origin, bool go_home, bool is_enabled) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < physics->moved_joints.count; i++) {
        MovedJoint *moved = &physics->moved_joints.items[i];
        if (moved->origin != origin) {
            physics->moved_joints.items[kept++] = *moved;
        } else if (go_home) {
            (void)send_home(physics, moved, is_enabled);
        }
    }
    physics->moved_joints.count = kept;
}

void brz_restore_joints(Physics *physics, Body *origin) {
    if (brz_body_is_reachable(physics, origin)) {
        close_entries(physics, origin, true, true);
    }
}

void brz_forget_moved_joints(Physics *physics, Body *origin) {
    /* A host's joint must not be left pointing at a piece. One that began on a body of ours stays
     * with its recipient. */
    close_entries(physics, origin, !origin->is_made && origin->native, false);
}
