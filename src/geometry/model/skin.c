#include "geometry/model/skin.h"

#include <string.h>

brz_status brz_add_joint(Context *context, Model *model, uint32_t node,
                         const Affine *inverse_bind) {
    if (model->joints.count > UINT16_MAX) {
        return FAIL(context, BRZ_ERROR_LIMIT, "a model may have at most 65,536 joints");
    }
    ModelNode *bone = &model->nodes.items[node];
    ModelJoint joint = {.node = node};
    joint.inverse_bind = inverse_bind ? *inverse_bind : brz_affine_inverse(&bone->transform);
    joint.rest = affine_mul(&bone->transform, &joint.inverse_bind);
    if (!ARRAY_PUSH(context, &model->joints, joint)) {
        return BRZ_ERROR_MEMORY;
    }
    if (bone->joint == BRZ_NODE_NONE) {
        bone->joint = model->joints.count - 1;
    }
    return BRZ_OK;
}

/* Copies an array, if there is one, to *next and moves that on. */
static void *append_keys(char **next, const void *keys, size_t size) {
    if (!keys) {
        return NULL;
    }
    *next += size;
    return memcpy(*next - size, keys, size);
}

brz_status brz_add_track(Context *context, Model *model, const brz_model_track_def *def) {
    const char *name = def->clip ? def->clip : "";
    uint32_t clip = 0;
    while (clip < model->clips.count && strcmp(model->clips.items[clip].name, name) != 0) {
        clip++;
    }
    if (!ARRAY_RESERVE(context, &model->tracks, 1) || !ARRAY_RESERVE(context, &model->clips, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    size_t count = def->key_count;
    size_t width = 1U + (def->positions ? 3 : 0) + (def->rotations ? 4 : 0) + (def->scales ? 3 : 0);
    char *next = brz_allocate(context, count, width * sizeof(float));
    if (!next) {
        return BRZ_ERROR_MEMORY;
    }
    if (clip == model->clips.count) {
        ModelClip made = {brz_copy_string(context, name), 0};
        if (!made.name) {
            brz_free(context, next);
            return BRZ_ERROR_MEMORY;
        }
        ARRAY_APPEND(&model->clips, made);
    }
    ModelClip *owner = &model->clips.items[clip];
    owner->duration = larger(owner->duration, def->times[count - 1]);
    ModelTrack track = {.clip = clip, .node = def->node, .key_count = def->key_count};
    track.times = append_keys(&next, def->times, count * sizeof(float));
    track.positions = append_keys(&next, def->positions, count * sizeof(brz_vec3));
    track.rotations = append_keys(&next, def->rotations, count * sizeof(brz_quat));
    track.scales = append_keys(&next, def->scales, count * sizeof(brz_vec3));
    ARRAY_APPEND(&model->tracks, track);
    return BRZ_OK;
}

void brz_normalize_influence(Influence *influence) {
    float *weights = influence->weights;
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; sum > 0 && i < 4; i++) {
        weights[i] /= sum;
    }
}

static Quat mix_rotations(Quat a, Quat b, double t) {
    Quat mixed = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t,
                  a.w + (b.w - a.w) * t};
    return quat_normalize(mixed);
}

/* Turns at a steady rate, the short way. Halving the arc keeps sines out of a piece's shape. */
static Quat turn_between(brz_quat from, brz_quat to, double t) {
    Quat a = quat_normalize((Quat){from.x, from.y, from.z, from.w});
    Quat b = quat_normalize((Quat){to.x, to.y, to.z, to.w});
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) {
        b = (Quat){-b.x, -b.y, -b.z, -b.w};
    }
    for (int i = 0; i < 5; i++) {
        Quat middle = mix_rotations(a, b, 0.5);
        t *= 2;
        if (t < 1) {
            b = middle;
        } else {
            a = middle;
            t -= 1;
        }
    }
    return mix_rotations(a, b, t);
}

typedef struct LocalTransform {
    Pose pose;
    Vec3 scale;
} LocalTransform;

static void sample_track(const ModelTrack *track, double time, LocalTransform *local) {
    uint32_t a = 0;
    uint32_t b = track->key_count - 1;
    while (b - a > 1) {
        uint32_t middle = a + (b - a) / 2;
        *(track->times[middle] <= time ? &a : &b) = middle;
    }
    double span = (double)track->times[b] - track->times[a];
    double t = span > 0 ? clamp((time - track->times[a]) / span, 0, 1) : time >= track->times[b];
    if (track->positions) {
        local->pose.position =
            v3_lerp(v3_widen(track->positions[a]), v3_widen(track->positions[b]), t);
    }
    if (track->rotations) {
        local->pose.rotation = turn_between(track->rotations[a], track->rotations[b], t);
    }
    if (track->scales) {
        local->scale = v3_lerp(v3_widen(track->scales[a]), v3_widen(track->scales[b]), t);
    }
}

