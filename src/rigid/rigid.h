/* Rigids, as the floors above see them. */
#ifndef BRZ_RIGID_RIGID_H
#define BRZ_RIGID_RIGID_H

#include "fracture/fracture.h"
#include "rigid/visual.h"

#include <brisance/rigid.h>
#include <brisance/world.h>

typedef struct Model Model;
typedef struct Rigid Rigid;
typedef struct RigidExtras RigidExtras;
typedef struct RigidHolder RigidHolder;

/* A checked def with all that it points to. A Rigid shares it with its children and pieces. */
typedef struct RigidSettings {
    Stage *stage;
    brz_rigid_def def; /* its handles and pointers are replaced by the fields below */
    brz_fracture_def fracture;
    Material *material;
    Material *contact_material; /* the material itself, unless one was given */
    Mesh *mesh;
    Model *model;
    Model **references; /* null for an empty one */
    uint32_t users;
} RigidSettings;

/* A structure or cluster, which carries its shards in compounds of its own. */
struct RigidHolder {
    /* The shard is being activated, broken, faded or destroyed, and loses its bonds. If it
     * is stowed, take its part out of the carrier; the carrier must last until this phase or call
     * ends, since the shard's pose and velocity are read from it right afterwards. The shard's
     * `holder` stays set, unless `is_destroyed`. */
    void (*lose)(RigidHolder *holder, Rigid *shard, brz_cause cause, bool is_destroyed);
    /* brz_reset_rigid() was called on the shard or its root. Called for each shard once it is
     * whole again, at its first pose, with no body: stow it or call brz_unstow_rigid(). */
    brz_status (*regain)(RigidHolder *holder, Rigid *shard, uint32_t keep);
    /* When that reset has ended, once or more. */
    brz_status (*regained)(RigidHolder *holder);
    /* The user is about to move the shard: give it its own body. */
    brz_status (*move)(RigidHolder *holder, Rigid *shard);
};

/* Kept small: a structure has up to 100,000. */
struct Rigid {
    RigidSettings *settings;
    uint64_t handle;
    Visual visual; /* its id, mesh, scale and pose, also while it is not shown */
    Body *body;    /* its own, or null */
    Collider *collider;
    RigidExtras *extras; /* what few Rigids need; null until then */
    Rigid *parent;
    RigidHolder *holder;
    Pose home; /* of its mesh, when it was initialized */
    double volume;
    double own_mass;          /* kg; 0 if it weighs density times volume */
    double born;              /* s */
    brz_vec3 centre, moments; /* of a mass of 1 kg, in the scaled mesh's frame */
    brz_quat axes;            /* principal, in that frame */
    float damage;
    float life;            /* s until it fades */
    uint32_t node;         /* of the model that it came from, or BRZ_NODE_NONE */
    uint32_t holder_index; /* the holder's to use */
    uint32_t slot, child_slot, watch_slot, piece_slot; /* in the lists that it is on */
    uint16_t generation;
    uint8_t phase;      /* brz_rigid_phase */
    uint8_t simulation; /* brz_simulation */
    uint8_t object;     /* brz_object */
    uint8_t demolition; /* brz_demolition; its holder may change it until a reset */
    bool is_piece;      /* made by a demolition, and freed when it is gone */
    bool is_unyielding, is_activatable;
    bool is_measured;    /* until then, volume and inertia are those of its bounds */
    bool is_unbreakable; /* a fracture failed, and is not tried again */
};

/* Geometry for a child of a Rigid. */
typedef struct RigidForm {
    Mesh *mesh;
    Collider *collider;         /* of the unscaled mesh, or null to fit one */
    const MassProperties *mass; /* of the unscaled mesh at density 1, or null to work it out */
    Pose pose;                  /* of the mesh, in the parent's frame */
    Vec3 scale;
    uint32_t node; /* or BRZ_NODE_NONE */
} RigidForm;

extern const HandleKind brz_rigid_kind;

/* Checks a caller's def. The settings come with one user. */
brz_status brz_make_rigid_settings(Stage *stage, const brz_rigid_def *def,
                                   RigidSettings **settings);
void brz_release_rigid_settings(RigidSettings *settings);

/* As the public call. An `id` of 0 takes one from the stage. */
brz_status brz_create_rigid(Stage *stage, const brz_rigid_def *def, uint64_t id, Rigid **rigid);
/* An initialized mesh root with no children, at the def's pose; the def needs no geometry. */
brz_status brz_create_empty_root(Stage *stage, const brz_rigid_def *def, uint64_t id, Rigid **root);
/* A child of a root, initialized and shown, with no body yet: stow or unstow it. */
brz_status brz_add_member(Rigid *root, const RigidForm *form, Rigid **member);
/* A Rigid of its own from geometry that the caller has prepared; `form->pose` is in the world. It
 * is initialized and shown, with no body yet. */
