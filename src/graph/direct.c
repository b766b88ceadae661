/* Solves the last level exactly, by Cholesky factors kept within each row's envelope.
 *
 * Sweeps do poorly on what is slender, and that is where envelopes are narrow. Reverse
 * Cuthill-McKee order keeps them so. A node's unknowns are taken about the centre of its hold. */
#include "graph/multigrid.h"

#include <string.h>

/* Ordering cannot be put off half-way, so its size is capped. */
enum { MOST_NODES = 4096, MOST_EDGES = 32768 };

/* Multiplications that take as long as the visit of one edge. */
enum { PRODUCTS_PER_VISIT = 32 };

typedef struct Ordering {
    Direct *direct;
    const Level *level;
    uint32_t *starts, *neighbours;
    uint32_t *queue, *marks;
} Ordering;

static void list_neighbours(Arena *arena, Ordering *ordering) {
    const Level *level = ordering->level;
    uint32_t *starts = SCRATCH_ZEROED(arena, uint32_t, level->node_count + 2);
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const Edge *edge = &level->edges.items[i];
        if (edge->high < level->node_count) {
            starts[edge->low + 2]++;
            starts[edge->high + 2]++;
        }
    }
    for (uint32_t i = 0; i < level->node_count; i++) {
        starts[i + 2] += starts[i + 1];
    }
    ordering->neighbours = SCRATCH(arena, uint32_t, 2 * level->edges.count);
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const Edge *edge = &level->edges.items[i];
        if (edge->high < level->node_count) {
            ordering->neighbours[starts[edge->low + 1]++] = edge->high;
            ordering->neighbours[starts[edge->high + 1]++] = edge->low;
        }
    }
    ordering->starts = starts;
}

/* Lists the nodes of one component, nearest first. */
static uint32_t spread(Ordering *ordering, uint32_t start, uint32_t mark) {
    uint32_t count = 1;
    ordering->queue[0] = start;
    ordering->marks[start] = mark;
    for (uint32_t done = 0; done < count; done++) {
        uint32_t node = ordering->queue[done];
        for (uint32_t i = ordering->starts[node]; i < ordering->starts[node + 1]; i++) {
            if (ordering->marks[ordering->neighbours[i]] != mark) {
                ordering->marks[ordering->neighbours[i]] = mark;
                ordering->queue[count++] = ordering->neighbours[i];
            }
        }
    }
    return count;
}

static void place_node(const Ordering *ordering, uint32_t node) {
    Direct *direct = ordering->direct;
    uint32_t place = direct->rows.count;
    uint32_t first = place;
    for (uint32_t i = ordering->starts[node]; i < ordering->starts[node + 1]; i++) {
        uint32_t other = direct->places.items[ordering->neighbours[i]];
        first = other < first ? other : first;
    }
    direct->places.items[node] = place;
    ARRAY_APPEND(&direct->rows, (Row){node, first, direct->size});
    uint32_t width = place - first + 1;
    direct->size += 36 * width;
    direct->products += 108 * (uint64_t)width * width;
}

static brz_status order_nodes(Arena *arena, void *data) {
    Ordering *ordering = data;
    const Level *level = ordering->level;
    list_neighbours(arena, ordering);
    ordering->queue = SCRATCH(arena, uint32_t, level->node_count);
    ordering->marks = SCRATCH_ZEROED(arena, uint32_t, level->node_count);
    for (uint32_t node = 0; node < level->node_count; node++) {
        if (ordering->marks[node] != 0 || level->holds[node].stiffness == 0) {
            continue;
        }
        uint32_t farthest = ordering->queue[spread(ordering, node, 1) - 1];
        for (uint32_t i = spread(ordering, farthest, 2); i-- > 0;) {
            place_node(ordering, ordering->queue[i]);
        }
    }
    return BRZ_OK;
}

brz_status brz_plan_direct(Context *context, Direct *direct, const Level *level,
                           uint32_t most_visits, int64_t *budget) {
    direct->level = NULL;
    if (level->node_count > MOST_NODES || level->edges.count > MOST_EDGES) {
        return BRZ_OK;
    }
    direct->rows.count = direct->size = 0;
    direct->products = 0;
    if (!ARRAY_RESERVE(context, &direct->rows, level->node_count) ||
        !ARRAY_RESERVE(context, &direct->places, level->node_count + 1)) {
        return BRZ_ERROR_MEMORY;
    }
    memset(direct->places.items, 0xff, (level->node_count + 1) * sizeof(uint32_t));
    Ordering ordering = {.direct = direct, .level = level};
    TRY(brz_arena_run(&context->scratch, order_nodes, &ordering));
    *budget -= level->node_count + level->edges.count;
    if (direct->products / PRODUCTS_PER_VISIT > most_visits) {
        return BRZ_OK;
    }
    if (!ARRAY_RESERVE(context, &direct->factors, direct->size) ||
        !ARRAY_RESERVE(context, &direct->values, 6 * direct->rows.count)) {
        return BRZ_ERROR_MEMORY;
    }
    direct->level = level;
    return BRZ_OK;
}

/* One of a node's six lines of the matrix. It starts at column 6 * first. */
static double *line_of(const Direct *direct, uint32_t place, uint32_t line) {
    const Row *row = &direct->rows.items[place];
    return direct->factors.items + row->offset + line * 6 * (place - row->first + 1);
}

static void write_about(Screw load, Vec3 centre, double *values) {
    Vec3 moment = moment_about(load, centre);
    const double parts[6] = {load.linear.x, load.linear.y, load.linear.z,
                             moment.x,      moment.y,      moment.z};
    memcpy(values, parts, sizeof parts);
}

