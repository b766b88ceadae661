/* A structure's bonds and loads in snapshots. A load makes the whole graph and breaks the bonds
 * again in their order, which gives the islands. The stress solver starts afresh. */
#include "impact/save.h"
#include "structure/loading.h"
#include "structure/save.h"

static void archive_bond(Archive *archive, Bond *bond, uint32_t node_count) {
    ARCHIVE_INDEX(archive, bond->first, node_count);
    ARCHIVE_INDEX(archive, bond->second, node_count);
    ARCHIVE_REAL(archive, bond->area, FLT_TRUE_MIN, VAST);
    ARCHIVE_VECTOR(archive, bond->centre);
    ARCHIVE_DIRECTION(archive, bond->normal);
    ARCHIVE_VECTOR(archive, bond->side);
    ARCHIVE_CHECK(archive,
                  bond->first != bond->second && fabs(v3_length(v3_widen(bond->normal)) - 1) < 1e-3,
                  "a bond has one shard twice, or no normal");
}

static void free_graph(Archive *archive, void *object) {
    Structure *structure = object;
    brz_destroy_loading(structure, structure->loading);
    brz_free_graph(archive->context, &structure->graph);
}

static void archive_whole_graph(Archive *archive, Structure *structure) {
    Graph *graph = &structure->graph;
    uint32_t node_count = graph->node_count;
    ARCHIVE_UINT(archive, node_count, structure->shards.count);
    uint32_t bond_count = brz_archive_count(archive, graph->bond_count, 20);
    ArenaMark mark = arena_mark(&archive->arena);
    Bond *bonds =
        is_loading(archive) ? SCRATCH_ZEROED(&archive->arena, Bond, bond_count) : graph->bonds;
    for (uint32_t i = 0; i < bond_count; i++) {
        archive_bond(archive, &bonds[i], node_count);
    }
    if (is_loading(archive)) {
        brz_archive_require(archive, brz_prepare_graph(structure, node_count, bonds, bond_count,
                                                       graph, &structure->loading));
        brz_arena_rewind(&archive->arena, mark);
        brz_archive_duty(archive, ON_FAILURE, free_graph, structure);
    }
}

/* The next `count` of the bonds that have broken, from place `first` in their order. */
static void archive_breaks(Archive *archive, Graph *graph, uint32_t first, uint32_t count) {
    count = brz_archive_count(archive, count, 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bond = is_loading(archive) ? 0 : graph->broken[first + i];
        ARCHIVE_INDEX(archive, bond, graph->bond_count);
        if (is_loading(archive)) {
            ARCHIVE_CHECK(archive, !graph->is_broken[bond], "a bond breaks twice");
            brz_break_bond(graph, bond);
        }
    }
}

/* Those of shards that are not bonded, and have lost all their bonds. */
static void remove_spent_nodes(Structure *structure) {
    Graph *graph = &structure->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!is_bonded(&structure->shards.items[i]) && graph->nodes[i].link_count == 0) {
            brz_remove_node(graph, i);
        }
    }
}

static void archive_anchors(Archive *archive, Structure *structure) {
    Graph *graph = &structure->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (is_bonded(&structure->shards.items[i]) &&
            brz_archive_flag(archive, graph->nodes[i].is_anchor)) {
            brz_set_anchor(graph, i, true);
        }
    }
}

/* The shards whose island has changed, and whose bodies are still to follow. */
static void archive_unsettled(Archive *archive, Structure *structure) {
    Graph *graph = &structure->graph;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t island = graph->nodes[i].island;
        if (is_bonded(&structure->shards.items[i]) &&
            brz_archive_flag(archive, graph->islands[island].is_changed)) {
            mark_island_changed(graph, island);
        }
    }
}

static void check_intact_bonds(Archive *archive, const Structure *structure) {
    const Graph *graph = &structure->graph;
    for (uint32_t i = 0; i < graph->bond_count; i++) {
        const Shard *first = &structure->shards.items[graph->bonds[i].first];
        const Shard *second = &structure->shards.items[graph->bonds[i].second];
        ARCHIVE_CHECK(archive,
                      graph->is_broken[i] || (is_bonded(first) && first->phase == second->phase),
                      "a bond holds shards that have parted");
    }
}

