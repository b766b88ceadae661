#include "bench/fracture/peers.h"

#include <voro++.hh>

#include <cmath>
#include <vector>

namespace {

struct Container : voro::container {
    Container(const SiteCloud &cloud, int blocks)
        : voro::container(cloud.low.x, cloud.high.x, cloud.low.y, cloud.high.y, cloud.low.z,
                          cloud.high.z, blocks, blocks, blocks, false, false, false, 8) {
        for (uint32_t i = 0; i < cloud.count; i++) {
            put(static_cast<int>(i), cloud.sites[i].x, cloud.sites[i].y, cloud.sites[i].z);
        }
    }
};

} // namespace

uint32_t voro_measure_cells(const SiteCloud *cloud, int blocks, double *volumes) {
    Container container(*cloud, blocks);
    voro::c_loop_all loop(container);
    voro::voronoicell_neighbor cell;
    std::vector<double> vertices;
    std::vector<int> faces, neighbours;
    uint32_t pairs = 0;
    for (bool more = loop.start(); more; more = loop.inc()) {
        if (container.compute_cell(cell, loop)) {
            cell.vertices(loop.x(), loop.y(), loop.z(), vertices);
            cell.face_vertices(faces);
            cell.neighbors(neighbours);
            volumes[loop.pid()] = cell.volume();
            for (int neighbour : neighbours) {
                pairs += neighbour > loop.pid();
            }
        }
    }
    return pairs;
}

void voro_write_cells(const SiteCloud *cloud, FILE *file) {
    Container container(*cloud, static_cast<int>(std::cbrt(cloud->count / 5.0)) + 1);
    voro::c_loop_all loop(container);
    voro::voronoicell cell;
    std::vector<std::vector<double>> cells(cloud->count);
    for (bool more = loop.start(); more; more = loop.inc()) {
        if (container.compute_cell(cell, loop)) {
            cell.vertices(loop.x(), loop.y(), loop.z(), cells[static_cast<size_t>(loop.pid())]);
        }
    }
    for (size_t i = 0; file && i < cells.size(); i++) {
        fputs(i == 0 ? "[[" : ",[", file);
        for (size_t k = 0; k < cells[i].size(); k++) {
            fprintf(file, "%s%.17g", k == 0 ? "" : ",", cells[i][k]);
        }
        fputs(i + 1 == cells.size() ? "]]" : "]", file);
    }
}
