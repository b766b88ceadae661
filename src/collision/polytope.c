#include "collision/polytope.h"

#include "base/lanes.h"

#include <string.h>

static Vec3 mean_vertex(const Hull *hull) {
    Vec3 sum = v3(0, 0, 0);
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        sum = v3_add(sum, v3_widen(hull->vertices[i]));
    }
    return v3_scale(sum, 1.0 / hull->vertex_count);
}

double brz_hull_thickness(const Hull *hull, Vec3 scale) {
    Vec3 centre = mean_vertex(hull);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        const HullFace *face = &hull->faces[i];
        nearest = smaller(nearest, face->offset - v3_dot(v3_widen(face->normal), centre));
    }
    return larger(nearest, 0) * smaller(fabs(scale.x), smaller(fabs(scale.y), fabs(scale.z)));
}

/* Offsets into a polytope's memory, with what a contact needs first at the front. */
typedef struct Layout {
    size_t vertices, faces, faces_at, edges, face_starts, corners, cores, size;
} Layout;

static Layout layout_of(const Hull *hull) {
    size_t corner_count = hull->face_starts[hull->face_count];
    Layout at;
    at.vertices = (sizeof(Polytope) + 15) & ~(size_t)15;
    at.faces = at.vertices + (hull->vertex_count + 3) / 4 * sizeof(VertexGroup);
    at.faces_at = at.faces + (hull->face_count + 3) / 4 * sizeof(FaceGroup);
    at.edges = at.faces_at + hull->vertex_count * sizeof(uint64_t);
    at.face_starts = at.edges + corner_count / 2 * sizeof(PolytopeEdge);
    at.corners = at.face_starts + hull->face_count + 1;
    at.cores = (at.corners + corner_count + 3) & ~(size_t)3;
    at.size = at.cores + hull->vertex_count * sizeof(brz_vec3);
    return at;
}

size_t brz_polytope_size(const Hull *hull) {
    return layout_of(hull).size;
}

static float height_over_faces(const Polytope *polytope, Vec3 point) {
    Lanes3 spread = lanes3_of((float)point.x, (float)point.y, (float)point.z);
    Lanes highest = lanes_of(-INFINITY);
    for (uint32_t i = 0; 4 * i < polytope->face_count; i++) {
        const FaceGroup *group = &polytope->faces[i];
        Lanes along = lanes3_dot(lanes3_load(group->x, group->y, group->z), spread);
        highest = lanes_max(highest, lanes_sub(along, lanes_load(group->offset)));
    }
    return lanes_most(highest);
}

/* The faces are in place. The origin is the best centre if it is well inside, since a body turns
 * about it. */
static void place_vertices(Polytope *polytope, VertexGroup *groups, const Hull *hull, Vec3 scale,
                           const Mat3 *turn, Vec3 shift) {
    Vec3 centre = v3_add(mat3_apply(turn, v3_mul(mean_vertex(hull), scale)), shift);
    if (height_over_faces(polytope, v3(0, 0, 0)) < 0.5F * height_over_faces(polytope, centre)) {
        centre = v3(0, 0, 0);
    }
    double furthest = 0;
    for (uint32_t i = 0; i < ((hull->vertex_count + 3) & ~3U); i++) {
        brz_vec3 source = hull->vertices[i < hull->vertex_count ? i : hull->vertex_count - 1];
        Vec3 vertex = v3_add(mat3_apply(turn, v3_mul(v3_widen(source), scale)), shift);
        groups[i / 4].x[i % 4] = (float)vertex.x;
        groups[i / 4].y[i % 4] = (float)vertex.y;
        groups[i / 4].z[i % 4] = (float)vertex.z;
        Vec3 arm = v3_sub(vertex, centre);
        furthest = larger(furthest, v3_dot(arm, arm));
    }
    polytope->centre = v3_narrow(centre);
    polytope->radius = (float)sqrt(furthest);
}

