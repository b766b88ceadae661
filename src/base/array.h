/* Growable arrays of any type, on the heap or in an arena. A zeroed array is empty.
 * The macros evaluate their arguments more than once. */
#ifndef BRZ_BASE_ARRAY_H
#define BRZ_BASE_ARRAY_H

#include "base/context.h"

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        uint32_t count, capacity;                                                                  \
    }

/* Both return the items, moved if need be. On failure the first leaves *capacity as it was. */
BRZ_API void *brz_array_grow(Context *context, void *items, uint32_t *capacity, size_t wanted,
                             size_t size);
BRZ_API void *brz_array_grow_in(Arena *arena, void *items, uint32_t *capacity, size_t wanted,
                                size_t size);

/* Makes room for `extra` more items. False, with the error recorded, if memory ran out. */
#define ARRAY_RESERVE(context, array, extra)                                                       \
    ((size_t)(array)->count + (extra) <= (array)->capacity ||                                      \
     ((array)->items = brz_array_grow(context, (array)->items, &(array)->capacity,                 \
                                      (size_t)(array)->count + (extra), sizeof *(array)->items),   \
      (size_t)(array)->count + (extra) <= (array)->capacity))

/* Appends into room that was reserved. */
#define ARRAY_APPEND(array, ...) ((array)->items[(array)->count++] = (__VA_ARGS__))

#define ARRAY_PUSH(context, array, ...)                                                            \
    (ARRAY_RESERVE(context, array, 1) && (ARRAY_APPEND(array, __VA_ARGS__), true))

/* Moves the last item into the gap. */
#define ARRAY_SWAP_REMOVE(array, index) ((array)->items[index] = (array)->items[--(array)->count])

#define ARRAY_FREE(context, array)                                                                 \
    (brz_free(context, (array)->items), (array)->items = NULL, (array)->count = 0,                 \
     (array)->capacity = 0)

#define SCRATCH_RESERVE(arena, array, extra)                                                       \
    ((size_t)(array)->count + (extra) <= (array)->capacity                                         \
         ? (void)0                                                                                 \
         : (void)((array)->items = brz_array_grow_in(arena, (array)->items, &(array)->capacity,    \
                                                     (size_t)(array)->count + (extra),             \
                                                     sizeof *(array)->items)))

#define SCRATCH_PUSH(arena, array, ...)                                                            \
    (SCRATCH_RESERVE(arena, array, 1), ARRAY_APPEND(array, __VA_ARGS__))

#endif
