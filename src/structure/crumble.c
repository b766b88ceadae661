/* Breaks a cluster locally: single shards near the point, small clusters in the ring beyond. */
#include "structure/structure.h"

#include "base/random.h"
#include "base/sort.h"
#include "physics/material.h"
#include "rigid/form.h"
#include "structure/backlog.h"

typedef struct Crumbling {
    Structure *structure;
    uint32_t seed;
    brz_event event;
} Crumbling;

/* While a shard is in the ring, its label is its place here. */
typedef struct Ring {
    uint32_t *shards, *parts, *hops, *queue;
    uint32_t count;
} Ring;

/* Takes for a new part each shard that is fewer bonds from `start` than from any other part's. */
static void spread_part(const Structure *structure, Ring *ring, uint32_t start, uint32_t part) {
    const Graph *graph = &structure->graph;
    ring->queue[0] = start;
    ring->hops[start] = 0;
    for (uint32_t done = 0, count = 1; done < count; done++) {
        uint32_t at = ring->queue[done];
        ring->parts[at] = part;
        for (uint32_t i = 0; i < graph->nodes[ring->shards[at]].link_count; i++) {
            uint32_t next = structure->shards.items[link_at(graph, ring->shards[at], i).node].label;
            if (next != NO_INDEX && ring->hops[next] > ring->hops[at] + 1) {
                ring->hops[next] = ring->hops[at] + 1;
                ring->queue[count++] = next;
            }
        }
    }
}

/* Each part starts as far as can be from the others, so each is in one piece. A ring that is in
 * more pieces than are wanted keeps them all. */
static void divide_ring(Structure *structure, Ring *ring, const brz_cluster_def *def) {
    Random random = random_from(mix_seeds(~structure->def.seed, structure->breaks));
    uint32_t wanted =
        def->min_clusters + random_below(&random, def->max_clusters - def->min_clusters + 1);
    uint32_t start = random_below(&random, ring->count);
    for (uint32_t part = 0;
         ring->hops[start] == NO_INDEX || (part < wanted && ring->hops[start] > 0); part++) {
        spread_part(structure, ring, start, part);
        for (uint32_t i = 0; i < ring->count; i++) {
            start = ring->hops[i] > ring->hops[start] ? i : start;
        }
    }
}

static void cut_ring(Structure *structure, Ring *ring, const brz_cluster_def *def,
                     brz_cause cause) {
    const Graph *graph = &structure->graph;
    Shard *shards = structure->shards.items;
    for (uint32_t i = 0; i < ring->count; i++) {
        shards[ring->shards[i]].label = i;
        shards[ring->shards[i]].is_sturdy = !def->demolishable;
        ring->hops[i] = NO_INDEX;
    }
    divide_ring(structure, ring, def);
    for (uint32_t i = 0; i < ring->count; i++) {
        for (uint32_t k = graph->nodes[ring->shards[i]].link_count; k-- > 0;) {
            Link link = link_at(graph, ring->shards[i], k);
            uint32_t other = shards[link.node].label;
            if (other == NO_INDEX || ring->parts[other] != ring->parts[i]) {
                brz_sever_bond(structure, link.bond, cause);
            }
        }
    }
    for (uint32_t i = 0; i < ring->count; i++) {
        shards[ring->shards[i]].label = NO_INDEX;
    }
}

static uint32_t list_candidates(Arena *arena, const Crumbling *crumbling, uint32_t **list) {
    Structure *structure = crumbling->structure;
    if (structure->shards.items[crumbling->seed].phase == BRZ_SHARD_CLUSTERED) {
        uint32_t island = structure->graph.nodes[crumbling->seed].island;
        *list = SCRATCH(arena, uint32_t, structure->graph.islands[island].node_count);
        brz_list_island(&structure->graph, island, *list);
        return structure->graph.islands[island].node_count;
    }
    *list = SCRATCH(arena, uint32_t, structure->counts[BRZ_SHARD_STANDING]);
    uint32_t count = 0;
    for (uint32_t i = 0; i < structure->graph.node_count; i++) {
        if (structure->shards.items[i].phase == BRZ_SHARD_STANDING &&
            !structure->graph.nodes[i].is_anchor) {
            (*list)[count++] = i;
        }
    }
    return count;
}

/* Its bonds have been severed, each by a command of its own. */
static brz_status announce(void *subject, Command *command) {
    const Crumbling *crumbling = subject;
    const brz_event *event = &crumbling->event;
    Pose pose = brz_pose_of_rigid(crumbling->structure->shards.items[crumbling->seed].rigid);
    command->index = crumbling->seed;
    command->point = v3_narrow(pose_unapply(pose, event->point));
    command->normal = event->normal;
    command->strength = event->strength;
    command->speed = event->speed;
    brz_emit(crumbling->structure->stage, *event);
    return BRZ_OK;
}

/* m within which shards can be given bodies now, if that is less than `wanted`. Those beyond stay
 * in the ring's clusters for a while. */
