/* The state of the debris solver, and what the files of this folder ask of each other. */
#ifndef BRZ_DEBRIS_RUBBLE_H
#define BRZ_DEBRIS_RUBBLE_H

#include "collision/patch.h"
#include "debris/batch.h"
#include "debris/engine.h"

/* rad in a substep, for a body in contact. The solver moves each point along a straight line, so it
 * would count on any faster spin to lift a corner that has long since come round again. */
#define MAX_TURN 0.8F
/* Debris yields to, and is no obstacle for, what is this many times as heavy. */
#define OVERWHELMING_MASS 8

/* How near an awake piece is to freezing; see settle.c. */
typedef struct Calm {
    Vec3 anchor;             /* where it has stayed, */
    brz_vec3 anchor_rows[3]; /* and how it was turned */
    float speed;             /* m/s of its fastest point */
    float backing;           /* kg of something heavy that pushes it, through other pieces too */
    uint8_t carriage;     /* above 0 while it rides on an awake guest, through other pieces too */
    uint8_t false_alarms; /* times in a row that it has thawed again at once, and not moved */
    uint64_t freeze_step;
    bool has_anchor;
    bool is_fresh;     /* it has thawed, and not been solved since */
    bool is_stirring;  /* it is fast, or gains speed */
    bool was_grounded; /* when it was last solved */
} Calm;

/* What its contacts have shown of an actor in this substep. */
typedef struct Bearing {
    void *wall;  /* a fixed body that it touches, or null */
    float depth; /* m; its deepest contact */
    float backing;
    brz_vec3 net_load; /* N */
    float burden;      /* N; the sizes of its loads, added up */
    float stop;        /* the share of the substep after which something heavier stops it */
    float blow;        /* m/s at which it meets such a thing */
    uint16_t supports; /* bodies that it lies on */
    uint8_t carriage;  /* the highest of those */
    bool is_grounded;  /* it lies on something that is still */
    bool is_held;      /* it touches something that must be able to move it */
    bool is_crushing;  /* it presses on a piece that it overwhelms */
    bool is_exposed;   /* it has a pair whose contacts do not look ahead */
    bool is_borrowed;  /* a contact of it needs the host's solver */
    bool has_pose;
    bool needs_sweep, has_left_room;
} Bearing;

/* How the loads on a frozen piece have changed since it froze; see thaw.c. */
typedef struct Balance {
    brz_vec3 excess; /* N */
    float burden;    /* as in its Bearing, when it froze */
    float strain;    /* m/s that the excess would have given it by now */
    bool is_unsupported;
    bool is_doubted; /* it is on the list of those to check */
    bool is_pinned;  /* an authority has it at rest there */
} Balance;

typedef struct Actor {
    Mobility mobility;
    ActorState state;
    void *native;             /* null while the place is free */
    Body *body;               /* or null */
    const Material *material; /* of all its leaves; or null */
    float ballast;            /* kg that the solver adds to its inertia; see actors.c */
    Handling handling;
    bool is_piece, is_guest, is_frozen;
    bool is_made;                /* we are told when it leaves the world */
    bool is_gone;                /* its private pairs are to be closed */
    bool has_moved, is_reshaped; /* since the substep before */
    bool is_sound;               /* it is in the world, and all its numbers are finite */
    bool is_searched;            /* it has all its pairs */
    bool is_judge, is_listener;  /* its role hears of touches before, and after, the solver */
    Bearing bearing;
    Calm calm;
    Balance balance;
    ActorResult result;
    Pose pose;         /* if its bearing says so */
    uint32_t notes[2]; /* as Body.engine_notes */
    uint32_t pair_count;
    uint32_t solved_count;          /* of those pairs, the ones that we solve */
    uint64_t read_tick, joint_tick; /* when it was last read, and held by a joint */
} Actor;

/* An actor's place in the solver. */
typedef struct Seat {
    uint32_t slot;   /* among its bodies */
    uint32_t region; /* see batches.c; 0 for one that is fixed */
} Seat;

/* What the pass over all pairs needs of an actor. Lengths are in m. */
typedef struct Movement {
    _Alignas(32) float low[4]; /* the bounds of its way through the substep */
    float high[4];
    Vec3 position;
    double turned;   /* how far its furthest point has moved about its origin, in all */
    brz_vec3 travel; /* of its origin in this substep, if nothing stops it */
    float swing;     /* what spin and forces may add to that */
    uint32_t shape_changes;
} Movement;

