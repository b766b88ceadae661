/* The solver's arithmetic: projected Gauss-Seidel on batches of contacts. It is compiled once for
 * each width of vector, and no lane ever sees another, so the width does not change the bits.
 *
 * A point that is still apart may close its gap and no more. Once the velocities for the way are
 * known, each point that took an impulse has met, and must then stop or bounce; so one substep
 * holds a whole impact. Overlaps are parted by a separate set of pushes, which move the bodies and
 * leave no velocity in them. */
#ifndef BRZ_DEBRIS_ROWS_H
#define BRZ_DEBRIS_ROWS_H

#include "base/lanes.h"
#include "debris/batch.h"

#include <stddef.h>

/* The share of an overlap that a substep takes away, and the most m/s at which it does. */
#define PUSH_SHARE 0.4F
#define MAX_PUSH_SPEED 4.0F

/* The lanes of a batch that fit one vector. */
typedef struct Slice {
    const Lineup *lineup;
    Batch *batch;
    BatchPoint *points;
    int at;
} Slice;

static inline Lanes3 load3(Column columns[3], int at) {
    return lanes3_load(columns[0] + at, columns[1] + at, columns[2] + at);
}

static inline void store3(Column columns[3], int at, Lanes3 v) {
    lanes_store(columns[0] + at, v.x);
    lanes_store(columns[1] + at, v.y);
    lanes_store(columns[2] + at, v.z);
}

static inline Lanes3 add_scaled(Lanes3 a, Lanes3 b, Lanes factor) {
    return lanes3_add(a, lanes3_scale(b, factor));
}

static inline Lanes3 cross(Lanes3 a, Lanes3 b) {
    Lanes3 product = {lanes_sub(lanes_mul(a.y, b.z), lanes_mul(a.z, b.y)),
                      lanes_sub(lanes_mul(a.z, b.x), lanes_mul(a.x, b.z)),
                      lanes_sub(lanes_mul(a.x, b.y), lanes_mul(a.y, b.x))};
    return product;
}

static inline Lanes negated(Lanes a) {
    return lanes_sub(lanes_of(0), a);
}

static inline Lanes inverse_or_zero(Lanes a) {
    return lanes_choose(a, lanes_div(lanes_of(1), lanes_max(a, lanes_of(1e-30F))), lanes_of(0));
}

typedef struct Quad {
    Lanes3 v;
    Lanes w;
} Quad;

static inline Quad gather(char *const records[LANE_COUNT], size_t offset) {
    Lanes lanes[4];
    lanes_gather(records, offset, lanes);
    Quad quad = {{lanes[0], lanes[1], lanes[2]}, lanes[3]};
    return quad;
}

static inline void scatter(char *const records[LANE_COUNT], size_t offset, Lanes3 v, Lanes w) {
    Lanes lanes[4] = {v.x, v.y, v.z, w};
    lanes_scatter(records, offset, lanes);
}

/* The changes of the two bodies of each lane, while a slice is worked on. */
typedef struct Twins {
    char *records[2][LANE_COUNT];
    Lanes3 linear[2], angular[2];
    Lanes3 inverse_masses; /* of both together */
    Lanes3 relative;       /* linear, the first's less the second's */
    Lanes3 impulse;        /* given to the first so far */
} Twins;

static LANES_INLINE void fetch_twins(Twins *twins, const Slice *slice, Change *changes) {
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < LANE_COUNT; i++) {
            twins->records[side][i] = (char *)&changes[slice->lineup->slots[side][slice->at + i]];
        }
        twins->linear[side] = gather(twins->records[side], offsetof(Change, linear)).v;
        twins->angular[side] = gather(twins->records[side], offsetof(Change, angular)).v;
    }
    twins->inverse_masses = lanes3_add(load3(slice->batch->inverse_masses[0], slice->at),
                                       load3(slice->batch->inverse_masses[1], slice->at));
    twins->relative = lanes3_sub(twins->linear[0], twins->linear[1]);
    twins->impulse = lanes3_of(0, 0, 0);
}

