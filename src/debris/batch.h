/* The solver's data. A batch is eight manifolds that share no moving body, stored a column to a
 * quantity so that vector instructions work on them together. */
#ifndef BRZ_DEBRIS_BATCH_H
#define BRZ_DEBRIS_BATCH_H

#include "debris/engine.h"

enum { BATCH_SIZE = 8, MAX_REGIONS = 64 };

/* An actor as the solver needs it, in groups of four floats. All but its velocity is zero for one
 * that is fixed. */
typedef struct Mobility {
    brz_vec3 linear; /* forces included, as in `angular` */
    float slop;      /* m of overlap that are left alone */
    brz_vec3 angular;
    float unused;
    float gain[4]; /* the part of `linear` that is from forces */
    float inverse_masses[4];
    /* The rows of a matrix S, where S times its transpose is the inverse inertia in the world. The
     * solver keeps a change of spin as u, where the spin is S u: one vector of a row then serves
     * both to measure a speed and to apply an impulse. */
    float root[3][4];
} Mobility;

/* Of one body's velocity. */
typedef struct Change {
    float linear[4], angular[4];
} Change;

typedef float Column[BATCH_SIZE];

/* One direction at one point. */
typedef struct Row {
    Column turns[2][3]; /* for each body: S transposed, times the arm crossed with the direction */
    Column target;      /* m/s that the changes must add along the direction */
    Column impulse;
} Row;

typedef struct BatchPoint {
    Row rows[3]; /* the normal, and two for friction */
    Column normal_mass, friction_mass;
    Column bounce_target; /* replaces the normal's target once the two have met */
    Column push_target, push;
} BatchPoint;

typedef struct Batch {
    Column axes[3][3];
    Column inverse_masses[2][3];
    Column friction;
} Batch;

/* Who is in a batch. All its manifolds have the same number of points. */
typedef struct Lineup {
    uint32_t slots[2][BATCH_SIZE];
    Manifold *manifolds[BATCH_SIZE]; /* null in a spare lane */
    uint32_t first_point, point_count;
} Lineup;

/* Batches that are solved in order, by one worker. */
typedef struct Region {
    uint32_t first, end;
} Region;

typedef enum SolverPass {
    PASS_PREPARE,
    PASS_WARM_START,
    PASS_STRIKE, /* the first iteration towards new targets */
    PASS_ITERATE,
    PASS_ARRIVE, /* the velocities for the way are known */
    PASS_PUSH,
    PASS_STORE
} SolverPass;

typedef struct BatchWork {
    const Lineup *lineups;
    Batch *batches;
    BatchPoint *points;
    Change *changes;        /* by slot */
    Change *pushes;         /* the same, for parting overlaps; they give no velocity */
    const char *mobilities; /* by actor, */
    size_t mobility_stride; /* this many bytes apart */
    float inverse_time_step;
    float warm_share; /* of the last substep's impulses, to start from */
    float least_bounce_speed;
} BatchWork;

typedef void BatchSolver(const BatchWork *work, SolverPass pass, Region region);

/* Both give the same bits. The second is null if the processor has no such instructions. */
void brz_solve_four_wide(const BatchWork *work, SolverPass pass, Region region);
BatchSolver *brz_eight_wide_solver(void);

#endif
