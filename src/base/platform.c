#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include "base/platform.h"

enum { ALIGNMENT = 16, NANOSECONDS = 1000000000 };

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

void *brz_system_allocate(size_t size) {
    return _aligned_malloc(size, ALIGNMENT);
}

void brz_system_free(void *memory) {
    _aligned_free(memory);
}

uint64_t brz_read_clock(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)count.QuadPart;
    uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * NANOSECONDS + ticks % rate * NANOSECONDS / rate;
}

#else

#include <stdlib.h>
#include <time.h>

void *brz_system_allocate(size_t size) {
    void *memory = NULL;
    return posix_memalign(&memory, ALIGNMENT, size) == 0 ? memory : NULL;
}

void brz_system_free(void *memory) {
    free(memory);
}

uint64_t brz_read_clock(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

#endif
