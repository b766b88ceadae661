/* A Rigid's geometry, and the mass that follows from it. */
#include "rigid/internal.h"

#include "physics/material.h"
#include "rigid/local/internal.h"
#include "rigid/mixture.h"

/* A part of a shell that is inside out counts as negative mass, and can leave moments that no body
 * has and on which a solver diverges. Its spread along each axis is taken as positive. */
static Vec3 possible_moments(Vec3 moments) {
    double half = (moments.x + moments.y + moments.z) / 2;
    Vec3 spread = v3_sub(v3(half, half, half), moments);
    if (smaller(spread.x, smaller(spread.y, spread.z)) >= -1e-3 * fabs(half)) {
        return moments;
    }
    spread = v3_max(spread, v3_scale(spread, -1));
    return v3(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y);
}

void brz_set_rigid_mass(Rigid *rigid, const MassProperties *mass) {
    Vec3 moments;
    brz_pose frame = pose_narrow(brz_mass_principal_frame(mass, &moments));
    rigid->volume = mass->mass;
    rigid->centre = v3_narrow(frame.position);
    rigid->axes = frame.rotation;
    rigid->moments = v3_narrow(possible_moments(v3_scale(moments, 1 / mass->mass)));
}

static MassProperties scaled(const Rigid *rigid, const MassProperties *mass) {
    return brz_mass_transform(mass, pose_identity(), v3_widen(rigid->visual.scale));
}

static void guess_mass_from_bounds(Rigid *rigid) {
    Box bounds = box_expand(brz_bounds_of_rigid(rigid), 1e-3 * brz_size_of_rigid(rigid));
    MassProperties mass = brz_mass_of_box(v3_scale(box_extent(bounds), 0.5));
    mass.centre = box_centre(bounds);
    brz_set_rigid_mass(rigid, &mass);
}

void brz_give_form(Rigid *rigid, const RigidForm *form) {
    rigid->visual.mesh = retain_mesh(form->mesh);
    rigid->visual.scale = v3_narrow(form->scale);
    rigid->visual.pose = form->pose;
    rigid->collider = form->collider ? retain_collider(form->collider) : NULL;
    rigid->node = form->node;
    rigid->mean_density = 0;
    rigid->is_measured = form->mass != NULL;
    if (form->mass) {
        MassProperties mass = scaled(rigid, form->mass);
        brz_set_rigid_mass(rigid, &mass);
    } else {
        guess_mass_from_bounds(rigid);
    }
}

void brz_drop_form(Rigid *rigid) {
    Context *context = stage_of(rigid)->context;
    brz_release_mesh(context, rigid->visual.mesh);
    brz_release_collider(context, rigid->collider);
    rigid->visual.mesh = NULL;
    rigid->collider = NULL;
}

brz_status brz_weigh_rigid(Rigid *rigid) {
    if (rigid->is_measured) {
        return BRZ_OK;
    }
    Solid *solid;
    TRY(brz_make_solid(stage_of(rigid)->context, rigid->visual.mesh, &solid));
    MassProperties mass = scaled(rigid, &solid->mass);
    if (rigid->body && !adoption_of(rigid)) {
        rigid->volume = mass.mass; /* the body's frame is fixed by now */
    } else {
        brz_set_rigid_mass(rigid, &mass);
    }
    rigid->is_measured = true;
    return BRZ_OK;
}

brz_status brz_fit_rigid_collider(Rigid *rigid) {
    if (!rigid->collider) {
        TRY(brz_fit_collider(stage_of(rigid)->context, rigid->visual.mesh, &rigid->collider));
        retain_collider(rigid->collider);
    }
    return BRZ_OK;
}

brz_status brz_measure_rigid(Rigid *rigid) {
    TRY(brz_gather_local(rigid));
    TRY(brz_weigh_rigid(rigid));
    return brz_fit_rigid_collider(rigid);
}

double brz_weight_of_rigid(const Rigid *rigid) {
    return rigid->own_mass > 0 ? rigid->own_mass : density_of(rigid) * rigid->volume;
}

Pose brz_principal_frame_of_rigid(const Rigid *rigid) {
    return pose_widen((brz_pose){v3_widen(rigid->centre), rigid->axes});
}

MassProperties brz_mass_of_rigid(const Rigid *rigid) {
    double weight = brz_weight_of_rigid(rigid);
    Vec3 moments = v3_scale(v3_widen(rigid->moments), weight);
    MassProperties mass = {.mass = weight,
                           .inertia = {{{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}}}};
    return brz_mass_transform(&mass, brz_principal_frame_of_rigid(rigid), v3(1, 1, 1));
}

