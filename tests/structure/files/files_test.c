/* Structures from model files. */
#include "structure/blocks.h"

#include <brisance/io.h>

#include <stdio.h>
#include <unistd.h>

static brz_structure cluster_of(brz_world *world, brz_model model, brz_bonding bonding) {
    brz_rigid_def shards = brz_rigid_def_default();
    shards.model = model;
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.shards = &shards;
    def.bonding = bonding;
    brz_structure structure;
    assert_ok(world, brz_structure_create(world, &def, &structure));
    return structure;
}

/* A search by box would find other bonds, and more. */
static void a_baked_glb_brings_its_bonds(void **state) {
    brz_world *world = *state;
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 30;
    brz_pieces pieces;
    brz_model baked, loaded;
    char path[64];
    (void)snprintf(path, sizeof path, "baked_%ld.glb", (long)getpid());
    assert_ok(world, brz_mesh_fracture(world, box_mesh(world, v3(2, 1, 1)), &fracture, &pieces));
    assert_ok(world, brz_model_create_from_pieces(world, pieces, (brz_model){0}, &baked));
    assert_ok(world, brz_model_export(world, baked, path));
    assert_ok(world, brz_model_import(world, path, NULL, &loaded));
    assert_int_equal(remove(path), 0);
    brz_structure cluster = cluster_of(world, loaded, BRZ_BONDING_BOX);
    brz_pieces_state made;
    assert_ok(world, brz_pieces_get_state(world, pieces, &made));
    assert_int_equal(structure_state(world, cluster).bond_count, made.bond_count);
    for (uint32_t i = 0; i < made.bond_count; i++) {
        brz_piece_bond known;
        assert_ok(world, brz_pieces_get_bond(world, pieces, i, &known));
        brz_bond_state bond =
            bond_state(world, cluster, bond_between(world, cluster, known.first, known.second));
        assert_near(bond.area, known.area, 1e-5);
        assert_near_vector(bond.centre, known.centre, 1e-4);
    }
    assert_near(motions_of(world, cluster).mass, 2 * CONCRETE_DENSITY, 0.1);
}

static void an_artists_fragments_hold_together_by_their_faces(void **state) {
    brz_world *world = *state;
    brz_model model;
    assert_ok(world,
              brz_model_import(world, test_model("prefractured/cube_fragments.glb"), NULL, &model));
    for (int bonding = 0; bonding < 3; bonding++) {
        brz_structure_state cube =
            structure_state(world, cluster_of(world, model, (brz_bonding)bonding));
        assert_true(cube.shard_count > 4);
        assert_int_equal(cube.cluster_count, 1);
        assert_int_equal(cube.clustered_count, cube.shard_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_baked_glb_brings_its_bonds),
        WORLD_TEST(an_artists_fragments_hold_together_by_their_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
