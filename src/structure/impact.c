/* What collisions, guns, bombs and blades do to the shards in a compound. */
#include "impact/blast.h"
#include "impact/impacts.h"
#include "physics/material.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/judge.h"
#include "structure/backlog.h"
#include "structure/loading.h"

static Shard *shard_at(const Body *body, uint32_t tag) {
    const Carrier *carrier = body->owner;
    Structure *structure = carrier->structure;
    bool is_aboard =
        tag < structure->shards.count && structure->shards.items[tag].carrier == carrier;
    return is_aboard ? &structure->shards.items[tag] : NULL;
}

static uint64_t subject(const Body *body, uint32_t tag) {
    const Shard *shard = shard_at(body, tag);
    return shard ? shard->rigid->handle : 0;
}

static uint64_t family(Body *body) {
    const Structure *structure = ((Carrier *)body->owner)->structure;
    return structure->root.bits != 0 ? structure->root.bits : structure->handle;
}

static bool gives_way(const Shard *shard) {
    return brz_can_activate_rigid(shard->rigid, BRZ_CAUSE_OFFSET) ||
           brz_can_activate_rigid(shard->rigid, BRZ_CAUSE_VELOCITY);
}

static bool judge_standing(const Contact *contact) {
    const Shard *shard = shard_at(contact->body, contact->tag);
    return shard && (brz_judge_rigid(shard->rigid, contact) ||
                     brz_is_held_up(shard->rigid, contact) || gives_way(shard));
}

static brz_status give_way(void *structure, Command *command) {
    return brz_unstow_shard(structure, command->indices[0], BRZ_SIMULATION_INACTIVE);
}

/* A shard that cannot be fractured now comes out whole, or one brick would stop a truck. */
static brz_status yield_standing(const Contact *contact, Yield *yield) {
    Structure *structure = ((Carrier *)contact->body->owner)->structure;
    Stage *stage = structure->stage;
    const Shard *shard = shard_at(contact->body, contact->tag);
    if (!shard) {
        return BRZ_OK;
    }
    Rigid *rigid = shard->rigid;
    TRY(brz_yield_rigid(rigid, contact, yield));
    if (!shard->carrier) {
        return BRZ_OK;
    }
    if (brz_is_held_up(rigid, contact)) {
        TRY(brz_activate_rigid(rigid, BRZ_CAUSE_COLLISION));
        yield->energy = brz_energy_to_break(stage, rigid->settings->material,
                                            def_of_shard(shard)->solidity, rigid->volume);
    } else if (gives_way(shard)) {
        Command command =
            command_on_shards(structure, COMMAND_GIVING_WAY, BRZ_CAUSE_COLLISION, &contact->tag, 1);
        TRY(brz_issue_command(stage, command, give_way, structure));
        brz_tidy_carriers(structure, false);
    }
    return brz_add_to_yield(stage, yield, &rigid->body, rigid->body != NULL);
}

/* The shard whose def the cluster goes by. */
static Rigid *leader_of(const Body *body, const Shard *struck) {
    const Shard *first = shard_at(body, ((Carrier *)body->owner)->first_shard);
    return (first ? first : struck)->rigid;
}

/* The struck shard takes a collision's damage, and the cluster's is that of all its shards. */
static bool is_worn_out(const Contact *contact, const Shard *struck, Rigid *leader) {
    const Carrier *carrier = contact->body->owner;
    const Structure *structure = carrier->structure;
    const brz_rigid_def *def = def_of(leader);
    if (!def->collect_damage || !brz_begins_impact(leader, contact)) {
        return false;
    }
    struck->rigid->damage =
        (float)smaller(struck->rigid->damage + contact->speed * def->damage_multiplier, HUGE_VALUE);
    double damage = 0;
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        damage += shard->carrier == carrier ? shard->rigid->damage : 0;
    }
    return damage >= def->max_damage;
}

