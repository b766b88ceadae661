/* What local damage to a shard does to its bonds and its compound. */
#include "structure/structure.h"

#include "rigid/local.h"

/* m within which a bond must have some of its shard behind it. */
#define BOND_REACH 0.02

/* It is tried at nine points of its rectangle. */
static bool is_cut_off(const Structure *structure, const Rigid *rigid, const Bond *bond,
                       Box removed) {
    Pose frame = brz_frame_at_shard(structure, rigid->holder_index);
    Vec3 centre = pose_apply(frame, v3_widen(bond->centre)),
         side = quat_rotate(frame.rotation, v3_widen(bond->side));
    Vec3 other = v3_scale(v3_cross(quat_rotate(frame.rotation, v3_widen(bond->normal)), side),
                          bond->area / larger(v3_dot(side, side), TINY));
    bool is_reached = false;
    for (int i = 0; i < 9; i++) {
        const int steps[2] = {i % 3 - 1, i / 3 - 1};
        Vec3 point =
            v3_add_scaled(v3_add_scaled(centre, side, 0.45 * steps[0]), other, 0.45 * steps[1]);
        if (brz_is_left_near(rigid, point, BOND_REACH)) {
            return false;
        }
        is_reached |= v3_distance(point, box_nearest(removed, point)) <= BOND_REACH;
    }
    return is_reached;
}

void brz_refit_shard(RigidHolder *holder, Rigid *rigid, Box removed, brz_cause cause) {
    Structure *structure = (Structure *)holder;
    Graph *graph = &structure->graph;
    uint32_t index = rigid->holder_index;
    const Shard *shard = &structure->shards.items[index];
    for (uint32_t i = is_bonded(shard) ? graph->nodes[index].link_count : 0; i-- > 0;) {
        uint32_t bond = link_at(graph, index, i).bond;
        if (is_cut_off(structure, rigid, &graph->bonds[bond], removed)) {
            brz_sever_bond(structure, bond, cause);
        }
    }
    if (shard->carrier && shard->carrier->is_cluster) {
        mark_island_changed(graph, graph->nodes[index].island);
    } else if (shard->carrier) {
        brz_leave_carrier(structure, index);
        structure->has_homeless = true;
    }
    brz_warn_of_structure(structure, brz_settle_structure(structure));
}
