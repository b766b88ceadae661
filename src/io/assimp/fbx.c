/* An FBX node's transform is a chain of pivots, offsets and rotations. Assimp gets it right when it
 * makes a node of each link, and wrong when it multiplies them itself, but only then do its clips
 * and bones refer to the artist's nodes. So it reads such a file both ways. */
#include "io/assimp/reader.h"

#include <assimp/cimport.h>
#include <string.h>

#define LINK_MARK "_$AssimpFbx$_"

/* How a child takes its parent's scale: FBX's InheritType. */
enum { SCALE_AFTER_OWN_ROTATION, SCALE_AS_MATRIX, SCALE_NOT_INHERITED };

bool brz_has_pivot_nodes(const struct aiNode *node) {
    bool found = strstr(node->mName.data, LINK_MARK);
    for (uint32_t i = 0; !found && i < node->mNumChildren; i++) {
        found = brz_has_pivot_nodes(node->mChildren[i]);
    }
    return found;
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node) {
    for (uint32_t a = 0; a < scene->mNumAnimations; a++) {
        for (uint32_t c = 0; c < scene->mAnimations[a]->mNumChannels; c++) {
            if (strcmp(scene->mAnimations[a]->mChannels[c]->mNodeName.data, node->mName.data) ==
                0) {
                return true;
            }
        }
    }
    return false;
}

/* Assimp's clips allow for these links, and for no others. */
static bool is_plain_link(const char *kind) {
    return strcmp(kind, "Translation") == 0 || strcmp(kind, "PreRotation") == 0 ||
           strcmp(kind, "Rotation") == 0 || strcmp(kind, "Scaling") == 0;
}

typedef struct Chain {
    struct aiMatrix4x4 product;
    bool has_pivots;
} Chain;

static brz_status fold_children(AssimpReader *reader, const struct aiNode *linked,
                                struct aiNode *plain);

/* Follows the links below `linked` to the artist's nodes, which are the next of `parent`'s. */
static brz_status fold_links(AssimpReader *reader, const struct aiNode *linked, Chain above,
                             struct aiNode *parent, uint32_t *next) {
    for (uint32_t i = 0; i < linked->mNumChildren; i++) {
        const struct aiNode *child = linked->mChildren[i];
        const char *mark = strstr(child->mName.data, LINK_MARK);
        Chain chain = above;
        aiMultiplyMatrix4(&chain.product, &child->mTransformation);
        if (mark) {
            chain.has_pivots |= !is_plain_link(mark + strlen(LINK_MARK));
            TRY(fold_links(reader, child, chain, parent, next));
        } else if (*next < parent->mNumChildren) {
            struct aiNode *node = parent->mChildren[(*next)++];
            node->mTransformation = chain.product;
            if (chain.has_pivots && is_animated(reader->scene, node)) {
                TRY(WARN(reader->import,
                         "node '%s' has pivots that its clips leave out: freeze its transform, or "
                         "export glTF",
                         node->mName.data));
            }
            TRY(fold_children(reader, child, node));
        }
    }
    return BRZ_OK;
}

static brz_status fold_children(AssimpReader *reader, const struct aiNode *linked,
                                struct aiNode *plain) {
    Chain chain = {.has_pivots = false};
    uint32_t next = 0;
    aiIdentityMatrix4(&chain.product);
    return fold_links(reader, linked, chain, plain, &next);
}

brz_status brz_fold_pivots(AssimpReader *reader) {
    return fold_children(reader, reader->with_pivots->mRootNode, reader->scene->mRootNode);
}

static int32_t read_setting(const struct aiMetadata *entries, const char *key, int32_t fallback) {
    const int32_t *value = brz_find_metadata(entries, key, AI_INT32);
    return value ? *value : fallback;
}

/* An FBX file says which of its axes point right, up and to the front. Some versions of Assimp
 * turn the root to suit, and some do not. */
