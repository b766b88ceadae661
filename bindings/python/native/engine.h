/* pybullet, as the core's physics engine.
 *
 * pybullet shows nothing of its world, and cannot call back. So each body has a Proxy here: its
 * state is read on first need, the core works on the copy, and what changed is written back when a
 * call from Python ends. Calls to pybullet itself are made by the classes Client and Link of
 * brisance/_client.py and _link.py. */
#ifndef BRZ_PYTHON_ENGINE_H
#define BRZ_PYTHON_ENGINE_H

#include "binding.h"
#include "leaves.h"

#include "physics/physics.h"

/* What a proxy has that pybullet has not. */
enum {
    CHANGED_SHAPE = 1,
    CHANGED_MASS = 2,
    CHANGED_FILTER = 4,
    CHANGED_SURFACE = 8,
    CHANGED_POSE = 16,
    CHANGED_VELOCITY = 32,
    CHANGED_SLEEP = 64
};

/* One pybullet body, or one link of it. */
typedef struct Unit {
    PyObject *link;
    uint32_t tag; /* of the leaves that it stands for, if its proxy is split */
} Unit;

/* A host's body for which one of ours stands in. */
typedef struct Original {
    PyObject *link; /* null if there is none */
    Leaves *shape;
    bool is_parked;
} Original;

typedef struct Proxy {
    Body *record;      /* null for a host's body, unless it has a stand-in */
    Leaves *shape;     /* the core's; or for a host's body its own, once it was needed */
    ARRAY(Unit) units; /* a host's body has one; ours have none outside the world */
    Original original;
    BodyState state;
    Surface surface;
    uint32_t versions, drawn_versions; /* sums over its visuals: now, and in its units */
    uint64_t serial;                   /* counts up in the order of creation */
    uint64_t read_at;                  /* the engine's epoch */
    uint32_t index;                    /* in the engine's list */
    uint32_t changes;
    bool is_split;   /* a standing compound is a unit for each shard, so that one can leave alone */
    bool is_jointed; /* a link of a robot: forces can move it, but it cannot be placed */
    bool is_parked;  /* a host's body that is outside the world */
    bool is_gone;    /* the user removed it */
} Proxy;

typedef ARRAY(Proxy *) ProxyList;

/* A visual that no body in the world carries, and the pybullet body that draws it. */
typedef struct Figure {
    uint64_t visual;
    PyObject *link;
    Pose pose;
} Figure;

typedef struct PairRule {
    Proxy *proxies[2];
    bool is_applied;
} PairRule;

typedef struct Engine {
    brz_world *world;
    Context *context;
    Physics *physics;
    PyObject *client;
    PyObject *proxies; /* a dict from each Link to the address of its proxy */
    PyObject *doomed;  /* a list of the Links of ours that are still to be removed */
    /* The first exception since Python called. The core cannot unwind, so it runs on with what the
     * proxies know, and no more calls are made to Python. */
    PyObject *error_type, *error, *traceback;
    bool is_abandoned; /* it is being collected, and leaves pybullet alone */

    ProxyList made, hosts;
    ARRAY(Figure) figures;
    ARRAY(struct Coupling *) couplings;
    ARRAY(PairRule) pair_rules;
    struct Contacts *contacts;
    uint64_t epoch; /* grows whenever pybullet may have changed */
    uint64_t serials;
    uint64_t keys; /* that bodies have been given for snapshots */
    double time_step;
} Engine;

/* engine.c: calls to Python, and the proxies. */
brz_status brz_py_attach(Engine *engine, PyObject *client);
/* The result of object.method(...), or null. `format` makes a tuple. */
PyObject *brz_py_ask(Engine *engine, PyObject *object, const char *method, const char *format, ...);
#define TELL(...) Py_DecRef(brz_py_ask(__VA_ARGS__))
/* Takes over the exception that is set, or else makes one of the core's last error. */
void brz_py_keep_error(Engine *engine);
static inline bool has_failed(const Engine *engine) {
    return engine->error_type || engine->is_abandoned;
}

