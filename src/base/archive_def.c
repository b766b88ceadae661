/* A def is stored as the names and values of the fields that differ from its defaults. Defaults
 * never change and a new field's is the old behaviour, so defs can grow without a new version. */
#include "base/archive.h"

static size_t size_of(FieldKind kind) {
    switch (kind) {
    case FIELD_UINT64:
    case FIELD_DOUBLE:
        return 8;
    case FIELD_VEC3:
        return sizeof(brz_vec3);
    case FIELD_DVEC3:
        return sizeof(brz_dvec3);
    case FIELD_QUAT:
        return sizeof(brz_quat);
    case FIELD_POSE:
        return sizeof(brz_pose);
    default:
        return 4;
    }
}

static bool is_default(const DefType *type, const DefField *field, const char *def) {
    const char *defaults = type->defaults;
    return memcmp(def + field->offset, defaults + field->offset, size_of(field->kind)) == 0;
}

static void archive_reals(Archive *archive, const DefField *field, void *value, size_t size,
                          size_t count) {
    brz_archive_reals(archive, field->name, value, size, count, -INFINITY, INFINITY);
}

static void archive_value(Archive *archive, const DefField *field, char *def) {
    void *value = def + field->offset;
    size_t size = size_of(field->kind);
    switch (field->kind) {
    case FIELD_BOOL:
    case FIELD_UINT:
    case FIELD_BITS:
    case FIELD_UINT64:
        brz_archive_uint(archive, field->name, value, size, size == 4 ? UINT32_MAX : UINT64_MAX);
        break;
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        archive_reals(archive, field, value, size, 1);
        break;
    case FIELD_VEC3:
    case FIELD_DVEC3:
        archive_reals(archive, field, value, size / 3, 3);
        break;
    case FIELD_QUAT:
        archive_reals(archive, field, value, sizeof(float), 4);
        break;
    case FIELD_POSE:
        archive_reals(archive, field, &((brz_pose *)value)->position, sizeof(double), 3);
        archive_reals(archive, field, &((brz_pose *)value)->rotation, sizeof(float), 4);
        break;
    }
}

static const DefField *find_field(Archive *archive, const DefType *type, const char *name) {
    for (size_t i = 0; i < type->field_count; i++) {
        if (strcmp(type->fields[i].name, name) == 0) {
            return &type->fields[i];
        }
    }
    brz_stop_archive(archive, BRZ_ERROR_FORMAT,
                     "the snapshot is too new: it sets a field of %s that this library lacks",
                     type->name);
}

static void load_def(Archive *archive, const DefType *type, void *def) {
    ArenaMark mark = arena_mark(&archive->arena);
    char *given = SCRATCH(&archive->arena, char, type->size);
    brz_def_fill(type, given, type->size);
    for (const char *name; *(name = brz_archive_text(archive, NULL)) != 0;) {
        archive_value(archive, find_field(archive, type, name), given);
    }
    brz_archive_require(archive, brz_def_read(archive->context, type, given, def));
    brz_arena_rewind(&archive->arena, mark);
}

void brz_archive_def(Archive *archive, const DefType *type, void *def) {
    if (is_loading(archive)) {
        load_def(archive, type, def);
        return;
    }
    for (size_t i = 0; i < type->field_count && archive->mode == ARCHIVE_SAVE; i++) {
        if (!is_default(type, &type->fields[i], def)) {
            brz_archive_text(archive, type->fields[i].name);
            archive_value(archive, &type->fields[i], def);
        }
    }
    brz_archive_text(archive, "");
}
