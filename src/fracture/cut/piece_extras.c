/* Gives a piece's mesh its tangents, second UVs and user floats. A new face has no source for the
 * last two, nor for its colour, so each of its vertices takes them from the surface beside it. */
#include "fracture/cut/piece_draft.h"

#include <string.h>

/* A piece from deep inside looks for the nearest of at most this many vertices of the source. */
enum { MOST_SAMPLES = 512 };

/* For each point, a vertex of the old surface: its own, or that of a point few edges away. NONE
 * where no edges lead to the old surface. */
static const uint32_t *find_donors(Arena *arena, const PieceDraft *draft) {
    uint32_t *donors = SCRATCH(arena, uint32_t, draft->point_count);
    uint32_t *earlier = SCRATCH(arena, uint32_t, draft->point_count);
    memset(donors, 0xff, draft->point_count * sizeof *donors);
    for (uint32_t i = 0; i < draft->vertex_count; i++) {
        if (draft->vertices[i].source != 0) {
            donors[draft->vertices[i].point] = i;
        }
    }
    for (bool spreads = true; spreads;) {
        spreads = false;
        memcpy(earlier, donors, draft->point_count * sizeof *donors);
        for (uint32_t corner = 0; corner < 3 * draft->triangle_count; corner++) {
            const uint32_t *points = &draft->triangle_points[corner - corner % 3];
            uint32_t *donor = &donors[draft->triangle_points[corner]];
            for (int k = 0; k < 3 && *donor == NONE; k++) {
                *donor = earlier[points[k]];
                spreads |= *donor != NONE;
            }
        }
    }
    return donors;
}

static size_t nearest_vertex(const Mesh *surface, Vec3 point) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < surface->vertex_count; i += 1 + surface->vertex_count / MOST_SAMPLES) {
        double distance = v3_distance(v3_widen(surface->positions[i]), point);
        nearest = distance < least ? i : nearest;
        least = smaller(distance, least);
    }
    return nearest;
}

void brz_give_piece_extras(Arena *arena, const PieceDraft *draft, const Mesh *surface, Vec3 centre,
                           Mesh *mesh) {
    const uint32_t *donors = find_donors(arena, draft);
    size_t nearest = nearest_vertex(surface, centre);
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const PieceVertex *vertex = &draft->vertices[i];
        uint32_t donor = vertex->source != 0 ? (uint32_t)i : donors[vertex->point];
        VertexExtras extras = donor != NONE ? draft->extras[draft->vertices[donor].source - 1]
                                            : brz_vertex_extras(surface, nearest);
        if (vertex->source == 0) {
            memset(extras.tangent, 0, sizeof extras.tangent);
        }
        brz_set_extras(mesh, i, &extras);
        if (mesh->colors && (mesh->extras & MESH_CUT_COLORS)) {
            memcpy(&mesh->colors[4 * i],
                   donor != NONE ? draft->vertices[donor].color : &surface->colors[4 * nearest], 4);
        }
    }
    brz_finish_tangents(mesh);
}
