/* Primitives, with their skins and the default weights of their morph targets. */
#include "io/gltf/reader.h"
#include "io/gltf/writer.h"

#include <stdio.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };
/* Each holds four joints of a vertex. */
enum { MOST_JOINT_SETS = 8 };

typedef struct Primitive {
    Arena *arena;
    GltfReader *reader;
    size_t mesh, index;
    json_t *stored;
    json_t *packed_ids;    /* the attributes that Draco has, or null */
    uint32_t vertex_count; /* 0 until the positions are read */
} Primitive;

/* The model's joints for those of a skin. */
typedef struct Skin {
    uint16_t *joints;
    size_t count;
} Skin;

static int accessor_of(const Primitive *primitive, int target, const char *name) {
    return brz_gltf_attribute(primitive->reader->document, primitive->mesh, primitive->index,
                              target, name);
}

bool brz_is_gltf_surface(const GltfReader *reader, size_t mesh, size_t primitive) {
    int mode = brz_gltf_primitive(reader->document, mesh, primitive).mode;
    return (mode < 0 || mode >= TRIANGLES) &&
           brz_gltf_attribute(reader->document, mesh, primitive, -1, "POSITION") >= 0;
}

/* floats->values is null if the primitive has no such attribute. */
static brz_status read_attribute(Primitive *primitive, FloatsRequest request, int target,
                                 Floats *floats) {
    *floats = (Floats){0};
    request.accessor = accessor_of(primitive, target, request.what);
    request.packed_id = target < 0 ? gltf_whole(primitive->packed_ids, request.what, -1) : -1;
    if (request.accessor < 0) {
        return BRZ_OK;
    }
    TRY(brz_read_floats(primitive->arena, primitive->reader, request, floats));
    if (primitive->vertex_count > 0 && floats->count != primitive->vertex_count) {
        return REFUSE(primitive->reader->source, "a mesh has %u of %s for %u vertices",
                      floats->count, request.what, primitive->vertex_count);
    }
    primitive->vertex_count = floats->count;
    return BRZ_OK;
}

static brz_status read_plain(Primitive *primitive, const char *name, int width, Floats *floats) {
    return read_attribute(primitive, plain_floats(name, -1, width), -1, floats);
}

/* A model can do without these, so damage to them is only a warning. */
static brz_status read_optional(Primitive *primitive, const char *name, int width, Floats *floats) {
    brz_status status = read_plain(primitive, name, width, floats);
    if (status != BRZ_ERROR_FORMAT) {
        return status;
    }
    *floats = (Floats){0};
    return WARN(primitive->reader->import, "the %s of mesh %zu is damaged, and is left out", name,
                primitive->mesh);
}

/* Adds each target's displacements, times its weight. */
static brz_status morph(Primitive *primitive, GltfNumbers weights, const char *name, Floats base) {
    size_t targets =
        brz_gltf_primitive(primitive->reader->document, primitive->mesh, primitive->index)
            .target_count;
    for (size_t t = 0; base.values && t < targets && t < weights.count; t++) {
        Floats moves = {0};
        if (weights.items[t] != 0) {
            TRY(read_attribute(primitive, plain_floats(name, -1, 3), (int)t, &moves));
        }
        for (size_t i = 0; i < 3 * (size_t)moves.count; i++) {
            base.values[i / 3 * (size_t)base.width + i % 3] +=
                (float)weights.items[t] * moves.values[i];
        }
    }
    return targets > 0
               ? WARN(primitive->reader->import,
                      "morph targets are left out: each mesh has the shape of its default weights")
               : BRZ_OK;
}

static brz_status read_colors(Primitive *primitive, MeshPart *part) {
    Floats colors;
    TRY(read_attribute(primitive, (FloatsRequest){"COLOR_0", -1, -1, 3, 4, true}, -1, &colors));
    part->colors = colors.values;
    if (colors.width == 3) {
        float *opaque = SCRATCH(primitive->arena, float, 4 * (size_t)colors.count);
        for (size_t i = 0; i < 4 * (size_t)colors.count; i++) {
            opaque[i] = i % 4 < 3 ? colors.values[i / 4 * 3 + i % 4] : 1;
        }
        part->colors = opaque;
    }
    return BRZ_OK;
}

