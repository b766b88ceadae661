#include "support/structure_check.h"

#include "physics/shape.h"
#include "structure/loading.h"
#include "support/lattice.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

#define HOLDS(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return #condition;                                                                     \
        }                                                                                          \
    } while (0)

/* The scratch is zeroed, with room for two numbers a shard and one a compound or a status. */
typedef const char *Check(const Structure *structure, uint32_t *scratch);

static const char *check_bonds(const Structure *structure, uint32_t *degrees) {
    const Graph *graph = &structure->graph;
    uint32_t broken_count = 0;
    HOLDS(graph->node_count <= structure->shards.count);
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        const Bond *bond = &graph->bonds[i];
        HOLDS(bond->first < graph->node_count && bond->second < graph->node_count);
        HOLDS(bond->first != bond->second && bond->area > 0);
        HOLDS(fabs(v3_length(v3_widen(bond->normal)) - 1) < 1e-3);
        broken_count += graph->is_broken[i];
        if (!graph->is_broken[i]) {
            const Shard *first = &structure->shards.items[bond->first];
            HOLDS(is_bonded(first) && first->phase == structure->shards.items[bond->second].phase);
            degrees[bond->first]++;
            degrees[bond->second]++;
        }
    }
    HOLDS(broken_count == graph->broken_count && graph->split_count <= broken_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        HOLDS(degrees[node] == graph->nodes[node].link_count);
        for (uint32_t i = 0; i < degrees[node]; i++) {
            Link link = link_at(graph, node, i);
            const Bond *bond = &graph->bonds[link.bond];
            HOLDS(!graph->is_broken[link.bond] &&
                  (bond->first ^ bond->second) == (node ^ link.node));
        }
    }
    return NULL;
}

/* Once the graph is split, its islands are those of a flood fill. */
static const char *check_islands(const Structure *structure, uint32_t *scratch) {
    const Graph *graph = &structure->graph;
    uint32_t *nodes = scratch, *anchors = scratch + graph->node_count;
    HOLDS(graph->island_count <= graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const Node *node = &graph->nodes[i];
        HOLDS(node->search == NO_INDEX);
        HOLDS((node->island != NO_INDEX) == is_bonded(&structure->shards.items[i]));
        if (node->island != NO_INDEX) {
            HOLDS(node->island < graph->island_count);
            nodes[node->island]++;
            anchors[node->island] += node->is_anchor;
        }
    }
    uint32_t filled = 0;
    for (uint32_t i = 0; i < graph->island_count; i++) {
        HOLDS(nodes[i] == graph->islands[i].node_count);
        HOLDS(anchors[i] == graph->islands[i].anchor_count);
        filled += nodes[i] > 0;
    }
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        const Bond *bond = &graph->bonds[i];
        HOLDS(graph->is_broken[i] ||
              graph->nodes[bond->first].island == graph->nodes[bond->second].island);
    }
    HOLDS(graph->split_count < graph->broken_count ||
          flood_fill(graph, NULL, nodes, anchors) == filled);
    return NULL;
}

static bool is_settled(const Structure *structure) {
    const Graph *graph = &structure->graph;
    return graph->split_count == graph->broken_count && graph->changed_count == 0 &&
           !structure->has_homeless;
}

static const char *check_shard(const Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    const Rigid *rigid = shard->rigid;
    HOLDS(shard->label == NO_INDEX && shard->cluster_def < structure->cluster_defs.count);
    HOLDS((rigid == NULL) == (shard->phase == BRZ_SHARD_GONE));
    if (!rigid) {
        HOLDS(!shard->carrier);
        return NULL;
    }
    HOLDS(rigid->holder == &structure->holder && rigid->holder_index == index);
    const Body *own =
        rigid->phase == BRZ_RIGID_INERT ? NULL : rigid->body; /* it has no visual yet */
    HOLDS(rigid->visual.body == (shard->carrier ? shard->carrier->body : own));
    HOLDS(!shard->carrier || (!rigid->body && shard->phase != BRZ_SHARD_LOOSE));
    HOLDS(!is_bonded(shard) || index < structure->graph.node_count);
    if (is_settled(structure) && shard->phase == BRZ_SHARD_STANDING) {
        HOLDS(is_supported(&structure->graph, index));
        HOLDS(structure->graph.nodes[index].is_anchor == rigid->is_unyielding);
        HOLDS(shard->carrier ? !shard->carrier->is_cluster : rigid->body != NULL);
    }
    if (is_settled(structure) && shard->phase == BRZ_SHARD_CLUSTERED) {
        const Graph *graph = &structure->graph;
        HOLDS(shard->carrier && shard->carrier->is_cluster);
        HOLDS(graph->nodes[shard->carrier->first_shard].island == graph->nodes[index].island);
        HOLDS(graph->islands[graph->nodes[index].island].node_count == shard->carrier->shard_count);
    }
    return NULL;
}

