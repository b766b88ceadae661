#ifndef BRZ_RIGID_SOUNDS_H
#define BRZ_RIGID_SOUNDS_H

#include "stage/stage.h"

/* After each change in what the host has asked to be told. */
void brz_listen_to_debris(Stage *stage);

#endif
