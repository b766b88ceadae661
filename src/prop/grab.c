/* Picking up, carrying and throwing. What is held is kinematic until it is let go. */
#include "prop/prop.h"

static const KitNode *grab_node(const Prop *prop, uint32_t grab) {
    return &prop->kit->nodes.items[prop->kit->grabs.items[grab]];
}

static Pose pose_in_body(const KitNode *node, const KitPart *part, double scale) {
    Pose frame = pose_mul(part->pose, part->frame);
    return pose_scaled(pose_mul(pose_inverse(frame), node->source->model_pose), scale);
}

/* A generic piece is held by its first copy. */
Body *brz_locate_grab(const Prop *prop, uint32_t grab, Pose *pose) {
    const Kit *kit = prop->kit;
    const KitNode *node = grab_node(prop, grab);
    bool is_dynamic = prop->def.motion == BRZ_MOTION_DYNAMIC;
    if (node->owner == NONE || kit->nodes.items[node->owner].role == BRZ_PROP_MAIN) {
        *pose = pose_in_body(node, &kit->alive, prop->def.scale);
        return prop->phase != PROP_DEAD && is_dynamic ? prop->body : NULL;
    }
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        const PropPiece *piece = &prop->pieces[i];
        if (piece->part->node != node->owner) {
            continue;
        }
        const Rigid *rigid = brz_rigid_of_piece(prop, piece);
        Pose in_mesh = pose_mul(pose_inverse(piece->part->pose), node->source->model_pose);
        *pose = pose_mul(rigid ? rigid->visual.pose : piece->visual.pose,
                         pose_scaled(in_mesh, piece->scale));
        return piece->role != BRZ_PROP_REMAIN || is_dynamic ? brz_body_of_piece(prop, piece) : NULL;
    }
    return NULL;
}

bool brz_grab_is_held(const Prop *prop, uint32_t grab) {
    Pose pose;
    const Body *body = brz_locate_grab(prop, grab, &pose);
    return body && prop->grips[grab].body == body->handle;
}

brz_status brz_pick_up_prop(Prop *prop, uint32_t grab, Pose hand) {
    Physics *physics = prop->props->stage->physics;
    Pose grip;
    Body *body = brz_locate_grab(prop, grab, &grip);
    if (!body) {
        return FAIL(prop->kit->context, BRZ_ERROR_STATE,
                    "grab point '%s' is on something that is not there now, or is not dynamic",
                    grab_node(prop, grab)->source->name);
    }
    Pose pose = pose_mul(hand, pose_inverse(grip));
    if (prop->grips[grab].body == body->handle) {
        brz_drive_body(physics, body, pose);
        return BRZ_OK;
    }
    BodyState state = brz_read_body(physics, body);
    if (state.motion != MOTION_DYNAMIC) {
        return FAIL(prop->kit->context, BRZ_ERROR_STATE,
                    "grab point '%s' is on something that is held already: drop that first",
                    grab_node(prop, grab)->source->name);
    }
    prop->grips[grab] = (Grip){body->handle, state.mass, state.moments};
    brz_set_body_motion(physics, body, MOTION_KINEMATIC, 0, v3(0, 0, 0));
    brz_place_body(physics, body, pose);
    brz_set_body_velocity(physics, body, (Velocity){0});
    return BRZ_OK;
}

brz_status brz_let_go_of_prop(Prop *prop, uint32_t grab, const Velocity *velocity) {
    Physics *physics = prop->props->stage->physics;
    if (!brz_grab_is_held(prop, grab)) {
        return FAIL(prop->kit->context, BRZ_ERROR_STATE, "grab point '%s' is not held",
                    grab_node(prop, grab)->source->name);
    }
    Grip *grip = &prop->grips[grab];
    Body *body = brz_find_body(physics, (brz_body){grip->body});
    Velocity leaving = velocity ? *velocity : brz_read_body(physics, body).velocity;
    brz_set_body_motion(physics, body, MOTION_DYNAMIC, grip->mass, grip->moments);
    brz_set_body_velocity(physics, body, leaving);
    brz_set_body_awake(physics, body, true);
    grip->body = 0;
    return BRZ_OK;
}

void brz_let_go_of_all(Prop *prop) {
    for (uint32_t i = 0; i < prop->kit->grabs.count; i++) {
        if (brz_grab_is_held(prop, i)) {
            (void)brz_let_go_of_prop(prop, i, NULL);
        }
        prop->grips[i].body = 0;
    }
}
