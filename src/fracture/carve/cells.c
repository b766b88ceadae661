/* From chunks to cells, and back. */
#include "fracture/carve/cells.h"

#include "base/sets.h"

/* A share of the carving's size: enough for floats to keep the ends of a new edge apart. */
#define CLEARANCE 2e-6

Cells brz_start_cells(Arena *arena, const Carving *carving) {
    return (Cells){.arena = arena,
                   .carving = carving,
                   .ids_taken = carving->ids_taken,
                   .clearance = CLEARANCE * carving->size};
}

uint32_t brz_add_cell_point(Cells *cells, Vec3 position, uint32_t id) {
    SCRATCH_PUSH(cells->arena, &cells->points, (CellPoint){.position = position, .id = id});
    return cells->points.count - 1;
}

uint32_t brz_add_polygon(Cells *cells, Polygon polygon) {
    uint32_t index = cells->polygons.count;
    SCRATCH_PUSH(cells->arena, &cells->polygons, polygon);
    for (int side = 0; side < 2 && polygon.cells[side] != NO_INDEX; side++) {
        SCRATCH_PUSH(cells->arena, &cell_at(cells, polygon.cells[side])->polygons, index);
    }
    return index;
}

uint32_t brz_cell_of_slot(Cells *cells, uint32_t slot) {
    uint32_t found = map_get(&cells->cell_of_slot, slot);
    if (found == 0) {
        const Chunk *chunk = cells->carving->chunks.items[slot];
        Cell cell = {.chunk = chunk, .origin = slot, .slot = slot, .piece = NO_INDEX};
        cell.shell = chunk->shell;
        cell.material = chunk->material;
        SCRATCH_PUSH(cells->arena, &cells->cells, cell);
        found = cells->cells.count;
        brz_map_set(cells->arena, &cells->cell_of_slot, slot, found);
    }
    return found - 1;
}

uint32_t brz_add_sibling(Cells *cells, uint32_t cell) {
    Cell *elder = cell_at(cells, cell);
    elder->is_reshaped = elder->is_changed = elder->looks_changed = true;
    Cell sibling = *elder;
    sibling.polygons = (IndexArray){0};
    sibling.slot = NO_INDEX;
    SCRATCH_RESERVE(cells->arena, &sibling.polygons, elder->polygons.count + 4);
    SCRATCH_PUSH(cells->arena, &cells->cells, sibling);
    return cells->cells.count - 1;
}

static uint32_t *load_points(Cells *cells, const Chunk *chunk) {
    uint32_t *indices = SCRATCH(cells->arena, uint32_t, chunk->point_count);
    for (uint32_t i = 0; i < chunk->point_count; i++) {
        uint32_t id = chunk->point_ids[i];
        uint32_t found = map_get(&cells->point_of_id, id);
        if (found == 0) {
            found = brz_add_cell_point(cells, chunk->points[i], id) + 1;
            brz_map_set(cells->arena, &cells->point_of_id, id, found);
        }
        indices[i] = found - 1;
    }
    return indices;
}

void brz_load_cell(Cells *cells, uint32_t cell) {
    if (cell_at(cells, cell)->is_loaded) {
        return;
    }
    cell_at(cells, cell)->is_loaded = true;
    const Chunk *chunk = cell_at(cells, cell)->chunk;
    const uint32_t *points = load_points(cells, chunk);
    uint32_t *corners = SCRATCH(cells->arena, uint32_t, chunk->faces[chunk->face_count].first);
    SCRATCH_RESERVE(cells->arena, &cell_at(cells, cell)->polygons, chunk->face_count);
    for (uint32_t f = 0; f < chunk->face_count; f++) {
        const ChunkFace *face = &chunk->faces[f];
        bool is_cut = f < chunk->cut_count;
        uint32_t other =
            is_cut && face->link != NO_INDEX ? brz_cell_of_slot(cells, face->link) : NO_INDEX;
        if (other != NO_INDEX && cell_at(cells, other)->is_loaded) {
            continue;
        }
        for (uint32_t k = face->first; k < face[1].first; k++) {
            corners[k] = points[chunk->corners[k]];
        }
        brz_add_polygon(cells, (Polygon){corners + face->first,
                                         corner_count_of_face(face),
                                         is_cut ? NO_INDEX : face->link,
                                         {cell, other},
                                         face->normal,
                                         face->is_flat,
                                         0});
    }
}

void brz_note_polygon_changed(Cells *cells, const Polygon *polygon) {
    Cell *first = cell_at(cells, polygon->cells[0]);
    first->is_changed = true;
    if (polygon->cells[1] == NO_INDEX) {
        first->looks_changed = true;
    } else {
        cell_at(cells, polygon->cells[1])->is_changed = true;
    }
}

/* The point on an edge, or NO_INDEX. */
static inline uint32_t middle_of(const Cells *cells, uint32_t a, uint32_t b) {
    bool may_be_split = cells->points.items[a].split_at > 0 && cells->points.items[b].split_at > 0;
    return may_be_split ? map_get(&cells->middle_of_edge, key_of_edge(a, b)) - 1 : NO_INDEX;
}

