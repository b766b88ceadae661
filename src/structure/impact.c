/* What collisions, guns, bombs and blades do to the shards in a compound. */
#include "base/sort.h"
#include "impact/blast.h"
#include "impact/pass_on.h"
#include "physics/material.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/judge.h"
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

static bool note_strike(const Contact *contact) {
    Structure *structure = ((Carrier *)contact->body->owner)->structure;
    Strike strike = {*contact, {contact->body->handle}, {contact->other->handle}};
    return ARRAY_PUSH(context_of_structure(structure), &structure->strikes, strike);
}

static bool gives_way(const Shard *shard) {
    return brz_can_activate_rigid(shard->rigid, BRZ_CAUSE_OFFSET) ||
           brz_can_activate_rigid(shard->rigid, BRZ_CAUSE_VELOCITY);
}

static bool judge_standing(const Contact *contact) {
    const Shard *shard = shard_at(contact->body, contact->tag);
    return shard &&
           (brz_judge_rigid(shard->rigid, contact) || (gives_way(shard) && note_strike(contact)));
}

static bool judge_cluster(const Contact *contact) {
    const Carrier *carrier = contact->body->owner;
    const Stage *stage = carrier->structure->stage;
    const Shard *struck = shard_at(contact->body, contact->tag);
    if (!struck || !carrier->is_demolishable) {
        return false;
    }
    const Shard *first = shard_at(contact->body, carrier->first_shard);
    const RigidSettings *settings = (first ? first : struck)->rigid->settings;
    const brz_rigid_def *def = &settings->def;
    return stage->time - carrier->born >= def->safe_time - 1e-6 && carrier->size >= def->min_size &&
           brz_contact_breaks(stage, contact, settings->material, def->solidity, carrier->volume) &&
           (!def->only_when_visible ||
            brz_is_seen(stage, contact->pose.position, carrier->size / 2)) &&
           note_strike(contact);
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

static brz_status hit_shard(Structure *structure, uint32_t index, const Hit *hit) {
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
    for (uint32_t i = 0; i < hit->tag_count && status == BRZ_OK; i++) {
        if (hit->tags[i] < structure->shards.count &&
            structure->shards.items[hit->tags[i]].carrier) {
            status = hit_shard(structure, hit->tags[i], hit);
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
    static const BodyRole standing = {
        .judge = judge_standing, .subject = subject, .hit = hit_compound, .lost = lost};
    static const BodyRole stressed = {.judge = judge_standing,
                                      .pressed = pressed,
                                      .subject = subject,
                                      .hit = hit_compound,
                                      .lost = lost};
    static const BodyRole cluster = {.judge = judge_cluster,
                                     .subject = subject,
                                     .hit = hit_compound,
                                     .lost = lost,
                                     .reweigh = reweigh};
    static const BodyRole stressed_cluster = {.judge = judge_cluster,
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

typedef struct Passing {
    Structure *structure;
    Contact contact;
    double energy;
} Passing;

/* Some of the bodies may be old ones of the host's, and they are wanted oldest first. */
static brz_status pass_on(Arena *arena, void *data) {
    const Passing *passing = data;
    const Structure *structure = passing->structure;
    uint32_t count = structure->made.count;
    Keyed *order = SCRATCH(arena, Keyed, count);
    Body **bodies = SCRATCH(arena, Body *, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (Keyed){structure->made.items[i]->id, i};
    }
    brz_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = structure->made.items[order[i].item];
    }
    return brz_pass_on_impact(structure->stage, &passing->contact, passing->energy, bodies, count);
}

/* Lets the hitter, if it is still there, spend `energy` on the bodies that were just made. */
static brz_status pass_on_strike(Structure *structure, const Strike *strike, double energy) {
    Passing passing = {structure, strike->contact, energy};
    passing.contact.other = brz_find_body(structure->stage->physics, strike->other);
    if (!passing.contact.other || structure->made.count == 0) {
        return BRZ_OK;
    }
    return brz_arena_run(&context_of_structure(structure)->scratch, pass_on, &passing);
}

static brz_status give_way(void *structure, Command *command) {
    return brz_unstow_shard(structure, command->indices[0], BRZ_SIMULATION_INACTIVE);
}

static brz_status let_give_way(Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (!shard->carrier || shard->carrier->is_cluster || !gives_way(shard)) {
        return BRZ_OK;
    }
    if (!ARRAY_RESERVE(context_of_structure(structure), &structure->made, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    Command command =
        command_on_shards(structure, COMMAND_GIVING_WAY, BRZ_CAUSE_COLLISION, &index, 1);
    TRY(brz_issue_command(structure->stage, command, give_way, structure));
    ARRAY_APPEND(&structure->made, shard->rigid->body);

    return BRZ_OK;
}

/* The contact names one shard, but all that lie in the hitter's way have been struck. */
static brz_status strike_standing(Structure *structure, const Strike *strike) {
    Physics *physics = structure->stage->physics;
    FoundList *found = &structure->owner->found;
    Body *hitter = brz_find_body(physics, strike->other);
    found->count = structure->made.count = 0;
    if (hitter && !hitter->is_leaving) {
        Vec3 velocity = brz_read_body(physics, hitter).velocity.linear;
        Probe probe = {.body = hitter,
                       .pose = strike->contact.other_pose,
                       .motion = v3_scale(velocity, structure->stage->time_step)};
        TRY(brz_probe(physics, &probe, found));
    }
    brz_status status = let_give_way(structure, strike->contact.tag);
    for (uint32_t i = 0; i < found->count && status == BRZ_OK; i++) {
        if (found->items[i].body->handle == strike->carrier.bits) {
            status = let_give_way(structure, found->items[i].tag);
        }
    }
    brz_tidy_carriers(structure, false);
    TRY(status);
    return pass_on_strike(structure, strike, 0);
}

/* The cluster has passed into what it hit for a substep, and takes that back. */
static void rewind_to_impact(Stage *stage, Body *body, const Contact *contact) {
    BodyState state = brz_read_body(stage->physics, body);
    double before =
        contact->speed > 0 ? clamp(contact->depth / contact->speed, 0, stage->time_step) : 0;
    Pose pose = contact->pose;
    pose.position = v3_add_scaled(pose.position, state.velocity.linear, -before);
    if (state.has_gravity) {
        state.velocity.linear = v3_add_scaled(state.velocity.linear, brz_gravity(stage->physics),
                                              -stage->time_step - before);
    }
    brz_place_body(stage->physics, body, pose);
    brz_set_body_velocity(stage->physics, body, state.velocity);
}

static brz_event event_of_strike(const Structure *structure, const Strike *strike, Pose pose) {
    const Contact *contact = &strike->contact;
    const Body *other = brz_find_body(structure->stage->physics, strike->other);
    brz_event event = event_of_structure(structure, BRZ_EVENT_DEMOLITION, BRZ_CAUSE_COLLISION);
    event.other = strike->other;
    event.other_native = other ? other->native : NULL;
    event.point = pose_apply(pose, pose_unapply(contact->pose, contact->point));
    event.normal = contact->normal;
    event.speed = (float)contact->speed;
    event.strength = (float)(0.5 * contact->reduced_mass * contact->speed * contact->speed);
    return event;
}

/* `strikes` are all those on one cluster. */
static brz_status strike_cluster(Structure *structure, Body *body, const Strike *strikes,
                                 uint32_t count) {
    Stage *stage = structure->stage;
    const Carrier *carrier = body->owner;
    rewind_to_impact(stage, body, &strikes[0].contact);
    Pose pose = brz_read_body_pose(stage->physics, body);
    double energy = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Shard *struck = shard_at(body, strikes[i].contact.tag);
        if (!struck) {
            continue;
        }
        const Shard *first = shard_at(body, carrier->first_shard);
        const RigidSettings *settings = (first ? first : struck)->rigid->settings;
        energy =
            brz_energy_to_break(stage, settings->material, settings->def.solidity, carrier->volume);
        TRY(brz_split_islands(stage->context, &structure->graph));
        TRY(brz_crumble(structure, strikes[i].contact.tag,
                        event_of_strike(structure, &strikes[i], pose)));
    }
    TRY(brz_settle_structure(structure));
    for (uint32_t i = 0; i < count; i++) {
        TRY(pass_on_strike(structure, &strikes[i], energy));
    }
    return BRZ_OK;
}

/* Brings the later strikes on the same compound up behind strikes[0], and counts them all. */
static uint32_t gather_strikes(Strike *strikes, uint32_t count) {
    uint32_t gathered = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (strikes[i].carrier.bits == strikes[0].carrier.bits) {
            Strike moved = strikes[gathered];
            strikes[gathered++] = strikes[i];
            strikes[i] = moved;
        }
    }
    return gathered;
}

void brz_resolve_strikes(Structure *structure) {
    for (uint32_t at = 0, count = 0; at < structure->strikes.count; at += count) {
        Strike *strike = &structure->strikes.items[at];
        Body *body = brz_find_body(structure->stage->physics, strike->carrier);
        count = 1;
        if (!body || body->is_leaving) {
            continue;
        }
        if (((Carrier *)body->owner)->is_cluster) {
            count = gather_strikes(strike, structure->strikes.count - at);
            brz_warn_of_structure(structure, strike_cluster(structure, body, strike, count));
        } else {
            brz_warn_of_structure(structure, strike_standing(structure, strike));
        }
    }
    structure->strikes.count = 0;
}
