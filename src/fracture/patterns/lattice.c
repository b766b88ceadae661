/* Voxels, bricks and hexagons: Voronoi cells of a lattice whose every other row may be shifted.
 *
 * Shifted rows give hexagons. The more the distance across rows weighs, the flatter their tips,
 * and bricks weigh it so much that the tips are lower than a float can show. */
#include "fracture/patterns/pattern.h"

#include "base/array.h"
#include "base/random.h"
#include "fracture/diagram.h"

enum { SIZE_STEPS = 40, FEW_CELLS = 2048, MOST_PLACES = 1 << 25 };

/* A layer thinner than this share of a cell goes to the cell before it. */
#define SPARE_SHARE 1e-3

/* Courses have about this many bricks to a lump, unless real bricks are larger. */
enum { BRICKS_A_LUMP = 20 };
/* A real brick's length and height, with its mortar, m. */
#define BRICK_LENGTH 0.225
#define BRICK_HEIGHT 0.075

/* Along the metric's axes: x runs along a row, y across rows and z across layers. */
typedef struct Lattice {
    Metric metric;
    Box bounds;
    Vec3 size;
    Vec3 start;                      /* the low corner of the first cell */
    double row_offset, layer_offset; /* of every other row, along x and along z */
    uint32_t counts[3];
} Lattice;

static Vec3 lattice_point(const PatternInput *input, const Lattice *lattice, uint32_t point) {
    return along_axes(&lattice->metric, solid_point_in_frame(input->frame, input->solid, point));
}

static double cells_across(double extent, double size) {
    return larger(1, ceil(extent / size - SPARE_SHARE));
}

/* The area that the solid shows along each axis, counting every layer. */
static Vec3 shadow_areas(const PatternInput *input, const Lattice *lattice) {
    Vec3 sum = v3(0, 0, 0);
    for (uint32_t t = 0; t < input->solid->triangle_count; t++) {
        const uint32_t *points = &input->solid->triangles[3 * t];
        Vec3 a = lattice_point(input, lattice, points[0]);
        sum = v3_add(sum, v3_abs(v3_cross(v3_sub(lattice_point(input, lattice, points[1]), a),
                                          v3_sub(lattice_point(input, lattice, points[2]), a))));
    }
    return v3_scale(sum, 0.25);
}

/* How many cells meet the solid: those of its box, or what its volume and surface lead one to
 * expect if that is fewer. */
static double expect_cells(const Lattice *lattice, Vec3 size, double volume, Vec3 shadows) {
    Vec3 extent = box_extent(lattice->bounds);
    double in_row = cells_across(extent.x, size.x) + (lattice->row_offset > 0 ? 0.5 : 0);
    double rows = cells_across(extent.y, size.y), layers = cells_across(extent.z, size.z);
    if (layers == 1) {
        volume = 0;
        shadows = v3(0, 0, smaller(shadows.z, extent.x * extent.y));
    }
    double expected = (volume + v3_dot(shadows, size)) / (size.x * size.y * size.z) +
                      (extent.x / size.x + extent.y / size.y) * 0.7 + 1;
    return smaller(in_row * rows * layers, expected);
}

/* `given` where that is not 0; else `shape` times the factor, made to divide the solid evenly. */
static Vec3 size_at(const Lattice *lattice, Vec3 given, Vec3 shape, double factor,
                    brz_pattern pattern) {
    Vec3 extent = box_extent(lattice->bounds);
    if (pattern == BRZ_PATTERN_HEXAGONS) {
        return v3(shape.x * factor, shape.y * factor, given.z);
    }
    double size[3];
    for (int k = 0; k < 3; k++) {
        double length = pattern == BRZ_PATTERN_VOXELS ? v3_largest(extent) : v3_at(extent, k);
        double even = length / larger(1, floor(length / (v3_at(shape, k) * factor) + 0.5));
        size[k] = v3_at(given, k) > 0 ? v3_at(given, k) : even;
    }
    return v3(size[0], size[1], size[2]);
}

