/* Contacts between two polytopes, by separating axes.
 *
 * Each face of either is tried against all of the other's vertices, four faces at a time. Pairs of
 * edges are the costly part, but only an edge that reaches the other's best face can give a better
 * axis, and of those only a pair whose arcs cross on the sphere of normals. That leaves a handful.
 * The two faces that meet along the axis are then clipped against each other, which gives the
 * whole patch at once. */
#include "collision/patch.h"

enum { MAX_EDGES = 3 * HULL_MAX_VERTICES - 4 }; /* a multiple of 4 */

/* A face is preferred to an axis that is better by less than this share of the reach, since its
 * patch is steadier. */
#define FACE_PREFERENCE 0.04F

/* A polytope with its vertices also in the other's frame, and the gap at each of its faces. */
typedef struct Side {
    _Alignas(16) VertexGroup moved[HULL_MAX_VERTICES / 4];
    _Alignas(16) float gaps[HULL_MAX_FACES];
    const Polytope *polytope;
    uint32_t best_face;
} Side;

typedef struct Pair {
    Side sides[2];
    const Frame *frame;
    float reach;
    brz_vec3 guess;
} Pair;

typedef struct Axis {
    brz_vec3 normal; /* from the first to the second, in the first's frame */
    float gap;
    int reference; /* the side whose face is the window */
    uint32_t faces[2];
    brz_vec3 point; /* on the second, at its deepest */
} Axis;

static brz_vec3 vertex_in(const VertexGroup *groups, uint32_t index) {
    const VertexGroup *group = &groups[index / 4];
    return f3(group->x[index % 4], group->y[index % 4], group->z[index % 4]);
}

/* Both sides' vertices and normals, in the first's frame. */
static const VertexGroup *vertices_of(const Pair *pair, int side) {
    return side ? pair->sides[1].moved : pair->sides[0].polytope->vertices;
}

static brz_vec3 normal_of(const Pair *pair, int side, uint32_t face) {
    brz_vec3 normal = polytope_face(pair->sides[side].polytope, face).normal;
    return side ? frame_turn(pair->frame, normal) : normal;
}

float brz_separation_along(const Polytope *first, const Polytope *second, const Frame *frame,
                           brz_vec3 axis) {
    return lowest_along(second, frame_unturn(frame, axis)) + f3_dot(frame->origin, axis) +
           lowest_along(first, f3_scale(axis, -1));
}

static Frame inverse_of(const Frame *frame) {
    const brz_vec3 *rows = frame->rows;
    Frame inverse = {{{rows[0].x, rows[1].x, rows[2].x},
                      {rows[0].y, rows[1].y, rows[2].y},
                      {rows[0].z, rows[1].z, rows[2].z}},
                     f3_scale(frame_unturn(frame, frame->origin), -1)};
    return inverse;
}

static void move_vertices(Side *side, const Frame *frame) {
    Lanes3 rows[3] = {lanes3_spread(frame->rows[0]), lanes3_spread(frame->rows[1]),
                      lanes3_spread(frame->rows[2])};
    Lanes3 origin = lanes3_spread(frame->origin);
    for (uint32_t i = 0; i < groups_of(side->polytope->vertex_count); i++) {
        Lanes3 vertices = load_vertices(&side->polytope->vertices[i]);
        lanes_store(side->moved[i].x, lanes_add(lanes3_dot(rows[0], vertices), origin.x));
        lanes_store(side->moved[i].y, lanes_add(lanes3_dot(rows[1], vertices), origin.y));
        lanes_store(side->moved[i].z, lanes_add(lanes3_dot(rows[2], vertices), origin.z));
    }
}

/* Returns the widest gap. */
static float measure_faces(Side *side, const Side *other) {
    uint32_t vertex_count = 4 * groups_of(other->polytope->vertex_count);
    Lanes3 vertices[HULL_MAX_VERTICES];
    for (uint32_t i = 0; i < vertex_count; i++) {
        vertices[i] = lanes3_spread(vertex_in(other->moved, i));
    }
    uint32_t group_count = groups_of(side->polytope->face_count);
    Lanes widest = lanes_of(-INFINITY);
    for (uint32_t i = 0; i < group_count; i++) {
        const FaceGroup *group = &side->polytope->faces[i];
        Lanes3 normals = lanes3_load(group->x, group->y, group->z);
        Lanes least = lanes_of(INFINITY);
        for (uint32_t j = 0; j < vertex_count; j += 2) {
            least = lanes_min(least, lanes_min(lanes3_dot(normals, vertices[j]),
                                               lanes3_dot(normals, vertices[j + 1])));
        }
        least = lanes_sub(least, lanes_load(group->offset));
        lanes_store(&side->gaps[4 * i], least);
        widest = lanes_max(widest, least);
    }
    float gap = lanes_most(widest);
    uint64_t found = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        found |= (uint64_t)lanes_at_most(lanes_of(gap), lanes_load(&side->gaps[4 * i])) << (4 * i);
    }
    side->best_face = found ? lowest_bit(found) : 0; /* none for NaN */
    return gap;
}

