#include "graph/section.h"

/* Keeps a hair-thin bond's turning tensor invertible. */
static const double THINNEST = 1e-3;

/* The share of its strength that a crack keeps, by the roughness of its faces. */
static const double INTERLOCK = 0.01;

/* A bond that gives aims at this share of its strength, and its hinge lies this far out toward the
 * neutral axis. With 1, a load would approach the limit from outside and never come within it. */
static const double AIM = 0.98;
static const double PIVOT_REACH = 0.96;

/* The most share that is reported, where a section has no strength of the kind at all. */
static const double HOPELESS = 1e6;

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

static Vec3 arm_of_pivot(const Bond *bond, const BondCondition *condition) {
    Section section = section_of(bond);
    return v3_add_scaled(v3_scale(section.along, condition->pivot[0]), section.across,
                         condition->pivot[1]);
}

Spring brz_worn_spring(const Bond *bond, const BondCondition *condition, Spring whole) {
    if (condition->phase == BOND_WHOLE) {
        return whole;
    }
    double turning = larger((double)condition->holding * condition->turning, SOFTEST * SOFTEST);
    return (Spring){whole.stiffness * condition->holding,
                    v3_add(whole.centre, arm_of_pivot(bond, condition)),
                    symmetric_scale(whole.turning, turning)};
}

/* A load in a section's own terms, all as forces. */
typedef struct Demand {
    double pull;
    double bending[2]; /* the moments that press the edges along and across, over half the size */
    double sliding;
    double twisting; /* the moment, over half the diagonal */
} Demand;

static inline Demand demand_on(const Section *section, Vec3 force, Vec3 moment) {
    double pull = v3_dot(force, section->normal);
    double diagonal = sqrt(section->width * section->width + section->depth * section->depth);
    return (Demand){pull,
                    {2 * v3_dot(moment, section->across) / section->width,
                     -2 * v3_dot(moment, section->along) / section->depth},
                    v3_length(v3_add_scaled(force, section->normal, -pull)),
                    2 * fabs(v3_dot(moment, section->normal)) / diagonal};
}

/* The stresses are those at the worst corner. */
static double elastic_share(const Bond *bond, Strength strength, double friction, Vec3 force,
                            Vec3 moment) {
    Section section = section_of(bond);
    Demand demand = demand_on(&section, force, moment);
    double bending = 3 * (fabs(demand.bending[0]) + fabs(demand.bending[1]));
    double share = larger((bending + demand.pull) / strength.tension,
                          (bending - demand.pull) / strength.compression);
    double grip = (double)strength.shear * bond->area + friction * larger(-demand.pull, 0);
    return larger(share / bond->area, (demand.sliding + 3 * demand.twisting) / grip);
}

double brz_bond_share(const Bond *bond, Strength strength, Vec3 force, Vec3 moment) {
    return elastic_share(bond, strength, 0, force, moment);
}

static double bending_of(const Demand *demand) {
    return sqrt(demand->bending[0] * demand->bending[0] + demand->bending[1] * demand->bending[1]);
}

/* The factor by which the demand passes the plastic limit of a rectangle. With the forces T and C
 * that part it, a pull P leaves it a bending strength of (T - P) (C + P) / (T + C). */
static double yielded_share(const Bond *bond, const BondLimits *limits, const Demand *demand) {
    double tension = (double)bond->area * limits->strength.tension;
    double compression = (double)bond->area * limits->strength.compression;
    double half = (bending_of(demand) * (1 / tension + 1 / compression) +
                   demand->pull * (1 / tension - 1 / compression)) /
                  2;
    double grip =
        (double)bond->area * limits->strength.shear + limits->friction * larger(-demand->pull, 0);
    return larger(half + sqrt(half * half + demand->pull * demand->pull / (tension * compression)),
                  (demand->sliding + 2 * demand->twisting) / grip);
}

/* The same section with next to no strength in tension. Its limits are judged one by one, since a
 * thrust that has just left the face is far from them by that factor. */
typedef struct CrackShares {
    double axial, bending, sliding;
    double neutral_axis; /* from the centre toward the pressed edge, which is at 1 */
} CrackShares;

static CrackShares crack_shares(const Bond *bond, const BondLimits *limits, const Demand *demand) {
    double tension = INTERLOCK * bond->area * limits->strength.tension + limits->least_force;
    double compression = (double)bond->area * limits->strength.compression + limits->least_force;
    double pressure = larger(-demand->pull, 0);
    double grip = INTERLOCK * bond->area * limits->strength.shear + limits->least_force +
                  limits->friction * pressure;
    double open = larger((compression - pressure) / (tension + compression), 1 / HOPELESS);
    return (CrackShares){larger(demand->pull / tension, pressure / compression),
                         bending_of(demand) / (open * (tension + pressure)),
                         (demand->sliding + 2 * demand->twisting) / grip, 2 * open - 1};
}

