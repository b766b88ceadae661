/* The first chunks of a mesh. Each shell is split until every cell is close to its own hull, and
 * has few enough faces to be cut quickly. A part of such a cell is at least as close to its hull,
 * so no later cut has to think about colliders again. */
#include "fracture/carve/cells.h"

#include "fracture/patterns/pattern.h"
#include "geometry/solid.h"

enum { MOST_FACES = 200 };
/* No hull ever fits a shell that passes through itself, so the points have a limit too. */
enum { POINTS_FOR_ANY = 200000, POINTS_PER_TRIANGLE = 16 };
/* How far a hull may be from the surface: a share of the mesh's size, and at most so many metres.
 * The last, a share again, keeps a landscape from being divided without end. */
#define TOLERANCE 0.004
#define TOLERANCE_LIMIT 0.02
#define LEAST_TOLERANCE 0.0005
/* A hollow is cut along its face if flat faces there have this share of the cell's surface. */
#define FLAT_SHARE 0.03

typedef struct Decomposer {
    Cells cells;
    const Solid *solid;
    Carving *carving;
    bool is_mirrored;
    double tolerance;
} Decomposer;

static void choose_materials(Cells *cells, const Mesh *surface, const uint32_t *shells) {
    double *best = SCRATCH_ZEROED(cells->arena, double, cells->cells.count);
    double *areas = SCRATCH_ZEROED(cells->arena, double, cells->cells.count);
    for (uint32_t r = 0; r < surface->range_count; r++) {
        brz_mesh_range range = surface->ranges[r];
        uint32_t first = range.first_index / 3, end = first + range.index_count / 3;
        for (uint32_t t = first; t < end; t++) {
            uint32_t shell = shells[t];
            areas[shell] += v3_length(indexed_normal(surface->positions, surface->indices + 3 * t));
            if (areas[shell] > best[shell]) {
                best[shell] = areas[shell];
                cell_at(cells, shell)->material = range.material;
            }
        }
        for (uint32_t t = first; t < end; t++) {
            areas[shells[t]] = 0;
        }
    }
}

/* One cell for each shell. */
static void load_solid(Decomposer *job) {
    Cells *cells = &job->cells;
    const Solid *solid = job->solid;
    const Mesh *surface = job->carving->surface;
    for (uint32_t shell = 0; shell < solid->part_count; shell++) {
        Cell cell = {.piece = NO_INDEX, .shell = shell, .is_loaded = true, .is_reshaped = true};
        SCRATCH_PUSH(cells->arena, &cells->cells, cell);
    }
    SCRATCH_RESERVE(cells->arena, &cells->points, solid->point_count + solid->point_count / 2);
    for (uint32_t i = 0; i < solid->point_count; i++) {
        brz_add_cell_point(cells, v3(0, 0, 0), cells->ids_taken++);
    }
    SCRATCH_RESERVE(cells->arena, &cells->polygons, 2 * solid->triangle_count);
    uint32_t *corners = SCRATCH(cells->arena, uint32_t, 3 * (size_t)solid->triangle_count);
    for (uint32_t t = 0; t < solid->triangle_count; t++, corners += 3) {
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = solid->triangles[3 * t + (job->is_mirrored ? (3 - k) % 3 : k)];
            cells->points.items[corners[k]].position =
                v3_widen(surface->positions[surface->indices[3 * t + k]]);
        }
        brz_add_polygon(
            cells,
            (Polygon){corners, 3, t, {solid->triangle_parts[t], NO_INDEX}, {0, 0, 0}, false, 0});
    }
    choose_materials(cells, surface, solid->triangle_parts);
}

/* A little off the middle, where a model is likely to have faces of its own. */
static Plane halving_plane(Box bounds) {
    Vec3 extent = box_extent(bounds);
    int axis = longest_axis(extent);
    return (Plane){v3_axis(axis), v3_at(bounds.low, axis) + 0.4871 * v3_at(extent, axis)};
}

