/* Decides which components make a piece: one each, or several that are glued into a chunk. */
#include "fracture/cut/items.h"

#include "base/random.h"
#include "base/sets.h"

/* How much larger a chunk may be in each round than in the one before. */
#define GROWTH 1.2

/* Broad joints first, so that chunks hold together, with enough chance to make them irregular. */
static Keyed *order_joints(const Cut *cut, uint32_t *count) {
    Random random = random_from(mix_seeds(cut->def->seed, cut->def->chunks));
    Keyed *order = SCRATCH(cut->arena, Keyed, cut->patch_count);
    *count = 0;
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        const Patch *patch = cut->patches[i];
        if (component_beside(cut, i, 0) != NONE && component_beside(cut, i, 1) != NONE &&
            patch->area > 0) {
            double strength = smaller(patch->area, 1000) * random_between(&random, 0.2, 1);
            order[(*count)++] = (Keyed){~(uint64_t)(int64_t)(strength * 0x1p52), i};
        }
    }
    brz_sort_keyed(cut->arena, order, *count);
    return order;
}

/* A limit on the volume of a chunk, raised a little at a time, keeps their sizes alike. */
static void glue(const Cut *cut, uint32_t *chunks) {
    uint32_t joint_count, left = cut->component_count;
    Keyed *joints = order_joints(cut, &joint_count);
    double *volumes = SCRATCH_ZEROED(cut->arena, double, left), total = 0;
    for (uint32_t i = 0; i < cut->component_count; i++) {
        volumes[sets_root(chunks, i)] += cut->components[i].volume;
        total += fabs(cut->components[i].volume);
        left -= chunks[i] != i;
    }
    double limit = total / left;
    while (joint_count > 0 && left > cut->def->chunks) {
        uint32_t waiting = 0;
        for (uint32_t i = 0; i < joint_count && left > cut->def->chunks; i++) {
            uint32_t patch = joints[i].item;
            uint32_t a = sets_root(chunks, component_beside(cut, patch, 0));
            uint32_t b = sets_root(chunks, component_beside(cut, patch, 1));
            double volume = volumes[a] + volumes[b];
            if (a != b && volume > limit) {
                joints[waiting++] = joints[i];
            } else if (a != b) {
                volumes[sets_join(chunks, a, b)] = volume;
                left--;
            }
        }
        joint_count = waiting;
        limit *= GROWTH;
    }
}

/* Cells of one row share their hulls. */
static void glue_lumps(const Cut *cut) {
    const SiteList *sites = &cut->sites;
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        const uint32_t *cells = cut->diagram.faces[cut->patches[i]->face].cells;
        uint32_t a = component_beside(cut, i, 0), b = component_beside(cut, i, 1);
        if (a != NONE && b != NONE && sites->lumps[cells[0]] == sites->lumps[cells[1]] &&
            cut->patches[i]->area > WELD_DISTANCE) {
            sets_join(cut->component_pieces, a, b);
            if (sites->rows && sites->rows[cells[0]] == sites->rows[cells[1]]) {
                sets_join(cut->component_hulls, a, b);
            }
        }
    }
    for (uint32_t i = 0; i < cut->component_count; i++) {
        cut->component_hulls[i] = sets_root(cut->component_hulls, i);
    }
}

typedef struct MaterialVote {
    double area;
    uint32_t range;
    bool is_cut;
} MaterialVote;

static void count_vote(MaterialVote *best, MaterialVote vote) {
    if (vote.is_cut != best->is_cut ? vote.is_cut : vote.area >= best->area) {
        *best = vote;
    }
}

/* Without a given one: that of a part's earlier cut faces, or else of most of its surface. */
static uint32_t *choose_inner_materials(const Cut *cut) {
    const Solid *solid = cut->solid;
    const Mesh *surface = solid->surface;
    const brz_fracture_def *def = cut->def;
    MaterialVote *best = SCRATCH_ZEROED(cut->arena, MaterialVote, solid->part_count);
    MaterialVote *votes = SCRATCH_ZEROED(cut->arena, MaterialVote, solid->part_count);
    bool is_open = def->inner_material == BRZ_MATERIAL_KEEP && surface->range_count > 1;
    for (uint32_t r = 0; is_open && r < surface->range_count; r++) {
        const brz_mesh_range *range = &surface->ranges[r];
        for (uint32_t i = range->first_index; i < range->first_index + range->index_count; i += 3) {
            Vec3 a = cut->points[cut->triangles[i]], b = cut->points[cut->triangles[i + 1]];
            Vec3 c = cut->points[cut->triangles[i + 2]];
            uint32_t part = solid->triangle_parts[i / 3];
            double before = votes[part].range == r ? votes[part].area : 0;
            double area = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
            votes[part] = (MaterialVote){before + area, r, range->is_cut};
            count_vote(&best[part], votes[part]);
        }
    }
    uint32_t *materials = SCRATCH(cut->arena, uint32_t, solid->part_count);
    for (uint32_t part = 0; part < solid->part_count; part++) {
        materials[part] = def->inner_material != BRZ_MATERIAL_KEEP
                              ? def->inner_material
                              : surface_material(def, &surface->ranges[best[part].range]);
    }
    return materials;
}

uint32_t brz_form_pieces(Cut *cut) {
    for (uint32_t cell = 0; cell < cut->diagram.cell_count; cell++) {
        cut->cells[cell].first = cut->component_count;
        cut->component_count += cut->cells[cell].count;
    }
    cut->components = SCRATCH(cut->arena, Component, cut->component_count);
    for (const CellContent *cell = cut->cells; cell < cut->cells + cut->diagram.cell_count;
         cell++) {
        for (uint32_t i = 0; i < cell->count; i++) {
            cut->components[cell->first + i] = cell->components[i];
        }
    }
    cut->component_pieces = sets_create(cut->arena, cut->component_count);
    cut->component_hulls = sets_create(cut->arena, cut->component_count);
    if (cut->sites.lumps) {
        glue_lumps(cut);
    }
    if (cut->def->chunks > 0 && cut->def->chunks < cut->component_count) {
        glue(cut, cut->component_pieces);
    }
    if (cut->def->crumb_size > 0 || cut->def->crumb_share > 0) {
        brz_join_crumbs(cut);
    }
    uint32_t count = sets_number(cut->component_pieces, cut->component_count);
    cut->piece_components =
        brz_fill_buckets(cut->arena, cut->component_pieces, cut->component_count, count);
    cut->inner_materials = choose_inner_materials(cut);
    return count;
}