typedef struct Sample {
    const Model *model;
    uint32_t clip;
    double time;
    Affine *joints;
} Sample;

static brz_status sample_job(Arena *arena, void *data) {
    const Sample *sample = data;
    const Model *model = sample->model;
    LocalTransform *locals = SCRATCH(arena, LocalTransform, model->nodes.count);
    Affine *transforms = SCRATCH(arena, Affine, model->nodes.count);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        locals[i] = (LocalTransform){model->nodes.items[i].pose, model->nodes.items[i].scale};
    }
    for (uint32_t i = 0; i < model->tracks.count; i++) {
        const ModelTrack *track = &model->tracks.items[i];
        if (track->clip == sample->clip) {
            sample_track(track, sample->time, &locals[track->node]);
        }
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        uint32_t parent = model->nodes.items[i].parent;
        Affine local = affine_from(locals[i].pose, locals[i].scale);
        transforms[i] = parent == BRZ_NODE_NONE ? local : affine_mul(&transforms[parent], &local);
    }
    for (uint32_t i = 0; i < model->joints.count; i++) {
        const ModelJoint *joint = &model->joints.items[i];
        sample->joints[i] = affine_mul(&transforms[joint->node], &joint->inverse_bind);
    }
    return BRZ_OK;
}

brz_status brz_sample_clip(Context *context, const Model *model, uint32_t clip, double time,
                           Affine *joints) {
    if (clip >= model->clips.count) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "clip is %u, and model '%s' has only %u", clip,
                    model->name, model->clips.count);
    }
    double duration = model->clips.items[clip].duration;
    if (duration > 0 && (time < 0 || time > duration)) {
        time -= floor(time / duration) * duration;
    }
    Sample sample = {model, clip, time, joints};
    return brz_arena_run(&context->scratch, sample_job, &sample);
}

brz_status brz_read_joint_matrices(Context *context, const Model *model, const float *matrices,
                                   uint32_t count, Affine *joints) {
    REQUIRE(context, matrices);
    if (count != model->joints.count) {
        return FAIL(context, BRZ_ERROR_ARGUMENT, "joint_count is %u, but model '%s' has %u joints",
                    count, model->name, model->joints.count);
    }
    for (uint32_t i = 0; i < 16 * count; i++) {
        if (!isfinite(matrices[i])) {
            return FAIL(context, BRZ_ERROR_ARGUMENT, "the matrix of joint %u holds NaN or infinity",
                        i / 16);
        }
    }
    for (size_t i = 0; i < count; i++) {
        joints[i] = brz_affine_read(matrices + 16 * i);
    }
    return BRZ_OK;
}

Affine brz_posed_node(const Model *model, uint32_t node, const Affine *joints) {
    const ModelNode *nodes = model->nodes.items;
    uint32_t above = joints ? node : BRZ_NODE_NONE;
    while (above != BRZ_NODE_NONE && nodes[above].joint == BRZ_NODE_NONE) {
        above = nodes[above].parent;
    }
    if (above == BRZ_NODE_NONE) {
        return nodes[node].transform;
    }
    Affine from_rest = brz_affine_inverse(&model->joints.items[nodes[above].joint].rest);
    Affine bound = affine_mul(&from_rest, &nodes[node].transform);
    return affine_mul(&joints[nodes[above].joint], &bound);
}

Affine brz_posed_vertex(const Model *model, uint32_t node, uint32_t vertex, const Affine *joints) {
    const Influence *influence = &model->nodes.items[node].influences[vertex];
    Affine blend = {0};
    bool moved = false;
    for (int k = 0; k < 4; k++) {
        double weight = influence->weights[k];
        if (weight > 0) {
            uint32_t index = influence->joints[k];
            const Affine *joint = joints ? &joints[index] : &model->joints.items[index].rest;
            for (int i = 0; i < 3; i++) {
                blend.axes[i] = v3_add_scaled(blend.axes[i], joint->axes[i], weight);
            }
            blend.origin = v3_add_scaled(blend.origin, joint->origin, weight);
            moved = true;
        }
    }
    return moved ? blend : brz_posed_node(model, node, joints);
}
