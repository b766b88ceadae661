#include "trigger/gun.h"

#include "impact/blast.h"
#include "impact/hit.h"

static const brz_gun_def defaults = {.range = 100,
                                     .impulse = 20,
                                     .max_speed = 30,
                                     .damage = 100,
                                     .radius = 0.1F,
                                     .rounds = 1,
                                     .interval = 0.1F,
                                     .activates = 1};
static const DefField fields[] = {
    FIELD_ANY(brz_gun_def, key, UINT64),
    FIELD_ANY(brz_gun_def, seed, UINT64),
    FIELD(brz_gun_def, range, FLOAT, TINY, HUGE_VALUE),
    FIELD(brz_gun_def, impulse, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_gun_def, max_speed, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_gun_def, damage, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_gun_def, radius, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_gun_def, spread, FLOAT, 0, 1),
    FIELD(brz_gun_def, rounds, UINT, 1, 10000),
    FIELD(brz_gun_def, interval, FLOAT, 0, HUGE_VALUE),
    FIELD_ANY(brz_gun_def, mask, BITS),
    FIELD_ANY(brz_gun_def, activates, BOOL),
};
const DefType brz_gun_def_type = DEF_TYPE(brz_gun_def, defaults, fields);
const HandleKind brz_gun_kind = {"gun", NULL};

/* Things that one round may go through. */
enum { MOST_PIERCED = 32 };

typedef struct Round {
    Tools *guns;
    const Gun *gun;
    Ray ray;
    Vec3 direction;
    Found struck;
    brz_body struck_body;
    double share; /* of its damage and its impulse that it has left */
    Piercing piercing;
} Round;

static bool is_a_target(void *user, Body *body) {
    return body->handle != ((const Gun *)user)->def.ignored.bits && !is_flying_out(body);
}

/* Lists the parts within the radius, with `first` among them even if the radius is 0. */
static brz_status find_near(const Round *round, const Found *first) {
    Stage *stage = round->guns->stage;
    FoundList *found = &round->guns->found;
    double radius = round->gun->def.radius;
    found->count = 0;
    if (radius > 0) {
        Probe probe = {.kind = SHAPE_SPHERE,
                       .size = {radius, radius, radius},
                       .pose = pose_at(round->struck.point),
                       .layer = round->ray.layer};
        TRY(brz_probe(stage->physics, &probe, found));
    }
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->items[i].body == first->body) {
            return BRZ_OK;
        }
    }
    return !first->body || ARRAY_PUSH(stage->context, found, *first) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static double strength_on(const Round *round, Body *body) {
    Vec3 point = round->struck.point;
    if (!is_a_target(round->ray.user, body)) {
        return 0;
    }
    if (body->handle == round->struck_body.bits) {
        return 1;
    }
    Box bounds = brz_body_bounds(round->guns->stage->physics, body);
    double distance = v3_distance(point, box_nearest(bounds, point));
    return round->gun->def.radius > 0
               ? brz_fall_off(FALLOFF_LINEAR, distance, 0, round->gun->def.radius)
               : 0;
}

static brz_status deal_damage(Arena *arena, Round *round) {
    Stage *stage = round->guns->stage;
    const brz_gun_def *def = &round->gun->def;
    TRY(find_near(round, &round->struck));
    Reached *reached;
    uint32_t count = brz_group_found(arena, &round->guns->found, &reached);
    for (uint32_t i = 0; i < count; i++) {
        Body *body = brz_find_body(stage->physics, reached[i].body);
        double strength = body ? round->share * strength_on(round, body) : 0;
        Hit hit = {.kind = HIT_GUN,
                   .source = round->gun->tool.handle,
                   .point = round->struck.point,
                   .direction = round->direction,
                   .damage = def->damage * strength,
                   .impulse = def->impulse * strength,
                   .origin = round->struck.point,
                   .radius = def->radius,
                   .falloff = FALLOFF_LINEAR,
                   .piercing =
                       reached[i].body.bits == round->struck_body.bits ? &round->piercing : NULL,
                   .activates = def->activates,
                   .velocity.linear = {def->max_speed, 0, 0}};
        if (strength > 0) {
            brz_deliver_hit(stage, &reached[i], hit);
        }
    }
    return BRZ_OK;
}

