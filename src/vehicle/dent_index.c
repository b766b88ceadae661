#include "vehicle/dent_index.h"

#include "base/random.h"
#include "geometry/box_tree.h"

#include <string.h>

#define NONE UINT32_MAX

/* Normals closer than this (0.8 degrees) were meant to be the same. */
#define SAME_NORMAL 0.9999

/* How far along a vertex's triangles the search for a neighbour goes. */
enum { PAIRING_WINDOW = 16 };

typedef struct Build {
    const Mesh *mesh;
    DentIndex *index;
    uint32_t *leaders; /* for each vertex, the first of its node */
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

/* Numbers the nodes in the order of a tree's leaves, which keeps neighbours together. */
static void order_nodes(Arena *arena, const Build *build, const uint32_t *firsts) {
    DentIndex *index = build->index;
    Box *boxes = SCRATCH(arena, Box, index->node_count);
    for (uint32_t i = 0; i < index->node_count; i++) {
        Vec3 point = v3_widen(build->mesh->positions[firsts[i]]);
        boxes[i] = (Box){point, point};
    }
    BoxTree tree = brz_build_box_tree(arena, boxes, index->node_count);
    uint32_t node = 0;
    for (uint32_t i = 0; i < tree.node_count; i++) {
        if (tree.nodes[i].item != BOX_TREE_BRANCH) {
            uint32_t vertex = firsts[tree.nodes[i].item];
            index->nodes[node].vertex = vertex;
            index->node_of[vertex] = node++;
        }
    }
    for (uint32_t v = 0; v < build->mesh->vertex_count; v++) {
        index->node_of[v] = index->node_of[build->leaders[v]];
    }
}

void brz_fit_dent_box(DentIndex *index, uint32_t block) {
    enum { WIDTH = 4 };
    for (int axis = 0; axis < 3; axis++) {
        const float *values = index->blocks[block].goal[axis];
        float low[WIDTH];
        float high[WIDTH];
        memcpy(low, values, sizeof low);
        memcpy(high, values, sizeof high);
        for (int start = WIDTH; start < DENT_LANES; start += WIDTH) {
            for (int k = 0; k < WIDTH; k++) {
                low[k] = low[k] < values[start + k] ? low[k] : values[start + k];
                high[k] = high[k] > values[start + k] ? high[k] : values[start + k];
            }
        }
        for (int k = 1; k < WIDTH; k++) {
            low[0] = low[0] < low[k] ? low[0] : low[k];
            high[0] = high[0] > high[k] ? high[0] : high[k];
        }
        index->boxes[block].low[axis] = low[0];
        index->boxes[block].high[axis] = high[0];
    }
}

static void fill_blocks(const Build *build) {
    DentIndex *index = build->index;
    for (uint32_t b = 0; b < index->block_count; b++) {
        DentBlock *block = &index->blocks[b];
        for (uint32_t lane = 0; lane < DENT_LANES; lane++) {
            uint32_t node = b * DENT_LANES + lane;
            node = node < index->node_count ? node : index->node_count - 1;
            brz_vec3 position = build->mesh->positions[index->nodes[node].vertex];
            block->rest[0][lane] = position.x;
            block->rest[1][lane] = position.y;
            block->rest[2][lane] = position.z;
        }
        memcpy(block->goal, block->rest, sizeof block->goal);
        brz_fit_dent_box(index, b);
    }
}

static void list_twins(const Build *build) {
    DentIndex *index = build->index;
    for (uint32_t v = 0; v < build->mesh->vertex_count; v++) {
        index->nodes[index->node_of[v]].first_twin += build->leaders[v] != v;
    }
    for (uint32_t n = 1; n <= index->node_count; n++) {
        index->nodes[n].first_twin += index->nodes[n - 1].first_twin;
    }
    for (uint32_t v = 0; v < build->mesh->vertex_count; v++) {
        if (build->leaders[v] != v) {
            index->twins[--index->nodes[index->node_of[v]].first_twin] = v;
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

/* Walks round the vertex, two triangles at a time. Returns the number of wedges. */
static uint32_t pair_sides(FarSide *sides, uint32_t count, Wedge *wedges) {
    uint32_t made = 0;
    for (uint32_t at = 0; at < count;) {
        Wedge wedge = {sides[at].from, sides[at].to, sides[at].to};
        at++;
        if (bring_forward(sides + at, count - at, wedge.b)) {
            wedge.c = sides[at++].to;
            bring_forward(sides + at, count - at, wedge.c);
        }
        wedges[made++] = wedge;
    }
    return made;
}

/* Turns wedges that are wound against the artist's normal, and returns the node's bias. */
static brz_vec3 agree_with_normal(const Mesh *mesh, uint32_t vertex, Wedge *wedges,
                                  uint32_t count) {
    Vec3 area = v3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        brz_vec3 share = wedge_area(mesh->positions, mesh->positions[vertex], wedges[i]);
        area = v3_add(area, v3_widen(share));
    }
    Vec3 normal = v3_widen(mesh->normals[vertex]);
    if (v3_dot(area, normal) < 0) {
        area = v3_scale(area, -1);
        for (uint32_t i = 0; i < count; i++) {
            wedges[i] = (Wedge){wedges[i].c, wedges[i].b, wedges[i].a};
        }
    }
    return v3_narrow(v3_sub(normal, v3_normalize(area)));
}

static brz_status list_wedges(Arena *arena, const Build *build) {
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
    Wedge *wedges = SCRATCH(arena, Wedge, mesh->index_count);
    uint32_t total = 0;
    for (uint32_t n = 0; n < index->node_count; n++) {
        DentNode *node = &index->nodes[n];
        uint32_t count = pair_sides(sides + starts[n], starts[n + 1] - starts[n], wedges + total);
        node->first_wedge = total;
        node->bias = agree_with_normal(mesh, node->vertex, wedges + total, count);
        total += count;
    }
    index->nodes[index->node_count].first_wedge = total;
    index->wedges = NEW_ARRAY(arena->context, Wedge, (size_t)total + 1);
    if (!index->wedges) {
        return BRZ_ERROR_MEMORY;
    }
    memcpy(index->wedges, wedges, total * sizeof *wedges);
    return BRZ_OK;
}

static bool allocate_arrays(Context *context, DentIndex *index, size_t vertex_count) {
    size_t nodes = index->node_count;
    index->block_count = (index->node_count + DENT_LANES - 1) / DENT_LANES;
    index->blocks = NEW_ARRAY(context, DentBlock, index->block_count);
    index->boxes = NEW_ARRAY(context, DentBox, index->block_count);
    index->is_stale = NEW_ARRAY(context, uint8_t, index->block_count);
    index->nodes = NEW_ARRAY(context, DentNode, nodes + 1);
    index->twins = NEW_ARRAY(context, uint32_t, vertex_count - nodes + 1);
    index->node_of = NEW_ARRAY(context, uint32_t, vertex_count);
    index->queue = NEW_ARRAY(context, uint32_t, nodes + 1);
    index->is_moved = NEW_ARRAY(context, uint8_t, vertex_count);
    return index->blocks && index->boxes && index->is_stale && index->nodes && index->twins &&
           index->node_of && index->queue && index->is_moved;
}

static brz_status build_index(Arena *arena, void *data) {
    Build *build = data;
    uint32_t vertex_count = build->mesh->vertex_count;
    build->leaders = SCRATCH(arena, uint32_t, vertex_count);
    uint32_t *firsts = SCRATCH(arena, uint32_t, vertex_count);
    build->index->node_count = weld(arena, build->mesh, build->leaders, firsts);
    if (!allocate_arrays(arena->context, build->index, vertex_count)) {
        return BRZ_ERROR_MEMORY;
    }
    order_nodes(arena, build, firsts);
    fill_blocks(build);
    list_twins(build);
    return list_wedges(arena, build);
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
    void *arrays[] = {index->blocks, index->boxes,   index->is_stale, index->nodes,   index->wedges,
                      index->twins,  index->node_of, index->queue,    index->is_moved};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        brz_free(context, arrays[i]);
    }
    brz_free(context, index);
}
