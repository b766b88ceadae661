/* Stands in for a game's particles: effects, demolitions and explosions raise puffs that drift and
 * thin out. */
#ifndef BRZ_APP_RENDER_DUST_H
#define BRZ_APP_RENDER_DUST_H

#include "app/render/gallery.h"

#define MAX_MOTES 600

typedef struct Mote {
    Vec3 origin, travel; /* it slows as it nears origin + travel */
    double birth;
    float radius, seed;
    bool is_flame;
} Mote;

/* A ring, in which the newest replaces the oldest. */
typedef struct Dust {
    Mote motes[MAX_MOTES];
    uint64_t raised;
} Dust;

void brz_raise_dust(Dust *dust, const Gallery *gallery, const brz_event *event);
/* Adds the puffs that hang in the air at the frame's time. */
brz_status brz_add_dust(Context *context, const Dust *dust, Frame *frame);

#endif