static Screw read_about(const double *values, Vec3 centre) {
    Vec3 turn = v3(values[3], values[4], values[5]);
    return (Screw){v3_sub(v3(values[0], values[1], values[2]), v3_cross(turn, centre)), turn};
}

static void add_block(Direct *direct, const Spring *spring, uint32_t from, uint32_t to) {
    uint32_t place = direct->places.items[from];
    uint32_t column = 6 * (direct->places.items[to] - direct->rows.items[place].first);
    for (uint32_t line = 0; line < 6; line++) {
        double values[6] = {0};
        values[line] = from == to ? 1 : -1;
        Screw motion = read_about(values, direct->level->holds[from].centre);
        write_about(spring_load(spring, &motion), direct->level->holds[to].centre, values);
        for (int i = 0; i < 6; i++) {
            line_of(direct, place, line)[column + (uint32_t)i] += values[i];
        }
    }
}

static void clear_rows(void *data, uint32_t begin, uint32_t end) {
    Direct *direct = data;
    for (uint32_t place = begin; place < end; place++) {
        size_t width = place - direct->rows.items[place].first + 1;
        memset(line_of(direct, place, 0), 0, 36 * width * sizeof(double));
    }
}

static void assemble(void *data, uint32_t begin, uint32_t end) {
    Direct *direct = data;
    for (uint32_t i = begin; i < end; i++) {
        const Edge *edge = &direct->level->edges.items[i];
        add_block(direct, &edge->spring, edge->low, edge->low);
        if (edge->high < direct->level->node_count) {
            bool is_later = direct->places.items[edge->high] > direct->places.items[edge->low];
            add_block(direct, &edge->spring, edge->high, edge->high);
            add_block(direct, &edge->spring, is_later ? edge->high : edge->low,
                      is_later ? edge->low : edge->high);
        }
    }
}

/* Four sums in a fixed order, which the compiler may turn into vector instructions. */
static inline double dot(const double *a, const double *b, uint32_t count) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t k = 0; k < 4; k++) {
            sums[k] += a[i + k] * b[i + k];
        }
    }
    for (; i < count; i++) {
        sums[0] += a[i] * b[i];
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* The diagonal is stored inverted. A pivot that rounding has eaten is propped up. */
static void factor_line(Direct *direct, uint32_t place, uint32_t line) {
    double *own = line_of(direct, place, line);
    uint32_t start = 6 * direct->rows.items[place].first;
    uint32_t diagonal = 6 * place + line - start;
    for (uint32_t i = 0; i < diagonal; i++) {
        uint32_t column = start + i;
        const double *other = line_of(direct, column / 6, column % 6);
        uint32_t other_start = 6 * direct->rows.items[column / 6].first;
        uint32_t from = start > other_start ? start : other_start;
        double sum = dot(own + (from - start), other + (from - other_start), column - from);
        own[i] = (own[i] - sum) * other[column - other_start];
    }
    double pivot = own[diagonal] - dot(own, own, diagonal);
    own[diagonal] = 1 / sqrt(larger(pivot, 1e-13 * own[diagonal]));
}

static void factor(void *data, uint32_t begin, uint32_t end) {
    for (uint32_t i = 6 * begin; i < 6 * end; i++) {
        factor_line(data, i / 6, i % 6);
    }
}

bool brz_advance_factoring(Direct *direct, int64_t *budget) {
    Progress *at = &direct->progress;
    uint32_t rows = direct->rows.count;
    uint32_t edges = direct->level->edges.count;
    return (at->stage > 0 || brz_run_pass(clear_rows, direct, rows,
                                          direct->size / PRODUCTS_PER_VISIT, at, budget)) &&
           (at->stage > 1 || brz_run_pass(assemble, direct, edges, 20 * edges, at, budget)) &&
           brz_run_pass(factor, direct, rows, (uint32_t)(direct->products / PRODUCTS_PER_VISIT), at,
                        budget);
}

void brz_substitute_forward(void *data, uint32_t begin, uint32_t end) {
    Direct *direct = data;
    for (uint32_t place = begin; place < end; place++) {
        const Row *row = &direct->rows.items[place];
        double *values = direct->values.items + 6 * row->first;
        uint32_t own = 6 * (place - row->first);
        write_about(direct->level->loads[row->node], direct->level->holds[row->node].centre,
                    values + own);
        for (uint32_t i = own; i < own + 6; i++) {
            const double *line = line_of(direct, place, i - own);
            values[i] = (values[i] - dot(line, values, i)) * line[i];
        }
    }
}

void brz_substitute_backward(void *data, uint32_t begin, uint32_t end) {
    Direct *direct = data;
    for (uint32_t done = begin; done < end; done++) {
        uint32_t place = direct->rows.count - 1 - done;
        const Row *row = &direct->rows.items[place];
        double *values = direct->values.items + 6 * row->first;
        uint32_t own = 6 * (place - row->first);
        for (uint32_t i = own + 6; i-- > own;) {
            const double *line = line_of(direct, place, i - own);
            double value = values[i] *= line[i];
            for (uint32_t k = 0; k < i; k++) {
                values[k] -= line[k] * value;
            }
        }
        direct->level->motions[row->node] =
            read_about(values + own, direct->level->holds[row->node].centre);
    }
}

uint32_t brz_substitution_visits(const Direct *direct) {
    return direct->size / PRODUCTS_PER_VISIT;
}

void brz_free_direct(Context *context, Direct *direct) {
    ARRAY_FREE(context, &direct->rows);
    ARRAY_FREE(context, &direct->places);
    ARRAY_FREE(context, &direct->factors);
    ARRAY_FREE(context, &direct->values);
}
