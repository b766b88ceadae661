/* From a body and a point to the Rigid, shard and material that are there. */
#include "geometry/triangles.h"
#include "physics/physics.h"
#include "physics/query.h"
#include "rigid/embody.h"
#include "structure/structure.h"
#include "world/world.h"

/* m; about the error in the points of Bullet's queries. */
#define FIRST_REACH 2.5e-4

/* By a sphere that grows from the body's bounds until it meets a part. */
static brz_status find_nearest_tag(Physics *physics, Body *body, Vec3 point, uint32_t *tag) {
    Box bounds = brz_body_bounds(physics, body);
    double least = v3_distance(point, box_nearest(bounds, point));
    double most = 2 * v3_length(box_extent(bounds)) + FIRST_REACH;
    FoundList found = {0};
    brz_status status = BRZ_OK;
    *tag = NO_INDEX;
    for (double reach = FIRST_REACH; reach <= most && *tag == NO_INDEX && status == BRZ_OK;) {
        Probe probe = {.kind = SHAPE_SPHERE, .size.x = least + reach, .pose = pose_at(point)};
        status = brz_probe(physics, &probe, &found);
        for (uint32_t i = 0; i < found.count && *tag == NO_INDEX; i++) {
            *tag = found.items[i].body == body ? found.items[i].tag : NO_INDEX;
        }
        reach *= 2;
    }
    ARRAY_FREE(physics->context, &found);
    return status;
}

static brz_status identify(brz_world *world, Body *body, Vec3 point, brz_identity *identity) {
    const Rigid *rigid = brz_rigid_of_body(body);
    const Material *material = body->material;
    if (!rigid && (body->role || body->shape || body->override_count > 0)) {
        uint32_t tag;
        TRY(find_nearest_tag(world->physics, body, point, &tag));
        material = brz_part_material(body, tag);
        if (body->role && body->role->subject) {
            rigid =
                brz_handle_find(&world->context, &brz_rigid_kind, body->role->subject(body, tag));
        }
    }
    material = rigid ? rigid->settings->material : material;
    *identity = (brz_identity){.body = {body->handle},
                               .rigid = {rigid ? rigid->handle : 0},
                               .material = {material ? material->handle : 0},
                               .user_data = rigid ? rigid->visual.user_data : NULL,
                               .surface = material ? material->def.surface : ""};
    if (rigid && rigid->holder && rigid->holder->lose == brz_structure_holder.lose) {
        identity->structure.bits = ((const Structure *)rigid->holder)->handle;
        identity->shard = rigid->holder_index;
    }
    return BRZ_OK;
}

brz_status brz_body_identify_sized(brz_world *world, brz_body body, brz_dvec3 point,
                                   brz_identity *identity, size_t size) {
    REQUIRE_PHYSICS(world);
    REQUIRE(&world->context, identity);
    TRY(brz_check_vector(&world->context, "point", point));
    Body *found = brz_resolve_body(world->physics, body, "body");
    if (!found) {
        return BRZ_ERROR_HANDLE;
    }
    brz_identity result;
    TRY(identify(world, found, point, &result));
    brz_copy_result(identity, size, &result, sizeof result);
    return BRZ_OK;
}