typedef struct Pull {
    float joint, weight;
} Pull;

/* Weights are taken in the order of the skin's joints, which decides how their sum is rounded. */
static void add_pulls(Pull *pulls, size_t count, Skin skin, Influence *influence) {
    for (size_t i = 1; i < count; i++) {
        for (size_t k = i; k > 0 && pulls[k].joint < pulls[k - 1].joint; k--) {
            Pull later = pulls[k - 1];
            pulls[k - 1] = pulls[k];
            pulls[k] = later;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (pulls[i].joint >= 0 && pulls[i].joint < (float)skin.count) {
            brz_add_weight(influence, skin.joints[(size_t)pulls[i].joint], pulls[i].weight);
        }
    }
}

static brz_status read_influences(Primitive *primitive, Skin skin, MeshPart *part) {
    Floats weights[MOST_JOINT_SETS];
    Floats joints[MOST_JOINT_SETS];
    size_t sets = 0;
    for (; sets < MOST_JOINT_SETS; sets++) {
        char name[16];
        (void)snprintf(name, sizeof name, "WEIGHTS_%zu", sets);
        TRY(read_attribute(primitive, (FloatsRequest){name, -1, -1, 4, 4, true}, -1,
                           &weights[sets]));
        if (!weights[sets].values) {
            break;
        }
        (void)snprintf(name, sizeof name, "JOINTS_%zu", sets);
        TRY(read_plain(primitive, name, 4, &joints[sets]));
        if (!joints[sets].values) {
            return REFUSE(primitive->reader->source, "a mesh has WEIGHTS with no JOINTS");
        }
    }
    Influence *influences = SCRATCH_ZEROED(primitive->arena, Influence, primitive->vertex_count);
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        Pull pulls[4 * MOST_JOINT_SETS];
        for (size_t i = 0; i < 4 * sets; i++) {
            pulls[i] =
                (Pull){joints[i / 4].values[4 * v + i % 4], weights[i / 4].values[4 * v + i % 4]};
        }
        add_pulls(pulls, 4 * sets, skin, &influences[v]);
    }
    part->influences = influences;
    return BRZ_OK;
}

static size_t count_triangles(int mode, size_t corners) {
    return corners < 3 ? 0 : mode == TRIANGLES ? corners / 3 : corners - 2;
}

/* Which of a primitive's corners is corner `k` of triangle `t`. */
static uint32_t corner_of(int mode, uint32_t t, uint32_t k) {
    if (mode == TRIANGLE_STRIP) {
        return t + (t % 2 == 1 && k < 2 ? 1 - k : k);
    }
    return mode == TRIANGLES ? 3 * t + k : k == 0 ? 0 : t + k;
}

static brz_status read_triangles(Primitive *primitive, int mode, MeshPart *part) {
    GltfReader *reader = primitive->reader;
    int accessor = accessor_of(primitive, -1, INDICES_ATTRIBUTE);
    uint32_t *corners = NULL;
    uint32_t count = primitive->vertex_count;
    if (accessor >= 0 || reader->draco) {
        TRY(brz_read_indices(primitive->arena, reader, accessor, &corners, &count));
    }
    if (mode < TRIANGLES || mode > TRIANGLE_FAN || count < 3) {
        return REFUSE(reader->source,
                      "a mesh has an unknown mode, or too few vertices for its mode");
    }
    mode = reader->draco ? TRIANGLES : mode;
    TRY(brz_check_file_triangles(reader->source, count_triangles(mode, count)));
    part->index_count = 3 * (uint32_t)count_triangles(mode, count);
    uint32_t *indices = SCRATCH(primitive->arena, uint32_t, part->index_count);
    for (uint32_t i = 0; i < part->index_count; i++) {
        uint32_t corner = corner_of(mode, i / 3, i % 3);
        indices[i] = corners ? corners[corner] : corner;
        if (indices[i] >= primitive->vertex_count) {
            return FAIL(reader->import->context, BRZ_ERROR_MESH,
                        "cannot read '%s': a face of mesh %zu has an index out of range (%u of %u)",
                        reader->source->path, primitive->mesh, indices[i], primitive->vertex_count);
        }
    }
    part->indices = indices;
    return BRZ_OK;
}

