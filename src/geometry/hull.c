/* From a convex surface of triangles to a hull with polygons for faces. */
#include "geometry/hull.h"

#include "geometry/triangles.h"

#include <string.h>

/* Shares of the diagonal: what counts as in a plane, and the thickness that flat points get. */
#define FLATNESS 2e-5
#define THICKENING 1e-3
/* m: the size given to a single point. */
#define POINT_SIZE 1e-4

enum { NO_FACE = 255, NO_RIM = 3 * HULL_MESH_MAX_TRIANGLES, MAX_CORNERS = 3 * HULL_MAX_FACES };

typedef struct Merger {
    const HullMesh *mesh;
    double tolerance;
    Vec3 points[HULL_MESH_MAX_POINTS];
    Vec3 normals[HULL_MESH_MAX_TRIANGLES];
    double weights[HULL_MESH_MAX_TRIANGLES]; /* squared lengths of the normals */
    uint8_t faces[HULL_MESH_MAX_TRIANGLES];  /* for each triangle */
    Vec3 face_normals[HULL_MESH_MAX_TRIANGLES];
    uint32_t rims[HULL_MESH_MAX_TRIANGLES]; /* for each face, an edge of its outline */
    uint8_t degrees[HULL_MESH_MAX_POINTS];  /* how many faces meet at each point */
    uint32_t face_count, rim_count;
} Merger;

static void start_merger(Merger *m, const HullMesh *mesh) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        m->points[i] = v3_widen(mesh->points[i]);
        bounds = box_include(bounds, m->points[i]);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->triangles[3 * t];
        m->normals[t] =
            area_normal(m->points[corners[0]], m->points[corners[1]], m->points[corners[2]]);
        m->weights[t] = v3_dot(m->normals[t], m->normals[t]);
    }
    m->mesh = mesh;
    m->tolerance = FLATNESS * diagonal_of(bounds) + float_spacing_in(bounds);
    m->face_count = 0;
    memset(m->faces, NO_FACE, sizeof m->faces);
}

/* Makes a face of the seed and of all that can be reached in its plane. */
static void grow_face(Merger *m, uint32_t seed) {
    const HullMesh *mesh = m->mesh;
    uint8_t face = (uint8_t)m->face_count++;
    Vec3 normal = m->normals[seed];
    Vec3 sum = v3(0, 0, 0);
    double offset = v3_dot(normal, m->points[mesh->triangles[3 * seed]]);
    double limit = m->tolerance * m->tolerance * m->weights[seed];
    uint32_t stack[HULL_MESH_MAX_TRIANGLES];
    uint32_t depth = 0;
    stack[depth++] = seed;
    m->faces[seed] = face;
    while (depth > 0) {
        uint32_t t = stack[--depth];
        sum = v3_add(sum, m->normals[t]);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t twin = mesh->twins[3 * t + k];
            if (m->faces[twin / 3] != NO_FACE) {
                continue;
            }
            double height = v3_dot(normal, m->points[mesh->triangles[edge_before(twin)]]) - offset;
            if (height * height <= limit) {
                m->faces[twin / 3] = face;
                stack[depth++] = twin / 3;
            }
        }
    }
    m->face_normals[face] = sum;
}

/* Large triangles seed first, since the plane of a sliver is mostly rounding. */
static void grow_faces(Merger *m) {
    double largest = 0;
    for (uint32_t t = 0; t < m->mesh->triangle_count; t++) {
        largest = larger(largest, m->weights[t]);
    }
    static const double shares[] = {1e-3, 1e-6, 1e-9, 0};
    for (size_t pass = 0; pass < COUNT_OF(shares); pass++) {
        for (uint32_t t = 0; t < m->mesh->triangle_count; t++) {
            if (m->faces[t] == NO_FACE && m->weights[t] >= shares[pass] * largest) {
                grow_face(m, t);
            }
        }
    }
}

static bool is_rim(const Merger *m, uint32_t edge) {
    return m->faces[edge / 3] != m->faces[m->mesh->twins[edge] / 3];
}

