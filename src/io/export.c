#include "io/export.h"

#include "io/file.h"

#include <brisance/io.h>

brz_status brz_model_export(brz_world *world, brz_model model, const char *path) {
    if (!world) {
        return BRZ_ERROR_ARGUMENT;
    }
    Context *context = context_of(world);
    REQUIRE(context, path);
    Model *found = brz_resolve_model(context, model, "model");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    if (brz_has_extension(path, ".glb")) {
        return brz_export_glb(context, found, path);
    }
    if (brz_has_extension(path, ".obj")) {
        return brz_export_obj(context, found, path);
    }
    return FAIL(context, BRZ_ERROR_ARGUMENT, "cannot write '%s': its name must end in .glb or .obj",
                path);
}
