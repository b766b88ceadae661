/* A small convex surface is its own hull. Any other gets the hull of its outermost points, and
 * while the hulls hold too much empty space, the worst is cut in two: by whichever of a few planes
 * (one across its hollow, and its most concave faces) leaves the least volume in the hulls of the
 * halves. A round piece, which stands far out of any one hull, is cut too. */
#include "fracture/collider.h"

#include "fracture/collider_chunk.h"
#include "fracture/fracture.h"
#include "geometry/hull.h"

/* How hard to try. */
typedef struct Effort {
    uint32_t max_hulls;
    double excess;     /* the empty space allowed, as a share of the volume, */
    double shallow;    /* and as a share of the diameter cubed: a thin shard may curve a little */
    double hull_price; /* the share of the first hull that each further one has to empty */
    uint32_t gauge_points; /* of the hull by which empty space is measured */
    uint32_t trial_points; /* the same, while cuts are compared */
    uint32_t face_planes;  /* tried for each cut */
    uint32_t samples;      /* triangles looked at to choose a cut */
    bool tries_axes;
    bool follows_curves;
} Effort;

static const Effort piece_effort = {.max_hulls = 6,
                                    .excess = 0.25,
                                    .shallow = 0.005,
                                    .hull_price = 0.04,
                                    .gauge_points = HULL_MAX_VERTICES,
                                    .trial_points = HULL_MAX_VERTICES,
                                    .face_planes = 1,
                                    .samples = 128,
                                    .follows_curves = true};
static const Effort coarse_effort = {.max_hulls = 4,
                                     .excess = 0.25,
                                     .shallow = 0.005,
                                     .hull_price = 0.04,
                                     .gauge_points = HULL_MAX_VERTICES / 2,
                                     .trial_points = HULL_MAX_VERTICES / 2,
                                     .face_planes = 1,
                                     .samples = 64};
static const Effort mesh_effort = {.max_hulls = 32,
                                   .excess = 0.05,
                                   .hull_price = 0.006,
                                   .gauge_points = 128,
                                   .trial_points = 48,
                                   .face_planes = 3,
                                   .samples = 384,
                                   .tries_axes = true};

enum { MAX_PLANES = 8 };
/* Splitting ends after this many cuts in a row that were not worth their hulls. A cup needs a few
 * before any pays. */
enum { PATIENCE = 6 };
/* Shares of the diameter: a cut clears the face that it follows by the first, and a face is concave
 * if the hull rises above it by the second. */
#define CLEARANCE 1e-4
#define CONCAVE 1e-2
/* The cut across the hollow may gain nothing until its halves are cut again, so another has to
 * beat it by this share of the empty space. */
#define HEAD_START 0.15
/* The share of its diameter by which a piece may stand out of its hulls, and so be drawn inside
 * the ground. It is halved this many times at most to meet that. */
#define BULGE 0.025
enum { HALVINGS = 2 };

static bool is_own_hull(Arena *arena, const ClosedSurface *surface, Hull *hull) {
    uint32_t count = surface->point_count;
    uint32_t edges = 3 * surface->triangle_count;
    if (count > HULL_MESH_MAX_POINTS || surface->triangle_count + 4 != 2 * count) {
        return false;
    }
    const uint32_t *corners = surface->triangles;
    uint16_t between[HULL_MESH_MAX_POINTS * HULL_MESH_MAX_POINTS];
    memset(between, 0xff, count * count * sizeof *between);
    for (uint32_t edge = 0; edge < edges; edge++) {
        between[corners[edge] * count + corners[edge_after(edge)]] = (uint16_t)edge;
    }
    uint32_t twins[3 * HULL_MESH_MAX_TRIANGLES];
    for (uint32_t edge = 0; edge < edges; edge++) {
        uint32_t from = corners[edge];
        uint32_t to = corners[edge_after(edge)];
        twins[edge] = between[to * count + from];
        if (twins[edge] == UINT16_MAX || between[from * count + to] != edge || from == to) {
            return false;
        }
    }
    HullMesh hull_mesh = {surface->points, corners, twins, count, surface->triangle_count};
    return brz_merge_hull_faces(arena, &hull_mesh, hull);
}

