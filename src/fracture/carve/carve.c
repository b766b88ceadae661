/* Sends the chunks that a cutter reaches down its tree, and gathers what comes of them. */
#include "fracture/carve/carve.h"

#include "fracture/carve/cells.h"
#include "fracture/carve/cutters.h"

/* A chunk that is this many times as long as the cutter is halved first. Otherwise the cutter's
 * planes would run the length of it, and later hits would meet all the slivers. */
#define LONGEST 1.7
/* A share of the crumb size: a plane that would shave off less passes the cell by. */
#define THINNEST 0.08

typedef struct Carver {
    CarveJob *job;
    Cells cells;
    ARRAY(Vec3) positions; /* of the cell in hand */
    Cutters cutters;
    ShellCutter shell; /* for the cell in hand */
    IndexArray loose;  /* cells */
    double thinnest;
} Carver;

/* Whether points within these bounds may enclose some of a piece below the branch. */
static bool may_reach(const Carver *carver, uint32_t branch, const Vec3 *points, uint32_t count,
                      Box bounds) {
    if (branch >= CUTTER_PIECE) {
        return branch != CUTTER_KEEPS;
    }
    const CutterNode *node = &carver->shell.cutter.nodes.items[branch];
    if (!box_overlaps(node->bounds, bounds)) {
        return false;
    }
    double lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double height = plane_distance(node->plane, points[i]);
        lowest = smaller(lowest, height);
        highest = larger(highest, height);
    }
    bool is_behind = lowest < -carver->thinnest || highest <= -lowest;
    bool is_ahead = highest > carver->thinnest || highest > -lowest;
    return (is_behind && may_reach(carver, node->back, points, count, bounds)) ||
           (is_ahead && may_reach(carver, node->front, points, count, bounds));
}

/* Returns their bounds. */
static Box list_points(Carver *carver, uint32_t cell) {
    Cells *cells = &carver->cells;
    brz_list_cell_points(cells, cell);
    carver->positions.count = 0;
    SCRATCH_RESERVE(cells->arena, &carver->positions, cells->listed.count);
    Box bounds = box_empty();
    for (uint32_t i = 0; i < cells->listed.count; i++) {
        Vec3 position = cells->points.items[cells->listed.items[i]].position;
        ARRAY_APPEND(&carver->positions, position);
        bounds = box_include(bounds, position);
    }
    return bounds;
}

static void descend(Carver *carver, uint32_t cell, uint32_t branch);

/* For a cell whose points are listed. */
static void pass_down(Carver *carver, uint32_t cell, uint32_t branch, Box bounds) {
    while (may_reach(carver, branch, carver->positions.items, carver->positions.count, bounds)) {
        if (branch >= CUTTER_PIECE) {
            cell_at(&carver->cells, cell)->piece =
                carver->shell.first_piece + (branch - CUTTER_PIECE);
            return;
        }
        const CutterNode *node = &carver->shell.cutter.nodes.items[branch];
        carver->cells.cuts_flat = node->is_joint || carver->job->bite->shape == BITE_KERF;
        Halves halves = brz_split_cell(&carver->cells, cell, node->plane, carver->thinnest);
        if (halves.back != NO_INDEX && halves.front != NO_INDEX) {
            descend(carver, halves.back, node->back);
            descend(carver, halves.front, node->front);
            return;
        }
        branch = halves.back != NO_INDEX ? node->back : node->front;
    }
}

static void descend(Carver *carver, uint32_t cell, uint32_t branch) {
    if (branch != CUTTER_KEEPS) {
        pass_down(carver, cell, branch,
                  branch < CUTTER_PIECE ? list_points(carver, cell) : box_empty());
    }
}

static void approach(Carver *carver, uint32_t cell) {
    const Cutter *cutter = &carver->shell.cutter;
    Box bounds = list_points(carver, cell);
    if (!may_reach(carver, cutter->root, carver->positions.items, carver->positions.count,
                   bounds)) {
        return;
    }
    Vec3 extent = box_extent(bounds), reach = box_extent(cutter->bounds);
    int axis = longest_axis(extent);
    Halves halves = {NO_INDEX, NO_INDEX};
    if (v3_at(extent, axis) > LONGEST * larger(reach.x, larger(reach.y, reach.z))) {
        double middle = v3_at(bounds.low, axis) + 0.4871 * v3_at(extent, axis);
        double low = v3_at(cutter->bounds.low, axis), high = v3_at(cutter->bounds.high, axis);
        middle = middle < low || middle > high ? middle : middle - low < high - middle ? low : high;
        carver->cells.cuts_flat = false;
        halves = brz_split_cell(&carver->cells, cell, (Plane){v3_axis(axis), middle}, 0);
    }
    if (halves.back == NO_INDEX || halves.front == NO_INDEX) {
        pass_down(carver, cell, cutter->root, bounds);
        return;
    }
    approach(carver, halves.back);
    approach(carver, halves.front);
}

