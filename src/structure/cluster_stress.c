/* Stress in clusters: which of them to look at, and what becomes of one that fails. */
#include "base/sort.h"
#include "structure/loading.h"

/* A cluster is looked at again when its loads have grown by so much or, if it may be near to its
 * limit, after the first time; and in any case after the second, s. */
static const double GROWTH = 1.1;
static const double NEAR_LIMIT = 0.5;
static const double SOON = 0.05;
static const double AT_LAST = 0.4;

/* A cluster of so many shards or more gets a full solve when its loads have grown by this much. */
enum { LEAST_FOR_SOLVE = 24 };
static const double GROWTH_FOR_SOLVE = 1.5;

/* In that answer, bonds under this share of the worst are spared, since its failing relieves them.
 */
static const double SPARED = 0.25;

/* Past this share of its strength, a ductile bond tears with no time to hinge. */
static const double TEARING = 3;

void brz_press_cluster(Carrier *carrier, Body *other, Vec3 point, Vec3 impulse) {
    carrier->load.is_pressed = true;
    brz_note_stopping(carrier->structure->stage->physics, carrier->body, other, point, impulse,
                      &carrier->load.stopping);
}

static bool is_due(const Carrier *carrier, double force) {
    const ClusterLoad *load = &carrier->load;
    if (load->judged_force == 0) {
        return force > 0;
    }
    double age = carrier->structure->stage->time - load->judged_at;
    double growth = force / load->judged_force;
    return age > AT_LAST || growth > 4 ||
           (load->judged_share * growth > NEAR_LIMIT && (growth > GROWTH || age > SOON));
}

/* The burdens of one cluster. */
typedef struct Pressed {
    Structure *structure;
    Carrier *carrier;
    const Keyed *burdens;
    uint32_t count;
    Screw stopping;
    int64_t *budget;
} Pressed;

static brz_status break_cluster(const Pressed *pressed, const BodyState *state,
                                const Slicing *slicing) {
    Structure *structure = pressed->structure;
    for (uint32_t i = 0; i < slicing->parting.count; i++) {
        brz_part_bond(structure, slicing->parting.items[i], slicing->worst_share < TEARING);
    }
    for (uint32_t i = 0; i < pressed->count; i++) {
        Screw *load = &structure->loading->statics.burdens.all.items[pressed->burdens[i].item].load;
        *load = screw_add_scaled((Screw){0}, *load, 1 / slicing->worst_share);
    }
    TRY(brz_settle_structure(structure));
    brz_carry_on(structure->stage->physics, state, pressed->stopping, slicing->worst_share,
                 structure->made.items, structure->made.count);
    return BRZ_OK;
}

static brz_status stress_cluster(Arena *arena, void *data) {
    const Pressed *pressed = data;
    Structure *structure = pressed->structure;
    Carrier *carrier = pressed->carrier;
    NodeLoad *loads = SCRATCH(arena, NodeLoad, pressed->count);
    double force = 0;
    for (uint32_t i = 0; i < pressed->count; i++) {
        const Burden *burden =
            &structure->loading->statics.burdens.all.items[pressed->burdens[i].item];
        loads[i] = (NodeLoad){burden->node, burden->load};
        force += v3_length(burden->load.linear);
    }
    Floating *floating = &structure->loading->floating;
    ClusterSolve *last = &structure->loading->solves[carrier->first_shard];
    bool wants_solve =
        !floating->stress && carrier->shard_count >= LEAST_FOR_SOLVE &&
        (last->shard_count != carrier->shard_count || force > GROWTH_FOR_SOLVE * last->force);
    if (!wants_solve && !is_due(carrier, force)) {
        return BRZ_OK;
    }
    uint32_t island = structure->graph.nodes[loads[0].node].island;
    uint32_t node_count = structure->graph.islands[island].node_count;
    uint32_t *nodes = SCRATCH(arena, uint32_t, node_count);
    brz_list_island(&structure->graph, island, nodes);
    BodyState state = brz_read_body(structure->stage->physics, carrier->body);
    Quat rotation = brz_frame_at_shard(structure, nodes[0]).rotation;
    FreeBody body = {nodes, loads, node_count, pressed->count,
                     quat_unrotate(rotation, state.velocity.angular)};
    Slicing slicing = brz_slice_body(arena, stress_of(structure), &body);
    *pressed->budget -= slicing.visits;
    carrier->load.judged_force = force;
    carrier->load.judged_share = slicing.worst_share;
    carrier->load.judged_at = structure->stage->time;
    if (wants_solve && slicing.parting.count == 0) {
        *last = (ClusterSolve){(float)force, carrier->shard_count};
        *pressed->budget -= 20 * (int64_t)node_count;
        return brz_begin_floating(arena->context, floating, stress_of(structure), &body);
    }
    return slicing.parting.count > 0 ? break_cluster(pressed, &state, &slicing) : BRZ_OK;
}

