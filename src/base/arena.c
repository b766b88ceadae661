#include "base/arena.h"

#include "base/context.h"

#include <setjmp.h>
#include <string.h>

enum { FIRST_BLOCK = 64 << 10, LARGEST_STEP = 16 << 20, RESERVE = 64 << 20 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    _Alignas(16) char bytes[];
};

static _Noreturn void escape(const Arena *arena) {
    longjmp(*(jmp_buf *)arena->escape, 1);
}

static ArenaBlock *new_block(const Arena *arena, size_t bytes) {
    size_t size = arena->current ? 2 * arena->current->size : FIRST_BLOCK;
    size = size < LARGEST_STEP ? size : LARGEST_STEP;
    size = size > bytes ? size : bytes;
    const Context *context = arena->context;
    ArenaBlock *block = context->allocate(context->allocator_user, sizeof *block + size);
    if (!block) {
        escape(arena);
    }
    block->size = size;
    return block;
}

/* Unlinks the first spare block that is large enough. */
static ArenaBlock *take_spare(ArenaBlock **link, size_t bytes) {
    for (; *link; link = &(*link)->next) {
        ArenaBlock *block = *link;
        if (block->size >= bytes) {
            *link = block->next;
            return block;
        }
    }
    return NULL;
}

void *brz_arena_allocate_slowly(Arena *arena, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        escape(arena);
    }
    size_t bytes = (count * size + 15) & ~(size_t)15;
    ArenaBlock **spares = arena->current ? &arena->current->next : &arena->first;
    ArenaBlock *block = take_spare(spares, bytes);
    if (!block) {
        block = new_block(arena, bytes);
    }
    block->next = *spares;
    *spares = block;
    arena->current = block;
    arena->next = block->bytes + bytes;
    arena->end = block->bytes + block->size;
    return block->bytes;
}

void *brz_arena_allocate_zeroed(Arena *arena, size_t count, size_t size) {
    return memset(arena_allocate(arena, count, size), 0, count * size);
}

void brz_arena_rewind(Arena *arena, ArenaMark mark) {
    arena->current = mark.block;
    arena->next = mark.next;
    arena->end = mark.block ? mark.block->bytes + mark.block->size : NULL;
}

static void free_beyond(Arena *arena, size_t reserve) {
    brz_arena_rewind(arena, (ArenaMark){0});
    size_t kept = 0;
    for (ArenaBlock **link = &arena->first; *link;) {
        ArenaBlock *block = *link;
        if (kept + block->size <= reserve) {
            kept += block->size;
            link = &block->next;
        } else {
            *link = block->next;
            brz_free(arena->context, block);
        }
    }
}

void brz_arena_clear(Arena *arena) {
    free_beyond(arena, RESERVE);
}

void brz_arena_free(Arena *arena) {
    free_beyond(arena, 0);
}

brz_status brz_arena_try(Arena *arena, ArenaJob *job, void *data) {
    jmp_buf here;
    void *outer = arena->escape;
    arena->escape = &here;
    if (setjmp(here) != 0) {
        arena->escape = outer;
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = job(arena, data);
    arena->escape = outer;
    return status;
}

brz_status brz_arena_run(Arena *arena, ArenaJob *job, void *data) {
    ArenaMark mark = arena_mark(arena);
    brz_status status = brz_arena_try(arena, job, data);
    if (mark.block) {
        brz_arena_rewind(arena, mark);
    } else {
        brz_arena_clear(arena);
    }
    return status == BRZ_ERROR_MEMORY ? FAIL(arena->context, status, "out of memory") : status;
}
