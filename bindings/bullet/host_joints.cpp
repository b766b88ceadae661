#include "host_joints.h"

namespace brz {
namespace shim {

namespace {

const JointKind *const joint_kinds[] = {&constraint_kind, &multibody_constraint_kind, &anchor_kind};

struct JointsOnBody final : JointVisitor {
    using Found = void (*)(void *user, const EngineJoint *joint);

    JointsOnBody(const Body *body, Found to_tell, void *its_user)
        : object(object_of(body)), found(to_tell), user(its_user) {
    }
    void visit(const btCollisionObject *held, const EngineJoint &joint) override {
        if (held == object) {
            found(user, &joint);
        }
    }

    const btCollisionObject *object;
    Found found;
    void *user;
};

void list_joints(void *engine, Body *body, JointsOnBody::Found found, void *user) {
    JointsOnBody visitor(body, found, user);
    visit_joints(engine_of(engine), visitor);
}

bool move_joint(void *engine, EngineJoint joint, Body *from, Body *to, Pose from_in_to) {
    btRigidBody *recipient = rigid_of(to);
    for (const JointKind *kind : joint_kinds) {
        if (recipient && kind->move(engine_of(engine), joint, object_of(from), *recipient,
                                    to_bullet(from_in_to))) {
            return true;
        }
    }
    return false;
}

bool enable_joint(void *engine, EngineJoint joint, Body *holder, bool is_enabled) {
    for (const JointKind *kind : joint_kinds) {
        if (kind->enable(engine_of(engine), joint, object_of(holder), is_enabled)) {
            return true;
        }
    }
    return false;
}

} // namespace

void visit_joints(Engine &engine, JointVisitor &visitor) {
    for (const JointKind *kind : joint_kinds) {
        kind->list(engine, visitor);
    }
}

void strip_joints(Engine &engine, btRigidBody &body) {
    for (const JointKind *kind : joint_kinds) {
        kind->strip(engine, body);
    }
    unpark_joints(engine, [&](const ParkedJoint &parked) { return parked.holder == &body; });
}

void forget_parked_joints(Engine &engine) {
    unpark_joints(engine, [](const ParkedJoint &) { return true; });
}

void fill_host_joint_entries(Backend &backend) {
    backend.list_joints = list_joints;
    backend.move_joint = move_joint;
    backend.enable_joint = enable_joint;
}

} // namespace shim
} // namespace brz