static void cut_chunks(Carver *carver) {
    const CarveJob *job = carver->job;
    Cells *cells = &carver->cells;
    IndexArray near = {0};
    brz_find_chunks(cells->arena, job->carving,
                    brz_bounds_of_cutters(cells->arena, &carver->cutters, job), &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const Chunk *chunk = job->carving->chunks.items[near.items[i]];
        carver->shell = brz_cutter_for(cells->arena, &carver->cutters, job, chunk);
        if (may_reach(carver, carver->shell.cutter.root, chunk->points, chunk->point_count,
                      chunk->bounds)) {
            uint32_t cell = brz_cell_of_slot(cells, near.items[i]);
            brz_load_cell(cells, cell);
            approach(carver, cell);
        }
    }
    for (uint32_t cell = 0, count = cells->cells.count; cell < count; cell++) {
        if (cell_at(cells, cell)->may_be_apart) {
            brz_part_cell(cells, cell);
        }
    }
    for (uint32_t cell = 0; cell < cells->cells.count; cell++) {
        if (cell_at(cells, cell)->piece != NO_INDEX) {
            SCRATCH_PUSH(cells->arena, &carver->loose, cell);
        }
    }
}

/* The neighbours of what changed get its new faces, and the new points on their edges. That may
 * change their own neighbours round the same edges. */
static void mend_neighbours(Cells *cells) {
    for (bool is_first = true, has_loaded = true; has_loaded; is_first = false) {
        has_loaded = false;
        for (uint32_t cell = 0; cell < cells->cells.count; cell++) {
            const Cell *mended = cell_at(cells, cell);
            if (mended->is_loaded ? is_first : mended->is_changed) {
                has_loaded = true;
                brz_load_cell(cells, cell);
                brz_refresh_cell(cells, cell);
            }
        }
    }
}

/* Returns for each cell whether it has lost a neighbour. */
static bool *bare_faces(const Carver *carver) {
    const Cells *cells = &carver->cells;
    bool *is_bared = SCRATCH_ZEROED(cells->arena, bool, cells->cells.count);
    for (uint32_t i = 0; i < carver->loose.count; i++) {
        uint32_t cell = carver->loose.items[i];
        for (uint32_t k = 0; k < cell_at(cells, cell)->polygons.count; k++) {
            uint32_t other = cell_beyond(polygon_of(cells, cell, k), cell);
            if (other != NO_INDEX) {
                is_bared[other] = cell_at(cells, other)->is_changed = true;
                cell_at(cells, other)->looks_changed = true;
            }
        }
    }
    return is_bared;
}

/* New cells take the slots of those that came loose, and then new ones. */
static void assign_slots(Carver *carver, IndexArray *freed) {
    Cells *cells = &carver->cells;
    Carved *carved = &carver->job->carved;
    for (uint32_t i = 0; i < carver->loose.count; i++) {
        Cell *cell = cell_at(cells, carver->loose.items[i]);
        if (cell->slot != NO_INDEX) {
            SCRATCH_PUSH(cells->arena, freed, cell->slot);
        }
        cell->slot = NO_INDEX;
    }
    carved->slot_count = carver->job->carving->chunks.count;
    for (uint32_t at = 0; at < cells->cells.count; at++) {
        Cell *cell = &cells->cells.items[at];
        if (cell->slot == NO_INDEX && cell->piece == NO_INDEX) {
            cell->slot = freed->count > 0 ? freed->items[--freed->count] : carved->slot_count++;
        }
    }
}

