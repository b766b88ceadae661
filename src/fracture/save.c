#include "fracture/save.h"

#include "fracture/piece_set.h"

void brz_archive_planes(Archive *archive, brz_plane *planes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ARCHIVE_VECTOR(archive, planes[i].position);
        ARCHIVE_VECTOR(archive, planes[i].normal);
        ARCHIVE_CHECK(archive, v3_length(planes[i].normal) > 0, "a plane has no normal");
    }
}

void brz_archive_fracture_def(Archive *archive, brz_fracture_def *def) {
    brz_fracture_def read = *def;
    brz_archive_def(archive, &brz_fracture_def_type, &read);
    if (is_loading(archive)) {
        ARCHIVE_CHECK(archive, (size_t)read.site_count + read.plane_count <= archive->reader.left,
                      "a fracture's sites or planes are cut short");
        read.sites = SCRATCH(&archive->arena, Vec3, read.site_count);
        read.planes = SCRATCH(&archive->arena, brz_plane, read.plane_count);
    }
    Vec3 *sites = (Vec3 *)read.sites;
    for (uint32_t i = 0; i < read.site_count; i++) {
        ARCHIVE_VECTOR(archive, sites[i]);
    }
    brz_archive_planes(archive, (brz_plane *)read.planes, read.plane_count);
    if (is_loading(archive)) {
        brz_archive_require(archive, brz_copy_fracture_def(archive->context, &read, def));
    }
}

static void archive_piece(Archive *archive, Piece *piece) {
    ARCHIVE_VECTOR(archive, piece->origin);
    brz_archive_mass(archive, &piece->mass);
    ARCHIVE_U32(archive, piece->parent);
    if (archive->version >= 2) {
        ARCHIVE_U32(archive, piece->substance);
    }
    Mesh *mesh = brz_archive_mesh(archive, piece->mesh);
    Collider *collider = brz_archive_collider(archive, piece->collider);
    ARCHIVE_CHECK(archive, mesh, "a piece has no mesh");
    if (is_loading(archive)) {
        piece->mesh = retain_mesh(mesh);
        piece->collider = collider ? retain_collider(collider) : NULL;
    }
}

static void archive_bonds(Archive *archive, PieceSet *set) {
    uint32_t count = brz_archive_count(archive, set->bond_count, 9);
    if (is_loading(archive)) {
        set->bonds = NEW_ARRAY(archive->context, PieceBond, count);
        brz_archive_require(archive, set->bonds ? BRZ_OK : BRZ_ERROR_MEMORY);
        set->bond_count = count;
    }
    for (uint32_t i = 0; i < count; i++) {
        PieceBond *bond = &set->bonds[i];
        ARCHIVE_UINT(archive, bond->first, set->piece_count - 1);
        ARCHIVE_UINT(archive, bond->second, set->piece_count - 1);
        ARCHIVE_CHECK(archive, bond->first != bond->second, "a bond has one piece twice");
        ARCHIVE_AMOUNT(archive, bond->area);
        ARCHIVE_DIRECTION(archive, bond->normal);
        ARCHIVE_VECTOR(archive, bond->centre);
    }
}

static void release_set(Archive *archive, void *set) {
    brz_release_piece_set(archive->context, set);
}

static void *archive_set(Archive *archive, void *object) {
    PieceSet *set = object;
    uint32_t count = brz_archive_count(archive, set ? set->piece_count : 0, 19);
    ARCHIVE_CHECK(archive, count > 0, "a set of pieces is empty");
    if (!set) {
        brz_archive_require(archive, brz_allocate_piece_set(archive->context, count, &set));
        brz_archive_duty(archive, AT_THE_END, release_set, set);
    }
    for (uint32_t i = 0; i < count; i++) {
        archive_piece(archive, &set->pieces[i]);
    }
    archive_bonds(archive, set);
    return set;
}

void brz_archive_piece_set(Archive *archive, PieceSet **pieces) {
    static const ArchiveKind kind = {"a set of pieces", archive_set};
    *pieces = brz_archive_shared(archive, &kind, *pieces);
    if (*pieces) {
        brz_archive_hold(archive, &(*pieces)->references);
    }
}

static void free_job(Archive *archive, void *job) {
    (void)archive;
    brz_fracture_job_free(job);
}

static void free_def(Archive *archive, void *def) {
    brz_free_fracture_def(archive->context, def);
}

void brz_archive_fracture_job(Archive *archive, FractureJob **job, Mesh *mesh,
                              const brz_fracture_def *lists, Substances substances) {
    if (!brz_archive_flag(archive, *job)) {
        return;
    }
    ARCHIVE_CHECK(archive, mesh, "a fracture is under way on no mesh");
    brz_fracture_def def = *job ? *brz_fracture_job_def(*job) : (brz_fracture_def){0};

    brz_archive_def(archive, &brz_fracture_def_type, &def);

    if (!is_loading(archive)) {
        return;
    }
    ARCHIVE_CHECK(archive,
                  def.colliders && def.site_count <= lists->site_count &&
                      def.plane_count <= lists->plane_count,
                  "a fracture that is under way does not suit its Rigid");
    def.sites = lists->sites;
    def.planes = lists->planes;
    brz_fracture_def *checked = SCRATCH_ZEROED(&archive->arena, brz_fracture_def, 1);
    brz_archive_duty(archive, AT_THE_END, free_def, checked);
    brz_archive_require(archive, brz_copy_fracture_def(archive->context, &def, checked));
    brz_archive_require(archive,
                        brz_mixed_job_start(archive->context, mesh, &def, substances, job));
    brz_archive_duty(archive, ON_FAILURE, free_job, *job);
}
