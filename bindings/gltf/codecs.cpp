#include "gltf.h"

#include <tiny_gltf.h>

namespace {

GltfResult hand_over(const std::vector<unsigned char> &own, GltfBytes *bytes) {
    *bytes = {static_cast<uint8_t *>(std::malloc(own.size())), own.size()};
    if (!bytes->data) {
        return GLTF_NO_MEMORY;
    }
    std::memcpy(bytes->data, own.data(), own.size());
    return GLTF_DONE;
}

GltfResult decode_uri(const std::string &uri, GltfBytes *bytes) {
    std::vector<unsigned char> decoded;
    std::string type;
    return tinygltf::DecodeDataURI(&decoded, type, uri, 0, false) ? hand_over(decoded, bytes)
                                                                  : GLTF_DAMAGED;
}

} // namespace

GltfResult brz_gltf_decode_base64(const char *text, GltfBytes *bytes) try {
    return decode_uri(std::string("data:application/octet-stream;base64,") + text, bytes);
} catch (const std::bad_alloc &) {
    return GLTF_NO_MEMORY;
}

GltfResult brz_gltf_decode_image(const void *bytes, size_t size, GltfPixels *pixels) try {
    tinygltf::Image image;
    if (!tinygltf::LoadImageData(&image, 0, nullptr, nullptr, 0, 0,
                                 static_cast<const unsigned char *>(bytes), static_cast<int>(size),
                                 nullptr)) {
        return GLTF_DAMAGED;
    }
    if (image.bits == 16) {
        for (size_t i = 0; 2 * i < image.image.size(); i++) {
            uint16_t wide;
            std::memcpy(&wide, &image.image[2 * i], sizeof wide);
            image.image[i] = static_cast<unsigned char>(wide >> 8);
        }
    }
    GltfBytes copy;
    GltfResult result = hand_over(image.image, &copy);
    *pixels = {copy.data, image.width, image.height};
    return result;
} catch (const std::bad_alloc &) {
    return GLTF_NO_MEMORY;
}

GltfResult brz_gltf_encode_png(GltfPixels pixels, GltfBytes *bytes) try {
    tinygltf::Image image;
    image.width = pixels.width;
    image.height = pixels.height;
    image.component = 4;
    image.bits = 8;
    image.pixel_type = TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    image.image.assign(pixels.data, pixels.data + 4 * static_cast<size_t>(pixels.width) *
                                                      static_cast<size_t>(pixels.height));
    const std::string folder;
    const std::string name = "image.png";
    std::string uri;
    return tinygltf::WriteImageData(&folder, &name, &image, true, &uri, nullptr)
               ? decode_uri(uri, bytes)
               : GLTF_NO_MEMORY;
} catch (const std::bad_alloc &) {
    return GLTF_NO_MEMORY;
}
