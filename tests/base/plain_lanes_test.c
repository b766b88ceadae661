/* The form for processors that have no vector instructions. */
#define BRZ_NO_SIMD
#include "lanes_test.c" // NOLINT(bugprone-suspicious-include)
