/* Under a budget, a large cluster that has lost a few shards keeps its body. A new one would have
 * the exact centre and axes, but its compound costs as much as all the shards. */
#include "rigid/form.h"
#include "structure/structure.h"

enum { LEAST_KEPT_SHARDS = 48 };
/* The share of its size by which a cluster's centre of mass may lie off its body's origin. */
#define MOST_OFFSET 0.02

bool brz_refit_cluster(Structure *structure, const uint32_t *shards, uint32_t count) {
    Carrier *carrier = structure->shards.items[shards[0]].carrier;
    if (!has_budget(&structure->stage->budget) || count < LEAST_KEPT_SHARDS || !carrier ||
        !carrier->is_cluster || 2 * count <= carrier->shard_count) {
        return false;
    }
    double mass = 0, volume = 0;
    Vec3 moment = v3(0, 0, 0), squares = v3(0, 0, 0);
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        const Shard *shard = &structure->shards.items[shards[i]];
        if (shard->carrier != carrier) {
            return false;
        }
        const Rigid *rigid = shard->rigid;
        double weight = brz_weight_of_rigid(rigid);
        Vec3 centre = pose_apply(rigid->visual.pose, v3_widen(rigid->centre));
        /* Beside so many others, a shard's own inertia may as well be the same about each axis. */
        double own = (rigid->moments.x + rigid->moments.y + rigid->moments.z) / 6;
        squares = v3_add_scaled(squares, v3_add(v3_mul(centre, centre), v3(own, own, own)), weight);
        moment = v3_add_scaled(moment, centre, weight);
        mass += weight;
        volume += rigid->volume;
        first = shards[i] < first ? shards[i] : first;
    }
    spend_work(&structure->stage->budget, count * WORK_PER_KEPT_PART);
    if (!(v3_length(moment) < MOST_OFFSET * carrier->size * mass)) {
        return false;
    }
    brz_set_body_motion(structure->stage->physics, carrier->body, MOTION_DYNAMIC, mass,
                        v3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y));
    carrier->first_shard = first;
    carrier->is_demolishable =
        structure->def.demolishable && !structure->shards.items[first].is_sturdy;
    carrier->volume = volume;
    carrier->born = structure->stage->time;
    return true;
}
