/* Where a part hinges, from what it is and where it lies on the body. A loose part cannot close
 * fully, so it springs ajar and looks broken. */
#include "vehicle/install.h"

/* In the vehicle's own axes: x to the right, y up and z forward. */
typedef struct Hinge {
    Vec3 pivot;         /* from the part's centre, in halves of its size */
    Vec3 opening;       /* the way in which its free end first moves */
    float ajar, widest; /* rad */
} Hinge;

static double sign_of(double value) {
    return value < 0 ? -1 : 1;
}

/* `place` is the part's centre from the body's, and `size` its extent. */
static Hinge hinge_for(NodeRole role, Vec3 place, Vec3 size) {
    double side = sign_of(place.x);
    double end = sign_of(place.z);
    bool is_on_a_flank = size.x < size.z;
    if (role == ROLE_HOOD || role == ROLE_TRUNK) {
        bool is_upright = size.y > size.z;
        return is_upright ? (Hinge){{0, 1, 0}, {0, 0, end}, 0.12F, 1.5F}
                          : (Hinge){{0, 0.8, -end}, {0, 1, 0}, 0.15F, 1.1F};
    }
    if (role == ROLE_DOOR) {
        return is_on_a_flank ? (Hinge){{side, 0, 1}, {side, 0, 0}, 0.1F, 1.2F}
                             : (Hinge){{side, 0, end}, {0, 0, end}, 0.1F, 1.6F};
    }
    /* The rest hang by one end. */
    return is_on_a_flank ? (Hinge){{0, 0, -end}, {side, 0, 0}, 0.05F, 0.25F}
                         : (Hinge){{0.9, 0, 0}, {0, -1, 0}, 0.05F, 0.2F};
}

static Vec3 to_vehicle(const Install *install, Vec3 v) {
    return v3(v3_dot(v, install->right), v3_dot(v, install->up), v3_dot(v, install->forward));
}

static Vec3 to_model(const Install *install, Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(install->right, v.x), install->up, v.y),
                         install->forward, v.z);
}

void brz_choose_hinge(const Install *install, NodeRole role, Box bounds, brz_part_def *def) {
    Vec3 size = to_vehicle(install, box_extent(bounds));
    size = v3(fabs(size.x), fabs(size.y), fabs(size.z));
    Vec3 place = to_vehicle(install, v3_sub(box_centre(bounds), box_centre(install->bodywork)));
    Hinge hinge = hinge_for(role, place, size);
    Vec3 pivot =
        v3_add_scaled(box_centre(bounds), to_model(install, v3_mul(hinge.pivot, size)), 0.5);
    Vec3 opening = to_model(install, hinge.opening);
    Vec3 axis = v3_normalize(v3_cross(opening, to_model(install, hinge.pivot)));
    Quat axes = brz_quat_from_axes(axis, opening, v3_cross(axis, opening));
    def->joint_pose =
        pose_narrow((Pose){install_point(install, pivot), quat_mul(install->frame.rotation, axes)});
    def->linear_low = def->linear_high = (brz_vec3){0, 0, 0};
    def->angular_low = (brz_vec3){hinge.ajar, 0, 0};
    def->angular_high = (brz_vec3){hinge.widest, 0, 0};
}