void brz_follow_edge(Cells *cells, uint32_t a, uint32_t b, IndexArray *corners) {
    for (uint32_t middle; (middle = middle_of(cells, a, b)) != NO_INDEX; a = middle) {
        brz_follow_edge(cells, a, middle, corners);
    }
    SCRATCH_PUSH(cells->arena, corners, a);
}

/* Whether a point has been put on one of its edges since it was last fresh. */
static inline bool is_stale(const Cells *cells, const Polygon *polygon) {
    const CellPoint *points = cells->points.items;
    uint32_t since = polygon->fresh_at > 0 ? polygon->fresh_at : 1;
    uint32_t before = polygon->corners[polygon->count - 1];
    bool was_split = points[before].split_at >= since;
    for (uint32_t k = 0; k < polygon->count; before = polygon->corners[k++]) {
        bool is_split = points[polygon->corners[k]].split_at >= since;
        if (is_split & was_split && middle_of(cells, before, polygon->corners[k]) != NO_INDEX) {
            return true;
        }
        was_split = is_split;
    }
    return false;
}

static void follow_edges(Cells *cells, Polygon *polygon) {
    const uint32_t *old = polygon->corners;
    uint32_t count = polygon->count;
    IndexArray corners = {SCRATCH(cells->arena, uint32_t, count + 4), 0, count + 4};
    for (uint32_t k = 0; k < count; k++) {
        brz_follow_edge(cells, old[k], old[k + 1 < count ? k + 1 : 0], &corners);
    }
    polygon->corners = corners.items;
    polygon->count = corners.count;
    brz_note_polygon_changed(cells, polygon);
}

void brz_refresh_cell(Cells *cells, uint32_t cell) {
    const IndexArray own = cell_at(cells, cell)->polygons;
    for (uint32_t i = 0; i < own.count; i++) {
        Polygon *polygon = &cells->polygons.items[own.items[i]];
        if (polygon->fresh_at < cells->points.count && is_stale(cells, polygon)) {
            follow_edges(cells, polygon);
        }
        polygon->fresh_at = cells->points.count;
    }
}

/* About one corner in three is new, which no branch predicts. */
void brz_list_cell_points(Cells *cells, uint32_t cell) {
    brz_refresh_cell(cells, cell);
    const IndexArray own = cell_at(cells, cell)->polygons;
    uint32_t mark = ++cells->mark, count = 0;
    cells->listed.count = 0;
    SCRATCH_RESERVE(cells->arena, &cells->listed, cells->points.count + 1);
    uint32_t *listed = cells->listed.items;
    CellPoint *points = cells->points.items;
    for (uint32_t i = 0; i < own.count; i++) {
        const Polygon *polygon = &cells->polygons.items[own.items[i]];
        for (uint32_t k = 0, end = polygon->count; k < end; k++) {
            uint32_t index = listed[count] = polygon->corners[k];
            count += points[index].mark != mark;
            points[index].mark = mark;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        points[listed[i]].number = i;
    }
    cells->listed.count = count;
}

Box brz_bounds_of_listed(const Cells *cells) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < cells->listed.count; i++) {
        bounds = box_include(bounds, cells->points.items[cells->listed.items[i]].position);
    }
    return bounds;
}

Hull brz_hull_of_listed(Cells *cells, Vec3 origin) {
    brz_vec3 *points = SCRATCH(cells->arena, brz_vec3, cells->listed.count);
    for (uint32_t i = 0; i < cells->listed.count; i++) {
        points[i] = v3_narrow(v3_sub(cells->points.items[cells->listed.items[i]].position, origin));
    }
    return brz_hull_of_points(cells->arena, points, cells->listed.count);
}

static uint32_t number_at(const Cells *cells, const Polygon *polygon, uint32_t corner) {
    return cells->points.items[polygon->corners[corner]].number;
}

static bool has_cavity(Cells *cells, uint32_t cell, const uint32_t *parts, uint32_t part_count) {
    double *volumes = SCRATCH_ZEROED(cells->arena, double, part_count);
    Vec3 origin = cells->points.items[cells->listed.items[0]].position;
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        const Polygon *polygon = polygon_of(cells, cell, i);
        double cone =
            v3_dot(area_of_polygon(cells, polygon), v3_sub(corner_of(cells, polygon, 0), origin));
        volumes[parts[number_at(cells, polygon, 0)]] += polygon->cells[0] == cell ? cone : -cone;
    }
    double noise = cells->clearance * cells->clearance * cells->carving->size;
    for (uint32_t part = 0; part < part_count; part++) {
        if (volumes[part] < -noise) {
            return true;
        }
    }
    return false;
}

