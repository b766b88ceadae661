#include "vehicle/dent_index.h"

#include "base/array.h"
#include "base/random.h"

#include <string.h>

#define NONE UINT32_MAX

/* Normals closer than this (0.8 degrees) were meant to be the same. */
#define SAME_NORMAL 0.9999

/* How far along a vertex's triangles the search for a neighbour goes. */
enum { PAIRING_WINDOW = 16 };

typedef struct Build {
    const Mesh *mesh;
    DentIndex *index;
    uint32_t *leaders;      /* for each vertex, the first of its node */
    uint32_t *firsts;       /* for each node, that vertex */
    ARRAY(Hexagon) outline; /* of the node in hand */
    ARRAY(ExtraHexagon) extras;
    ARRAY(uint32_t) links;
    uint32_t *linked_by; /* for each group, 1 more than the last that was linked to it */
} Build;

/* The side of a triangle that faces one of its corners. */
typedef struct FarSide {
    uint32_t from, to;
} FarSide;

static uint64_t hash_position(brz_vec3 position) {
    /* Adding zero makes -0 and 0 alike. */
    float values[3] = {position.x + 0.0F, position.y + 0.0F, position.z + 0.0F};
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    return scramble(scramble(((uint64_t)bits[0] << 32) | bits[1]) + bits[2]);
}

static bool share_a_node(const Mesh *mesh, uint32_t a, uint32_t b) {
    brz_vec3 p = mesh->positions[a];
    brz_vec3 q = mesh->positions[b];
    return p.x == q.x && p.y == q.y && p.z == q.z &&
           v3_dot(v3_widen(mesh->normals[a]), v3_widen(mesh->normals[b])) > SAME_NORMAL;
}

/* Fills `leaders` and `firsts`, and returns the number of nodes. */
static uint32_t weld(Arena *arena, const Mesh *mesh, uint32_t *leaders, uint32_t *firsts) {
    size_t size = 2 * (size_t)mesh->vertex_count + 1;
    uint32_t *table = SCRATCH(arena, uint32_t, size);
    memset(table, 0xff, size * sizeof *table);
    uint32_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        size_t slot = hash_position(mesh->positions[v]) % size;
        while (table[slot] != NONE && !share_a_node(mesh, table[slot], v)) {
            slot = slot + 1 == size ? 0 : slot + 1;
        }
        if (table[slot] == NONE) {
            table[slot] = v;
            firsts[count++] = v;
        }
        leaders[v] = table[slot];
    }
    return count;
}

void brz_fit_dent_box(DentIndex *index, uint32_t block) {
    for (int axis = 0; axis < 3; axis++) {
        const float *values = index->blocks[block].goal[axis];
        Lanes low = lanes_load(values);
        Lanes high = low;
        for (int lane = GROUP_NODES; lane < DENT_LANES; lane += GROUP_NODES) {
            low = lanes_min(low, lanes_load(values + lane));
            high = lanes_max(high, lanes_load(values + lane));
        }
        index->boxes[block].low[axis] = lanes_least(low);
        index->boxes[block].high[axis] = lanes_most(high);
    }
}

void brz_fit_dent_region(DentIndex *index, uint32_t region) {
    uint32_t first = region * REGION_BLOCKS;
    index->regions[region] = box_about(&index->boxes[first], end_of_region(index, region) - first);
}

void brz_fit_dent_index(DentIndex *index) {
    for (uint32_t b = 0; b < index->block_count; b++) {
        brz_fit_dent_box(index, b);
    }
    for (uint32_t r = 0; r < index->region_count; r++) {
        brz_fit_dent_region(index, r);
    }
}

/* The node in a lane that may be spare. */
static uint32_t node_in(const DentIndex *index, uint32_t lane) {
    return lane < index->node_count ? lane : index->node_count - 1;
}

static void fill_blocks(const Build *build) {
    DentIndex *index = build->index;
    for (uint32_t b = 0; b < index->block_count; b++) {
        DentBlock *block = &index->blocks[b];
        for (uint32_t lane = 0; lane < DENT_LANES; lane++) {
            brz_vec3 position =
                build->mesh->positions[build->firsts[node_in(index, b * DENT_LANES + lane)]];
            block->rest[0][lane] = position.x;
            block->rest[1][lane] = position.y;
            block->rest[2][lane] = position.z;
        }
        memcpy(block->goal, block->rest, sizeof block->goal);
    }
    brz_fit_dent_index(index);
}

