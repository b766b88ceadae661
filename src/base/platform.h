/* All that differs between compilers and operating systems, but for vector instructions, which are
 * in lanes.h, and files, which are in io/system.h. */
#ifndef BRZ_BASE_PLATFORM_H
#define BRZ_BASE_PLATFORM_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

/* Pieces have the same bits everywhere only if each operation is rounded as IEEE 754 says. */
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
#error "Brisance must be compiled without -ffast-math, /fp:fast and /fp:contract"
#elif FLT_EVAL_METHOD == 2
#error "Brisance must be compiled without the x87's long registers: use -msse2 -mfpmath=sse"
#elif defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif

/* MinGW gives C11 programs a printf of its own, which knows more than that of Windows. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

/* For a function whose vectors must stay in registers. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define LANES_INLINE inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define LANES_INLINE __forceinline
#else
#define LANES_INLINE inline
#endif

/* Starts to bring that memory into the cache, where the compiler has a way to. */
static inline void prefetch(const void *address) {
#if defined(__GNUC__) && !defined(__wasm__)
    __builtin_prefetch(address);
    /* Without it GCC takes the callers for functions with no effect, and drops them. */
    __asm__ volatile("");
#else
    (void)address;
#endif
}

#if defined(_MSC_VER) && !defined(__clang__)

#include <intrin.h>

/* The place of the lowest set bit; there is one. */
static inline uint32_t lowest_bit(uint64_t bits) {
    unsigned long place;
    if (_BitScanForward(&place, (unsigned long)bits)) {
        return place;
    }
    _BitScanForward(&place, (unsigned long)(bits >> 32));
    return place + 32;
}

/* Returns what the count was. Workers may call it at once; it orders no other memory. */
static inline uint32_t add_atomically(uint32_t *count, uint32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)count, (long)amount);
}

#else

static inline uint32_t lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t add_atomically(uint32_t *count, uint32_t amount) {
    return __atomic_fetch_add(count, amount, __ATOMIC_RELAXED);
}

#endif

/* Aligned to 16 bytes, which malloc() does not promise where pointers have 32 bits. */
void *brz_system_allocate(size_t size);
void brz_system_free(void *memory);

/* Nanoseconds since some moment. It never goes back, and no result may depend on it. */
uint64_t brz_read_clock(void);

#endif
