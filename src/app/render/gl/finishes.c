#include "app/render/gl/finishes.h"

#include "io/images.h"

#include <stdlib.h>
#include <string.h>

#define CUT_GRAIN 0.36F
#define ROUGH_GRAIN 0.11F /* on plain surfaces that are at least this rough: */
#define ROUGH 0.75F
#define SOLID_ALPHA 0.97F /* in a blended texture */

static bool is_color(brz_map_kind kind) {
    return kind == BRZ_MAP_COLOR || kind == BRZ_MAP_EMISSION;
}

static const Texture *find_texture(const Textures *textures, const ModelLook *look,
                                   brz_map_kind kind) {
    for (uint32_t i = 0; look->maps[kind].image && i < textures->all.count; i++) {
        const Texture *texture = &textures->all.items[i];
        if (texture->image == look->maps[kind].image && texture->is_srgb == is_color(kind)) {
            return texture;
        }
    }
    return NULL;
}

static Texture load_texture(const LookImage *image, bool is_srgb) {
    Texture texture = {image, is_srgb, 0};
    Pixels pixels = brz_decode_image(image);
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (pixels.data && pixels.width <= limit && pixels.height <= limit) {
        glGenTextures(1, &texture.name);
        bind_texture(UNIT_SPARE, GL_TEXTURE_2D, texture.name);
        glTexImage2D(GL_TEXTURE_2D, 0, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, pixels.width,
                     pixels.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    free(pixels.data);
    return texture;
}

static brz_status load_maps(Context *context, Textures *textures, const ModelLook *look) {
    if (!ARRAY_RESERVE(context, &textures->all, MAP_KINDS)) {
        return BRZ_ERROR_MEMORY;
    }
    for (brz_map_kind kind = 0; kind <= BRZ_MAP_EMISSION; kind++) {
        if (look_image(look, kind) && !find_texture(textures, look, kind)) {
            ARRAY_APPEND(&textures->all, load_texture(look_image(look, kind), is_color(kind)));
        }
    }
    return BRZ_OK;
}

brz_status brz_update_textures(Context *context, Textures *textures, const Palette *palette) {
    if (!textures->samplers[0]) {
        glGenSamplers(MAP_KINDS, textures->samplers);
    }
    for (; textures->paint_count < palette->count; textures->paint_count++) {
        TRY(load_maps(context, textures, &palette->items[textures->paint_count].surface));
        TRY(load_maps(context, textures, &palette->items[textures->paint_count].inner));
    }
    return BRZ_OK;
}

void brz_free_textures(Context *context, Textures *textures) {
    for (uint32_t i = 0; i < textures->all.count; i++) {
        glDeleteTextures(1, &textures->all.items[i].name);
    }
    glDeleteSamplers(MAP_KINDS, textures->samplers);
    ARRAY_FREE(context, &textures->all);
    *textures = (Textures){0};
}

bool brz_has_maps(const ModelLook *look) {
    return look->images.count > 0 || look->alpha_mode == BRZ_ALPHA_MASK;
}

bool brz_has_solid_parts(const ModelLook *look) {
    return look->opacity >= 1 && look->transmission == 0;
}

bool brz_has_clear_parts(const ModelLook *look) {
    return !brz_has_solid_parts(look) ||
           (look->alpha_mode == BRZ_ALPHA_BLEND && brz_has_maps(look));
}

static void bind_map(const Textures *textures, brz_map_kind kind, const LookMap *map, GLuint name) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    GLuint sampler = textures->samplers[kind];
    Unit unit = (Unit)(UNIT_COLOR_MAP + kind);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[map->wrap_u]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, map->is_nearest ? GL_NEAREST : GL_LINEAR);
    glBindSampler(unit, sampler);
    bind_texture(unit, GL_TEXTURE_2D, name);
}

/* Returns whether the colour has a map. */
static bool apply_maps(GLuint program, const Textures *textures, const ModelLook *look,
                       bool is_glass) {
    float transforms[MAP_KINDS][6];
    GLint sets[MAP_KINDS];
    for (brz_map_kind kind = 0; kind <= BRZ_MAP_EMISSION; kind++) {
        const Texture *texture = find_texture(textures, look, kind);
        GLuint name = texture ? texture->name : 0;
        memcpy(transforms[kind], look->maps[kind].transform, sizeof transforms[kind]);
        sets[kind] = name ? (GLint)look->maps[kind].uv_set : -1;
        bind_map(textures, kind, &look->maps[kind], name);
    }
    glUniformMatrix3x2fv(glGetUniformLocation(program, "map_transforms"), MAP_KINDS, false,
                         *transforms);
    glUniform1iv(glGetUniformLocation(program, "map_sets"), MAP_KINDS, sets);
    glUniform2f(glGetUniformLocation(program, "map_strengths"), look->maps[BRZ_MAP_NORMAL].strength,
                look->maps[BRZ_MAP_OCCLUSION].strength);
    bool is_blended = look->alpha_mode == BRZ_ALPHA_BLEND;
    float lowest = look->alpha_mode == BRZ_ALPHA_MASK ? look->alpha_cutoff
                   : !is_blended                      ? 0
                   : is_glass                         ? 1 - SOLID_ALPHA
                                                      : SOLID_ALPHA;
    glUniform3f(glGetUniformLocation(program, "alpha_rule"), lowest,
                is_glass && brz_has_solid_parts(look) ? SOLID_ALPHA : 2, is_blended);
    return sets[BRZ_MAP_COLOR] >= 0;
}

void brz_apply_finish(GLuint program, const Textures *textures, const Paint *paint, bool is_cut,
                      bool is_glass) {
    const ModelLook *look = brz_face_look(paint, is_cut);
    bool is_textured = brz_has_maps(look) && apply_maps(program, textures, look, is_glass);
    /* A model's looks are shown as its file has them. */
    bool has_grain = !is_glass && !is_textured && !paint->is_from_model;
    float grain = is_cut ? CUT_GRAIN : look->roughness >= ROUGH ? ROUGH_GRAIN : 0;
    glUniform4f(glGetUniformLocation(program, "base_color"), look->color.x, look->color.y,
                look->color.z, look->opacity);
    glUniform4f(glGetUniformLocation(program, "finish"), look->roughness, look->metallic,
                has_grain ? grain : 0, look->transmission);
    glUniform3f(glGetUniformLocation(program, "emission"), look->emission.x, look->emission.y,
                look->emission.z);
    glUniform1i(glGetUniformLocation(program, "is_glass"), is_glass);
}
