/* Finds the hitters of a substep, and sends each on its way. */
#include "impact/flight.h"

#include "physics/records.h"

BodyState brz_rewind_to_impact(const Stage *stage, const Contact *contact) {
    Physics *physics = stage->physics;
    BodyState state = brz_read_body(physics, contact->body);
    Vec3 *velocity = &state.velocity.linear;
    double squared = v3_dot(*velocity, *velocity);
    if (state.motion != MOTION_DYNAMIC || squared == 0) {
        return state;
    }
    Vec3 now = state.pose.position;
    state.pose = contact->pose;
    state.pose.position =
        v3_add_scaled(state.pose.position, *velocity, -time_since_touch(stage, contact));
    Tuning tuning = brz_read_tuning(physics, contact->body);
    Vec3 gravity = tuning.has_own_gravity ? tuning.gravity : brz_gravity(physics);
    double gained = v3_dot(gravity, v3_sub(now, state.pose.position));
    if (gained > 0 && (state.has_gravity || tuning.has_own_gravity)) {
        *velocity = v3_scale(*velocity, sqrt(larger(1 - 2 * gained / squared, 0)));
    }
    return state;
}

brz_status brz_add_to_yield(const Stage *stage, Yield *yield, Body *const *bodies, uint32_t count) {
    if (!ARRAY_RESERVE(stage->context, &yield->loose, count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_APPEND(&yield->loose, bodies[i]);
    }
    return BRZ_OK;
}

/* A first look along a body's path, which makes no records. */
typedef struct Scout {
    Physics *physics;
    bool is_breakable; /* the hitter */
    bool has_found;
} Scout;

static bool could_break(void *user, void *native) {
    const Scout *scout = user;
    Physics *physics = scout->physics;
    const Body *other = brz_record_of(physics, native);
    return !scout->has_found && (scout->is_breakable || (other && judges(other)));
}

static void note_find(void *user, const EngineHit *hit) {
    Scout *scout = user;
    scout->has_found |= hit->fraction > 0;
}

static void note_bounds(void *user, void *native) {
    Scout *scout = user;
    scout->has_found |= could_break(user, native);
}

/* Whether something that can break, be it the hitter, is on the path. */
static bool is_worth_following(Physics *physics, Body *hitter, const Departure *departure,
                               bool is_kinematic) {
    const Backend *backend = physics->backend;
    Scout scout = {physics, judges(hitter) && !is_kinematic, false};
    Vec3 way = v3_scale(departure->velocity.linear, departure->duration);
    if (is_kinematic) {
        Box bounds = backend->bounds(physics->engine, hitter);
        double turn = v3_length(departure->velocity.angular) * departure->duration;
        bounds = box_expand(bounds, smaller(turn, 1) * v3_length(box_extent(bounds)));
        Box before = {v3_sub(bounds.low, way), v3_sub(bounds.high, way)};
        backend->find_in_box(physics->engine, box_union(bounds, before), note_bounds, &scout);
        return scout.has_found;
    }
    EngineProbe probe = {.body = hitter,
                         .pose = {v3_sub(departure->end.position, way), departure->end.rotation},
                         .motion = way,
                         .scale = PATH_SCALE,
                         .as_body = true};
    backend->probe(physics->engine, &probe, &(EngineFinder){could_break, note_find, &scout});
    return scout.has_found;
}

static void note_departure(void *user, const EngineFlight *flight) {
    Impacts *impacts = user;
    Physics *physics = impacts->stage->physics;
    Body stranger = {.native = flight->native};
    Body *hitter = brz_record_of(physics, flight->native);
    hitter = hitter ? hitter : &stranger;
    BodyState state = {0};
    physics->backend->read_body(physics->engine, hitter, &state);
    bool is_kinematic = state.motion == MOTION_KINEMATIC;
    Departure departure = {{0}, state.pose, state.velocity, flight->duration};
    /* A dynamic one that has passed something is followed from there. */
    if (hitter->is_leaving || (!is_kinematic && has_passed(physics, hitter)) ||
        !is_worth_following(physics, hitter, &departure, is_kinematic)) {
        return;
    }
    brz_status status = brz_wrap_body(physics, flight->native, &hitter);
    if (status == BRZ_OK) {
        departure.hitter.bits = hitter->handle;
        bool is_listed = ARRAY_PUSH(physics->context, &impacts->departures, departure);
        status = is_listed ? BRZ_OK : BRZ_ERROR_MEMORY;
    }
    brz_warn(impacts->stage, status, (brz_event){0});
}

/* Before a blast can change their velocities. */
static void find_departures(void *state, double time_step) {
    (void)time_step;
    Impacts *impacts = state;
    Physics *physics = impacts->stage->physics;
    impacts->departures.count = 0;
    if (physics->backend->list_flights) {
        physics->backend->list_flights(physics->engine, note_departure, impacts);
    }
}

static bool is_struck(const Physics *physics, brz_body body) {
    for (uint32_t i = 0; i < physics->passages.count; i++) {
        if (physics->passages.items[i].struck.bits == body.bits) {
            return true;
        }
    }
    return false;
}

/* Takes all the passages of one hitter, from `first` on, and marks them as taken. */
static brz_status follow_passages(Impacts *impacts, uint32_t first) {
    Physics *physics = impacts->stage->physics;
    Passage *passages = physics->passages.items;
    brz_body hitter = passages[first].hitter;
    Flight flight = brz_begin_flight_at(impacts, find_present(physics, hitter),
                                        &passages[first].contact, is_struck(physics, hitter));
    bool carries_on = false;
    for (uint32_t i = first; i < physics->passages.count; i++) {
        if (passages[i].hitter.bits != hitter.bits) {
            continue;
        }
        passages[i].hitter.bits = 0;
        Contact contact = passages[i].contact;
        contact.body = find_present(physics, passages[i].struck);
        contact.other = flight.body;
        if (contact.body) {
            brz_warn(impacts->stage, brz_let_yield(&flight, &contact), (brz_event){0});
        }
        carries_on |= v3_dot(flight.pace, contact.normal) > 0;
    }
    return brz_finish_flight(&flight, carries_on);
}

static void follow_hitters(void *state, double time_step) {
    (void)time_step;
    Impacts *impacts = state;
    Physics *physics = impacts->stage->physics;
    if (physics->has_lost_passage) {
        physics->has_lost_passage = false;
        brz_warn(impacts->stage,
                 FAIL(physics->context, BRZ_ERROR_MEMORY,
                      "out of memory to follow a hitter, so it was stopped"),
                 (brz_event){0});
    }
    for (uint32_t i = 0; i < physics->passages.count; i++) {
        if (physics->passages.items[i].hitter.bits != 0) {
            brz_warn(impacts->stage, follow_passages(impacts, i), (brz_event){0});
        }
    }
    for (uint32_t i = 0; i < impacts->departures.count; i++) {
        const Departure *departure = &impacts->departures.items[i];
        Body *hitter = find_present(physics, departure->hitter);
        if (hitter) {
            brz_warn(impacts->stage, brz_follow_departure(impacts, hitter, departure),
                     (brz_event){0});
        }
    }
}

static void init_impacts(void *state, Stage *stage) {
    ((Impacts *)state)->stage = stage;
}

static void free_impacts(void *state) {
    Impacts *impacts = state;
    Context *context = impacts->stage->context;
    ARRAY_FREE(context, &impacts->departures);
    ARRAY_FREE(context, &impacts->waypoints);
    ARRAY_FREE(context, &impacts->pierced);
    ARRAY_FREE(context, &impacts->found);
    ARRAY_FREE(context, &impacts->yield.loose);
}

const Component brz_impacts_component = {
    .size = sizeof(Impacts),
    .init = init_impacts,
    .free = free_impacts,
    .decisions = {[PHASE_DAMAGE] = find_departures, [PHASE_BREAK] = follow_hitters}};
