/* Moves the goals of a mesh's vertices, four at a time. */
#include "vehicle/dent.h"

#include "geometry/affine.h"
#include "vehicle/dent_index.h"
#include "vehicle/subdivide.h"

#include <string.h>

/* Keeps a division by a length finite. */
#define SMALL_SQUARE 1e-20F

/* A dent in its mesh's frame after the scale, where lengths are those of the chassis. */
typedef struct Press {
    Lanes3 scale, inverse_scale;
    Lanes3 point, direction;
    Lanes3 origin; /* of the chassis */
    Lanes inverse_radius, depth, maximum;
    bool is_inward; /* toward that origin */
    float crumple;
    float axes[4][3]; /* from the mesh to the chassis, by columns, and then the mesh's origin */
} Press;

Vec3 brz_dent_point(const Dent *dent, Vec3 rest, Vec3 now) {
    double step = dent->depth * falloff_at(v3_distance(now, dent->point), dent->radius);
    if (step <= 0) {
        return now;
    }
    Vec3 moved = v3_length(dent->direction) > 0
                     ? v3_add_scaled(now, dent->direction, step)
                     : v3_add_scaled(now, v3_normalize(now), -smaller(step, v3_length(now)));
    double distance = v3_distance(moved, rest);
    bool is_too_far = dent->maximum > 0 && distance > dent->maximum;
    return is_too_far ? v3_lerp(rest, moved, dent->maximum / distance) : moved;
}

static Lanes3 in_every_lane(Vec3 v) {
    return lanes3_of((float)v.x, (float)v.y, (float)v.z);
}

static Press make_press(const Dent *dent, Pose pose, Vec3 scale) {
    Press press = {.scale = in_every_lane(scale),
                   .inverse_scale = in_every_lane(v3(1 / scale.x, 1 / scale.y, 1 / scale.z)),
                   .point = in_every_lane(pose_unapply(pose, dent->point)),
                   .direction = in_every_lane(quat_unrotate(pose.rotation, dent->direction)),
                   .origin = in_every_lane(pose_unapply(pose, v3(0, 0, 0))),
                   .inverse_radius = lanes_of((float)(1 / dent->radius)),
                   .depth = lanes_of((float)dent->depth),
                   .maximum = lanes_of(dent->maximum > 0 ? (float)dent->maximum : 1e15F),
                   .is_inward = v3_length(dent->direction) == 0,
                   .crumple = (float)dent->crumple};
    Affine to_chassis = affine_from(pose, scale);
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            press.axes[i][k] = (float)v3_at(i < 3 ? to_chassis.axes[i] : pose.position, k);
        }
    }
    return press;
}

/* A zigzag between 0 and 1, with a period of 1. */
static inline float zigzag(float phase) {
    float size = fabsf(phase) < 1e6F ? fabsf(phase) : 1e6F;
    return fabsf(2 * (size - (float)(int32_t)size) - 1);
}

/* Creases a hand or two apart, fixed to the chassis: three zigzags that bend one another. */
static void crumple_depths(const Press *press, const DentBlock *block, float *restrict depths) {
    const float(*axes)[3] = press->axes;
    for (int i = 0; i < DENT_LANES; i++) {
        float x = block->rest[0][i];
        float y = block->rest[1][i];
        float z = block->rest[2][i];
        brz_vec3 p = {axes[0][0] * x + axes[1][0] * y + axes[2][0] * z + axes[3][0],
                      axes[0][1] * x + axes[1][1] * y + axes[2][1] * z + axes[3][1],
                      axes[0][2] * x + axes[1][2] * y + axes[2][2] * z + axes[3][2]};
        float a = zigzag(1.7F * p.x + 0.9F * p.y - 0.6F * p.z + 40);
        float b = zigzag(-0.8F * p.x + 2.3F * p.y + 1.1F * p.z + 0.5F * a + 40);
        float c = zigzag(0.7F * p.x - 0.5F * p.y + 2.6F * p.z + 0.5F * b + 40);
        depths[i] *= 1 - press->crumple * (a + b + c) * (1.0F / 3);
    }
}

