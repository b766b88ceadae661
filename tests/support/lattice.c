#include "support/lattice.h"

#include <stdlib.h>
#include <string.h>

uint32_t lattice_node(Lattice lattice, uint32_t x, uint32_t y, uint32_t z) {
    return (x * lattice.counts[1] + y) * lattice.counts[2] + z;
}

static uint32_t stride(Lattice lattice, int axis) {
    return lattice_node(lattice, axis == 0, axis == 1, axis == 2);
}

static uint32_t place(Lattice lattice, uint32_t node, int axis) {
    return node / stride(lattice, axis) % lattice.counts[axis];
}

Vec3 lattice_centre(Lattice lattice, uint32_t node) {
    return v3_mul(v3(place(lattice, node, 0), place(lattice, node, 1), place(lattice, node, 2)),
                  lattice.block);
}

Graph lattice_graph(Context *context, Lattice lattice) {
    uint32_t node_count = lattice.counts[0] * lattice.counts[1] * lattice.counts[2];
    Bond *bonds = NEW_ARRAY(context, Bond, 3 * (size_t)node_count);
    uint32_t bond_count = 0;
    for (uint32_t node = 0; bonds && node < node_count; node++) {
        for (int axis = 0; axis < 3; axis++) {
            if (place(lattice, node, axis) + 1 == lattice.counts[axis]) {
                continue;
            }
            Vec3 step = v3_mul(v3_axis(axis), lattice.block);
            Vec3 side = v3_mul(v3_axis((axis + 1) % 3), lattice.block);
            bonds[bond_count++] =
                (Bond){node,
                       node + stride(lattice, axis),
                       (float)(v3_length(side) * v3_at(lattice.block, (axis + 2) % 3)),
                       v3_narrow(v3_add_scaled(lattice_centre(lattice, node), step, 0.5)),
                       v3_narrow(v3_axis(axis)),
                       v3_narrow(side)};
        }
    }
    Graph graph;
    if (!bonds || brz_create_graph(context, node_count, bonds, bond_count, &graph) != BRZ_OK) {
        abort();
    }
    brz_free(context, bonds);
    return graph;
}

Stress *lattice_cantilever(Context *context, Lattice lattice, Graph *graph, double density,
                           Strength strength) {
    Stress *stress;
    if (brz_create_stress(context, graph, &stress) != BRZ_OK) {
        abort();
    }
    float mass = (float)(density * lattice.block.x * lattice.block.y * lattice.block.z);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        brz_set_anchor(graph, node, place(lattice, node, 0) == 0);
        stress->nodes[node] =
            (StressNode){v3_narrow(lattice_centre(lattice, node)), mass, .strength = strength};
    }
    return stress;
}

void list_neighbours(const Graph *graph, uint32_t *neighbours) {
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t i = 0; i < graph->nodes[node].link_count; i++) {
            neighbours[graph->nodes[node].first_link + i] = link_at(graph, node, i).node;
        }
    }
}

uint32_t flood_fill(const Graph *graph, const uint32_t *neighbours, uint32_t *labels,
                    uint32_t *queue) {
    memset(labels, 0xff, graph->node_count * sizeof *labels);
    uint32_t label_count = 0;
    for (uint32_t start = 0; start < graph->node_count; start++) {
        if (labels[start] != NO_INDEX || graph->nodes[start].island == NO_INDEX) {
            continue;
        }
        labels[start] = label_count;
        queue[0] = start;
        for (uint32_t done = 0, count = 1; done < count; done++) {
            const Node *node = &graph->nodes[queue[done]];
            for (uint32_t i = node->link_count; i-- > 0;) {
                uint32_t next = neighbours ? neighbours[node->first_link + i]
                                           : link_at(graph, queue[done], i).node;
                if (labels[next] == NO_INDEX) {
                    labels[next] = label_count;
                    queue[count++] = next;
                }
            }
        }
        label_count++;
    }
    return label_count;
}
