#include "app/render/gl/targets.h"

#define SAMPLES 4 /* the most that every OpenGL 3.3 has */

static void attach_color(Targets *targets, Target target, GLint format) {
    bind_texture(UNIT_SPARE, GL_TEXTURE_2D, targets->textures[target]);
    glTexImage2D(GL_TEXTURE_2D, 0, format, targets->width, targets->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[target]);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, targets->textures[target], 0);
}

static void attach_buffer(Targets *targets, Target target, GLuint buffer, GLenum attachment,
                          int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24
                                                                       : GL_RGBA8,
                                     targets->width, targets->height);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[target]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void attach_shadow_maps(Targets *targets) {
    GLuint maps = targets->textures[TARGET_NEAR_SHADOWS];
    bind_texture(UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, maps);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, targets->shadow_size,
                 targets->shadow_size, 2, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    for (int layer = 0; layer < 2; layer++) {
        glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[TARGET_NEAR_SHADOWS + layer]);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps, 0, layer);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
}

brz_status brz_resize_targets(Context *context, Targets *targets, int width, int height) {
    if (targets->width == width && targets->height == height) {
        return BRZ_OK;
    }
    brz_free_targets(targets);
    int shadow_size = height <= 240 ? 512 : height <= 480 ? 1024 : 2048;
    *targets = (Targets){.width = width, .height = height, .shadow_size = shadow_size};
    glGenFramebuffers(TARGET_COUNT, targets->framebuffers);
    glGenTextures(TARGET_COUNT, targets->textures);
    glGenRenderbuffers(COUNT_OF(targets->renderbuffers), targets->renderbuffers);
    attach_color(targets, TARGET_SURFACES, GL_RGBA32F);
    attach_color(targets, TARGET_RAW_LIGHT, GL_RGBA32F);
    attach_color(targets, TARGET_LIGHT, GL_RGBA32F);
    attach_color(targets, TARGET_PICTURE, GL_RGBA8);
    attach_buffer(targets, TARGET_SURFACES, targets->renderbuffers[0], GL_DEPTH_ATTACHMENT, 0);
    attach_buffer(targets, TARGET_SAMPLES, targets->renderbuffers[1], GL_DEPTH_ATTACHMENT, SAMPLES);
    attach_buffer(targets, TARGET_SAMPLES, targets->renderbuffers[2], GL_COLOR_ATTACHMENT0,
                  SAMPLES);
    attach_shadow_maps(targets);
    for (int i = 0; i < TARGET_COUNT; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[i]);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            brz_free_targets(targets);
            return FAIL(context, BRZ_ERROR_LIMIT,
                        "the OpenGL driver cannot draw a picture of %d by %d pixels", width,
                        height);
        }
    }
    return BRZ_OK;
}

void brz_free_targets(Targets *targets) {
    glDeleteFramebuffers(TARGET_COUNT, targets->framebuffers);
    glDeleteTextures(TARGET_COUNT, targets->textures);
    glDeleteRenderbuffers(COUNT_OF(targets->renderbuffers), targets->renderbuffers);
    *targets = (Targets){0};
}

void brz_use_target(const Targets *targets, Target target) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffers[target]);
    if (target >= TARGET_NEAR_SHADOWS) {
        glViewport(0, 0, targets->shadow_size, targets->shadow_size);
    } else {
        glViewport(0, 0, targets->width, targets->height);
    }
}