void brz_stand_upright(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float rows[3][3] = {{0}};
    unsigned seen = 0;
    for (int32_t i = 0; i < 3; i++) {
        uint32_t axis = (uint32_t)read_setting(scene->mMetaData, keys[i][0], i) % 3;
        rows[i][axis] = read_setting(scene->mMetaData, keys[i][1], 1) < 0 ? -1 : 1;
        seen |= 1U << axis;
    }
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    if (seen == 7 && root->a1 == 1 && root->b2 == 1 && root->c3 == 1) {
        memcpy(&root->a1, rows[0], sizeof rows[0]);
        memcpy(&root->b1, rows[1], sizeof rows[1]);
        memcpy(&root->c1, rows[2], sizeof rows[2]);
    }
}

static bool ends_with(const char *start, const char *end, const char *ending, size_t size) {
    return (size_t)(end - start) >= size && memcmp(end - size, ending, size) == 0;
}

/* Assimp drops a node's type, which the file has right after its name. `type` points at one. */
static bool is_type_of(const Source *source, const char *type, const char *name) {
    static const char binary[] = "\0\1ModelS\x08\0\0";
    const char *start = source->bytes.data;
    if (source->is_text) {
        while (type > start && strchr("\", ", type[-1])) {
            type--;
        }
        size_t length = strlen(name);
        return ends_with(start, type, name, length) && ends_with(start, type - length, "::", 2);
    }
    return ends_with(start, type, binary, sizeof binary) &&
           ends_with(start, type - sizeof binary, name, strlen(name)) &&
           ends_with(start, type - sizeof binary - strlen(name), "", 1);
}

/* The first child of an LOD group is the model, and the rest are lower details. */
static void mark_lod_groups(Arena *arena, const AssimpReader *reader) {
    const Source *source = reader->import->source;
    Model *model = reader->import->model;
    bool *is_group = SCRATCH_ZEROED(arena, bool, model->nodes.count);
    const char *end = source->bytes.data + source->bytes.size;
    for (const char *at = source->bytes.data; (at = memchr(at, 'L', (size_t)(end - at))); at++) {
        for (uint32_t i = 0; strncmp(at, "LodGroup", 8) == 0 && i < model->nodes.count; i++) {
            is_group[i] |= is_type_of(source, at, model->nodes.items[i].name);
        }
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        ModelNode *node = &model->nodes.items[i];
        if (node->parent != BRZ_NODE_NONE && node->use == BRZ_NODE_DRAWN &&
            ((is_group[node->parent] && i > node->parent + 1) ||
             model->nodes.items[node->parent].use == BRZ_NODE_LOD)) {
            node->use = BRZ_NODE_LOD;
        }
    }
}

/* Assimp always multiplies the matrices, which is only one of FBX's three rules. */
static bool inherits_wrongly(const ModelNode *node, const ModelNode *parent, int32_t rule) {
    Vec3 scale = parent->scale;
    double uneven = fabs(scale.x - scale.y) + fabs(scale.x - scale.z);
    if (rule == SCALE_NOT_INHERITED) {
        return v3_distance(scale, v3(1, 1, 1)) > 1e-3;
    }
    return rule == SCALE_AFTER_OWN_ROTATION && uneven > 1e-3 * fabs(scale.x) &&
           fabs(node->pose.rotation.w) < 0.9999;
}

brz_status brz_finish_fbx_nodes(Arena *arena, AssimpReader *reader) {
    const ModelNode *nodes = reader->import->model->nodes.items;
    mark_lod_groups(arena, reader);
    for (uint32_t i = 0; i < reader->origins.count; i++) {
        const struct aiNode *origin = reader->origins.items[i];
        if (origin && nodes[i].parent != BRZ_NODE_NONE &&
            inherits_wrongly(&nodes[i], &nodes[nodes[i].parent],
                             read_setting(origin->mMetaData, "InheritType", SCALE_AS_MATRIX))) {
            TRY(WARN(reader->import,
                     "node '%s' takes its parent's scale by a rule that is not read, and may be "
                     "misshapen: freeze the parent's scale, or export glTF",
                     nodes[i].name));
        }
    }
    return BRZ_OK;
}
