#include "fracture/diagram.h"

#include <string.h>

/* A tetrahedron's six pairs of slots, each followed by the other two in even order. */
static const uint8_t PAIRS[6][4] = {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2},
                                    {1, 2, 0, 3}, {1, 3, 2, 0}, {2, 3, 0, 1}};
/* The pair that two slots leave. */
static const uint8_t PAIR_WITHOUT[4][4] = {{0, 5, 4, 3}, {5, 0, 2, 1}, {4, 2, 0, 0}, {3, 1, 0, 0}};

/* A vertex is worked out exactly if the plain way may move it by more than this. */
#define VERTEX_ERROR 0x1p-32

static Vec3 place_vertex(const Site *sites, const Tetrahedron *tetrahedron) {
    /* The last site is the newest, so it is no ghost and lies among the others. */
    Site base = sites[tetrahedron->sites[3]];
    Site walls[3] = {site_sub(sites[tetrahedron->sites[0]], base),
                     site_sub(sites[tetrahedron->sites[1]], base),
                     site_sub(sites[tetrahedron->sites[2]], base)};
    Vec3 cross = v3_cross(walls[1].slope, walls[2].slope);
    double determinant = v3_dot(cross, walls[0].slope);
    Vec3 sum = v3_scale(cross, walls[0].height);
    sum = v3_add_scaled(sum, v3_cross(walls[2].slope, walls[0].slope), walls[1].height);
    sum = v3_add_scaled(sum, v3_cross(walls[0].slope, walls[1].slope), walls[2].height);
    double error = ROUNDING * site_size(walls[0]) * site_size(walls[1]) * site_size(walls[2]);
    if (error >= VERTEX_ERROR * fabs(determinant)) {
        return brz_meet_walls_exactly(walls);
    }
    return v3_scale(sum, -1 / determinant);
}

static uint32_t slot_of(const Tetrahedron *tetrahedron, uint32_t site) {
    const uint32_t *sites = tetrahedron->sites;
    return (sites[1] == site) + 2U * (sites[2] == site) + 3U * (sites[3] == site);
}

/* Walks round the tetrahedra that have both sites of a pair. */
static void trace_face(Diagram *diagram, uint32_t vertex, const uint8_t pair[4],
                       uint32_t *step_count) {
    const uint32_t *sites = diagram->tetrahedra[vertex].sites;
    unsigned swap = sites[pair[0]] > sites[pair[1]];
    uint32_t face = diagram->face_count++, count = *step_count;
    uint32_t edge = 4 * vertex + pair[3 - swap], third = sites[pair[2 + swap]];
    do {
        diagram->steps[count++] = (FaceStep){edge, third};
        uint32_t entry = reverse_edge(diagram, edge), next = entry / 4;
        uint32_t exit = slot_of(&diagram->tetrahedra[next], third);
        diagram->vertex_faces[6 * (size_t)next + PAIR_WITHOUT[entry % 4][exit]] = face;
        third = diagram->tetrahedra[next].sites[entry % 4];
        edge = 4 * next + exit;
    } while (edge / 4 != vertex);
    diagram->faces[face] =
        (CellFace){{sites[pair[swap]], sites[pair[1 - swap]]}, *step_count, count - *step_count};
    *step_count = count;
}

static void trace_faces(Arena *arena, Diagram *diagram) {
    size_t pair_count = 6 * (size_t)diagram->vertex_count;
    diagram->vertex_faces = SCRATCH(arena, uint32_t, pair_count);
    memset(diagram->vertex_faces, 0xff, pair_count * sizeof(uint32_t));
    diagram->steps = SCRATCH(arena, FaceStep, pair_count);
    /* By Euler's formula. */
    diagram->faces = SCRATCH(arena, CellFace, diagram->vertex_count + diagram->cell_count + 8);
    uint32_t step_count = 0;
    for (uint32_t vertex = 0; vertex < diagram->vertex_count; vertex++) {
        const uint32_t *sites = diagram->tetrahedra[vertex].sites;
        if (sites[0] == NONE) {
            continue;
        }
        diagram->some_cell = sites[3];
        for (int i = 0; i < 6; i++) {
            if (diagram->vertex_faces[6 * (size_t)vertex + (size_t)i] == NONE &&
                sites[PAIRS[i][0]] < diagram->cell_count &&
                sites[PAIRS[i][1]] < diagram->cell_count) {
                trace_face(diagram, vertex, PAIRS[i], &step_count);
            }
        }
    }
}