static brz_status warn_of_other_attributes(const Primitive *primitive, char uv_names[2][24]) {
    static const char *const known[] = {"POSITION",         "NORMAL",         "TANGENT",
                                        "COLOR_0",          "JOINTS_",        "WEIGHTS_",
                                        GLB_USER_ATTRIBUTE, INDICES_ATTRIBUTE};
    const char *name;
    json_t *accessor;
    json_object_foreach(json_object_get(primitive->stored, "attributes"), name, accessor) {
        bool is_read = strcmp(name, uv_names[0]) == 0 || strcmp(name, uv_names[1]) == 0;
        for (size_t i = 0; i < COUNT_OF(known); i++) {
            is_read |= brz_starts_with(name, known[i]);
        }
        if (!is_read && json_integer_value(accessor) >= 0) {
            TRY(WARN(primitive->reader->import, "the vertex attribute %s is left out", name));
        }
    }
    return BRZ_OK;
}

/* A packed primitive may also have its data as it is, for readers that cannot unpack it. */
static const json_t *find_draco(const Primitive *primitive) {
    json_t *positions =
        gltf_item(primitive->reader, "accessors", accessor_of(primitive, -1, "POSITION"));
    json_t *indices =
        gltf_item(primitive->reader, "accessors", accessor_of(primitive, -1, INDICES_ATTRIBUTE));
    return gltf_whole(positions, "bufferView", -1) >= 0 &&
                   gltf_whole(indices, "bufferView", -1) >= 0
               ? NULL
               : gltf_extension(primitive->stored, "KHR_draco_mesh_compression");
}

static brz_status read_part(Primitive *primitive, GltfNumbers weights, Skin skin, MeshPart *part) {
    GltfPrimitive own =
        brz_gltf_primitive(primitive->reader->document, primitive->mesh, primitive->index);
    const GltfLook *look = gltf_look(primitive->reader, own.material);
    const json_t *packed = find_draco(primitive);
    TRY(brz_unpack_draco(primitive->reader, packed));
    primitive->packed_ids = json_object_get(packed, "attributes");
    char uv_names[2][24];
    for (int i = 0; i < 2; i++) {
        (void)snprintf(uv_names[i], sizeof uv_names[i], "TEXCOORD_%d", look->uv_sets[i]);
    }
    Floats positions, normals, tangents, uvs, second_uvs, user_floats;
    TRY(read_plain(primitive, "POSITION", 3, &positions));
    TRY(read_plain(primitive, "NORMAL", 3, &normals));
    TRY(read_plain(primitive, uv_names[0], 2, &uvs));
    TRY(read_optional(primitive, uv_names[1], 2, &second_uvs));
    TRY(read_optional(primitive, "TANGENT", 4, &tangents));
    TRY(read_optional(primitive, GLB_USER_ATTRIBUTE, 4, &user_floats));
    TRY(morph(primitive, weights, "POSITION", positions));
    TRY(morph(primitive, weights, "NORMAL", normals));
    TRY(morph(primitive, weights, "TANGENT", tangents));
    *part = (MeshPart){.positions = positions.values,
                       .normals = normals.values,
                       .uvs = uvs.values,
                       .second_uvs = second_uvs.values,
                       .tangents = tangents.values,
                       .user_floats = user_floats.values,
                       .vertex_count = positions.count,
                       .look = look->look,
                       .is_cut = json_is_true(json_object_get(
                           json_object_get(primitive->stored, "extras"), GLB_CUT_KEY))};
    TRY(read_colors(primitive, part));
    TRY(skin.joints ? read_influences(primitive, skin, part) : BRZ_OK);
    TRY(read_triangles(primitive, own.mode, part));
    if (json_object_size(json_object_get(primitive->stored, "extras")) > (size_t)part->is_cut) {
        TRY(WARN(primitive->reader->import, "the properties of primitives are left out"));
    }
    return warn_of_other_attributes(primitive, uv_names);
}