static bool can_fail(const Carrier *carrier) {
    return carrier && carrier->is_cluster && carrier->is_demolishable && carrier->load.is_pressed;
}

/* Sorted by their carriers' places, starting from the one whose turn it is. */
static uint32_t list_burdens(Arena *arena, const Structure *structure, Keyed **list) {
    const Burdens *burdens = &structure->loading->statics.burdens;
    uint32_t count = 0;
    *list = SCRATCH(arena, Keyed, burdens->all.count);
    for (uint32_t i = 0; i < burdens->all.count; i++) {
        const Carrier *carrier = structure->shards.items[burdens->all.items[i].node].carrier;
        if (can_fail(carrier)) {
            (*list)[count++] = (Keyed){carrier->slot - structure->loading->next_cluster, i};
        }
    }
    brz_sort_keyed(arena, *list, count);
    return count;
}

static brz_status stress_all(Arena *arena, void *data) {
    Pressed pressed = *(Pressed *)data;
    Structure *structure = pressed.structure;
    const Burdens *burdens = &structure->loading->statics.burdens;
    Keyed *list;
    uint32_t count = list_burdens(arena, structure, &list);
    for (uint32_t first = 0, end = 0; first<count && * pressed.budget> 0; first = end) {
        while (end < count && list[end].key == list[first].key) {
            end++;
        }
        pressed.carrier =
            structure->shards.items[burdens->all.items[list[first].item].node].carrier;
        pressed.burdens = list + first;
        pressed.count = end - first;
        pressed.stopping = pressed.carrier->load.stopping;
        structure->loading->next_cluster = pressed.carrier->slot + 1;
        TRY(brz_arena_run(arena, stress_cluster, &pressed));
    }
    return BRZ_OK;
}

/* The cluster may have come apart meanwhile, but these bonds did bear these loads. */
static brz_status advance_floating(Structure *structure, int64_t *budget) {
    Context *context = context_of_structure(structure);
    Floating *floating = &structure->loading->floating;
    const Stress *solved = floating->stress;
    TRY(brz_advance_stress(context, floating->stress, budget));
    if (!brz_stress_is_solved(solved)) {
        return BRZ_OK;
    }
    for (uint32_t i = 0; i < solved->overloaded.count; i++) {
        const BondLoad *load = &solved->bond_loads[solved->overloaded.items[i]];
        uint32_t bond = floating->bonds[solved->overloaded.items[i]];
        Carrier *carrier = structure->shards.items[structure->graph.bonds[bond].first].carrier;
        if (carrier && carrier->is_cluster && load->share > SPARED * solved->worst_share) {
            structure->loading->solves[carrier->first_shard].force = 0;
            stress_of(structure)->bond_loads[bond] = *load;
            brz_part_bond(structure, bond, load->share < TEARING);
        }
    }
    brz_end_floating(context, floating);
    return brz_settle_structure(structure);
}

brz_status brz_stress_clusters(Structure *structure, int64_t *budget) {
    brz_status status = BRZ_OK;
    if (structure->counts[BRZ_SHARD_CLUSTERED] > 0) {
        status = brz_arena_run(&context_of_structure(structure)->scratch, stress_all,
                               &(Pressed){.structure = structure, .budget = budget});
    }
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        structure->carriers.items[i]->load.is_pressed = false;
        structure->carriers.items[i]->load.stopping = (Screw){0};
    }
    TRY(status);
    return structure->loading->floating.stress ? advance_floating(structure, budget) : BRZ_OK;
}
