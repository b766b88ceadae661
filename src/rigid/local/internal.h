/* Local damage.
 *
 * A local Rigid is as any other until it is hit. It is then *carved*: its mesh and its collider
 * come from a Carving, out of which each hit takes a Bite. aim.c and collide.c work out the bite,
 * bite.c takes it, support.c finds what has lost its hold, and fall.c lets that go. */
#ifndef BRZ_RIGID_LOCAL_INTERNAL_H
#define BRZ_RIGID_LOCAL_INTERNAL_H

#include "fracture/carve/carve.h"
#include "rigid/internal.h"
#include "rigid/local.h"

/* The first carving of a mesh at one scale, shared by counting references. */
typedef struct CarvingPlan {
    Mesh *mesh;
    brz_vec3 scale;
    Carving carving;
    uint32_t users;
    struct CarvingPlan *next; /* of the same solid */
} CarvingPlan;

/* The Rigid itself wears one batch. In a large static thing, each of the others has this. */
typedef struct Annex {
    Visual visual;
    Body *body;
    Collider *collider; /* that the body has */
} Annex;

/* What a reset gives back. */
typedef struct FirstForm {
    Mesh *mesh;
    Collider *collider;
    brz_vec3 scale, centre, moments;
    brz_quat axes;
    double volume, own_mass;
    float mean_density;
} FirstForm;

/* A hole whose pieces have not all come out yet. */
typedef struct Clearing {
    Bite bite;
    double born; /* s; as they were */
} Clearing;

struct Local {
    CarvingPlan *plan;     /* null until it is prepared or hit */
    ARRAY(HoldZone) zones; /* in the mesh's frame */
    Pose frame;            /* of its body, in that frame */
    bool is_prepared;      /* by a call */

    Carving carving;        /* has no surface until it is carved */
    FirstForm first;        /* has no mesh in a part that fell */
    uint32_t worn;          /* the batch of the Rigid's own visual and body */
    ARRAY(Annex *) annexes; /* for each batch, or null */
    ARRAY(Clearing) clearings;
    ARRAY(Hit) waiting_hits; /* of blasts, for the budget; in the mesh's frame */
    uint32_t bites_taken, pieces_made;
    bool is_stale; /* memory ran out before its visuals and bodies had followed the carving */

    Lattice *lattice; /* that finds its stress, or null */
    bool wants_lattice;

    /* A hit may reach several of its bodies, and counts once. */
    uint64_t last_source, last_step;
    Vec3 last_origin;
};

/* A bite, with what its events and its pieces need. */
typedef struct Biting {
    Bite bite;
    brz_cause cause;
    uint64_t source;
    brz_body other;
    double strength;        /* J, or damage */
    double speed;           /* m/s at which pieces leave */
    double impulse;         /* N s that the hit brings along the axis */
    double approach;        /* m/s, of a hitter */
    Yield *yield;           /* of one that goes through, or null */
    const Command *command; /* that a follower is carrying out */
    double volume;          /* set by the bite: what it took out */
} Biting;

/* A bite that a contact has earned, and that is taken once the substep's motion is over. */
struct DueBite {
    uint64_t rigid; /* a handle */
    Biting biting;
    double energy; /* J that the hitter pays, besides what it gives to the pieces */
    bool goes_through;
};

/* A chunk of a carved Rigid, or with NO_INDEX all of one that is not. */
typedef struct Member {
    Rigid *rigid;
    uint32_t slot;
} Member;

/* What may have depended on something that is taken away. In an arena. */
typedef struct Suspects {
    ARRAY(Member) members;
    bool has_hold; /* that something touches a hold itself */
} Suspects;

static inline Local *local_of(const Rigid *rigid) {
    return rigid->extras ? rigid->extras->local : NULL;
}

static inline bool is_carved(const Rigid *rigid) {
    return local_of(rigid) && local_of(rigid)->carving.surface;
}

/* plan.c */

