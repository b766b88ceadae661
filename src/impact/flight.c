/* Follows a hitter through all that it meets in a substep, in order. */
#include "impact/flight.h"

/* Of the hitter's least width. */
#define SLACK_SHARE 0.25
/* The cosine between a path and a normal under which an obstacle is only grazed. */
#define GRAZING 0.5
/* m by which a hitter is let into what stops it, at most. Bullet can miss a shallower contact. */
#define OVERSHOOT 0.005
/* Debris is an obstacle only to what is this many times lighter. */
#define MASS_RATIO 8

enum {
    MAX_LEGS = 16,
    MAX_RESTS = 64 /* times that a hitter may dig into things that stay */
};

static Flight begin_flight(Impacts *impacts, Body *hitter) {
    Physics *physics = impacts->stage->physics;
    Flight flight = {.impacts = impacts, .physics = physics, .course = COURSE_DRIVEN};
    impacts->pierced.count = 0;
    if (!hitter) {
        return flight;
    }
    BodyState state = brz_read_body(physics, hitter);
    Vec3 extent = box_extent(brz_body_bounds(physics, hitter));
    flight.body = hitter;
    flight.pose = state.pose;
    flight.slack = SLACK_SHARE * smaller(extent.x, smaller(extent.y, extent.z));
    if (state.motion == MOTION_DYNAMIC) {
        const Backend *backend = physics->backend;
        bool is_tied = hitter->carried_mass > 0 ||
                       (backend->is_tied && backend->is_tied(physics->engine, hitter));
        flight.course = is_tied ? COURSE_TIED : COURSE_FREE;
        flight.pace = state.velocity.linear;
    }
    return flight;
}

static void advance(Flight *flight, double time) {
    flight->pose.position = v3_add_scaled(flight->pose.position, flight->pace, time);
    flight->distance += time * v3_dot(flight->pace, flight->heading);
    flight->time += time;
}

Flight brz_begin_flight_at(Impacts *impacts, Body *hitter, const Contact *contact, bool is_struck) {
    Flight flight = begin_flight(impacts, hitter);
    double squared = v3_dot(flight.pace, flight.pace);
    if (squared == 0) {
        return flight;
    }
    flight.is_struck = is_struck;
    flight.course = is_struck ? COURSE_TIED : flight.course;
    flight.duration = impacts->stage->time_step;
    if (flight.course == COURSE_TIED) {
        /* Continuous detection may have held it back. */
        Vec3 way = v3_sub(flight.pose.position, contact->other_pose.position);
        flight.duration = clamp(v3_dot(way, flight.pace) / squared, 0, flight.duration);
    }
    flight.pose = contact->other_pose;
    advance(&flight, -time_since_touch(impacts->stage, contact));
    return flight;
}

static brz_status run_yield(Flight *flight, const Contact *contact) {
    Yield *yield = &flight->impacts->yield;
    *yield = (Yield){.loose = yield->loose};
    yield->loose.count = 0;
    const BodyRole *role = contact->body->role;
    brz_status status = role && role->yield ? role->yield(contact, yield) : BRZ_OK;
    for (uint32_t i = 0; i < yield->loose.count; i++) {
        yield->loose.items[i]->loosed_step = flight->physics->step + 1;
    }
    return status;
}

brz_status brz_let_yield(Flight *flight, const Contact *contact) {
    const Yield *yield = &flight->impacts->yield;
    contact->body->passed_step = flight->physics->step + 1;
    TRY(run_yield(flight, contact));
    Body *witness = yield->loose.count > 0 ? yield->loose.items[0] : yield->rest;
    if (witness && flight->witness.bits == 0) {
        flight->witness.bits = witness->handle;
        flight->first = *contact;
    }
    return flight->body ? brz_charge_hitter(flight, contact) : BRZ_OK;
}

/* The struck part gives way. What comes of it lies on the path too. */
static brz_status break_through(Flight *flight, const Contact *contact) {
    const Yield *yield = &flight->impacts->yield;
    TRY(brz_let_yield(flight, contact));
    flight->has_exchanged = true;
    for (uint32_t i = 0; i < yield->loose.count; i++) {
        TRY(brz_survey_leg(flight, yield->loose.items[i]));
    }
    flight->rests_met += yield->rest != NULL;
    return yield->rest ? brz_survey_leg(flight, yield->rest) : BRZ_OK;
}

/* Whether the path ends here. The hitter keeps its velocity, so that the next substep finds an
 * ordinary contact at the full speed of approach. */
static bool is_obstacle(const Flight *flight, const Contact *contact) {
    Body *body = contact->body;
    double mass = brz_read_body(flight->physics, body).mass;
    if (flight->course == COURSE_DRIVEN ||
        (body->is_debris && mass > 0 && mass < MASS_RATIO * brz_read_hitter(flight).mass)) {
        return false;
    }
    double squareness = v3_dot(flight->heading, contact->normal);
    double depth = v3_dot(flight->pace, contact->normal) * (flight->duration - flight->time);
    return squareness > GRAZING || depth > flight->slack;
}

