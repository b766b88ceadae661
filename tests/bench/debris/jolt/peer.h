// Hulls over a floor whose top is at y = 0, in Jolt Physics on the calling thread.
#ifndef BRZ_BENCH_DEBRIS_JOLT_PEER_H
#define BRZ_BENCH_DEBRIS_JOLT_PEER_H

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

struct JoltPose {
    std::array<float, 3> position;
    std::array<float, 4> rotation;
};

struct JoltHull {
    std::vector<std::array<float, 3>> corners; // about its centre of mass, along its principal axes
    std::array<float, 3> moments;
    float mass;
    JoltPose pose;
};

class JoltPeer {
  public:
    JoltPeer(const std::vector<JoltHull> &hulls, float friction, float restitution);
    ~JoltPeer();

    // One step at 60 Hz. False if Jolt ran out of room for something.
    bool step();
    JoltPose pose(size_t hull) const;

  private:
    struct State;
    std::unique_ptr<State> state;
};

#endif
