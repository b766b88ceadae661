/* One table a world from handles to objects. A handle packs a slot, that slot's generation and a
 * tag of the world, so a stale or foreign one is told from a live one in every build. */
#ifndef BRZ_BASE_HANDLES_H
#define BRZ_BASE_HANDLES_H

#include <brisance/base.h>

#include <stdbool.h>

typedef struct Context Context;

typedef struct HandleKind {
    const char *name; /* for messages: "mesh" */
    /* Optional. Called, when the world ends, on each object that still has a handle, after the
     * components and the physics are gone. For objects that only the user keeps alive. */
    void (*abandon)(Context *context, void *object);
} HandleKind;

typedef struct HandleSlot {
    const HandleKind *kind; /* null while the slot is free */
    void *object;
    uint32_t generation;
    uint32_t next_free;
    bool is_reserved;
} HandleSlot;

typedef struct Handles {
    HandleSlot *slots;
    uint32_t count, capacity;
    uint32_t first_free; /* slot + 1, or 0 */
    uint32_t tag;
} Handles;

/* Small, and different for any two handles that are live together. */
uint32_t brz_slot_of_handle(uint64_t bits);

void brz_handles_init(Handles *handles);
void brz_handles_free(Context *context);

BRZ_API brz_status brz_handle_add(Context *context, const HandleKind *kind, void *object,
                                  uint64_t *bits);
/* Does nothing for 0. */
BRZ_API void brz_handle_remove(Context *context, uint64_t bits);

/* A reserved handle outlasts its removal, to be given to the object that takes its place. */
void brz_handle_reserve(Context *context, uint64_t bits);
void brz_handle_reassign(Context *context, uint64_t bits, const HandleKind *kind, void *object);

bool brz_handle_is_live(const Context *context, uint64_t bits);
/* The object, or null. */
BRZ_API void *brz_handle_find(const Context *context, const HandleKind *kind, uint64_t bits);
/* The object, or null with a BRZ_ERROR_HANDLE recorded that names `argument` and the cause. */
BRZ_API void *brz_handle_resolve(Context *context, const HandleKind *kind, uint64_t bits,
                                 const char *argument);

#endif
