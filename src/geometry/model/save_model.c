/* Models in snapshots. Nothing can reach the pictures of a model that was loaded, so of its looks
 * only the names are kept. A model that is being read owns each part at once, as any model does. */
#include "base/random.h"
#include "geometry/save.h"

/* A model's meshes are numbered: the merged one, then each node's own and its placed one. */
enum { SLOT_MERGED, FIRST_NODE_SLOT, SLOTS_PER_NODE = 2 };

static uint64_t name_of_mesh(const Mesh *mesh) {
    return scramble((uintptr_t)mesh);
}

/* These entries are the saver's alone, so they hang on the namesakes and take no numbers. */
static void note_mesh(Archive *archive, Model *model, uint32_t slot, const Mesh *mesh) {
    if (mesh && map_get(&archive->numbers, name_of_mesh(mesh)) == 0) {
        SCRATCH_PUSH(&archive->arena, &archive->namesakes,
                     (Namesake){.object = model, .handle = slot});
        brz_map_set(&archive->arena, &archive->numbers, name_of_mesh(mesh),
                    archive->namesakes.count);
    }
}

static void note_meshes(Archive *archive, Model *model) {
    note_mesh(archive, model, SLOT_MERGED, model->merged);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        note_mesh(archive, model, FIRST_NODE_SLOT + SLOTS_PER_NODE * i, node->mesh);
        note_mesh(archive, model, FIRST_NODE_SLOT + SLOTS_PER_NODE * i + 1, node->placed);
    }
}

static uint64_t *key_in(const HandleSlot *slot) {
    return slot->kind == &brz_mesh_kind    ? &((Mesh *)slot->object)->key
           : slot->kind == &brz_model_kind ? &((Model *)slot->object)->key
                                           : NULL;
}

void brz_withdraw_key(Context *context, const HandleKind *kind, uint64_t key) {
    for (uint32_t i = 0; key != 0 && i < context->handles.count; i++) {
        const HandleSlot *slot = &context->handles.slots[i];
        uint64_t *given = slot->kind == kind ? key_in(slot) : NULL;
        if (given && *given == key) {
            *given = 0;
        }
    }
}

void brz_gather_keyed_geometry(Archive *archive) {
    const Handles *handles = &archive->context->handles;
    for (uint32_t i = 0; !is_loading(archive) && i < handles->count; i++) {
        const HandleSlot *slot = &handles->slots[i];
        const uint64_t *key = key_in(slot);
        if (key && brz_bears_key(archive, slot->kind, *key, slot->object) &&
            slot->kind == &brz_model_kind) {
            note_meshes(archive, slot->object);
        }
    }
}

static Mesh *mesh_in_slot(Archive *archive, Model *model, uint32_t slot) {
    Mesh *mesh = NULL;
    if (slot == SLOT_MERGED) {
        brz_archive_require(archive, brz_merge_model(archive->context, model, &mesh));
        return mesh;
    }
    uint32_t node = (slot - FIRST_NODE_SLOT) / SLOTS_PER_NODE;
    if (node >= model->nodes.count || !model->nodes.items[node].mesh) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the model with the key %llu has changed: its node %u has no mesh",
                         (unsigned long long)model->key, node);
    }
    if ((slot - FIRST_NODE_SLOT) % SLOTS_PER_NODE == 0) {
        return model->nodes.items[node].mesh;
    }
    brz_archive_require(archive, brz_place_node(archive->context, model, node, &mesh));
    return mesh;
}

Mesh *brz_archive_mesh_of_model(Archive *archive, Mesh *mesh) {
    uint32_t noted = mesh ? map_get(&archive->numbers, name_of_mesh(mesh)) : 0;
    Namesake note = noted > 0 ? archive->namesakes.items[noted - 1] : (Namesake){0};
    Model *model = note.object;
    model = brz_archive_key(archive, &brz_model_kind, model ? model->key : 0, model);
    if (!model) {
        return NULL;
    }
    uint32_t slot = (uint32_t)note.handle;
    ARCHIVE_U32(archive, slot);
    return mesh ? mesh : mesh_in_slot(archive, model, slot);
}