static void place_faces(FaceGroup *groups, const Hull *hull, Vec3 scale, const Mat3 *turn,
                        Vec3 shift) {
    Vec3 inverse = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    for (uint32_t i = 0; i < ((hull->face_count + 3) & ~3U); i++) {
        HullFace source = hull->faces[i < hull->face_count ? i : hull->face_count - 1];
        Vec3 stretched = v3_mul(v3_widen(source.normal), inverse);
        double shrink = 1 / v3_length(stretched);
        Vec3 normal = mat3_apply(turn, v3_scale(stretched, shrink));
        groups[i / 4].x[i % 4] = (float)normal.x;
        groups[i / 4].y[i % 4] = (float)normal.y;
        groups[i / 4].z[i % 4] = (float)normal.z;
        groups[i / 4].offset[i % 4] = (float)(source.offset * shrink + v3_dot(normal, shift));
    }
}

static void copy_corners(uint8_t *corners, const Hull *hull, bool is_mirrored) {
    for (uint32_t face = 0; face < hull->face_count; face++) {
        uint32_t start = hull->face_starts[face];
        uint32_t end = hull->face_starts[face + 1];
        for (uint32_t i = start; i < end; i++) {
            corners[i] = hull->corners[is_mirrored ? start + end - 1 - i : i];
        }
    }
}

