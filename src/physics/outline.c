/* What follows from the outline of a body's shape: its mesh and its mass. */
#include "geometry/primitives.h"
#include "physics/records.h"

/* m; the mesh of a plane is a slab this wide each way, and this deep. */
#define PLANE_REACH 100.0
#define PLANE_DEPTH 0.1

/* Of a flat hull's length: how far from one plane it may be, and how thick its mesh is made. */
#define FLAT_TOLERANCE 1e-5
#define FLAT_THICKNESS 0.01

static brz_status outline_body(Physics *physics, Body *body,
                               brz_status (*visit)(void *, const LeafOutline *), void *user) {
    if (!brz_body_is_reachable(physics, body)) {
        return FAIL(physics->context, BRZ_ERROR_STATE, "the body has left the host's world");
    }
    return physics->backend->outline(physics->engine, body, visit, user);
}

/* Half the thickness to give points that lie in one plane, along its normal. Else zero. */
static Vec3 lift_of_flat(const brz_vec3 *points, uint32_t count) {
    Vec3 origin = v3_widen(points[0]);
    Vec3 along = v3(0, 0, 0);
    Vec3 normal = v3(0, 0, 0);
    for (uint32_t i = 1; i < count; i++) {
        Vec3 way = v3_sub(v3_widen(points[i]), origin);
        along = v3_length(way) > v3_length(along) ? way : along;
    }
    for (uint32_t i = 1; i < count; i++) {
        Vec3 across = v3_cross(along, v3_sub(v3_widen(points[i]), origin));
        normal = v3_length(across) > v3_length(normal) ? across : normal;
    }
    normal = v3_length(normal) > 0 ? v3_normalize(normal) : normal;
    double length = v3_length(along);
    for (uint32_t i = 1; i < count; i++) {
        if (fabs(v3_dot(normal, v3_sub(v3_widen(points[i]), origin))) > FLAT_TOLERANCE * length) {
            return v3(0, 0, 0);
        }
    }
    return v3_scale(normal, FLAT_THICKNESS * length / 2);
}

/* Bullet's margin lets a hull be flat, as for a pane. */
static brz_status mesh_of_hull(Context *context, const LeafOutline *leaf, Mesh **mesh) {
    uint32_t count = leaf->point_count;
    Vec3 lift = count > 2 ? lift_of_flat(leaf->points, count) : v3(0, 0, 0);
    if (!(v3_length(lift) > 0)) {
        return brz_make_hull_mesh(context, leaf->points, count, 0, mesh);
    }
    brz_vec3 *sides = NEW_ARRAY(context, brz_vec3, 2 * (size_t)count);
    if (!sides) {
        return BRZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        sides[i] = v3_narrow(v3_add(v3_widen(leaf->points[i]), lift));
        sides[count + i] = v3_narrow(v3_sub(v3_widen(leaf->points[i]), lift));
    }
    brz_status status = brz_make_hull_mesh(context, sides, 2 * count, 0, mesh);
    brz_free(context, sides);
    return status;
}

static brz_status mesh_of_leaf(Context *context, const LeafOutline *leaf, Mesh **mesh) {
    /* As floats, so that both precisions of Bullet give the same mesh. */
    RoundShape round = {ROUND_SPHERE, (float)leaf->size.x, (float)leaf->size.y, BRZ_AXIS_Y};
    brz_mesh_def soup = brz_mesh_def_default();
    switch (leaf->kind) {
    case SHAPE_HULLS:
        return mesh_of_hull(context, leaf, mesh);
    case SHAPE_TRIANGLES:
        soup.positions = leaf->points;
        soup.vertex_count = leaf->point_count;
        return brz_mesh_from_def(context, &soup, mesh);
    case SHAPE_BOX:
        return brz_make_box_mesh(context, leaf->size, 0, mesh);
    case SHAPE_PLANE:
        return brz_make_box_mesh(context, v3(PLANE_REACH, PLANE_DEPTH / 2, PLANE_REACH), 0, mesh);
    case SHAPE_SPHERE:
        round.height = 0;
        break;
    case SHAPE_CYLINDER:
        round.kind = ROUND_CYLINDER;
        break;
    case SHAPE_CAPSULE:
        round.kind = ROUND_CAPSULE;
        break;
    case SHAPE_CONE:
        round.kind = ROUND_CONE;
        break;
    }
    return brz_make_round_mesh(context, round, 0, mesh);
}

typedef struct Meshing {
    Context *context;
    ARRAY(MeshInstance) instances;
} Meshing;

static brz_status add_leaf_mesh(void *user, const LeafOutline *leaf) {
    Meshing *meshing = user;
    if (!ARRAY_RESERVE(meshing->context, &meshing->instances, 1)) {
        return BRZ_ERROR_MEMORY;
    }
    Mesh *mesh = NULL;
    TRY(mesh_of_leaf(meshing->context, leaf, &mesh));
    Pose pose = leaf->pose;
    if (leaf->kind == SHAPE_PLANE) {
        pose.position = pose_apply(pose, v3(0, -PLANE_DEPTH / 2, 0));
    }
    ARRAY_APPEND(&meshing->instances, (MeshInstance){mesh, pose, v3(1, 1, 1)});
    return BRZ_OK;
}

