/* Finds the points of the pairs that are looked at closely, and sums them up. It runs on the
 * workers. */
#include "debris/rubble.h"

#include <string.h>

/* Bytes of a typical polytope's tables. Its vertices are in the first third. */
enum { POLYTOPE_AHEAD = 1024 };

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
    meeting.footing =
        (Footing){rows_unturn(first->state.rows, pair->footing.outward), pair->footing.winding};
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
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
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

static void mix_surfaces(const Actor *first, const Actor *second, Manifold *manifold) {
    if (first->material && first->material == second->material) {
        manifold->friction = first->material->def.friction;
        manifold->bounce = manifold->restitution = first->material->def.restitution;
        return;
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
    manifold->bounce = manifold->restitution = (float)larger(mixed.restitution, 0);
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
    mix_surfaces(first, second, manifold);
}

/* The least of dot(axis, point) over a leaf, from its body's origin. NaN unless it is a polytope.
 */
static float lowest_of_leaf(const Rubble *rubble, const Actor *actor, uint32_t leaf,
                            brz_vec3 axis) {
    const ContactShape *shape = &actor->state.shape;
    brz_vec3 local = rows_unturn(actor->state.rows, axis);
    if (shape->kind != CONTACT_COMPOUND) {
        return shape->polytope ? lowest_along(shape->polytope, local) : NAN;
    }
    ContactShape child;
    Placing placing;
    rubble->backend->read_leaf(actor->native, leaf, &child, &placing);
    return child.polytope ? f3_dot(local, v3_narrow(placing.origin)) +
                                lowest_along(child.polytope, rows_unturn(placing.rows, local))
                          : NAN;
}

/* Most leaves end here: the axis that last parted them still does. */
static bool stays_apart(const Rubble *rubble, const NearPair *pair, LeafPair *leaf) {
    if (f3_dot(leaf->axis, leaf->axis) == 0) {
        return false;
    }
    const Movement *a = &rubble->movements.items[pair->actors[0]];
    const Movement *b = &rubble->movements.items[pair->actors[1]];
    const Actor *actors[2] = {actor_in(rubble, pair, 0), actor_in(rubble, pair, 1)};
    const uint32_t *leaves = leaf->manifold.leaves;
    float gap = f3_dot(leaf->axis, pair->offset) +
                lowest_of_leaf(rubble, actors[0], leaves[0], leaf->axis) +
                lowest_of_leaf(rubble, actors[1], leaves[1], f3_scale(leaf->axis, -1));
    float closing = greater(f3_dot(leaf->axis, f3_sub(b->travel, a->travel)), 0) +
                    lesser(a->swing + b->swing, MAX_SWING);
    leaf->clearance = gap - reach_for(lesser(actors[0]->state.radius, actors[1]->state.radius));
    return leaf->clearance > (pair->is_solved ? closing : 0);
}

/* `placing` is of the first body in the second's frame. */
static void update_manifold(const Rubble *rubble, NearPair *pair, const Placing *placing,
                            float ahead, LeafPair *leaf) {
    if (!brz_contact_holds(&leaf->contact, placing, ahead)) {
        collide_leaves(rubble, pair, placing, leaf);
        leaf->axis = leaf->clearance > 0
                         ? rows_turn(actor_in(rubble, pair, 1)->state.rows, leaf->contact.normal)
                         : f3(0, 0, 0);
    } else {
        leaf->clearance = 0;
    }
    pair->has_lost |= leaf->manifold.count > 0 && leaf->contact.count == 0;
    leaf->manifold.count = leaf->contact.count;
    if (leaf->contact.count > 0) {
        fill_manifold(rubble, placing, leaf);
    }
}

/* The side on which a body lands stays its side for as long as it is near any triangle. One that is
 * first found cutting into a floor from below has pierced that from above. */
static void note_footing(const Rubble *rubble, NearPair *pair) {
    const brz_vec3 *rows = actor_in(rubble, pair, 1)->state.rows;
    brz_vec3 sums[2] = {{0, 0, 0}, {0, 0, 0}};
    float counts[2] = {0, 0};
    FOR_EACH_LEAF_PAIR(leaf, rubble, pair->first) {
        if (leaf->manifold.count > 0) {
            brz_vec3 front =
                rows_turn(rows, f3_cross(leaf->triangle.edges[0], leaf->triangle.edges[1]));
            brz_vec3 normal = leaf->manifold.normal;
            if (pair->footing.winding == 0 && leaf->manifold.points[0].distance < -MIN_REACH / 2 &&
                f3_dot(normal, v3_narrow(rubble->physics->debris.up)) < -0.5F) {
                normal = f3_scale(normal, -1);
                leaf->contact.is_near = false; /* so that it is found afresh */
            }
            int side = f3_dot(front, normal) > 0;
            sums[side] = f3_add(sums[side], normal);
            counts[side]++;
        }
    }
    int side = pair->footing.winding == 0 ? counts[1] >= counts[0] : pair->footing.winding > 0;
    if (counts[side] > 0) {
        pair->footing = (Footing){f3_scale(sums[side], 1 / counts[side]), side ? 1 : -1};
    } else if (!pair->first) {
        pair->footing.winding = 0;
    }
}

void brz_collide_pair(const Rubble *rubble, NearPair *pair) {
    float ahead = distance_ahead(pair, &rubble->movements.items[pair->actors[0]],
                                 &rubble->movements.items[pair->actors[1]]);
    Placing placing;
    bool is_placed = false;
    uint32_t unused;
    uint32_t *link = is_read_from_engine(pair->kind) ? &unused : &pair->first_solved;
    pair->clearance = pair->spare;
    pair->axis = f3(0, 0, 0);
    FOR_EACH_LEAF_PAIR(leaf, rubble, pair->first) {
        prefetch(&rubble->leaf_pairs.items[leaf->next]);
        leaf->clearance -= pair->moved;
        if (!(leaf->clearance > ahead)) {
            if (!stays_apart(rubble, pair, leaf)) {
                placing = is_placed ? placing
                                    : placing_in(&actor_in(rubble, pair, 0)->state,
                                                 &actor_in(rubble, pair, 1)->state);
                is_placed = true;
                update_manifold(rubble, pair, &placing, ahead, leaf);
            }
            pair->axis = pair->spare == INFINITY ? leaf->axis : pair->axis;
        }
        if (leaf->manifold.count > 0 || leaf->manifold.native) {
            *link = (uint32_t)(leaf - rubble->leaf_pairs.items);
            link = &leaf->next_solved;
        }
        pair->clearance = lesser(pair->clearance, leaf->clearance);
    }
    *link = 0;
    if (pair->has_mesh) {
        note_footing(rubble, pair);
    }
}

static bool may_be_woken(const Actor *actor) {
    return actor->is_frozen || (actor->state.is_asleep && actor->state.mass > 0);
}

static void classify(const Rubble *rubble, NearPair *pair) {
    const Debris *debris = &rubble->physics->debris;
    const Actor *a = actor_in(rubble, pair, 0);
    const Actor *b = actor_in(rubble, pair, 1);
    pair->is_plain = !pair->needs_host && !is_tied(rubble, a) && !is_tied(rubble, b) &&
                     (a->is_piece || a->state.mass == 0) && (b->is_piece || b->state.mass == 0);
    pair->may_wake = may_be_woken(a) || may_be_woken(b) ||
                     (debris->frozen.count > 0 && pair->speed > debris->def.wake_speed);
    /* The engine shows a pair that it has a part in to the roles itself. */
    pair->has_role = pair->is_reached && !is_read_from_engine(pair->kind) &&
                     (a->is_listener || b->is_listener ||
                      ((a->is_judge || b->is_judge) && pair->speed > RESTING_SPEED));
    pair->has_anvil = is_overwhelmed(a, b) || is_overwhelmed(b, a);
    pair->needs_asking = pair->kind != PAIR_PRIVATE || a->state.is_choosy || b->state.is_choosy ||
                         !a->state.is_solid || !b->state.is_solid;
}

static void prefetch_pair(const Rubble *rubble, const NearPair *pair) {
    if (!pair->first) {
        return;
    }
    prefetch_all(&rubble->leaf_pairs.items[pair->first], 1);
    if (pair->first_solved) {
        prefetch_all(&rubble->leaf_pairs.items[pair->first_solved], offsetof(LeafPair, triangle));
    }
    for (int side = 0; side < 2; side++) {
        prefetch_all(actor_in(rubble, pair, side), offsetof(Actor, bearing));
        prefetch_all(&rubble->movements.items[pair->actors[side]].travel, 1);
    }
}

/* For a pair whose points will be found afresh. A polytope's tables follow it in memory. */
static void prefetch_polytopes(const Rubble *rubble, const NearPair *pair) {
    for (int side = 0; side < 2 && pair->first && pair->moved > MIN_REACH; side++) {
        const Polytope *polytope = actor_in(rubble, pair, side)->state.shape.polytope;
        if (polytope) {
            prefetch_all(polytope, pair->has_points ? POLYTOPE_AHEAD : POLYTOPE_AHEAD / 3);
        }
    }
}

void brz_collide_pairs(Rubble *rubble, uint32_t first, uint32_t end, const void *looked) {
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *numbers = (const uint32_t *)looked + i;
        if (i + 4 < end) {
            prefetch_all(near_pair_at(rubble, numbers[4]), sizeof(NearPair));
            prefetch_pair(rubble, near_pair_at(rubble, numbers[2]));
            prefetch_polytopes(rubble, near_pair_at(rubble, numbers[1]));
        }
        NearPair *pair = near_pair_at(rubble, *numbers);
        pair->had_points = pair->has_points;
        if (!is_read_from_engine(pair->kind)) {
            brz_collide_pair(rubble, pair);
        }
        brz_describe_pair(rubble, pair);
        if (pair->has_points) {
            classify(rubble, pair);
        }
    }
}
