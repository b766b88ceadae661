/* The shapes that users of the flat API hold. */
#ifndef BRZ_PHYSICS_FLAT_SHAPE_H
#define BRZ_PHYSICS_FLAT_SHAPE_H

#include "physics/physics.h"

typedef struct FlatShape {
    Shape *shape;
    uint64_t handle;
    struct FlatShape *previous, *next;
} FlatShape;

/* Takes its own references to the parts' colliders and meshes. */
brz_status brz_create_flat_shape(Physics *physics, const ShapePart *parts, uint32_t count,
                                 brz_bullet_shape *handle);
void brz_destroy_flat_shape(Physics *physics, FlatShape *flat);
void brz_free_flat_shapes(Physics *physics);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
FlatShape *brz_resolve_flat_shape(Physics *physics, brz_bullet_shape handle, const char *argument);

#endif