static Plane plane_of_polygon(const Cells *cells, const Polygon *polygon, Vec3 *centre,
                              double *area) {
    *centre = v3(0, 0, 0);
    for (uint32_t k = 0; k < polygon->count; k++) {
        *centre = v3_add_scaled(*centre, corner_of(cells, polygon, k), 1.0 / polygon->count);
    }
    Vec3 normal = area_of_polygon(cells, polygon);
    *area = v3_length(normal);
    normal = v3_normalize(normal);
    return (Plane){normal, v3_dot(normal, *centre)};
}

/* From a point of the surface, straight out to the hull. */
static double depth_in_hull(const Hull *hull, Vec3 point, Vec3 normal) {
    double depth = INFINITY;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        Vec3 outward = v3_widen(hull->faces[f].normal);
        double rise = v3_dot(outward, normal);
        double below = hull->faces[f].offset - v3_dot(outward, point);
        /* A face that the way out only grazes says little. */
        if (rise > 0.05 && below < depth * rise) {
            depth = below / rise;
        }
    }
    return depth;
}

/* The plane of the outer face with the most empty space before it. False if none has too much. */
static bool find_hollow(const Decomposer *job, uint32_t cell, const Hull *hull, Plane *hollow) {
    const Cells *cells = &job->cells;
    double most = 0, least_area = job->tolerance * job->tolerance / 100;
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        const Polygon *polygon = polygon_of(cells, cell, i);
        if (polygon->triangle == NO_INDEX) {
            continue;
        }
        Vec3 centre;
        double area;
        Plane plane = plane_of_polygon(cells, polygon, &centre, &area);
        double depth = area > least_area ? depth_in_hull(hull, centre, plane.normal) : 0;
        if (depth > job->tolerance && depth * area > most) {
            most = depth * area;
            *hollow = plane;
        }
    }
    return most > 0;
}

static bool is_flat_in(const Cells *cells, uint32_t cell, Plane plane) {
    double flat = 0, all = 0;
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        Vec3 centre;
        double area;
        Plane own = plane_of_polygon(cells, polygon_of(cells, cell, i), &centre, &area);
        bool is_in = v3_dot(own.normal, plane.normal) > 0.9999 &&
                     fabs(plane_distance(plane, centre)) < 4 * cells->clearance;
        flat += is_in ? area : 0;
        all += area;
    }
    return flat > FLAT_SHARE * all;
}

/* A hull has few corners, so a round cell stands out of it. */
static bool bulges(const Decomposer *job, const Hull *hull) {
    const Cells *cells = &job->cells;
    for (uint32_t i = 0; cells->listed.count > HULL_MAX_VERTICES && i < cells->listed.count; i++) {
        Vec3 point = cells->points.items[cells->listed.items[i]].position;
        for (uint32_t f = 0; f < hull->face_count; f++) {
            HullFace face = hull->faces[f];
            if (v3_dot(v3_widen(face.normal), point) - face.offset > job->tolerance) {
                return true;
            }
        }
    }
    return false;
}

static bool splits(Cells *cells, uint32_t cell, Plane plane) {
    Halves halves = brz_split_cell(cells, cell, plane, 0);
    return halves.back != NO_INDEX && halves.front != NO_INDEX;
}

static uint32_t count_outer_faces(const Cells *cells, uint32_t cell) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        count += polygon_of(cells, cell, i)->triangle != NO_INDEX;
    }
    return count;
}

/* False if it is good as it is. */
static bool divide(Decomposer *job, uint32_t cell) {
    Cells *cells = &job->cells;
    bool is_large = count_outer_faces(cells, cell) > MOST_FACES;
    if (!is_large) {
        brz_part_cell(cells, cell);
    }
    brz_list_cell_points(cells, cell);
    Box bounds = brz_bounds_of_listed(cells);
    if (is_large && splits(cells, cell, halving_plane(bounds))) {
        return true;
    }
    if (diagonal_of(bounds) < 4 * job->tolerance ||
        cells->points.count >
            POINTS_FOR_ANY + POINTS_PER_TRIANGLE * (uint64_t)job->solid->triangle_count) {
        return false;
    }
    ArenaMark mark = arena_mark(cells->arena);
    Hull hull = brz_hull_of_listed(cells, v3(0, 0, 0));
    Plane hollow = {{0, 0, 0}, 0};
    bool is_hollow = find_hollow(job, cell, &hull, &hollow);
    bool fits = !is_hollow && !bulges(job, &hull);
    brz_arena_rewind(cells->arena, mark);
    if (fits) {
        return false;
    }
    if (is_hollow && is_flat_in(cells, cell, hollow)) {
        hollow.offset += 4 * cells->clearance;
        if (splits(cells, cell, hollow)) {
            return true;
        }
    }
    return splits(cells, cell, halving_plane(bounds));
}

