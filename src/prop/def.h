/* Reads a caller's brz_prop_def, for props and for the model check. */
#ifndef BRZ_PROP_DEF_H
#define BRZ_PROP_DEF_H

#include "prop/kit.h"

/* *models is the def's model and then its dead models. After success, free it with brz_free(). */
brz_status brz_read_prop_def(Context *context, const brz_prop_def *given, brz_prop_def *def,
                             Model ***models);

#endif