static Axis face_axis(const Pair *pair, int side, uint32_t face) {
    Axis axis = {.normal = f3_scale(normal_of(pair, side, face), side ? -1 : 1),
                 .gap = pair->sides[side].gaps[face],
                 .reference = side};
    axis.faces[side] = face;
    return axis;
}

/* Lists the edges that have an end among these vertices. */
static uint32_t list_edges_at(const Polytope *polytope, uint32_t below, PolytopeEdge *near) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < polytope->edge_count; i++) {
        PolytopeEdge edge = polytope->edges[i];
        near[count] = edge;
        count += ((below >> edge.from) | (below >> edge.to)) & 1;
    }
    return count;
}

/* m from a plane that parts them by `gap` within which their nearest points lie. For two that are
 * far apart it is a guess, and a wrong one only gives an axis along which they seem nearer. */
static float slab_for(const Pair *pair, float gap) {
    return greater(-gap, lesser(pair->reach, 2 * greater(gap, 0) + MIN_REACH));
}

/* A bit for each vertex of either side that may be on an edge with a better axis. */
static void find_near_vertices(const Pair *pair, float face_gap, uint32_t near[2]) {
    const Polytope *first = pair->sides[0].polytope;
    const Polytope *second = pair->sides[1].polytope;
    float gap = face_gap;
    near[0] = near[1] = UINT32_MAX;
    if (f3_dot(pair->guess, pair->guess) > 0) {
        brz_vec3 back = f3_scale(pair->guess, -1);
        float top = -lowest_along(first, back);
        float bottom = lowest_along(second, frame_unturn(pair->frame, pair->guess)) +
                       f3_dot(pair->frame->origin, pair->guess);
        gap = greater(gap, bottom - top);
        float slab = slab_for(pair, gap) + MIN_REACH / 4;
        near[0] =
            vertices_below(first->vertices, first->vertex_count, (HullFace){back, -bottom}, slab);
        near[1] = vertices_below(pair->sides[1].moved, second->vertex_count,
                                 (HullFace){pair->guess, top}, slab);
    }
    for (int side = 0; side < 2; side++) {
        const Side *other = &pair->sides[!side];
        near[side] &=
            vertices_below(pair->sides[side].moved, pair->sides[side].polytope->vertex_count,
                           polytope_face(other->polytope, other->best_face), slab_for(pair, gap));
    }
}

/* The second's near edges, in the second's own frame. */
typedef struct EdgeGroup {
    _Alignas(16) VertexGroup along, left, right;
} EdgeGroup;

static void group_edges(const Polytope *polytope, const PolytopeEdge *edges, uint32_t count,
                        EdgeGroup *groups) {
    for (uint32_t i = 0; i < 4 * groups_of(count); i++) {
        PolytopeEdge edge = edges[i < count ? i : count - 1];
        put_lane(&groups[i / 4].along, i % 4,
                 f3_sub(polytope_vertex(polytope, edge.to), polytope_vertex(polytope, edge.from)));
        put_lane(&groups[i / 4].left, i % 4, polytope_face(polytope, edge.left).normal);
        put_lane(&groups[i / 4].right, i % 4, polytope_face(polytope, edge.right).normal);
    }
}

/* A bit for each edge of the group that makes a face of the Minkowski difference with this one. */
static uint32_t crossing_arcs(const EdgeGroup *group, Lanes3 along, Lanes3 left, Lanes3 right) {
    Lanes3 other_along = load_vertices(&group->along);
    Lanes a = lanes3_dot(load_vertices(&group->left), along);
    Lanes b = lanes3_dot(load_vertices(&group->right), along);
    Lanes c = lanes3_dot(left, other_along);
    Lanes d = lanes3_dot(right, other_along);
    Lanes worst = lanes_max(lanes_max(lanes_mul(a, b), lanes_mul(c, d)), lanes_mul(a, d));
    return ~lanes_at_most(lanes_of(0), worst) & 15;
}

typedef struct Crossing {
    PolytopeEdge edges[2];
    brz_vec3 normal;
    float gap;
} Crossing;

static brz_vec3 edge_in(const VertexGroup *vertices, PolytopeEdge edge) {
    return f3_sub(vertex_in(vertices, edge.to), vertex_in(vertices, edge.from));
}

