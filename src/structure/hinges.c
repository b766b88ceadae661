#include "structure/hinges.h"

#include "base/sets.h"
#include "base/sort.h"
#include "geometry/affine.h"
#include "impact/joint_loads.h"
#include "physics/physics.h"
#include "rigid/form.h"
#include "structure/loading.h"

/* A joint between moving bodies that differ more in mass than this would not hold steady. */
static const double GREATEST_MASS_RATIO = 30;

/* The play that a hinge has in the other directions, so that jagged faces can ride over each other:
 * a share of its stretch, and rad. */
static const double SIDEWAYS = 0.25;
static const double SKEW = 0.02;

/* Jointed pieces cost far more than loose ones, and never settle. So the hinges within what has
 * fallen are few, and last only so long, s. */
enum { MOST_FALLEN = 24 };
static const double FALLEN_LIFE = 1.5;

/* Null once it has broken or gone. */
static Body *body_of_shard(const Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (shard->carrier) {
        return shard->carrier->body;
    }
    return shard->rigid && shard->rigid->phase == BRZ_RIGID_WHOLE ? shard->rigid->body : NULL;
}

/* Shards that move as one have the same number. That of all which stand is 0. */
static uint32_t part_of_shard(const Structure *structure, uint32_t index) {
    const Shard *shard = &structure->shards.items[index];
    if (shard->phase == BRZ_SHARD_STANDING) {
        return 0;
    }
    return 1 + (shard->carrier ? shard->carrier->first_shard : index);
}

static uint64_t pair_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static uint64_t parts_between(const Structure *structure, uint32_t first, uint32_t second) {
    return pair_of(part_of_shard(structure, first), part_of_shard(structure, second));
}

static Joint *find_joint(const Structure *structure, uint64_t handle) {
    return brz_handle_find(context_of_structure(structure), &brz_joint_kind, handle);
}

static void end_joint(const Structure *structure, uint64_t handle) {
    Joint *joint = find_joint(structure, handle);
    if (joint) {
        brz_destroy_joint(structure->stage->physics, joint);
    }
}

typedef struct Tying {
    Structure *structure;
    Tie tie;
} Tying;

static brz_status add_tie(void *subject, Command *command) {
    (void)command;
    const Tying *tying = subject;
    Hinges *hinges = &tying->structure->loading->hinges;
    return ARRAY_PUSH(context_of_structure(tying->structure), &hinges->ties, tying->tie)
               ? BRZ_OK
               : BRZ_ERROR_MEMORY;
}

brz_status brz_tie_bond(Structure *structure, uint32_t bond, brz_vec3 force, brz_vec3 moment) {
    const uint32_t shards[] = {structure->graph.bonds[bond].first,
                               structure->graph.bonds[bond].second};
    Command command = command_on_shards(structure, COMMAND_TYING, BRZ_CAUSE_STRESS, shards, 2);
    command.point = force;
    command.direction = moment;
    return brz_issue_command(structure->stage, command, add_tie,
                             &(Tying){structure, {bond, force, moment, 0}});
}

bool brz_is_tied(const Structure *structure, uint32_t bond) {
    const Loading *loading = structure->loading;
    for (uint32_t i = 0; loading && i < loading->hinges.ties.count; i++) {
        if (loading->hinges.ties.items[i].bond == bond) {
            return true;
        }
    }
    return false;
}

static brz_status tear(void *subject, Command *command) {
    Structure *structure = subject;
    Hinges *hinges = &structure->loading->hinges;
    uint64_t parts = parts_between(structure, command->indices[0], command->indices[1]);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hinges->ties.count; i++) {
        const Bond *bond = &structure->graph.bonds[hinges->ties.items[i].bond];
        if (parts_between(structure, bond->first, bond->second) == parts) {
            end_joint(structure, hinges->ties.items[i].joint);
        } else {
            hinges->ties.items[kept++] = hinges->ties.items[i];
        }
    }
    hinges->ties.count = kept;
    return BRZ_OK;
}

