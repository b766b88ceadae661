/* What a hitter and the things that it breaks do to each other, in place of the solver.
 *
 * Every impulse here acts on two bodies at one point, in opposite ways, and is no more than what
 * brings them to the same speed there. So both momenta are kept, and energy only falls. */
#include "impact/flight.h"

#include "base/sort.h"

/* A hitter pierces a piece if it is in the way of less than this share of its volume. */
#define PIERCED_SHARE 0.25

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

/* A body that carries others, as a bumper does its car, counts as all of them and does not turn.
 * It is pushed once, at the end, and its owner spreads that over what it carries. */
BodyState brz_read_hitter(const Flight *flight) {
    BodyState state = brz_read_body(flight->physics, flight->body);
    state.pose.position = flight->pose.position;
    if (flight->body->carried_mass > 0) {
        state.mass += flight->body->carried_mass;
        state.moments = v3(0, 0, 0);
        state.velocity.linear = v3_add_scaled(state.velocity.linear, flight->lost, 1 / state.mass);
    }
    return state;
}

static void push_hitter(Flight *flight, Vec3 impulse, Vec3 point) {
    Physics *physics = flight->physics;
    flight->lost = v3_add(flight->lost, impulse);
    flight->has_exchanged = true;
    if (flight->course == COURSE_DRIVEN || flight->body->carried_mass > 0) {
        return;
    }
    Vec3 centre = brz_read_body_pose(physics, flight->body).position;
    brz_push_body(physics, flight->body, impulse,
                  v3_add(centre, v3_sub(point, flight->pose.position)));
    if (flight->course == COURSE_FREE) {
        flight->pace = brz_read_body(physics, flight->body).velocity.linear;
    }
}

static void exchange(Flight *flight, Body *piece, Vec3 impulse, Vec3 point) {
    brz_push_body(flight->physics, piece, impulse, point);
    push_hitter(flight, v3_scale(impulse, -1), point);
}

/* An impulse j between bodies of reduced mass m that close at speed v takes j v - j^2 / 2m out of
 * their energy. If they have less than is asked, it brings them to one speed. */
static double impulse_that_takes(double energy, double reduced_mass, double speed) {
    return reduced_mass * (speed - sqrt(larger(speed * speed - 2 * energy / reduced_mass, 0)));
}

static void spend_on_rest(Flight *flight, const Contact *contact) {
    const Yield *yield = &flight->impacts->yield;
    Vec3 point = contact->point;
    BodyState hitter = brz_read_hitter(flight);
    BodyState rest = brz_read_body(flight->physics, yield->rest);
    double softness =
        compliance(&hitter, point, contact->normal) + compliance(&rest, point, contact->normal);
    Vec3 closing = v3_sub(velocity_of_point(&hitter, point), velocity_of_point(&rest, point));
    double speed = v3_dot(closing, contact->normal);
    if (softness <= 0 || speed <= 0) {
        return;
    }
    Vec3 impulse =
        v3_scale(contact->normal, impulse_that_takes(yield->energy, 1 / softness, speed));
    if (rest.motion == MOTION_DYNAMIC) {
        brz_push_body(flight->physics, yield->rest, impulse, point);
    }
    push_hitter(flight, v3_scale(impulse, -1), point);
}

typedef struct Spending {
    Flight *flight;
    const Contact *contact;
} Spending;

