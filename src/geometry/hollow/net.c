/* A surface net: the nodes of a grid that are deeper than the walls are thick are open, and each
 * edge from an open node to a closed one gets a quad. Its corners, one in each cube of the grid,
 * are then drawn to the right depth. Nodes are closed until the net is manifold and clears the
 * walls. */
#include "geometry/hollow/cavity.h"

#include "base/sets.h"

/* About how many quads there are, and the most nodes. */
enum { QUADS = 8000, MOST_NODES = 1000000, SETTLING_STEPS = 6 };
/* A pocket of fewer nodes is left solid. */
enum { FEWEST_NODES = 12 };

typedef struct Net {
    const Walls *walls;
    Vec3 origin;
    double spacing;
    uint32_t counts[3], strides[3], node_count;
    bool *is_open;
    uint32_t *cube_points; /* by the cube's lowest node */
    Cavity cavity;
} Net;

static Vec3 node_position(const Net *net, uint32_t node) {
    uint32_t row = node / net->strides[1], layer = node / net->strides[2];
    return v3_add_scaled(net->origin, v3(node % net->counts[0], row % net->counts[1], layer),
                         net->spacing);
}

/* The outermost nodes are outside the part, so an open node has neighbours on all sides. */
static Net lay_grid(const Walls *walls) {
    double area = 0;
    for (uint32_t t = 0; t < walls->triangle_count; t++) {
        area += v3_length(indexed_normal(walls->points, &walls->triangles[3 * t])) / 2;
    }
    Net net = {.walls = walls, .spacing = larger(sqrt(area / QUADS), walls->thickness / 3)};
    Vec3 extent = box_extent(walls->bounds);
    while ((extent.x / net.spacing + 4) * (extent.y / net.spacing + 4) *
               (extent.z / net.spacing + 4) >
           MOST_NODES) {
        net.spacing *= 1.1;
    }
    net.node_count = 1;
    for (int k = 0; k < 3; k++) {
        net.counts[k] = (uint32_t)(v3_at(extent, k) / net.spacing) + 4;
        net.strides[k] = net.node_count;
        net.node_count *= net.counts[k];
    }
    Vec3 span = v3(net.counts[0] - 1, net.counts[1] - 1, net.counts[2] - 1);
    net.origin = v3_add_scaled(box_centre(walls->bounds), span, -net.spacing / 2);
    net.is_open = SCRATCH(walls->arena, bool, net.node_count);
    for (uint32_t node = 0; node < net.node_count; node++) {
        Vec3 position = node_position(&net, node), nearest;
        net.is_open[node] = box_holds(walls->bounds, (Box){position, position}) &&
                            !brz_find_nearest_wall(walls, position, walls->thickness, &nearest) &&
                            brz_walls_enclose(walls, position);
    }
    net.cube_points = blank_indices(walls->arena, net.node_count);
    return net;
}

static uint32_t corner_of_cube(const Net *net, uint32_t cube, unsigned corner) {
    return cube + (corner & 1) + (corner >> 1 & 1) * net->strides[1] +
           (corner >> 2) * net->strides[2];
}

/* `corners` has a bit for each corner of a cube. Whether edges join them all, and no face has just
 * two that are opposite. */
static bool hang_together(unsigned corners) {
    static const unsigned diagonals[6][2] = {{0x09, 0x06}, {0x90, 0x60}, {0x21, 0x12},
                                             {0x84, 0x48}, {0x41, 0x14}, {0x82, 0x28}};
    for (int face = 0; face < 6; face++) {
        unsigned found = corners & (diagonals[face][0] | diagonals[face][1]);
        if (found == diagonals[face][0] || found == diagonals[face][1]) {
            return false;
        }
    }
    return corners != 0x81 && corners != 0x42 && corners != 0x24 && corners != 0x18;
}

static void close_pinches(Net *net) {
    uint32_t cube_count = net->node_count - corner_of_cube(net, 0, 7);
    for (bool has_closed = true; has_closed;) {
        has_closed = false;
        for (uint32_t cube = 0; cube < cube_count; cube++) {
            unsigned open = 0, last = 0;
            for (unsigned corner = 0; corner < 8; corner++) {
                bool is_open = net->is_open[corner_of_cube(net, cube, corner)];
                open |= (unsigned)is_open << corner;
                last = is_open ? corner : last;
            }
            if (open != 0 && open != 0xff &&
                !(hang_together(open) && hang_together(~open & 0xff))) {
                net->is_open[corner_of_cube(net, cube, last)] = false;
                has_closed = true;
            }
        }
    }
}

