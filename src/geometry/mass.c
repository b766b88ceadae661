#include "geometry/mass.h"

static Mat3 diagonal(Vec3 values) {
    Mat3 m = {{{values.x, 0, 0}, {0, values.y, 0}, {0, 0, values.z}}};
    return m;
}

static double trace_of(const Mat3 *m) {
    return m->rows[0].x + m->rows[1].y + m->rows[2].z;
}

/* trace * I - m. With the trace of m, this takes the second moments of a body to its inertia;
 * with half the trace, it takes them back. */
static Mat3 complement(const Mat3 *m, double trace) {
    Mat3 result;
    for (int i = 0; i < 3; i++) {
        result.rows[i] = v3_sub(v3_scale(v3_axis(i), trace), m->rows[i]);
    }
    return result;
}

/* m + factor * v v^T */
static Mat3 add_outer(Mat3 m, Vec3 v, double factor) {
    for (int i = 0; i < 3; i++) {
        m.rows[i] = v3_add_scaled(m.rows[i], v, v3_at(v, i) * factor);
    }
    return m;
}

/* a m a^T, for a symmetric m */
static Mat3 sandwich(const Mat3 *a, const Mat3 *m) {
    Mat3 result;
    for (int i = 0; i < 3; i++) {
        result.rows[i] = mat3_apply(a, mat3_apply(m, a->rows[i]));
    }
    return result;
}

MassProperties brz_mass_of_sum(const MassSum *sum, Vec3 origin) {
    MassProperties mass = {.mass = sum->volume / 6, .centre = origin};
    if (sum->volume == 0) {
        return mass;
    }
    Vec3 offset = v3_scale(sum->first, 0.25 / sum->volume);
    Vec3 s = v3_scale(sum->squares, 1.0 / 120);
    Vec3 m = v3_scale(sum->mixed, 1.0 / 120);
    Mat3 moments = {{{s.x, m.x, m.z}, {m.x, s.y, m.y}, {m.z, m.y, s.z}}};
    moments = add_outer(moments, offset, -mass.mass);
    mass.centre = v3_add(origin, offset);
    mass.inertia = complement(&moments, trace_of(&moments));
    return mass;
}

MassProperties brz_mass_of_triangles(const brz_vec3 *points, const uint32_t *triangles,
                                     uint32_t triangle_count) {
    MassSum sum = {0};
    Vec3 origin = triangle_count > 0 ? v3_widen(points[triangles[0]]) : v3(0, 0, 0);
    for (uint32_t i = 0; i < 3 * triangle_count; i += 3) {
        mass_sum_add(&sum, v3_sub(v3_widen(points[triangles[i]]), origin),
                     v3_sub(v3_widen(points[triangles[i + 1]]), origin),
                     v3_sub(v3_widen(points[triangles[i + 2]]), origin));
    }
    return brz_mass_of_sum(&sum, origin);
}

MassProperties brz_mass_of_box(Vec3 half_extents) {
    double volume = 8 * half_extents.x * half_extents.y * half_extents.z;
    Vec3 s = v3_scale(v3_mul(half_extents, half_extents), volume / 3);
    MassProperties mass = {volume, {0, 0, 0}, diagonal(v3(s.y + s.z, s.x + s.z, s.x + s.y))};
    return mass;
}

MassProperties brz_mass_of_sphere(double radius) {
    double volume = 4 * PI / 3 * radius * radius * radius;
    double moment = 0.4 * volume * radius * radius;
    MassProperties mass = {volume, {0, 0, 0}, diagonal(v3(moment, moment, moment))};
    return mass;
}

MassProperties brz_mass_add(const MassProperties *a, const MassProperties *b) {
    MassProperties sum = {.mass = a->mass + b->mass, .centre = a->centre};
    if (sum.mass == 0) {
        return sum;
    }
    sum.centre = v3_lerp(a->centre, b->centre, b->mass / sum.mass);
    Mat3 apart = add_outer(sum.inertia, v3_sub(b->centre, a->centre), a->mass * b->mass / sum.mass);
    sum.inertia = complement(&apart, trace_of(&apart));
    for (int i = 0; i < 3; i++) {
        Vec3 own = v3_add(a->inertia.rows[i], b->inertia.rows[i]);
        sum.inertia.rows[i] = v3_add(sum.inertia.rows[i], own);
    }
    return sum;
}

MassProperties brz_mass_times(const MassProperties *mass, double density) {
    MassProperties result = {.mass = mass->mass * density, .centre = mass->centre};
    for (int i = 0; i < 3; i++) {
        result.inertia.rows[i] = v3_scale(mass->inertia.rows[i], density);
    }
    return result;
}

MassProperties brz_mass_transform(const MassProperties *mass, Pose pose, Vec3 scale) {
    Mat3 linear = mat3_from_quat(pose.rotation);
    for (int i = 0; i < 3; i++) {
        linear.rows[i] = v3_mul(linear.rows[i], scale);
    }
    Mat3 moments = complement(&mass->inertia, trace_of(&mass->inertia) / 2);
    moments = sandwich(&linear, &moments);
    MassProperties moved = {mass->mass, pose_apply(pose, v3_mul(mass->centre, scale)),
                            complement(&moments, trace_of(&moments))};
    return brz_mass_times(&moved, fabs(scale.x * scale.y * scale.z));
}

/* The turn about `axis` that clears the entry between the other two axes. */
static Quat jacobi_turn(const Mat3 *m, int axis) {
    int p = (axis + 1) % 3;
    int q = (axis + 2) % 3;
    double ratio = (v3_at(m->rows[p], p) - v3_at(m->rows[q], q)) / (2 * v3_at(m->rows[p], q));
    double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    Vec3 half = v3_scale(v3_axis(axis), tangent / (1 + sqrt(1 + tangent * tangent)));
    Quat turn = {half.x, half.y, half.z, 1};
    return turn;
}

Pose brz_mass_principal_frame(const MassProperties *mass, Vec3 *moments) {
    Pose frame = pose_at(mass->centre);
    Mat3 local = mass->inertia;
    double negligible = 1e-10 * fabs(trace_of(&local));
    for (int step = 0; step < 32; step++) {
        Vec3 off = v3(fabs(local.rows[1].z), fabs(local.rows[0].z), fabs(local.rows[0].y));
        int axis = off.x >= off.y && off.x >= off.z ? 0 : off.y >= off.z ? 1 : 2;
        if (!(v3_at(off, axis) > negligible)) {
            break;
        }
        frame.rotation = quat_normalize(quat_mul(frame.rotation, jacobi_turn(&local, axis)));
        Mat3 to_local = mat3_from_quat(quat_inverse(frame.rotation));
        local = sandwich(&to_local, &mass->inertia);
    }
    *moments = v3(local.rows[0].x, local.rows[1].y, local.rows[2].z);
    return frame;
}

Vec3 brz_equivalent_box(double mass, Vec3 moments) {
    double sum = moments.x + moments.y + moments.z;
    Vec3 squares = v3_scale(v3_add_scaled(v3(sum, sum, sum), moments, -2), 6 / mass);
    double least = 1e-8 * sum / mass;
    return v3(sqrt(larger(squares.x, least)), sqrt(larger(squares.y, least)),
              sqrt(larger(squares.z, least)));
}
