/* Fractures a ball with no physics, writes it to a file and reads it back. */
#include "../expect.h"

#include <brisance/brisance.h>
#include <brisance/io.h>

int main(void) {
    brz_world *world = NULL;
    brz_mesh ball;
    brz_pieces pieces;
    brz_model model = {0};
    brz_fracture_def def = brz_fracture_def_default();
    def.amount = 9;
    EXPECT(brz_world_create(NULL, &world, NULL) == BRZ_OK);
    EXPECT(brz_mesh_create_sphere(world, 1, 0, &ball) == BRZ_OK);
    EXPECT(brz_mesh_fracture(world, ball, &def, &pieces) == BRZ_OK);
    EXPECT(brz_model_create_from_pieces(world, pieces, model, &model) == BRZ_OK);
    EXPECT(brz_model_export(world, model, "ball.glb") == BRZ_OK);

    brz_model_state state;
    EXPECT(brz_model_import(world, "ball.glb", NULL, &model) == BRZ_OK);
    EXPECT(brz_model_get_state(world, model, &state) == BRZ_OK);
    EXPECT(state.node_count >= 9);
    brz_world_destroy(world);
    return 0;
}
