/* Keeps pieces from passing through themselves, without testing triangle against triangle.
 *
 * A flat piece lies in a convex cell, so from its middle (its "eye") every cut face is seen from
 * behind. As long as that stays so, no ray from the eye meets two of them, and they cannot cross.
 * The same holds for the outer faces that are seen from behind, which are all of them in most
 * pieces. Only the rest need a real test, and those are the guards. An outer face also must not
 * turn over in its plane.
 *
 * Where a triangle fails, the point that is most to blame goes back half way, and in the end all
 * the way. With no shift every triangle passes, so this finishes. */
#include "fracture/rough/relief.h"

#include "geometry/crossing.h"

/* A triangle keeps at least this share of its size, as it is seen from an eye or in its plane. */
#define LEAST_VIEW 0.12
/* In tolerances. A wall that is nowhere further from a face lies in it. */
#define IN_FACE 64
enum { MOST_HALVINGS = 3 };

typedef struct Settler {
    const Relief *relief;
    ReliefPoint *points;
    uint8_t *halvings;
    uint32_t *rounds; /* for each point, the last in which its faces have to be looked at */
    uint32_t round;
    IndexArray changed; /* points, in order */
} Settler;

/* A face's eyes, and the inverses of their heights under it. */
typedef struct Sight {
    Vec3 eyes[2];
    double nearness[2];
    double tolerance;
} Sight;

