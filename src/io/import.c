/* Runs Assimp, and turns its scene into a model. */
#include "io/import.h"

#include "base/def.h"
#include "io/file.h"

#include <brisance/io.h>

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

static const brz_import_def import_defaults = {.scale = 1};
static const DefField import_fields[] = {
    FIELD(brz_import_def, first_material, UINT, 0, 0xf0000000U),
    FIELD(brz_import_def, scale, FLOAT, TINY, HUGE_VALUE),
};
static const DefType import_type = DEF_TYPE(brz_import_def, import_defaults, import_fields);

void brz_import_def_init(brz_import_def *def, size_t size) {
    brz_def_fill(&import_type, def, size);
}

static brz_status explain_refusal(const Source *source) {
    const char *cause = aiGetErrorString();
    if (strstr(cause, "bad_alloc")) {
        return FAIL(source->context, BRZ_ERROR_MEMORY, "out of memory reading '%s'", source->path);
    }
    if (strstr(cause, "old format version")) {
        cause = "this FBX version is too old; export a newer FBX (2011 or later) or glTF";
    } else if (source->gltf && *source->missing) {
        return FAIL(source->context, BRZ_ERROR_FILE, "cannot read '%s': it needs '%s' beside it",
                    source->path, source->missing);
    }
    return *cause ? REFUSE(source, "%.*s", (int)strcspn(cause, "\r\n"), cause)
                  : REFUSE(source, "it is damaged");
}

/* Assimp's triangulation trusts the indices, so they are checked before it. */
static brz_status check_faces(const Import *import) {
    uint64_t triangles = 0;
    for (uint32_t m = 0; m < import->scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = import->scene->mMeshes[m];
        for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
            const struct aiFace *face = &mesh->mFaces[f];
            if (face->mNumIndices == 0) {
                return REFUSE(import->source, "face %u has no corners", f);
            }
            TRY(brz_check_file_corners(import->source, face->mNumIndices));
            triangles += face->mNumIndices > 2 ? face->mNumIndices - 2 : 0;
            for (uint32_t k = 0; k < face->mNumIndices; k++) {
                if (face->mIndices[k] >= mesh->mNumVertices) {
                    return FAIL(import->context, BRZ_ERROR_MESH,
                                "cannot read '%s': face %u has an index out of range (%u of %u)",
                                import->source->path, f, face->mIndices[k], mesh->mNumVertices);
                }
            }
        }
    }
    return brz_check_file_triangles(import->source, triangles);
}

static brz_status parse_scene(Import *import) {
    Source *source = import->source;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    import->scene = aiImportFileExWithProperties(source->name, 0, &source->files, settings);
    aiReleasePropertyStore(settings);
    if (source->ran_out) {
        return FAIL(import->context, BRZ_ERROR_MEMORY, "out of memory reading '%s'", source->path);
    }
    if (!import->scene || !import->scene->mRootNode) {
        return explain_refusal(source);
    }
    TRY(check_faces(import));
    unsigned steps = aiProcess_Triangulate;
    steps |= source->format == FORMAT_FBX ? aiProcess_GlobalScale : 0;
    import->scene = aiApplyPostProcessing(import->scene, steps);
    return import->scene ? BRZ_OK : explain_refusal(source);
}

static const char *node_name(const Import *import, const struct aiNode *node, char *stem) {
    const Source *source = import->source;
    if (source->gltf) {
        json_t *name = json_object_get(brz_gltf_node(source, node), "name");
        name = name ? name : json_object_get(brz_gltf_mesh(source, node), "name");
        return json_string_value(name);
    }
    const char *name = node->mName.data;
    if (*name && *name != '<' && strcmp(name, "defaultobject") != 0) {
        return name;
    }
    size_t length = (size_t)(brz_file_extension(source->name) - source->name);
    stem[length] = '\0';
    return memcpy(stem, source->name, length);
}

