/* A wall that misses a face of the solid by a few millionths leaves a piece a flat fin: some of the
 * surface, with a cut face right behind it. All the piece's triangles in that plane are replaced by
 * a new filling of their outline, in which the two sides of the fin cancel. */
#include "fracture/cut/piece_draft.h"

#include "base/map.h"
#include "geometry/triangulate.h"

/* In probe depths. A fin is no thicker. */
#define THICKEST_FIN 8.0
/* In its thickness squared. A smaller fin is a speck of rounding, and stays. */
#define LEAST_AREA 1e4

typedef struct Layer {
    Arena *arena;
    PieceDraft *draft;
    Vec3 normal;
    IndexArray triangles;
    double area;
    /* For each way that a triangle may face: a look, and a vertex for each point. */
    uint64_t looks[2];
    uint32_t *vertices[2];
} Layer;

static Layer find_layer(Arena *arena, PieceDraft *draft, Plane plane, double thickness) {
    Layer layer = {.arena = arena, .draft = draft, .normal = plane.normal};
    layer.vertices[0] = blank_indices(arena, draft->point_count);
    layer.vertices[1] = blank_indices(arena, draft->point_count);
    double largest[2] = {-1, -1};
    for (uint32_t t = 0; t < draft->triangle_count; t++) {
        const uint32_t *points = &draft->triangle_points[3 * t];
        double height = 0;
        for (int k = 0; k < 3; k++) {
            height =
                larger(height, fabs(plane_distance(plane, v3_widen(draft->points[points[k]]))));
        }
        if (height > thickness) {
            continue;
        }
        SCRATCH_PUSH(arena, &layer.triangles, t);
        double area = v3_dot(plane.normal, indexed_normal(draft->points, points)) / 2;
        int way = area < 0;
        layer.area += fabs(area);
        layer.looks[way] = fabs(area) > largest[way] ? draft->looks[t] : layer.looks[way];
        largest[way] = larger(largest[way], fabs(area));
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = draft->triangle_vertices[3 * t + k], *own = layer.vertices[way];
            bool faces_way =
                fabs(v3_dot(v3_widen(draft->vertices[vertex].normal), plane.normal)) > 0.5;
            own[points[k]] = own[points[k]] == NO_INDEX || faces_way ? vertex : own[points[k]];
        }
    }
    for (int way = 0; way < 2; way++) {
        layer.looks[way] = layer.looks[largest[way] < 0 ? !way : way];
    }
    /* Shells that cross have faces that rightly lie on each other. */
    for (uint32_t i = 1; i < layer.triangles.count; i++) {
        if (draft->parts[layer.triangles.items[i]] != draft->parts[layer.triangles.items[0]]) {
            layer.triangles.count = 0;
        }
    }
    return layer;
}

/* The layer's edges that have no opposite in it, in a list for the point that each leaves. */
static Link *find_outline(const Layer *layer, uint32_t *leaving, uint32_t *next) {
    const uint32_t *points = layer->draft->triangle_points;
    Link *links = SCRATCH(layer->arena, Link, 3 * (size_t)layer->triangles.count);
    for (uint32_t i = 0; i < 3 * layer->triangles.count; i++) {
        uint32_t edge = 3 * layer->triangles.items[i / 3] + i % 3;
        Link link = links[i] = (Link){points[edge], points[edge_after(edge)]};
        uint32_t *opposite = &leaving[link.to];
        while (*opposite != NO_INDEX && links[*opposite].to != link.from) {
            opposite = &next[*opposite];
        }
        if (*opposite != NO_INDEX) {
            *opposite = next[*opposite];
        } else {
            next[i] = leaving[link.from];
            leaving[link.from] = i;
        }
    }
    return links;
}