static double taxicab_length(Vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static bool is_moved(const ReliefPoint *point) {
    return point->shift.x != 0 || point->shift.y != 0 || point->shift.z != 0;
}

static Vec3 place_of(const ReliefPoint *point) {
    return v3_add(point->rest, point->shift);
}

static void hold_back(Settler *settler, uint32_t point) {
    Vec3 *shift = &settler->points[point].shift;
    *shift = settler->halvings[point]++ < MOST_HALVINGS ? v3_scale(*shift, 0.5) : v3(0, 0, 0);
    settler->rounds[point] = settler->round + 1;
    SCRATCH_PUSH(settler->relief->arena, &settler->changed, point);
}

/* Positive if the triangle is sound. `area` is twice its area at rest. */
static inline double margin_of(const ReliefFace *face, const Sight *sight, double area, Vec3 a,
                               Vec3 b, Vec3 c) {
    Vec3 first = v3_sub(b, a), second = v3_sub(c, a), normal = v3_cross(first, second);
    double girth = taxicab_length(first) + taxicab_length(second);
    double least = larger(LEAST_VIEW * area, sight->tolerance * girth);
    if (area < sight->tolerance * girth) {
        return -1; /* one that has no area, as where a solid touches itself, must not gain any */
    }
    if (face->eye_count == 0) {
        return v3_dot(normal, face->normal) - least;
    }
    double view = v3_dot(normal, v3_sub(a, sight->eyes[0])) * sight->nearness[0];
    return smaller(view, v3_dot(normal, v3_sub(a, sight->eyes[1])) * sight->nearness[1]) - least;
}

static void check_triangle(Settler *settler, const ReliefFace *face, const Sight *sight,
                           const uint32_t points[3]) {
    const ReliefPoint *a = &settler->points[points[0]], *b = &settler->points[points[1]];
    const ReliefPoint *c = &settler->points[points[2]];
    double area = v3_dot(area_normal(a->rest, b->rest, c->rest), face->normal), best = -INFINITY;
    if (margin_of(face, sight, area, place_of(a), place_of(b), place_of(c)) > 0) {
        return;
    }
    uint32_t culprit = NO_INDEX;
    for (int k = 0; k < 3; k++) {
        const ReliefPoint *point = &settler->points[points[k]];
        if (is_moved(point)) {
            double margin = margin_of(face, sight, area, point->rest,
                                      place_of(&settler->points[points[(k + 1) % 3]]),
                                      place_of(&settler->points[points[(k + 2) % 3]]));
            culprit = culprit == NO_INDEX || margin > best ? points[k] : culprit;
            best = larger(best, margin);
        }
    }
    if (culprit != NO_INDEX) {
        hold_back(settler, culprit);
    }
}

static Sight sight_of(const Settler *settler, const ReliefFace *face) {
    Sight sight = {.tolerance = settler->relief->tolerance};
    for (uint32_t i = 0; i < 2 && face->eye_count > 0; i++) {
        sight.eyes[i] = face->eyes[i % face->eye_count];
        Vec3 way = v3_sub(settler->points[face->points[0]].rest, sight.eyes[i]);
        double height = v3_dot(way, face->normal);
        sight.nearness[i] = fabs(height) > sight.tolerance ? 1 / height : 0;
    }
    return sight;
}

static Triangle wall_of(const ReliefPoint *points, const uint32_t corners[3]) {
    return (Triangle){{points[corners[0]].rest, points[corners[1]].rest, points[corners[2]].rest}};
}

static Plane plane_of(const Triangle *wall) {
    Vec3 normal = v3_normalize(area_normal(wall->corners[0], wall->corners[1], wall->corners[2]));
    return (Plane){normal, v3_dot(normal, wall->corners[0])};
}

static bool is_over(const Triangle *wall, Vec3 normal, Vec3 point, double tolerance) {
    for (int k = 0; k < 3; k++) {
        Vec3 inward = v3_cross(normal, v3_sub(wall->corners[(k + 1) % 3], wall->corners[k]));
        if (v3_dot(inward, v3_sub(point, wall->corners[k])) < -tolerance * v3_length(inward)) {
            return false;
        }
    }
    return true;
}

static void hold_back_all(Settler *settler, const uint32_t points[3]) {
    for (int k = 0; k < 3; k++) {
        if (is_moved(&settler->points[points[k]])) {
            hold_back(settler, points[k]);
        }
    }
}

static void check_guard(Settler *settler, const uint32_t points[3], const uint32_t *corners) {
    if (!corners) {
        hold_back_all(settler, points);
        return;
    }
    double tolerance = settler->relief->tolerance;
    Triangle wall = wall_of(settler->points, corners), own;
    Plane plane = plane_of(&wall);
    Vec3 hinge = v3(0, 0, 0);
    int level = 0, above = 0, risen = -1;
    for (int k = 0; k < 3; k++) {
        const ReliefPoint *point = &settler->points[points[k]];
        own.corners[k] = place_of(point);
        double height = plane_distance(plane, own.corners[k]);
        bool was_below = plane_distance(plane, point->rest) < -tolerance;
        bool is_level = !was_below && fabs(height) <= tolerance;
        hinge = v3_add_scaled(hinge, own.corners[k], is_level ? 0.5 : 0);
        level += is_level;
        above += height > tolerance;
        risen = was_below && height >= -tolerance ? k : risen;
    }
    /* With one edge in the wall, it may have swung through and cross nothing. */
    bool has_swung = level == 2 && risen >= 0 && is_over(&wall, plane.normal, hinge, tolerance);
    if (!has_swung &&
        (above == 0 || above + level == 3 || !brz_triangles_cross(&own, &wall, tolerance / 16))) {
        return;
    }
    if (risen >= 0 && is_moved(&settler->points[points[risen]])) {
        hold_back(settler, points[risen]);
    } else {
        hold_back_all(settler, points);
    }
}

/* Whether one of the triangle's points has changed since it was last looked at. */
static inline bool fetch_if_due(const Settler *settler, const ReliefFace *face, uint32_t triangle,
                                uint32_t points[3]) {
    bool is_due = false;
    for (uint32_t k = 0; k < 3; k++) {
        points[k] = face->points[face->triangles[3 * triangle + k]];
        is_due |= settler->rounds[points[k]] >= settler->round;
    }
    return is_due;
}

static void check_face(Settler *settler, const ReliefFace *face) {
    Sight sight = sight_of(settler, face);
    uint32_t points[3];
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        if (fetch_if_due(settler, face, t, points)) {
            check_triangle(settler, face, &sight, points);
        }
    }
    for (uint32_t i = 0; i < face->guards.count; i++) {
        if (fetch_if_due(settler, face, face->guards.items[i].triangle, points)) {
            check_guard(settler, points, face->guards.items[i].wall);
        }
    }
}

typedef struct FaceLink {
    uint32_t face, next;
} FaceLink;

