/* Finds the contacts of pairs.
 *
 * Most pairs in a heap are well apart, and stay so. A pair keeps its clearance, and is passed over
 * until the two have moved enough to use that up. That pass runs on one thread, since it makes and
 * frees leaf pairs; the geometry then runs on the workers. */
#include "debris/rubble.h"

#include <string.h>

static bool may_meet(const Movement *a, const Movement *b) {
    return (lanes_at_most(lanes_load(a->low), lanes_load(b->high)) &
            lanes_at_most(lanes_load(b->low), lanes_load(a->high))) == 15;
}

/* m by which a pair's surfaces may come nearer in this substep, as far as we look ahead. */
static float distance_ahead(const NearPair *pair, const Movement *a, const Movement *b) {
    return pair->is_solved ? f3_length(f3_sub(a->travel, b->travel)) + a->swing + b->swing : 0;
}

/* Of `inner`, in the frame of `outer`. */
static Placing placing_in(const ActorState *inner, const ActorState *outer) {
    Placing placing;
    rows_between(outer->rows, inner->rows, placing.rows);
    placing.origin = rows_unturn_exactly(outer->rows, v3_sub(inner->position, outer->position));
    return placing;
}

static void read_leaf(const Rubble *rubble, const Actor *actor, const LeafPair *leaf, int side,
                      LeafMeeting *meeting) {
    ContactShape *shape = &meeting->shapes[side];
    Placing *placing = &meeting->placings[side];
    *shape = actor->state.shape;
    *placing = (Placing){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    if (shape->kind == CONTACT_COMPOUND) {
        rubble->backend->read_leaf(actor->native, leaf->manifold.leaves[side], shape, placing);
    } else if (shape->kind == CONTACT_MESH) {
        shape->kind = CONTACT_TRIANGLE;
        shape->edges = leaf->triangle.edges;
        placing->origin = leaf->triangle.corner;
    }
}

/* Each new point starts from the impulse of the old one that is nearest, if any is near. */
static void pass_on_impulses(Manifold *manifold, const brz_vec3 *old, const LeafContact *contact) {
    ManifoldPoint before[PATCH_MAX_POINTS];
    memcpy(before, manifold->points, sizeof before);
    uint32_t left = (1U << manifold->count) - 1;
    for (uint32_t i = 0; i < contact->count; i++) {
        float least = 0.25F * contact->radius * contact->radius;
        uint32_t nearest = PATCH_MAX_POINTS;
        for (uint32_t rest = left; rest; rest &= rest - 1) {
            brz_vec3 between = f3_sub(old[lowest_bit(rest)], contact->points[i]);
            if (f3_dot(between, between) < least) {
                least = f3_dot(between, between);
                nearest = lowest_bit(rest);
            }
        }
        left &= ~(1U << nearest);
        manifold->points[i] =
            nearest < PATCH_MAX_POINTS ? before[nearest] : (ManifoldPoint){.impulse = 0};
    }
}

static void collide_leaves(const Rubble *rubble, const NearPair *pair, const Placing *placing,
                           LeafPair *leaf) {
    const Actor *first = actor_in(rubble, pair, 0);
    const Movement *a = &rubble->movements.items[pair->actors[0]];
    const Movement *b = &rubble->movements.items[pair->actors[1]];
    LeafMeeting meeting;
    read_leaf(rubble, first, leaf, 0, &meeting);
    read_leaf(rubble, actor_in(rubble, pair, 1), leaf, 1, &meeting);
    Placing *second = &meeting.placings[1];
    Placing inner = *second;
    rows_between(placing->rows, inner.rows, second->rows);
    second->origin = rows_unturn_exactly(placing->rows, v3_sub(inner.origin, placing->origin));
    meeting.travel = rows_unturn(first->state.rows, f3_sub(a->travel, b->travel));
    meeting.swing = pair->is_solved ? a->swing + b->swing : 0;
    meeting.outward = rows_unturn(first->state.rows, pair->outward);
    meeting.looks_ahead = pair->is_solved;
    brz_vec3 old[PATCH_MAX_POINTS];
    memcpy(old, leaf->contact.points, sizeof old);
    leaf->clearance = brz_find_leaf_contact(&meeting, placing, &leaf->contact);
    if (leaf->contact.count > 0) {
        pass_on_impulses(&leaf->manifold, old, &leaf->contact);
    }
}

float brz_approach_at(const Rubble *rubble, const Manifold *manifold, const ManifoldPoint *point) {
    const Mobility *first = &actor_at(rubble, manifold->actors[0])->mobility;
    const Mobility *second = &actor_at(rubble, manifold->actors[1])->mobility;
    brz_vec3 gain = f3(first->gain[0] - second->gain[0], first->gain[1] - second->gain[1],
                       first->gain[2] - second->gain[2]);
    brz_vec3 spin = f3_sub(f3_cross(second->angular, f3_add(point->arm, manifold->offset)),
                           f3_cross(first->angular, point->arm));
    return f3_dot(manifold->normal,
                  f3_add(f3_add(f3_sub(second->linear, first->linear), gain), spin));
}

void brz_describe_pair(const Rubble *rubble, NearPair *pair) {
    brz_vec3 normal = {0, 0, 0};
    pair->was_reached = pair->is_reached;
    pair->has_points = pair->is_reached = pair->is_hosts = pair->is_spared = false;
    pair->speed = 0;
    pair->depth = -INFINITY;
    pair->arrival = 1;
    FOR_EACH_LEAF_PAIR(leaf, rubble, first_solved(pair)) {
        const Manifold *manifold = &leaf->manifold;
        for (uint32_t i = 0; i < manifold->count; i++) {
            const ManifoldPoint *point = &manifold->points[i];
            float speed = brz_approach_at(rubble, manifold, point);
            pair->has_points = true;
            pair->depth = greater(pair->depth, -point->distance);
            normal = f3_add(normal, manifold->normal);
            if (will_touch(rubble, point, speed)) {
                float gap = point->distance - (float)TOUCHING_DISTANCE;
                pair->is_reached = true;
                pair->speed = greater(pair->speed, speed);
                pair->arrival =
                    lesser(pair->arrival, gap > 0 ? gap / (speed * rubble->time_step) : 0);
            }
        }
    }
    /* Two that have touched go on doing so while they have points. */
    pair->is_reached |= pair->was_reached && pair->depth > -MAX_REACH;
    if (pair->has_points) {
        pair->normal = f3_scale(normal, 1 / greater(f3_length(normal), 1e-3F));
    }
}

static void fill_manifold(const Rubble *rubble, const Placing *placing, LeafPair *leaf) {
    Manifold *manifold = &leaf->manifold;
    const Actor *first = actor_at(rubble, manifold->actors[0]);
    const Actor *second = actor_at(rubble, manifold->actors[1]);
    float gaps[PATCH_MAX_POINTS];
    brz_measure_gaps(&leaf->contact, placing, gaps);
    manifold->normal = rows_turn(second->state.rows, leaf->contact.normal);
    manifold->offset = v3_narrow(v3_sub(first->state.position, second->state.position));
    for (uint32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].arm = rows_turn(first->state.rows, leaf->contact.points[i]);
        manifold->points[i].distance = gaps[i];
    }
    Body *const bodies[2] = {first->body, second->body};
    const Surface own[2] = {{first->state.friction, first->state.restitution},
                            {second->state.friction, second->state.restitution}};
    Surface mixed;
    if (!brz_engine_mix(bodies, manifold->leaves, own, &mixed)) {
        mixed =
            (Surface){own[0].friction * own[1].friction, own[0].restitution * own[1].restitution};
    }
    manifold->friction = (float)clamp(mixed.friction, 0, 1e3);
    manifold->restitution = (float)mixed.restitution;
}

