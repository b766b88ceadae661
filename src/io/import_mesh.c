/* Makes one mesh of a node's Assimp meshes, joining only vertices that are equal to the bit.
 * Assimp's own joining has a tolerance, which ruins small models. */
#include "io/import.h"

#include "base/random.h"
#include "io/glb.h"

#include <string.h>

/* Has no padding, so that it can be hashed and compared as bytes. */
typedef struct Vertex {
    brz_vec3 position, normal;
    float uv[2];
    uint8_t color[4];
    uint32_t unused;
    Influence influence;
} Vertex;

typedef struct Builder {
    Import *import;
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(uint32_t) materials; /* twice the look, plus 1 for a cut face */
    uint32_t *slots;           /* vertex + 1 */
    size_t slot_mask;
    bool has_normals, has_uvs, has_colors, has_skin;
} Builder;

static uint32_t join_vertex(Builder *builder, const Vertex *vertex) {
    uint64_t words[sizeof(Vertex) / 8];
    memcpy(words, vertex, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = scramble(hash + words[i]);
    }
    size_t slot = hash & builder->slot_mask;
    for (; builder->slots[slot]; slot = (slot + 1) & builder->slot_mask) {
        const void *other = &builder->vertices.items[builder->slots[slot] - 1];
        if (memcmp(other, words, sizeof words) == 0) {
            return builder->slots[slot] - 1;
        }
    }
    ARRAY_APPEND(&builder->vertices, *vertex);
    builder->slots[slot] = builder->vertices.count;
    return builder->vertices.count - 1;
}

/* The normals of an STL file are those of its faces at best, and often wrong. */
static bool has_normals(const Import *import, const struct aiMesh *mesh) {
    return mesh->mNormals && import->source->format != FORMAT_STL;
}

static bool has_colors(const Import *import, const struct aiMesh *mesh) {
    return mesh->mColors[0] && import->source->format != FORMAT_STL;
}

static Vertex read_vertex(const Import *import, const struct aiMesh *mesh, uint32_t v) {
    struct aiVector3D p = mesh->mVertices[v];
    Vertex vertex = {.position = v3_narrow(v3_scale(v3(p.x, p.y, p.z), import->scale)),
                     .color = {255, 255, 255, 255}};
    if (has_normals(import, mesh)) {
        Vec3 normal = v3(mesh->mNormals[v].x, mesh->mNormals[v].y, mesh->mNormals[v].z);
        vertex.normal = v3_narrow(v3_is_finite(normal) ? normal : v3(0, 0, 0));
    }
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    if (uvs && isfinite(uvs[v].x) && isfinite(uvs[v].y)) {
        vertex.uv[0] = uvs[v].x;
        vertex.uv[1] = 1 - uvs[v].y;
    }
    if (has_colors(import, mesh)) {
        struct aiColor4D color = mesh->mColors[0][v];
        float channels[] = {color.r, color.g, color.b, color.a};
        for (int i = 0; i < 4; i++) {
            vertex.color[i] = (uint8_t)lround(255 * clamp(channels[i], 0, 1));
        }
    }
    return vertex;
}

/* Assimp leaves the alpha of a glTF's RGB colours unset. */
static bool lacks_alpha(const Import *import, json_t *primitive) {
    json_t *index = json_object_get(json_object_get(primitive, "attributes"), "COLOR_0");
    json_t *type = json_object_get(brz_gltf_item(import->source, "accessors", index), "type");
    return json_is_string(type) && strcmp(json_string_value(type), "VEC3") == 0;
}

/* `primitive` is null unless the file is glTF. */
static brz_status add_part(Arena *arena, Builder *builder, const struct aiMesh *mesh,
                           json_t *primitive) {
    Import *import = builder->import;
    bool is_cut = json_is_true(json_object_get(json_object_get(primitive, "extras"), GLB_CUT_KEY));
    bool is_opaque = lacks_alpha(import, primitive);
    Influence *influences = NULL;
    if (mesh->mNumBones > 0) {
        influences = SCRATCH_ZEROED(arena, Influence, mesh->mNumVertices);
        TRY(brz_import_bones(import, mesh, influences));
    }
    builder->has_normals |= has_normals(import, mesh);
    builder->has_uvs |= mesh->mTextureCoords[0] != NULL;
    builder->has_colors |= has_colors(import, mesh);
    builder->has_skin |= influences != NULL;
    uint32_t *joined = SCRATCH_ZEROED(arena, uint32_t, mesh->mNumVertices); /* vertex + 1 */
    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        if (face->mNumIndices != 3) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            uint32_t v = face->mIndices[k];
            if (!joined[v]) {
                Vertex vertex = read_vertex(import, mesh, v);
                vertex.color[3] = is_opaque ? 255 : vertex.color[3];
                vertex.influence = influences ? influences[v] : vertex.influence;
                joined[v] = join_vertex(builder, &vertex) + 1;
            }
            ARRAY_APPEND(&builder->indices, joined[v] - 1);
        }
        ARRAY_APPEND(&builder->materials, 2 * import->looks[mesh->mMaterialIndex] + is_cut);
    }
    return BRZ_OK;
}

