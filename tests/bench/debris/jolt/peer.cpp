#include "bench/debris/jolt/peer.h"

#include <Jolt/Jolt.h> // before its other headers

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

namespace {

enum : JPH::uint8 { fixed_layer, moving_layer };

struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        if (!JPH::Factory::sInstance) {
            JPH::Factory::sInstance = new JPH::Factory;
            JPH::RegisterTypes();
        }
    }
};

struct Layers final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(JPH::uint8(layer));
    }
};

// The fastest that were found to give a sound heap of pieces this small.
JPH::PhysicsSettings tuned_settings() {
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = 0.005F;
    settings.mSpeculativeContactDistance = 0.01F;
    settings.mBodyPairCacheMaxDeltaPositionSq = 0.003F * 0.003F;
    settings.mDeterministicSimulation = false;
    settings.mUseLargeIslandSplitter = false;
    settings.mAllowSleeping = false;
    return settings;
}

JPH::Vec3 to_jolt(const std::array<float, 3> &v) {
    return JPH::Vec3(v[0], v[1], v[2]);
}

JPH::BodyCreationSettings settings_for(const JoltHull &hull) {
    JPH::Array<JPH::Vec3> corners;
    for (const std::array<float, 3> &corner : hull.corners) {
        corners.push_back(to_jolt(corner));
    }
    const std::array<float, 4> &turn = hull.pose.rotation;
    JPH::BodyCreationSettings settings(JPH::ConvexHullShapeSettings(corners, 0.005F).Create().Get(),
                                       to_jolt(hull.pose.position),
                                       JPH::Quat(turn[0], turn[1], turn[2], turn[3]).Normalized(),
                                       JPH::EMotionType::Dynamic, moving_layer);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = hull.mass;
    settings.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(to_jolt(hull.moments));
    settings.mLinearDamping = settings.mAngularDamping = 0;
    return settings;
}

} // namespace

struct JoltPeer::State {
    Library library;
    Layers layers;
    JPH::ObjectVsBroadPhaseLayerFilter any_layer;
    JPH::ObjectLayerPairFilter any_pair;
    JPH::TempAllocatorImpl scratch{256 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> bodies;
};

JoltPeer::JoltPeer(const std::vector<JoltHull> &hulls, float friction, float restitution)
    : state(new State) {
    auto count = JPH::uint(hulls.size() + 1);
    state->system.Init(count, 0, 16 * count, 8 * count, state->layers, state->any_layer,
                       state->any_pair);
    state->system.SetPhysicsSettings(tuned_settings());
    state->system.SetGravity(JPH::Vec3(0, -9.81F, 0));
    auto add = [&](JPH::BodyCreationSettings settings, JPH::EActivation activation) {
        settings.mFriction = friction;
        settings.mRestitution = restitution;
        return state->system.GetBodyInterfaceNoLock().CreateAndAddBody(settings, activation);
    };
    add(JPH::BodyCreationSettings(new JPH::BoxShape(JPH::Vec3(100, 0.5F, 100)),
                                  JPH::Vec3(0, -0.5F, 0), JPH::Quat::sIdentity(),
                                  JPH::EMotionType::Static, fixed_layer),
        JPH::EActivation::DontActivate);
    for (const JoltHull &hull : hulls) {
        state->bodies.push_back(add(settings_for(hull), JPH::EActivation::Activate));
    }
    state->system.OptimizeBroadPhase();
}

JoltPeer::~JoltPeer() = default;

bool JoltPeer::step() {
    return state->system.Update(1.0F / 60, 1, &state->scratch, &state->jobs) ==
           JPH::EPhysicsUpdateError::None;
}

JoltPose JoltPeer::pose(size_t hull) const {
    JPH::RVec3 at;
    JPH::Quat turn;
    state->system.GetBodyInterfaceNoLock().GetPositionAndRotation(state->bodies[hull], at, turn);
    return JoltPose{{at.GetX(), at.GetY(), at.GetZ()},
                    {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
}
