/* Joins what is too small to be a piece to the neighbour that it shares most of a face with. */
#include "fracture/cut/items.h"

#include "base/sets.h"

/* A crumb with less than this share of its piece's volume gets no hull. */
#define LEAST_HULL 0.03

typedef struct Crumbs {
    const Cut *cut;
    uint32_t *sets;
    double *volumes; /* of each set, by its root */
    double least;
} Crumbs;

static double volume_with(const Crumbs *crumbs, uint32_t component) {
    return crumbs->volumes[sets_root(crumbs->sets, component)];
}

static void join(const Crumbs *crumbs, uint32_t a, uint32_t b) {
    if (sets_root(crumbs->sets, a) != sets_root(crumbs->sets, b)) {
        double volume = volume_with(crumbs, a) + volume_with(crumbs, b);
        crumbs->volumes[sets_join(crumbs->sets, a, b)] = volume;
    }
}

static bool is_beside_crumb(const Crumbs *crumbs, uint32_t patch) {
    uint32_t a = component_beside(crumbs->cut, patch, 0);
    uint32_t b = component_beside(crumbs->cut, patch, 1);
    return a != NONE && b != NONE &&
           smaller(volume_with(crumbs, a), volume_with(crumbs, b)) < crumbs->least;
}

static void join_across_faces(const Crumbs *crumbs) {
    const Cut *cut = crumbs->cut;
    Keyed *joints = SCRATCH(cut->arena, Keyed, cut->patch_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        if (cut->patches[i]->area > 0 && is_beside_crumb(crumbs, i)) {
            joints[count++] = (Keyed){falling_key(cut->patches[i]->area), i};
        }
    }
    brz_sort_keyed(cut->arena, joints, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t patch = joints[i].item;
        if (is_beside_crumb(crumbs, patch)) {
            join(crumbs, component_beside(cut, patch, 0), component_beside(cut, patch, 1));
        }
    }
}

/* A small shell of its own, such as a bolt, has no face in common with anything. */
static void join_within_cell(const Crumbs *crumbs, const CellContent *cell) {
    for (uint32_t i = 0; i < cell->count; i++) {
        uint32_t nearest = NONE;
        double least = INFINITY;
        bool is_crumb = volume_with(crumbs, cell->first + i) < crumbs->least;
        for (uint32_t k = 0; k < cell->count && is_crumb; k++) {
            double distance = v3_distance(cell->components[i].centre, cell->components[k].centre);
            if (distance < least && volume_with(crumbs, cell->first + k) >= crumbs->least) {
                least = distance;
                nearest = cell->first + k;
            }
        }
        if (nearest != NONE) {
            join(crumbs, cell->first + i, nearest);
        }
    }
}

static void drop_small_hulls(const Crumbs *crumbs) {
    const Cut *cut = crumbs->cut;
    uint32_t count = cut->component_count, *hulls = cut->component_hulls;
    double *own = SCRATCH_ZEROED(cut->arena, double, count);
    double *largest = SCRATCH_ZEROED(cut->arena, double, count);
    for (uint32_t i = 0; i < count; i++) {
        double *most = &largest[sets_root(crumbs->sets, i)];
        own[hulls[i]] += cut->components[i].volume;
        *most = larger(*most, own[hulls[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        double least = smaller(crumbs->least, LEAST_HULL * volume_with(crumbs, i));
        bool is_dropped = own[hulls[i]] < smaller(least, 0.5 * largest[sets_root(crumbs->sets, i)]);
        hulls[i] = is_dropped ? NONE : hulls[i];
    }
}

void brz_join_crumbs(Cut *cut) {
    Crumbs crumbs = {cut, cut->component_pieces,
                     SCRATCH_ZEROED(cut->arena, double, cut->component_count), 0};
    double total = 0, count = 0, edge = cut->def->crumb_size / cut->frame.unit;
    for (uint32_t i = 0; i < cut->component_count; i++) {
        crumbs.volumes[sets_root(crumbs.sets, i)] += cut->components[i].volume;
        total += cut->components[i].volume;
        count += crumbs.sets[i] == i;
    }
    bool has_amount = cut->def->site_count + cut->def->plane_count == 0;
    double mean = total / clamp(count, 1, has_amount ? cut->def->amount : cut->sites.count);
    crumbs.least = larger(edge * edge * edge, cut->def->crumb_share * mean);
    join_across_faces(&crumbs);
    for (uint32_t cell = 0; cell < cut->diagram.cell_count; cell++) {
        join_within_cell(&crumbs, &cut->cells[cell]);
    }
    drop_small_hulls(&crumbs);
}