static void collide_pair(const Rubble *rubble, NearPair *pair) {
    const ActorState *second = &actor_in(rubble, pair, 1)->state;
    Placing placing = placing_in(&actor_in(rubble, pair, 0)->state, second);
    float ahead = distance_ahead(pair, &rubble->movements.items[pair->actors[0]],
                                 &rubble->movements.items[pair->actors[1]]);
    brz_vec3 normals = {0, 0, 0};
    float count = 0;
    pair->clearance = pair->spare;
    pair->axis = f3(0, 0, 0);
    FOR_EACH_LEAF_PAIR(leaf, rubble, pair->first) {
        leaf->clearance -= pair->moved;
        if (!(leaf->clearance > ahead) && !brz_contact_holds(&leaf->contact, &placing, ahead)) {
            collide_leaves(rubble, pair, &placing, leaf);
            if (pair->spare == INFINITY && leaf->clearance > 0) {
                pair->axis = rows_turn(second->rows, leaf->contact.normal);
            }
        }
        pair->has_lost |= leaf->manifold.count > 0 && leaf->contact.count == 0;
        leaf->manifold.count = leaf->contact.count;
        if (leaf->contact.count > 0) {
            fill_manifold(rubble, &placing, leaf);
            normals = f3_add(normals, leaf->manifold.normal);
            count++;
        }
        pair->clearance = lesser(pair->clearance, leaf->clearance);
    }
    pair->outward = f3_scale(normals, 1 / greater(count, 1));
}

static void collide_pairs(Rubble *rubble, uint32_t first, uint32_t end, const void *looked) {
    for (uint32_t i = first; i < end; i++) {
        NearPair *pair = near_pair_at(rubble, ((const uint32_t *)looked)[i]);
        pair->had_points = pair->has_points;
        if (!is_read_from_engine(pair->kind)) {
            collide_pair(rubble, pair);
        }
        brz_describe_pair(rubble, pair);
    }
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
    brz_list_leaves(rubble, near, distance_ahead(near, a, b));
    return true;
}

/* False if it has no manifolds, and had none. */
static bool read_pair(Rubble *rubble, Pair *pair) {
    pair->near = pair->near ? pair->near : brz_new_near_pair(rubble, pair);
    brz_read_manifolds(rubble, pair->near, pair->home);
    for (int side = 0; side < 2 && pair->kind == PAIR_FOREIGN; side++) {
        actor_at(rubble, pair->actors[side])->bearing.is_exposed = true;
    }
    const NearPair *near = near_pair_at(rubble, pair->near);
    return near->first_read || near->has_points;
}

void brz_find_contacts(Rubble *rubble) {
    uint32_t first = rubble->looked.count;
    const uint8_t *rounds = rubble->rounds.items;
    for (uint32_t i = 0; i < rubble->pairs.count; i++) {
        Pair *pair = &rubble->pairs.items[i];
        uint8_t a = rounds[pair->actors[0]];
        uint8_t b = rounds[pair->actors[1]];
        if ((a < b ? a : b) == rubble->round && pair->is_solved &&
            (is_read_from_engine(pair->kind) ? read_pair(rubble, pair) : look_at(rubble, pair))) {
            LIST_PUSH(rubble, &rubble->looked, pair->near);
        }
    }
    if (rubble->looked.count > first) {
        brz_share_out(rubble, rubble->looked.count - first, 128, collide_pairs,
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
    collide_pair(rubble, near);
    FOR_EACH_LEAF_PAIR(leaf, rubble, near->first) {
        brz_expose_leaf_pair(rubble, near, leaf, EXPOSE_FOUND);
    }
}
