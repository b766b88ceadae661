/* A Rigid's settings in snapshots. */
#include "fracture/save.h"
#include "impact/burden.h"
#include "rigid/internal.h"
#include "rigid/mixture.h"
#include "rigid/save.h"

/* Stands for a handle that the def had. Only that it is not null still counts. */
enum { WAS_GIVEN = 1 };

static void release_settings(Archive *archive, void *settings) {
    (void)archive;
    brz_release_rigid_settings(settings);
}

/* Settings that are being read own each part at once, as any settings do. */
static Model *archive_own_model(Archive *archive, Model *model) {
    model = brz_archive_model(archive, model);
    return model && is_loading(archive) ? retain_model(model) : model;
}

static Material *archive_own_material(Archive *archive, Material *material, brz_material *given) {
    bool was_given = brz_archive_flag(archive, given->bits != 0);
    material = brz_archive_material(archive, material);
    ARCHIVE_CHECK(archive, material, "a Rigid has no material");
    if (is_loading(archive)) {
        given->bits = was_given ? material->handle : 0;
        retain_material(material);
    }
    return material;
}

static void archive_geometry(Archive *archive, RigidSettings *settings) {
    brz_rigid_def *def = &settings->def;
    Mesh *mesh = brz_archive_mesh(archive, settings->mesh);
    settings->mesh = mesh && is_loading(archive) ? retain_mesh(mesh) : mesh;
    settings->model = archive_own_model(archive, settings->model);
    ARCHIVE_CHECK(archive,
                  def->node == BRZ_NODE_NONE ||
                      (settings->model && def->node < settings->model->nodes.count),
                  "a Rigid names a node that its model does not have");
    if (is_loading(archive) && def->reference_count > 0) {
        settings->references = NEW_ARRAY(archive->context, Model *, def->reference_count);
        brz_archive_require(archive, settings->references ? BRZ_OK : BRZ_ERROR_MEMORY);
    }
    for (uint32_t i = 0; i < def->reference_count; i++) {
        settings->references[i] = archive_own_model(archive, settings->references[i]);
    }
}

static void check_settings(Archive *archive, RigidSettings *settings) {
    static const brz_model any_references[1];
    brz_rigid_def *def = &settings->def;
    settings->stage->has_local_damage |= def->demolition == BRZ_DEMOLITION_LOCAL;
    def->mesh.bits = settings->mesh ? WAS_GIVEN : 0;
    def->model.bits = settings->model ? WAS_GIVEN : 0;
    brz_rigid_def checked = *def;
    checked.references = any_references;
    brz_archive_require(archive, brz_check_rigid_def(archive->context, &checked));
    ARCHIVE_CHECK(archive, settings->fracture.colliders, "a Rigid's fracture has colliders off");
}

static void *archive_settings(Archive *archive, void *object) {
    RigidSettings *settings = object;
    if (!settings) {
        settings = NEW(archive->context, RigidSettings);
        brz_archive_require(archive, settings ? BRZ_OK : BRZ_ERROR_MEMORY);
        *settings = (RigidSettings){.stage = archive->stage->stage, .users = 1};
        brz_archive_duty(archive, AT_THE_END, release_settings, settings);
    }
    brz_rigid_def *def = &settings->def;
    brz_archive_def(archive, &brz_rigid_def_type, def);
    brz_archive_handle(archive, &def->body.bits);
    brz_archive_fracture_def(archive, &settings->fracture);
    settings->material = archive_own_material(archive, settings->material, &def->material);
    settings->contact_material =
        archive_own_material(archive, settings->contact_material, &def->contact_material);
    archive_geometry(archive, settings);
    settings->has_stress = archive->version >= 2 && brz_archive_flag(archive, settings->has_stress);
    if (settings->has_stress) {
        brz_archive_def(archive, &brz_stress_def_type, &settings->stress);
    }
    if (is_loading(archive)) {
        check_settings(archive, settings);
    }
    return settings;
}

static const ArchiveKind kind = {"a Rigid's settings", archive_settings};

/* They follow each mention of their owner. So a damaged snapshot cannot nest them without end. */
static void archive_mappings(Archive *archive, RigidSettings *settings) {
    if (is_loading(archive) && !settings->mapped) {
        brz_archive_require(archive, brz_allocate_mappings(settings));
    }
    for (uint32_t i = 0; i < settings->def.mapping_count; i++) {
        ARCHIVE_U32(archive, settings->substances[i].render_material);
        RigidSettings *mapped = brz_archive_shared(archive, &kind, settings->mapped[i]);
        ARCHIVE_CHECK(archive, mapped && mapped->def.mapping_count == 0,
                      "a Rigid's mapping has no material of its own");
        if (!settings->mapped[i]) {
            settings->mapped[i] = mapped;
            mapped->users++;
        }
        if (is_loading(archive)) {
            mapped->def.user_data = settings->def.user_data;
        }
    }
}

void brz_archive_rigid_settings(Archive *archive, RigidSettings **settings, uint64_t name) {
    *settings = brz_archive_shared(archive, &kind, *settings);
    if (!*settings) {
        return;
    }
    brz_archive_hold(archive, &(*settings)->users);
    brz_archive_offer(archive, &kind, name, *settings, 0);
    const Namesake *twin = brz_archive_find(archive, &kind, name, true);
    if (twin && !(*settings)->def.user_data) {
        (*settings)->def.user_data = ((const RigidSettings *)twin->object)->def.user_data;
    }
    archive_mappings(archive, *settings);
}