void brz_tear_hinge(Structure *structure, uint32_t first, uint32_t second) {
    const uint32_t shards[] = {first, second};
    (void)brz_issue_command(
        structure->stage,
        command_on_shards(structure, COMMAND_TEARING, BRZ_CAUSE_STRESS, shards, 2), tear,
        structure);
}

/* The ties of one hinge, summed in the structure's frame. Vectors go from its first end. */
typedef struct Seam {
    Spring faces;  /* with their strengths in tension as stiffnesses */
    Screw load;    /* that they parted under */
    Vec3 normal;   /* times the area */
    double pushed; /* N that crush them */
    double turn, stretch;
} Seam;

static void add_to_seam(const Structure *structure, const Tie *tie, uint32_t first_part,
                        Seam *seam) {
    const Bond *bond = &structure->graph.bonds[tie->bond];
    double sign = part_of_shard(structure, bond->first) == first_part ? 1 : -1;
    Strength strength = brz_limits_of_bond(stress_of(structure), tie->bond).strength;
    Spring face = whole_spring_of(stress_of(structure), bond);
    double tension = (double)strength.tension * bond->area;
    face.turning = symmetric_scale(face.turning, tension / face.stiffness);
    face.stiffness = tension;
    add_spring(&seam->faces, &face);
    Screw load = force_at(v3_widen(tie->force), v3_widen(bond->centre));
    load.angular = v3_add(load.angular, v3_widen(tie->moment));
    seam->load = screw_add_scaled(seam->load, load, sign);
    seam->normal = v3_add_scaled(seam->normal, v3_widen(bond->normal), sign * bond->area);
    seam->pushed += (double)strength.compression * bond->area;
    for (int end = 0; end < 2; end++) {
        const Shard *shard = &structure->shards.items[end ? bond->second : bond->first];
        seam->turn = smaller(seam->turn, shard->rigid->settings->material->def.ductile_turn);
        seam->stretch =
            smaller(seam->stretch, shard->rigid->settings->material->def.ductile_stretch);
    }
}

/* Of a rectangle with the seam's strength and radius of gyration, which has yielded all through. */
static double plastic_moment(const Seam *seam, Vec3 axis) {
    double tension = seam->faces.stiffness;
    double spread = v3_dot(axis, symmetric_apply(&seam->faces.turning, axis)) / tension;
    return sqrt(3 * larger(spread, 0)) * tension * seam->pushed / (tension + seam->pushed);
}

/* Its x is the axis that the seam was bent about, and its z points to the second end. */
static Pose frame_of_seam(const Seam *seam) {
    Vec3 z = v3_length(seam->normal) > 0 ? v3_normalize(seam->normal) : v3(0, 0, 1);
    Vec3 moment = moment_about(seam->load, seam->faces.centre);
    Vec3 bending = v3_add_scaled(moment, z, -v3_dot(moment, z));
    bool is_bent = v3_length(bending) > 1e-6 * v3_length(moment);
    Vec3 x = v3_normalize(is_bent ? bending : v3_perpendicular(z));
    return (Pose){seam->faces.centre, brz_quat_from_axes(x, v3_cross(z, x), z)};
}

static JointLimits limits_of_seam(const Seam *seam) {
    double slip = SIDEWAYS * seam->stretch;
    return (JointLimits){
        {-slip, -slip, -slip, 1, -SKEW, -SKEW}, {slip, slip, seam->stretch, -1, SKEW, SKEW}, false};
}

static bool can_be_joined(Physics *physics, Body *const bodies[2]) {
    double first = brz_read_body(physics, bodies[0]).mass;
    double second = brz_read_body(physics, bodies[1]).mass;
    return larger(first, second) <= GREATEST_MASS_RATIO * smaller(first, second) ||
           smaller(first, second) == 0;
}

