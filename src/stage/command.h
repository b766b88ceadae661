/* A decision, in a form that another world can carry out. The numbers of the kinds are stored in
 * records, and never change. */
#ifndef BRZ_STAGE_COMMAND_H
#define BRZ_STAGE_COMMAND_H

#include "base/vector.h"
#include <brisance/event.h>

enum { PLANE_REALS = 6, JOINT_REALS = 12 };

typedef enum CommandKind {
    COMMAND_POSES = 1, /* a packet, in the same envelope */

    COMMAND_INITIALIZATION = 2,
    COMMAND_ACTIVATION = 3,
    COMMAND_PREPARATION = 4,
    COMMAND_DEMOLITION = 5,
    COMMAND_FADE = 6,
    COMMAND_REMOVAL = 7,
    COMMAND_DESTRUCTION = 8,
    COMMAND_RIGID_RESET = 9,
    COMMAND_BITE = 10,
    COMMAND_FALL = 11,
    COMMAND_CRUSHING = 12,

    COMMAND_BONDS = 16,
    COMMAND_LOOSENING = 17,
    COMMAND_GIVING_WAY = 18,
    COMMAND_CRUMBLING = 19,
    COMMAND_SETTLING = 20,
    COMMAND_STRUCTURE_RESET = 21,
    COMMAND_TYING = 22,
    COMMAND_TEARING = 23,

    COMMAND_DEATH = 32,
    COMMAND_EXPIRY = 33,
    COMMAND_PROP_RESET = 34,

    COMMAND_DENT = 48,
    COMMAND_WHEEL = 49,
    COMMAND_LIGHT = 50,
    COMMAND_SCATTERING = 51,
    COMMAND_REPAIR_START = 52,
    COMMAND_REPAIR_STOP = 53,
    COMMAND_REPAIR_END = 54,

    COMMAND_PART_DENT = 64,
    COMMAND_PART_DAMAGE = 65,
    COMMAND_PART_DISABLING = 66,
    COMMAND_PART_REPAIR = 67,

    COMMAND_JOINT_BREAKING = 80,

    COMMAND_FIRST_OPTIONAL = 128 /* a reader passes over those from here on that it does not know */
} CommandKind;

/* A kind has only some of the fields after `id`; see the table in replication/record.c. */
typedef struct Command {
    CommandKind kind;
    brz_cause cause;
    uint32_t state; /* 0 to 255 */
    uint32_t number;
    uint64_t id;

    uint32_t index;
    brz_vec3 point, direction;
    Vec3 normal; /* for events only, and stored coarsely */
    float strength, speed;
    uint32_t hash;
    const uint32_t *indices;
    const void *planes, *joints; /* doubles: PLANE_REALS or JOINT_REALS for each */
    const float *numbers;
    uint32_t number_count, index_count, plane_count, joint_count;
} Command;

#endif
