/* Splits each triangle whose corners are not all in one cell. It is clipped to the cell of its
 * first corner, then to every cell that a fragment borders on.
 *
 * Clipping works in the triangle's barycentric coordinates, where a wall is a line given by its
 * values at the three corners, and a point is the cross product of two lines. So it needs no
 * division, and a triangle with no area is no special case. */
#include "fracture/cut/cut.h"

/* `size` bounds the entries, and `error` what rounding has done to them. */
typedef struct Bounded {
    Vec3 value;
    double size, error;
} Bounded;

typedef struct Line {
    Bounded at;
    uint32_t name; /* the cell beyond, or an EDGE_LINE */
    uint32_t face;
} Line;

typedef struct Corner {
    Bounded weights;
    const Line *before, *after;
} Corner;

typedef struct Splitter {
    const Diagram *diagram;
    Worker *worker;
    SplitBatch batch;
    TriangleInCell triangle;
    brz_vec3 rough[3];
    Line *lines;
    Corner *corners, *spare;
    bool *inside;
    uint32_t corner_count;
    ARRAY(uint32_t) waiting;
} Splitter;

static const Line EDGES[3] = {{{{0, 0, 1}, 1, 0}, EDGE_LINE(0), NONE},
                              {{{1, 0, 0}, 1, 0}, EDGE_LINE(1), NONE},
                              {{{0, 1, 0}, 1, 0}, EDGE_LINE(2), NONE}};

static const Corner WHOLE[3] = {{{{1, 0, 0}, 1, 0}, &EDGES[2], &EDGES[0]},
                                {{{0, 1, 0}, 1, 0}, &EDGES[0], &EDGES[1]},
                                {{{0, 0, 1}, 1, 0}, &EDGES[1], &EDGES[2]}};

static Line line_toward(const TriangleInCell *triangle, Neighbour neighbour) {
    Site wall = site_sub(triangle->sites[neighbour.cell], triangle->sites[triangle->cell]);
    Vec3 value = v3(site_value(wall, triangle->corners[0]), site_value(wall, triangle->corners[1]),
                    site_value(wall, triangle->corners[2]));
    /* Twice the error of the values, to cover that of the products they go into as well. */
    double error = ROUNDING * site_size(wall);
    return (Line){
        {value, v3_largest(v3_abs(value)) + error, error}, neighbour.cell, neighbour.face};
}

static Corner corner_between(const Line *before, const Line *after) {
    const Bounded *a = &before->at, *b = &after->at;
    return (Corner){{v3_cross(a->value, b->value), 2 * a->size * b->size,
                     2 * (a->error * b->size + a->size * b->error)},
                    before,
                    after};
}

static bool is_inside(const Splitter *splitter, const Corner *corner, const Line *line) {
    const Bounded *a = &corner->weights, *b = &line->at;
    double value = v3_dot(a->value, b->value);
    if (fabs(value) > 3 * (a->error * b->size + a->size * b->error)) {
        return value > 0;
    }
    uint32_t lines[3] = {corner->before->name, corner->after->name, line->name};
    return brz_corner_is_inside_exactly(&splitter->triangle, lines);
}

/* The corners outside are one run, since the signs are exact. It is never all of them, since the
 * cell is known to have some of the triangle. */
static void clip(Splitter *splitter, const Line *line) {
    uint32_t count = splitter->corner_count, kept = 0;
    const Corner *corners = splitter->corners;
    bool *inside = splitter->inside;
    for (uint32_t i = 0; i < count; i++) {
        inside[i] = is_inside(splitter, &corners[i], line);
        kept += inside[i];
    }
    if (kept == count) {
        return;
    }
    uint32_t at = 0;
    for (uint32_t i = 1; i < count; i++) {
        at += i * (inside[i] > inside[i - 1]);
    }
    Corner *clipped = splitter->spare;
    for (uint32_t i = 0; i < kept; i++) {
        clipped[i] = corners[at];
        at = at + 1 < count ? at + 1 : 0;
    }
    clipped[kept] = corner_between(clipped[kept - 1].after, line);
    clipped[kept + 1] = corner_between(line, clipped[0].before);
    splitter->spare = splitter->corners;
    splitter->corners = clipped;
    splitter->corner_count = kept + 2;
}

