/* Moves a dented mesh's vertices toward their goals, then mends the normals of those that moved
 * and of their neighbours. A normal is that of the vertex's own triangles plus what the artist
 * added at rest, so hard edges stay hard and shaped normals keep their shape. */
#include "vehicle/dent_index.h"

#include <string.h>

enum { BATCH = 64 };

/* Values of DentIndex.is_moved. */
enum { QUEUED = 1 };

typedef struct Showing {
    DentIndex *index;
    Mesh *mesh;
    uint32_t queued;
    VertexRange range;
    bool is_repairing;
} Showing;

static inline void widen(VertexRange *range, uint32_t vertex) {
    range->first = vertex < range->first ? vertex : range->first;
    range->end = vertex >= range->end ? vertex + 1 : range->end;
}

/* Queues the nodes that move. */
static void move_block(Showing *showing, uint32_t number, float fraction) {
    DentIndex *index = showing->index;
    const DentBlock *block = &index->blocks[number];
    const float(*goals)[DENT_LANES] = showing->is_repairing ? block->rest : block->goal;
    brz_vec3 *positions = showing->mesh->positions;
    uint32_t *queue = index->queue;
    uint8_t *is_moved = index->is_moved;
    uint32_t first = number * DENT_LANES;
    const DentNode *nodes = &index->nodes[first];
    uint32_t count =
        index->node_count - first < DENT_LANES ? index->node_count - first : DENT_LANES;
    uint32_t queued = showing->queued;
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t vertex = nodes[lane].vertex;
        brz_vec3 now = positions[vertex];
        brz_vec3 goal = {goals[0][lane], goals[1][lane], goals[2][lane]};
        uint32_t moves = (goal.x != now.x) | (goal.y != now.y) | (goal.z != now.z);
        if (fraction < 1) {
            goal =
                (brz_vec3){now.x + (goal.x - now.x) * fraction, now.y + (goal.y - now.y) * fraction,
                           now.z + (goal.z - now.z) * fraction};
        }
        positions[vertex] = goal;
        is_moved[vertex] = (uint8_t)moves;
        queue[queued] = first + lane;
        queued += moves;
    }
    showing->queued = queued;
}

static void queue_neighbours(Showing *showing, const DentNode *node) {
    DentIndex *index = showing->index;
    for (uint32_t w = node[0].first_wedge; w < node[1].first_wedge; w++) {
        uint32_t corners[3] = {index->wedges[w].a, index->wedges[w].b, index->wedges[w].c};
        for (int k = 0; k < 3; k++) {
            if (!index->is_moved[corners[k]]) {
                index->is_moved[corners[k]] = QUEUED;
                index->queue[showing->queued++] = index->node_of[corners[k]];
            }
        }
    }
}

static void normalize_batch(float vectors[3][BATCH]) {
    for (int i = 0; i < BATCH; i++) {
        float x = vectors[0][i];
        float y = vectors[1][i];
        float z = vectors[2][i];
        float factor = 1 / sqrtf(x * x + y * y + z * z + 1e-37F);
        vectors[0][i] = x * factor;
        vectors[1][i] = y * factor;
        vectors[2][i] = z * factor;
    }
}

static void store_batch(Showing *showing, const uint32_t *queue, uint32_t count,
                        float normals[3][BATCH]) {
    const DentIndex *index = showing->index;
    Mesh *mesh = showing->mesh;
    VertexRange range = showing->range;
    for (uint32_t i = 0; i < count; i++) {
        const DentNode *node = &index->nodes[queue[i]];
        brz_vec3 normal = {normals[0][i], normals[1][i], normals[2][i]};
        mesh->normals[node->vertex] = normal;
        widen(&range, node->vertex);
        for (uint32_t t = node[0].first_twin; t < node[1].first_twin; t++) {
            uint32_t twin = index->twins[t];
            mesh->positions[twin] = mesh->positions[node->vertex];
            mesh->normals[twin] = normal;
            widen(&range, twin);
        }
    }
    showing->range = range;
}

