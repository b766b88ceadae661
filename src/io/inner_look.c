#include "io/inner_look.h"

#include "geometry/solid.h"
#include "io/images.h"

#include <stdio.h>
#include <stdlib.h>

/* Spread evenly by area, these give a mean within about one step of 255. */
enum { SAMPLES = 20000 };
#define BROKEN_ROUGHNESS 0.9F
/* Of the volume. Parts that are only sunk a little into each other share less. */
#define MUCH_OVERLAP 0.05

typedef struct Mean {
    const ModelLook *look;
    Pixels color, metal;
    double area;    /* so far */
    double spacing; /* area between samples; 0 while the area is only measured */
    uint32_t count;
    Vec3 color_sum;
    double metal_sum, alpha_sum;
} Mean;

static const uint8_t *sample(const Mean *mean, brz_map_kind kind, Pixels pixels, const Mesh *mesh,
                             const uint32_t *corners, Vec3 weights) {
    static const uint8_t white[] = {255, 255, 255, 255};
    const LookMap *map = &mean->look->maps[kind];
    const float *uvs = map->uv_set == 1 ? mesh->second_uvs : mesh->uvs;
    double uv[2] = {0, 0};
    for (size_t i = 0; uvs && i < 6; i++) {
        uv[i % 2] += v3_at(weights, (int)i / 2) * uvs[2 * (size_t)corners[i / 2] + i % 2];
    }
    return pixels.data ? brz_sample_map(map, pixels, (float)uv[0], (float)uv[1]) : white;
}

/* The steps are those of the R2 sequence, which fills a square evenly. */
static void add_sample(Mean *mean, const Mesh *mesh, const uint32_t *corners) {
    double a = fmod(0.5 + 0.7548776662 * mean->count, 1);
    double b = fmod(0.5 + 0.5698402910 * mean->count, 1);
    Vec3 weights = a + b <= 1 ? v3(1 - a - b, a, b) : v3(a + b - 1, 1 - a, 1 - b);
    const uint8_t *texel = sample(mean, BRZ_MAP_COLOR, mean->color, mesh, corners, weights);
    Vec3 tint = mesh->colors ? v3(0, 0, 0) : v3(1, 1, 1);
    for (int k = 0; mesh->colors && k < 3; k++) {
        const uint8_t *c = mesh->colors + 4 * (size_t)corners[k];
        tint = v3_add_scaled(tint, v3(c[0], c[1], c[2]), v3_at(weights, k) / 255);
    }
    Vec3 color =
        v3(linear_from_srgb((float)texel[0] / 255), linear_from_srgb((float)texel[1] / 255),
           linear_from_srgb((float)texel[2] / 255));
    /* A hole has no colour, and must not leave a sum of 0 either. */
    double alpha = mean->look->alpha_mode == BRZ_ALPHA_OPAQUE ? 1 : larger(texel[3] / 255.0, 1e-6);
    mean->color_sum = v3_add_scaled(mean->color_sum, v3_mul(color, tint), alpha);
    mean->metal_sum +=
        alpha * sample(mean, BRZ_MAP_METAL_ROUGHNESS, mean->metal, mesh, corners, weights)[2] / 255;
    mean->alpha_sum += alpha;
    mean->count++;
}

static void walk_range(Mean *mean, const ModelNode *node, brz_mesh_range range) {
    const Mesh *mesh = node->mesh;
    for (uint32_t i = 0; i < range.index_count; i += 3) {
        const uint32_t *corners = mesh->indices + range.first_index + i;
        Vec3 sides[2];
        for (int k = 0; k < 2; k++) {
            sides[k] =
                affine_direction(&node->transform, v3_sub(v3_widen(mesh->positions[corners[k + 1]]),
                                                          v3_widen(mesh->positions[corners[0]])));
        }
        mean->area += v3_length(v3_cross(sides[0], sides[1]));
        while (mean->spacing > 0 && mean->count < SAMPLES &&
               (mean->count + 0.5) * mean->spacing < mean->area) {
            add_sample(mean, mesh, corners);
        }
    }
}

