/* Saving and loading by one description. A function that "archives" an object names its fields in
 * order, each with its range. In a save they are written, and in a load they are read into an
 * object that starts zeroed. The same checks hold both ways, so what saves will load.
 *
 * A load builds its objects aside and changes nothing of the world until it has read them all.
 * Whatever fails jumps back to brz_run_archive(), so nothing here returns a status. What a load
 * makes is on a list by which it is undone.
 *
 * The bytes are those of docs/snapshots.md. To add a field, raise ARCHIVE_VERSION, and archive the
 * field only if `archive->version` is at least that. */
#ifndef BRZ_BASE_ARCHIVE_H
#define BRZ_BASE_ARCHIVE_H

#include "base/array.h"
#include "base/bytes.h"
#include "base/def.h"
#include "base/map.h"

enum { ARCHIVE_VERSION = 2 };

/* No world has the tag 0, so this names nothing in any. */
enum { STALE_HANDLE = 1 };

/* For masses, moments, energies and the like, which are products of what a def allows. */
#define VAST 1e37

/* A survey is a save that writes nothing. It tells a load what the world has already. */
typedef enum ArchiveMode { ARCHIVE_SURVEY, ARCHIVE_SAVE, ARCHIVE_LOAD } ArchiveMode;

typedef struct Archive Archive;
typedef void ArchiveFn(Archive *archive, void *object);

/* Objects that others point to are numbered in one row, and the kind's address tells them apart. */
typedef struct ArchiveKind {
    const char *name;
    /* For shared objects only. Archives `object`, or in a load makes one and returns it. */
    void *(*archive)(Archive *archive, void *object);
} ArchiveKind;

typedef struct ArchiveEntry {
    const ArchiveKind *kind;
    void *object;
} ArchiveEntry;

/* Something that the survey found. Those with one name form a queue. */
typedef struct Namesake {
    void *object;
    uint64_t handle;
    uint32_t next, last; /* plus 1 */
} Namesake;

typedef struct Identity {
    const HandleKind *kind;
    void *object;
    uint64_t handle;
    bool is_inherited;
} Identity;

/* A handle whose object may come later. */
typedef struct HandleUse {
    uint64_t *handle; /* in a load */
    uint64_t value;   /* in a save the handle, and in a load its number */
    size_t offset;    /* in a save */
} HandleUse;

typedef enum Moment { ON_FAILURE, ON_SUCCESS, AT_THE_END } Moment;

typedef struct Duty {
    Moment moment;
    ArchiveFn *action;
    void *object;
} Duty;

struct Archive {
    Context *context;
    ArchiveMode mode;
    uint32_t version;
    const char *subject; /* for messages: "bodies" */
    brz_status status;
    Writer writer;
    Reader reader; /* of the chunk in hand */
    size_t room;   /* the size of the whole snapshot that is being loaded */
    Arena arena;   /* lasts as long as the archive */
    ARRAY(ArchiveEntry) entries;
    Map numbers; /* from an object's address to its entry, plus 1 */
    ARRAY(Namesake) namesakes;
    Map names;
    ARRAY(Identity) identities;
    ARRAY(HandleUse) handle_uses;
    ARRAY(uint32_t *) held; /* counts of references that a load owes */
    ARRAY(Duty) duties;
    struct PhysicsPlan *physics; /* what these floors keep while it runs */
    struct StagePlan *stage;
};

static inline bool is_loading(const Archive *archive) {
    return archive->mode == ARCHIVE_LOAD;
}

/* Running and failing: archive.c */

/* For an archive that is zeroed but for its context. It may be run again in another mode. */
brz_status brz_run_archive(Archive *archive, ArchiveMode mode, ArchiveFn *job, void *data);
_Noreturn void brz_stop_archive(Archive *archive, brz_status status, const char *format, ...)
    PRINTF_LIKE(3);
/* The snapshot, or the world that is being saved, makes no sense. */
_Noreturn void brz_refuse_archive(Archive *archive, const char *format, ...) PRINTF_LIKE(2);
/* Stops with the context's error unless `status` is BRZ_OK. */
void brz_archive_require(Archive *archive, brz_status status);

#define ARCHIVE_CHECK(archive, condition, ...)                                                     \
    ((condition) || (archive)->mode == ARCHIVE_SURVEY ? (void)0                                    \
                                                      : brz_refuse_archive(archive, __VA_ARGS__))

/* Values: archive.c */

