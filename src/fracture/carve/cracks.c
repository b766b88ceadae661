/* Where each kind of material cracks across a bite. A rule looks at one section, and says whether
 * it splits again. */
#include "fracture/carve/section.h"

/* A splinter is this many times as long as it is wide. */
#define SPLINTER_LENGTH 7.0
/* A shard of glass spans no more than this share of its distance from the hit. */
#define RAY_SPREAD 0.62
/* In a small hole, a brick of which the outline covers less than this is only chipped. */
#define BRICK_SHARE 0.25

static double size_at(const Cracking *cracking, Vec3 point) {
    return cracking->bite->piece_size * (0.65 + 0.85 * v3_length(point) / cracking->radius);
}

static double width_of(const Section *section, Vec3 direction) {
    return brz_section_reach(section, direction) +
           brz_section_reach(section, v3_scale(direction, -1));
}

static Plane line_near(Cracking *cracking, const Section *inside, Vec3 centre, Vec3 normal) {
    double shift = random_between(&cracking->random, -0.13, 0.13) * width_of(inside, normal);
    return (Plane){normal, v3_dot(normal, centre) + shift};
}

static CrackKind crack_rubble(Cracking *cracking, const Section *inside, Vec3 centre, Plane *line) {
    Vec3 widest = brz_section_side(0);
    double width = 0;
    for (uint32_t side = 0; side < BITE_SIDES / 2; side++) {
        Vec3 way = turn_at_random(&cracking->random, brz_section_side(side), 0.4);
        widest = width_of(inside, way) > width ? way : widest;
        width = width_of(inside, widest);
    }
    if (width < 1.3 * size_at(cracking, centre)) {
        return CRACK_TRIMMED;
    }
    *line = line_near(cracking, inside, centre, turn_at_random(&cracking->random, widest, 0.5));
    return CRACK_SPLITS;
}

static CrackKind crack_rays(Cracking *cracking, const Section *inside, Vec3 centre, Plane *line) {
    bool is_central = v3_length(centre) < 1e-3 * cracking->radius;
    Vec3 outward =
        is_central ? turn_at_random(&cracking->random, v3(1, 0, 0), 3) : v3_normalize(centre);
    Vec3 sideways = v3(-outward.y, outward.x, 0);
    double spread =
        RAY_SPREAD * smaller(1, 1.3 * sqrt(cracking->bite->piece_size / cracking->radius));
    if (width_of(inside, sideways) > spread * brz_section_reach(inside, outward)) {
        *line = (Plane){turn_at_random(&cracking->random, sideways, 0.2 * spread), 0};
        return CRACK_SPLITS;
    }
    if (width_of(inside, outward) < 1.2 * size_at(cracking, centre)) {
        return CRACK_TRIMMED;
    }
    *line = line_near(cracking, inside, v3_scale(centre, 0.85),
                      turn_at_random(&cracking->random, outward, 0.4));
    return CRACK_SPLITS;
}

static CrackKind crack_splinters(Cracking *cracking, const Section *inside, Vec3 centre,
                                 Plane *line) {
    double width = 0.4 * cracking->bite->piece_size;
    double along = width_of(inside, v3(1, 0, 0)) / SPLINTER_LENGTH;
    double across = width_of(inside, v3(0, 1, 0));
    if (larger(along, across) < width) {
        return CRACK_TRIMMED;
    }
    Vec3 normal = across > width ? turn_at_random(&cracking->random, v3(0, 1, 0), 0.03)
                                 : turn_at_random(&cracking->random, v3(1, 0, 0), 2.5);
    *line = line_near(cracking, inside, centre, normal);
    return CRACK_SPLITS;
}

/* The joint that is nearest to the middle of the section, if one crosses it. */
static bool find_joint(const Section *section, Vec3 normal, double first, double spacing,
                       Plane *line) {
    double low = -brz_section_reach(section, v3_scale(normal, -1));
    double high = brz_section_reach(section, normal);
    double joint = first + spacing * floor(((low + high) / 2 - first) / spacing + 0.5);
    *line = (Plane){normal, joint};
    return joint > low + 1e-3 * spacing && joint < high - 1e-3 * spacing;
}

/* The joint that is next beyond `inside` on either side, if the section goes further. */
static bool find_outer_joint(const Section *section, const Section *inside, Vec3 normal,
                             double first, double spacing, Plane *line) {
    for (int turn = 0; turn < 2; turn++) {
        double steps = (brz_section_reach(inside, normal) - first) / spacing;
        *line = (Plane){normal, first + spacing * ceil(steps - 1e-3)};
        if (brz_section_reach(section, normal) > line->offset + 1e-3 * spacing) {
            return true;
        }
        normal = v3_scale(normal, -1);
        first = -first;
    }
    return false;
}

static CrackKind crack_courses(Cracking *cracking, const Section *section, const Section *inside,
                               Vec3 centre, Plane *line) {
    Course course = cracking->course;
    Vec3 along = v3(1, 0, 0), up = v3(0, 1, 0), unused;
    double covered = brz_section_area(inside, &unused) / brz_section_area(section, &unused);
    double size = size_at(cracking, centre);
    if (covered > 0.999 && larger(width_of(inside, along), 2 * width_of(inside, up)) < 1.5 * size) {
        return CRACK_WHOLE;
    }
    if (find_joint(inside, up, cracking->corner.y, course.height, line) ||
        find_outer_joint(section, inside, up, cracking->corner.y, course.height, line)) {
        return CRACK_SPLITS;
    }
    double row = floor((centre.y - cracking->corner.y) / course.height);
    double first = cracking->corner.x + (row - 2 * floor(row / 2)) * course.length / 2;
    /* A breach has toothed sides of whole bricks. A small hole snaps them in half. */
    double step = cracking->radius > 2 * course.length ? course.length : course.length / 2;
    if (find_joint(inside, along, first, course.length, line) ||
        find_outer_joint(section, inside, along, first, step, line)) {
        return CRACK_SPLITS;
    }
    return covered > BRICK_SHARE || cracking->radius > course.length ? CRACK_WHOLE : CRACK_TRIMMED;
}

CrackKind brz_choose_crack(Cracking *cracking, const Section *section, const Section *inside,
                           Plane *line) {
    Vec3 centre;
    (void)brz_section_area(inside, &centre);
    switch (cracking->bite->pattern) {
    case BITE_RAYS:
        return crack_rays(cracking, inside, centre, line);
    case BITE_SPLINTERS:
        return crack_splinters(cracking, inside, centre, line);
    case BITE_COURSES:
        return crack_courses(cracking, section, inside, centre, line);
    case BITE_RUBBLE:
        break;
    }
    return crack_rubble(cracking, inside, centre, line);
}
