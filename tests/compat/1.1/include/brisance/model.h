/* Models: trees of named nodes with meshes, as an artist's file holds them. Build one here, or
 * import one with io.h. Any number of things may share a model; while one does, it cannot change.
 *
 * Nodes, looks, joints, clips and bonds are numbered from 0 in the order they were added. Strings
 * and arrays that are read from a model stay valid until it changes or ends. */
#ifndef BRISANCE_MODEL_H
#define BRISANCE_MODEL_H

#include <brisance/mesh.h>

#define BRZ_NODE_NONE 0xffffffffU

/* What a node's name, or that of a node above it, says that it is for. */
typedef enum brz_node_use {
    BRZ_NODE_DRAWN = 0,
    /* proxy, $physics_proxy, UCX_name, collider..., collision..., col_name, colName */
    BRZ_NODE_COLLIDER = 1,
    BRZ_NODE_LOD = 2 /* lower detail: $lod1, name_LOD1 and so on, but not name_LOD0 */
} brz_node_use;

typedef struct brz_model_def {
    brz_stamp stamp;
    const char *name; /* for messages [""] */
    /* The render material id of look 0. A mesh range whose material is first_material + i is drawn
     * with look i, so that several models can share one palette [0] */
    uint32_t first_material;
    uint32_t reserved;
} brz_model_def;

typedef struct brz_model_node_def {
    brz_stamp stamp;
    const char *name; /* [""] */
    brz_mesh mesh;    /* [none] */
    /* Both or neither, with four entries for each vertex of the mesh's view: the joints that move
     * it, and their weights, which are 0 or more and need not add up to 1 [no skin] */
    const uint16_t *joints;
    const float *weights;
    brz_pose pose;   /* in the parent [at the origin] */
    brz_vec3 scale;  /* applied before the pose; negative mirrors [1, 1, 1] */
    uint32_t parent; /* an earlier node [BRZ_NODE_NONE] */
} brz_model_node_def;

/* A render material. The library only carries it from files to the renderer and back. */
typedef struct brz_model_look_def {
    brz_stamp stamp;
    const char *name;         /* [""] */
    const char *texture_path; /* the file that the texture came from [none] */
    const void *texture;      /* the bytes of an image file, such as a PNG or a JPEG [none] */
    uint64_t texture_size;    /* [0] */
    brz_vec3 color;           /* linear red, green and blue, 0 to 1 [1, 1, 1] */
    float opacity;            /* 0 to 1 [1] */
    float roughness;          /* 0 to 1 [0.8] */
    float metallic;           /* 0 to 1 [0] */
} brz_model_look_def;

typedef struct brz_model_joint_def {
    brz_stamp stamp;
    /* 16 floats by columns, from a skinned mesh's coordinates to the joint's [the inverse of where
     * the node is in the model, which suits a mesh in the model's coordinates] */
    const float *inverse_bind;
    uint32_t node; /* [0] */
    uint32_t reserved;
} brz_model_joint_def;

/* Keys that move one node in one clip, joined by straight lines. What is null keeps the node's own
 * value. A node may have several tracks, such as one for positions and one for rotations. */
typedef struct brz_model_track_def {
    brz_stamp stamp;
    const char *clip;          /* a new name starts a new clip [""] */
    const float *times;        /* s, 0 or more, never falling [none] */
    const brz_vec3 *positions; /* m [none] */
    const brz_quat *rotations; /* [none] */
    const brz_vec3 *scales;    /* [none] */
    uint32_t key_count;        /* 1 or more [0] */
    uint32_t node;             /* [0] */
} brz_model_track_def;

/* Where two nodes touch. A model with bonds becomes a cluster or a structure with no search. */
typedef struct brz_model_bond_def {
    brz_stamp stamp;
    brz_dvec3 centre;       /* m, in the model [0, 0, 0] */
    brz_vec3 normal;        /* from first to second, of any length but 0 [0, 1, 0] */
    float area;             /* m^2, 0 or more [1] */
    uint32_t first, second; /* two nodes with meshes [0, 0] */
} brz_model_bond_def;