/* Two leaves that are near each other. While they are apart, only its first cache line is read. */
typedef struct LeafPair {
    _Alignas(64) uint64_t key;  /* a pair's leaves are linked by rising key */
    uint32_t next, next_solved; /* or 0 */
    float clearance;            /* m by which they are out of reach, at the least */
    brz_vec3 axis;              /* that last parted two polytopes, toward the first; or zero */
    Manifold manifold;
    LeafContact contact;
    MeshTriangle triangle; /* if the second is a mesh */
} LeafPair;

/* Two actors whose boxes in the broadphase overlap. */
typedef struct Pair {
    uint32_t actors[2];
    uint32_t near; /* its NearPair, or 0 */
    uint8_t kind;
    bool is_solved;
    uint32_t *home; /* or null, if it is private */
} Pair;

/* The rest of a pair, which it has only while the two bodies' own bounds overlap. */
typedef struct NearPair {
    /* As of the last close look: */
    _Alignas(64) double turned; /* by both */
    brz_vec3 offset;            /* from the second's origin to the first's */
    float clearance;            /* m by which they were out of reach, at the least, */
    brz_vec3 axis;              /* along this axis; or along any, if it is zero */
    uint32_t shape_changes;
    float moved; /* m against each other, since the look before */
    float spare; /* m that they may move before other leaves can meet */
    uint32_t actors[2];
    uint32_t first; /* of its leaf pairs, or 0 */
    uint8_t kind;
    bool is_solved : 1;
    bool has_points : 1, had_points : 1;
    bool has_copies : 1; /* the engine may have some */
    bool has_mesh : 1;

    /* Of the leaf pairs that have points or a copy; or else of those that hold the manifolds which
     * were read from the engine. */
    uint32_t first_solved;
    Footing footing; /* on a mesh */
    brz_vec3 normal; /* the mean of its manifolds' */
    float speed;     /* m/s of its fastest approach */
    float depth;
    float arrival;                        /* the share of the substep after which they meet */
    brz_vec3 load;                        /* N on the first, when it was last solved */
    bool is_reached : 1, was_reached : 1; /* a point touches, or will in this substep */
    bool has_lost : 1;                    /* a manifold that bore a load has gone */
    bool is_hosts : 1;                    /* the host's solver takes it */
    bool needs_host : 1;
    bool was_hit : 1;     /* they approached in the substep before */
    bool is_surveyed : 1; /* it was found without being solved, so its load is not known */
    uint8_t response;
    /* What the passes on one thread need of its actors, so that they seldom read those: */
    bool is_plain : 1;     /* the host's solver has no part in either */
    bool may_wake : 1;     /* it may disturb something that rests */
    bool has_role : 1;     /* a role wants to hear of it */
    bool has_anvil : 1;    /* one cannot be moved by the other */
    bool needs_asking : 1; /* the host has a say in its response */
    bool is_spared : 1;    /* from both solvers, in this substep */
} NearPair;

typedef struct FoundLeaves {
    uint64_t key;
    uint32_t leaves[2];
    MeshTriangle triangle;
} FoundLeaves;

typedef struct KeptTouch {
    uint32_t near, first_load, load_count;
} KeptTouch;

typedef struct Arrival {
    float share;
    uint32_t order; /* its place in `looked` */
} Arrival;

/* From keys other than 0 to numbers, by open addressing. */
typedef struct Table {
    struct TableSlot *slots;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} Table;

typedef ARRAY(uint32_t) Numbers;

/* Bytes of an engine's body or manifold that are worth fetching ahead. */
enum { NATIVE_SIZE = 704 };
/* For an actor that is not live. */
enum { NO_ROUND = 255 };

struct Rubble {
    Physics *physics;
    const DebrisBackend *backend;
    void *engine;

