/* Stress in a whole Rigid, which has no bonds. It is taken as the box with its mass and inertia,
 * and judged as a beam along each of its principal axes. */
#ifndef BRZ_RIGID_STRAIN_H
#define BRZ_RIGID_STRAIN_H

#include "graph/spring.h"
#include "rigid/rigid.h"

enum { STRAIN_SLICES = 16 };

/* It fills within moments, so snapshots leave it out. */
typedef struct Strain {
    Screw impulses[3][STRAIN_SLICES]; /* in its principal frame; older ones have faded */
    Screw stopping;        /* as brz_note_stopping() sums it, in the last substep that pressed it */
    uint64_t pressed_step; /* that substep, plus 1 */
} Strain;

/* As BodyRole.pressed, for a Rigid that has stress. */
brz_status brz_press_rigid(Rigid *rigid, Body *other, Vec3 point, Vec3 impulse);
/* Breaks those that this substep's contacts have overloaded. */
void brz_judge_strains(Stage *stage);

#endif