void brz_archive_affine(Archive *archive, Affine *affine) {
    for (int i = 0; i < 3; i++) {
        ARCHIVE_VECTOR(archive, affine->axes[i]);
    }
    ARCHIVE_VECTOR(archive, affine->origin);
}

static void *own_memory(Archive *archive, size_t count, size_t size) {
    void *memory = brz_allocate(archive->context, count, size);
    brz_archive_require(archive, memory ? BRZ_OK : BRZ_ERROR_MEMORY);
    return memory;
}

static void archive_own_text(Archive *archive, char **text) {
    const char *read = brz_archive_text(archive, *text);
    if (is_loading(archive)) {
        *text = memcpy(own_memory(archive, strlen(read) + 1, 1), read, strlen(read) + 1);
    }
}

#define ARCHIVE_OWN_ARRAY(archive, array, least_bytes)                                             \
    do {                                                                                           \
        uint32_t wanted = brz_archive_count(archive, (array)->count, least_bytes);                 \
        if (is_loading(archive) && wanted > 0) {                                                   \
            (array)->items = own_memory(archive, wanted, sizeof *(array)->items);                  \
            (array)->count = (array)->capacity = wanted;                                           \
        }                                                                                          \
    } while (0)

static void archive_influences(Archive *archive, ModelNode *node, uint32_t joint_count) {
    if (!node->mesh || !brz_archive_flag(archive, node->influences)) {
        return;
    }
    if (is_loading(archive)) {
        node->influences = own_memory(archive, node->mesh->vertex_count, sizeof(Influence));
    }
    for (uint32_t v = 0; v < node->mesh->vertex_count && archive->mode != ARCHIVE_SURVEY; v++) {
        Influence *influence = &node->influences[v];
        for (int k = 0; k < 4; k++) {
            ARCHIVE_UINT(archive, influence->joints[k], joint_count > 0 ? joint_count - 1 : 0);
            ARCHIVE_REAL(archive, influence->weights[k], 0, joint_count > 0 ? 1.001 : 0);
        }
    }
}

static void archive_node(Archive *archive, Model *model, uint32_t index) {
    ModelNode *node = &model->nodes.items[index];
    archive_own_text(archive, &node->name);
    uint32_t parent = node->parent + 1;
    uint32_t joint = node->joint + 1;
    ARCHIVE_UINT(archive, parent, index);
    ARCHIVE_UINT(archive, joint, model->joints.count);
    node->parent = parent - 1;
    node->joint = joint - 1;
    ARCHIVE_UINT(archive, node->use, BRZ_NODE_LOD);
    ARCHIVE_POSE(archive, node->pose);
    ARCHIVE_VECTOR(archive, node->scale);
    brz_archive_affine(archive, &node->transform);
    ARCHIVE_POSE(archive, node->model_pose);
    Mesh *mesh = brz_archive_mesh(archive, node->mesh);
    node->mesh = mesh && is_loading(archive) ? retain_mesh(mesh) : mesh;
    archive_influences(archive, node, model->joints.count);
    ARCHIVE_OWN_ARRAY(archive, &node->properties, 2);
    for (uint32_t i = 0; i < node->properties.count; i++) {
        archive_own_text(archive, &node->properties.items[i].key);
        archive_own_text(archive, &node->properties.items[i].value);
    }
}

static void archive_track(Archive *archive, const Model *model, ModelTrack *track) {
    ARCHIVE_INDEX(archive, track->clip, model->clips.count);
    ARCHIVE_INDEX(archive, track->node, model->nodes.count);
    size_t keys = track->key_count = brz_archive_count(archive, track->key_count, 4);
    size_t positions = brz_archive_flag(archive, track->positions) ? 3 * keys : 0;
    size_t rotations = brz_archive_flag(archive, track->rotations) ? 4 * keys : 0;
    size_t scales = brz_archive_flag(archive, track->scales) ? 3 * keys : 0;
    size_t count = keys + positions + rotations + scales;
    ARCHIVE_CHECK(archive, keys > 0, "a model's track has no keys");
    if (is_loading(archive)) {
        float *floats = track->times = own_memory(archive, count, sizeof(float));
        track->positions = positions > 0 ? (brz_vec3 *)(floats + keys) : NULL;
        track->rotations = rotations > 0 ? (brz_quat *)(floats + keys + positions) : NULL;
        track->scales = scales > 0 ? (brz_vec3 *)(floats + count - scales) : NULL;
    }
    brz_archive_floats(archive, "a model's track", track->times, count);
    for (size_t i = 0; track->rotations && i < keys; i++) {
        brz_quat q = track->rotations[i];
        ARCHIVE_CHECK(archive, q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w > 1e-12F,
                      "a model's track has a rotation of length 0");
    }
}

