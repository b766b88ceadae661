/* An engine, with our records of its bodies and the work that ends each of its substeps. */
#ifndef BRZ_PHYSICS_PHYSICS_H
#define BRZ_PHYSICS_PHYSICS_H

#include "physics/backend.h"
#include "physics/contact.h"
#include "physics/joint.h"
#include "physics/material.h"
#include "physics/wheel.h"

#include <brisance/bullet.h>
#include <brisance/debris.h>

typedef void SubstepFn(void *user, double time_step);
typedef ARRAY(Body *) BodyList;

/* From a host's bodies to their records, by open addressing. */
typedef struct HostTable {
    Body **slots;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} HostTable;

/* The slot at which the search for its record starts. */
static inline uint32_t home_of_host(const HostTable *table, const void *native) {
    return (uint32_t)(((uint64_t)(uintptr_t)native * 0x9e3779b97f4a7c15U) >> 32) &
           (table->capacity - 1);
}

/* A host's joint that was moved to a piece, or dropped. */
typedef struct MovedJoint {
    EngineJoint joint;
    Body *origin, *holder;
    Pose origin_in_holder;
    bool is_dropped;
    bool is_suspended;  /* dropped because its body left the world, until that comes back */
    bool is_unreported; /* dropped with no caller to tell the host */
} MovedJoint;

/* A contact that was kept from the solver. Its bodies may go before the substep ends, so they are
 * to be found by their handles. */
typedef struct Passage {
    Contact contact;
    brz_body struck, hitter;
} Passage;

/* m about a thing that goes away, within which others may have rested on it. */
#define WAKE_MARGIN 0.01

/* How this floor reaches debris/. */
typedef struct DebrisOwner {
    const struct DefType *def_type;
    brz_status (*configure)(Physics *physics, const brz_debris_def *def); /* null: the defaults */
    void (*list)(Physics *physics, Body *body, bool is_listed);
    void (*freeze)(Physics *physics, Body *body);  /* one that is listed and awake */
    void (*thaw)(Physics *physics, Body *body);    /* if it is frozen */
    void (*disturb)(Physics *physics, Body *body); /* thaws it, and starts its rest anew */
    /* Puts a piece where an authority has it, or with null leaves it, and wakes no other. One that
     * rests there freezes, and no debris thaws it. False, with nothing done, if it cannot freeze.
     */
    bool (*follow)(Physics *physics, Body *body, const Pose *pose, bool is_resting);
    PairMemory (*note_touch)(Physics *physics, Touch *touch); /* in the narrow phase */
    void (*sweep)(Physics *physics);                          /* first as a substep ends */
    void (*settle)(Physics *physics);                         /* last in a substep */
} DebrisOwner;

/* Told what debris does. Either call may be null; neither may change a body. */
typedef struct DebrisListener {
    /* After the solver, for each pair with a piece that met faster than `least_speed` m/s. The
     * touch has no poses, and a host's body may have no record. */
    void (*impact)(void *user, const Touch *touch);
    void (*rest)(void *user, Body *piece, bool is_frozen); /* it has frozen, or thawed */
    void *user;
    double least_speed;
} DebrisListener;

typedef struct Rubble Rubble;

/* The lists have room for all the bodies that we made, so joining one cannot fail. */
typedef struct Debris {
    const DebrisOwner *owner;
    brz_debris_def def;
    Rubble *rubble; /* the solver; null if the engine solves debris itself */
    DebrisListener listener;
    uint32_t awake_limit; /* from the world's budget; it acts as def.max_awake does */
    BodyList awake, frozen;
    Vec3 up; /* of unit length, or zero without gravity */
    double gravity;
    uint64_t freezes, thaws;
} Debris;

/* 0 for any number. */
static inline uint32_t most_awake(const Debris *debris) {
    uint32_t own = debris->def.max_awake, limit = debris->def.settle ? debris->awake_limit : 0;
    return own > 0 && (limit == 0 || own < limit) ? own : limit;
}

struct Physics {
    Context *context;
    const Backend *backend;
    void *engine;
    SubstepFn *on_substep;
    void (*on_draw)(void *user); /* the floors above may set it; see brz_draw_line() */
    /* The same. Called when any record goes, for whatever reason, but at the end of all. */
    void (*on_body_lost)(void *user, Body *body);
    void *user;

    Materials materials;
    BodyList bodies; /* every record */
    BodyList movers; /* dynamic bodies that we made, and that are in the world */
    BodyList flat;   /* made by the flat API, in that order */
    struct FlatShape *flat_shapes;
    HostTable hosts;
    Debris debris;
    Joints joints;
    WheelSets wheel_sets;
    ARRAY(MovedJoint) moved_joints;
    ARRAY(Passage) passages;                /* of this substep */
    bool has_lost_passage;                  /* for lack of memory */
    ARRAY(brz_bullet_contact) found_points; /* for the flat API to read by index */

    Body *first_pending, *last_pending; /* the batch */
    BodyList outgoing;                  /* scratch for the batch, with room for every record */
    Body *pool;                         /* records to use again */
    uint32_t batch_depth;
    uint32_t made_count, waiting_count;
    uint32_t stripped_joints; /* the host's, on bodies freed since they were last reported */
    bool has_deletions, was_crowded;
    bool has_enabled_joints; /* the host's, since the last batch ended */
    bool only_follows;       /* its world decides nothing; see BodyRole.decides_nothing */
    uint64_t ids_taken, flat_numbers_taken;
    uint64_t step; /* substeps completed */
    double time_step;
};

/* Each substep ends with: sweeps of fast bodies, BodyRole.touched, on_substep(user, dt), settling,
 * and the batched removals. On failure the engine is still the caller's. */
brz_status brz_create_physics(Context *context, const Backend *backend, void *engine,
                              const DebrisOwner *owner, SubstepFn *on_substep, void *user,
                              Physics **physics);
/* Frees every body that is left, with no word to its role, and then the engine. Safe on null. */
void brz_destroy_physics(Physics *physics);

/* How many of the host's joints were dropped since the last call, because a body left the world. */
uint32_t brz_take_dropped_joints(Physics *physics);

/* m/s; the solver leaves resting bodies slower than this. */
#define RESTING_SPEED 0.1

/* kg, as the solver has it; infinite for a body that cannot be moved. */
double brz_mass_in_touch(const Touch *touch, int side);
/* Calls BodyRole.pressed and BodyRole.touched. */
void brz_report_touches(Physics *physics, Touch *touches, uint32_t count);

#endif