/* Whether the engine has dealt with a part already, or it was there before anything moved. */
static bool is_old(const Flight *flight, const Waypoint *waypoint, const Body *body) {
    if (flight->course != COURSE_DRIVEN) {
        bool is_unsolved = flight->has_exchanged && has_passed(flight->physics, body);
        return (waypoint->is_overlap || flight->time < 0) && !is_unsolved;
    }
    /* A probe does not turn, so what a turn brings in its way shows as an overlap. */
    BodyState hitter = brz_read_hitter(flight);
    double turning =
        v3_length(v3_cross(hitter.velocity.angular, v3_sub(waypoint->point, hitter.pose.position)));
    return waypoint->is_overlap &&
           turning < larger(RESTING_SPEED, 0.1 * v3_length(hitter.velocity.linear));
}

static bool hitter_gives_way(const Flight *flight, const Contact *mirrored) {
    return judges(flight->body) &&
           (flight->course != COURSE_DRIVEN ||
            brz_read_body(flight->physics, mirrored->other).motion == MOTION_KINEMATIC) &&
           flight->body->role->judge(mirrored);
}

static brz_status meet(Flight *flight, const Waypoint *waypoint, Body *body) {
    const Backend *backend = flight->physics->backend;
    if (body->is_one_way || is_old(flight, waypoint, body) ||
        (backend->may_meet && !backend->may_meet(flight->physics->engine, flight->body, body))) {
        return BRZ_OK;
    }
    Contact contact;
    TRY(brz_describe_contact(flight, waypoint, body, &contact));
    if (contact.speed <= RESTING_SPEED) {
        return BRZ_OK;
    }
    if (!judges(body) || flight->rests_met == MAX_RESTS || !body->role->judge(&contact)) {
        flight->is_stopped = is_obstacle(flight, &contact);
        return BRZ_OK;
    }
    Contact mirrored = brz_mirror_contact(&contact);
    flight->is_stopped = hitter_gives_way(flight, &mirrored);
    /* As after the narrow phase, it hears of the thing while that is still whole. */
    const BodyRole *role = flight->body->role;
    if (role && role->touched) {
        role->touched(&mirrored);
    }
    TRY(break_through(flight, &contact));
    if (!flight->is_stopped) {
        return BRZ_OK;
    }
    flight->body = NULL;
    return run_yield(flight, &mirrored);
}

static bool was_pierced(const Impacts *impacts, brz_body piece) {
    for (uint32_t i = 0; i < impacts->pierced.count; i++) {
        if (impacts->pierced.items[i].bits == piece.bits) {
            return true;
        }
    }
    return false;
}

/* Pieces are pushed up to the end of the next substep, since the engine would not find them in
 * time, and no less far with short substeps than with long ones. False once the hitter's time is
 * up. */
static bool reach(Flight *flight, const Waypoint *waypoint, bool is_piece) {
    double way = waypoint->distance - flight->distance;
    double speed = v3_dot(flight->pace, flight->heading);
    double time = way <= 0 ? 0 : speed > 0 ? way / speed : INFINITY;
    double end = is_piece && flight->course != COURSE_DRIVEN
                     ? larger(2 * flight->impacts->stage->time_step, PIERCING_TIME)
                     : flight->duration;
    if (flight->time + time > end && (waypoint->distance > flight->pierced || !isfinite(time))) {
        flight->limit = is_piece ? flight->limit : smaller(flight->limit, waypoint->distance);
        return false;
    }
    if (flight->time <= flight->duration) {
        flight->end =
            v3_add_scaled(flight->pose.position, flight->pace, flight->duration - flight->time);
    }
    advance(flight, time);
    return true;
}

/* Whether it would end so far to the side of the leg that another must be searched. */
static bool has_strayed(const Flight *flight) {
    double along = v3_dot(flight->pace, flight->heading);
    Vec3 aside = v3_add_scaled(flight->pace, flight->heading, -larger(along, 0));
    return v3_length(aside) * (flight->duration - flight->time) > flight->slack;
}

