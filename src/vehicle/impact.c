/* Turns contacts and hits into blows. An impact opens with the first contact that is fast enough,
 * gathers the impulses of all that belong to the same crash, and ends once nothing approaches. */
#include "rigid/embody.h"
#include "vehicle/vehicle.h"

#include <float.h>

/* m/s; resting and sliding contacts approach more slowly. */
#define APPROACHING 0.5
/* s; the longest that one impact lasts. */
#define LONGEST_TIME 0.5

/* Bullet's groups for bodies that were given none. */
enum { DYNAMIC_GROUP = 1, STATIC_GROUP = 2 };

static bool does_damage(const Vehicle *vehicle, const BodyState *other) {
    uint32_t group = other->layer.group;
    if (group == 0) {
        group = other->motion == MOTION_DYNAMIC ? DYNAMIC_GROUP : STATIC_GROUP;
    }
    return !vehicle->damage.mask || (group & vehicle->damage.mask);
}

uint64_t brz_family_of_vehicle_body(Body *body) {
    Vehicle *vehicle = brz_vehicle_of_body(body);
    return vehicle && brz_check_chassis(vehicle) ? vehicle->chassis_handle.bits : body->handle;
}

static Impact *find_impact(Vehicle *vehicle, const Contact *contact, Vec3 normal) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    BodyState other = brz_read_body(vehicle_physics(vehicle), contact->other);
    if (!does_damage(vehicle, &other)) {
        return NULL;
    }
    Opponent opponent = brz_size_up(vehicle->stage, contact);
    opponent.normal = normal;
    for (uint32_t i = 0; i < vehicle->impact_count; i++) {
        if (brz_is_same_opponent(&vehicle->impacts[i].opponent, &opponent)) {
            return &vehicle->impacts[i];
        }
    }
    if (contact->speed < damage->min_speed) {
        return NULL;
    }
    /* With no room left, the weakest so far gives way: a hail of debris must not hide a wall. */
    Impact *impact = &vehicle->impacts[0];
    if (vehicle->impact_count < MAX_IMPACTS) {
        impact += vehicle->impact_count++;
    } else {
        for (uint32_t i = 1; i < MAX_IMPACTS; i++) {
            impact = vehicle->impacts[i].weight < impact->weight ? &vehicle->impacts[i] : impact;
        }
    }
    Vehicle *rival = brz_vehicle_of_body(contact->other);
    double mass = rival && brz_check_chassis(rival) ? brz_mass_of_vehicle(rival) : other.mass;
    double ratio = larger(mass / damage->reference_mass, damage->min_mass_factor);
    *impact = (Impact){.other = {contact->other->handle},
                       .opponent = opponent,
                       .speed = contact->speed,
                       .mass_factor = mass > 0 ? ratio : 1};
    return impact;
}

static void add_share(PartShares *shares, const Part *part, double amount) {
    for (uint32_t i = 0; i < shares->count; i++) {
        if (shares->items[i].part == part->handle) {
            shares->items[i].amount += amount;
            return;
        }
    }
    if (shares->count < MAX_SHARES) {
        shares->items[shares->count++] = (PartShare){part->handle, amount};
    }
}

/* From the world, as it was when the contact was found, to the chassis's frame. */
static Pose frame_of_contact(const Vehicle *vehicle, const Part *part, const Contact *contact) {
    Pose to_body = pose_inverse(contact->pose);
    if (!part) {
        return to_body;
    }
    if (part_is_welded(part)) {
        return pose_mul(part->home, to_body);
    }
    Physics *physics = vehicle_physics(vehicle);
    Pose on_chassis = pose_mul(pose_inverse(brz_read_body_pose(physics, vehicle->chassis)),
                               brz_read_body_pose(physics, part->body));
    return pose_mul(on_chassis, to_body);
}

void brz_note_contact(Vehicle *vehicle, Part *part, const Contact *contact) {
    if (!vehicle->damage.use_damage ||
        (vehicle->impact_count == 0 && contact->speed < vehicle->damage.min_speed)) {
        return;
    }
    Pose frame = frame_of_contact(vehicle, part, contact);
    Impact *impact = find_impact(vehicle, contact, quat_rotate(frame.rotation, contact->normal));
    if (!impact) {
        return;
    }
    impact->substep.impulse =
        v3_add(impact->substep.impulse, quat_rotate(frame.rotation, contact->impulse));
    if (contact->speed < smaller(APPROACHING, vehicle->damage.min_speed)) {
        return;
    }
    double weight = v3_length(contact->impulse);
    impact->point_sum = v3_add_scaled(impact->point_sum, pose_apply(frame, contact->point), weight);
    impact->weight += weight;
    impact->substep.deepest = impact->substep.weight > 0
                                  ? larger(impact->substep.deepest, contact->depth)
                                  : contact->depth;
    impact->substep.weight += larger(weight, DBL_MIN);
    impact->substep.depth_sum += weight * contact->depth;
    impact->speed = larger(impact->speed, contact->speed);
    impact->restitution = larger(impact->restitution, contact->restitution);
    impact->quiet = 0;
    impact->reaches_chassis |= !part || part_is_welded(part);
    if (part) {
        add_share(&impact->shares, part, weight);
    }
}

/* In a long substep a wall passes right through a bumper, and the chassis behind it takes the
 * impulse. It would have come through whatever is deepest in, so that is where it counts. */
