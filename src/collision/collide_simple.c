/* A polytope against a plane, a ball or a triangle, and a box as a polytope. */
#include "collision/patch.h"

void brz_collide_plane(const Polytope *first, HullFace plane, float reach, Patch *patch) {
    Candidates candidates;
    candidates.count = 0;
    for (uint32_t near = vertices_below(first->vertices, first->vertex_count, plane, reach); near;
         near &= near - 1) {
        brz_vec3 vertex = polytope_vertex(first, lowest_bit(near));
        float distance = f3_dot(plane.normal, vertex) - plane.offset;
        candidates.points[candidates.count] = f3_add_scaled(vertex, plane.normal, -distance);
        candidates.distances[candidates.count++] = distance;
    }
    patch->normal = f3_scale(plane.normal, -1);
    brz_choose_points(&candidates, 0.1F * first->radius, patch);
    patch->separation =
        patch->count ? patch->distances[0] : lowest_along(first, plane.normal) - plane.offset;
}

static bool is_over_face(const Polytope *polytope, uint32_t face, brz_vec3 point) {
    brz_vec3 normal = polytope_face(polytope, face).normal;
    uint32_t end = polytope->face_starts[face + 1];
    brz_vec3 from = polytope_vertex(polytope, polytope->corners[end - 1]);
    for (uint32_t i = polytope->face_starts[face]; i < end; i++) {
        brz_vec3 to = polytope_vertex(polytope, polytope->corners[i]);
        if (f3_dot(f3_cross(f3_sub(to, from), normal), f3_sub(point, to)) > 0) {
            return false;
        }
        from = to;
    }
    return true;
}

/* From the nearest point on any edge to `point`. */
static brz_vec3 gap_from_edges(const Polytope *polytope, brz_vec3 point) {
    brz_vec3 least = f3_sub(point, polytope_vertex(polytope, 0));
    for (uint32_t i = 0; i < polytope->edge_count; i++) {
        brz_vec3 from = polytope_vertex(polytope, polytope->edges[i].from);
        brz_vec3 edge = f3_sub(polytope_vertex(polytope, polytope->edges[i].to), from);
        brz_vec3 arm = f3_sub(point, from);
        float share = (float)clamp(f3_dot(arm, edge) / (f3_dot(edge, edge) + 1e-30F), 0, 1);
        brz_vec3 gap = f3_add_scaled(arm, edge, -share);
        least = f3_dot(gap, gap) < f3_dot(least, least) ? gap : least;
    }
    return least;
}

void brz_collide_ball(const Polytope *first, brz_vec3 centre, float radius,
                      const Nearness *nearness, Patch *patch) {
    float grazing = grazing_depth(nearness->reach, radius);
    uint32_t nearest = 0;
    float height = -INFINITY;
    bool grazes = false;
    for (uint32_t i = 0; i < first->face_count; i++) {
        HullFace face = polytope_face(first, i);
        float above = f3_dot(face.normal, centre) - face.offset;
        float ahead = above + f3_dot(face.normal, nearness->travel);
        grazes |= above - radius > -grazing && ahead - radius > -grazing;
        nearest = above > height ? i : nearest;
        height = above > height ? above : height;
    }
    patch->normal = polytope_face(first, nearest).normal;
    bool rolls_over = false;
    if (height > 0 && height - radius <= nearness->reach && !is_over_face(first, nearest, centre)) {
        brz_vec3 gap = gap_from_edges(first, centre);
        float distance = sqrtf(f3_dot(gap, gap));
        if (distance > 0) {
            height = distance;
            patch->normal = f3_scale(gap, 1 / distance);
        }
        /* The edge of a seam that lies ahead would throw a rolling ball up. */
        rolls_over = grazes && f3_dot(patch->normal, nearness->travel) < -grazing;
    }
    patch->separation = patch->distances[0] = height - radius;
    patch->points[0] = f3_add_scaled(centre, patch->normal, -radius);
    patch->count = patch->separation <= nearness->reach && !rolls_over;
}

