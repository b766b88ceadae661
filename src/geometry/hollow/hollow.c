/* Gives each part of a solid its cavity, as a shell that faces inward. */
#include "geometry/hollow.h"

#include "base/sort.h"
#include "geometry/draft.h"
#include "geometry/hollow/cavity.h"
#include "geometry/solid_parts.h"

/* In the spacing of the mesh's floats. A thinner wall could not be cut. */
#define THINNEST 64

/* What repair goes by, when it looks for the shell that a cavity belongs to. */
typedef struct ShellSize {
    Box bounds;
    double volume;
} ShellSize;

typedef struct Hollowing {
    const Solid *solid;
    double thickness;
    uint32_t inner_material;
    Draft draft;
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

static ShellSize size_of_shell(const brz_vec3 *points, const uint32_t *triangles, uint32_t count) {
    Box bounds = box_empty();
    for (uint32_t t = 0; t < count; t++) {
        bounds = box_union(bounds, bounds_of_triangle(points, &triangles[3 * t]));
    }
    return (ShellSize){bounds, brz_mass_of_triangles(points, triangles, count).mass};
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

/* Whether another part, of about the same shape and in the same place, would be taken for the
 * cavity's owner. That part fills the cavity anyway. */
static bool has_rival(const ShellSize *parts, uint32_t count, uint32_t own, const Cavity *cavity) {
    ShellSize size =
        size_of_shell(cavity->points.items, cavity->triangles.items, cavity->triangles.count / 3);
    for (uint32_t i = 0; i < count; i++) {
        if (i != own && parts[i].volume > size.volume && parts[i].volume <= parts[own].volume &&
            box_holds(parts[i].bounds, size.bounds)) {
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

static brz_status hollow_parts(Arena *arena, void *data) {
    Hollowing *hollowing = data;
    const Solid *solid = hollowing->solid;
    uint32_t count = solid->part_count, *numbers = blank_indices(arena, solid->point_count);
    Buckets parts = brz_fill_buckets(arena, solid->triangle_parts, solid->triangle_count, count);
    Walls *walls = SCRATCH(arena, Walls, count);
    ShellSize *sizes = SCRATCH(arena, ShellSize, count);
    for (uint32_t i = 0; i < count; i++) {
        walls[i] = walls_of(arena, hollowing, bucket_at(&parts, i), numbers);
        sizes[i] = size_of_shell(walls[i].points, walls[i].triangles, walls[i].triangle_count);
    }
    const uint32_t *materials = brz_main_materials(arena, solid);
    Draft *draft = &hollowing->draft;
    *draft = (Draft){.arena = arena};
    brz_draft_add_mesh(draft, &(MeshInstance){solid->surface, pose_identity(), {1, 1, 1}});
    for (uint32_t i = 0; i < count; i++) {
        Cavity cavity = find_cavity(&walls[i]);
        if (cavity.triangles.count > 0 && !has_rival(sizes, count, i, &cavity)) {
            bool is_kept = hollowing->inner_material == BRZ_MATERIAL_KEEP;
            add_cavity(draft, &cavity, is_kept ? materials[i] : hollowing->inner_material);
        }
    }
    TRY(brz_check_triangle_count(arena->context, draft->triangles.count));
    brz_draft_fill_normals(draft);
    map_cavities(draft, solid->surface->vertex_count);
    draft->has_uvs = true;
    return brz_finish_draft(draft, NULL, hollowing->hollow);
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
    Hollowing hollowing = {solid, thickness, inner_material, .hollow = hollow};
    return brz_arena_run(&context->scratch, hollow_parts, &hollowing);
}
