/* A vehicle's chassis, its lists and the impacts that are still going on, in snapshots. */
#include "vehicle/save.h"

#include "rigid/save.h"
#include "vehicle/vehicle.h"

static const ArchiveKind part_kind = {"a part", NULL};

uint64_t brz_id_of_vehicle_with(const Body *body) {
    const Part *part = brz_part_of_body(body);
    const Vehicle *vehicle = brz_vehicle_of_body(body);
    return part ? part->id : vehicle ? vehicle->id : 0;
}

static void archive_chassis_collider(Archive *archive, ChassisCollider *collider) {
    brz_archive_held_collider(archive, &collider->built);
    if (!collider->built || !brz_archive_flag(archive, collider->points)) {
        return;
    }
    ARCHIVE_PLACE(archive, collider->points,
                  (size_t)collider->built->hull_count * HULL_MAX_VERTICES);
    for (size_t i = 0; i < collider->built->hull_count; i++) {
        brz_archive_floats(archive, "a dented collider", collider->points + i * HULL_MAX_VERTICES,
                           3 * (size_t)collider->built->hulls[i].vertex_count);
    }
}

/* A plain carrier may be anything's body, and may have gone. */
static void archive_chassis(Archive *archive, Vehicle *vehicle) {
    Body *chassis = brz_find_body(vehicle_physics(vehicle), vehicle->chassis_handle);
    chassis = brz_archive_body(archive, chassis);
    bool has_role = brz_archive_flag(archive, chassis && chassis->owner == vehicle);
    archive_chassis_collider(archive, &vehicle->collider);
    ARCHIVE_CHECK(archive, vehicle->handle ? has_role : !vehicle->collider.built,
                  "one has no chassis of its own");
    if (vehicle->handle) {
        brz_claim_body(archive, chassis, !vehicle->collider.built, &brz_chassis_role, vehicle);
    } else if (has_role) {
        brz_give_role(archive, chassis, &brz_chassis_role, vehicle);
    }
    if (is_loading(archive)) {
        vehicle->chassis = chassis;
        vehicle->chassis_handle.bits = chassis ? chassis->handle : 0;
    }
}

static void mount_visual(Archive *archive, const Vehicle *vehicle, Visual *visual, Body *body) {
    if (is_loading(archive)) {
        visual->body = body;
        visual->user_data = vehicle->user_data;
    }
}

static void archive_part_def(Archive *archive, Part *part) {
    brz_part_def *def = &part->def;
    brz_archive_def(archive, &brz_part_def_type, def);
    if (!is_loading(archive)) {
        return;
    }
    Context *context = archive->context;
    brz_part_def given = *def;
    brz_archive_require(archive, brz_read_part_def(context, &given, true, def));
    brz_vec3 linear[2] = {def->linear_low, def->linear_high};
    brz_vec3 angular[2] = {def->angular_low, def->angular_high};
    JointLimits *limits = &part->loose_limits;
    brz_archive_require(archive,
                        brz_make_joint_limits(context, "brz_part_def", linear, angular, limits));
    for (int axis = 0; axis < JOINT_AXES; axis++) {
        part->has_play |= limits->low[axis] != 0 || limits->high[axis] != 0;
    }
}

static void archive_part(Archive *archive, Vehicle *vehicle, Part *part) {
    part->vehicle = vehicle;
    ARCHIVE_U64(archive, part->id);
    const Part *twin = brz_archive_identity(archive, &brz_part_kind, part->id, part, &part->handle);
    archive_part_def(archive, part);
    part->body = brz_archive_body(archive, part->body);
    brz_claim_body(archive, part->body, false, &brz_part_role, part);
    brz_archive_panel(archive, &part->panel);
    mount_visual(archive, vehicle, &part->panel.visual, part->body);
    if (twin && twin->def.user_data) {
        part->panel.visual.user_data = part->def.user_data = twin->def.user_data;
    }
    brz_archive_held_collider(archive, &part->collider);
    ARCHIVE_CHECK(archive, part->panel.dents.source && part->collider,
                  "a part has no mesh or no collider");
    ARCHIVE_POSE(archive, part->home);
    ARCHIVE_VECTOR_IN(archive, part->centre_shift, -VAST, VAST);
    ARCHIVE_VECTOR_IN(archive, part->moments, DBL_MIN, VAST);
    brz_archive_handle(archive, &part->joint);
    ARCHIVE_UINT(archive, part->phase, BRZ_PART_DISABLED);
    ARCHIVE_NUMBER(archive, part->strength);
    brz_archive_time_left(archive, part->phase == BRZ_PART_DETACHED ? &brz_part_life : NULL, part,
                          &part->life_slot);
    brz_archive_enter(archive, &part_kind, part);
}

