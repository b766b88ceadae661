#include "geometry/solid_parts.h"

#include "geometry/triangles.h"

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
