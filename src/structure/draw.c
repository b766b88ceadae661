/* Debug lines. */
#include "rigid/form.h"
#include "structure/loading.h"

typedef struct Pen {
    brz_line_fn *line;
    void *user;
} Pen;

static const brz_vec3 BOUNDS_COLOR = {0.9F, 0.9F, 0.9F};
static const brz_vec3 NODE_COLOR = {1, 0.85F, 0.1F};
static const brz_vec3 STANDING_COLOR = {0.1F, 0.9F, 0.3F};
static const brz_vec3 CLUSTER_COLOR = {1, 0.55F, 0.1F};
static const brz_vec3 ANCHOR_COLOR = {0.95F, 0.15F, 0.75F};

Box brz_bounds_of_structure(const Structure *structure) {
    Physics *physics = structure->stage->physics;
    Box bounds = box_empty();
    uint32_t carried = 0;
    for (uint32_t i = 0; i < structure->carriers.count; i++) {
        const Carrier *carrier = structure->carriers.items[i];
        if (carrier->body && carrier->shard_count > 0) {
            bounds = box_union(bounds, brz_body_bounds(physics, carrier->body));
            carried += carrier->shard_count;
        }
    }
    bool has_others =
        carried < structure->counts[BRZ_SHARD_STANDING] + structure->counts[BRZ_SHARD_CLUSTERED];
    for (uint32_t i = 0; has_others && i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        if (is_bonded(shard) && !shard->carrier) {
            bounds = box_union(bounds, box_transform(brz_bounds_of_rigid(shard->rigid),
                                                     brz_pose_of_rigid(shard->rigid)));
        }
    }
    return bounds.low.x <= bounds.high.x ? bounds : (Box){{0, 0, 0}, {0, 0, 0}};
}

static Vec3 corner_of(Box box, int corner) {
    return v3(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
              corner & 4 ? box.high.z : box.low.z);
}

static void draw_box(Pen pen, Box box, Pose pose, brz_vec3 color) {
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            if (!(corner & bit)) {
                pen.line(pen.user, pose_apply(pose, corner_of(box, corner)),
                         pose_apply(pose, corner_of(box, corner | bit)), color);
            }
        }
    }
}

static void draw_shard(Pen pen, const Structure *structure, uint32_t index, uint32_t flags) {
    const Rigid *rigid = structure->shards.items[index].rigid;
    for (int axis = 0; axis < 3 && (flags & BRZ_DRAW_NODES); axis++) {
        Vec3 centre = brz_centre_of_shard(structure, index);
        Vec3 arm = v3_scale(v3_axis(axis), 0.08 * brz_size_of_rigid(rigid));
        pen.line(pen.user, v3_sub(centre, arm), v3_add(centre, arm), NODE_COLOR);
    }
    if ((flags & BRZ_DRAW_ANCHORS) && structure->graph.nodes[index].is_anchor) {
        draw_box(pen, brz_bounds_of_rigid(rigid), brz_pose_of_rigid(rigid), ANCHOR_COLOR);
    }
}

static brz_vec3 color_of_load(double share) {
    double heat = 4 * clamp(share, 0, 1);
    return v3_narrow(
        v3(clamp(heat - 2, 0, 1), clamp(smaller(heat, 4 - heat), 0, 1), clamp(2 - heat, 0, 1)));
}

static void draw_bond(Pen pen, const Structure *structure, uint32_t index, uint32_t flags) {
    const Bond *bond = &structure->graph.bonds[index];
    const BondLoad *load = flags & BRZ_DRAW_LOAD ? load_of_bond(structure, index) : NULL;
    if (load || (flags & BRZ_DRAW_BONDS)) {
        bool stands = structure->shards.items[bond->first].phase == BRZ_SHARD_STANDING;
        pen.line(pen.user, brz_centre_of_shard(structure, bond->first),
                 brz_centre_of_shard(structure, bond->second),
                 load     ? color_of_load(load->share)
                 : stands ? STANDING_COLOR
                          : CLUSTER_COLOR);
    }
}

void brz_draw_structure(const Structure *structure, uint32_t flags, brz_line_fn *line, void *user) {
    Pen pen = {line, user};
    const Graph *graph = &structure->graph;
    for (uint32_t i = 0; (flags & BRZ_DRAW_BOUNDS) && i < structure->carriers.count; i++) {
        const Carrier *carrier = structure->carriers.items[i];
        if (carrier->body && carrier->shard_count > 0) {
            draw_box(pen, brz_body_bounds(structure->stage->physics, carrier->body),
                     pose_identity(), BOUNDS_COLOR);
        }
    }
    for (uint32_t i = 0; (flags & (BRZ_DRAW_NODES | BRZ_DRAW_ANCHORS)) && i < graph->node_count;
         i++) {
        if (is_bonded(&structure->shards.items[i])) {
            draw_shard(pen, structure, i, flags);
        }
    }
    if (flags & BRZ_DRAW_BARS) {
        brz_draw_bars(structure, line, user);
    }
    for (uint32_t i = 0; (flags & (BRZ_DRAW_BONDS | BRZ_DRAW_LOAD)) && i < graph->bond_count; i++) {
        if (!graph->is_broken[i]) {
            draw_bond(pen, structure, i, flags);
        }
    }
}
