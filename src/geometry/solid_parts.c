#include "geometry/solid_parts.h"

#include "geometry/draft.h"

typedef struct Cover {
    double area;
    uint32_t range;
} Cover;

uint32_t *brz_main_materials(Arena *arena, const Solid *solid) {
    const Mesh *surface = solid->surface;
    Cover *best = SCRATCH_ZEROED(arena, Cover, solid->part_count);
    Cover *latest = SCRATCH_ZEROED(arena, Cover, solid->part_count);
    for (uint32_t r = 0; surface->range_count > 1 && r < surface->range_count; r++) {
        const brz_mesh_range *range = &surface->ranges[r];
        for (uint32_t i = range->first_index; i < range->first_index + range->index_count; i += 3) {
            uint32_t part = solid->triangle_parts[i / 3];
            double area = v3_length(indexed_normal(solid->points, &solid->triangles[i]));
            latest[part] = (Cover){(latest[part].range == r ? latest[part].area : 0) + area, r};
            bool may_win =
                best[part].area == 0 || !range->is_cut || surface->ranges[best[part].range].is_cut;
            best[part] =
                may_win && latest[part].area >= best[part].area ? latest[part] : best[part];
        }
    }
    uint32_t *materials = SCRATCH(arena, uint32_t, solid->part_count);
    for (uint32_t part = 0; part < solid->part_count; part++) {
        materials[part] = surface->ranges[best[part].range].material;
    }
    return materials;
}

SolidExtractor brz_start_extracting(Arena *arena, const Solid *solid) {
    SolidExtractor extractor = {.arena = arena, .solid = solid};
    extractor.points = blank_indices(arena, solid->point_count);
    extractor.vertices = blank_indices(arena, solid->surface->vertex_count);
    extractor.triangles = blank_indices(arena, solid->triangle_count);
    extractor.parts = blank_indices(arena, solid->part_count);
    return extractor;
}

static brz_status extract_surface(SolidExtractor *extractor, IndexList triangles, Mesh **mesh) {
    const Mesh *surface = extractor->solid->surface;
    const brz_mesh_range *range = surface->ranges;
    Draft draft = draft_like(extractor->arena, surface);
    for (uint32_t i = 0; i < triangles.count; i++) {
        uint32_t first = 3 * triangles.items[i];
        while (first >= range->first_index + range->index_count) {
            range++;
        }
        DraftTriangle triangle = {.material = range->material, .is_cut = range->is_cut};
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = surface->indices[first + k], *vertex = &extractor->vertices[from];
            if (*vertex == NO_INDEX) {
                *vertex = draft_add_vertex(&draft, brz_vertex_of_mesh(surface, from));
            }
            triangle.corners[k] = *vertex;
        }
        SCRATCH_PUSH(draft.arena, &draft.triangles, triangle);
    }
    uint32_t *places = SCRATCH(draft.arena, uint32_t, triangles.count);
    TRY(brz_finish_draft(&draft, places, mesh));
    /* Parts have points of their own, but may share a vertex. */
    for (uint32_t i = 0; i < 3 * triangles.count; i++) {
        extractor->vertices[surface->indices[3 * triangles.items[i / 3] + i % 3]] = NO_INDEX;
        extractor->triangles[triangles.items[i / 3]] = places[i / 3];
    }
    (*mesh)->is_piece = surface->is_piece;
    return BRZ_OK;
}

static void number_once(uint32_t *number, uint32_t *count) {
    *number = *number == NO_INDEX ? (*count)++ : *number;
}

brz_status brz_extract_parts(SolidExtractor *extractor, IndexList triangles, Mesh **mesh) {
    const Solid *whole = extractor->solid;
    TRY(extract_surface(extractor, triangles, mesh));
    uint32_t point_count = 0, part_count = 0;
    for (uint32_t i = 0; i < 3 * triangles.count; i++) {
        uint32_t t = triangles.items[i / 3];
        number_once(&extractor->points[whole->triangles[3 * t + i % 3]], &point_count);
        number_once(&extractor->parts[whole->triangle_parts[t]], &part_count);
    }
    Solid *solid = (*mesh)->solid =
        brz_allocate_solid(extractor->arena->context, point_count, triangles.count, part_count);
    if (!solid) {
        return BRZ_ERROR_MEMORY;
    }
    solid->surface = *mesh;
    for (uint32_t i = 0; i < 3 * triangles.count; i++) {
        uint32_t t = triangles.items[i / 3], edge = 3 * t + i % 3, place = extractor->triangles[t];
        uint32_t point = whole->triangles[edge], twin = whole->twins[edge];
        solid->points[extractor->points[point]] = whole->points[point];
        solid->triangles[3 * place + i % 3] = extractor->points[point];
        solid->twins[3 * place + i % 3] = 3 * extractor->triangles[twin / 3] + twin % 3;
        solid->triangle_parts[place] = extractor->parts[whole->triangle_parts[t]];
    }
    return brz_arena_run(extractor->arena, brz_measure_solid, solid);
}
