/* The world's Rigids, and what the files of this folder ask of each other. */
#ifndef BRZ_RIGID_RIGIDS_H
#define BRZ_RIGID_RIGIDS_H

#include "base/def.h"
#include "geometry/affine.h"
#include "geometry/model/model.h"
#include "rigid/journal.h"
#include "rigid/rigid.h"

enum { MAX_FRUSTUM_PLANES = 8 };
#define NO_SLOT UINT32_MAX

typedef ARRAY(Rigid *) RigidList;
typedef struct Skin {
    double time, earlier_time; /* of the last two poses */
    uint32_t poses;            /* so far, up to 2 */
    uint16_t *bones;           /* for each vertex, the joint that moves it most */
    Affine *joints, *earlier, *next;
} Skin;

struct Rigids {
    RigidList all;            /* those that have a handle */
    RigidList watched;        /* those with something to check in every substep */
    RigidList pieces;         /* those that count toward max_pieces */
    RigidList queue;          /* those with an order, first come first; null where one has left */
    uint32_t pieces_promised; /* to the orders that will run in this substep */
    uint32_t pieces_this_step;
    brz_limits_def limits;
    brz_counters counters;
    brz_visibility_fn *is_visible;
    void *visibility_user;
    Plane frustum[MAX_FRUSTUM_PLANES];
    uint32_t frustum_count;
};

/* A demolition or a slicing that has been decided on. */
typedef struct Order {
    brz_cause cause;
    uint64_t source;
    bool has_point;
    Vec3 point;        /* in the Rigid's frame, so that it stays right while the order waits */
    brz_plane *planes; /* the same; the order owns them */
    uint32_t plane_count;
    uint32_t expected; /* pieces, roughly */
    Vec3 normal;
    double speed, strength;
    brz_body other;
    void *other_native;
    uint32_t slot;   /* in the queue */
    bool is_late;    /* it has been through the queue */
    bool is_passing; /* `contact` was kept from the solver in this substep */
    Contact contact;
    double energy;        /* that breaking takes out of the contact */
    Hit hit;              /* whose push its pieces are owed, if they come too late for it */
    const Record *record; /* that a follower is carrying out; such an order never waits */
} Order;

/* The host's body, and how to leave it as we found it. */
typedef struct Adoption {
    BodyState original;
    bool changed_motion, changed_material, changed_shape;
    Material *material; /* that it had */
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
    Body *parked;         /* its body, while that waits outside the world */
    double last_impact;   /* s; for collecting damage once an impact */
    uint64_t last_hitter; /* handle of a body */
    Fading fading;
};

static inline Stage *stage_of(const Rigid *rigid) {
    return rigid->settings->stage;
}

static inline const brz_rigid_def *def_of(const Rigid *rigid) {
    return &rigid->settings->def;
}

static inline bool is_whole(const Rigid *rigid) {
    return rigid->phase == BRZ_RIGID_WHOLE || rigid->phase == BRZ_RIGID_BREAKING;
}

static inline Adoption *adoption_of(const Rigid *rigid) {
    return rigid->extras ? rigid->extras->adoption : NULL;
}

/* Its body, in the world or not. */
static inline Body *any_body_of(const Rigid *rigid) {
    return rigid->body ? rigid->body : rigid->extras ? rigid->extras->parked : NULL;
}

static inline bool is_root(const Rigid *rigid) {
    return rigid->object == BRZ_OBJECT_MESH_ROOT;
}

/* The velocity at the end of `arm`. */
static inline Velocity shift_velocity(Velocity velocity, Vec3 arm) {
    return (Velocity){v3_add(velocity.linear, v3_cross(velocity.angular, arm)), velocity.angular};
}

/* An event about the Rigid. */
static inline brz_event event_about(const Rigid *rigid, brz_event_kind kind, brz_cause cause) {
    return (brz_event){.kind = kind,
                       .cause = cause,
                       .id = rigid->visual.id,
                       .user_data = rigid->visual.user_data,
                       .rigid = {rigid->handle}};
}

/* settings.c */
extern const DefType brz_rigid_def_type;
/* What the table of ranges cannot say. Of its handles and pointers, only which are null counts. */
brz_status brz_check_rigid_def(Context *context, const brz_rigid_def *def);

/* rigids.c */
extern const DefType brz_limits_def_type;
brz_status brz_create_rigids(Stage *stage);
void brz_destroy_rigids(Stage *stage);
void brz_step_rigids(Stage *stage, Phase phase);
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
/* Withdraws it for good. A piece is freed; anything else stays, for a reset. For BRZ_CAUSE_LIMIT
 * it sends the event of a fade. */
void brz_retire_rigid(Rigid *rigid, brz_cause cause);
/* Withdraws one whose pieces have taken its place. It may be freed by this. */
void brz_finish_broken(Rigid *rigid, brz_cause cause);
/* The model that its `node` belongs to, or null. */
Model *brz_model_of_rigid(const Rigid *rigid);