void brz_settle_relief(Relief *relief, const ReliefFace *faces, uint32_t count) {
    Arena *arena = relief->arena;
    Settler settler = {.relief = relief, .points = relief->points.items};
    settler.halvings = SCRATCH_ZEROED(arena, uint8_t, relief->points.count);
    settler.rounds = SCRATCH_ZEROED(arena, uint32_t, relief->points.count);
    /* For each point, a list of the faces that have it. */
    uint32_t *firsts = blank_indices(arena, relief->points.count);
    size_t link_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        link_count += faces[i].point_count;
    }
    FaceLink *links = SCRATCH(arena, FaceLink, link_count);
    for (uint32_t i = 0, used = 0; i < count; i++) {
        for (uint32_t k = 0; k < faces[i].point_count; k++) {
            links[used] = (FaceLink){i, firsts[faces[i].points[k]]};
            firsts[faces[i].points[k]] = used++;
        }
        if (faces[i].triangle_count > 0) {
            check_face(&settler, &faces[i]);
        }
    }
    uint32_t *face_rounds = SCRATCH_ZEROED(arena, uint32_t, count);
    for (uint32_t done = 0; done < settler.changed.count;) {
        settler.round++;
        for (uint32_t end = settler.changed.count; done < end; done++) {
            for (uint32_t at = firsts[settler.changed.items[done]]; at != NO_INDEX;
                 at = links[at].next) {
                uint32_t face = links[at].face;
                if (face_rounds[face] != settler.round) {
                    face_rounds[face] = settler.round;
                    check_face(&settler, &faces[face]);
                }
            }
        }
    }
}

static const ReliefPoint *point_of_face(const Relief *relief, const ReliefFace *face,
                                        uint32_t index) {
    uint32_t first_inner = face->point_count - face->inner_count;
    return index < first_inner ? &relief->points.items[face->points[index]]
                               : &face->inner[index - first_inner];
}

/* Whether any of the face's triangle may come to the front of the plane. */
static bool may_rise(const Relief *relief, const ReliefFace *face, uint32_t triangle, Plane plane) {
    for (uint32_t k = 0; k < 3; k++) {
        const ReliefPoint *point = point_of_face(relief, face, face->triangles[3 * triangle + k]);
        double height = plane_distance(plane, point->rest);
        if (larger(height, height + v3_dot(plane.normal, point->shift)) > relief->tolerance) {
            return true;
        }
    }
    return false;
}

/* For each triangle, the box of all the places that it may come to. */
static Box *sweep_triangles(const Relief *relief, Arena *arena, const ReliefFace *face) {
    Box *boxes = SCRATCH(arena, Box, face->triangle_count);
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        Box box = box_empty();
        for (uint32_t k = 0; k < 3; k++) {
            const ReliefPoint *point = point_of_face(relief, face, face->triangles[3 * t + k]);
            box = box_include(box_include(box, point->rest), place_of(point));
        }
        boxes[t] = box;
    }
    return boxes;
}

void brz_guard_face(const Relief *relief, Arena *keep, Arena *scratch, ReliefFace *face,
                    const uint32_t *corners, const uint32_t *walls, uint32_t count) {
    Plane own = {face->normal, v3_dot(face->normal, point_of_face(relief, face, 0)->rest)};
    double near = IN_FACE * relief->tolerance, lowest = -near, highest = near;
    for (uint32_t i = 0; i < face->point_count && count > 0; i++) {
        double height = v3_dot(face->normal, point_of_face(relief, face, i)->shift);
        lowest = smaller(lowest, height);
        highest = larger(highest, height);
    }
    const Box *boxes = NULL;
    for (uint32_t i = 0; i < count; i++) {
        Triangle wall = wall_of(relief->points.items, &corners[3 * walls[i]]);
        double a = plane_distance(own, wall.corners[0]), b = plane_distance(own, wall.corners[1]);
        double c = plane_distance(own, wall.corners[2]);
        if (smaller(a, smaller(b, c)) > highest || larger(a, larger(b, c)) < lowest) {
            continue;
        }
        boxes = boxes ? boxes : sweep_triangles(relief, scratch, face);
        Box box = {wall.corners[0], wall.corners[0]};
        box = box_include(box_include(box, wall.corners[1]), wall.corners[2]);
        box = box_expand(box, relief->tolerance);
        Plane plane = plane_of(&wall);
        bool is_in_face = larger(fabs(a), larger(fabs(b), fabs(c))) <= near;
        for (uint32_t t = 0; t < face->triangle_count; t++) {
            if (box_overlaps(box, boxes[t]) && (is_in_face || may_rise(relief, face, t, plane))) {
                SCRATCH_PUSH(keep, &face->guards,
                             (Guard){t, is_in_face ? NULL : &corners[3 * walls[i]]});
            }
        }
    }
}
