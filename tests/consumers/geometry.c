/* Prints a hash of the pieces of every pattern. However the library is compiled, it is the same. */
#include "expect.h"

#include <brisance/brisance.h>

#include <inttypes.h>

static uint64_t hash_pieces(brz_world *world, brz_pieces pieces, uint64_t hash) {
    brz_pieces_state state;
    EXPECT(brz_pieces_get_state(world, pieces, &state) == BRZ_OK && state.piece_count > 1);
    for (uint32_t i = 0; i < state.piece_count; i++) {
        brz_piece piece;
        brz_mesh_view view;
        EXPECT(brz_pieces_get_piece(world, pieces, i, &piece) == BRZ_OK);
        EXPECT(brz_mesh_get_view(world, piece.mesh, &view) == BRZ_OK);
        const unsigned char *bytes = (const unsigned char *)view.positions;
        for (size_t at = 0; at < view.vertex_count * sizeof *view.positions; at++) {
            hash = (hash ^ bytes[at]) * 0x100000001b3U;
        }
    }
    return hash;
}

int main(void) {
    brz_world *world = NULL;
    brz_mesh mesh;
    EXPECT(brz_world_create(NULL, &world, NULL) == BRZ_OK);
    EXPECT(brz_mesh_create_capsule(world, 0.7f, 1.3f, BRZ_AXIS_X, 0, &mesh) == BRZ_OK);

    const brz_pattern patterns[] = {BRZ_PATTERN_VORONOI, BRZ_PATTERN_SPLINTERS, BRZ_PATTERN_SLABS,
                                    BRZ_PATTERN_RADIAL,  BRZ_PATTERN_BRICKS,    BRZ_PATTERN_VOXELS,
                                    BRZ_PATTERN_HEXAGONS};
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        brz_pieces pieces;
        brz_fracture_def def = brz_fracture_def_default();
        def.pattern = patterns[i];
        def.amount = 40;
        EXPECT(brz_mesh_fracture(world, mesh, &def, &pieces) == BRZ_OK);
        hash = hash_pieces(world, pieces, hash);
    }
    printf("%016" PRIx64 "\n", hash);
    brz_world_destroy(world);
    return 0;
}