/* Gives each vertex its node, and each group its twins and its range. */
static void share_out_vertices(const Build *build) {
    DentIndex *index = build->index;
    for (uint32_t n = 0; n < index->node_count; n++) {
        index->node_of[build->firsts[n]] = n;
    }
    for (uint32_t v = 0; v < build->mesh->vertex_count; v++) {
        index->node_of[v] = index->node_of[build->leaders[v]];
        DentGroup *group = &index->groups[index->node_of[v] / GROUP_NODES];
        group->range = (VertexRange){group->range.end > 0 ? group->range.first : v, v + 1};
        group->twins.end += build->leaders[v] != v;
    }
    for (uint32_t g = 0, total = 0; g < index->group_count; g++) {
        uint32_t count = index->groups[g].twins.end;
        index->groups[g].twins = (IndexSpan){total, total};
        total += count;
    }
    for (uint32_t v = 0; v < build->mesh->vertex_count; v++) {
        if (build->leaders[v] != v) {
            DentGroup *group = &index->groups[index->node_of[v] / GROUP_NODES];
            index->twins[group->twins.end++] = (Twin){v, build->leaders[v]};
        }
    }
}

/* Brings the side that starts at `vertex` to the front, if it is near. */
static bool bring_forward(FarSide *sides, uint32_t count, uint32_t vertex) {
    for (uint32_t i = 0; i < count && i < PAIRING_WINDOW; i++) {
        if (sides[i].from == vertex) {
            FarSide found = sides[i];
            sides[i] = sides[0];
            sides[0] = found;
            return true;
        }
    }
    return false;
}

/* Adds the outline of a fan of triangles about `centre`, whose far sides follow one another. A fan
 * that closes leaves its centre out. */
static void outline_fan(Arena *arena, Build *build, uint32_t centre, const FarSide *sides,
                        uint32_t count) {
    if (count >= 3 && sides[count - 1].to == sides[0].from) {
        centre = sides[0].from;
        sides++;
        count -= 2;
    }
    for (uint32_t at = 0; at < count; at += 4) {
        Hexagon hexagon = {{3 * centre, 3 * sides[at].from}};
        for (uint32_t k = 0; k < 4; k++) {
            hexagon.corners[2 + k] = 3 * sides[at + k < count ? at + k : count - 1].to;
        }
        SCRATCH_PUSH(arena, &build->outline, hexagon);
    }
}

/* Walks round the vertex. One that has no triangle gets an empty hexagon. */
static void outline_node(Arena *arena, Build *build, uint32_t vertex, FarSide *sides,
                         uint32_t count) {
    build->outline.count = 0;
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        do {
            end++;
        } while (bring_forward(sides + end, count - end, sides[end - 1].to));
        outline_fan(arena, build, vertex, sides + start, end - start);
    }
    if (count == 0) {
        outline_fan(arena, build, vertex, &(FarSide){vertex, vertex}, 1);
    }
}

/* Turns an outline that is wound against the artist's normal, and returns the node's bias. */
static brz_vec3 agree_with_normal(const Build *build, uint32_t vertex) {
    Hexagon *hexagons = build->outline.items;
    Lanes sum = lanes_of(0);
    for (uint32_t i = 0; i < build->outline.count; i++) {
        sum = lanes_add(sum, hexagon_area((const float *)build->mesh->positions, &hexagons[i]));
    }
    _Alignas(16) float rolled[4];
    lanes_store(rolled, sum);
    Vec3 area = v3(rolled[1], rolled[2], rolled[0]);
    Vec3 normal = v3_widen(build->mesh->normals[vertex]);
    if (v3_dot(area, normal) < 0) {
        area = v3_scale(area, -1);
        for (uint32_t i = 0; i < build->outline.count; i++) {
            const Offset *c = hexagons[i].corners;
            hexagons[i] = (Hexagon){{c[0], c[5], c[4], c[3], c[2], c[1]}};
        }
    }
    return v3_narrow(v3_sub(normal, v3_normalize(area)));
}

static void link_group(Arena *arena, Build *build, uint32_t group, const FarSide *sides,
                       uint32_t count) {
    build->linked_by[group] = group + 1;
    for (uint32_t i = 0; i < 2 * count; i++) {
        uint32_t other =
            build->index->node_of[i % 2 ? sides[i / 2].to : sides[i / 2].from] / GROUP_NODES;
        if (build->linked_by[other] != group + 1) {
            build->linked_by[other] = group + 1;
            SCRATCH_PUSH(arena, &build->links, other);
        }
    }
}

/* The sides of node n run from starts[n] to starts[n + 1]. */
static void fill_group(Arena *arena, Build *build, uint32_t number, FarSide *sides,
                       const uint32_t *starts) {
    DentGroup *group = &build->index->groups[number];
    group->links.first = build->links.count;
    group->extras.first = build->extras.count;
    for (uint32_t lane = 0; lane < GROUP_NODES; lane++) {
        uint32_t node = node_in(build->index, number * GROUP_NODES + lane);
        uint32_t vertex = build->firsts[node];
        uint32_t count = starts[node + 1] - starts[node];
        link_group(arena, build, number, sides + starts[node], count);
        outline_node(arena, build, vertex, sides + starts[node], count);
        brz_vec3 bias = agree_with_normal(build, vertex);
        group->vertices[lane] = 3 * vertex;
        group->bias[0][lane] = bias.x;
        group->bias[1][lane] = bias.y;
        group->bias[2][lane] = bias.z;
        group->hexagons[lane] = build->outline.items[0];
        for (uint32_t i = 1; i < build->outline.count; i++) {
            ExtraHexagon extra = {build->outline.items[i], lane};
            SCRATCH_PUSH(arena, &build->extras, extra);
        }
    }
    group->links.end = build->links.count;
    group->extras.end = build->extras.count;
}

