/* Sorts what lies in a cell into components. Most cells hold one closed shell, and need no more
 * than to be weighed. */
#include "fracture/cut/components.h"

#include "base/sets.h"

/* A shell is a sliver only if it has less than this share of the solid's volume. */
#define SLIVER_SHARE 4e-6

/* An item joins the sets of the items that had its points before, or else starts a set. */
typedef struct Linker {
    uint32_t *marks, *sets;
    uint32_t base, set_count;
} Linker;

static inline uint32_t link_points(Linker *linker, const uint32_t *points, uint32_t count) {
    uint32_t set = NONE;
    for (uint32_t i = 0; i < count; i++) {
        /* A mark from before the base wraps round to a large number. */
        uint32_t other = linker->marks[points[i]] - linker->base;
        if (other != set && other < linker->set_count) {
            set = set == NONE ? other : sets_join(linker->sets, set, other);
        }
    }
    if (set == NONE) {
        set = linker->sets[linker->set_count] = linker->set_count;
        linker->set_count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        linker->marks[points[i]] = linker->base + set;
    }
    return set;
}

static uint32_t link_item(const Cut *cut, Linker *linker, uint32_t item) {
    if (item < first_fragment_item(cut)) {
        return link_points(linker, &cut->triangles[3 * item], 3);
    }
    if (item >= first_patch_item(cut)) {
        const Patch *patch = patch_of_item(cut, item);
        return link_points(linker, patch->points, patch->point_count);
    }
    const Fragment *fragment = fragment_of_item(cut, item);
    uint32_t set = 0, points[3];
    for (uint32_t i = 2; i < fragment->corner_count; i++) {
        fragment_triangle(cut, fragment, i, points);
        set = link_points(linker, points, 3);
    }
    return set;
}

static void find_shells(CellShells *cell) {
    Worker *worker = cell->worker;
    IndexList items = cell->items;
    cell->item_shells = SCRATCH(worker->scratch, uint32_t, items.count);
    /* With none of the surface, it is the whole convex cell. */
    if (items.items[0] >= first_patch_item(cell->cut)) {
        for (uint32_t i = 0; i < items.count; i++) {
            cell->item_shells[i] = 0;
        }
        cell->count = 1;
        return;
    }
    Linker linker = {worker->point_marks, SCRATCH(worker->scratch, uint32_t, items.count),
                     worker->next_mark, 0};
    for (uint32_t i = 0; i < items.count; i++) {
        cell->item_shells[i] = link_item(cell->cut, &linker, items.items[i]);
    }
    worker->next_mark += linker.set_count;
    cell->count = sets_number(linker.sets, linker.set_count);
    for (uint32_t i = 0; i < items.count; i++) {
        cell->item_shells[i] = linker.sets[cell->item_shells[i]];
    }
}

static inline void weigh_triangle(const CellShells *cell, CellShell *shell,
                                  const uint32_t corners[3]) {
    const Vec3 *points = cell->cut->points;
    Vec3 a = v3_sub(points[corners[0]], cell->origin), b = v3_sub(points[corners[1]], cell->origin);
    Vec3 c = v3_sub(points[corners[2]], cell->origin);
    double volume = v3_dot(a, v3_cross(b, c)) * (1.0 / 6);
    shell->volume += volume;
    shell->moment = v3_add_scaled(shell->moment, v3_add(v3_add(a, b), c), volume * 0.25);
}

/* Adds the cone from the origin to the item. */
static void weigh_item(const CellShells *cell, CellShell *shell, uint32_t item) {
    const Cut *cut = cell->cut;
    if (item < first_fragment_item(cut)) {
        weigh_triangle(cell, shell, &cut->triangles[3 * item]);
    } else if (item < first_patch_item(cut)) {
        const Fragment *fragment = fragment_of_item(cut, item);
        for (uint32_t i = 2, points[3]; i < fragment->corner_count; i++) {
            fragment_triangle(cut, fragment, i, points);
            weigh_triangle(cell, shell, points);
        }
    } else {
        const Patch *patch = patch_of_item(cut, item);
        double volume = (patch->flux - v3_dot(patch->area_vector, cell->origin)) *
                        (side_of_item(cut, item) == 0 ? 1.0 / 3 : -1.0 / 3);
        shell->volume += volume;
        shell->moment =
            v3_add_scaled(shell->moment, v3_sub(patch->centre, cell->origin), volume * 0.75);
    }
}

