/* Materials and shapes in snapshots. */
#include "physics/save.h"
#include "physics/shape.h"

/* Parts share colliders, so a few bytes could ask for any number. */
enum { MOST_LEAVES = 1 << 24 };

typedef struct MaterialEdit {
    Material *material;
    const Material *read;
} MaterialEdit;

static const ArchiveKind material_kind;

static void release_material(Archive *archive, void *material) {
    brz_release_material(physics_of_archive(archive), material);
}

static void edit_material(Archive *archive, void *data) {
    const MaterialEdit *edit = data;
    Materials *materials = &physics_of_archive(archive)->materials;
    edit->material->def = edit->read->def;
    edit->material->edits++;
    if (materials->ids_taken < edit->material->id && !is_preset_id(edit->material->id)) {
        materials->ids_taken = edit->material->id;
    }
}

/* The world's material is the one that was made as the same in order, and has the same name. */
static Material *load_material(Archive *archive, uint64_t id, const brz_material_def *def) {
    Physics *physics = physics_of_archive(archive);
    MaterialEdit *edit = SCRATCH(&archive->arena, MaterialEdit, 1);
    Material *read = NULL;
    brz_archive_require(archive, brz_create_material(physics, def, &read));
    physics->materials.ids_taken--;
    read->id = id;
    brz_archive_duty(archive, AT_THE_END, release_material, read);
    *edit = (MaterialEdit){read, read};
    for (const Namesake *found; (found = brz_archive_find(archive, &material_kind, id, true));) {
        Material *twin = found->object;
        if (is_preset_id(id) || strcmp(twin->def.surface, def->surface) == 0) {
            edit->material = retain_material(twin);
            brz_archive_duty(archive, AT_THE_END, release_material, twin);
            break;
        }
    }
    /* Version 1 does not say how a material breaks, so the world's own keeps its way. */
    if (archive->version < 2) {
        read->def.breaks_like = edit->material->def.breaks_like;
        read->def.break_roughness = edit->material->def.break_roughness;
        read->def.ductile_turn = edit->material->def.ductile_turn;
        read->def.ductile_stretch = edit->material->def.ductile_stretch;
        read->def.bar_spacing = edit->material->def.bar_spacing;
    }
    brz_archive_duty(archive, ON_SUCCESS, edit_material, edit);
    return edit->material;
}

static void *archive_material(Archive *archive, void *object) {
    Material *material = object;
    uint64_t id = material ? material->id : 0;
    brz_material_def def = material ? material->def : (brz_material_def){0};
    ARCHIVE_TALLY(archive, id);
    brz_archive_def(archive, &brz_material_def_type, &def);
    def.surface = brz_archive_text(archive, def.surface);
    def.breakage_effect = brz_archive_text(archive, def.breakage_effect);
    def.destroy_effect = brz_archive_text(archive, def.destroy_effect);
    return material ? material : load_material(archive, id, &def);
}

static const ArchiveKind material_kind = {"a material", archive_material};

Material *brz_archive_material(Archive *archive, Material *material) {
    return brz_archive_shared(archive, &material_kind, material);
}

void brz_archive_held_material(Archive *archive, Material **material) {
    *material = brz_archive_material(archive, *material);
    if (*material) {
        brz_archive_hold(archive, &(*material)->references);
    }
}

void brz_archive_materials(Archive *archive) {
    Physics *physics = physics_of_archive(archive);
    for (uint32_t i = 0; i < physics->materials.all.count; i++) {
        Material *material = physics->materials.all.items[i];
        brz_archive_offer(archive, &material_kind, material->id, material, 0);
    }
    uint32_t count = brz_archive_count(archive, PRESET_COUNT, 1);
    for (uint32_t i = 0; i < count; i++) {
        brz_archive_material(archive, is_loading(archive) ? NULL : physics->materials.all.items[i]);
    }
}

static bool has_extent(const ShapePart *part) {
    Vec3 size = v3_max(part->scale, v3_scale(part->scale, -1));
    bool is_scaled =
        part->kind == SHAPE_HULLS || part->kind == SHAPE_TRIANGLES || part->kind == SHAPE_BOX;
    return part->kind == SHAPE_PLANE ||
           (is_scaled ? smaller(size.x, smaller(size.y, size.z)) : size.x) > 0;
}

static void archive_part(Archive *archive, ShapePart *part) {
    ARCHIVE_UINT(archive, part->kind, SHAPE_PLANE);
    if (part->kind == SHAPE_HULLS) {
        part->collider = brz_archive_collider(archive, part->collider);
        ARCHIVE_CHECK(archive, part->collider, "a shape has no collider");
    } else if (part->kind == SHAPE_TRIANGLES) {
        part->mesh = brz_archive_mesh(archive, part->mesh);
        ARCHIVE_CHECK(archive, part->mesh, "a shape has no mesh");
    }
    ARCHIVE_VECTOR(archive, part->scale);
    ARCHIVE_CHECK(archive, has_extent(part), "a shape has no size");
    ARCHIVE_POSE(archive, part->pose);
    part->material = brz_archive_material(archive, part->material);
    ARCHIVE_U32(archive, part->tag);
}

/* A part's leaves are removed together. */
static uint32_t list_parts_left(const Shape *shape, ShapePart *parts) {
    uint32_t count = 0;
    for (uint32_t i = 0, leaf = 0; i < shape->part_count; i++) {
        const ShapePart *part = &shape->parts[i];
        if (!shape->leaves[leaf].is_removed) {
            parts[count++] = *part;
        }
        leaf += leaves_of(part);
    }
    return count;
}

static void release_shape(Archive *archive, void *shape) {
    brz_release_shape(physics_of_archive(archive), shape);
}

static void *archive_shape(Archive *archive, void *object) {
    Shape *shape = object;
    ShapePart *parts = shape ? SCRATCH(&archive->arena, ShapePart, shape->part_count) : NULL;
    uint32_t count = brz_archive_count(archive, shape ? list_parts_left(shape, parts) : 0, 17);
    parts = parts ? parts : SCRATCH_ZEROED(&archive->arena, ShapePart, count);
    uint64_t leaves = 0;
    for (uint32_t i = 0; i < count; i++) {
        archive_part(archive, &parts[i]);
        leaves += leaves_of(&parts[i]);
    }
    ARCHIVE_CHECK(archive, leaves <= MOST_LEAVES, "a shape has more than %d hulls", MOST_LEAVES);
    if (!shape) {
        brz_archive_require(archive,
                            brz_create_shape(physics_of_archive(archive), parts, count, &shape));
        brz_archive_duty(archive, AT_THE_END, release_shape, shape);
    }
    return shape;
}

Shape *brz_archive_shape(Archive *archive, Shape *shape) {
    static const ArchiveKind kind = {"a shape", archive_shape};
    return brz_archive_shared(archive, &kind, shape && shape->leaves_left > 0 ? shape : NULL);
}