static Vec3 choose_size(const PatternInput *input, const Lattice *lattice, Vec3 given, Vec3 shape,
                        double amount) {
    if (given.x > 0 && given.y > 0 && given.z > 0) {
        return given;
    }
    double volume = volume_in_frame(input->frame, input->solid);
    Vec3 shadows = shadow_areas(input, lattice);
    double factors[2] = {1e-6, 16}, counts[2] = {INFINITY, 1};
    for (int i = 0; i < SIZE_STEPS; i++) {
        double factor = sqrt(factors[0] * factors[1]);
        Vec3 size = size_at(lattice, given, shape, factor, input->def->pattern);
        double count = expect_cells(lattice, size, volume, shadows);
        factors[count <= amount] = factor;
        counts[count <= amount] = count;
    }
    /* Of the counts on either side, the nearer in ratio; but one cell is no fracture. */
    bool finer = (counts[0] * counts[1] <= amount * amount || (counts[1] < 2 && amount > 1)) &&
                 counts[0] <= MOST_PIECES;
    return size_at(lattice, given, shape, factors[!finer], input->def->pattern);
}

static void lay_hexagons(const PatternInput *input, Lattice *lattice) {
    Metric across = brz_choose_axes(input, AXIS_THINNEST);
    lattice->metric = (Metric){{across.axes[0], across.axes[2], across.axes[1]}, {1, 1, 0}};
    lattice->bounds = brz_bounds_along(input, &lattice->metric);
    lattice->row_offset = 0.5;
    Vec3 shape = v3(1, sqrt(0.75), 0);
    Vec3 given = v3_scale(shape, input->def->cell_size / input->frame->unit);
    given.z = box_extent(lattice->bounds).z;
    lattice->size = choose_size(input, lattice, given, shape, input->def->amount);
}

/* They are square from above, so that a wall shows their length whichever way it runs. */
static Vec3 size_of_courses(const PatternInput *input, const Lattice *lattice, Vec3 given) {
    Vec3 shape = v3(BRICK_LENGTH, BRICK_HEIGHT, BRICK_LENGTH);
    double amount = input->def->amount, real = BRICK_HEIGHT / input->frame->unit;
    Vec3 fine =
        choose_size(input, lattice, given, shape, smaller(BRICKS_A_LUMP * amount, MOST_PIECES));
    if (fine.y >= 1.3 * real || v3_largest(given) > 0) {
        return fine;
    }
    bool is_wall = box_extent(lattice->bounds).z < 2 * BRICK_LENGTH / input->frame->unit;
    double fewest = (is_wall ? 2 : BRICKS_A_LUMP / 2.0) * amount;
    bool has_room = choose_size(input, lattice, given, shape, fewest).y >= real;
    return has_room ? v3_scale(shape, 1 / input->frame->unit) : fine;
}

static void lay_boxes(const PatternInput *input, Lattice *lattice) {
    const brz_fracture_def *def = input->def;
    bool courses = def->pattern == BRZ_PATTERN_COURSES;
    bool bricks = def->pattern == BRZ_PATTERN_BRICKS || courses;
    lattice->metric = brz_choose_axes(input, bricks ? AXIS_UP_ALONG_WALL : AXIS_UP);
    /* So that the lattice starts from the low corner in the source's coordinates too. */
    if (v3_sum(lattice->metric.axes[2]) < 0) {
        lattice->metric.axes[2] = v3_scale(lattice->metric.axes[2], -1);
    }
    lattice->bounds = brz_bounds_along(input, &lattice->metric);
    lattice->row_offset = bricks && def->row_offset < 1 ? def->row_offset : 0;
    Vec3 given =
        bricks ? v3_widen(def->brick_size) : v3(def->cell_size, def->cell_size, def->cell_size);
    given = v3_scale(given, 1 / input->frame->unit);
    Vec3 size = courses ? size_of_courses(input, lattice, given)
                        : choose_size(input, lattice, given, v3(bricks ? 2 : 1, 1, 1), def->amount);
    if (courses && cells_across(box_extent(lattice->bounds).z, size.z) > 1) {
        lattice->layer_offset = lattice->row_offset;
    }
    lattice->size = v3_min(size, v3(0x1p10, 0x1p10, 0x1p10));
    if (lattice->row_offset > 0) {
        /* Tips 2^-26 high. Any lower, and rounding would move the joints by more than a float's
         * step. */
        double length = smaller(size.x, 4);
        lattice->metric.weights.y = larger(1, 0x1p23 * length * length / size.y);
    }
}