static Vec3 point_of_item(const Cut *cut, uint32_t item) {
    return cut
        ->points[item < first_fragment_item(cut) ? cut->triangles[3 * item]
                 : item < first_patch_item(cut)  ? fragment_of_item(cut, item)->corners[0].point
                                                 : patch_of_item(cut, item)->points[0]];
}

/* Turns `unions` into the component of each shell. */
static void add_up_components(const CellShells *cell, CellContent *content) {
    uint32_t *unions = cell->unions;
    content->components = SCRATCH(cell->worker->keep, Component, cell->count);
    for (uint32_t i = 0; i < cell->count; i++) {
        const CellShell *shell = &cell->shells[i];
        content->components[i] = (Component){.items = cell->items};
        unions[i] = shell->is_dropped ? NONE
                    : unions[i] == i  ? content->count++
                                      : unions[unions[i]];
        if (unions[i] != NONE) {
            Component *component = &content->components[unions[i]];
            component->volume += shell->volume;
            component->centre = v3_add(component->centre, shell->moment);
        }
    }
    for (Component *each = content->components; each < content->components + content->count;
         each++) {
        each->centre =
            v3_add_scaled(cell->origin, each->centre, each->volume > 0 ? 1 / each->volume : 0);
    }
}

/* Reorders the cell's items in place. */
static void deal_items(Cut *cut, const CellShells *cell, CellContent *content) {
    IndexList items = cell->items;
    uint32_t *owners = cell->item_shells;
    for (uint32_t i = 0; i < items.count; i++) {
        owners[i] = cell->unions[owners[i]];
        if (items.items[i] >= first_patch_item(cut)) {
            cut->side_components[items.items[i] - first_patch_item(cut)] = owners[i];
        }
    }
    if (cell->count == 1) {
        return;
    }
    Buckets dealt = brz_fill_buckets(cell->worker->scratch, owners, items.count, content->count);
    for (uint32_t i = 0; i < dealt.starts[content->count]; i++) {
        dealt.items[i] = items.items[dealt.items[i]];
    }
    for (uint32_t i = 0; i < dealt.starts[content->count]; i++) {
        items.items[i] = dealt.items[i];
    }
    dealt.items = items.items;
    for (uint32_t i = 0; i < content->count; i++) {
        content->components[i].items = bucket_at(&dealt, i);
    }
}

void brz_find_components(Cut *cut, Worker *worker, uint32_t turn) {
    uint32_t index = cut->diagram.order[turn].item;
    CellShells cell = {.cut = cut, .worker = worker, .items = bucket_at(&cut->cell_items, index)};
    if (cell.items.count == 0) {
        return;
    }
    find_shells(&cell);
    cell.origin = point_of_item(cut, cell.items.items[0]);
    cell.shells = SCRATCH_ZEROED(worker->scratch, CellShell, cell.count);
    for (uint32_t i = 0; i < cell.items.count;) {
        /* Summed aside while the shell stays the same, which keeps the sums in registers. */
        uint32_t current = cell.item_shells[i];
        CellShell shell = cell.shells[current];
        for (; i < cell.items.count && cell.item_shells[i] == current; i++) {
            weigh_item(&cell, &shell, cell.items.items[i]);
        }
        cell.shells[current] = shell;
    }
    cell.unions = sets_create(worker->scratch, cell.count);
    cell.small = SLIVER_SHARE * volume_in_frame(&cut->frame, cut->solid);
    brz_unite_shells(&cell);
    add_up_components(&cell, &cut->cells[index]);
    deal_items(cut, &cell, &cut->cells[index]);
}
