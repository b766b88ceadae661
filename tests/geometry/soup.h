/* Loose triangles that a test can damage. */
#ifndef BRZ_TESTS_GEOMETRY_SOUP_H
#define BRZ_TESTS_GEOMETRY_SOUP_H

#include "base/vector.h"

#include <brisance/mesh.h>

enum { SOUP_ROOM = 2048 };

typedef struct Soup {
    brz_vec3 corners[SOUP_ROOM][3];
    uint32_t materials[SOUP_ROOM];
    uint32_t count;
} Soup;

void soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t material);
void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d, uint32_t material);
void soup_add_mesh(Soup *soup, brz_world *world, brz_mesh mesh);
/* Moves the last triangle into the gap. */
void soup_remove(Soup *soup, uint32_t triangle);
/* Removes the triangles that face within a few degrees of `direction`. */
void soup_remove_facing(Soup *soup, Vec3 direction);
void soup_flip(Soup *soup, uint32_t triangle);
/* Halves a triangle at its first edge, and leaves the neighbour whole. */
void soup_split(Soup *soup, uint32_t triangle);
/* Its UVs are the x and y of its positions. */
brz_mesh soup_mesh(const Soup *soup, brz_world *world);

/* Repairs the mesh, and checks that the result is sound and has outward normals. */
brz_mesh_report checked_repair(brz_world *world, brz_mesh mesh, const brz_repair_def *def,
                               brz_mesh_view *view);

#endif