static void try_crossing(const Pair *pair, PolytopeEdge first, PolytopeEdge second,
                         Crossing *best) {
    brz_vec3 a = edge_in(vertices_of(pair, 0), first);
    brz_vec3 b = edge_in(vertices_of(pair, 1), second);
    brz_vec3 normal = f3_cross(a, b);
    float squared = f3_dot(normal, normal);
    if (squared <= 1e-7F * f3_dot(a, a) * f3_dot(b, b)) {
        return;
    }
    brz_vec3 start = vertex_in(vertices_of(pair, 0), first.from);
    bool is_outward = f3_dot(normal, f3_sub(start, pair->sides[0].polytope->centre)) > 0;
    normal = f3_scale(normal, (is_outward ? 1.0F : -1.0F) / sqrtf(squared));
    float gap = f3_dot(normal, f3_sub(vertex_in(vertices_of(pair, 1), second.from), start));
    if (gap > best->gap) {
        *best = (Crossing){{first, second}, normal, gap};
    }
}

static Crossing best_crossing(const Pair *pair, float face_gap) {
    Crossing best = {.gap = -INFINITY};
    PolytopeEdge near[2][MAX_EDGES];
    uint32_t vertices[2];
    find_near_vertices(pair, face_gap, vertices);
    uint32_t first_count = list_edges_at(pair->sides[0].polytope, vertices[0], near[0]);
    uint32_t second_count = list_edges_at(pair->sides[1].polytope, vertices[1], near[1]);
    EdgeGroup groups[MAX_EDGES / 4];
    group_edges(pair->sides[1].polytope, near[1], second_count, groups);
    for (uint32_t i = 0; i < first_count; i++) {
        PolytopeEdge edge = near[0][i];
        Lanes3 along = lanes3_spread(edge_in(pair->sides[0].moved, edge));
        Lanes3 left = lanes3_spread(frame_unturn(pair->frame, normal_of(pair, 0, edge.left)));
        Lanes3 right = lanes3_spread(frame_unturn(pair->frame, normal_of(pair, 0, edge.right)));
        for (uint32_t j = 0; j < second_count; j += 4) {
            for (uint32_t found = crossing_arcs(&groups[j / 4], along, left, right);
                 found && j + lowest_bit(found) < second_count; found &= found - 1) {
                try_crossing(pair, edge, near[1][j + lowest_bit(found)], &best);
            }
        }
    }
    return best;
}

/* Of each edge's two faces, the one that looks most along the axis meets the other's. */
static Axis crossing_axis(const Pair *pair, const Crossing *crossing) {
    Axis axis = {.normal = crossing->normal, .gap = crossing->gap};
    float alignments[2];
    for (int side = 0; side < 2; side++) {
        PolytopeEdge edge = crossing->edges[side];
        brz_vec3 outward = f3_scale(axis.normal, side ? -1 : 1);
        float left = f3_dot(normal_of(pair, side, edge.left), outward);
        float right = f3_dot(normal_of(pair, side, edge.right), outward);
        axis.faces[side] = left > right ? edge.left : edge.right;
        alignments[side] = left > right ? left : right;
    }
    axis.reference = alignments[1] > alignments[0];
    brz_vec3 start = vertex_in(vertices_of(pair, 1), crossing->edges[1].from);
    brz_vec3 along = edge_in(vertices_of(pair, 1), crossing->edges[1]);
    brz_vec3 across = f3_cross(edge_in(vertices_of(pair, 0), crossing->edges[0]), axis.normal);
    float way =
        f3_dot(across, f3_sub(vertex_in(vertices_of(pair, 0), crossing->edges[0].from), start));
    axis.point = f3_add_scaled(start, along, (float)clamp(way / f3_dot(across, along), 0, 1));
    return axis;
}

/* The face that meets the reference face is one of those at the deepest vertex. */
static void find_incident_face(const Pair *pair, Axis *axis) {
    int side = !axis->reference;
    const Polytope *polytope = pair->sides[side].polytope;
    brz_vec3 toward = side ? frame_unturn(pair->frame, f3_scale(axis->normal, -1)) : axis->normal;
    uint32_t deepest = brz_polytope_support(polytope, toward);
    float best = -INFINITY;
    for (uint64_t faces = polytope->faces_at[deepest]; faces; faces &= faces - 1) {
        float alignment = f3_dot(polytope_face(polytope, lowest_bit(faces)).normal, toward);
        axis->faces[side] = alignment > best ? lowest_bit(faces) : axis->faces[side];
        best = alignment > best ? alignment : best;
    }
    axis->point = f3_add_scaled(vertex_in(vertices_of(pair, side), deepest), axis->normal,
                                side ? 0 : axis->gap);
}

static void polygon_of(const Pair *pair, int side, uint32_t face, Polygon *polygon) {
    const Polytope *polytope = pair->sides[side].polytope;
    const uint8_t *corners = polytope->corners + polytope->face_starts[face];
    polygon->count = (uint32_t)(polytope->face_starts[face + 1] - polytope->face_starts[face]);
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->corners[i] = vertex_in(vertices_of(pair, side), corners[i]);
    }
}