static bool judge_cluster(const Contact *contact) {
    const Carrier *carrier = contact->body->owner;
    Structure *structure = carrier->structure;
    const Stage *stage = structure->stage;
    const Shard *struck = shard_at(contact->body, contact->tag);
    if (!struck) {
        return false;
    }
    Rigid *leader = leader_of(contact->body, struck);
    const brz_rigid_def *def = def_of(leader);
    const Material *material = leader->settings->material;
    bool has_worn_out = is_worn_out(contact, struck, leader);
    if (!carrier->is_demolishable || stage->time - carrier->born < def->safe_time - 1e-6 ||
        carrier->size < def->min_size) {
        return false;
    }
    bool breaks = brz_contact_breaks(stage, contact, material, def->solidity, carrier->volume);
    if (!(breaks || has_worn_out) ||
        (def->only_when_visible &&
         !brz_is_seen(stage, contact->pose.position, carrier->size / 2))) {
        return false;
    }
    Strike strike = {.contact = *contact,
                     .carrier = {contact->body->handle},
                     .other = {contact->other->handle},
                     .cause = breaks ? BRZ_CAUSE_COLLISION : BRZ_CAUSE_DAMAGE,
                     .energy =
                         brz_energy_to_break(stage, material, def->solidity, carrier->volume)};
    strike.energy = breaks ? strike.energy : smaller(strike.energy, energy_of(contact) / 2);
    return ARRAY_PUSH(context_of_structure(structure), &structure->strikes, strike);
}

static brz_event event_of_strike(const Structure *structure, const Strike *strike, Pose pose) {
    const Contact *contact = &strike->contact;
    const Body *other = brz_find_body(structure->stage->physics, strike->other);
    brz_event event = event_of_structure(structure, BRZ_EVENT_DEMOLITION, strike->cause);
    event.other = strike->other;
    event.other_native = other ? other->native : NULL;
    event.point = pose_apply(pose, pose_unapply(contact->pose, contact->point));
    event.normal = contact->normal;
    event.speed = (float)contact->speed;
    event.strength = (float)energy_of(contact);
    return event;
}

/* It crumbles at all its strikes at once, since what is left of it is too young to break again. */
static brz_status yield_cluster(const Contact *contact, Yield *yield) {
    Body *body = contact->body;
    Structure *structure = ((Carrier *)body->owner)->structure;
    Stage *stage = structure->stage;
    BodyState then = brz_rewind_to_impact(stage, contact);
    brz_place_body(stage->physics, body, then.pose);
    brz_set_body_velocity(stage->physics, body, then.velocity);
    for (uint32_t i = 0; i < structure->strikes.count; i++) {
        Strike *strike = &structure->strikes.items[i];
        if (strike->carrier.bits == body->handle && shard_at(body, strike->contact.tag)) {
            strike->carrier.bits = 0;
            yield->energy = strike->energy;
            TRY(brz_split_islands(stage->context, &structure->graph));
            TRY(brz_crumble(structure, strike->contact.tag,
                            event_of_strike(structure, strike, then.pose)));
        }
    }
    TRY(brz_settle_structure(structure));
    return brz_add_to_yield(stage, yield, structure->made.items, structure->made.count);
}

/* For a wheel's ray, which does not always know the part that it met. */
static uint32_t find_tag(Structure *structure, const Body *body, Vec3 point) {
    FoundList *found = &structure->owner->found;
    Probe probe = {.kind = SHAPE_SPHERE, .size = {0.02, 0.02, 0.02}, .pose = pose_at(point)};
    brz_warn_of_structure(structure, brz_probe(structure->stage->physics, &probe, found));
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->items[i].body == body) {
            return found->items[i].tag;
        }
    }
    return NO_INDEX;
}

static void pressed(Body *body, Body *other, uint32_t tag, Vec3 point, Vec3 impulse) {
    Structure *structure = ((Carrier *)body->owner)->structure;

    tag = tag == NO_INDEX ? find_tag(structure, body, point) : tag;
    Carrier *carrier = body->owner;
    if (!shard_at(body, tag)) {
        return;
    }
    if (carrier->is_cluster) {
        brz_press_cluster(carrier, other, point, impulse);
    }
    brz_burden_shard(structure, tag, (brz_body){carrier->is_cluster ? 0 : other->handle}, point,
                     impulse);
}

