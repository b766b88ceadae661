/* Meshes and colliders in snapshots. */
#include "base/random.h"
#include "geometry/save.h"

/* Each edge of a hull is in two faces. */
enum { HULL_MAX_CORNERS = 2 * (HULL_MAX_VERTICES + HULL_MAX_FACES - 2) };

static const char by_content;

/* Keys are entered like addresses. A model whose handle has gone may still have a key that was
 * given to another since; then the first to be met has it, and that is the one with a handle. */
bool brz_bears_key(Archive *archive, const HandleKind *kind, uint64_t key, void *object) {
    uint64_t name = mix_seeds((uintptr_t)kind, key);
    uint64_t bearer = mix_seeds(name, (uintptr_t)object);
    if (key != 0 && map_get(&archive->numbers, name) == 0) {
        brz_map_set(&archive->arena, &archive->numbers, name, 1);
        brz_map_set(&archive->arena, &archive->numbers, bearer, 1);
        brz_archive_offer(archive, kind, key, object, 0);
    }
    return key != 0 && map_get(&archive->numbers, bearer) != 0;
}

void *brz_archive_key(Archive *archive, const HandleKind *kind, uint64_t key, void *object) {
    key = brz_bears_key(archive, kind, key, object) ? key : 0;
    ARCHIVE_U64(archive, key);
    if (key == 0 || !is_loading(archive)) {
        return key != 0 ? object : NULL;
    }
    const Namesake *found = brz_archive_find(archive, kind, key, false);
    if (!found) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the snapshot needs a %s with the key %llu, and the world has none",
                         kind->name, (unsigned long long)key);
    }
    return found->object;
}

static void release_mesh(Archive *archive, void *mesh) {
    brz_release_mesh(archive->context, mesh);
}

Mesh *brz_borrow_mesh(Archive *archive, Mesh *mesh) {
    brz_archive_require(archive, mesh ? BRZ_OK : BRZ_ERROR_MEMORY);
    brz_archive_duty(archive, AT_THE_END, release_mesh, mesh);
    return mesh;
}

static uint64_t digest_of(const Mesh *mesh) {
    uint64_t digest = mix_seeds(mesh->vertex_count, mesh->index_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i += 1 + mesh->vertex_count / 16) {
        uint32_t bits[3];
        memcpy(bits, &mesh->positions[i], sizeof bits);
        digest = mix_seeds(digest ^ bits[0], (uint64_t)bits[1] << 32 | bits[2]);
    }
    return mix_seeds(digest, mesh->ranges[0].material);
}

static bool is_same(const void *a, const void *b, size_t size) {
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

static bool are_equal(const Mesh *a, const Mesh *b) {
    size_t vertices = a->vertex_count;
    return vertices == b->vertex_count && a->index_count == b->index_count &&
           a->range_count == b->range_count && a->is_piece == b->is_piece &&
           a->extras == b->extras && is_same(&a->bounds, &b->bounds, sizeof a->bounds) &&
           is_same(a->positions, b->positions, vertices * sizeof *a->positions) &&
           is_same(a->normals, b->normals, vertices * sizeof *a->normals) &&
           is_same(a->uvs, b->uvs, 2 * vertices * sizeof *a->uvs) &&
           is_same(a->colors, b->colors, 4 * vertices) &&
           is_same(a->tangents, b->tangents, 4 * vertices * sizeof(float)) &&
           is_same(a->second_uvs, b->second_uvs, 2 * vertices * sizeof(float)) &&
           is_same(a->user_floats, b->user_floats, 4 * vertices * sizeof(float)) &&
           is_same(a->indices, b->indices, a->index_count * sizeof *a->indices) &&
           is_same(a->ranges, b->ranges, a->range_count * sizeof *a->ranges);
}

static void archive_indices(Archive *archive, Mesh *mesh) {
    size_t width = mesh->vertex_count <= 1U << 8 ? 1 : mesh->vertex_count <= 1U << 16 ? 2 : 4;
    size_t size = width * mesh->index_count;
    uint8_t *to = is_loading(archive) ? NULL : brz_write_room(&archive->writer, size);
    for (uint32_t i = 0; to && i < mesh->index_count; i++) {
        store_uint(to + i * width, mesh->indices[i], width);
    }
    if (!is_loading(archive)) {
        return;
    }
    const uint8_t *from = brz_read_bytes(&archive->reader, size);
    ARCHIVE_CHECK(archive, from, "a mesh's indices are cut short");
    for (uint32_t i = 0; from && i < mesh->index_count; i++) {
        mesh->indices[i] = (uint32_t)load_uint(from + i * width, width);
        ARCHIVE_CHECK(archive, mesh->indices[i] < mesh->vertex_count,
                      "a mesh uses a vertex that it does not have");
    }
}

static void archive_ranges(Archive *archive, Mesh *mesh) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < mesh->range_count; i++) {
        brz_mesh_range *range = &mesh->ranges[i];
        range->first_index = is_loading(archive) ? first : range->first_index;
        ARCHIVE_UINT(archive, range->index_count, mesh->index_count - first);
        ARCHIVE_U32(archive, range->material);
        ARCHIVE_BOOL(archive, range->is_cut);
        ARCHIVE_CHECK(archive, range->first_index == first && range->index_count % 3 == 0,
                      "a mesh's range is not of whole triangles");
        first += range->index_count;
    }
    ARCHIVE_CHECK(archive, first == mesh->index_count, "a mesh's ranges leave triangles out");
}

