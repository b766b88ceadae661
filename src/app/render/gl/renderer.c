/* The passes: shadow maps; the nearest surface of each pixel; how much sky and sun that surface
 * sees; and then the picture itself, with four samples a pixel. Working out the light once a pixel
 * keeps a deep heap of rubble affordable on a software rasterizer. */
#include "app/render/gl/renderer.h"

#include "app/render/gl/batches.h"
#include "app/render/gl/finishes.h"
#include "app/render/gl/marks.h"
#include "app/render/gl/targets.h"
#include "app/render/gl/view.h"

#define NO_SURFACE 1e30F /* as in common.glsl */

struct Renderer {
    Context *context;
    GLuint programs[PROGRAM_COUNT];
    GLuint view_buffer, no_vertices, caption;
    Targets targets;
    Batches batches;
    Textures textures;
};

typedef enum MeshPass { PASS_DEPTH, PASS_OPAQUE, PASS_GLASS } MeshPass;

brz_status brz_create_renderer(Context *context, Renderer **renderer) {
    Renderer *made = NEW(context, Renderer);
    if (!made) {
        return BRZ_ERROR_MEMORY;
    }
    made->context = context;
    glGenBuffers(1, &made->view_buffer);
    glGenVertexArrays(1, &made->no_vertices);
    glGenTextures(1, &made->caption);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    brz_status status = brz_compile_programs(context, made->programs);
    if (status != BRZ_OK) {
        brz_destroy_renderer(made);
        return status;
    }
    *renderer = made;
    return BRZ_OK;
}

void brz_forget_gallery(Renderer *renderer) {
    brz_free_batches(renderer->context, &renderer->batches);
    renderer->batches = (Batches){0};
    brz_free_textures(renderer->context, &renderer->textures);
}

void brz_destroy_renderer(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    brz_forget_gallery(renderer);
    brz_free_targets(&renderer->targets);
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        glDeleteProgram(renderer->programs[i]);
    }
    glDeleteBuffers(1, &renderer->view_buffer);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    glDeleteTextures(1, &renderer->caption);
    brz_free(renderer->context, renderer);
}

static void enable_if(GLenum capability, bool is_on) {
    if (is_on) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

static GLuint use_program(const Renderer *renderer, Program which, mat4 projection) {
    GLuint program = renderer->programs[which];
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, false, projection[0]);
    return program;
}

static void cover_screen(const Renderer *renderer, Program program) {
    glDisable(GL_DEPTH_TEST);
    glUseProgram(renderer->programs[program]);
    glBindVertexArray(renderer->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Those runs of the pass that need, or do not need, a program that reads maps. */
static void draw_runs(const Renderer *renderer, GLuint program, const Palette *palette,
                      MeshPass pass, bool reads_maps) {
    GLint first_slot = glGetUniformLocation(program, "first_slot");
    bool is_glass = pass == PASS_GLASS;
    for (uint32_t i = 0; i < renderer->batches.draws.count; i++) {
        Draw draw = renderer->batches.draws.items[i];
        const Batch *batch = &renderer->batches.batches.items[draw.batch];
        glBindVertexArray(batch->vertex_array);
        glUniform1i(first_slot, draw.first_slot);
        for (uint32_t k = 0; k < batch->runs.count; k++) {
            Run run = batch->runs.items[k];
            const Paint *paint = &palette->items[run.paint];
            const ModelLook *look = brz_face_look(paint, run.is_cut);
            bool has_holes = look->alpha_mode != BRZ_ALPHA_OPAQUE;
            if (!(is_glass ? brz_has_clear_parts(look) : brz_has_solid_parts(look)) ||
                reads_maps != (brz_has_maps(look) && (pass != PASS_DEPTH || has_holes))) {
                continue;
            }
            if (pass != PASS_DEPTH || reads_maps) {
                brz_apply_finish(program, &renderer->textures, paint, run.is_cut, is_glass);
            }
            enable_if(GL_CULL_FACE, is_glass || (run.is_closed && !has_holes));
            glDrawElements(GL_TRIANGLES, (GLsizei)run.index_count, GL_UNSIGNED_INT,
                           buffer_offset(run.first_index * sizeof(uint32_t)));
        }
    }
}

static void draw_meshes(const Renderer *renderer, Program program, mat4 projection,
                        const Palette *palette, MeshPass pass) {
    glEnable(GL_DEPTH_TEST);
    enable_if(GL_CLIP_DISTANCE0, pass != PASS_DEPTH);
    /* The far side of glass comes first, so that the order of its triangles does not show. */
    for (int side = pass == PASS_GLASS ? 0 : 1; side < 2; side++) {
        glCullFace(side == 0 ? GL_FRONT : GL_BACK);
        draw_runs(renderer, use_program(renderer, program, projection), palette, pass, false);
        draw_runs(renderer, use_program(renderer, program + 1, projection), palette, pass, true);
    }
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_CULL_FACE);
}

static void draw_light(const Renderer *renderer, const Palette *palette, View *view) {
    const Targets *targets = &renderer->targets;
    glEnable(GL_DEPTH_CLAMP);
    for (int map = 0; map < 2 && view->shadow_texels[map] > 0; map++) {
        brz_use_target(targets, map ? TARGET_FAR_SHADOWS : TARGET_NEAR_SHADOWS);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_meshes(renderer, PROGRAM_SHADOW, view->shadow_maps[map], palette, PASS_DEPTH);
    }
    glDisable(GL_DEPTH_CLAMP);

    brz_use_target(targets, TARGET_SURFACES);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 1, 0, NO_SURFACE});
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_meshes(renderer, PROGRAM_SURFACE, view->projection, palette, PASS_DEPTH);

    brz_use_target(targets, TARGET_RAW_LIGHT);
    bind_texture(UNIT_SURFACES, GL_TEXTURE_2D, targets->textures[TARGET_SURFACES]);
    cover_screen(renderer, PROGRAM_LIGHT);

    brz_use_target(targets, TARGET_LIGHT);
    bind_texture(UNIT_LIGHT, GL_TEXTURE_2D, targets->textures[TARGET_RAW_LIGHT]);
    cover_screen(renderer, PROGRAM_BLUR);
    bind_texture(UNIT_LIGHT, GL_TEXTURE_2D, targets->textures[TARGET_LIGHT]);
}

