/* A vase, turned in code, for scenes that want something hollow to break. */
#ifndef BRZ_SCENES_POTTERY_H
#define BRZ_SCENES_POTTERY_H

#include <brisance/brisance.h>
#include <brisance/scene.h>

#include <math.h>

/* Upright, centred on the origin and `height` m tall. */
static inline brz_mesh make_vase(brz_scene *scene, double height) {
    /* Radius and height, up the outside and down the inside; and the glaze from there on. */
    static const float outline[][3] = {
        {0, 0, 0},          {0.15F, 0, 0},      {0.15F, 0.03F, 0},  {0.13F, 0.06F, 0},
        {0.19F, 0.16F, 0},  {0.25F, 0.28F, 0},  {0.29F, 0.40F, 1},  {0.30F, 0.45F, 0},
        {0.305F, 0.49F, 1}, {0.30F, 0.57F, 0},  {0.285F, 0.61F, 1}, {0.26F, 0.66F, 0},
        {0.19F, 0.74F, 0},  {0.13F, 0.80F, 0},  {0.115F, 0.87F, 0}, {0.13F, 0.94F, 1},
        {0.17F, 0.98F, 1},  {0.165F, 1, 1},     {0.13F, 0.99F, 1},  {0.095F, 0.94F, 1},
        {0.08F, 0.87F, 1},  {0.10F, 0.78F, 1},  {0.165F, 0.71F, 1}, {0.23F, 0.64F, 1},
        {0.27F, 0.50F, 1},  {0.255F, 0.40F, 1}, {0.215F, 0.29F, 1}, {0.16F, 0.18F, 1},
        {0.10F, 0.09F, 1},  {0, 0.08F, 1}};
    enum { ROWS = sizeof outline / sizeof *outline, SIDES = 32 };
    const uint32_t glazes[] = {brz_scene_add_look(scene, 0x1f4f9e, 1, 0.25, 0),
                               brz_scene_add_look(scene, 0xf2ede2, 1, 0.25, 0)};
    brz_vec3 positions[ROWS * SIDES];
    uint32_t indices[ROWS * SIDES * 6];
    uint32_t materials[ROWS * SIDES * 2];
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < ROWS * SIDES; i++) {
        const float *row = outline[i / SIDES];
        double angle = 6.283185307179586 * (i % SIDES) / SIDES;
        positions[i] =
            (brz_vec3){(float)(height * row[0] * sin(angle)), (float)(height * (row[1] - 0.5)),
                       (float)(height * row[0] * cos(angle))};
        uint32_t next = i - i % SIDES + (i + 1) % SIDES;
        const uint32_t corners[2][3] = {{i, next, next + SIDES}, {i, next + SIDES, i + SIDES}};
        /* Beside the axis, one of the two triangles has no area. */
        for (uint32_t half = 0; half < 2 && i / SIDES + 1 < ROWS; half++) {
            if (outline[i / SIDES + half][0] > 0) {
                for (uint32_t corner = 0; corner < 3; corner++) {
                    indices[3 * triangles + corner] = corners[half][corner];
                }
                materials[triangles++] = glazes[row[2] > 0];
            }
        }
    }
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = positions;
    def.vertex_count = ROWS * SIDES;
    def.indices = indices;
    def.index_count = 3 * triangles;
    def.materials = materials;
    brz_mesh mesh;
    BRZ_MUST(scene, brz_mesh_create(brz_scene_world(scene), &def, &mesh));
    return mesh;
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
