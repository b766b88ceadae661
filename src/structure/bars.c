/* The bars that show where reinforced material has broken. They are only drawn. */
#include "base/random.h"
#include "structure/loading.h"

static const brz_vec3 BAR_COLOR = {0.24F, 0.13F, 0.09F};

/* A face shows no more, however large it is. */
enum { MOST_BARS = 64 };

/* 0 unless both shards are whole and reinforced. */
static double spacing_at(const Structure *structure, const Bond *bond) {
    double spacing = 0;
    for (int end = 0; end < 2; end++) {
        const Rigid *rigid = structure->shards.items[end ? bond->second : bond->first].rigid;
        if (!rigid || rigid->settings->material->def.bar_spacing == 0) {
            return 0;
        }
        spacing = larger(spacing, rigid->settings->material->def.bar_spacing);
    }
    return spacing;
}

/* Bars run along the structure's axes. */
static Vec3 nearest_axis(Vec3 normal) {
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    axis = fabs(normal.z) > fabs(v3_at(normal, axis)) ? 2 : axis;
    return v3_scale(v3_axis(axis), v3_at(normal, axis) > 0 ? 1 : -1);
}

static bool is_shown(const Structure *structure, uint32_t shard) {
    return structure->shards.items[shard].rigid->phase == BRZ_RIGID_WHOLE;
}

static void draw_bars_of(const Structure *structure, uint32_t index, brz_line_fn *line,
                         void *user) {
    const Bond *bond = &structure->graph.bonds[index];
    double spacing = spacing_at(structure, bond);
    if (spacing == 0) {
        return;
    }
    Random random = random_from(mix_seeds(structure->def.seed, index));
    double count = smaller(bond->area / (spacing * spacing) + random_unit(&random), MOST_BARS);
    Vec3 side = v3_widen(bond->side);
    Vec3 across = v3_scale(v3_cross(v3_widen(bond->normal), side), bond->area / v3_dot(side, side));
    Vec3 way = nearest_axis(v3_widen(bond->normal));
    const uint32_t shards[] = {bond->first, bond->second};
    const Pose frames[] = {brz_frame_at_shard(structure, shards[0]),
                           brz_frame_at_shard(structure, shards[1])};
    Vec3 centre = v3_widen(bond->centre);
    bool is_tied = count >= 1 && brz_is_tied(structure, index);
    if (!is_tied &&
        v3_distance(pose_apply(frames[0], centre), pose_apply(frames[1], centre)) < spacing) {
        return; /* its faces still hide them */
    }
    for (int bar = 0; bar < (int)count; bar++) {
        Vec3 root = v3_add_scaled(centre, side, random_between(&random, -0.3, 0.3));
        root = v3_add_scaled(root, across, random_between(&random, -0.3, 0.3));
        double length = spacing * random_between(&random, 0.5, 1.5);
        Vec3 bend = v3_scale(v3_normalize(side), length * random_between(&random, -0.4, 0.4));
        if (is_tied) {
            line(user, pose_apply(frames[0], root), pose_apply(frames[1], root), BAR_COLOR);
        }
        for (int end = 0; end < 2 && !is_tied; end++) {
            Vec3 knee = v3_add_scaled(root, way, (end ? -length : length) / 2);
            Vec3 tip = v3_add(v3_add(knee, v3_sub(knee, root)), bend);
            if (is_shown(structure, shards[end])) {
                line(user, pose_apply(frames[end], root), pose_apply(frames[end], knee), BAR_COLOR);
                line(user, pose_apply(frames[end], knee), pose_apply(frames[end], tip), BAR_COLOR);
            }
        }
    }
}

void brz_draw_bars(const Structure *structure, brz_line_fn *line, void *user) {
    const Graph *graph = &structure->graph;
    for (uint32_t i = 0; i < graph->broken_count; i++) {
        draw_bars_of(structure, graph->broken[i], line, user);
    }
}
