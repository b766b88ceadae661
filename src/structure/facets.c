/* Neighbouring triangles are merged for as long as they stay flat and convex. That only saves
 * time: the overlap of two sets of convex polygons is exact however a face is divided. */
#include "structure/facets.h"

#include "base/array.h"

#include <string.h>

/* Lengths under this share of a mesh's size are rounding. */
static const double ROUNDING = 1e-6;
/* Faces within about 2.5 degrees of opposite may lie against each other. */
static const float FACING = -0.999F;

typedef struct Outline {
    Vec3 corners[FACET_MAX_CORNERS];
    uint32_t count;
    Vec3 normal; /* times twice the area */
} Outline;

static bool is_same(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool turns_left(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return v3_dot(v3_cross(v3_sub(b, a), v3_sub(c, b)), normal) >= 0;
}

/* Puts `tip` between the corner `at` and the next, if the outline stays flat and convex. */
static bool insert_corner(Outline *outline, uint32_t at, Vec3 tip, double tolerance) {
    Vec3 *corners = outline->corners;
    uint32_t count = outline->count;
    Vec3 next = corners[(at + 1) % count];
    double height = v3_dot(v3_sub(tip, next), outline->normal);
    if (height * height > tolerance * tolerance * v3_dot(outline->normal, outline->normal) ||
        !turns_left(corners[(at + count - 1) % count], corners[at], tip, outline->normal) ||
        !turns_left(corners[at], tip, next, outline->normal) ||
        !turns_left(tip, next, corners[(at + 2) % count], outline->normal)) {
        return false;
    }
    outline->normal =
        v3_add(outline->normal, v3_cross(v3_sub(tip, corners[at]), v3_sub(next, corners[at])));
    memmove(corners + at + 2, corners + at + 1, (count - at - 1) * sizeof *corners);
    corners[at + 1] = tip;
    outline->count++;
    return true;
}

static bool absorb(Outline *outline, const Vec3 *triangle, double tolerance) {
    for (uint32_t at = 0; at < outline->count && outline->count < FACET_MAX_CORNERS; at++) {
        for (int k = 0; k < 3; k++) {
            if (is_same(outline->corners[at], triangle[k]) &&
                is_same(outline->corners[(at + 1) % outline->count], triangle[(k + 2) % 3])) {
                return insert_corner(outline, at, triangle[(k + 1) % 3], tolerance);
            }
        }
    }
    return false;
}

static Facet make_facet(Arena *arena, const Outline *outline) {
    brz_vec3 *corners = SCRATCH(arena, brz_vec3, outline->count);
    Box box = box_empty();
    for (uint32_t i = 0; i < outline->count; i++) {
        corners[i] = v3_narrow(outline->corners[i]);
        box = box_include(box, outline->corners[i]);
    }
    return (Facet){v3_narrow(box.low), v3_narrow(box.high),
                   v3_narrow(v3_normalize(outline->normal)), outline->count, corners};
}

Facets brz_make_facets(Arena *arena, const Mesh *mesh, Vec3 scale, Quat rotation) {
    ARRAY(Facet) facets = {0};
    SCRATCH_RESERVE(arena, &facets, mesh->index_count / 6 + 1);
    Mat3 turn = mat3_from_quat(rotation);
    bool is_mirrored = scale.x * scale.y * scale.z < 0;
    double tolerance = ROUNDING * v3_length(v3_mul(box_extent(mesh->bounds), scale));
    Outline outline;
    outline.count = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        Vec3 triangle[3];
        for (uint32_t k = 0; k < 3; k++) {
            Vec3 point = v3_widen(mesh->positions[mesh->indices[first + k]]);
            triangle[is_mirrored ? 2 - k : k] = mat3_apply(&turn, v3_mul(point, scale));
        }
        if (absorb(&outline, triangle, tolerance)) {
            continue;
        }
        if (outline.count > 0) {
            SCRATCH_PUSH(arena, &facets, make_facet(arena, &outline));
        }
        memcpy(outline.corners, triangle, sizeof triangle);
        outline.normal =
            v3_cross(v3_sub(triangle[1], triangle[0]), v3_sub(triangle[2], triangle[0]));
        outline.count = v3_dot(outline.normal, outline.normal) > 0 ? 3 : 0;
    }
    if (outline.count > 0) {
        SCRATCH_PUSH(arena, &facets, make_facet(arena, &outline));
    }
    return (Facets){facets.items, facets.count};
}

uint32_t brz_clip_polygon(const Vec3 *corners, uint32_t count, Plane plane, Vec3 *kept) {
    uint32_t kept_count = 0;
    Vec3 last = corners[count - 1];
    double last_height = plane_distance(plane, last);
    /* Rounding can make a sliver cross the plane more than twice. */
    for (uint32_t i = 0; i < count && kept_count <= count; i++) {
        double height = plane_distance(plane, corners[i]);
        if (height * last_height < 0) {
            kept[kept_count++] = v3_lerp(last, corners[i], last_height / (last_height - height));
        }
        if (height <= 0 && kept_count <= count) {
            kept[kept_count++] = corners[i];
        }
        last = corners[i];
        last_height = height;
    }
    return kept_count;
}

