/* How much material there is in a cube of a lattice, from exact sections of the chunks' hulls. */
#include "fracture/carve/section.h"
#include "rigid/local/lattice.h"

/* Visits that one section of one chunk takes. */
enum { SECTION_COST = 12 };

/* `faces` are about the cube's corner. The result has u and v as x and y. */
static Section cut_hull(const Plane *faces, uint32_t count, int axis, double height, double edge) {
    Section section = {{{0, 0, 0}, {edge, 0, 0}, {edge, edge, 0}, {0, edge, 0}}, 4};
    for (uint32_t f = 0; f < count && section.count > 0; f++) {
        Vec3 normal = faces[f].normal;
        Plane line = {v3(v3_at(normal, (axis + 1) % 3), v3_at(normal, (axis + 2) % 3), 0),
                      faces[f].offset - v3_at(normal, axis) * height};
        if (brz_section_reach(&section, line.normal) > line.offset) {
            section = brz_clip_section(&section, line);
        }
    }
    return section;
}

static double add_section(Slab *slab, const Section *section) {
    double total = 0;
    for (uint32_t k = 0; k < section->count; k++) {
        Vec3 a = section->corners[k];
        Vec3 b = section->corners[(k + 1) % section->count];
        double area = (a.x * b.y - a.y * b.x) / 2;
        total += area;
        slab->u += (float)(area * (a.x + b.x) / 3);
        slab->v += (float)(area * (a.y + b.y) / 3);
        slab->uu += (float)(area * (a.x * a.x + a.x * b.x + b.x * b.x) / 6);
        slab->vv += (float)(area * (a.y * a.y + a.y * b.y + b.y * b.y) / 6);
    }
    slab->area += (float)total;
    return total;
}

static Vec3 point_in_cube(int axis, double height, double u, double v) {
    Vec3 point = v3_add_scaled(v3_scale(v3_axis(axis), height), v3_axis((axis + 1) % 3), u);
    return v3_add_scaled(point, v3_axis((axis + 2) % 3), v);
}

/* Returns the sum of the areas that it added. */
static double add_hull(const Lattice *lattice, Cube *cube, const Hull *hull, Pose pose) {
    Vec3 corner = corner_of_cube(lattice, cube);
    Vec3 half = v3(lattice->edge / 2, lattice->edge / 2, lattice->edge / 2);
    Plane faces[HULL_MAX_FACES];
    uint32_t count = 0;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        Vec3 normal = quat_rotate(pose.rotation, v3_widen(hull->faces[f].normal));
        Plane face = {normal,
                      hull->faces[f].offset + v3_dot(normal, v3_sub(pose.position, corner))};
        double reach = v3_dot(v3_max(normal, v3_scale(normal, -1)), half);
        if (plane_distance(face, half) > reach) {
            return 0;
        }
        faces[count] = face;
        count += plane_distance(face, half) > -reach;
    }
    double total = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < CUBE_SECTIONS; i++) {
            double height = lattice->edge * i / CUBE_SECTIONS;
            Section section = cut_hull(faces, count, axis, height, lattice->edge);
            total += add_section(&cube->slabs[axis][i], &section);
            for (uint32_t k = 0; k < section.count; k++) {
                Vec3 point =
                    point_in_cube(axis, height, section.corners[k].x, section.corners[k].y);
                cube->bounds = box_include(cube->bounds, v3_add(corner, point));
            }
        }
    }
    return total;
}

int64_t brz_sample_cube(Arena *arena, const Lattice *lattice, Cube *cube) {
    Vec3 corner = corner_of_cube(lattice, cube);
    Box box = {corner, v3_add(corner, v3(lattice->edge, lattice->edge, lattice->edge))};
    memset(cube->slabs, 0, sizeof cube->slabs);
    cube->bounds = box_empty();
    cube->tenant = NO_INDEX;
    int64_t visits = 50 + lattice->tenants.count / 4;
    double most = 1e-4 * lattice->edge * lattice->edge;
    IndexArray slots = {0};
    for (uint32_t t = 0; t < lattice->tenants.count; t++) {
        const Tenant *tenant = &lattice->tenants.items[t];
        const Rigid *rigid =
            box_overlaps(tenant->bounds, box) ? rigid_of_tenant(lattice, tenant) : NULL;
        if (!rigid) {
            continue;
        }
        const Local *local = local_of(rigid);
        const Carving *carving = is_carved(rigid) && lattice->phase != LATTICE_SAMPLING
                                     ? &local->carving
                                     : &local->plan->carving;
        slots.count = 0;
        brz_find_chunks(arena, carving, box_transform(box, pose_inverse(tenant->pose)), &slots);
        double area = 0;
        for (uint32_t i = 0; i < slots.count; i++) {
            area += add_hull(lattice, cube, hull_of_chunk(carving->chunks.items[slots.items[i]]),
                             tenant->pose);
        }
        visits += 3 * CUBE_SECTIONS * SECTION_COST * (int64_t)slots.count;
        cube->tenant = area > most ? t : cube->tenant;
        most = larger(area, most);
    }
    return visits;
}

/* Sections that are parallel to a thin wall may miss it or overrate it, so of the three axes'
 * answers the middle one is taken. */
double brz_measure_cube(const Lattice *lattice, const Cube *cube, Vec3 *centre) {
    double areas[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < CUBE_SECTIONS; i++) {
            areas[axis] += cube->slabs[axis][i].area;
        }
    }
    double most = larger(areas[0], larger(areas[1], areas[2]));
    double middle =
        areas[0] + areas[1] + areas[2] - most - smaller(areas[0], smaller(areas[1], areas[2]));
    *centre = box_centre(cube->bounds);
    return smaller(larger(middle, most / 10) / CUBE_SECTIONS, lattice->edge * lattice->edge) *
           lattice->edge;
}
