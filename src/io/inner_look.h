/* What cut faces look like where the artist has not said. Baked files and pictures share it. */
#ifndef BRZ_IO_INNER_LOOK_H
#define BRZ_IO_INNER_LOOK_H

#include "geometry/model/model.h"

/* A plain look in the mean colour of the surfaces that the model draws with look `index`: of its
 * texture, where they show it, and of their vertices. It is as metallic and as clear as they are.
 * Free it with brz_free_look(). */
BRZ_API brz_status brz_make_inner_look(Context *context, const Model *model, uint32_t index,
                                       ModelLook *inner);

#endif
