/* A tree of named nodes, shared by counting references. Read its fields freely: a model with more
 * than one reference never changes, but for the meshes that it makes on first need. */
#ifndef BRZ_GEOMETRY_MODEL_MODEL_H
#define BRZ_GEOMETRY_MODEL_MODEL_H

#include "base/array.h"
#include "geometry/affine.h"
#include "geometry/mesh.h"
#include "geometry/model/look.h"

#include <brisance/model.h>

typedef struct ModelProperty {
    char *key, *value;
    bool is_json; /* its file had a number, a flag or a list, which `value` spells as JSON */
} ModelProperty;

/* How one vertex follows the joints. The weights add up to 1, or are all 0. */
typedef struct Influence {
    uint16_t joints[4];
    float weights[4];
} Influence;

/* A parent comes before its children. BRZ_NODE_NONE stands for no node or joint. */
typedef struct ModelNode {
    char *name;
    uint32_t parent;
    brz_node_use use;
    uint32_t joint; /* the first joint that is this node */
    Pose pose;      /* in the parent, after `scale` */
    Vec3 scale;
    Affine transform;      /* from `mesh` to the model, exactly */
    Pose model_pose;       /* `transform` without its scale and shear */
    Mesh *mesh;            /* or null */
    Mesh *placed;          /* see brz_place_node() */
    Mesh *merged;          /* see brz_merge_under() */
    Influence *influences; /* one for each vertex of `mesh`, or null */
    ARRAY(ModelProperty) properties;
} ModelNode;

typedef struct ModelJoint {
    uint32_t node;
    Affine inverse_bind;
    Affine rest; /* its joint matrix with no clip */
} ModelJoint;

/* The arrays are one allocation, which starts at `times`. The others may be null. */
typedef struct ModelTrack {
    uint32_t clip, node, key_count;
    float *times;
    brz_vec3 *positions;
    brz_quat *rotations;
    brz_vec3 *scales;
} ModelTrack;

typedef struct ModelClip {
    char *name;
    double duration;
} ModelClip;

typedef struct Model {
    char *name;
    ARRAY(ModelNode) nodes;
    ARRAY(ModelLook) looks;
    ARRAY(ModelJoint) joints;
    ARRAY(ModelClip) clips;
    ARRAY(ModelTrack) tracks;
    ARRAY(brz_model_bond) bonds; /* between nodes, in the model's coordinates */
    ARRAY(char *) warnings;      /* what its file had that it could not keep */
    Mesh *merged;                /* see brz_merge_model() */
    uint64_t key;                /* the user's name for it in snapshots, or 0 */
    uint32_t first_material;
    uint32_t references;
    bool is_from_blender; /* its file says so */
} Model;

extern const HandleKind brz_model_kind;

/* Lifetime: model.c */

/* Empty, with one reference. Null if memory ran out. */
BRZ_API Model *brz_new_model(Context *context, const char *name, uint32_t first_material);

static inline Model *retain_model(Model *model) {
    model->references++;
    return model;
}

/* Safe on null. */
BRZ_API void brz_release_model(Context *context, Model *model);
/* Hands one reference over to the user, also when it fails. */
BRZ_API brz_status brz_give_model(Context *context, Model *model, brz_model *handle);
/* Null, with a BRZ_ERROR_HANDLE recorded. */
BRZ_API Model *brz_resolve_model(Context *context, brz_model handle, const char *argument);

/* Building, from arguments that have been checked: model.c and skin.c */

/* Retains `mesh`, which may be null. The node is the last in the list. */
BRZ_API brz_status brz_add_node(Context *context, Model *model, const char *name, uint32_t parent,
                                const Affine *local, Mesh *mesh);
BRZ_API brz_status brz_add_look(Context *context, Model *model, const brz_model_look_def *def);
BRZ_API brz_status brz_copy_look(Context *context, Model *model, const ModelLook *look);
BRZ_API brz_status brz_set_property(Context *context, ModelNode *node, const char *key,
                                    const char *value);
