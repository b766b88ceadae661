/* What one hit takes out of a carving, and the planes that cut it into pieces. */
#ifndef BRZ_FRACTURE_CARVE_BITE_H
#define BRZ_FRACTURE_CARVE_BITE_H

#include "geometry/triangles.h"

#include <brisance/material.h>

/* Records store these numbers. */
typedef enum BiteShape {
    BITE_TUNNEL = 0, /* goes through, and widens on the way; its pieces leave along the axis */
    BITE_CRATER = 1, /* a bowl; its pieces leave against the axis */
    BITE_KERF = 2    /* a slot with straight sides, which leaves only dust */
} BiteShape;

typedef enum BitePattern {
    BITE_RUBBLE = 0,
    BITE_RAYS = 1,      /* and rings */
    BITE_SPLINTERS = 2, /* along `across` */
    BITE_COURSES = 3    /* of bricks, whose length is along `across` */
} BitePattern;

static inline BitePattern pattern_of_breakage(brz_breakage breakage) {
    return breakage == BRZ_BREAKAGE_RAYS        ? BITE_RAYS
           : breakage == BRZ_BREAKAGE_SPLINTERS ? BITE_SPLINTERS
           : breakage == BRZ_BREAKAGE_COURSES   ? BITE_COURSES
                                                : BITE_RUBBLE;
}

enum { BITE_SIDES = 8 };

/* A prism along `axis`, in the carving's frame. It is all floats, as a record stores it. */
typedef struct Bite {
    brz_vec3 origin;
    brz_vec3 axis, across; /* of unit length, and at right angles */
    /* m from the origin to each side of the outline. The first faces `across`, and each next one is
     * an eighth of a turn on. All within the outline goes, and a ragged edge beyond it. */
    float reach[BITE_SIDES];
    float start, end; /* m along the axis */
    float piece_size; /* m; pieces are smaller in the middle, and larger at the edge */
    BiteShape shape;
    BitePattern pattern;
    uint32_t seed;
} Bite;

/* In the carving's frame. */
Vec3 brz_bite_side(const Bite *bite, uint32_t side);
/* m by which its edge may stray beyond the outline. */
double brz_bite_raggedness(const Bite *bite);
double brz_bite_area(const Bite *bite);

#define CUTTER_KEEPS UINT32_MAX
#define CUTTER_PIECE 0x80000000U

/* A branch is the index of a node, CUTTER_KEEPS, or CUTTER_PIECE plus the number of a piece. */
typedef struct CutterNode {
    Plane plane;
    uint32_t back, front;
    Box bounds;    /* of the pieces below it */
    bool is_joint; /* between bricks */
} CutterNode;

/* A tree of planes that divides space into what stays and convex pieces. No piece has to pass under
 * anything on its way out: sides are parallel to the axis, or open toward the exit. */
typedef struct Cutter {
    ARRAY(CutterNode) nodes;
    uint32_t root, piece_count;
    Box bounds;
} Cutter;

/* Of a brick with its mortar: length and height, m. */
typedef struct Course {
    double length, height;
} Course;

/* With chips, flakes also come off the rim on the side where the pieces leave. */
Cutter brz_make_cutter(Arena *arena, const Bite *bite, Course course, bool has_chips);

#endif
