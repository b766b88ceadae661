#include "bench/fracture/node.h"
#include "bench/fracture/peers.h"

/* With no cloud, the one volume is that of the solid. */
double manifold_time_pieces(const brz_mesh_view *mesh, const SiteCloud *cloud, uint32_t repeats,
                            double *volumes) {
    FILE *request = begin_node_request(mesh, repeats);
    if (cloud) {
        (void)fputs(",\"cells\":", request);
        voro_write_cells(cloud, request);
    }
    return ask_node(request, volumes, cloud ? cloud->count : 1);
}

double manifold_time_solid(const brz_mesh_view *mesh, uint32_t repeats, double *volume) {
    return manifold_time_pieces(mesh, NULL, repeats, volume);
}
