/* What the name of a vehicle's node says about it. */
#ifndef BRZ_VEHICLE_NAMING_H
#define BRZ_VEHICLE_NAMING_H

#include <stdbool.h>

typedef enum NodeRole {
    ROLE_NONE, /* nothing is known, or there is nothing to use */
    ROLE_BODY,
    ROLE_WHEEL,
    ROLE_HUB, /* marks where a wheel goes */
    ROLE_LIGHT,
    ROLE_PANE,
    ROLE_HOOD,
    ROLE_TRUNK,
    ROLE_DOOR,
    ROLE_BUMPER,
    ROLE_OTHER_PART,
    ROLE_COLLIDER,
    ROLE_SKIPPED
} NodeRole;

static inline bool role_is_part(NodeRole role) {
    return role >= ROLE_HOOD && role <= ROLE_OTHER_PART;
}

typedef struct NameReading {
    NodeRole role;
    int end;        /* 1 for the front of the vehicle, -1 for its back, or 0 */
    bool is_plural; /* "Wheels" */
} NameReading;

/* Words are parted by anything but letters, or by a capital; known words may also run together,
 * as in "bumperrear". So "tire" is found in "FrontTire.001" and not in "entire". */
NameReading brz_read_node_name(const char *name);

/* Whether a collider's name, such as "col_doorL_0" or "DoorL collider", goes on from a part's. */
bool brz_collider_names_part(const char *collider, const char *part);

#endif
