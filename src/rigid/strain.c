#include "rigid/strain.h"

#include "base/random.h"
#include "graph/slices.h"
#include "impact/burden.h"
#include "rigid/local/internal.h"

/* A local Rigid is cut in two where it fails, so many in a substep, and not if it is shorter than
 * this, m. The cut is askew by up to this tangent. */
enum { MOST_CUTS = 3 };
static const double SHORTEST_CUT = 1.5;
static const double ASKEW = 0.3;

typedef struct Beam {
    Pose pose; /* of its principal frame, in the world */
    Vec3 size;
} Beam;

static Beam beam_of(const Rigid *rigid) {
    return (Beam){pose_mul(brz_pose_of_rigid(rigid), brz_principal_frame_of_rigid(rigid)),
                  brz_equivalent_box(1, v3_widen(rigid->moments))};
}

static void fade_impulses(Strain *strain, const Stage *stage) {
    bool is_recent = strain->pressed_step == stage->step;
    double kept = is_recent ? 1 - averaging_share(stage->time_step) : 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < STRAIN_SLICES; i++) {
            strain->impulses[axis][i] =
                screw_add_scaled((Screw){0}, strain->impulses[axis][i], kept);
        }
    }
    strain->stopping = (Screw){0};
    strain->pressed_step = stage->step + 1;
}

brz_status brz_press_rigid(Rigid *rigid, Body *other, Vec3 point, Vec3 impulse) {
    Stage *stage = stage_of(rigid);
    RigidExtras *extras = brz_extras_of(rigid);
    if (extras && !extras->strain) {
        TRY(brz_measure_rigid(rigid));
        extras->strain = NEW(stage->context, Strain);
    }
    if (!extras || !extras->strain) {
        return BRZ_ERROR_MEMORY;
    }
    Strain *strain = extras->strain;
    if (strain->pressed_step != stage->step + 1) {
        TRY(ARRAY_PUSH(stage->context, &stage->rigids->strained, rigid->handle) ? BRZ_OK
                                                                                : BRZ_ERROR_MEMORY);
        fade_impulses(strain, stage);
    }
    brz_note_stopping(stage->physics, rigid->body, other, point, impulse, &strain->stopping);
    Beam beam = beam_of(rigid);
    Vec3 local = pose_unapply(beam.pose, point);
    Screw screw = force_at(quat_unrotate(beam.pose.rotation, impulse), local);
    for (int axis = 0; axis < 3; axis++) {
        double place = (v3_at(local, axis) / v3_at(beam.size, axis) + 0.5) * STRAIN_SLICES;
        Screw *sum = &strain->impulses[axis][(int)clamp(place, 0, STRAIN_SLICES - 1)];
        *sum = screw_add(*sum, screw);
    }
    return BRZ_OK;
}

/* `place` counts slices from the beam's start. */
static Vec3 point_along(const Beam *beam, int axis, double place) {
    return v3_scale(v3_axis(axis), (place / STRAIN_SLICES - 0.5) * v3_at(beam->size, axis));
}

/* What holds a fixed body is unknown, so it is taken to be backed all over, and can only crush. */
static void find_section_loads(const Rigid *rigid, const Beam *beam, int axis, Screw *loads) {
    double time_step = stage_of(rigid)->time_step;
    Vec3 slice =
        v3_mul(beam->size, v3_add_scaled(v3(1, 1, 1), v3_axis(axis), 1.0 / STRAIN_SLICES - 1));
    Vec3 squares = v3_scale(v3_mul(slice, slice), 1.0 / 12);
    Spring masses[STRAIN_SLICES];
    double push = 0;
    for (int i = 0; i < STRAIN_SLICES; i++) {
        loads[i] = screw_add_scaled((Screw){0}, rigid->extras->strain->impulses[axis][i],
                                    averaging_share(time_step) / time_step);
        masses[i] = (Spring){
            1,
            point_along(beam, axis, i + 0.5),
            {squares.y + squares.z, squares.x + squares.z, squares.x + squares.y, 0, 0, 0}};
        push += v3_at(loads[i].linear, axis);
    }
    if (brz_motion_of_rigid(rigid) == MOTION_DYNAMIC) {
        brz_balance_slices(masses, loads, STRAIN_SLICES);
        return;
    }
    for (int i = 0; i < STRAIN_SLICES; i++) {
        loads[i] = force_at(v3_scale(v3_axis(axis), fabs(push)), v3(0, 0, 0));
    }
}

