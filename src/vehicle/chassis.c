/* A chassis that we make from a model, and its collider as it dents. */
#include "vehicle/install.h"

/* Without collider nodes, the body is wrapped a cell at a time: several hulls follow its outline
 * better than one, meet a wall at several points at once, and can dent apart. */
enum { CELLS_ALONG = 5, CELLS_ACROSS = 2, MOST_CORNERS = 8 };

/* The engine and the floor are low down. */
#define CENTRE_HEIGHT 0.3

typedef ARRAY(Hull) HullList;
typedef ARRAY(brz_vec3) PointList;

static Vec3 chassis_point(const Install *install, const ModelNode *node, uint32_t vertex) {
    return install_point(install,
                         affine_point(&node->transform, v3_widen(node->mesh->positions[vertex])));
}

brz_status brz_gather_colliders(const Install *install, uint32_t part, Collider **collider) {
    HullList hulls = {0};
    for (uint32_t i = 0; i < install->model->nodes.count; i++) {
        const ModelNode *node = &install->model->nodes.items[i];
        if (install->uses[i].role == ROLE_COLLIDER && install->uses[i].part == part && node->mesh) {
            brz_vec3 *points = SCRATCH(install->arena, brz_vec3, node->mesh->vertex_count);
            for (uint32_t v = 0; v < node->mesh->vertex_count; v++) {
                points[v] = v3_narrow(chassis_point(install, node, v));
            }
            Hull hull = brz_hull_of_points(install->arena, points, node->mesh->vertex_count);
            SCRATCH_PUSH(install->arena, &hulls, hull);
        }
    }
    *collider = NULL;
    return hulls.count ? brz_collider_from_hulls(install->arena->context, hulls.items, hulls.count,
                                                 collider)
                       : BRZ_OK;
}

/* Keeps what lies behind the plane, and returns the number of corners left. */
static uint32_t clip_polygon(Vec3 corners[MOST_CORNERS], uint32_t count, Plane plane) {
    Vec3 kept[MOST_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 next = corners[(i + 1) % count];
        double here = plane_distance(plane, corners[i]);
        double there = plane_distance(plane, next);
        if (here <= 0 && kept_count < MOST_CORNERS) {
            kept[kept_count++] = corners[i];
        }
        if (here * there < 0 && kept_count < MOST_CORNERS) {
            kept[kept_count++] = v3_lerp(corners[i], next, here / (here - there));
        }
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static void add_cell_points(const Install *install, const ModelNode *node, const Plane walls[4],
                            PointList *points) {
    for (uint32_t i = 0; i < node->mesh->index_count; i += 3) {
        Vec3 corners[MOST_CORNERS];
        uint32_t count = 3;
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = chassis_point(install, node, node->mesh->indices[i + k]);
        }
        for (int w = 0; w < 4 && count > 0; w++) {
            count = clip_polygon(corners, count, walls[w]);
        }
        for (uint32_t k = 0; k < count; k++) {
            SCRATCH_PUSH(install->arena, points, v3_narrow(corners[k]));
        }
    }
}

/* The two walls of slab `index` out of `count`, along one of the chassis's axes. */
static void slab_walls(Box bounds, Vec3 axis, int index, int count, Plane walls[2]) {
    double low = smaller(v3_dot(bounds.low, axis), v3_dot(bounds.high, axis));
    double width = fabs(v3_dot(box_extent(bounds), axis)) / count;
    walls[0] = (Plane){v3_scale(axis, -1), index == 0 ? INFINITY : -(low + index * width)};
    walls[1] = (Plane){axis, index + 1 == count ? INFINITY : low + (index + 1) * width};
}

static brz_status hull_of_bodywork(const Install *install, Box bounds, Collider **collider) {
    HullList hulls = {0};
    PointList points = {0};
    for (int cell = 0; cell < CELLS_ALONG * CELLS_ACROSS; cell++) {
        Plane walls[4];
        slab_walls(bounds, install->forward, cell / CELLS_ACROSS, CELLS_ALONG, walls);
        slab_walls(bounds, install->right, cell % CELLS_ACROSS, CELLS_ACROSS, walls + 2);
        points.count = 0;
        for (uint32_t i = 0; i < install->model->nodes.count; i++) {
            const ModelNode *node = &install->model->nodes.items[i];
            const NodeUse *use = &install->uses[i];
            bool is_fixed_pane = use->role == ROLE_PANE && use->part == BRZ_NODE_NONE;
            if (node->mesh && (use->role == ROLE_BODY || is_fixed_pane)) {
                add_cell_points(install, node, walls, &points);
            }
        }
        if (points.count > 0) {
            Hull hull = brz_hull_of_points(install->arena, points.items, points.count);
            SCRATCH_PUSH(install->arena, &hulls, hull);
        }
    }
    if (hulls.count == 0) {
        return FAIL(install->arena->context, BRZ_ERROR_MESH,
                    "the model has no body mesh and no collider to make a chassis from");
    }
    return brz_collider_from_hulls(install->arena->context, hulls.items, hulls.count, collider);
}

brz_status brz_build_chassis(Install *install) {
    Vehicle *vehicle = install->vehicle;
    Physics *physics = vehicle_physics(vehicle);
    Vec3 size = v3_scale(box_extent(install->bodywork), install->scale);
    Vec3 centre =
        v3_add_scaled(v3_scale(box_centre(install->bodywork), install->scale), install->up,
                      (CENTRE_HEIGHT - 0.5) * fabs(v3_dot(size, install->up)));
    install->frame = pose_at(v3_scale(centre, -1));
    TRY(brz_gather_colliders(install, BRZ_NODE_NONE, &vehicle->collider.built));
    if (!vehicle->collider.built) {
        Box bounds = {install_point(install, install->bodywork.low),
                      install_point(install, install->bodywork.high)};
        TRY(hull_of_bodywork(install, bounds, &vehicle->collider.built));
    }
    Vec3 squares = v3_mul(size, size);
    BodySetup setup = {.material = vehicle->material,
                       .pose = pose_mul(pose_widen(install->def->pose), pose_at(centre)),
                       .mass = install->def->mass,
                       .motion = MOTION_DYNAMIC,
                       .has_gravity = true};
    setup.moments = v3_scale(
        v3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y), setup.mass / 12);
    ShapePart hulls = {.kind = SHAPE_HULLS,
                       .collider = vehicle->collider.built,
                       .scale = {1, 1, 1},
                       .pose = pose_identity()};
    TRY(brz_create_shape(physics, &hulls, 1, &setup.shape));
    brz_status status = brz_create_body(physics, &setup, &vehicle->chassis);
    brz_release_shape(physics, setup.shape);
    TRY(status);
    vehicle->chassis_handle.bits = vehicle->chassis->handle;
    brz_add_body(physics, vehicle->chassis);
    return BRZ_OK;
}

