/* Decides what breaks: by collision, by damage, by blade or by call, and within the limits. */
#include "rigid/internal.h"

#include "physics/admission.h"
#include "physics/material.h"
#include "rigid/local/internal.h"
#include "rigid/thrift.h"

bool brz_is_breakable(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    return rigid->demolition != BRZ_DEMOLITION_NONE && !rigid->is_unbreakable &&
           (is_local(rigid) || def->depth == 0 || rigid->generation < def->depth);
}

bool brz_is_seen(const Stage *stage, Vec3 centre, double radius) {
    const Rigids *rigids = stage->rigids;
    for (uint32_t i = 0; i < rigids->frustum_count; i++) {
        if (plane_distance(rigids->frustum[i], centre) > radius) {
            return false;
        }
    }
    return !rigids->is_visible || rigids->is_visible(rigids->visibility_user, centre, radius);
}

static bool is_visible(const Rigid *rigid) {
    Vec3 centre = pose_apply(brz_pose_of_rigid(rigid), box_centre(brz_bounds_of_rigid(rigid)));
    return brz_is_seen(stage_of(rigid), centre, brz_size_of_rigid(rigid) / 2);
}

typedef struct Obstacle {
    brz_status status;
    const char *message;
} Obstacle;

static bool is_full(const Rigid *rigid, uint32_t pieces, int64_t limit) {
    const Rigids *rigids = stage_of(rigid)->rigids;
    uint64_t after = (uint64_t)rigids->pieces.count + rigids->pieces_promised -
                     rigids->pieces_this_step + pieces - (rigid->piece_slot != NO_SLOT);
    return rigids->limits.when_full == BRZ_WHEN_FULL_REFUSE && (int64_t)after > limit;
}

/* Leaves no message, since most collisions that a limit stops are of no interest to anyone. */
static Obstacle find_obstacle(Rigid *rigid, uint32_t pieces) {
    Stage *stage = stage_of(rigid);
    const brz_rigid_def *def = def_of(rigid);
    if (rigid->phase != BRZ_RIGID_WHOLE) {
        return (Obstacle){BRZ_ERROR_STATE, rigid->phase == BRZ_RIGID_INERT
                                               ? "it is not initialized"
                                               : "it is broken, breaking or fading already"};
    }
    if (rigid->body && !brz_body_is_reachable(stage->physics, rigid->body)) {
        return (Obstacle){BRZ_ERROR_STATE, "the host took its body out of the world"};
    }
    if (rigid->demolition == BRZ_DEMOLITION_NONE) {
        return (Obstacle){BRZ_ERROR_STATE, "its demolition is BRZ_DEMOLITION_NONE"};
    }
    if (rigid->is_unbreakable) {
        return (Obstacle){BRZ_ERROR_MESH, "its mesh could not be broken"};
    }
    if (!brz_is_breakable(rigid)) {
        return (Obstacle){BRZ_ERROR_LIMIT, "it is at the limit brz_rigid_def.depth"};
    }
    if (rigid->is_piece && !is_local(rigid) && stage->time - rigid->born < def->safe_time - 1e-6) {
        return (Obstacle){BRZ_ERROR_LIMIT, "it is younger than brz_rigid_def.safe_time"};
    }
    if (!is_local(rigid) && brz_size_of_rigid(rigid) < def->min_size) {
        return (Obstacle){BRZ_ERROR_LIMIT, "it is smaller than brz_rigid_def.min_size"};
    }
    if (def->only_when_visible && !is_visible(rigid)) {
        return (Obstacle){BRZ_ERROR_LIMIT, "it cannot be seen, and has only_when_visible on"};
    }
    if (is_full(rigid, pieces, stage->rigids->limits.max_pieces)) {
        stage->rigids->counters.refusals++;
        return (Obstacle){BRZ_ERROR_LIMIT, "its pieces would pass brz_limits_def.max_pieces"};
    }
    if (is_full(rigid, pieces, stage->rigids->pieces.count + brz_room_for_debris(stage->physics))) {
        stage->rigids->counters.refusals++;
        return (Obstacle){BRZ_ERROR_LIMIT, "its pieces would pass the maxHandles of the world's "
                                           "broadphase, such as a btAxisSweep3"};
    }
    return (Obstacle){BRZ_OK, ""};
}

bool brz_may_break(Rigid *rigid, uint32_t pieces) {
    return find_obstacle(rigid, pieces).status == BRZ_OK;
}

bool brz_can_break_now(Rigid *rigid) {
    return find_obstacle(rigid, is_local(rigid) ? 1 : brz_expected_pieces(rigid)).status == BRZ_OK;
}

brz_status brz_require_breakable(Rigid *rigid, uint32_t pieces) {
    Obstacle obstacle = find_obstacle(rigid, pieces);
    if (obstacle.status != BRZ_OK) {
        return FAIL(stage_of(rigid)->context, obstacle.status, "the Rigid cannot break: %s",
                    obstacle.message);
    }
    return BRZ_OK;
}

