/* How each kind of material breaks, as the settings of a fracture def. */
#ifndef BRZ_FRACTURE_BREAKAGE_H
#define BRZ_FRACTURE_BREAKAGE_H

#include <brisance/fracture.h>
#include <brisance/material.h>

/* Sets the pattern and the look of its cracks. The amount, seed, impact and materials stay. */
void brz_suit_def_to_breakage(brz_fracture_def *def, brz_breakage breakage, float roughness);

/* About how many times the work of flat Voronoi cells its pieces take. */
double brz_effort_of_def(const brz_fracture_def *def);

#endif
