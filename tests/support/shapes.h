/* Meshes for tests and benchmarks, made through the public API. All are closed and face outward,
 * and are the same bits on every run. A failure aborts. */
#ifndef BRZ_TESTS_SHAPES_H
#define BRZ_TESTS_SHAPES_H

#include <brisance/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

brz_mesh shape_box(brz_world *world, float half_x, float half_y, float half_z);
/* One mesh of `count` boxes, which may touch or cross; box i has the material i. */
brz_mesh shape_boxes(brz_world *world, const brz_vec3 *lows, const brz_vec3 *highs, uint32_t count);
/* About the y axis, with 2 * rings * sides triangles, smooth normals and UVs. */
brz_mesh shape_torus(brz_world *world, float radius, float tube_radius, uint32_t rings,
                     uint32_t sides);
/* A concave, bumpy ball with about that many triangles, between 0.55 and 1.45 radii. */
brz_mesh shape_blob(brz_world *world, float radius, uint32_t triangles, uint64_t seed);
/* A cube with a sealed cavity; the arguments are half sides. */
brz_mesh shape_hollow_box(brz_world *world, float outer, float inner);
/* One shell round the cubes marked '#'. `cells` has x running fastest, then y, then z, and the
 * grid starts at the origin. */
brz_mesh shape_voxels(brz_world *world, const char *cells, uint32_t size_x, uint32_t size_y,
                      uint32_t size_z, float side);
/* Of cubes of 0.1 m, from the origin to (0.5, 0.1 * (2 * rungs + 1), 0.1). The rails are at x
 * below 0.1 and above 0.4, and rung i is at y from 0.1 + 0.2 i to 0.2 + 0.2 i. */
brz_mesh shape_ladder(brz_world *world, uint32_t rungs);
/* A round cup of 32 segments that stands on y = 0, with wall and bottom `wall` thick. */
brz_mesh shape_cup(brz_world *world, float radius, float height, float wall);
/* From bare arrays, with material 0. */
brz_mesh shape_from_arrays(brz_world *world, const brz_vec3 *points, uint32_t point_count,
                           const uint32_t *indices, uint32_t index_count);

#ifdef __cplusplus
}
#endif

#endif
