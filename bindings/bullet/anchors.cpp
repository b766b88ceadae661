// Anchors, which tie a node of a soft body to a rigid body. One is known by its node. It cannot be
// disabled, so a dropped one is parked: it is taken off the soft body, and a copy is kept.
//
// Only inline code of Bullet's soft bodies is used, so a host need not link their library.
#include "host_joints.h"

#if __has_include(<BulletSoftBody/btSoftBody.h>)
// It has a global of this name, which the files after this one would shadow.
#define seed soft_body_seed
#include <BulletSoftBody/btSoftBody.h>
#undef seed

#include <type_traits>

namespace brz {
namespace shim {

namespace {

using PlainAnchor = btSoftBody::Anchor;
using DeformableAnchor = btSoftBody::DeformableNodeRigidAnchor;

const int attached = -1; // in a signed field of one bit

const btCollisionObject *body_of(const PlainAnchor &anchor) {
    return anchor.m_body;
}

const btCollisionObject *body_of(const DeformableAnchor &anchor) {
    return anchor.m_cti.m_colObj;
}

void set_body(PlainAnchor &anchor, btRigidBody &body) {
    anchor.m_body = &body;
}

void set_body(DeformableAnchor &anchor, btRigidBody &body) {
    anchor.m_cti.m_colObj = &body;
}

// Calls visit(soft body, anchors) for both lists of each soft body.
template <typename Visitor> void for_each_anchor_list(Engine &engine, Visitor &&visit) {
    if (engine.world->getWorldType() == BT_DISCRETE_DYNAMICS_WORLD) {
        return;
    }
    btCollisionObjectArray &objects = engine.world->getCollisionObjectArray();
    for (int i = 0; i < objects.size(); i++) {
        if (btSoftBody *soft = btSoftBody::upcast(objects[i])) {
            visit(*soft, soft->m_anchors);
            visit(*soft, soft->m_deformableAnchors);
        }
    }
}

struct ListAnchors {
    template <typename Anchor>
    void operator()(btSoftBody &, btAlignedObjectArray<Anchor> &anchors) const {
        for (int i = 0; i < anchors.size(); i++) {
            visitor.visit(body_of(anchors[i]),
                          EngineJoint{anchors[i].m_node, 1, from_bullet(anchors[i].m_local)});
        }
    }

    JointVisitor &visitor;
};

struct MoveAnchor {
    template <typename Anchor>
    void operator()(btSoftBody &soft, btAlignedObjectArray<Anchor> &anchors) {
        for (int i = 0; i < anchors.size() && !has_moved; i++) {
            has_moved = anchors[i].m_node == node && body_of(anchors[i]) == from;
            if (has_moved) {
                set_body(anchors[i], to);
                anchors[i].m_local = from_in_to(anchors[i].m_local);
                btAlignedObjectArray<const btCollisionObject *> &passed =
                    soft.m_collisionDisabledObjects;
                if (passed.findLinearSearch(from) < passed.size() &&
                    passed.findLinearSearch(&to) == passed.size()) {
                    passed.push_back(&to);
                }
            }
        }
    }

    const void *node;
    const btCollisionObject *from;
    btRigidBody &to;
    const btTransform &from_in_to;
    bool has_moved;
};

// With no node, it takes off all that are on the body, and keeps no copies.
struct TakeOffAnchors {
    template <typename Anchor>
    void operator()(btSoftBody &soft, btAlignedObjectArray<Anchor> &anchors) {
        int kept = 0;
        for (int i = 0; i < anchors.size(); i++) {
            if (body_of(anchors[i]) != holder || (node && anchors[i].m_node != node)) {
                anchors[kept++] = anchors[i];
                continue;
            }
            anchors[i].m_node->m_battach = 0;
            if (node) {
                void *copy = ::new (btAlignedAlloc(sizeof(Anchor), 16)) Anchor(anchors[i]);
                engine.parked_joints.push_back(ParkedJoint{
                    node, holder, &soft, copy, 0, std::is_same<Anchor, DeformableAnchor>::value});
            }
        }
        if (kept < anchors.size()) {
            has_found = true;
            anchors.resizeNoInitialize(kept);
            soft.activate();
        }
        for (int i = 0; i < anchors.size(); i++) {
            anchors[i].m_node->m_battach = attached;
        }
        if (!node) {
            soft.m_collisionDisabledObjects.remove(holder);
        }
    }

    Engine &engine;
    const void *node;
    const btCollisionObject *holder;
    bool has_found;
};

// Its soft body may have been freed since, or have other nodes now.
struct PutBackAnchor {
    template <typename Anchor>
    void operator()(btSoftBody &soft, btAlignedObjectArray<Anchor> &anchors) const {
        if (&soft != parked.soft_body ||
            parked.is_deformable != std::is_same<Anchor, DeformableAnchor>::value) {
            return;
        }
        for (int i = 0; i < soft.m_nodes.size(); i++) {
            if (&soft.m_nodes[i] == parked.joint) {
                anchors.push_back(*static_cast<const Anchor *>(parked.anchor));
                soft.m_nodes[i].m_battach = attached;
                soft.activate();
            }
        }
    }

    const ParkedJoint &parked;
};

void list_anchors(Engine &engine, JointVisitor &visitor) {
    for_each_anchor_list(engine, ListAnchors{visitor});
}

bool move_anchor(Engine &engine, EngineJoint joint, const btCollisionObject *from, btRigidBody &to,
                 const btTransform &from_in_to) {
    MoveAnchor move = {joint.joint, from, to, from_in_to, false};
    for_each_anchor_list(engine, move);
    return move.has_moved;
}

bool enable_anchor(Engine &engine, EngineJoint joint, btCollisionObject *holder, bool is_enabled) {
    bool was_parked = unpark_joints(engine, [&](const ParkedJoint &parked) {
        bool is_it = parked.anchor && parked.joint == joint.joint && parked.holder == holder;
        if (is_it) {
            for_each_anchor_list(engine, PutBackAnchor{parked});
        }
        return is_it;
    });
    if (is_enabled) {
        return was_parked;
    }
    TakeOffAnchors take_off = {engine, joint.joint, holder, false};
    for_each_anchor_list(engine, take_off);
    return take_off.has_found;
}

void strip_anchors(Engine &engine, btRigidBody &body) {
    for_each_anchor_list(engine, TakeOffAnchors{engine, nullptr, &body, false});
}

} // namespace

const JointKind anchor_kind = {list_anchors, move_anchor, enable_anchor, strip_anchors};

} // namespace shim
} // namespace brz

#else

// This copy of Bullet has no soft bodies.
const brz::shim::JointKind brz::shim::anchor_kind = {
    [](Engine &, JointVisitor &) {},
    [](Engine &, EngineJoint, const btCollisionObject *, btRigidBody &, const btTransform &) {
        return false;
    },
    [](Engine &, EngineJoint, btCollisionObject *, bool) { return false; },
    [](Engine &, btRigidBody &) {}};

#endif
