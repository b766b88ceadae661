#include "gltf.h"

#include <tiny_gltf.h>

#include <cstdio>
#include <memory>

struct Gltf {
    tinygltf::Model model;
};

namespace {

GltfIndices view_of(const std::vector<int> &items) {
    return {items.data(), items.size()};
}

GltfNumbers view_of(const std::vector<double> &items) {
    return {items.data(), items.size()};
}

} // namespace

GltfResult brz_gltf_parse(const char *json, size_t size, Gltf **gltf, char *cause,
                          size_t cause_size) try {
    std::unique_ptr<Gltf> made(new Gltf);
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&made->model, &error, &warning, json,
                                                  static_cast<unsigned>(size), "",
                                                  tinygltf::NO_REQUIRE)) {
        (void)std::snprintf(cause, cause_size, "%s", error.c_str());
        return GLTF_DAMAGED;
    }
    *gltf = made.release();
    return GLTF_DONE;
} catch (const std::bad_alloc &) {
    return GLTF_NO_MEMORY;
}

void brz_gltf_free(Gltf *gltf) {
    delete gltf;
}

GltfCounts brz_gltf_counts(const Gltf *gltf) {
    const tinygltf::Model &model = gltf->model;
    return {model.accessors.size(), model.meshes.size(), model.nodes.size(), model.skins.size(),
            model.animations.size()};
}

GltfAccessor brz_gltf_accessor(const Gltf *gltf, size_t index) {
    const tinygltf::Accessor &own = gltf->model.accessors[index];
    GltfAccessor accessor = {own.count,
                             own.byteOffset,
                             own.bufferView,
                             own.componentType,
                             tinygltf::GetNumComponentsInType(static_cast<uint32_t>(own.type)),
                             own.normalized,
                             own.sparse.isSparse,
                             {}};
    if (own.sparse.isSparse) {
        accessor.sparse = {own.sparse.count,
                           own.sparse.indices.bufferView,
                           static_cast<int>(own.sparse.indices.byteOffset),
                           own.sparse.indices.componentType,
                           own.sparse.values.bufferView,
                           static_cast<int>(own.sparse.values.byteOffset)};
    }
    return accessor;
}

GltfNode brz_gltf_node(const Gltf *gltf, size_t index) {
    const tinygltf::Node &node = gltf->model.nodes[index];
    return {node.mesh,
            node.skin,
            view_of(node.children),
            view_of(node.matrix),
            view_of(node.translation),
            view_of(node.rotation),
            view_of(node.scale),
            view_of(node.weights)};
}

GltfMesh brz_gltf_mesh(const Gltf *gltf, size_t index) {
    const tinygltf::Mesh &mesh = gltf->model.meshes[index];
    return {mesh.primitives.size(), view_of(mesh.weights)};
}

GltfPrimitive brz_gltf_primitive(const Gltf *gltf, size_t mesh, size_t index) {
    const tinygltf::Primitive &primitive = gltf->model.meshes[mesh].primitives[index];
    return {primitive.material, primitive.mode, primitive.targets.size()};
}

int brz_gltf_attribute(const Gltf *gltf, size_t mesh, size_t primitive, int target,
                       const char *name) {
    const tinygltf::Primitive &own = gltf->model.meshes[mesh].primitives[primitive];
    for (const auto &entry :
         target < 0 ? own.attributes : own.targets[static_cast<size_t>(target)]) {
        if (entry.first == name) {
            return entry.second;
        }
    }
    return -1;
}

GltfSkin brz_gltf_skin(const Gltf *gltf, size_t index) {
    const tinygltf::Skin &skin = gltf->model.skins[index];
    return {view_of(skin.joints), skin.inverseBindMatrices};
}

GltfAnimation brz_gltf_animation(const Gltf *gltf, size_t index) {
    const tinygltf::Animation &animation = gltf->model.animations[index];
    return {animation.name.c_str(), animation.channels.size()};
}

GltfChannel brz_gltf_channel(const Gltf *gltf, size_t animation, size_t index) {
    const tinygltf::Animation &owner = gltf->model.animations[animation];
    const tinygltf::AnimationChannel &channel = owner.channels[index];
    if (static_cast<size_t>(channel.sampler) >= owner.samplers.size()) {
        return {channel.target_path.c_str(), "", channel.target_node, -1, -1};
    }
    const tinygltf::AnimationSampler &sampler =
        owner.samplers[static_cast<size_t>(channel.sampler)];
    return {channel.target_path.c_str(), sampler.interpolation.c_str(), channel.target_node,
            sampler.input, sampler.output};
}