/* The mesh may have split vertices at creases. Within a material its triangles are in our order. */
static brz_status copy_influences(const Builder *builder, ModelNode *node) {
    const Mesh *mesh = node->mesh;
    node->influences = NEW_ARRAY(builder->import->context, Influence, mesh->vertex_count);
    for (uint32_t r = 0; node->influences && r < mesh->range_count; r++) {
        const uint32_t *corner = mesh->indices + mesh->ranges[r].first_index;
        for (uint32_t i = 0; i < builder->indices.count; i++) {
            if (builder->materials.items[i / 3] == mesh->ranges[r].material) {
                node->influences[*corner++] =
                    builder->vertices.items[builder->indices.items[i]].influence;
            }
        }
    }
    return node->influences ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static brz_status finish_mesh(const Builder *builder, ModelNode *node) {
    Context *context = builder->import->context;
    const Vertex *vertices = builder->vertices.items;
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = &vertices->position;
    def.normals = builder->has_normals ? &vertices->normal : NULL;
    def.uvs = builder->has_uvs ? vertices->uv : NULL;
    def.colors = builder->has_colors ? vertices->color : NULL;
    def.position_stride = def.normal_stride = def.uv_stride = def.color_stride = sizeof(Vertex);
    def.vertex_count = builder->vertices.count;
    def.indices = builder->indices.items;
    def.index_count = builder->indices.count;
    def.materials = builder->materials.items;
    TRY(brz_mesh_from_def(context, &def, &node->mesh));
    TRY(builder->has_skin ? copy_influences(builder, node) : BRZ_OK);
    for (uint32_t r = 0; r < node->mesh->range_count; r++) {
        brz_mesh_range *range = &node->mesh->ranges[r];
        range->is_cut = range->material % 2;
        range->material = builder->import->model->first_material + range->material / 2;
    }
    return BRZ_OK;
}

static brz_status build_mesh(Arena *arena, Import *import, uint32_t index) {
    const struct aiNode *origin = import->origins.items[index];
    size_t vertex_count = 0;
    size_t face_count = 0;
    for (uint32_t i = 0; i < origin->mNumMeshes; i++) {
        vertex_count += import->scene->mMeshes[origin->mMeshes[i]]->mNumVertices;
        face_count += import->scene->mMeshes[origin->mMeshes[i]]->mNumFaces;
    }

    Builder builder = {.import = import, .slot_mask = 15};
    while (builder.slot_mask < 2 * vertex_count) {
        builder.slot_mask = 2 * builder.slot_mask + 1;
    }
    builder.slots = SCRATCH_ZEROED(arena, uint32_t, builder.slot_mask + 1);
    SCRATCH_RESERVE(arena, &builder.vertices, vertex_count + 1);
    SCRATCH_RESERVE(arena, &builder.indices, 3 * face_count + 1);
    SCRATCH_RESERVE(arena, &builder.materials, face_count + 1);
    json_t *primitives = json_object_get(brz_gltf_mesh(import->source, origin), "primitives");
    for (uint32_t i = 0; i < origin->mNumMeshes; i++) {
        const struct aiMesh *part = import->scene->mMeshes[origin->mMeshes[i]];
        json_t *primitive = json_array_get(primitives, i);
        /* Assimp drops such faces from a glTF file without a word. */
        if (part->mNumFaces < brz_gltf_triangle_count(import->source, primitive)) {
            return FAIL(import->context, BRZ_ERROR_MESH, "a face has an index out of range");
        }
        TRY(add_part(arena, &builder, part, primitive));
    }
    return builder.indices.count > 0 ? finish_mesh(&builder, &import->model->nodes.items[index])
                                     : BRZ_OK;
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

brz_status brz_import_meshes(Arena *arena, Import *import) {
    ModelNode *nodes = import->model->nodes.items;
    /* For each Assimp mesh, a node (+ 1) whose mesh starts with it and can be shared. */
    uint32_t *users = SCRATCH_ZEROED(arena, uint32_t, import->scene->mNumMeshes + 1);
    bool has_triangles = false;
    for (uint32_t i = 0; i < import->model->nodes.count; i++) {
        const struct aiNode *origin = import->origins.items[i];
        if (origin->mNumMeshes == 0) {
            continue;
        }
        uint32_t *user = &users[origin->mMeshes[0]];
        if (*user && have_same_meshes(origin, import->origins.items[*user - 1])) {
            nodes[i].mesh = retain_mesh(nodes[*user - 1].mesh);
            continue;
        }
        ArenaMark mark = arena_mark(arena);
        brz_status status = build_mesh(arena, import, i);
        if (status != BRZ_OK) {
            return FAIL(import->context, status, "cannot read '%s', node '%s': %s",
                        import->source->path, nodes[i].name, import->context->error.message);
        }
        brz_arena_rewind(arena, mark);
        has_triangles |= nodes[i].mesh != NULL;
        *user = nodes[i].mesh && !nodes[i].influences ? i + 1 : 0;
    }
    return has_triangles ? BRZ_OK
                         : FAIL(import->context, BRZ_ERROR_MESH,
                                "cannot read '%s': it has no triangles", import->source->path);
}
