/* The second half of auto install: from a survey of a model to a chassis and the four lists. */
#ifndef BRZ_VEHICLE_INSTALL_H
#define BRZ_VEHICLE_INSTALL_H

#include "vehicle/survey.h"
#include "vehicle/vehicle.h"

typedef struct Install {
    Vehicle *vehicle;
    const brz_vehicle_def *def;
    Model *model;
    Arena *arena;
    NodeUse *uses;
    Part **parts;            /* for each node: the part that it leads, or null */
    Box bodywork;            /* in the model */
    Vec3 up, forward, right; /* the model's axes */
    Pose frame;              /* from the model, once it is scaled, to the chassis */
    double scale;
    Mesh *held; /* a reference to release if the work is cut short */
    brz_part_def part_def;
    brz_light_def light_def, pane_def;
} Install;

/* chassis.c */

/* Hulls in the chassis's frame about the collider nodes that belong to `part`, which is a node or
 * BRZ_NODE_NONE for the chassis. Null if there are none. */
brz_status brz_gather_colliders(const Install *install, uint32_t part, Collider **collider);
/* Makes the chassis, puts it in the world, and sets install->frame. */
brz_status brz_build_chassis(Install *install);

/* hinge.c */

/* Sets the joint's pose and limits to suit a part with this role and these bounds in the model. */
void brz_choose_hinge(const Install *install, NodeRole role, Box bounds, brz_part_def *def);

static inline Vec3 install_point(const Install *install, Vec3 point) {
    return pose_apply(install->frame, v3_scale(point, install->scale));
}

#endif
