/* Builds a bite's tree of planes. The pattern divides the outline into columns along the axis. A
 * column at the edge is trimmed at a random slant, a crater's gets a floor, and a long one is
 * broken across. */
#include "fracture/carve/section.h"

/* No pattern needs as many, and a section's corners stay within their limit. */
enum { DEEPEST = 22, SLANTED_TRIMS = 2, MOST_LAYERS = 32, MOST_COLUMNS = 2000 };
/* The share of its depth that a crater has lost at its edge. */
#define BOWL 0.7

/* The share of the trims at a rim that get a chip. */
#define CHIPPED_SHARE 0.8

/* How each pattern's edge looks. */
typedef struct Edge {
    double raggedness; /* as a share of the outline's least reach */
    double slant;      /* of a trim, as a tangent */
    double taper;      /* by which the hole opens toward the exit, as a tangent */
} Edge;

static const Edge edges[] = {[BITE_RUBBLE] = {0.35, 0.45, 0.35},
                             [BITE_RAYS] = {0.7, 1.3, 0},
                             [BITE_SPLINTERS] = {0.9, 2.2, 0.5},
                             [BITE_COURSES] = {0.3, 0.45, 0.2}};

typedef struct Builder {
    Arena *arena;
    Cutter cutter;
    Cracking cracking;
    const Bite *bite;
    Vec3 origin, axes[3];
    double raggedness, taper;
    uint32_t column_count;
    bool has_chips;
} Builder;

/* A subtree, and the bounds of its pieces. */
typedef struct Branch {
    uint32_t index;
    Box bounds;
} Branch;

static Branch keeps(void) {
    return (Branch){CUTTER_KEEPS, box_empty()};
}

static double half_width(const Bite *bite, bool is_largest) {
    double found = is_largest ? 0 : INFINITY;
    for (uint32_t side = 0; side < BITE_SIDES / 2; side++) {
        double half = ((double)bite->reach[side] + bite->reach[side + BITE_SIDES / 2]) / 2;
        found = is_largest ? larger(found, half) : smaller(found, half);
    }
    return found;
}

double brz_bite_raggedness(const Bite *bite) {
    double size = smaller(half_width(bite, false), 1.3 * bite->piece_size);
    return bite->shape == BITE_KERF ? 0 : edges[bite->pattern].raggedness * size;
}

Vec3 brz_bite_side(const Bite *bite, uint32_t side) {
    Vec3 across = v3_widen(bite->across), way = brz_section_side(side);
    return v3_add_scaled(v3_scale(across, way.x), v3_cross(v3_widen(bite->axis), across), way.y);
}

static Section square_about(const Bite *bite) {
    double half = 0;
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        half = larger(half, 4 * fabsf(bite->reach[side]) + 4 * brz_bite_raggedness(bite));
    }
    return (Section){{{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}}, 4};
}

Section brz_outline_of_bite(const Bite *bite) {
    Section square = square_about(bite);
    return brz_section_within(&square, bite);
}

double brz_bite_area(const Bite *bite) {
    Section outline = brz_outline_of_bite(bite);
    Vec3 centre;
    return brz_section_area(&outline, &centre);
}

static Vec3 turn_out(const Builder *builder, Vec3 way) {
    Vec3 across = v3_add_scaled(v3_scale(builder->axes[0], way.x), builder->axes[1], way.y);
    return v3_add_scaled(across, builder->axes[2], way.z);
}

/* The plane is in the bite's frame, and its normal may have any length. */
static Branch fork_at(Builder *builder, Plane plane, Branch back, Branch front) {
    if (back.index == CUTTER_KEEPS && front.index == CUTTER_KEEPS) {
        return back;
    }
    Vec3 normal = turn_out(builder, plane.normal);
    double scale = 1 / v3_length(normal);
    Plane placed = {v3_scale(normal, scale),
                    (plane.offset + v3_dot(normal, builder->origin)) * scale};
    CutterNode node = {placed, back.index, front.index, box_union(back.bounds, front.bounds),
                       false};
    SCRATCH_PUSH(builder->arena, &builder->cutter.nodes, node);
    return (Branch){builder->cutter.nodes.count - 1, node.bounds};
}

static Box bounds_of_column(const Builder *builder, const Section *section, double end) {
    Box bounds = box_empty();
    for (uint32_t k = 0; k < 2 * section->count; k++) {
        Vec3 corner = section->corners[k / 2];
        corner.z = k % 2 ? end : builder->bite->start;
        bounds = box_include(bounds, v3_add(builder->origin, turn_out(builder, corner)));
    }
    return box_expand(bounds, builder->taper * (end - builder->bite->start));
}

static Branch make_piece(Builder *builder, Box bounds) {
    return (Branch){CUTTER_PIECE + builder->cutter.piece_count++, bounds};
}