/* The nearest pieces are gathered until they are heavy enough to take what is due. */
static brz_status spend_on_pieces(Arena *arena, void *data) {
    Flight *flight = ((Spending *)data)->flight;
    const Yield *yield = &flight->impacts->yield;
    Body *const *pieces = yield->loose.items;
    uint32_t count = yield->loose.count;
    Vec3 point = ((Spending *)data)->contact->point;
    Vec3 normal = ((Spending *)data)->contact->normal;
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 centre = brz_read_body_pose(flight->physics, pieces[i]).position;
        order[i] = (Keyed){(uint64_t)(1e6 * v3_distance(centre, point)), i};
    }
    brz_sort_keyed(arena, order, count);
    BodyState hitter = brz_read_hitter(flight);
    double *masses = SCRATCH(arena, double, count);
    double mass = 0;
    double momentum = 0;
    double reduced = 0;
    double speed = 0;
    uint32_t near = 0;
    while (near < count && (near == 0 || reduced * speed * speed < 4 * yield->energy)) {
        BodyState piece = brz_read_body(flight->physics, pieces[order[near].item]);
        masses[near] = 1 / compliance(&piece, point, normal);
        momentum += masses[near] * v3_dot(velocity_of_point(&piece, point), normal);
        mass += masses[near++];
        speed = larger(v3_dot(velocity_of_point(&hitter, point), normal) - momentum / mass, 0);
        reduced = 1 / (1 / mass + compliance(&hitter, point, normal));
    }
    double impulse = impulse_that_takes(yield->energy, reduced, speed);
    for (uint32_t i = 0; i < near && impulse > 0; i++) {
        exchange(flight, pieces[order[i].item], v3_scale(normal, impulse * masses[i] / mass),
                 point);
    }
    return BRZ_OK;
}

brz_status brz_charge_hitter(Flight *flight, const Contact *contact) {
    const Yield *yield = &flight->impacts->yield;
    if (v3_length(yield->impulse) > 0) {
        push_hitter(flight, v3_scale(yield->impulse, -1), contact->point);
    }
    if (yield->energy > 0 && yield->rest) {
        spend_on_rest(flight, contact);
    } else if (yield->energy > 0 && yield->loose.count > 0) {
        return brz_arena_run(&flight->physics->context->scratch, spend_on_pieces,
                             &(Spending){flight, contact});
    }
    return BRZ_OK;
}

static double smallest_of(Vec3 v) {
    return smaller(v.x, smaller(v.y, v.z));
}

static double width_of(const BodyState *hitter) {
    return v3_length(brz_equivalent_box(hitter->mass, hitter->moments)) / sqrt(3);
}

/* A bullet does not take a large piece along: it punches out its own cross-section and flies on.
 * Returns the mass of that plug, or infinity if the hitter has to move the whole piece. */
static double plug_mass(const Flight *flight, const BodyState *hitter, Body *body, double speed) {
    double volume = body->role && body->role->volume ? body->role->volume(body) : 0;
    if (volume <= 0 || flight->course != COURSE_FREE || smallest_of(hitter->moments) <= 0) {
        return INFINITY;
    }
    BodyState piece = brz_read_body(flight->physics, body);
    double width = width_of(hitter);
    double thickness = smallest_of(brz_equivalent_box(piece.mass, piece.moments));
    double share = width * width * thickness / volume;
    double plug = share * piece.mass;
    double speed_after = speed * hitter->mass / (hitter->mass + plug);
    return share < PIERCED_SHARE && speed_after * PIERCING_TIME > thickness + width ? plug
                                                                                    : INFINITY;
}

static bool is_the_body(void *user, Body *body) {
    return body == user;
}

/* Left before a piece that it has pierced, the hitter would meet it again. */
static brz_status note_piercing(Flight *flight, const Waypoint *waypoint, Body *piece) {
    Physics *physics = flight->physics;
    double size = v3_length(box_extent(brz_body_bounds(physics, piece)));
    Ray back = {.from = v3_add_scaled(waypoint->point, flight->heading, size),
                .to = waypoint->point,
                .accept = is_the_body,
                .user = piece};
    Found exit;
    TRY(brz_cast_ray(physics, &back, &exit));
    BodyState hitter = brz_read_hitter(flight);
    Vec3 far_side = exit.body ? exit.point : waypoint->point;
    double left = v3_dot(v3_sub(far_side, hitter.pose.position), flight->heading);
    flight->pierced = larger(flight->pierced, flight->distance + left + 2 * width_of(&hitter));
    return ARRAY_PUSH(physics->context, &flight->impacts->pierced, waypoint->body)
               ? BRZ_OK
               : BRZ_ERROR_MEMORY;
}

