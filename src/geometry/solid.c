#include "geometry/solid.h"

#include "base/def.h"
#include "geometry/repair/repair.h"
#include "geometry/solid_parts.h"

/* With no more triangles than this, trying each is as fast as a tree. */
enum { FEW_TRIANGLES = 64 };
/* Parts that share less than this of the volume only touch. */
#define LEAST_SHARED 1e-6

static const brz_repair_def repair_defaults = {.gap = 1e-4F};
static const DefField repair_fields[] = {
    FIELD(brz_repair_def, open_shells, UINT, 0, BRZ_OPEN_SHELLS_THICKEN),
    FIELD(brz_repair_def, thickness, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_repair_def, gap, FLOAT, 0, 0.1),
    FIELD(brz_repair_def, reserved, UINT, 0, 0),
};
static const DefType repair_def_type = DEF_TYPE(brz_repair_def, repair_defaults, repair_fields);

void brz_repair_def_init(brz_repair_def *def, size_t size) {
    brz_def_fill(&repair_def_type, def, size);
}

typedef struct SolidJob {
    const Mesh *source;
    brz_repair_def def;
    Mesh *surface; /* null unless the repair changed something */
    Solid *solid;
} SolidJob;

static Repair start_repair(Arena *arena, const SolidJob *job) {
    Repair repair = {.arena = arena, .def = job->def, .draft = {.arena = arena}};
    brz_draft_add_mesh(&repair.draft, &(MeshInstance){job->source, pose_identity(), {1, 1, 1}});
    brz_join_vertices(&repair);
    Box bounds = bounds_of_points(repair.points.items, repair.points.count);
    repair.bounds = bounds;
    repair.noise = 4 * float_spacing_in(bounds);
    repair.gap = job->def.gap * diagonal_of(bounds);
    repair.gap = repair.gap > 0 ? larger(repair.gap, repair.noise) : 0;
    repair.is_piece = job->source->is_piece && repair.report.open_edges == 0;
    return repair;
}

/* Makes what is drawn agree with the points, and with the way that each triangle now faces. */
static void update_draft(Repair *repair) {
    Draft *draft = &repair->draft;
    uint32_t *negated = blank_indices(repair->arena, draft->vertices.count);
    for (uint32_t corner = 0; corner < repair->corners.count; corner++) {
        DraftTriangle *triangle = &draft->triangles.items[corner / 3];
        uint32_t *index = &triangle->corners[corner % 3];
        draft->vertices.items[*index].position = v3_narrow(point_at_corner(repair, corner));
        DraftVertex vertex = draft->vertices.items[*index];
        if (triangle->is_turned &&
            v3_dot(v3_widen(vertex.normal), normal_at(repair, corner / 3)) < 0) {
            if (negated[*index] == NO_INDEX) {
                negated[*index] = draft_add_vertex(draft, reversed_vertex(vertex));
            }
            *index = negated[*index];
        }
    }
    brz_draft_fill_normals(draft);
}

static void count_changes(Repair *repair) {
    brz_mesh_report *report = &repair->report;
    bool any_turned = false;
    for (uint32_t t = 0; t < triangle_count_of(repair); t++) {
        const DraftTriangle *triangle = &repair->draft.triangles.items[t];
        report->flipped_triangles += triangle->is_turned && !triangle->is_cut;
        any_turned = any_turned || triangle->is_turned;
    }
    report->changed = any_turned || report->welded_vertices > 0 || report->dropped_triangles > 0 ||
                      report->added_triangles > 0;
}

Solid *brz_allocate_solid(Context *context, uint32_t points, uint32_t triangles, uint32_t parts) {
    size_t nodes = triangles > FEW_TRIANGLES ? 2 * (size_t)triangles - 1 : 0;
    size_t indices = 7 * (size_t)triangles + parts;
    Solid *solid = brz_allocate(context, 1,
                                sizeof(Solid) + nodes * sizeof(BoxNode) +
                                    points * sizeof(brz_vec3) + indices * sizeof(uint32_t));
    if (!solid) {
        return NULL;
    }
    solid->tree = (BoxTree){(BoxNode *)(solid + 1), (uint32_t)nodes};
    solid->points = (brz_vec3 *)(solid->tree.nodes + nodes);
    solid->triangles = (uint32_t *)(solid->points + points);
    solid->twins = solid->triangles + 3 * triangles;
    solid->triangle_parts = solid->twins + 3 * triangles;
    solid->part_groups = solid->triangle_parts + triangles;
    solid->point_count = points;
    solid->triangle_count = triangles;
    solid->part_count = parts;
    return solid;
}