/* False if the dent reaches no lane. */
static bool find_depths(const Press *press, const DentBlock *block, float *depths) {
    Lanes deepest = lanes_of(0);
    for (uint32_t lane = 0; lane < DENT_LANES; lane += GROUP_NODES) {
        Lanes3 at = lanes3_mul(load_group(block->goal, lane), press->scale);
        Lanes distance = lanes3_length(lanes3_sub(at, press->point), SMALL_SQUARE);
        Lanes left = lanes_max(lanes_sub(lanes_of(1), lanes_mul(distance, press->inverse_radius)),
                               lanes_of(0));
        Lanes depth = lanes_mul(lanes_mul(lanes_mul(left, left), press->depth),
                                lanes_sub(lanes_of(3), lanes_add(left, left)));
        lanes_store(depths + lane, depth);
        deepest = lanes_max(deepest, depth);
    }
    return lanes_most(deepest) > 0;
}

static inline Lanes3 step_of(const Press *press, Lanes3 goal, Lanes depth) {
    if (!press->is_inward) {
        return lanes3_scale(press->direction, depth);
    }
    Lanes3 inward = lanes3_sub(press->origin, lanes3_mul(goal, press->scale));
    Lanes length = lanes3_length(inward, SMALL_SQUARE);
    return lanes3_scale(inward, lanes_div(lanes_min(depth, length), length));
}

/* False if the dent reaches no lane. */
static bool press_block(const Press *restrict press, DentBlock *restrict block) {
    const DentBlock *before = block;
    _Alignas(16) float depths[DENT_LANES];
    if (!find_depths(press, block, depths)) {
        return false;
    }
    if (press->crumple > 0) {
        crumple_depths(press, block, depths);
    }
    for (uint32_t lane = 0; lane < DENT_LANES; lane += GROUP_NODES) {
        Lanes depth = lanes_load(depths + lane);
        Lanes3 rest = load_group(before->rest, lane);
        Lanes3 goal = load_group(before->goal, lane);
        Lanes3 offset = lanes3_add(lanes3_mul(lanes3_sub(goal, rest), press->scale),
                                   step_of(press, goal, depth));
        Lanes square = lanes3_dot(offset, offset);
        if (lanes_at_most(lanes_mul(press->maximum, press->maximum), square)) {
            Lanes distance = lanes3_length(offset, SMALL_SQUARE);
            offset = lanes3_scale(offset, lanes_div(lanes_min(distance, press->maximum), distance));
        }
        Lanes3 moved = lanes3_add(rest, lanes3_mul(offset, press->inverse_scale));
        lanes_store(&block->goal[0][lane], lanes_choose(depth, moved.x, goal.x));
        lanes_store(&block->goal[1][lane], lanes_choose(depth, moved.y, goal.y));
        lanes_store(&block->goal[2][lane], lanes_choose(depth, moved.z, goal.z));
    }
    return true;
}

static brz_status prepare(Context *context, DentMesh *mesh, Vec3 scale, double longest_edge) {
    if (!mesh->rest && longest_edge > 0) {
        TRY(brz_subdivide_mesh(context, mesh->source, scale, longest_edge, &mesh->rest));
    }
    if (!mesh->rest) {
        mesh->rest = retain_mesh(mesh->source);
    }
    if (!mesh->own) {
        TRY(brz_copy_mesh(context, mesh->rest, &mesh->own));
    }
    return brz_create_dent_index(context, mesh->rest, &mesh->index);
}

/* The dent's ball is an ellipsoid in a scaled mesh. */
typedef struct Reach {
    _Alignas(16) float centre[4];
    float inverse[4];
} Reach;

static inline bool reaches(const Reach *reach, const DentBox *box) {
    Lanes centre = lanes_load(reach->centre);
    Lanes gap = lanes_max(lanes_sub(lanes_load(box->low), centre),
                          lanes_sub(centre, lanes_load(box->high)));
    gap = lanes_mul(lanes_max(gap, lanes_of(0)), lanes_load(reach->inverse));
    Lanes square = lanes_mul(gap, gap);
    Lanes sum = lanes_add(square, lanes_roll(lanes_add(square, lanes_roll(square))));
    return lanes_at_most(sum, lanes_of(1.001F)) & 1;
}

/* False if the dent reaches none of its vertices. A dent finds nothing in the cache, so the blocks
 * are sent for two ahead, and with each the groups that showing the dent will need. */
