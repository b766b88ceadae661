#include "app/render/gl/batches.h"

#include "base/floats.h"
#include "base/random.h"

#include <string.h>

#define LARGE_MESH 1500   /* vertices */
#define FULL_DETAIL 100.0 /* pixels across; each halving of it takes the next level */
#define KINDS_A_PAINT 4   /* cut or not, closed or not */

typedef struct Vertex {
    brz_vec3 position, normal;
    float uvs[2][2], tangent[4];
    uint8_t color[4]; /* linear */
    int32_t slot;
} Vertex;

typedef struct Slot {
    vec4s position;
    versors rotation;
    vec4s scale;
} Slot;

typedef struct Member {
    const Figure *figure;
    bool is_closed;
} Member;

typedef struct Update {
    Batches *batches;
    const Frame *frame;
    uint32_t paint_count;
    Vec3 eye;
    double pixel_size;
} Update;

static uint32_t kind_of(Member member, uint32_t range) {
    return KINDS_A_PAINT * member.figure->paints[range] +
           (member.figure->mesh.ranges[range].is_cut ? 2 : 0) + (member.is_closed ? 1 : 0);
}

static void copy_vertices(const brz_mesh_view *mesh, int32_t slot, Vertex *vertices) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (Vertex){mesh->positions[i], mesh->normals[i], .color = {255, 255, 255, 255},
                               .slot = slot};
        if (mesh->uvs) {
            memcpy(vertices[i].uvs[0], mesh->uvs + 2 * i, sizeof vertices[i].uvs[0]);
        }
        if (mesh->second_uvs) {
            memcpy(vertices[i].uvs[1], mesh->second_uvs + 2 * i, sizeof vertices[i].uvs[1]);
        }
        if (mesh->tangents) {
            memcpy(vertices[i].tangent, mesh->tangents + 4 * i, sizeof vertices[i].tangent);
        }
        if (mesh->colors) {
            memcpy(vertices[i].color, mesh->colors + 4 * i, sizeof vertices[i].color);
        }
    }
}

static void upload(Batch *batch, const Vertex *vertices, size_t vertex_count,
                   const uint32_t *indices, size_t index_count) {
    glGenVertexArrays(1, &batch->vertex_array);
    glGenBuffers(2, batch->buffers);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    GLsizei size = sizeof(Vertex);
    glVertexAttribPointer(0, 3, GL_FLOAT, false, size, buffer_offset(offsetof(Vertex, position)));
    glVertexAttribPointer(1, 3, GL_FLOAT, false, size, buffer_offset(offsetof(Vertex, normal)));
    glVertexAttribPointer(2, 4, GL_FLOAT, false, size, buffer_offset(offsetof(Vertex, uvs)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, true, size,
                          buffer_offset(offsetof(Vertex, color)));
    glVertexAttribIPointer(4, 1, GL_INT, size, buffer_offset(offsetof(Vertex, slot)));
    glVertexAttribPointer(5, 4, GL_FLOAT, false, size, buffer_offset(offsetof(Vertex, tangent)));
    for (GLuint i = 0; i < 6; i++) {
        glEnableVertexAttribArray(i);
    }
}

/* Sorts the triangles by kind, by counting. */
static brz_status fill_batch(Arena *arena, Batch *batch, const Member *members, uint32_t count,
                             uint32_t paint_count) {
    uint32_t kind_count = KINDS_A_PAINT * paint_count;
    uint32_t *next = SCRATCH_ZEROED(arena, uint32_t, kind_count);
    size_t vertex_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brz_mesh_view *mesh = &members[i].figure->mesh;
        vertex_count += mesh->vertex_count;
        for (uint32_t range = 0; range < mesh->range_count; range++) {
            next[kind_of(members[i], range)] += mesh->ranges[range].index_count;
        }
    }
    uint32_t index_count = 0;
    for (uint32_t kind = 0; kind < kind_count; kind++) {
        Run run = {kind / KINDS_A_PAINT, kind & 2, kind & 1, index_count, next[kind]};
        if (run.index_count > 0 && !ARRAY_PUSH(arena->context, &batch->runs, run)) {
            return BRZ_ERROR_MEMORY;
        }
        next[kind] = index_count;
        index_count += run.index_count;
    }
    Vertex *vertices = SCRATCH(arena, Vertex, vertex_count);
    uint32_t *indices = SCRATCH(arena, uint32_t, index_count);
    uint32_t first_vertex = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brz_mesh_view *mesh = &members[i].figure->mesh;
        copy_vertices(mesh, (int32_t)i, vertices + first_vertex);
        for (uint32_t range = 0; range < mesh->range_count; range++) {
            const uint32_t *source = mesh->indices + mesh->ranges[range].first_index;
            uint32_t *end = &next[kind_of(members[i], range)];
            for (uint32_t k = 0; k < mesh->ranges[range].index_count; k++) {
                indices[(*end)++] = first_vertex + source[k];
            }
        }
        first_vertex += mesh->vertex_count;
    }
    upload(batch, vertices, vertex_count, indices, index_count);
    return BRZ_OK;
}

