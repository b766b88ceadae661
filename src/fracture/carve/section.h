/* Convex polygons across a bite's axis, in which its pattern is laid out. Points have a z of 0. */
#ifndef BRZ_FRACTURE_CARVE_SECTION_H
#define BRZ_FRACTURE_CARVE_SECTION_H

#include "base/random.h"
#include "fracture/carve/bite.h"

enum { SECTION_MAX_CORNERS = 32 };

typedef struct Section {
    Vec3 corners[SECTION_MAX_CORNERS];
    uint32_t count;
} Section;

Section brz_outline_of_bite(const Bite *bite);
/* What is behind the line. */
Section brz_clip_section(const Section *section, Plane line);
/* What is within the bite's outline. */
Section brz_section_within(const Section *section, const Bite *bite);
/* The furthest that it goes in a direction. */
double brz_section_reach(const Section *section, Vec3 direction);
double brz_section_area(const Section *section, Vec3 *centre);
/* The direction that a side of the outline faces. */
Vec3 brz_section_side(uint32_t side);

static inline Plane opposite_of(Plane plane) {
    return (Plane){v3_scale(plane.normal, -1), -plane.offset};
}

/* By up to the angle whose tangent is `most`. */
static inline Vec3 turn_at_random(Random *random, Vec3 direction, double most) {
    double turn = random_between(random, -most, most);
    return v3_normalize(v3_add_scaled(direction, v3(-direction.y, direction.x, 0), turn));
}

/* cracks.c: the patterns */

typedef struct Cracking {
    const Bite *bite;
    Random random;
    double radius; /* of the outline, roughly */
    Course course;
    Vec3 corner; /* of some brick */
} Cracking;

typedef enum CrackKind {
    CRACK_SPLITS,  /* the section, along the line */
    CRACK_TRIMMED, /* the section is a piece, as far as the outline goes */
    CRACK_WHOLE    /* all of it is a piece */
} CrackKind;

/* `inside` is the part of `section` that is within the outline, and has some area. */
CrackKind brz_choose_crack(Cracking *cracking, const Section *section, const Section *inside,
                           Plane *line);

#endif
