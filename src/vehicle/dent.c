/* Moves the goals of a mesh's vertices. The loops over a block's lanes have no branches, so that
 * the compiler turns them into vector instructions. */
#include "vehicle/dent.h"

#include "geometry/affine.h"
#include "vehicle/dent_index.h"
#include "vehicle/subdivide.h"

#include <string.h>

/* Keeps a division by a length finite. */
#define SMALL_SQUARE 1e-20F

/* A dent and its mesh's frame, in floats. */
typedef struct Press {
    float axes[3][3], inverse[3][3]; /* by columns, to the chassis and back */
    float origin[3];
    float point[3], direction[3];
    float inward; /* 1 for toward the origin, else 0 */
    float inverse_radius, depth, maximum, crumple;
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

static Press make_press(const Dent *dent, Pose pose, Vec3 scale) {
    Affine to_chassis = affine_from(pose, scale);
    Affine to_mesh = brz_affine_inverse(&to_chassis);
    Press press = {.inward = v3_length(dent->direction) > 0 ? 0.0F : 1.0F,
                   .inverse_radius = (float)(1 / dent->radius),
                   .depth = (float)dent->depth,
                   .maximum = dent->maximum > 0 ? (float)dent->maximum : 1e15F,
                   .crumple = (float)dent->crumple};
    for (int i = 0; i < 3; i++) {
        press.origin[i] = (float)v3_at(pose.position, i);
        press.point[i] = (float)v3_at(dent->point, i);
        press.direction[i] = (float)v3_at(dent->direction, i);
        for (int k = 0; k < 3; k++) {
            press.axes[i][k] = (float)v3_at(to_chassis.axes[i], k);
            press.inverse[i][k] = (float)v3_at(to_mesh.axes[i], k);
        }
    }
    return press;
}

static inline float least(float a, float b) {
    return a < b ? a : b;
}

static inline brz_vec3 turn(const float axes[3][3], float x, float y, float z) {
    brz_vec3 turned = {axes[0][0] * x + axes[1][0] * y + axes[2][0] * z,
                       axes[0][1] * x + axes[1][1] * y + axes[2][1] * z,
                       axes[0][2] * x + axes[1][2] * y + axes[2][2] * z};
    return turned;
}

static inline float length_of(float x, float y, float z) {
    return sqrtf(x * x + y * y + z * z + SMALL_SQUARE);
}

/* A zigzag between 0 and 1, with a period of 1. */
static inline float zigzag(float phase) {
    float size = least(fabsf(phase), 1e6F);
    return fabsf(2 * (size - (float)(int32_t)size) - 1);
}

/* Creases a hand or two apart, fixed to the chassis: three zigzags that bend one another. */
static void crumple_depths(const Press *press, const DentBlock *block, float *restrict depths) {
    for (int i = 0; i < DENT_LANES; i++) {
        brz_vec3 p = turn(press->axes, block->rest[0][i], block->rest[1][i], block->rest[2][i]);
        p = (brz_vec3){p.x + press->origin[0], p.y + press->origin[1], p.z + press->origin[2]};
        float a = zigzag(1.7F * p.x + 0.9F * p.y - 0.6F * p.z + 40);
        float b = zigzag(-0.8F * p.x + 2.3F * p.y + 1.1F * p.z + 0.5F * a + 40);
        float c = zigzag(0.7F * p.x - 0.5F * p.y + 2.6F * p.z + 0.5F * b + 40);
        depths[i] *= 1 - press->crumple * (a + b + c) * (1.0F / 3);
    }
}

/* False if the dent reaches no lane. */
static bool press_block(const Press *restrict press, DentBlock *restrict block) {
    float at[3][DENT_LANES];
    float depths[DENT_LANES];
    int32_t reached = 0;
    for (int i = 0; i < DENT_LANES; i++) {
        brz_vec3 p = turn(press->axes, block->goal[0][i], block->goal[1][i], block->goal[2][i]);
        at[0][i] = p.x + press->origin[0];
        at[1][i] = p.y + press->origin[1];
        at[2][i] = p.z + press->origin[2];
        float distance = length_of(at[0][i] - press->point[0], at[1][i] - press->point[1],
                                   at[2][i] - press->point[2]);
        float left = 1 - distance * press->inverse_radius;
        left = 0.5F * (left + fabsf(left));
        depths[i] = press->depth * left * left * (3 - 2 * left);
        reached |= depths[i] > 0;
    }
    if (!reached) {
        return false;
    }
    if (press->crumple > 0) {
        crumple_depths(press, block, depths);
    }
    float goal[3][DENT_LANES];
    for (int i = 0; i < DENT_LANES; i++) {
        float out = length_of(at[0][i], at[1][i], at[2][i]);
        float pull = press->inward * least(depths[i], out) / out;
        brz_vec3 offset =
            turn(press->axes, block->goal[0][i] - block->rest[0][i],
                 block->goal[1][i] - block->rest[1][i], block->goal[2][i] - block->rest[2][i]);
        offset.x += press->direction[0] * depths[i] - at[0][i] * pull;
        offset.y += press->direction[1] * depths[i] - at[1][i] * pull;
        offset.z += press->direction[2] * depths[i] - at[2][i] * pull;
        float distance = length_of(offset.x, offset.y, offset.z);
        float kept = least(distance, press->maximum) / distance;
        brz_vec3 local = turn(press->inverse, offset.x * kept, offset.y * kept, offset.z * kept);
        goal[0][i] = block->rest[0][i] + local.x;
        goal[1][i] = block->rest[1][i] + local.y;
        goal[2][i] = block->rest[2][i] + local.z;
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < DENT_LANES; i++) {
            float before = block->goal[axis][i];
            float after = goal[axis][i];
            block->goal[axis][i] = depths[i] > 0 ? after : before;
        }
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
    float centre[3], inverse[3];
} Reach;

static bool reaches(const Reach *reach, const DentBox *box) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        float below = box->low[i] - reach->centre[i];
        float above = reach->centre[i] - box->high[i];
        float gap = below > above ? below : above;
        gap = (gap + fabsf(gap)) * 0.5F * reach->inverse[i];
        sum += gap * gap;
    }
    return sum < 1.001F;
}

brz_status brz_dent_mesh(Context *context, DentMesh *mesh, Pose pose, Vec3 scale, const Dent *dent,
                         double longest_edge) {
    Vec3 centre = pose_unapply(pose, dent->point);
    Box bounds = dent_mesh_shown(mesh)->bounds;
    Reach reach;
    DentBox whole;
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
    for (uint32_t b = 0; b < index->block_count; b++) {
        if (reaches(&reach, &index->boxes[b]) && press_block(&press, &index->blocks[b])) {
            brz_fit_dent_box(index, b);
            index->is_stale[b] = true;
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
        brz_fit_dent_box(index, b);
    }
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
