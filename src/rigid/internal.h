/* What the files of this folder ask of each other. */
#ifndef BRZ_RIGID_INTERNAL_H
#define BRZ_RIGID_INTERNAL_H

#include "geometry/affine.h"
#include "geometry/model/model.h"
#include "impact/encounter.h"
#include "rigid/create.h"
#include "rigid/embody.h"
#include "rigid/form.h"
#include "rigid/judge.h"
#include "rigid/rigids.h"
#include "stage/gate.h"

struct Archive;
typedef struct Local Local;

typedef struct Skin {
    double time, earlier_time; /* of the last two poses */
    uint32_t poses;            /* so far, up to 2 */
    uint16_t *bones;           /* for each vertex, the joint that moves it most */
    Affine *joints, *earlier, *next;
} Skin;

/* The host's body, and how to leave it as we found it. */
typedef struct Adoption {
    BodyState original;
    bool changed_motion, changed_material, changed_shape;
    Material *material; /* that it had */
    bool has_own_gravity;
    Vec3 gravity;
} Adoption;

typedef struct Fading {
    double start;   /* s */
    Vec3 position;  /* of its visual then */
    Vec3 way;       /* that it sinks */
    brz_vec3 scale; /* of its visual then */
    uint32_t shrink_stage;
} Fading;

struct RigidExtras {
    RigidList children;
    RigidList spares; /* prefragmented pieces, waiting outside the world */
    PieceSet *prepared;
    FractureJob *job;
    uint32_t steps_left; /* for the job */
    Order *order;
    Model *reference; /* where its pieces came from; the settings hold it */
    Skin *skin;
    Adoption *adoption;
    Local *local;
    struct Strain *strain;
    Body *parked;        /* its body, while that waits outside the world */
    Encounter encounter; /* for collecting damage once a collision */
    Fading fading;
};

static inline Adoption *adoption_of(const Rigid *rigid) {
    return rigid->extras ? rigid->extras->adoption : NULL;
}

/* A shard that has left its structure, which counts as a piece. */
static inline bool is_freed(const Rigid *rigid) {
    return rigid->holder && rigid->piece_slot != NO_SLOT;
}

/* Bullet's static group does not collide with itself, which would not do for pieces. */
static inline Layer dynamic_layer(Layer layer) {
    enum { DEFAULT_GROUP = 1, STATIC_GROUP = 2 };
    return layer.group == STATIC_GROUP ? (Layer){DEFAULT_GROUP, layer.mask | STATIC_GROUP} : layer;
}

/* settings.c */
/* What the table of ranges cannot say. Of its handles and pointers, only which are null counts. */
brz_status brz_check_rigid_def(Context *context, const brz_rigid_def *def);

/* rigids.c */
void brz_warn_about(const Rigid *rigid, brz_status status);
/* Puts it on the list of those checked in every substep, until it has no more need. */
brz_status brz_watch_rigid(Rigid *rigid);
void brz_unwatch_rigid(Rigid *rigid);

/* rigid.c: the tree of Rigids and their lifetime */

/* Inert, with no geometry, and known to no one until it is enlisted. Null if memory ran out. */
Rigid *brz_allocate_rigid(RigidSettings *settings, uint64_t id);
/* Gives it a handle, and a place among the children of `parent`, which may be null. */
brz_status brz_enlist_rigid(Rigid *rigid, Rigid *parent);
/* Null if memory ran out. */
RigidExtras *brz_extras_of(Rigid *rigid);
/* Tells its holder, if it has one, that it leaves. */
void brz_leave_holder(Rigid *rigid, brz_cause cause, bool is_destroyed);
/* Takes it out of sight, out of the simulation and off every list but its parent's. */
void brz_withdraw_rigid(Rigid *rigid, brz_cause cause, bool is_destroyed);
/* Withdraws it for good. A piece is freed; anything else stays, for a reset. For a limit or
 * the bounds it sends the event of a fade. */
void brz_retire_rigid(Rigid *rigid, brz_cause cause);
/* Withdraws one whose pieces have taken its place. It may be freed by this. */
void brz_finish_broken(Rigid *rigid, brz_cause cause);

/* initialize.c */
brz_simulation brz_first_simulation(const Rigid *rigid);
/* Gives its body the velocity that it had at initialization. */
void brz_start_moving(Rigid *rigid);

