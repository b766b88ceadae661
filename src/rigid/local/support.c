/* Finds what has lost its hold, without visiting all that has not.
 *
 * A front spreads from each suspect, and fronts that meet become one. The smallest always goes
 * next, so one that runs out is a part that has come free, found at the cost of its own size. All
 * the suspects were held before. So if no hold itself has gone, and no front has found one, the
 * last front that is left has it, and need not look. That is the usual case: the rim of a hole is
 * one front after a few steps. It also keeps the largest part of a thing that never had a hold, and
 * of one that moves. */
#include "rigid/local/internal.h"

#include "base/map.h"
#include "base/sort.h"

/* A member waits to have its faces followed, and then to have its surroundings felt. */
enum { FACES, SURROUNDINGS, TASK_COUNT };

typedef struct Node {
    Member member;
    uint32_t front;
    uint32_t next; /* in the queue that it is in */
} Node;

typedef struct Queue {
    uint32_t first, last;
} Queue;

typedef struct Front {
    uint32_t joined; /* the front that it has become part of, or itself */
    Queue queues[TASK_COUNT];
    double volume;
    bool is_held;
} Front;

typedef struct Search {
    Arena *arena;
    ARRAY(Node) nodes;
    ARRAY(Front) fronts;
    Map node_of; /* plus 1 */
    IndexArray slots;
    Suspects touched;
    bool needs_hold;
} Search;

static Front *root_of(const Search *search, uint32_t index) {
    Front *fronts = search->fronts.items;
    while (fronts[index].joined != index) {
        index = fronts[index].joined = fronts[fronts[index].joined].joined;
    }
    return &fronts[index];
}

static void append(Search *search, Queue *queue, Queue more) {
    if (more.first != NO_INDEX) {
        *(queue->first == NO_INDEX ? &queue->first : &search->nodes.items[queue->last].next) =
            more.first;
        queue->last = more.last;
    }
}

static uint64_t key_of(Member member) {
    return (uint64_t)member.rigid->slot << 32 | member.slot;
}

static void reach(Search *search, Front *front, Member member) {
    uint32_t found = map_get(&search->node_of, key_of(member));
    if (found == 0) {
        uint32_t node = search->nodes.count;
        SCRATCH_PUSH(search->arena, &search->nodes, (Node){member, front->joined, NO_INDEX});
        brz_map_set(search->arena, &search->node_of, key_of(member), node + 1);
        append(search, &front->queues[FACES], (Queue){node, node});
        front->volume += member.slot == NO_INDEX
                             ? member.rigid->volume
                             : local_of(member.rigid)->carving.chunks.items[member.slot]->mass.mass;
        return;
    }
    Front *other = root_of(search, search->nodes.items[found - 1].front);
    if (other != front) {
        other->joined = front->joined;
        front->volume += other->volume;
        front->is_held |= other->is_held;
        for (int task = 0; task < TASK_COUNT; task++) {
            append(search, &front->queues[task], other->queues[task]);
        }
    }
}

static void follow_faces(Search *search, Front *front, Member member) {
    const Chunk *chunk =
        member.slot == NO_INDEX ? NULL : local_of(member.rigid)->carving.chunks.items[member.slot];
    for (uint32_t f = 0; chunk && f < chunk->cut_count; f++) {
        if (chunk->faces[f].link != NO_INDEX) {
            reach(search, front, (Member){member.rigid, chunk->faces[f].link});
        }
    }
}

static brz_status feel_surroundings(Search *search, Front *front, Member member) {
    search->slots.count = search->touched.members.count = 0;
    search->touched.has_hold = false;
    if (member.slot != NO_INDEX) {
        brz_find_tied(search->arena, &local_of(member.rigid)->carving, member.slot, &search->slots);
    }
    if (brz_stands_locally(member.rigid)) {
        TRY(brz_suspect_neighbours(search->arena, member, &search->touched));
    }
    for (uint32_t i = 0; i < search->slots.count; i++) {
        reach(search, front, (Member){member.rigid, search->slots.items[i]});
    }
    for (uint32_t i = 0; i < search->touched.members.count; i++) {
        reach(search, front, search->touched.members.items[i]);
    }
    front->is_held |= search->touched.has_hold;
    search->needs_hold |= search->touched.has_hold;
    return BRZ_OK;
}

static bool has_run_out(const Front *front) {
    return front->queues[FACES].first == NO_INDEX && front->queues[SURROUNDINGS].first == NO_INDEX;
}

