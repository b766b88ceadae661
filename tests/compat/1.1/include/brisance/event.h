/* Events. They are queued inside a step, and polled or handed to subscribers outside it. */
#ifndef BRISANCE_EVENT_H
#define BRISANCE_EVENT_H

#include <brisance/base.h>

/* Beside each kind, the fields of brz_event that it sets. Later versions may add kinds. */
typedef enum brz_event_kind {
    BRZ_EVENT_ANY = 0,             /* for subscriptions */
    BRZ_EVENT_OVERFLOW = 1,        /* index: events lost to brz_world_def.max_events */
    BRZ_EVENT_WARNING = 2,         /* name: the message; index: a brz_status; the subject */
    BRZ_EVENT_APPEAR = 3,          /* visual, rigid */
    BRZ_EVENT_VANISH = 4,          /* visual (stale by now), rigid */
    BRZ_EVENT_DEMOLITION = 5,      /* rigid, cause, other, point, normal, speed, strength (the
                                      impact's energy in J, or the damage), pieces, name (the
                                      surface), effect */
    BRZ_EVENT_SLICE = 6,           /* rigid, cause, point, normal, pieces, name, effect */
    BRZ_EVENT_ACTIVATION = 7,      /* rigid, cause, point */
    BRZ_EVENT_FADE = 8,            /* rigid, cause (age, limit or bounds), point; as it begins */
    BRZ_EVENT_RESET = 9,           /* rigid, structure or prop */
    BRZ_EVENT_JOINT_DROPPED = 10,  /* rigid, if one broke; index: how many joints of the host's */
    BRZ_EVENT_SHOT = 11,           /* source, other, rigid, point, normal, index (1 if it hit) */
    BRZ_EVENT_EXPLOSION = 12,      /* source or prop, point, strength (the range) */
    BRZ_EVENT_BOND_BROKEN = 13,    /* structure, cause, index, point, normal */
    BRZ_EVENT_GROUP_FREED = 14,    /* structure or rigid, pieces, point */
    BRZ_EVENT_VEHICLE_IMPACT = 15, /* vehicle, cause, other, point, normal, speed, strength */
    BRZ_EVENT_PART = 16,           /* part, vehicle, state, name */
    BRZ_EVENT_WHEEL = 17,          /* vehicle, index, state */
    BRZ_EVENT_LIGHT = 18,          /* vehicle, index, state */
    BRZ_EVENT_REPAIR = 19,         /* vehicle */
    BRZ_EVENT_DEATH = 20,          /* prop, cause, point, pieces */
    BRZ_EVENT_EFFECT = 21,         /* prop or rigid; effect, name, points, mass, volume */
    BRZ_EVENT_JOINT_BROKEN = 22, /* source (the brz_bullet_joint), other (its body), point, strength
                                   (the load), state (0 for a force, 1 for a torque) */

    /* These are sent only on request; see brz_reports_def. `index` is how many were merged. */
    BRZ_EVENT_CHANGED_BOX = 23, /* low, high: standing geometry has changed in there */
    BRZ_EVENT_IMPACT = 24, /* of debris: rigid, other, point, normal, speed, mass, strength (J),
                              name and other_name (the surfaces), index */
    BRZ_EVENT_REST = 25,  /* of debris: rigid (the heaviest), point, mass, name, low, high, index */
    BRZ_EVENT_WAKE = 26,  /* the same */
    BRZ_EVENT_STRAIN = 27 /* structure, point, strength (the share of what breaks it), name */
} brz_event_kind;

typedef enum brz_cause {
    BRZ_CAUSE_NONE = 0,
    BRZ_CAUSE_CALL = 1,
    BRZ_CAUSE_COLLISION = 2,
    BRZ_CAUSE_DAMAGE = 3,
    BRZ_CAUSE_GUN = 4,
    BRZ_CAUSE_BOMB = 5,
    BRZ_CAUSE_BLADE = 6,
    BRZ_CAUSE_ACTIVATOR = 7,
    BRZ_CAUSE_VELOCITY = 8,
    BRZ_CAUSE_OFFSET = 9,
    BRZ_CAUSE_CONNECTIVITY = 10,
    BRZ_CAUSE_COLLAPSE = 11,
    BRZ_CAUSE_STRESS = 12,
    BRZ_CAUSE_AGE = 13,
    BRZ_CAUSE_LIMIT = 14,
    BRZ_CAUSE_BOUNDS = 15
} brz_cause;

/* Fields that a kind does not set are zero; strings are then "". A handle in an event may have
 * gone stale while the event waited. */
typedef struct brz_event {
    brz_event_kind kind;
    brz_cause cause;
    uint64_t step;   /* substeps completed before it happened */
    double time;     /* s */
    uint64_t id;     /* the subject's stable id */
    void *user_data; /* the subject's */
    brz_rigid rigid;
    brz_structure structure;
    brz_vehicle vehicle;
    brz_part part;
    brz_prop prop;
    brz_visual visual;
    uint64_t source;    /* bits of the gun, bomb, blade or Activator behind it */
    brz_body other;     /* the other body in a collision */
    void *other_native; /* the same, as the engine's btCollisionObject */
    brz_dvec3 point;    /* m, in the world */
    brz_dvec3 normal;   /* the way in which the subject was pushed */
    float speed;        /* of approach, m/s */
    float strength;
    uint32_t index;
    uint32_t state;
    uint32_t piece_count, point_count;
    const brz_rigid *pieces;
    const brz_dvec3 *points;
    const char *name;
    const char *effect;
    const char *other_name;
    brz_dvec3 low, high; /* a box in the world, m */
    float mass;          /* kg */
    uint32_t reserved;
    double volume; /* m^3 that local damage has taken out, or turned into crumbs */
} brz_event;

/* "demolition", "bond_broken" and so on; "unknown" for a number that is no kind. */
BRZ_API const char *brz_event_kind_name(brz_event_kind kind);

/* Takes the oldest event off the queue, or returns null. It is valid until the next poll or
 * dispatch, and subscribers do not get it. Returns null inside a subscriber. */
BRZ_API const brz_event *brz_world_poll_event(brz_world *world);

/* Empties the queue into the subscribers, oldest event and oldest subscriber first, and returns
 * the number of events. Events that subscribers cause follow, to a depth of 8. */
BRZ_API uint32_t brz_world_dispatch_events(brz_world *world);

/* clang-format off */
typedef struct brz_subscription { uint64_t bits; } brz_subscription;
/* clang-format on */

/* May make any call, on anything. */
typedef void brz_event_fn(brz_world *world, const brz_event *event, void *user);

typedef struct brz_subscription_def {
    brz_stamp stamp;
    brz_event_fn *callback; /* required */
    void *user;             /* [null] */
    uint64_t subject; /* the bits of one Rigid, structure, vehicle, part, prop, visual or tool; the
                         subscription ends with its subject [0: everything] */
    brz_event_kind kind; /* [BRZ_EVENT_ANY] */
    uint32_t reserved;
} brz_subscription_def;

BRZ_API void brz_subscription_def_init(brz_subscription_def *def, size_t size);
static inline brz_subscription_def brz_subscription_def_default(void) {
    brz_subscription_def def;
    brz_subscription_def_init(&def, sizeof def);
    return def;
}

/* `subscription` may be null. */
BRZ_API brz_status brz_subscription_create(brz_world *world, const brz_subscription_def *def,
                                           brz_subscription *subscription);
BRZ_API brz_status brz_subscription_destroy(brz_world *world, brz_subscription subscription);

#endif
