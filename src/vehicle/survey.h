/* The first half of auto install: what each node of a model is to a vehicle. */
#ifndef BRZ_VEHICLE_SURVEY_H
#define BRZ_VEHICLE_SURVEY_H

#include "geometry/model/model.h"
#include "vehicle/naming.h"

typedef struct NodeUse {
    NodeRole role;
    /* The node that names the wheel, light, pane or part of which this one's mesh is a share;
     * otherwise the node itself. */
    uint32_t leader;
    /* The leader of the part that a collider, light or pane belongs to, or BRZ_NODE_NONE. */
    uint32_t part;
    uint32_t wheel_count; /* 2 or 4 for the leader of joined wheels, else 0 */
    Box bounds;           /* in the model; a leader's take in its followers */
    const char *note;     /* why it is skipped, or is not what its name says; or null */
} NodeUse;

/* Fills one NodeUse for each node. Returns whether the model looks like a vehicle, that is, is
 * mostly one body, with wheels or panels of a size to suit it. */
BRZ_API bool brz_survey_vehicle(const Model *model, NodeUse *uses);

/* "body", "wheel", "hood", "collider" and so on; "none" for a node with nothing to use. */
BRZ_API const char *brz_node_role_name(NodeRole role);

/* The bounds of the body meshes, panes and parts. */
Box brz_bodywork_bounds(const Model *model, const NodeUse *uses);
/* The axis at right angles to `up` along which the names say that the vehicle faces. */
Vec3 brz_guess_forward(const Model *model, const NodeUse *uses, Vec3 up);

#endif
