/* How a prop is hurt, and what a substep does for the dying and the dead. */
#include "prop/prop.h"

#include "impact/backlog.h"
#include "impact/impacts.h"

/* m/s. Anything slower is resting, sliding or rolling. */
#define LEAST_SPEED 0.5

void brz_mark_prop_busy(Prop *prop) {
    if (!prop->is_busy) {
        prop->is_busy = true;
        ARRAY_APPEND(&prop->props->busy, prop);
    }
}

/* Whether it kills. */
static bool take_damage(Prop *prop, double damage) {
    if (prop->phase != PROP_ALIVE || !(damage > prop->def.threshold)) {
        return false;
    }
    prop->damage += damage;
    return prop->damage > prop->def.health;
}

static void doom(Prop *prop, DeathBlow blow) {
    prop->phase = PROP_DYING;
    prop->blow = blow;
    brz_mark_prop_busy(prop);
}

/* The energy that the kill takes passes from the hitter to the pieces as one impulse, and the
 * hitter flies on with the rest. The ground cannot give way, so it is left to stop the pieces. */
static Vec3 killing_impulse(const Prop *prop, const Contact *contact, double energy) {
    BodyState other = brz_read_body(prop->props->stage->physics, contact->other);
    if (other.motion == MOTION_STATIC) {
        return v3(0, 0, 0);
    }
    double mass = brz_mass_of_prop(prop);
    double reduced = other.mass > 0 ? mass * other.mass / (mass + other.mass) : mass;
    double speed = contact->speed;
    double left = sqrt(larger(speed * speed - 2 * energy / reduced, 0));
    return v3_scale(contact->normal, reduced * (speed - left));
}

static bool judge(const Contact *contact) {
    Prop *prop = contact->body->owner;
    Stage *stage = prop->props->stage;

    if (prop->phase != PROP_ALIVE || contact->other->is_one_way || contact->speed < LEAST_SPEED) {
        return prop->phase == PROP_DYING && prop->blow.cause == BRZ_CAUSE_COLLISION;
    }
    double mass = brz_mass_of_prop(prop);
    double reduced = isfinite(contact->reduced_mass) ? contact->reduced_mass : mass;
    double per_joule = prop->def.collision_multiplier / mass;
    double damage = per_joule * 0.5 * reduced * contact->speed * contact->speed;
    if (!(damage > prop->def.threshold)) {
        return false;
    }
    Knock *knock = &prop->knock;
    double counted = brz_begins_collision(stage, &knock->encounter, contact) ? 0 : knock->damage;
    double health_left = prop->def.health - prop->damage;
    knock->damage = larger(damage, counted);
    prop->damage += larger(damage - counted, 0);
    if (prop->damage <= prop->def.health) {
        return false;
    }
    DeathBlow blow = {.cause = BRZ_CAUSE_COLLISION,
                      .point = contact->point,
                      .impulse = killing_impulse(prop, contact, larger(health_left, 0) / per_joule),
                      .pose = contact->pose,
                      .hitter = contact->other->handle,
                      .velocity = brz_read_body(stage->physics, prop->body).velocity};
    doom(prop, blow);
    return true;
}

static brz_status yield(const Contact *contact, Yield *given) {
    Prop *prop = contact->body->owner;
    Stage *stage = prop->props->stage;
    if (prop->phase != PROP_DYING || prop->blow.cause != BRZ_CAUSE_COLLISION) {
        return BRZ_OK;
    }
    BodyState then = brz_rewind_to_impact(stage, contact);
    prop->blow.pose = then.pose;
    prop->blow.velocity = then.velocity;
    prop->phase = PROP_ALIVE;
    TRY(brz_kill_prop(prop, &prop->blow));
    given->impulse = prop->blow.impulse;
    for (uint32_t i = 0; i < prop->piece_count; i++) {
        Body *body = brz_body_of_piece(prop, &prop->pieces[i]);
        TRY(brz_add_to_yield(stage, given, &body, body && !body->is_one_way));
    }
    return BRZ_OK;
}

static uint64_t family(Body *body) {
    return ((const Prop *)body->owner)->handle;
}

static brz_status kill_or_heal(Prop *prop, const DeathBlow *blow, double damage_before) {
    brz_status status = brz_kill_prop(prop, blow);
    if (status != BRZ_OK) {
        prop->damage = damage_before;
    }
    return status;
}

brz_status brz_damage_prop(Prop *prop, double amount, Vec3 point, Vec3 impulse) {
    double before = prop->damage;
    if (take_damage(prop, amount * prop->def.call_multiplier)) {
        DeathBlow blow = {.cause = BRZ_CAUSE_DAMAGE, .point = point, .impulse = impulse};
        return kill_or_heal(prop, &blow, before);
    }
    if (prop->phase != PROP_DEAD && v3_length(impulse) > 0) {
        brz_push_body(prop->props->stage->physics, prop->body, impulse, point);
    }
    return BRZ_OK;
}

