/* Glues the cells that came loose into pieces. */
#include "fracture/carve/cells.h"

#include "base/sets.h"

/* A piece that fills less than this of its hull gets a hull for each of its cells. */
#define LEAST_FILL 0.55
/* A piece that is on average thinner than this share of the crumb size is a crumb. */
#define FLAKE 0.015

/* Cells of one of the cutter's pieces stay together if they share a face, or if they are of shells
 * that cross there. `loose` is in the order of those pieces. */
static Buckets group_cells(Cells *cells, const Keyed *loose, uint32_t count,
                           uint32_t *group_count) {
    uint32_t *places = blank_indices(cells->arena, cells->cells.count);
    Box *bounds = SCRATCH(cells->arena, Box, count);
    uint32_t *groups = sets_create(cells->arena, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = loose[i].item;
        places[cell] = i;
        for (uint32_t k = 0; k < cell_at(cells, cell)->polygons.count; k++) {
            uint32_t other = cell_beyond(polygon_of(cells, cell, k), cell);
            if (other != NO_INDEX && places[other] != NO_INDEX &&
                loose[places[other]].key == loose[i].key) {
                sets_join(groups, i, places[other]);
            }
        }
        if (cells->carving->shell_count == 1) {
            continue;
        }
        brz_list_cell_points(cells, cell);
        bounds[i] = box_expand(brz_bounds_of_listed(cells), cells->clearance);
        for (uint32_t k = i; k-- > 0 && loose[k].key == loose[i].key;) {
            if (cell_at(cells, loose[k].item)->shell != cell_at(cells, cell)->shell &&
                box_overlaps(bounds[i], bounds[k])) {
                sets_join(groups, i, k);
            }
        }
    }
    *group_count = sets_number(groups, count);
    Buckets buckets = brz_fill_buckets(cells->arena, groups, count, *group_count);
    for (uint32_t i = 0; i < count; i++) {
        buckets.items[i] = loose[buckets.items[i]].item;
    }
    return buckets;
}

/* A new cell, with copies of the members' polygons that are not between two of them. */
static uint32_t glue_cells(Cells *cells, IndexList members) {
    uint32_t glued = brz_add_sibling(cells, members.items[0]);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t cell = members.items[i];
        brz_refresh_cell(cells, cell);
        for (uint32_t k = 0; k < cell_at(cells, cell)->polygons.count; k++) {
            Polygon polygon = *polygon_of(cells, cell, k);
            uint32_t other = cell_beyond(&polygon, cell);
            if (other != NO_INDEX && cell_at(cells, other)->piece == cell_at(cells, cell)->piece) {
                continue;
            }
            if (polygon.cells[0] != cell) {
                const uint32_t *corners = polygon.corners;
                polygon.corners = SCRATCH(cells->arena, uint32_t, polygon.count);
                for (uint32_t c = 0; c < polygon.count; c++) {
                    polygon.corners[c] = corners[c > 0 ? polygon.count - c : 0];
                }
                polygon.normal = v3_narrow(v3_scale(v3_widen(polygon.normal), -1));
            }
            polygon.cells[0] = glued;
            polygon.cells[1] = NO_INDEX;
            brz_add_polygon(cells, polygon);
        }
    }
    return glued;
}

/* The glued cell's points are listed. */
static brz_status fit_collider(Cells *cells, IndexList members, Piece *piece) {
    Hull *hulls = SCRATCH(cells->arena, Hull, members.count);
    hulls[0] = brz_hull_of_listed(cells, piece->origin);
    bool fits = members.count == 1 || piece->mass.mass > LEAST_FILL * brz_mass_of_hull(hulls).mass;
    for (uint32_t i = 0; i < members.count && !fits; i++) {
        brz_list_cell_points(cells, members.items[i]);
        hulls[i] = brz_hull_of_listed(cells, piece->origin);
    }
    return brz_collider_from_hulls(cells->arena->context, hulls, fits ? 1 : members.count,
                                   &piece->collider);
}

static brz_status make_piece(Cells *cells, IndexList members, CarveJob *job) {
    Carved *carved = &job->carved;
    uint32_t glued = glue_cells(cells, members);
    if (cell_at(cells, glued)->polygons.count == 0) {
        return BRZ_OK;
    }
    Chunk chunk = brz_view_cell(cells, glued);
    double volume = chunk.mass.mass, size = diagonal_of(chunk.bounds);
    carved->volume += volume;
    carved->bounds = box_union(carved->bounds, chunk.bounds);
    if (job->bite->shape == BITE_KERF || size < job->crumb_size ||
        volume <= FLAKE * job->crumb_size * size * size) {
        carved->crumb_volume += volume;
        double share = volume > 0 ? volume / carved->crumb_volume : 0;
        carved->crumb_centre = v3_lerp(carved->crumb_centre, chunk.mass.centre, share);
        return BRZ_OK;
    }
    Piece *piece = &carved->pieces.items[carved->pieces.count++];
    *piece = (Piece){.origin = chunk.mass.centre, .mass = chunk.mass};
    piece->mass.centre = v3(0, 0, 0);
    piece->substance = substance_of(job->look.substances, chunk.material);
    TRY(fit_collider(cells, members, piece));
    TRY(brz_draw_loose_chunk(cells->arena, cells->carving->surface, &chunk, piece->origin,
                             &job->look, &piece->mesh));
    piece->mesh->is_piece = true;
    for (uint32_t i = 1; i < members.count; i++) {
        piece->mesh->is_piece &= cell_at(cells, members.items[i])->shell == chunk.shell;
    }
    return BRZ_OK;
}

brz_status brz_gather_pieces(Cells *cells, IndexList loose, CarveJob *job) {
    Keyed *order = SCRATCH(cells->arena, Keyed, loose.count);
    for (uint32_t i = 0; i < loose.count; i++) {
        order[i] = (Keyed){cell_at(cells, loose.items[i])->piece, loose.items[i]};
    }
    brz_sort_keyed(cells->arena, order, loose.count);
    uint32_t count;
    Buckets groups = group_cells(cells, order, loose.count, &count);
    if (!ARRAY_RESERVE(cells->arena->context, &job->carved.pieces, count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t group = 0; group < count; group++) {
        TRY(make_piece(cells, bucket_at(&groups, group), job));
    }
    return BRZ_OK;
}
