/* Sorts what lies in a cell into components. Most cells hold one closed shell. In the others,
 * slivers are dropped, a cavity joins the shell round it, and shells that touch stay together. */
#include "fracture/cut.h"

#include "base/sets.h"

/* A shell is a sliver only if it has less than this share of the solid's volume. */
#define SLIVER_SHARE 4e-6

typedef struct Shell {
    double volume;
    Vec3 moment;             /* about the cell's first point */
    uint32_t part;           /* one of them, if it is mixed */
    bool has_part, is_mixed; /* parts that overlap share the diagram's vertices */
    bool is_dropped;
} Shell;

typedef struct Content {
    const Cut *cut;
    Lane *lane;
    IndexList items;
    uint32_t *point_numbers;
    uint32_t *triangles;
    uint32_t *item_points; /* one of each item's, or NONE if welding left it no triangle */
    uint32_t *point_shells;
    uint32_t point_count, triangle_count, shell_count;
    Shell *shells;
    /* For the cells that need a closer look. */
    brz_vec3 *points;
    Buckets shell_triangles;
    uint32_t *unions;
} Content;

uint32_t brz_count_item_triangles(const Cut *cut, IndexList items) {
    uint32_t count = 0, first_fragment = first_fragment_item(cut),
             first_patch = first_patch_item(cut);
    for (uint32_t i = 0; i < items.count; i++) {
        uint32_t item = items.items[i];
        count += item < first_fragment ? 1
                 : item < first_patch ? cut->fragments.items[item - first_fragment].corner_count - 2
                                      : cut->patches[(item - first_patch) / 2].triangle_count;
    }
    return count;
}

static inline uint32_t slot_of(Content *content, uint32_t point) {
    uint32_t *slots = content->lane->point_slots, count = content->point_count;
    /* Without a branch: a point that is not there yet finds itself at the end. */
    uint32_t slot = slots[point] < count ? slots[point] : count;
    content->point_numbers[count] = point;
    content->point_shells[count] = count;
    slot = content->point_numbers[slot] == point ? slot : count;
    content->point_count = count + (slot == count);
    return slots[point] = slot;
}

static inline void add_triangle(Content *content, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *triangle = &content->triangles[3 * (size_t)content->triangle_count++];
    triangle[0] = slot_of(content, a);
    triangle[1] = slot_of(content, b);
    triangle[2] = slot_of(content, c);
    uint32_t *shells = content->point_shells;
    sets_join(shells, sets_join(shells, triangle[0], triangle[1]), triangle[2]);
}

static void add_item(Content *content, uint32_t item) {
    const Cut *cut = content->cut;
    if (item < first_fragment_item(cut)) {
        const uint32_t *corners = &cut->triangles[3 * item];
        add_triangle(content, corners[0], corners[1], corners[2]);
    } else if (item < first_patch_item(cut)) {
        const Fragment *fragment = &cut->fragments.items[item - first_fragment_item(cut)];
        uint32_t a = cut->welded[fragment->corners[0].point];
        for (uint32_t i = 2; i < fragment->corner_count; i++) {
            uint32_t b = cut->welded[fragment->corners[i - 1].point];
            uint32_t c = cut->welded[fragment->corners[i].point];
            if (is_triangle(a, b, c)) {
                add_triangle(content, a, b, c);
            }
        }
    } else {
        uint32_t side = (item - first_patch_item(cut)) % 2;
        const Patch *patch = &cut->patches[(item - first_patch_item(cut)) / 2];
        for (size_t i = 0; i < patch->triangle_count; i++) {
            const uint32_t *corners = &patch->triangles[3 * i];
            add_triangle(content, corners[0], corners[1 + side], corners[2 - side]);
            /* A hole with no area leaves triangles that touch no others. */
            sets_join(content->point_shells, content->lane->point_slots[corners[0]],
                      content->lane->point_slots[patch->triangles[0]]);
        }
    }
}

static void find_shells(Content *content) {
    Arena *scratch = content->lane->scratch;
    size_t most = 3 * (size_t)brz_count_item_triangles(content->cut, content->items);
    content->triangles = SCRATCH(scratch, uint32_t, most);
    content->point_numbers = SCRATCH(scratch, uint32_t, most);
    content->point_shells = SCRATCH(scratch, uint32_t, most);
    content->item_points = SCRATCH(scratch, uint32_t, content->items.count);
    for (uint32_t i = 0; i < content->items.count; i++) {
        uint32_t before = content->triangle_count;
        add_item(content, content->items.items[i]);
        content->item_points[i] =
            content->triangle_count > before ? content->triangles[3 * (size_t)before] : NONE;
    }
    content->shell_count = sets_number(content->point_shells, content->point_count);
    content->shells = SCRATCH_ZEROED(scratch, Shell, content->shell_count);
}

static Vec3 point_of(const Content *content, uint32_t slot) {
    const Vec3 *points = content->cut->points;
    return v3_sub(points[content->point_numbers[slot]], points[content->point_numbers[0]]);
}