static brz_status fill_groups(Arena *arena, Build *build) {
    const Mesh *mesh = build->mesh;
    DentIndex *index = build->index;
    uint32_t *starts = SCRATCH_ZEROED(arena, uint32_t, (size_t)index->node_count + 1);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        starts[index->node_of[mesh->indices[i]]]++;
    }
    for (uint32_t n = 1; n <= index->node_count; n++) {
        starts[n] += starts[n - 1];
    }
    FarSide *sides = SCRATCH(arena, FarSide, mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *triangle = &mesh->indices[i - i % 3];
        sides[--starts[index->node_of[mesh->indices[i]]]] =
            (FarSide){build->leaders[triangle[(i + 1) % 3]], build->leaders[triangle[(i + 2) % 3]]};
    }
    build->linked_by = SCRATCH_ZEROED(arena, uint32_t, index->group_count);
    for (uint32_t g = 0; g < index->group_count; g++) {
        fill_group(arena, build, g, sides, starts);
    }
    index->links = NEW_ARRAY(arena->context, uint32_t, (size_t)build->links.count + 1);
    index->extras = NEW_ARRAY(arena->context, ExtraHexagon, (size_t)build->extras.count + 1);
    if (!index->links || !index->extras) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < build->links.count; i++) {
        index->links[i] = build->links.items[i];
    }
    for (uint32_t i = 0; i < build->extras.count; i++) {
        index->extras[i] = build->extras.items[i];
    }
    return BRZ_OK;
}

static bool allocate_arrays(Context *context, DentIndex *index, size_t vertex_count) {
    index->group_count = (index->node_count + GROUP_NODES - 1) / GROUP_NODES;
    index->block_count = (index->node_count + DENT_LANES - 1) / DENT_LANES;
    index->region_count = (index->block_count + REGION_BLOCKS - 1) / REGION_BLOCKS;
    index->blocks = NEW_ARRAY(context, DentBlock, index->block_count);
    index->boxes = NEW_ARRAY(context, DentBox, index->block_count);
    index->regions = NEW_ARRAY(context, DentBox, index->region_count);
    index->is_stale = NEW_ARRAY(context, uint8_t, index->block_count);
    index->groups = NEW_ARRAY(context, DentGroup, index->group_count);
    index->twins = NEW_ARRAY(context, Twin, vertex_count - index->node_count + 1);
    index->node_of = NEW_ARRAY(context, uint32_t, vertex_count);
    index->is_touched = NEW_ARRAY(context, uint8_t, (size_t)index->block_count * BLOCK_GROUPS);
    return index->blocks && index->boxes && index->regions && index->is_stale && index->groups &&
           index->twins && index->node_of && index->is_touched;
}

static brz_status build_index(Arena *arena, void *data) {
    Build *build = data;
    const Mesh *mesh = build->mesh;
    build->leaders = SCRATCH(arena, uint32_t, mesh->vertex_count);
    build->firsts = SCRATCH(arena, uint32_t, mesh->vertex_count);
    build->index->node_count = weld(arena, mesh, build->leaders, build->firsts);
    if (!allocate_arrays(arena->context, build->index, mesh->vertex_count)) {
        return BRZ_ERROR_MEMORY;
    }
    brz_sort_into_blocks(arena, mesh->positions, build->firsts, build->index->node_count);
    fill_blocks(build);
    share_out_vertices(build);
    return fill_groups(arena, build);
}

brz_status brz_create_dent_index(Context *context, const Mesh *mesh, DentIndex **index) {
    Build build = {.mesh = mesh, .index = NEW(context, DentIndex)};
    if (!build.index) {
        return BRZ_ERROR_MEMORY;
    }
    brz_status status = brz_arena_run(&context->scratch, build_index, &build);
    if (status != BRZ_OK) {
        brz_free_dent_index(context, build.index);
        return status;
    }
    *index = build.index;
    return BRZ_OK;
}

void brz_free_dent_index(Context *context, DentIndex *index) {
    if (!index) {
        return;
    }
    void *arrays[] = {index->blocks,  index->boxes,     index->regions, index->is_stale,
                      index->groups,  index->links,     index->extras,  index->twins,
                      index->node_of, index->is_touched};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        brz_free(context, arrays[i]);
    }
    brz_free(context, index);
}
