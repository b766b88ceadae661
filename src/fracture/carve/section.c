#include "fracture/carve/section.h"

Section brz_clip_section(const Section *section, Plane line) {
    Section kept;
    kept.count = 0;
    for (uint32_t k = 0; k < section->count && kept.count + 2 <= SECTION_MAX_CORNERS; k++) {
        Vec3 from = section->corners[k], to = section->corners[k + 1 < section->count ? k + 1 : 0];
        double a = plane_distance(line, from), b = plane_distance(line, to);
        if (a <= 0) {
            kept.corners[kept.count++] = from;
        }
        if (a * b < 0) {
            kept.corners[kept.count++] = v3_lerp(from, to, a / (a - b));
        }
    }
    return kept;
}

Vec3 brz_section_side(uint32_t side) {
    static const double cosines[BITE_SIDES] = {1,  0.70710678118654752,  0, -0.70710678118654752,
                                               -1, -0.70710678118654752, 0, 0.70710678118654752};
    return v3(cosines[side], cosines[(side + 6) % BITE_SIDES], 0);
}

double brz_section_reach(const Section *section, Vec3 direction) {
    double reach = -INFINITY;
    for (uint32_t k = 0; k < section->count; k++) {
        reach = larger(reach, v3_dot(section->corners[k], direction));
    }
    return reach;
}

Section brz_section_within(const Section *section, const Bite *bite) {
    Section inside = *section;
    for (uint32_t side = 0; side < BITE_SIDES; side++) {
        Plane line = {brz_section_side(side), bite->reach[side]};
        if (brz_section_reach(&inside, line.normal) > line.offset) {
            inside = brz_clip_section(&inside, line);
        }
    }
    return inside;
}

double brz_section_area(const Section *section, Vec3 *centre) {
    const Vec3 *corners = section->corners;
    double area = 0;
    Vec3 moment = v3(0, 0, 0);
    for (uint32_t k = 2; k < section->count; k++) {
        double part = area_normal(corners[0], corners[k - 1], corners[k]).z / 2;
        moment =
            v3_add_scaled(moment, v3_add(corners[0], v3_add(corners[k - 1], corners[k])), part);
        area += part;
    }
    *centre = area > 0 ? v3_scale(moment, 1 / (3 * area)) : moment;
    return area;
}