static int32_t scene_setting(const struct aiScene *scene, const char *key, int32_t fallback) {
    const struct aiMetadata *entries = scene->mMetaData;
    for (uint32_t i = 0; entries && i < entries->mNumProperties; i++) {
        if (strcmp(entries->mKeys[i].data, key) == 0 && entries->mValues[i].mType == AI_INT32) {
            return *(const int32_t *)entries->mValues[i].mData;
        }
    }
    return fallback;
}

/* An FBX file says which of its axes point right, up and to the front. Some versions of Assimp
 * turn the root to suit, and some do not. */
static void stand_upright(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float rows[3][3] = {{0}};
    unsigned seen = 0;
    for (int32_t i = 0; i < 3; i++) {
        uint32_t axis = (uint32_t)scene_setting(scene, keys[i][0], i) % 3;
        rows[i][axis] = scene_setting(scene, keys[i][1], 1) < 0 ? -1 : 1;
        seen |= 1U << axis;
    }
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    if (seen == 7 && root->a1 == 1 && root->b2 == 1 && root->c3 == 1) {
        memcpy(&root->a1, rows[0], sizeof rows[0]);
        memcpy(&root->b1, rows[1], sizeof rows[1]);
        memcpy(&root->c1, rows[2], sizeof rows[2]);
    }
}

/* The root that Assimp makes up is left out, unless it moves what is below it. */
static brz_status add_nodes(Arena *arena, Import *import, const struct aiNode *node,
                            uint32_t parent) {
    Affine local = import_matrix(import, &node->mTransformation);
    bool is_still = local.axes[0].x == 1 && local.axes[1].y == 1 && local.axes[2].z == 1;
    if (node != import->scene->mRootNode || node->mNumMeshes > 0 || !is_still ||
        brz_gltf_node(import->source, node)) {
        const char *name =
            node_name(import, node, SCRATCH(arena, char, sizeof import->source->name));
        TRY(brz_add_node(import->context, import->model, name, parent, &local, NULL));
        parent = import->model->nodes.count - 1;
        const ModelNode *added = &import->model->nodes.items[parent];
        if (!affine_is_finite(&added->transform)) {
            return FAIL(import->context, BRZ_ERROR_MESH,
                        "cannot read '%s': the transform of node '%s' holds NaN or infinity",
                        import->source->path, added->name);
        }
        SCRATCH_PUSH(arena, &import->origins, node);
        TRY(brz_import_properties(arena, import, parent));
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) {
        TRY(add_nodes(arena, import, node->mChildren[i], parent));
    }
    return BRZ_OK;
}

static brz_status convert_scene(Arena *arena, void *data) {
    Import *import = data;
    if (import->source->format == FORMAT_FBX) {
        stand_upright(import->scene);
    }
    TRY(add_nodes(arena, import, import->scene->mRootNode, BRZ_NODE_NONE));
    TRY(brz_import_looks(arena, import));
    TRY(brz_import_meshes(arena, import));
    TRY(brz_import_clips(arena, import));
    return brz_import_bonds(arena, import);
}

static brz_status import_file(Import *import, const char *path, uint32_t first_material) {
    Context *context = import->context;
    TRY(brz_open_source(context, path, import->source));
    TRY(parse_scene(import));
    import->model = brz_new_model(context, brz_file_name(path), first_material);
    return import->model ? brz_arena_run(&context->scratch, convert_scene, import)
                         : BRZ_ERROR_MEMORY;
}

brz_status brz_model_import(brz_world *world, const char *path, const brz_import_def *def,
                            brz_model *model) {
    if (!world) {
        return BRZ_ERROR_ARGUMENT;
    }
    Context *context = context_of(world);
    REQUIRE(context, path);
    REQUIRE(context, model);
    brz_import_def read;
    TRY(brz_def_read_optional(context, &import_type, def, &read));
    Source source;
    Import import = {.context = context, .source = &source, .scale = read.scale};
    brz_status status = import_file(&import, path, read.first_material);
    aiReleaseImport(import.scene);
    brz_close_source(&source);
    if (status != BRZ_OK) {
        brz_release_model(context, import.model);
        return status;
    }
    return brz_give_model(context, import.model, model);
}