void brz_part_cell(Cells *cells, uint32_t cell) {
    brz_list_cell_points(cells, cell);
    uint32_t *parts = sets_create(cells->arena, cells->listed.count);
    IndexArray all = cell_at(cells, cell)->polygons;
    for (uint32_t i = 0; i < all.count; i++) {
        const Polygon *polygon = polygon_of(cells, cell, i);
        for (uint32_t k = 1; k < polygon->count; k++) {
            sets_join(parts, number_at(cells, polygon, 0), number_at(cells, polygon, k));
        }
    }
    uint32_t part_count = sets_number(parts, cells->listed.count);
    if (part_count < 2 || has_cavity(cells, cell, parts, part_count)) {
        return;
    }
    uint32_t second = cells->cells.count;
    cell_at(cells, cell)->polygons.count = 0;
    for (uint32_t part = 1; part < part_count; part++) {
        brz_add_sibling(cells, cell);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t index = all.items[i];
        Polygon *polygon = &cells->polygons.items[index];
        uint32_t part = parts[number_at(cells, polygon, 0)];
        uint32_t owner = part == 0 ? cell : second + part - 1;
        polygon->cells[polygon->cells[0] != cell] = owner;
        brz_note_polygon_changed(cells, polygon);
        SCRATCH_PUSH(cells->arena, &cell_at(cells, owner)->polygons, index);
    }
}

static uint32_t store_faces(const Cells *cells, uint32_t cell, bool cuts, Chunk *chunk,
                            uint32_t stored) {
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        const Polygon *polygon = polygon_of(cells, cell, i);
        if ((polygon->triangle == NO_INDEX) != cuts) {
            continue;
        }
        ChunkFace *face = &chunk->faces[stored++];
        uint32_t other = cell_beyond(polygon, cell);
        bool is_turned = polygon->cells[0] != cell;
        face->is_flat = polygon->is_flat;
        face->link = other == NO_INDEX ? polygon->triangle : cell_at(cells, other)->slot;
        face->normal = v3_narrow(v3_scale(v3_widen(polygon->normal), is_turned ? -1 : 1));
        for (uint32_t k = 0; k < polygon->count; k++) {
            chunk->corners[face->first + k] =
                number_at(cells, polygon, is_turned && k > 0 ? polygon->count - k : k);
        }
        face[1].first = face->first + polygon->count;
    }
    return stored;
}

static uint32_t count_corners(const Cells *cells, uint32_t cell) {
    uint32_t corners = 0;
    for (uint32_t i = 0; i < cell_at(cells, cell)->polygons.count; i++) {
        corners += polygon_of(cells, cell, i)->count;
    }
    return corners;
}

static void fill_chunk(const Cells *cells, uint32_t cell, Chunk *chunk) {
    for (uint32_t i = 0; i < chunk->point_count; i++) {
        const CellPoint *point = &cells->points.items[cells->listed.items[i]];
        chunk->points[i] = point->position;
        chunk->point_ids[i] = point->id;
    }
    chunk->faces[0].first = 0;
    chunk->cut_count = store_faces(cells, cell, true, chunk, 0);
    store_faces(cells, cell, false, chunk, chunk->cut_count);
    chunk->shell = cell_at(cells, cell)->shell;
    chunk->material = cell_at(cells, cell)->material;
    chunk->grain =
        cell_at(cells, cell)->chunk ? cell_at(cells, cell)->chunk->grain : (brz_vec3){0, 1, 0};
}

Chunk brz_view_cell(Cells *cells, uint32_t cell) {
    brz_list_cell_points(cells, cell);
    Chunk chunk = {.point_count = cells->listed.count,
                   .face_count = cell_at(cells, cell)->polygons.count};
    chunk.points = SCRATCH(cells->arena, Vec3, chunk.point_count);
    chunk.point_ids = SCRATCH(cells->arena, uint32_t, chunk.point_count);
    chunk.faces = SCRATCH(cells->arena, ChunkFace, chunk.face_count + 1);
    chunk.corners = SCRATCH(cells->arena, uint32_t, count_corners(cells, cell));
    fill_chunk(cells, cell, &chunk);
    brz_measure_chunk(&chunk);
    return chunk;
}

brz_status brz_store_cell(Cells *cells, uint32_t cell, Chunk **chunk) {
    Context *context = cells->arena->context;
    brz_list_cell_points(cells, cell);
    const Cell *stored = cell_at(cells, cell);
    Chunk *made = brz_allocate_chunk(context, cells->listed.count, stored->polygons.count,
                                     count_corners(cells, cell));
    *chunk = made;
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    fill_chunk(cells, cell, made);
    if (!stored->is_reshaped) {
        const Chunk *before = stored->chunk;
        made->bounds = before->bounds;
        made->mass = before->mass;
        made->collider = retain_collider(before->collider);
        made->drawing =
            before->drawing && !stored->looks_changed ? retain_mesh(before->drawing) : NULL;
        return BRZ_OK;
    }
    brz_measure_chunk(made);
    ArenaMark mark = arena_mark(cells->arena);
    Hull fitted = brz_hull_of_listed(cells, v3(0, 0, 0));
    brz_status status = brz_collider_from_hulls(context, &fitted, 1, &made->collider);
    brz_arena_rewind(cells->arena, mark);
    return status;
}