static void clip_faces(const Pair *pair, const Axis *axis, Candidates *candidates) {
    int side = axis->reference;
    brz_vec3 outward = f3_scale(axis->normal, side ? -1 : 1);
    brz_vec3 normal = normal_of(pair, side, axis->faces[side]);
    float alignment = f3_dot(normal, outward);
    if (alignment < 0.5F) {
        return; /* two sharp edges, which touch at one point */
    }
    Polygon window;
    Polygon polygon;
    polygon_of(pair, side, axis->faces[side], &window);
    polygon_of(pair, !side, axis->faces[!side], &polygon);
    brz_clip_to_window(&polygon, &window, outward);
    normal = f3_scale(normal, 1 / alignment);
    for (uint32_t i = 0; i < polygon.count; i++) {
        float distance = f3_dot(normal, f3_sub(polygon.corners[i], window.corners[0]));
        distance = distance > axis->gap ? distance : axis->gap;
        candidates->points[candidates->count] =
            f3_add_scaled(polygon.corners[i], axis->normal, side ? distance : 0);
        candidates->distances[candidates->count] = distance;
        candidates->count += distance <= pair->reach;
    }
}

/* The face that the second only grazes, now and after its travel, if there is one. */
static bool find_grazed_face(const Pair *pair, brz_vec3 travel, float depth, Axis *axis) {
    float best = -depth;
    bool is_found = false;
    for (int side = 0; side < 2; side++) {
        for (uint32_t face = 0; face < pair->sides[side].polytope->face_count; face++) {
            if (pair->sides[side].gaps[face] > -depth) {
                Axis trial = face_axis(pair, side, face);
                float ahead = trial.gap + f3_dot(trial.normal, travel);
                is_found |= ahead > best;
                *axis = ahead > best ? trial : *axis;
                best = ahead > best ? ahead : best;
            }
        }
    }
    return is_found;
}

/* False if the axis is a face's. */
static bool find_axis(Pair *pair, Axis *axis) {
    Side *sides = pair->sides;
    float preference = FACE_PREFERENCE * lesser(pair->reach, MAX_REACH);
    move_vertices(&sides[1], pair->frame);
    float first_gap = measure_faces(&sides[0], &sides[1]);
    *axis = face_axis(pair, 0, sides[0].best_face);
    if (!(first_gap <= pair->reach)) {
        return false;
    }
    Frame inverse = inverse_of(pair->frame);
    move_vertices(&sides[0], &inverse);
    if (measure_faces(&sides[1], &sides[0]) > first_gap + preference / 4) {
        *axis = face_axis(pair, 1, sides[1].best_face);
    }
    if (axis->gap > pair->reach) {
        return false;
    }
    Crossing crossing = best_crossing(pair, axis->gap);
    if (crossing.gap > axis->gap + preference) {
        /* Rounding can pair edges whose faces are all but one plane, so the gap is checked. */
        crossing.gap = brz_separation_along(sides[0].polytope, sides[1].polytope, pair->frame,
                                            crossing.normal);
    }
    if (crossing.gap > axis->gap + preference) {
        *axis = crossing_axis(pair, &crossing);
        return true;
    }
    return false;
}

void brz_collide_polytopes(const Polytope *first, const Polytope *second, const Frame *frame,
                           const Nearness *nearness, Patch *patch) {
    Pair pair;
    pair.sides[0].polytope = first;
    pair.sides[1].polytope = second;
    pair.frame = frame;
    pair.reach = nearness->reach;
    pair.guess = nearness->axis;
    Axis axis;
    bool is_crossing = find_axis(&pair, &axis);
    Candidates candidates;
    candidates.count = 0;
    float radius = first->radius < second->radius ? first->radius : second->radius;
    if (axis.gap <= pair.reach) {
        float depth = grazing_depth(pair.reach, radius);
        bool grazes = axis.gap + f3_dot(axis.normal, nearness->travel) < -depth &&
                      find_grazed_face(&pair, nearness->travel, depth, &axis);
        if (grazes || !is_crossing) {
            find_incident_face(&pair, &axis);
        }
        clip_faces(&pair, &axis, &candidates);
        /* The deepest point can lie a hair outside the window, or there was no window. */
        bool is_needed = !grazes && (is_crossing ? axis.gap < depth : axis.gap < -depth);
        for (uint32_t i = 0; i < candidates.count && is_needed; i++) {
            is_needed = candidates.distances[i] > axis.gap + depth;
        }
        if (is_needed && candidates.count < MAX_CANDIDATES) {
            candidates.points[candidates.count] = axis.point;
            candidates.distances[candidates.count++] = axis.gap;
        }
    }
    patch->normal = axis.normal;
    patch->separation = axis.gap;
    brz_choose_points(&candidates, 0.1F * radius, patch);
}
