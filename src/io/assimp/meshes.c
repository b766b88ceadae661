#include "io/assimp/reader.h"

#include <string.h>

/* Assimp has v = 0 at the bottom of a texture. */
static const float *read_uvs(Arena *arena, const struct aiMesh *mesh, int set) {
    const struct aiVector3D *given = mesh->mTextureCoords[set];
    float *uvs = given ? SCRATCH(arena, float, 2 * (size_t)mesh->mNumVertices) : NULL;
    for (size_t v = 0; uvs && v < mesh->mNumVertices; v++) {
        uvs[2 * v] = given[v].x;
        uvs[2 * v + 1] = 1 - given[v].y;
    }
    return uvs;
}

static const float *read_tangents(Arena *arena, const struct aiMesh *mesh) {
    if (!mesh->mNormals || !mesh->mTangents || !mesh->mBitangents) {
        return NULL;
    }
    float *tangents = SCRATCH(arena, float, 4 * (size_t)mesh->mNumVertices);
    for (size_t v = 0; v < mesh->mNumVertices; v++) {
        Vec3 across = v3_cross(assimp_vector(mesh->mNormals[v]), assimp_vector(mesh->mTangents[v]));
        memcpy(tangents + 4 * v, &mesh->mTangents[v], 3 * sizeof(float));
        tangents[4 * v + 3] = v3_dot(across, assimp_vector(mesh->mBitangents[v])) < 0 ? -1 : 1;
    }
    return tangents;
}

static brz_status read_part(Arena *arena, AssimpReader *reader, uint32_t index, MeshPart *part) {
    const struct aiMesh *mesh = reader->scene->mMeshes[index];
    /* The normals of an STL file are those of its faces at best, and often wrong. */
    bool is_stl = reader->import->source->format == FORMAT_STL;
    *part = (MeshPart){.positions = (const float *)mesh->mVertices,
                       .normals = is_stl ? NULL : (const float *)mesh->mNormals,
                       .uvs = read_uvs(arena, mesh, 0),
                       .second_uvs = read_uvs(arena, mesh, 1),
                       .tangents = read_tangents(arena, mesh),
                       .colors = is_stl ? NULL : (const float *)mesh->mColors[0],
                       .vertex_count = mesh->mNumVertices,
                       .look = reader->looks[mesh->mMaterialIndex]};
    part->indices = brz_list_triangles(arena, mesh, &reader->polygons[index], &part->index_count);
    if (mesh->mTextureCoords[2] || mesh->mColors[1]) {
        TRY(WARN(reader->import,
                 "UV sets after the second, and colour sets after the first, are left out"));
    }
    if (mesh->mNumAnimMeshes > 0) {
        TRY(WARN(reader->import, "morph targets are left out"));
    }
    if (mesh->mNumBones == 0) {
        return BRZ_OK;
    }
    Influence *influences = SCRATCH_ZEROED(arena, Influence, mesh->mNumVertices);
    part->influences = influences;
    return brz_read_assimp_bones(reader, mesh, influences);
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

brz_status brz_read_assimp_meshes(Arena *arena, AssimpReader *reader) {
    ModelNode *nodes = reader->import->model->nodes.items;
    /* For each Assimp mesh, a node (+ 1) whose mesh starts with it and can be shared. */
    uint32_t *users = SCRATCH_ZEROED(arena, uint32_t, reader->scene->mNumMeshes + 1);
    for (uint32_t i = 0; i < reader->origins.count; i++) {
        const struct aiNode *origin = reader->origins.items[i];
        if (!origin || origin->mNumMeshes == 0) {
            continue;
        }
        uint32_t *user = &users[origin->mMeshes[0]];
        if (*user && have_same_meshes(origin, reader->origins.items[*user - 1])) {
            nodes[i].mesh = retain_mesh(nodes[*user - 1].mesh);
            continue;
        }
        ArenaMark mark = arena_mark(arena);
        MeshPart *parts = SCRATCH(arena, MeshPart, origin->mNumMeshes);
        for (uint32_t k = 0; k < origin->mNumMeshes; k++) {
            TRY(read_part(arena, reader, origin->mMeshes[k], &parts[k]));
        }
        TRY(brz_build_mesh(arena, reader->import, i, parts, origin->mNumMeshes));
        brz_arena_rewind(arena, mark);
        *user = nodes[i].mesh && !nodes[i].influences ? i + 1 : 0;
    }
    return BRZ_OK;
}
