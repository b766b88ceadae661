// Most pairs in a heap are well apart, and stay so. Each body of ours has an odometer, which adds
// up the furthest that any point of it has moved. A pair that has some clearance is marked with the
// sum of its two odometers at which that could be used up, and is passed over until then.
#ifndef BRZ_BULLET_APART_H
#define BRZ_BULLET_APART_H

#include "touches.h"

extern "C" {
#include "physics/shape.h"
}

namespace brz {
namespace shim {

// The mark takes the place of the pair's memory, which is 0 for a pair that does not touch.
const PairMemory apart_bit = 0x80000000U;
const btScalar odometer_units = btScalar(1e5); // to the metre

inline bool is_marked_apart(btBroadphasePair &pair) {
    return (memory_of(pair) & apart_bit) != 0;
}

// Readings wrap, so one substep may add only a small part of their range.
inline uint32_t to_odometer_units(btScalar distance) {
    return uint32_t(btMin(distance, btScalar(100)) * odometer_units);
}

// Of any point within `radius` of the origin.
inline btScalar furthest_move(const btTransform &from, const btTransform &to, btScalar radius) {
    btScalar turn = 0;
    for (int i = 0; i < 3; i++) {
        turn += to.getBasis()[i].distance2(from.getBasis()[i]);
    }
    return to.getOrigin().distance(from.getOrigin()) + radius * btSqrt(turn / 2);
}

inline uint32_t read_odometer(const Engine &engine, const btBroadphaseProxy *proxy) {
    OwnBody &body = *static_cast<OwnBody *>(object_of(proxy));
    Odometer &odometer = body.odometer;
    if (odometer.substep == engine.substep) {
        return odometer.reading;
    }
    const btTransform &place = body.getWorldTransform();
    btScalar moved = furthest_move(odometer.place, place, body.record->shape->radius);
    odometer.reading += to_odometer_units(moved) + (moved > 0);
    odometer.substep = engine.substep;
    odometer.place = place;
    return odometer.reading;
}

inline uint32_t read_odometers(const Engine &engine, const btBroadphasePair &pair) {
    return read_odometer(engine, pair.m_pProxy0) + read_odometer(engine, pair.m_pProxy1);
}

// Both bodies are ours, and have shapes.
inline void mark_apart(const Engine &engine, btBroadphasePair &pair, btScalar clearance) {
    memory_of(pair) = apart_bit | (read_odometers(engine, pair) + to_odometer_units(clearance));
}

inline bool is_still_apart(const Engine &engine, btBroadphasePair &pair) {
    return int32_t((memory_of(pair) - read_odometers(engine, pair)) << 1) > 0;
}

} // namespace shim
} // namespace brz

#endif