/* Faces cost far less to follow, so they come first unless a hold must be found. */
static brz_status spread(Search *search, Front *front) {
    bool feels = front->queues[SURROUNDINGS].first != NO_INDEX &&
                 (search->needs_hold || front->queues[FACES].first == NO_INDEX);
    Queue *queue = &front->queues[feels ? SURROUNDINGS : FACES];
    uint32_t index = queue->first;
    Node *node = &search->nodes.items[index];
    queue->first = node->next;
    node->next = NO_INDEX;
    if (feels) {
        return feel_surroundings(search, front, node->member);
    }
    append(search, &front->queues[SURROUNDINGS], (Queue){index, index});
    follow_faces(search, front, node->member);
    return BRZ_OK;
}

/* Afterwards, the fronts that have run out without a hold are what falls. */
static brz_status run_search(Search *search) {
    IndexArray open = {0};
    for (uint32_t i = 0; i < search->fronts.count; i++) {
        Front *front = &search->fronts.items[i];
        SCRATCH_PUSH(search->arena, &open, i);
        TRY(front->joined == i && !front->is_held && front->queues[FACES].first != NO_INDEX &&
                    search->fronts.count > 1
                ? spread(search, front)
                : BRZ_OK);
    }
    for (;;) {
        Front *smallest = NULL;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < open.count; i++) {
            Front *front = &search->fronts.items[open.items[i]];
            if (front->joined == open.items[i] && !front->is_held && !has_run_out(front)) {
                open.items[kept++] = open.items[i];
                smallest = !smallest || front->volume < smallest->volume ? front : smallest;
            }
        }
        open.count = kept;
        if (!smallest || (kept == 1 && !search->needs_hold)) {
            return BRZ_OK;
        }
        TRY(spread(search, smallest));
    }
}

static brz_status let_go(const Search *search) {
    Keyed *free = SCRATCH(search->arena, Keyed, search->nodes.count);
    uint32_t *slots = SCRATCH(search->arena, uint32_t, search->nodes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->nodes.count; i++) {
        const Front *front = root_of(search, search->nodes.items[i].front);
        if (!front->is_held && has_run_out(front)) {
            free[count++] = (Keyed){search->nodes.items[i].member.rigid->visual.id, i};
        }
    }
    brz_sort_keyed(search->arena, free, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        Rigid *rigid = search->nodes.items[free[first].item].member.rigid;
        for (; end < count && search->nodes.items[free[end].item].member.rigid == rigid; end++) {
            uint32_t slot = search->nodes.items[free[end].item].member.slot;
            slots[end] = slot == NO_INDEX ? 0 : slot; /* a first carving is all one part */
        }
        TRY(brz_let_parts_fall(rigid, slots + first, end - first));
    }
    return BRZ_OK;
}

brz_status brz_check_support(Arena *arena, const Suspects *suspects) {
    Search search = {.arena = arena, .needs_hold = suspects->has_hold};
    SCRATCH_RESERVE(arena, &search.fronts, suspects->members.count);
    for (uint32_t i = 0; i < suspects->members.count; i++) {
        Member member = suspects->members.items[i];
        if (map_get(&search.node_of, key_of(member)) == 0) {
            Front *front = &search.fronts.items[search.fronts.count];
            *front = (Front){
                search.fronts.count++, {{NO_INDEX, NO_INDEX}, {NO_INDEX, NO_INDEX}}, 0, false};
            reach(&search, front, member);
        }
    }
    TRY(run_search(&search));
    return let_go(&search);
}

typedef struct Removal {
    Rigid *rigid;
    brz_status (*remove)(Rigid *rigid, void *data);
    void *data;
    brz_status status;
    bool is_done;
} Removal;

static brz_status remove_and_check(Arena *arena, void *data) {
    Removal *removal = data;
    Rigid *rigid = removal->rigid;
    Suspects suspects = {.has_hold = !brz_stands_locally(rigid)};
    uint32_t count = is_carved(rigid) ? local_of(rigid)->carving.chunks.count : 0;
    TRY(count == 0 ? brz_suspect_neighbours(arena, (Member){rigid, NO_INDEX}, &suspects) : BRZ_OK);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (local_of(rigid)->carving.chunks.items[slot]) {
            TRY(brz_suspect_neighbours(arena, (Member){rigid, slot}, &suspects));
        }
    }
    removal->is_done = true;
    removal->status = removal->remove(rigid, removal->data);
    return removal->status == BRZ_OK ? brz_check_support(arena, &suspects) : BRZ_OK;
}

brz_status brz_remove_support(Rigid *rigid, brz_status (*remove)(Rigid *rigid, void *data),
                              void *data) {
    Stage *stage = stage_of(rigid);
    Removal removal = {rigid, remove, data, BRZ_OK, false};
    if (brz_may_hold_others(rigid)) {
        brz_warn(stage, brz_arena_run(&stage->context->scratch, remove_and_check, &removal),
                 (brz_event){0});
    }
    return removal.is_done ? removal.status : remove(rigid, data);
}
