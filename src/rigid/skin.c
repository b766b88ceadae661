/* A skinned Rigid: its own copy of the mesh, posed in place, with a hull for each bone. */
#include "rigid/internal.h"

#include "geometry/model/skin.h"

#include <string.h>

/* A skin that has not been posed for this long, s, beyond its usual interval, stands still. */
#define STALE_TIME 0.1

static const Model *model_of(const Rigid *rigid) {
    return rigid->settings->model;
}

static uint16_t main_joint(const Model *model, uint32_t node, uint32_t vertex) {
    const Influence *influences = model->nodes.items[node].influences;
    if (!influences) {
        while (node != BRZ_NODE_NONE && model->nodes.items[node].joint == BRZ_NODE_NONE) {
            node = model->nodes.items[node].parent;
        }
        return node == BRZ_NODE_NONE ? 0 : (uint16_t)model->nodes.items[node].joint;
    }
    int best = 0;
    for (int i = 1; i < 4; i++) {
        best = influences[vertex].weights[i] > influences[vertex].weights[best] ? i : best;
    }
    return influences[vertex].joints[best];
}

static void find_bones(const Model *model, uint16_t *bones) {
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        const ModelNode *part = &model->nodes.items[node];
        uint32_t count = part->mesh && part->use == BRZ_NODE_DRAWN ? part->mesh->vertex_count : 0;
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            *bones++ = main_joint(model, node, vertex);
        }
    }
}

/* Each bone's hull is spanned by its furthest vertices in these directions and their opposites. */
static const brz_vec3 directions[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1}, {1, 1, 1},
                                      {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}};
enum { EXTREMES = 2 * COUNT_OF(directions) };

typedef struct Extremes {
    brz_vec3 points[EXTREMES];
    double reach[EXTREMES];
    bool has_points;
} Extremes;

static void include_point(Extremes *extremes, brz_vec3 point) {
    for (int i = 0; i < EXTREMES; i++) {
        double reach = (i % 2 ? -1 : 1) * v3_dot(v3_widen(point), v3_widen(directions[i / 2]));
        if (!extremes->has_points || reach > extremes->reach[i]) {
            extremes->reach[i] = reach;
            extremes->points[i] = point;
        }
    }
    extremes->has_points = true;
}

static brz_status fit_bone_hulls(Arena *arena, void *data) {
    Rigid *rigid = data;
    const Mesh *mesh = rigid->visual.mesh;
    const uint16_t *bones = rigid->extras->skin->bones;
    uint32_t joint_count = model_of(rigid)->joints.count;
    Extremes *extremes = SCRATCH_ZEROED(arena, Extremes, joint_count);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        include_point(&extremes[bones[vertex]], mesh->positions[vertex]);
    }
    /* A triangle between two bones joins their hulls, so that no gap opens at a joint. */
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t first = mesh->indices[i - i % 3];
        if (bones[mesh->indices[i]] != bones[first]) {
            include_point(&extremes[bones[first]], mesh->positions[mesh->indices[i]]);
        }
    }
    Hull *hulls = SCRATCH(arena, Hull, joint_count);
    uint32_t count = 0;
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        if (extremes[joint].has_points) {
            hulls[count++] = brz_hull_of_points(arena, extremes[joint].points, EXTREMES);
        }
    }
    Collider *collider;
    TRY(brz_collider_from_hulls(arena->context, hulls, count, &collider));
    brz_release_collider(arena->context, rigid->collider);
    rigid->collider = collider;
    return BRZ_OK;
}

static brz_status fit_collider(Rigid *rigid) {
    if (adoption_of(rigid) || !brz_rigid_needs_hulls(rigid)) {
        return BRZ_OK;
    }
    return brz_arena_run(&stage_of(rigid)->context->scratch, fit_bone_hulls, rigid);
}

Skin *brz_allocate_skin(Context *context, const Model *model, uint32_t vertex_count) {
    uint32_t count = model->joints.count;
    size_t size = sizeof(Skin) + 3 * count * sizeof(Affine) + vertex_count * sizeof(uint16_t);
    Skin *skin = brz_allocate(context, 1, size);
    if (skin) {
        skin->joints = (Affine *)(skin + 1);
        skin->earlier = skin->joints + count;
        skin->next = skin->earlier + count;
        skin->bones = (uint16_t *)(skin->next + count);
        find_bones(model, skin->bones);
    }
    return skin;
}

brz_status brz_start_skin(Rigid *rigid) {
    Context *context = stage_of(rigid)->context;
    Mesh *own;
    TRY(brz_copy_mesh(context, rigid->visual.mesh, &own));
    brz_release_mesh(context, rigid->visual.mesh);
    rigid->visual.mesh = own;
    Skin *skin = brz_extras_of(rigid)
                     ? brz_allocate_skin(context, model_of(rigid), own->vertex_count)
                     : NULL;
    if (!skin) {
        return BRZ_ERROR_MEMORY;
    }
    rigid->extras->skin = skin;
    return fit_collider(rigid);
}

