/* The one path of a hit.
 *
 * A body's role judges each contact. If the part gives way, the solver never sees the contact, and
 * once the substep has been integrated the hitter is followed along its path: what it meets is
 * judged, broken and pushed aside in order, until its time is up or something stops it. The same is
 * done for the bodies whose contacts the engine does not find: kinematic ones, and fast ones. */
#ifndef BRZ_IMPACT_IMPACTS_H
#define BRZ_IMPACT_IMPACTS_H

#include "physics/query.h"
#include "stage/stage.h"

/* A body to follow, as the solver left it. */
typedef struct Departure {
    brz_body hitter;
    Pose end;
    Velocity velocity;
    double duration; /* s in which it came to `end` */
} Departure;

/* A part in a hitter's way. */
typedef struct Waypoint {
    brz_body body;
    uint32_t tag;
    bool is_overlap; /* it is so deep in as the leg begins that it has no normal */
    double distance; /* along the leg */
    Vec3 point;
    Vec3 normal; /* out of the part */
} Waypoint;

/* Nothing in it outlasts a substep; the lists are kept for their memory. */
typedef struct Impacts {
    Stage *stage;
    ARRAY(Departure) departures;
    ARRAY(Waypoint) waypoints; /* the nearest last */
    ARRAY(brz_body) pierced;
    FoundList found;
    Yield yield;
} Impacts;

/* It goes first in each phase. */
extern const Component brz_impacts_component;

/* A contact is found after the bodies have sunk into each other, and one that gives way lets them
 * sink for a substep more. This is the state that contact->body had when they first touched. It
 * goes back along its own velocity, which keeps both momenta, and returns what gravity gave it. */
BodyState brz_rewind_to_impact(const Stage *stage, const Contact *contact);

brz_status brz_add_to_yield(const Stage *stage, Yield *yield, Body *const *bodies, uint32_t count);

#endif
