/* Exact integer arithmetic, for the rare sign that floating point cannot decide. */
#ifndef BRZ_GEOMETRY_PREDICATES_H
#define BRZ_GEOMETRY_PREDICATES_H

#include <stdint.h>

/* Room for a 3 x 3 determinant of 128-bit entries. */
enum { WIDE_LIMBS = 13 };

typedef struct Wide {
    int sign;   /* -1, 0 or 1 */
    int length; /* limbs in use; the last is not zero */
    uint32_t limbs[WIDE_LIMBS];
} Wide;

typedef struct WideVector {
    Wide at[3];
} WideVector;

/* `whole` is an integer of magnitude below 2^63. */
void brz_wide_set(Wide *out, double whole);
/* Rounded. */
double brz_wide_value(const Wide *wide);
/* sum += sign * a * b, where sign is 1 or -1. */
void brz_wide_add_product(Wide *sum, int sign, const Wide *a, const Wide *b);
void brz_wide_add(Wide *sum, int sign, const Wide *term);
void brz_wide_cross(WideVector *out, const WideVector *a, const WideVector *b);
void brz_wide_dot(Wide *out, const WideVector *a, const WideVector *b);

#endif
