/* An archive's objects: how they name each other, find what they replace, and are undone. */
#include "base/archive.h"
#include "base/random.h"

/* How a link starts. Higher numbers name the entries. */
enum { LINK_NULL, LINK_NEW, FIRST_LINK };
/* The same for handles: a null and a stale one are stored as their bits. */
enum { FIRST_HANDLE = STALE_HANDLE + 1, HANDLE_BYTES = 4 };

/* There is always room for one more, so that nothing is made and then found no place for. */
void brz_archive_duty(Archive *archive, Moment moment, ArchiveFn *action, void *object) {
    if (is_loading(archive)) {
        SCRATCH_PUSH(&archive->arena, &archive->duties, (Duty){moment, action, object});
        SCRATCH_RESERVE(&archive->arena, &archive->duties, 1);
    }
}

static void free_memory(Archive *archive, void *memory) {
    brz_free(archive->context, memory);
}

void *brz_archive_take(Archive *archive, void *memory) {
    brz_archive_require(archive, memory ? BRZ_OK : BRZ_ERROR_MEMORY);
    brz_archive_duty(archive, ON_FAILURE, free_memory, memory);
    return memory;
}

void *brz_archive_place(Archive *archive, void *object, size_t count, size_t size) {
    return is_loading(archive)
               ? brz_archive_take(archive, brz_allocate(archive->context, count, size))
               : object;
}

void brz_archive_name(Archive *archive, char **name) {
    const char *text = brz_archive_text(archive, *name);
    if (is_loading(archive)) {
        *name = brz_archive_take(archive, brz_copy_string(archive->context, text));
    }
}

void brz_archive_enter(Archive *archive, const ArchiveKind *kind, void *object) {
    SCRATCH_PUSH(&archive->arena, &archive->entries, (ArchiveEntry){kind, object});
    if (!is_loading(archive)) {
        brz_map_set(&archive->arena, &archive->numbers, (uintptr_t)object, archive->entries.count);
    }
}

static void *archive_link(Archive *archive, const ArchiveKind *kind, void *object,
                          bool may_be_new) {
    uint32_t link = LINK_NULL;
    if (object && !is_loading(archive)) {
        uint32_t number = map_get(&archive->numbers, (uintptr_t)object);
        link = number > 0 ? number - 1 + FIRST_LINK : may_be_new ? LINK_NEW : LINK_NULL;
    }
    brz_archive_uint(archive, kind->name, &link, sizeof link, archive->entries.count + LINK_NEW);
    if (link == LINK_NULL) {
        return NULL;
    }
    if (link == LINK_NEW && may_be_new) {
        object = kind->archive(archive, object);
        brz_archive_enter(archive, kind, object);
        return object;
    }
    ARCHIVE_CHECK(archive,
                  link >= FIRST_LINK && archive->entries.items[link - FIRST_LINK].kind == kind,
                  "something else stands in the place of %s", kind->name);
    return archive->entries.items[link - FIRST_LINK].object;
}

void *brz_archive_link(Archive *archive, const ArchiveKind *kind, void *object) {
    return archive_link(archive, kind, object, false);
}

void *brz_archive_shared(Archive *archive, const ArchiveKind *kind, void *object) {
    return archive_link(archive, kind, object, true);
}

void brz_archive_hold(Archive *archive, uint32_t *references) {
    if (is_loading(archive)) {
        SCRATCH_PUSH(&archive->arena, &archive->held, references);
    }
}

/* The map leads to the head of a queue, which stands for no object. */
void brz_archive_offer(Archive *archive, const void *group, uint64_t name, void *object,
                       uint64_t handle) {
    if (archive->mode != ARCHIVE_SURVEY) {
        return;
    }
    uint64_t key = mix_seeds((uintptr_t)group, name);
    uint32_t head = map_get(&archive->names, key);
    if (head == 0) {
        head = archive->namesakes.count + 1;
        SCRATCH_PUSH(&archive->arena, &archive->namesakes, (Namesake){.last = head});
        brz_map_set(&archive->arena, &archive->names, key, head);
    }
    SCRATCH_PUSH(&archive->arena, &archive->namesakes,
                 (Namesake){.object = object, .handle = handle});
    Namesake *all = archive->namesakes.items;
    all[all[head - 1].last - 1].next = archive->namesakes.count;
    all[head - 1].last = archive->namesakes.count;
}

const Namesake *brz_archive_find(Archive *archive, const void *group, uint64_t name, bool claims) {
    uint32_t head = map_get(&archive->names, mix_seeds((uintptr_t)group, name));
    Namesake *all = archive->namesakes.items;
    if (!is_loading(archive) || head == 0 || all[head - 1].next == 0) {
        return NULL;
    }
    const Namesake *found = &all[all[head - 1].next - 1];
    if (claims) {
        all[head - 1].next = found->next;
    }
    return found;
}

