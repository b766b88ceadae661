/* Model files. These calls are in libbrisance_io: link brisance::io. */
#ifndef BRISANCE_IO_H
#define BRISANCE_IO_H

#include <brisance/fracture.h>
#include <brisance/model.h>

typedef struct brz_import_def {
    brz_stamp stamp;
    uint32_t first_material; /* see brz_model_def [0] */
    float scale;             /* multiplies all lengths, more than 0: 0.001 for millimetres [1] */
    brz_axis up; /* is turned to y, after any turn that the file asks for [BRZ_AXIS_Y] */
    uint32_t reserved;
} brz_import_def;

BRZ_API void brz_import_def_init(brz_import_def *def, size_t size);
static inline brz_import_def brz_import_def_default(void) {
    brz_import_def def;
    brz_import_def_init(&def, sizeof def);
    return def;
}

/* Reads a glTF, GLB, FBX, COLLADA, OBJ, STL or PLY file. Textures are read too, where they can be
 * found; one that is missing is no error: see brz_model_get_warning(). The top row of a texture is
 * at v = 0. `def` may be null. */
BRZ_API brz_status brz_model_import(brz_world *world, const char *path, const brz_import_def *def,
                                    brz_model *model);

/* As brz_model_create_from_pieces(), for a file that goes back to an artist. Each piece takes its
 * name and properties from the node of `source` that it came from, and a share of that node's
 * "mass". Cut faces get the look `inner`, or if that is null, the mean colour of the surface's
 * look. */
BRZ_API brz_status brz_model_bake(brz_world *world, brz_pieces pieces, brz_model source,
                                  const brz_model_look_def *inner, brz_model *model);

/* Writes a model as GLB or OBJ, by the extension, whole or not at all. GLB holds nodes, looks,
 * properties and bonds. OBJ holds one group for each mesh, in the model's coordinates, and puts
 * looks into files beside it. A skinned model is written in the pose of its nodes. */
BRZ_API brz_status brz_model_export(brz_world *world, brz_model model, const char *path);

#endif
