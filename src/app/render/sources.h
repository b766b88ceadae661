/* The nodes of the models that a scene loaded, so that an animation can name what it shows. */
#ifndef BRZ_APP_RENDER_SOURCES_H
#define BRZ_APP_RENDER_SOURCES_H

#include "geometry/model/model.h"

/* A copy of what is needed of a node, since the scene may destroy its model. */
typedef struct SourceNode {
    const char *name;
    const char *model_name; /* without its extension */
    const ModelProperty *properties;
    uint32_t property_count;
    const brz_mesh_range *ranges;
    uint32_t range_count;
    Box bounds[2]; /* of its mesh as a visual may have it: in its own place, and in the model */
} SourceNode;

typedef ARRAY(SourceNode) SourceNodes;

/* Adds the model's nodes that are drawn. All is in the arena. */
void brz_note_source_nodes(Arena *arena, const Model *model, SourceNodes *nodes);

/* What a visual's mesh is. */
typedef struct Provenance {
    const char *name;       /* null if it is from no model */
    const SourceNode *node; /* null if it is of several */
    bool is_piece;
} Provenance;

/* A mesh is a node if it has its materials and its bounds. Nodes that are alike, such as wheels,
 * are taken in turn: `uses` counts how often each was. Any other mesh comes from the one node that
 * has its material, or else from the model. */
Provenance brz_trace_mesh(const SourceNodes *nodes, const brz_mesh_view *mesh, uint32_t *uses);

#endif
