/* Meshes of chunks. Outer faces take their looks from the triangles that they are part of, and a
 * cut face is drawn only if it is bare. */
#include "fracture/carve/carve.h"

#include "fracture/carve/rough_chunk.h"
#include "fracture/cut/cut.h"
#include "geometry/draft.h"
#include "geometry/join.h"

typedef struct VertexOrigin {
    uint32_t source;  /* a vertex of the surface, or after all those a triangle */
    uint32_t earlier; /* the vertex before it at the same point */
} VertexOrigin;

/* Bumps in wood are this many times as long as they are wide. */
#define GRAIN_STRETCH 6.0
/* m; see rough_chunk.h. */
#define FINENESS 0.004
#define BRICK_FINENESS 0.006
/* m round the side of a brick. Beside the flat joints, a smaller face shows no bumps. */
#define BRICK_PERIMETER 0.6

enum { MOST_SAMPLES = 128 };

typedef struct Drawer {
    Draft draft;
    const Mesh *surface;
    const Chunk *chunk;
    const CutLook *look;
    Substance substance;
    RoughChunk rough;
    uint32_t outer_count; /* of vertices, which come first */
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
    Vec3 position = drawer->rough.points[point];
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

/* Its points, and no triangles if it is still a flat fan. */
static ReliefFace shape_of(const Drawer *drawer, const ChunkFace *face) {
    const ReliefFace *rough =
        drawer->rough.faces ? &drawer->rough.faces[face - drawer->chunk->faces] : NULL;
    return rough && rough->triangle_count > 0
               ? *rough
               : (ReliefFace){.points = &drawer->chunk->corners[face->first],
                              .point_count = corner_count_of_face(face)};
}

static void add_face(Drawer *drawer, const ReliefFace *shape, brz_mesh_range range) {
    const uint32_t *corners = drawer->corners.items;
    for (uint32_t k = 2; shape->triangle_count == 0 && k < drawer->corners.count; k++) {
        add_triangle(drawer, corners[0], corners[k - 1], corners[k], range);
    }
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        const uint32_t *own = &shape->triangles[3 * t];
        add_triangle(drawer, corners[own[0]], corners[own[1]], corners[own[2]], range);
    }
}

static void draw_outer_face(Drawer *drawer, const ChunkFace *face) {
    ReliefFace shape = shape_of(drawer, face);
    drawer->corners.count = 0;
    for (uint32_t k = 0; k < shape.point_count; k++) {
        uint32_t vertex = outer_vertex(drawer, face->link, shape.points[k]);
        SCRATCH_PUSH(drawer->draft.arena, &drawer->corners, vertex);
    }
    brz_mesh_range range = *range_of_triangle(drawer->surface, face->link);
    if (drawer->is_loose && !range.is_cut && drawer->look->outer_material != BRZ_MATERIAL_KEEP) {
        range.material = drawer->look->outer_material;
    }
    add_face(drawer, &shape, range);
}

/* A cut face has no source for its second UVs, its user floats or its colour, and takes those of
 * the nearest vertex of the chunk's outer faces; deep inside, of a sample of the surface's. */
static void borrow_extras(const Drawer *drawer, Vec3 position, DraftVertex *vertex) {
    const Mesh *surface = drawer->surface;
    const DraftVertex *outer = drawer->draft.vertices.items;
    uint32_t count = drawer->outer_count > 0 ? drawer->outer_count : surface->vertex_count;
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i += 1 + count / MOST_SAMPLES) {
        Vec3 place = drawer->outer_count > 0 ? v3_add(v3_widen(outer[i].position), drawer->origin)
                                             : v3_widen(surface->positions[i]);
        Vec3 way = v3_sub(place, position);
        nearest = v3_dot(way, way) < least ? i : nearest;
        least = smaller(v3_dot(way, way), least);
    }
    DraftVertex donor =
        drawer->outer_count > 0 ? outer[nearest] : brz_vertex_of_mesh(surface, nearest);
    vertex->extras = donor.extras;
    memset(vertex->extras.tangent, 0, sizeof vertex->extras.tangent); /* to be worked out */
    if (surface->extras & MESH_CUT_COLORS) {
        memcpy(vertex->color, donor.color, sizeof vertex->color);
    }
}