static Branch make_layers(Builder *builder, Vec3 centre, Box bounds, double from, double to,
                          uint32_t count) {
    if (count < 2) {
        return make_piece(builder, bounds);
    }
    Random *random = &builder->cracking.random;
    uint32_t nearer = count / 2;
    double tilt = builder->bite->pattern == BITE_RUBBLE ? 0.55 : 0.06;
    centre.z = from + (to - from) * (nearer + random_between(random, -0.25, 0.25)) / count;
    Vec3 normal = v3(0, 0, 1);
    normal.x = random_between(random, -tilt, tilt);
    normal.y = random_between(random, -tilt, tilt);
    Branch back = make_layers(builder, centre, bounds, from, centre.z, nearer);
    Branch front = make_layers(builder, centre, bounds, centre.z, to, count - nearer);
    return fork_at(builder, (Plane){normal, v3_dot(normal, centre)}, back, front);
}

static Branch make_column(Builder *builder, const Section *section) {
    const Bite *bite = builder->bite;
    Random *random = &builder->cracking.random;
    Vec3 centre;
    (void)brz_section_area(section, &centre);
    double radius = builder->cracking.radius, out = smaller(v3_length(centre) / radius, 1);
    double end = bite->end;
    if (bite->shape == BITE_CRATER) {
        end *= (1 - BOWL * out * out) * random_between(random, 0.9, 1.15);
    }
    double thickness = bite->piece_size * (bite->pattern == BITE_SPLINTERS ? 0.6 : 0.9 + 0.6 * out);
    uint32_t layers = (uint32_t)clamp(end / thickness + 0.4, 1, MOST_LAYERS);
    Box bounds =
        bounds_of_column(builder, section, bite->shape == BITE_CRATER ? 1.5 * bite->end : end);
    builder->column_count++;
    Branch pieces = make_layers(builder, centre, bounds, 0, end, layers);
    if (bite->shape != BITE_CRATER) {
        return pieces;
    }
    double slope = smaller(2 * BOWL * out * bite->end / radius, 1);
    Vec3 normal = v3_scale(v3_normalize(centre), slope);
    normal.x += random_between(random, -0.2, 0.2);
    normal.y += random_between(random, -0.2, 0.2);
    normal.z = 1;
    centre.z = end;
    return fork_at(builder, (Plane){normal, v3_dot(normal, centre)}, pieces, keeps());
}

/* The way in which the section goes furthest beyond the outline, or 0 if that is not too far. */
static Vec3 side_to_trim(const Builder *builder, const Section *section) {
    Vec3 normal = v3(0, 0, 0);
    double furthest = 1.25 * builder->raggedness + 1e-6 * builder->cracking.radius;
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        double beyond =
            brz_section_reach(section, brz_section_side(side)) - builder->bite->reach[side];
        normal = beyond > furthest ? brz_section_side(side) : normal;
        furthest = larger(furthest, beyond);
    }
    return normal;
}

/* A flake off the rim, along the side that a column has in its last trim. It is a tetrahedron that
 * is widest and deepest somewhere between the ends of that side. */
static Branch make_chip(Builder *builder, const Section *column, Plane trim, double taper) {
    const Bite *bite = builder->bite;
    Random *random = &builder->cracking.random;
    Section side = {.count = 0};
    for (uint32_t k = 0; k < column->count && side.count < 2; k++) {
        side.corners[side.count] = column->corners[k];
        side.count += plane_distance(trim, column->corners[k]) > -1e-9 * builder->cracking.radius;
    }
    bool is_crater = bite->shape == BITE_CRATER;
    double thickness = is_crater ? bite->end : bite->end + bite->start;
    if (side.count < 2 || thickness <= 0 || random_unit(random) > CHIPPED_SHARE) {
        return keeps();
    }
    double length = v3_distance(side.corners[0], side.corners[1]), face = is_crater ? 0 : thickness;
    double width = smaller(length, bite->piece_size) * random_between(random, 0.3, 0.55);
    double depth = smaller(width, thickness / 2) * (is_crater ? 1 : -1);
    Vec3 rim = v3_add_scaled(v3(0, 0, face), trim.normal, taper * face);
    Vec3 middle =
        v3_add(rim, v3_lerp(side.corners[0], side.corners[1], random_between(random, 0.3, 0.7)));
    Vec3 apex = v3_add_scaled(middle, trim.normal, width);
    Vec3 root = v3_add_scaled(v3_add(middle, v3(0, 0, depth)), trim.normal, -taper * fabs(depth));
    Section reach = {{side.corners[0], side.corners[1], apex}, 3};
    Branch chip =
        make_piece(builder, box_expand(bounds_of_column(builder, &reach, bite->end), width));
    for (int end = 0; end < 2; end++) {
        Vec3 normal = area_normal(v3_add(rim, side.corners[end]), apex, root);
        normal = v3_scale(normal, v3_dot(normal, v3_sub(middle, apex)) > 0 ? -1 : 1);
        chip = v3_length(normal) > 0
                   ? fork_at(builder, (Plane){normal, v3_dot(normal, apex)}, chip, keeps())
                   : keeps();
    }
    /* It widens beyond the face, where a curved surface may still have material. */
    return fork_at(builder, (Plane){trim.normal, v3_dot(trim.normal, apex) + width}, chip, keeps());
}