static void set_wall(Diagram *diagram, uint32_t index, Neighbour neighbour, Site wall) {
    WallBlock *block = &diagram->blocks[index / BLOCK_WALLS];
    block->x[index % BLOCK_WALLS] = (float)wall.slope.x;
    block->y[index % BLOCK_WALLS] = (float)wall.slope.y;
    block->z[index % BLOCK_WALLS] = (float)wall.slope.z;
    block->height[index % BLOCK_WALLS] = (float)wall.height;
    diagram->neighbours[index] = neighbour;
}

static void list_neighbours(Arena *arena, Diagram *diagram) {
    uint32_t *next = SCRATCH_ZEROED(arena, uint32_t, diagram->cell_count);
    for (uint32_t face = 0; face < diagram->face_count; face++) {
        next[diagram->faces[face].cells[0]]++;
        next[diagram->faces[face].cells[1]]++;
    }
    diagram->cell_blocks = SCRATCH(arena, BlockRange, diagram->cell_count);
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < diagram->cell_count; i++) {
        uint32_t cell = diagram->order[i].item, count = next[cell], first = block_count;
        diagram->most_neighbours =
            count > diagram->most_neighbours ? count : diagram->most_neighbours;
        block_count += (count + BLOCK_WALLS - 1) / BLOCK_WALLS;
        diagram->cell_blocks[cell] = (BlockRange){first, block_count};
        next[cell] = first * BLOCK_WALLS;
    }
    diagram->blocks = SCRATCH(arena, WallBlock, block_count);
    diagram->neighbours = SCRATCH(arena, Neighbour, (size_t)block_count * BLOCK_WALLS);
    for (uint32_t block = 0; block < block_count; block++) {
        diagram->blocks[block] = (WallBlock){.height = {1, 1, 1, 1}};
    }
    for (uint32_t face = 0; face < diagram->face_count; face++) {
        const uint32_t *cells = diagram->faces[face].cells;
        Site wall = wall_of_face(diagram, face);
        wall = site_scale(wall, 1 / site_size(wall));
        set_wall(diagram, next[cells[0]]++, (Neighbour){cells[1], face}, wall);
        set_wall(diagram, next[cells[1]]++, (Neighbour){cells[0], face}, site_scale(wall, -1));
    }
}

void brz_build_diagram(Arena *arena, Site *sites, uint32_t site_count, Diagram *diagram) {
    *diagram = (Diagram){.sites = sites, .cell_count = site_count};
    diagram->order = brz_order_sites(arena, sites, site_count);
    diagram->tetrahedra =
        brz_connect_sites(arena, sites, diagram->order, site_count, &diagram->vertex_count);
    trace_faces(arena, diagram);
    list_neighbours(arena, diagram);
}

void brz_place_vertices(Diagram *diagram, Vec3 *vertices) {
    diagram->vertices = vertices;
    for (uint32_t vertex = 0; vertex < diagram->vertex_count; vertex++) {
        const Tetrahedron *tetrahedron = &diagram->tetrahedra[vertex];
        vertices[vertex] =
            tetrahedron->sites[0] == NONE ? v3(0, 0, 0) : place_vertex(diagram->sites, tetrahedron);
    }
}

static bool is_lower(const Diagram *diagram, uint32_t other, uint32_t cell, Vec3 point) {
    Site wall = site_sub(diagram->sites[other], diagram->sites[cell]);
    double value = site_value(wall, point);
    if (fabs(value) <= ROUNDING * site_size(wall)) {
        value = brz_wall_value_exactly(wall, point);
    }
    return value != 0 ? value < 0 : other < cell;
}

/* The best of the neighbours, or the cell itself if none is lower at the point. */
static uint32_t step_toward(const Diagram *diagram, uint32_t cell, Vec3 point) {
    brz_vec3 rough = v3_narrow(point);
    uint32_t best = cell;
    for (uint32_t b = diagram->cell_blocks[cell].first; b < diagram->cell_blocks[cell].end; b++) {
        for (unsigned mask = doubtful_walls(&diagram->blocks[b], rough); mask != 0;) {
            uint32_t other = diagram->neighbours[b * BLOCK_WALLS + take_wall(&mask)].cell;
            best = is_lower(diagram, other, best, point) ? other : best;
        }
    }
    return best;
}

uint32_t brz_find_cell(const Diagram *diagram, Vec3 point, uint32_t start) {
    for (;;) {
        uint32_t next = step_toward(diagram, start, point);
        if (next == start) {
            return start;
        }
        start = next;
    }
}
