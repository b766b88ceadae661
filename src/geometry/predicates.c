#include "geometry/predicates.h"

#include <math.h>

static void trim(Wide *wide) {
    while (wide->length > 0 && wide->limbs[wide->length - 1] == 0) {
        wide->length--;
    }
    wide->sign = wide->length > 0 ? wide->sign : 0;
}

void brz_wide_set(Wide *out, double whole) {
    uint64_t magnitude = (uint64_t)(int64_t)fabs(whole);
    out->sign = whole < 0 ? -1 : 1;
    out->length = 2;
    out->limbs[0] = (uint32_t)magnitude;
    out->limbs[1] = (uint32_t)(magnitude >> 32);
    trim(out);
}

double brz_wide_value(const Wide *wide) {
    double value = 0;
    for (int i = wide->length - 1; i >= 0; i--) {
        value = value * 0x1p32 + wide->limbs[i];
    }
    return wide->sign * value;
}

static uint32_t limb_at(const Wide *wide, int index) {
    return index < wide->length ? wide->limbs[index] : 0;
}

static int compare_magnitudes(const Wide *a, const Wide *b) {
    if (a->length != b->length) {
        return a->length - b->length;
    }
    for (int i = a->length - 1; i >= 0; i--) {
        if (a->limbs[i] != b->limbs[i]) {
            return a->limbs[i] > b->limbs[i] ? 1 : -1;
        }
    }
    return 0;
}

void brz_wide_add(Wide *sum, int sign, const Wide *term) {
    int term_sign = sign * term->sign;
    if (term_sign == 0) {
        return;
    }
    int length = sum->length > term->length ? sum->length : term->length;
    if (sum->sign != -term_sign) {
        uint64_t carry = 0;
        for (int i = 0; i < length; i++) {
            carry += (uint64_t)limb_at(sum, i) + limb_at(term, i);
            sum->limbs[i] = (uint32_t)carry;
            carry >>= 32;
        }
        sum->limbs[length] = (uint32_t)carry;
        sum->length = length + (int)carry;
        sum->sign = term_sign;
        return;
    }
    const Wide *large = compare_magnitudes(sum, term) >= 0 ? sum : term;
    const Wide *small = large == sum ? term : sum;
    uint64_t borrow = 0;
    for (int i = 0; i < length; i++) {
        uint64_t difference = (uint64_t)large->limbs[i] - limb_at(small, i) - borrow;
        sum->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    sum->sign = large == sum ? sum->sign : term_sign;
    sum->length = length;
    trim(sum);
}

void brz_wide_add_product(Wide *sum, int sign, const Wide *a, const Wide *b) {
    if (a->sign == 0 || b->sign == 0) {
        return;
    }
    Wide product = {.sign = a->sign * b->sign, .length = a->length + b->length};
    for (int i = 0; i < a->length; i++) {
        uint64_t carry = 0;
        for (int k = 0; k < b->length; k++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[k] + product.limbs[i + k];
            product.limbs[i + k] = (uint32_t)carry;
            carry >>= 32;
        }
        product.limbs[i + b->length] = (uint32_t)carry;
    }
    trim(&product);
    brz_wide_add(sum, sign, &product);
}

void brz_wide_cross(WideVector *out, const WideVector *a, const WideVector *b) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        out->at[i].sign = out->at[i].length = 0;
        brz_wide_add_product(&out->at[i], 1, &a->at[j], &b->at[k]);
        brz_wide_add_product(&out->at[i], -1, &a->at[k], &b->at[j]);
    }
}

void brz_wide_dot(Wide *out, const WideVector *a, const WideVector *b) {
    out->sign = out->length = 0;
    for (int i = 0; i < 3; i++) {
        brz_wide_add_product(out, 1, &a->at[i], &b->at[i]);
    }
}