/* form.c: geometry and mass */
void brz_give_form(Rigid *rigid, const RigidForm *form);
void brz_drop_form(Rigid *rigid);
/* At density 1, in the scaled mesh's frame. */
void brz_set_rigid_mass(Rigid *rigid, const MassProperties *mass);
/* The two halves of brz_measure_rigid(). The first leaves the engine alone. */
brz_status brz_weigh_rigid(Rigid *rigid);
brz_status brz_fit_rigid_collider(Rigid *rigid);
bool brz_has_piece_collider(const Rigid *rigid);
bool brz_rigid_needs_hulls(const Rigid *rigid);
Pose brz_principal_frame_of_rigid(const Rigid *rigid);

/* model_forms.c. A list owns a reference to each mesh and collider in it. */
typedef struct ChildForm {
    RigidForm form; /* its `mass` is null until brz_form_of_child() */
    MassProperties mass;
    bool has_mass;
    bool is_cluster;
    bool is_one_substance; /* which is then `substance`, as in Piece */
    uint32_t substance;
} ChildForm;
typedef ARRAY(ChildForm) FormList;
RigidForm brz_form_of_child(const ChildForm *child);
void brz_free_forms(Context *context, FormList *forms);
/* One for each mesh under `top`. What cannot be used is left out, with a warning about `rigid`. */
brz_status brz_list_mesh_forms(const Rigid *rigid, Model *model, uint32_t top, Vec3 scale,
                               FormList *forms);
/* The tree under `node` as one form, with `origin` of the model as its own. */
brz_status brz_list_cluster_form(const Rigid *rigid, Model *model, uint32_t node, Vec3 origin,
                                 Vec3 scale, FormList *forms);
/* What a nested cluster comes apart into. */
brz_status brz_list_cluster_children(const Rigid *rigid, FormList *forms);

/* embody.c: bodies */
Motion brz_motion_of_rigid(const Rigid *rigid);
/* Where its body is, in the frame of the mesh. */
Pose brz_frame_of_rigid_body(const Rigid *rigid);
/* After local damage has changed its collider and its mass, or a reset has changed them back. */
brz_status brz_refit_rigid_body(Rigid *rigid);
/* Null if it has no collider. */
brz_status brz_make_rigid_shape(Rigid *rigid, Shape **shape);
/* To the scale of its visual, which is `factor` of what it was. */
brz_status brz_shrink_rigid_body(Rigid *rigid, double factor);
/* Makes its body outside the world, where its visual is. */
brz_status brz_make_rigid_body(Rigid *rigid, Layer layer);
/* Takes its body out of the world. One that is not kept is freed, unless it is the host's. */
void brz_drop_rigid_body(Rigid *rigid, bool keep);
/* Applies a simulation type, and the mass, to the body that it has. */
brz_status brz_simulate_rigid(Rigid *rigid, brz_simulation simulation);
/* Applies only the motion and the mass. */
void brz_apply_motion(Rigid *rigid);
/* After its collider or scale changed. */
brz_status brz_reshape_rigid(Rigid *rigid);
void brz_set_rigid_velocity(Rigid *rigid, Velocity velocity);

/* adoption.c */
/* Reserves the host's body for an inert Rigid, and changes nothing about it yet. */
brz_status brz_adopt_body(Rigid *rigid, Body *body);
/* Applies the def to the body, at initialization. */
brz_status brz_take_over_body(Rigid *rigid);
/* Gives a triangle mesh that has to move hulls instead, and takes them back when it has not. */
brz_status brz_reshape_adopted(Rigid *rigid);
/* The world's, or the body's own if the host gave it one. */
void brz_give_gravity_back(const Rigid *rigid);
/* Leaves the body as it was found, if it is in the world. */
void brz_end_adoption(Rigid *rigid);

/* activation.c */
bool brz_needs_activation_watch(const Rigid *rigid);
void brz_watch_for_activation(Rigid *rigid);

/* judge.c: what breaks, and the limits */
/* Whether its def and its generation let it break at all. */
bool brz_is_breakable(const Rigid *rigid);
/* Whether no limit keeps it from breaking now; the second fails with the limit's name. */
bool brz_may_break(Rigid *rigid, uint32_t pieces);
brz_status brz_require_breakable(Rigid *rigid, uint32_t pieces);
/* The same, with no message. */
bool brz_can_break_now(Rigid *rigid);
/* The same bits on every system. */
double brz_cube_root(double value);
/* For a solidity of 0, with a contact that the solver has seen. */
void brz_break_at_touch(Rigid *rigid, const Contact *contact);

