#include "patches.h"

#include <math.h>

enum { MOST_VERTICES = 1 << 15, MOST_TRIANGLES = 2 * MOST_VERTICES };

#define EDGE_LENGTH 0.075 /* m */
#define EDGE_TURN 0.3     /* rad */
#define THICKNESS 0.015   /* m */

Sheet begin_sheet(brz_scene *scene, uint32_t lining) {
    Sheet sheet = {.scene = scene, .lining = lining};
    sheet.positions = brz_scene_allocate(scene, MOST_VERTICES * sizeof(brz_vec3));
    sheet.normals = brz_scene_allocate(scene, MOST_VERTICES * sizeof(brz_vec3));
    sheet.indices = brz_scene_allocate(scene, 3 * sizeof(uint32_t) * MOST_TRIANGLES);
    sheet.looks = brz_scene_allocate(scene, MOST_TRIANGLES * sizeof(uint32_t));
    return sheet;
}

static brz_dvec3 between(brz_dvec3 from, brz_dvec3 to) {
    return (brz_dvec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double dot(brz_dvec3 a, brz_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* s and t run from 0 to 1 across the patch. */
static brz_dvec3 point_at(const Patch *patch, double s, double t) {
    return patch->surface(patch, mix(patch->u[0], patch->u[1], s),
                          mix(patch->v[0], patch->v[1], t));
}

/* Taken a little way in from the rim, where a surface may come to a point. */
static brz_dvec3 normal_at(const Patch *patch, double s, double t) {
    const double step = 0.002;
    s = mix(2 * step, 1 - 2 * step, s);
    t = mix(2 * step, 1 - 2 * step, t);
    brz_dvec3 a = between(point_at(patch, s - step, t), point_at(patch, s + step, t));
    brz_dvec3 b = between(point_at(patch, s, t - step), point_at(patch, s, t + step));
    brz_dvec3 n = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    double length = fmax(sqrt(dot(n, n)), 1e-30);
    return (brz_dvec3){n.x / length, n.y / length, n.z / length};
}

/* The edges that the middle line needs, for its length and for its bends. */
static uint32_t edges_along(const Patch *patch, int axis) {
    enum { SAMPLES = 16 };
    double length = 0;
    double turn = 0;
    brz_dvec3 last = {0, 0, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double from = (double)i / SAMPLES;
        double to = (i + 1.0) / SAMPLES;
        brz_dvec3 step = axis == 0 ? between(point_at(patch, from, 0.5), point_at(patch, to, 0.5))
                                   : between(point_at(patch, 0.5, from), point_at(patch, 0.5, to));
        double both = sqrt(dot(step, step) * dot(last, last));
        length += sqrt(dot(step, step));
        turn += both > 0 ? acos(fmin(dot(step, last) / both, 1)) : 0;
        last = step;
    }
    return 1 + (uint32_t)fmax(length / EDGE_LENGTH, turn / EDGE_TURN);
}

static void add_triangle(Sheet *sheet, uint32_t a, uint32_t b, uint32_t c, uint32_t look) {
    uint32_t *corners = &sheet->indices[3 * sheet->triangle_count];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    sheet->looks[sheet->triangle_count++] = look;
}

/* `facing` is 1 for the front and -1 for the back. */
static void add_side(Sheet *sheet, const Patch *patch, double facing) {
    uint32_t columns = edges_along(patch, 0) + 1;
    uint32_t rows = edges_along(patch, 1) + 1;
    uint32_t first = sheet->vertex_count;
    if (first + columns * rows > MOST_VERTICES) {
        brz_scene_reject(sheet->scene, "a sheet holds at most %d vertices", MOST_VERTICES);
        return;
    }
    brz_dvec3 out = between(patch->inside, point_at(patch, 0.5, 0.5));
    double sign = dot(normal_at(patch, 0.5, 0.5), out) < 0 ? -1 : 1;
    double lift = sign * (patch->lift - (facing < 0 ? THICKNESS : 0));
    double mirror = patch->is_mirrored ? -1 : 1;
    sign *= facing;
    uint32_t look = facing < 0 ? sheet->lining : patch->look;
    for (uint32_t i = 0; columns > 0 && i < columns * rows; i++) {
        uint32_t column = i % columns;
        uint32_t row = i / columns;
        brz_dvec3 p = point_at(patch, column / (columns - 1.0), row / (rows - 1.0));
        brz_dvec3 n = normal_at(patch, column / (columns - 1.0), row / (rows - 1.0));
        uint32_t here = sheet->vertex_count++;
        sheet->positions[here] = (brz_vec3){(float)(mirror * (p.x + lift * n.x)),
                                            (float)(p.y + lift * n.y), (float)(p.z + lift * n.z)};
        sheet->normals[here] =
            (brz_vec3){(float)(mirror * sign * n.x), (float)(sign * n.y), (float)(sign * n.z)};
        if (column + 1 < columns && row + 1 < rows) {
            uint32_t right = here + (sign * mirror > 0 ? 1 : columns);
            uint32_t left = here + (sign * mirror > 0 ? columns : 1);
            add_triangle(sheet, here, right, here + columns + 1, look);
            add_triangle(sheet, here, here + columns + 1, left, look);
        }
    }
}

void add_patch(Sheet *sheet, Patch patch) {
    add_side(sheet, &patch, 1);
    if (patch.is_lined) {
        add_side(sheet, &patch, -1);
    }
}

void add_patch_pair(Sheet *sheet, Patch patch) {
    add_patch(sheet, patch);
    patch.is_mirrored = 1;
    add_patch(sheet, patch);
}

/* Face number floor(u / 4) of a cube, pushed onto a box with rounded edges. */
static brz_dvec3 block_surface(const Patch *patch, double u, double v) {
    int face = (int)floor((patch->u[0] + 1) / 4);
    double side = face % 2 ? -1 : 1;
    double cube[3];
    cube[face / 2] = side;
    cube[(face / 2 + 1) % 3] = u - 4 * face;
    cube[(face / 2 + 2) % 3] = v;
    double norm = pow(pow(cube[0], 8) + pow(cube[1], 8) + pow(cube[2], 8), 1.0 / 8);
    return (brz_dvec3){patch->inside.x + patch->size.x * cube[0] / norm,
                       patch->inside.y + patch->size.y * cube[1] / norm,
                       patch->inside.z + patch->size.z * cube[2] / norm};
}

void add_block(Sheet *sheet, brz_dvec3 centre, brz_dvec3 half_size, uint32_t look) {
    for (int face = 0; face < 6; face++) {
        add_patch(sheet, (Patch){.surface = block_surface,
                                 .u = {4 * face - 1, 4 * face + 1},
                                 .v = {-1, 1},
                                 .look = look,
                                 .inside = centre,
                                 .size = half_size});
    }
}

uint32_t cut_node(Sheet *sheet, brz_model model, const char *name, uint32_t parent) {
    brz_scene *scene = sheet->scene;
    brz_world *world = brz_scene_world(scene);
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = sheet->positions;
    mesh.normals = sheet->normals;
    mesh.indices = sheet->indices;
    mesh.materials = sheet->looks;
    mesh.vertex_count = sheet->vertex_count;
    mesh.index_count = 3 * sheet->triangle_count;
    brz_model_node_def def = brz_model_node_def_default();
    def.name = name;
    def.parent = parent;
    uint32_t node = 0;
    BRZ_MUST(scene, brz_mesh_create(world, &mesh, &def.mesh));
    BRZ_MUST(scene, brz_model_add_node(world, model, &def, &node));
    BRZ_MUST(scene, brz_mesh_destroy(world, def.mesh));
    sheet->vertex_count = sheet->triangle_count = 0;
    return node;
}
