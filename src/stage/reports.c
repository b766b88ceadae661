#include "base/sort.h"
#include "geometry/triangles.h"
#include "stage/stage.h"

static const brz_reports_def reports_defaults = {
    .loudest = 4, .min_speed = 1, .merge_distance = 1, .min_load = 0.7F};
static const DefField reports_fields[] = {
    FIELD_ANY(brz_reports_def, changed_boxes, BOOL),
    FIELD_ANY(brz_reports_def, impacts, BOOL),
    FIELD_ANY(brz_reports_def, rest, BOOL),
    FIELD_ANY(brz_reports_def, strain, BOOL),
    FIELD(brz_reports_def, loudest, UINT, 1, MAX_SOUNDS),
    FIELD(brz_reports_def, min_speed, FLOAT, 0.1, HUGE_VALUE),
    FIELD(brz_reports_def, merge_distance, FLOAT, 0, HUGE_VALUE),
    FIELD(brz_reports_def, min_load, FLOAT, 0, 1),
};
const DefType brz_reports_def_type = DEF_TYPE(brz_reports_def, reports_defaults, reports_fields);

bool brz_is_sent_to_all(const Reports *reports, brz_event_kind kind) {
    switch (kind) {
    case BRZ_EVENT_CHANGED_BOX:
        return reports->def.changed_boxes;
    case BRZ_EVENT_IMPACT:
        return reports->def.impacts;
    case BRZ_EVENT_REST:
    case BRZ_EVENT_WAKE:
        return reports->def.rest;
    case BRZ_EVENT_STRAIN:
        return reports->def.strain;
    default:
        return true;
    }
}

static double half_area(Box box) {
    Vec3 size = box_extent(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* The box whose union with `box` has the least surface beyond that of the two, and how much. */
static uint32_t find_partner(const Reports *reports, Box box, double *waste) {
    uint32_t best = 0;
    *waste = INFINITY;
    for (uint32_t i = 0; i < reports->box_count; i++) {
        Box other = reports->boxes[i];
        double added = half_area(box_union(box, other)) - half_area(box) - half_area(other);
        best = added < *waste ? i : best;
        *waste = smaller(added, *waste);
    }
    return best;
}

void brz_note_changed_box(Stage *stage, Box box) {
    Reports *reports = &stage->reports;
    if (!is_wanted(reports, BRZ_EVENT_CHANGED_BOX)) {
        return;
    }
    for (;;) {
        double waste;
        uint32_t partner = find_partner(reports, box, &waste);
        if (waste > 0 && reports->box_count < MAX_CHANGED_BOXES) {
            break;
        }
        box = box_union(box, reports->boxes[partner]);
        reports->boxes[partner] = reports->boxes[--reports->box_count];
    }
    reports->boxes[reports->box_count++] = box;
}

void brz_note_sound(Stage *stage, brz_event event) {
    event.index = 1;
    if (!ARRAY_PUSH(stage->context, &stage->reports.sounds, event)) {
        stage->events.lost_in_all++;
    }
}

static double loudness_of(const brz_event *sound) {
    return sound->kind == BRZ_EVENT_IMPACT ? sound->strength : sound->mass;
}

/* An impact keeps the point, speed and mass of the loudest. A heap grows. */
static bool merge_sound(brz_event *louder, const brz_event *sound, double distance) {
    Box box = {louder->low, louder->high};
    bool is_impact = sound->kind == BRZ_EVENT_IMPACT;
    if (louder->name != sound->name || louder->other_name != sound->other_name ||
        v3_distance(is_impact ? louder->point : box_nearest(box, sound->point), sound->point) >
            distance) {
        return false;
    }
    louder->index++;
    louder->strength += sound->strength;
    if (!is_impact) {
        louder->mass += sound->mass;
        louder->point = v3_lerp(louder->point, sound->point, sound->mass / louder->mass);
        louder->low = v3_min(louder->low, sound->point);
        louder->high = v3_max(louder->high, sound->point);
    }
    return true;
}

static void send_loudest(Stage *stage, const Keyed *order, brz_event_kind kind) {
    const Reports *reports = &stage->reports;
    brz_event *kept[MAX_SOUNDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < reports->sounds.count; i++) {
        brz_event *sound = &reports->sounds.items[order[i].item];
        bool is_done = sound->kind != kind;
        for (uint32_t k = 0; k < count && !is_done; k++) {
            is_done = merge_sound(kept[k], sound, reports->def.merge_distance);
        }
        if (!is_done && count < reports->def.loudest) {
            kept[count++] = sound;
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        brz_emit(stage, *kept[k]);
    }
}

static brz_status send_sounds(Arena *arena, void *data) {
    Stage *stage = data;
    uint32_t count = stage->reports.sounds.count;
    Keyed *order = SCRATCH(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (Keyed){falling_key(loudness_of(&stage->reports.sounds.items[i])), i};
    }
    brz_sort_keyed(arena, order, count);
    send_loudest(stage, order, BRZ_EVENT_WAKE);
    send_loudest(stage, order, BRZ_EVENT_IMPACT);
    send_loudest(stage, order, BRZ_EVENT_REST);
    return BRZ_OK;
}

void brz_send_reports(Stage *stage) {
    Reports *reports = &stage->reports;
    if (reports->sounds.count > 0) {
        brz_warn(stage, brz_arena_run(&stage->context->scratch, send_sounds, stage),
                 (brz_event){0});
        reports->sounds.count = 0;
    }
    for (uint32_t i = 0; i < reports->box_count; i++) {
        Box box = reports->boxes[i];
        brz_emit(stage,
                 (brz_event){.kind = BRZ_EVENT_CHANGED_BOX, .low = box.low, .high = box.high});
    }
    reports->box_count = 0;
}
