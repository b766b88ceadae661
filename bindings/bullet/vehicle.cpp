// Ray-cast vehicles. Ours and a host's alike get a ray caster in front of their own, which hides
// what the chassis passes through, and finds no ground for a wheel that is off.
#include "joint.h"

#include <new>

namespace brz {
namespace shim {
namespace {

// btRaycastVehicle keeps its ray caster private. An explicit instantiation may name it even so.
using CasterMember = btVehicleRaycaster *btRaycastVehicle::*;
CasterMember caster_member();
template <CasterMember member> struct CasterAccess {
    friend CasterMember caster_member() {
        return member;
    }
};
template struct CasterAccess<&btRaycastVehicle::m_vehicleRaycaster>;

// Bullet's brake is an impulse for each substep, and ours is a force.
class OwnVehicle : public btRaycastVehicle {
  public:
    OwnVehicle(btRigidBody *chassis, btDynamicsWorld *world)
        : btRaycastVehicle(btVehicleTuning(), chassis, &caster), caster(world) {
    }

    void updateAction(btCollisionWorld *, btScalar step) override {
        if (!getRigidBody()->isInWorld() || getRigidBody()->getInvMass() == 0) {
            return;
        }
        for (int i = 0; i < getNumWheels(); i++) {
            setBrake(brakes[i] * step, i);
        }
        updateVehicle(step);
    }

    btAlignedObjectArray<btScalar> brakes;
    int first_activation = DISABLE_DEACTIVATION; // of the chassis, once it has started

  private:
    btDefaultVehicleRaycaster caster;
};

class Wheels : public btVehicleRaycaster {
  public:
    Wheels(Engine &owner, btRaycastVehicle *wrapped, OwnVehicle *own_vehicle)
        : vehicle(wrapped), own(own_vehicle), engine(owner), inner(wrapped->*caster_member()) {
        vehicle->*caster_member() = this;
    }

    ~Wheels() override {
        vehicle->*caster_member() = inner;
    }

    void *castRay(const btVector3 &from, const btVector3 &to,
                  btVehicleRaycasterResult &result) override {
        for (int i = 0; i < vehicle->getNumWheels(); i++) {
            if (&vehicle->getWheelInfo(i).m_raycastInfo.m_hardPointWS == &from) {
                Cast &cast = cast_of(i);
                void *ground = cast.is_off ? nullptr : cast_past_own_parts(from, to, result);
                cast.found_ground = ground != nullptr;
                cast.ground = ground ? handle_of(ground) : brz_body{0};
                return ground;
            }
        }
        return cast_past_own_parts(from, to, result);
    }

    struct Cast {
        bool is_off = false;
        bool found_ground = false;
        brz_body ground = {0};
    };

    Cast &cast_of(int wheel) {
        casts.resize(vehicle->getNumWheels(), Cast());
        return casts[wheel];
    }

    btRaycastVehicle *vehicle;
    OwnVehicle *own; // null for a host's
    btAlignedObjectArray<Cast> casts;

  private:
    // A body that is in no group is hidden from the inner caster, whichever way that works.
    void *cast_past_own_parts(const btVector3 &from, const btVector3 &to,
                              btVehicleRaycasterResult &result) {
        void *ground = inner->castRay(from, to, result);
        auto *object = static_cast<btCollisionObject *>(ground);
        const btRigidBody *chassis = vehicle->getRigidBody();
        if (!object || (object != chassis && object->checkCollideWith(chassis) &&
                        chassis->checkCollideWith(object))) {
            return ground;
        }
        btBroadphaseProxy *proxy = object->getBroadphaseHandle();
        if (!proxy || proxy->m_collisionFilterGroup == 0) {
            return nullptr;
        }
        auto group = proxy->m_collisionFilterGroup;
        proxy->m_collisionFilterGroup = 0;
        ground = cast_past_own_parts(from, to, result);
        proxy->m_collisionFilterGroup = group;
        return ground;
    }

    brz_body handle_of(void *native) const {
        const Body *body = engine.physics->backend->record_of(&engine, native);
        body = body ? body : brz_engine_find_body(engine.physics, native);
        return brz_body{body ? body->handle : 0};
    }

