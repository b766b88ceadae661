// The three ways in which a host can tie something to a body: Bullet's ordinary constraints, those
// of multibodies, and the anchors of soft bodies. To the core they are all joints.
#ifndef BRZ_BULLET_HOST_JOINTS_H
#define BRZ_BULLET_HOST_JOINTS_H

#include "engine.h"

namespace brz {
namespace shim {

struct JointVisitor {
    virtual void visit(const btCollisionObject *held, const EngineJoint &joint) = 0;

  protected:
    ~JointVisitor() = default;
};

// A joint is looked up in the world before it is touched, since the host may have freed it. `move`
// and `enable` return false if they do not find it on that body.
struct JointKind {
    // Each end of each joint that is enabled.
    void (*list)(Engine &engine, JointVisitor &visitor);
    bool (*move)(Engine &engine, EngineJoint joint, const btCollisionObject *from, btRigidBody &to,
                 const btTransform &from_in_to);
    bool (*enable)(Engine &engine, EngineJoint joint, btCollisionObject *holder, bool is_enabled);
    // Takes those on a body that is about to be freed out of the world, and points them away.
    void (*strip)(Engine &engine, btRigidBody &body);
};

extern const JointKind constraint_kind, multibody_constraint_kind, anchor_kind;

void visit_joints(Engine &engine, JointVisitor &visitor);
void strip_joints(Engine &engine, btRigidBody &body);
// Frees the copies of all the joints that are parked.
void forget_parked_joints(Engine &engine);

// Calls found(OwnBody &) for each body of ours that an enabled joint holds, once for each joint.
template <typename Found> void for_each_held_body(Engine &engine, Found found) {
    struct Filter final : JointVisitor {
        Filter(const Engine &its_engine, Found &to_tell) : owner(its_engine), tell(to_tell) {
        }
        void visit(const btCollisionObject *held, const EngineJoint &) override {
            if (OwnBody *own = own_body(owner, held)) {
                tell(*own);
            }
        }

        const Engine &owner;
        Found &tell;
    } filter(engine, found);
    visit_joints(engine, filter);
}

// Removes the parked joints for which is_done(ParkedJoint &) is true, and returns whether it was.
template <typename Test> bool unpark_joints(Engine &engine, Test is_done) {
    int kept = 0;
    for (int i = 0; i < engine.parked_joints.size(); i++) {
        if (is_done(engine.parked_joints[i])) {
            btAlignedFree(engine.parked_joints[i].anchor);
        } else {
            engine.parked_joints[kept++] = engine.parked_joints[i];
        }
    }
    bool has_found = kept < engine.parked_joints.size();
    engine.parked_joints.resize(kept);
    return has_found;
}

} // namespace shim
} // namespace brz

#endif
