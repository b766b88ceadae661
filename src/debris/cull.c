/* Picks the pairs that need a close look.
 *
 * Most pairs in a heap are well apart, and stay so. A pair keeps its clearance, and is passed over
 * until the two have moved enough to use that up. All of this runs on the workers, but for making
 * and freeing the parts of pairs. */
#include "debris/rubble.h"

static bool may_meet(const Movement *a, const Movement *b) {
    return (lanes_at_most(lanes_load(a->low), lanes_load(b->high)) &
            lanes_at_most(lanes_load(b->low), lanes_load(a->high))) == 15;
}

static bool is_still_apart(const NearPair *near, const Movement *a, const Movement *b,
                           brz_vec3 shift, float turn) {
    if (!(near->clearance > turn) || near->shape_changes != a->shape_changes + b->shape_changes) {
        return false;
    }
    if (f3_dot(near->axis, near->axis) == 0) {
        return near->clearance - turn - f3_length(shift) > distance_ahead(near, a, b);
    }
    float closing = greater(f3_dot(near->axis, f3_sub(b->travel, a->travel)), 0);
    return near->clearance - turn + f3_dot(near->axis, shift) > closing + a->swing + b->swing;
}

/* False if it is still apart. Otherwise this is the look from which its moves count. */
static bool take_look(NearPair *near, const Movement *a, const Movement *b) {
    brz_vec3 offset = v3_narrow(v3_sub(a->position, b->position));
    brz_vec3 shift = f3_sub(offset, near->offset);
    float turn = (float)(a->turned + b->turned - near->turned);
    if (is_still_apart(near, a, b, shift, turn)) {
        return false;
    }
    near->moved = f3_length(shift) + turn;
    near->offset = offset;
    near->turned = a->turned + b->turned;
    near->has_lost = false;
    return true;
}

/* Makes a pair ready for a close look. False if it can be passed over. */
static bool look_at(Rubble *rubble, Pair *pair) {
    const Movement *a = &rubble->movements.items[pair->actors[0]];
    const Movement *b = &rubble->movements.items[pair->actors[1]];
    if (!may_meet(a, b)) {
        if (pair->near && pair->kind == PAIR_RELAYED && pair->is_solved) {
            brz_drop_leaf_pairs(rubble, near_pair_at(rubble, pair->near));
            near_pair_at(rubble, pair->near)->spare = 0;
        } else if (pair->near) {
            brz_drop_near_pair(rubble, pair->near);
            pair->near = 0;
        }
        return false;
    }
    pair->near = pair->near ? pair->near : brz_new_near_pair(rubble, pair);
    NearPair *near = near_pair_at(rubble, pair->near);
    if (!take_look(near, a, b)) {
        return false;
    }
    if (!brz_leaves_hold(rubble, near, distance_ahead(near, a, b))) {
        brz_list_leaves(rubble, near, distance_ahead(near, a, b));
    }
    return true;
}

typedef enum Glance { GLANCE_PASS, GLANCE_READY, GLANCE_SEARCH, GLANCE_LATER } Glance;

/* The same on any thread, for a pair that needs nothing made or freed. */
static Glance glance_at(const Rubble *rubble, const Pair *pair) {
    uint8_t first = rubble->rounds.items[pair->actors[0]];
    uint8_t second = rubble->rounds.items[pair->actors[1]];
    if ((first < second ? first : second) != rubble->round || !pair->is_solved) {
        return GLANCE_PASS;
    }
    const Movement *a = &rubble->movements.items[pair->actors[0]];
    const Movement *b = &rubble->movements.items[pair->actors[1]];
    bool meets = is_read_from_engine(pair->kind) || may_meet(a, b);
    if (!meets || !pair->near || is_read_from_engine(pair->kind)) {
        return meets || pair->near ? GLANCE_LATER : GLANCE_PASS;
    }
    NearPair *near = near_pair_at(rubble, pair->near);
    if (!take_look(near, a, b)) {
        return GLANCE_PASS;
    }
    return brz_leaves_hold(rubble, near, distance_ahead(near, a, b)) ? GLANCE_READY : GLANCE_SEARCH;
}

static void glance_at_pairs(Rubble *rubble, uint32_t first, uint32_t end, const void *data) {
    (void)data;
    enum { LEAD = 12 };
    const Pair *pairs = rubble->pairs.items;
    bool is_busy = 8 * rubble->live.count > rubble->actors.count;
    for (uint32_t i = first; i < end; i++) {
        if (is_busy && i + LEAD < end && pairs[i + LEAD].near) {
            prefetch(near_pair_at(rubble, pairs[i + LEAD].near));
        }
        rubble->glances.items[i] = (uint8_t)glance_at(rubble, &pairs[i]);
    }
}

/* False if it has no manifolds, and had none. */
static bool read_pair(Rubble *rubble, Pair *pair) {
    pair->near = pair->near ? pair->near : brz_new_near_pair(rubble, pair);
    brz_read_manifolds(rubble, pair->near, pair->home);
    for (int side = 0; side < 2 && pair->kind == PAIR_FOREIGN; side++) {
        actor_at(rubble, pair->actors[side])->bearing.is_exposed = true;
    }
    const NearPair *near = near_pair_at(rubble, pair->near);
    return near->first_solved || near->has_points;
}

void brz_find_contacts(Rubble *rubble) {
    uint32_t first = rubble->looked.count;
    LIST_FIT(rubble, &rubble->glances, rubble->pairs.count);
    brz_share_out(rubble, rubble->pairs.count, 4096, glance_at_pairs, NULL);
    for (uint32_t i = 0; i < rubble->pairs.count; i++) {
        Pair *pair = &rubble->pairs.items[i];
        Glance glance = rubble->glances.items[i];
        if (glance == GLANCE_SEARCH) {
            NearPair *near = near_pair_at(rubble, pair->near);
            const Movement *movements = rubble->movements.items;
            brz_list_leaves(
                rubble, near,
                distance_ahead(near, &movements[pair->actors[0]], &movements[pair->actors[1]]));
        }
        if (glance == GLANCE_LATER ? (is_read_from_engine(pair->kind) ? read_pair(rubble, pair)
                                                                      : look_at(rubble, pair))
                                   : glance != GLANCE_PASS) {
            LIST_PUSH(rubble, &rubble->looked, pair->near);
        }
    }
    if (rubble->looked.count > first) {
        brz_share_out(rubble, rubble->looked.count - first, 128, brz_collide_pairs,
                      rubble->looked.items + first);
    }
}

void brz_collide_now(Rubble *rubble, uint32_t index) {
    Pair *pair = &rubble->pairs.items[index];
    brz_meet_actor(rubble, pair->actors[0]);
    brz_meet_actor(rubble, pair->actors[1]);
    if (!look_at(rubble, pair)) {
        return;
    }
    NearPair *near = near_pair_at(rubble, pair->near);
    brz_collide_pair(rubble, near);
    FOR_EACH_LEAF_PAIR(leaf, rubble, near->first) {
        brz_expose_leaf_pair(rubble, near, leaf, EXPOSE_FOUND);
    }
}
