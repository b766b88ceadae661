/* Meshes of chunks. Outer faces take their looks from the triangles that they are part of, and a
 * cut face is drawn only if it is bare. */
#include "fracture/carve/carve.h"

#include "fracture/cut/cut.h"
#include "geometry/draft.h"
#include "geometry/join.h"

typedef struct VertexOrigin {
    uint32_t source;  /* a vertex of the surface, or after all those a triangle */
    uint32_t earlier; /* the vertex before it at the same point */
} VertexOrigin;

typedef struct Drawer {
    Draft draft;
    const Mesh *surface;
    const Chunk *chunk;
    const CutLook *look;
    Vec3 origin;
    bool is_loose;
    uint32_t *latest;            /* for each point, its latest vertex of the outer surface */
    ARRAY(VertexOrigin) origins; /* for each of those vertices */
    IndexArray corners;          /* the vertices of the face in hand */
} Drawer;

/* The vertex of the triangle that is at this very point, or NO_INDEX. */
static uint32_t corner_at(const Mesh *surface, uint32_t triangle, Vec3 point) {
    for (uint32_t k = 0; k < 3; k++) {
        brz_vec3 corner = surface->positions[surface->indices[3 * triangle + k]];
        if (corner.x == point.x && corner.y == point.y && corner.z == point.z) {
            return surface->indices[3 * triangle + k];
        }
    }
    return NO_INDEX;
}

static DraftVertex vertex_in_triangle(const Mesh *surface, uint32_t triangle, Vec3 point) {
    const uint32_t *indices = surface->indices + 3 * triangle;
    Vec3 arms[3];
    for (int k = 0; k < 3; k++) {
        arms[k] = v3_sub(v3_widen(surface->positions[indices[k]]), point);
    }
    Vec3 normal = area_normal(arms[0], arms[1], arms[2]);
    double whole = v3_dot(normal, normal);
    double second = whole > 0 ? v3_dot(normal, v3_cross(arms[2], arms[0])) / whole : 0;
    double third = whole > 0 ? v3_dot(normal, v3_cross(arms[0], arms[1])) / whole : 0;
    return brz_blend_vertices(surface, indices, (float)clamp(second, 0, 1),
                              (float)clamp(third, 0, 1));
}

static uint32_t outer_vertex(Drawer *drawer, uint32_t triangle, uint32_t point) {
    const Mesh *surface = drawer->surface;
    Vec3 position = drawer->chunk->points[point];
    uint32_t corner = corner_at(surface, triangle, position);
    uint32_t source = corner != NO_INDEX ? corner : surface->vertex_count + triangle;
    for (uint32_t at = drawer->latest[point]; at != NO_INDEX;
         at = drawer->origins.items[at].earlier) {
        if (drawer->origins.items[at].source == source) {
            return at;
        }
    }
    DraftVertex vertex = corner != NO_INDEX ? brz_vertex_of_mesh(surface, corner)
                                            : vertex_in_triangle(surface, triangle, position);
    vertex.position = v3_narrow(v3_sub(position, drawer->origin));
    SCRATCH_PUSH(drawer->draft.arena, &drawer->origins,
                 (VertexOrigin){source, drawer->latest[point]});
    return drawer->latest[point] = draft_add_vertex(&drawer->draft, vertex);
}

static void add_triangle(Drawer *drawer, uint32_t a, uint32_t b, uint32_t c, brz_mesh_range range) {
    SCRATCH_PUSH(drawer->draft.arena, &drawer->draft.triangles,
                 (DraftTriangle){{a, b, c}, range.material, range.is_cut != 0, false});
}

static void add_fan(Drawer *drawer, brz_mesh_range range) {
    const uint32_t *corners = drawer->corners.items;
    for (uint32_t k = 2; k < drawer->corners.count; k++) {
        add_triangle(drawer, corners[0], corners[k - 1], corners[k], range);
    }
}

static void draw_outer_face(Drawer *drawer, const ChunkFace *face) {
    drawer->corners.count = 0;
    for (uint32_t k = face->first; k < face[1].first; k++) {
        uint32_t vertex = outer_vertex(drawer, face->link, drawer->chunk->corners[k]);
        SCRATCH_PUSH(drawer->draft.arena, &drawer->corners, vertex);
    }
    brz_mesh_range range = *range_of_triangle(drawer->surface, face->link);
    if (drawer->is_loose && !range.is_cut && drawer->look->outer_material != BRZ_MATERIAL_KEEP) {
        range.material = drawer->look->outer_material;
    }
    add_fan(drawer, range);
}

