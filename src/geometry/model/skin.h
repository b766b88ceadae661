/* Poses a model: clips move nodes, nodes move joints, and joints move vertices.
 *
 * A joint matrix takes a skinned mesh's coordinates to the model's: where the joint is, times its
 * inverse bind. `joints` below has one for each of model->joints, or is null for the pose of the
 * model's own nodes. A node with no skin follows the nearest joint above it. */
#ifndef BRZ_GEOMETRY_MODEL_SKIN_H
#define BRZ_GEOMETRY_MODEL_SKIN_H

#include "geometry/model/model.h"

/* The joint matrices `time` seconds into a clip, which repeats. */
BRZ_API brz_status brz_sample_clip(Context *context, const Model *model, uint32_t clip, double time,
                                   Affine *joints);
/* Checks a caller's matrices (16 floats each, by columns) and their count, and converts them.
 * `joints` is unchanged on failure. */
BRZ_API brz_status brz_read_joint_matrices(Context *context, const Model *model,
                                           const float *matrices, uint32_t count, Affine *joints);

/* Where a node is in the model, in that pose. */
BRZ_API Affine brz_posed_node(const Model *model, uint32_t node, const Affine *joints);
/* What takes one vertex of a skinned node's mesh to the model. */
Affine brz_posed_vertex(const Model *model, uint32_t node, uint32_t vertex, const Affine *joints);

/* A new mesh of the whole model, in its coordinates. Every pose has the vertices and triangles of
 * brz_merge_model(), in the same order. */
BRZ_API brz_status brz_pose_model(Context *context, const Model *model, const Affine *joints,
                                  Mesh **mesh);
/* The same for the listed nodes, as in brz_merge_nodes(). */
BRZ_API brz_status brz_pose_nodes(Context *context, const Model *model, const uint32_t *nodes,
                                  uint32_t count, const Affine *joints, Pose frame, Mesh **mesh);
/* Only the vertices of brz_pose_model(), into the caller's arrays. `normals` may be null. */
BRZ_API void brz_pose_vertices(const Model *model, const Affine *joints, brz_vec3 *positions,
                               brz_vec3 *normals);

/* Building, from arguments that have been checked. A null `inverse_bind` undoes the node's own. */
BRZ_API brz_status brz_add_joint(Context *context, Model *model, uint32_t node,
                                 const Affine *inverse_bind);
BRZ_API brz_status brz_add_track(Context *context, Model *model, const brz_model_track_def *def);
/* Makes the weights add up to 1. */
BRZ_API void brz_normalize_influence(Influence *influence);

#endif