brz_status brz_mesh_from_body(Physics *physics, Body *body, Mesh **mesh) {
    Context *context = physics->context;
    Meshing meshing = {context, {0}};
    brz_status status = outline_body(physics, body, add_leaf_mesh, &meshing);
    if (status == BRZ_OK && meshing.instances.count == 0) {
        status = FAIL(context, BRZ_ERROR_MESH, "the body's shape is empty, so it gives no mesh");
    }
    if (status == BRZ_OK) {
        status = brz_merge_meshes(context, meshing.instances.items, meshing.instances.count, mesh);
    }
    for (uint32_t i = 0; i < meshing.instances.count; i++) {
        brz_release_mesh(context, (Mesh *)meshing.instances.items[i].mesh);
    }
    ARRAY_FREE(context, &meshing.instances);
    return status;
}

/* A solid that is round about y. The moments are for a mass of 1. */
static MassProperties mass_of_round(double volume, double centre, double along, double across) {
    MassProperties mass = {
        volume,
        {0, centre, 0},
        {{{volume * across, 0, 0}, {0, volume * along, 0}, {0, 0, volume * across}}}};
    return mass;
}

static MassProperties mass_of_cylinder(double r, double h) {
    return mass_of_round(PI * r * r * h, 0, r * r / 2, r * r / 4 + h * h / 12);
}

static MassProperties mass_of_capsule(double r, double h) {
    MassProperties middle = mass_of_cylinder(r, h);
    MassProperties ends = mass_of_round(4 * PI * r * r * r / 3, 0, 0.4 * r * r,
                                        0.4 * r * r + h * h / 4 + 3 * h * r / 8);
    return brz_mass_add(&middle, &ends);
}

static brz_status mass_of_leaf(Context *context, const LeafOutline *leaf, MassProperties *mass) {
    double r = leaf->size.x;
    double h = leaf->size.y;
    switch (leaf->kind) {
    case SHAPE_BOX:
        *mass = brz_mass_of_box(leaf->size);
        return BRZ_OK;
    case SHAPE_SPHERE:
        *mass = brz_mass_of_sphere(r);
        return BRZ_OK;
    case SHAPE_CYLINDER:
        *mass = mass_of_cylinder(r, h);
        return BRZ_OK;
    case SHAPE_CAPSULE:
        *mass = mass_of_capsule(r, h);
        return BRZ_OK;
    case SHAPE_CONE:
        *mass =
            mass_of_round(PI * r * r * h / 3, -h / 4, 0.3 * r * r, 0.15 * r * r + 0.0375 * h * h);
        return BRZ_OK;
    case SHAPE_PLANE:
        return FAIL(context, BRZ_ERROR_STATE, "the body's shape has a plane, which has no volume");
    case SHAPE_HULLS:
    case SHAPE_TRIANGLES:
        break;
    }
    Mesh *mesh = NULL;
    TRY(mesh_of_leaf(context, leaf, &mesh));
    *mass = brz_mass_of_triangles(mesh->positions, mesh->indices, mesh->index_count / 3);
    brz_release_mesh(context, mesh);
    return BRZ_OK;
}

typedef struct Weighing {
    Physics *physics;
    const Body *body;
    MassProperties sum;
} Weighing;

static brz_status add_leaf_mass(void *user, const LeafOutline *leaf) {
    Weighing *weighing = user;
    const Body *body = weighing->body;
    const Material *material = brz_part_material(body, tag_of_leaf(body, leaf->leaf));
    double density = (material ? material : brz_default_material(weighing->physics))->def.density;
    if (density == 0) {
        return BRZ_OK;
    }
    MassProperties mass = {0};
    TRY(mass_of_leaf(weighing->physics->context, leaf, &mass));
    mass = brz_mass_transform(&mass, leaf->pose, v3(1, 1, 1));
    mass = brz_mass_times(&mass, density);
    weighing->sum = weighing->sum.mass > 0 ? brz_mass_add(&weighing->sum, &mass) : mass;
    return BRZ_OK;
}

brz_status brz_weigh_body(Physics *physics, Body *body, MassProperties *mass) {
    Weighing weighing = {.physics = physics, .body = body};
    TRY(outline_body(physics, body, add_leaf_mass, &weighing));
    *mass = weighing.sum;
    return BRZ_OK;
}

Vec3 brz_moments_about_origin(const MassProperties *mass) {
    Vec3 c = v3_mul(mass->centre, mass->centre);
    const Vec3 *rows = mass->inertia.rows;
    return v3_add_scaled(v3(rows[0].x, rows[1].y, rows[2].z), v3(c.y + c.z, c.x + c.z, c.x + c.y),
                         mass->mass);
}

brz_status brz_apply_density(Physics *physics, Body *body) {
    MassProperties mass;
    TRY(brz_weigh_body(physics, body, &mass));
    if (!(mass.mass > 0)) {
        return FAIL(physics->context, BRZ_ERROR_ARGUMENT,
                    "a dynamic body would have no mass: the density of all its parts is 0");
    }
    brz_set_body_motion(physics, body, MOTION_DYNAMIC, mass.mass, brz_moments_about_origin(&mass));
    return BRZ_OK;
}