/* Shares the impulse among what is dynamic about the point now, which may be new pieces. */
static brz_status push(Arena *arena, Round *round) {
    Physics *physics = round->guns->stage->physics;
    const brz_gun_def *def = &round->gun->def;
    Found first;
    round->ray.to = v3_add_scaled(round->struck.point, round->direction, 0.02);
    TRY(brz_cast_ray(physics, &round->ray, &first));
    TRY(find_near(round, &first));
    round->struck_body.bits = first.body ? first.body->handle : 0;
    Reached *reached;
    uint32_t count = brz_group_found(arena, &round->guns->found, &reached);
    double *shares = SCRATCH(arena, double, count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        Body *body = reached[i].parts->body;
        shares[i] = brz_read_body(physics, body).mass > 0 ? strength_on(round, body) : 0;
        total += shares[i];
    }
    for (uint32_t i = 0; i < count && total > 0; i++) {
        Body *body = reached[i].parts->body;
        Vec3 point = box_nearest(brz_body_bounds(physics, body), round->struck.point);
        Vec3 impulse =
            v3_scale(round->direction, round->share * def->impulse * shares[i] / larger(total, 1));
        brz_push_gently(physics, body, impulse, point, def->max_speed);
    }
    return BRZ_OK;
}

static brz_status strike(Arena *arena, void *data) {
    Round *round = data;
    TRY(deal_damage(arena, round));
    return round->piercing.is_taken ? BRZ_OK : push(arena, round);
}

static Vec3 stray(Gun *gun) {
    if (gun->def.spread == 0) {
        return gun->direction;
    }
    Vec3 sideways = v3_normalize(v3_cross(random_direction(&gun->random), gun->direction));
    double offset = gun->def.spread * sqrt(random_unit(&gun->random));
    return v3_normalize(v3_add_scaled(gun->direction, sideways, offset));
}

/* To the next thing on its line. */
static brz_status fly_on(Round *round, brz_shot *shot) {
    Stage *stage = round->guns->stage;
    const Gun *gun = round->gun;
    TRY(brz_cast_ray(stage->physics, &round->ray, &round->struck));
    const Body *body = round->struck.body;
    *shot = (brz_shot){.point = round->ray.to};
    if (body) {
        *shot = (brz_shot){.body = {body->handle},
                           .rigid = {brz_rigid_at(body, round->struck.tag)},
                           .point = round->struck.point,
                           .normal = round->struck.normal,
                           .has_hit = true};
    }
    if (!body && round->share < 1) {
        return BRZ_OK;
    }
    brz_emit(stage, (brz_event){.kind = BRZ_EVENT_SHOT,
                                .cause = BRZ_CAUSE_GUN,
                                .id = gun->tool.id,
                                .user_data = gun->def.user_data,
                                .rigid = shot->rigid,
                                .source = gun->tool.handle,
                                .other = shot->body,
                                .other_native = body ? body->native : NULL,
                                .point = shot->point,
                                .normal = shot->normal,
                                .index = shot->has_hit});
    if (!body) {
        return BRZ_OK;
    }
    round->struck_body = shot->body;
    brz_begin_batch(stage->physics);
    brz_status status = brz_arena_run(&stage->context->scratch, strike, round);
    brz_end_batch(stage->physics);
    return status;
}

static brz_status fire_round(Tools *guns, Gun *gun, brz_shot *shot) {
    Round round = {.guns = guns, .gun = gun, .direction = stray(gun), .share = 1};
    round.ray = (Ray){gun->origin,
                      v3_add_scaled(gun->origin, round.direction, gun->def.range),
                      {0, gun->def.mask},
                      is_a_target,
                      gun};
    TRY(fly_on(&round, shot));
    for (int i = 0; i < MOST_PIERCED && round.piercing.left > 0 &&
                    v3_dot(v3_sub(round.ray.to, round.piercing.exit), round.direction) > 0;
         i++) {
        brz_shot further;
        round.share *= round.piercing.left;
        round.ray.from = round.piercing.exit;
        round.piercing = (Piercing){0};
        brz_warn(guns->stage, fly_on(&round, &further), (brz_event){.source = gun->tool.handle});
    }
    return BRZ_OK;
}

brz_status brz_fire_gun(Tools *guns, Gun *gun, brz_shot *shot) {
    TRY(fire_round(guns, gun, shot));
    gun->rounds_left = gun->def.rounds - 1;
    gun->next_round = guns->stage->time + gun->def.interval;
    return BRZ_OK;
}

static void go_on_with_bursts(void *state, double time_step) {
    Tools *guns = state;
    for (uint32_t i = 0; i < guns->all.count; i++) {
        Gun *gun = (Gun *)guns->all.items[i];
        while (gun->rounds_left > 0 && gun->next_round < guns->stage->time + time_step / 2) {
            gun->rounds_left--;
            gun->next_round += gun->def.interval;
            brz_shot shot;
            brz_warn(guns->stage, fire_round(guns, gun, &shot),
                     (brz_event){.source = gun->tool.handle});
        }
    }
}

const Component brz_gun_component = {.size = sizeof(Tools),
                                     .init = brz_init_tools,
                                     .free = brz_free_tools,
                                     .phases = {[PHASE_DAMAGE] = go_on_with_bursts}};
