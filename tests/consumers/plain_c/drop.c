/* Drops a crate through the flat API. The argument is the precision that Bullet should have. */
#include "../expect.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

#include <string.h>

int main(int argc, char **argv) {
    EXPECT(argc == 2 && strcmp(brz_bullet_precision(), argv[1]) == 0);
    brz_world *world = NULL;
    EXPECT(brz_bullet_world_create(NULL, &world, NULL) == BRZ_OK);

    brz_body body;
    brz_bullet_body_def ground = brz_bullet_body_def_default();
    ground.motion = BRZ_MOTION_STATIC;
    EXPECT(brz_bullet_shape_create_plane(world, (brz_vec3){0, 1, 0}, &ground.shape) == BRZ_OK);
    EXPECT(brz_bullet_body_create(world, &ground, &body) == BRZ_OK);

    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.amount = 12;
    brz_rigid crate;
    brz_rigid_def def = brz_rigid_def_default();
    def.pose.position.y = 6;
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.fracture = &fracture;
    EXPECT(brz_mesh_create_box(world, (brz_vec3){0.5f, 0.5f, 0.5f}, 0, &def.mesh) == BRZ_OK);
    EXPECT(brz_rigid_create(world, &def, &crate) == BRZ_OK);

    for (int step = 0; step < 90; step++) {
        EXPECT(brz_bullet_step(world, 1.0 / 60) == BRZ_OK);
    }
    brz_rigid_state state;
    EXPECT(brz_rigid_get_state(world, crate, &state) == BRZ_OK);
    EXPECT(state.phase == BRZ_RIGID_BROKEN && state.child_count == 12);
    brz_world_destroy(world);
    return 0;
}