typedef struct Splitter {
    Arena *arena;
    const ClosedSurface *surface;
    const Effort *effort;
    double size, clearance;
} Splitter;

typedef struct Candidates {
    Plane planes[MAX_PLANES];
    uint32_t count;
} Candidates;

static uint32_t sample_step(const Splitter *splitter, const HullChunk *chunk) {
    return 3 * (chunk->corners.count / 3 / splitter->effort->samples + 1);
}

static bool is_listed(const Splitter *splitter, const Candidates *list, Plane plane, Vec3 point) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (v3_dot(list->planes[i].normal, plane.normal) > 0.95 &&
            fabs(plane_distance(list->planes[i], point)) < 0.1 * splitter->size) {
            return true;
        }
    }
    return false;
}

/* A triangle with part of the hull in front of it. */
typedef struct Hollow {
    Vec3 centre, normal;
    double weight; /* its area, times how far the hull rises above it */
} Hollow;

typedef ARRAY(Hollow) Hollows;

static Hollows find_hollows(const Splitter *splitter, const HullChunk *chunk) {
    Hollows hollows = {0};
    SCRATCH_RESERVE(splitter->arena, &hollows, splitter->effort->samples);
    for (uint32_t i = 0; i < chunk->corners.count; i += sample_step(splitter, chunk)) {
        Triangle face = triangle_from(chunk->points.items, &chunk->corners.items[i], v3(0, 0, 0));
        Vec3 normal = area_normal(face.corners[0], face.corners[1], face.corners[2]);
        Vec3 centre =
            v3_lerp(v3_lerp(face.corners[0], face.corners[1], 0.5), face.corners[2], 1.0 / 3);
        double top = -INFINITY;
        for (uint32_t k = 0; k < chunk->hull.vertex_count; k++) {
            top = larger(top, v3_dot(normal, v3_widen(chunk->hull.vertices[k])));
        }
        double weight = top - v3_dot(normal, centre);
        if (weight > CONCAVE * splitter->size * v3_length(normal)) {
            SCRATCH_PUSH(splitter->arena, &hollows, (Hollow){centre, v3_normalize(normal), weight});
        }
    }
    return hollows;
}

/* Through the middle of the hollows, across the direction along which their normals turn toward
 * each other most: the lowest eigenvector of the covariance of position and normal. */
static Plane plane_across(const Hollows *hollows) {
    MassProperties spread = {0};
    for (uint32_t i = 0; i < hollows->count; i++) {
        const Hollow *hollow = &hollows->items[i];
        spread.mass += hollow->weight;
        spread.centre = v3_lerp(spread.centre, hollow->centre, hollow->weight / spread.mass);
    }
    for (uint32_t i = 0; i < hollows->count; i++) {
        const Hollow *hollow = &hollows->items[i];
        Vec3 offset = v3_scale(v3_sub(hollow->centre, spread.centre), hollow->weight);
        for (int k = 0; k < 3; k++) {
            Vec3 *row = &spread.inertia.rows[k];
            *row = v3_add_scaled(*row, offset, v3_at(hollow->normal, k));
            *row = v3_add_scaled(*row, hollow->normal, v3_at(offset, k));
        }
    }
    Vec3 values;
    Pose frame = brz_mass_principal_frame(&spread, &values);
    int lowest = values.x <= smaller(values.y, values.z) ? 0 : values.y <= values.z ? 1 : 2;
    Vec3 normal = quat_rotate(frame.rotation, v3_axis(lowest));
    return (Plane){normal, v3_dot(normal, spread.centre)};
}

/* Adds the plane of the weightiest hollow that is not listed yet. */
static void add_face_plane(const Splitter *splitter, const Hollows *hollows, Candidates *list) {
    double best = 0;
    for (uint32_t i = 0; i < hollows->count; i++) {
        Hollow hollow = hollows->items[i];
        Plane plane = {hollow.normal, v3_dot(hollow.normal, hollow.centre) + splitter->clearance};
        if (hollow.weight > best && !is_listed(splitter, list, plane, hollow.centre)) {
            list->planes[list->count] = plane;
            best = hollow.weight;
        }
    }
    list->count += best > 0;
}

