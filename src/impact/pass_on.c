/* What a hitter and the pieces of the thing it broke do to each other in the substep of the
 * impact, whose contact the solver never saw.
 *
 * Every impulse here acts on two bodies at one point, in opposite ways, and is no more than what
 * brings them to the same speed there. So both momenta are kept, and energy only falls. */
#include "impact/pass_on.h"

#include "base/sort.h"
#include "physics/query.h"

/* The hitter's path is swept to the end of the next substep; after that the engine takes over. */
#define SWEPT_SUBSTEPS 2.0
/* A hitter that is through a piece within this time, s, is not seen to be inside it. */
#define PIERCING_TIME 0.035
#define PIERCED_SHARE 0.25

typedef struct Exchange {
    Stage *stage;
    const Contact *contact;
    double energy;
    Body *const *pieces;
    uint32_t count;
    FoundList in_the_way;
    Vec3 lost; /* the impulse on the hitter so far */
} Exchange;

/* The speed that a unit impulse along `direction` gives the body at `point`. */
static double compliance(const BodyState *body, Vec3 point, Vec3 direction) {
    if (body->motion != MOTION_DYNAMIC || body->mass <= 0) {
        return 0;
    }
    Vec3 torque =
        quat_unrotate(body->pose.rotation, v3_cross(v3_sub(point, body->pose.position), direction));
    double sum = 1 / body->mass;
    for (int axis = 0; axis < 3; axis++) {
        double moment = v3_at(body->moments, axis);
        sum += moment > 0 ? v3_at(torque, axis) * v3_at(torque, axis) / moment : 0;
    }
    return sum;
}

static Vec3 velocity_at(const BodyState *body, Vec3 point) {
    return shift_velocity(body->velocity, v3_sub(point, body->pose.position)).linear;
}

/* A body that carries others, as a bumper does its car, counts as all of them and does not turn.
 * It is pushed once, at the end, and its owner spreads that over what it carries. */
static BodyState read_hitter(const Exchange *exchange) {
    Body *body = exchange->contact->other;
    BodyState state = brz_read_body(exchange->stage->physics, body);
    if (body->carried_mass > 0) {
        state.mass += body->carried_mass;
        state.moments = v3(0, 0, 0);
        state.velocity.linear =
            v3_add_scaled(state.velocity.linear, exchange->lost, 1 / state.mass);
    }
    return state;
}

static void trade(Exchange *exchange, Body *piece, Vec3 impulse, Vec3 point) {
    Physics *physics = exchange->stage->physics;
    brz_push_body(physics, piece, impulse, point);
    if (exchange->contact->other->carried_mass == 0) {
        brz_push_body(physics, exchange->contact->other, v3_scale(impulse, -1), point);
    }
    exchange->lost = v3_sub(exchange->lost, impulse);
}

static Keyed *sort_by_distance(Arena *arena, const Exchange *exchange, Vec3 point) {
    Keyed *order = SCRATCH(arena, Keyed, exchange->count);
    for (uint32_t i = 0; i < exchange->count; i++) {
        Vec3 centre = brz_read_body_pose(exchange->stage->physics, exchange->pieces[i]).position;
        order[i] = (Keyed){(uint64_t)(1e6 * v3_distance(centre, point)), i};
    }
    brz_sort_keyed(arena, order, exchange->count);
    return order;
}

/* An impulse j between bodies of reduced mass m that close at speed v takes j v - j^2 / 2m out of
 * their energy. The nearest pieces are gathered until they are heavy enough to take what is due. */