/* Glass and dust are not sorted: layers of nearly one colour look the same in any order. */
static brz_status draw_picture(const Renderer *renderer, const Frame *frame, const Palette *palette,
                               View *view, Vec3 eye) {
    brz_use_target(&renderer->targets, TARGET_SAMPLES);
    glClear(GL_DEPTH_BUFFER_BIT);
    cover_screen(renderer, PROGRAM_BACKDROP);
    draw_meshes(renderer, PROGRAM_MESH, view->projection, palette, PASS_OPAQUE);
    glEnable(GL_BLEND);
    glDepthMask(false);
    draw_meshes(renderer, PROGRAM_MESH, view->projection, palette, PASS_GLASS);
    if (frame->puffs.count > 0) {
        glDisable(GL_DEPTH_TEST);
        use_program(renderer, PROGRAM_DUST, view->projection);
        TRY(brz_draw_dust(renderer->context, frame, eye));
    }
    if (frame->lines.count > 0) {
        glEnable(GL_DEPTH_TEST);
        GLuint program = use_program(renderer, PROGRAM_LINE, view->projection);
        TRY(brz_draw_lines(renderer->context, program, frame, eye, view->focus));
    }
    return BRZ_OK;
}

static void copy_target(const Targets *targets, Target source, GLuint destination) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets->framebuffers[source]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    glBlitFramebuffer(0, 0, targets->width, targets->height, 0, 0, targets->width, targets->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

brz_status brz_draw_frame(Renderer *renderer, const Frame *frame, const Palette *palette,
                          const Camera *camera, int width, int height) {
    Context *context = renderer->context;
    Targets *targets = &renderer->targets;
    Vec3 eye = brz_camera_axes(camera).eye;
    TRY(brz_resize_targets(context, targets, width, height));
    TRY(brz_update_textures(context, &renderer->textures, palette));
    TRY(brz_update_batches(context, &renderer->batches, frame, palette->count, eye,
                           2 * tan(camera->field_of_view / 2) / height));
    View view;
    brz_compute_view(camera, frame->ground, renderer->batches.bounds, width, height,
                     targets->shadow_size, &view);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STREAM_DRAW);

    glDisable(GL_BLEND);
    glDepthMask(true);
    draw_light(renderer, palette, &view);
    TRY(draw_picture(renderer, frame, palette, &view, eye));
    copy_target(targets, TARGET_SAMPLES, targets->framebuffers[TARGET_PICTURE]);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR) {
        return FAIL(context, error == GL_OUT_OF_MEMORY ? BRZ_ERROR_MEMORY : BRZ_ERROR_UNSUPPORTED,
                    "OpenGL failed with error 0x%04x on a picture of %u visuals", error,
                    frame->items.count);
    }
    return BRZ_OK;
}

void brz_read_picture(Renderer *renderer, Image *image, int x, int y) {
    const Targets *targets = &renderer->targets;
    brz_use_target(targets, TARGET_PICTURE);
    /* OpenGL counts rows from the bottom. */
    for (int row = 0; row < targets->height; row++) {
        size_t first = (size_t)(y + row) * (size_t)image->width + (size_t)x;
        glReadPixels(0, targets->height - 1 - row, targets->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     image->pixels + 4 * first);
    }
}

void brz_show_picture(Renderer *renderer, const Image *caption) {
    copy_target(&renderer->targets, TARGET_PICTURE, 0);
    bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, renderer->caption);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, caption->width, caption->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, caption->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    cover_screen(renderer, PROGRAM_CAPTION);
}