static bool press_region(const Press *press, const Reach *reach, DentIndex *index,
                         uint32_t region) {
    uint32_t reached[REGION_BLOCKS];
    uint32_t count = 0;
    for (uint32_t b = region * REGION_BLOCKS; b < end_of_region(index, region); b++) {
        reached[count] = b;
        count += reaches(reach, &index->boxes[b]);
    }
    bool is_pressed = false;
    for (uint32_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < count && fetched <= i + 2; fetched++) {
            prefetch_bytes(&index->blocks[reached[fetched]], sizeof(DentBlock));
        }
        uint32_t b = reached[i];
        prefetch_groups(index, b);
        if (press_block(press, &index->blocks[b])) {
            brz_fit_dent_box(index, b);
            index->is_stale[b] = is_pressed = true;
        }
    }
    return is_pressed;
}

brz_status brz_dent_mesh(Context *context, DentMesh *mesh, Pose pose, Vec3 scale, const Dent *dent,
                         double longest_edge) {
    Vec3 centre = pose_unapply(pose, dent->point);
    Box bounds = dent_mesh_shown(mesh)->bounds;
    Reach reach = {0};
    DentBox whole = {0};
    for (int i = 0; i < 3; i++) {
        reach.centre[i] = (float)(v3_at(centre, i) / v3_at(scale, i));
        reach.inverse[i] = (float)(v3_at(scale, i) / dent->radius);
        whole.low[i] = (float)v3_at(bounds.low, i);
        whole.high[i] = (float)v3_at(bounds.high, i);
    }
    if (dent->depth <= 0 || !(mesh->is_easing || reaches(&reach, &whole))) {
        return BRZ_OK;
    }
    if (!mesh->index) {
        TRY(prepare(context, mesh, scale, longest_edge));
    }
    DentIndex *index = mesh->index;
    Press press = make_press(dent, pose, scale);
    for (uint32_t r = 0; r < index->region_count; r++) {
        if (reaches(&reach, &index->regions[r]) && press_region(&press, &reach, index, r)) {
            brz_fit_dent_region(index, r);
            mesh->is_dented = mesh->is_easing = true;
            mesh->is_repairing = false;
        }
    }
    return BRZ_OK;
}

void brz_begin_dent_repair(DentMesh *mesh) {
    if (mesh->is_dented) {
        memset(mesh->index->is_stale, true, mesh->index->block_count);
        mesh->is_repairing = mesh->is_easing = true;
    }
}

void brz_cancel_dent_repair(DentMesh *mesh, float share) {
    if (!mesh->is_repairing) {
        return;
    }
    DentIndex *index = mesh->index;
    for (uint32_t b = 0; b < index->block_count; b++) {
        DentBlock *block = &index->blocks[b];
        for (int axis = 0; axis < 3; axis++) {
            for (int i = 0; i < DENT_LANES; i++) {
                float rest = block->rest[axis][i];
                block->goal[axis][i] = rest + (block->goal[axis][i] - rest) * share;
            }
        }
    }
    brz_fit_dent_index(index);
    mesh->is_repairing = false;
}

double brz_deepest_dent(const DentMesh *mesh, Vec3 scale) {
    double deepest = 0;
    for (uint32_t v = 0; mesh->is_dented && v < mesh->own->vertex_count; v++) {
        Vec3 offset = v3_sub(v3_widen(mesh->own->positions[v]), v3_widen(mesh->rest->positions[v]));
        offset = v3_mul(offset, scale);
        deepest = larger(deepest, v3_dot(offset, offset));
    }
    return sqrt(deepest);
}

brz_status brz_wrap_dents(Context *context, const DentMesh *mesh, Collider **collider) {
    const DentIndex *index = mesh->index;
    brz_vec3 *points = NEW_ARRAY(context, brz_vec3, index->node_count);
    if (!points) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t node = 0; node < index->node_count; node++) {
        const DentBlock *block = &index->blocks[node / DENT_LANES];
        uint32_t lane = node % DENT_LANES;
        points[node] = (brz_vec3){block->goal[0][lane], block->goal[1][lane], block->goal[2][lane]};
    }
    brz_status status = brz_collider_from_points(context, points, index->node_count, collider);
    brz_free(context, points);
    return status;
}

void brz_free_dent_mesh(Context *context, DentMesh *mesh) {
    brz_free_dent_index(context, mesh->index);
    brz_release_mesh(context, mesh->own);
    brz_release_mesh(context, mesh->rest);
    brz_release_mesh(context, mesh->source);
    *mesh = (DentMesh){0};
}
