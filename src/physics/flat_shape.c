#include "physics/flat_shape.h"

static const HandleKind shape_kind = {"shape", NULL};

brz_status brz_create_flat_shape(Physics *physics, const ShapePart *parts, uint32_t count,
                                 brz_bullet_shape *handle) {
    Context *context = physics->context;
    FlatShape *flat = NEW(context, FlatShape);
    if (!flat) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_create_shape(physics, parts, count, &flat->shape);
    if (status == BRZ_OK) {
        status = brz_handle_add(context, &shape_kind, flat, &flat->handle);
    }
    if (status != BRZ_OK) {
        brz_release_shape(physics, flat->shape);
        brz_free(context, flat);
        return status;
    }
    flat->next = physics->flat_shapes;
    if (flat->next) {
        flat->next->previous = flat;
    }
    physics->flat_shapes = flat;
    handle->bits = flat->handle;
    return BRZ_OK;
}

void brz_destroy_flat_shape(Physics *physics, FlatShape *flat) {
    *(flat->previous ? &flat->previous->next : &physics->flat_shapes) = flat->next;
    if (flat->next) {
        flat->next->previous = flat->previous;
    }
    brz_release_shape(physics, flat->shape);
    brz_handle_remove(physics->context, flat->handle);
    brz_free(physics->context, flat);
}

void brz_free_flat_shapes(Physics *physics) {
    while (physics->flat_shapes) {
        brz_destroy_flat_shape(physics, physics->flat_shapes);
    }
}

FlatShape *brz_resolve_flat_shape(Physics *physics, brz_bullet_shape handle, const char *argument) {
    return brz_handle_resolve(physics->context, &shape_kind, handle.bits, argument);
}
