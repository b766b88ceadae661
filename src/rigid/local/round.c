/* The bite of a gun's round: a tunnel if it has the energy, and otherwise a crater. */
#include "rigid/local/aim.h"

#define LEAST_RADIUS 0.004
/* A crater is at least this many of its radii deep; with less energy it is narrower instead. */
#define LEAST_DEPTH 0.4

/* A round that meets the lip of a hole has more material beside its line than on it. */
static Stretch widen_run(const Aim *aim, const Carving *carving, Stretch run, double radius,
                         double range) {
    Vec3 across = v3_normalize(v3_perpendicular(aim->direction)),
         up = v3_cross(aim->direction, across);
    const Vec3 ways[] = {across, up, v3_scale(across, -1), v3_scale(up, -1)};
    Stretch wide = run, own;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Vec3 from = v3_add_scaled(aim->point, ways[i], 0.7 * radius);
        if (brz_find_stretch(aim->arena, carving, from, aim->direction, run.enter, &own) &&
            own.enter < run.leave && BREAKTHROUGH * (own.leave - own.enter) < range) {
            wide.enter = smaller(wide.enter, own.enter);
            wide.leave = larger(wide.leave, own.leave);
        }
    }
    return wide;
}

/* `run` is the material that it meets, measured along its line. */
static brz_status pierce(Aim *aim, const Carving *carving, Stretch run, Piercing *piercing) {
    Vec3 inside =
        v3_add_scaled(aim->point, aim->direction, run.enter + 1e-3 * (run.leave - run.enter));
    Resistance resistance =
        brz_resistance_of(aim->rigid, brz_material_in(aim->rigid, carving, inside));
    double radius = larger(aim->radius, LEAST_RADIUS), spread = larger(radius, SPREAD_RADIUS);
    double per_metre = PI * spread * (spread * resistance.volume + 2 * resistance.area);
    double range = JOULES_PER_DAMAGE * aim->hit->damage / per_metre,
           thickness = run.leave - run.enter;
    double slant = fabs(v3_dot(run.normal, aim->direction));
    Vec3 entry = v3_add_scaled(aim->point, aim->direction, run.enter);
    bool goes_through = range > BREAKTHROUGH * thickness;
    Bite bite;
    if (goes_through) {
        Stretch wide = widen_run(aim, carving, run, radius, range);
        entry = v3_add_scaled(aim->point, aim->direction, wide.enter);
        bite = brz_round_bite(aim->rigid, carving, entry, aim->direction, radius);
        brz_make_tunnel(&bite, wide.leave - wide.enter, slant);
    } else {
        double depth = range * larger(slant, 0.3);
        radius = smaller(radius, brz_cube_root(radius * radius * depth / LEAST_DEPTH));
        /* The floor of a crater is rough, and must not turn the next round aside. */
        Vec3 axis = slant > 0.6 ? aim->direction : v3_scale(run.normal, -1);
        bite = brz_round_bite(aim->rigid, carving, entry, axis, radius);
        brz_make_crater(&bite, larger(slant > 0.6 ? range : depth, LEAST_DEPTH * radius));
    }
    double spent = smaller(thickness / range, 1);
    if (piercing) {
        Vec3 exit = v3_add_scaled(aim->point, aim->direction, run.leave);
        *piercing = (Piercing){true, 1 - spent, pose_apply(brz_pose_of_rigid(aim->rigid), exit)};
    }
    return brz_take_aimed_bite(aim, bite, piercing ? spent * aim->hit->impulse : 0);
}

brz_status brz_shoot_round(Aim *aim, const Carving *carving) {
    Rigid *rigid = aim->rigid;
    Piercing *piercing = aim->hit->piercing;
    Stretch run;
    bool is_met =
        brz_find_stretch(aim->arena, carving, aim->point, aim->direction, -COLLIDER_ERROR, &run);
    bool has_true_collider = piercing && is_carved(rigid);
    if (is_met && run.enter <= COLLIDER_ERROR + (has_true_collider ? 2 * aim->radius : 0)) {
        run.enter = larger(run.enter, -COLLIDER_ERROR);
        return run.leave > run.enter ? pierce(aim, carving, run, piercing) : BRZ_OK;
    }
    if (piercing && rigid->body && !is_carved(rigid)) {
        /* It met a collider that was only roughly the mesh. A true one takes its place. */
        *piercing = (Piercing){
            true, 1, v3_add_scaled(aim->hit->point, aim->hit->direction, -COLLIDER_ERROR)};
        Bite nothing = brz_round_bite(rigid, carving, aim->point, aim->direction, 0);
        brz_make_tunnel(&nothing, 0, 1);
        return brz_take_aimed_bite(aim, nothing, 0);
    }
    /* What lies further along the line has its turn if the round gets there. */
    Vec3 nearest;
    uint32_t slot = is_met && run.enter < 2 * aim->radius
                        ? NO_INDEX
                        : brz_find_nearest_chunk(carving, aim->point, aim->radius, &nearest);
    if (slot == NO_INDEX) {
        return BRZ_OK;
    }
    Vec3 inside = v3_lerp(nearest, carving->chunks.items[slot]->mass.centre, 1e-3);
    double ahead = v3_dot(v3_sub(inside, aim->point), aim->direction);
    if (!brz_find_stretch(aim->arena, carving, inside, aim->direction, 0, &run) ||
        run.enter < -aim->radius) {
        return BRZ_OK; /* it flies along this one, as along a floor */
    }
    run.enter += ahead;
    run.leave += ahead;
    return pierce(aim, carving, run, run.leave > 0 ? piercing : NULL);
}
