/* Structures of equal blocks, and ways to look at them. Up is +y. */
#ifndef BRZ_TESTS_BLOCKS_H
#define BRZ_TESTS_BLOCKS_H

#include "support/rigids.h"

/* Block (x, y, z) has its lowest corner at (x, y, z) times the block's size. */
typedef struct Grid {
    uint32_t x, y, z;
    Vec3 block;
} Grid;

/* What a structure is made from. Change any of it before build(). */
typedef struct Plan {
    Grid grid;
    brz_structure_def structure;
    brz_cluster_def cluster;
    brz_rigid_def shard;
    bool (*has_block)(uint32_t x, uint32_t y, uint32_t z); /* null for all */
} Plan;

/* Of 1 m cubes that are bonded by mesh. */
Plan plan_of(uint32_t x, uint32_t y, uint32_t z);
/* Shards are numbered with x running fastest, then y. */
brz_structure build(brz_world *world, Plan plan);
/* The same, anchored by its lowest course and set up. */
brz_structure build_standing(brz_world *world, Plan plan);
void add_zone(brz_world *world, brz_structure structure, Vec3 centre, Vec3 half_extents);

/* Inactive, with activation by connectivity. */
brz_rigid_def shard_def(void);
brz_rigid add_block(brz_world *world, brz_rigid_def def, Vec3 centre, Vec3 size);

brz_structure_state structure_state(brz_world *world, brz_structure structure);
brz_shard_state shard_state(brz_world *world, brz_structure structure, uint32_t index);
brz_bond_state bond_state(brz_world *world, brz_structure structure, uint32_t index);

brz_rigid_state shard_rigid(brz_world *world, brz_structure structure, uint32_t index);
void destroy_shard(brz_world *world, brz_structure structure, uint32_t index);
/* Fails the test if there is none. */
uint32_t bond_between(brz_world *world, brz_structure structure, uint32_t first, uint32_t second);
uint32_t count_phase(brz_world *world, brz_structure structure, brz_shard_phase phase);

/* Of the bodies that carry the shards, each counted once. */
typedef struct Motions {
    double mass, energy;
    Vec3 momentum, angular_momentum; /* about the origin */
    uint32_t body_count;
} Motions;

void add_motion(brz_world *world, brz_body body, Motions *sum);
Motions motions_of(brz_world *world, brz_structure structure);

typedef struct Tally {
    uint32_t counts[32]; /* by kind */
    brz_event last[32];  /* without their lists and strings */
    char warnings[2048]; /* one after the other */
} Tally;

/* Empties the queue. */
Tally take_events(brz_world *world);

/* A test gets a world in *state, which has to end with no leak and no warning left unread. */
int open_world(void **state);
int close_world(void **state);
Ledger *ledger_of_test(void);
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

/* One substep, after which every structure has to be sound. */
void step(brz_world *world);
void turn_gravity_off(brz_world *world);

#endif