/* By Newton's method, since libm's cube root may differ from one system to the next. */
double brz_cube_root(double value) {
    double root = larger(sqrt(value), sqrt(sqrt(value)));
    for (int i = 0; i < 24 && root > 0; i++) {
        root = (2 * root + value / (root * root)) / 3;
    }
    return root;
}

double brz_energy_to_break(const Stage *stage, const Material *material, double solidity,
                           double volume) {
    double edge = brz_cube_root(volume);
    return solidity * stage->rigids->limits.solidity * material->def.toughness * edge * edge;
}

static bool is_fast_enough(const Stage *stage, const Contact *contact, const Material *material,
                           double solidity) {
    return material->def.breakable &&
           contact->speed >= solidity * stage->rigids->limits.solidity * material->def.break_speed;
}

bool brz_contact_breaks(const Stage *stage, const Contact *contact, const Material *material,
                        double solidity, double volume) {
    return is_fast_enough(stage, contact, material, solidity) &&
           energy_of(contact) >= brz_energy_to_break(stage, material, solidity, volume);
}

static bool collision_breaks(Rigid *rigid, const Contact *contact) {
    const Stage *stage = stage_of(rigid);
    const Material *material = rigid->settings->material;
    if (!brz_is_breakable(rigid) ||
        !is_fast_enough(stage, contact, material, def_of(rigid)->solidity)) {
        return false;
    }
    brz_status status = brz_weigh_rigid(rigid);
    brz_warn_about(rigid, status);
    rigid->is_unbreakable = status == BRZ_ERROR_MESH;
    return status == BRZ_OK &&
           brz_contact_breaks(stage, contact, material, def_of(rigid)->solidity, rigid->volume);
}

Order brz_order_at(const Rigid *rigid, const Vec3 *point, brz_cause cause) {
    Order order = {
        .cause = cause, .has_point = point != NULL, .expected = brz_expected_pieces(rigid)};
    if (point) {
        order.point = pose_unapply(brz_pose_of_rigid(rigid), *point);
    }
    return order;
}

static Order order_for_contact(const Rigid *rigid, const Contact *contact, brz_cause cause) {
    Order order = brz_order_at(rigid, &contact->point, cause);
    order.normal = contact->normal;
    order.speed = contact->speed;
    order.strength = energy_of(contact);
    order.other.bits = contact->other->handle;
    order.other_native = contact->other->native;
    return order;
}

bool brz_begins_impact(Rigid *rigid, const Contact *contact) {
    RigidExtras *extras = brz_extras_of(rigid);
    return extras && brz_begins_collision(stage_of(rigid), &extras->encounter, contact);
}

/* Returns whether the damage has reached its maximum. */
static bool add_damage(Rigid *rigid, double amount) {
    rigid->damage = (float)smaller(rigid->damage + amount, HUGE_VALUE);
    brz_warn_about(rigid, brz_watch_rigid(rigid));
    return rigid->damage >= def_of(rigid)->max_damage;
}

bool brz_judge_rigid(Rigid *rigid, const Contact *contact) {
    const brz_rigid_def *def = def_of(rigid);
    if (!is_whole(rigid)) {
        return false;
    }
    if (is_local(rigid)) {
        if (def->collect_damage && brz_begins_impact(rigid, contact)) {
            (void)add_damage(rigid, contact->speed * def->damage_multiplier);
        }
        return brz_judge_locally(rigid, contact);
    }
    bool breaks = collision_breaks(rigid, contact);
    if (rigid->phase == BRZ_RIGID_BREAKING) {
        return brz_lets_pass(rigid, contact, breaks);
    }
    bool counts_impacts = def->collect_damage || (breaks && def->skip_first_demolition);
    bool begins = counts_impacts && brz_begins_impact(rigid, contact);
    bool is_worn_out =
        begins && def->collect_damage && add_damage(rigid, contact->speed * def->damage_multiplier);
    if (!(breaks || is_worn_out) || (def->skip_first_demolition && !begins)) {
        return false;
    }
    Order order =
        order_for_contact(rigid, contact, breaks ? BRZ_CAUSE_COLLISION : BRZ_CAUSE_DAMAGE);
    if (!brz_may_break(rigid, order.expected)) {
        return false;
    }
    order.energy = brz_energy_to_break(stage_of(rigid), rigid->settings->material, def->solidity,
                                       rigid->volume);
    order.energy = breaks ? order.energy : smaller(order.energy, order.strength / 2);
    order.is_passing = true;
    order.is_yielding = rigid->body && brz_may_carry_on(stage_of(rigid), contact);
    brz_warn_about(rigid, brz_place_order(rigid, &order, true));
    return rigid->phase == BRZ_RIGID_BREAKING && brz_lets_pass(rigid, contact, true);
}