static bool has_followed_its_bonds(const Graph *graph, const Shard *shard, uint32_t index) {
    const Carrier *carrier = shard->carrier;
    const Node *node = &graph->nodes[index];
    if (shard->phase == BRZ_SHARD_STANDING) {
        return is_supported(graph, index) && node->is_anchor == shard->rigid->is_unyielding &&
               (carrier || shard->rigid->body);
    }
    return carrier && carrier->is_cluster && carrier->first_shard < graph->node_count &&
           graph->nodes[carrier->first_shard].island == node->island &&
           graph->islands[node->island].node_count == carrier->shard_count;
}

/* With no work left to do, nothing would put a fault right. */
static void check_settled(Archive *archive, const Structure *structure) {
    const Graph *graph = &structure->graph;
    if (graph->split_count < graph->broken_count || graph->changed_count > 0 ||
        structure->has_homeless) {
        return;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const Shard *shard = &structure->shards.items[i];
        ARCHIVE_CHECK(archive, !is_bonded(shard) || has_followed_its_bonds(graph, shard, i),
                      "shard %u is not where its bonds would have it", i);
    }
}

static void archive_tie(Archive *archive, const Graph *graph, Tie *tie) {
    ARCHIVE_INDEX(archive, tie->bond, graph->bond_count);
    ARCHIVE_VAST_VECTOR(archive, tie->force);
    ARCHIVE_VAST_VECTOR(archive, tie->moment);
    brz_archive_handle(archive, &tie->joint);
}

static void archive_hinge(Archive *archive, const Graph *graph, Hinge *hinge) {
    brz_archive_handle(archive, &hinge->joint);
    ARCHIVE_INDEX(archive, hinge->shards[0], graph->node_count);
    ARCHIVE_INDEX(archive, hinge->shards[1], graph->node_count);
    ARCHIVE_AMOUNT(archive, hinge->turn);
    ARCHIVE_AMOUNT(archive, hinge->strength);
    ARCHIVE_AMOUNT(archive, hinge->twist);
    ARCHIVE_REAL(archive, hinge->born, 0, INFINITY);
}

/* The loading frees its own arrays if the load fails. */
static void archive_hinges(Archive *archive, const Graph *graph, Hinges *hinges) {
    uint32_t tie_count = brz_archive_count(archive, hinges->ties.count, 8);
    uint32_t hinge_count = brz_archive_count(archive, hinges->all.count, 6);
    if (is_loading(archive)) {
        bool has_room = ARRAY_RESERVE(archive->context, &hinges->ties, tie_count) &&
                        ARRAY_RESERVE(archive->context, &hinges->all, hinge_count);
        brz_archive_require(archive, has_room ? BRZ_OK : BRZ_ERROR_MEMORY);
    }
    for (uint32_t i = 0; i < tie_count; i++) {
        if (is_loading(archive)) {
            ARRAY_APPEND(&hinges->ties, (Tie){0});
        }
        archive_tie(archive, graph, &hinges->ties.items[i]);
    }
    for (uint32_t i = 0; i < hinge_count; i++) {
        if (is_loading(archive)) {
            ARRAY_APPEND(&hinges->all, (Hinge){0});
        }
        archive_hinge(archive, graph, &hinges->all.items[i]);
    }
}

void brz_archive_bonds(Archive *archive, Structure *structure) {
    Graph *graph = &structure->graph;
    if (archive->mode == ARCHIVE_SURVEY) {
        return;
    }
    archive_whole_graph(archive, structure);
    archive_anchors(archive, structure);
    archive_breaks(archive, graph, 0, graph->split_count);
    if (is_loading(archive)) {
        remove_spent_nodes(structure);
        brz_archive_require(archive, brz_split_islands(archive->context, graph));
        while (graph->changed_count > 0) {
            pop_changed_island(graph);
        }
    }
    archive_unsettled(archive, structure);
    archive_breaks(archive, graph, graph->split_count, graph->broken_count - graph->split_count);
    check_intact_bonds(archive, structure);
    if (is_loading(archive)) {
        remove_spent_nodes(structure);
        check_settled(archive, structure);
    }
    if (structure->loading) {
        brz_archive_statics(archive, &structure->loading->statics);
    }
    if (structure->loading && archive->version >= 2) {
        archive_hinges(archive, graph, &structure->loading->hinges);
    }
}