static double share_at(const Rigid *rigid, const Beam *beam, int axis, Vec3 centre, Screw load) {
    int next = (axis + 1) % 3;
    double fill = rigid->volume / (beam->size.x * beam->size.y * beam->size.z);
    Bond face = {.area = (float)(v3_at(beam->size, next) * v3_at(beam->size, (axis + 2) % 3)),
                 .normal = v3_narrow(v3_scale(v3_axis(axis), -1)),
                 .side = v3_narrow(v3_scale(v3_axis(next), v3_at(beam->size, next)))};
    StressNode node = brz_node_of_material(&rigid->settings->material->def, BRZ_STRESS_FULL, fill);
    return brz_bond_share(&face, node.strength, load.linear, moment_about(load, centre));
}

typedef struct Weakest {
    double share;
    brz_plane plane; /* in the world */
} Weakest;

static Weakest find_weakest(const Rigid *rigid) {
    Beam beam = beam_of(rigid);
    Weakest weakest = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (is_local(rigid) && v3_at(beam.size, axis) < SHORTEST_CUT) {
            continue;
        }
        Screw loads[STRAIN_SLICES];
        find_section_loads(rigid, &beam, axis, loads);
        for (int i = 0; i + 1 < STRAIN_SLICES; i++) {
            Vec3 centre = point_along(&beam, axis, i + 1);
            double share = share_at(rigid, &beam, axis, centre, loads[i]);
            if (share > weakest.share) {
                weakest = (Weakest){share,
                                    {pose_apply(beam.pose, centre),
                                     quat_rotate(beam.pose.rotation, v3_axis(axis))}};
            }
        }
    }
    return weakest;
}

static brz_status break_rigid(Rigid *rigid, Weakest weakest) {
    Physics *physics = stage_of(rigid)->physics;
    BodyState state = brz_read_body(physics, rigid->body);
    if (state.motion == MOTION_DYNAMIC) {
        brz_carry_on(physics, &state, rigid->extras->strain->stopping, weakest.share, &rigid->body,
                     1);
    }
    if (!is_local(rigid)) {
        return brz_demolish_rigid(rigid, &weakest.plane.position, BRZ_CAUSE_STRESS);
    }
    Random random = random_from(mix_seeds(rigid->visual.id, stage_of(rigid)->step));
    for (int axis = 0; axis < 3; axis++) {
        weakest.plane.normal = v3_add_scaled(weakest.plane.normal, v3_axis(axis),
                                             random_between(&random, -ASKEW, ASKEW));
    }
    rigid->extras->strain->pressed_step = 0;
    brz_status status = brz_slice_locally(rigid, &weakest.plane, 1, BRZ_CAUSE_STRESS);
    return status == BRZ_ERROR_ARGUMENT ? BRZ_OK : status; /* the plane missed it */
}

void brz_judge_strains(Stage *stage) {
    Rigids *rigids = stage->rigids;
    uint32_t cuts = 0;
    for (uint32_t i = 0; i < rigids->strained.count; i++) {
        Rigid *rigid = brz_handle_find(stage->context, &brz_rigid_kind, rigids->strained.items[i]);
        if (!rigid || !rigid->body || !rigid->extras || !rigid->extras->strain ||
            (is_local(rigid) && cuts == MOST_CUTS) || rigid->phase != BRZ_RIGID_WHOLE) {
            continue;
        }
        Weakest weakest = find_weakest(rigid);
        if (weakest.share > 1 && brz_can_break_now(rigid)) {
            brz_event subject = event_about(rigid, BRZ_EVENT_WARNING, BRZ_CAUSE_STRESS);
            cuts += is_local(rigid);
            brz_warn(stage, break_rigid(rigid, weakest), subject);
        }
    }
    rigids->strained.count = 0;
}
