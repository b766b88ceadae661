#include "app/render/gl/programs.h"

#include "shader_sources.h"

static void attach_shader(GLuint program, Program which, GLenum stage,
                          const unsigned char *source) {
    bool draws_meshes = which <= PROGRAM_MAPPED_MESH;
    const char *parts[] = {"#version 330 core\n",
                           draws_meshes && which % 2 == 1 ? "#define MAPPED\n" : "",
                           (const char *)common_glsl,
                           draws_meshes && stage == GL_FRAGMENT_SHADER ? (const char *)maps_glsl
                                                                       : "",
                           "#line 1\n",
                           (const char *)source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static brz_status explain_failure(Context *context, GLuint program) {
    GLuint shaders[2] = {0};
    glGetAttachedShaders(program, 2, NULL, shaders);
    char log[300] = "";
    for (int i = 0; i < 2 && !log[0]; i++) {
        glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    }
    if (!log[0]) {
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    return FAIL(context, BRZ_ERROR_UNSUPPORTED, "the OpenGL driver refused a shader: %s", log);
}

brz_status brz_compile_programs(Context *context, GLuint programs[PROGRAM_COUNT]) {
    static const unsigned char *const sources[PROGRAM_COUNT][2] = {
        [PROGRAM_SHADOW] = {mesh_vert, shadow_frag},
        [PROGRAM_MAPPED_SHADOW] = {mesh_vert, shadow_frag},
        [PROGRAM_SURFACE] = {mesh_vert, surface_frag},
        [PROGRAM_MAPPED_SURFACE] = {mesh_vert, surface_frag},
        [PROGRAM_LIGHT] = {screen_vert, light_frag},
        [PROGRAM_BLUR] = {screen_vert, blur_frag},
        [PROGRAM_BACKDROP] = {screen_vert, backdrop_frag},
        [PROGRAM_MESH] = {mesh_vert, mesh_frag},
        [PROGRAM_MAPPED_MESH] = {mesh_vert, mesh_frag},
        [PROGRAM_DUST] = {dust_vert, dust_frag},
        [PROGRAM_LINE] = {line_vert, line_frag},
        [PROGRAM_CAPTION] = {screen_vert, caption_frag},
    };
    static const char *const samplers[UNIT_SPARE] = {
        "poses",     "shadows",   "surfaces",   "light",         "image",
        "color_map", "metal_map", "normal_map", "occlusion_map", "emission_map"};
    for (Program i = 0; i < PROGRAM_COUNT; i++) {
        GLuint program = programs[i] = glCreateProgram();
        attach_shader(program, i, GL_VERTEX_SHADER, sources[i][0]);
        attach_shader(program, i, GL_FRAGMENT_SHADER, sources[i][1]);
        glLinkProgram(program);
        GLint is_linked = 0;
        glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
        if (!is_linked) {
            return explain_failure(context, program);
        }
        glUseProgram(program);
        for (int unit = 0; unit < UNIT_SPARE; unit++) {
            glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
        }
    }
    return BRZ_OK;
}