static double affordable_reach(Arena *arena, Structure *structure, const uint32_t *shards,
                               uint32_t count, Vec3 point, double wanted) {
    double most = work_left(&structure->stage->budget) / (2 * WORK_PER_NEW_BODY);
    if (count <= most) {
        return wanted;
    }
    Keyed *order = SCRATCH(arena, Keyed, count);
    uint32_t near = 0;
    for (uint32_t i = 0; i < count; i++) {
        double away = v3_distance(brz_centre_of_shard(structure, shards[i]), point);
        if (away <= wanted) {
            order[near++] = (Keyed){(uint64_t)(1e3 * away), i};
        }
    }
    if (near <= most) {
        return wanted;
    }
    brz_sort_keyed(arena, order, near);
    structure->stage->budget.state.groups_kept_whole++;
    return (double)order[(uint32_t)most].key / 1e3;
}

static brz_status crumble(Arena *arena, void *data) {
    Crumbling *crumbling = data;
    Structure *structure = crumbling->structure;
    brz_event *event = &crumbling->event;
    const Shard *struck = &structure->shards.items[crumbling->seed];
    const Carrier *cluster =
        struck->carrier && struck->carrier->is_cluster ? struck->carrier : NULL;
    const Shard *first = cluster ? &structure->shards.items[cluster->first_shard] : struck;
    const brz_cluster_def *def = &structure->cluster_defs.items[first->cluster_def];
    double distance = def->distance;
    if (def->distance_unit == BRZ_DISTANCE_RATIO) {
        distance *= cluster ? cluster->first_size : structure->size;
    }
    Ring ring = {0};
    uint32_t count = list_candidates(arena, crumbling, &ring.shards);
    brz_rigid *singles = SCRATCH(arena, brz_rigid, count);
    uint32_t *freed = SCRATCH(arena, uint32_t, count);
    ring.parts = SCRATCH(arena, uint32_t, 3 * (size_t)count);
    ring.hops = ring.parts + count;
    ring.queue = ring.hops + count;
    double reach = def->shard_area * distance;
    double reach_now = affordable_reach(arena, structure, ring.shards, count, event->point, reach);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = ring.shards[i];
        double away = v3_distance(brz_centre_of_shard(structure, index), event->point);
        structure->shards.items[index].is_crumbled |= index == crumbling->seed || away <= distance;
        if (index == crumbling->seed || away <= reach_now) {
            brz_sever_shard(structure, index, event->cause);
            freed[event->piece_count] = index;
            singles[event->piece_count++].bits = structure->shards.items[index].rigid->handle;
        } else if (away <= distance) {
            ring.shards[ring.count++] = index;
            brz_warn_of_structure(
                structure, away <= reach ? brz_put_off_loosening(structure, index, away) : BRZ_OK);
        }
    }
    if (ring.count > 0) {
        cut_ring(structure, &ring, def, event->cause);
    }
    structure->breaks++;
    event->pieces = singles;
    event->name = struck->rigid->settings->material->def.surface;
    event->effect = struck->rigid->settings->material->def.breakage_effect;
    Command command =
        command_on_shards(structure, COMMAND_CRUMBLING, event->cause, freed, event->piece_count);
    return brz_issue_command(structure->stage, command, announce, crumbling);
}

brz_status brz_crumble(Structure *structure, uint32_t seed, brz_event event) {
    Crumbling crumbling = {structure, seed, event};
    return brz_arena_run(&context_of_structure(structure)->scratch, crumble, &crumbling);
}

static brz_status refuse_cluster(const Structure *structure) {
    return FAIL(context_of_structure(structure), BRZ_ERROR_LIMIT,
                "the nearest cluster cannot break: %s.demolishable is off",
                structure->def.demolishable ? "brz_cluster_def" : "brz_structure_def");
}

static brz_status find_target(const Structure *structure, Vec3 point, uint32_t *nearest) {
    double least = INFINITY;
    *nearest = NO_INDEX;
    for (uint32_t i = 0; i < structure->graph.node_count; i++) {
        if (is_bonded(&structure->shards.items[i]) && !structure->graph.nodes[i].is_anchor) {
            double away = v3_distance(brz_centre_of_shard(structure, i), point);
            *nearest = away < least ? i : *nearest;
            least = smaller(away, least);
        }
    }
    if (*nearest == NO_INDEX) {
        return FAIL(context_of_structure(structure), BRZ_ERROR_STATE,
                    "the structure has no shard left that could be freed");
    }
    const Carrier *carrier = structure->shards.items[*nearest].carrier;
    bool is_sturdy = carrier && carrier->is_cluster && !carrier->is_demolishable;
    return is_sturdy ? refuse_cluster(structure) : BRZ_OK;
}

brz_status brz_demolish_structure(Structure *structure, Vec3 point) {
    if (structure->def.kind == BRZ_STRUCTURE_CLUSTER && !structure->def.demolishable) {
        return refuse_cluster(structure);
    }
    uint32_t nearest;
    bool was_set_up = structure->is_set_up;
    TRY(brz_require_bonds(structure));
    TRY(was_set_up ? find_target(structure, point, &nearest) : BRZ_OK);
    TRY(brz_settle_structure(structure));
    /* The set-up or the settling has changed the world, so it is too late for the call to fail. */
    brz_status status = find_target(structure, point, &nearest);
    if (status != BRZ_OK) {
        brz_warn_of_structure(structure, status);
        return BRZ_OK;
    }
    brz_event event = event_of_structure(structure, BRZ_EVENT_DEMOLITION, BRZ_CAUSE_CALL);
    event.point = point;
    TRY(brz_crumble(structure, nearest, event));
    return brz_settle_structure(structure);
}
