/* The last steps from a draft to a mesh. */
#include "fracture/cut/piece_draft.h"

#include "base/random.h"

#include <string.h>

/* Keeps the order of the items in use, and returns their count. */
static uint32_t number_used(uint32_t *numbers, uint32_t count, uint32_t *uses, size_t use_count) {
    for (size_t i = 0; i < use_count; i++) {
        numbers[uses[i]] = 1;
    }
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = numbers[i] ? used++ : NONE;
    }
    for (size_t i = 0; i < use_count; i++) {
        uses[i] = numbers[uses[i]];
    }
    return used;
}

void brz_drop_looks(Arena *arena, PieceDraft *draft, uint64_t flags) {
    size_t kept = 0;
    for (size_t t = 0; t < draft->triangle_count; t++) {
        if ((draft->looks[t] & flags) == 0) {
            for (size_t k = 0; k < 3; k++) {
                draft->triangle_points[3 * kept + k] = draft->triangle_points[3 * t + k];
                draft->triangle_vertices[3 * kept + k] = draft->triangle_vertices[3 * t + k];
            }
            draft->parts[kept] = draft->parts[t];
            draft->looks[kept++] = draft->looks[t];
        }
    }
    PieceDraft before = *draft;
    uint32_t *points = SCRATCH_ZEROED(arena, uint32_t, before.point_count);
    uint32_t *vertices = SCRATCH_ZEROED(arena, uint32_t, before.vertex_count);
    draft->triangle_count = (uint32_t)kept;
    draft->point_count = number_used(points, before.point_count, draft->triangle_points, 3 * kept);
    draft->vertex_count =
        number_used(vertices, before.vertex_count, draft->triangle_vertices, 3 * kept);
    for (uint32_t i = 0; i < before.point_count; i++) {
        if (points[i] != NONE) {
            draft->points[points[i]] = draft->points[i];
        }
    }
    for (uint32_t i = 0; i < before.vertex_count; i++) {
        if (vertices[i] != NONE) {
            draft->vertices[vertices[i]] = draft->vertices[i];
            draft->vertices[vertices[i]].point = points[draft->vertices[i].point];
        }
    }
}

/* Which part has each position. */
typedef struct Places {
    brz_vec3 *points;
    uint32_t *parts;
    uint32_t count;
    uint32_t *slots; /* a point plus 1, or 0 */
    uint32_t mask;
    float step;
} Places;

static uint32_t take_place(Places *places, brz_vec3 at, uint32_t part) {
    for (;;) {
        /* Adding 0 makes -0 the same bits as 0. */
        float position[3] = {at.x + 0.0F, at.y + 0.0F, at.z + 0.0F};
        uint32_t bits[3];
        memcpy(bits, position, sizeof bits);
        uint32_t slot = (uint32_t)mix_seeds((uint64_t)bits[0] << 32 | bits[1], bits[2]), found;
        for (;; slot++) {
            found = places->slots[slot & places->mask];
            const brz_vec3 *other = &places->points[found > 0 ? found - 1 : 0];
            if (found == 0 || (other->x == at.x && other->y == at.y && other->z == at.z)) {
                break;
            }
        }
        if (found == 0 || places->parts[found - 1] == part) {
            places->points[places->count] = at;
            places->parts[places->count++] = part;
            places->slots[slot & places->mask] = places->count;
            return places->count - 1;
        }
        at.x += places->step;
    }
}

static Places make_places(Arena *arena, const PieceDraft *draft) {
    size_t most = 3 * (size_t)draft->triangle_count;
    Places places = {.points = SCRATCH(arena, brz_vec3, most), .mask = 15};
    places.parts = SCRATCH(arena, uint32_t, most);
    while (places.mask < most) {
        places.mask = 2 * places.mask + 1;
    }
    places.slots = SCRATCH_ZEROED(arena, uint32_t, (size_t)places.mask + 1);
    double reach = 0x1p-100;
    for (uint32_t i = 0; i < draft->point_count; i++) {
        reach = larger(reach, fabsf(draft->points[i].x));
    }
    places.step = (float)(reach * 0x1p-23);
    return places;
}