static void find_rims(Merger *m) {
    memset(m->degrees, 0, sizeof m->degrees);
    m->rim_count = 0;
    for (uint32_t f = 0; f < m->face_count; f++) {
        m->rims[f] = NO_RIM;
    }
    for (uint32_t edge = 0; edge < 3 * m->mesh->triangle_count; edge++) {
        if (is_rim(m, edge)) {
            m->degrees[m->mesh->triangles[edge]]++;
            m->rims[m->faces[edge / 3]] = edge;
            m->rim_count++;
        }
    }
}

typedef struct HullArrays {
    brz_vec3 vertices[HULL_MAX_VERTICES];
    HullFace faces[HULL_MAX_FACES];
    uint8_t face_starts[HULL_MAX_FACES + 1];
    uint8_t corners[MAX_CORNERS];
} HullArrays;

/* Lists each face's corners, leaving out points where only two faces meet. False if the faces do
 * not make a polyhedron that fits. */
static bool trace_faces(Merger *m, HullArrays *arrays, Hull *hull) {
    const HullMesh *mesh = m->mesh;
    if (m->face_count < 4 || m->face_count > HULL_MAX_FACES) {
        return false;
    }
    find_rims(m);
    uint8_t numbers[HULL_MESH_MAX_POINTS];
    uint32_t vertices = 0;
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        numbers[i] = (uint8_t)vertices;
        if (m->degrees[i] >= 3) {
            if (vertices == HULL_MAX_VERTICES) {
                return false;
            }
            arrays->vertices[vertices++] = mesh->points[i];
        }
    }
    uint32_t corners = 0;
    uint32_t walked = 0;
    for (uint32_t f = 0; f < m->face_count; f++) {
        arrays->face_starts[f] = (uint8_t)corners;
        uint32_t edge = m->rims[f];
        if (edge == NO_RIM) {
            return false; /* a flat shell of its own is all one face */
        }
        do {
            if (m->degrees[mesh->triangles[edge]] >= 3) {
                if (corners == MAX_CORNERS) {
                    return false;
                }
                arrays->corners[corners++] = numbers[mesh->triangles[edge]];
            }
            walked++;
            edge = edge_after(edge);
            while (!is_rim(m, edge)) {
                edge = edge_after(mesh->twins[edge]);
            }
        } while (edge != m->rims[f]);
        if (corners < arrays->face_starts[f] + 3U) {
            return false;
        }
    }
    arrays->face_starts[m->face_count] = (uint8_t)corners;
    *hull = (Hull){arrays->vertices, arrays->faces, arrays->face_starts,
                   arrays->corners,  vertices,      m->face_count};
    return walked == m->rim_count && vertices + m->face_count == corners / 2 + 2;
}

/* Puts each plane through the point that is farthest along its normal, so that it bounds the hull
 * whatever the rounding. Returns the most by which a plane misses its face. */
static double place_planes(const Merger *m, HullArrays *arrays) {
    double worst = 0;
    for (uint32_t f = 0; f < m->face_count; f++) {
        Vec3 normal = m->face_normals[f];
        normal = v3_dot(normal, normal) > 0 ? v3_normalize(normal) : v3(0, 1, 0);
        double offset = -INFINITY;
        for (uint32_t i = 0; i < m->mesh->point_count; i++) {
            offset = larger(offset, v3_dot(normal, m->points[i]));
        }
        worst = larger(worst, offset - v3_dot(normal, m->points[m->mesh->triangles[m->rims[f]]]));
        arrays->faces[f] = (HullFace){v3_narrow(normal), (float)offset};
    }
    return worst;
}

bool brz_merge_hull_faces(Arena *arena, const HullMesh *mesh, Hull *hull) {
    if (mesh->point_count > HULL_MESH_MAX_POINTS ||
        mesh->triangle_count > HULL_MESH_MAX_TRIANGLES) {
        return false;
    }
    Merger m;
    start_merger(&m, mesh);
    grow_faces(&m);
    HullArrays *arrays = SCRATCH(arena, HullArrays, 1);
    return trace_faces(&m, arrays, hull) && place_planes(&m, arrays) <= 8 * m.tolerance;
}