/* The texture lies in the face at its true size, with v upward where the face is steep. */
static void draw_cut_face(Drawer *drawer, const ChunkFace *face) {
    Vec3 normal = v3_widen(face->normal);
    Vec3 u = fabs(normal.y) < 0.9 ? v3(normal.z, 0, -normal.x) : v3(normal.y, -normal.x, 0);
    u = v3_scale(v3_normalize(u), drawer->look->mapping_scale);
    Vec3 v = v3_cross(normal, u);
    ReliefFace shape = shape_of(drawer, face);
    const brz_vec3 *normals =
        shape.triangle_count > 0
            ? brz_shade_face(drawer->draft.arena, &shape, drawer->rough.points, normal)
            : NULL;
    drawer->corners.count = 0;
    for (uint32_t k = 0; k < shape.point_count; k++) {
        Vec3 position = drawer->rough.points[shape.points[k]];
        DraftVertex vertex =
            plain_vertex(v3_sub(position, drawer->origin), normals ? v3_widen(normals[k]) : normal);
        vertex.uv[0] = (float)v3_dot(u, position);
        vertex.uv[1] = (float)v3_dot(v, position);
        if (drawer->surface->extras & ~(uint32_t)MESH_TANGENTS) {
            borrow_extras(drawer, position, &vertex);
        }
        uint32_t index = draft_add_vertex(&drawer->draft, vertex);
        SCRATCH_PUSH(drawer->draft.arena, &drawer->corners, index);
    }
    uint32_t inner = drawer->substance.inner_material;
    add_face(
        drawer, &shape,
        (brz_mesh_range){0, 0, inner == BRZ_MATERIAL_KEEP ? drawer->chunk->material : inner, 1});
}

static void roughen(Arena *arena, Drawer *drawer) {
    const CutLook *look = drawer->look;
    uint32_t number = substance_of(look->substances, drawer->chunk->material);
    Substance substance = drawer->substance = substance_in(look, number);
    Noise noise = {look->seed, substance.roughness, number > 0 ? 0 : look->rough_depth,
                   v3_widen(drawer->chunk->grain),
                   substance.breaks_like == BRZ_BREAKAGE_SPLINTERS ? GRAIN_STRETCH : 1};
    /* The sides of a loose piece come in patches, one from each chunk that it was part of. Those
     * that are small beside the piece would cost the most and show the least. */
    Detail detail = {FINENESS, drawer->is_loose ? diagonal_of(drawer->chunk->bounds) : 0};
    if (substance.breaks_like == BRZ_BREAKAGE_COURSES) {
        detail = (Detail){BRICK_FINENESS, larger(detail.least_perimeter, BRICK_PERIMETER)};
    }
    drawer->rough = brz_roughen_chunk(arena, drawer->chunk, noise, detail);
}

/* Leaves the mesh null if nothing can be seen. */
static brz_status draw(Arena *arena, Drawer drawer, Mesh **mesh) {
    const Chunk *chunk = drawer.chunk;
    ArenaMark mark = arena_mark(arena);
    uint32_t corner_count = chunk->faces[chunk->face_count].first;
    roughen(arena, &drawer);
    drawer.draft = draft_like(arena, drawer.surface);
    drawer.draft.has_uvs = true;
    SCRATCH_RESERVE(arena, &drawer.draft.vertices, corner_count);
    SCRATCH_RESERVE(arena, &drawer.draft.triangles, corner_count);
    SCRATCH_RESERVE(arena, &drawer.origins, corner_count);
    drawer.latest = blank_indices(arena, drawer.rough.point_count);
    for (uint32_t f = chunk->cut_count; f < chunk->face_count; f++) {
        draw_outer_face(&drawer, &chunk->faces[f]);
    }
    drawer.outer_count = drawer.draft.vertices.count;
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