void brz_archive_bounds(Archive *archive, Mesh *mesh) {
    Box bounds = mesh->bounds;
    ARCHIVE_VECTOR_IN(archive, bounds.low, -4 * HUGE_VALUE, 4 * HUGE_VALUE);
    ARCHIVE_VECTOR_IN(archive, bounds.high, -4 * HUGE_VALUE, 4 * HUGE_VALUE);
    if (!is_loading(archive)) {
        return;
    }
    brz_update_mesh_bounds(mesh);
    Box both = box_union(bounds, mesh->bounds);
    double excess = v3_distance(both.low, bounds.low) + v3_distance(both.high, bounds.high);
    ARCHIVE_CHECK(archive, excess <= 1e-5 * (v3_length(both.low) + v3_length(both.high)),
                  "a mesh reaches out of its bounds");
    mesh->bounds = bounds;
}

static void archive_arrays(Archive *archive, Mesh *mesh) {
    size_t vertices = mesh->vertex_count;
    ARCHIVE_BOOL(archive, mesh->is_piece);
    brz_archive_floats(archive, "a mesh's positions", mesh->positions, 3 * vertices);
    brz_archive_floats(archive, "a mesh's normals", mesh->normals, 3 * vertices);
    if (mesh->uvs) {
        brz_archive_floats(archive, "a mesh's UVs", mesh->uvs, 2 * vertices);
    }
    if (mesh->colors) {
        brz_archive_bytes(archive, mesh->colors, 4 * vertices);
    }
    if (mesh->tangents) {
        brz_archive_floats(archive, "a mesh's tangents", mesh->tangents, 4 * vertices);
    }
    if (mesh->second_uvs) {
        brz_archive_floats(archive, "a mesh's second UVs", mesh->second_uvs, 2 * vertices);
    }
    if (mesh->user_floats) {
        brz_archive_floats(archive, "a mesh's user floats", mesh->user_floats, 4 * vertices);
    }
    archive_indices(archive, mesh);
    archive_ranges(archive, mesh);
    brz_archive_bounds(archive, mesh);
}

/* An equal mesh of the world's takes the place of one that is read, so that it keeps its handle and
 * its solid, and the renderer need not upload it again. */
static Mesh *prefer_twin(Archive *archive, Mesh *mesh) {

    const Namesake *twin = brz_archive_find(archive, &by_content, digest_of(mesh), true);
    return twin && are_equal(mesh, twin->object)
               ? brz_borrow_mesh(archive, retain_mesh(twin->object))
               : mesh;
}

static void *archive_mesh(Archive *archive, void *object) {
    Mesh *mesh = object;
    Mesh *named = brz_archive_key(archive, &brz_mesh_kind, mesh ? mesh->key : 0, mesh);
    named = named ? named : brz_archive_mesh_of_model(archive, mesh);
    if (named) {
        return is_loading(archive) ? brz_borrow_mesh(archive, retain_mesh(named)) : named;
    }
    if (mesh && archive->mode == ARCHIVE_SURVEY) {
        brz_archive_offer(archive, &by_content, digest_of(mesh), mesh, 0);
        return mesh;
    }
    MeshSize size = {0};
    size.vertex_count = brz_archive_count(archive, mesh ? mesh->vertex_count : 0, 24);
    size.index_count = brz_archive_count(archive, mesh ? mesh->index_count : 0, 1);
    size.range_count = brz_archive_count(archive, mesh ? mesh->range_count : 0, 3);
    size.has_uvs = brz_archive_flag(archive, mesh && mesh->uvs);
    size.has_colors = brz_archive_flag(archive, mesh && mesh->colors);
    if (archive->version >= 2) {
        size.extras = mesh ? mesh->extras : 0;
        ARCHIVE_UINT(archive, size.extras, MESH_ALL_EXTRAS);
    }
    brz_archive_require(archive, brz_check_triangle_count(archive->context, size.index_count / 3));
    mesh = mesh ? mesh : brz_borrow_mesh(archive, brz_allocate_mesh(archive->context, size));
    archive_arrays(archive, mesh);
    return is_loading(archive) ? prefer_twin(archive, mesh) : mesh;
}

Mesh *brz_archive_mesh(Archive *archive, Mesh *mesh) {
    static const ArchiveKind kind = {"a mesh", archive_mesh};
    return brz_archive_shared(archive, &kind, mesh);
}

void brz_archive_held_mesh(Archive *archive, Mesh **mesh) {
    *mesh = brz_archive_mesh(archive, *mesh);
    if (*mesh) {
        brz_archive_hold(archive, &(*mesh)->references);
    }
}