/* A face for each triangle, for when joining them fails. */
static Hull hull_of_triangles(Arena *arena, const HullMesh *mesh) {
    Merger m;
    start_merger(&m, mesh);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        m.faces[t] = (uint8_t)m.face_count++;
        m.face_normals[t] = m.normals[t];
    }
    HullArrays *arrays = SCRATCH(arena, HullArrays, 1);
    Hull hull = {0};
    trace_faces(&m, arrays, &hull);
    place_planes(&m, arrays);
    return hull;
}

/* The offset from points[0] of the point that is farthest from it, not counting `ignored`. */
static Vec3 widest_offset(const brz_vec3 *points, uint32_t count, Vec3 ignored) {
    Vec3 widest = v3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = v3_sub(v3_widen(points[i]), v3_widen(points[0]));
        offset = v3_add_scaled(offset, ignored, -v3_dot(offset, ignored));
        widest = v3_dot(offset, offset) > v3_dot(widest, widest) ? offset : widest;
    }
    return widest;
}

/* Copies of flat points, moved both ways in each direction that they lack. */
static brz_vec3 *thicken_points(Arena *arena, const brz_vec3 *points, uint32_t *count) {
    Box bounds = bounds_of_points(points, *count);
    double size = diagonal_of(bounds);
    double half = larger((size > 0 ? THICKENING * size : POINT_SIZE) / 2,
                         larger(4 * float_spacing_in(bounds), 1e-30));
    Vec3 along = widest_offset(points, *count, v3(0, 0, 0));
    bool is_point = v3_length(along) < half;
    along = is_point ? v3(1, 0, 0) : v3_normalize(along);
    Vec3 across = widest_offset(points, *count, along);
    bool is_line = v3_length(across) < half;
    across = is_line ? v3_perpendicular(along) : v3_normalize(across);
    Vec3 steps[3] = {v3_cross(along, across), across, along};
    uint32_t directions = is_point ? 3 : is_line ? 2 : 1;
    brz_vec3 *copies = SCRATCH(arena, brz_vec3, (size_t)*count << directions);
    for (uint32_t i = 0; i < *count << directions; i++) {
        Vec3 point = v3_widen(points[i >> directions]);
        for (uint32_t k = 0; k < directions; k++) {
            point = v3_add_scaled(point, steps[k], (i >> k) & 1 ? half : -half);
        }
        copies[i] = v3_narrow(point);
    }
    *count <<= directions;
    return copies;
}

Hull brz_hull_of_points(Arena *arena, const brz_vec3 *points, uint32_t count) {
    return brz_hull_of_fewer(arena, points, count, HULL_MAX_VERTICES);
}

Hull brz_hull_of_fewer(Arena *arena, const brz_vec3 *points, uint32_t count, uint32_t most) {
    HullMesh mesh;
    while (!brz_quickhull(arena, points, count, most, &mesh)) {
        points = thicken_points(arena, points, &count);
    }
    Hull hull;
    return brz_merge_hull_faces(arena, &mesh, &hull) ? hull : hull_of_triangles(arena, &mesh);
}

MassProperties brz_mass_of_hull(const Hull *hull) {
    MassSum sum = {0};
    Vec3 origin = v3_widen(hull->vertices[0]);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        uint32_t first = hull->face_starts[f];
        Vec3 hub = v3_sub(v3_widen(hull->vertices[hull->corners[first]]), origin);
        for (uint32_t i = first + 2; i < hull->face_starts[f + 1]; i++) {
            mass_sum_add(&sum, hub, v3_sub(v3_widen(hull->vertices[hull->corners[i - 1]]), origin),
                         v3_sub(v3_widen(hull->vertices[hull->corners[i]]), origin));
        }
    }
    return brz_mass_of_sum(&sum, origin);
}