static uint32_t place_of(const Lattice *lattice, double at, int axis, double margin) {
    double place = (at - v3_at(lattice->start, axis)) / v3_at(lattice->size, axis) + margin;
    return (uint32_t)clamp(place, 0, lattice->counts[axis] - 1);
}

/* Marks every cell that the surface may reach. */
static uint8_t *mark_surface(const PatternInput *input, const Lattice *lattice) {
    const uint32_t *counts = lattice->counts;
    uint8_t *marks =
        SCRATCH_ZEROED(input->arena, uint8_t, (size_t)counts[0] * counts[1] * counts[2]);
    Vec3 margin = v3(SPARE_SHARE, lattice->metric.weights.z == 0 ? 0.2 : SPARE_SHARE, SPARE_SHARE);
    for (uint32_t t = 0; t < input->solid->triangle_count; t++) {
        Box box = box_empty();
        for (uint32_t k = 0; k < 3; k++) {
            box =
                box_include(box, lattice_point(input, lattice, input->solid->triangles[3 * t + k]));
        }
        box.high.x += lattice->row_offset * lattice->size.x;
        box.high.z += lattice->layer_offset * lattice->size.z;
        uint32_t low[3], high[3];
        for (int k = 0; k < 3; k++) {
            low[k] = place_of(lattice, v3_at(box.low, k), k, -v3_at(margin, k));
            high[k] = place_of(lattice, v3_at(box.high, k), k, v3_at(margin, k));
        }
        for (size_t z = low[2]; z <= high[2]; z++) {
            for (size_t y = low[1]; y <= high[1]; y++) {
                for (size_t x = low[0]; x <= high[0]; x++) {
                    marks[(z * counts[1] + y) * counts[0] + x] = 1;
                }
            }
        }
    }
    return marks;
}

static Vec3 from_axes(const Lattice *lattice, Vec3 centre) {
    const Vec3 *axes = lattice->metric.axes;
    Vec3 point = v3_scale(axes[0], centre.x);
    return v3_add_scaled(v3_add_scaled(point, axes[1], centre.y), axes[2], centre.z);
}

static bool is_in_solid(const PatternInput *input, const Lattice *lattice, Vec3 centre) {
    Vec3 point = out_of_frame(input->frame, from_axes(lattice, centre));
    Vec3 scale = input->frame->scale;
    return brz_solid_contains(input->solid,
                              v3(point.x / scale.x, point.y / scale.y, point.z / scale.z));
}

/* Whether some of the brick is in the solid, going by a few points of it. */
static bool meets_solid(const PatternInput *input, const Lattice *lattice, Vec3 centre) {
    bool is_met = false;
    for (int i = -4; i <= 4 && !is_met; i++) {
        Vec3 way = v3(0.11 * i * lattice->size.x, 0, 0.11 * i * lattice->size.z);
        is_met = is_in_solid(input, lattice, v3_add(centre, way));
    }
    return is_met;
}

/* A brick is in the lump of the nearest of some random points. Its chips are single bricks,
 * from where one lump ends and the next begins. */
static const uint32_t *choose_lumps(const PatternInput *input, const Lattice *lattice,
                                    const Vec3 *centres, uint32_t count) {
    uint32_t *lumps = SCRATCH(input->arena, uint32_t, count);
    SiteList seeds = brz_sites_at(input->arena, brz_scatter_points(input), input->def->amount);
    Diagram diagram;
    brz_build_diagram(input->arena, seeds.items, seeds.count, &diagram);
    for (uint32_t i = 0, lump = diagram.some_cell; i < count; i++) {
        Vec3 point = box_nearest(input->frame->bounds, from_axes(lattice, centres[i]));
        lumps[i] = lump = brz_find_cell(&diagram, point_on_grid(point), lump);
    }
    ARRAY(uint32_t) ends = {0};
    for (uint32_t i = 1; i < count && input->def->chips > 0; i++) {
        if (lumps[i] != lumps[i - 1] && meets_solid(input, lattice, centres[i])) {
            SCRATCH_PUSH(input->arena, &ends, i);
        }
    }
    Random random = random_from(mix_seeds(input->def->seed, count));
    for (uint32_t i = 0; ends.count > 0 && i < (double)input->def->chips * seeds.count; i++) {
        uint32_t place = random_below(&random, ends.count);
        lumps[ends.items[place]] = seeds.count + i;
        ARRAY_SWAP_REMOVE(&ends, place);
    }
    return lumps;
}