/* Leaves the ties with no joint if their bodies cannot have one. */
static brz_status make_hinge(Structure *structure, const Keyed *members, uint32_t count) {
    Physics *physics = structure->stage->physics;
    Hinges *hinges = &structure->loading->hinges;
    const Bond *first = &structure->graph.bonds[hinges->ties.items[members[0].item].bond];
    Hinge hinge = {.shards = {first->first, first->second}, .born = structure->stage->time};
    Seam seam = {.turn = INFINITY, .stretch = INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        add_to_seam(structure, &hinges->ties.items[members[i].item],
                    part_of_shard(structure, first->first), &seam);
    }
    Pose frame = frame_of_seam(&seam);
    JointSetup setup = {.limits = limits_of_seam(&seam)};
    for (int end = 0; end < 2; end++) {
        setup.bodies[end] = body_of_shard(structure, hinge.shards[end]);
        setup.frames[end] =
            pose_mul(pose_inverse(brz_read_body_pose(physics, setup.bodies[end])),
                     pose_mul(brz_frame_at_shard(structure, hinge.shards[end]), frame));
    }
    if (!can_be_joined(physics, setup.bodies) || !physics->backend->joints) {
        return BRZ_OK;
    }
    Joint *joint;
    TRY(ARRAY_RESERVE(physics->context, &hinges->all, 1)
            ? brz_create_joint(physics, &setup, true, &joint)
            : BRZ_ERROR_MEMORY);
    /* Hinges come and go, and must not shift the ids by which records name the host's joints. */
    physics->joints.ids_taken--;
    joint->id = 0;
    joint->stays_put = true;
    double moment = plastic_moment(&seam, quat_rotate(frame.rotation, v3(1, 0, 0)));
    brz_set_joint_motor(physics, joint,
                        (JointMotor){JOINT_FIRST_ANGLE, 0, smaller(moment, HUGE_VALUE)});
    hinge.joint = joint->handle;
    hinge.turn = seam.turn;
    hinge.strength = seam.faces.stiffness;
    hinge.twist = 2 * plastic_moment(&seam, quat_rotate(frame.rotation, v3(0, 0, 1)));
    ARRAY_APPEND(&hinges->all, hinge);
    for (uint32_t i = 0; i < count; i++) {
        hinges->ties.items[members[i].item].joint = hinge.joint;
    }
    return BRZ_OK;
}

/* Whether the ties have one joint between them, and that is on their bodies. */
static bool is_joined(const Structure *structure, const Keyed *members, uint32_t count) {
    const Tie *ties = structure->loading->hinges.ties.items;
    const Joint *joint = find_joint(structure, ties[members[0].item].joint);
    const Bond *first = &structure->graph.bonds[ties[members[0].item].bond];
    for (uint32_t i = 1; joint && i < count; i++) {
        joint = ties[members[i].item].joint == joint->handle ? joint : NULL;
    }
    return joint && joint->bodies[0] == body_of_shard(structure, first->first) &&
           joint->bodies[1] == body_of_shard(structure, first->second);
}

static void forget_ended(Structure *structure) {
    Hinges *hinges = &structure->loading->hinges;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hinges->ties.count; i++) {
        const Tie *tie = &hinges->ties.items[i];
        const Bond *bond = &structure->graph.bonds[tie->bond];
        bool is_apart =
            part_of_shard(structure, bond->first) != part_of_shard(structure, bond->second);
        if (body_of_shard(structure, bond->first) && body_of_shard(structure, bond->second) &&
            (tie->joint != 0 || !is_apart)) {
            hinges->ties.items[kept++] = *tie;
        }
    }
    hinges->ties.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < hinges->all.count; i++) {
        if (find_joint(structure, hinges->all.items[i].joint)) {
            hinges->all.items[kept++] = hinges->all.items[i];
        }
    }
    hinges->all.count = kept;
}

static uint32_t group_size(const Keyed *order, uint32_t count) {
    uint32_t size = 1;
    while (size < count && order[size].key == order[0].key) {
        size++;
    }
    return size;
}

