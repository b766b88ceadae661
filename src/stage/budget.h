/* The one count of work for a world. Whatever can wait asks what is left before it starts, and all
 * work is spent here, with or without a budget. A unit is about a microsecond. */
#ifndef BRZ_STAGE_BUDGET_H
#define BRZ_STAGE_BUDGET_H

#include "base/def.h"

#include <brisance/frame.h>

/* What things cost, measured by the `-worst` benchmarks. */
#define WORK_PER_CELL 25.0        /* of a fracture, with its mesh and collider */
#define WORK_PER_CUT_TRIANGLE 0.5 /* of the mesh that is fractured */
#define WORK_PER_NEW_BODY 40.0    /* its shape, and its first pairs */
#define WORK_PER_FREED_SHARD 40.0 /* besides that: its bonds, its compound and its batch */
#define WORK_PER_HOLE 300.0       /* of local damage, with the new mesh and shape of what stays */
#define WORK_PER_CHIP 50.0        /* that is cut out of one */
#define WORK_PER_PART 3.0         /* of a compound that is built */
#define WORK_PER_KEPT_PART 0.1    /* of one that is only weighed again */
#define WORK_PER_FOUND_PART 1.0   /* that a blast reaches */
#define WORK_PER_TARGET 3.0       /* a body that it reaches */
#define WORK_PER_VISIT 0.015      /* of the stress solver, to a shard or a bond */
/* In each substep. */
#define WORK_PER_AWAKE_PIECE 1.5
#define WORK_PER_NEAR_PAIR 1.5
#define WORK_PER_MANIFOLD 0.8
#define WORK_PER_MOVING_PIECE 10.0 /* all three, in a loose heap */

typedef struct Budget {
    brz_budget_def def;
    brz_budget_state state;
    double spent;     /* since the last substep ended */
    double promised;  /* to demolitions that cannot wait, and run later in this substep */
    double debris;    /* what moving debris is expected to take of this substep */
    uint32_t put_off; /* since the last substep ended */
} Budget;

extern const DefType brz_budget_def_type;

static inline bool has_budget(const Budget *budget) {
    return budget->def.work > 0;
}

static inline double work_for_debris(const Budget *budget) {
    return budget->def.work * (double)budget->def.debris_share;
}

/* Pieces that may be awake; 0 for any number. */
static inline uint32_t awake_limit_of(const Budget *budget) {
    return has_budget(budget) ? (uint32_t)(work_for_debris(budget) / WORK_PER_MOVING_PIECE) + 1 : 0;
}

static inline double work_to_cut(uint32_t triangles, uint32_t cells) {
    return triangles * WORK_PER_CUT_TRIANGLE + cells * WORK_PER_CELL;
}

/* 0 or more, and infinite with no budget. Debris that cannot keep to its share takes no more than
 * half of the rest, so each substep starts with some. */
static inline double work_left(const Budget *budget) {
    double debris = smaller(budget->debris, (budget->def.work + work_for_debris(budget)) / 2);
    double taken = budget->spent + budget->promised + debris;
    return has_budget(budget) ? larger(budget->def.work - taken, 0) : INFINITY;
}

/* Whether a job that cannot be divided may run now. One too large for any substep gets the next
 * that has done little else. */
static inline bool can_afford(const Budget *budget, double work) {
    double left = work_left(budget);
    return work <= left || budget->spent + budget->promised < left / 4;
}

static inline void spend_work(Budget *budget, double work) {
    budget->spent += work;
}

/* Counts things that wait for a later substep, in each substep that they wait. */
static inline void put_off_work(Budget *budget, uint32_t count) {
    budget->put_off += count;
}

/* Ends a substep. Debris is expected to cost in the next what it did in this one. */
void brz_renew_work(Budget *budget, uint32_t pieces, uint32_t pairs, uint32_t manifolds);

#endif
