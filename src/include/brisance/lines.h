/* Where debug lines go. */
#ifndef BRISANCE_LINES_H
#define BRISANCE_LINES_H

#include <brisance/base.h>

/* The ends are in the world, and the colour is sRGB from 0 to 1. It may not change the world. */
typedef void brz_line_fn(void *user, brz_dvec3 from, brz_dvec3 to, brz_vec3 color);

#endif
