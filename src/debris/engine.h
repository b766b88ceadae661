/* What the debris solver asks of a physics engine, and the calls that the engine makes to it.
 *
 * An actor is a body as the solver sees it: a piece of debris, or a guest, which is anything else
 * that shares a pair with one of our shapes. Entries marked "any thread" may run on the world's
 * workers, many at once. */
#ifndef BRZ_DEBRIS_ENGINE_H
#define BRZ_DEBRIS_ENGINE_H

#include "collision/leaf_contact.h"
#include "physics/physics.h"

typedef struct ActorState {
    Vec3 position;
    brz_vec3 rows[3]; /* of its rotation */
    brz_vec3 linear, angular;
    brz_vec3 linear_gain, angular_gain; /* what forces add to those in this substep */
    brz_vec3 inverse_masses;            /* along the world's axes; 0 for a locked one */
    brz_vec3 inverse_moments;           /* about its own axes */
    brz_vec3 angular_factors;           /* about the world's axes; 0 for a locked one */
    float mass;                         /* 0 if it cannot be moved */
    float friction, restitution;
    float radius;       /* m from its origin to its furthest point, or more */
    brz_vec3 low, high; /* its bounds, from its origin */
    Box room;           /* that a private piece has in the broadphase */
    uint32_t entry;     /* differs each time that it enters the world; 0 while it is outside */
    uint64_t shape_key; /* differs whenever its shape does */
    ContactShape shape;
    bool is_asleep;
    bool is_drowsy;    /* it has been slow for long enough to sleep */
    bool is_astir;     /* it may be moving: a kinematic body that stands still is not */
    bool is_solid;     /* contacts push it, or it pushes others */
    bool is_choosy;    /* the host has named bodies that it passes through */
    bool never_rests;  /* the host keeps it awake */
    bool needs_host;   /* only the host's solver knows how it moves, or how it rubs */
    bool is_too_heavy; /* the host's solver takes it for fixed when it meets something fixed */
    bool is_private;
} ActorState;

/* Who works out an actor's velocity in a substep. */
typedef enum Handling {
    HANDLING_FIXED,  /* nobody: it is static, kinematic, frozen or asleep */
    HANDLING_OURS,   /* we do, and the host's solver does not see it */
    HANDLING_SHARED, /* the host's solver, which is told what our contacts do to it */
    HANDLING_HOSTS   /* the same, but we know too little of it to say where it ends up */
} Handling;

/* What a substep does to an actor. */
typedef struct ActorResult {
    Handling handling;
    brz_vec3 linear, angular; /* its velocity at the end */
    /* Its velocity for the way there: gaps are closed and overlaps parted. */
    brz_vec3 way_linear, way_angular;
    brz_vec3 impulse, angular_impulse; /* from the contacts that the host's solver is spared */
} ActorResult;

typedef struct ManifoldPoint {
    brz_vec3 arm;   /* from the first actor's origin to the point on it, along the world's axes */
    float distance; /* negative where they overlap */
    brz_vec3 friction; /* N s on the first actor */
    float impulse;     /* the same, along the normal */
} ManifoldPoint;

/* Where two leaves touch, or are about to. The solver reads it four floats at a time. */
typedef struct Manifold {
    void *native; /* the engine's copy or original, or null */
    uint32_t actors[2];
    uint32_t leaves[2];
    float restitution;
    uint16_t count;
    uint16_t first_native_point; /* of one that was read from the engine */
    brz_vec3 normal;             /* the way in which the second actor pushes the first */
    float friction;
    brz_vec3 offset; /* from the second actor's origin to the first's */
    float bounce;    /* its restitution; or negative, if the host's solver takes it */
    ManifoldPoint points[PATCH_MAX_POINTS];
} Manifold;

/* A triangle of a mesh, in its body's frame. */
typedef struct MeshTriangle {
    Vec3 corner;
    brz_vec3 edges[2];
    int32_t part, index; /* as the mesh numbers it */
} MeshTriangle;

typedef enum Exposure {
    EXPOSE_NOTHING,   /* the engine's copy goes */
    EXPOSE_SOLVED,    /* for the host to read */
    EXPOSE_TO_SOLVER, /* the host's solver takes it, and starts from our impulses */
    EXPOSE_FOUND /* as if the engine had found it: callbacks see it, and it keeps its impulses */
} Exposure;

/* A manifold with all that the engine needs to copy it. */
typedef struct ManifoldView {
    Manifold *manifold;
    void *natives[2];
    const LeafContact *contact;
    const MeshTriangle *triangle; /* of the second actor, or null */
    Exposure exposure;
} ManifoldView;

/* Asks for the leaves of the first actor that come within `distance` of the second's, as it moves
 * by `travel`. */
typedef struct LeafSearch {
    void *natives[2];
    brz_vec3 travel;
    float distance;
    void (*found)(void *user, const uint32_t leaves[2], const MeshTriangle *triangle);
    void *user;
} LeafSearch;

typedef enum Response { RESPONSE_NONE, RESPONSE_SENSE, RESPONSE_PUSH } Response;

/* How a pair gets its contacts. */
typedef enum PairKind {
    PAIR_DIRECT,  /* we find them, after the engine's narrow phase, and give it copies */
    PAIR_PRIVATE, /* the same, but the engine knows nothing of the pair */
    PAIR_RELAYED, /* the engine has ours found in its narrow phase, and we read them back */
    PAIR_FOREIGN, /* we read those that the engine has found by itself */
    PAIR_NEARBY   /* one manifold of a guest, read for a single substep */
} PairKind;