/* Null if memory ran out. */
Local *brz_local_of(Rigid *rigid);
brz_status brz_take_plan(Context *context, Mesh *mesh, brz_vec3 scale, CarvingPlan **plan);
void brz_release_plan(Context *context, CarvingPlan *plan);
/* Its own, or until it is carved its plan's. */
brz_status brz_carving_of(Rigid *rigid, const Carving **carving);
/* Gives it a carving of its own. It must then wear it, or be mended. */
brz_status brz_start_carving(Rigid *rigid);
/* For one that has not worn it yet, or has no body. */
void brz_drop_carving(Rigid *rigid);
/* Gives it its first form back. Its body follows, in the world or once it is back there. */
brz_status brz_mend_local(Rigid *rigid);
void brz_free_local(Rigid *rigid);

/* shells.c */

CutLook brz_look_of_cuts(const Rigid *rigid);
/* That of the shell that is nearest to a point of the carving's frame, or of the world. */
const brz_material_def *brz_material_in(const Rigid *rigid, const Carving *carving, Vec3 point);
const brz_material_def *brz_material_near(Rigid *rigid, Vec3 point);
/* Of all or some of the Rigid: its volume, with the centre and the inertia that its shells'
 * densities give it. `mean_density` is as in Rigid. */
MassProperties brz_weigh_carving(const Rigid *rigid, const Carving *carving, float *mean_density);

/* wear.c */

/* Makes its mass, its visuals and its bodies follow its carving. */
brz_status brz_wear_carving(Rigid *rigid);
/* The same, but with a warning for a failure, and another try in the next substep. */
void brz_wear_or_warn(Rigid *rigid);
/* Puts all of it in one mesh and one collider. */
brz_status brz_gather_local(Rigid *rigid);
/* To the pose of its own body, and in or out of the world with it. */
void brz_bring_annexes(Rigid *rigid);
void brz_drop_annexes(Rigid *rigid);
bool brz_needs_local_watch(const Rigid *rigid);
void brz_watch_local(Rigid *rigid);

/* shape.c and aim.c */

/* J for each cubic metre that is broken out, and for each square metre of crack. */
typedef struct Resistance {
    double volume, area;
    double density; /* kg/m^3 */
    double speed;   /* m/s: the break speed, with the solidity */
} Resistance;

Resistance brz_resistance_of(const Rigid *rigid, const brz_material_def *material);
/* A round one. `axis` is of unit length. */
Bite brz_round_bite(const Rigid *rigid, const Carving *carving, Vec3 origin, Vec3 axis,
                    double radius);
/* Each gives the bite its shape, its ends and the size of its pieces. `slant` is the cosine of the
 * angle between the axis and the surface's normal. */
void brz_make_tunnel(Bite *bite, double thickness, double slant);
void brz_make_crater(Bite *bite, double depth);
brz_status brz_hit_locally(Rigid *rigid, const Hit *hit);
/* `planes` are in the world. */
brz_status brz_slice_locally(Rigid *rigid, const brz_plane *planes, uint32_t count,
                             brz_cause cause);

/* collide.c */

/* As BodyRole.judge and BodyRole.yield. */
bool brz_judge_locally(Rigid *rigid, const Contact *contact);
brz_status brz_yield_locally(Rigid *rigid, const Contact *contact, Yield *yield);
/* Takes the other bites that this substep's contacts have earned. */
void brz_run_local_collisions(Stage *stage);

/* bite.c */

/* The Rigid may be freed by this. */
brz_status brz_take_bite(Rigid *rigid, Biting *biting);
brz_status brz_replay_bite(Rigid *rigid, const Command *command);
/* Whether it is one that brz_make_cutter() can take, with a bounded number of pieces. */
bool brz_is_sound_bite(const Bite *bite);

/* offspring.c */

/* An impulse, and its moment about the world's origin. */
typedef struct Recoil {
    Vec3 impulse, moment;
} Recoil;

/* Pieces that come out of a Rigid together. */
typedef struct Offspring {
    RigidList pieces;
    Body **bodies; /* of those that have one, in the arena */
    brz_rigid *handles;
    uint32_t body_count;
    Recoil recoil; /* that the rest is owed, once it has its new mass */
} Offspring;