static void weigh_shells(Content *content) {
    for (size_t t = 0; t < content->triangle_count; t++) {
        const uint32_t *corners = &content->triangles[3 * t];
        Vec3 a = point_of(content, corners[0]), b = point_of(content, corners[1]);
        Vec3 c = point_of(content, corners[2]);
        double volume = v3_dot(a, v3_cross(v3_sub(b, a), v3_sub(c, a))) * (1.0 / 6);
        Shell *shell = &content->shells[content->point_shells[corners[0]]];
        shell->volume += volume;
        shell->moment = v3_add_scaled(shell->moment, v3_add(v3_add(a, b), c), volume * 0.25);
    }
}

static void look_closer(Content *content) {
    Arena *scratch = content->lane->scratch;
    content->points = SCRATCH(scratch, brz_vec3, content->point_count);
    for (uint32_t i = 0; i < content->point_count; i++) {
        content->points[i] = v3_narrow(point_of(content, i));
    }
    uint32_t *shells = SCRATCH(scratch, uint32_t, content->triangle_count);
    for (size_t t = 0; t < content->triangle_count; t++) {
        shells[t] = content->point_shells[content->triangles[3 * t]];
    }
    content->shell_triangles =
        brz_fill_buckets(scratch, shells, content->triangle_count, content->shell_count);
    for (uint32_t i = 0; i < content->items.count; i++) {
        if (content->item_points[i] != NONE) {
            Shell *shell = &content->shells[content->point_shells[content->item_points[i]]];
            uint32_t part = part_of_item(content->cut, content->items.items[i]);
            shell->is_mixed |= shell->has_part && shell->part != part;
            shell->has_part = true;
            shell->part = part;
        }
    }
}

/* Appends the shell's triangles, and returns how many it has. */
static uint32_t copy_shell(const Content *content, uint32_t shell, uint32_t *triangles) {
    IndexList list = bucket_at(&content->shell_triangles, shell);
    for (size_t i = 0; i < 3 * (size_t)list.count; i++) {
        triangles[i] = content->triangles[3 * (size_t)list.items[i / 3] + i % 3];
    }
    return list.count;
}

/* No thicker than what rounding, or an earlier cut in the same plane, may leave. */
static bool is_sliver(const Content *content, uint32_t shell) {
    IndexList list = bucket_at(&content->shell_triangles, shell);
    double area = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const uint32_t *corners = &content->triangles[3 * (size_t)list.items[i]];
        Vec3 a = point_of(content, corners[0]);
        area += v3_length(v3_cross(v3_sub(point_of(content, corners[1]), a),
                                   v3_sub(point_of(content, corners[2]), a)));
    }
    return fabs(content->shells[shell].volume) <=
           area * larger(PROBE_DEPTH, content->cut->probe_depth);
}

/* The smallest shell round the cavity; failing that, the largest in the cell. */
static void place_cavity(Content *content, uint32_t cavity, uint32_t *triangles) {
    Shell *shells = content->shells;
    uint32_t first = bucket_at(&content->shell_triangles, cavity).items[0];
    Vec3 point = point_of(content, content->triangles[3 * (size_t)first]);
    uint32_t round = NONE, largest = NONE;
    for (uint32_t i = 0; i < content->shell_count; i++) {
        if (shells[i].is_dropped || shells[i].volume <= -shells[cavity].volume) {
            continue;
        }
        largest = largest == NONE || shells[i].volume > shells[largest].volume ? i : largest;
        if ((shells[i].is_mixed || shells[i].part == shells[cavity].part) &&
            (round == NONE || shells[i].volume < shells[round].volume) &&
            brz_winding_number(content->points, triangles, copy_shell(content, i, triangles),
                               point) > 0) {
            round = i;
        }
    }
    shells[cavity].is_dropped = largest == NONE;
    if (largest != NONE) {
        sets_join(content->unions, cavity, round != NONE ? round : largest);
    }
}

/* Whether two shells that are still apart come from different parts of one group. */
static bool may_touch(const Content *content) {
    const uint32_t *groups = content->cut->solid->part_groups;
    const Shell *shells = content->shells;
    if (content->cut->solid->group_count == content->cut->solid->part_count) {
        return false;
    }
    for (uint32_t i = 1; i < content->shell_count; i++) {
        for (uint32_t k = 0; k < i && !shells[i].is_dropped; k++) {
            bool differ =
                shells[i].is_mixed || shells[k].is_mixed || shells[i].part != shells[k].part;
            if (!shells[k].is_dropped && differ &&
                groups[shells[i].part] == groups[shells[k].part]) {
                return true;
            }
        }
    }
    return false;
}