/* Cuts off, a side at a time, what goes too far beyond the outline. */
static Branch trim_column(Builder *builder, const Section *section, const Section *inside,
                          uint32_t trims) {
    const Bite *bite = builder->bite;
    Random *random = &builder->cracking.random;
    Vec3 normal = side_to_trim(builder, section);
    if (v3_length(normal) == 0) {
        return make_column(builder, section);
    }
    if (trims == 0 && bite->pattern != BITE_SPLINTERS) {
        Vec3 centre;
        (void)brz_section_area(inside, &centre);
        normal = v3_dot(centre, normal) > 0 ? v3_normalize(centre) : normal;
    }
    bool is_along_grain = bite->pattern == BITE_SPLINTERS && fabs(normal.y) > 0.9;
    double scale = is_along_grain ? 0.02 : 1;
    if (trims < SLANTED_TRIMS) {
        normal = turn_at_random(random, normal, scale * edges[bite->pattern].slant);
    }
    double stray = random_unit(random);
    Plane line = {normal,
                  brz_section_reach(inside, normal) + scale * stray * stray * builder->raggedness};
    Section left = brz_clip_section(section, line);
    Branch column = trim_column(builder, &left, inside, trims + 1);
    double taper = scale * builder->taper * random_between(random, 0.3, 1);
    /* Only the last trim borders on the hole all along. */
    bool is_chipped = builder->has_chips && v3_length(side_to_trim(builder, &left)) == 0;
    Branch rim = is_chipped ? make_chip(builder, &left, line, taper) : keeps();
    line.normal.z = bite->shape == BITE_CRATER ? taper : -taper;
    return fork_at(builder, line, column, rim);
}

static Branch divide(Builder *builder, const Section *section, uint32_t depth) {
    Section inside = brz_section_within(section, builder->bite);
    double radius = builder->cracking.radius;
    Vec3 centre;
    if (!(brz_section_area(&inside, &centre) > 1e-6 * radius * radius)) {
        return keeps();
    }
    Plane line;
    bool is_last = depth == DEEPEST || builder->column_count > MOST_COLUMNS;
    CrackKind kind =
        is_last ? CRACK_TRIMMED : brz_choose_crack(&builder->cracking, section, &inside, &line);
    if (kind != CRACK_SPLITS) {
        return kind == CRACK_WHOLE ? make_column(builder, section)
                                   : trim_column(builder, section, &inside, 0);
    }
    Section half = brz_clip_section(section, line);
    Branch back = divide(builder, &half, depth + 1);
    half = brz_clip_section(section, opposite_of(line));
    Branch both = fork_at(builder, line, back, divide(builder, &half, depth + 1));
    if (both.index != CUTTER_KEEPS) {
        builder->cutter.nodes.items[both.index].is_joint = builder->bite->pattern == BITE_COURSES;
    }
    return both;
}

static Branch make_kerf(Builder *builder, const Section *square) {
    const Bite *bite = builder->bite;
    Section outline = brz_section_within(square, bite);
    Branch kerf = make_piece(builder, bounds_of_column(builder, &outline, bite->end));
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        kerf = fork_at(builder, (Plane){brz_section_side(side), bite->reach[side]}, kerf, keeps());
    }
    return kerf;
}

Cutter brz_make_cutter(Arena *arena, const Bite *bite, Course course, bool has_chips) {
    Builder builder = {
        .arena = arena, .bite = bite, .has_chips = has_chips, .origin = v3_widen(bite->origin)};
    builder.axes[0] = brz_bite_side(bite, 0);
    builder.axes[1] = brz_bite_side(bite, 2);
    builder.axes[2] = v3_widen(bite->axis);
    builder.raggedness = brz_bite_raggedness(bite);
    builder.taper = smaller(edges[bite->pattern].taper,
                            builder.raggedness / larger(bite->end, builder.raggedness + 1e-9));
    /* Bricks are laid from the mesh's origin, so that all holes agree on them. The small shift
     * keeps the joints out of the faces of a wall that is a whole number of bricks. */
    Vec3 corner = v3(1e-3 - v3_dot(builder.origin, builder.axes[0]),
                     1e-3 - v3_dot(builder.origin, builder.axes[1]), 0);
    builder.cracking =
        (Cracking){bite, random_from(bite->seed), half_width(bite, true), course, corner};
    Section square = square_about(bite);
    Branch top =
        bite->shape == BITE_KERF ? make_kerf(&builder, &square) : divide(&builder, &square, 0);
    if (bite->shape != BITE_CRATER) {
        top = fork_at(&builder, (Plane){{0, 0, 1}, bite->end}, top, keeps());
    }
    top = fork_at(&builder, (Plane){{0, 0, 1}, bite->start}, keeps(), top);
    builder.cutter.root = top.index;
    builder.cutter.bounds = top.bounds;
    return builder.cutter;
}
