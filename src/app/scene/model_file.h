/* How the command opens a user's model. */
#ifndef BRZ_APP_SCENE_MODEL_FILE_H
#define BRZ_APP_SCENE_MODEL_FILE_H

#include <brisance/io.h>

/* As brz_model_import(), but a file on which Assimp crashes or hangs is an error too. */
brz_status brz_open_model_file(brz_world *world, const char *path, const brz_import_def *def,
                               brz_model *model);

#endif
