/* The peers of the fracture benchmarks. */
#ifndef BRZ_BENCH_FRACTURE_PEERS_H
#define BRZ_BENCH_FRACTURE_PEERS_H

#include <brisance/mesh.h>

#include <stdio.h>

typedef struct SiteCloud {
    brz_dvec3 *sites;
    uint32_t count;
    brz_dvec3 low, high;
} SiteCloud;

/* Voro++ works out every cell's vertices, faces, neighbours and volume, with a search grid of
 * `blocks` a side. Writes each cell's volume, and returns how many pairs of cells are neighbours.
 */
BRZ_EXTERN uint32_t voro_measure_cells(const SiteCloud *cloud, int blocks, double *volumes);
/* Works out only the vertices. If there is a file, writes them to it as a JSON array of arrays. */
BRZ_EXTERN void voro_write_cells(const SiteCloud *cloud, FILE *file);

/* The median time in which manifold-3d makes the mesh's share of every cell, as a triangle mesh.
 * Writes each share's volume. */
BRZ_EXTERN double manifold_time_pieces(const brz_mesh_view *mesh, const SiteCloud *cloud,
                                       uint32_t repeats, double *volumes);
/* The median time in which it makes its solid of the mesh's arrays. Writes that solid's volume. */
BRZ_EXTERN double manifold_time_solid(const brz_mesh_view *mesh, uint32_t repeats, double *volume);

#endif
