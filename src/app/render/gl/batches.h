/* A frame's meshes, in OpenGL's buffers.
 *
 * A draw call costs more than a small piece does, so all small meshes are merged into one batch,
 * in which each vertex names the slot that holds its pose. A large mesh has a batch of its own,
 * however many items share it. While things only move, only the poses are sent again. */
#ifndef BRZ_APP_RENDER_GL_BATCHES_H
#define BRZ_APP_RENDER_GL_BATCHES_H

#include "app/render/frame.h"
#include "app/render/gl/programs.h"

/* Triangles that are drawn alike. */
typedef struct Run {
    uint32_t paint;
    bool is_cut, is_closed;
    uint32_t first_index, index_count;
} Run;

typedef struct Batch {
    GLuint vertex_array, buffers[2];
    ARRAY(Run) runs;
    uint64_t signature; /* of what is in it */
    bool is_used;
} Batch;

typedef struct Draw {
    uint32_t batch;
    int first_slot;
} Draw;

typedef struct Batches {
    ARRAY(Batch) batches;
    ARRAY(Draw) draws;
    GLuint pose_buffer, pose_texture;
    Box bounds; /* of the items, from the eye */
} Batches;

/* Poses are taken from `eye`. `pixel_size` is that of a pixel at a distance of 1, and decides the
 * levels of detail. */
brz_status brz_update_batches(Context *context, Batches *batches, const Frame *frame,
                              uint32_t paint_count, Vec3 eye, double pixel_size);
void brz_free_batches(Context *context, Batches *batches);

#endif