static brz_status read_skin(Arena *arena, GltfReader *reader, size_t index, Skin *skin) {
    GltfSkin own = brz_gltf_skin(reader->document, index);
    Floats matrices = {0};
    if (own.inverse_bind_matrices >= 0) {
        TRY(brz_read_floats(arena, reader, plain_floats("skin", own.inverse_bind_matrices, 16),
                            &matrices));
    }
    if (own.joints.count == 0 || (matrices.values && matrices.count < own.joints.count)) {
        return REFUSE(reader->source, "skin %zu has no joints, or too few matrices for them",
                      index);
    }
    *skin = (Skin){SCRATCH(arena, uint16_t, own.joints.count), own.joints.count};
    for (size_t i = 0; i < own.joints.count; i++) {
        size_t node = (size_t)own.joints.items[i];
        Affine inverse_bind =
            matrices.values ? brz_affine_read(matrices.values + 16 * i) : affine_identity();
        inverse_bind.origin = v3_scale(inverse_bind.origin, reader->import->scale);
        TRY(brz_import_joint(reader->import,
                             node < reader->counts.nodes ? reader->nodes[node] : BRZ_NODE_NONE,
                             &inverse_bind, &skin->joints[i]));
    }
    return BRZ_OK;
}

static brz_status read_mesh(Arena *arena, GltfReader *reader, uint32_t target,
                            const GltfNode *node) {
    size_t index = (size_t)node->mesh;
    GltfMesh mesh = brz_gltf_mesh(reader->document, index);
    json_t *stored = json_object_get(gltf_item(reader, "meshes", node->mesh), "primitives");
    MeshPart *parts = SCRATCH(arena, MeshPart, mesh.primitive_count + 1);
    size_t count = 0;
    Skin skin = {0};
    TRY(node->skin >= 0 ? read_skin(arena, reader, (size_t)node->skin, &skin) : BRZ_OK);
    for (size_t p = 0; p < mesh.primitive_count; p++) {
        Primitive primitive = {arena, reader, index, p, .stored = json_array_get(stored, p)};
        TRY(brz_is_gltf_surface(reader, index, p)
                ? read_part(&primitive, node->weights.count > 0 ? node->weights : mesh.weights,
                            skin, &parts[count++])
                : WARN(reader->import, "points and lines are left out"));
    }
    return brz_build_mesh(arena, reader->import, target, parts, count);
}

/* Before any of them is read. */
static brz_status check_triangle_count(const GltfReader *reader) {
    uint64_t triangles = 0;
    for (size_t m = 0; m < reader->counts.meshes; m++) {
        for (size_t p = 0; p < brz_gltf_mesh(reader->document, m).primitive_count; p++) {
            int accessor = brz_gltf_attribute(reader->document, m, p, -1, INDICES_ATTRIBUTE);
            accessor = accessor >= 0 ? accessor
                                     : brz_gltf_attribute(reader->document, m, p, -1, "POSITION");
            if (brz_is_gltf_surface(reader, m, p) && (size_t)accessor < reader->counts.accessors) {
                triangles +=
                    count_triangles(brz_gltf_primitive(reader->document, m, p).mode,
                                    brz_gltf_accessor(reader->document, (size_t)accessor).count);
            }
        }
    }
    return triangles > 0 ? brz_check_file_triangles(reader->source, triangles) : BRZ_OK;
}

brz_status brz_read_gltf_meshes(Arena *arena, GltfReader *reader) {
    TRY(check_triangle_count(reader));
    ModelNode *nodes = reader->import->model->nodes.items;
    /* For each of the file's meshes, a node (+ 1) that has it as it is. */
    uint32_t *users = SCRATCH_ZEROED(arena, uint32_t, reader->counts.meshes + 1);
    for (uint32_t i = 0; i < reader->origins.count; i++) {
        GltfOrigin origin = reader->origins.items[i];
        if (origin.mesh < 0) {
            continue;
        }
        GltfNode node = brz_gltf_node(reader->document, (size_t)origin.node);
        bool is_plain = node.skin < 0 && node.weights.count == 0;
        if (is_plain && users[origin.mesh]) {
            nodes[i].mesh = retain_mesh(nodes[users[origin.mesh] - 1].mesh);
            continue;
        }
        ArenaMark mark = arena_mark(arena);
        TRY(read_mesh(arena, reader, i, &node));
        brz_arena_rewind(arena, mark);
        users[origin.mesh] = is_plain && nodes[i].mesh ? i + 1 : users[origin.mesh];
    }
    return BRZ_OK;
}
