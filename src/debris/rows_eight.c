/* The solver's arithmetic with AVX2, for the processors that turn out to have it. */
#include "debris/batch.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(BRZ_NO_SIMD)

#include <immintrin.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#define BRZ_EIGHT_LANES
#include "debris/rows.h"

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

BatchSolver *brz_eight_wide_solver(void) {
    return __builtin_cpu_supports("avx2") ? solve_region : NULL;
}

#else

/* MinGW does not align its stack for such vectors. */
BatchSolver *brz_eight_wide_solver(void) {
    return NULL;
}

#endif
