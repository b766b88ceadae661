/* tinygltf and Draco, as C. These calls parse and decode; they check no index and hold no policy.
 *
 * An index that a file leaves out is -1. Pointers into a document last as long as it does. */
#ifndef BRZ_GLTF_GLTF_H
#define BRZ_GLTF_GLTF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GltfResult { GLTF_DONE, GLTF_DAMAGED, GLTF_NO_MEMORY } GltfResult;

/* document.cpp: the accessors, meshes, nodes, skins and animations of a file */

typedef struct Gltf Gltf;

typedef struct GltfAccessor {
    size_t count, offset;
    int view, component_type;
    int width; /* components in an element */
    bool is_normalized, is_sparse;
    struct {
        int count;
        int index_view, index_offset, index_type;
        int value_view, value_offset;
    } sparse;
} GltfAccessor;

typedef struct GltfIndices {
    const int *items;
    size_t count;
} GltfIndices;

typedef struct GltfNumbers {
    const double *items;
    size_t count; /* 0 if the file leaves them out */
} GltfNumbers;

typedef struct GltfNode {
    int mesh, skin;
    GltfIndices children;
    GltfNumbers matrix, translation, rotation, scale, weights;
} GltfNode;

typedef struct GltfMesh {
    size_t primitive_count;
    GltfNumbers weights;
} GltfMesh;

typedef struct GltfPrimitive {
    int material, mode;
    size_t target_count;
} GltfPrimitive;

typedef struct GltfSkin {
    GltfIndices joints;
    int inverse_bind_matrices;
} GltfSkin;

typedef struct GltfAnimation {
    const char *name;
    size_t channel_count;
} GltfAnimation;

/* With its sampler. If that is missing, `input` and `output` are -1. */
typedef struct GltfChannel {
    const char *path, *interpolation;
    int node, input, output;
} GltfChannel;

typedef struct GltfCounts {
    size_t accessors, meshes, nodes, skins, animations;
} GltfCounts;

GltfResult brz_gltf_parse(const char *json, size_t size, Gltf **gltf, char *cause,
                          size_t cause_size);
/* Safe on null. */
void brz_gltf_free(Gltf *gltf);

GltfCounts brz_gltf_counts(const Gltf *gltf);
GltfAccessor brz_gltf_accessor(const Gltf *gltf, size_t index);
GltfNode brz_gltf_node(const Gltf *gltf, size_t index);
GltfMesh brz_gltf_mesh(const Gltf *gltf, size_t index);
GltfPrimitive brz_gltf_primitive(const Gltf *gltf, size_t mesh, size_t index);
/* The accessor of an attribute: of the primitive itself if `target` is -1, else of a morph target.
 */
int brz_gltf_attribute(const Gltf *gltf, size_t mesh, size_t primitive, int target,
                       const char *name);
GltfSkin brz_gltf_skin(const Gltf *gltf, size_t index);
GltfAnimation brz_gltf_animation(const Gltf *gltf, size_t index);
GltfChannel brz_gltf_channel(const Gltf *gltf, size_t animation, size_t index);

/* codecs.cpp. Results are freed with free(). */

typedef struct GltfBytes {
    uint8_t *data;
    size_t size;
} GltfBytes;

/* RGBA, with the top row first. */
typedef struct GltfPixels {
    uint8_t *data;
    int width, height;
} GltfPixels;

GltfResult brz_gltf_decode_base64(const char *text, GltfBytes *bytes);
/* PNG, JPEG, TGA, BMP, GIF, PSD or PNM. */
GltfResult brz_gltf_decode_image(const void *bytes, size_t size, GltfPixels *pixels);
GltfResult brz_gltf_encode_png(GltfPixels pixels, GltfBytes *bytes);

/* draco.cpp, which is built only if BRZ_HAS_DRACO */

typedef struct DracoMesh DracoMesh;

GltfResult brz_draco_decode(const void *bytes, size_t size, DracoMesh **mesh);
/* Safe on null. */
void brz_draco_free(DracoMesh *mesh);
uint32_t brz_draco_vertex_count(const DracoMesh *mesh);
uint32_t brz_draco_index_count(const DracoMesh *mesh);
void brz_draco_read_indices(const DracoMesh *mesh, uint32_t *indices);
/* Writes `width` numbers a vertex, not normalized. False if there is no such attribute. */
bool brz_draco_read_attribute(DracoMesh *mesh, uint32_t id, int width, float *values);

#ifdef __cplusplus
}
#endif

#endif
