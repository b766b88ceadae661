/* Where faces that look opposite ways meet in one plane, as between two cubes that share only an
 * edge, no place is behind both. A probe right on the wall leaves it to the rest of each face,
 * and each triangle there gets a point in its middle to settle it. */
#include "fracture/cut/cut.h"
#include "geometry/extras.h"

/* In depths. Enough to outweigh a wall that is not quite flat, as between rows of bricks. */
#define MIDDLE_DEPTH 24.0

static double depth_of(const Cut *cut, uint32_t point, Vec3 normal) {
    return v3_dot(normal, v3_sub(cut->points[point], cut->probes[point])) / cut->probe_depth;
}

/* Moves a probe onto the cell's wall, if it has one, that lies in the probe's face. */
static bool pin_to_wall(Cut *cut, uint32_t point, Vec3 normal, uint32_t cell) {
    const Diagram *diagram = &cut->diagram;
    Vec3 *probe = &cut->probes[point];
    brz_vec3 rough = v3_narrow(v3_add_scaled(cut->points[point], normal, -2 * cut->probe_depth));
    for (uint32_t b = diagram->cell_blocks[cell].first; b < diagram->cell_blocks[cell].end; b++) {
        for (unsigned mask = doubtful_walls(&diagram->blocks[b], rough); mask != 0;) {
            uint32_t face = diagram->neighbours[b * BLOCK_WALLS + take_wall(&mask)].face;
            Site wall = wall_of_face(diagram, face);
            wall = site_scale(wall, 1 / v3_length(wall.slope));
            double distance = site_value(wall, *probe);
            if (fabs(v3_dot(wall.slope, normal)) > 0.999 && fabs(distance) < 8 * cut->probe_depth) {
                *probe = point_on_grid(v3_add_scaled(*probe, wall.slope, -distance));
                return true;
            }
        }
    }
    return false;
}

/* The wall may begin some way from the corner, so cells all over the triangle are tried. */
static bool pin_corner(Cut *cut, const uint32_t corners[3], int k, Vec3 normal, uint32_t *cell) {
    static const double places[][2] = {{0.001, 0.001}, {0.15, 0.15}, {0.4, 0.05}, {0.05, 0.4},
                                       {0.4, 0.4},     {0.8, 0.05},  {0.05, 0.8}};
    Vec3 corner = cut->points[corners[k]],
         outside = v3_add_scaled(corner, normal, cut->probe_depth);
    Vec3 first = v3_sub(cut->points[corners[(k + 1) % 3]], corner);
    Vec3 second = v3_sub(cut->points[corners[(k + 2) % 3]], corner);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Vec3 place =
            v3_add_scaled(v3_add_scaled(outside, first, places[i][0]), second, places[i][1]);
        *cell = brz_find_cell(&cut->diagram, point_on_grid(place), *cell);
        if (pin_to_wall(cut, corners[k], normal, *cell)) {
            return true;
        }
    }
    return false;
}

static void *extend(Arena *arena, const void *items, size_t count, size_t extra, size_t size) {
    return items ? memcpy(arena_allocate(arena, count + extra, size), items, count * size) : NULL;
}

/* Writable copies of the surface, with room for more. */
typedef struct Extended {
    Solid solid;
    Mesh mesh;
} Extended;

static Extended *extend_surface(Cut *cut, size_t extra) {
    Arena *arena = cut->arena;
    Extended *copy = SCRATCH(arena, Extended, 1);
    Solid *solid = &copy->solid;
    Mesh *mesh = &copy->mesh;
    *solid = *cut->solid;
    *mesh = *solid->surface;
    size_t count = solid->triangle_count, three = sizeof(uint32_t[3]);
    cut->solid = solid;
    solid->surface = mesh;
    solid->points = NULL;
    cut->points = extend(arena, cut->points, solid->point_count, extra, sizeof(Vec3));
    cut->probes = extend(arena, cut->probes, solid->point_count, extra, sizeof(Vec3));
    cut->triangles = solid->triangles = extend(arena, cut->triangles, count, 2 * extra, three);
    cut->twins = solid->twins = extend(arena, cut->twins, count, 2 * extra, three);
    cut->triangle_vertices = mesh->indices =
        extend(arena, cut->triangle_vertices, count, 2 * extra, three);
    solid->triangle_parts =
        extend(arena, solid->triangle_parts, count, 2 * extra, sizeof(uint32_t));
    mesh->normals = extend(arena, mesh->normals, mesh->vertex_count, extra, sizeof(brz_vec3));
    mesh->uvs = extend(arena, mesh->uvs, mesh->vertex_count, extra, sizeof(float[2]));
    mesh->colors = extend(arena, mesh->colors, mesh->vertex_count, extra, sizeof(uint8_t[4]));
    mesh->tangents = extend(arena, mesh->tangents, mesh->vertex_count, extra, sizeof(float[4]));
    mesh->second_uvs = extend(arena, mesh->second_uvs, mesh->vertex_count, extra, sizeof(float[2]));
    mesh->user_floats =
        extend(arena, mesh->user_floats, mesh->vertex_count, extra, sizeof(float[4]));
    mesh->ranges = extend(arena, mesh->ranges, mesh->range_count, extra, sizeof(brz_mesh_range));
    return copy;
}