static brz_status join_ties(Arena *arena, void *data) {
    Structure *structure = data;
    Hinges *hinges = &structure->loading->hinges;
    Keyed *order = SCRATCH(arena, Keyed, hinges->ties.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < hinges->ties.count; i++) {
        const Bond *bond = &structure->graph.bonds[hinges->ties.items[i].bond];
        uint64_t parts = parts_between(structure, bond->first, bond->second);
        if (!body_of_shard(structure, bond->first) || !body_of_shard(structure, bond->second)) {
            end_joint(structure, hinges->ties.items[i].joint);
        } else if (parts >> 32 != (uint32_t)parts) {
            order[count++] = (Keyed){parts, i};
        }
    }
    brz_sort_keyed(arena, order, count);
    for (uint32_t first = 0, size = 0; first < count; first += size) {
        size = group_size(order + first, count - first);
        if (is_joined(structure, order + first, size)) {
            continue;
        }
        for (uint32_t i = first; i < first + size; i++) {
            end_joint(structure, hinges->ties.items[order[i].item].joint);
            hinges->ties.items[order[i].item].joint = 0;
        }
        TRY(make_hinge(structure, order + first, size));
    }
    forget_ended(structure);
    return BRZ_OK;
}

brz_status brz_update_hinges(Structure *structure) {
    Hinges *hinges = &structure->loading->hinges;
    if (hinges->ties.count == 0) {
        hinges->all.count = 0;
        return BRZ_OK;
    }
    TRY(brz_describe_shards(structure));
    return brz_arena_run(&context_of_structure(structure)->scratch, join_ties, structure);
}

/* False if it has gone too far. */
static bool strain_hinge(Structure *structure, const Hinge *hinge, Joint *joint, double time_step) {
    Physics *physics = structure->stage->physics;
    Pose pivot;
    JointReading reading = brz_weigh_joint(physics, joint, time_step, &pivot);
    for (int end = 0; end < 2; end++) {
        Carrier *carrier = structure->shards.items[hinge->shards[end]].carrier;
        if (carrier) {
            carrier->load.is_pressed = true;
        }
        brz_burden_shard(structure, hinge->shards[end], (brz_body){0}, pivot.position,
                         v3_scale(reading.force, end ? time_step : -time_step));
    }
    Vec3 moment = quat_unrotate(pivot.rotation, joint->strength.mean_moment);
    return fabs(reading.positions[JOINT_FIRST_ANGLE]) <= hinge->turn &&
           v3_length(joint->strength.mean_force) <= hinge->strength &&
           v3_length(v3(0, moment.y, moment.z)) <= hinge->twist;
}

typedef struct Straining {
    Structure *structure;
    double time_step;
} Straining;

static brz_status strain_hinges(Arena *arena, void *data) {
    Structure *structure = ((Straining *)data)->structure;
    const Hinges *hinges = &structure->loading->hinges;
    uint32_t *parts = sets_create(arena, structure->shards.count + 1);
    for (uint32_t i = 0; i < hinges->all.count; i++) {
        const uint32_t *shards = hinges->all.items[i].shards;
        sets_join(parts, part_of_shard(structure, shards[0]), part_of_shard(structure, shards[1]));
    }
    uint32_t fallen_count = 0;
    for (uint32_t i = 0; i < hinges->all.count; i++) {
        const Hinge *hinge = &hinges->all.items[i];
        Joint *joint = find_joint(structure, hinge->joint);
        bool has_fallen = sets_root(parts, part_of_shard(structure, hinge->shards[0])) != 0;
        bool is_spare = has_fallen && (++fallen_count > MOST_FALLEN ||
                                       structure->stage->time - hinge->born > FALLEN_LIFE);
        if (joint &&
            (is_spare || !strain_hinge(structure, hinge, joint, ((Straining *)data)->time_step))) {
            brz_tear_hinge(structure, hinge->shards[0], hinge->shards[1]);
        }
    }
    return BRZ_OK;
}

brz_status brz_strain_hinges(Structure *structure, double time_step) {
    return structure->loading->hinges.all.count == 0
               ? BRZ_OK
               : brz_arena_run(&context_of_structure(structure)->scratch, strain_hinges,
                               &(Straining){structure, time_step});
}

void brz_free_hinges(Structure *structure, Hinges *hinges) {
    for (uint32_t i = 0; i < hinges->all.count; i++) {
        end_joint(structure, hinges->all.items[i].joint);
    }
    ARRAY_FREE(context_of_structure(structure), &hinges->ties);
    ARRAY_FREE(context_of_structure(structure), &hinges->all);
}