static void close_pockets(Net *net) {
    Arena *arena = net->walls->arena;
    ArenaMark mark = arena_mark(arena);
    uint32_t *pockets = sets_create(arena, net->node_count);
    uint32_t *sizes = SCRATCH_ZEROED(arena, uint32_t, net->node_count);
    for (uint32_t node = 0; node < net->node_count; node++) {
        for (int axis = 0; axis < 3 && net->is_open[node]; axis++) {
            if (net->is_open[node + net->strides[axis]]) {
                sets_join(pockets, node, node + net->strides[axis]);
            }
        }
    }
    for (uint32_t node = 0; node < net->node_count; node++) {
        sizes[sets_root(pockets, node)]++;
    }
    for (uint32_t node = 0; node < net->node_count; node++) {
        net->is_open[node] = sizes[sets_root(pockets, node)] >= FEWEST_NODES;
    }
    brz_arena_rewind(arena, mark);
}

/* Stays in its cube, so that the net does not fold. */
static uint32_t point_of_cube(Net *net, uint32_t cube) {
    if (net->cube_points[cube] != NO_INDEX) {
        return net->cube_points[cube];
    }
    const Walls *walls = net->walls;
    Vec3 low = node_position(net, cube), point = v3(0, 0, 0), nearest;
    Box room = {low, node_position(net, corner_of_cube(net, cube, 7))};
    room = box_expand(room, -0.02 * net->spacing);
    double open_count = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        uint32_t node = corner_of_cube(net, cube, corner);
        open_count += net->is_open[node];
        point = v3_add_scaled(point, node_position(net, node), net->is_open[node]);
    }
    /* From the closed side it slides into the cavity's edges and corners, which keeps them sharp.
     * It starts no farther out than the wall allows. */
    point = v3_scale(point, 1 / open_count);
    Vec3 outward = v3_sub(box_centre(room), point);
    double reach = smaller(walls->thickness * 0.9, 2 * v3_length(outward));
    point = v3_add_scaled(point, v3_normalize(outward), reach);
    for (int step = 0; step < SETTLING_STEPS; step++) {
        if (brz_find_nearest_wall(walls, point, walls->thickness + 2 * net->spacing, &nearest)) {
            point = v3_add_scaled(nearest, v3_normalize(v3_sub(point, nearest)), walls->thickness);
        }
        point = box_nearest(room, point);
    }
    SCRATCH_PUSH(walls->arena, &net->cavity.points, v3_narrow(point));
    return net->cube_points[cube] = net->cavity.points.count - 1;
}

/* Across the edge from `node` along an axis. Returns whether it clears the walls. */
static bool add_quad(Net *net, uint32_t node, int axis) {
    uint32_t u = net->strides[(axis + 1) % 3], v = net->strides[(axis + 2) % 3];
    uint32_t cubes[4] = {node - u - v, node - v, node, node - u}, points[4];
    for (int k = 0; k < 4; k++) {
        points[net->is_open[node] ? k : 3 - k] = point_of_cube(net, cubes[k]);
    }
    for (int first = 0; first < 2; first++) {
        uint32_t a = points[first], b = points[first + 1], c = points[first + 2];
        uint32_t corners[6] = {a, b, c, a, c, points[(first + 3) % 4]};
        if (brz_clears_walls(net->walls, net->cavity.points.items, corners) &&
            brz_clears_walls(net->walls, net->cavity.points.items, corners + 3)) {
            for (int k = 0; k < 6; k++) {
                SCRATCH_PUSH(net->walls->arena, &net->cavity.triangles, corners[k]);
            }
            return true;
        }
    }
    return false;
}

static void close_node(Net *net, uint32_t node) {
    net->is_open[node] = false;
    for (unsigned corner = 0; corner < 8; corner++) {
        net->cube_points[node - corner_of_cube(net, 0, corner)] = NO_INDEX;
    }
}

Cavity brz_net_cavity(const Walls *walls) {
    Net net = lay_grid(walls);
    IndexArray too_near = {0};
    do {
        while (too_near.count > 0) {
            close_node(&net, too_near.items[--too_near.count]);
        }
        close_pinches(&net);
        close_pockets(&net);
        net.cavity.triangles.count = 0;
        for (uint32_t node = 0; node + net.strides[2] < net.node_count; node++) {
            for (int axis = 0; axis < 3; axis++) {
                uint32_t next = node + net.strides[axis];
                if (net.is_open[node] != net.is_open[next] && !add_quad(&net, node, axis)) {
                    SCRATCH_PUSH(walls->arena, &too_near, net.is_open[node] ? node : next);
                }
            }
        }
    } while (too_near.count > 0);
    return net.cavity;
}
