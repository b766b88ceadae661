/* The built-in car: a coupe of 4.5 m that faces +z and stands on y = 0. Its skin is a few smooth
 * surfaces, and each panel is a rectangle cut from one. Auto install sorts the nodes by name. */
#include "car.h"
#include "patches.h"

#include <math.h>

#define TURN 6.28318530717958647692
#define END 2.05    /* z of the nose and of the tail, before they bulge */
#define AXLE 1.32   /* z of the wheels */
#define TRACK 0.75  /* their x */
#define RADIUS 0.33 /* of a tyre */
#define SILL 0.24   /* y of the lower edge */
#define COWL 0.9    /* z at which the windscreen stands, and the rear window */
#define SHELF (-1.42)
#define GAP 0.008 /* about a part */

typedef struct Builder {
    Sheet sheet;
    brz_model model;
    uint32_t paint, glass, dark, chrome, trim, lamp, rear_lamp, seat;
} Builder;

static const brz_dvec3 cabin = {0, 0.6, 0};

static double square(double value) {
    return value * value;
}

/* From 0 amidships to 1 at either end. */
static double endness(double z) {
    return fmax(fabs(z) - 1.35, 0) / (END - 1.35);
}

static double belt_height(double z) {
    return z > 0 ? 0.9 - 0.17 * square(fmax(z - 0.5, 0) / (END - 0.5))
                 : 0.9 - 0.025 * z - 0.07 * square(endness(z));
}

static double half_width(double y, double z) {
    return 0.89 - 0.13 * square(endness(z)) - 0.55 * square(y - 0.58);
}

/* Rounds the ends, seen from above. */
static brz_dvec3 bulge(double x, double y, double z) {
    return (brz_dvec3){x, y, z + copysign(0.16 * square(endness(z)) * (1 - square(x / 0.8)), z)};
}

/* v runs from the lower edge, wheel arches included, up to the belt line. */
static brz_dvec3 flank(const Patch *patch, double z, double v) {
    double arch = square(RADIUS + 0.06) - square(fabs(z) - AXLE);
    double low = SILL + (patch->size.y > 0 ? (RADIUS - SILL) + sqrt(fmax(arch, 0)) : 0);
    double y = mix(low, belt_height(z), v);
    return bulge(half_width(y, z), y, z);
}

/* The same, with z as an angle round the arch at size.z, which spaces its vertices evenly. */
static brz_dvec3 wing(const Patch *patch, double angle, double v) {
    return flank(patch, patch->size.z + (RADIUS + 0.06) * cos(angle), v);
}

static brz_dvec3 deck(const Patch *patch, double z, double u) {
    (void)patch;
    double y = belt_height(z);
    return bulge(u * half_width(y, z), y + 0.045 * (2 - square(u) - square(square(square(u)))), z);
}

/* The nose or the tail, by the sign of size.z. */
static brz_dvec3 face(const Patch *patch, double u, double v) {
    double z = copysign(END, patch->size.z);
    double y = mix(SILL, deck(patch, z, u).y, v);
    return bulge(u * half_width(mix(SILL, belt_height(z), v), z), y, z);
}

/* s runs from the rear window to the windscreen. */
static brz_dvec3 roof(const Patch *patch, double s, double u) {
    (void)patch;
    double crown = 0.06 * (1 - square(u)) + 0.04 * (1 - square(2 * s - 1));
    return (brz_dvec3){0.6 * u, 1.3 + crown, mix(-0.78, 0.22, s)};
}

static brz_dvec3 rise(const Patch *patch, double s, double u, double height) {
    brz_dvec3 low = deck(patch, mix(SHELF, COWL, s), u);
    brz_dvec3 high = roof(patch, s, u);
    return (brz_dvec3){mix(low.x, high.x, height),
                       mix(low.y, high.y, height) + 0.1 * height * (1 - height),
                       mix(low.z, high.z, height)};
}

static brz_dvec3 cabin_side(const Patch *patch, double s, double height) {
    return rise(patch, s, 1, height);
}

static brz_dvec3 cabin_end(const Patch *patch, double u, double height) {
    return rise(patch, patch->size.z > 0, u, height);
}

/* A bar that wraps round the end; `angle` goes round its section. */
static brz_dvec3 bumper(const Patch *patch, double u, double angle) {
    double sweep = 1.45 * u;
    double norm = pow(pow(sin(sweep), 4) + pow(cos(sweep), 4), 0.25);
    double taper = sqrt(fmax(1 - pow(u, 20), 0));
    double round = pow(pow(cos(angle), 4) + pow(sin(angle), 4), 0.25);
    double out = 0.06 * taper * cos(angle) / round;
    double z = 1.74 + (0.49 + out) * cos(sweep) / norm;
    return (brz_dvec3){(0.82 + out) * sin(sweep) / norm, 0.37 + 0.1 * taper * sin(angle) / round,
                       copysign(z, patch->size.z)};
}

