/* What Rigids and the components above them share: physics, time, ids, events and visuals. */
#ifndef BRZ_STAGE_STAGE_H
#define BRZ_STAGE_STAGE_H

#include "base/array.h"
#include "physics/contact.h"
#include "stage/budget.h"
#include "stage/events.h"
#include "stage/ids.h"
#include "stage/reports.h"

typedef struct Command Command;
typedef struct Drawing Drawing;
typedef struct Follower Follower;
typedef struct Journal Journal;
typedef struct Rigids Rigids;
typedef struct Stage Stage;
typedef struct Visual Visual;

/* What a follower's gate answers to a decision. No user ever sees it. */
#define NOT_OURS_TO_DECIDE ((brz_status)255)

/* See gate.h. */
typedef struct Gate {
    void (*record)(Stage *stage, const Command *command); /* an authority's; null leaves a gap */
    uint32_t depth;                                       /* of commands within commands */
    bool is_follower;
} Gate;

struct Stage {
    Context *context;
    Physics *physics; /* null without an engine */
    Rigids *rigids;
    EventQueue events;
    ARRAY(Visual *) visuals;
    double time;      /* s; already at the substep's end in its phases */
    double time_step; /* of the latest substep */
    uint64_t step;    /* substeps completed */
    uint64_t ids_taken;

    bool has_local_damage; /* or has had; until then, nothing holds anything up */
    IdTable rigid_ids, visual_ids;
    Gate gate;
    Budget budget;
    ARRAY(struct Blast) waiting_blasts; /* belongs to impact/ */

    /* What the host has asked to be told. Snapshots leave these alone. */
    Reports reports;
    Drawing *drawing; /* or null; see drawing.h */
    struct {
        bool is_on, may_grow;
    } heaps;
    struct {
        uint64_t step; /* after which the host gave a time of its own, plus 1 */
        double time;   /* s past that substep, and so 0 or less */
    } interpolation;

    /* These belong to replication/. */
    Journal *journal;   /* of an authority, or null */
    Follower *follower; /* of a follower, or null */
    uint64_t next_record;
};

/* The id of something that the user makes: from its key, or if that is 0 from its place in the
 * order of creation. What it makes in turn gets mix_seeds(its id, index). */
uint64_t brz_take_id(Stage *stage, uint64_t key);

/* Stamps the event with the time and queues it. Its lists and strings are copied. */
void brz_emit(Stage *stage, brz_event event);
/* Queues the context's last error as a BRZ_EVENT_WARNING about the subject that `event` names,
 * if `status` is a failure. For work inside a step, which has no caller to return it to. */
void brz_warn(Stage *stage, brz_status status, brz_event event);

brz_cause brz_cause_of_hit(const Hit *hit);

/* A substep ends with these phases. In each, the Rigids go first, then the components. */
typedef enum Phase {
    PHASE_DAMAGE, /* tools act, impacts become damage and activation */
    PHASE_BREAK,  /* what is due breaks */
    PHASE_SPLIT,  /* structures find out what fell free */
    PHASE_FADE,   /* timers, fading, and poses that must be right after the step */
    PHASE_COUNT
} Phase;

/* How a component joins the world. Its state is allocated, zeroed, on first use. */
typedef struct Component {
    size_t size;
    void (*init)(void *state, Stage *stage);
    void (*free)(void *state); /* the Rigids and the physics are still there */
    void (*phases[PHASE_COUNT])(void *state, double time_step); /* any may be null */
    /* Each runs after its phase, but not in a follower. */
    void (*decisions[PHASE_COUNT])(void *state, double time_step);
} Component;

#endif
