#include "app/render/gl/finishes.h"

#include "base/floats.h"

#include <limits.h>

#include <stb_image.h>

#define CUT_GRAIN 0.36F
#define ROUGH_GRAIN 0.11F /* on plain surfaces that are at least this rough: */
#define ROUGH 0.75F

static Texture load_texture(const Appearance *appearance) {
    Texture texture = {0, {1, 1, 1}};
    int width = 0;
    int height = 0;
    uint8_t *pixels = NULL;
    if (appearance->image && appearance->image_size <= INT_MAX) {
        pixels = stbi_load_from_memory(appearance->image, (int)appearance->image_size, &width,
                                       &height, NULL, 4);
    }
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (pixels && width > 0 && height > 0 && width <= limit && height <= limit) {
        size_t count = (size_t)width * (size_t)height;
        double sums[4] = {0};
        for (size_t i = 0; i < 4 * count; i++) {
            sums[i % 4] += pixels[i];
        }
        for (int i = 0; i < 3; i++) {
            texture.average[i] = (float)(sums[i] / 255 / (double)count);
        }
        glGenTextures(1, &texture.name);
        bind_texture(UNIT_SPARE, GL_TEXTURE_2D, texture.name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    stbi_image_free(pixels);
    return texture;
}

brz_status brz_update_textures(Context *context, Textures *textures, const Palette *palette) {
    if (!ARRAY_RESERVE(context, textures, palette->count - textures->count)) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = textures->count; i < palette->count; i++) {
        ARRAY_APPEND(textures, load_texture(&palette->items[i].appearance));
    }
    return BRZ_OK;
}

void brz_free_textures(Context *context, Textures *textures) {
    for (uint32_t i = 0; i < textures->count; i++) {
        glDeleteTextures(1, &textures->items[i].name);
    }
    ARRAY_FREE(context, textures);
}

void brz_apply_finish(GLuint program, const Paint *paint, const Texture *texture, bool is_cut) {
    Appearance look = paint->appearance;
    GLuint image = texture->name;
    bool is_opaque = look.color[3] >= 1;
    if (is_cut && brz_cut_needs_own_color(paint)) {
        glm_vec3_mul(look.color, (float *)texture->average, look.color);
        look = brz_cut_appearance(look);
        image = 0;
    }
    float grain = is_cut ? CUT_GRAIN : look.roughness >= ROUGH ? ROUGH_GRAIN : 0;
    glUniform4f(glGetUniformLocation(program, "base_color"), linear_from_srgb(look.color[0]),
                linear_from_srgb(look.color[1]), linear_from_srgb(look.color[2]), look.color[3]);
    glUniform3f(glGetUniformLocation(program, "finish"), look.roughness, look.metallic,
                is_opaque && !image ? grain : 0);
    glUniform1i(glGetUniformLocation(program, "is_textured"), image != 0);
    bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, image);
}
