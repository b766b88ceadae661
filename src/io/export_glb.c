/* A model as binary glTF. Properties and bonds go into the nodes' extras. */
#include "io/export.h"
#include "io/gltf/writer.h"
#include "io/text.h"

typedef struct Export {
    Glb glb;
    Model *model;
    uint32_t *materials; /* for each look, or GLB_NONE until it is used */
    Affine *frames;      /* for each node: where the file puts it */
    bool *is_loose;      /* for each node: written with no parent, and its mesh already placed */
    json_t *scene;
} Export;

static json_t *json_vector(Vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static uint32_t material_of(Export *export, uint32_t id) {
    const ModelLook *look = brz_find_look(export->model, id);
    if (!look) {
        return GLB_NONE;
    }
    uint32_t *material = &export->materials[look - export->model->looks.items];
    if (*material == GLB_NONE) {
        *material = brz_glb_add_material(&export->glb, look);
    }
    return *material;
}

static uint32_t add_mesh(Arena *arena, Export *export, const char *name, const Mesh *mesh) {
    Glb *glb = &export->glb;
    uint32_t *materials = SCRATCH(arena, uint32_t, mesh->range_count);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        materials[r] = material_of(export, mesh->ranges[r].material);
    }
    brz_mesh_view view = {.positions = mesh->positions,
                          .normals = mesh->normals,
                          .uvs = mesh->uvs,
                          .colors = mesh->colors,
                          .tangents = mesh->tangents,
                          .second_uvs = mesh->second_uvs,
                          .user_floats = mesh->user_floats,
                          .indices = mesh->indices,
                          .ranges = mesh->ranges,
                          .vertex_count = mesh->vertex_count,
                          .index_count = mesh->index_count,
                          .range_count = mesh->range_count};
    return brz_glb_add_mesh(glb, name, &view, materials);
}

static json_t *json_node(const Export *export, uint32_t index) {
    return json_array_get(json_object_get(export->glb.root, "nodes"), index);
}

static json_t *member(Export *export, json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        brz_glb_set(&export->glb, object, key, json_object());
    }
    return json_object_get(object, key);
}

/* glTF cannot say shear, and we write no skins. */
static bool needs_placing(const Export *export, const ModelNode *node, Affine *frame) {
    *frame = affine_from(node->pose, node->scale);
    if (node->parent != BRZ_NODE_NONE) {
        *frame = affine_mul(&export->frames[node->parent], frame);
    }
    bool differs =
        node->influences || (node->parent != BRZ_NODE_NONE && export->is_loose[node->parent]);
    for (int i = 0; i < 3; i++) {
        Vec3 axis = node->transform.axes[i];
        differs |= v3_distance(frame->axes[i], axis) > 1e-5 * v3_length(axis);
    }
    if (differs) {
        *frame = affine_of_pose(node->model_pose);
    }
    return differs;
}

static brz_status add_node(Arena *arena, Export *export, uint32_t index) {
    Glb *glb = &export->glb;
    const ModelNode *node = &export->model->nodes.items[index];
    bool is_loose = export->is_loose[index] = needs_placing(export, node, &export->frames[index]);
    Pose pose = is_loose ? node->model_pose : node->pose;
    Quat q = pose.rotation;
    brz_glb_append(glb, glb->root, "nodes", json_pack("{so}", "name", brz_json_text(node->name)));
    json_t *made = json_node(export, index);
    brz_glb_set(glb, made, "translation", json_vector(pose.position));
    if (q.w != 1) {
        brz_glb_set(glb, made, "rotation", json_pack("[ffff]", q.x, q.y, q.z, q.w));
    }
    if (!is_loose && v3_distance(node->scale, v3(1, 1, 1)) > 0) {
        brz_glb_set(glb, made, "scale", json_vector(node->scale));
    }
    Mesh *mesh = node->mesh;
    if (mesh && is_loose) {
        TRY(brz_place_node(glb->context, export->model, index, &mesh));
    }
    if (mesh) {
        brz_glb_set(glb, made, "mesh", json_integer(add_mesh(arena, export, node->name, mesh)));
    }
    for (uint32_t i = 0; i < node->properties.count; i++) {
        brz_glb_set_property(glb, made, &node->properties.items[i]);
    }
    bool is_root = is_loose || node->parent == BRZ_NODE_NONE;
    brz_glb_append(glb, is_root ? export->scene : json_node(export, node->parent),
                   is_root ? "nodes" : "children", json_integer(index));
    return glb->status;
}

static json_t *baked_data(Export *export, uint32_t node) {
    json_t *baked =
        member(export, member(export, json_node(export, node), "extras"), GLB_BAKED_KEY);
    brz_glb_set(&export->glb, baked, "version", json_integer(GLB_BAKED_VERSION));
    brz_glb_set(&export->glb, baked, "id", json_integer(node));
    return baked;
}

static void add_bond(Export *export, brz_model_bond bond) {
    Affine into_node = brz_affine_inverse(&export->frames[bond.first]);
    bond = brz_transform_bond(bond, &into_node);
    baked_data(export, bond.second);
    json_t *made =
        json_pack("{sI sf so so}", "to", (json_int_t)bond.second, "area", bond.area, "centre",
                  json_vector(bond.centre), "normal", json_vector(v3_widen(bond.normal)));
    brz_glb_append(&export->glb, baked_data(export, bond.first), "bonds", made);
}

static brz_status build(Arena *arena, void *data) {
    Export *export = data;
    const Model *model = export->model;
    Glb *glb = &export->glb;
    export->materials = SCRATCH(arena, uint32_t, model->looks.count + 1);
    export->frames = SCRATCH(arena, Affine, model->nodes.count + 1);
    export->is_loose = SCRATCH(arena, bool, model->nodes.count + 1);
    for (uint32_t i = 0; i < model->looks.count; i++) {
        export->materials[i] = GLB_NONE;
    }
    brz_glb_set(glb, glb->root, "scene", json_integer(0));
    brz_glb_append(glb, glb->root, "scenes", json_object());
    export->scene = json_array_get(json_object_get(glb->root, "scenes"), 0);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        TRY(add_node(arena, export, i));
    }
    for (uint32_t i = 0; i < model->bonds.count; i++) {
        add_bond(export, model->bonds.items[i]);
    }
    return BRZ_OK;
}

brz_status brz_export_glb(Context *context, Model *model, const char *path) {
    Export export = {.model = model};
    brz_glb_begin(&export.glb, context);
    brz_status status = brz_arena_run(&context->scratch, build, &export);
    if (status == BRZ_OK) {
        status = brz_glb_save(&export.glb, path);
    }
    brz_glb_free(&export.glb);
    return status;
}
