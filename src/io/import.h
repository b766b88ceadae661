/* What the readers of all formats share. gltf/ reads glTF, and assimp/ the rest. */
#ifndef BRZ_IO_IMPORT_H
#define BRZ_IO_IMPORT_H

#include "geometry/model/skin.h"
#include "io/source.h"

#include <jansson.h>

typedef struct Import {
    Context *context;
    Source *source;
    Model *model;
    double scale;
    uint32_t top; /* the node that turns the model upright, or BRZ_NODE_NONE */
    ARRAY(LookImage *) images;
} Import;

/* Each fills import->model, below import->top. */
brz_status brz_read_gltf(Import *import);
brz_status brz_read_with_assimp(Import *import);

#define WARN(import, ...) brz_add_warning((import)->context, (import)->model, __VA_ARGS__)

/* import.c */

/* The node is the last in the model's list. */
brz_status brz_import_node(Import *import, const char *name, uint32_t parent, const Affine *local);
/* Puts the file's and a node's name before the message of a failure. */
brz_status brz_blame_node(const Import *import, uint32_t node, brz_status status);
/* The import holds the image until it ends. */
brz_status brz_import_image(Import *import, const char *name, const char *path, const void *bytes,
                            size_t size, LookImage **image);
/* An image that the model names. One that is not found keeps its path, and has no bytes. */
brz_status brz_import_image_file(Import *import, const char *name, const char *path,
                                 LookImage **image);

static inline bool affine_is_finite(const Affine *affine) {
    return v3_is_finite(affine->origin) && isfinite(affine_determinant(affine));
}

/* mesh_builder.c */

/* Triangles of one look, in the file's units. All arrays but the positions may be null. */
typedef struct MeshPart {
    const float *positions, *normals;             /* three a vertex */
    const float *uvs, *second_uvs;                /* two */
    const float *tangents, *colors, *user_floats; /* four */
    const Influence *influences;
    const uint32_t *indices; /* all in range */
    uint32_t vertex_count, index_count;
    uint32_t look;
    bool is_cut;
} MeshPart;

/* Gives the node one mesh of the parts, or none if they have no triangles. */
brz_status brz_build_mesh(Arena *arena, Import *import, uint32_t node, const MeshPart *parts,
                          size_t count);

/* skeleton.c */

/* The joint of a node and a matrix, which is added if it is new. */
brz_status brz_import_joint(Import *import, uint32_t node, const Affine *inverse_bind,
                            uint16_t *joint);
/* Keeps the four strongest. */
void brz_add_weight(Influence *influence, uint16_t joint, float weight);

typedef enum TrackKind { TRACK_POSITIONS, TRACK_ROTATIONS, TRACK_SCALES } TrackKind;

/* Keys that are joined by straight lines, in the file's units. */
typedef struct Key {
    double time; /* s */
    float value[4];
} Key;

/* The name, or if another clip has it, the name with `number` after it. */
const char *brz_name_clip(Arena *arena, const Model *model, const char *name, size_t number);
/* Keys that are not finite are left out. Those before the start, or out of order, are moved up. */
brz_status brz_import_track(Arena *arena, Import *import, const char *clip, uint32_t node,
                            TrackKind kind, const Key *keys, size_t count);

/* properties.c */

/* glTF's extras: an object, or a block of text. Null does nothing. */
brz_status brz_import_extras(Arena *arena, ModelNode *node, json_t *extras);
/* Real numbers are spelled with `digits` digits. */
brz_status brz_import_property(Arena *arena, ModelNode *node, const char *key, const json_t *value,
                               size_t digits);
brz_status brz_import_text_property(Arena *arena, ModelNode *node, const char *key,
                                    const char *text);

#endif
