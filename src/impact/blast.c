#include "impact/blast.h"

#include "base/random.h"
#include "base/sort.h"
#include "impact/hit.h"

double brz_fall_off(Falloff falloff, double distance, double inner, double outer) {
    if (distance > outer) {
        return 0;
    }
    double left =
        distance <= inner || falloff == FALLOFF_NONE ? 1 : (outer - distance) / (outer - inner);
    return falloff == FALLOFF_QUADRATIC ? left * left : left;
}

void brz_push_gently(Physics *physics, Body *body, Vec3 impulse, Vec3 point, double max_speed) {
    double most = brz_read_body(physics, body).mass * max_speed;
    double size = v3_length(impulse);
    if (most > 0 && size > 0) {
        brz_push_body(physics, body, v3_scale(impulse, smaller(most / size, 1)), point);
    }
}

/* What a body shows on average: a quarter of the surface of the box that has its inertia. */
static double cross_section(Physics *physics, Body *body, const BodyState *state) {
    bool has_inertia =
        state->mass > 0 && state->moments.x * state->moments.y * state->moments.z > 0;
    Vec3 edges = has_inertia ? brz_equivalent_box(state->mass, state->moments)
                             : box_extent(brz_body_bounds(physics, body));
    return (edges.x * edges.y + edges.y * edges.z + edges.z * edges.x) / 2;
}

typedef struct Target {
    Reached reached;
    Vec3 point; /* nearest to the blast */
    double distance;
    bool is_shielded;
} Target;

typedef struct Explosion {
    Stage *stage;
    const Blast *blast;
    FoundList found;
} Explosion;

typedef struct Sight {
    Physics *physics;
    const Body *target;
    Vec3 origin;
    uint64_t first_piece; /* the id from which on bodies were made by this blast */
} Sight;

static bool can_shield(void *user, Body *body) {
    const Sight *sight = user;
    if (body == sight->target || body->is_debris || body->id >= sight->first_piece) {
        return false;
    }
    /* The barrel that explodes is around the blast, not before it. */
    Box bounds = brz_body_bounds(sight->physics, body);
    return brz_read_body(sight->physics, body).motion != MOTION_DYNAMIC ||
           !box_overlaps(bounds, (Box){sight->origin, sight->origin});
}

static bool is_the_target(void *user, Body *body) {
    return body == user;
}

/* Where the blast meets the body: straight toward its bounds or its middle, if a ray finds it. */
static Vec3 nearest_point(Physics *physics, Vec3 origin, const Found *found) {
    Box bounds = brz_body_bounds(physics, found->body);
    const Vec3 aims[] = {box_nearest(bounds, origin), box_centre(bounds)};
    Vec3 best = found->point;
    for (size_t i = 0; i < COUNT_OF(aims); i++) {
        Ray ray = {.from = origin,
                   .to = v3_lerp(origin, aims[i], 1.01),
                   .accept = is_the_target,
                   .user = found->body};
        Found hit = {0};
        if (v3_distance(origin, aims[i]) > 0 && brz_cast_ray(physics, &ray, &hit) == BRZ_OK &&
            hit.body && v3_distance(origin, hit.point) < v3_distance(origin, best)) {
            best = hit.point;
        }
    }
    return best;
}

static Vec3 nearest_in_bounds(Physics *physics, Vec3 origin, Body *body) {
    return box_nearest(brz_body_bounds(physics, body), origin);
}

static brz_status describe_target(const Explosion *explosion, uint64_t first_piece,
                                  Target *target) {
    Physics *physics = explosion->stage->physics;
    Vec3 origin = explosion->blast->origin;
    const Found *found = target->reached.parts;
    const Found *nearest = found;
    for (uint32_t i = 1; i < target->reached.count; i++) {
        if (v3_distance(origin, found[i].point) < v3_distance(origin, nearest->point)) {
            nearest = &found[i];
        }
    }
    /* Under a budget, a loose piece is not worth two rays. */
    bool is_rough = has_budget(&explosion->stage->budget) && target->reached.count == 1 &&
                    nearest->body->is_debris;
    target->point = is_rough ? nearest_in_bounds(physics, origin, nearest->body)
                             : nearest_point(physics, origin, nearest);
    target->distance = smaller(v3_distance(origin, target->point), explosion->blast->radius);
    if (explosion->blast->is_shielded && target->distance > 0) {
        Sight sight = {physics, found->body, origin, first_piece};
        Ray ray = {.from = v3_lerp(origin, target->point, 0.01),
                   .to = v3_lerp(origin, target->point, 0.98),
                   .accept = can_shield,
                   .user = &sight};
        Found shield;
        TRY(brz_cast_ray(physics, &ray, &shield));
        target->is_shielded = shield.body != NULL;
    }
    return BRZ_OK;
}

/* The bodies in reach that nothing shields, nearest first. */
static brz_status find_targets(Arena *arena, Explosion *explosion, uint64_t first_piece,
                               Target **targets, uint32_t *count) {
    const Blast *blast = explosion->blast;
    Probe probe = {.kind = SHAPE_SPHERE,
                   .size = {blast->radius, blast->radius, blast->radius},
                   .pose = pose_at(blast->origin),
                   .layer = {0, blast->mask}};
    TRY(brz_probe(explosion->stage->physics, &probe, &explosion->found));
    Reached *reached;
    uint32_t bodies = brz_group_found(arena, &explosion->found, &reached);
    spend_work(&explosion->stage->budget,
               bodies * WORK_PER_TARGET + explosion->found.count * WORK_PER_FOUND_PART);
    Target *all = SCRATCH(arena, Target, bodies);
    Keyed *order = SCRATCH(arena, Keyed, bodies);
    *count = 0;
    for (uint32_t i = 0; i < bodies; i++) {
        Target target = {.reached = reached[i]};
        TRY(describe_target(explosion, first_piece, &target));
        if (!target.is_shielded) {
            order[*count] = (Keyed){(uint64_t)(1e6 * target.distance), *count};
            all[(*count)++] = target;
        }
    }
    brz_sort_keyed(arena, order, *count);
    *targets = SCRATCH(arena, Target, *count);
    for (uint32_t i = 0; i < *count; i++) {
        (*targets)[i] = all[order[i].item];
    }
    return BRZ_OK;
}