static void link_faces(Polytope *polytope, PolytopeEdge *edges, uint64_t *faces_at) {
    uint8_t face_along[HULL_MAX_VERTICES][HULL_MAX_VERTICES] = {{0}};
    uint32_t room = polytope->face_starts[polytope->face_count] / 2U;
    uint32_t count = 0;
    memset(faces_at, 0, polytope->vertex_count * sizeof *faces_at);
    for (uint32_t face = 0; face < polytope->face_count; face++) {
        uint32_t end = polytope->face_starts[face + 1];
        uint8_t from = polytope->corners[end - 1];
        for (uint32_t i = polytope->face_starts[face]; i < end; i++) {
            uint8_t to = polytope->corners[i];
            face_along[from][to] = (uint8_t)face;
            faces_at[to] |= (uint64_t)1 << face;
            if (from < to && count < room) {
                edges[count++] = (PolytopeEdge){from, to, (uint8_t)face, 0};
            }
            from = to;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        edges[i].right = face_along[edges[i].to][edges[i].from];
    }
    polytope->edge_count = count;
}

/* The step that takes the vertex one unit behind each of its faces, by least squares. The damping
 * keeps it short at a needle's point, and where the faces are nearly one. */
static Vec3 step_inward(const Polytope *polytope, uint32_t vertex) {
    const double damping = 1e-3;
    Vec3 rows[3] = {{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}};
    Vec3 sum = v3(0, 0, 0);
    for (uint64_t faces = polytope->faces_at[vertex]; faces; faces &= faces - 1) {
        Vec3 normal = v3_widen(polytope_face(polytope, lowest_bit(faces)).normal);
        rows[0] = v3_add_scaled(rows[0], normal, normal.x);
        rows[1] = v3_add_scaled(rows[1], normal, normal.y);
        rows[2] = v3_add_scaled(rows[2], normal, normal.z);
        sum = v3_sub(sum, normal);
    }
    Mat3 adjugate = {
        {v3_cross(rows[1], rows[2]), v3_cross(rows[2], rows[0]), v3_cross(rows[0], rows[1])}};
    return v3_scale(mat3_apply(&adjugate, sum), 1 / v3_dot(rows[0], adjugate.rows[0]));
}

/* Where that step falls short of some face, the vertex goes on toward the centre. */
static void place_cores(const Polytope *polytope, brz_vec3 *cores, double margin) {
    Vec3 centre = v3_widen(polytope->centre);
    for (uint32_t i = 0; i < polytope->vertex_count; i++) {
        Vec3 core =
            v3_add_scaled(v3_widen(polytope_vertex(polytope, i)), step_inward(polytope, i), margin);
        Lanes3 point = lanes3_of((float)core.x, (float)core.y, (float)core.z);
        double share = 0;
        for (uint32_t first = 0; first < polytope->face_count; first += 4) {
            const FaceGroup *group = &polytope->faces[first / 4];
            Lanes height = lanes_sub(lanes3_dot(lanes3_load(group->x, group->y, group->z), point),
                                     lanes_load(group->offset));
            for (uint32_t near = lanes_at_most(lanes_of((float)-margin), height); near;
                 near &= near - 1) {
                HullFace face = polytope_face(polytope, first + lowest_bit(near));
                double excess = v3_dot(v3_widen(face.normal), core) - face.offset + margin;
                double room = v3_dot(v3_widen(face.normal), v3_sub(core, centre));
                share = room > excess ? larger(share, excess / room) : share;
            }
        }
        cores[i] = v3_narrow(v3_lerp(core, centre, share));
    }
}

Polytope *brz_make_polytope(const Hull *hull, Vec3 scale, Pose pose, double margin, void *memory) {
    Layout at = layout_of(hull);
    char *bytes = memory;
    VertexGroup *vertices = (VertexGroup *)(bytes + at.vertices);
    FaceGroup *faces = (FaceGroup *)(bytes + at.faces);
    PolytopeEdge *edges = (PolytopeEdge *)(bytes + at.edges);
    uint64_t *faces_at = (uint64_t *)(bytes + at.faces_at);
    uint8_t *face_starts = (uint8_t *)bytes + at.face_starts;
    uint8_t *corners = (uint8_t *)bytes + at.corners;
    brz_vec3 *cores = (brz_vec3 *)(bytes + at.cores);
    Polytope *polytope = memory;
    *polytope = (Polytope){.vertices = vertices,
                           .faces = faces,
                           .edges = edges,
                           .faces_at = faces_at,
                           .face_starts = face_starts,
                           .corners = corners,
                           .cores = cores,
                           .vertex_count = hull->vertex_count,
                           .face_count = hull->face_count};
    Mat3 turn = mat3_from_quat(pose.rotation);
    place_faces(faces, hull, scale, &turn, pose.position);
    place_vertices(polytope, vertices, hull, scale, &turn, pose.position);
    memcpy(face_starts, hull->face_starts, hull->face_count + 1);
    copy_corners(corners, hull, scale.x * scale.y * scale.z < 0);
    link_faces(polytope, edges, faces_at);
    place_cores(polytope, cores, margin);
    return polytope;
}

uint32_t brz_polytope_support(const Polytope *polytope, brz_vec3 direction) {
    Lanes3 along = lanes3_of(direction.x, direction.y, direction.z);
    Lanes heights[HULL_MAX_VERTICES / 4];
    Lanes highest = lanes_of(-INFINITY);
    uint32_t group_count = (polytope->vertex_count + 3) / 4;
    for (uint32_t i = 0; i < group_count; i++) {
        const VertexGroup *group = &polytope->vertices[i];
        heights[i] = lanes3_dot(lanes3_load(group->x, group->y, group->z), along);
        highest = lanes_max(highest, heights[i]);
    }
    highest = lanes_of(lanes_most(highest));
    uint32_t found = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        found |= lanes_at_most(highest, heights[i]) << (4 * i);
    }
    return found ? lowest_bit(found) : 0; /* none for NaN */
}

void brz_polytope_spans(const Polytope *polytope, const brz_vec3 axes[3], float low[3],
                        float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        Lanes3 along = lanes3_of(axes[axis].x, axes[axis].y, axes[axis].z);
        Lanes least = lanes_of(INFINITY);
        Lanes most = lanes_of(-INFINITY);
        for (uint32_t i = 0; 4 * i < polytope->vertex_count; i++) {
            const VertexGroup *group = &polytope->vertices[i];
            Lanes height = lanes3_dot(lanes3_load(group->x, group->y, group->z), along);
            least = lanes_min(least, height);
            most = lanes_max(most, height);
        }
        low[axis] = lanes_least(least);
        high[axis] = lanes_most(most);
    }
}
