/* Reading and changing a body. A change thaws it, and does nothing to one that is out of reach. */
#include "physics/query.h"
#include "physics/records.h"

static void look_at(Physics *physics, Body *body) {
    BodyState *seen = &body->seen;
    if (body->is_made) {
        EngineMotion motion;
        physics->backend->read_motion(physics->engine, body, &motion);
        seen->pose = motion.pose;
        seen->velocity = motion.velocity;
        seen->is_awake = motion.is_awake && seen->in_world;
        return;
    }
    BodyState before = *seen;
    physics->backend->read_body(physics->engine, body, seen);
    seen->in_world = !body->is_held_out;
    seen->is_awake &= seen->in_world;
    /* Bullet's own choice reads as 0, so that it can follow a change of motion, and suits pieces.
     */
    Layer usual = brz_effective_layer(body, (Layer){0, 0});
    if (body->is_pending) {
        seen->layer = before.layer;
    } else if (seen->layer.group == usual.group && seen->layer.mask == usual.mask) {
        seen->layer = (Layer){0, 0};
    }
}

BodyState brz_read_body(Physics *physics, Body *body) {
    if (body->is_made || brz_body_is_present(physics, body)) {
        look_at(physics, body);
    } else {
        body->seen.in_world = body->seen.is_awake = false;
    }
    return body->seen;
}

Pose brz_read_body_pose(Physics *physics, Body *body) {
    if (body->is_made || brz_body_is_present(physics, body)) {
        EngineMotion motion;
        physics->backend->read_motion(physics->engine, body, &motion);
        body->seen.pose = motion.pose;
    }
    return body->seen.pose;
}

Pose brz_read_smooth_pose(Physics *physics, Body *body, const double *time) {
    bool can_tell = physics->backend->smooth_pose && brz_body_is_present(physics, body);
    return can_tell ? physics->backend->smooth_pose(physics->engine, body, time)
                    : brz_read_body_pose(physics, body);
}

Box brz_body_bounds(Physics *physics, Body *body) {
    if (body->is_made || brz_body_is_present(physics, body)) {
        return physics->backend->bounds(physics->engine, body);
    }
    Box point = {body->seen.pose.position, body->seen.pose.position};
    return point;
}

static bool begin_change(Physics *physics, Body *body) {
    if (body->is_gone || !brz_body_is_reachable(physics, body)) {
        return false;
    }
    physics->debris.owner->disturb(physics, body);
    if (!body->is_made) {
        look_at(physics, body);
    }
    return true;
}

/* A body that we hold out is never read, so its record must follow each change. */
static void end_change(Physics *physics, Body *body) {
    if (body->is_held_out) {
        look_at(physics, body);
    }
}

void brz_place_body(Physics *physics, Body *body, Pose pose) {
    if (!begin_change(physics, body)) {
        return;
    }
    if (body->seen.in_world) {
        brz_wake_in_box(physics, box_expand(brz_body_bounds(physics, body), WAKE_MARGIN));
    }
    physics->backend->place(physics->engine, body, pose);
    end_change(physics, body);
}

void brz_drive_body(Physics *physics, Body *body, Pose pose) {
    if (begin_change(physics, body)) {
        physics->backend->drive(physics->engine, body, pose);
        end_change(physics, body);
    }
}

static bool is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

void brz_set_body_velocity(Physics *physics, Body *body, Velocity velocity) {
    if (!begin_change(physics, body)) {
        return;
    }
    physics->backend->set_velocity(physics->engine, body, velocity);
    if (!is_zero(velocity.linear) || !is_zero(velocity.angular)) {
        physics->backend->set_awake(physics->engine, body->native, true);
    }
    end_change(physics, body);
}

void brz_push_body(Physics *physics, Body *body, Vec3 impulse, Vec3 point) {
    if (begin_change(physics, body)) {
        physics->backend->set_awake(physics->engine, body->native, true);
        physics->backend->push(physics->engine, body, v3_scale(impulse, mass_share(body)), point);
        end_change(physics, body);
    }
}

void brz_set_body_motion(Physics *physics, Body *body, Motion motion, double mass, Vec3 moments) {
    if (!begin_change(physics, body)) {
        return;
    }
    bool is_new = body->seen.motion != motion;
    bool is_dynamic = motion == MOTION_DYNAMIC;
    body->seen.motion = motion;
    body->seen.mass = is_dynamic ? mass : 0;
    body->seen.moments = is_dynamic ? moments : v3(0, 0, 0);
    physics->backend->set_motion(physics->engine, body, motion, body->seen.mass * mass_share(body),
                                 v3_scale(body->seen.moments, mass_share(body)));
    end_change(physics, body);
    if (is_new) {
        brz_relist_body(physics, body);
        brz_refresh_body(physics, body);
    }
}

void brz_set_body_gravity(Physics *physics, Body *body, bool has_gravity) {
    if (begin_change(physics, body)) {
        body->seen.has_gravity = has_gravity;
        physics->backend->set_body_gravity(physics->engine, body, has_gravity);
    }
}

void brz_set_body_layer(Physics *physics, Body *body, Layer layer) {
    if (!begin_change(physics, body)) {
        return;
    }
    Layer before = brz_effective_layer(body, body->seen.layer);
    Layer after = brz_effective_layer(body, layer);
    body->seen.layer = layer;
    if (before.group != after.group || before.mask != after.mask) {
        brz_refresh_body(physics, body);
    }
}

void brz_set_body_awake(Physics *physics, Body *body, bool is_awake) {
    if (begin_change(physics, body)) {
        physics->backend->set_awake(physics->engine, body->native, is_awake);
    }
}

void brz_set_body_shape(Physics *physics, Body *body, Shape *shape) {
    if (!begin_change(physics, body)) {
        return;
    }
    if (body->is_made && body->is_hosts) {
        body->first_shape = body->first_shape ? body->first_shape : brz_retain_shape(body->shape);
        shape = shape ? shape : body->first_shape;
    }
    Shape *before = body->shape;
    if (shape == before) {
        return;
    }
    brz_begin_batch(physics);
    brz_refresh_body(physics, body);
    body->shape = brz_retain_shape(shape);
    brz_dress_body(physics, body);
    brz_release_shape(physics, before);
    brz_end_batch(physics);
}

void brz_remove_body_parts(Physics *physics, Body *body, const uint32_t *tags, uint32_t count) {
    Shape *shape = body->shape;
    if (!shape || !begin_change(physics, body)) {
        return;
    }
    brz_begin_batch(physics);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = brz_first_with_tag(shape, tags[i]);
        for (; at < shape->leaf_count && shape->by_tag[at].tag == tags[i]; at++) {
            uint32_t leaf = shape->by_tag[at].leaf;
            if (shape->leaves[leaf].is_removed) {
                continue;
            }
            shape->leaves[leaf].is_removed = true;
            if (--shape->leaves_left == 0) {
                brz_refresh_body(physics, body);
                brz_dress_body(physics, body);
                continue;
            }
            Box gap = physics->backend->remove_leaf(physics->engine, body, leaf);
            if (body->seen.in_world) {
                brz_wake_in_box(physics, box_expand(gap, WAKE_MARGIN));
            }
        }
    }
    brz_end_batch(physics);
}
