/* Decides which of the shells in a cell stay together, and which are too thin to keep. */
#include "fracture/cut/components.h"

#include "base/sets.h"
#include "geometry/triangles.h"

/* The shells' triangles, for the few cells that need them. Each corner has a point of its own. */
typedef struct ShellSurfaces {
    brz_vec3 *points; /* about the cell's origin */
    uint32_t *triangles;
    uint32_t *starts; /* each shell's first triangle, and then the end */
} ShellSurfaces;

/* A shell may have several, since parts that overlap share the diagram's vertices. */
typedef struct ShellPart {
    uint32_t part;
    bool is_known, is_mixed;
} ShellPart;

static double area_of_item(const Cut *cut, uint32_t item) {
    if (item >= first_patch_item(cut)) {
        return fabs(patch_of_item(cut, item)->area);
    }
    double twice = 0;
    for (uint32_t i = 0, points[3]; i < triangles_of_item(cut, item); i++) {
        item_triangle(cut, item, i, points);
        twice += v3_length(
            area_normal(cut->points[points[0]], cut->points[points[1]], cut->points[points[2]]));
    }
    return twice / 2;
}

/* A sliver is no thicker than what rounding, or an earlier cut in the same plane, may leave. */
static void drop_slivers(CellShells *cell) {
    double *areas = SCRATCH_ZEROED(cell->worker->scratch, double, cell->count);
    for (uint32_t i = 0; i < cell->items.count; i++) {
        if (fabs(cell->shells[cell->item_shells[i]].volume) < cell->small) {
            areas[cell->item_shells[i]] += area_of_item(cell->cut, cell->items.items[i]);
        }
    }
    double depth = larger(PROBE_DEPTH, cell->cut->probe_depth);
    for (uint32_t i = 0; i < cell->count; i++) {
        double volume = fabs(cell->shells[i].volume);
        cell->shells[i].is_dropped = volume <= depth * (2 * areas[i] + depth * depth);
    }
}

static ShellPart *find_parts(const CellShells *cell) {
    ShellPart *parts = SCRATCH_ZEROED(cell->worker->scratch, ShellPart, cell->count);
    for (uint32_t i = 0; i < cell->items.count; i++) {
        ShellPart *shell = &parts[cell->item_shells[i]];
        uint32_t part = part_of_item(cell->cut, cell->items.items[i]);
        *shell =
            (ShellPart){part, true, shell->is_mixed || (shell->is_known && shell->part != part)};
    }
    return parts;
}

/* Leaves out the shells that are dropped. */
static ShellSurfaces gather_surfaces(const CellShells *cell) {
    const Cut *cut = cell->cut;
    Arena *scratch = cell->worker->scratch;
    uint32_t most = 3 * count_triangles(cut, cell->items), count = 0;
    Buckets buckets = brz_fill_buckets(scratch, cell->item_shells, cell->items.count, cell->count);
    ShellSurfaces surfaces = {.points = SCRATCH(scratch, brz_vec3, most)};
    surfaces.triangles = sets_create(scratch, most);
    surfaces.starts = SCRATCH_ZEROED(scratch, uint32_t, cell->count + 1);
    for (uint32_t shell = 0; shell < cell->count; shell++) {
        IndexList list = bucket_at(&buckets, shell);
        for (uint32_t i = 0; i < list.count && !cell->shells[shell].is_dropped; i++) {
            uint32_t item = cell->items.items[list.items[i]], points[3];
            for (uint32_t t = 0; t < triangles_of_item(cut, item); t++) {
                item_triangle(cut, item, t, points);
                for (int k = 0; k < 3; k++) {
                    surfaces.points[count++] =
                        v3_narrow(v3_sub(cut->points[points[k]], cell->origin));
                }
            }
        }
        surfaces.starts[shell + 1] = count / 3;
    }
    return surfaces;
}

static bool shell_holds(const ShellSurfaces *surfaces, uint32_t shell, uint32_t other) {
    uint32_t start = surfaces->starts[shell];
    return brz_winding_number(surfaces->points, &surfaces->triangles[3 * start],
                              surfaces->starts[shell + 1] - start,
                              v3_widen(surfaces->points[3 * surfaces->starts[other]])) > 0;
}

