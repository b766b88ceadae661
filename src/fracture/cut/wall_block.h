/* Four walls of a cell, tested against a point at once. The test only rules walls out, with a wide
 * margin, and exact code decides about the rest: no result depends on the instructions used. */
#ifndef BRZ_FRACTURE_CUT_WALL_BLOCK_H
#define BRZ_FRACTURE_CUT_WALL_BLOCK_H

#include <brisance/base.h>

#if defined(__SSE2__) && !defined(BRZ_NO_SIMD)
#define WALL_BLOCK_SSE 1
#include <emmintrin.h>
#endif

enum { BLOCK_WALLS = 4 };

/* Twice what rounding to floats can move the value of a wall of size 1. */
#define WALL_MARGIN 0x1p-20F

/* Each wall is scaled to size 1. A spare one is 1 everywhere. */
typedef struct WallBlock {
    _Alignas(16) float x[BLOCK_WALLS];
    float y[BLOCK_WALLS], z[BLOCK_WALLS], height[BLOCK_WALLS];
} WallBlock;

/* Bit i is clear if the point is certainly inside wall i. */
static inline unsigned doubtful_walls(const WallBlock *block, brz_vec3 point) {
#ifdef WALL_BLOCK_SSE
    __m128 x = _mm_mul_ps(_mm_load_ps(block->x), _mm_set1_ps(point.x));
    __m128 y = _mm_mul_ps(_mm_load_ps(block->y), _mm_set1_ps(point.y));
    __m128 z = _mm_mul_ps(_mm_load_ps(block->z), _mm_set1_ps(point.z));
    __m128 value = _mm_add_ps(_mm_add_ps(x, y), _mm_add_ps(z, _mm_load_ps(block->height)));
    return (unsigned)_mm_movemask_ps(_mm_cmplt_ps(value, _mm_set1_ps(WALL_MARGIN)));
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < BLOCK_WALLS; i++) {
        float value = (block->x[i] * point.x + block->y[i] * point.y) +
                      (block->z[i] * point.z + block->height[i]);
        mask |= (unsigned)(value < WALL_MARGIN) << i;
    }
    return mask;
#endif
}

/* Takes the lowest bit out of a block's mask, which is not 0, and returns its number. */
static inline unsigned take_wall(unsigned *mask) {
    unsigned lowest = *mask & -*mask;
    *mask ^= lowest;
    return (lowest >> 1) - (lowest >> 3);
}

#endif
