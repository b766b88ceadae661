/* A wall with a texture of bricks, in the courses along which brick breaks. */
#ifndef BRZ_SCENES_BRICKWORK_H
#define BRZ_SCENES_BRICKWORK_H

#include "rubble.h"

#include <stdio.h>

#define BRICK_LENGTH 0.225F /* m, with the mortar */
#define BRICK_HEIGHT 0.075F

/* The texture has so many bricks each way, of so many pixels. */
enum { TILE_BRICKS = 8, BRICK_COLUMNS = 48, BRICK_ROWS = 16, BOX_VERTICES = 24 };

static inline void paint_brickwork(unsigned char *pixel, int x, int y) {
    int course = y / BRICK_ROWS, along = x + course % 2 * BRICK_COLUMNS / 2;
    int is_mortar = (y + 1) % BRICK_ROWS < 2 || (along + 1) % BRICK_COLUMNS < 2;
    int brick = along / BRICK_COLUMNS % TILE_BRICKS + TILE_BRICKS * course;
    int shade = brick * brick * 37 % 41 + (x * x * 7 + y * y * 13 + x * y) % 11;
    pixel[0] = (unsigned char)(is_mortar ? 186 : 138 + shade);
    pixel[1] = (unsigned char)(is_mortar ? 178 : 70 + shade * 2 / 3);
    pixel[2] = (unsigned char)(is_mortar ? 164 : 54 + shade / 2);
}

/* The image is a binary PPM. */
static inline uint32_t add_brickwork(brz_scene *scene) {
    enum { WIDTH = TILE_BRICKS * BRICK_COLUMNS, HEIGHT = TILE_BRICKS * BRICK_ROWS, HEADER = 32 };
    unsigned char *image = brz_scene_allocate(scene, HEADER + 3 * WIDTH * HEIGHT);
    unsigned char *pixel = image + snprintf((char *)image, HEADER, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++, pixel += 3) {
        paint_brickwork(pixel, i % WIDTH, i / WIDTH);
    }
    brz_model_look_def look = brz_model_look_def_default();
    look.name = "brickwork";
    look.texture = image;
    look.texture_size = (uint64_t)(pixel - image);
    return brz_scene_add_textured_look(scene, &look);
}

/* A box about the origin. */
static inline brz_mesh make_brick_wall(brz_scene *scene, brz_vec3 size) {
    brz_world *world = brz_scene_world(scene);
    brz_mesh box;
    brz_mesh_view view;
    BRZ_MUST(scene,
             brz_mesh_create_box(world, (brz_vec3){size.x / 2, size.y / 2, size.z / 2}, 0, &box));
    BRZ_MUST(scene, brz_mesh_get_view(world, box, &view));
    float uvs[BOX_VERTICES][2];
    for (int i = 0; i < BOX_VERTICES; i++) {
        brz_vec3 at = view.positions[i], normal = view.normals[i];
        uvs[i][0] = (normal.x != 0 ? at.z : at.x) / (TILE_BRICKS * BRICK_LENGTH);
        uvs[i][1] = (normal.y != 0 ? at.z : at.y) / (TILE_BRICKS * BRICK_HEIGHT);
    }
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = view.positions;
    mesh.normals = view.normals;
    mesh.material = add_brickwork(scene);
    mesh.uvs = uvs;
    mesh.vertex_count = BOX_VERTICES;
    mesh.indices = view.indices;
    mesh.index_count = view.index_count;
    brz_mesh wall;
    BRZ_MUST(scene, brz_mesh_create(world, &mesh, &wall));
    return wall;
}

/* As brz_scene_add_box(), but brick shows its bricks. */
static inline brz_rigid add_block(brz_scene *scene, brz_dvec3 centre, brz_vec3 size, brz_look look,
                                  brz_rigid_def def) {
    if (look != BRZ_LOOK_BRICK) {
        return brz_scene_add_box(scene, centre, size, look, &def);
    }
    brz_rigid block;
    def.mesh = make_brick_wall(scene, size);
    def.pose.position = centre;
    BRZ_MUST(scene, brz_rigid_create(brz_scene_world(scene), &def, &block));
    return block;
}

#endif
