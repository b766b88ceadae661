/* Bones and animation clips. */
#include "io/assimp/reader.h"

#include <string.h>

static uint32_t find_origin(const AssimpReader *reader, const struct aiString *name) {
    for (uint32_t i = 0; i < reader->origins.count; i++) {
        const struct aiNode *origin = reader->origins.items[i];
        if (origin && strcmp(origin->mName.data, name->data) == 0) {
            return i;
        }
    }
    return BRZ_NODE_NONE;
}

brz_status brz_read_assimp_bones(AssimpReader *reader, const struct aiMesh *mesh,
                                 Influence *influences) {
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        Affine inverse_bind = assimp_matrix(reader->import, &bone->mOffsetMatrix);
        uint16_t joint;
        TRY(brz_import_joint(reader->import, find_origin(reader, &bone->mName), &inverse_bind,
                             &joint));
        for (uint32_t w = 0; bone->mWeights && w < bone->mNumWeights; w++) {
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices) {
                brz_add_weight(&influences[bone->mWeights[w].mVertexId], joint,
                               bone->mWeights[w].mWeight);
            }
        }
    }
    return BRZ_OK;
}

static const Key *vector_keys(Arena *arena, const struct aiVectorKey *given, uint32_t count,
                              double tick) {
    Key *keys = SCRATCH(arena, Key, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        struct aiVector3D v = given[i].mValue;
        keys[i] = (Key){given[i].mTime * tick, {v.x, v.y, v.z}};
    }
    return keys;
}

static const Key *rotation_keys(Arena *arena, const struct aiQuatKey *given, uint32_t count,
                                double tick) {
    Key *keys = SCRATCH(arena, Key, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        struct aiQuaternion q = given[i].mValue;
        keys[i] = (Key){given[i].mTime * tick, {q.x, q.y, q.z, q.w}};
    }
    return keys;
}

/* A tick lasts `tick` seconds. */
static brz_status read_channel(Arena *arena, AssimpReader *reader, const char *clip,
                               const struct aiNodeAnim *channel, double tick) {
    uint32_t node = find_origin(reader, &channel->mNodeName);
    const uint32_t counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                               channel->mNumScalingKeys};
    const Key *keys[] = {
        vector_keys(arena, channel->mPositionKeys, counts[TRACK_POSITIONS], tick),
        rotation_keys(arena, channel->mRotationKeys, counts[TRACK_ROTATIONS], tick),
        vector_keys(arena, channel->mScalingKeys, counts[TRACK_SCALES], tick)};
    for (TrackKind kind = 0; node != BRZ_NODE_NONE && kind <= TRACK_SCALES; kind++) {
        TRY(brz_import_track(arena, reader->import, clip, node, kind, keys[kind], counts[kind]));
    }
    return BRZ_OK;
}

brz_status brz_read_assimp_clips(Arena *arena, AssimpReader *reader) {
    for (uint32_t a = 0; a < reader->scene->mNumAnimations; a++) {
        const struct aiAnimation *animation = reader->scene->mAnimations[a];
        const char *clip = brz_name_clip(arena, reader->import->model, animation->mName.data, a);
        double tick = 1 / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25);
        for (uint32_t c = 0; c < animation->mNumChannels; c++) {
            ArenaMark mark = arena_mark(arena);
            TRY(read_channel(arena, reader, clip, animation->mChannels[c], tick));
            brz_arena_rewind(arena, mark);
        }
    }
    return BRZ_OK;
}
