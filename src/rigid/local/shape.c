/* The shape of a bite, and the size of its pieces. */
#include "rigid/local/aim.h"

#include "physics/material.h"

/* m: the pieces of a hole of SPREAD_RADIUS. Those of a larger one grow with the root of its radius.
 */
#define PIECE_SIZE 0.09
/* About the most pieces that a bite has, and the most across its outline. */
#define MOST_PIECES 200.0
#define MOST_ACROSS 120.0

Resistance brz_resistance_of(const Rigid *rigid, const brz_material_def *material) {
    double solidity = def_of(rigid)->solidity * stage_of(rigid)->rigids->limits.solidity;
    double speed = solidity * material->break_speed;
    return (Resistance){larger(0.5 * material->density * speed * speed, 1),
                        2 * solidity * material->toughness, material->density, speed};
}

/* The mesh's axis that lies most across the bite: for bricks a level one, and for wood the longest.
 */
static Vec3 choose_across(const Rigid *rigid, const Carving *carving, Vec3 axis,
                          BitePattern pattern) {
    Vec3 extent = box_extent(carving->surface->bounds);
    Vec3 up = quat_unrotate(brz_pose_of_rigid(rigid).rotation,
                            v3_normalize(brz_gravity(stage_of(rigid)->physics)));
    Vec3 best = v3_perpendicular(axis);
    double most = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 way = v3_add_scaled(v3_axis(i), axis, -v3_at(axis, i));
        double weight = pattern == BITE_SPLINTERS ? v3_at(extent, i) : 1.01 - fabs(v3_at(up, i));
        if (v3_length(way) > 0.5 && weight * v3_length(way) > most) {
            most = weight * v3_length(way);
            best = way;
        }
    }
    return v3_normalize(best);
}

Bite brz_round_bite(const Rigid *rigid, const Carving *carving, Vec3 origin, Vec3 axis,
                    double radius) {
    Bite bite = {.origin = v3_narrow(origin),
                 .axis = v3_narrow(axis),
                 .pattern = pattern_of_breakage(rigid->settings->material->def.breaks_like)};
    bite.across = v3_narrow(choose_across(rigid, carving, axis, bite.pattern));
    for (int side = 0; side < BITE_SIDES; side++) {
        bite.reach[side] = (float)clamp(radius, 1e-4 * carving->size, 1.5 * carving->size);
    }
    return bite;
}

static double radius_of(const Bite *bite) {
    return sqrt(brz_bite_area(bite) / PI);
}

static void size_pieces(Bite *bite, double thickness) {
    double area = brz_bite_area(bite), radius = radius_of(bite);
    double size = smaller(PIECE_SIZE * sqrt(radius / SPREAD_RADIUS), 0.9 * radius);
    size = larger(size,
                  larger(sqrt(area / MOST_ACROSS), brz_cube_root(area * thickness / MOST_PIECES)));
    bite->piece_size = (float)size;
}

/* The ends reach on as far as a slanted or curved surface may within the outline. */
void brz_make_tunnel(Bite *bite, double thickness, double slant) {
    double tangent = smaller(sqrt(larger(1 - slant * slant, 0)) / larger(slant, 0.1), 3);
    double beyond = radius_of(bite) * (0.25 + 1.3 * tangent);
    bite->shape = BITE_TUNNEL;
    bite->start = (float)-beyond;
    bite->end = (float)(thickness + beyond);
    size_pieces(bite, thickness);
}

void brz_make_crater(Bite *bite, double depth) {
    bite->shape = BITE_CRATER;
    bite->start = (float)-larger(radius_of(bite), depth);
    bite->end = (float)depth;
    size_pieces(bite, 0.65 * depth);
}