/* The plane across the hollow is the last. */
static Candidates list_candidates(const Splitter *splitter, const HullChunk *chunk) {
    Candidates list = {.count = 0};
    ArenaMark mark = arena_mark(splitter->arena);
    Hollows hollows = find_hollows(splitter, chunk);
    for (uint32_t i = 0; i < splitter->effort->face_planes; i++) {
        add_face_plane(splitter, &hollows, &list);
    }
    Vec3 centre = box_centre(bounds_of_points(chunk->hull.vertices, chunk->hull.vertex_count));
    for (int axis = 0; axis < 3 && splitter->effort->tries_axes; axis++) {
        list.planes[list.count++] =
            (Plane){v3_axis(axis), v3_at(centre, axis) + splitter->clearance};
    }
    if (hollows.count > 0) {
        list.planes[list.count++] = plane_across(&hollows);
    }
    brz_arena_rewind(splitter->arena, mark);
    return list;
}

static double quickhull_volume(Arena *arena, const brz_vec3 *points, uint32_t count,
                               uint32_t max_points) {
    HullMesh hull_mesh;
    if (!brz_quickhull(arena, points, count, max_points, &hull_mesh)) {
        return 0;
    }
    return brz_mass_of_triangles(hull_mesh.points, hull_mesh.triangles, hull_mesh.triangle_count)
        .mass;
}

/* Gives the chunk its hull, and returns that hull's volume. Simplifying a round one takes off
 * enough to hide a hollow, so if the effort allows a finer one is measured, and then simplified. */
static double wrap_chunk(Arena *arena, const Effort *effort, HullChunk *chunk) {
    HullMesh fine;
    if (effort->gauge_points > HULL_MAX_VERTICES && chunk->points.count > HULL_MAX_VERTICES &&
        brz_quickhull(arena, chunk->points.items, chunk->points.count, effort->gauge_points,
                      &fine)) {
        chunk->hull = brz_hull_of_points(arena, fine.points, fine.point_count);
        return brz_mass_of_triangles(fine.points, fine.triangles, fine.triangle_count).mass;
    }
    uint32_t most = (uint32_t)smaller(effort->gauge_points, HULL_MAX_VERTICES);
    chunk->hull = brz_hull_of_fewer(arena, chunk->points.items, chunk->points.count, most);
    return brz_mass_of_hull(&chunk->hull).mass;
}

/* The volume of the halves' hulls, judged from a sample of the triangles. */
static double cost_of_cut(const Splitter *splitter, const HullChunk *chunk, Plane plane) {
    Arena *arena = splitter->arena;
    ArenaMark mark = arena_mark(arena);
    size_t room = 3 * (size_t)splitter->effort->samples + HULL_MAX_VERTICES;
    brz_vec3 *sides[2] = {SCRATCH(arena, brz_vec3, room), SCRATCH(arena, brz_vec3, room)};
    uint32_t counts[2] = {0, 0};
    for (uint32_t i = 0; i < chunk->hull.vertex_count; i++) {
        int side = plane_distance(plane, v3_widen(chunk->hull.vertices[i])) < 0;
        sides[side][counts[side]++] = chunk->hull.vertices[i];
    }
    bool *seen = SCRATCH_ZEROED(arena, bool, chunk->points.count);
    for (uint32_t i = 0; i < chunk->corners.count; i += sample_step(splitter, chunk)) {
        for (uint32_t edge = i; edge < i + 3; edge++) {
            uint32_t point = chunk->corners.items[edge];
            Vec3 a = v3_widen(chunk->points.items[point]);
            Vec3 b = v3_widen(chunk->points.items[chunk->corners.items[edge_after(edge)]]);
            double from = plane_distance(plane, a);
            double to = plane_distance(plane, b);
            if (!seen[point]) {
                sides[from < 0][counts[from < 0]++] = chunk->points.items[point];
                seen[point] = true;
            }
            if (from < 0 && to >= 0) {
                sides[0][counts[0]++] = sides[1][counts[1]++] =
                    v3_narrow(v3_lerp(a, b, from / (from - to)));
            }
        }
    }
    double ahead = quickhull_volume(arena, sides[0], counts[0], splitter->effort->trial_points);
    double behind = quickhull_volume(arena, sides[1], counts[1], splitter->effort->trial_points);
    brz_arena_rewind(arena, mark);
    return ahead > 0 && behind > 0 ? ahead + behind : INFINITY;
}

