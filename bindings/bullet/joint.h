// The tables for joints and for ray-cast vehicles.
#ifndef BRZ_BULLET_JOINT_H
#define BRZ_BULLET_JOINT_H

#include "engine.h"

extern "C" {
#include "physics/joint.h"
#include "physics/wheel.h"
}

namespace brz {
namespace shim {

extern const JointBackend joint_backend;
extern const WheelBackend wheel_backend;

} // namespace shim
} // namespace brz

#endif
