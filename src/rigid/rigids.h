/* The world's Rigids as a whole. */
#ifndef BRZ_RIGID_RIGIDS_H
#define BRZ_RIGID_RIGIDS_H

#include "base/def.h"
#include "physics/query.h"
#include "rigid/life.h"
#include "rigid/rigid.h"

enum { MAX_FRUSTUM_PLANES = 8 };
#define NO_SLOT UINT32_MAX

typedef ARRAY(Rigid *) RigidList;
typedef struct DueBite DueBite;
typedef struct Lattice Lattice;

struct Rigids {
    RigidList all;            /* those that have a handle */
    RigidList watched;        /* those with something to check in every substep */
    RigidList pieces;         /* those that count toward max_pieces */
    RigidList queue;          /* those with an order, first come first; null where one has left */
    uint32_t pieces_promised; /* to the orders that will run in this substep */
    uint32_t pieces_this_step;
    Lives lives;
    ARRAY(DueBite) bites;     /* of this substep */
    FoundList found;          /* kept for its memory */
    ARRAY(uint64_t) strained; /* handles of those with stress that were pressed in this substep */
    ARRAY(Lattice *) lattices;
    bool wants_lattices; /* some local Rigid has asked for one */
    brz_limits_def limits;
    brz_counters counters;
    brz_visibility_fn *is_visible;
    void *visibility_user;
    Plane frustum[MAX_FRUSTUM_PLANES];
    uint32_t frustum_count;
};

extern const DefType brz_limits_def_type;
brz_status brz_create_rigids(Stage *stage);
void brz_destroy_rigids(Stage *stage);
/* Its state is the stage. */
extern const Component brz_rigids_component;
/* Counts it among the live pieces from now on, and lets it fade as its def says. */
brz_status brz_treat_as_debris(Rigid *rigid);

static inline bool has_bounds(const brz_limits_def *limits) {
    return v3_length(v3_widen(limits->bounds_low)) + v3_length(v3_widen(limits->bounds_high)) > 0;
}

/* For a world that has bounds. */
bool brz_has_strayed(const Stage *stage, Body *body);

#endif