static Symmetric add_square(Symmetric sum, Vec3 v, double weight) {
    Vec3 w = v3_scale(v, weight);
    return symmetric_add(
        sum, (Symmetric){w.x * v.x, w.y * v.y, w.z * v.z, w.x * v.y, w.x * v.z, w.y * v.z});
}

/* The corners run clockwise about `normal`. */
static Patch integrate(const Vec3 *corners, uint32_t count, Vec3 normal) {
    Patch patch = {0};
    for (uint32_t i = 2; i < count; i++) {
        Vec3 a = corners[0], b = corners[i], c = corners[i - 1];
        double area = v3_dot(v3_cross(v3_sub(b, a), v3_sub(c, a)), normal) / 2;
        Vec3 sum = v3_add(a, v3_add(b, c));
        patch.area += area;
        patch.first = v3_add_scaled(patch.first, sum, area * (1.0 / 3));
        area *= 1.0 / 12;
        patch.second = add_square(add_square(patch.second, a, area), b, area);
        patch.second = add_square(add_square(patch.second, c, area), sum, area);
    }
    return patch;
}

typedef struct Meeting {
    Vec3 first_origin, second_origin; /* from the point that the integrals are about */
    double gap;
    Patch patch;
} Meeting;

static void add_overlap(Meeting *meeting, const Facet *first, const Facet *second) {
    Vec3 buffers[2][2 * FACET_MAX_CORNERS];
    uint32_t count = second->corner_count;
    Vec3 normal = v3_widen(first->normal);
    Vec3 from = v3_add(v3_widen(first->corners[first->corner_count - 1]), meeting->first_origin);
    Plane face = {normal, v3_dot(normal, from)};
    double lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        buffers[0][i] = v3_add(v3_widen(second->corners[i]), meeting->second_origin);
        lowest = smaller(lowest, plane_distance(face, buffers[0][i]));
        highest = larger(highest, plane_distance(face, buffers[0][i]));
    }
    if (lowest > meeting->gap || highest < -meeting->gap) {
        return;
    }
    for (uint32_t i = 0; i < first->corner_count && count >= 3; i++) {
        Vec3 to = v3_add(v3_widen(first->corners[i]), meeting->first_origin);
        Vec3 outward = v3_cross(v3_sub(to, from), normal);
        count = brz_clip_polygon(buffers[i % 2], count, (Plane){outward, v3_dot(outward, to)},
                                 buffers[(i + 1) % 2]);
        from = to;
    }
    Patch part = integrate(buffers[first->corner_count % 2], count, normal);
    double height = v3_dot(part.first, normal) - part.area * face.offset;
    if (part.area > 0 && fabs(height) <= meeting->gap * part.area) {
        Patch *patch = &meeting->patch;
        patch->area += part.area;
        patch->normal = v3_add_scaled(patch->normal, normal, part.area);
        patch->first = v3_add(patch->first, part.first);
        patch->second = symmetric_add(patch->second, part.second);
    }
}

static uint32_t list_in_box(Facets facets, Box box, const Facet **list) {
    brz_vec3 low = v3_narrow(box.low), high = v3_narrow(box.high);
    uint32_t count = 0;
    for (uint32_t i = 0; i < facets.count; i++) {
        const Facet *facet = &facets.items[i];
        list[count] = facet;
        count += (uint32_t)((facet->low.x <= high.x) & (facet->high.x >= low.x) &
                            (facet->low.y <= high.y) & (facet->high.y >= low.y) &
                            (facet->low.z <= high.z) & (facet->high.z >= low.z));
    }
    return count;
}

static Box box_of_facet(const Facet *facet, Vec3 origin) {
    return (Box){v3_add(v3_widen(facet->low), origin), v3_add(v3_widen(facet->high), origin)};
}

Patch brz_find_patch(Arena *arena, Facets first, Facets second, Vec3 offset, Box region,
                     double gap) {
    ArenaMark mark = arena_mark(arena);
    const Facet **firsts = SCRATCH(arena, const Facet *, first.count + second.count);
    const Facet **seconds = firsts + first.count;
    region = box_expand(region, gap);
    uint32_t first_count = list_in_box(first, region, firsts);
    uint32_t second_count = list_in_box(
        second, (Box){v3_sub(region.low, offset), v3_sub(region.high, offset)}, seconds);
    Vec3 origin = v3_scale(box_centre(region), -1);
    Meeting meeting = {.first_origin = origin, .second_origin = v3_add(origin, offset), .gap = gap};
    for (uint32_t i = 0; i < first_count; i++) {
        brz_vec3 a = firsts[i]->normal;
        for (uint32_t k = 0; k < second_count; k++) {
            brz_vec3 b = seconds[k]->normal;
            if (a.x * b.x + a.y * b.y + a.z * b.z < FACING &&
                box_overlaps(box_expand(box_of_facet(firsts[i], v3(0, 0, 0)), gap),
                             box_of_facet(seconds[k], offset))) {
                add_overlap(&meeting, firsts[i], seconds[k]);
            }
        }
    }
    brz_arena_rewind(arena, mark);
    return meeting.patch;
}