static void empty_batch(Context *context, Batch *batch) {
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(2, batch->buffers);
    ARRAY_FREE(context, &batch->runs);
    *batch = (Batch){0};
}

/* Finds the batch of these members, or makes it, and lists a draw of it. */
static brz_status add_draw(Arena *arena, const Update *update, const Member *members,
                           uint32_t count, Draw draw) {
    Batches *all = update->batches;
    uint64_t signature = count;
    for (uint32_t i = 0; i < count; i++) {
        signature = mix_seeds(signature, 2 * members[i].figure->serial + members[i].is_closed);
    }
    uint32_t vacant = all->batches.count;
    while (draw.batch < all->batches.count &&
           all->batches.items[draw.batch].signature != signature) {
        vacant = all->batches.items[draw.batch].vertex_array ? vacant : draw.batch;
        draw.batch++;
    }
    if (draw.batch == all->batches.count) {
        if (vacant == all->batches.count &&
            !ARRAY_PUSH(arena->context, &all->batches, (Batch){0})) {
            return BRZ_ERROR_MEMORY;
        }
        draw.batch = vacant;
        ArenaMark mark = arena_mark(arena);
        TRY(fill_batch(arena, &all->batches.items[vacant], members, count, update->paint_count));
        brz_arena_rewind(arena, mark);
        all->batches.items[vacant].signature = signature;
    }
    all->batches.items[draw.batch].is_used = true;
    return ARRAY_PUSH(arena->context, &all->draws, draw) ? BRZ_OK : BRZ_ERROR_MEMORY;
}

static const Figure *choose_level(const Update *update, const Item *item, Box bounds) {
    double pixels = v3_length(box_extent(bounds)) /
                    (update->pixel_size * v3_distance(box_centre(bounds), update->eye));
    int level = 0;
    while (level + 1 < MAX_LEVELS && item->levels[level + 1] &&
           pixels * (1 << level) < FULL_DETAIL) {
        level++;
    }
    return item->levels[level];
}

static Slot slot_of(const Item *item, Vec3 eye) {
    return (Slot){glms_vec4(narrow_to_vec3s(v3_sub(item->pose.position, eye)), 0),
                  to_versors(pose_narrow(item->pose).rotation),
                  glms_vec4(narrow_to_vec3s(item->scale), 0)};
}

/* Small items take slots from the front, and large ones from the back. */
static brz_status list_draws(Arena *arena, void *data) {
    const Update *update = data;
    uint32_t count = update->frame->items.count;
    Slot *slots = SCRATCH_ZEROED(arena, Slot, count + 1);
    Member *small = SCRATCH(arena, Member, count);
    uint32_t small_count = 0;
    uint32_t first_large = count;
    Box all = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const Item *item = &update->frame->items.items[i];
        Box bounds = brz_item_bounds(item);
        all = box_union(all, bounds);
        const Figure *figure = choose_level(update, item, bounds);
        bool is_mirrored = item->scale.x * item->scale.y * item->scale.z < 0;
        Member member = {figure, figure->is_closed && !is_mirrored};
        if (figure->mesh.vertex_count < LARGE_MESH) {
            slots[small_count] = slot_of(item, update->eye);
            small[small_count++] = member;
        } else {
            slots[--first_large] = slot_of(item, update->eye);
            TRY(add_draw(arena, update, &member, 1, (Draw){.first_slot = (int)first_large}));
        }
    }
    update->batches->bounds = (Box){v3_sub(all.low, update->eye), v3_sub(all.high, update->eye)};
    glBindBuffer(GL_TEXTURE_BUFFER, update->batches->pose_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)((count + 1) * sizeof *slots), slots,
                 GL_STREAM_DRAW);
    return small_count ? add_draw(arena, update, small, small_count, (Draw){0}) : BRZ_OK;
}

brz_status brz_update_batches(Context *context, Batches *batches, const Frame *frame,
                              uint32_t paint_count, Vec3 eye, double pixel_size) {
    if (!batches->pose_buffer) {
        glGenBuffers(1, &batches->pose_buffer);
        glGenTextures(1, &batches->pose_texture);
    }
    batches->draws.count = 0;
    Update update = {batches, frame, paint_count, eye, pixel_size};
    brz_status status = brz_arena_run(&context->scratch, list_draws, &update);
    for (uint32_t i = 0; i < batches->batches.count; i++) {
        if (!batches->batches.items[i].is_used) {
            empty_batch(context, &batches->batches.items[i]);
        }
        batches->batches.items[i].is_used = false;
    }
    TRY(status);
    bind_texture(UNIT_POSES, GL_TEXTURE_BUFFER, batches->pose_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, batches->pose_buffer);
    return BRZ_OK;
}

void brz_free_batches(Context *context, Batches *batches) {
    for (uint32_t i = 0; i < batches->batches.count; i++) {
        empty_batch(context, &batches->batches.items[i]);
    }
    glDeleteBuffers(1, &batches->pose_buffer);
    glDeleteTextures(1, &batches->pose_texture);
    ARRAY_FREE(context, &batches->batches);
    ARRAY_FREE(context, &batches->draws);
}