uint32_t brz_separate_parts(Arena *arena, PieceDraft *draft) {
    Keyed *order = SCRATCH(arena, Keyed, draft->triangle_count);
    bool differ = false;
    for (uint32_t t = 0; t < draft->triangle_count; t++) {
        order[t] = (Keyed){draft->parts[t], t};
        differ |= draft->parts[t] != draft->parts[0];
    }
    if (!differ) {
        return 1;
    }
    brz_sort_keyed(arena, order, draft->triangle_count);
    Places places = make_places(arena, draft);
    PieceVertex *vertices = SCRATCH(arena, PieceVertex, 3 * (size_t)draft->triangle_count);
    /* The latest copy of each, plus 1. A copy is the present part's if it is past the mark. */
    uint32_t *point_copies = SCRATCH_ZEROED(arena, uint32_t, draft->point_count);
    uint32_t *vertex_copies = SCRATCH_ZEROED(arena, uint32_t, draft->vertex_count);
    uint32_t part = 0, vertex_count = 0, point_mark = 0, vertex_mark = 0;
    for (uint32_t i = 0; i < draft->triangle_count; i++) {
        if (i > 0 && order[i].key != order[i - 1].key) {
            part++;
            point_mark = places.count;
            vertex_mark = vertex_count;
        }
        size_t t = order[i].item;
        draft->parts[t] = part;
        for (size_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            uint32_t point = draft->triangle_points[corner],
                     vertex = draft->triangle_vertices[corner];
            if (point_copies[point] <= point_mark) {
                point_copies[point] = take_place(&places, draft->points[point], part) + 1;
            }
            if (vertex_copies[vertex] <= vertex_mark) {
                vertices[vertex_count] = draft->vertices[vertex];
                vertices[vertex_count].point = point_copies[point] - 1;
                vertex_copies[vertex] = ++vertex_count;
            }
            draft->triangle_points[corner] = point_copies[point] - 1;
            draft->triangle_vertices[corner] = vertex_copies[vertex] - 1;
        }
    }
    draft->points = places.points;
    draft->point_count = places.count;
    draft->vertices = vertices;
    draft->vertex_count = vertex_count;
    return part + 1;
}

static void copy_vertices(Mesh *mesh, const PieceDraft *draft) {
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const PieceVertex *vertex = &draft->vertices[i];
        mesh->positions[i] = draft->points[vertex->point];
        mesh->normals[i] = vertex->normal;
        memcpy(&mesh->uvs[2 * i], vertex->uv, sizeof vertex->uv);
        if (mesh->colors) {
            memcpy(&mesh->colors[4 * i], vertex->color, sizeof vertex->color);
        }
    }
    Box bounds = box_empty();
    for (uint32_t i = 0; i < draft->point_count; i++) {
        bounds = box_include(bounds, v3_widen(draft->points[i]));
    }
    mesh->bounds = bounds;
}

Mesh *brz_mesh_of_piece(Context *heap, Arena *arena, const PieceDraft *draft, const Mesh *surface) {
    /* Triangles come in a few runs of one look. */
    ARRAY(Keyed) runs = {0};
    uint32_t *run_starts = SCRATCH(arena, uint32_t, draft->triangle_count + 1);
    for (uint32_t t = 0; t < draft->triangle_count; t++) {
        if (t == 0 || draft->looks[t] != draft->looks[t - 1]) {
            Keyed run = {draft->looks[t] & ~LOOK_NEW, runs.count};
            run_starts[runs.count] = 3 * t;
            SCRATCH_PUSH(arena, &runs, run);
        }
    }
    run_starts[runs.count] = 3 * draft->triangle_count;
    brz_sort_keyed(arena, runs.items, runs.count);
    MeshSize size = {
        draft->vertex_count, 3 * draft->triangle_count, 0, true, surface->colors != NULL,
        surface->extras};
    for (uint32_t i = 0; i < runs.count; i++) {
        size.range_count += i == 0 || runs.items[i].key != runs.items[i - 1].key;
    }
    Mesh *mesh = brz_allocate_mesh(heap, size);
    if (!mesh) {
        return NULL;
    }
    copy_vertices(mesh, draft);
    for (uint32_t i = 0, written = 0, ranges = 0; i < runs.count; i++) {
        Keyed run = runs.items[i];
        if (i == 0 || run.key != runs.items[i - 1].key) {
            mesh->ranges[ranges++] =
                (brz_mesh_range){written, 0, (uint32_t)run.key, (run.key & LOOK_CUT) != 0};
        }
        uint32_t start = run_starts[run.item], count = run_starts[run.item + 1] - start;
        memcpy(&mesh->indices[written], &draft->triangle_vertices[start], count * sizeof(uint32_t));
        mesh->ranges[ranges - 1].index_count += count;
        written += count;
    }
    return mesh;
}