void brz_free_skin(Rigid *rigid) {
    if (rigid->extras) {
        brz_free(stage_of(rigid)->context, rigid->extras->skin);
        rigid->extras->skin = NULL;
    }
}

static brz_status take_next_pose(Rigid *rigid) {
    Stage *stage = stage_of(rigid);
    const Model *model = model_of(rigid);
    Skin *skin = rigid->extras->skin;
    size_t size = model->joints.count * sizeof(Affine);
    if (skin->poses == 0 || stage->time > skin->time) {
        memcpy(skin->earlier, skin->joints, size);
        skin->earlier_time = skin->time;
        skin->time = stage->time;
        skin->poses += skin->poses < 2;
    }
    memcpy(skin->joints, skin->next, size);

    Mesh *mesh = rigid->visual.mesh;
    brz_pose_vertices(model, skin->joints, mesh->positions, mesh->normals);
    brz_update_mesh_bounds(mesh);
    brz_free_solid(stage->context, mesh->solid);
    mesh->solid = NULL;
    brz_mark_visual_changed(stage_of(rigid), &rigid->visual, 0, mesh->vertex_count);
    TRY(fit_collider(rigid));
    return rigid->body && !adoption_of(rigid) ? brz_reshape_rigid(rigid) : BRZ_OK;
}

brz_status brz_pose_skin(Rigid *rigid, const float *matrices, uint32_t count, uint32_t clip,
                         double time) {
    Stage *stage = stage_of(rigid);
    const Model *model = model_of(rigid);
    if (!rigid->extras || !rigid->extras->skin || !is_whole(rigid)) {
        return FAIL(stage->context, BRZ_ERROR_STATE,
                    "the Rigid is not a skinned mesh that is initialized and whole");
    }
    Skin *skin = rigid->extras->skin;
    if (matrices) {
        TRY(brz_read_joint_matrices(stage->context, model, matrices, count, skin->next));
    } else {
        TRY(brz_check_index(stage->context, "clip", clip, model->clips.count));
        TRY(brz_sample_clip(stage->context, model, clip, time, skin->next));
    }
    return take_next_pose(rigid);
}

uint32_t brz_count_skin_joints(const Rigid *rigid) {
    return rigid->extras && rigid->extras->skin ? model_of(rigid)->joints.count : 0;
}

const void *brz_joints_of_skin(const Rigid *rigid, uint32_t *count) {
    const Skin *skin = rigid->extras ? rigid->extras->skin : NULL;
    *count = skin && skin->poses > 0 ? brz_count_skin_joints(rigid) : 0;
    return skin ? skin->joints : NULL;
}

brz_status brz_give_skin_joints(Rigid *rigid, const void *joints) {
    memcpy(rigid->extras->skin->next, joints, brz_count_skin_joints(rigid) * sizeof(Affine));
    return take_next_pose(rigid);
}

static uint32_t nearest_vertex(const Mesh *mesh, Vec3 point) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 offset = v3_sub(v3_widen(mesh->positions[i]), point);
        if (v3_dot(offset, offset) < least) {
            least = v3_dot(offset, offset);
            nearest = i;
        }
    }
    return nearest;
}

Velocity brz_velocity_of_skin(const Rigid *rigid, Vec3 point) {
    const Skin *skin = rigid->extras->skin;
    Velocity velocity = {{0, 0, 0}, {0, 0, 0}};
    double interval = skin->time - skin->earlier_time;
    if (skin->poses < 2 || stage_of(rigid)->time - skin->time > interval + STALE_TIME) {
        return velocity;
    }
    Vec3 scale = v3_widen(rigid->visual.scale);
    Vec3 inverse_scale = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
    Vec3 unscaled = v3_mul(point, inverse_scale);
    uint16_t bone = skin->bones[nearest_vertex(rigid->visual.mesh, unscaled)];
    Affine undo = brz_affine_inverse(&skin->joints[bone]);
    Affine back = affine_mul(&skin->earlier[bone], &undo);
    velocity.linear =
        v3_scale(v3_sub(point, v3_mul(affine_point(&back, unscaled), scale)), 1 / interval);
    for (int i = 0; i < 3; i++) {
        Vec3 before = v3_mul(v3_scale(back.axes[i], v3_at(inverse_scale, i)), scale);
        velocity.angular =
            v3_add_scaled(velocity.angular, v3_cross(before, v3_axis(i)), 0.5 / interval);
    }
    return velocity;
}
