/* A bond as the cross-section of a beam: how stiff it is, and how near to failing. */
#include "graph/stress.h"

/* Keeps a hair-thin bond's turning tensor invertible. */
static const double THINNEST = 1e-3;

typedef struct Section {
    Vec3 normal, along, across;
    double width, depth; /* along and across */
} Section;

static Section section_of(const Bond *bond) {
    Section section = {.normal = v3_widen(bond->normal), .width = v3_length(v3_widen(bond->side))};
    section.along = v3_scale(v3_widen(bond->side), 1 / section.width);
    section.across = v3_cross(section.normal, section.along);
    section.depth = bond->area / section.width;
    return section;
}

Spring brz_bond_spring(const Bond *bond, Vec3 first, Vec3 second) {
    Section section = section_of(bond);
    Vec3 span = v3_sub(second, first);
    double size = larger(section.width, section.depth);
    double length = larger(fabs(v3_dot(span, section.normal)), v3_length(span) / 4);
    double stiffness = bond->area / larger(length, THINNEST * size);
    double width = larger(section.width, THINNEST * size);
    double depth = larger(section.depth, THINNEST * size);
    return (Spring){stiffness, v3_widen(bond->centre),
                    symmetric_add(leverage(section.along, stiffness * width * width / 12),
                                  leverage(section.across, stiffness * depth * depth / 12))};
}

/* The stresses are those at the worst corner. */
double brz_bond_share(const Bond *bond, Strength strength, Vec3 force, Vec3 moment) {
    Section section = section_of(bond);
    double pull = v3_dot(force, section.normal);
    double bending = 6 * (fabs(v3_dot(moment, section.along)) / section.depth +
                          fabs(v3_dot(moment, section.across)) / section.width);
    double diagonal = sqrt(section.width * section.width + section.depth * section.depth);
    double sliding = v3_length(v3_add_scaled(force, section.normal, -pull)) +
                     6 * fabs(v3_dot(moment, section.normal)) / diagonal;
    double share =
        larger((bending + pull) / strength.tension, (bending - pull) / strength.compression);
    return larger(share, sliding / strength.shear) / bond->area;
}