/* In the smallest shell round it; failing that, in the largest. */
static void place_cavity(CellShells *cell, const ShellSurfaces *surfaces, const ShellPart *parts,
                         uint32_t cavity) {
    CellShell *shells = cell->shells;
    uint32_t round = NONE, largest = NONE;
    for (uint32_t i = 0; i < cell->count; i++) {
        if (shells[i].is_dropped || shells[i].volume <= -shells[cavity].volume) {
            continue;
        }
        largest = largest == NONE || shells[i].volume > shells[largest].volume ? i : largest;
        if ((parts[i].is_mixed || parts[i].part == parts[cavity].part) &&
            (round == NONE || shells[i].volume < shells[round].volume) &&
            shell_holds(surfaces, i, cavity)) {
            round = i;
        }
    }
    shells[cavity].is_dropped = largest == NONE;
    if (largest != NONE) {
        sets_join(cell->unions, cavity, round != NONE ? round : largest);
    }
}

static void place_cavities(CellShells *cell) {
    ShellSurfaces surfaces = {0};
    const ShellPart *parts = NULL;
    for (uint32_t i = 0; i < cell->count; i++) {
        if (!cell->shells[i].is_dropped && cell->shells[i].volume < 0) {
            if (!parts) {
                surfaces = gather_surfaces(cell);
                parts = find_parts(cell);
            }
            place_cavity(cell, &surfaces, parts, i);
        }
    }
}

/* Whether two shells come from different parts of one group. */
static bool may_touch(const CellShells *cell) {
    const Solid *solid = cell->cut->solid;
    if (cell->count == 1 || solid->group_count == solid->part_count) {
        return false;
    }
    const ShellPart *parts = find_parts(cell);
    for (uint32_t i = 1; i < cell->count; i++) {
        for (uint32_t k = 0; k < i && !cell->shells[i].is_dropped; k++) {
            bool differ = parts[i].is_mixed || parts[k].is_mixed || parts[i].part != parts[k].part;
            if (differ && !cell->shells[k].is_dropped &&
                solid->part_groups[parts[i].part] == solid->part_groups[parts[k].part]) {
                return true;
            }
        }
    }
    return false;
}

static void join_touching(CellShells *cell) {
    Arena *scratch = cell->worker->scratch;
    ShellSurfaces surfaces = gather_surfaces(cell);
    uint32_t *parts = SCRATCH(scratch, uint32_t, surfaces.starts[cell->count]);
    uint32_t *shell_parts = SCRATCH(scratch, uint32_t, cell->count);
    PartedSurface surface = {surfaces.points, surfaces.triangles, parts,
                             surfaces.starts[cell->count], 0};
    for (uint32_t i = 0; i < cell->count; i++) {
        if (!cell->shells[i].is_dropped) {
            uint32_t root = sets_root(cell->unions, i);
            shell_parts[i] = root == i ? surface.part_count++ : shell_parts[root];
            for (uint32_t t = surfaces.starts[i]; t < surfaces.starts[i + 1]; t++) {
                parts[t] = shell_parts[i];
            }
        }
    }
    uint32_t *groups = SCRATCH(scratch, uint32_t, surface.part_count);
    uint32_t *group_shells = blank_indices(scratch, brz_group_parts(scratch, &surface, groups));
    for (uint32_t i = 0; i < cell->count; i++) {
        if (!cell->shells[i].is_dropped) {
            uint32_t *first = &group_shells[groups[shell_parts[i]]];
            *first = sets_join(cell->unions, *first == NO_INDEX ? i : *first, i);
        }
    }
}

void brz_unite_shells(CellShells *cell) {
    if (cell->count == 1 && cell->shells[0].volume >= cell->small) {
        return;
    }
    drop_slivers(cell);
    place_cavities(cell);
    if (!cell->cut->def->decompose) {
        for (uint32_t i = 0, first = NONE; i < cell->count; i++) {
            if (!cell->shells[i].is_dropped) {
                first = sets_join(cell->unions, first == NONE ? i : first, i);
            }
        }
    } else if (may_touch(cell)) {
        join_touching(cell);
    }
}