double brz_worn_share(const Bond *bond, const BondLimits *limits, const BondCondition *condition,
                      Vec3 force, Vec3 moment) {
    if (condition->phase == BOND_WHOLE) {
        double friction = limits->behaviour == BEHAVIOUR_SNAPS ? 0 : limits->friction;
        return elastic_share(bond, limits->strength, friction, force, moment);
    }
    Section section = section_of(bond);
    Demand demand = demand_on(&section, force, moment);
    if (condition->phase == BOND_YIELDED) {
        return yielded_share(bond, limits, &demand);
    }
    CrackShares shares = crack_shares(bond, limits, &demand);
    return smaller(larger(larger(shares.axial, shares.bending), shares.sliding), HOPELESS);
}

BondLoad brz_load_bond(const Bond *bond, const BondLimits *limits, const BondCondition *condition,
                       const Spring *spring, Screw strain) {
    Vec3 force = spring_load(spring, &strain).linear;
    Vec3 moment = v3_add(symmetric_apply(&spring->turning, strain.angular),
                         v3_cross(v3_sub(spring->centre, v3_widen(bond->centre)), force));
    return (BondLoad){v3_narrow(force), v3_narrow(moment),
                      (float)brz_worn_share(bond, limits, condition, force, moment)};
}

/* Scales a stiffness so that its load would meet the aim. False if it has no more to give. */
static bool adapt(float *stiffness, double share, double haste) {
    bool can_give = share <= 1 || *stiffness > SOFTEST;
    double factor = share > 0 ? AIM / share : 2;
    if (share > 1) {
        factor = clamp(factor * sqrt(factor), 0.2 - 0.19 * haste, 1 - 0.9 * haste);
    } else {
        factor = haste < 1 ? smaller(factor, 2) : 1;
    }
    *stiffness = (float)clamp(*stiffness * factor, SOFTEST, 1);
    return can_give;
}

/* The hinge moves toward the pressed edge as it softens. */
static void place_pivot(const Section *section, const Demand *demand, double neutral_axis,
                        BondCondition *condition) {
    double bending = bending_of(demand);
    double reach =
        bending > 0 ? PIVOT_REACH * neutral_axis * (1 - condition->turning) / bending : 0;
    condition->pivot[0] = (float)(reach * demand->bending[0] * section->width / 2);
    condition->pivot[1] = (float)(reach * demand->bending[1] * section->depth / 2);
}

static bool wear_crack(const Section *section, const Demand *demand, const CrackShares *shares,
                       double haste, BondCondition *condition) {
    double holding = larger(shares->axial, shares->sliding);
    bool is_pressed = demand->pull < 0;
    bool can_hinge = is_pressed ? shares->axial <= 1 : 3 * bending_of(demand) > demand->pull;
    if (!can_hinge) {
        holding = larger(holding, is_pressed ? 0 : shares->bending);
        return holding <= 1 || adapt(&condition->holding, holding, haste);
    }
    /* A hinge may bring the thrust that friction needs, so it opens before the faces slide. */
    bool is_opening = shares->bending > 1 && condition->turning > 0.05F && haste < 0.5;
    bool can_turn = adapt(&condition->turning, shares->bending, haste);
    if (shares->bending > 1 || haste < 1) {
        place_pivot(section, demand, shares->neutral_axis, condition);
    }
    /* A gap carries little because it is soft, which is no reason to stiffen it. */
    bool stays = holding > 1 ? is_opening : !is_pressed;
    return (stays || adapt(&condition->holding, holding, haste)) && can_turn;
}

/* A face that yields all one way carries no moment, however it turns. */
static bool wear_yielded(const Demand *demand, double share, double haste,
                         BondCondition *condition) {
    bool can_give = adapt(&condition->holding, share, haste);
    double turn = 3 * bending_of(demand) / condition->turning;
    if (haste < 1 && turn > 0) {
        double neutral_axis = smaller(fabs(demand->pull) / turn, 1);
        double lost = 1 - smaller(1.5 * (1 - neutral_axis * neutral_axis), 1);
        condition->turning = (float)larger(1 - lost * (1 - condition->holding), 0.1);
    }
    return can_give;
}

void brz_wear_bond(const Bond *bond, const BondLimits *limits, const BondLoad *load, double haste,
                   BondCondition *condition) {
    if (limits->behaviour == BEHAVIOUR_SNAPS) {
        condition->is_spent = load->share > 1;
        return;
    }
    if (condition->phase == BOND_WHOLE) {
        condition->phase = limits->behaviour == BEHAVIOUR_YIELDS ? BOND_YIELDED : BOND_CRACKED;
    }
    Section section = section_of(bond);
    Demand demand = demand_on(&section, v3_widen(load->force), v3_widen(load->moment));
    if (condition->phase == BOND_YIELDED) {
        condition->is_spent =
            !wear_yielded(&demand, yielded_share(bond, limits, &demand), haste, condition);
    } else {
        CrackShares shares = crack_shares(bond, limits, &demand);
        condition->is_spent = !wear_crack(&section, &demand, &shares, haste, condition);
    }
}