/* v goes round the tyre's section, from the rim on one side to the rim on the other. */
static brz_dvec3 tyre(const Patch *patch, double angle, double v) {
    double round = pow(pow(cos(v), 4) + pow(sin(v), 4), 0.25);
    double radius = 0.21 + (RADIUS - 0.21) * cos(v) / round;
    return (brz_dvec3){TRACK + 0.115 * sin(v) / round, RADIUS + radius * cos(angle),
                       patch->size.z + radius * sin(angle)};
}

static brz_dvec3 disc(const Patch *patch, double angle, double radius) {
    return (brz_dvec3){TRACK + patch->size.x, RADIUS + radius * cos(angle),
                       patch->size.z + radius * sin(angle)};
}

static Patch panel(Surface *surface, double u0, double u1, double v0, double v1, uint32_t look) {
    return (Patch){.surface = surface,
                   .u = {u0, u1},
                   .v = {v0, v1},
                   .look = look,
                   .inside = cabin,
                   .is_lined = 1};
}

static Patch at_end(Patch patch, double end) {
    patch.size.z = end;
    return patch;
}

/* A single sheet, `lift` m off the surface. */
static Patch skin(Patch patch, double lift) {
    patch.is_lined = 0;
    patch.lift = lift;
    return patch;
}

static void add_ends(Builder *car) {
    Sheet *sheet = &car->sheet;
    for (int end = -1; end <= 1; end += 2) {
        double lid = end > 0 ? COWL + 0.08 : SHELF - 0.08;
        Patch over_wheel = at_end(panel(wing, 0, TURN / 2, 0, 1, car->paint), end * AXLE);
        over_wheel.size.y = 1;
        add_patch_pair(sheet, over_wheel);
        add_patch_pair(sheet,
                       panel(flank, end * (AXLE + RADIUS + 0.06), end * END, 0, 1, car->paint));
        add_patch_pair(sheet, panel(deck, lid, end * END, 0.8, 1, car->paint));
        add_patch(sheet, panel(deck, end > 0 ? COWL : SHELF, lid, -1, 1, car->paint));
        add_patch(sheet, at_end(panel(face, -1, 1, 0, 1, car->paint), end));
        add_patch_pair(sheet, at_end(panel(cabin_end, 0.92, 1, 0, 1, car->paint), end));
    }
    add_patch(sheet, skin(at_end(panel(face, -0.42, 0.42, 0.5, 0.84, car->dark), 1), 0.012));
    for (int bar = 0; bar < 3; bar++) {
        double v = 0.56 + 0.1 * bar;
        add_patch(sheet,
                  skin(at_end(panel(face, -0.42, 0.42, v, v + 0.025, car->chrome), 1), 0.022));
    }
    add_patch(sheet, skin(at_end(panel(face, -0.3, 0.3, 0.5, 0.68, car->lamp), -1), 0.012));
}

static void add_body(Builder *car) {
    Sheet *sheet = &car->sheet;
    double arch = AXLE - RADIUS - 0.06;
    add_ends(car);
    add_patch_pair(sheet, panel(flank, -arch, -0.4, 0, 1, car->paint));
    add_patch_pair(sheet, panel(flank, -0.4, 0.8, 0, 0.12, car->paint));
    add_patch_pair(sheet, panel(flank, 0.8, arch, 0, 1, car->paint));
    add_patch(sheet, panel(roof, 0, 1, -1, 1, car->paint));
    add_patch_pair(sheet, panel(cabin_side, 0, 0.14, 0, 1, car->paint));
    add_patch_pair(sheet, panel(cabin_side, 0.4, 0.44, 0, 0.9, car->dark));
    add_patch_pair(sheet, panel(cabin_side, 0.955, 1, 0, 1, car->paint));
    add_patch_pair(sheet, panel(cabin_side, 0.14, 0.955, 0.9, 1, car->paint));

    add_block(sheet, (brz_dvec3){0, 0.4, 0}, (brz_dvec3){0.6, 0.17, 1.9}, car->dark);
    add_block(sheet, (brz_dvec3){0, 0.64, 1.4}, (brz_dvec3){0.3, 0.12, 0.3}, car->trim);
    add_block(sheet, (brz_dvec3){0, 0.72, 0.8}, (brz_dvec3){0.78, 0.22, 0.16}, car->dark);
    add_block(sheet, (brz_dvec3){0, 0.72, -1.15}, (brz_dvec3){0.62, 0.24, 0.26}, car->seat);
    for (int side = -1; side <= 1; side += 2) {
        add_block(sheet, (brz_dvec3){0.36 * side, 0.58, 0}, (brz_dvec3){0.25, 0.07, 0.27},
                  car->seat);
        add_block(sheet, (brz_dvec3){0.36 * side, 0.85, -0.3}, (brz_dvec3){0.23, 0.3, 0.06},
                  car->seat);
    }
    cut_node(sheet, car->model, "body", BRZ_NODE_NONE);
}

static void add_node(Builder *car, const char *name, Patch patch, int is_mirrored,
                     uint32_t parent) {
    patch.is_mirrored = is_mirrored != 0;
    add_patch(&car->sheet, patch);
    cut_node(&car->sheet, car->model, name, parent);
}