/* The texture lies in the face at its true size, with v upward where the face is steep. */
static void draw_cut_face(Drawer *drawer, const ChunkFace *face) {
    const Chunk *chunk = drawer->chunk;
    Vec3 normal = v3_widen(face->normal);
    Vec3 u = fabs(normal.y) < 0.9 ? v3(normal.z, 0, -normal.x) : v3(normal.y, -normal.x, 0);
    u = v3_scale(v3_normalize(u), drawer->look->mapping_scale);
    Vec3 v = v3_cross(normal, u);
    drawer->corners.count = 0;
    for (uint32_t k = face->first; k < face[1].first; k++) {
        Vec3 position = chunk->points[chunk->corners[k]];
        DraftVertex vertex = plain_vertex(v3_sub(position, drawer->origin), normal);
        vertex.uv[0] = (float)v3_dot(u, position);
        vertex.uv[1] = (float)v3_dot(v, position);
        uint32_t index = draft_add_vertex(&drawer->draft, vertex);
        SCRATCH_PUSH(drawer->draft.arena, &drawer->corners, index);
    }
    uint32_t inner = drawer->look->inner_material;
    add_fan(drawer,
            (brz_mesh_range){0, 0, inner == BRZ_MATERIAL_KEEP ? chunk->material : inner, 1});
}

/* Leaves the mesh null if nothing can be seen. */
static brz_status draw(Arena *arena, Drawer drawer, Mesh **mesh) {
    const Chunk *chunk = drawer.chunk;
    ArenaMark mark = arena_mark(arena);
    uint32_t corner_count = chunk->faces[chunk->face_count].first;
    drawer.draft = draft_like(arena, drawer.surface);
    drawer.draft.has_uvs = true;
    SCRATCH_RESERVE(arena, &drawer.draft.vertices, corner_count);
    SCRATCH_RESERVE(arena, &drawer.draft.triangles, corner_count);
    SCRATCH_RESERVE(arena, &drawer.origins, corner_count);
    drawer.latest = blank_indices(arena, chunk->point_count);
    for (uint32_t f = chunk->cut_count; f < chunk->face_count; f++) {
        draw_outer_face(&drawer, &chunk->faces[f]);
    }
    for (uint32_t f = 0; f < chunk->cut_count; f++) {
        if (chunk->faces[f].link == NO_INDEX) {
            draw_cut_face(&drawer, &chunk->faces[f]);
        }
    }
    brz_status status =
        drawer.draft.triangles.count > 0 ? brz_finish_draft(&drawer.draft, NULL, mesh) : BRZ_OK;
    brz_arena_rewind(arena, mark);
    return status;
}

brz_status brz_draw_loose_chunk(Arena *arena, const Mesh *surface, const Chunk *chunk, Vec3 origin,
                                const CutLook *look, Mesh **mesh) {
    Drawer drawer = {
        .surface = surface, .chunk = chunk, .look = look, .origin = origin, .is_loose = true};
    return draw(arena, drawer, mesh);
}

static bool can_be_seen(const Chunk *chunk) {
    bool is_seen = chunk->face_count > chunk->cut_count;
    for (uint32_t f = 0; f < chunk->cut_count && !is_seen; f++) {
        is_seen = chunk->faces[f].link == NO_INDEX;
    }
    return is_seen;
}

brz_status brz_draw_chunks(Arena *arena, const Carving *carving, const uint32_t *slots,
                           uint32_t slot_count, const CutLook *look, Mesh **mesh) {
    *mesh = NULL;
    const Mesh **drawings = SCRATCH(arena, const Mesh *, slot_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot_count; i++) {
        Chunk *chunk = carving->chunks.items[slots[i]];
        if (!chunk->drawing && can_be_seen(chunk)) {
            Drawer drawer = {.surface = carving->surface, .chunk = chunk, .look = look};
            TRY(draw(arena, drawer, &chunk->drawing));
        }
        if (chunk->drawing) {
            drawings[count++] = chunk->drawing;
        }
    }
    return count > 0 ? brz_join_meshes(arena, drawings, count, mesh) : BRZ_OK;
}
