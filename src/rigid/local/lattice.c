/* The cubes of a lattice, and the graph that they make. */
#include "rigid/local/lattice.h"

enum { MOST_CUBES = 2000, MOST_PLACES = 200000 };

/* A cube's edge is at least this, m, or in a small thing this share of its size. */
static const double LEAST_EDGE = 0.3;
static const double LEAST_SHARE = 1.0 / 16;

/* The share of an edge by which the lattice is shifted, so that its faces miss a model's own. */
static const double SHIFT = 0.6137;

/* A section counts for a bond if, as built, it had this share of the face's area. */
static const double LIKE_THE_FACE = 0.7;

/* Of a cube's face; less material is no bond. */
static const double LEAST_AREA = 2e-3;

typedef struct Span {
    uint32_t low[3], high[3]; /* both included */
} Span;

static uint32_t place_along(const Lattice *lattice, Vec3 point, int axis) {
    return (uint32_t)clamp(v3_at(point, axis) / lattice->edge, 0, lattice->counts[axis] - 1);
}

static Span span_of(const Lattice *lattice, Box box) {
    Span span;
    for (int axis = 0; axis < 3; axis++) {
        span.low[axis] = place_along(lattice, box.low, axis);
        span.high[axis] = place_along(lattice, box.high, axis);
    }
    return span;
}

static uint32_t *slot_at(const Lattice *lattice, const uint32_t place[3]) {
    return &lattice->cube_at[(place[0] * lattice->counts[1] + place[1]) * lattice->counts[2] +
                             place[2]];
}

/* Steps through a span, starting from its `low`. False after the last. */
static bool next_place(const Span *span, uint32_t place[3]) {
    for (int axis = 3; axis-- > 0;) {
        if (place[axis]++ < span->high[axis]) {
            return true;
        }
        place[axis] = span->low[axis];
    }
    return false;
}

/* Marks with 1 each place that a chunk's bounds reach, and counts them. */
static uint32_t mark_places(Lattice *lattice, Vec3 origin) {
    uint32_t count = 0;
    for (uint32_t t = 0; t < lattice->tenants.count && count <= MOST_CUBES; t++) {
        const Tenant *tenant = &lattice->tenants.items[t];
        const Carving *carving = &local_of(rigid_of_tenant(lattice, tenant))->plan->carving;
        Pose pose = {v3_sub(tenant->pose.position, origin), tenant->pose.rotation};
        for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
            Span span = span_of(lattice, box_transform(carving->chunks.items[slot]->bounds, pose));
            uint32_t place[3] = {span.low[0], span.low[1], span.low[2]};
            do {
                count += *slot_at(lattice, place) == 0;
                *slot_at(lattice, place) = 1;
            } while (next_place(&span, place));
        }
    }
    return count;
}

/* Leaves *count over MOST_CUBES if the edge is too short. */
static brz_status try_edge(Lattice *lattice, Box bounds, Vec3 *origin, uint32_t *count) {
    Context *context = lattice->stage->context;
    *origin = v3_add_scaled(bounds.low, v3(1, 1, 1), -SHIFT * lattice->edge);
    double places = 1;
    for (int axis = 0; axis < 3; axis++) {
        double length = v3_at(bounds.high, axis) - v3_at(*origin, axis);
        lattice->counts[axis] = 1 + (uint32_t)smaller(length / lattice->edge, MOST_PLACES);
        places *= lattice->counts[axis];
    }
    *count = MOST_CUBES + 1;
    if (places <= MOST_PLACES) {
        brz_free(context, lattice->cube_at);
        lattice->cube_at = NEW_ARRAY(context, uint32_t, (size_t)places);
        if (!lattice->cube_at) {
            return BRZ_ERROR_MEMORY;
        }
        *count = mark_places(lattice, *origin);
    }
    return BRZ_OK;
}

