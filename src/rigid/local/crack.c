/* From the parts of a lattice that have come free to the bites that cut them loose. */
#include "base/sort.h"
#include "fracture/carve/section.h"
#include "rigid/local/lattice.h"

/* Half a crack's width, as a share of a cube's edge. Its ragged edges go further. */
static const double HALF_WIDTH = 0.07;

/* So many cubes that a hole has cut off are a shred on its rim, which the lattice is too coarse
 * for. */
enum { SHRED = 3 };

/* m/s at which its chips leave. */
static const double SPALLING = 2;

/* The lower face of `upper`, as far as either cube has material. */
static Crack crack_at(const Lattice *lattice, const Cube *lower, const Cube *upper, int axis) {
    Box bounds = box_union(lower->bounds, upper->bounds);
    Vec3 normal = v3_axis(axis);
    double height = v3_at(corner_of_cube(lattice, upper), axis);
    bounds.low = v3_add_scaled(bounds.low, normal, height - v3_at(bounds.low, axis));
    bounds.high = v3_add_scaled(bounds.high, normal, height - v3_at(bounds.high, axis));
    return (Crack){bounds, axis, longest_axis(box_extent(bounds))};
}

/* Faces that follow each other in a row have keys that do. */
static uint64_t key_of_face(const Cube *cube, const Crack *crack) {
    int across = 3 - crack->normal - crack->along;
    uint64_t key = 3 * (uint64_t)crack->normal + (uint64_t)crack->along;
    key = key << 18 | cube->place[crack->normal];
    key = key << 18 | cube->place[across];
    return key << 18 | cube->place[crack->along];
}

static bool is_parted(const Graph *graph, uint32_t first, uint32_t second) {
    uint32_t a = first != NO_INDEX ? graph->nodes[first].island : NO_INDEX;
    uint32_t b = graph->nodes[second].island;
    return a != b && a != NO_INDEX && b != NO_INDEX &&
           !(is_supported(graph, first) && is_supported(graph, second));
}

static brz_status list_cracks(Arena *arena, void *data) {
    Lattice *lattice = data;
    ARRAY(Crack) faces = {0};
    ARRAY(Keyed) order = {0};
    for (uint32_t i = 0; i < lattice->cubes.count; i++) {
        const Cube *cube = &lattice->cubes.items[i];
        for (int axis = 0; axis < 3; axis++) {
            uint32_t below = brz_cube_beside(lattice, cube, axis, -1);
            if (cube->slabs[axis][0].area > 0 && is_parted(&lattice->graph, below, i)) {
                Crack face = crack_at(lattice, &lattice->cubes.items[below], cube, axis);
                SCRATCH_PUSH(arena, &order, (Keyed){key_of_face(cube, &face), faces.count});
                SCRATCH_PUSH(arena, &faces, face);
            }
        }
    }
    brz_sort_keyed(arena, order.items, order.count);
    if (!ARRAY_RESERVE(arena->context, &lattice->cracks, faces.count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < order.count; i++) {
        Crack face = faces.items[order.items[i].item];
        if (i > 0 && order.items[i].key == order.items[i - 1].key + 1) {
            Box *row = &lattice->cracks.items[lattice->cracks.count - 1].bounds;
            *row = box_union(*row, face.bounds);
        } else {
            ARRAY_APPEND(&lattice->cracks, face);
        }
    }
    return BRZ_OK;
}

brz_status brz_crack_lattice(Lattice *lattice) {
    Context *context = lattice->stage->context;
    Graph *graph = &lattice->graph;
    TRY(brz_split_islands(context, graph));
    bool has_parted = lattice->has_parted;
    bool has_freed = lattice->has_parted = false;
    for (; graph->changed_count > 0; pop_changed_island(graph)) {
        const Island *island = &graph->islands[graph->changed[graph->changed_count - 1]];
        has_freed |= island->node_count > 0 && island->anchor_count == 0;
    }
    if (!has_freed) {
        return BRZ_OK;
    }
    for (uint32_t i = 0; !has_parted && i < graph->node_count; i++) {
        uint32_t island = graph->nodes[i].island;
        if (island != NO_INDEX && !is_supported(graph, i) &&
            graph->islands[island].node_count <= SHRED) {
            brz_remove_node(graph, i);
        }
    }
    TRY(brz_arena_run(&context->scratch, list_cracks, lattice));
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!is_supported(graph, i)) {
            brz_remove_node(graph, i);
        }
    }
    lattice->statics.has_new_graph = true;
    return brz_split_islands(context, graph);
}

/* A tunnel through the wall, with a long thin outline. */
static Bite bite_of_crack(const Lattice *lattice, const Crack *crack, Rigid *rigid, Pose pose) {
    int through = 3 - crack->normal - crack->along;
    double half_width = larger(HALF_WIDTH * lattice->edge, TOUCHING);
    Vec3 half = v3_scale(box_extent(box_expand(crack->bounds, half_width)), 0.5);
    Vec3 origin = v3_add_scaled(box_centre(crack->bounds), v3_axis(through), -v3_at(half, through));
    Bite bite = brz_round_bite(rigid, &local_of(rigid)->plan->carving, pose_unapply(pose, origin),
                               quat_unrotate(pose.rotation, v3_axis(through)), half_width);
    bite.across = v3_narrow(quat_unrotate(pose.rotation, v3_axis(crack->along)));
    bite.pattern = bite.pattern == BITE_RAYS ? BITE_RUBBLE : bite.pattern;
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        Vec3 way = brz_section_side(side);
        bite.reach[side] =
            (float)(fabs(way.x) * v3_at(half, crack->along) + fabs(way.y) * half_width);
    }
    brz_make_tunnel(&bite, 2 * v3_at(half, through), 1);
    bite.start = 0;
    bite.end = (float)(2 * v3_at(half, through));
    bite.piece_size = (float)larger(bite.piece_size, 0.6 * lattice->edge);
    return bite;
}

brz_status brz_open_crack(Lattice *lattice) {
    Crack crack = lattice->cracks.items[--lattice->cracks.count];
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        const Tenant *tenant = &lattice->tenants.items[t];
        Rigid *rigid = rigid_of_tenant(lattice, tenant);
        if (rigid && brz_stands_locally(rigid) && brz_is_breakable(rigid) &&
            box_overlaps(tenant->bounds, box_expand(crack.bounds, TOUCHING))) {
            Biting biting = {.bite = bite_of_crack(lattice, &crack, rigid, tenant->pose),
                             .cause = BRZ_CAUSE_STRESS,
                             .speed = SPALLING};
            TRY(brz_take_bite(rigid, &biting));
        }
    }
    return BRZ_OK;
}
