#include "base/handles.h"

#include "base/array.h"
#include "base/random.h"

enum { SLOT_BITS = 24, GENERATION_BITS = 18, TAG_BITS = 22 };
enum { SLOT_LIMIT = 1 << SLOT_BITS, GENERATION_LIMIT = 1 << GENERATION_BITS };

static uint32_t slot_of(uint64_t bits) {
    return (uint32_t)(bits % SLOT_LIMIT);
}

uint32_t brz_slot_of_handle(uint64_t bits) {
    return slot_of(bits);
}

static uint32_t generation_of(uint64_t bits) {
    return (uint32_t)((bits >> SLOT_BITS) % GENERATION_LIMIT);
}

static uint32_t tag_of(uint64_t bits) {
    return (uint32_t)(bits >> (SLOT_BITS + GENERATION_BITS));
}

void brz_handles_init(Handles *handles) {
    /* With no global counter, the address tells live worlds apart, and the clock tells a world
     * from an earlier one at the same address. Nothing but this check depends on the tag. */
    uint64_t mixed = mix_seeds((uintptr_t)handles, brz_read_clock());
    *handles = (Handles){.tag = 1 + (uint32_t)(mixed % ((1U << TAG_BITS) - 1))};
}

void brz_handles_free(Context *context) {
    Handles *handles = &context->handles;
    for (uint32_t i = 0; i < handles->count; i++) {
        HandleSlot slot = handles->slots[i];
        if (slot.kind && slot.kind->abandon) {
            slot.kind->abandon(context, slot.object);
        }
    }
    brz_free(context, handles->slots);
}

static brz_status add_slot(Context *context) {
    Handles *handles = &context->handles;
    if (handles->count == SLOT_LIMIT) {
        return FAIL(context, BRZ_ERROR_LIMIT, "a world holds at most %d objects", SLOT_LIMIT);
    }
    if (handles->count == handles->capacity) {
        handles->slots = brz_array_grow(context, handles->slots, &handles->capacity,
                                        handles->count + 1, sizeof *handles->slots);
        if (handles->count == handles->capacity) {
            return BRZ_ERROR_MEMORY;
        }
    }
    handles->first_free = ++handles->count;
    return BRZ_OK;
}

brz_status brz_handle_add(Context *context, const HandleKind *kind, void *object, uint64_t *bits) {
    Handles *handles = &context->handles;
    if (handles->first_free == 0) {
        TRY(add_slot(context));
    }
    uint32_t index = handles->first_free - 1;
    HandleSlot *slot = &handles->slots[index];
    handles->first_free = slot->next_free;
    slot->kind = kind;
    slot->object = object;
    *bits = ((uint64_t)handles->tag << GENERATION_BITS | slot->generation) << SLOT_BITS | index;
    return BRZ_OK;
}

void brz_handle_remove(Context *context, uint64_t bits) {
    if (bits == 0) {
        return;
    }
    Handles *handles = &context->handles;
    HandleSlot *slot = &handles->slots[slot_of(bits)];
    slot->kind = NULL;
    slot->object = NULL;
    /* A slot that has used up its generations retires, so an old handle never comes alive. */
    if (!slot->is_reserved && ++slot->generation < GENERATION_LIMIT) {
        slot->next_free = handles->first_free;
        handles->first_free = slot_of(bits) + 1;
    }
}

void brz_handle_reserve(Context *context, uint64_t bits) {
    context->handles.slots[slot_of(bits)].is_reserved = true;
}

void brz_handle_reassign(Context *context, uint64_t bits, const HandleKind *kind, void *object) {
    HandleSlot *slot = &context->handles.slots[slot_of(bits)];
    *slot = (HandleSlot){.kind = kind, .object = object, .generation = slot->generation};
}

static const HandleSlot *live_slot(const Handles *handles, uint64_t bits) {
    if (tag_of(bits) != handles->tag || slot_of(bits) >= handles->count) {
        return NULL;
    }
    const HandleSlot *slot = &handles->slots[slot_of(bits)];
    return slot->kind && slot->generation == generation_of(bits) ? slot : NULL;
}

bool brz_handle_is_live(const Context *context, uint64_t bits) {
    return live_slot(&context->handles, bits) != NULL;
}

void *brz_handle_find(const Context *context, const HandleKind *kind, uint64_t bits) {
    const HandleSlot *slot = live_slot(&context->handles, bits);
    return slot && slot->kind == kind ? slot->object : NULL;
}

void *brz_handle_resolve(Context *context, const HandleKind *kind, uint64_t bits,
                         const char *argument) {
    const HandleSlot *slot = live_slot(&context->handles, bits);
    if (slot && slot->kind == kind) {
        return slot->object;
    }
    if (bits == 0) {
        brz_record_error(context, BRZ_ERROR_HANDLE, "%s is a null handle", argument);
    } else if (slot) {
        brz_record_error(context, BRZ_ERROR_HANDLE, "%s is the handle of a %s, not of a %s",
                         argument, slot->kind->name, kind->name);
    } else if (tag_of(bits) != context->handles.tag) {
        brz_record_error(context, BRZ_ERROR_HANDLE, "%s belongs to another world", argument);
    } else {
        brz_record_error(context, BRZ_ERROR_HANDLE, "%s is stale: its %s was destroyed", argument,
                         kind->name);
    }
    return NULL;
}