Box brz_bounds_of_rigid(const Rigid *rigid) {
    if (!rigid->visual.mesh) {
        return (Box){{0, 0, 0}, {0, 0, 0}};
    }
    if (local_of(rigid) && local_of(rigid)->annexes.count > 1 && is_whole(rigid)) {
        return brz_bounds_of_carving(&local_of(rigid)->carving);
    }
    Vec3 scale = v3_widen(rigid->visual.scale);
    Vec3 a = v3_mul(rigid->visual.mesh->bounds.low, scale);
    Vec3 b = v3_mul(rigid->visual.mesh->bounds.high, scale);
    return (Box){v3_min(a, b), v3_max(a, b)};
}

double brz_size_of_rigid(const Rigid *rigid) {
    return v3_length(box_extent(brz_bounds_of_rigid(rigid)));
}

Pose brz_pose_of_rigid(const Rigid *rigid) {
    return brz_pose_of_visual(stage_of(rigid), &rigid->visual);
}

Vec3 brz_centre_of_rigid(const Rigid *rigid) {
    return pose_apply(brz_pose_of_rigid(rigid), v3_widen(rigid->centre));
}

Velocity brz_velocity_of_rigid(const Rigid *rigid) {
    if (!rigid->visual.body) {
        return (Velocity){{0, 0, 0}, {0, 0, 0}};
    }
    BodyState state = brz_read_body(stage_of(rigid)->physics, rigid->visual.body);
    Vec3 arm =
        quat_rotate(state.pose.rotation, pose_apply(rigid->visual.pose, v3_widen(rigid->centre)));
    return shift_velocity(state.velocity, arm);
}

bool brz_has_piece_collider(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    return def->piece_collider != BRZ_COLLIDER_MESH && (rigid->is_piece || is_freed(rigid)) &&
           (def->piece_collider_size == 0 || brz_size_of_rigid(rigid) < def->piece_collider_size);
}

static brz_collider collider_choice(const Rigid *rigid) {
    const brz_rigid_def *def = def_of(rigid);
    if (brz_has_piece_collider(rigid)) {
        return def->piece_collider;
    }
    if (rigid->is_piece) {
        return BRZ_COLLIDER_MESH;
    }
    bool is_fixed =
        rigid->simulation == BRZ_SIMULATION_STATIC || rigid->simulation == BRZ_SIMULATION_KINEMATIC;
    return def->collider == BRZ_COLLIDER_TRIANGLES && !is_fixed ? BRZ_COLLIDER_MESH : def->collider;
}

bool brz_rigid_needs_hulls(const Rigid *rigid) {
    return collider_choice(rigid) == BRZ_COLLIDER_MESH;
}

/* The bounds of neighbouring pieces overlap, and bodies that overlap burst apart. So a piece gets
 * a box or a sphere that its own inertia suggests, a little inside itself. */
static void fit_primitive(const Rigid *rigid, bool is_sphere, ShapePart *part) {
    Pose place = pose_at(box_centre(brz_bounds_of_rigid(rigid)));
    Vec3 half = v3_scale(box_extent(brz_bounds_of_rigid(rigid)), 0.5);
    double radius = larger(half.x, larger(half.y, half.z));
    if (brz_has_piece_collider(rigid)) {
        place = brz_principal_frame_of_rigid(rigid);
        half = v3_scale(brz_equivalent_box(1, v3_widen(rigid->moments)), 0.5);
        radius = smaller(half.x, smaller(half.y, half.z));
        half = v3_scale(half, 0.8);
    }
    double least = 1e-3 * radius;
    part->kind = is_sphere ? SHAPE_SPHERE : SHAPE_BOX;
    part->scale = is_sphere ? v3(radius, radius, radius) : v3_max(half, v3(least, least, least));
    part->pose = pose_mul(part->pose, place);
}

bool brz_part_of_rigid(const Rigid *rigid, Pose pose, ShapePart *part) {
    brz_collider choice = collider_choice(rigid);
    *part = (ShapePart){.kind = SHAPE_HULLS,
                        .scale = v3_widen(rigid->visual.scale),
                        .pose = pose,
                        .material = rigid->settings->contact_material};
    if (choice == BRZ_COLLIDER_MESH) {
        part->collider = rigid->collider;
    } else if (choice == BRZ_COLLIDER_TRIANGLES) {
        part->kind = SHAPE_TRIANGLES;
        part->mesh = rigid->visual.mesh;
    } else if (choice != BRZ_COLLIDER_NONE) {
        fit_primitive(rigid, choice == BRZ_COLLIDER_SPHERE, part);
    }
    return choice != BRZ_COLLIDER_NONE;
}