static brz_status rewrap_shell(Arena *arena, void *data) {
    Vehicle *vehicle = data;
    const Collider *built = vehicle->collider.built;
    Hull *hulls = SCRATCH(arena, Hull, built->hull_count);
    const brz_vec3 *points = vehicle->collider.points;
    for (uint32_t i = 0; i < built->hull_count; i++) {
        hulls[i] = brz_hull_of_points(arena, points, built->hulls[i].vertex_count);
        points += HULL_MAX_VERTICES;
    }
    Collider *dented = NULL;
    TRY(brz_collider_from_hulls(arena->context, hulls, built->hull_count, &dented));
    brz_status status = brz_wear_collider(vehicle, vehicle->chassis, dented);
    brz_release_collider(arena->context, dented);
    return status;
}

brz_status brz_dent_shell(Vehicle *vehicle, const Dent *dent) {
    Context *context = vehicle_context(vehicle);
    ChassisCollider *collider = &vehicle->collider;
    bool is_first = !collider->points;
    if (is_first &&
        !(collider->points = NEW_ARRAY(context, brz_vec3,
                                       (size_t)collider->built->hull_count * HULL_MAX_VERTICES))) {
        return BRZ_ERROR_MEMORY;
    }
    /* Creases stand proud of the deepest folds, so the collider takes their mean. */
    Dent smooth = *dent;
    smooth.depth *= 1 - dent->crumple / 2;
    for (uint32_t i = 0; i < collider->built->hull_count; i++) {
        const Hull *hull = &collider->built->hulls[i];
        brz_vec3 *points = collider->points + (size_t)i * HULL_MAX_VERTICES;
        for (uint32_t v = 0; v < hull->vertex_count; v++) {
            Vec3 rest = v3_widen(hull->vertices[v]);
            points[v] =
                v3_narrow(brz_dent_point(&smooth, rest, is_first ? rest : v3_widen(points[v])));
        }
    }
    return brz_arena_run(&context->scratch, rewrap_shell, vehicle);
}

brz_status brz_repair_shell(Vehicle *vehicle) {
    if (!vehicle->collider.points) {
        return BRZ_OK;
    }
    TRY(brz_wear_collider(vehicle, vehicle->chassis, vehicle->collider.built));
    brz_free(vehicle_context(vehicle), vehicle->collider.points);
    vehicle->collider.points = NULL;
    return BRZ_OK;
}