/* False if all of the chunk is on one side. */
static bool cut_chunk(const Splitter *splitter, const HullChunk *chunk, Plane plane,
                      HullChunk halves[2]) {
    for (int side = 0; side < 2; side++) {
        HullChunk *half = &halves[side];
        *half = brz_clip_hull_chunk(splitter->arena, splitter->surface, chunk, plane);
        if (half->points.count == 0) {
            return false;
        }
        half->excess = larger(0, wrap_chunk(splitter->arena, splitter->effort, half) -
                                     brz_hull_chunk_volume(half));
        plane = (Plane){v3_scale(plane.normal, -1), -plane.offset};
    }
    return true;
}

/* Cuts `chunk` in two, of which `other` gets one. False if no plane will do. */
static bool split_chunk(const Splitter *splitter, HullChunk *chunk, HullChunk *other) {
    Candidates list = list_candidates(splitter, chunk);
    double least = INFINITY;
    Plane plane = {{0, 0, 0}, 0};
    for (uint32_t i = 0; i < list.count; i++) {
        double cost = cost_of_cut(splitter, chunk, list.planes[i]);
        cost -= i + 1 == list.count ? HEAD_START * chunk->excess : 0;
        plane = cost < least ? list.planes[i] : plane;
        least = smaller(cost, least);
    }
    HullChunk halves[2];
    if (!cut_chunk(splitter, chunk, plane, halves)) {
        return false;
    }
    *chunk = halves[0];
    *other = halves[1];
    return true;
}

/* Of the stages that splitting goes through, keeps the one that is best for its number of hulls. */
static HullList split_until_fitting(const Splitter *splitter, HullChunk whole, double allowed) {
    uint32_t most = splitter->effort->max_hulls;
    HullChunk *chunks = SCRATCH(splitter->arena, HullChunk, most);
    HullList best = {SCRATCH(splitter->arena, Hull, most), 0};
    double price = splitter->effort->hull_price * (whole.excess + splitter->surface->volume);
    double least = INFINITY;
    double stuck = 0; /* the empty space in chunks that cannot be cut */
    chunks[0] = whole;
    for (uint32_t count = 1;;) {
        uint32_t worst = 0;
        double excess = 0;
        for (uint32_t i = 0; i < count; i++) {
            excess += chunks[i].excess;
            worst = chunks[i].excess > chunks[worst].excess ? i : worst;
        }
        if (excess + stuck + price * count < least) {
            least = excess + stuck + price * count;
            for (best.count = 0; best.count < count; best.count++) {
                best.hulls[best.count] = chunks[best.count].hull;
            }
        }
        if (excess <= allowed || count == most || count == best.count + PATIENCE ||
            stuck + price * (count + 1) >= least) {
            return best;
        }
        if (split_chunk(splitter, &chunks[worst], &chunks[count])) {
            count++;
        } else {
            stuck += chunks[worst].excess;
            chunks[worst].excess = 0;
        }
    }
}

typedef struct Chord {
    Vec3 from, to;
} Chord;

static Chord longest_chord(const Hull *hull) {
    Chord longest = {{0, 0, 0}, {0, 0, 0}};
    double squared = 0;
    for (uint32_t a = 1; a < hull->vertex_count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            Vec3 span = v3_sub(v3_widen(hull->vertices[a]), v3_widen(hull->vertices[b]));
            if (v3_dot(span, span) > squared) {
                squared = v3_dot(span, span);
                longest = (Chord){v3_widen(hull->vertices[a]), v3_widen(hull->vertices[b])};
            }
        }
    }
    return longest;
}