static void archive_light(Archive *archive, Vehicle *vehicle, Light *light) {
    brz_archive_def(archive, &brz_light_def_type, &light->def);
    light->part = brz_archive_link(archive, &part_kind, light->part);
    ARCHIVE_CHECK(archive, !light->part || light->part->vehicle == vehicle,
                  "a light is on another vehicle's part");
    brz_archive_panel(archive, &light->panel);
    mount_visual(archive, vehicle, &light->panel.visual,
                 light->part ? light->part->body : vehicle->chassis);
    brz_archive_rigid_settings(archive, &light->shatter, light->panel.visual.id);
    const Rigid *shards = brz_archive_rigid_handle(archive, &light->shards);
    ARCHIVE_CHECK(archive,
                  (!light->shatter || light->panel.dents.source) &&
                      !(shards && (shards->parent || shards->is_piece)),
                  "a light shatters with no mesh, or into something else's piece");
    ARCHIVE_NUMBER(archive, light->strength);
    ARCHIVE_BOOL(archive, light->is_lit);
}

static void archive_loose_wheel(Archive *archive, Vehicle *vehicle, LooseWheel *loose) {
    loose->body = brz_archive_body(archive, loose->body);
    brz_claim_body(archive, loose->body, false, NULL, NULL);
    brz_archive_held_mesh(archive, &loose->visual.mesh);
    if (loose->visual.mesh) {
        brz_archive_visual(archive, &loose->visual);
        mount_visual(archive, vehicle, &loose->visual, loose->body);
    }
}

/* The pairing with a car that has gone is not kept. */
static void archive_pairing(Archive *archive, Wheel *wheel, uint32_t ray_count) {
    uint32_t ray = ray_count > 0 ? wheel->ray + 1 : 0;
    ARCHIVE_UINT(archive, ray, ray_count);
    bool is_altered = ray > 0 && brz_archive_flag(archive, wheel->is_altered);
    if (is_altered) {
        brz_archive_wheel_mount(archive, &wheel->built);
    }
    if (is_loading(archive)) {
        wheel->ray = ray - 1;
        wheel->is_altered = is_altered;
    }
}

static void archive_wheel(Archive *archive, Vehicle *vehicle, Wheel *wheel) {
    brz_archive_name(archive, &wheel->name);
    brz_archive_held_mesh(archive, &wheel->visual.mesh);
    brz_archive_visual(archive, &wheel->visual);
    mount_visual(archive, vehicle, &wheel->visual, vehicle->chassis);
    ARCHIVE_POSE(archive, wheel->offset);
    ARCHIVE_SCALE(archive, wheel->scale);
    ARCHIVE_VECTOR(archive, wheel->centre);
    ARCHIVE_VECTOR(archive, wheel->shift);
    ARCHIVE_AMOUNT(archive, wheel->radius);
    ARCHIVE_UINT(archive, wheel->phase, BRZ_WHEEL_DETACHED);
    uint32_t loose = vehicle->loose_wheels.count;
    while (!is_loading(archive) && loose > 0 &&
           vehicle->loose_wheels.items[loose - 1] != wheel->loose) {
        loose--;
    }
    ARCHIVE_UINT(archive, loose, vehicle->loose_wheels.count);
    wheel->loose = loose > 0 ? vehicle->loose_wheels.items[loose - 1] : NULL;
}

static void archive_wheels(Archive *archive, Vehicle *vehicle) {
    WheelSet *set = brz_handle_find(archive->context, &brz_wheel_set_kind, vehicle->wheel_set);
    set = brz_archive_wheel_set(archive, set);
    ARCHIVE_CHECK(archive, !set || set->chassis == vehicle->chassis, "one has another's car");
    uint32_t ray_count = set ? vehicle->paired_rays : 0;
    ARCHIVE_UINT(archive, ray_count, set ? brz_count_ray_wheels(vehicle_physics(vehicle), set) : 0);
    if (is_loading(archive)) {
        vehicle->wheel_set = set ? set->handle : 0;
        vehicle->paired_rays = ray_count;
    }
    ARCHIVE_ARRAY(archive, &vehicle->loose_wheels, 2);
    for (uint32_t i = 0; i < vehicle->loose_wheels.count; i++) {
        archive_loose_wheel(archive, vehicle,
                            ARCHIVE_PLACE(archive, vehicle->loose_wheels.items[i], 1));
    }
    ARCHIVE_ARRAY(archive, &vehicle->wheels, 40);
    for (uint32_t i = 0; i < vehicle->wheels.count; i++) {
        Wheel *wheel = ARCHIVE_PLACE(archive, vehicle->wheels.items[i], 1);
        archive_wheel(archive, vehicle, wheel);
        archive_pairing(archive, wheel, ray_count);
    }
}

/* What only a vehicle with a handle has. */
static void archive_bodywork(Archive *archive, Vehicle *vehicle) {
    ARCHIVE_DIRECTION(archive, vehicle->up);
    ARCHIVE_DIRECTION(archive, vehicle->forward);
    ARCHIVE_ARRAY(archive, &vehicle->panels, 20);
    for (uint32_t i = 0; i < vehicle->panels.count; i++) {
        Panel *panel = ARCHIVE_PLACE(archive, vehicle->panels.items[i], 1);
        brz_archive_panel(archive, panel);
        ARCHIVE_CHECK(archive, panel->dents.source, "a panel has no mesh");
        mount_visual(archive, vehicle, &panel->visual, vehicle->chassis);
    }
    ARCHIVE_ARRAY(archive, &vehicle->lights, 20);
    for (uint32_t i = 0; i < vehicle->lights.count; i++) {
        archive_light(archive, vehicle, ARCHIVE_PLACE(archive, vehicle->lights.items[i], 1));
    }
    archive_wheels(archive, vehicle);
}

