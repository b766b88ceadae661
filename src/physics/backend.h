/* All that we ask of a physics engine, and the few calls that it makes to us.
 *
 * An entry does what it is told and decides nothing. Those marked optional may be null. Entries
 * that take a host's body are called only once `reaches` has vouched for it. */
#ifndef BRZ_PHYSICS_BACKEND_H
#define BRZ_PHYSICS_BACKEND_H

#include "physics/body.h"

/* A shape is a list of leaves: one for each hull of a part, or else for the part. A leaf keeps its
 * number when others are removed. The leaves of a host's compound are its children. */

/* A leaf of any shape, in its body's frame. */
typedef struct LeafOutline {
    uint32_t leaf;
    ShapeKind kind;
    Pose pose;
    Vec3 size;              /* as ShapePart.scale, for kinds that have no points */
    const brz_vec3 *points; /* SHAPE_HULLS: any number. SHAPE_TRIANGLES: three each. */
    uint32_t point_count;
} LeafOutline;

/* A volume that moves in a straight line, or stays. */
typedef struct EngineProbe {
    const Body *body; /* whose shape it has; or null, and then */
    ShapeKind kind;   /* a box or a sphere */
    Vec3 size;        /* as ShapePart.scale */
    Pose pose;
    Vec3 motion;
    double scale; /* of each leaf about its own centre */
    Layer layer;
    bool as_body;       /* meets only what `body` itself collides with, whatever `layer` is */
    const Body *target; /* if set, it meets no other */
    double margin;      /* m by which it is grown */
    /* If set, the volume itself, in the world; the box only bounds it. */
    const struct Convex *convex;
} EngineProbe;

/* A body whose meetings in this substep the narrow phase may miss. */
typedef struct EngineFlight {
    void *native;
    double duration; /* s in which it came to where it is, at its present velocity */
} EngineFlight;

/* Where a ray or a probe first meets a leaf. */
typedef struct EngineHit {
    void *native;
    uint32_t leaf;
    double fraction; /* of the way; 0 if they overlap at the start */
    Vec3 point;
    Vec3 normal; /* out of the leaf; may be zero for an overlap */
} EngineHit;

typedef struct EngineFinder {
    bool (*accept)(void *user, void *native); /* optional: false skips the body */
    void (*found)(void *user, const EngineHit *hit);
    void *user;
} EngineFinder;

typedef struct EnginePoint {
    void *natives[2];
    uint32_t leaves[2];
    Vec3 point;      /* on the first body */
    Vec3 normal;     /* the way in which the second pushes the first */
    double distance; /* negative where they overlap */
    double impulse;  /* along the normal, in the last substep */
} EnginePoint;

typedef struct EngineJoint {
    void *joint;
    uint32_t side; /* 0 or 1: the end that holds the body */
    Vec3 pivot;    /* in the body's frame */
} EngineJoint;

/* Of a broadphase that holds a fixed number of bodies. */
typedef struct EngineHandles {
    const char *name;
    uint32_t capacity, used;
} EngineHandles;

/* What settling needs to know of a body in every substep. */
typedef struct EngineMotion {
    Pose pose;
    Velocity velocity;
    bool is_awake;
} EngineMotion;

/* What a snapshot needs of a body beyond its BodyState. */
typedef struct ExactState {
    Vec3 position;
    Mat3 basis;       /* as the engine has it: a quaternion would not give back the same bits */
    double idle_time; /* s for which it has been slow enough to sleep */
    bool is_asleep;
    /* The rest is for bodies that we made. */
    Surface surface;
    double linear_damping, angular_damping;
    double ccd_radius, ccd_threshold;
} ExactState;

/* One pair of bodies that touch in a substep, all their contacts taken together. */
typedef struct Touch {
    Body *bodies[2]; /* one may be null */
    void *natives[2];
    uint32_t leaves[2];
    Vec3 points[2]; /* on each body */
    Vec3 normal;    /* the way in which the second pushes the first */
    Vec3 impulse;   /* on the first; once solved */
    double depth, speed, restitution;
    double masses[2]; /* 0 for a body that cannot be moved */
    Pose poses[2];    /* needed only if a body's role has `judge` or `touched` */
    bool is_awake[2];
    bool is_new;
    bool is_wanted; /* set by brz_engine_meet(): it is needed again when the substep ends */
} Touch;

