/* From the pairs that have points to what the bodies' roles, and the listener, hear of them. */
#include "debris/rubble.h"

#include "physics/records.h"

#include <stdlib.h>

/* As the engine gives it, and once for all its touches. */
static Pose pose_of(const Rubble *rubble, Actor *actor) {
    if (!actor->bearing.has_pose) {
        Body passing = {.native = actor->native};
        EngineMotion motion;
        rubble->physics->backend->read_motion(rubble->engine, &passing, &motion);
        actor->pose = motion.pose;
        actor->bearing.has_pose = true;
    }
    return actor->pose;
}

/* Where a point is on each body. On one that stands still, that is where the other will strike. */
static void place_point(const Rubble *rubble, const Manifold *manifold, const ManifoldPoint *point,
                        Vec3 places[2]) {
    places[0] = v3_add(actor_at(rubble, manifold->actors[0])->state.position, v3_widen(point->arm));
    brz_vec3 travel = f3_sub(rubble->movements.items[manifold->actors[0]].travel,
                             rubble->movements.items[manifold->actors[1]].travel);
    float closing = -f3_dot(travel, manifold->normal);
    brz_vec3 way = point->distance > MAX_REACH && closing > point->distance
                       ? f3_scale(travel, point->distance / closing)
                       : f3_scale(manifold->normal, -point->distance);
    places[1] = v3_add(places[0], v3_widen(way));
}

/* The mean of the points that are as fast as the fastest, or nearly. */
static void find_approach(const Rubble *rubble, const NearPair *pair, Touch *touch) {
    float least = pair->speed - 0.1F - 0.05F * pair->speed;
    float fastest = -1;
    brz_vec3 normal = {0, 0, 0};
    double count = 0;
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        const Manifold *manifold = &leaf->manifold;
        for (uint32_t i = 0; i < manifold->count; i++) {
            float speed = brz_approach_at(rubble, manifold, &manifold->points[i]);
            speed = will_touch(rubble, &manifold->points[i], speed) ? greater(speed, 0) : 0;
            if (speed > fastest) {
                fastest = speed;
                touch->leaves[0] = manifold->leaves[0];
                touch->leaves[1] = manifold->leaves[1];
                touch->normal = v3_widen(manifold->normal);
                touch->restitution = greater(manifold->restitution, 0);
            }
            if (speed >= least) {
                Vec3 places[2];
                place_point(rubble, manifold, &manifold->points[i], places);
                count++;
                touch->points[0] = v3_lerp(touch->points[0], places[0], 1 / count);
                touch->points[1] = v3_lerp(touch->points[1], places[1], 1 / count);
                normal = f3_add(normal, manifold->normal);
            }
        }
    }
    /* Contacts on opposite sides cancel. */
    touch->normal = f3_length(normal) > 0.1F ? v3_normalize(v3_widen(normal)) : touch->normal;
}

Touch brz_touch_of_pair(const Rubble *rubble, const NearPair *pair) {
    Touch touch = {.depth = pair->depth, .speed = pair->speed, .is_new = !pair->was_reached};
    for (int side = 0; side < 2; side++) {
        const Actor *actor = actor_in(rubble, pair, side);
        touch.bodies[side] = actor->body;
        touch.natives[side] = actor->native;
        touch.masses[side] = actor->state.mass;
        touch.is_awake[side] = actor->state.is_astir && !actor->is_frozen;
    }
    find_approach(rubble, pair, &touch);
    return touch;
}

/* True keeps the pair from the solver. */
static bool show_to_roles(Rubble *rubble, uint32_t near) {
    const NearPair *pair = near_pair_at(rubble, near);
    Touch touch = brz_touch_of_pair(rubble, pair);
    for (int side = 0; side < 2; side++) {
        touch.poses[side] = pose_of(rubble, actor_in(rubble, pair, side));
    }
    PairMemory memory = pair->was_reached;
    bool passes = brz_engine_meet(rubble->physics, &touch, &memory);
    for (int side = 0; side < 2; side++) {
        actor_in(rubble, pair, side)->body = touch.bodies[side]; /* it may have got a record */
    }
    if (touch.is_wanted) {
        LIST_PUSH(rubble, &rubble->touches, touch);
        LIST_PUSH(rubble, &rubble->kept_touches, ((KeptTouch){near, 0, 0}));
    }
    return passes;
}

static void admit(Rubble *rubble, uint32_t near) {
    NearPair *pair = near_pair_at(rubble, near);
    LIST_PUSH(rubble, &rubble->touching, near);
    for (int side = 0; side < 2 && pair->has_anvil && pair->is_reached; side++) {
        Actor *actor = actor_in(rubble, pair, side);
        const Actor *other = actor_in(rubble, pair, !side);
        Bearing *bearing = &actor->bearing;
        if (!is_overwhelmed(actor, other)) {
            continue;
        }
        bearing->stop = pair->arrival > 0 ? lesser(bearing->stop, pair->arrival) : bearing->stop;
        bearing->blow = greater(bearing->blow, pair->speed);
        if (!other->is_piece && other->state.mass == 0 &&
            (!bearing->wall || pair->depth > bearing->depth)) {
            bearing->wall = other->native;
        }
        bearing->depth = greater(bearing->depth, pair->depth);
    }
}