static void archive_animation(Archive *archive, Model *model) {
    for (uint32_t i = 0; i < model->joints.count; i++) {
        ModelJoint *joint = &model->joints.items[i];
        ARCHIVE_INDEX(archive, joint->node, model->nodes.count);
        brz_archive_affine(archive, &joint->inverse_bind);
        brz_archive_affine(archive, &joint->rest);
    }
    ARCHIVE_OWN_ARRAY(archive, &model->clips, 2);
    for (uint32_t i = 0; i < model->clips.count; i++) {
        archive_own_text(archive, &model->clips.items[i].name);
        ARCHIVE_AMOUNT(archive, model->clips.items[i].duration);
    }
    ARCHIVE_OWN_ARRAY(archive, &model->tracks, 10);
    for (uint32_t i = 0; i < model->tracks.count; i++) {
        archive_track(archive, model, &model->tracks.items[i]);
    }
}

static void archive_contents(Archive *archive, Model *model) {
    ARCHIVE_U32(archive, model->first_material);
    ARCHIVE_OWN_ARRAY(archive, &model->looks, 1);
    for (uint32_t i = 0; i < model->looks.count; i++) {
        archive_own_text(archive, &model->looks.items[i].name);
    }
    ARCHIVE_OWN_ARRAY(archive, &model->joints, 25);
    ARCHIVE_CHECK(archive, model->joints.count <= UINT16_MAX + 1, "a model has too many joints");
    ARCHIVE_OWN_ARRAY(archive, &model->nodes, 35);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        archive_node(archive, model, i);
    }
    archive_animation(archive, model);
    ARCHIVE_OWN_ARRAY(archive, &model->bonds, 9);
    for (uint32_t i = 0; i < model->bonds.count; i++) {
        brz_model_bond *bond = &model->bonds.items[i];
        ARCHIVE_INDEX(archive, bond->first, model->nodes.count);
        ARCHIVE_INDEX(archive, bond->second, model->nodes.count);
        ARCHIVE_CHECK(archive, bond->first != bond->second, "a model's bond has one node twice");
        ARCHIVE_VECTOR(archive, bond->centre);
        ARCHIVE_VECTOR(archive, bond->normal);
        ARCHIVE_AMOUNT(archive, bond->area);
    }
}

static void release_model(Archive *archive, void *model) {
    brz_release_model(archive->context, model);
}

static void *archive_model(Archive *archive, void *object) {
    Model *model = object;
    Model *keyed = brz_archive_key(archive, &brz_model_kind, model ? model->key : 0, model);
    if (keyed && is_loading(archive)) {
        brz_archive_duty(archive, AT_THE_END, release_model, retain_model(keyed));
    } else if (keyed) {
        note_meshes(archive, keyed);
    }
    if (keyed) {
        return keyed;
    }
    const char *name = brz_archive_text(archive, model ? model->name : NULL);
    if (!model) {
        model = brz_new_model(archive->context, name, 0);
        brz_archive_require(archive, model ? BRZ_OK : BRZ_ERROR_MEMORY);
        brz_archive_duty(archive, AT_THE_END, release_model, model);
    }
    archive_contents(archive, model);
    return model;
}

Model *brz_archive_model(Archive *archive, Model *model) {
    static const ArchiveKind kind = {"a model", archive_model};
    return brz_archive_shared(archive, &kind, model);
}