static brz_status fly_leg(Flight *flight, double duration) {
    Impacts *impacts = flight->impacts;
    flight->heading = v3_normalize(flight->pace);
    flight->length = v3_length(flight->pace) * duration;
    flight->pierced = larger(flight->pierced - flight->distance, 0);
    flight->distance = 0;
    flight->limit = flight->length;
    impacts->waypoints.count = 0;
    TRY(brz_survey_leg(flight, NULL));
    while (impacts->waypoints.count > 0 && !flight->is_stopped && !has_strayed(flight)) {
        Waypoint waypoint = impacts->waypoints.items[--impacts->waypoints.count];
        Body *body = find_present(flight->physics, waypoint.body);
        if (!body || was_pierced(impacts, waypoint.body)) {
            continue;
        }
        bool is_piece = is_loose(flight->physics, body) &&
                        brz_read_body(flight->physics, body).motion == MOTION_DYNAMIC;
        if ((is_piece || !flight->is_struck) && reach(flight, &waypoint, is_piece)) {
            TRY(is_piece ? brz_push_aside(flight, &waypoint, body) : meet(flight, &waypoint, body));
        }
    }
    return BRZ_OK;
}

/* Puts the body where its path ends. A move along its own velocity changes neither momentum. */
static void land(Flight *flight) {
    double speed = v3_dot(flight->pace, flight->heading);
    Pose pose = brz_read_body_pose(flight->physics, flight->body);
    if (flight->is_stopped) {
        advance(flight, speed > 0 ? smaller(OVERSHOOT, flight->slack / 2) / speed : 0);
    } else if (flight->pierced > 0 && speed > 0 && !has_strayed(flight)) {
        double clear = (smaller(flight->pierced, flight->limit) - flight->distance) / speed;
        advance(flight, larger(flight->duration - flight->time, clear));
    } else if (flight->time > flight->duration) {
        flight->pose.position = flight->end;
    } else if (!has_strayed(flight)) {
        advance(flight, flight->duration - flight->time);
    }
    /* The narrow phase copes with a body that is only a little way into what stopped it. */
    bool is_deep = flight->is_stopped && v3_dot(v3_sub(pose.position, flight->pose.position),
                                                flight->heading) > flight->slack;
    if (is_deep || (flight->course == COURSE_FREE && flight->has_exchanged)) {
        pose.position = flight->pose.position;
        brz_place_body(flight->physics, flight->body, pose);
    }
}

static brz_status fly(Flight *flight) {
    double time_step = flight->impacts->stage->time_step;
    double horizon = time_step + larger(time_step, PIERCING_TIME);
    int legs = 0;
    do {
        TRY(fly_leg(flight, horizon - flight->time));
    } while (!flight->is_stopped && has_strayed(flight) && ++legs < MAX_LEGS);
    if (flight->body) {
        land(flight);
    }
    return BRZ_OK;
}

brz_status brz_finish_flight(Flight *flight, bool carries_on) {
    flight->has_exchanged = true;
    brz_status status = carries_on ? fly(flight) : BRZ_OK;
    brz_settle_with_hitter(flight);
    return status;
}

/* The rotation that a body had `time` before the end of its departure. It only places probes, so a
 * series will do for the tangent. */
static Quat rotation_before(const Departure *departure, double time) {
    Vec3 quarter = v3_scale(departure->velocity.angular, -time / 4);
    double squared = v3_dot(quarter, quarter);
    Vec3 axis = v3_scale(quarter, 1 + squared / 3 + 2 * squared * squared / 15);
    double norm = 1 + v3_dot(axis, axis);
    Quat turn = {2 * axis.x / norm, 2 * axis.y / norm, 2 * axis.z / norm, (2 - norm) / norm};
    return quat_mul(turn, departure->end.rotation);
}

/* A kinematic body that turns gets a leg for each stretch by which its far end could skip a part.
 */
static brz_status drive(Flight *flight, const Departure *departure) {
    double radius = v3_length(box_extent(brz_body_bounds(flight->physics, flight->body))) / 2;
    double swing = radius * v3_length(departure->velocity.angular) * departure->duration;
    double legs = clamp(ceil(SLACK_SHARE * swing / larger(flight->slack, OVERSHOOT)), 1, MAX_LEGS);
    for (int leg = 0; leg < (int)legs && !flight->is_stopped; leg++) {
        double span = departure->duration / legs;
        advance(flight, leg * span - flight->time);
        flight->pose.rotation = rotation_before(departure, departure->duration - (leg + 1) * span);
        TRY(fly_leg(flight, span));
    }
    return BRZ_OK;
}

brz_status brz_follow_departure(Impacts *impacts, Body *hitter, const Departure *departure) {
    Flight flight = begin_flight(impacts, hitter);
    if (flight.course == COURSE_FREE && v3_distance(flight.pace, departure->velocity.linear) > 0) {
        flight.course = COURSE_TIED; /* it has been pushed since */
    }
    flight.pace = departure->velocity.linear;
    flight.duration = departure->duration;
    flight.pose = departure->end;
    flight.pose.position = v3_add_scaled(flight.pose.position, flight.pace, -flight.duration);
    brz_status status = flight.course == COURSE_DRIVEN ? drive(&flight, departure) : fly(&flight);
    brz_settle_with_hitter(&flight);
    return status;
}
