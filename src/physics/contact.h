/* How the owner of a body learns what happens to it. */
#ifndef BRZ_PHYSICS_CONTACT_H
#define BRZ_PHYSICS_CONTACT_H

#include "base/array.h"
#include "physics/body.h"

/* One pair of bodies in one substep, seen from `body`, with all their manifolds taken together. */
typedef struct Contact {
    Body *body;
    Body *other;         /* a record is made for a host's body on first need */
    uint32_t tag;        /* of the part of `body` that is hit hardest */
    uint32_t other_tag;  /* the same for `other` */
    Vec3 point;          /* on `body`, in the world: the mean of the points that approach fastest,
 or for `touched` the mean by impulse */
    Vec3 normal;         /* the way in which `other` pushes `body` */
    double depth;        /* m of overlap; negative for a CCD contact that is still to come */
    double speed;        /* of approach along the normal, before the solver; 0 if they part */
    double reduced_mass; /* kg; infinite if neither can move; a link counts with what it carries */
    double restitution;  /* of the pair */
    Pose pose;           /* of `body` when the contact was found */
    Pose other_pose;
    Vec3 impulse; /* what the solver gave `body`; set for `touched` only */
    bool is_new;  /* the two did not touch in the substep before */
} Contact;

/* The velocity at the end of `arm`. */
static inline Velocity shift_velocity(Velocity velocity, Vec3 arm) {
    return (Velocity){v3_add(velocity.linear, v3_cross(velocity.angular, arm)), velocity.angular};
}

/* What a thing that gives way takes from its hitter, and what it leaves in the hitter's path. */
typedef struct Yield {
    double energy; /* J that breaking takes out of the approach */
    Vec3 impulse;  /* that the role has given to its pieces itself, and that the hitter owes */
    /* What stays in the world with another shape, or null. It bears the blow that spends `energy`,
     * and is met anew wherever it is still in the way. Without it the nearest of `loose` bear it.
     */
    Body *rest;
    ARRAY(Body *) loose; /* the bodies that came of it, for the hitter to push aside */
} Yield;

/* What a gun, a bomb or a call does to whatever it reaches. */
typedef enum HitKind { HIT_CALL, HIT_GUN, HIT_BOMB, HIT_BLADE, HIT_ACTIVATOR } HitKind;
typedef enum Falloff { FALLOFF_NONE, FALLOFF_LINEAR, FALLOFF_QUADRATIC } Falloff;

/* What has become of a round, if the thing that it struck has taken it. */
typedef struct Piercing {
    bool is_taken; /* with its impulse */
    double left;   /* the share of it that goes on */
    Vec3 exit;     /* from here */
} Piercing;

typedef struct Hit {
    HitKind kind;
    uint64_t source;      /* handle of the tool, or 0 */
    const uint32_t *tags; /* the body's parts that were reached */
    uint32_t tag_count;
    Vec3 point;     /* on or near the body */
    Vec3 direction; /* of the shot, away from the bomb, or the normal of the blade's plane */
    double damage;  /* at `point`, falloff applied */
    double impulse; /* N s at `point`; the tool applies it afterwards, to pieces too */
    Vec3 origin;    /* with radius and falloff, the reach, for owners that break locally */
    double radius;
    Falloff falloff;
    const struct Blast *blast; /* behind a bomb's hit, while that is delivered; or null */
    Piercing *piercing;        /* of a round, for the body on its line to fill in; or null */
    bool activates;
    bool slices; /* a blade cuts along its plane; otherwise it demolishes */
    Velocity
        velocity; /* that an Activator gives; of other tools, its length is the most they add */
} Hit;

/* A copy that may outlast the hit's delivery. */
static inline Hit lasting_hit(Hit hit) {
    hit.tags = NULL;
    hit.blast = NULL;
    hit.piercing = NULL;
    return hit;
}

/* Any of these may be null. */
struct BodyRole {
    /* For a pair that approaches faster than resting ones do: in the narrow phase, or on the path
     * of a hitter. It may take notes but not change the engine's world. True means that the part
     * gives way: the solver does not see the pair in this substep, and `yield` follows. */
    bool (*judge)(const Contact *contact);
    /* Breaks what `judge` has given up, and fills in `yield`, which starts empty. `other` is null
     * if the hitter has gone meanwhile. */
    brz_status (*yield)(const Contact *contact, Yield *yield);
    /* A handle that it shares with the other bodies of the same thing, and with its pieces. */
    uint64_t (*family)(Body *body);
    /* After the solver, for each pair that touches and is awake. Bodies may be changed here.
     * A heap has thousands of such pairs, so leave this null for bodies that do not need it. */
    void (*touched)(const Contact *contact);
    /* The same, for each contact point: `impulse` is what `body` got there, friction included. */
    void (*pressed)(Body *body, Body *other, uint32_t tag, Vec3 point, Vec3 impulse);
    /* The handle of the Rigid that a part is. */
    uint64_t (*subject)(const Body *body, uint32_t tag);
    /* The one damage path. */
    brz_status (*hit)(Body *body, const Hit *hit);
    /* The body's record is about to go, because the user destroyed or released the body. */
    void (*lost)(Body *body);
    /* The density of some material has been edited. */
    void (*reweigh)(Body *body);
    /* Whether it is a piece on its way out of a hole, which rounds and blasts pass by. */
    bool (*is_flying_out)(const Body *body);
    /* Of a solid that a fast hitter may pierce; 0 for any other. */
    double (*volume)(const Body *body);
    /* It hears of contacts in a follower too. Other roles do so only where the world decides. */
    bool decides_nothing;
};

#endif
