/* How the command opens a user's model. */
#ifndef BRZ_APP_SCENE_MODEL_FILE_H
#define BRZ_APP_SCENE_MODEL_FILE_H

#include <brisance/io.h>

#include <stdbool.h>

#define LEAST_SCALE 1e-9

/* What --up and --scale say. Zeroed, it leaves a model as it is. */
typedef struct ModelOptions {
    brz_axis up; /* counts if has_up */
    bool has_up;
    double scale; /* or 0 */
} ModelOptions;

/* As brz_model_import(), but a file on which Assimp crashes or hangs is an error too. */
brz_status brz_open_model_file(brz_world *world, const char *path, ModelOptions options,
                               uint32_t first_material, brz_model *model);
/* Prints the model's warnings on standard error. */
void brz_print_model_warnings(brz_world *world, brz_model model);

static inline const char *axis_name(brz_axis axis) {
    return axis == BRZ_AXIS_X ? "x" : axis == BRZ_AXIS_Y ? "y" : "z";
}

/* False unless the text is x, y or z, in either case. */
bool brz_read_axis(const char *text, brz_axis *axis);

#endif