static void add_wheel(Builder *car, const char *name, int is_right, double z) {
    Patch patch = {.surface = tyre,
                   .u = {0, TURN},
                   .v = {-TURN / 4, TURN / 4},
                   .look = BRZ_LOOK_RUBBER,
                   .inside = {TRACK, RADIUS, z},
                   .size = {0, 0, z},
                   .is_mirrored = is_right != 0};
    add_patch(&car->sheet, patch);
    patch.surface = disc;
    patch.v[0] = 0;
    patch.v[1] = 0.215;
    patch.look = car->dark;
    for (int side = -1; side <= 1; side += 2) {
        patch.size.x = 0.1 * side;
        add_patch(&car->sheet, patch);
    }
    patch.look = car->chrome;
    patch.size.x = 0.112;
    for (int spoke = 0; spoke < 5; spoke++) {
        Patch blade = patch;
        blade.u[0] = spoke * TURN / 5;
        blade.u[1] = (spoke + 0.55) * TURN / 5;
        add_patch(&car->sheet, blade);
    }
    patch.size.x = 0.116;
    patch.v[0] = 0.185;
    add_node(car, name, patch, is_right, BRZ_NODE_NONE);
}

static void add_side(Builder *car, int is_right) {
    static const char *const names[2][7] = {
        {"door_left", "window_left", "window_rear_left", "headlight_left", "taillight_left",
         "wheel_front_left", "wheel_rear_left"},
        {"door_right", "window_right", "window_rear_right", "headlight_right", "taillight_right",
         "wheel_front_right", "wheel_rear_right"}};
    const char *const *name = names[is_right];
    double side = is_right ? -1 : 1;
    Patch door = panel(flank, -0.4 + GAP, 0.8 - GAP, 0.12 + GAP, 1, car->paint);
    door.is_mirrored = is_right != 0;
    add_patch(&car->sheet, door);
    add_block(&car->sheet, (brz_dvec3){0.87 * side, 0.79, -0.22}, (brz_dvec3){0.015, 0.014, 0.08},
              car->chrome);
    add_block(&car->sheet, (brz_dvec3){0.89 * side, 0.96, 0.62}, (brz_dvec3){0.07, 0.045, 0.03},
              car->paint);
    uint32_t node = cut_node(&car->sheet, car->model, name[0], BRZ_NODE_NONE);
    add_node(car, name[1], skin(panel(cabin_side, 0.44, 0.955, 0, 0.9, car->glass), 0), is_right,
             node);
    add_node(car, name[2], skin(panel(cabin_side, 0.14, 0.4, 0, 0.9, car->glass), 0), is_right,
             BRZ_NODE_NONE);
    add_node(car, name[3], skin(at_end(panel(face, 0.5, 0.93, 0.56, 0.86, car->lamp), 1), 0.015),
             is_right, BRZ_NODE_NONE);
    add_node(car, name[4],
             skin(at_end(panel(face, 0.42, 0.95, 0.62, 0.85, car->rear_lamp), -1), 0.015), is_right,
             BRZ_NODE_NONE);
    add_wheel(car, name[5], is_right, AXLE);
    add_wheel(car, name[6], is_right, -AXLE);
}

brz_model build_coupe(brz_scene *scene, uint32_t color) {
    Builder car = {.paint = brz_scene_add_look(scene, color, 1, 0.3, 0.2)};
    car.glass = brz_scene_add_look(scene, 0x28404c, 0.6, 0.05, 0);
    car.dark = brz_scene_add_look(scene, 0x1c1c1e, 1, 0.8, 0);
    car.chrome = brz_scene_add_look(scene, 0xd8dce0, 1, 0.3, 0.6);
    car.trim = brz_scene_add_look(scene, 0x77797d, 1, 0.45, 0.4);
    car.lamp = brz_scene_add_look(scene, 0xfff8dc, 1, 0.2, 0);
    car.rear_lamp = brz_scene_add_look(scene, 0xff5a14, 1, 0.2, 0);
    car.seat = brz_scene_add_look(scene, 0x8a6a48, 1, 0.9, 0);
    car.sheet = begin_sheet(scene, brz_scene_add_look(scene, 0x4a4a4e, 1, 0.8, 0));
    BRZ_MUST(scene, brz_model_create(brz_scene_world(scene), NULL, &car.model));
    const uint32_t top = BRZ_NODE_NONE;
    add_body(&car);
    add_node(&car, "hood", panel(deck, COWL + 0.08 + GAP, END, GAP - 0.8, 0.8 - GAP, car.paint), 0,
             top);
    add_node(&car, "trunk", panel(deck, -END, SHELF - 0.08 - GAP, GAP - 0.8, 0.8 - GAP, car.paint),
             0, top);
    for (int end = 1; end >= -1; end -= 2) {
        add_node(&car, end > 0 ? "bumper_front" : "bumper_rear",
                 skin(at_end(panel(bumper, -1, 1, -TURN / 2, TURN / 2, car.trim), end), 0), 0, top);
        add_node(&car, end > 0 ? "windshield" : "window_rear",
                 skin(at_end(panel(cabin_end, -0.92, 0.92, 0, 1, car.glass), end), 0), 0, top);
    }
    add_side(&car, 0);
    add_side(&car, 1);
    return car.model;
}