/* Mends up to BATCH queued nodes. With `spreads`, their neighbours join the queue. */
static void mend_batch(Showing *showing, uint32_t start, uint32_t end, bool spreads) {
    const DentIndex *index = showing->index;
    const brz_vec3 *positions = showing->mesh->positions;
    const uint8_t *is_moved = index->is_moved;
    const uint32_t *queue = index->queue + start;
    uint32_t count = end - start < BATCH ? end - start : BATCH;
    float normals[3][BATCH] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        const DentNode *node = &index->nodes[queue[i]];
        brz_vec3 centre = positions[node->vertex];
        brz_vec3 sum = {0, 0, 0};
        uint32_t all_queued = QUEUED;
        for (uint32_t w = node[0].first_wedge; w < node[1].first_wedge; w++) {
            Wedge wedge = index->wedges[w];
            brz_vec3 area = wedge_area(positions, centre, wedge);
            sum = (brz_vec3){sum.x + area.x, sum.y + area.y, sum.z + area.z};
            all_queued &= is_moved[wedge.a] & is_moved[wedge.b] & is_moved[wedge.c];
        }
        normals[0][i] = sum.x;
        normals[1][i] = sum.y;
        normals[2][i] = sum.z;
        if (spreads && !all_queued) {
            queue_neighbours(showing, node);
        }
    }
    normalize_batch(normals);
    for (uint32_t i = 0; i < count; i++) {
        brz_vec3 bias = index->nodes[queue[i]].bias;
        /* Triangles that are pressed to nothing leave no direction; any will do for them. */
        normals[0][i] += bias.x;
        normals[1][i] += bias.y;
        normals[2][i] = normals[2][i] + bias.z + 1e-12F;
    }
    normalize_batch(normals);
    store_batch(showing, queue, count, normals);
}

static Box bounds_of_goals(const DentIndex *index) {
    DentBox all = index->boxes[0];
    for (uint32_t b = 1; b < index->block_count; b++) {
        const DentBox *box = &index->boxes[b];
        for (int i = 0; i < 3; i++) {
            all.low[i] = all.low[i] < box->low[i] ? all.low[i] : box->low[i];
            all.high[i] = all.high[i] > box->high[i] ? all.high[i] : box->high[i];
        }
    }
    return (Box){v3(all.low[0], all.low[1], all.low[2]), v3(all.high[0], all.high[1], all.high[2])};
}

static VertexRange finish_repair(DentMesh *mesh) {
    brz_cancel_dent_repair(mesh, 0);
    uint32_t count = mesh->rest->vertex_count;
    memcpy(mesh->own->positions, mesh->rest->positions, count * sizeof(brz_vec3));
    memcpy(mesh->own->normals, mesh->rest->normals, count * sizeof(brz_vec3));
    memset(mesh->index->is_stale, 0, mesh->index->block_count);
    mesh->own->bounds = mesh->rest->bounds;
    mesh->is_dented = mesh->is_repairing = mesh->is_easing = false;
    return (VertexRange){0, mesh->source->vertex_count};
}

VertexRange brz_show_dents(DentMesh *mesh, double fraction) {
    if (!mesh->is_easing) {
        return (VertexRange){0, 0};
    }
    bool arrives = (float)fraction >= 1;
    if (arrives && mesh->is_repairing) {
        return finish_repair(mesh);
    }
    DentIndex *index = mesh->index;
    Showing showing = {index, mesh->own, 0, {UINT32_MAX, 0}, mesh->is_repairing};
    for (uint32_t b = 0; b < index->block_count; b++) {
        if (index->is_stale[b]) {
            move_block(&showing, b, (float)fraction);
            index->is_stale[b] = !arrives;
        }
    }
    uint32_t moved = showing.queued;
    for (uint32_t start = 0; start < moved; start += BATCH) {
        mend_batch(&showing, start, moved, true);
    }
    for (uint32_t start = moved; start < showing.queued; start += BATCH) {
        mend_batch(&showing, start, showing.queued, false);
    }
    for (uint32_t i = 0; i < showing.queued; i++) {
        index->is_moved[index->nodes[index->queue[i]].vertex] = 0;
    }
    /* On their way, vertices lie between where they were and their goals. */
    Box goals = mesh->is_repairing ? mesh->rest->bounds : bounds_of_goals(index);
    mesh->own->bounds = arrives ? goals : box_union(mesh->own->bounds, goals);
    mesh->is_easing = !arrives;
    return showing.queued ? showing.range : (VertexRange){0, 0};
}