static LANES_INLINE void return_twins(const Twins *twins, const Slice *slice) {
    for (int side = 0; side < 2; side++) {
        Lanes3 gain =
            lanes3_mul(twins->impulse, load3(slice->batch->inverse_masses[side], slice->at));
        scatter(twins->records[side], offsetof(Change, linear),
                side ? lanes3_sub(twins->linear[1], gain) : lanes3_add(twins->linear[0], gain),
                lanes_of(0));
        scatter(twins->records[side], offsetof(Change, angular), twins->angular[side], lanes_of(0));
    }
}

static LANES_INLINE Lanes speed_along(const Twins *twins, Row *row, Lanes3 axis, int at) {
    return lanes_add(lanes3_dot(twins->relative, axis),
                     lanes_add(lanes3_dot(twins->angular[0], load3(row->turns[0], at)),
                               lanes3_dot(twins->angular[1], load3(row->turns[1], at))));
}

static LANES_INLINE void apply(Twins *twins, Row *row, Lanes3 axis, int at, Lanes impulse) {
    Lanes3 push = lanes3_scale(axis, impulse);
    twins->impulse = lanes3_add(twins->impulse, push);
    twins->relative = lanes3_add(twins->relative, lanes3_mul(push, twins->inverse_masses));
    twins->angular[0] = add_scaled(twins->angular[0], load3(row->turns[0], at), impulse);
    twins->angular[1] = add_scaled(twins->angular[1], load3(row->turns[1], at), impulse);
}

/* Brings the speed along a normal up to `target`, by an impulse that never pulls in all. */
static LANES_INLINE void press(Twins *twins, BatchPoint *point, Lanes3 normal, int at,
                               const float *target, float *impulse) {
    Lanes lack = lanes_sub(lanes_load(target), speed_along(twins, point->rows, normal, at));
    Lanes before = lanes_load(impulse);
    Lanes after = lanes_max(lanes_add(before, lanes_mul(lack, lanes_load(point->normal_mass + at))),
                            lanes_of(0));
    lanes_store(impulse, after);
    apply(twins, point->rows, normal, at, lanes_sub(after, before));
}

/* Friction keeps within a circle. Both directions use one mass, so that at its limit it opposes the
 * slip exactly. */
static LANES_INLINE void rub(Twins *twins, BatchPoint *point, Batch *batch, int at) {
    Lanes after[2];
    for (int i = 0; i < 2; i++) {
        Row *row = &point->rows[1 + i];
        Lanes lack = lanes_sub(lanes_load(row->target + at),
                               speed_along(twins, row, load3(batch->axes[1 + i], at), at));
        after[i] = lanes_add(lanes_load(row->impulse + at),
                             lanes_mul(lack, lanes_load(point->friction_mass + at)));
    }
    Lanes limit =
        lanes_mul(lanes_load(batch->friction + at), lanes_load(point->rows->impulse + at));
    Lanes squared = lanes_add(lanes_mul(after[0], after[0]), lanes_mul(after[1], after[1]));
    Lanes share =
        lanes_min(lanes_div(limit, lanes_sqrt(lanes_add(squared, lanes_of(1e-36F)))), lanes_of(1));
    for (int i = 0; i < 2; i++) {
        Row *row = &point->rows[1 + i];
        Lanes kept = lanes_mul(after[i], share);
        apply(twins, row, load3(batch->axes[1 + i], at), at,
              lanes_sub(kept, lanes_load(row->impulse + at)));
        lanes_store(row->impulse + at, kept);
    }
}

static LANES_INLINE void relax(const BatchWork *work, const Slice *slice, uint32_t sweeps) {
    int at = slice->at;
    Twins twins;
    fetch_twins(&twins, slice, work->changes);
    BatchPoint *end = slice->points + slice->lineup->point_count;
    for (; sweeps > 0; sweeps--) {
        for (BatchPoint *point = slice->points; point < end; point++) {
            press(&twins, point, load3(slice->batch->axes[0], at), at, point->rows->target + at,
                  point->rows->impulse + at);
        }
    }
    for (BatchPoint *point = slice->points; point < end; point++) {
        rub(&twins, point, slice->batch, at);
    }
    return_twins(&twins, slice);
}