static bool bulges(const Splitter *splitter, const HullChunk *chunk) {
    const Hull *hull = &chunk->hull;
    float allowed = (float)(BULGE * splitter->size);
    for (uint32_t f = 0; chunk->points.count > HULL_MAX_VERTICES && f < hull->face_count; f++) {
        brz_vec3 n = hull->faces[f].normal;
        float limit = hull->faces[f].offset + allowed;
        int outside = 0;
        for (uint32_t i = 0; i < chunk->points.count; i++) {
            brz_vec3 p = chunk->points.items[i];
            outside |= n.x * p.x + n.y * p.y + n.z * p.z > limit;
        }
        if (outside) {
            return true;
        }
    }
    return false;
}

/* Adds the chunk's hull, or those of its halves. The list has room for 2 ^ halvings more. */
static void follow_curve(const Splitter *splitter, const HullChunk *chunk, uint32_t halvings,
                         HullList *list) {
    if (halvings > 0 && bulges(splitter, chunk)) {
        Chord chord = longest_chord(&chunk->hull);
        Vec3 normal = v3_normalize(v3_sub(chord.to, chord.from));
        double middle = v3_dot(normal, v3_lerp(chord.from, chord.to, 0.5));
        HullChunk halves[2];
        if (cut_chunk(splitter, chunk, (Plane){normal, middle + splitter->clearance}, halves)) {
            follow_curve(splitter, &halves[0], halvings - 1, list);
            follow_curve(splitter, &halves[1], halvings - 1, list);
            return;
        }
    }
    list->hulls[list->count++] = chunk->hull;
}

static HullList fit_hulls(Arena *arena, const ClosedSurface *surface, const Effort *effort) {
    HullList one = {SCRATCH(arena, Hull, 1), 1};
    if (is_own_hull(arena, surface, one.hulls)) {
        return one;
    }
    /* The chunks only read these arrays. */
    HullChunk whole = {.points = {(brz_vec3 *)surface->points, surface->point_count, 0},
                       .corners = {(uint32_t *)surface->triangles, 3 * surface->triangle_count, 0}};
    whole.excess = wrap_chunk(arena, effort, &whole) - surface->volume;
    Box bounds = bounds_of_points(whole.hull.vertices, whole.hull.vertex_count);
    Chord chord = longest_chord(&whole.hull);
    double size = v3_distance(chord.from, chord.to);
    double allowed =
        effort->excess * larger(surface->volume, 0) + effort->shallow * size * size * size;
    Splitter splitter = {arena, surface, effort, size,
                         CLEARANCE * size + 2 * float_spacing_in(bounds)};
    if (whole.excess > allowed) {
        return split_until_fitting(&splitter, whole, allowed);
    }
    /* A cell with a few corners too many is not round, and stays one hull. */
    bool is_round = effort->follows_curves && surface->point_count > 2 * HULL_MAX_VERTICES;
    uint32_t halvings = is_round ? HALVINGS : 0;
    HullList list = {SCRATCH(arena, Hull, 1U << halvings), 0};
    follow_curve(&splitter, &whole, halvings, &list);
    return list;
}

HullList brz_fit_piece_hulls(Arena *arena, const ClosedSurface *surface, bool is_coarse) {
    return fit_hulls(arena, surface, is_coarse ? &coarse_effort : &piece_effort);
}

typedef struct FitJob {
    Solid *solid;
    const Effort *effort;
} FitJob;

static brz_status run_fit(Arena *arena, void *data) {
    const FitJob *job = data;
    Solid *solid = job->solid;
    ClosedSurface surface = {solid->points,         solid->triangles, solid->point_count,
                             solid->triangle_count, solid->mass.mass, solid};
    HullList list = fit_hulls(arena, &surface, job->effort);
    return brz_collider_from_hulls(arena->context, list.hulls, list.count, &solid->collider);
}

brz_status brz_fit_collider(Context *context, Mesh *mesh, Collider **collider) {
    FitJob job = {.effort = mesh->is_piece ? &piece_effort : &mesh_effort};
    TRY(brz_make_solid(context, mesh, &job.solid));
    if (!job.solid->collider) {
        TRY(brz_arena_run(&context->scratch, run_fit, &job));
    }
    *collider = job.solid->collider;
    return BRZ_OK;
}
