#include "geometry/solid.h"

void brz_free_solid(Context *context, Solid *solid) {
    if (solid) {
        brz_release_collider(context, solid->collider);
        brz_release_mesh(context, solid->repaired);
        brz_free(context, solid);
    }
}
