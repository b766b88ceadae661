/* An authority's records in a file or a pipe, with hashes of what it showed, for a follower in
 * another process, build or release. An entry is a letter, a size in four bytes, and its bytes. */
#ifndef BRZ_TESTS_TAPE_H
#define BRZ_TESTS_TAPE_H

#include "support/check.h"

#include <stdio.h>

/* The records that wait, the poses if they are wanted, and the ids that the authority shows. */
void tape_step(FILE *tape, brz_world *authority, bool has_poses);
/* The follower loads it as part of the next step. */
void tape_snapshot(FILE *tape, brz_world *authority);
/* Steps until the dents have come to rest, and writes a hash of every mesh. */
void tape_end(FILE *tape, brz_world *authority);

/* Whether a step comes next, and not the end. */
bool tape_has_step(FILE *tape);
/* Each fails unless the follower then shows the same, and has sent no warning. */
void follow_step(FILE *tape, brz_world *follower);
void follow_end(FILE *tape, brz_world *follower);

/* The whole script of the yard, in a world that has physics and is destroyed afterwards. */
void tape_yard(FILE *tape, brz_world *world);
void follow_yard(FILE *tape, brz_world *world);

#endif
