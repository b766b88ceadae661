/* Makes one mesh of a node's parts, joining only vertices that are equal to the bit. A tolerance
 * would ruin small models. */
#include "io/import.h"

#include "base/random.h"

#include <string.h>

/* Has no padding, so that it can be hashed and compared as bytes. */
typedef struct Vertex {
    brz_vec3 position, normal;
    float uv[2], second_uv[2], tangent[4], user[4];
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
    bool has_normals, has_uvs, has_second_uvs, has_tangents, has_user_floats, has_colors, has_skin;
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

/* Leaves zeros in place of values that are not finite. */
static void copy_finite(void *to, const float *values, size_t vertex, size_t width) {
    float sum = 0;
    for (size_t i = 0; values && i < width; i++) {
        sum += values[width * vertex + i];
    }
    if (values && isfinite(sum)) {
        memcpy(to, values + width * vertex, width * sizeof *values);
    }
}

static Vertex read_vertex(const Import *import, const MeshPart *part, size_t v) {
    const float *p = part->positions + 3 * v;
    Vertex vertex = {.position = v3_narrow(v3_scale(v3(p[0], p[1], p[2]), import->scale)),
                     .color = {255, 255, 255, 255}};
    copy_finite(&vertex.normal, part->normals, v, 3);
    copy_finite(vertex.uv, part->uvs, v, 2);
    copy_finite(vertex.second_uv, part->second_uvs, v, 2);
    copy_finite(vertex.tangent, part->tangents, v, 4);
    copy_finite(vertex.user, part->user_floats, v, 4);
    for (size_t i = 0; part->colors && i < 4; i++) {
        vertex.color[i] = (uint8_t)lround(255 * clamp(part->colors[4 * v + i], 0, 1));
    }
    if (part->influences) {
        vertex.influence = part->influences[v];
        brz_normalize_influence(&vertex.influence);
    }
    return vertex;
}

static void add_part(Arena *arena, Builder *builder, const MeshPart *part) {
    builder->has_normals |= part->normals != NULL;
    builder->has_uvs |= part->uvs != NULL;
    builder->has_second_uvs |= part->second_uvs != NULL;
    /* A normal map needs tangents. Those left zero are worked out, before the mesh is ever cut. */
    const LookMap *bumps = &builder->import->model->looks.items[part->look].maps[BRZ_MAP_NORMAL];
    builder->has_tangents |= part->tangents || (bumps->image && bumps->uv_set == 0 && part->uvs);
    builder->has_user_floats |= part->user_floats != NULL;
    builder->has_colors |= part->colors != NULL;
    builder->has_skin |= part->influences != NULL;
    uint32_t *joined = SCRATCH_ZEROED(arena, uint32_t, part->vertex_count); /* vertex + 1 */
    for (uint32_t i = 0; i < part->index_count; i++) {
        uint32_t v = part->indices[i];
        if (!joined[v]) {
            Vertex vertex = read_vertex(builder->import, part, v);
            joined[v] = join_vertex(builder, &vertex) + 1;
        }
        ARRAY_APPEND(&builder->indices, joined[v] - 1);
        if (i % 3 == 0) {
            ARRAY_APPEND(&builder->materials, 2 * part->look + part->is_cut);
        }
    }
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
    def.tangents = builder->has_tangents ? vertices->tangent : NULL;
    def.second_uvs = builder->has_second_uvs ? vertices->second_uv : NULL;
    def.user_floats = builder->has_user_floats ? vertices->user : NULL;
    def.tangent_stride = def.user_stride = def.second_uv_stride = sizeof(Vertex);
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

static brz_vec3 turn_from_z_up(brz_vec3 v, float way) {
    return (brz_vec3){v.x, -way * v.z, way * v.y};
}

/* Some exporters turn a skinned mesh's positions to y up, and forget its normals. Normals that were
 * bent on purpose, as on grass, do not both face all ways and fit the faces once turned. */
static brz_status mend_turned_normals(Builder *builder, const ModelNode *node) {
    Vertex *vertices = builder->vertices.items;
    double area = 0;
    Vec3 fits = v3(0, 0, 0); /* with a turn one way, none, and one the other way */
    Vec3 mean = v3(0, 0, 0);
    for (uint32_t i = 0; builder->has_normals && i < builder->indices.count; i += 3) {
        const uint32_t *corners = &builder->indices.items[i];
        Vec3 first = v3_widen(vertices[corners[0]].position);
        Vec3 face = v3_cross(v3_sub(v3_widen(vertices[corners[1]].position), first),
                             v3_sub(v3_widen(vertices[corners[2]].position), first));
        brz_vec3 normal = vertices[corners[0]].normal;
        area += v3_length(face);
        mean = v3_add_scaled(mean, v3_widen(normal), v3_length(face));
        fits = v3_add(fits, v3(v3_dot(face, v3_widen(turn_from_z_up(normal, 1))),
                               v3_dot(face, v3_widen(normal)),
                               v3_dot(face, v3_widen(turn_from_z_up(normal, -1)))));
    }
    if (!(fits.y < 0.6 * area && larger(fits.x, fits.z) > 0.85 * area &&
          v3_length(mean) < 0.5 * area)) {
        return BRZ_OK;
    }
    for (uint32_t v = 0; v < builder->vertices.count; v++) {
        vertices[v].normal = turn_from_z_up(vertices[v].normal, fits.x > fits.z ? 1 : -1);
    }
    return WARN(builder->import,
                "the normals of node '%s' were a quarter turn off, and have been turned back",
                node->name);
}

brz_status brz_build_mesh(Arena *arena, Import *import, uint32_t node, const MeshPart *parts,
                          size_t count) {
    size_t vertex_count = 0;
    size_t index_count = 0;
    for (size_t i = 0; i < count; i++) {
        vertex_count += parts[i].vertex_count;
        index_count += parts[i].index_count;
    }
    if (index_count == 0) {
        return BRZ_OK;
    }
    vertex_count = vertex_count < index_count ? vertex_count : index_count;
    Builder builder = {.import = import, .slot_mask = 15};
    while (builder.slot_mask < 2 * vertex_count) {
        builder.slot_mask = 2 * builder.slot_mask + 1;
    }
    builder.slots = SCRATCH_ZEROED(arena, uint32_t, builder.slot_mask + 1);
    SCRATCH_RESERVE(arena, &builder.vertices, vertex_count + 1);
    SCRATCH_RESERVE(arena, &builder.indices, index_count + 1);
    SCRATCH_RESERVE(arena, &builder.materials, index_count / 3 + 1);
    for (size_t i = 0; i < count; i++) {
        add_part(arena, &builder, &parts[i]);
    }
    ModelNode *owner = &import->model->nodes.items[node];
    TRY(mend_turned_normals(&builder, owner));
    return brz_blame_node(import, node, finish_mesh(&builder, owner));
}