void *brz_archive_identity(Archive *archive, const HandleKind *kind, uint64_t id, void *object,
                           uint64_t *handle) {
    brz_archive_offer(archive, kind, id, object, *handle);
    if (archive->mode == ARCHIVE_SURVEY) {
        return NULL;
    }
    SCRATCH_RESERVE(&archive->arena, &archive->identities, 1);
    const Namesake *twin = brz_archive_find(archive, kind, id, true);
    if (twin) {
        *handle = twin->handle;
    } else if (is_loading(archive)) {
        brz_archive_require(archive, brz_handle_add(archive->context, kind, object, handle));
    }
    ARRAY_APPEND(&archive->identities, (Identity){kind, object, *handle, twin != NULL});
    return twin ? twin->object : NULL;
}

void brz_archive_kept_handle(Archive *archive, uint64_t handle) {
    if (archive->mode != ARCHIVE_SURVEY) {
        SCRATCH_PUSH(&archive->arena, &archive->identities, (Identity){.handle = handle});
    }
}

void brz_archive_handle(Archive *archive, uint64_t *handle) {
    HandleUse use = {handle, *handle, archive->writer.size};
    uint8_t bytes[HANDLE_BYTES] = {0};
    brz_archive_bytes(archive, bytes, sizeof bytes);
    if (is_loading(archive)) {
        use.value = load_uint(bytes, sizeof bytes);
        *handle = use.value == 0 ? 0 : STALE_HANDLE;
    }
    if (use.value != 0 && archive->mode != ARCHIVE_SURVEY) {
        SCRATCH_PUSH(&archive->arena, &archive->handle_uses, use);
    }
}

static void write_handles(Archive *archive) {
    Map numbers = {0};
    for (uint32_t i = 0; i < archive->identities.count; i++) {
        brz_map_set(&archive->arena, &numbers, archive->identities.items[i].handle,
                    i + FIRST_HANDLE);
    }
    for (uint32_t i = 0; i < archive->handle_uses.count && !archive->writer.has_failed; i++) {
        const HandleUse *use = &archive->handle_uses.items[i];
        uint32_t number = map_get(&numbers, use->value);
        store_uint(archive->writer.data + use->offset, number > 0 ? number : STALE_HANDLE,
                   HANDLE_BYTES);
    }
}

void brz_resolve_archived_handles(Archive *archive) {
    if (archive->mode == ARCHIVE_SAVE) {
        write_handles(archive);
    }
    for (uint32_t i = 0; is_loading(archive) && i < archive->handle_uses.count; i++) {
        const HandleUse *use = &archive->handle_uses.items[i];
        ARCHIVE_CHECK(archive, use->value < (uint64_t)archive->identities.count + FIRST_HANDLE,
                      "a handle names an object that is not there");
        if (use->value >= FIRST_HANDLE) {
            *use->handle = archive->identities.items[use->value - FIRST_HANDLE].handle;
        }
    }
}

void brz_reserve_archived_handles(Archive *archive) {
    for (uint32_t i = 0; i < archive->identities.count; i++) {
        if (archive->identities.items[i].is_inherited) {
            brz_handle_reserve(archive->context, archive->identities.items[i].handle);
        }
    }
}

void brz_commit_archive(Archive *archive) {
    for (uint32_t i = 0; i < archive->identities.count; i++) {
        const Identity *identity = &archive->identities.items[i];
        if (identity->is_inherited) {
            brz_handle_reassign(archive->context, identity->handle, identity->kind,
                                identity->object);
        }
    }
    for (uint32_t i = 0; i < archive->held.count; i++) {
        ++*archive->held.items[i];
    }
    for (uint32_t i = 0; i < archive->duties.count; i++) {
        if (archive->duties.items[i].moment == ON_SUCCESS) {
            archive->duties.items[i].action(archive, archive->duties.items[i].object);
        }
    }
}

void brz_close_archive(Archive *archive, bool is_committed) {
    brz_error error = archive->context->error;
    bool is_undone = is_loading(archive) && !is_committed;
    for (uint32_t i = archive->identities.count; is_undone && i-- > 0;) {
        const Identity *identity = &archive->identities.items[i];
        if (identity->kind && !identity->is_inherited) {
            brz_handle_remove(archive->context, identity->handle);
        }
    }
    for (uint32_t i = archive->duties.count; i-- > 0;) {
        const Duty *duty = &archive->duties.items[i];
        if (duty->moment == AT_THE_END || (duty->moment == ON_FAILURE && is_undone)) {
            duty->action(archive, duty->object);
        }
    }
    brz_arena_free(&archive->arena);
    archive->context->error = error;
}
