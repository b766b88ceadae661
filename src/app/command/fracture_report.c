#include "app/command/fracture_report.h"

#include "app/command/command.h"

#include <stdio.h>

typedef struct Count {
    const char *key;
    size_t offset;
    const char *one, *many; /* null for what is no repair */
} Count;

#define COUNT(field, one, many)                                                                    \
    { #field, offsetof(brz_mesh_report, field), one, many }

static const Count counts[] = {
    COUNT(shells, NULL, NULL),
    COUNT(cavities, NULL, NULL),
    COUNT(islands, NULL, NULL),
    COUNT(open_edges, NULL, NULL),
    COUNT(joined_vertices, NULL, NULL),
    COUNT(added_triangles, NULL, NULL),
    COUNT(welded_vertices, "vertex welded", "vertices welded"),
    COUNT(dropped_triangles, "needless triangle dropped", "needless triangles dropped"),
    COUNT(flipped_triangles, "triangle flipped", "triangles flipped"),
    COUNT(t_junctions, "T-junction closed", "T-junctions closed"),
    COUNT(non_manifold_edges, "non-manifold edge parted", "non-manifold edges parted"),
    COUNT(capped_holes, "hole capped", "holes capped"),
    COUNT(thickened_shells, "shell thickened", "shells thickened"),
};

static uint32_t count_in(const brz_mesh_report *report, const Count *count) {
    return *(const uint32_t *)((const char *)report + count->offset);
}

void brz_print_repair(const brz_mesh_report *report) {
    int printed = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        uint32_t count = count_in(report, &counts[i]);
        if (counts[i].one && count > 0) {
            printf("%s%u %s", printed++ ? ", " : "Repair: ", count,
                   count == 1 ? counts[i].one : counts[i].many);
        }
    }
    puts(printed ? "" : "Repair: none needed");
}

json_t *brz_repair_json(const brz_mesh_report *report) {
    json_t *object = json_pack("{sb so so}", "changed", (int)report->changed, "volume",
                               brz_json_number(report->volume), "shared_volume",
                               brz_json_number(report->shared_volume));
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        json_object_set_new(object, counts[i].key, json_integer(count_in(report, &counts[i])));
    }
    return object;
}

json_t *brz_warnings_json(brz_world *world, brz_model model) {
    json_t *list = json_array();
    const char *text;
    while (list &&
           brz_model_get_warning(world, model, (uint32_t)json_array_size(list), &text) == BRZ_OK &&
           json_array_append_new(list, brz_json_text(text)) == 0) {
    }
    return list;
}