/* What the solver did at one point of a touch. */
typedef struct EngineLoad {
    uint32_t leaves[2];
    Vec3 point;
    Vec3 impulse; /* on the first body, friction included */
} EngineLoad;

/* A word that the engine keeps for each pair, for us. It is 0 while they do not touch. */
typedef uint32_t PairMemory;

typedef struct Backend {
    /* The last call. All that we made is gone by then. */
    void (*destroy)(void *engine);
    /* Optional: one substep, for an engine that we own. */
    void (*step)(void *engine, double time_step);
    Vec3 (*gravity)(void *engine);
    void (*set_gravity)(void *engine, Vec3 gravity); /* optional */

    /* The parts' colliders outlast the shape. */
    brz_status (*create_shape)(void *engine, const ShapePart *parts, uint32_t count, void **shape);
    void (*destroy_shape)(void *engine, void *shape);
    /* Gives the bounds, in the world, that the leaf had. It is never the shape's last. */
    Box (*remove_leaf)(void *engine, Body *body, uint32_t leaf);
    /* Stops at the first failure of `visit`, and returns it. */
    brz_status (*outline)(void *engine, Body *body,
                          brz_status (*visit)(void *user, const LeafOutline *leaf), void *user);

    /* Sets body->native. A null shape collides with nothing. */
    brz_status (*create_body)(void *engine, Body *body, void *shape, const BodyState *state);
    void (*destroy_body)(void *engine, Body *body);
    /* The record of a body that create_body made, or null for a host's. */
    Body *(*record_of)(void *engine, void *native);
    /* Whether a host's body is in the world, found without touching it. With `is_first` the caller
     * knows it to be alive, and the engine takes its notes. */
    bool (*reaches)(void *engine, Body *body, bool is_first);
    void (*add_body)(void *engine, Body *body, Layer layer);
    /* Afterwards nothing in the engine points to them, joints aside. */
    void (*remove_bodies)(void *engine, Body *const *bodies, uint32_t count);
    /* Optional. False if there is no limit to the number of bodies. */
    bool (*read_handles)(void *engine, EngineHandles *handles);

    /* Leaves `layer` alone for a body outside the world. */
    void (*read_body)(void *engine, Body *body, BodyState *state);
    void (*read_motion)(void *engine, Body *body, EngineMotion *motion);
    /* Optional: where to draw it, `time` s past the last substep or with null as the host would. */
    Pose (*smooth_pose)(void *engine, Body *body, const double *time);
    Box (*bounds)(void *engine, Body *body);
    void (*place)(void *engine, Body *body, Pose pose);
    void (*drive)(void *engine, Body *body, Pose pose);
    void (*set_velocity)(void *engine, Body *body, Velocity velocity);
    void (*push)(void *engine, Body *body, Vec3 impulse, Vec3 point);
    /* After a change of motion or of shape, the body is taken out and added again. */
    void (*set_motion)(void *engine, Body *body, Motion motion, double mass, Vec3 moments);
    void *(*swap_shape)(void *engine, Body *body, void *shape); /* returns the one before */
    void (*set_body_gravity)(void *engine, Body *body, bool has_gravity);
    void (*set_damping)(void *engine, Body *body, double linear, double angular);
    void (*set_surface)(void *engine, Body *body, Surface surface); /* only on bodies we made */
    /* Optional, as a pair. The second is only for bodies that we made. */
    void (*read_tuning)(void *engine, Body *body, Tuning *tuning);
    void (*write_tuning)(void *engine, Body *body, const Tuning *tuning);
    void (*set_awake)(void *engine, void *native, bool is_awake);
    /* Optional: the engine's own continuous detection. A radius of 0 turns it off. */
    void (*set_ccd)(void *engine, Body *body, double radius, double threshold);

    /* Optional. A frozen body is an obstacle that costs nothing. The engine calls
     * brz_engine_stir() if the host pushes, wakes or moves it. It comes with debris/engine.h. */
    void (*freeze)(void *engine, Body *body, bool is_frozen);
    /* Optional: whether our own contact code serves the pairs that it knows. */
    void (*use_own_contacts)(void *engine, bool is_on);
    /* Optional, and only while a substep ends: the pose that the body had `share` of the way
     * through it. False if something else looks after the body's motion. */
    bool (*pose_during_substep)(void *engine, Body *body, double share, Pose *pose);
    /* Comes with the above. For two bodies that overlap: false if the host keeps them apart. */
    bool (*may_collide)(void *engine, Body *body, void *other);

    /* Optional, and once as a substep ends: each kinematic body that has moved, and each of the
     * host's that is too fast for the narrow phase and has no continuous detection. */
    void (*list_flights)(void *engine, void (*found)(void *user, const EngineFlight *), void *user);
    /* Optional. For a body that a probe of `body` has met: false if the host keeps them apart. */
    bool (*may_meet)(void *engine, Body *body, Body *other);
    /* Optional: whether a joint holds it, or it is a link, so that it cannot be moved alone. */
    bool (*is_tied)(void *engine, Body *body);

    /* Reports hits in any order; the last is the nearest. */
    void (*cast_ray)(void *engine, Vec3 from, Vec3 to, Layer layer, const EngineFinder *finder);
    /* Reports each leaf that the probe meets, once or more. */
    void (*probe)(void *engine, const EngineProbe *probe, const EngineFinder *finder);
    /* Each body whose bounds overlap the box. */
    void (*find_in_box)(void *engine, Box box, void (*found)(void *user, void *native), void *user);
    void (*list_points)(void *engine, void (*found)(void *user, const EnginePoint *point),
                        void *user);
    /* Optional, and only while a substep ends: the loaded points of the touch with this index. */
    void (*list_loads)(void *engine, uint32_t touch, void (*found)(void *user, const EngineLoad *),
                       void *user);
    void (*draw_line)(void *engine, Vec3 from, Vec3 to, Vec3 color); /* optional */

    /* Optional, as a group: the enabled joints on a body, and changes to them. The last two return
     * false, having done nothing, if the joint has left the world or is of an unknown kind. */
    void (*list_joints)(void *engine, Body *body, void (*found)(void *user, const EngineJoint *),
                        void *user);
    bool (*move_joint)(void *engine, EngineJoint joint, Body *from, Body *to, Pose from_in_to);
    bool (*enable_joint)(void *engine, EngineJoint joint, Body *holder, bool is_enabled);

    /* Optional, as a group, for snapshots. The second is for a body outside the world. */
    void (*read_exact_state)(void *engine, Body *body, ExactState *exact);
    void (*write_exact_state)(void *engine, Body *body, const ExactState *exact);
    /* Forgets what earlier steps have left behind, as far as the bodies in the world allow. */
    void (*restart)(void *engine);
    /* Finds the contacts of frozen bodies, which no substep would look for. */
    void (*find_frozen_contacts)(void *engine);

    const struct JointBackend *joints; /* optional: joint.h */
    const struct WheelBackend *wheels; /* optional: wheel.h */
} Backend;

