#include "app/render/gl/marks.h"

typedef struct DustVertex {
    brz_vec3 centre;
    float radius, opacity, seed, heat;
} DustVertex;

typedef struct LineVertex {
    brz_vec3 position;
    uint8_t color[4];
} LineVertex;

/* Vertices with two attributes, for one use. */
typedef struct Stream {
    GLuint vertex_array, buffer;
} Stream;

static Stream open_stream(const void *vertices, size_t size) {
    Stream stream;
    glGenVertexArrays(1, &stream.vertex_array);
    glGenBuffers(1, &stream.buffer);
    glBindVertexArray(stream.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, stream.buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, vertices, GL_STREAM_DRAW);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return stream;
}

static void close_stream(Stream stream) {
    glDeleteVertexArrays(1, &stream.vertex_array);
    glDeleteBuffers(1, &stream.buffer);
}

brz_status brz_draw_dust(Context *context, const Frame *frame, Vec3 eye) {
    uint32_t count = frame->puffs.count;
    DustVertex *vertices = NEW_ARRAY(context, DustVertex, count);
    if (!vertices) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        Puff puff = frame->puffs.items[i];
        vertices[i] = (DustVertex){v3_narrow(v3_sub(puff.position, eye)), puff.radius, puff.opacity,
                                   puff.seed, puff.heat};
    }
    Stream stream = open_stream(vertices, count * sizeof *vertices);
    brz_free(context, vertices);
    glVertexAttribPointer(0, 4, GL_FLOAT, false, sizeof(DustVertex), NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, false, sizeof(DustVertex),
                          buffer_offset(offsetof(DustVertex, opacity)));
    glVertexAttribDivisor(0, 1);
    glVertexAttribDivisor(1, 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    close_stream(stream);
    return BRZ_OK;
}

brz_status brz_draw_lines(Context *context, GLuint program, const Frame *frame, Vec3 eye,
                          double focus) {
    uint32_t count = 2 * frame->lines.count;
    LineVertex *vertices = NEW_ARRAY(context, LineVertex, count);
    if (!vertices) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Line *line = &frame->lines.items[i / 2];
        Vec3 end = i % 2 ? line->to : line->from;
        if (line->relative_length > 0) {
            end = v3_add_scaled(line->from, v3_normalize(v3_sub(line->to, line->from)),
                                (i % 2 ? 0.5 : -0.5) * line->relative_length * focus);
        }
        vertices[i] = (LineVertex){v3_narrow(v3_sub(end, eye)),
                                   {(uint8_t)(line->color >> 16), (uint8_t)(line->color >> 8),
                                    (uint8_t)line->color, line->hidden_opacity}};
    }
    Stream stream = open_stream(vertices, count * sizeof *vertices);
    brz_free(context, vertices);
    glVertexAttribPointer(0, 3, GL_FLOAT, false, sizeof(LineVertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, true, sizeof(LineVertex),
                          buffer_offset(offsetof(LineVertex, color)));
    for (int is_hidden = 1; is_hidden >= 0; is_hidden--) {
        glDepthFunc(is_hidden ? GL_GEQUAL : GL_LESS);
        glUniform1i(glGetUniformLocation(program, "is_hidden"), is_hidden);
        glDrawArrays(GL_LINES, 0, (GLsizei)count);
    }
    close_stream(stream);
    return BRZ_OK;
}
