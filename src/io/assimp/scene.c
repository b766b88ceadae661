/* Runs Assimp, and turns its scene into a model. */
#include "io/assimp/reader.h"
#include "io/file.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

static brz_status explain_refusal(const Source *source) {
    const char *cause = aiGetErrorString();
    if (strstr(cause, "bad_alloc")) {
        return source_out_of_memory(source);
    }
    if (strstr(cause, "old format version")) {
        cause = "this FBX version is too old; export a newer FBX (2011 or later) or glTF";
    }
    return *cause ? REFUSE(source, "%.*s", (int)strcspn(cause, "\r\n"), cause)
                  : REFUSE(source, "it is damaged");
}

/* Assimp's triangulation trusts the indices, so they are checked before it. */
static brz_status check_faces(const Source *source, const struct aiScene *scene) {
    uint64_t triangles = 0;
    for (uint32_t m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
            const struct aiFace *face = &mesh->mFaces[f];
            if (face->mNumIndices == 0) {
                return REFUSE(source, "face %u has no corners", f);
            }
            TRY(brz_check_file_corners(source, face->mNumIndices));
            triangles += face->mNumIndices > 2 ? face->mNumIndices - 2 : 0;
            for (uint32_t k = 0; k < face->mNumIndices; k++) {
                if (face->mIndices[k] >= mesh->mNumVertices) {
                    return FAIL(source->context, BRZ_ERROR_MESH,
                                "cannot read '%s': face %u has an index out of range (%u of %u)",
                                source->path, f, face->mIndices[k], mesh->mNumVertices);
                }
            }
        }
    }
    return brz_check_file_triangles(source, triangles);
}

static brz_status run_assimp(AssimpReader *reader, bool keeps_pivots) {
    Files *files = &reader->files;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, keeps_pivots);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    reader->scene = aiImportFileExWithProperties(files->name, 0, &files->io, settings);
    aiReleasePropertyStore(settings);
    if (files->ran_out) {
        return source_out_of_memory(files->source);
    }
    return reader->scene && reader->scene->mRootNode ? BRZ_OK : explain_refusal(files->source);
}

static brz_status parse_scene(Arena *arena, AssimpReader *reader) {
    const Source *source = reader->import->source;
    bool is_fbx = source->format == FORMAT_FBX;
    TRY(run_assimp(reader, true));
    if (is_fbx && brz_has_pivot_nodes(reader->scene->mRootNode)) {
        reader->with_pivots = reader->scene;
        TRY(run_assimp(reader, false));
        TRY(brz_fold_pivots(reader));
    }
    TRY(check_faces(source, reader->scene));
    reader->polygons = SCRATCH(arena, Polygons, reader->scene->mNumMeshes);
    for (uint32_t i = 0; i < reader->scene->mNumMeshes; i++) {
        reader->polygons[i] = brz_note_polygons(arena, reader->scene->mMeshes[i]);
    }
    reader->scene = aiApplyPostProcessing(reader->scene, aiProcess_Triangulate |
                                                             (is_fbx ? aiProcess_GlobalScale : 0));
    return reader->scene ? BRZ_OK : explain_refusal(source);
}

/* A node that the file does not name is named after the file. */
static const char *node_name(Arena *arena, const Files *files, const struct aiNode *node) {
    const char *name = node->mName.data;
    if (*name && *name != '<' && strcmp(name, "defaultobject") != 0 &&
        !brz_starts_with(name, "$ColladaAutoName$")) {
        return name;
    }
    size_t length = (size_t)(brz_file_extension(files->name) - files->name);
    return memcpy(SCRATCH_ZEROED(arena, char, length + 1), files->name, length);
}

/* The root that Assimp makes up is left out, unless it moves what is below it. */
static brz_status add_nodes(Arena *arena, AssimpReader *reader, const struct aiNode *node,
                            uint32_t parent) {
    Import *import = reader->import;
    Affine local = assimp_matrix(import, &node->mTransformation);
    bool is_still = local.axes[0].x == 1 && local.axes[1].y == 1 && local.axes[2].z == 1;
    if (node != reader->scene->mRootNode || node->mNumMeshes > 0 || !is_still) {
        TRY(brz_import_node(import, node_name(arena, &reader->files, node), parent, &local));
        parent = import->model->nodes.count - 1;
        SCRATCH_PUSH(arena, &reader->origins, node);
        TRY(brz_read_user_properties(arena, &import->model->nodes.items[parent], node->mMetaData));
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) {
        TRY(add_nodes(arena, reader, node->mChildren[i], parent));
    }
    return BRZ_OK;
}

static brz_status read_scene(Arena *arena, void *data) {
    AssimpReader *reader = data;
    Import *import = reader->import;
    bool is_fbx = import->source->format == FORMAT_FBX;
    TRY(parse_scene(arena, reader));
    if (is_fbx) {
        brz_stand_upright(reader->scene);
    }
    if (import->top != BRZ_NODE_NONE) {
        SCRATCH_PUSH(arena, &reader->origins, NULL);
    }
    TRY(add_nodes(arena, reader, reader->scene->mRootNode, import->top));
    TRY(is_fbx ? brz_finish_fbx_nodes(arena, reader) : BRZ_OK);
    if (import->source->format == FORMAT_OBJ && *reader->files.missing &&
        !reader->files.has_companion) {
        TRY(WARN(import, "'%s' was not found, so the materials are plain: put it beside the model",
                 reader->files.missing));
    }
    TRY(brz_read_assimp_looks(arena, reader));
    TRY(brz_read_assimp_meshes(arena, reader));
    return brz_read_assimp_clips(arena, reader);
}

brz_status brz_read_with_assimp(Import *import) {
    AssimpReader reader = {.import = import};
    TRY(brz_serve_source(import->source, &reader.files));
    brz_status status = brz_arena_run(&import->context->scratch, read_scene, &reader);
    aiReleaseImport(reader.scene);
    aiReleaseImport(reader.with_pivots);
    return status;
}