static void iterate(const BatchWork *work, const Slice *slice) {
    relax(work, slice, 1);
}

/* The points of a face share a new blow out first. Friction would take the tilt that the first of
 * them gives for a slip, and throw a block that lands flat to one side. */
static void strike(const BatchWork *work, const Slice *slice) {
    uint32_t count = slice->lineup->point_count;
    relax(work, slice, 2 * count - 1);
}

static void push_apart(const BatchWork *work, const Slice *slice) {
    int at = slice->at;
    Twins twins;
    fetch_twins(&twins, slice, work->pushes);
    for (uint32_t i = 0; i < slice->lineup->point_count; i++) {
        BatchPoint *point = &slice->points[i];
        press(&twins, point, load3(slice->batch->axes[0], at), at, point->push_target + at,
              point->push + at);
    }
    return_twins(&twins, slice);
}

static void warm_start(const BatchWork *work, const Slice *slice) {
    int at = slice->at;
    Twins twins;
    fetch_twins(&twins, slice, work->changes);
    for (uint32_t i = 0; i < slice->lineup->point_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            Row *row = &slice->points[i].rows[axis];
            apply(&twins, row, load3(slice->batch->axes[axis], at), at,
                  lanes_load(row->impulse + at));
        }
    }
    return_twins(&twins, slice);
}

/* Until now push_target has held the gap that no change of velocity would leave, over the time. */
static void arrive(const BatchWork *work, const Slice *slice) {
    int at = slice->at;
    Twins twins;
    fetch_twins(&twins, slice, work->changes);
    for (uint32_t i = 0; i < slice->lineup->point_count; i++) {
        BatchPoint *point = &slice->points[i];
        Row *row = point->rows;
        Lanes overlap =
            negated(lanes_add(lanes_load(point->push_target + at),
                              speed_along(&twins, row, load3(slice->batch->axes[0], at), at)));
        Lanes parting =
            lanes_min(lanes_mul(overlap, lanes_of(PUSH_SHARE)), lanes_of(MAX_PUSH_SPEED));
        lanes_store(point->push_target + at, lanes_min(overlap, lanes_max(parting, lanes_of(0))));
        lanes_store(point->push + at, lanes_of(0));
        lanes_store(row->target + at, lanes_choose(lanes_load(row->impulse + at),
                                                   lanes_load(point->bounce_target + at),
                                                   lanes_load(row->target + at)));
    }
}

/* Two bodies' worth of what a manifold's points all need. */
typedef struct Setting {
    Lanes3 axes[3];
    Lanes3 roots[2][3];
    Lanes3 angular[2];
    Lanes3 linear, gain; /* the first's less the second's */
    Lanes3 inverse_masses, offset;
    Lanes slop, restitution;
} Setting;

/* After Duff and others, "Building an orthonormal basis, revisited". */
static inline void find_tangents(Lanes3 axes[3]) {
    Lanes3 n = axes[0];
    Lanes sign = lanes_choose(n.z, lanes_of(1), lanes_of(-1));
    Lanes a = lanes_div(lanes_of(-1), lanes_add(sign, n.z));
    Lanes b = lanes_mul(lanes_mul(n.x, n.y), a);
    axes[1] = (Lanes3){lanes_add(lanes_of(1), lanes_mul(lanes_mul(sign, a), lanes_mul(n.x, n.x))),
                       lanes_mul(sign, b), negated(lanes_mul(sign, n.x))};
    axes[2] = (Lanes3){b, lanes_add(sign, lanes_mul(a, lanes_mul(n.y, n.y))), negated(n.y)};
}

