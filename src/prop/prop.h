/* Props in the world. One that rests is on no list that a step walks, and so costs nothing. */
#ifndef BRZ_PROP_PROP_H
#define BRZ_PROP_PROP_H

#include "base/def.h"
#include "base/random.h"
#include "impact/encounter.h"
#include "prop/kit.h"
#include "prop/overlap.h"
#include "rigid/life.h"
#include "rigid/rigid.h"
#include "stage/gate.h"

typedef struct Prop Prop;

typedef struct Props {
    Stage *stage;
    ARRAY(Kit *) kits;
    ARRAY(Prop *) all;
    ARRAY(Prop *) busy; /* dying or lit, oldest first; has room for all */
} Props;

/* What one of the kit's surfaces is in this prop. */
typedef struct PropSurface {
    Material *material;
    RigidSettings *settings; /* null unless an entity has this surface */
} PropSurface;

typedef struct PropPiece {
    Prop *prop;
    KitPart *part;
    brz_prop_role role;
    double scale, mass;
    uint64_t rigid;     /* the handle of an entity, which the user may destroy */
    Body *body;         /* of a remain or a particle, until it is gone */
    Visual visual;      /* the same */
    uint32_t life_slot; /* of a particle */
} PropPiece;

/* What kills a prop. */
typedef struct DeathBlow {
    brz_cause cause;
    uint64_t source;
    Vec3 point;
    Vec3 impulse;    /* to share among the pieces */
    uint64_t hitter; /* the handle of the other body of a collision, */
    Pose pose;       /* and the prop's own body as they touched */
    Velocity velocity;
} DeathBlow;

/* The latest collision, which may last for several substeps and must count once. */
typedef struct Knock {
    Encounter encounter;
    double damage; /* that it has done */
} Knock;

typedef struct Grip {
    uint64_t body; /* a handle, or 0 while the grab point is free */
    double mass;
    Vec3 moments;
} Grip;

typedef enum PropPhase { PROP_ALIVE, PROP_DYING, PROP_DEAD } PropPhase;

struct Prop {
    Props *props;
    Kit *kit;
    brz_prop_def def; /* its handles and pointers are replaced by the fields below */
    char *effect;
    PropSurface *surfaces;
    uint64_t handle;
    Body *body;     /* outside the world while it is dead */
    Visual visual;  /* has its id */
    Mesh *posed;    /* a character's own mesh, or null */
    Affine *joints; /* its pose, or null */
    Grip *grips;    /* one for each grab point */

    PropPhase phase;
    double damage;
    Knock knock;
    DeathBlow blow;
    Pose death_pose;
    double fuse; /* s until it explodes, while is_lit */
    PropPiece *pieces;
    uint32_t piece_count, particle_count;
    uint32_t slot;
    bool is_lit, is_busy;
};

extern const DefType brz_prop_def_type;
extern const Component brz_props_component;
extern const HandleKind brz_prop_kind;

/* prop.c */

/* `def` has been checked; `models` are its model and its dead models. */
brz_status brz_create_prop(Props *props, const brz_prop_def *def, Model *const *models,
                           Material *material, Prop **prop);
void brz_destroy_prop(Prop *prop);
brz_status brz_reset_prop(Prop *prop);
/* Of the model's origin. */
Pose brz_pose_of_prop(const Prop *prop);
void brz_move_prop(Prop *prop, Pose pose);
/* Copies the joint matrices, and poses the visual. */
brz_status brz_pose_character(Prop *prop, const Affine *joints);

/* Of the whole, kg/m^3. */
double brz_density_of_prop(const Prop *prop);
/* Alive, kg. */
double brz_mass_of_prop(const Prop *prop);
/* Fills in the shape, material, pose, inertia and filter of a body for a part whose mesh is at
 * `pose`, and `visual`. `trimmed`, if not null, replaces its collider. The caller releases the
 * shape. */
brz_status brz_set_up_part(Prop *prop, KitPart *part, Collider *trimmed, Pose pose, double scale,
                           double mass, BodySetup *setup, Visual *visual);

static inline Pose pose_scaled(Pose pose, double scale) {
    pose.position = v3_scale(pose.position, scale);
    return pose;
}

static inline double cube(double side) {
    return side * side * side;
}

/* Of its body, in the model, with the prop's scale. */
static inline Pose frame_of_prop(const Prop *prop) {
    return pose_scaled(pose_mul(prop->kit->alive.pose, prop->kit->alive.frame), prop->def.scale);
}

static inline brz_event event_of_prop(const Prop *prop, brz_event_kind kind) {
    brz_event event = {.kind = kind,
                       .id = prop->visual.id,
                       .user_data = prop->def.user_data,
                       .prop = {prop->handle}};
    return event;
}

/* damage.c */

extern const BodyRole brz_prop_body_role;
extern const BodyRole brz_prop_piece_role;

/* As the public call. */
brz_status brz_damage_prop(Prop *prop, double amount, Vec3 point, Vec3 impulse);
void brz_mark_prop_busy(Prop *prop);
/* The work of a substep. */
void brz_burn_fuses(void *state, double time_step);
void brz_bury_props(void *state, double time_step);
void brz_drop_idle_props(void *state, double time_step);
extern const LifeRules brz_particle_life;

/* death.c */

/* On failure the prop is still alive. */
brz_status brz_kill_prop(Prop *prop, const DeathBlow *blow);
/* Null if it is gone. */
Body *brz_body_of_piece(const Prop *prop, const PropPiece *piece);
Rigid *brz_rigid_of_piece(const Prop *prop, const PropPiece *piece);
void brz_remove_piece(Prop *prop, PropPiece *piece);
void brz_clear_pieces(Prop *prop, bool keep_entities);

/* layout.c */

/* Decides what each piece is, and where it appears in the model, whose scale is the prop's. Fills
 * kit->piece_count pieces and as many places. */
brz_status brz_lay_out_pieces(Prop *prop, Random *random, PropPiece *pieces, Occupant *places);
/* A random point inside what is alive, in the model, with the prop's scale. */
brz_status brz_point_in_prop(const Prop *prop, Random *random, Vec3 *point);

/* grab.c */

/* The body that a grab point is on, or null, and the point's pose in that body's frame. */
Body *brz_locate_grab(const Prop *prop, uint32_t grab, Pose *pose);
bool brz_grab_is_held(const Prop *prop, uint32_t grab);
brz_status brz_pick_up_prop(Prop *prop, uint32_t grab, Pose hand);
/* With a null `velocity` it keeps the hand's. */
brz_status brz_let_go_of_prop(Prop *prop, uint32_t grab, const Velocity *velocity);
void brz_let_go_of_all(Prop *prop);

#endif