static void archive_strikes(Archive *archive, PartShares *shares) {
    ARCHIVE_UINT(archive, shares->count, MAX_SHARES);
    for (uint32_t i = 0; i < shares->count; i++) {
        brz_archive_handle(archive, &shares->items[i].part);
        ARCHIVE_AMOUNT(archive, shares->items[i].amount);
    }
}

static void archive_impact(Archive *archive, Impact *impact) {
    brz_archive_handle(archive, &impact->other.bits);
    brz_archive_handle(archive, &impact->opponent.family);
    ARCHIVE_DIRECTION(archive, impact->opponent.normal);
    ARCHIVE_VAST_VECTOR(archive, impact->impulse);
    ARCHIVE_VAST_VECTOR(archive, impact->point_sum);
    ARCHIVE_AMOUNT(archive, impact->weight);
    ARCHIVE_AMOUNT(archive, impact->speed);
    ARCHIVE_AMOUNT(archive, impact->restitution);
    ARCHIVE_AMOUNT(archive, impact->mass_factor);
    ARCHIVE_AMOUNT(archive, impact->age);
    ARCHIVE_AMOUNT(archive, impact->quiet);
    ARCHIVE_BOOL(archive, impact->opponent.is_immovable);
    ARCHIVE_BOOL(archive, impact->opponent.is_breakable);
    ARCHIVE_BOOL(archive, impact->reaches_chassis);
    archive_strikes(archive, &impact->shares);
}

static void archive_blast(Archive *archive, Vehicle *vehicle) {
    Blow *blast = &vehicle->blast;
    ARCHIVE_CAUSE(archive, blast->cause);
    brz_archive_handle(archive, &blast->source);
    ARCHIVE_VECTOR(archive, blast->point);
    ARCHIVE_DIRECTION(archive, blast->direction);
    ARCHIVE_AMOUNT(archive, blast->strength);
    ARCHIVE_VECTOR(archive, vehicle->blast_origin);
    ARCHIVE_BOOL(archive, vehicle->blast_has_chassis);
    archive_strikes(archive, &blast->shares);
}

static void archive_progress(Archive *archive, Vehicle *vehicle) {
    ARCHIVE_BOOL(archive, vehicle->is_damaged);
    ARCHIVE_BOOL(archive, vehicle->has_stability_control);
    ARCHIVE_BOOL(archive, vehicle->was_absent);
    ARCHIVE_AMOUNT(archive, vehicle->ease_left);
    ARCHIVE_BOOL(archive, vehicle->is_repairing);
    if (vehicle->is_repairing) {
        ARCHIVE_REAL(archive, vehicle->repair_length, DBL_MIN, VAST);
    }
    ARCHIVE_UINT(archive, vehicle->impact_count, MAX_IMPACTS);
    for (uint32_t i = 0; i < vehicle->impact_count; i++) {
        archive_impact(archive, &vehicle->impacts[i]);
    }
    ARCHIVE_BOOL(archive, vehicle->has_blast);
    if (vehicle->has_blast) {
        archive_blast(archive, vehicle);
    }
}

static void archive_vehicle(Archive *archive, Vehicle *vehicle) {
    ARCHIVE_U64(archive, vehicle->id);
    ARCHIVE_TALLY(archive, vehicle->ids_taken);
    if (brz_archive_flag(archive, vehicle->handle != 0)) {
        const Vehicle *twin = brz_archive_identity(archive, &brz_vehicle_kind, vehicle->id, vehicle,
                                                   &vehicle->handle);
        vehicle->user_data = twin ? twin->user_data : vehicle->user_data;
    }
    brz_archive_def(archive, &brz_vehicle_damage_def_type, &vehicle->damage);
    brz_archive_held_material(archive, &vehicle->material);
    archive_chassis(archive, vehicle);
    brz_vehicle_damage_def checked;
    brz_archive_require(archive, brz_read_damage_def(archive->context, &vehicle->damage, &checked));
    brz_archive_require(
        archive, brz_check_collider_setting(archive->context, &checked, vehicle->collider.built));
    ARCHIVE_ARRAY(archive, &vehicle->parts, 40);
    for (uint32_t i = 0; i < vehicle->parts.count; i++) {
        archive_part(archive, vehicle, ARCHIVE_PLACE(archive, vehicle->parts.items[i], 1));
    }
    if (vehicle->handle) {
        archive_bodywork(archive, vehicle);
    }
    archive_progress(archive, vehicle);
}

void brz_archive_vehicles(Archive *archive, void *state) {
    Vehicles *all = state;
    ARCHIVE_ARRAY(archive, &all->list, 15);
    for (uint32_t i = 0; i < all->list.count; i++) {
        Vehicle *vehicle = ARCHIVE_PLACE(archive, all->list.items[i], 1);
        vehicle->all = all;
        vehicle->stage = all->stage;
        archive_vehicle(archive, vehicle);
    }
}
