/* What a baked file cannot keep of its source. */
#ifndef BRZ_APP_COMMAND_BAKE_WARNINGS_H
#define BRZ_APP_COMMAND_BAKE_WARNINGS_H

#include "geometry/model/model.h"

/* Adds a warning for each loss to the source, whose pieces are written as GLB or else as OBJ. */
brz_status brz_note_bake_losses(Context *context, Model *source, bool is_glb);

#endif