bool brz_is_held_up(Rigid *rigid, const Contact *contact) {
    const brz_rigid_def *def = def_of(rigid);
    const Stage *stage = stage_of(rigid);
    if (!is_whole(rigid) || rigid->demolition == BRZ_DEMOLITION_NONE || is_local(rigid) ||
        !brz_contact_breaks(stage, contact, rigid->settings->material, def->solidity,
                            rigid->volume)) {
        return false;
    }
    if (rigid->phase == BRZ_RIGID_BREAKING) {
        return !rigid->extras->order->is_passing && !rigid->extras->job;
    }
    return (!rigid->is_unyielding || rigid->is_activatable) &&
           (rigid->is_unbreakable || brz_size_of_rigid(rigid) < def->min_size);
}

void brz_break_at_touch(Rigid *rigid, const Contact *contact) {
    Order order = order_for_contact(rigid, contact, BRZ_CAUSE_COLLISION);
    if (rigid->settings->material->def.breakable && !is_local(rigid) &&
        (contact->is_new || !def_of(rigid)->skip_first_demolition) &&
        brz_may_break(rigid, order.expected)) {
        brz_warn_about(rigid, brz_place_order(rigid, &order, true));
    }
}

brz_status brz_demolish_rigid(Rigid *rigid, const Vec3 *point, brz_cause cause) {
    Order order = brz_order_at(rigid, point, cause);
    TRY(brz_require_breakable(rigid, order.expected));
    return brz_place_order(rigid, &order, false);
}

brz_status brz_damage_rigid(Rigid *rigid, double amount, const Order *order, bool *demolished) {
    float before = rigid->damage;
    *demolished = false;
    if (is_local(rigid)) {
        (void)(def_of(rigid)->use_damage && add_damage(rigid, amount));
        return brz_damage_locally(rigid, amount, pose_apply(brz_pose_of_rigid(rigid), order->point),
                                  demolished);
    }
    if (!add_damage(rigid, amount) || !brz_may_break(rigid, order->expected)) {
        return BRZ_OK;
    }
    bool only_prepares = brz_order_only_prepares(rigid, order);
    brz_status status = brz_place_order(rigid, order, false);
    if (status != BRZ_OK) {
        rigid->damage = before;
    }
    *demolished = status == BRZ_OK && !only_prepares;
    return status;
}

brz_status brz_slice_rigid(Rigid *rigid, const brz_plane *planes, uint32_t count, Order order) {
    if (is_local(rigid)) {
        return brz_slice_locally(rigid, planes, count, BRZ_CAUSE_CALL);
    }
    order.expected = count + 1;
    TRY(brz_require_breakable(rigid, order.expected));
    order.plane_count = count;
    order.planes = NEW_ARRAY(stage_of(rigid)->context, brz_plane, count);
    if (!order.planes) {
        return BRZ_ERROR_MEMORY;
    }
    Pose pose = brz_pose_of_rigid(rigid);
    for (uint32_t i = 0; i < count; i++) {
        order.planes[i] = (brz_plane){pose_unapply(pose, planes[i].position),
                                      quat_unrotate(pose.rotation, planes[i].normal)};
    }
    order.normal = v3_normalize(planes[0].normal);
    return brz_place_order(rigid, &order, false);
}

static brz_status cut(Rigid *rigid, const Hit *hit, const Order *order) {
    if (!brz_may_break(rigid, hit->slices ? 2 : order->expected)) {
        return BRZ_OK;
    }
    if (!hit->slices) {
        return brz_place_order(rigid, order, false);
    }
    brz_status status = brz_slice_rigid(rigid, &(brz_plane){hit->point, hit->direction}, 1, *order);
    return status == BRZ_ERROR_ARGUMENT ? BRZ_OK : status; /* the plane missed it */
}

brz_status brz_hit_rigid(Rigid *rigid, const Hit *hit) {
    if (!is_whole(rigid)) {
        return BRZ_OK;
    }
    brz_cause cause = brz_cause_of_hit(hit);
    Order order = brz_order_at(rigid, &hit->point, cause);
    order.source = hit->source;
    order.normal = hit->direction;
    order.strength = hit->damage;
    order.hit = lasting_hit(*hit);
    if (is_local(rigid)) {
        Context *context = stage_of(rigid)->context;
        uint64_t handle = rigid->handle;
        (void)(def_of(rigid)->use_damage && add_damage(rigid, hit->damage));
        TRY(brz_hit_locally(rigid, hit));
        if (!brz_handle_find(context, &brz_rigid_kind, handle)) {
            return BRZ_OK;
        }
    } else if (hit->kind == HIT_BLADE && def_of(rigid)->slice_by_blade) {
        return cut(rigid, hit, &order);
    } else if (def_of(rigid)->use_damage && hit->damage > 0) {
        bool demolished;
        TRY(brz_damage_rigid(rigid, hit->damage, &order, &demolished));
        if (demolished) {
            return BRZ_OK;
        }
    }
    bool wakes = rigid->simulation == BRZ_SIMULATION_SLEEPING && hit->kind != HIT_ACTIVATOR;
    if ((hit->activates || wakes) && brz_can_activate_rigid(rigid, cause)) {
        TRY(brz_activate_rigid(rigid, cause));
        if (hit->kind == HIT_ACTIVATOR) {
            brz_set_rigid_velocity(rigid, hit->velocity);
        }
    }
    return BRZ_OK;
}