BRZ_API void brz_model_def_init(brz_model_def *def, size_t size);
static inline brz_model_def brz_model_def_default(void) {
    brz_model_def def;
    brz_model_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_model_node_def_init(brz_model_node_def *def, size_t size);
static inline brz_model_node_def brz_model_node_def_default(void) {
    brz_model_node_def def;
    brz_model_node_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_model_look_def_init(brz_model_look_def *def, size_t size);
static inline brz_model_look_def brz_model_look_def_default(void) {
    brz_model_look_def def;
    brz_model_look_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_model_joint_def_init(brz_model_joint_def *def, size_t size);
static inline brz_model_joint_def brz_model_joint_def_default(void) {
    brz_model_joint_def def;
    brz_model_joint_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_model_track_def_init(brz_model_track_def *def, size_t size);
static inline brz_model_track_def brz_model_track_def_default(void) {
    brz_model_track_def def;
    brz_model_track_def_init(&def, sizeof def);
    return def;
}

BRZ_API void brz_model_bond_def_init(brz_model_bond_def *def, size_t size);
static inline brz_model_bond_def brz_model_bond_def_default(void) {
    brz_model_bond_def def;
    brz_model_bond_def_init(&def, sizeof def);
    return def;
}

/* Makes an empty model. `def` may be null. */
BRZ_API brz_status brz_model_create(brz_world *world, const brz_model_def *def, brz_model *model);
/* Makes a model with a node for each piece, and their bonds. It takes its looks from `source`,
 * which may be null. */
BRZ_API brz_status brz_model_create_from_pieces(brz_world *world, brz_pieces pieces,
                                                brz_model source, brz_model *model);
/* Gives up the caller's handle. The model itself lasts until nothing uses it. */
BRZ_API brz_status brz_model_destroy(brz_world *world, brz_model model);

/* The results may be null. Add joints before the skinned nodes that use them. */
BRZ_API brz_status brz_model_add_node(brz_world *world, brz_model model,
                                      const brz_model_node_def *def, uint32_t *node);
BRZ_API brz_status brz_model_add_look(brz_world *world, brz_model model,
                                      const brz_model_look_def *def, uint32_t *material);
BRZ_API brz_status brz_model_add_joint(brz_world *world, brz_model model,
                                       const brz_model_joint_def *def, uint32_t *joint);
BRZ_API brz_status brz_model_add_track(brz_world *world, brz_model model,
                                       const brz_model_track_def *def, uint32_t *clip);
BRZ_API brz_status brz_model_add_bond(brz_world *world, brz_model model,
                                      const brz_model_bond_def *def);
/* Adds a property, or replaces the one whose key differs only in case, spaces or underscores. */
BRZ_API brz_status brz_model_set_property(brz_world *world, brz_model model, uint32_t node,
                                          const char *key, const char *value);

typedef struct brz_model_state {
    const char *name;
    brz_dvec3 low, high; /* bounds of all meshes, m; 0 if there are none */
    uint32_t node_count, look_count, joint_count, clip_count, bond_count;
    uint32_t first_material;
    uint64_t triangle_count;
    uint32_t warning_count; /* see brz_model_get_warning() */
    uint32_t reserved;
} brz_model_state;

typedef struct brz_model_node {
    const char *name;
    brz_mesh mesh; /* null if it has none; lasts as long as the model */
    brz_pose pose; /* in the parent */
    brz_vec3 scale;
    uint32_t parent;
    brz_pose model_pose; /* in the model: see brz_model_get_node_mesh() */
    uint32_t property_count;
    brz_bool is_skinned;
    brz_node_use use;
    uint32_t reserved;
} brz_model_node;

typedef struct brz_model_property {
    const char *key, *value;
} brz_model_property;

/* What the alpha of a look's colour map does. */
typedef enum brz_alpha_mode {
    BRZ_ALPHA_OPAQUE = 0, /* nothing */
    BRZ_ALPHA_MASK = 1,   /* where it is under alpha_cutoff there is a hole */
    BRZ_ALPHA_BLEND = 2   /* it multiplies the opacity */
} brz_alpha_mode;

typedef struct brz_model_look {
    const char *name;
    const char *texture_path; /* or null */
    const void *texture;      /* null if there is none, or its file was not found */
    uint64_t texture_size;
    brz_vec3 color;
    float opacity, roughness, metallic;
    brz_vec3 emission;  /* linear light, 0 or more */
    float transmission; /* 0 to 1: the share of light that passes through, as through glass */
    float alpha_cutoff;
    brz_alpha_mode alpha_mode;
    brz_bool is_double_sided;
    uint32_t reserved;
} brz_model_look;

/* A look's textures, with the channels that glTF gives them. Each multiplies the look's value. */
typedef enum brz_map_kind {
    BRZ_MAP_COLOR = 0,           /* sRGB and alpha: the look's `texture` */
    BRZ_MAP_METAL_ROUGHNESS = 1, /* roughness in green, metallic in blue */
    BRZ_MAP_NORMAL = 2,          /* along the tangent, the bitangent and the normal */
    BRZ_MAP_OCCLUSION = 3,       /* in red */
    BRZ_MAP_EMISSION = 4         /* sRGB */
} brz_map_kind;

typedef enum brz_wrap { BRZ_WRAP_REPEAT = 0, BRZ_WRAP_CLAMP = 1, BRZ_WRAP_MIRROR = 2 } brz_wrap;

typedef struct brz_model_map {
    const char *path;  /* or null */
    const void *bytes; /* of an image file; null if there is no such map, or it was not found */
    uint64_t size;
    /* A mesh's (u, v) is at (t[0] u + t[2] v + t[4], t[1] u + t[3] v + t[5]) in the image. */
    float transform[6];
    float strength;  /* of normals and occlusion; 1 for the rest */
    uint32_t uv_set; /* 0 for the mesh's uvs, which the colour always uses; 1 for second_uvs */
    brz_wrap wrap_u, wrap_v;
    brz_bool is_nearest; /* its pixels are to be seen as squares */
    uint32_t reserved;
} brz_model_map;

typedef struct brz_model_joint {
    float inverse_bind[16]; /* by columns */
    uint32_t node;
    uint32_t reserved;
} brz_model_joint;

typedef struct brz_model_clip {
    const char *name;
    double duration; /* s */
} brz_model_clip;

typedef struct brz_model_bond {
    brz_dvec3 centre;
    brz_vec3 normal; /* of unit length */
    float area;
    uint32_t first, second;
} brz_model_bond;

BRZ_API brz_status brz_model_get_state_sized(brz_world *world, brz_model model,
                                             brz_model_state *state, size_t size);
static inline brz_status brz_model_get_state(brz_world *world, brz_model model,
                                             brz_model_state *state) {
    return brz_model_get_state_sized(world, model, state, sizeof *state);
}

BRZ_API brz_status brz_model_get_node_sized(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_node *node, size_t size);
static inline brz_status brz_model_get_node(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_node *node) {
    return brz_model_get_node_sized(world, model, index, node, sizeof *node);
}

BRZ_API brz_status brz_model_get_look_sized(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_look *look, size_t size);
static inline brz_status brz_model_get_look(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_look *look) {
    return brz_model_get_look_sized(world, model, index, look, sizeof *look);
}

BRZ_API brz_status brz_model_get_map_sized(brz_world *world, brz_model model, uint32_t look,
                                           brz_map_kind kind, brz_model_map *map, size_t size);
static inline brz_status brz_model_get_map(brz_world *world, brz_model model, uint32_t look,
                                           brz_map_kind kind, brz_model_map *map) {
    return brz_model_get_map_sized(world, model, look, kind, map, sizeof *map);
}

BRZ_API brz_status brz_model_get_joint_sized(brz_world *world, brz_model model, uint32_t index,
                                             brz_model_joint *joint, size_t size);
static inline brz_status brz_model_get_joint(brz_world *world, brz_model model, uint32_t index,
                                             brz_model_joint *joint) {
    return brz_model_get_joint_sized(world, model, index, joint, sizeof *joint);
}

BRZ_API brz_status brz_model_get_clip_sized(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_clip *clip, size_t size);
static inline brz_status brz_model_get_clip(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_clip *clip) {
    return brz_model_get_clip_sized(world, model, index, clip, sizeof *clip);
}

BRZ_API brz_status brz_model_get_bond_sized(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_bond *bond, size_t size);
static inline brz_status brz_model_get_bond(brz_world *world, brz_model model, uint32_t index,
                                            brz_model_bond *bond) {
    return brz_model_get_bond_sized(world, model, index, bond, sizeof *bond);
}

BRZ_API brz_status brz_model_get_property_sized(brz_world *world, brz_model model, uint32_t node,
                                                uint32_t index, brz_model_property *property,
                                                size_t size);
static inline brz_status brz_model_get_property(brz_world *world, brz_model model, uint32_t node,
                                                uint32_t index, brz_model_property *property) {
    return brz_model_get_property_sized(world, model, node, index, property, sizeof *property);
}

/* A sentence about something in the model's file that was left out, or may have been misread. */
BRZ_API brz_status brz_model_get_warning(brz_world *world, brz_model model, uint32_t index,
                                         const char **text);

/* The node with exactly that name, or else the first whose name differs only in case or by an
 * ending such as Blender's ".001", or else BRZ_NODE_NONE. */
BRZ_API brz_status brz_model_find_node(brz_world *world, brz_model model, const char *name,
                                       uint32_t *node);

/* A node's mesh with all scale and shear applied, to be placed at its model_pose. It lasts as long
 * as the model. */
BRZ_API brz_status brz_model_get_node_mesh(brz_world *world, brz_model model, uint32_t node,
                                           brz_mesh *mesh);

/* Makes one mesh, in the model's coordinates, of a node and all below it, or of the whole model for
 * BRZ_NODE_NONE. Colliders and lower details are left out, unless there is nothing else. The mesh
 * is the caller's to destroy. */
BRZ_API brz_status brz_model_merge(brz_world *world, brz_model model, uint32_t node,
                                   brz_mesh *mesh);

/* A joint matrix is 16 floats by columns: where the joint is in the model, times its inverse bind
 * matrix. This writes one for each joint, `time` seconds into a clip, which repeats. */
BRZ_API brz_status brz_model_sample_clip(brz_world *world, brz_model model, uint32_t clip,
                                         double time, float *matrices, uint32_t joint_count);

/* Merges the whole model in the pose that the joint matrices give. A node with no skin follows the
 * nearest joint above it. The mesh is the caller's to destroy. */
BRZ_API brz_status brz_model_merge_posed(brz_world *world, brz_model model, const float *matrices,
                                         uint32_t joint_count, brz_mesh *mesh);

#endif