/* m of a triangle with no margin. Any more would stand out on its other side. */
#define SHEET_THICKNESS 2e-4F

/* Vertices 0 to 2 are on top, and 3 to 5 under them. Face 0 is the top, face 1 the bottom, and face
 * 2 + k is below the side that starts at vertex k. */
static const uint8_t prism_face_starts[] = {0, 3, 6, 10, 14, 18};
static const uint8_t prism_corners[] = {0, 1, 2, 5, 4, 3, 1, 0, 3, 4, 2, 1, 4, 5, 0, 2, 5, 3};
static const PolytopeEdge prism_edges[] = {{0, 1, 0, 2}, {1, 2, 0, 3}, {2, 0, 0, 4},
                                           {4, 3, 1, 2}, {5, 4, 1, 3}, {3, 5, 1, 4},
                                           {0, 3, 2, 4}, {1, 4, 3, 2}, {2, 5, 4, 3}};
static const uint64_t prism_faces_at[] = {0x15, 0x0d, 0x19, 0x16, 0x0e, 0x1a};

/* `planes` are its top, its bottom and its three sides. */
static void collide_prism(const Polytope *first, const brz_vec3 top[3], const HullFace planes[5],
                          const Nearness *nearness, Patch *patch) {
    _Alignas(16) BoxTables tables;
    float depth = planes[0].offset + planes[1].offset;
    for (uint32_t i = 0; i < 8; i++) {
        put_lane(&tables.vertices[i / 4], i % 4,
                 f3_add_scaled(top[i % 3], planes[0].normal, i < 3 ? 0 : -depth));
        HullFace face = planes[i < 5 ? i : 4];
        FaceGroup *group = &tables.faces[i / 4];
        group->x[i % 4] = face.normal.x;
        group->y[i % 4] = face.normal.y;
        group->z[i % 4] = face.normal.z;
        group->offset[i % 4] = face.offset;
    }
    Polytope prism = {.vertices = tables.vertices,
                      .faces = tables.faces,
                      .edges = prism_edges,
                      .faces_at = prism_faces_at,
                      .face_starts = prism_face_starts,
                      .corners = prism_corners,
                      .radius = first->radius,
                      .vertex_count = 6,
                      .face_count = 5,
                      .edge_count = 9};
    const Frame same = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    brz_collide_polytopes(first, &prism, &same, nearness, patch);
}

static HullFace plane_through(brz_vec3 point, brz_vec3 direction) {
    brz_vec3 normal = f3_scale(direction, 1 / sqrtf(f3_dot(direction, direction)));
    HullFace plane = {normal, f3_dot(normal, point)};
    return plane;
}

/* The triangle's top is the side on which the polytope has its centre. Under what lies well within
 * its sides it is a plane, and otherwise a thin prism. */
void brz_collide_triangle(const Polytope *first, const brz_vec3 corners[3], float margin,
                          const Nearness *nearness, Patch *patch) {
    brz_vec3 top[3] = {corners[0], corners[1], corners[2]};
    brz_vec3 normal = f3_cross(f3_sub(top[1], top[0]), f3_sub(top[2], top[0]));
    *patch = (Patch){.separation = nearness->reach};
    if (!(f3_dot(normal, normal) > 1e-24F)) {
        return;
    }
    if (f3_dot(normal, f3_sub(first->centre, top[0])) < 0) {
        normal = f3_scale(normal, -1);
        top[1] = corners[2];
        top[2] = corners[1];
    }
    HullFace planes[5] = {plane_through(top[0], normal)};
    normal = planes[0].normal;
    planes[0].offset += margin;
    planes[1] = (HullFace){f3_scale(normal, -1), 2 * margin + SHEET_THICKNESS - planes[0].offset};
    uint32_t near =
        vertices_below(first->vertices, first->vertex_count, planes[0], nearness->reach);
    if (!near) {
        patch->normal = f3_scale(normal, -1);
        patch->separation = lowest_along(first, normal) - planes[0].offset;
        return;
    }
    uint32_t within = near;
    for (int i = 0; i < 3; i++) {
        planes[2 + i] = plane_through(top[i], f3_cross(f3_sub(top[(i + 1) % 3], top[i]), normal));
        within &= vertices_below(first->vertices, first->vertex_count, planes[2 + i], 0);
    }
    if (within == near) {
        brz_collide_plane(first, planes[0], nearness->reach, patch);
        return;
    }
    for (int i = 0; i < 3; i++) {
        top[i] = f3_add_scaled(top[i], normal, margin);
    }
    collide_prism(first, top, planes, nearness, patch);
}