Proxy *brz_py_new_proxy(Engine *engine, Body *record);
void brz_py_free_proxy(Engine *engine, Proxy *proxy);
bool brz_py_add_unit(Engine *engine, Proxy *proxy, Unit unit);
/* A body of ours is doomed by this. The order of the others stays. */
void brz_py_drop_unit(Engine *engine, Proxy *proxy, uint32_t index);
void brz_py_drop_units(Engine *engine, Proxy *proxy);
/* Made on first need for a host's link. Null for a figure, and after a failure. */
Proxy *brz_py_proxy_of(Engine *engine, PyObject *link);
/* True also after a failure. */
bool brz_py_exists(Engine *engine, PyObject *link);
/* Brings it up to date with pybullet, once an epoch, and returns it. */
Proxy *brz_py_read(Engine *engine, Proxy *proxy);
/* Null if it has none. */
const Leaves *brz_py_shape_of(Engine *engine, Proxy *proxy);

/* Borrowed; null unless the proxy is just one pybullet body. */
static inline PyObject *link_of(const Proxy *proxy) {
    return proxy->units.count == 1 && !proxy->is_gone ? proxy->units.items[0].link : NULL;
}

static inline Vec3 point_velocity(const BodyState *state, Vec3 point) {
    return v3_add(state->velocity.linear,
                  v3_cross(state->velocity.angular, v3_sub(point, state->pose.position)));
}

/* backend.c */
extern const Backend brz_py_backend;
/* The velocity that a body gains from an impulse through its origin and one about it. */
Velocity brz_py_response(const BodyState *state, Vec3 impulse, Vec3 moment);

/* stand_in.c */
void brz_py_begin_standing_in(Engine *engine, Proxy *proxy, Body *record);
void brz_py_end_standing_in(Engine *engine, Proxy *proxy);
void brz_py_park_original(Engine *engine, Proxy *proxy);

/* sync.c: writes all changes to pybullet. */
void brz_py_sync(Engine *engine);
/* The Link that draws a visual, borrowed, or null. */
PyObject *brz_py_link_of_visual(Engine *engine, brz_visual handle);

/* queries.c. pybullet does not tell a body's filter, so the usual one is assumed until we set one.
 */
Layer brz_py_layer_of(const Proxy *proxy);
void brz_py_cast_ray(void *engine, Vec3 from, Vec3 to, Layer layer, const EngineFinder *finder);
void brz_py_probe(void *engine, const EngineProbe *probe, const EngineFinder *finder);
void brz_py_find_in_box(void *engine, Box box, void (*found)(void *user, void *native), void *user);

/* step.c */
void brz_py_step(Engine *engine);
void brz_py_list_loads(void *engine, uint32_t touch, void (*found)(void *user, const EngineLoad *),
                       void *user);
void brz_py_forget_contacts(void *engine);
void brz_py_free_contacts(Engine *engine);

/* removals.c. Before a step, since a structure would make their bodies again: */
void brz_py_forget_removed_shards(Engine *engine);
/* After it: ours end, and the proxy of a host's goes once nothing names it. */
void brz_py_forget_removed_bodies(Engine *engine);

/* joints.c */
extern const JointBackend brz_py_joints;
void brz_py_sync_joints(Engine *engine);
/* Before a step: does for each joint what pybullet's constraints cannot. */
void brz_py_hold_joints(Engine *engine);
bool brz_py_pass_each_other(const Engine *engine, const Proxy *first, const Proxy *second);
/* For a proxy that loses its pybullet body: the next one gets its constraints and rules. */
void brz_py_loosen_joints(Engine *engine, const Proxy *proxy);
/* For a proxy that is about to go. */
void brz_py_end_pair_rules(Engine *engine, const Proxy *proxy);

#endif
