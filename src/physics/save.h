/* Materials, shapes, bodies, joints and cars in snapshots.
 *
 * A body that is in both the world and the snapshot keeps its record and the engine's object, since
 * the host may hold on to either. So a load reads each body into a plan, to be carried out last. */
#ifndef BRZ_PHYSICS_SAVE_H
#define BRZ_PHYSICS_SAVE_H

#include "geometry/save.h"
#include "physics/physics.h"

typedef enum Origin { ORIGIN_OURS, ORIGIN_FLAT, ORIGIN_HOST } Origin;

typedef struct BodyPlan {
    Body *body;
    Origin origin;
    uint64_t id, key, flat_number;
    uint64_t owner_id; /* of the Rigid, prop, vehicle or part whose body it is, or 0 */
    bool is_absent;    /* the host took it out of its world, and has its state */
    BodyState state;
    ExactState exact;
    Tuning tuning; /* of a body that we made */
    bool is_frozen;
    float rest_time; /* s for which awake debris has lain still */
    Shape *shape, *first_shape;
    Material *material;
    ARRAY(PartMaterial) overrides;
    double carried_mass;
    bool is_debris, is_one_way, weighs_by_density;
    /* Filled in by what follows it in the snapshot. */
    const BodyRole *role;
    void *owner;
    bool is_claimed, has_wheels;
} BodyPlan;

typedef struct WheelPlan {
    WheelSet *set;
    WheelReading *wheels;
    uint32_t count;
} WheelPlan;

typedef struct PhysicsPlan {
    Physics *physics;
    uint64_t (*owner_id_of)(const Body *body);
    ARRAY(BodyPlan *) bodies;
    Map plans;      /* from a body to its place in that list, plus 1 */
    Map shape_uses; /* by how many bodies, or UINT32_MAX once one has claimed it */
    uint32_t flat_count;
    Joints joints;
    ARRAY(MovedJoint) moved_joints; /* a host's joint is null here */
    WheelSets wheel_sets;
    WheelPlan *wheel_plans;
    Debris debris;               /* its def and its counts */
    void (*on_draw)(void *user); /* which outlasts the objects that asked for it */
    Vec3 gravity;
    uint64_t ids_taken, flat_numbers_taken, step;
    double time_step;
    bool has_new_density;
} PhysicsPlan;

static inline Physics *physics_of_archive(const Archive *archive) {
    return archive->physics->physics;
}

/* A host's body that we took out of the world is never read, so its record is all that we have. */
static inline bool is_held_out(const BodyPlan *plan) {
    return plan->origin == ORIGIN_HOST && !plan->state.in_world;
}

/* save_shape.c. Each returns what it was given, or in a load what it read, borrowed. */

Material *brz_archive_material(Archive *archive, Material *material);
/* For a field that holds a reference. */
void brz_archive_held_material(Archive *archive, Material **material);
Shape *brz_archive_shape(Archive *archive, Shape *shape);
/* The presets. In a survey, also all others. */
void brz_archive_materials(Archive *archive);

/* save_body.c */

/* The engine's settings, all bodies that we made, and the host's that have a key. */
void brz_archive_bodies(Archive *archive);
/* Another of the host's bodies is stored where it is first needed. */
Body *brz_archive_body(Archive *archive, Body *body);
/* The same, for a handle, which may be stale. */
void brz_archive_body_handle(Archive *archive, brz_body *handle);
BodyPlan *brz_plan_of_body(const Archive *archive, const Body *body);
/* Refuses a body that is missing, has an owner already, or is not ours where it must be. */
void brz_claim_body(Archive *archive, Body *body, bool is_hosts, const BodyRole *role, void *owner);
/* The same for a body that the owner only uses, and so never destroys. */
void brz_give_role(Archive *archive, Body *body, const BodyRole *role, void *owner);
/* For a body that has been claimed, and whose parts will be taken out: no other may have its shape.
 */
void brz_claim_shape(Archive *archive, const Body *body);
void brz_archive_velocity(Archive *archive, Velocity *velocity);
/* All but the pose. */
void brz_archive_body_state(Archive *archive, BodyState *state);

/* save_joint.c */

void brz_archive_joints(Archive *archive);
void brz_archive_joint_limits(Archive *archive, JointLimits *limits);
void brz_archive_wheel_mount(Archive *archive, WheelMount *mount);
/* Null, or one of the sets that brz_archive_joints() stored. */
WheelSet *brz_archive_wheel_set(Archive *archive, WheelSet *set);

/* restore.c: the end of a load, none of which can fail. */

/* Before the floors above destroy their objects, */
void brz_begin_clearing_physics(PhysicsPlan *plan);
/* after that, */
void brz_end_clearing_physics(PhysicsPlan *plan);
/* and once the new ones are in place. */
void brz_restore_physics(PhysicsPlan *plan);

#endif