static void walk_surfaces(Mean *mean, const Model *model, uint32_t material) {
    mean->area = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        for (uint32_t r = 0;
             node->mesh && node->use == BRZ_NODE_DRAWN && r < node->mesh->range_count; r++) {
            if (node->mesh->ranges[r].material == material && !node->mesh->ranges[r].is_cut) {
                walk_range(mean, node, node->mesh->ranges[r]);
            }
        }
    }
}

static brz_status make_inner_look(Context *context, const Model *model, uint32_t index,
                                  ModelLook *inner, double *area) {
    const ModelLook *look = &model->looks.items[index];
    Mean mean = {.look = look};
    walk_surfaces(&mean, model, model->first_material + index);
    *area = mean.area;
    if (mean.area == 0) {
        return brz_clone_look(context, look, inner); /* it is the inside of earlier pieces */
    }
    mean.spacing = mean.area / SAMPLES;
    mean.color = brz_decode_image(look->maps[BRZ_MAP_COLOR].image);
    mean.metal =
        brz_decode_image(look->metallic > 0 ? look->maps[BRZ_MAP_METAL_ROUGHNESS].image : NULL);
    walk_surfaces(&mean, model, model->first_material + index);
    free(mean.color.data);
    free(mean.metal.data);

    char name[300];
    (void)snprintf(name, sizeof name, "%.256s%s", look->name,
                   *look->name ? INNER_LOOK_ENDING : "inside");
    ModelLook made = brz_plain_look();
    double share = mean.count > 0 ? 1 / mean.alpha_sum : 0;
    made.name = name;
    made.color = v3_narrow(
        v3_min(v3_mul(v3_widen(look->color), v3_scale(mean.color_sum, share)), v3(1, 1, 1)));
    made.metallic = (float)smaller(look->metallic * mean.metal_sum * share, 1);
    made.transmission = look->transmission;
    made.opacity = look->opacity;
    made.alpha_mode = made.opacity < 1 ? BRZ_ALPHA_BLEND : BRZ_ALPHA_OPAQUE;
    /* Glass breaks smooth. */
    made.roughness = made.opacity < 1 || made.transmission > 0 ? look->roughness : BROKEN_ROUGHNESS;
    return brz_clone_look(context, &made, inner);
}

static bool is_opaque(const ModelLook *look) {
    return look->opacity >= 1 && look->transmission == 0;
}

/* A model that makes no solid has no cut faces either. */
static brz_status find_overlap(Context *context, const Model *model, bool *overlaps) {
    Mesh *whole = NULL;
    Solid *solid = NULL;
    brz_status status = brz_merge_subtree(context, model, BRZ_NODE_NONE, pose_identity(), &whole);
    status = status == BRZ_OK ? brz_make_solid(context, whole, &solid) : status;
    *overlaps =
        status == BRZ_OK && solid->report.shared_volume > MUCH_OVERLAP * solid->report.volume;
    brz_release_mesh(context, whole);
    return status == BRZ_ERROR_MEMORY ? status : BRZ_OK;
}

typedef struct Job {
    const Model *model;
    ModelLook *inners;
} Job;

static brz_status make_all(Arena *arena, void *data) {
    const Job *job = data;
    uint32_t count = job->model->looks.count;
    double *areas = SCRATCH(arena, double, count + 1); /* 0 for those that keep their own */
    uint32_t opaque = 0;
    double area = 0;
    double metal = 0;
    Vec3 color = v3(0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        TRY(make_inner_look(arena->context, job->model, i, &job->inners[i], &areas[i]));
        areas[i] = is_opaque(&job->inners[i]) ? areas[i] : 0;
        opaque += areas[i] > 0;
        area += areas[i];
        metal += areas[i] * job->inners[i].metallic;
        color = v3_add_scaled(color, v3_widen(job->inners[i].color), areas[i]);
    }
    bool overlaps = false;
    TRY(opaque > 1 ? find_overlap(arena->context, job->model, &overlaps) : BRZ_OK);
    for (uint32_t i = 0; overlaps && i < count; i++) {
        if (areas[i] > 0) {
            job->inners[i].color = v3_narrow(v3_scale(color, 1 / area));
            job->inners[i].metallic = (float)(metal / area);
        }
    }
    return BRZ_OK;
}

brz_status brz_make_inner_looks(Context *context, const Model *model, ModelLook *inners) {
    Job job = {model, inners};
    return brz_arena_run(&context->scratch, make_all, &job);
}