static LANES_INLINE void prepare_point(const BatchWork *work, const Setting *setting,
                                       BatchPoint *point, int at, Quad place, Quad warm) {
    /* The second's arm is reversed, as it takes the opposite impulse. */
    Lanes3 arms[2] = {place.v,
                      lanes3_sub(lanes3_of(0, 0, 0), lanes3_add(place.v, setting->offset))};
    Lanes3 velocity = lanes3_add(setting->linear, lanes3_add(cross(setting->angular[0], arms[0]),
                                                             cross(setting->angular[1], arms[1])));
    Lanes3 turns[3][2];
    Lanes yields[3];
    Lanes speeds[3];
    for (int i = 0; i < 3; i++) {
        Lanes3 axis = setting->axes[i];
        yields[i] = lanes3_dot(lanes3_mul(axis, axis), setting->inverse_masses);
        for (int side = 0; side < 2; side++) {
            const Lanes3 *root = setting->roots[side];
            Lanes3 torque = cross(arms[side], axis);
            turns[i][side] = add_scaled(
                add_scaled(lanes3_scale(root[0], torque.x), root[1], torque.y), root[2], torque.z);
            store3(point->rows[i].turns[side], at, turns[i][side]);
            yields[i] = lanes_add(yields[i], lanes3_dot(turns[i][side], turns[i][side]));
        }
        speeds[i] = lanes3_dot(velocity, axis);
        lanes_store(point->rows[i].target + at, negated(speeds[i]));
        lanes_store(point->rows[i].impulse + at,
                    lanes_mul(i ? lanes3_dot(warm.v, axis) : warm.w, lanes_of(work->warm_share)));
    }
    /* The most that the point yields in any direction of its plane. */
    Lanes coupling =
        lanes_add(lanes3_dot(turns[1][0], turns[2][0]), lanes3_dot(turns[1][1], turns[2][1]));
    Lanes yield =
        lanes_add(lanes_max(yields[1], yields[2]), lanes_max(coupling, negated(coupling)));
    lanes_store(point->friction_mass + at, inverse_or_zero(yield));
    lanes_store(point->normal_mass + at, inverse_or_zero(yields[0]));
    Lanes rate = lanes_of(work->inverse_time_step);
    Lanes gap = lanes_mul(lanes_max(place.w, lanes_of(0)), rate);
    lanes_store(point->rows->target + at, negated(lanes_add(gap, speeds[0])));
    /* The host's solver does its own parting and bouncing. */
    Lanes is_hosts = negated(setting->restitution);
    Lanes distance = lanes_choose(is_hosts, lanes_max(place.w, lanes_of(0)), place.w);
    lanes_store(point->push_target + at,
                lanes_add(lanes_mul(lanes_add(distance, setting->slop), rate), speeds[0]));
    Lanes approach = lanes_sub(lanes3_dot(setting->gain, setting->axes[0]), speeds[0]);
    Lanes bounce = lanes_choose(lanes_sub(approach, lanes_of(work->least_bounce_speed)),
                                lanes_mul(approach, setting->restitution), lanes_of(0));
    lanes_store(point->bounce_target + at,
                lanes_sub(lanes_choose(is_hosts, negated(gap), bounce), speeds[0]));
}

static inline size_t offset_of_point(uint32_t index) {
    return offsetof(Manifold, points) + index * sizeof(ManifoldPoint);
}

/* A spare lane gets `blank`. */
static inline void list_manifolds(const Slice *slice, Manifold *blank, char *records[LANE_COUNT]) {
    for (int i = 0; i < LANE_COUNT; i++) {
        Manifold *manifold = slice->lineup->manifolds[slice->at + i];
        records[i] = (char *)(manifold ? manifold : blank);
    }
}