static brz_status refuse_size(const PatternInput *input) {
    return FAIL(input->context, BRZ_ERROR_LIMIT,
                "%s is so small that there would be more than 100,000 pieces",
                input->def->pattern == BRZ_PATTERN_VOXELS ||
                        input->def->pattern == BRZ_PATTERN_HEXAGONS
                    ? "cell_size"
                    : "brick_size");
}

/* In a large lattice, cells with none of the solid are left out. Their neighbours then grow only
 * into empty space. */
static brz_status list_cells(const PatternInput *input, const Lattice *lattice, SiteList *sites) {
    const uint32_t *counts = lattice->counts;
    uint32_t rows = counts[1] * counts[2];
    const uint8_t *marks = rows * counts[0] > FEW_CELLS ? mark_surface(input, lattice) : NULL;
    double length = box_extent(lattice->bounds).x;
    ARRAY(Vec3) centres = {0};
    ARRAY(uint32_t) cell_rows = {0};
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t y = row % counts[1], z = row / counts[1];
        double shift = y % 2 == 1 ? lattice->row_offset : 0;
        double in_row = cells_across(length + shift * lattice->size.x, lattice->size.x);
        bool known = false, inside = false;
        for (uint32_t x = 0; x < counts[0] && x < in_row; x++) {
            Vec3 place = v3(x + 0.5 - shift, y + 0.5, z + 0.5 - (y % 2) * lattice->layer_offset);
            Vec3 centre = v3_add(lattice->start, v3_mul(place, lattice->size));
            bool on_surface = !marks || marks[row * counts[0] + x];
            inside = on_surface || (known ? inside : is_in_solid(input, lattice, centre));
            known = !on_surface;
            if (inside) {
                SCRATCH_PUSH(input->arena, &centres, centre);
                SCRATCH_PUSH(input->arena, &cell_rows, row);
            }
        }
        if (centres.count > MOST_CELLS) {
            return refuse_size(input);
        }
    }
    *sites = brz_sites_about(input->arena, &lattice->metric, centres.items, centres.count);
    if (input->def->pattern == BRZ_PATTERN_COURSES) {
        sites->lumps = choose_lumps(input, lattice, centres.items, centres.count);
        sites->rows = cell_rows.items;
    }
    return BRZ_OK;
}

brz_status brz_make_lattice_pattern(const PatternInput *input, SiteList *sites) {
    Lattice lattice = {0};
    if (input->def->pattern == BRZ_PATTERN_HEXAGONS) {
        lay_hexagons(input, &lattice);
    } else {
        lay_boxes(input, &lattice);
    }
    lattice.start = lattice.bounds.low;
    if (input->def->pattern == BRZ_PATTERN_HEXAGONS) {
        /* The solid starts clear of the tips of the row before, and ends clear of the next. */
        lattice.start.y -= lattice.size.y / 6;
        lattice.bounds.high.y += lattice.size.y / 6;
    }
    Vec3 extent = v3_sub(lattice.bounds.high, lattice.start);
    extent.x += lattice.row_offset * lattice.size.x;
    extent.z += lattice.layer_offset * lattice.size.z;
    double places = 1;
    for (int k = 0; k < 3; k++) {
        double count = cells_across(v3_at(extent, k), v3_at(lattice.size, k));
        places *= count;
        if (!(places <= MOST_PLACES)) {
            return refuse_size(input);
        }
        lattice.counts[k] = (uint32_t)count;
    }
    return list_cells(input, &lattice, sites);
}