static const char *check_shards(const Structure *structure, uint32_t *counts) {
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const char *fault = check_shard(structure, i);
        if (fault) {
            return fault;
        }
        counts[structure->shards.items[i].phase]++;
    }
    HOLDS(memcmp(counts, structure->counts, sizeof structure->counts) == 0);
    return NULL;
}

/* A compound has no part but those of the shards that ride in it. */
static const char *check_carriers(const Structure *structure, uint32_t *riders) {
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Carrier *carrier = structure->shards.items[i].carrier;
        if (carrier) {
            HOLDS(carrier->slot < structure->carriers.count);
            riders[carrier->slot]++;
        }
    }
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        const Carrier *carrier = structure->carriers.items[i];
        HOLDS(carrier->slot == i && carrier->structure == structure);
        HOLDS(carrier->shard_count == riders[i] && (riders[i] > 0 || carrier->is_stale));
        HOLDS(carrier->body ? carrier->body->owner == carrier : riders[i] == 0);
        const Shape *shape = riders[i] > 0 ? carrier->body->shape : NULL;
        for (uint32_t k = 0; shape && k < shape->leaf_count; k++) {
            HOLDS(shape->leaves[k].is_removed ||
                  structure->shards.items[part_of_leaf(shape, k)->tag].carrier == carrier);
        }
    }
    return NULL;
}

static const char *check_loads(const Structure *structure, uint32_t *scratch) {
    const Loading *loading = structure->loading;
    HOLDS((loading != NULL) == (structure->is_set_up && structure->def.use_stress));
    const Burdens *burdens = loading ? &loading->statics.burdens : NULL;
    for (uint32_t i = 0; burdens && i < burdens->all.count; i++) {
        const Burden *burden = &burdens->all.items[i];
        HOLDS(burden->node < structure->graph.node_count);
        HOLDS(isfinite(screw_dot(burden->load, burden->load)));
        /* A shard's list runs from its newest burden to its oldest. */
        HOLDS(burden->next + 1 == scratch[burden->node]);
        scratch[burden->node] = i + 1;
    }
    for (uint32_t i = 0; burdens && i < burdens->firsts.count; i++) {
        HOLDS(burdens->firsts.items[i] + 1 == scratch[i]);
    }
    for (uint32_t i = 0; loading && i < structure->graph.bond_count; i++) {
        HOLDS(loading->statics.stress->bond_loads[i].share >= 0);
    }
    return NULL;
}

const char *find_structure_fault(brz_world *world) {
    static Check *const checks[] = {check_bonds, check_islands, check_shards, check_carriers,
                                    check_loads};
    const Structures *structures = world->components[COMPONENT_STRUCTURES].state;
    const char *fault = NULL;
    for (uint32_t i = 0; structures && i < structures->all.count; i++) {
        const Structure *structure = structures->all.items[i];
        size_t size =
            2 * (size_t)structure->shards.count + structure->carriers.count + SHARD_PHASE_COUNT;
        for (size_t k = 0; k < COUNT_OF(checks) && !fault; k++) {
            uint32_t *scratch = calloc(size, sizeof *scratch);
            fault = scratch ? checks[k](structure, scratch) : "the check has memory";
            free(scratch);
        }
    }
    return fault;
}