/* Three points for each new triangle. */
static IndexList fill_outline(const Layer *layer) {
    Arena *arena = layer->arena;
    const PieceDraft *draft = layer->draft;
    size_t most = 3 * (size_t)layer->triangles.count;
    uint32_t *leaving = blank_indices(arena, draft->point_count);
    uint32_t *next = SCRATCH(arena, uint32_t, most), *points = SCRATCH(arena, uint32_t, most);
    uint32_t *starts = SCRATCH_ZEROED(arena, uint32_t, most + 1), loop_count = 0, count = 0;
    const Link *links = find_outline(layer, leaving, next);
    Point2 *flat = SCRATCH(arena, Point2, most);
    Vec3 u = v3_perpendicular(layer->normal), v = v3_cross(layer->normal, u);
    for (uint32_t first = 0; first < draft->point_count; first++) {
        while (leaving[first] != NO_INDEX) {
            uint32_t at = first;
            do {
                Vec3 position = v3_widen(draft->points[at]);
                flat[count] = (Point2){v3_dot(u, position), v3_dot(v, position)};
                points[count++] = at;
                uint32_t link = leaving[at];
                leaving[at] = next[link];
                at = links[link].to;
            } while (at != first);
            starts[++loop_count] = count;
        }
    }
    if (loop_count == 0) {
        return (IndexList){0};
    }
    Triangulation filled = brz_triangulate(arena, &(Outline){flat, starts, loop_count, 0});
    IndexList corners = {filled.triangles, 0};
    for (const uint32_t *own = filled.triangles; own < filled.triangles + 3 * filled.triangle_count;
         own += 3) {
        uint32_t found[3] = {points[own[0]], points[own[1]], points[own[2]]};
        for (int k = 0; k < 3 && is_triangle(found[0], found[1], found[2]); k++) {
            corners.items[corners.count++] = found[k];
        }
    }
    return corners;
}

static void refill(const Layer *layer, double least_area) {
    PieceDraft *draft = layer->draft;
    IndexList corners = fill_outline(layer);
    double area = 0;
    for (uint32_t i = 0; i < corners.count; i += 3) {
        area += fabs(v3_dot(layer->normal, indexed_normal(draft->points, &corners.items[i]))) / 2;
    }
    if (area > layer->area - least_area || corners.count > 3 * layer->triangles.count) {
        return;
    }
    for (uint32_t i = 0; i < layer->triangles.count; i++) {
        uint32_t t = layer->triangles.items[i];
        if (3 * i >= corners.count) {
            draft->looks[t] |= LOOK_GONE;
            continue;
        }
        const uint32_t *points = &corners.items[3 * i];
        int way = v3_dot(layer->normal, indexed_normal(draft->points, points)) < 0;
        draft->looks[t] = layer->looks[way];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = layer->vertices[way][points[k]];
            draft->triangle_points[3 * t + k] = points[k];
            draft->triangle_vertices[3 * t + k] =
                vertex != NO_INDEX ? vertex : layer->vertices[!way][points[k]];
        }
    }
    brz_drop_looks(layer->arena, draft, LOOK_GONE);
}

/* Whether the fragment lies in a wall of its cell. */
static bool lies_in_wall(const Cut *cut, const Fragment *fragment, uint32_t face, Plane *plane) {
    Site wall = wall_of_face(&cut->diagram, face);
    double thickness = THICKEST_FIN * cut->probe_depth, squared = v3_dot(wall.slope, wall.slope);
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        double value = site_value(wall, cut->points[fragment->corners[i].point]);
        if (value * value > thickness * thickness * squared) {
            return false;
        }
    }
    wall = site_scale(wall, 1 / sqrt(squared));
    *plane = (Plane){wall.slope, -wall.height};
    return true;
}

void brz_trim_fins(const Cut *cut, Arena *arena, IndexList components, Vec3 origin,
                   PieceDraft *draft) {
    double unit = cut->frame.unit, thickness = THICKEST_FIN * cut->probe_depth * unit;
    Map tried = {0};
    for (uint32_t c = 0; c < components.count; c++) {
        IndexList items = cut->components[components.items[c]].items;
        for (uint32_t i = 0; i < items.count && items.items[i] < first_patch_item(cut); i++) {
            if (items.items[i] < first_fragment_item(cut)) {
                continue;
            }
            const Fragment *fragment = fragment_of_item(cut, items.items[i]);
            for (uint32_t k = 0; k < fragment->corner_count; k++) {
                uint32_t face = fragment->corners[k].face;
                Plane plane;
                if (face == NONE || !lies_in_wall(cut, fragment, face, &plane) ||
                    map_get(&tried, face) > 0) {
                    continue;
                }
                brz_map_set(arena, &tried, face, 1);
                plane.offset = -plane_distance(plane, origin) * unit;
                Layer layer = find_layer(arena, draft, plane, thickness);
                if (layer.triangles.count > 0 && layer.triangles.count < draft->triangle_count) {
                    refill(&layer, LEAST_AREA * thickness * thickness);
                }
            }
        }
    }
}