static brz_status store_standing(Carver *carver) {
    Cells *cells = &carver->cells;
    Carved *carved = &carver->job->carved;
    uint32_t marked_count = cells->cells.count;
    const bool *is_bared = bare_faces(carver);
    mend_neighbours(cells);
    IndexArray freed = {0};
    assign_slots(carver, &freed);
    if (!ARRAY_RESERVE(cells->arena->context, &carved->changes, cells->cells.count + freed.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < freed.count; i++) {
        ARRAY_APPEND(&carved->changes, (ChunkChange){.slot = freed.items[i], .batch = NO_INDEX});
    }
    for (uint32_t index = 0; index < cells->cells.count; index++) {
        const Cell *cell = cell_at(cells, index);
        if (cell->piece == NO_INDEX && cell->is_changed && cell->is_loaded) {
            ChunkChange *change = &carved->changes.items[carved->changes.count++];
            *change = (ChunkChange){.slot = cell->slot,
                                    .batch = cells->carving->batch_of.items[cell->origin],
                                    .is_bared = index < marked_count && is_bared[index],
                                    .is_reshaped = cell->is_reshaped,
                                    .looks_changed = cell->looks_changed};
            TRY(brz_store_cell(cells, index, &change->chunk));
        }
    }
    carved->ids_taken = cells->ids_taken;
    return BRZ_OK;
}

static brz_status list_origins(const Carver *carver) {
    const Cells *cells = &carver->cells;
    Map listed = {0};
    for (uint32_t i = 0; i < carver->loose.count; i++) {
        uint32_t origin = cell_at(cells, carver->loose.items[i])->origin;
        if (map_get(&listed, origin) == 0 &&
            !ARRAY_PUSH(cells->arena->context, &carver->job->carved.origins, origin)) {
            return BRZ_ERROR_MEMORY;
        }
        brz_map_set(cells->arena, &listed, origin, 1);
    }
    return BRZ_OK;
}

static brz_status carve(Arena *arena, void *data) {
    CarveJob *job = data;
    Carver carver = {.job = job, .cells = brz_start_cells(arena, job->carving)};
    carver.thinnest = larger(THINNEST * job->crumb_size, 8 * carver.cells.clearance);

    job->carved = (Carved){.bounds = box_empty()};
    cut_chunks(&carver);
    if (carver.loose.count == 0) {
        return BRZ_OK;
    }
    TRY(list_origins(&carver));
    TRY(store_standing(&carver));
    return brz_gather_pieces(&carver.cells, (IndexList){carver.loose.items, carver.loose.count},
                             job);
}

brz_status brz_carve(Context *context, CarveJob *job) {
    return brz_arena_run(&context->scratch, carve, job);
}

static bool make_room(Context *context, Carving *carving, const Carved *carved) {
    uint32_t more = carved->slot_count - carving->chunks.count;
    bool has_room = ARRAY_RESERVE(context, &carving->chunks, more) &&
                    ARRAY_RESERVE(context, &carving->batch_of, more);
    for (uint32_t i = 0; has_room && i < carved->changes.count; i++) {
        uint32_t batch = carved->changes.items[i].batch;
        has_room = batch == NO_INDEX || ARRAY_RESERVE(context, &carving->batches.items[batch].slots,
                                                      carved->changes.count);
    }
    return has_room;
}

brz_status brz_apply_carved(Context *context, Carving *carving, const Carved *carved) {
    if (carved->changes.count == 0) {
        return BRZ_OK;
    }
    if (!make_room(context, carving, carved)) {
        return BRZ_ERROR_MEMORY;
    }
    while (carving->chunks.count < carved->slot_count) {
        ARRAY_APPEND(&carving->chunks, NULL);
        ARRAY_APPEND(&carving->batch_of, NO_INDEX);
    }
    for (uint32_t i = 0; i < carved->changes.count; i++) {
        const ChunkChange *change = &carved->changes.items[i];
        brz_release_chunk(context, carving->chunks.items[change->slot]);
        carving->chunks.items[change->slot] = change->chunk;
        brz_move_to_batch(carving, change->slot, change->batch);
        if (change->chunk) {
            change->chunk->references++;
            carving->batches.items[change->batch].needs_mesh |= change->looks_changed;
            carving->batches.items[change->batch].needs_collider |= change->is_reshaped;
        }
    }
    carving->ids_taken = carved->ids_taken;
    return BRZ_OK;
}

void brz_free_carved(Context *context, Carved *carved) {
    for (uint32_t i = 0; i < carved->changes.count; i++) {
        brz_release_chunk(context, carved->changes.items[i].chunk);
    }
    for (uint32_t i = 0; i < carved->pieces.count; i++) {
        brz_release_mesh(context, carved->pieces.items[i].mesh);
        brz_release_collider(context, carved->pieces.items[i].collider);
    }
    ARRAY_FREE(context, &carved->changes);
    ARRAY_FREE(context, &carved->pieces);
    ARRAY_FREE(context, &carved->origins);
}