    ARRAY(Actor) actors;
    ARRAY(Movement) movements; /* one for each actor, as are the next two: */
    ARRAY(uint8_t) rounds;     /* the round of the substep from which on its pairs are looked at */
    ARRAY(Seat) seats;
    Numbers free_actors;
    Numbers guests;
    Table actor_table; /* by native */
    ARRAY(Pair) pairs;
    Table private_pairs;
    ARRAY(NearPair) near_pairs; /* the first is not used, here and in the next */
    ARRAY(LeafPair) leaf_pairs;
    Numbers free_near_pairs, free_leaf_pairs;
    Numbers doubted; /* frozen pieces whose loads have changed */
    Numbers placed; /* frozen pieces that have been moved, so that their contacts are out of date */
    uint32_t stale_cursor; /* the private pair that is next checked for need */
    uint32_t stale_debt;   /* and how many are still to be */
    bool has_gone;         /* some actor is gone */
    bool has_idle_pairs;

    /* Of the substep. */
    uint64_t tick; /* counts substeps and surveys */
    bool in_substep;
    float time_step, last_time_step, least_bounce_speed;
    uint32_t iterations;
    uint8_t round;
    uint32_t offered;       /* the near pair whose manifolds the engine is listing */
    Numbers live;           /* actors */
    Numbers looked;         /* near pairs that were looked at closely */
    Numbers touching;       /* near pairs to solve */
    Numbers nearby;         /* near pairs of PAIR_NEARBY */
    Numbers moving;         /* actors that are not HANDLING_FIXED */
    ARRAY(uint8_t) glances; /* by pair; see cull.c */
    ARRAY(FoundLeaves) found;
    ARRAY(Arrival) arrivals;
    ARRAY(Touch) touches;
    ARRAY(KeptTouch) kept_touches;
    ARRAY(EngineLoad) loads;
    ARRAY(Manifold *) manifolds;
    Numbers scratch;
    ARRAY(Lineup) lineups;
    ARRAY(Batch) batches;
    ARRAY(BatchPoint) batch_points;
    ARRAY(Change) changes;
    ARRAY(uint64_t) open_batches;
    Region regions[MAX_REGIONS];
    uint32_t region_count;
    BatchSolver *solve;
};

static inline Actor *actor_at(const Rubble *rubble, uint32_t index) {
    return &rubble->actors.items[index];
}

static inline Actor *actor_in(const Rubble *rubble, const NearPair *pair, int side) {
    return actor_at(rubble, pair->actors[side]);
}

static inline Actor *actor_of_piece(const Physics *physics, const Body *piece) {
    return actor_at(physics->debris.rubble, piece->rest.actor);
}

static inline NearPair *near_pair_at(const Rubble *rubble, uint32_t index) {
    return &rubble->near_pairs.items[index];
}

static inline LeafPair *leaf_pair_at(const Rubble *rubble, uint32_t index) {
    return index ? &rubble->leaf_pairs.items[index] : NULL;
}

static inline bool is_read_from_engine(uint8_t kind) {
    return kind >= PAIR_RELAYED;
}

#define FOR_EACH_LEAF_PAIR(leaf, rubble, first)                                                    \
    for (LeafPair *leaf = leaf_pair_at(rubble, first); leaf; /* NOLINT: it is a name */            \
         (leaf) = leaf_pair_at(rubble, (leaf)->next))

#define FOR_EACH_SOLVED(leaf, rubble, first)                                                       \
    for (LeafPair *leaf = leaf_pair_at(rubble, first); leaf; /* NOLINT: it is a name */            \
         (leaf) = leaf_pair_at(rubble, (leaf)->next_solved))

/* s; for one that has never frozen, since the world began. */
static inline float time_since_freezing(const Rubble *rubble, const Actor *actor) {
    return (float)(rubble->physics->step - actor->calm.freeze_step) * rubble->time_step;
}

static inline bool is_tied(const Rubble *rubble, const Actor *actor) {
    return actor->state.needs_host || actor->joint_tick == rubble->tick;
}

/* Whether `actor` is too light to move `other`. */
static inline bool is_overwhelmed(const Actor *actor, const Actor *other) {
    return actor->state.mass > 0 &&
           (other->state.mass == 0 || other->state.mass > OVERWHELMING_MASS * actor->state.mass);
}

/* m by which a pair's surfaces may come nearer in this substep, as far as we look ahead. */
static inline float distance_ahead(const NearPair *pair, const Movement *a, const Movement *b) {
    return pair->is_solved ? f3_length(f3_sub(a->travel, b->travel)) + a->swing + b->swing : 0;
}

static inline void prefetch_all(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) {
        prefetch((const char *)memory + at);
    }
}