/* Allocates a piece of the Rigid, to be placed with the others. `mass` is at density 1. */
brz_status brz_add_offspring(Rigid *rigid, Offspring *offspring, RigidForm form,
                             MassProperties mass, uint32_t substance, float mean_density);
/* Gives them bodies, and brings them into the world, moving as their parent does. */
brz_status brz_bring_forth(Arena *arena, Rigid *rigid, Offspring *offspring);
/* After a failure. A Rigid that was not carved before is as it was. */
void brz_withdraw_offspring(Rigid *rigid, Offspring *offspring, bool was_carved);
/* After the carving has lost them, and what was in `removed`: the joints go with what is nearest,
 * and the Rigid wears what is left. If that is nothing it is broken, and may be freed. */
void brz_part_with(Rigid *rigid, const Offspring *offspring, Box removed, brz_cause cause);
void brz_announce_crumbs(const Rigid *rigid, brz_cause cause, double volume, Vec3 centre);

/* chips.c: the pieces of a hole */

/* s for which one is in flight: it makes no holes, and neither rounds nor blasts heed it. */
#define FLIGHT_TIME 1.5

void brz_throw_chips(Rigid *rigid, Offspring *offspring, const Biting *biting);
void brz_take_recoil(Rigid *rigid, Recoil recoil);
/* Whether it is a piece out of a hole that is still on its way. */
bool brz_is_flying_chip(const Rigid *rigid);
/* Ends the pieces that have stayed in their holes. */
void brz_clear_holes(Rigid *rigid);
brz_status brz_crush_chip(Rigid *chip);

/* holds.c */

/* Whether it is local, static and in no structure, and so needs a hold. */
bool brz_stands_locally(const Rigid *rigid);
bool brz_may_hold_others(const Rigid *rigid);
/* Whether anything that holds or stands, but the Rigid itself, is near this box of its frame. */
brz_status brz_has_neighbours(Rigid *rigid, Box box, bool *has_any);
/* Whether a zone holds this box of its frame, or something there that has no stress of its own. */
brz_status brz_is_box_held(Rigid *rigid, Box box, bool *is_held);
/* Adds the other Rigids that stand locally and touch the box, some of them twice. */
brz_status brz_list_locals_near(Arena *arena, Rigid *rigid, Box box, RigidList *near);
/* Adds the members of other Rigids that this one touches. */
brz_status brz_suspect_neighbours(Arena *arena, Member member, Suspects *suspects);

/* support.c */

/* Lets go of those that nothing holds now, and of all that hangs on them. */
brz_status brz_check_support(Arena *arena, const Suspects *suspects);
/* Has `remove` take a Rigid out of the world, and lets go of what only that one held. */
brz_status brz_remove_support(Rigid *rigid, brz_status (*remove)(Rigid *rigid, void *data),
                              void *data);

/* fall.c */

/* The part that each slot is in becomes a body of its own. The Rigid may be freed by this. */
brz_status brz_let_parts_fall(Rigid *rigid, const uint32_t *slots, uint32_t count);

/* stressing.c; see lattice.h */

/* It has lost what was in this box of its frame. */
void brz_note_harm(Rigid *rigid, Box box);
/* As BodyRole.pressed, for one that stands and has stress. */
brz_status brz_press_locally(Rigid *rigid, Body *other, Vec3 point, Vec3 impulse);
/* One substep's work. */
void brz_advance_lattices(Stage *stage);
void brz_free_lattices(Stage *stage);

/* thrift.c */

void brz_fit_bite_to_budget(Stage *stage, Bite *bite);
void brz_pay_for_bite(Stage *stage, const Carved *carved);
/* Sets *waits, and keeps the hit for later, if it is a blast's and there is no work left. */
brz_status brz_put_off_hole(Rigid *rigid, const Hit *hit, bool *waits);
/* Once a substep. */
void brz_take_waiting_hits(Stage *stage);
void brz_archive_waiting_hits(struct Archive *archive, Local *local);

/* save.c */

void brz_archive_local(struct Archive *archive, Rigid *rigid);

#endif
