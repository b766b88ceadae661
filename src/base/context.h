/* What every floor needs from its world: memory, workers, handles and a place for errors. */
#ifndef BRZ_BASE_CONTEXT_H
#define BRZ_BASE_CONTEXT_H

#include "base/arena.h"
#include "base/handles.h"
#include "base/platform.h"

#include <brisance/world.h>

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the enclosing function if `call` failed. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        brz_status tried = (call);                                                                 \
        if (tried != BRZ_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

struct Context {
    brz_allocate_fn *allocate;
    brz_free_fn *free;
    void *allocator_user;
    brz_parallel_for_fn *parallel_for;
    void *parallel_for_user;
    uint32_t workers;
    Arena scratch;        /* for the calling thread */
    Arena *worker_arenas; /* one for each worker; see tasks.h */
    Handles handles;
    brz_error error;
};

/* A context is the first member of its world, so the libraries outside the core can reach it. */
static inline Context *context_of(brz_world *world) {
    return (Context *)world;
}

/* Starts with malloc and one worker. */
BRZ_API void brz_context_init(Context *context);
/* Takes the allocator and the workers from a def that has been validated. */
void brz_context_configure(Context *context, const brz_world_def *def);
BRZ_API void brz_context_free(Context *context);

/* Zeroed memory for `count` items. On failure: null, with the error already recorded. */
BRZ_API void *brz_allocate(Context *context, size_t count, size_t size);
BRZ_API void brz_free(Context *context, void *memory);
BRZ_API char *brz_copy_string(Context *context, const char *text);
#define NEW(context, Type) ((Type *)brz_allocate(context, 1, sizeof(Type)))
#define NEW_ARRAY(context, Type, count) ((Type *)brz_allocate(context, count, sizeof(Type)))

/* Records a message that names the argument and the cause, and evaluates to `status`. */
#define FAIL(context, status, ...) (brz_record_error(context, status, __VA_ARGS__), (status))
BRZ_API void brz_record_error(Context *context, brz_status status, const char *format, ...)
    PRINTF_LIKE(3);

/* Fails the enclosing function with "<name> is null". */
#define REQUIRE(context, pointer)                                                                  \
    do {                                                                                           \
        if (!(pointer)) {                                                                          \
            return FAIL(context, BRZ_ERROR_ARGUMENT, "%s is null", #pointer);                      \
        }                                                                                          \
    } while (0)

#endif