/* In a pass over `touching`: fetches what is soon needed, and `size` bytes of its first manifold.
 */
static inline void prefetch_touching(const Rubble *rubble, uint32_t at, size_t size) {
    if (at + 8 < rubble->touching.count) {
        const NearPair *next = near_pair_at(rubble, rubble->touching.items[at + 4]);
        prefetch_all(near_pair_at(rubble, rubble->touching.items[at + 8]), sizeof(NearPair));
        prefetch_all(&rubble->leaf_pairs.items[next->first_solved], size);
    }
}

/* The sine of the angle at which the other pushes this side up. */
static inline float rise_in(const Rubble *rubble, const NearPair *pair, int side) {
    float rise = f3_dot(pair->normal, v3_narrow(rubble->physics->debris.up));
    return side ? -rise : rise;
}

/* N s on the first actor. */
static inline brz_vec3 impulse_at(const Manifold *manifold, const ManifoldPoint *point) {
    return f3_add_scaled(point->friction, manifold->normal, point->impulse);
}

/* Whether the host should hear of it. The rest only keep fast bodies from passing each other. */
static inline bool is_touching(const ManifoldPoint *point) {
    return point->distance <= MAX_REACH || point->impulse > 0;
}

/* storage.c: lists and tables in the engine's memory, and work on many threads. */

void *brz_grow_list(const Rubble *rubble, void *items, uint32_t *capacity, size_t wanted,
                    size_t size);
#define LIST_FIT(rubble, list, wanted)                                                             \
    ((size_t)(wanted) <= (list)->capacity                                                          \
         ? (void)0                                                                                 \
         : (void)((list)->items = brz_grow_list(rubble, (list)->items, &(list)->capacity, wanted,  \
                                                sizeof *(list)->items)))
#define LIST_PUSH(rubble, list, ...)                                                               \
    (LIST_FIT(rubble, list, (size_t)(list)->count + 1), ARRAY_APPEND(list, __VA_ARGS__))

/* Null if the key is not there. */
uint32_t *brz_find_in_table(const Table *table, uint64_t key);
void brz_add_to_table(const Rubble *rubble, Table *table, uint64_t key, uint32_t value);
void brz_remove_from_table(Table *table, uint64_t key);

/* Does the items from `first` to before `end`. */
typedef void RubbleWork(Rubble *rubble, uint32_t first, uint32_t end, const void *data);
/* Has `count` items done. A worker takes `grain` of them at a time. */
void brz_share_out(Rubble *rubble, uint32_t count, uint32_t grain, RubbleWork *work,
                   const void *data);

/* actors.c */

/* Made on first need. */
uint32_t brz_actor_of(Rubble *rubble, void *native);
/* Null if it has none. */
Actor *brz_find_actor(const Rubble *rubble, const void *native);
void brz_set_piece(Rubble *rubble, Body *body, bool is_piece);
/* A piece may be read on any thread. */
void brz_read_actor(Rubble *rubble, uint32_t index);
/* Reads it, unless it is frozen or that has been done in this substep. */
void brz_meet_actor(Rubble *rubble, uint32_t index);
/* Reads the awake pieces and the guests that they may meet, and frees the guests in no pair. */
void brz_read_actors(Rubble *rubble);
/* Finds the host's bodies that have left the world with private pairs. */
void brz_check_guests(Rubble *rubble);
void brz_set_mobility(Actor *actor);
/* Has its pairs looked at, from the next round on. */
void brz_enliven(Rubble *rubble, uint32_t index);

/* pairs.c */

uint32_t brz_new_near_pair(Rubble *rubble, const Pair *pair);
/* With its leaf pairs. What it held up loses that support. */
void brz_drop_near_pair(Rubble *rubble, uint32_t index);
uint32_t brz_new_leaf_pair(Rubble *rubble, const NearPair *pair);
void brz_drop_leaf_pair(Rubble *rubble, NearPair *pair, uint32_t index);
void brz_drop_leaf_pairs(Rubble *rubble, NearPair *pair);
void brz_close_pairs_of_the_gone(Rubble *rubble);
/* Gives the live pieces from this place in the list on the pairs that they lack. */
void brz_find_pairs(Rubble *rubble, uint32_t first_live);
/* Any thread. */
bool brz_may_have_left_room(const Rubble *rubble, const Actor *actor);
/* After the solver: a private piece that it has sent out of its room gets a larger one. */
void brz_widen_rooms(Rubble *rubble);
void brz_close_stale_pairs(Rubble *rubble);

