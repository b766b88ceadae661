/* The writers behind brz_model_export(). */
#ifndef BRZ_IO_EXPORT_H
#define BRZ_IO_EXPORT_H

#include "geometry/model/model.h"

brz_status brz_export_obj(Context *context, Model *model, const char *path);
brz_status brz_export_glb(Context *context, Model *model, const char *path);

#endif
