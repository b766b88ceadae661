/* Bones and animation clips. */
#include "io/import.h"

#include <stdio.h>
#include <string.h>

static uint32_t find_origin(const Import *import, const struct aiString *name) {
    for (uint32_t i = 0; i < import->origins.count; i++) {
        if (strcmp(import->origins.items[i]->mName.data, name->data) == 0) {
            return i;
        }
    }
    return BRZ_NODE_NONE;
}

static bool is_same_affine(const Affine *a, const Affine *b) {
    double difference = v3_distance(a->origin, b->origin);
    for (int i = 0; i < 3; i++) {
        difference += v3_distance(a->axes[i], b->axes[i]);
    }
    return difference == 0;
}

static brz_status find_joint(Import *import, const struct aiBone *bone, uint16_t *joint) {
    Model *model = import->model;
    uint32_t node = find_origin(import, &bone->mName);
    bool is_given = bone->mOffsetMatrix.d4 != 0; /* see trim_skin() */
    Affine inverse_bind =
        is_given ? import_matrix(import, &bone->mOffsetMatrix) : affine_identity();
    if (node == BRZ_NODE_NONE || !affine_is_finite(&inverse_bind)) {
        return FAIL(import->context, BRZ_ERROR_FORMAT,
                    "a bone of its skin is missing or damaged; export the skeleton too");
    }
    uint32_t i = 0;
    while (i < model->joints.count &&
           (model->joints.items[i].node != node ||
            !is_same_affine(&model->joints.items[i].inverse_bind, &inverse_bind))) {
        i++;
    }
    *joint = (uint16_t)i;
    return i < model->joints.count ? BRZ_OK
                                   : brz_add_joint(import->context, model, node, &inverse_bind);
}

/* Keeps the four strongest. */
static void add_weight(Influence *influence, uint16_t joint, float weight) {
    int weakest = 0;
    for (int k = 1; k < 4; k++) {
        weakest = influence->weights[k] < influence->weights[weakest] ? k : weakest;
    }
    if (isfinite(weight) && weight > influence->weights[weakest]) {
        influence->joints[weakest] = joint;
        influence->weights[weakest] = weight;
    }
}

brz_status brz_import_bones(Import *import, const struct aiMesh *mesh, Influence *influences) {
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        uint16_t joint;
        TRY(find_joint(import, bone, &joint));
        for (uint32_t w = 0; bone->mWeights && w < bone->mNumWeights; w++) {
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices) {
                add_weight(&influences[bone->mWeights[w].mVertexId], joint,
                           bone->mWeights[w].mWeight);
            }
        }
    }
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        brz_normalize_influence(&influences[v]);
    }
    return BRZ_OK;
}

typedef struct Channel {
    Import *import;
    const char *clip;
    uint32_t node;
    double tick; /* s */
} Channel;

static brz_model_track_def start_track(const Channel *channel, const float *times) {
    brz_model_track_def def = brz_model_track_def_default();
    def.clip = channel->clip;
    def.node = channel->node;
    def.times = times;
    return def;
}

/* Keys before the start, or out of order, are moved up. */
static void add_time(const Channel *channel, double ticks, float *times, uint32_t *count) {
    times[*count] = (float)clamp(ticks * channel->tick, *count > 0 ? times[*count - 1] : 0, 1e9);
    ++*count;
}

static brz_status add_track(const Channel *channel, const brz_model_track_def *def) {
    Import *import = channel->import;
    return def->key_count > 0 ? brz_add_track(import->context, import->model, def) : BRZ_OK;
}

static brz_status add_vectors(Arena *arena, const Channel *channel, const struct aiVectorKey *keys,
                              uint32_t count, bool are_positions) {
    float *times = SCRATCH(arena, float, count + 1);
    brz_vec3 *values = SCRATCH(arena, brz_vec3, count + 1);
    brz_model_track_def def = start_track(channel, times);
    *(are_positions ? &def.positions : &def.scales) = values;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 value = v3(keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z);
        if (v3_is_finite(value)) {
            values[def.key_count] =
                v3_narrow(v3_scale(value, are_positions ? channel->import->scale : 1));
            add_time(channel, keys[i].mTime, times, &def.key_count);
        }
    }
    return add_track(channel, &def);
}

static brz_status add_rotations(Arena *arena, const Channel *channel, const struct aiQuatKey *keys,
                                uint32_t count) {
    float *times = SCRATCH(arena, float, count + 1);
    brz_quat *values = SCRATCH(arena, brz_quat, count + 1);
    brz_model_track_def def = start_track(channel, times);
    def.rotations = values;
    for (uint32_t i = 0; i < count; i++) {
        struct aiQuaternion q = keys[i].mValue;
        float squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
        if (squared > 0 && isfinite(squared)) {
            values[def.key_count] = (brz_quat){q.x, q.y, q.z, q.w};
            add_time(channel, keys[i].mTime, times, &def.key_count);
        }
    }
    return add_track(channel, &def);
}

static bool has_clip(const Model *model, const char *name) {
    bool found = false;
    for (uint32_t i = 0; i < model->clips.count; i++) {
        found |= strcmp(model->clips.items[i].name, name) == 0;
    }
    return found;
}

brz_status brz_import_clips(Arena *arena, Import *import) {
    for (uint32_t a = 0; a < import->scene->mNumAnimations; a++) {
        const struct aiAnimation *animation = import->scene->mAnimations[a];
        char numbered[sizeof animation->mName.data + 16];
        (void)snprintf(numbered, sizeof numbered, "%s.%03u", animation->mName.data, a);
        Channel channel = {.import = import};
        channel.clip =
            has_clip(import->model, animation->mName.data) ? numbered : animation->mName.data;
        channel.tick = 1 / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25);
        for (uint32_t c = 0; c < animation->mNumChannels; c++) {
            const struct aiNodeAnim *keys = animation->mChannels[c];
            channel.node = find_origin(import, &keys->mNodeName);
            if (channel.node != BRZ_NODE_NONE) {
                TRY(add_vectors(arena, &channel, keys->mPositionKeys, keys->mNumPositionKeys,
                                true));
                TRY(add_rotations(arena, &channel, keys->mRotationKeys, keys->mNumRotationKeys));
                TRY(add_vectors(arena, &channel, keys->mScalingKeys, keys->mNumScalingKeys, false));
            }
        }
    }
    return BRZ_OK;
}
