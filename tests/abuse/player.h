/* Plays the public API at random: any call, on live, stale, mistyped and null handles, with sound
 * and unsound numbers, from the outside and from a subscriber. Draws are made in the order in which
 * the compiler evaluates arguments, so a seed repeats within one build only. */
#ifndef BRZ_TESTS_PLAYER_H
#define BRZ_TESTS_PLAYER_H

#include "base/random.h"
#include "support/check.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

typedef enum Pool {
    MESHES,
    MODELS,
    MATERIALS,
    BODIES,
    VISUALS,
    RIGIDS,
    STRUCTURES,
    VEHICLES,
    PARTS,
    PROPS,
    GUNS,
    BOMBS,
    BLADES,
    ACTIVATORS,
    JOINTS,
    CARS,
    SUBSCRIPTIONS,
    POOL_COUNT
} Pool;

enum { POOL_SIZE = 5 };

typedef struct Player {
    brz_world *world;
    Random random;
    uint64_t handles[POOL_COUNT][POOL_SIZE]; /* never pruned, so many are stale */
    uint32_t kept[POOL_COUNT];
    uint32_t reactions_left; /* moves that subscribers may make in this dispatch */
    bool batches;            /* its structures do */
    void *snapshot;
    size_t snapshot_size;
    uint64_t calls, refusals, memory_errors;
} Player;

/* Makes one or more calls. */
typedef void Move(Player *player);

Move move_assets, move_bodies, move_world, move_rigids, move_tools, move_structures, move_vehicles,
    move_props, move_snapshots;

/* The player must stay where it is. False if the world could not be made. */
bool start_playing(Player *player, uint64_t seed, const brz_world_def *def);
/* One of the moves above. */
Move make_any_move;
/* Steps, and hands the events to the subscribers. */
void advance(Player *player);
void stop_playing(Player *player);
/* All of the above for a simulated second, validated at each move. Returns a digest of the end. */
uint64_t play_game(Player *player, uint64_t seed, const brz_world_def *def);

/* Makes a call, and says whether it succeeded. One that is refused must give a reason and, unless
 * memory ran out, leave the world as it was. */
#define PLAY(call) judge_call(player, (begin_call(player), (call)), #call)
void begin_call(Player *player);
bool judge_call(Player *player, brz_status status, const char *call);

/* Makes an object with `create(world, &def, &handle)`, and keeps its handle in a pool. */
#define CREATE(pool, Handle, create, def)                                                          \
    do {                                                                                           \
        Handle made = {0};                                                                         \
        if (PLAY(create(player->world, &(def), &made))) {                                          \
            keep(player, pool, made.bits);                                                         \
        }                                                                                          \
    } while (0)

void keep(Player *player, Pool pool, uint64_t bits);
/* Now and then it comes from the wrong pool. */
uint64_t pick(Player *player, Pool pool);

uint32_t below(Player *player, uint32_t count);
bool one_in(Player *player, uint32_t count);
/* Each of these is now and then NaN, infinite or negative. */
float any_amount(Player *player, double high);
Vec3 any_vector(Player *player, double length);
Vec3 any_point(Player *player);
brz_pose any_pose(Player *player);

brz_mesh any_mesh(Player *player);
brz_fracture_def any_fracture(Player *player);
/* With no geometry, and pointing to `fracture`. */
brz_rigid_def any_rigid_def(Player *player, const brz_fracture_def *fracture);

uint64_t number_from_environment(const char *name, uint64_t fallback);

/* Fails the test unless the world's lists, handles and numbers are sound. */
void validate_world(brz_world *world);
/* Of all that can be seen of the world. */
uint64_t digest_world(brz_world *world);

#endif
