/* Measures a mesh with none of the library's geometry code. */
#ifndef BRZ_TESTS_SOLID_CHECK_H
#define BRZ_TESTS_SOLID_CHECK_H

#include <brisance/mesh.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SolidCheck {
    uint32_t open_edges; /* with no opposite, once equal positions are joined */
    double volume;       /* signed; space that shells share counts for each */
    brz_dvec3 centre;
    double area, cut_area;
    double folded_area; /* of triangles that lie flat on a neighbour and face the other way */
} SolidCheck;

brz_mesh_view view_of(brz_world *world, brz_mesh mesh);
SolidCheck check_solid(const brz_mesh_view *view);
/* Closed, with positive volume, and with no more than 1e-5 of its area folded. */
bool is_sound_solid(const SolidCheck *check);
/* Of the faces with this material that are not cut faces. */
double material_area(const brz_mesh_view *view, uint32_t material);
/* How many times the surface winds round the point: 1 inside a solid, 0 outside. */
int winding_number(const brz_mesh_view *view, brz_dvec3 point);

#ifdef __cplusplus
}
#endif

#endif
