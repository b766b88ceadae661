/* Gives each part of a solid its cavity, as a shell that faces inward. */
#include "geometry/hollow.h"

#include "base/sets.h"
#include "base/sort.h"
#include "geometry/draft.h"
#include "geometry/hollow/cavity.h"
#include "geometry/solid_parts.h"

/* In the spacing of the mesh's floats. A thinner wall could not be cut. */
#define THINNEST 64

/* A part, or one connected pocket of its cavity. */
typedef struct Shell {
    Box bounds;
    double volume;
    uint32_t part;
    Cavity cavity; /* of a pocket */
} Shell;

typedef ARRAY(Shell) Shells; /* the parts, and then the pockets */

typedef struct Hollowing {
    const Solid *solid;
    double thickness;
    uint32_t inner_material;
    Mesh **hollow;
} Hollowing;

/* `numbers` has NO_INDEX for the part's points. */
static Walls walls_of(Arena *arena, const Hollowing *hollowing, IndexList part, uint32_t *numbers) {
    const Solid *solid = hollowing->solid;
    Walls walls = {.arena = arena, .triangle_count = part.count, .thickness = hollowing->thickness};
    walls.points = SCRATCH(arena, brz_vec3, 3 * (size_t)part.count);
    walls.triangles = SCRATCH(arena, uint32_t, 3 * (size_t)part.count);
    for (uint32_t corner = 0; corner < 3 * part.count; corner++) {
        uint32_t point = solid->triangles[3 * part.items[corner / 3] + corner % 3];
        if (numbers[point] == NO_INDEX) {
            numbers[point] = walls.point_count;
            walls.points[walls.point_count++] = solid->points[point];
        }
        walls.triangles[corner] = numbers[point];
    }
    walls.bounds = bounds_of_points(walls.points, walls.point_count);
    return walls;
}

static Shell measure_shell(const brz_vec3 *points, const uint32_t *triangles, uint32_t count,
                           uint32_t part) {
    Box bounds = box_empty();
    for (uint32_t t = 0; t < count; t++) {
        bounds = box_union(bounds, bounds_of_triangle(points, &triangles[3 * t]));
    }
    return (Shell){bounds, brz_mass_of_triangles(points, triangles, count).mass, .part = part};
}

static Cavity find_cavity(Walls *walls) {
    Vec3 extent = box_extent(walls->bounds);
    if (smaller(extent.x, smaller(extent.y, extent.z)) <= 2 * walls->thickness) {
        return (Cavity){0};
    }
    walls->tree = brz_build_triangle_tree(walls->arena, walls->points, walls->triangles,
                                          walls->triangle_count);
    Cavity cavity = brz_offset_cavity(walls);
    if (cavity.triangles.count == 0) {
        cavity = brz_net_cavity(walls);
        brz_simplify_cavity(walls, &cavity);
    }
    return cavity;
}

static void add_pockets(Arena *arena, Cavity cavity, uint32_t part, Shells *shells) {
    const uint32_t *all = cavity.triangles.items;
    uint32_t count = cavity.triangles.count / 3, *keys = SCRATCH(arena, uint32_t, count);
    uint32_t *sets = sets_create(arena, cavity.points.count);
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        sets_join(sets, all[corner], all[edge_after(corner)]);
    }
    for (uint32_t t = 0; t < count; t++) {
        keys[t] = sets_root(sets, all[3 * t]);
    }
    Buckets pockets = brz_fill_buckets(arena, keys, count, cavity.points.count);
    for (uint32_t root = 0; root < cavity.points.count; root++) {
        IndexList own = bucket_at(&pockets, root);
        if (own.count == 0) {
            continue;
        }
        cavity.triangles = (IndexArray){SCRATCH(arena, uint32_t, 3 * own.count), 0, 3 * own.count};
        for (uint32_t i = 0; i < 3 * own.count; i++) {
            ARRAY_APPEND(&cavity.triangles, all[3 * own.items[i / 3] + i % 3]);
        }
        Shell pocket = measure_shell(cavity.points.items, cavity.triangles.items, own.count, part);
        pocket.cavity = cavity;
        SCRATCH_PUSH(arena, shells, pocket);
    }
}

/* Repair gives a pocket to the smallest shell round it, which has to be its own part. */
static bool has_rival(const Shells *shells, uint32_t part_count, const Shell *pocket) {
    for (const Shell *other = shells->items; other < shells->items + part_count; other++) {
        if (other->part != pocket->part && other->volume >= pocket->volume && pocket->volume > 0 &&
            other->volume <= shells->items[pocket->part].volume &&
            box_holds(other->bounds, pocket->bounds)) {
            return true;
        }
    }
    return false;
}

static void add_cavity(Draft *draft, const Cavity *cavity, uint32_t material) {
    uint32_t *vertices = blank_indices(draft->arena, cavity->points.count);
    for (uint32_t i = 0; i < cavity->triangles.count; i += 3) {
        DraftTriangle triangle = {.material = material, .is_cut = true};
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t point = cavity->triangles.items[i + 2 - k];
            if (vertices[point] == NO_INDEX) {
                Vec3 position = v3_widen(cavity->points.items[point]);
                vertices[point] = draft_add_vertex(draft, plain_vertex(position, v3(0, 0, 0)));
            }
            triangle.corners[k] = vertices[point];
        }
        SCRATCH_PUSH(draft->arena, &draft->triangles, triangle);
    }
}