static void clip_to_cell(Splitter *splitter) {
    const Diagram *diagram = splitter->diagram;
    uint32_t cell = splitter->triangle.cell;
    for (int k = 0; k < 3; k++) {
        splitter->corners[k] = WHOLE[k];
    }
    splitter->corner_count = 3;
    Line *line = splitter->lines;
    for (uint32_t b = diagram->cell_blocks[cell].first; b < diagram->cell_blocks[cell].end; b++) {
        const WallBlock *block = &diagram->blocks[b];
        unsigned mask = doubtful_walls(block, splitter->rough[0]) |
                        doubtful_walls(block, splitter->rough[1]) |
                        doubtful_walls(block, splitter->rough[2]);
        while (mask != 0) {
            Neighbour neighbour = diagram->neighbours[b * BLOCK_WALLS + take_wall(&mask)];
            *line = line_toward(&splitter->triangle, neighbour);
            clip(splitter, line++);
        }
    }
}

static FragmentCorner name_corner(const Diagram *diagram, const Corner *corner) {
    const Line *before = corner->before, *after = corner->after;
    if (after->face == NONE) {
        uint32_t place = before->face == NONE ? AT_CORNER : ON_EDGE;
        return (FragmentCorner){place + after->name - EDGE_LINE(0), before->face, NONE, NONE};
    }
    if (before->face == NONE) {
        return (FragmentCorner){ON_EDGE + before->name - EDGE_LINE(0), after->face, after->face,
                                NONE};
    }
    uint32_t step = diagram->faces[after->face].first_step;
    while (diagram->steps[step].third != before->name) {
        step++;
    }
    return (FragmentCorner){IN_TRIANGLE, step, after->face, NONE};
}

static void visit(Splitter *splitter, uint32_t cell, uint32_t triangle) {
    if (splitter->worker->cell_visits[cell] != triangle + 1) {
        splitter->worker->cell_visits[cell] = triangle + 1;
        SCRATCH_PUSH(splitter->worker->scratch, &splitter->waiting, cell);
    }
}

static void split(Splitter *splitter, const Cut *cut, uint32_t triangle) {
    Arena *keep = splitter->worker->keep;
    for (uint32_t k = 0; k < 3; k++) {
        splitter->triangle.corners[k] = cut->probes[cut->triangles[3 * triangle + k]];
        splitter->rough[k] = v3_narrow(splitter->triangle.corners[k]);
    }
    visit(splitter, cut->point_cells[cut->triangles[3 * triangle]], triangle);
    while (splitter->waiting.count > 0) {
        splitter->triangle.cell = splitter->waiting.items[--splitter->waiting.count];
        clip_to_cell(splitter);
        Fragment fragment = {SCRATCH(keep, FragmentCorner, splitter->corner_count),
                             splitter->corner_count, triangle, splitter->triangle.cell};
        for (uint32_t i = 0; i < fragment.corner_count; i++) {
            const Corner *corner = &splitter->corners[i];
            fragment.corners[i] = name_corner(splitter->diagram, corner);
            if (corner->after->face != NONE) {
                visit(splitter, corner->after->name, triangle);
            }
        }
        SCRATCH_PUSH(keep, &splitter->batch.fragments, fragment);
        brz_make_points(cut, keep, &fragment, &splitter->batch);
    }
}

void brz_split_triangles(Cut *cut, Worker *worker, uint32_t batch) {
    uint32_t most = cut->diagram.most_neighbours + 3;
    Splitter splitter = {.diagram = &cut->diagram,
                         .worker = worker,

                         .triangle = {.sites = cut->diagram.sites}};
    splitter.lines = SCRATCH(worker->scratch, Line, most);
    splitter.corners = SCRATCH(worker->scratch, Corner, most);
    splitter.spare = SCRATCH(worker->scratch, Corner, most);
    splitter.inside = SCRATCH(worker->scratch, bool, most);
    if (!worker->cell_visits) {
        worker->cell_visits = SCRATCH_ZEROED(worker->keep, uint32_t, cut->diagram.cell_count);
    }
    uint32_t first = batch * cut->batch_size;
    for (uint32_t t = first; t < cut->solid->triangle_count && t < first + cut->batch_size; t++) {
        const uint32_t *corners = &cut->triangles[3 * t];
        uint32_t cell = cut->point_cells[corners[0]];
        if (cut->point_cells[corners[1]] != cell || cut->point_cells[corners[2]] != cell) {
            split(&splitter, cut, t);
            cell = NO_BUCKET;
        }
        cut->triangle_cells[t] = cell;
    }
    cut->batches[batch] = splitter.batch;
}