/* The same, for a value that may be JSON. */
BRZ_API brz_status brz_set_typed_property(Context *context, ModelNode *node, const char *key,
                                          const char *value, bool is_json);
/* A warning that the model has already is not added again. */
BRZ_API brz_status brz_add_warning(Context *context, Model *model, const char *format, ...)
    PRINTF_LIKE(3);

/* Queries: model.c */

/* Whether `node` is `ancestor` or lies below it. All nodes lie below BRZ_NODE_NONE. */
BRZ_API bool brz_node_is_under(const Model *model, uint32_t node, uint32_t ancestor);
BRZ_API brz_model_bond brz_transform_bond(brz_model_bond bond, const Affine *transform);
/* The look of a mesh range's material, or null. */
BRZ_API const ModelLook *brz_find_look(const Model *model, uint32_t material);
/* For the look of baked cut faces, that of their surface; else `look` itself, which may be null. */
const ModelLook *brz_outer_look(const Model *model, const ModelLook *look);

/* Meshes: model_mesh.c. A skinned mesh is taken in the pose of the model's own nodes. */

/* The node's mesh with scale, mirroring and shear applied, to be placed at node->model_pose. The
 * model keeps the reference, so all users share the mesh, its solid and its collider. */
BRZ_API brz_status brz_place_node(Context *context, Model *model, uint32_t node, Mesh **mesh);
/* A new mesh of the listed nodes (not their children), in the coordinates of `frame`, which is a
 * pose in the model. Its vertices are those of the nodes, in the order of the list. */
BRZ_API brz_status brz_merge_nodes(Context *context, const Model *model, const uint32_t *nodes,
                                   uint32_t count, Pose frame, Mesh **mesh);
/* The same for a node and all below it, or all nodes for BRZ_NODE_NONE. Colliders and lower details
 * are left out, unless there is nothing else. */
BRZ_API brz_status brz_merge_subtree(Context *context, const Model *model, uint32_t node,
                                     Pose frame, Mesh **mesh);
/* The same in the model's coordinates. The model keeps the reference. */
brz_status brz_merge_under(Context *context, Model *model, uint32_t node, Mesh **mesh);
/* All nodes, in the model's coordinates. The model keeps the reference. */
BRZ_API brz_status brz_merge_model(Context *context, Model *model, Mesh **mesh);

/* Exact bounds in the model, or box_empty(): of the node's own mesh, and of it with all below. */
BRZ_API Box brz_node_bounds(const Model *model, uint32_t node);
BRZ_API Box brz_subtree_bounds(const Model *model, uint32_t node);

/* Names and properties as artists type them: model_text.c. Only ASCII letters have a case. */

/* The length of a name without trailing spaces and endings such as ".001". */
BRZ_API size_t brz_name_length(const char *name);
/* The level that a name such as $lod2 or wall_LOD2 gives, or -1. *stem is the length of "wall". */
BRZ_API int brz_name_lod(const char *name, size_t *stem);
BRZ_API brz_node_use brz_name_use(const char *name);
/* Equal but for case, spaces around them and such endings. */
BRZ_API bool brz_names_match(const char *a, const char *b);
/* Whether `text` starts with `start`, in any case. */
BRZ_API bool brz_starts_with(const char *text, const char *start);
/* Equal but for case, spaces, hyphens and underscores: "Size Var" is "sizevar". */
BRZ_API bool brz_keys_match(const char *a, const char *b);
/* The exact name, else the first that matches, else BRZ_NODE_NONE. */
BRZ_API uint32_t brz_find_node(const Model *model, const char *name);
/* The value, or null. It has no spaces around it. */
BRZ_API const char *brz_find_property(const ModelNode *node, const char *key);
/* A finite number and nothing else, with a point or a comma, whatever the locale. */
BRZ_API bool brz_parse_number(const char *text, double *value);
/* true, yes, on, no text or a number but 0; false, no, off or 0. */
BRZ_API bool brz_parse_flag(const char *text, bool *value);

#endif