static void join_touching(Content *content, uint32_t *triangles) {
    Arena *scratch = content->lane->scratch;
    uint32_t *parts = SCRATCH(scratch, uint32_t, content->triangle_count);
    uint32_t *shell_parts = SCRATCH(scratch, uint32_t, content->shell_count);
    PartedSurface surface = {content->points, triangles, parts, 0, 0};
    for (uint32_t i = 0; i < content->shell_count; i++) {
        if (!content->shells[i].is_dropped) {
            uint32_t root = sets_root(content->unions, i);
            shell_parts[i] = root == i ? surface.part_count++ : shell_parts[root];
            uint32_t count = copy_shell(content, i, &triangles[3 * (size_t)surface.triangle_count]);
            for (uint32_t k = 0; k < count; k++) {
                parts[surface.triangle_count++] = shell_parts[i];
            }
        }
    }
    uint32_t *groups = SCRATCH(scratch, uint32_t, surface.part_count);
    uint32_t *group_shells =
        SCRATCH_ZEROED(scratch, uint32_t, brz_group_parts(scratch, &surface, groups));
    for (uint32_t i = 0; i < content->shell_count; i++) {
        if (!content->shells[i].is_dropped) {
            uint32_t *first = &group_shells[groups[shell_parts[i]]];
            *first = *first == 0 ? i + 1 : *first;
            sets_join(content->unions, *first - 1, i);
        }
    }
}

static void unite_shells(Content *content, double small) {
    look_closer(content);
    Shell *shells = content->shells;
    uint32_t *triangles =
        SCRATCH(content->lane->scratch, uint32_t, 3 * (size_t)content->triangle_count);
    for (uint32_t i = 0; i < content->shell_count; i++) {
        shells[i].is_dropped = fabs(shells[i].volume) < small && is_sliver(content, i);
    }
    for (uint32_t i = 0; i < content->shell_count; i++) {
        if (!shells[i].is_dropped && shells[i].volume < 0) {
            place_cavity(content, i, triangles);
        }
    }
    if (!content->cut->def->decompose) {
        for (uint32_t i = 0, first = NONE; i < content->shell_count; i++) {
            if (!shells[i].is_dropped) {
                first = sets_join(content->unions, first == NONE ? i : first, i);
            }
        }
    } else if (may_touch(content)) {
        join_touching(content, triangles);
    }
}

/* Turns `unions` into the component of each shell. */
static void add_up_components(const Content *content, CellContent *cell) {
    uint32_t *unions = content->unions;
    cell->components = SCRATCH_ZEROED(content->lane->keep, Component, content->shell_count);
    for (uint32_t i = 0; i < content->shell_count; i++) {
        const Shell *shell = &content->shells[i];
        unions[i] = shell->is_dropped ? NONE : unions[i] == i ? cell->count++ : unions[unions[i]];
        if (unions[i] != NONE) {
            Component *component = &cell->components[unions[i]];
            component->volume += shell->volume;
            component->centre = v3_add(component->centre, shell->moment);
        }
    }
    Vec3 first = content->cut->points[content->point_numbers[0]];
    for (Component *each = cell->components; each < cell->components + cell->count; each++) {
        each->centre = v3_add_scaled(first, each->centre, each->volume > 0 ? 1 / each->volume : 0);
    }
}

/* Reorders the cell's items in place. */
static void deal_items(Cut *cut, const Content *content, CellContent *cell) {
    IndexList items = content->items;
    uint32_t *owners = content->item_points;
    for (uint32_t i = 0; i < items.count; i++) {
        owners[i] = owners[i] == NONE ? NONE : content->unions[content->point_shells[owners[i]]];
        if (items.items[i] >= first_patch_item(cut)) {
            uint32_t side = items.items[i] - first_patch_item(cut);
            cut->patches[side / 2].components[side % 2] = owners[i];
        }
    }
    Buckets dealt = brz_fill_buckets(content->lane->scratch, owners, items.count, cell->count);
    for (uint32_t i = 0; i < dealt.starts[cell->count]; i++) {
        dealt.items[i] = items.items[dealt.items[i]];
    }
    for (uint32_t i = 0; i < dealt.starts[cell->count]; i++) {
        items.items[i] = dealt.items[i];
    }
    dealt.items = items.items;
    for (uint32_t i = 0; i < cell->count; i++) {
        cell->components[i].items = bucket_at(&dealt, i);
    }
}

void brz_find_components(Cut *cut, Lane *lane, uint32_t cell) {
    Content content = {.cut = cut, .lane = lane, .items = bucket_at(&cut->cell_items, cell)};
    find_shells(&content);
    if (content.shell_count == 0) {
        return;
    }
    weigh_shells(&content);
    content.unions = sets_create(lane->scratch, content.shell_count);
    double small = SLIVER_SHARE * volume_in_frame(&cut->frame, cut->solid);
    if (content.shell_count > 1 || content.shells[0].volume < small) {
        unite_shells(&content, small);
    }
    add_up_components(&content, &cut->cells[cell]);
    deal_items(cut, &content, &cut->cells[cell]);
}