/* copies.c: manifolds that are given to the engine, or read from it. */

void brz_expose_leaf_pair(Rubble *rubble, NearPair *pair, LeafPair *leaf, Exposure exposure);
void brz_read_manifolds(Rubble *rubble, uint32_t near, uint32_t *home);
void brz_drop_read_manifolds(Rubble *rubble, NearPair *pair);
/* After our solver, for every pair that was looked at. */
void brz_publish_contacts(Rubble *rubble);
/* After the host's. */
void brz_take_hosts_impulses(Rubble *rubble);

/* leaves.c */

/* Any thread. Counts the pair's last move, and says whether its leaves serve for `ahead` m more. */
bool brz_leaves_hold(const Rubble *rubble, NearPair *pair, float ahead);
void brz_list_leaves(Rubble *rubble, NearPair *pair, float ahead);

/* cull.c: adds to `looked` the pairs of the actors that became live for this round. */
void brz_find_contacts(Rubble *rubble);

/* narrow.c */

void brz_collide_pair(const Rubble *rubble, NearPair *pair);
/* A RubbleWork on an array of near pairs. */
void brz_collide_pairs(Rubble *rubble, uint32_t first, uint32_t end, const void *looked);
/* m/s at which the two come nearer at this point, before forces act. */
float brz_approach_at(const Rubble *rubble, const Manifold *manifold, const ManifoldPoint *point);
/* Sums up the manifolds to solve. */
void brz_describe_pair(const Rubble *rubble, NearPair *pair);

static inline bool will_touch(const Rubble *rubble, const ManifoldPoint *point, float speed) {
    return point->distance <= (float)TOUCHING_DISTANCE + greater(speed, 0) * rubble->time_step;
}

/* touches.c */

/* All but its poses and its impulse. */
Touch brz_touch_of_pair(const Rubble *rubble, const NearPair *pair);
/* Lists the pairs to solve, as far as the host and the bodies' roles allow them. */
void brz_judge_pairs(Rubble *rubble);
/* Adds the impulses to the touches that were wanted, and tells the listener of impacts. */
void brz_finish_touches(Rubble *rubble);

/* handling.c */

/* Decides which solver takes each actor and pair, and lists `moving` and `manifolds`. */
void brz_assign_handling(Rubble *rubble);
/* Tells the engine what our contacts do to the bodies that it moves. */
void brz_hand_over(Rubble *rubble);

/* batches.c: arranges `manifolds` for the solver, and numbers the actors in `moving`. */
void brz_fill_batches(Rubble *rubble);
/* solver.c: leaves the impulses in the manifolds, and the result in each moving actor. */
void brz_solve_batches(Rubble *rubble);

/* debris.c */

void brz_freeze(Physics *physics, Body *body);
/* If it is frozen. */
void brz_thaw(Physics *physics, Body *body);
void brz_thaw_all(Physics *physics);

/* thaw.c */

/* Before the solver: wakes what a pair disturbs. */
void brz_feel_pair(Rubble *rubble, uint32_t near);
/* The pair has no points any more. */
void brz_part_pair(Rubble *rubble, NearPair *pair);
/* After the solver: notes how the touching pairs bear on their actors. */
void brz_weigh_pairs(Rubble *rubble);
/* Thaws the frozen pieces that their contacts no longer hold still. */
void brz_thaw_unbalanced(Rubble *rubble, float time_step);

/* settle.c */

/* After the solver; any thread. */
void brz_time_rest(const Rubble *rubble, Actor *actor);
void brz_settle(Physics *physics);
/* Whether it has stayed in its place for the settle time. */
bool brz_has_rested(const Debris *debris, const Actor *actor);

/* sleep.c: as the engine would, had it solved them. */
void brz_put_islands_to_sleep(Rubble *rubble);

/* sweep.c */

/* Whether the solver has sent a piece where its contacts did not look. Any thread. */
bool brz_needs_sweep(const Rubble *rubble, uint32_t actor);
/* Moves bodies back along their way, if they have just passed into or through an obstacle. */
void brz_sweep_bodies(Physics *physics);
PairMemory brz_note_touch(Physics *physics, Touch *touch);

#endif
