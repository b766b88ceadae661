/* What cut faces look like where the artist has not said. Baked files and pictures share it. */
#ifndef BRZ_IO_INNER_LOOK_H
#define BRZ_IO_INNER_LOOK_H

#include "geometry/model/model.h"

/* Makes one for each of the model's looks: a plain look in the mean colour of the surfaces that
 * have it, that is, of its texture where they show it and of their vertices. It is as metallic and
 * as clear as they are. Where solids overlap their cut faces coincide, and would flicker in two
 * colours, so the opaque looks of such a model share one mean.
 *
 * `inners` starts zeroed. Free each with brz_free_look(), also after a failure. */
BRZ_API brz_status brz_make_inner_looks(Context *context, const Model *model, ModelLook *inners);

#endif