static void finish_substep(Impact *impact) {
    /* Wedged parts push both ways, so a substep's contacts count all together or not at all. */
    if (impact->substep.weight > 0) {
        impact->impulse = v3_add(impact->impulse, impact->substep.impulse);
    }
    double behind = impact->substep.deepest * impact->substep.weight - impact->substep.depth_sum;
    impact->point_sum = v3_add_scaled(impact->point_sum, impact->opponent.normal, -behind);
    memset(&impact->substep, 0, sizeof impact->substep);
}

static Blow blow_of_impact(const Vehicle *vehicle, const Impact *impact) {
    double mass = brz_mass_of_vehicle(vehicle);
    double factor = vehicle->damage.strength_factor * impact->mass_factor;
    /* The solver also pushes overlapping bodies apart, the harder the shorter its substeps. That is
     * no share of the crash. */
    double along = v3_dot(impact->impulse, impact->opponent.normal);
    double excess = larger(along - (1 + impact->restitution) * impact->speed * mass, 0);
    Vec3 impulse = v3_add_scaled(impact->impulse, impact->opponent.normal, mass > 0 ? -excess : 0);
    Blow blow = {.point = v3_scale(impact->point_sum, 1 / impact->weight),
                 .direction = v3_normalize(impulse),
                 .strength = mass > 0 ? factor * v3_length(impulse) / mass : 0,
                 .speed = impact->speed,
                 .shares = impact->shares,
                 .cause = BRZ_CAUSE_COLLISION,
                 .other = impact->other};
    for (uint32_t i = 0; i < blow.shares.count; i++) {
        PartShare *share = &blow.shares.items[i];
        const Part *part = brz_handle_find(vehicle_context(vehicle), &brz_part_kind, share->part);
        share->amount = part ? factor * share->amount / part->def.mass : 0;
    }
    return blow;
}

/* An open door that meets a post is torn off at once, and does not drag the car round first. */
static bool tears_a_part_off(const Vehicle *vehicle, const Impact *impact) {
    if (impact->reaches_chassis || impact->weight <= 0) {
        return false;
    }
    Blow blow = blow_of_impact(vehicle, impact);
    for (uint32_t i = 0; i < blow.shares.count; i++) {
        PartShare share = blow.shares.items[i];
        const Part *part = brz_handle_find(vehicle_context(vehicle), &brz_part_kind, share.part);
        if (part &&
            brz_harm_to_part(part, share.amount) >= part->strength - part->def.detach_point) {
            return true;
        }
    }
    return false;
}

static brz_status flush_blast(Vehicle *vehicle) {
    if (!vehicle->has_blast) {
        return BRZ_OK;
    }
    vehicle->has_blast = false;
    return brz_apply_blow(vehicle, vehicle->blast);
}

brz_status brz_close_impacts(Vehicle *vehicle, double time_step) {
    TRY(flush_blast(vehicle));
    for (uint32_t i = 0; i < vehicle->impact_count;) {
        Impact *open = &vehicle->impacts[i];
        finish_substep(open);
        bool has_ended = has_fallen_quiet(open->quiet, time_step);
        if (!has_ended && open->age < LONGEST_TIME && !tears_a_part_off(vehicle, open)) {
            open->age += time_step;
            open->quiet += time_step;
            i++;
            continue;
        }
        Impact impact = *open;
        memmove(open, open + 1, (--vehicle->impact_count - i) * sizeof *open);
        if (impact.weight > 0) {
            TRY(brz_apply_blow(vehicle, blow_of_impact(vehicle, &impact)));
        }
    }
    return BRZ_OK;
}

static double strength_of_hit(const Vehicle *vehicle, const Hit *hit, double mass) {
    const brz_vehicle_damage_def *damage = &vehicle->damage;
    return damage->hit_factor * hit->damage +
           (mass > 0 ? damage->strength_factor * hit->impulse / mass : 0);
}

/* One round, bomb or stroke reaches the chassis and the parts in turn, each of them once. */
static bool is_same_blast(const Vehicle *vehicle, const Part *part, const Hit *hit) {
    if (!vehicle->has_blast || vehicle->blast.source != hit->source ||
        (hit->kind != HIT_BLADE && v3_distance(vehicle->blast_origin, hit->origin) > 0)) {
        return false;
    }
    for (uint32_t i = 0; part && i < vehicle->blast.shares.count; i++) {
        if (vehicle->blast.shares.items[i].part == part->handle) {
            return false;
        }
    }
    return part || !vehicle->blast_has_chassis;
}

brz_status brz_note_hit(Vehicle *vehicle, Part *part, const Hit *hit) {
    if (!vehicle->damage.use_damage || hit->kind == HIT_ACTIVATOR) {
        return BRZ_OK;
    }
    Pose chassis = brz_read_body_pose(vehicle_physics(vehicle), vehicle->chassis);
    Blow blow = {.point = pose_unapply(chassis, hit->point),
                 .direction = v3_normalize(quat_unrotate(chassis.rotation, hit->direction)),
                 .strength = strength_of_hit(vehicle, hit, brz_mass_of_vehicle(vehicle)),
                 .cause = brz_cause_of_hit(hit),
                 .source = hit->source};
    if (is_same_blast(vehicle, part, hit)) {
        blow.shares = vehicle->blast.shares;
        blow = blow.strength > vehicle->blast.strength ? blow : vehicle->blast;
    } else {
        TRY(flush_blast(vehicle));
        vehicle->blast_has_chassis = false;
    }
    if (part) {
        add_share(&blow.shares, part, strength_of_hit(vehicle, hit, part->def.mass));
    }
    vehicle->blast = blow;
    vehicle->blast_origin = hit->origin;
    vehicle->has_blast = true;
    vehicle->blast_has_chassis |= !part;
    return BRZ_OK;
}