/* At one UV unit a metre, along the axis that each vertex faces most. */
static void map_cavities(Draft *draft, uint32_t first) {
    for (uint32_t i = first; i < draft->vertices.count; i++) {
        DraftVertex *vertex = &draft->vertices.items[i];
        brz_vec3 normal = vertex->normal;
        bool is_level = fabsf(normal.y) > larger(fabsf(normal.x), fabsf(normal.z));
        bool faces_x = !is_level && fabsf(normal.x) > fabsf(normal.z);
        vertex->uv[0] = faces_x ? vertex->position.z : vertex->position.x;
        vertex->uv[1] = is_level ? vertex->position.z : vertex->position.y;
    }
}

static Shells find_shells(Arena *arena, const Hollowing *hollowing) {
    const Solid *solid = hollowing->solid;
    uint32_t count = solid->part_count, *numbers = blank_indices(arena, solid->point_count);
    Buckets parts = brz_fill_buckets(arena, solid->triangle_parts, solid->triangle_count, count);
    Shells shells = {SCRATCH(arena, Shell, count), count, count};
    for (uint32_t i = 0; i < count; i++) {
        Walls walls = walls_of(arena, hollowing, bucket_at(&parts, i), numbers);
        /* The cavities of parts that lie in the same place then have no points in common. */
        walls.thickness += 4 * float_spacing_in(solid->bounds) * (i % 8);
        shells.items[i] = measure_shell(walls.points, walls.triangles, walls.triangle_count, i);
        add_pockets(arena, find_cavity(&walls), i, &shells);
    }
    return shells;
}

/* Leaves out the pockets that have no triangles. */
static brz_status make_mesh(Arena *arena, const Hollowing *hollowing, const Shells *shells) {
    const Solid *solid = hollowing->solid;
    const uint32_t *materials = brz_main_materials(arena, solid);
    bool is_kept = hollowing->inner_material == BRZ_MATERIAL_KEEP;
    Draft draft = {.arena = arena, .has_uvs = true};
    brz_draft_add_mesh(&draft, &(MeshInstance){solid->surface, pose_identity(), {1, 1, 1}});
    for (uint32_t at = 0; at < shells->count; at++) {
        const Shell *shell = &shells->items[at];
        add_cavity(&draft, &shell->cavity,
                   is_kept ? materials[shell->part] : hollowing->inner_material);
    }
    TRY(brz_check_triangle_count(arena->context, draft.triangles.count));
    brz_draft_fill_normals(&draft);
    map_cavities(&draft, solid->surface->vertex_count);
    return brz_finish_draft(&draft, NULL, hollowing->hollow);
}

/* Whether the solid has the pocket's first triangle, facing the way that it was given. */
static bool is_pocket_of(const Solid *solid, const Cavity *pocket) {
    const uint32_t *own = pocket->triangles.items;
    for (uint32_t edge = 0; edge < 3 * solid->triangle_count; edge++) {
        Vec3 from = v3_widen(solid->points[solid->triangles[edge]]);
        Vec3 to = v3_widen(solid->points[solid->triangles[edge_after(edge)]]);
        Vec3 apex = v3_widen(solid->points[solid->triangles[edge_before(edge)]]);
        if (v3_distance(from, v3_widen(pocket->points.items[own[2]])) == 0 &&
            v3_distance(to, v3_widen(pocket->points.items[own[1]])) == 0 &&
            v3_distance(apex, v3_widen(pocket->points.items[own[0]])) == 0) {
            return true;
        }
    }
    return false;
}

/* Where shells lie in one another, repair may take a pocket for a shell that is inside out. Such a
 * pocket is left solid. */
static brz_status hollow_parts(Arena *arena, void *data) {
    const Hollowing *hollowing = data;
    Shells shells = find_shells(arena, hollowing);
    Shell *pockets = shells.items + hollowing->solid->part_count,
          *end = shells.items + shells.count;
    for (Shell *pocket = pockets; pocket < end; pocket++) {
        pocket->cavity.triangles.count *= !has_rival(&shells, hollowing->solid->part_count, pocket);
    }
    for (bool has_dropped = true; has_dropped;) {
        brz_release_mesh(arena->context, *hollowing->hollow);
        *hollowing->hollow = NULL;
        Solid *solid;
        TRY(make_mesh(arena, hollowing, &shells));
        TRY(brz_make_solid(arena->context, *hollowing->hollow, &solid));
        has_dropped = false;
        for (Shell *pocket = pockets; pocket < end; pocket++) {
            if (pocket->cavity.triangles.count > 0 && !is_pocket_of(solid, &pocket->cavity)) {
                pocket->cavity.triangles.count = 0;
                has_dropped = true;
            }
        }
    }
    return BRZ_OK;
}

brz_status brz_hollow_mesh(Context *context, Mesh *mesh, double thickness, uint32_t inner_material,
                           Mesh **hollow) {
    Solid *solid = NULL;
    TRY(brz_make_solid(context, mesh, &solid));
    double least =
        larger(THINNEST * float_spacing_in(solid->bounds), 4e-4 * diagonal_of(solid->bounds));
    if (thickness < least) {
        return FAIL(context, BRZ_ERROR_ARGUMENT,
                    "thickness is %g, and a mesh of this size needs at least %.2g", thickness,
                    least);
    }
    Mesh *made = NULL;
    Hollowing hollowing = {solid, thickness, inner_material, &made};
    brz_status status = brz_arena_run(&context->scratch, hollow_parts, &hollowing);
    if (status != BRZ_OK) {
        brz_release_mesh(context, made);
        return status;
    }
    *hollow = made;
    return BRZ_OK;
}
