/* Whether two worlds show the same things. */
#ifndef BRZ_TESTS_LIKENESS_H
#define BRZ_TESTS_LIKENESS_H

#include "support/check.h"

/* Of each visual's id, and of every bit of its mesh. The order of the visuals does not count. */
uint64_t hash_of_shapes(brz_world *world);
/* The same of the ids alone. */
uint64_t hash_of_ids(brz_world *world);
/* Fails with the first id that is missing, or whose mesh differs. */
void assert_same_shapes(brz_world *first, brz_world *second);
/* The greatest distance, m, between the same corner of a visual's bounds in the two. */
double distance_between_worlds(brz_world *first, brz_world *second);

/* Empties the queue of events. A follower warns of pieces that differ from its authority's. */
void assert_no_warning(brz_world *world);

#endif