static brz_status hit(Body *body, const Hit *hit) {
    Prop *prop = body->owner;
    DeathBlow blow = {.cause = brz_cause_of_hit(hit), .source = hit->source, .point = hit->point};
    double before = prop->damage;
    bool kills = false;
    switch (hit->kind) {
    case HIT_CALL:
        kills = take_damage(prop, hit->damage * prop->def.call_multiplier);
        break;
    case HIT_BOMB:
        kills = take_damage(prop, hit->damage * prop->def.bomb_multiplier);
        break;
    case HIT_BLADE:
        kills = take_damage(prop, hit->damage * prop->def.blade_multiplier);
        break;
    case HIT_GUN:
        /* It dies once the gun has pushed it, so that all its pieces share that push. */
        if (take_damage(prop, hit->damage * prop->def.gun_multiplier)) {
            bool moves = brz_read_body(prop->props->stage->physics, body).motion == MOTION_DYNAMIC;
            blow.impulse = v3_scale(hit->direction, moves ? 0 : hit->impulse);
            doom(prop, blow);
        }
        break;
    case HIT_ACTIVATOR:
        break;
    }
    return kills ? kill_or_heal(prop, &blow, before) : BRZ_OK;
}

static void reweigh(Body *body) {
    Prop *prop = body->owner;
    Physics *physics = prop->props->stage->physics;
    double mass = brz_mass_of_prop(prop);
    if (mass > 0 && brz_read_body(physics, body).motion == MOTION_DYNAMIC) {
        brz_set_body_motion(physics, body, MOTION_DYNAMIC, mass,
                            moments_of_part(&prop->kit->alive, prop->def.scale, mass));
    }
}

const BodyRole brz_prop_body_role = {
    .judge = judge, .yield = yield, .family = family, .hit = hit, .reweigh = reweigh};
const BodyRole brz_prop_piece_role = {.family = family};

static void explode(Prop *prop) {
    Stage *stage = prop->props->stage;
    const brz_prop_def *def = &prop->def;
    const KitPart *alive = &prop->kit->alive;
    Vec3 centre = v3_scale(pose_apply(alive->pose, alive->mass.centre), def->scale);
    Blast blast = {.source = prop->handle,
                   .seed = mix_seeds(def->seed, prop->visual.id),
                   .origin = pose_apply(prop->death_pose, centre),
                   .inner_radius = def->explosion_inner_radius,
                   .radius = def->explosion_radius,
                   .falloff = FALLOFF_LINEAR,
                   .damage = def->explosion_damage,
                   .impulse = def->explosion_impulse,
                   .max_speed = 30,
                   .mask = UINT32_MAX,
                   .activates = true};
    brz_event event = event_of_prop(prop, BRZ_EVENT_EXPLOSION);
    event.point = blast.origin;
    event.strength = def->explosion_radius;
    prop->is_lit = false;
    brz_emit(stage, event);
    brz_warn(stage, brz_order_blast(stage, &blast), event_of_prop(prop, BRZ_EVENT_WARNING));
}

/* Those that these explosions kill are lit too late for this substep, so a chain moves one link a
 * substep at most, in the order of death, and never recurses. */
void brz_burn_fuses(void *state, double time_step) {
    Props *props = state;
    for (uint32_t i = 0, count = props->busy.count; i < count; i++) {
        Prop *prop = props->busy.items[i];
        prop->fuse -= time_step;
        if (prop->is_lit && prop->fuse < time_step / 2) {
            explode(prop);
        }
    }
}

void brz_bury_props(void *state, double time_step) {
    (void)time_step;
    Props *props = state;
    for (uint32_t i = 0; i < props->busy.count; i++) {
        Prop *prop = props->busy.items[i];
        if (prop->phase == PROP_DYING) {
            prop->phase = PROP_ALIVE;
            brz_warn(props->stage, brz_kill_prop(prop, &prop->blow),
                     event_of_prop(prop, BRZ_EVENT_WARNING));
        }
    }
}

static bool is_held(const void *subject) {
    const PropPiece *piece = subject;
    for (uint32_t i = 0; i < piece->prop->kit->grabs.count; i++) {
        if (piece->prop->grips[i].body == piece->body->handle) {
            return true;
        }
    }
    return false;
}

static uint64_t id_of(const void *piece) {
    return ((const PropPiece *)piece)->visual.id;
}

static brz_status remove_particle(void *piece, Command *command) {
    (void)command;
    brz_remove_piece(((PropPiece *)piece)->prop, piece);
    return BRZ_OK;
}

static brz_status expire(void *subject) {
    PropPiece *piece = subject;
    uint32_t index = (uint32_t)(piece - piece->prop->pieces);
    Command command = {.kind = COMMAND_EXPIRY,
                       .cause = BRZ_CAUSE_AGE,
                       .id = piece->prop->visual.id,
                       .indices = &index,
                       .index_count = 1};
    return brz_issue_command(piece->prop->props->stage, command, remove_particle, piece);
}

const LifeRules brz_particle_life = {0.5, id_of, is_held, expire};

void brz_drop_idle_props(void *state, double time_step) {
    (void)time_step;
    Props *props = state;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < props->busy.count; i++) {
        Prop *prop = props->busy.items[i];
        prop->is_busy = prop->is_lit || prop->phase == PROP_DYING;
        if (prop->is_busy) {
            props->busy.items[kept++] = prop;
        }
    }
    props->busy.count = kept;
}
