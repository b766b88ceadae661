/* One hitter on its path through one substep. For this folder alone. */
#ifndef BRZ_IMPACT_FLIGHT_H
#define BRZ_IMPACT_FLIGHT_H

#include "impact/impacts.h"
#include "physics/physics.h"

/* A hitter that is through a piece within this time, s, is not seen to be inside it. */
#define PIERCING_TIME 0.035

typedef enum Course {
    COURSE_FREE,  /* what it meets changes its path, and it is put where that ends */
    COURSE_TIED,  /* it cannot be moved alone, so it keeps the path that the engine gave it */
    COURSE_DRIVEN /* kinematic or static: nothing slows it */
} Course;

/* The path is a few straight legs. Meanwhile the body itself stays where the engine left it. */
typedef struct Flight {
    Impacts *impacts;
    Physics *physics;
    Body *body; /* null if it has gone, and there is only breaking left to do */
    Course course;
    bool is_struck; /* it gives way too, so it gets no further than the pieces */
    double slack;   /* m by which the narrow phase can let it sink into something */

    Pose pose;       /* on the path */
    Vec3 pace;       /* the velocity at which it goes on from there */
    double time;     /* s since the path began; negative for what sank in a substep earlier */
    double duration; /* the time at which it ends */

    Vec3 heading;    /* of the leg */
    double distance; /* that it has come on the leg */
    double length;   /* that has been searched */
    double pierced;  /* the distance at which it is clear of the pieces that it has pierced */
    double limit;    /* the distance of the first thing that it had no time to meet */
    Vec3 end;        /* where it was at `duration`, once it has been further */
    bool is_stopped;
    uint32_t rests_met;

    bool has_exchanged;
    Vec3 lost;        /* the impulse on it so far */
    Contact first;    /* with the first thing that gave way, */
    brz_body witness; /* and a body that came of that; null if there is none yet */
} Flight;

static inline bool judges(const Body *body) {
    return body->role && body->role->judge;
}

static inline bool has_passed(const Physics *physics, const Body *body) {
    return body->passed_step == physics->step + 1;
}

/* Whether a hit has set it loose in this substep. */
static inline bool is_loose(const Physics *physics, const Body *body) {
    return body->loosed_step == physics->step + 1;
}

static inline Body *find_present(Physics *physics, brz_body handle) {
    Body *body = brz_find_body(physics, handle);
    return body && !body->is_leaving && brz_read_body(physics, body).in_world ? body : NULL;
}

static inline double time_since_touch(const Stage *stage, const Contact *contact) {
    return contact->speed > 0 ? clamp(contact->depth / contact->speed, 0, stage->time_step) : 0;
}

static inline Vec3 velocity_of_point(const BodyState *body, Vec3 point) {
    return shift_velocity(body->velocity, v3_sub(point, body->pose.position)).linear;
}

/* flight.c */

/* For the hitter of a contact that was kept from the solver, where the two first touched. */
Flight brz_begin_flight_at(Impacts *impacts, Body *hitter, const Contact *contact, bool is_struck);
/* Has contact->body give way, and makes the hitter pay. What came of it is in impacts->yield. */
brz_status brz_let_yield(Flight *flight, const Contact *contact);
/* With `carries_on`, follows the hitter to the end of the substep first. */
brz_status brz_finish_flight(Flight *flight, bool carries_on);
brz_status brz_follow_departure(Impacts *impacts, Body *hitter, const Departure *departure);

/* waypoint.c */

/* Adds what lies on the rest of the leg to impacts->waypoints; with a `target`, only its parts. */
brz_status brz_survey_leg(Flight *flight, const Body *target);
/* The contact as `body` sees it, with the hitter where it is on its path. */
brz_status brz_describe_contact(const Flight *flight, const Waypoint *waypoint, Body *body,
                                Contact *contact);
/* As the other body sees it. */
Contact brz_mirror_contact(const Contact *contact);

/* exchange.c */

/* Where it is on its path. */
BodyState brz_read_hitter(const Flight *flight);
/* Takes from the hitter what impacts->yield asks. */
brz_status brz_charge_hitter(Flight *flight, const Contact *contact);
brz_status brz_push_aside(Flight *flight, const Waypoint *waypoint, Body *piece);
/* Last of all: tells its role what it has lost. */
void brz_settle_with_hitter(const Flight *flight);

#endif