/* Broken faces are rough: a piece is taken straight along, unless it is met at more than 45
 * degrees. Then it slides, and is flung outward too. */
static Vec3 within_friction(Vec3 heading, Vec3 normal) {
    double along = v3_dot(heading, normal);
    Vec3 across = v3_add_scaled(heading, normal, -along);
    return v3_length(across) <= along ? heading
                                      : v3_normalize(v3_add(normal, v3_normalize(across)));
}

/* A cast gives the first corner that touches, but a heavy hitter goes on to press with all of its
 * front. Pushed at the corner, a piece would spin, and jam among its neighbours. */
static Vec3 centre_of_pressure(const Flight *flight, const BodyState *hitter,
                               const BodyState *piece, Vec3 point, Vec3 direction) {
    Vec3 inward = v3_sub(piece->pose.position, point);
    inward = v3_add_scaled(inward, direction, -v3_dot(inward, direction));
    double share = hitter->mass > 0 ? larger(1 - piece->mass / hitter->mass, 0) : 1;
    double shift = smaller(v3_length(inward), share * 2 * flight->slack);
    return v3_add_scaled(point, v3_normalize(inward), shift);
}

brz_status brz_push_aside(Flight *flight, const Waypoint *waypoint, Body *piece) {
    BodyState hitter = brz_read_hitter(flight);
    BodyState state = brz_read_body(flight->physics, piece);
    Vec3 point = waypoint->point;
    Vec3 closing = v3_sub(velocity_of_point(&hitter, point), velocity_of_point(&state, point));
    Vec3 heading = v3_normalize(flight->course == COURSE_DRIVEN
                                    ? closing
                                    : v3_sub(hitter.velocity.linear, state.velocity.linear));
    Vec3 normal = waypoint->is_overlap ? heading : v3_scale(waypoint->normal, -1);
    Vec3 direction = within_friction(heading, normal);
    point = centre_of_pressure(flight, &hitter, &state, point, direction);
    closing = v3_sub(velocity_of_point(&hitter, point), velocity_of_point(&state, point));
    double approach = v3_dot(closing, normal);
    if (approach <= 0 || v3_dot(direction, normal) <= 0) {
        return BRZ_OK;
    }
    double speed = smaller(v3_dot(closing, direction), approach / v3_dot(direction, normal));
    if (speed <= 0) {
        return BRZ_OK;
    }
    if (flight->witness.bits == 0) {
        flight->witness = waypoint->body; /* another hitter has set it loose */
        TRY(brz_describe_contact(flight, waypoint, piece, &flight->first));
    }
    double plug = plug_mass(flight, &hitter, piece, speed);
    if (isfinite(plug)) {
        direction = heading;
        point = v3_add_scaled(hitter.pose.position, heading,
                              v3_dot(v3_sub(point, hitter.pose.position), heading));
        speed = v3_dot(v3_sub(hitter.velocity.linear, velocity_of_point(&state, point)), heading);
    }
    double softness = larger(compliance(&state, point, direction), 1 / plug);
    exchange(flight, piece,
             v3_scale(direction, speed / (softness + compliance(&hitter, point, direction))),
             point);
    return isfinite(plug) ? note_piercing(flight, waypoint, piece) : BRZ_OK;
}

void brz_settle_with_hitter(const Flight *flight) {
    Physics *physics = flight->physics;
    Body *hitter = flight->body;
    if (hitter && hitter->carried_mass > 0 && v3_length(flight->lost) > 0) {
        brz_push_body(physics, hitter, flight->lost, brz_read_body_pose(physics, hitter).position);
    }
    Body *witness = brz_find_body(physics, flight->witness);
    if (hitter && witness && hitter->role && hitter->role->touched) {
        Contact seen = brz_mirror_contact(&flight->first);
        seen.other = witness;
        seen.other_tag = 0;
        seen.impulse = flight->lost;
        hitter->role->touched(&seen);
    }
}