static void find_grains(Arena *arena, const Carving *carving) {
    MassProperties *shells = SCRATCH_ZEROED(arena, MassProperties, carving->shell_count);
    brz_vec3 *grains = SCRATCH(arena, brz_vec3, carving->shell_count);
    Chunk *const *chunks = carving->chunks.items;
    for (uint32_t i = 0; i < carving->chunks.count; i++) {
        MassProperties *mass = &shells[chunks[i]->shell];
        *mass = mass->mass > 0 ? brz_mass_add(mass, &chunks[i]->mass) : chunks[i]->mass;
    }
    for (uint32_t shell = 0; shell < carving->shell_count; shell++) {
        grains[shell] = v3_narrow(brz_extreme_axis(&shells[shell], true));
    }
    for (uint32_t i = 0; i < carving->chunks.count; i++) {
        chunks[i]->grain = grains[chunks[i]->shell];
    }
}

static brz_status decompose(Arena *arena, void *data) {
    Decomposer *job = data;
    Carving *carving = job->carving;
    Cells *cells = &job->cells;
    *cells = brz_start_cells(arena, carving);
    load_solid(job);
    for (uint32_t cell = 0; cell < cells->cells.count; cell++) {
        while (divide(job, cell)) {
        }
        cell_at(cells, cell)->slot = cell;
    }
    if (!ARRAY_RESERVE(arena->context, &carving->chunks, cells->cells.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t cell = 0; cell < cells->cells.count; cell++) {
        ARRAY_APPEND(&carving->chunks, NULL);
        TRY(brz_store_cell(cells, cell, &carving->chunks.items[cell]));
    }
    find_grains(arena, carving);
    carving->ids_taken = cells->ids_taken;
    return brz_gather_batches(arena->context, carving);
}

static brz_status join_shells(Arena *arena, void *data) {
    Carving *carving = data;
    TRY(brz_refresh_batches(arena->context, carving,
                            &(CutLook){.outer_material = BRZ_MATERIAL_KEEP}, true));
    return carving->shell_count > 1 ? brz_bridge_shells(arena, carving) : BRZ_OK;
}

brz_status brz_decompose_mesh(Context *context, Mesh *mesh, Vec3 scale, Carving *carving) {
    Solid *solid;
    TRY(brz_make_solid(context, mesh, &solid));
    Mesh *surface = solid->repaired ? solid->repaired : mesh;
    *carving = (Carving){.shell_count = solid->part_count, .fill = 1};
    if (scale.x == 1 && scale.y == 1 && scale.z == 1) {
        carving->surface = retain_mesh(surface);
    } else {
        TRY(brz_transform_mesh(context, surface, pose_identity(), scale, &carving->surface));
    }
    double size = carving->size = diagonal_of(carving->surface->bounds);
    Decomposer job = {.solid = solid,
                      .carving = carving,
                      .is_mirrored = scale.x * scale.y * scale.z < 0,
                      .tolerance =
                          clamp(TOLERANCE_LIMIT, LEAST_TOLERANCE * size, TOLERANCE * size)};
    brz_status status = brz_arena_run(&context->scratch, decompose, &job);
    status = status == BRZ_OK ? brz_arena_run(&context->scratch, join_shells, carving) : status;
    if (status != BRZ_OK) {
        brz_free_carving(context, carving);
        return status;
    }
    if (solid->group_count < solid->part_count) {
        double volume = solid->mass.mass * fabs(scale.x * scale.y * scale.z);
        carving->fill = smaller(volume / brz_mass_of_carving(carving).mass, 1);
    }
    return BRZ_OK;
}
