/* Reading the items of a cell: whole triangles, then fragments, then the two sides of each patch.
 */
#ifndef BRZ_FRACTURE_CUT_ITEMS_H
#define BRZ_FRACTURE_CUT_ITEMS_H

#include "fracture/cut/cut.h"

static inline uint32_t first_fragment_item(const Cut *cut) {
    return cut->solid->triangle_count;
}

static inline uint32_t first_patch_item(const Cut *cut) {
    return cut->solid->triangle_count + cut->fragment_count;
}

static inline const Fragment *fragment_of_item(const Cut *cut, uint32_t item) {
    return &cut->fragments[item - first_fragment_item(cut)];
}

static inline const Patch *patch_of_item(const Cut *cut, uint32_t item) {
    return cut->patches[(item - first_patch_item(cut)) / 2];
}

static inline uint32_t side_of_item(const Cut *cut, uint32_t item) {
    return (item - first_patch_item(cut)) % 2;
}

static inline uint32_t part_of_item(const Cut *cut, uint32_t item) {
    if (item >= first_patch_item(cut)) {
        return patch_of_item(cut, item)->part;
    }
    bool is_whole = item < first_fragment_item(cut);
    return cut->solid->triangle_parts[is_whole ? item : fragment_of_item(cut, item)->triangle];
}

/* Welding may have left some of a fragment's with no more than two points. */
static inline uint32_t triangles_of_item(const Cut *cut, uint32_t item) {
    return item < first_fragment_item(cut) ? 1
           : item < first_patch_item(cut)  ? fragment_of_item(cut, item)->corner_count - 2
                                           : patch_of_item(cut, item)->triangle_count;
}

static inline uint32_t count_triangles(const Cut *cut, IndexList items) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        count += triangles_of_item(cut, items.items[i]);
    }
    return count;
}

/* The welded points of the triangle of a fragment's fan that ends at corner `last`. */
static inline void fragment_triangle(const Cut *cut, const Fragment *fragment, uint32_t last,
                                     uint32_t points[3]) {
    points[0] = cut->welded[fragment->corners[0].point];
    points[1] = cut->welded[fragment->corners[last - 1].point];
    points[2] = cut->welded[fragment->corners[last].point];
}

static inline void item_triangle(const Cut *cut, uint32_t item, uint32_t index,
                                 uint32_t points[3]) {
    if (item < first_fragment_item(cut)) {
        for (uint32_t k = 0; k < 3; k++) {
            points[k] = cut->triangles[3 * item + k];
        }
    } else if (item < first_patch_item(cut)) {
        fragment_triangle(cut, fragment_of_item(cut, item), index + 2, points);
    } else {
        const Patch *patch = patch_of_item(cut, item);
        const uint32_t *corners = &patch->triangles[3 * index];
        uint32_t side = side_of_item(cut, item);
        points[0] = patch->points[corners[0]];
        points[1] = patch->points[corners[1 + side]];
        points[2] = patch->points[corners[2 - side]];
    }
}

/* Of mass, in the frame. */
static inline Vec3 centre_of_components(const Cut *cut, IndexList components) {
    Vec3 moment = v3(0, 0, 0);
    double volume = 0;
    for (uint32_t i = 0; i < components.count; i++) {
        const Component *component = &cut->components[components.items[i]];
        moment = v3_add_scaled(moment, component->centre, component->volume);
        volume += component->volume;
    }
    return box_nearest(cut->frame.bounds, v3_scale(moment, volume > 0 ? 1 / volume : 0));
}

/* Among all components, or NONE. */
static inline uint32_t component_beside(const Cut *cut, uint32_t patch, uint32_t side) {
    uint32_t cell = cut->diagram.faces[cut->patches[patch]->face].cells[side];
    uint32_t component = cut->side_components[2 * patch + side];
    return component == NONE ? NONE : cut->cells[cell].first + component;
}

#endif
