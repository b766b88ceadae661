/* Positions are welded first. The two sides of a cut then have triangles on the same three points,
 * which a hash table pairs. From each triangle that is left, those that face it in its plane are
 * subtracted, and it is hidden if nothing remains. */
#include "geometry/cover.h"

#include "base/map.h"
#include "base/random.h"
#include "geometry/affine.h"
#include "geometry/box_tree.h"
#include "geometry/triangles.h"

/* A triangle whose remains outgrow these counts as seen. */
enum { MAX_REMAINS = 48, MAX_CORNERS = 12, MAX_COVERERS = 32 };

typedef struct Face {
    uint32_t points[3];
    uint32_t part, material;
    uint32_t twin; /* or NO_INDEX */
} Face;

typedef struct Search {
    Arena *arena;
    double noise; /* m that rounding can explain */
    Vec3 origin;
    Map cells; /* from a cell of a fine grid to its point, plus 1 */
    ARRAY(brz_vec3) points;
    IndexArray vertices; /* the point of each */
    ARRAY(Face) faces;
    IndexArray starts, coverers;
} Search;

static uint64_t key_of_cell(const uint64_t cell[3]) {
    return cell[0] << 42 | cell[1] << 21 | cell[2];
}

/* Cells are four times the noise across, so most positions need look in their own alone. */
static uint32_t weld(Search *search, Vec3 position) {
    uint64_t own[3], beside[3];
    for (int axis = 0; axis < 3; axis++) {
        double at = (v3_at(position, axis) - v3_at(search->origin, axis)) / (4 * search->noise) + 2;
        own[axis] = (uint64_t)at;
        double share = at - (double)own[axis];
        beside[axis] = own[axis] + (share > 0.75) - (share < 0.25);
    }
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint64_t cell[3];
        bool is_new = true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            cell[axis] = corner >> axis & 1 ? beside[axis] : own[axis];
            is_new &= !(corner >> axis & 1) || beside[axis] != own[axis];
        }
        uint32_t found = is_new ? map_get(&search->cells, key_of_cell(cell)) : 0;
        if (found > 0) {
            return found - 1;
        }
    }
    SCRATCH_PUSH(search->arena, &search->points, v3_narrow(position));
    brz_map_set(search->arena, &search->cells, key_of_cell(own), search->points.count);
    return search->points.count - 1;
}

static void add_part(Search *search, const MeshInstance *part, uint32_t index) {
    const Mesh *mesh = part->mesh;
    Affine transform = affine_from(part->pose, part->scale);
    uint32_t *points = search->vertices.items + search->vertices.count;
    memset(points, 0xff, mesh->vertex_count * sizeof *points);
    search->vertices.count += mesh->vertex_count;
    uint32_t mirrored = affine_determinant(&transform) < 0;
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        for (uint32_t i = range.first_index; i < range.first_index + range.index_count; i += 3) {
            Face *face = &search->faces.items[search->faces.count + i / 3];
            *face = (Face){.part = index, .material = range.material, .twin = NO_INDEX};
            for (uint32_t k = 0; k < 3; k++) {
                uint32_t vertex = mesh->indices[i + (mirrored ? 2 - k : k)];
                if (points[vertex] == NO_INDEX) {
                    points[vertex] =
                        weld(search, affine_point(&transform, v3_widen(mesh->positions[vertex])));
                }
                face->points[k] = points[vertex];
            }
        }
    }
    search->faces.count += mesh->index_count / 3;
}

/* The same whichever corner is first, and different for the other side. */
static uint64_t key_of_face(uint32_t a, uint32_t b, uint32_t c, uint32_t material) {
    return scramble((uint64_t)a << 32 | b) + scramble((uint64_t)b << 32 | c) +
           scramble((uint64_t)c << 32 | a) + material;
}

static void pair_twins(Search *search) {
    ArenaMark mark = arena_mark(search->arena);
    Map waiting = {0};
    for (uint32_t i = 0; i < search->faces.count; i++) {
        Face *face = &search->faces.items[i];
        const uint32_t *p = face->points;
        uint32_t found = map_get(&waiting, key_of_face(p[2], p[1], p[0], face->material));
        if (found > 0 && search->faces.items[found - 1].part != face->part) {
            face->twin = found - 1;
            search->faces.items[found - 1].twin = i;
        } else {
            brz_map_set(search->arena, &waiting, key_of_face(p[0], p[1], p[2], face->material),
                        i + 1);
        }
    }
    brz_arena_rewind(search->arena, mark);
}

typedef struct Polygon {
    Vec3 corners[MAX_CORNERS];
    uint32_t count;
} Polygon;

typedef struct Remains {
    Polygon items[MAX_REMAINS];
    uint32_t count;
    bool has_overflowed;
} Remains;

static Polygon polygon_of(const Search *search, const Face *face) {
    Polygon polygon;
    for (polygon.count = 0; polygon.count < 3; polygon.count++) {
        polygon.corners[polygon.count] =
            v3_widen(search->points.items[face->points[polygon.count]]);
    }
    return polygon;
}