/* initialize.c */
brz_status brz_edit_rigid(Rigid *rigid, const brz_rigid_def *def);
brz_simulation brz_first_simulation(const Rigid *rigid);
/* Gives its body the velocity that it had at initialization. */
void brz_start_moving(Rigid *rigid);

/* form.c: geometry and mass */
void brz_give_form(Rigid *rigid, const RigidForm *form);
void brz_drop_form(Rigid *rigid);
/* The two halves of brz_measure_rigid(). The first leaves the engine alone. */
brz_status brz_weigh_rigid(Rigid *rigid);
brz_status brz_fit_rigid_collider(Rigid *rigid);
bool brz_rigid_needs_hulls(const Rigid *rigid);
double brz_weight_of_rigid(const Rigid *rigid);
Pose brz_principal_frame_of_rigid(const Rigid *rigid);
/* The edges of the box that has this mass and these principal moments. */
Vec3 brz_equivalent_box(double mass, Vec3 moments);
/* The centre of mass, in the world. */
Vec3 brz_centre_of_rigid(const Rigid *rigid);

/* model_forms.c. A list owns a reference to each mesh and collider in it. */
typedef struct ChildForm {
    RigidForm form; /* its `mass` is null until brz_form_of_child() */
    MassProperties mass;
    bool has_mass;
    bool is_cluster;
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
void brz_move_rigid(Rigid *rigid, Pose pose);
void brz_set_rigid_velocity(Rigid *rigid, Velocity velocity);

/* adoption.c */
/* Reserves the host's body for an inert Rigid, and changes nothing about it yet. */
brz_status brz_adopt_body(Rigid *rigid, Body *body);
/* Applies the def to the body, at initialization. */
brz_status brz_take_over_body(Rigid *rigid);
/* Gives a triangle mesh that has to move hulls instead, and takes them back when it has not. */
brz_status brz_reshape_adopted(Rigid *rigid);
/* Leaves the body as it was found, if it is in the world. */
void brz_end_adoption(Rigid *rigid);

/* role.c */
/* After a change in what it needs to hear of contacts. */
void brz_refresh_role(Rigid *rigid);

/* activation.c */
bool brz_needs_activation_watch(const Rigid *rigid);
void brz_watch_for_activation(Rigid *rigid);

/* judge.c: what breaks, and the limits */
/* Whether its def and its generation let it break at all. */
bool brz_is_breakable(const Rigid *rigid);
brz_status brz_damage_rigid(Rigid *rigid, double amount, const Order *order, bool *demolished);
/* `planes` are in the world. */
brz_status brz_slice_rigid(Rigid *rigid, const brz_plane *planes, uint32_t count, Order order);
/* For a solidity of 0, with a contact that the solver has seen. */
void brz_break_at_touch(Rigid *rigid, const Contact *contact);
Order brz_order_at(const Rigid *rigid, const Vec3 *point, brz_cause cause);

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
void brz_discard_pieces(Context *context, RigidList *pieces);

/* demolish.c */
brz_status brz_carry_out_order(Rigid *rigid, const Order *order);

/* population.c */
void brz_uncount_piece(Rigid *rigid);
/* Removes old, small pieces until there are no more than max_pieces. */
void brz_thin_out_pieces(Stage *stage);

/* fading.c */
brz_status brz_schedule_fading(Rigid *rigid);
bool brz_needs_fade_watch(const Rigid *rigid);
void brz_watch_fading(Rigid *rigid);
brz_status brz_begin_fading(Rigid *rigid);
/* Gives it its size back, and calls off any fading to come. */
void brz_stop_fading(Rigid *rigid);

/* skin.c */
/* One allocation, never posed yet. Null if memory ran out. */
Skin *brz_allocate_skin(Context *context, const Model *model, uint32_t vertex_count);
brz_status brz_start_skin(Rigid *rigid);
void brz_free_skin(Rigid *rigid);
/* `matrices` is null to take the pose from the clip. */
brz_status brz_pose_skin(Rigid *rigid, const float *matrices, uint32_t count, uint32_t clip,
                         double time);
/* Of the skin at a point, both in the Rigid's frame. */
Velocity brz_velocity_of_skin(const Rigid *rigid, Vec3 point);
/* 0 if it has no skin. */
uint32_t brz_count_skin_joints(const Rigid *rigid);
/* Its pose, as one Affine for each joint; none if it has never been posed. */
const void *brz_joints_of_skin(const Rigid *rigid, uint32_t *count);
brz_status brz_give_skin_joints(Rigid *rigid, const void *joints);

/* replay.c */
void brz_note_rigid(const Rigid *rigid, RecordKind kind, brz_cause cause);
void brz_note_preparation(const Rigid *rigid, const Order *order);
void brz_note_demolition(const Rigid *rigid, const Order *order, const RigidList *pieces);
/* Fails unless the pieces can stand for those that the record tells of. */
brz_status brz_compare_pieces(const Rigid *rigid, const Record *record, const RigidList *pieces);

#endif
