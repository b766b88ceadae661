#include "gltf.h"

#include <draco/compression/decode.h>

struct DracoMesh {
    draco::Mesh mesh;
};

GltfResult brz_draco_decode(const void *bytes, size_t size, DracoMesh **mesh) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    std::unique_ptr<DracoMesh> made(new DracoMesh);
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &made->mesh).ok()) {
        return GLTF_DAMAGED;
    }
    *mesh = made.release();
    return GLTF_DONE;
} catch (const std::bad_alloc &) {
    return GLTF_NO_MEMORY;
} catch (const std::length_error &) {
    return GLTF_DAMAGED;
}

void brz_draco_free(DracoMesh *mesh) {
    delete mesh;
}

uint32_t brz_draco_vertex_count(const DracoMesh *mesh) {
    return mesh->mesh.num_points();
}

uint32_t brz_draco_index_count(const DracoMesh *mesh) {
    return 3 * mesh->mesh.num_faces();
}

void brz_draco_read_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex f(0); f < mesh->mesh.num_faces(); ++f) {
        for (draco::PointIndex corner : mesh->mesh.face(f)) {
            *indices++ = corner.value();
        }
    }
}

bool brz_draco_read_attribute(DracoMesh *mesh, uint32_t id, int width, float *values) {
    int index = mesh->mesh.GetAttributeIdByUniqueId(id);
    if (index < 0) {
        return false;
    }
    draco::PointAttribute *attribute = mesh->mesh.attribute(index);
    attribute->set_normalized(false);
    for (draco::PointIndex p(0); p < mesh->mesh.num_points(); ++p, values += width) {
        if (!attribute->ConvertValue(attribute->mapped_index(p), static_cast<int8_t>(width),
                                     values)) {
            return false;
        }
    }
    return true;
}