/* The most by which a corner is in front of the plane. */
static double reach_past(const Polygon *polygon, Plane plane) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < polygon->count; i++) {
        most = larger(most, plane_distance(plane, polygon->corners[i]));
    }
    return most;
}

static Plane turned_plane(Plane plane) {
    return (Plane){v3_scale(plane.normal, -1), -plane.offset};
}

/* Moves what is in front of the plane to a polygon of its own. */
static void split_off(Polygon *polygon, Plane plane, Remains *remains) {
    if (remains->count == MAX_REMAINS || polygon->count + 2 > MAX_CORNERS) {
        remains->has_overflowed = true;
        return;
    }
    Polygon whole = *polygon;
    Polygon *sides[2] = {polygon, &remains->items[remains->count++]};
    sides[0]->count = sides[1]->count = 0;
    uint32_t crossings = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        Vec3 a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        double from = plane_distance(plane, a), to = plane_distance(plane, b);
        sides[from > 0]->corners[sides[from > 0]->count++] = a;
        if ((from > 0) != (to > 0) && crossings++ < 2) {
            sides[0]->corners[sides[0]->count++] = sides[1]->corners[sides[1]->count++] =
                v3_lerp(a, b, from / (from - to));
        }
    }
}

/* Takes away what lies behind all three planes. Returns whether there was any. */
static bool subtract(Remains *remains, const Plane sides[3], double noise) {
    bool has_met = false;
    for (uint32_t i = remains->count; i-- > 0;) {
        bool is_apart = false;
        for (int k = 0; k < 3; k++) {
            is_apart |= reach_past(&remains->items[i], turned_plane(sides[k])) <= noise;
        }
        if (is_apart) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            if (reach_past(&remains->items[i], sides[k]) > noise) {
                split_off(&remains->items[i], sides[k], remains);
            }
        }
        remains->items[i] = remains->items[--remains->count];
        has_met = true;
    }
    return has_met;
}

/* If the two triangles face each other in one plane, gives the planes that bound the second. The
 * larger one's plane is used, since that of a sliver is mostly rounding. */
static bool lies_against(const Polygon *first, const Polygon *second, double gap, Plane sides[3]) {
    const Vec3 *a = first->corners, *b = second->corners;
    Vec3 normals[2] = {area_normal(a[0], a[1], a[2]), area_normal(b[0], b[1], b[2])};
    if (v3_dot(normals[0], normals[1]) >= 0) {
        return false;
    }
    bool is_first_larger = v3_dot(normals[0], normals[0]) > v3_dot(normals[1], normals[1]);
    Vec3 normal = v3_normalize(is_first_larger ? v3_scale(normals[0], -1) : normals[1]);
    Plane plane = {normal, v3_dot(normal, is_first_larger ? a[0] : b[0])};
    const Polygon *smaller_one = is_first_larger ? second : first;
    if (reach_past(smaller_one, plane) > gap ||
        reach_past(smaller_one, turned_plane(plane)) > gap) {
        return false;
    }
    for (int k = 0; k < 3; k++) {
        Vec3 out = v3_normalize(v3_cross(v3_sub(b[(k + 1) % 3], b[k]), normal));
        sides[k] = (Plane){out, v3_dot(out, b[k])};
    }
    return true;
}

static void add_once(uint32_t *items, uint32_t *count, uint32_t item) {
    uint32_t at = 0;
    while (at < *count && items[at] != item) {
        at++;
    }
    items[at] = item;
    *count += at == *count;
}

/* The tree holds the faces `singles`. */
static void add_coverers(Search *search, const Face *face, const BoxTree *tree,
                         const uint32_t *singles) {
    double gap = 4 * search->noise;
    Polygon own = polygon_of(search, face);
    Remains remains;
    remains.items[0] = own;
    remains.count = 1;
    remains.has_overflowed = false;
    uint32_t parts[MAX_COVERERS + 1], count = 0;
    BoxQuery query =
        box_query(tree, box_expand(bounds_of_triangle(search->points.items, face->points), gap));
    for (uint32_t item;
         remains.count > 0 && count < MAX_COVERERS && box_query_next(&query, &item);) {
        const Face *other = &search->faces.items[singles[item]];
        if (other->part == face->part || other->material != face->material) {
            continue;
        }
        Polygon facing = polygon_of(search, other);
        Plane sides[3];
        if (lies_against(&own, &facing, gap, sides) && subtract(&remains, sides, gap)) {
            add_once(parts, &count, other->part);
        }
    }
    for (uint32_t i = 0; i < count && remains.count == 0 && !remains.has_overflowed; i++) {
        SCRATCH_PUSH(search->arena, &search->coverers, parts[i]);
    }
}

