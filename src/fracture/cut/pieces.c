/* Builds one piece: its mesh, its mass and its collider. */
#include "fracture/collider.h"
#include "fracture/cut/piece_draft.h"
#include "fracture/cut/rough.h"

/* The centre of mass on a coarse grid, so that moving points there seldom rounds them. */
static Vec3 choose_origin(const Cut *cut, IndexList components) {
    Vec3 centre = centre_of_components(cut, components);
    Vec3 shift = v3(0x3p27, 0x3p27, 0x3p27);
    return v3_sub(v3_add(centre, shift), shift);
}

static MassProperties weigh(const Cut *cut, Arena *arena, PieceDraft *draft) {
    uint32_t part_count = cut->solid->part_count > 1 ? brz_separate_parts(arena, draft) : 1;
    if (part_count > 1 && cut->solid->report.shared_volume > 0) {
        PartedSurface surface = {draft->points, draft->triangle_points, draft->parts,
                                 draft->triangle_count, part_count};
        return brz_mass_of_union(arena, &surface);
    }
    return brz_mass_of_triangles(draft->points, draft->triangle_points, draft->triangle_count);
}

static HullList fit_hulls(const Cut *cut, Arena *arena, const PieceDraft *draft, double volume) {
    ClosedSurface surface = {
        draft->points, draft->triangle_points, draft->point_count, draft->triangle_count, volume,
        NULL};
    return brz_fit_piece_hulls(arena, &surface, cut->def->coarse_colliders);
}

/* A chunk has the hulls of each of its cells, and a rough piece those of its flat self. So the
 * hulls of neighbours do not overlap. */
static HullList fit_cells(const Cut *cut, Worker *worker, IndexList components, Vec3 origin) {
    ARRAY(Hull) hulls = {0};
    double unit = cut->frame.unit;
    IndexList run = {SCRATCH(worker->scratch, uint32_t, components.count), 0};
    for (uint32_t i = 0; i < components.count; i++) {
        if (cut->component_hulls[components.items[i]] != components.items[i]) {
            continue;
        }
        double volume = 0;
        run.count = 0;
        for (uint32_t k = i; k < (cut->sites.rows ? components.count : i + 1); k++) {
            if (cut->component_hulls[components.items[k]] == components.items[i]) {
                run.items[run.count++] = components.items[k];
                volume += cut->components[components.items[k]].volume * unit * unit * unit;
            }
        }
        PieceDraft draft = brz_draft_components(cut, worker, run, cut->component_hulls, origin);
        HullList own = fit_hulls(cut, worker->scratch, &draft, volume);
        for (uint32_t k = 0; k < own.count; k++) {
            SCRATCH_PUSH(worker->scratch, &hulls, own.hulls[k]);
        }
    }
    return (HullList){hulls.items, hulls.count};
}

/* A piece with no outer surface keeps its cut faces, or there would be nothing to draw. */
static bool hide_cut_faces(Arena *arena, PieceDraft *draft) {
    uint32_t hidden = 0;
    for (uint32_t t = 0; t < draft->triangle_count; t++) {
        hidden += (draft->looks[t] & LOOK_NEW) != 0;
    }
    if (hidden == 0 || hidden == draft->triangle_count) {
        return false;
    }
    brz_drop_looks(arena, draft, LOOK_NEW);
    return true;
}

/* Leaves the piece without a mesh if rounding took all its volume. */
void brz_build_piece(Cut *cut, Worker *worker, uint32_t index) {
    Arena *arena = worker->scratch;
    IndexList components = bucket_at(&cut->piece_components, index);
    Vec3 origin = choose_origin(cut, components);
    PieceDraft draft = brz_draft_components(cut->rough ? &cut->rough->twin : cut, worker,
                                            components, cut->component_pieces, origin);
    if (cut->probe_depth > 0) {
        brz_trim_fins(cut, arena, components, origin, &draft);
    }
    if (cut->def->remove_collinear) {
        brz_remove_collinear(arena, &draft, WELD_DISTANCE * cut->frame.unit);
    }
    Piece *piece = &cut->pieces->pieces[index];
    piece->origin = out_of_frame(&cut->frame, origin);
    if (cut->rough && cut->solid->report.shared_volume > 0) {
        /* Shells that cross have rough faces of their own, whose unions would not add up. */
        PieceDraft flat =
            brz_draft_components(cut, worker, components, cut->component_pieces, origin);
        piece->mass = weigh(cut, arena, &flat);
        (void)brz_separate_parts(arena, &draft);
    } else {
        piece->mass = weigh(cut, arena, &draft);
    }
    if (!(piece->mass.mass > 0)) {
        return;
    }
    if (cut->def->colliders) {
        HullList hulls = components.count > 1 || cut->rough
                             ? fit_cells(cut, worker, components, origin)
                             : fit_hulls(cut, arena, &draft, piece->mass.mass);
        worker->status =
            brz_collider_from_hulls(&worker->heap, hulls.hulls, hulls.count, &piece->collider);
    }
    bool is_open = !cut->def->cut_faces && hide_cut_faces(arena, &draft);
    const Mesh *surface = cut->solid->surface;
    piece->mesh = brz_mesh_of_piece(&worker->heap, arena, &draft, surface);
    if (piece->mesh && surface->extras) {
        Vec3 scale = cut->frame.scale;
        Vec3 centre = v3_mul(piece->origin, v3(1 / scale.x, 1 / scale.y, 1 / scale.z));
        brz_give_piece_extras(arena, &draft, surface, centre, piece->mesh);
    }
    if (piece->mesh) {
        piece->mesh->is_piece = !is_open;
    } else {
        worker->status = BRZ_ERROR_MEMORY;
    }
}