static uint32_t add_middle_vertex(Mesh *mesh, const uint32_t corners[3]) {
    size_t a = corners[0], b = corners[1], c = corners[2], middle = mesh->vertex_count++;
    Vec3 sum = v3_add(v3_add(v3_widen(mesh->normals[a]), v3_widen(mesh->normals[b])),
                      v3_widen(mesh->normals[c]));
    mesh->normals[middle] = v3_dot(sum, sum) > 0 ? v3_narrow(v3_normalize(sum)) : mesh->normals[a];
    for (size_t k = 0; mesh->uvs && k < 2; k++) {
        float *uvs = mesh->uvs + k;
        uvs[2 * middle] = (uvs[2 * a] + uvs[2 * b] + uvs[2 * c]) / 3;
    }
    for (size_t k = 0; mesh->colors && k < 4; k++) {
        uint8_t *colors = mesh->colors + k;
        colors[4 * middle] = (uint8_t)((colors[4 * a] + colors[4 * b] + colors[4 * c] + 1) / 3);
    }
    VertexExtras extras =
        brz_blend_vertex_extras(mesh, (const size_t[]){a, b, c}, 1.0F / 3, 1.0F / 3);
    brz_set_extras(mesh, middle, &extras);
    return (uint32_t)middle;
}

/* Makes three triangles of one, about a new point whose probe is behind them. */
static void split_at_middle(Cut *cut, Extended *copy, uint32_t triangle) {
    Solid *solid = &copy->solid;
    Mesh *mesh = &copy->mesh;
    uint32_t points[3], vertices[3], point = solid->point_count++;
    memcpy(points, &solid->triangles[3 * triangle], sizeof points);
    memcpy(vertices, &mesh->indices[3 * triangle], sizeof vertices);
    Vec3 sum =
        v3_add(v3_add(cut->points[points[0]], cut->points[points[1]]), cut->points[points[2]]);
    cut->points[point] = v3_scale(sum, 1.0 / 3);
    cut->probes[point] =
        point_on_grid(v3_add_scaled(cut->points[point], v3_normalize(outward_of(cut, points)),
                                    -MIDDLE_DEPTH * cut->probe_depth));
    uint32_t vertex = add_middle_vertex(mesh, vertices), added = solid->triangle_count;
    brz_mesh_range range = *range_of_triangle(mesh, triangle);
    mesh->ranges[mesh->range_count++] =
        (brz_mesh_range){3 * added, 6, range.material, range.is_cut};
    solid->triangle_count += 2;
    const uint32_t firsts[3] = {3 * triangle, 3 * added, 3 * added + 3};
    /* The old triangle is written last, since the new ones read its twins. */
    for (int k = 2; k >= 0; k--) {
        uint32_t first = firsts[k], outside = solid->twins[3 * triangle + (uint32_t)k];
        memcpy(&solid->triangles[first], (uint32_t[]){points[k], points[(k + 1) % 3], point},
               sizeof points);
        memcpy(&mesh->indices[first], (uint32_t[]){vertices[k], vertices[(k + 1) % 3], vertex},
               sizeof points);
        memcpy(&solid->twins[first],
               (uint32_t[]){outside, firsts[(k + 1) % 3] + 2, firsts[(k + 2) % 3] + 1},
               sizeof points);
        solid->twins[outside] = first;
        solid->triangle_parts[first / 3] = solid->triangle_parts[triangle];
    }
}

void brz_pin_probes(Cut *cut) {
    bool is_needed = false;
    for (uint32_t i = 0; i < cut->probe_shares; i++) {
        is_needed |= cut->restless_shares[i];
    }
    if (!is_needed) {
        return;
    }
    uint32_t cell = cut->diagram.some_cell, count = cut->solid->triangle_count;
    /* For each point, the sum of the directions in which it is pinned, without their signs. */
    Vec3 *pins = SCRATCH_ZEROED(cut->arena, Vec3, cut->solid->point_count);
    for (uint32_t t = 0; t < count; t++) {
        const uint32_t *corners = &cut->triangles[3 * t];
        Vec3 normal = v3_normalize(outward_of(cut, corners));
        for (int k = 0; k < 3; k++) {
            if (depth_of(cut, corners[k], normal) < 0 &&
                pin_corner(cut, corners, k, normal, &cell)) {
                pins[corners[k]] = v3_add(pins[corners[k]], v3_abs(normal));
            }
        }
    }
    IndexArray undecided = {0};
    for (uint32_t t = 0; t < count; t++) {
        const uint32_t *corners = &cut->triangles[3 * t];
        Vec3 normal = v3_abs(v3_normalize(outward_of(cut, corners)));
        bool is_pinned = false;
        for (int k = 0; k < 3; k++) {
            is_pinned |= v3_dot(pins[corners[k]], normal) > 0.9;
        }
        if (is_pinned) {
            SCRATCH_PUSH(cut->arena, &undecided, t);
        }
    }
    Extended *copy = undecided.count > 0 ? extend_surface(cut, undecided.count) : NULL;
    for (uint32_t i = 0; i < undecided.count; i++) {
        split_at_middle(cut, copy, undecided.items[i]);
    }
}