brz_status brz_lay_lattice(Lattice *lattice) {
    Context *context = lattice->stage->context;
    Box bounds = box_empty();
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        bounds = box_union(bounds, lattice->tenants.items[t].bounds);
    }
    const double growth = 1.15;
    lattice->edge = smaller(LEAST_EDGE, LEAST_SHARE * v3_length(box_extent(bounds))) / growth;
    Vec3 origin = {0};
    uint32_t count = MOST_CUBES + 1;
    while (count > MOST_CUBES) {
        lattice->edge *= growth;
        TRY(try_edge(lattice, bounds, &origin, &count));
    }
    if (!ARRAY_RESERVE(context, &lattice->cubes, count) ||
        !ARRAY_RESERVE(context, &lattice->stale, count)) {
        return BRZ_ERROR_MEMORY;
    }
    lattice->frame.position = pose_apply(lattice->frame, origin);
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        Tenant *tenant = &lattice->tenants.items[t];
        tenant->pose.position = v3_sub(tenant->pose.position, origin);
        tenant->bounds =
            (Box){v3_sub(tenant->bounds.low, origin), v3_sub(tenant->bounds.high, origin)};
    }
    Span all = {{0}, {lattice->counts[0] - 1, lattice->counts[1] - 1, lattice->counts[2] - 1}};
    uint32_t place[3] = {0};
    do {
        uint32_t *slot = slot_at(lattice, place);
        *slot = *slot ? lattice->cubes.count : NO_INDEX;
        if (*slot != NO_INDEX) {
            ARRAY_APPEND(&lattice->stale, *slot);
            ARRAY_APPEND(&lattice->cubes, (Cube){{place[0], place[1], place[2]},
                                                 {NO_INDEX, NO_INDEX, NO_INDEX},
                                                 .is_stale = true});
        }
    } while (next_place(&all, place));
    return BRZ_OK;
}

uint32_t brz_cube_beside(const Lattice *lattice, const Cube *cube, int axis, int side) {
    uint32_t place[3] = {cube->place[0], cube->place[1], cube->place[2]};
    place[axis] += (uint32_t)side;
    return place[axis] < lattice->counts[axis] ? *slot_at(lattice, place) : NO_INDEX;
}

void brz_mark_cubes(Lattice *lattice, Box box) {
    Span span = span_of(lattice, box);
    uint32_t place[3] = {span.low[0], span.low[1], span.low[2]};
    do {
        uint32_t index = *slot_at(lattice, place);
        if (index != NO_INDEX && !lattice->cubes.items[index].is_stale &&
            lattice->graph.nodes[index].island != NO_INDEX) {
            lattice->cubes.items[index].is_stale = true;
            ARRAY_APPEND(&lattice->stale, index);
        }
    } while (next_place(&span, place));
}

uint32_t brz_find_cube(const Lattice *lattice, Vec3 point, Vec3 inward) {
    for (int depth = 0; depth < 3; depth++) {
        Vec3 inside = v3_add_scaled(point, inward, depth * lattice->edge / CUBE_SECTIONS);
        uint32_t index = *slot_at(lattice, span_of(lattice, (Box){inside, inside}).low);
        if (index != NO_INDEX && lattice->graph.nodes[index].island != NO_INDEX) {
            return index;
        }
    }
    return NO_INDEX;
}

/* Through the lower face of `second`. A hole may be anywhere between the middles of the two cubes,
 * so the section there that has lost most stands for the face. Its area is 0 if too little is left.
 */
static Bond bond_between(const Lattice *lattice, uint32_t first, uint32_t second, int axis) {
    const Cube *cubes[] = {&lattice->cubes.items[first], &lattice->cubes.items[second]};
    double whole = cubes[1]->intact[axis][0];
    const Slab *worst = &cubes[1]->slabs[axis][0];
    double share = whole > 0 ? worst->area / whole : 0;
    for (int i = CUBE_SECTIONS / 2; i <= 3 * CUBE_SECTIONS / 2 && whole > 0; i++) {
        const Cube *cube = cubes[i / CUBE_SECTIONS];
        const Slab *slab = &cube->slabs[axis][i % CUBE_SECTIONS];
        double intact = cube->intact[axis][i % CUBE_SECTIONS];
        if (intact > LIKE_THE_FACE * whole && slab->area < 0.95 * share * intact) {
            share = slab->area / intact;
            worst = slab;
        }
    }
    double face = lattice->edge * lattice->edge;
    double area = smaller(share, 1) * smaller(whole, face);
    if (area < LEAST_AREA * face) {
        return (Bond){0};
    }
    double u = worst->u / worst->area;
    double v = worst->v / worst->area;
    double spread_u = larger(worst->uu / worst->area - u * u, 1e-6 * face);
    double spread_v = larger(worst->vv / worst->area - v * v, 1e-6 * face);
    Vec3 along = v3_axis((axis + 1) % 3);
    Vec3 centre = v3_add_scaled(corner_of_cube(lattice, cubes[1]), along, u);
    return (Bond){first,
                  second,
                  (float)area,
                  v3_narrow(v3_add_scaled(centre, v3_axis((axis + 2) % 3), v)),
                  v3_narrow(v3_axis(axis)),
                  v3_narrow(v3_scale(along, sqrt(area * sqrt(spread_u / spread_v))))};
}