static void spend_energy(Arena *arena, Exchange *exchange) {
    Physics *physics = exchange->stage->physics;
    Vec3 point = exchange->contact->point;
    Vec3 normal = exchange->contact->normal;
    BodyState hitter = read_hitter(exchange);
    const Keyed *order = sort_by_distance(arena, exchange, point);
    double *masses = SCRATCH(arena, double, exchange->count);
    double mass = 0;
    double momentum = 0;
    double reduced = 0;
    double speed = 0;
    uint32_t near = 0;
    while (near < exchange->count &&
           (near == 0 || reduced * speed * speed < 4 * exchange->energy)) {
        BodyState piece = brz_read_body(physics, exchange->pieces[order[near].item]);
        masses[near] = 1 / compliance(&piece, point, normal);
        momentum += masses[near] * v3_dot(velocity_at(&piece, point), normal);
        mass += masses[near++];
        speed = larger(v3_dot(velocity_at(&hitter, point), normal) - momentum / mass, 0);
        reduced = 1 / (1 / mass + compliance(&hitter, point, normal));
    }
    double impulse =
        reduced * (speed - sqrt(larger(speed * speed - 2 * exchange->energy / reduced, 0)));
    for (uint32_t i = 0; i < near && impulse > 0; i++) {
        trade(exchange, exchange->pieces[order[i].item],
              v3_scale(normal, impulse * masses[i] / mass), point);
    }
}

static double smallest_of(Vec3 v) {
    return smaller(v.x, smaller(v.y, v.z));
}

static double width_of(const BodyState *hitter) {
    return v3_length(brz_equivalent_box(hitter->mass, hitter->moments)) / sqrt(3);
}

/* A bullet does not take a large piece along: it punches out its own cross-section and flies on.
 * Returns the mass of that plug, or infinity if the hitter has to move the whole piece. */
static double plug_mass(const Body *body, const BodyState *piece, const BodyState *hitter,
                        double speed) {
    double volume = body->role && body->role->volume ? body->role->volume(body) : 0;
    if (volume <= 0 || hitter->mass <= 0 || smallest_of(hitter->moments) <= 0) {
        return INFINITY;
    }
    double width = width_of(hitter);
    double thickness = smallest_of(brz_equivalent_box(piece->mass, piece->moments));
    double share = width * width * thickness / volume;
    double plug = share * piece->mass;
    double speed_after = speed * hitter->mass / (hitter->mass + plug);
    return share < PIERCED_SHARE && speed_after * PIERCING_TIME > thickness + width ? plug
                                                                                    : INFINITY;
}

static bool is_the_body(void *user, Body *body) {
    return body == user;
}

/* Puts the hitter behind a piece that it has pierced, unless it is there already. Left before the
 * piece, it would meet it again. Moving along its own velocity changes neither momentum. */
static brz_status pass_through(const Exchange *exchange, const Found *found) {
    Physics *physics = exchange->stage->physics;
    BodyState hitter = read_hitter(exchange);
    Vec3 heading = v3_normalize(hitter.velocity.linear);
    double size = v3_length(box_extent(brz_body_bounds(physics, found->body)));
    Ray back = {.from = v3_add_scaled(found->point, heading, size),
                .to = found->point,
                .accept = is_the_body,
                .user = found->body};
    Found exit;
    TRY(brz_cast_ray(physics, &back, &exit));
    Vec3 far_side = exit.body ? exit.point : found->point;
    double left = v3_dot(v3_sub(far_side, hitter.pose.position), heading) + 2 * width_of(&hitter);
    if (left > 0) {
        hitter.pose.position = v3_add_scaled(hitter.pose.position, heading, left);
        brz_place_body(physics, exchange->contact->other, hitter.pose);
    }
    return BRZ_OK;
}

