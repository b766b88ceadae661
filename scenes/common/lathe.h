/* Meshes turned as on a lathe. */
#ifndef BRZ_SCENES_LATHE_H
#define BRZ_SCENES_LATHE_H

#include "rubble.h"

#include <string.h>

/* A point of an outline, and the look of the band from there to the next. */
typedef struct Contour {
    float radius, height;
    uint32_t look;
} Contour;

/* Turns an outline about the Y axis. It starts and ends on the axis, and runs up the outside. */
static inline brz_mesh turn_outline(brz_scene *scene, const Contour *outline, uint32_t rows,
                                    uint32_t sides) {
    uint32_t count = rows * sides;
    brz_vec3 *positions = brz_scene_allocate(scene, count * sizeof *positions);
    uint32_t *indices = brz_scene_allocate(scene, 6 * sizeof *indices * count);
    uint32_t *materials = brz_scene_allocate(scene, 2 * sizeof *materials * count);
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Contour *row = &outline[i / sides];
        float angle = 6.2831853F * (float)(i % sides) / (float)sides;
        positions[i] =
            (brz_vec3){row->radius * sinf(angle), row->height, row->radius * cosf(angle)};
        uint32_t next = i - i % sides + (i + 1) % sides;
        const uint32_t corners[2][3] = {{i, next, next + sides}, {i, next + sides, i + sides}};
        /* Beside the axis, one of the two triangles has no area. */
        for (uint32_t half = 0; half < 2 && i + sides < count; half++) {
            if (row[half].radius > 0) {
                memcpy(&indices[3 * triangles], corners[half], sizeof corners[half]);
                materials[triangles++] = row->look;
            }
        }
    }
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = positions;
    def.vertex_count = count;
    def.indices = indices;
    def.index_count = 3 * triangles;
    def.materials = materials;
    brz_mesh mesh;
    BRZ_MUST(scene, brz_mesh_create(brz_scene_world(scene), &def, &mesh));
    return mesh;
}

/* Hollow, upright, centred on the origin and `height` m tall. */
static inline brz_mesh make_vase(brz_scene *scene, double height) {
    uint32_t blue = brz_scene_add_look(scene, 0x1f4f9e, 1, 0.25, 0);
    uint32_t white = brz_scene_add_look(scene, 0xf2ede2, 1, 0.25, 0);
    Contour outline[] = {{0, 0, blue},          {0.15F, 0, blue},       {0.15F, 0.03F, blue},
                         {0.13F, 0.06F, blue},  {0.19F, 0.16F, blue},   {0.25F, 0.28F, blue},
                         {0.29F, 0.40F, white}, {0.30F, 0.45F, blue},   {0.305F, 0.49F, white},
                         {0.30F, 0.57F, blue},  {0.285F, 0.61F, white}, {0.26F, 0.66F, blue},
                         {0.19F, 0.74F, blue},  {0.13F, 0.80F, blue},   {0.115F, 0.87F, blue},
                         {0.13F, 0.94F, white}, {0.17F, 0.98F, white},  {0.165F, 1, white},
                         {0.13F, 0.99F, white}, {0.095F, 0.94F, white}, {0.08F, 0.87F, white},
                         {0.10F, 0.78F, white}, {0.165F, 0.71F, white}, {0.23F, 0.64F, white},
                         {0.27F, 0.50F, white}, {0.255F, 0.40F, white}, {0.215F, 0.29F, white},
                         {0.16F, 0.18F, white}, {0.10F, 0.09F, white},  {0, 0.08F, white}};
    for (size_t i = 0; i < LENGTH(outline); i++) {
        outline[i].radius *= (float)height;
        outline[i].height = (outline[i].height - 0.5F) * (float)height;
    }
    return turn_outline(scene, outline, LENGTH(outline), 32);
}

/* The user's model if there is one, and otherwise the vase, with clay under its glaze. */
static inline brz_mesh model_or_vase(brz_scene *scene, const char *path, double size,
                                     brz_fracture_def *fracture) {
    if (*path) {
        return brz_scene_load_mesh(scene, path, size);
    }
    fracture->inner_material = BRZ_LOOK_BRICK;
    return make_vase(scene, size);
}

#endif
