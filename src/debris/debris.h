/* Loose pieces in motion: their sweeps and their rest. */
#ifndef BRZ_DEBRIS_DEBRIS_H
#define BRZ_DEBRIS_DEBRIS_H

#include "physics/physics.h"

extern const DebrisOwner brz_debris_owner;

#endif