static double strength_at(const Blast *blast, double distance) {
    return brz_fall_off(blast->falloff, distance, blast->inner_radius, blast->radius);
}

static void hit_target(const Explosion *explosion, const Target *target) {
    Physics *physics = explosion->stage->physics;
    const Blast *blast = explosion->blast;
    Body *body = brz_find_body(physics, target->reached.body);
    if (!body || !body->role) {
        return;
    }
    BodyState state = brz_read_body(physics, body);
    double strength = strength_at(blast, target->distance);
    Vec3 away = v3_sub(target->distance > 0 ? target->point : state.pose.position, blast->origin);
    Hit hit = {.kind = HIT_BOMB,
               .source = blast->source,
               .point = target->point,
               .direction = v3_normalize(away),
               .damage = blast->damage * strength,
               .impulse = blast->impulse * strength * cross_section(physics, body, &state),
               .origin = blast->origin,
               .radius = blast->radius,
               .falloff = blast->falloff,
               .blast = blast,
               .activates = blast->activates,
               .velocity.linear = {blast->max_speed, 0, 0}};
    brz_deliver_hit(explosion->stage, &target->reached, hit);
}

static void push_at(Physics *physics, const Blast *blast, Body *body, double distance,
                    Random *random) {
    BodyState state = brz_read_body(physics, body);
    if (state.motion != MOTION_DYNAMIC || is_flying_out(body)) {
        return;
    }
    double strength = strength_at(blast, distance);
    double varied = 1 + blast->variation * random_between(random, -1, 1);
    Vec3 away = v3_normalize(v3_sub(state.pose.position, blast->origin));
    double impulse = blast->impulse * strength * varied * cross_section(physics, body, &state);
    brz_push_gently(physics, body, v3_scale(away, impulse), state.pose.position, blast->max_speed);
    if (blast->spin > 0) {
        Velocity velocity = brz_read_body(physics, body).velocity;
        Vec3 axis = random_direction(random);
        velocity.angular =
            v3_add_scaled(velocity.angular, axis, blast->spin * strength * random_unit(random));
        brz_set_body_velocity(physics, body, velocity);
        brz_set_body_awake(physics, body, true);
    }
}

void brz_push_by_blast(Physics *physics, const Blast *blast, Body *body, Random *random) {
    double distance = v3_distance(blast->origin, nearest_in_bounds(physics, blast->origin, body));
    push_at(physics, blast, body, distance, random);
}

static brz_status explode(Arena *arena, void *data) {
    Explosion *explosion = data;
    Stage *stage = explosion->stage;
    Target *targets;
    uint32_t count;
    TRY(find_targets(arena, explosion, UINT64_MAX, &targets, &count));
    uint64_t first_piece = 0;
    for (uint32_t i = 0; i < explosion->found.count; i++) {
        uint64_t id = explosion->found.items[i].body->id;
        first_piece = id >= first_piece ? id + 1 : first_piece;
    }
    for (uint32_t i = 0; i < count; i++) {
        hit_target(explosion, &targets[i]);
    }
    TRY(find_targets(arena, explosion, first_piece, &targets, &count));
    Random random = random_from(explosion->blast->seed);
    for (uint32_t i = 0; i < count; i++) {
        push_at(stage->physics, explosion->blast,
                brz_find_body(stage->physics, targets[i].reached.body), targets[i].distance,
                &random);
    }
    return BRZ_OK;
}

brz_status brz_set_off_blast(Stage *stage, const Blast *blast) {
    Explosion explosion = {.stage = stage, .blast = blast};
    brz_begin_batch(stage->physics);
    brz_status status = brz_arena_run(&stage->context->scratch, explode, &explosion);
    brz_end_batch(stage->physics);
    ARRAY_FREE(stage->context, &explosion.found);
    return status;
}

static double late_weight(Physics *physics, const Hit *hit, Body *piece) {
    BodyState state = brz_read_body(physics, piece);
    double distance = v3_distance(state.pose.position, hit->origin);
    if (hit->kind == HIT_GUN) {
        return 1 / (1e-6 + distance * distance * distance * distance);
    }
    if (hit->kind == HIT_CALL) {
        double nearness = distance > hit->radius ? hit->radius / distance : 1;
        return state.mass * nearness * nearness * nearness * nearness;
    }
    return brz_fall_off(hit->falloff, distance, 0, hit->radius) *
           cross_section(physics, piece, &state);
}

void brz_push_late_pieces(Stage *stage, const Hit *hit, Body *const *pieces, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += late_weight(stage->physics, hit, pieces[i]);
    }
    for (uint32_t i = 0; i < count && total > 0; i++) {
        Vec3 centre = brz_read_body_pose(stage->physics, pieces[i]).position;
        Vec3 way =
            hit->kind != HIT_BOMB ? hit->direction : v3_normalize(v3_sub(centre, hit->origin));
        double impulse = hit->impulse * late_weight(stage->physics, hit, pieces[i]) / total;
        brz_push_gently(stage->physics, pieces[i], v3_scale(way, impulse), centre,
                        v3_length(hit->velocity.linear));
    }
}