/* Each edge is there once in each direction, each vertex is used, and no plane cuts one off. */
static bool is_sound(const Hull *hull) {
    uint32_t leads_to[HULL_MAX_VERTICES] = {0};
    uint32_t comes_from[HULL_MAX_VERTICES] = {0};
    Box bounds = box_empty();
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        bounds = box_include(bounds, v3_widen(hull->vertices[v]));
    }
    double slack = 0.05 * v3_length(box_extent(bounds)) + 1e-5 * v3_length(bounds.low);
    bool is_sound = true;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        for (uint32_t c = hull->face_starts[f]; c < hull->face_starts[f + 1]; c++) {
            uint32_t from = hull->corners[c];
            uint32_t to =
                hull->corners[c + 1 < hull->face_starts[f + 1] ? c + 1 : hull->face_starts[f]];
            is_sound &= from != to && !(leads_to[from] >> to & 1);
            leads_to[from] |= 1U << to;
            comes_from[to] |= 1U << from;
        }
        Plane plane = {v3_widen(hull->faces[f].normal), hull->faces[f].offset};
        is_sound &= fabs(v3_length(plane.normal) - 1) < 0.01;
        for (uint32_t v = 0; v < hull->vertex_count; v++) {
            is_sound &= plane_distance(plane, v3_widen(hull->vertices[v])) <= slack;
        }
    }
    for (uint32_t v = 0; v < hull->vertex_count; v++) {
        is_sound &= leads_to[v] != 0 && leads_to[v] == comes_from[v];
    }
    return is_sound && slack > 0;
}

static void archive_hull(Archive *archive, Hull *hull) {
    Arena *arena = &archive->arena;
    ARCHIVE_UINT(archive, hull->vertex_count, HULL_MAX_VERTICES);
    ARCHIVE_UINT(archive, hull->face_count, HULL_MAX_FACES);
    if (is_loading(archive)) {
        hull->vertices = SCRATCH(arena, brz_vec3, hull->vertex_count);
        hull->faces = SCRATCH(arena, HullFace, hull->face_count);
        hull->face_starts = SCRATCH_ZEROED(arena, uint8_t, hull->face_count + 1);
        hull->corners = SCRATCH(arena, uint8_t, UINT8_MAX);
    }
    brz_archive_floats(archive, "a hull", (void *)hull->vertices, 3 * (size_t)hull->vertex_count);
    brz_archive_floats(archive, "a hull", (void *)hull->faces, 4 * (size_t)hull->face_count);
    brz_archive_bytes(archive, (void *)(hull->face_starts + 1), hull->face_count);
    uint32_t corner_count = hull->face_starts[hull->face_count];
    brz_archive_bytes(archive, (void *)hull->corners, corner_count);
    bool is_whole = hull->face_count >= 4 && corner_count <= HULL_MAX_CORNERS &&
                    corner_count == 2 * (hull->vertex_count + hull->face_count - 2);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        int corners = hull->face_starts[f + 1] - hull->face_starts[f];
        is_whole &= corners >= 3 && corners <= HULL_MAX_VERTICES;
    }
    for (uint32_t c = 0; c < corner_count; c++) {
        is_whole &= hull->corners[c] < hull->vertex_count;
    }
    ARCHIVE_CHECK(archive, is_whole && is_sound(hull), "a hull is not closed and convex");
}

static void release_collider(Archive *archive, void *collider) {
    brz_release_collider(archive->context, collider);
}

static void *archive_collider(Archive *archive, void *object) {
    Collider *collider = object;
    if (archive->mode == ARCHIVE_SURVEY) {
        return collider;
    }
    uint32_t count = brz_archive_count(archive, collider ? collider->hull_count : 0, 128);
    ARCHIVE_CHECK(archive, count > 0, "a collider has no hulls");
    ArenaMark mark = arena_mark(&archive->arena);
    Hull *hulls = collider ? collider->hulls : SCRATCH_ZEROED(&archive->arena, Hull, count);
    for (uint32_t i = 0; i < count; i++) {
        archive_hull(archive, &hulls[i]);
    }
    if (!collider) {
        brz_archive_require(archive,
                            brz_collider_from_hulls(archive->context, hulls, count, &collider));
        brz_arena_rewind(&archive->arena, mark);
        brz_archive_duty(archive, AT_THE_END, release_collider, collider);
    }
    return collider;
}

Collider *brz_archive_collider(Archive *archive, Collider *collider) {
    static const ArchiveKind kind = {"a collider", archive_collider};
    return brz_archive_shared(archive, &kind, collider);
}

void brz_archive_held_collider(Archive *archive, Collider **collider) {
    *collider = brz_archive_collider(archive, *collider);
    if (*collider) {
        brz_archive_hold(archive, &(*collider)->references);
    }
}

void brz_archive_mass(Archive *archive, MassProperties *mass) {
    ARCHIVE_REAL(archive, mass->mass, FLT_MIN, VAST);
    ARCHIVE_VECTOR(archive, mass->centre);
    for (int i = 0; i < 3; i++) {
        ARCHIVE_VAST_VECTOR(archive, mass->inertia.rows[i]);
    }
}