/* The shortest way out of a triangle may lead through it, or sideways into the next one. */
void brz_keep_to_side(const Polytope *first, const brz_vec3 corners[3], Footing footing,
                      Patch *patch) {
    if (patch->count == 0 || patch->separation > MAX_REACH || footing.winding == 0) {
        return;
    }
    brz_vec3 across = f3_cross(f3_sub(corners[1], corners[0]), f3_sub(corners[2], corners[0]));
    HullFace top = plane_through(corners[0], f3_scale(across, footing.winding));
    float height = f3_dot(top.normal, first->centre) - top.offset;
    float alignment = -f3_dot(patch->normal, top.normal);
    bool is_through = alignment < -0.2F && lowest_along(first, top.normal) < top.offset;
    bool is_cutting = alignment < 0.7F && patch->separation < -0.5F * MIN_REACH;
    if (!(f3_dot(top.normal, footing.outward) > 0.5F && height > -0.5F * first->radius &&
          (is_through || is_cutting))) {
        return;
    }
    patch->normal = f3_scale(top.normal, -1);
    patch->separation = -lesser(greater(fabsf(patch->separation), MIN_REACH), MAX_REACH);
    for (uint32_t i = 0; i < patch->count; i++) {
        patch->distances[i] = patch->separation;
    }
}

/* Bit k of a vertex's number is set on the high side of axis k. Face 2k is the low side of that
 * axis, and face 2k + 1 the high side. */
static const uint8_t box_face_starts[] = {0, 4, 8, 12, 16, 20, 24};
static const uint8_t box_corners[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                      2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const PolytopeEdge box_edges[] = {{0, 4, 0, 2}, {4, 6, 0, 5}, {6, 2, 0, 3}, {2, 0, 0, 4},
                                         {1, 3, 1, 4}, {3, 7, 1, 3}, {7, 5, 1, 5}, {5, 1, 1, 2},
                                         {0, 1, 2, 4}, {5, 4, 2, 5}, {6, 7, 3, 5}, {3, 2, 3, 4}};
static const uint64_t box_faces_at[] = {0x15, 0x16, 0x19, 0x1a, 0x25, 0x26, 0x29, 0x2a};

void brz_make_box_polytope(brz_vec3 half_extents, BoxTables *tables, Polytope *box) {
    float x = half_extents.x;
    float y = half_extents.y;
    float z = half_extents.z;
    *tables = (BoxTables){{{{-x, x, -x, x}, {-y, -y, y, y}, {-z, -z, -z, -z}},
                           {{-x, x, -x, x}, {-y, -y, y, y}, {z, z, z, z}}},
                          {{{-1, 1, 0, 0}, {0, 0, -1, 1}, {0, 0, 0, 0}, {x, x, y, y}},
                           {{0, 0, 0, 0}, {0, 0, 0, 0}, {-1, 1, 1, 1}, {z, z, z, z}}}};
    *box = (Polytope){.vertices = tables->vertices,
                      .faces = tables->faces,
                      .edges = box_edges,
                      .faces_at = box_faces_at,
                      .face_starts = box_face_starts,
                      .corners = box_corners,
                      .radius = sqrtf(f3_dot(half_extents, half_extents)),
                      .vertex_count = 8,
                      .face_count = 6,
                      .edge_count = 12};
}
