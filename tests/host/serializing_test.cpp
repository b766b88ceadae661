// A world with pieces, written by Bullet's serializer and read by its importer.
#include <BulletWorldImporter/btBulletWorldImporter.h>

#include "game.h"

namespace {

btScalar height_of_surface(const btCollisionWorld &world, double x, double z) {
    btCollisionWorld::ClosestRayResultCallback ray(vec(x, 10, z), vec(x, -10, z));
    world.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
    return ray.hasHit() ? ray.m_hitPointWorld.y() : -10;
}

void pieces_and_structures_come_back_with_their_shapes(void **) {
    Game game;
    game.drop_block(0, 20);
    brz_rigid_def shards = brz_rigid_def_default();
    shards.pose.position = {4, 0.5, 0};
    assert_ok(game.world, brz_mesh_create_box(game.world, {1, 0.5F, 1}, 0, &shards.mesh));
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    def.shards = &shards;
    brz_structure cluster;
    assert_ok(game.world, brz_structure_create(game.world, &def, &cluster));
    game.run(5);
    btDefaultSerializer serializer;
    game.dynamics.serialize(&serializer);
    std::vector<char> bytes(serializer.getBufferPointer(),
                            serializer.getBufferPointer() + serializer.getCurrentBufferSize());

    Game copy;
    copy.delete_all();
    btBulletWorldImporter importer(&copy.dynamics);
    assert_true(importer.loadFileFromMemory(bytes.data(), int(bytes.size())));
    assert_int_equal(copy.dynamics.getNumCollisionObjects(), 22);
    int raised = 0;
    for (int i = 0; i < 70 * 40; i++) {
        double x = -2 + 0.101 * (i % 70);
        double z = -2 + 0.103 * (i - i % 70) / 70;
        btScalar height = height_of_surface(game.dynamics, x, z);
        raised += height > 0.05;
        assert_near(height_of_surface(copy.dynamics, x, z), height, 0.01);
    }
    assert_true(raised > 500);
    importer.deleteAllData();
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(pieces_and_structures_come_back_with_their_shapes)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