/* queue.c: orders, run at once or in their turn */
/* Whether it is the first hit on a Rigid that skips its first demolition. */
bool brz_order_only_prepares(const Rigid *rigid, const Order *order);
/* Takes over the order's planes. With `defer`, it runs no sooner than the break phase. */
brz_status brz_place_order(Rigid *rigid, const Order *order, bool defer);
void brz_cancel_order(Rigid *rigid);
void brz_run_orders(Stage *stage);
/* Ends a substep: the next may make pieces_per_step again. */
void brz_renew_budget(Stage *stage);

/* prepare.c: the geometry of pieces */
typedef enum SeedUse { SEED_PATTERN, SEED_AMOUNT, SEED_REFERENCE, SEED_LIFE } SeedUse;
uint64_t brz_seed_of_rigid(const Rigid *rigid, SeedUse use);
/* Whether they outlast a demolition and a reset. */
bool brz_keeps_piece_meshes(const Rigid *rigid);
/* About how many pieces a demolition will make. */
uint32_t brz_expected_pieces(const Rigid *rigid);
/* Precaches or prefragments, as its def says. */
brz_status brz_prepare_rigid(Rigid *rigid);
brz_status brz_start_caching(Rigid *rigid, const Order *order);
brz_status brz_continue_caching(Rigid *rigid);
void brz_drop_prepared(Rigid *rigid, bool keep_meshes);
/* Lists the forms of its pieces, in its own frame. */
brz_status brz_list_piece_forms(Rigid *rigid, const Order *order, FormList *forms);
/* The model that replaces it, or null for an empty one. */
Model *brz_pick_reference(const Rigid *rigid);

/* pieces.c */
/* Makes the pieces for an order, with their bodies, unlisted and outside the world. */
brz_status brz_make_pieces(Rigid *rigid, const Order *order, RigidList *pieces);
/* The steps of that: */
brz_status brz_allocate_piece(Rigid *parent, const RigidForm *form, uint64_t id, RigidList *pieces);
void brz_limit_piece_mass(Rigid *piece);
brz_status brz_embody_pieces(Rigid *parent, const RigidList *pieces);
/* Enlists and shows a piece of a parent whose mesh is at `pose`. Its body is still to be added. */
brz_status brz_place_piece(Rigid *parent, Rigid *piece, Pose pose, Velocity velocity);
void brz_count_pieces_made(Stage *stage, uint32_t count);
void brz_discard_pieces(Context *context, RigidList *pieces);

/* demolish.c */
brz_status brz_carry_out_order(Rigid *rigid, const Order *order);

/* population.c */
void brz_uncount_piece(Rigid *rigid);
void brz_remove_strays(Stage *stage);
/* Removes old, small pieces until there are no more than max_pieces. */
void brz_thin_out_pieces(Stage *stage);

/* fading.c */
brz_status brz_schedule_fading(Rigid *rigid);
extern const LifeRules brz_rigid_life;
void brz_watch_fading(Rigid *rigid);
brz_status brz_begin_fading(Rigid *rigid);
/* Gives it its size back, and calls off any fading to come. */
void brz_stop_fading(Rigid *rigid);

/* skin.c */
/* One allocation, never posed yet. Null if memory ran out. */
Skin *brz_allocate_skin(Context *context, const Model *model, uint32_t vertex_count);
brz_status brz_start_skin(Rigid *rigid);
void brz_free_skin(Rigid *rigid);
/* Of the skin at a point, both in the Rigid's frame. */
Velocity brz_velocity_of_skin(const Rigid *rigid, Vec3 point);
/* 0 if it has no skin. */
uint32_t brz_count_skin_joints(const Rigid *rigid);
/* Its pose, as one Affine for each joint; none if it has never been posed. */
const void *brz_joints_of_skin(const Rigid *rigid, uint32_t *count);
brz_status brz_give_skin_joints(Rigid *rigid, const void *joints);

/* save_extras.c: all but the children and the spares */
void brz_archive_rigid_extras(struct Archive *archive, Rigid *rigid);

/* replay.c */
Command brz_command_of_order(const Rigid *rigid, CommandKind kind, const Order *order);
/* Adds to the command of a demolition what a follower needs to check its pieces. */
void brz_describe_pieces(const Rigid *rigid, const RigidList *pieces, Command *command);
/* Fails unless the pieces can stand for those that the record tells of. */
brz_status brz_compare_pieces(const Rigid *rigid, const Command *command, const RigidList *pieces);

#endif
