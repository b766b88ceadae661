/* Assimp gives up part of the way through some concave polygons, and takes seconds over large
 * ones. Its triangles are kept where they are sound, since they decide the shape of pieces. */
#include "geometry/triangulate.h"
#include "io/assimp/reader.h"

#include <string.h>

enum { MOST_CORNERS_FOR_ASSIMP = 512 };

Polygons brz_note_polygons(Arena *arena, struct aiMesh *mesh) {
    Polygons polygons = {.starts = SCRATCH_ZEROED(arena, uint32_t, mesh->mNumFaces + 1),
                         .count = mesh->mNumFaces};
    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        polygons.starts[f + 1] = polygons.starts[f] + mesh->mFaces[f].mNumIndices;
    }
    polygons.corners = SCRATCH(arena, uint32_t, polygons.starts[polygons.count] + 1);
    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        struct aiFace *face = &mesh->mFaces[f];
        memcpy(polygons.corners + polygons.starts[f], face->mIndices,
               face->mNumIndices * sizeof(uint32_t));
        face->mNumIndices = face->mNumIndices > MOST_CORNERS_FOR_ASSIMP ? 4 : face->mNumIndices;
    }
    return polygons;
}

typedef struct Polygon {
    const struct aiVector3D *positions;
    const uint32_t *corners;
    uint32_t count;
    Vec3 area; /* twice its area, along its normal */
} Polygon;

static Vec3 doubled_area(const struct aiVector3D *positions, uint32_t a, uint32_t b, uint32_t c) {
    Vec3 first = assimp_vector(positions[a]);
    return v3_cross(v3_sub(assimp_vector(positions[b]), first),
                    v3_sub(assimp_vector(positions[c]), first));
}

/* By what share of the polygon's area the triangles fall short of it, or overlap. */
static double misfit(const Polygon *polygon, const uint32_t *indices, uint32_t count) {
    double covered = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        covered += fabs(v3_dot(polygon->area, doubled_area(polygon->positions, indices[i],
                                                           indices[i + 1], indices[i + 2])));
    }
    return fabs(covered / v3_dot(polygon->area, polygon->area) - 1);
}

/* Returns the number of indices, which is at most three for each corner but two. */
static uint32_t triangulate(Arena *arena, const Polygon *polygon, uint32_t *indices) {
    Vec3 normal = v3_normalize(polygon->area);
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    axis = fabs(normal.z) > fabs(v3_at(normal, axis)) ? 2 : axis;
    double side = v3_at(normal, axis) < 0 ? -1 : 1;
    Point2 *points = SCRATCH(arena, Point2, polygon->count);
    for (uint32_t i = 0; i < polygon->count; i++) {
        Vec3 p = assimp_vector(polygon->positions[polygon->corners[i]]);
        points[i] = (Point2){side * v3_at(p, (axis + 1) % 3), v3_at(p, (axis + 2) % 3)};
    }
    const uint32_t starts[] = {0, polygon->count};
    Outline outline = {points, starts, 1, 1e-7 * sqrt(v3_length(polygon->area))};
    Triangulation made = brz_triangulate(arena, &outline);
    uint32_t count =
        3 * (made.triangle_count < polygon->count - 2 ? made.triangle_count : polygon->count - 2);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = polygon->corners[made.triangles[i]];
    }
    return count;
}

static bool is_flat(const Polygon *polygon) {
    Vec3 normal = v3_normalize(polygon->area);
    Vec3 first = assimp_vector(polygon->positions[polygon->corners[0]]);
    double height = 0;
    for (uint32_t i = 1; i < polygon->count; i++) {
        Vec3 corner = assimp_vector(polygon->positions[polygon->corners[i]]);
        height = larger(height, fabs(v3_dot(normal, v3_sub(corner, first))));
    }
    return height < 1e-3 * sqrt(v3_length(polygon->area));
}

/* Replaces Assimp's `count` indices if ours fit better, and returns how many there are. */
static uint32_t mend_polygon(Arena *arena, Polygon polygon, uint32_t *indices, uint32_t count) {
    for (uint32_t i = 2; i < polygon.count; i++) {
        polygon.area =
            v3_add(polygon.area, doubled_area(polygon.positions, polygon.corners[0],
                                              polygon.corners[i - 1], polygon.corners[i]));
    }
    if (!isnormal(v3_length(polygon.area))) {
        return count;
    }
    double error =
        polygon.count > MOST_CORNERS_FOR_ASSIMP ? INFINITY : misfit(&polygon, indices, count);
    /* A bent polygon has no one right answer, so any that is complete will do. */
    if (error > 1e-3 && (count < 3 * (polygon.count - 2) || is_flat(&polygon))) {
        ArenaMark mark = arena_mark(arena);
        uint32_t *own = SCRATCH(arena, uint32_t, 3 * polygon.count);
        uint32_t own_count = triangulate(arena, &polygon, own);
        if (misfit(&polygon, own, own_count) < error / 2) {
            memcpy(indices, own, own_count * sizeof *own);
            count = own_count;
        }
        brz_arena_rewind(arena, mark);
    }
    return count;
}

static bool is_within(const struct aiFace *face, const uint32_t *owners, uint32_t polygon) {
    bool is_inside = true;
    for (uint32_t k = 0; k < face->mNumIndices; k++) {
        is_inside &= owners[face->mIndices[k]] == polygon;
    }
    return is_inside;
}

uint32_t *brz_list_triangles(Arena *arena, const struct aiMesh *mesh, const Polygons *polygons,
                             uint32_t *count) {
    uint32_t *indices = SCRATCH(arena, uint32_t, 3 * (size_t)polygons->starts[polygons->count] + 1);
    uint32_t *owners = SCRATCH_ZEROED(arena, uint32_t, mesh->mNumVertices + 1); /* polygon + 1 */
    uint32_t face = 0;
    *count = 0;
    for (uint32_t p = 0; p < polygons->count; p++) {
        Polygon polygon = {.positions = mesh->mVertices,
                           .corners = polygons->corners + polygons->starts[p],
                           .count = polygons->starts[p + 1] - polygons->starts[p]};
        for (uint32_t i = 0; i < polygon.count; i++) {
            owners[polygon.corners[i]] = p + 1;
        }
        uint32_t given = polygon.count > MOST_CORNERS_FOR_ASSIMP ? 4 : polygon.count;
        uint32_t end = face + (given > 3 ? given - 2 : 1);
        uint32_t made = 0;
        for (;
             face < end && face < mesh->mNumFaces && is_within(&mesh->mFaces[face], owners, p + 1);
             face++) {
            if (mesh->mFaces[face].mNumIndices == 3) {
                memcpy(indices + *count + made, mesh->mFaces[face].mIndices, 3 * sizeof *indices);
                made += 3;
            }
        }
        *count += polygon.count > 4 ? mend_polygon(arena, polygon, indices + *count, made) : made;
    }
    return indices;
}