/* A bool, an enum or an unsigned integer, from 0 to `high`. */
#define ARCHIVE_UINT(archive, field, high)                                                         \
    brz_archive_uint(archive, #field, &(field), sizeof(field), high)
#define ARCHIVE_BOOL(archive, field) ARCHIVE_UINT(archive, field, 1)
#define ARCHIVE_U32(archive, field) ARCHIVE_UINT(archive, field, UINT32_MAX)
#define ARCHIVE_U64(archive, field) ARCHIVE_UINT(archive, field, UINT64_MAX)
/* One of `count` items. */
#define ARCHIVE_INDEX(archive, field, count)                                                       \
    (ARCHIVE_U32(archive, field),                                                                  \
     ARCHIVE_CHECK(archive, (field) < (count), "%s is %u, and there are only %u", #field, field,   \
                   count))
/* A count that goes on rising, and so must stay far from its end. */
#define ARCHIVE_TALLY(archive, field) ARCHIVE_UINT(archive, field, UINT64_MAX / 4)
/* A float or a double. */
#define ARCHIVE_REAL(archive, field, low, high)                                                    \
    brz_archive_reals(archive, #field, &(field), sizeof(field), 1, low, high)
#define ARCHIVE_AMOUNT(archive, field) ARCHIVE_REAL(archive, field, 0, VAST)
#define ARCHIVE_NUMBER(archive, field) ARCHIVE_REAL(archive, field, -VAST, VAST)
/* Three of either. */
#define ARCHIVE_VECTOR_IN(archive, field, low, high)                                               \
    brz_archive_reals(archive, #field, &(field), sizeof((field).x), 3, low, high)
#define ARCHIVE_VECTOR(archive, field) ARCHIVE_VECTOR_IN(archive, field, -HUGE_VALUE, HUGE_VALUE)
#define ARCHIVE_VAST_VECTOR(archive, field) ARCHIVE_VECTOR_IN(archive, field, -VAST, VAST)
/* No longer than 1, but for rounding. */
#define ARCHIVE_DIRECTION(archive, field) ARCHIVE_VECTOR_IN(archive, field, -1.01, 1.01)
#define ARCHIVE_ROTATION(archive, field)                                                           \
    brz_archive_rotation(archive, #field, &(field), sizeof((field).x))
#define ARCHIVE_POSE(archive, field)                                                               \
    (ARCHIVE_VECTOR(archive, (field).position), ARCHIVE_ROTATION(archive, (field).rotation))

void brz_archive_uint(Archive *archive, const char *name, void *field, size_t size, uint64_t high);
void brz_archive_reals(Archive *archive, const char *name, void *fields, size_t size, size_t count,
                       double low, double high);
void brz_archive_rotation(Archive *archive, const char *name, void *field, size_t size);
/* Says whether something follows. */
bool brz_archive_flag(Archive *archive, bool value);
/* The number of items that follow, of which each takes `least_bytes` or more. */
uint32_t brz_archive_count(Archive *archive, uint32_t count, size_t least_bytes);
void brz_archive_bytes(Archive *archive, void *bytes, size_t size);
/* Long runs, at four bytes each. */
void brz_archive_floats(Archive *archive, const char *name, void *floats, size_t count);
/* A load gets a copy in the archive's arena. */
const char *brz_archive_text(Archive *archive, const char *text);

/* Defs: archive_def.c */

/* The fields in its table. A load starts from the defaults, and checks the ranges. */
void brz_archive_def(Archive *archive, const DefType *type, void *def);

/* Objects: archive_objects.c */

/* Has `action` called at that moment of a load. Duties for a success run in the order given, once
 * the old objects have gone; the others run in the opposite order. */
void brz_archive_duty(Archive *archive, Moment moment, ArchiveFn *action, void *object);
/* Takes memory that a load has just got from the context, or null if there was none, and returns
 * it. It is freed if the load fails. */
void *brz_archive_take(Archive *archive, void *memory);
/* `object` itself, or in a load zeroed memory for `count` of them. */
void *brz_archive_place(Archive *archive, void *object, size_t count, size_t size);
#define ARCHIVE_PLACE(archive, pointer, count)                                                     \
    ((pointer) = brz_archive_place(archive, pointer, count, sizeof *(pointer)))
/* Archives whether there is one, and makes it in a load. */
#define ARCHIVE_OPTIONAL(archive, pointer)                                                         \
    (brz_archive_flag(archive, (pointer) != NULL) && ARCHIVE_PLACE(archive, pointer, 1))
/* Archives the count of an ARRAY, and in a load gives it that many zeroed items. */
#define ARCHIVE_ARRAY(archive, array, least_bytes)                                                 \
    ((array)->count = brz_archive_count(archive, (array)->count, least_bytes),                     \
     (array)->capacity = is_loading(archive) ? (array)->count : (array)->capacity,                 \
     (array)->count > 0 ? (void)ARCHIVE_PLACE(archive, (array)->items, (array)->count) : (void)0)
/* A string that its object frees. */
void brz_archive_name(Archive *archive, char **name);

/* Gives the object the next number. */
void brz_archive_enter(Archive *archive, const ArchiveKind *kind, void *object);
/* An object that was entered earlier. Null, and what was not entered, give null. */
void *brz_archive_link(Archive *archive, const ArchiveKind *kind, void *object);
/* The same, but the object itself follows the first time. A load borrows the result. */
void *brz_archive_shared(Archive *archive, const ArchiveKind *kind, void *object);
/* In a load, adds one to the count if all goes well. */
void brz_archive_hold(Archive *archive, uint32_t *references);

/* Makes an object of the world known to the load that follows. `group` is any address. */
void brz_archive_offer(Archive *archive, const void *group, uint64_t name, void *object,
                       uint64_t handle);
/* The first that was offered under this name and not claimed, or null. */
const Namesake *brz_archive_find(Archive *archive, const void *group, uint64_t name, bool claims);
/* Lets others name the object by its handle. In a load it gets the handle of the object with this
 * id that it replaces, which is returned; or else a new handle, and the result is null. */
void *brz_archive_identity(Archive *archive, const HandleKind *kind, uint64_t id, void *object,
                           uint64_t *handle);
/* The same for an object that a load leaves with the handle that it has. */
void brz_archive_kept_handle(Archive *archive, uint64_t handle);
/* A handle of anything that has an identity; any other comes back stale. In a load it stays stale
 * until brz_resolve_archived_handles(). */
void brz_archive_handle(Archive *archive, uint64_t *handle);
void brz_resolve_archived_handles(Archive *archive);

/* These two stand on either side of the destruction of the objects that a load replaces. */
void brz_reserve_archived_handles(Archive *archive);
void brz_commit_archive(Archive *archive);
/* Undoes a load that was not committed, and frees all but the writer's bytes. */
void brz_close_archive(Archive *archive, bool is_committed);

#endif