typedef struct DebrisBackend {
    /* The memory of contacts is the engine's, aligned to 64 bytes. It never runs out. */
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
    /* Any thread, for a piece. Forces are taken to act for `time_step`. */
    void (*read_actor)(void *engine, void *native, float time_step, ActorState *state);
    /* Any thread. A leaf of a compound, in its body's frame. */
    void (*read_leaf)(void *native, uint32_t leaf, ContactShape *shape, Placing *placing);
    void (*find_leaves)(void *engine, const LeafSearch *search);
    /* What the host allows of a pair that touches. */
    Response (*response)(void *engine, void *const natives[2]);

    bool (*allows_privacy)(void *engine);
    /* Gives a private piece this box in the broadphase. */
    void (*make_room)(void *engine, void *native, const Box *room);
    /* Opens the pairs that a piece lacks. */
    void (*find_pairs)(void *engine, void *native);
    /* Whether a private pair's bodies are still near enough to keep it. */
    bool (*are_near)(void *const natives[2]);
    /* Drops the engine's pairs for which brz_pair_is_idle() is true. */
    void (*drop_idle_pairs)(void *engine);

    /* Calls brz_offer_manifold() for each manifold that the engine has for a pair of its own. False
     * if one has points that only the host's solver understands. */
    bool (*list_manifolds)(void *engine, uint32_t *home);
    /* Calls brz_offer_nearby() for each manifold with points that the host's solver takes and that
     * has no piece. */
    void (*list_nearby)(void *engine);
    /* Hands the impulses to the original, or takes them from it. `first` is the first actor's. */
    void (*write_impulses)(void *engine, const void *first, const Manifold *manifold);
    void (*read_impulses)(void *engine, const void *first, Manifold *manifold);
    /* Makes, updates or frees the copy. */
    void (*expose)(void *engine, const ManifoldView *view);

    /* Before the host's solver, for each actor of HANDLING_SHARED or HANDLING_HOSTS. */
    void (*hand_over)(void *engine, void *native, const ActorResult *result);
    /* Any thread, after the host's solver. Moves a piece of HANDLING_OURS through the substep. */
    void (*advance)(void *native, const ActorResult *result, float time_step);
} DebrisBackend;

/* Of the host's solver. */
typedef struct SolverSettings {
    double time_step;
    uint32_t iterations;
    double least_bounce_speed;
} SolverSettings;

/* It becomes physics->debris.rubble. */
BRZ_API Rubble *brz_create_rubble(Physics *physics, const DebrisBackend *backend);
/* Once every pair is closed. Safe on null. */
BRZ_API void brz_destroy_rubble(Rubble *rubble);

/* Opens a pair of the engine's, whose number is then kept up to date in `home`. Where we find the
 * contacts, the first body is a polytope, a box or a compound. With `is_solved` we solve them. */
BRZ_API void brz_open_pair(Rubble *rubble, void *const natives[2], PairKind kind, bool is_solved,
                           uint32_t *home);
BRZ_API void brz_close_pair(Rubble *rubble, uint32_t pair);
/* Does nothing if it is open. */
BRZ_API void brz_open_private_pair(Rubble *rubble, void *const natives[2]);
/* A body leaves the world, and its private pairs close before any is looked at again. */
BRZ_API void brz_forget_actor(Rubble *rubble, void *native);
/* Whether it is of two frozen pieces that do not touch. */
BRZ_API bool brz_pair_is_idle(const Rubble *rubble, uint32_t pair);

/* Finds a pair's contacts at once, and exposes them as EXPOSE_FOUND. */
BRZ_API void brz_collide_now(Rubble *rubble, uint32_t pair);
BRZ_API void brz_list_copies(Rubble *rubble, uint32_t pair, void (*found)(void *user, void *native),
                             void *user);
/* The points of the private pairs, which no manifold of the engine has. */
BRZ_API void brz_list_private_points(Rubble *rubble,
                                     void (*found)(void *user, const EnginePoint *point),
                                     void *user);

/* A substep calls the rest in this order. */

/* Before the engine's narrow phase. */
BRZ_API void brz_begin_debris(Rubble *rubble, const SolverSettings *settings);
/* A joint holds this body. */
BRZ_API void brz_note_joint(Rubble *rubble, void *native);
/* After the narrow phase and before the engine's solver. An engine that has neither pairs nor
 * private pieces may leave this out, and move the pieces itself. */
BRZ_API void brz_solve_debris(Rubble *rubble);
/* From list_manifolds: a blank manifold to fill in, all but `actors` and `offset`. */
BRZ_API Manifold *brz_offer_manifold(Rubble *rubble);
/* From list_nearby: the same, or null if it is not wanted. */
BRZ_API Manifold *brz_offer_nearby(Rubble *rubble, void *const natives[2]);
/* Whether the host's solver must be kept from this piece. */
BRZ_API bool brz_piece_is_ours(const Rubble *rubble, const Body *piece);
/* After the engine's solver and integration. Moves the pieces, and returns the number of touches
 * that are wanted, of the pairs that the engine has not reported itself. */
BRZ_API uint32_t brz_finish_debris(Rubble *rubble, const Touch **touches);
BRZ_API void brz_list_debris_loads(const Rubble *rubble, uint32_t touch,
                                   void (*found)(void *user, const EngineLoad *load), void *user);

/* With no bodies in the world: forgets what earlier steps have left behind. */
BRZ_API void brz_restart_debris(Rubble *rubble);
/* Outside a substep, as after a snapshot: finds the contacts of all pieces, and solves nothing. */
BRZ_API void brz_survey_debris(Rubble *rubble);

#endif