static brz_status describe_node(Lattice *lattice, uint32_t index) {
    const Cube *cube = &lattice->cubes.items[index];
    const Tenant *tenant = cube->tenant != NO_INDEX ? &lattice->tenants.items[cube->tenant] : NULL;
    Rigid *rigid = tenant ? rigid_of_tenant(lattice, tenant) : NULL;
    if (!rigid) {
        brz_remove_node(&lattice->graph, index);
        return BRZ_OK;
    }
    StressNode *node = &lattice->statics.stress->nodes[index];
    *node = brz_node_of_material(&rigid->settings->material->def, rigid->settings->stress.model, 1);
    Vec3 centre;
    double volume = brz_measure_cube(lattice, cube, &centre);
    node->centre = v3_narrow(centre);
    node->mass = (float)(volume * brz_weight_of_rigid(rigid) / rigid->volume);
    bool is_held;
    TRY(brz_is_box_held(rigid, box_transform(cube->bounds, pose_inverse(tenant->pose)), &is_held));
    brz_set_anchor(&lattice->graph, index, is_held);
    return BRZ_OK;
}

static void update_bond(Lattice *lattice, uint32_t index, int axis) {
    if (index == NO_INDEX || lattice->graph.is_broken[index]) {
        return;
    }
    Bond *bond = &lattice->graph.bonds[index];
    Bond now = bond_between(lattice, bond->first, bond->second, axis);
    if (now.area > 0) {
        *bond = now;
    } else {
        brz_break_bond(&lattice->graph, index);
    }
}

brz_status brz_update_node(Lattice *lattice, uint32_t index) {
    const Cube *cube = &lattice->cubes.items[index];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t above = brz_cube_beside(lattice, cube, axis, 1);
        update_bond(lattice, cube->bonds[axis], axis);
        update_bond(lattice, above != NO_INDEX ? lattice->cubes.items[above].bonds[axis] : NO_INDEX,
                    axis);
    }
    lattice->statics.has_new_graph = lattice->statics.has_new_nodes = true;
    return describe_node(lattice, index);
}

static brz_status make_graph(Arena *arena, void *data) {
    Lattice *lattice = data;
    Bond *bonds = SCRATCH(arena, Bond, 3 * (size_t)lattice->cubes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < lattice->cubes.count; i++) {
        Cube *cube = &lattice->cubes.items[i];
        for (int k = 0; k < 3 * CUBE_SECTIONS; k++) {
            cube->intact[k % 3][k / 3] = cube->slabs[k % 3][k / 3].area;
        }
        for (int axis = 0; axis < 3; axis++) {
            uint32_t below = brz_cube_beside(lattice, cube, axis, -1);
            bonds[count] = below != NO_INDEX ? bond_between(lattice, below, i, axis) : (Bond){0};
            cube->bonds[axis] = bonds[count].area > 0 ? count++ : NO_INDEX;
        }
    }
    return brz_create_graph(arena->context, lattice->cubes.count, bonds, count, &lattice->graph);
}

brz_status brz_bond_lattice(Lattice *lattice) {
    Context *context = lattice->stage->context;
    Graph *graph = &lattice->graph;
    TRY(brz_arena_run(&context->scratch, make_graph, lattice));
    TRY(brz_open_statics(context, graph, &lattice->statics));
    for (uint32_t i = 0; i < graph->node_count; i++) {
        TRY(describe_node(lattice, i));
    }
    TRY(brz_split_islands(context, graph));
    /* What hangs by less than the lattice can see has no stress. */
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!is_supported(graph, i)) {
            brz_remove_node(graph, i);
        }
    }
    brz_crack_dry_joints(lattice->statics.stress);
    return brz_split_islands(context, graph);
}
