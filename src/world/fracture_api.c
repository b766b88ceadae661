#include "base/def.h"
#include "fracture/fracture.h"
#include "geometry/hollow.h"
#include "world/world.h"

brz_status brz_mesh_hollow(brz_world *world, brz_mesh mesh, float thickness,
                           uint32_t inner_material, brz_mesh *hollow) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, hollow);
    Mesh *source = brz_resolve_mesh(context, mesh, "mesh"), *made = NULL;
    if (!source) {
        return BRZ_ERROR_HANDLE;
    }
    TRY(brz_check_range(context, "thickness", thickness, TINY, HUGE_VALUE));
    TRY(brz_hollow_mesh(context, source, thickness, inner_material, &made));
    return brz_give_mesh(context, made, hollow);
}

brz_status brz_mesh_fracture(brz_world *world, brz_mesh mesh, const brz_fracture_def *def,
                             brz_pieces *pieces) {
    REQUIRE_WORLD(world);
    Context *context = &world->context;
    REQUIRE(context, pieces);
    Mesh *source = brz_resolve_mesh(context, mesh, "mesh");
    if (!source) {
        return BRZ_ERROR_HANDLE;
    }
    brz_fracture_def checked;
    TRY(brz_copy_fracture_def(context, def, &checked));
    PieceSet *set = NULL;
    brz_status status = brz_fracture_mesh(context, source, &checked, &set);
    brz_free_fracture_def(context, &checked);
    return status == BRZ_OK ? brz_give_pieces(context, set, pieces) : status;
}

static brz_status resolve(brz_world *world, brz_pieces pieces, PieceSet **set) {
    REQUIRE_WORLD(world);
    *set = brz_resolve_pieces(&world->context, pieces, "pieces");
    return *set ? BRZ_OK : BRZ_ERROR_HANDLE;
}

brz_status brz_pieces_fracture(brz_world *world, brz_pieces pieces, const brz_fracture_def *def,
                               brz_pieces *finer) {
    PieceSet *parents = NULL, *set = NULL;
    TRY(resolve(world, pieces, &parents));
    Context *context = &world->context;
    REQUIRE(context, finer);
    brz_fracture_def checked;
    TRY(brz_copy_fracture_def(context, def, &checked));
    brz_status status = brz_fracture_pieces(context, parents, &checked, &set);
    brz_free_fracture_def(context, &checked);
    return status == BRZ_OK ? brz_give_pieces(context, set, finer) : status;
}

brz_status brz_pieces_destroy(brz_world *world, brz_pieces pieces) {
    PieceSet *set = NULL;
    TRY(resolve(world, pieces, &set));
    brz_handle_remove(&world->context, pieces.bits);
    brz_release_piece_set(&world->context, set);
    return BRZ_OK;
}

brz_status brz_pieces_get_state_sized(brz_world *world, brz_pieces pieces, brz_pieces_state *state,
                                      size_t size) {
    PieceSet *set = NULL;
    TRY(resolve(world, pieces, &set));
    REQUIRE(&world->context, state);
    brz_pieces_state result = {.piece_count = set->piece_count, .bond_count = set->bond_count};
    for (uint32_t i = 0; i < set->piece_count; i++) {
        result.volume += set->pieces[i].mass.mass;
    }
    brz_copy_result(state, size, &result, sizeof result);
    return BRZ_OK;
}

static uint32_t hull_count_of(const Piece *piece) {
    return piece->collider ? piece->collider->hull_count : 0;
}

brz_status brz_pieces_get_piece_sized(brz_world *world, brz_pieces pieces, uint32_t index,
                                      brz_piece *piece, size_t size) {
    PieceSet *set = NULL;
    TRY(resolve(world, pieces, &set));
    REQUIRE(&world->context, piece);
    TRY(brz_check_index(&world->context, "index", index, set->piece_count));
    const Piece *found = &set->pieces[index];
    const Vec3 *rows = found->mass.inertia.rows;
    brz_piece result = {.origin = found->origin,
                        .centre = found->mass.centre,
                        .inertia = {rows[0], rows[1], rows[2]},
                        .volume = found->mass.mass,
                        .hull_count = hull_count_of(found),
                        .parent = found->parent};
    TRY(brz_lend_mesh(&world->context, found->mesh, &result.mesh));
    brz_copy_result(piece, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_pieces_get_hull_sized(brz_world *world, brz_pieces pieces, uint32_t piece,
                                     uint32_t index, brz_piece_hull *hull, size_t size) {
    PieceSet *set = NULL;
    TRY(resolve(world, pieces, &set));
    REQUIRE(&world->context, hull);
    TRY(brz_check_index(&world->context, "piece", piece, set->piece_count));
    TRY(brz_check_index(&world->context, "index", index, hull_count_of(&set->pieces[piece])));
    const Hull *found = &set->pieces[piece].collider->hulls[index];
    brz_piece_hull result = {found->vertices, found->face_starts, found->corners,
                             found->vertex_count, found->face_count};
    brz_copy_result(hull, size, &result, sizeof result);
    return BRZ_OK;
}

brz_status brz_pieces_get_bond_sized(brz_world *world, brz_pieces pieces, uint32_t index,
                                     brz_piece_bond *bond, size_t size) {
    PieceSet *set = NULL;
    TRY(resolve(world, pieces, &set));
    REQUIRE(&world->context, bond);
    TRY(brz_check_index(&world->context, "index", index, set->bond_count));
    const PieceBond *found = &set->bonds[index];
    brz_piece_bond result = {found->centre, found->normal, found->area, found->first,
                             found->second};
    brz_copy_result(bond, size, &result, sizeof result);
    return BRZ_OK;
}
