/* Stress: how the weight and the loads on a thing break it. A structure or a Rigid asks for it by
 * pointing to this def. */
#ifndef BRISANCE_STRESS_H
#define BRISANCE_STRESS_H

#include <brisance/base.h>

typedef enum brz_stress_model {
    /* Only what stands has stress, and a bond past its strength carries nothing more. */
    BRZ_STRESS_LINEAR = 0,
    /* A cracked bond still carries compression and friction, a ductile one yields and hinges, and
     * what has fallen has stress too. */
    BRZ_STRESS_FULL = 1
} brz_stress_model;

typedef struct brz_stress_def {
    brz_stamp stamp;
    brz_stress_model model; /* [FULL] */
    /* Sound as built: each standing bond is made strong enough for so many times the load that the
     * intact thing's own weight gives it. From 1 to 1,000, or 0 to leave all as it is [2] */
    float sound_margin;
} brz_stress_def;

BRZ_API void brz_stress_def_init(brz_stress_def *def, size_t size);
static inline brz_stress_def brz_stress_def_default(void) {
    brz_stress_def def;
    brz_stress_def_init(&def, sizeof def);
    return def;
}

#endif