/* A bomb's hit holds for the nearest point of the compound, and falls off from there. */
static Hit hit_on_shard(const Hit *hit, const Rigid *rigid) {
    Hit own = *hit;
    if (hit->kind == HIT_BOMB) {
        Pose pose = brz_pose_of_rigid(rigid);
        own.point = pose_apply(
            pose, box_nearest(brz_bounds_of_rigid(rigid), pose_unapply(pose, hit->origin)));
        double here =
            brz_fall_off(hit->falloff, v3_distance(own.point, hit->origin), 0, hit->radius);
        double there =
            brz_fall_off(hit->falloff, v3_distance(hit->point, hit->origin), 0, hit->radius);
        double share = here < there ? here / there : 1;
        own.damage *= share;
        own.impulse *= share;
        own.direction = v3_normalize(v3_sub(own.point, hit->origin));
    }
    own.impulse /= hit->tag_count;
    return own;
}

static bool knocks_loose(const Hit *hit, const Shard *shard) {
    const brz_rigid_def *def = def_of_shard(shard);
    if (hit->kind == HIT_ACTIVATOR) {
        return def->activate_by_activator;
    }
    if (!shard->carrier->is_demolishable) {
        return false;
    }
    if (hit->kind == HIT_BLADE && def->slice_by_blade) {
        return true;
    }
    return def->use_damage ? shard->rigid->damage >= def->max_damage : hit->activates;
}

brz_status brz_hit_shard(Structure *structure, uint32_t index, const Hit *hit) {
    const Shard *shard = &structure->shards.items[index];
    Hit own = hit_on_shard(hit, shard->rigid);
    TRY(brz_hit_rigid(shard->rigid, &own));
    if (shard->phase == BRZ_SHARD_STANDING) {
        brz_burden_shard(structure, index, (brz_body){0}, own.point,
                         v3_scale(own.direction, own.impulse));
    } else if (shard->phase == BRZ_SHARD_CLUSTERED && shard->rigid->phase == BRZ_RIGID_WHOLE &&
               knocks_loose(hit, shard)) {
        return brz_loosen_shard(structure, index, brz_cause_of_hit(hit));
    }
    return BRZ_OK;
}

static brz_status hit_compound(Body *body, const Hit *hit) {
    Structure *structure = ((Carrier *)body->owner)->structure;
    brz_status status = BRZ_OK;
    if (structure->wants_set_up) {
        brz_warn_of_structure(structure, brz_set_up_structure(structure));
        structure->wants_set_up = false;
    }
    bool waits;
    TRY(brz_put_off_hit(structure, hit, &waits));
    for (uint32_t i = 0; !waits && i < hit->tag_count && status == BRZ_OK; i++) {
        if (hit->tags[i] < structure->shards.count &&
            structure->shards.items[hit->tags[i]].carrier) {
            status = brz_hit_shard(structure, hit->tags[i], hit);
        }
    }
    brz_tidy_carriers(structure, false);
    return status;
}

static void lost(Body *body) {
    brz_forget_carrier_body(body->owner);
}

static void reweigh(Body *body) {
    const Carrier *carrier = body->owner;
    Graph *graph = &carrier->structure->graph;
    if (shard_at(body, carrier->first_shard)) {
        mark_island_changed(graph, graph->nodes[carrier->first_shard].island);
    }
}

const BodyRole *brz_role_of_carrier(const Structure *structure, bool is_cluster) {
    static const BodyRole standing = {.judge = judge_standing,
                                      .yield = yield_standing,
                                      .family = family,
                                      .subject = subject,
                                      .hit = hit_compound,
                                      .lost = lost};
    static const BodyRole stressed = {.judge = judge_standing,
                                      .yield = yield_standing,
                                      .family = family,
                                      .pressed = pressed,
                                      .subject = subject,
                                      .hit = hit_compound,
                                      .lost = lost};
    static const BodyRole cluster = {.judge = judge_cluster,
                                     .yield = yield_cluster,
                                     .family = family,
                                     .subject = subject,
                                     .hit = hit_compound,
                                     .lost = lost,
                                     .reweigh = reweigh};
    static const BodyRole stressed_cluster = {.judge = judge_cluster,
                                              .yield = yield_cluster,
                                              .family = family,
                                              .pressed = pressed,
                                              .subject = subject,
                                              .hit = hit_compound,
                                              .lost = lost,
                                              .reweigh = reweigh};
    if (is_cluster) {
        return has_full_stress(structure) ? &stressed_cluster : &cluster;
    }
    return structure->def.use_stress ? &stressed : &standing;
}
