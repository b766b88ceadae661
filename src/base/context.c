#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *system_allocate(void *user, size_t size) {
    (void)user;
    return brz_system_allocate(size);
}

static void system_free(void *user, void *memory) {
    (void)user;
    brz_system_free(memory);
}

void brz_context_init(Context *context) {
    *context = (Context){.allocate = system_allocate, .free = system_free, .workers = 1};
    context->scratch.context = context;
    brz_handles_init(&context->handles);
}

void brz_context_configure(Context *context, const brz_world_def *def) {
    if (def->allocate) {
        context->allocate = def->allocate;
        context->free = def->free;
        context->allocator_user = def->allocator_user;
    }
    context->parallel_for = def->parallel_for;
    context->parallel_for_user = def->parallel_for_user;
    context->workers = def->workers;
}

void brz_context_free(Context *context) {
    brz_handles_free(context);
    brz_arena_free(&context->scratch);
    for (uint32_t i = 0; context->worker_arenas && i < context->workers; i++) {
        brz_arena_free(&context->worker_arenas[i]);
    }
    brz_free(context, context->worker_arenas);
}

void *brz_allocate(Context *context, size_t count, size_t size) {
    void *memory = NULL;
    if (size == 0 || count <= SIZE_MAX / size) {
        size_t bytes = count * size;
        memory = context->allocate(context->allocator_user, bytes > 0 ? bytes : 1);
    }
    if (!memory) {
        brz_record_error(context, BRZ_ERROR_MEMORY, "out of memory for %zu items of %zu bytes",
                         count, size);
        return NULL;
    }
    return memset(memory, 0, count * size);
}

void brz_free(Context *context, void *memory) {
    if (memory) {
        context->free(context->allocator_user, memory);
    }
}

char *brz_copy_string(Context *context, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = brz_allocate(context, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void brz_record_error(Context *context, brz_status status, const char *format, ...) {
    /* Formatted aside, so that a message may quote the one before it. */
    brz_error error = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    context->error = error;
}