static void prepare(const BatchWork *work, const Slice *slice) {
    static const Manifold blank = {.normal = {0, 1, 0}};
    static const Mobility still = {.slop = 0};
    int at = slice->at;
    char *manifolds[LANE_COUNT];
    list_manifolds(slice, (Manifold *)&blank, manifolds);
    Setting setting;
    Quad linear[2];
    Lanes3 gains[2];
    Lanes3 inverse_masses[2];
    for (int side = 0; side < 2; side++) {
        char *bodies[LANE_COUNT];
        for (int i = 0; i < LANE_COUNT; i++) {
            const Manifold *manifold = slice->lineup->manifolds[at + i];
            bodies[i] = (char *)(manifold ? work->mobilities +
                                                manifold->actors[side] * work->mobility_stride
                                          : (const char *)&still);
        }
        linear[side] = gather(bodies, offsetof(Mobility, linear));
        gains[side] = gather(bodies, offsetof(Mobility, gain)).v;
        inverse_masses[side] = gather(bodies, offsetof(Mobility, inverse_masses)).v;
        store3(slice->batch->inverse_masses[side], at, inverse_masses[side]);
        setting.angular[side] = gather(bodies, offsetof(Mobility, angular)).v;
        for (size_t i = 0; i < 3; i++) {
            setting.roots[side][i] =
                gather(bodies, offsetof(Mobility, root) + i * sizeof(float[4])).v;
        }
    }
    Quad normal = gather(manifolds, offsetof(Manifold, normal));
    Quad offset = gather(manifolds, offsetof(Manifold, offset));
    setting.axes[0] = normal.v;
    find_tangents(setting.axes);
    setting.linear = lanes3_sub(linear[0].v, linear[1].v);
    setting.gain = lanes3_sub(gains[0], gains[1]);
    setting.inverse_masses = lanes3_add(inverse_masses[0], inverse_masses[1]);
    setting.offset = offset.v;
    setting.restitution = offset.w;
    setting.slop = lanes_min(linear[0].w, linear[1].w);
    lanes_store(slice->batch->friction + at, normal.w);
    for (int i = 0; i < 3; i++) {
        store3(slice->batch->axes[i], at, setting.axes[i]);
    }
    for (uint32_t i = 0; i < slice->lineup->point_count; i++) {
        prepare_point(work, &setting, &slice->points[i], at, gather(manifolds, offset_of_point(i)),
                      gather(manifolds, offset_of_point(i) + offsetof(ManifoldPoint, friction)));
    }
}

static void store_impulses(const BatchWork *work, const Slice *slice) {
    (void)work;
    int at = slice->at;
    Manifold blank;
    char *manifolds[LANE_COUNT];
    list_manifolds(slice, &blank, manifolds);
    for (uint32_t i = 0; i < slice->lineup->point_count; i++) {
        Row *rows = slice->points[i].rows;
        Lanes3 friction = add_scaled(
            lanes3_scale(load3(slice->batch->axes[1], at), lanes_load(rows[1].impulse + at)),
            load3(slice->batch->axes[2], at), lanes_load(rows[2].impulse + at));
        scatter(manifolds, offset_of_point(i) + offsetof(ManifoldPoint, friction), friction,
                lanes_load(rows->impulse + at));
    }
}

static inline void prefetch_manifolds(const Lineup *lineup) {
    for (int i = 0; i < BATCH_SIZE && lineup->manifolds[i]; i++) {
        for (size_t at = 0; at < sizeof(Manifold); at += 64) {
            prefetch((const char *)lineup->manifolds[i] + at);
        }
    }
}

static void solve_region(const BatchWork *work, SolverPass pass, Region region) {
    static void (*const passes[])(const BatchWork *, const Slice *) = {
        [PASS_PREPARE] = prepare,     [PASS_WARM_START] = warm_start, [PASS_STRIKE] = strike,
        [PASS_ITERATE] = iterate,     [PASS_ARRIVE] = arrive,         [PASS_PUSH] = push_apart,
        [PASS_STORE] = store_impulses};
    for (uint32_t i = region.first; i < region.end; i++) {
        const Lineup *lineup = &work->lineups[i];
        if ((pass == PASS_PREPARE || pass == PASS_STORE) && i + 1 < region.end) {
            prefetch_manifolds(lineup + 1);
        }
        for (int at = 0; at < BATCH_SIZE && lineup->manifolds[at]; at += LANE_COUNT) {
            Slice slice = {lineup, &work->batches[i], &work->points[lineup->first_point], at};
            passes[pass](work, &slice);
        }
    }
}

#endif