static void list_coverers(Search *search) {
    Arena *arena = search->arena;
    uint32_t *singles = SCRATCH(arena, uint32_t, search->faces.count), count = 0;
    uint32_t *corners = SCRATCH(arena, uint32_t, 3 * (size_t)search->faces.count);
    for (uint32_t i = 0; i < search->faces.count; i++) {
        if (search->faces.items[i].twin == NO_INDEX) {
            memcpy(&corners[3 * count], search->faces.items[i].points, 3 * sizeof *corners);
            singles[count++] = i;
        }
    }
    BoxTree tree = brz_build_triangle_tree(arena, search->points.items, corners, count);
    SCRATCH_RESERVE(arena, &search->starts, search->faces.count + 1);
    SCRATCH_RESERVE(arena, &search->coverers, search->faces.count + 1);
    for (uint32_t i = 0; i < search->faces.count; i++) {
        const Face *face = &search->faces.items[i];
        ARRAY_APPEND(&search->starts, search->coverers.count);
        if (face->twin != NO_INDEX) {
            SCRATCH_PUSH(arena, &search->coverers, search->faces.items[face->twin].part);
        } else {
            add_coverers(search, face, &tree, singles);
        }
    }
    ARRAY_APPEND(&search->starts, search->coverers.count);
}

static Buckets list_neighbours(const Search *search, uint32_t part_count) {
    Arena *arena = search->arena;
    IndexArray ends = {0}; /* two for each pair */
    Map known = {0};
    for (uint32_t i = 0; i < search->faces.count; i++) {
        uint32_t part = search->faces.items[i].part;
        for (uint32_t k = search->starts.items[i]; k < search->starts.items[i + 1]; k++) {
            uint32_t other = search->coverers.items[k];
            uint64_t key = (uint64_t)(part < other ? part : other) << 32 | (part ^ other);
            if (map_get(&known, key) == 0) {
                brz_map_set(arena, &known, key, 1);
                SCRATCH_PUSH(arena, &ends, part);
                SCRATCH_PUSH(arena, &ends, other);
            }
        }
    }
    Buckets neighbours = brz_fill_buckets(arena, ends.items, ends.count, part_count);
    for (uint32_t i = 0; i < ends.count; i++) {
        neighbours.items[i] = ends.items[neighbours.items[i] ^ 1];
    }
    return neighbours;
}

static uint32_t *keep_indices(uint32_t **next, const uint32_t *items, size_t count) {
    uint32_t *kept = count > 0 ? memcpy(*next, items, count * sizeof *items) : *next;
    *next += count;
    return kept;
}

static Covers *keep_covers(const Search *search, Covers found, uint32_t count) {
    size_t links = found.neighbours.starts[count];
    size_t words = 3 * (size_t)count + 1 + links + search->starts.count + search->coverers.count +
                   3 * (size_t)search->vertices.count;
    Covers *kept = brz_allocate(search->arena->context, 1, sizeof *kept + words * sizeof(uint32_t));
    if (!kept) {
        return NULL;
    }
    uint32_t *next = (uint32_t *)(kept + 1);
    kept->first_vertices = keep_indices(&next, found.first_vertices, count);
    kept->first_triangles = keep_indices(&next, found.first_triangles, count);
    kept->neighbours.starts = keep_indices(&next, found.neighbours.starts, count + 1);
    kept->neighbours.items = keep_indices(&next, found.neighbours.items, links);
    kept->coverers.starts = keep_indices(&next, search->starts.items, search->starts.count);
    kept->coverers.items = keep_indices(&next, search->coverers.items, search->coverers.count);
    kept->positions = (brz_vec3 *)next;
    for (uint32_t i = 0; i < search->vertices.count; i++) {
        if (search->vertices.items[i] != NO_INDEX) {
            kept->positions[i] = search->points.items[search->vertices.items[i]];
        }
    }
    return kept;
}

brz_status brz_find_covers(Arena *arena, const MeshInstance *parts, uint32_t count,
                           Covers **covers) {
    Covers found = {.first_vertices = SCRATCH(arena, uint32_t, count),
                    .first_triangles = SCRATCH(arena, uint32_t, count)};
    Box bounds = {{0, 0, 0}, {0, 0, 0}};
    size_t vertices = 0, triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        found.first_vertices[i] = (uint32_t)vertices;
        found.first_triangles[i] = (uint32_t)triangles;
        if (parts[i].mesh) {
            Vec3 low = v3_mul(parts[i].mesh->bounds.low, parts[i].scale);
            Vec3 high = v3_mul(parts[i].mesh->bounds.high, parts[i].scale);
            Box own = {v3_min(low, high), v3_max(low, high)};
            bounds = box_union(bounds, box_transform(own, parts[i].pose));
            vertices += parts[i].mesh->vertex_count;
            triangles += parts[i].mesh->index_count / 3;
        }
    }
    Search search = {arena, larger(4 * float_spacing_in(bounds), 1e-30), .origin = bounds.low};
    SCRATCH_RESERVE(arena, &search.vertices, vertices + 1);
    SCRATCH_RESERVE(arena, &search.faces, triangles + 1);
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i].mesh) {
            add_part(&search, &parts[i], i);
        }
    }
    pair_twins(&search);
    list_coverers(&search);
    found.neighbours = list_neighbours(&search, count);
    *covers = keep_covers(&search, found, count);
    return *covers ? BRZ_OK : BRZ_ERROR_MEMORY;
}