    Engine &engine;
    btVehicleRaycaster *inner;
};

Wheels &wheels_of(void *set) {
    return *static_cast<Wheels *>(set);
}

brz_status create(void *engine, Body *chassis, Vec3 up, Vec3 forward, void **set) {
    Engine &state = engine_of(engine);
    btRigidBody *body = rigid_of(chassis);
    if (!body) {
        return FAIL(state.context, BRZ_ERROR_UNSUPPORTED, "a chassis must be a btRigidBody");
    }
    void *vehicle_memory = brz_allocate(state.context, 1, sizeof(OwnVehicle));
    void *memory = vehicle_memory ? brz_allocate(state.context, 1, sizeof(Wheels)) : nullptr;
    if (!memory) {
        brz_free(state.context, vehicle_memory);
        return BRZ_ERROR_MEMORY;
    }
    auto *vehicle = ::new (vehicle_memory) OwnVehicle(body, state.world);
    int forward_axis = to_bullet(forward).closestAxis();
    int up_axis = to_bullet(up).closestAxis();
    up_axis = up_axis == forward_axis ? (up_axis + 1) % 3 : up_axis;
    vehicle->setCoordinateSystem(3 - up_axis - forward_axis, up_axis, forward_axis);
    *set = ::new (memory) Wheels(state, vehicle, vehicle);
    return BRZ_OK;
}

void start(void *engine, void *set) {
    OwnVehicle *own = wheels_of(set).own;
    own->first_activation = own->getRigidBody()->getActivationState();
    // Only its rays hold it up, so asleep it would not notice the ground give way.
    own->getRigidBody()->forceActivationState(DISABLE_DEACTIVATION);
    engine_of(engine).world->addAction(own);
}

void *chassis_of(void *, void *vehicle) {
    btCollisionObject *chassis = static_cast<btRaycastVehicle *>(vehicle)->getRigidBody();
    return chassis;
}

brz_status adopt(void *engine, void *vehicle, void **set) {
    void *memory = brz_allocate(engine_of(engine).context, 1, sizeof(Wheels));
    if (!memory) {
        return BRZ_ERROR_MEMORY;
    }
    *set =
        ::new (memory) Wheels(engine_of(engine), static_cast<btRaycastVehicle *>(vehicle), nullptr);
    return BRZ_OK;
}

void destroy(void *engine, void *set, bool may_touch) {
    Engine &state = engine_of(engine);
    OwnVehicle *own = wheels_of(set).own;
    wheels_of(set).~Wheels();
    brz_free(state.context, set);
    if (!own) {
        return;
    }
    if (may_touch && own->first_activation != DISABLE_DEACTIVATION) {
        own->getRigidBody()->forceActivationState(ACTIVE_TAG);
    }
    state.world->removeAction(own);
    own->~OwnVehicle();
    brz_free(state.context, own);
}

void add_wheel(void *, void *set, const WheelMount *mount, const Suspension *suspension) {
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = btScalar(suspension->stiffness);
    tuning.m_suspensionCompression = btScalar(suspension->compression_damping);
    tuning.m_suspensionDamping = btScalar(suspension->rebound_damping);
    tuning.m_maxSuspensionTravelCm = btScalar(100 * suspension->rest_length);
    tuning.m_frictionSlip = btScalar(mount->grip);
    tuning.m_maxSuspensionForce = BT_LARGE_FLOAT;
    OwnVehicle &own = *wheels_of(set).own;
    own.brakes.push_back(0);
    btWheelInfo &wheel =
        own.addWheel(to_bullet(mount->point), to_bullet(mount->down), to_bullet(mount->axle),
                     btScalar(suspension->rest_length), btScalar(mount->radius), tuning, false);
    wheel.m_rollInfluence = btScalar(suspension->roll_influence);
}

void control(void *, void *set, uint32_t wheel, WheelControl wanted) {
    OwnVehicle &own = *wheels_of(set).own;
    own.applyEngineForce(btScalar(wanted.drive), int(wheel));
    own.setSteeringValue(btScalar(wanted.steering), int(wheel));
    own.brakes[int(wheel)] = btScalar(wanted.brake);
}

uint32_t count(void *, void *set) {
    return uint32_t(wheels_of(set).vehicle->getNumWheels());
}

// Bullet counts the roll along the chassis's forward axis, whichever way the wheel faces.
double sign_of_roll(const Wheels &wheels, const WheelMount &mount) {
    return v3_at(v3_cross(mount.axle, mount.down), wheels.vehicle->getForwardAxis()) < 0 ? -1 : 1;
}

void read(void *, void *set, uint32_t index, WheelReading *reading) {
    Wheels &wheels = wheels_of(set);
    const btWheelInfo &wheel = wheels.vehicle->getWheelInfo(int(index));
    WheelMount &mount = reading->mount;
    mount.point = from_bullet(wheel.m_chassisConnectionPointCS);
    mount.down = from_bullet(wheel.m_wheelDirectionCS);
    mount.axle = from_bullet(wheel.m_wheelAxleCS);
    mount.radius = wheel.m_wheelsRadius;
    mount.grip = wheel.m_frictionSlip;
    // Bullet's own flag is cleared whenever the host updates a wheel's transform to draw it.
    Wheels::Cast cast = wheels.cast_of(int(index));
    mount.is_off = cast.is_off;
    reading->is_on_ground = cast.found_ground;
    reading->length = cast.found_ground ? wheel.m_raycastInfo.m_suspensionLength
                                        : wheel.getSuspensionRestLength();
    reading->load =
        cast.found_ground ? btMin(wheel.m_wheelsSuspensionForce, wheel.m_maxSuspensionForce) : 0;
    reading->ground = cast.ground;
    if (cast.found_ground) {
        reading->point = from_bullet(wheel.m_raycastInfo.m_contactPointWS);
        reading->normal = from_bullet(wheel.m_raycastInfo.m_contactNormalWS);
    }
    reading->steering = wheel.m_steering;
    double sign = sign_of_roll(wheels, mount);
    reading->roll = sign * wheel.m_rotation;
    reading->last_roll = sign * wheel.m_deltaRotation;
}

void set_mount(void *, void *set, uint32_t index, const WheelMount *mount) {
    Wheels &wheels = wheels_of(set);
    btWheelInfo &wheel = wheels.vehicle->getWheelInfo(int(index));
    wheel.m_chassisConnectionPointCS = to_bullet(mount->point);
    wheel.m_wheelDirectionCS = to_bullet(mount->down);
    wheel.m_wheelAxleCS = to_bullet(mount->axle);
    wheel.m_wheelsRadius = btScalar(mount->radius);
    wheel.m_frictionSlip = btScalar(mount->grip);
    wheels.cast_of(int(index)).is_off = mount->is_off;
}

void write(void *engine, void *set, uint32_t index, const WheelReading *reading) {
    set_mount(engine, set, index, &reading->mount);
    Wheels &wheels = wheels_of(set);
    btWheelInfo &wheel = wheels.vehicle->getWheelInfo(int(index));
    wheels.cast_of(int(index)).found_ground = reading->is_on_ground;
    wheels.cast_of(int(index)).ground = brz_body{0};
    wheel.m_raycastInfo.m_suspensionLength = btScalar(reading->length);
    wheel.m_raycastInfo.m_contactPointWS = to_bullet(reading->point);
    wheel.m_raycastInfo.m_contactNormalWS = to_bullet(reading->normal);
    wheel.m_wheelsSuspensionForce = btScalar(reading->load);
    wheel.m_steering = btScalar(reading->steering);
    double sign = sign_of_roll(wheels, reading->mount);
    wheel.m_rotation = btScalar(sign * reading->roll);
    wheel.m_deltaRotation = btScalar(sign * reading->last_roll);
}

} // namespace

const WheelBackend wheel_backend = {create,  start, chassis_of, adopt,     destroy, add_wheel,
                                    control, count, read,       set_mount, write};

} // namespace shim
} // namespace brz
