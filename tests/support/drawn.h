/* What a renderer sees of a world. */
#ifndef BRZ_TESTS_DRAWN_H
#define BRZ_TESTS_DRAWN_H

#include "base/vector.h"
#include "support/check.h"

#include <brisance/visual.h>

/* A renderer's own copy of the visuals, kept by brz_world_get_changes() alone. Zeroed, it is empty.
 */
typedef struct Mirror {
    brz_visual_change *slots; /* `what` is 0 where there is none */
    uint32_t slot_count;
} Mirror;

/* Takes the changes, a few at a time, and returns how many there were. Fails the test unless the
 * mirror then holds what the list of visuals does. */
BRZ_EXTERN uint32_t update_mirror(brz_world *world, Mirror *mirror);
BRZ_EXTERN void free_mirror(Mirror *mirror);

/* The triangles of all listed visuals, in the world. Free `corners` with free(). */
typedef struct Drawn {
    Vec3 *corners;
    uint32_t triangle_count, range_count, batch_count;
    double area;
} Drawn;

BRZ_EXTERN Drawn gather_drawn(brz_world *world);
/* Fails unless rays from all round the box meet the same surfaces of both worlds first. */
BRZ_EXTERN void assert_look_alike(brz_world *first, brz_world *second, Box box);

#endif