brz_status brz_create_rigid_from_form(RigidSettings *settings, const RigidForm *form, uint64_t id,
                                      Rigid **rigid);
/* With `make_bodies` off, it and its children are left with no bodies, ready to be stowed. */
brz_status brz_initialize_rigid(Rigid *rigid, bool make_bodies);
void brz_destroy_rigid(Rigid *rigid);
/* All that it has broken into, however deep. */
void brz_destroy_pieces(Rigid *rigid);
/* The same for the first `count` Rigids of the thing whose id is `maker`, where those have been
 * destroyed and their pieces have not. It visits every Rigid. */
void brz_destroy_orphans(Stage *stage, uint64_t maker, uint32_t count);
brz_status brz_reset_rigid(Rigid *rigid, uint32_t keep);

/* Null, with a BRZ_ERROR_HANDLE recorded. */
Rigid *brz_resolve_rigid(Stage *stage, brz_rigid handle, const char *argument);
/* Null if the body is no Rigid's own. */
Rigid *brz_rigid_of_body(const Body *body);
uint32_t brz_count_children(const Rigid *rigid);
Rigid *brz_child_of(const Rigid *rigid, uint32_t index);

/* The collision filter that it has as a dynamic body. */
Layer brz_layer_of_rigid(const Rigid *rigid);
/* Whether the host's visibility test and frustum both see the sphere. */
bool brz_is_seen(const Stage *stage, Vec3 centre, double radius);

/* Of its mesh, in the world. */
Pose brz_pose_of_rigid(const Rigid *rigid);
/* Of its centre of mass, from its own body or its carrier. */
Velocity brz_velocity_of_rigid(const Rigid *rigid);
/* In kg, in the scaled mesh's frame. Needs brz_measure_rigid() if the mesh input is late. */
MassProperties brz_mass_of_rigid(const Rigid *rigid);
/* In the scaled mesh's frame. */
Box brz_bounds_of_rigid(const Rigid *rigid);
double brz_size_of_rigid(const Rigid *rigid);
/* Works out its volume, inertia and collider, if that has not been done. */
brz_status brz_measure_rigid(Rigid *rigid);

/* Its collider and material as a part of a compound, in which its mesh has `pose`. False if it
 * has no collider. It must have been measured. */
bool brz_part_of_rigid(const Rigid *rigid, Pose pose, ShapePart *part);
/* Gives up its own body (the host's only leaves the world) and rides on `carrier` from where it
 * is. Also moves it from one carrier to another, or with null leaves it fixed in the world. */
void brz_stow_rigid(Rigid *rigid, Body *carrier);
/* Gives it its own body in the world, where it is and as fast as it moves, as `simulation`. */
brz_status brz_unstow_rigid(Rigid *rigid, brz_simulation simulation);
/* The same for a shard, which still rides in its carrier if this fails. */
brz_status brz_unstow_or_stay(Rigid *rigid, brz_simulation simulation);
/* Counts it among the live pieces from now on, and lets it fade as its def says. */
brz_status brz_treat_as_debris(Rigid *rigid);

/* Whether its def lets `cause` activate it now. */
bool brz_can_activate_rigid(const Rigid *rigid, brz_cause cause);
/* Makes it dynamic, with a body of its own, and sends the event. */
brz_status brz_activate_rigid(Rigid *rigid, brz_cause cause);

/* The energy threshold, J. */
double brz_energy_to_break(const Stage *stage, const Material *material, double solidity,
                           double volume);
/* Whether the contact passes both thresholds (speed and energy) for this material and volume. */
bool brz_contact_breaks(const Stage *stage, const Contact *contact, const Material *material,
                        double solidity, double volume);
/* BodyRole.judge and BodyRole.hit for one Rigid. A carrier calls them for the shard that was
 * struck; a demolition that results goes through the holder's `lose`. */
bool brz_judge_rigid(Rigid *rigid, const Contact *contact);
brz_status brz_hit_rigid(Rigid *rigid, const Hit *hit);
/* As the public calls. `point` may be null. */
brz_status brz_demolish_rigid(Rigid *rigid, const Vec3 *point, brz_cause cause);

/* After a contact was kept from the solver and `pieces` took the place of contact->body: spends
 * `energy` between the hitter and the pieces near the contact, and pushes those in its way. What
 * the hitter lost is reported to its role's `touched`. */
brz_status brz_pass_on_impact(Stage *stage, const Contact *contact, double energy,
                              Body *const *pieces, uint32_t count);

#endif
