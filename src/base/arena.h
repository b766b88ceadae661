/* Scratch memory, given out by moving a pointer and taken back all at once.
 *
 * Allocation never returns null. When memory runs out it jumps back to the innermost
 * brz_arena_run(), which returns BRZ_ERROR_MEMORY. Geometry code therefore needs no checks, and
 * has one duty: whatever outlives the run is reachable from its `data`, so that the caller can
 * free it. Blocks are kept between runs, so steady work allocates nothing. */
#ifndef BRZ_BASE_ARENA_H
#define BRZ_BASE_ARENA_H

#include <brisance/base.h>

typedef struct Context Context;
typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    Context *context;
    ArenaBlock *first, *current;
    char *next, *end; /* the free part of the current block */
    void *escape;     /* jmp_buf of the innermost run */
} Arena;

typedef struct ArenaMark {
    ArenaBlock *block;
    char *next;
} ArenaMark;

typedef brz_status ArenaJob(Arena *arena, void *data);

/* Runs `job`, then takes back all that it allocated. Runs may nest. */
BRZ_API brz_status brz_arena_run(Arena *arena, ArenaJob *job, void *data);
/* The same, but what the job allocated stays, and no error is recorded: safe on a worker. */
brz_status brz_arena_try(Arena *arena, ArenaJob *job, void *data);

BRZ_API void *brz_arena_allocate_slowly(Arena *arena, size_t count, size_t size);
BRZ_API void *brz_arena_allocate_zeroed(Arena *arena, size_t count, size_t size);
BRZ_API void brz_arena_rewind(Arena *arena, ArenaMark mark);
/* Takes everything back, and returns to the allocator what exceeds a modest reserve. */
void brz_arena_clear(Arena *arena);
BRZ_API void brz_arena_free(Arena *arena);

/* Aligned to 16 bytes, and not cleared. */
static inline void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes = (count * size + 15) & ~(size_t)15;
    if (count > UINT32_MAX || bytes >= (uintptr_t)arena->end - (uintptr_t)arena->next) {
        return brz_arena_allocate_slowly(arena, count, size);
    }
    void *memory = arena->next;
    arena->next += bytes;
    return memory;
}

static inline ArenaMark arena_mark(const Arena *arena) {
    ArenaMark mark = {arena->current, arena->next};
    return mark;
}

#define SCRATCH(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define SCRATCH_ZEROED(arena, Type, count)                                                         \
    ((Type *)brz_arena_allocate_zeroed(arena, count, sizeof(Type)))

#endif
