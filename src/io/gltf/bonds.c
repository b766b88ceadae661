/* The bonds of a baked file. docs/baking.md describes the format. */
#include "io/gltf/reader.h"
#include "io/gltf/writer.h"

enum { MOST_ID = (1 << 24) - 1 };

static json_t *baked_data(const GltfReader *reader, uint32_t node) {
    json_t *own = gltf_item(reader, "nodes", reader->origins.items[node].node);
    json_t *baked = json_object_get(json_object_get(own, "extras"), GLB_BAKED_KEY);
    return reader->import->model->nodes.items[node].mesh ? baked : NULL;
}

static brz_status refuse_baked(const Import *import, uint32_t node) {
    return REFUSE(import->source, "the bonds of node '%.100s' are damaged; bake the file again",
                  import->model->nodes.items[node].name);
}

/* Negative if it is missing, or is no whole number. */
static json_int_t read_whole(const json_t *owner, const char *key) {
    json_t *value = json_object_get(owner, key);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number == floor(number) && fabs(number) <= INT32_MAX ? (json_int_t)number : -1;
}

static brz_status check_baked(const Import *import, uint32_t node, json_t *baked) {
    json_int_t version = read_whole(baked, "version");
    json_int_t id = read_whole(baked, "id");
    json_t *bonds = json_object_get(baked, "bonds");
    if (version > GLB_BAKED_VERSION) {
        return REFUSE(import->source,
                      "it was baked in format %lld, and this version of Brisance reads up to %d",
                      (long long)version, GLB_BAKED_VERSION);
    }
    bool is_sound = version > 0 && id >= 0 && id <= MOST_ID && (!bonds || json_is_array(bonds));
    return is_sound ? BRZ_OK : refuse_baked(import, node);
}

/* A bond is stored in its first node's coordinates, and names the other by an id, so that both
 * survive an editor that moves the model and reorders its nodes. */
static brz_status read_bond(Import *import, uint32_t first, json_t *stored, const uint32_t *by_id,
                            size_t id_count) {
    const ModelNode *node = &import->model->nodes.items[first];
    json_int_t to = read_whole(stored, "to");
    double area;
    Vec3 centre;
    Vec3 normal;
    if (!json_is_number(json_object_get(stored, "to")) ||
        json_unpack(stored, "{sF s[FFF] s[FFF]}", "area", &area, "centre", &centre.x, &centre.y,
                    &centre.z, "normal", &normal.x, &normal.y, &normal.z) != 0 ||
        !(area >= 0 && area < 1e12) || !(fabs(v3_length(normal) - 1) < 0.01) ||
        !(v3_length(centre) < 1e12)) {
        return refuse_baked(import, first);
    }
    if (to < 0 || (size_t)to >= id_count || by_id[to] == 0 || by_id[to] - 1 == first) {
        return BRZ_OK; /* the other piece was deleted */
    }
    brz_model_bond bond = {v3_scale(centre, import->scale), v3_narrow(normal),
                           (float)(area * import->scale * import->scale), first, by_id[to] - 1};
    bond = brz_transform_bond(bond, &node->transform);
    if (!isfinite(bond.area) || !v3_is_finite(bond.centre) ||
        !v3_is_finite(v3_widen(bond.normal))) {
        return refuse_baked(import, first);
    }
    return ARRAY_PUSH(import->context, &import->model->bonds, bond) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

brz_status brz_read_gltf_bonds(Arena *arena, GltfReader *reader) {
    Import *import = reader->import;
    uint32_t count = import->model->nodes.count;
    size_t id_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        json_t *baked = baked_data(reader, i);
        TRY(baked ? check_baked(import, i, baked) : BRZ_OK);
        size_t id = baked ? (size_t)read_whole(baked, "id") : 0;
        id_count = id >= id_count ? id + 1 : id_count;
    }
    uint32_t *by_id = SCRATCH_ZEROED(arena, uint32_t, id_count + 1); /* node + 1 */
    for (uint32_t i = 0; i < count; i++) {
        size_t id = (size_t)read_whole(baked_data(reader, i), "id");
        if (id < id_count && by_id[id]) {
            return BRZ_OK; /* pieces were duplicated, so the bonds no longer tell the truth */
        }
        if (id < id_count) {
            by_id[id] = i + 1;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        json_t *bonds = json_object_get(baked_data(reader, i), "bonds");
        for (size_t k = 0; k < json_array_size(bonds); k++) {
            TRY(read_bond(import, i, json_array_get(bonds, k), by_id, id_count));
        }
    }
    return BRZ_OK;
}
