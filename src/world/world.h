/* The world: owns every component, and fixes the order of a step. */
#ifndef BRZ_WORLD_WORLD_H
#define BRZ_WORLD_WORLD_H

#include "impact/impacts.h"
#include "stage/stage.h"

#include <brisance/fracture.h>

typedef struct Backend Backend;
typedef struct Subscriber Subscriber;

/* Within a phase, components run in this order. They are freed in the opposite one. */
typedef enum ComponentId {
    COMPONENT_SCENERY, /* visuals that the user made */
    COMPONENT_GUNS,
    COMPONENT_BOMBS,
    COMPONENT_BLADES,
    COMPONENT_ACTIVATORS,
    COMPONENT_PROPS,
    COMPONENT_VEHICLES,
    COMPONENT_STRUCTURES,
    COMPONENT_COUNT
} ComponentId;

struct brz_world {
    Context context;  /* first: see context_of() */
    Physics *physics; /* null without an engine */
    Stage stage;
    Impacts impacts;
    struct {
        const Component *type;
        void *state;
    } components[COMPONENT_COUNT];
    ARRAY(Subscriber *) subscribers;
    double phase_ms[PHASE_COUNT];
    void *snapshot; /* the bytes that the last save lent out */
    bool is_dispatching;
    bool is_doomed; /* a subscriber destroyed it, which takes effect when the dispatch ends */
};

/* Opens every public function. A null world has nowhere to leave a message. */
#define REQUIRE_WORLD(world)                                                                       \
    do {                                                                                           \
        if (!(world)) {                                                                            \
            return BRZ_ERROR_ARGUMENT;                                                             \
        }                                                                                          \
    } while (0)

/* Opens every public function that needs an engine. */
#define REQUIRE_PHYSICS(world)                                                                     \
    do {                                                                                           \
        REQUIRE_WORLD(world);                                                                      \
        if (!(world)->physics) {                                                                   \
            return FAIL(&(world)->context, BRZ_ERROR_STATE,                                        \
                        "the world has no physics: make it with brz::attach or "                   \
                        "brz_bullet_world_create");                                                \
        }                                                                                          \
    } while (0)

/* Opens every public function that breaks or mends something. */
#define REQUIRE_SAY(world)                                                                         \
    do {                                                                                           \
        if ((world)->stage.gate.is_follower) {                                                     \
            return FAIL(                                                                           \
                &(world)->context, BRZ_ERROR_STATE,                                                \
                "the world is a follower, and decides nothing: make this call on the authority");  \
        }                                                                                          \
    } while (0)

/* The component's state, made on first use. Null if memory ran out. */
void *brz_use_component(brz_world *world, ComponentId id, const Component *type);

/* Ends each component and all its objects. */
void brz_free_components(brz_world *world);

/* Ends the visuals that the user put on a body that is going. */
void brz_remove_scenery_on(brz_world *world, const Body *body);

/* Checks a caller's planes: limits_api.c */
brz_status brz_check_planes(Context *context, const brz_plane *planes, uint32_t count);

/* For counters and measurements alone: no result depends on it. */
double brz_clock_ms(void);

/* Gives a new world its engine. */
BRZ_API brz_status brz_attach_backend(brz_world *world, const Backend *backend, void *engine);

#endif