static void spare(const Rubble *rubble, NearPair *pair) {
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        for (uint32_t i = 0; i < leaf->manifold.count; i++) {
            leaf->manifold.points[i].friction = f3(0, 0, 0);
            leaf->manifold.points[i].impulse = 0;
        }
    }
}

static int compare_arrivals(const void *left, const void *right) {
    const Arrival *a = left;
    const Arrival *b = right;
    return a->share != b->share ? (a->share < b->share ? -1 : 1) : a->order < b->order ? -1 : 1;
}

/* In the order in which they meet, so that nothing is broken through a wall that stands before it.
 */
static void judge_arrivals(Rubble *rubble) {
    if (rubble->arrivals.count > 1) {
        qsort(rubble->arrivals.items, rubble->arrivals.count, sizeof(Arrival), compare_arrivals);
    }
    for (uint32_t i = 0; i < rubble->arrivals.count; i++) {
        uint32_t near = rubble->looked.items[rubble->arrivals.items[i].order];
        NearPair *pair = near_pair_at(rubble, near);
        float stop = lesser(actor_in(rubble, pair, 0)->bearing.stop,
                            actor_in(rubble, pair, 1)->bearing.stop);
        bool is_shielded = (pair->arrival - stop) * pair->speed * rubble->time_step > MAX_REACH;
        pair->is_reached &= !is_shielded;
        pair->is_spared = !is_shielded && show_to_roles(rubble, near);
        if (pair->is_spared) {
            spare(rubble, pair);
        } else {
            admit(rubble, near);
        }
    }
}

void brz_judge_pairs(Rubble *rubble) {
    rubble->arrivals.count = 0;
    for (uint32_t i = 0; i < rubble->looked.count; i++) {
        uint32_t near = rubble->looked.items[i];
        const NearPair *pair = near_pair_at(rubble, near);
        if (!pair->has_points) {
            continue;
        }
        if (pair->response != RESPONSE_PUSH) {
            spare(rubble, near_pair_at(rubble, near));
        } else if (pair->has_role) {
            LIST_PUSH(rubble, &rubble->arrivals, ((Arrival){pair->arrival, i}));
        } else {
            admit(rubble, near);
        }
    }
    judge_arrivals(rubble);
}

/* Moves the touch's points to the mean by impulse, and lists its loads. */
static void add_impulses(Rubble *rubble, const NearPair *pair, Touch *touch) {
    double total = 0;
    float hardest = 0;
    FOR_EACH_SOLVED(leaf, rubble, pair->first_solved) {
        const Manifold *manifold = &leaf->manifold;
        for (uint32_t i = 0; i < manifold->count; i++) {
            const ManifoldPoint *point = &manifold->points[i];
            if (!(point->impulse > 0)) {
                continue;
            }
            Vec3 places[2];
            place_point(rubble, manifold, point, places);
            EngineLoad load = {{manifold->leaves[0], manifold->leaves[1]},
                               places[1],
                               v3_widen(impulse_at(manifold, point))};
            LIST_PUSH(rubble, &rubble->loads, load);
            total += point->impulse;
            touch->impulse = v3_add(touch->impulse, load.impulse);
            for (int side = 0; side < 2; side++) {
                touch->points[side] =
                    v3_lerp(touch->points[side], places[side], point->impulse / total);
                touch->leaves[side] =
                    point->impulse > hardest ? load.leaves[side] : touch->leaves[side];
            }
            hardest = greater(hardest, point->impulse);
        }
    }
}

static void tell_of_impacts(Rubble *rubble, const DebrisListener *listener) {
    for (uint32_t i = 0; i < rubble->touching.count; i++) {
        const NearPair *pair = near_pair_at(rubble, rubble->touching.items[i]);
        if (!pair->is_reached || !(pair->speed > listener->least_speed) ||
            !(actor_in(rubble, pair, 0)->is_piece || actor_in(rubble, pair, 1)->is_piece)) {
            continue;
        }
        uint32_t load_count = rubble->loads.count;
        Touch touch = brz_touch_of_pair(rubble, pair);
        add_impulses(rubble, pair, &touch);
        if (rubble->loads.count > load_count) {
            listener->impact(listener->user, &touch);
        }
        rubble->loads.count = load_count;
    }
}

void brz_finish_touches(Rubble *rubble) {
    rubble->loads.count = 0;
    for (uint32_t i = 0; i < rubble->touches.count; i++) {
        KeptTouch *kept = &rubble->kept_touches.items[i];
        kept->first_load = rubble->loads.count;
        add_impulses(rubble, near_pair_at(rubble, kept->near), &rubble->touches.items[i]);
        kept->load_count = rubble->loads.count - kept->first_load;
    }
    if (rubble->physics->debris.listener.impact) {
        tell_of_impacts(rubble, &rubble->physics->debris.listener);
    }
}

void brz_list_debris_loads(const Rubble *rubble, uint32_t touch,
                           void (*found)(void *user, const EngineLoad *load), void *user) {
    const KeptTouch *kept = &rubble->kept_touches.items[touch];
    for (uint32_t i = 0; i < kept->load_count; i++) {
        found(user, &rubble->loads.items[kept->first_load + i]);
    }
}
