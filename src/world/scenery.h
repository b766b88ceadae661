/* The visuals that the user made. */
#ifndef BRZ_WORLD_SCENERY_H
#define BRZ_WORLD_SCENERY_H

#include "stage/visual.h"

typedef struct Scenery {
    Stage *stage;
    ARRAY(Visual *) visuals;
} Scenery;

extern const Component brz_scenery_component;

#endif
