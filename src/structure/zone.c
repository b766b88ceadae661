/* Unyielding zones. */
#include "rigid/form.h"
#include "structure/facets.h"
#include "structure/loading.h"

/* A shard that only touches the zone, to within this share of its size, is not in it. */
static const double GRAZING = 1e-4;

static bool triangle_meets_box(const Vec3 *triangle, Vec3 half) {
    Vec3 buffers[2][10] = {{triangle[0], triangle[1], triangle[2]}};
    uint32_t count = 3;
    for (int side = 0; side < 6 && count > 0; side++) {
        Plane plane = {v3_scale(v3_axis(side / 2), side % 2 ? -1 : 1), v3_at(half, side / 2)};
        count = brz_clip_polygon(buffers[side % 2], count, plane, buffers[(side + 1) % 2]);
    }
    return count > 0;
}

/* +1 or -1, by the way it faces, if a ray from the origin passes through the triangle. The ray is
 * slanted so that it meets no edge of anything that was built by hand. */
static int crossing(const Vec3 *triangle) {
    Vec3 ray = v3(0.3713, 0.5927, 0.7147);
    double volume = v3_dot(triangle[0], v3_cross(triangle[1], triangle[2]));
    for (int k = 0; k < 3; k++) {
        if (v3_dot(ray, v3_cross(triangle[k], triangle[(k + 1) % 3])) * volume <= 0) {
            return 0;
        }
    }
    return volume > 0 ? 1 : -1;
}

static bool overlaps(const brz_zone_def *zone, const Rigid *rigid) {
    if (!rigid->visual.mesh) {
        return false;
    }
    Pose pose = pose_mul(pose_inverse(pose_widen(zone->pose)), brz_pose_of_rigid(rigid));
    double margin = GRAZING * brz_size_of_rigid(rigid);
    Vec3 half = v3_max(v3_sub(v3_widen(zone->half_extents), v3(margin, margin, margin)),
                       v3_scale(v3_widen(zone->half_extents), 0.5));
    if (!box_overlaps(box_transform(brz_bounds_of_rigid(rigid), pose),
                      (Box){v3_scale(half, -1), half})) {
        return false;
    }
    const Mesh *mesh = rigid->visual.mesh;
    int winding = 0; /* about the zone's centre, in case all of the zone is inside the shard */
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        Vec3 triangle[3];
        for (uint32_t k = 0; k < 3; k++) {
            Vec3 point = v3_widen(mesh->positions[mesh->indices[first + k]]);
            triangle[k] = pose_apply(pose, v3_mul(point, v3_widen(rigid->visual.scale)));
        }
        if (triangle_meets_box(triangle, half)) {
            return true;
        }
        winding += crossing(triangle);
    }
    return winding != 0;
}

void brz_apply_zone(const brz_zone_def *zone, Rigid *rigid) {
    rigid->is_unyielding = zone->unyielding;
    rigid->is_activatable = zone->activatable;
}

const brz_zone_def *brz_find_zone(const Structure *structure, const Rigid *rigid) {
    for (uint32_t i = structure->zones.count; i-- > 0;) {
        if (overlaps(&structure->zones.items[i], rigid)) {
            return &structure->zones.items[i];
        }
    }
    return NULL;
}

brz_status brz_add_zone(Structure *structure, const brz_zone_def *zone) {
    Context *context = context_of_structure(structure);
    if (structure->def.kind == BRZ_STRUCTURE_CLUSTER) {
        return FAIL(context, BRZ_ERROR_STATE,
                    "a cluster has no anchors: use BRZ_STRUCTURE_CONNECTIVITY for a zone");
    }
    if (!ARRAY_PUSH(context, &structure->zones, *zone)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < structure->shards.count; i++) {
        const Shard *shard = &structure->shards.items[i];
        bool stands = shard->phase == BRZ_SHARD_STANDING;
        if ((stands || shard->phase == BRZ_SHARD_WAITING) && overlaps(zone, shard->rigid)) {
            brz_apply_zone(zone, shard->rigid);
            if (stands) {
                brz_set_anchor(&structure->graph, i, zone->unyielding);
            }
        }
    }
    note_anchors_changed(structure);
    structure->wants_set_up = !structure->is_set_up && structure->shards.count > 0;
    return BRZ_OK;
}
