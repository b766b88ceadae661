/* Batches of resting pieces. */
#ifndef BRZ_RIGID_HEAPS_H
#define BRZ_RIGID_HEAPS_H

#include "stage/stage.h"

/* Off, each piece is drawn by itself again at once. */
void brz_batch_heaps(Stage *stage, bool is_on);
/* Once a substep. */
void brz_tend_heaps(Stage *stage);

#endif