/* The record of a host's body, or null. The body must be alive. */
BRZ_API Body *brz_engine_find_body(Physics *physics, void *native);

/* Between steps: the host has deleted a body that we made. The engine keeps it alive, outside the
 * world, until we destroy it. */
BRZ_API void brz_engine_note_deletion(Physics *physics, Body *body);

/* The friction and restitution of two leaves. `own` is what the engine has for each body.
 * False if neither has a material. One of the bodies may be null. */
BRZ_API bool brz_engine_mix(Body *const bodies[2], const uint32_t leaves[2], const Surface own[2],
                            Surface *mixed);

/* m; a first touch is a point this near, or one that the solver will act on. */
#define TOUCHING_DISTANCE 0.002

/* Whether a pair is given no contacts at all. Either body may be null, here and below. */
static inline bool pass_through_each_other(Body *const bodies[2]) {
    return bodies[0] && bodies[1] && bodies[0]->is_one_way && bodies[1]->is_one_way;
}

static inline bool listens_to_touches(const Body *body) {
    return body && (body->role || body->rest.is_listed || body->moving_index);
}

/* In the narrow phase, for a touching pair in which a body listens. True
 * keeps the pair from the solver for this substep. */
BRZ_API bool brz_engine_meet(Physics *physics, Touch *touch, PairMemory *memory);
BRZ_API void brz_engine_stir(Physics *physics, Body *body);

/* After the solver and the integration, with every touch that is wanted. */
BRZ_API void brz_engine_end_substep(Physics *physics, Touch *touches, uint32_t count,
                                    double time_step);
/* When the host draws its debug view. */
BRZ_API void brz_engine_draw(Physics *physics);

#endif