/* Triangle t goes to places[t], or stays if that is null. */
static void copy_topology(Solid *solid, const Repair *repair, const uint32_t *parts,
                          const uint32_t *places) {
    memcpy(solid->points, repair->points.items, solid->point_count * sizeof(brz_vec3));
    for (uint32_t t = 0; t < solid->triangle_count; t++) {
        uint32_t place = places ? places[t] : t;
        solid->triangle_parts[place] = parts[t];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t twin = repair->links.items[3 * t + k];
            solid->triangles[3 * place + k] = repair->corners.items[3 * t + k];
            solid->twins[3 * place + k] = places ? 3 * places[twin / 3] + twin % 3 : twin;
        }
    }
    solid->report = repair->report;
}

static brz_status build_solid(Arena *arena, void *data) {
    SolidJob *job = data;
    Repair repair = start_repair(arena, job);
    if (!repair.is_piece) {
        brz_mend_seams(&repair);
    }
    brz_pair_edges(&repair);
    Shells shells = brz_find_shells(&repair);
    brz_close_shells(&repair, &shells);
    uint32_t count = triangle_count_of(&repair);
    if (count == 0) {
        return FAIL(arena->context, BRZ_ERROR_MESH, "the mesh has no triangles with any area");
    }
    brz_part_points(&repair);
    uint32_t *parts = SCRATCH(arena, uint32_t, count);
    uint32_t part_count = brz_nest_shells(&repair, &shells, parts);
    repair.report.shells = shells.count;
    count_changes(&repair);
    uint32_t *places = NULL;
    if (repair.report.changed) {
        places = SCRATCH(arena, uint32_t, count);
        update_draft(&repair);
        TRY(brz_finish_draft(&repair.draft, places, &job->surface));
    }
    job->solid = brz_allocate_solid(arena->context, repair.points.count, count, part_count);
    if (!job->solid) {
        return BRZ_ERROR_MEMORY;
    }
    copy_topology(job->solid, &repair, parts, places);
    return BRZ_OK;
}

brz_status brz_measure_solid(Arena *arena, void *data) {
    Solid *solid = data;
    PartedSurface surface = {solid->points, solid->triangles, solid->triangle_parts,
                             solid->triangle_count, solid->part_count};
    solid->bounds = bounds_of_points(solid->points, solid->point_count);
    solid->group_count = brz_group_parts(arena, &surface, solid->part_groups);
    solid->mass = brz_mass_of_triangles(solid->points, solid->triangles, solid->triangle_count);
    if (solid->group_count < solid->part_count) {
        MassProperties once = brz_mass_of_union(arena, &surface);
        if (once.mass > 0 && once.mass < (1 - LEAST_SHARED) * solid->mass.mass) {
            solid->report.shared_volume = solid->mass.mass - once.mass;
            solid->mass = once;
        }
    }
    if (!(solid->mass.mass > 0)) {
        return FAIL(arena->context, BRZ_ERROR_MESH, "the mesh encloses no volume");
    }
    if (solid->tree.node_count > 0) {
        BoxTree tree =
            brz_build_triangle_tree(arena, solid->points, solid->triangles, solid->triangle_count);
        memcpy(solid->tree.nodes, tree.nodes, tree.node_count * sizeof(BoxNode));
    }
    solid->report.volume = solid->mass.mass;
    solid->report.centre = solid->mass.centre;
    solid->report.islands = solid->group_count;
    memcpy(solid->report.inertia, solid->mass.inertia.rows, sizeof solid->report.inertia);
    return BRZ_OK;
}

static brz_status run_job(Context *context, SolidJob *job) {
    brz_status status = brz_arena_run(&context->scratch, build_solid, job);
    if (status == BRZ_OK) {
        status = brz_arena_run(&context->scratch, brz_measure_solid, job->solid);
    }
    if (status != BRZ_OK) {
        brz_free_solid(context, job->solid);
        brz_release_mesh(context, job->surface);
    }
    return status;
}

brz_status brz_make_solid(Context *context, Mesh *mesh, Solid **solid) {
    if (!mesh->solid) {
        SolidJob job = {.source = mesh, .def = repair_defaults};
        TRY(run_job(context, &job));
        job.solid->repaired = job.surface;
        job.solid->surface = job.surface ? job.surface : mesh;
        mesh->solid = job.solid;
    }
    *solid = mesh->solid;
    return BRZ_OK;
}

brz_status brz_repair_mesh(Context *context, const Mesh *mesh, const brz_repair_def *def,
                           Mesh **repaired) {
    SolidJob job = {.source = mesh};
    TRY(brz_def_read_optional(context, &repair_def_type, def, &job.def));
    TRY(run_job(context, &job));
    if (!job.surface && brz_copy_mesh(context, mesh, &job.surface) != BRZ_OK) {
        brz_free_solid(context, job.solid);
        return BRZ_ERROR_MEMORY;
    }
    job.solid->surface = job.surface;
    job.surface->solid = job.solid;
    *repaired = job.surface;
    return BRZ_OK;
}

void brz_free_solid(Context *context, Solid *solid) {
    if (solid) {
        brz_release_collider(context, solid->collider);
        brz_release_mesh(context, solid->repaired);
        brz_free(context, solid);
    }
}