static brz_status push_aside(Exchange *exchange, const Found *found) {
    Physics *physics = exchange->stage->physics;
    BodyState hitter = read_hitter(exchange);
    BodyState piece = brz_read_body(physics, found->body);
    Vec3 heading = v3_normalize(v3_sub(hitter.velocity.linear, piece.velocity.linear));
    /* Along the contact's normal, a piece that is only grazed is flung outward, as by the engine.
     */
    Vec3 direction = v3_scale(found->normal, -1);
    if (found->fraction <= 0 || v3_dot(direction, heading) < 0.1) {
        direction = heading;
    }
    /* The hitter is further on than where it met the piece. Moving the point along the impulse
     * changes no torque, so only the lever's sideways part matters. */
    Vec3 point = found->point;
    Vec3 lever = v3_sub(point, hitter.pose.position);
    double reach = smallest_of(hitter.moments) > 0
                       ? v3_length(brz_equivalent_box(hitter.mass, hitter.moments))
                       : INFINITY;
    if (v3_length(v3_cross(lever, direction)) > reach / 2) {
        direction = heading;
    }
    double speed =
        v3_dot(v3_sub(velocity_at(&hitter, point), velocity_at(&piece, point)), direction);
    if (speed <= 0) {
        return BRZ_OK;
    }
    double plug = plug_mass(found->body, &piece, &hitter, speed);
    if (isfinite(plug)) {
        direction = heading;
        point = v3_add_scaled(hitter.pose.position, heading, v3_dot(lever, heading));
        speed = v3_dot(v3_sub(hitter.velocity.linear, velocity_at(&piece, point)), heading);
    }
    double softness = larger(compliance(&piece, point, direction), 1 / plug);
    trade(exchange, found->body,
          v3_scale(direction, speed / (softness + compliance(&hitter, point, direction))), point);
    return isfinite(plug) ? pass_through(exchange, found) : BRZ_OK;
}

static bool is_among_pieces(const Exchange *exchange, const Body *body) {
    /* Pieces are made one after another, so their ids form a range. */
    return body->id >= exchange->pieces[0]->id &&
           body->id <= exchange->pieces[exchange->count - 1]->id;
}

static brz_status clear_the_way(Exchange *exchange) {
    const Contact *contact = exchange->contact;
    Physics *physics = exchange->stage->physics;
    BodyState hitter = read_hitter(exchange);
    if (hitter.motion == MOTION_STATIC || v3_dot(hitter.velocity.linear, contact->normal) <= 0) {
        return BRZ_OK;
    }
    double before = contact->speed > 0 ? larger(contact->depth, 0) / contact->speed : 0;
    before = smaller(before, exchange->stage->time_step) + 0.1 * exchange->stage->time_step;
    Probe probe = {.body = contact->other, .pose = contact->other_pose};
    probe.pose.position = v3_add_scaled(probe.pose.position, hitter.velocity.linear, -before);
    probe.motion =
        v3_scale(hitter.velocity.linear, before + SWEPT_SUBSTEPS * exchange->stage->time_step);
    TRY(brz_probe(physics, &probe, &exchange->in_the_way));
    for (uint32_t i = 0; i < exchange->in_the_way.count; i++) {
        const Found *found = &exchange->in_the_way.items[i];
        if (is_among_pieces(exchange, found->body) && (i == 0 || found->body != found[-1].body)) {
            TRY(push_aside(exchange, found));
        }
    }
    return BRZ_OK;
}

static brz_status run_exchange(Arena *arena, void *data) {
    spend_energy(arena, data);
    return clear_the_way(data);
}

static void report_to_hitter(const Exchange *exchange) {
    const Contact *contact = exchange->contact;
    const BodyRole *role = contact->other->role;
    if (!role || !role->touched) {
        return;
    }
    Contact seen = *contact;
    seen.body = contact->other;
    seen.other = exchange->pieces[0];
    seen.tag = contact->other_tag;
    seen.other_tag = 0;
    seen.normal = v3_scale(contact->normal, -1);
    seen.pose = contact->other_pose;
    seen.other_pose = contact->pose;
    seen.impulse = exchange->lost;
    role->touched(&seen);
}

brz_status brz_pass_on_impact(Stage *stage, const Contact *contact, double energy,
                              Body *const *pieces, uint32_t count) {
    if (count == 0 || contact->other->is_leaving ||
        !brz_read_body(stage->physics, contact->other).in_world) {
        return BRZ_OK;
    }
    Exchange exchange = {
        .stage = stage, .contact = contact, .energy = energy, .pieces = pieces, .count = count};
    brz_status status = brz_arena_run(&stage->context->scratch, run_exchange, &exchange);
    ARRAY_FREE(stage->context, &exchange.in_the_way);
    if (contact->other->carried_mass > 0) {
        brz_push_body(stage->physics, contact->other, exchange.lost,
                      brz_read_body_pose(stage->physics, contact->other).position);
    }
    report_to_hitter(&exchange);
    return status;
}
