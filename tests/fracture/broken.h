/* A set of pieces read through the public API, and the checks that every fracture must pass. */
#ifndef BRZ_TESTS_FRACTURE_BROKEN_H
#define BRZ_TESTS_FRACTURE_BROKEN_H

#include "base/context.h"
#include "base/vector.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <brisance/fracture.h>

typedef struct Broken {
    brz_world *world;
    brz_pieces handle;
    uint32_t count, bond_count;
    brz_piece *pieces;
    brz_mesh_view *views;
    brz_piece_bond *bonds;
    double volume;
} Broken;

/* CMocka fixtures: the state is a world. */
int open_world(void **state);
int close_world(void **state);
#define world_test(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

Broken break_mesh(brz_world *world, brz_mesh mesh, const brz_fracture_def *def);
Broken break_again(const Broken *broken, const brz_fracture_def *def);
void free_broken(const Broken *broken);

brz_fracture_def pattern_def(brz_pattern pattern, uint32_t amount);
brz_fracture_def slices_def(const brz_plane *planes, uint32_t count);
brz_fracture_def points_def(const brz_dvec3 *sites, uint32_t count);
/* With colliders, and with sites or planes about the origin if the pattern needs them. */
brz_fracture_def sample_def(brz_pattern pattern, uint32_t amount);

/* Skips the test if there are no models, or no importer. */
brz_mesh load_model(brz_world *world, const char *name);
/* An open part of the mesh, with no normals. */
brz_mesh first_triangles(brz_world *world, brz_mesh mesh, uint32_t count);
double volume_of(brz_world *world, brz_mesh mesh);
double repaired_volume_of(brz_world *world, brz_mesh mesh);

/* Null if every piece is closed, has volume and is not folded, and the meshes' volumes add up to
 * `volume` within 1e-5. Otherwise what is wrong, valid until the next call. */
const char *find_fault(const Broken *broken, double volume);
void assert_sound(const Broken *broken, double volume);
/* How many pairs of triangles of one piece pass through each other, by more than `margin` m. */
uint32_t count_self_crossings(const Broken *broken, double margin);
/* Random points are in as many pieces as shells of the mesh. */
void assert_fills(const Broken *broken, brz_mesh mesh, uint32_t samples);

/* In the source's coordinates. */
Vec3 vertex_of(const Broken *broken, uint32_t piece, uint32_t vertex);
Box bounds_of(const Broken *broken, uint32_t piece);
double cut_area_of(const Broken *broken, uint32_t piece);
uint32_t triangles_in(const Broken *broken);
/* Of everything that can be read about the pieces and their bonds, but for colliders. */
uint64_t hash_of(const Broken *broken);
uint64_t hash_of_hulls(const Broken *broken);

#endif
