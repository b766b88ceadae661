#include "rigid/thrift.h"

#include "fracture/breakage.h"
#include "physics/physics.h"
#include "rigid/internal.h"
#include "rigid/replay.h"

/* Of the work of a fracture, if its colliders are coarse. */
#define COARSE_SHARE 0.7

static bool is_cut_now(const Rigid *rigid, const Order *order) {
    const RigidExtras *extras = rigid->extras;
    return order->plane_count > 0 || (rigid->demolition != BRZ_DEMOLITION_REFERENCE &&
                                      rigid->object != BRZ_OBJECT_NESTED_CLUSTER &&
                                      !extras->prepared && extras->spares.count == 0);
}

double brz_work_to_cut(const Rigid *rigid, const Order *order) {
    const FractureJob *job = order->plane_count == 0 ? rigid->extras->job : NULL;
    double share = job ? smaller((double)brz_fracture_job_cells_left(job) / order->expected, 1) : 1;
    double effort = order->plane_count > 0 ? 1 : brz_effort_of_def(&rigid->settings->fracture);
    effort *= job && brz_fracture_job_def(job)->coarse_colliders ? COARSE_SHARE : 1;
    return is_cut_now(rigid, order)
               ? share * effort * work_to_cut(rigid->visual.mesh->index_count / 3, order->expected)
               : 0;
}

double brz_work_to_break(const Rigid *rigid, const Order *order) {
    return brz_work_to_cut(rigid, order) + order->expected * WORK_PER_NEW_BODY;
}

/* Whether its pieces will be among more debris than the budget can move. Those that are kept for
 * another time must not depend on this one. */
static bool is_crowded(const Rigid *rigid) {
    const Stage *stage = stage_of(rigid);
    return !brz_keeps_piece_meshes(rigid) &&
           stage->physics->debris.awake.count + stage->rigids->pieces_promised >
               awake_limit_of(&stage->budget);
}

/* No command is issued: a follower comes to the same pieces when it is told of the demolition. */
bool brz_cut_in_instalments(Rigid *rigid, const Order *order) {
    Budget *budget = &stage_of(rigid)->budget;
    RigidExtras *extras = rigid->extras;
    if (!is_cut_now(rigid, order) || order->plane_count > 0 || rigid->object != BRZ_OBJECT_MESH) {
        return false;
    }
    if (work_left(budget) == 0) {
        return true;
    }
    /* A failure comes again when the order is carried out, and is reported then. */
    if (!extras->job && brz_start_cutting(rigid, order, is_crowded(rigid)) != BRZ_OK) {
        return false;
    }
    double work = brz_work_to_cut(rigid, order), cells = brz_fracture_job_cells_left(extras->job);
    double taken = clamp(floor(cells * work_left(budget) / work), 1, cells);
    spend_work(budget, work * taken / cells);
    return brz_go_on_cutting(rigid, (uint32_t)taken) == BRZ_OK;
}

bool brz_may_carry_on(const Stage *stage, const Contact *contact) {
    if (!has_budget(&stage->budget)) {
        return false;
    }
    BodyState hitter = brz_read_body(stage->physics, contact->other);
    Vec3 velocity =
        shift_velocity(hitter.velocity, v3_sub(contact->point, hitter.pose.position)).linear;
    return v3_dot(velocity, contact->normal) > contact->speed / 2;
}

bool brz_lets_pass(const Rigid *rigid, const Contact *contact, bool would_break) {
    const Order *order = rigid->extras->order;
    const Stage *stage = stage_of(rigid);
    if (order->is_yielding && contact->other->handle == order->other.bits) {
        return true;
    }
    return would_break && (order->is_passing || brz_may_carry_on(stage, contact));
}

/* kg of the Rigid that lie in the hitter's way. The pieces at its rim count half. */
static double mass_in_the_way(const Rigid *rigid, Box hitter, const Order *order) {
    Vec3 normal = order->normal;
    Vec3 size = box_extent(hitter), own = box_extent(brz_bounds_of_rigid(rigid));
    Vec3 local = quat_unrotate(brz_pose_of_rigid(rigid).rotation, normal);
    double shown = fabs(normal.x) * size.y * size.z + fabs(normal.y) * size.z * size.x +
                   fabs(normal.z) * size.x * size.y;
    double face = fabs(local.x) * own.y * own.z + fabs(local.y) * own.z * own.x +
                  fabs(local.z) * own.x * own.y;
    double width = sqrt(shown) + sqrt(face / larger(order->expected, 1)) / 2;
    return brz_weight_of_rigid(rigid) * (width * width < face ? width * width / face : 1);
}

/* The hitter takes along what is in its way, and loses no less than the energy of breaking. */
void brz_charge_in_advance(Rigid *rigid, Order *order) {
    Physics *physics = stage_of(rigid)->physics;
    Body *body = brz_find_body(physics, order->other);
    if (!body || body->is_leaving) {
        order->is_yielding = false;
        return;
    }
    BodyState hitter = brz_read_body(physics, body);
    double speed = order->speed, own = hitter.mass + body->carried_mass;
    Box bounds = brz_body_bounds(physics, body);
    double carried = mass_in_the_way(rigid, bounds, order);
    double impulse = carried * speed;
    if (own > 0) {
        double after = sqrt(larger(speed * speed - 2 * order->energy / own, 0));
        impulse = own * (speed - smaller(after, speed * own / (own + carried)));
        brz_push_body(physics, body, v3_scale(order->normal, -impulse), hitter.pose.position);
    }
    Vec3 point = pose_apply(brz_pose_of_rigid(rigid), order->point);
    order->hit = (Hit){.kind = HIT_CALL,
                       .point = point,
                       .direction = order->normal,
                       .impulse = impulse,
                       .origin = point,
                       .radius = v3_length(box_extent(bounds)) / 3,
                       .velocity.linear = {speed, 0, 0}};
    if (rigid->body && brz_motion_of_rigid(rigid) == MOTION_DYNAMIC) {
        brz_push_body(physics, rigid->body, v3_scale(order->normal, impulse),
                      brz_centre_of_rigid(rigid));
    }
}

static void shed_crumb(Rigid *crumb) {
    Stage *stage = stage_of(crumb);
    const brz_material_def *material = &crumb->settings->material->def;
    brz_event event = event_about(crumb, BRZ_EVENT_EFFECT, BRZ_CAUSE_LIMIT);
    Vec3 centre = event.point = brz_centre_of_rigid(crumb);
    event.points = &centre;
    event.point_count = 1;
    event.mass = (float)brz_weight_of_rigid(crumb);
    event.name = material->surface;
    event.effect = material->destroy_effect;
    if (brz_command_rigid(crumb, COMMAND_REMOVAL, BRZ_CAUSE_LIMIT) == BRZ_OK) {
        brz_emit(stage, event);
        stage->budget.state.crumbs_removed++;
    }
}

void brz_shed_crumbs(Stage *stage) {
    const BodyList *awake = &stage->physics->debris.awake;
    uint32_t limit = awake_limit_of(&stage->budget);
    /* A removal moves the last of the list, and may wake others, which join it at the end. */
    for (uint32_t i = awake->count; limit > 0 && awake->count > limit && i-- > 0;) {
        Rigid *rigid = i < awake->count ? brz_rigid_of_body(awake->items[i]) : NULL;
        if (rigid && rigid->piece_slot != NO_SLOT && rigid->phase == BRZ_RIGID_WHOLE &&
            brz_size_of_rigid(rigid) < stage->budget.def.crumb_size) {
            shed_crumb(rigid);
        }
    }
}
