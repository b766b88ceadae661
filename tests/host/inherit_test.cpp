// Pieces keep what the host has set on the body that they come of.
#include "game.h"

namespace {

const btScalar moon = btScalar(-1.62);

// For a side-on game on the moon.
btRigidBody *add_tuned_block(Game &game, btScalar mass, double y) {
    btRigidBody *body = game.add_box(mass, vec(0.5, 0.5, 0.5), vec(0, y, 0));
    body->setGravity(vec(0, moon, 0));
    body->setDamping(0, btScalar(0.9));
    body->setLinearFactor(vec(1, 1, 0));
    body->setAngularFactor(vec(0, 0, 1));
    body->setFriction(btScalar(0.2));
    return body;
}

void assert_tuned(const btRigidBody *body) {
    assert_non_null(body);
    assert_near(body->getGravity().y(), moon, 1e-5);
    assert_near(body->getAngularDamping(), 0.9, 1e-6);
    assert_true(body->getLinearFactor() == vec(1, 1, 0));
    assert_true(body->getAngularFactor() == vec(0, 0, 1));
}

void pieces_fall_and_turn_as_the_whole_would(void **) {
    const brz_demolition kinds[] = {BRZ_DEMOLITION_RUNTIME, BRZ_DEMOLITION_PRECACHE,
                                    BRZ_DEMOLITION_PREFRAGMENT};
    for (int i = 0; i < 3; i++) {
        Game game;
        game.rate = step_rates[i];
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = kinds[i];
        def.depth = 2;
        def.safe_time = 0;
        brz_rigid block = game.adopt(add_tuned_block(game, 100, 20), 8, def);
        assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
        brz_rigid piece;
        assert_ok(game.world, brz_rigid_get_child(game.world, block, 0, &piece));
        assert_ok(game.world, brz_rigid_demolish(game.world, piece, nullptr));
        game.run(1);
        for (brz_rigid parent : {block, piece}) {
            for (btRigidBody *body : game.pieces(parent)) {
                assert_tuned(body);
                assert_near(body->getFriction(), 0.2, 1e-6);
                assert_near(body->getLinearVelocity().y(), moon, 0.05);
            }
        }
    }
}

void the_pieces_of_a_hole_are_tuned_too(void **) {
    Game game;
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_LOCAL;
    btRigidBody *body = add_tuned_block(game, 100, 20);
    brz_rigid block = game.adopt(body, 8, def);
    assert_ok(game.world, brz_rigid_demolish_region(game.world, block, {0.5, 20.5, 0}, 0.4F));
    assert_tuned(body);
    assert_tuned(game.highest_piece(block));
    assert_near(game.highest_piece(block)->getFriction(), 0.2, 1e-6);
}

// From 4 m/s, at a friction of 0.2 times the floor's 0.5.
void a_piece_slides_as_far_as_its_inherited_friction_lets_it(void **) {
    for (int rate : step_rates) {
        Game game;
        game.rate = rate;
        btRigidBody *body = game.add_box(100, vec(1, 0.05, 1), vec(0, 0.05, 0));
        body->setFriction(btScalar(0.2));
        body->setLinearVelocity(vec(4, 0, 0));
        brz_rigid slab = game.adopt(body, 2);
        const brz_plane cut = {{0, 0, 0}, {0, 0, 1}};
        assert_ok(game.world, brz_rigid_slice(game.world, slab, &cut, 1));
        game.run(2);
        assert_near(game.pieces(slab)[0]->getLinearVelocity().x(), 4 - 0.1 * 10 * 2, 0.1);
    }
}

void the_def_comes_before_the_body(void **) {
    Game game;
    brz_rigid_def def = brz_rigid_def_default();
    def.use_gravity = 0;
    def.material = brz_material_preset(game.world, BRZ_PRESET_RUBBER);
    brz_material_def rubber = brz_material_def_default();
    assert_ok(game.world, brz_material_get_def(game.world, def.material, &rubber));
    brz_rigid block = game.adopt(add_tuned_block(game, 100, 20), 8, def);
    assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
    assert_true(game.pieces(block)[0]->getGravity().isZero());
    assert_near(game.pieces(block)[0]->getFriction(), rubber.friction, 1e-6);
}

void an_inactive_body_keeps_its_gravity_for_when_it_falls(void **) {
    Game game;
    brz_rigid_def def = brz_rigid_def_default();
    def.simulation = BRZ_SIMULATION_INACTIVE;
    btRigidBody *body = add_tuned_block(game, 100, 20);
    brz_rigid block = game.adopt(body, 8, def);
    assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
    assert_tuned(game.pieces(block)[0]);
    assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
    assert_true(body->getGravity().isZero());
    assert_ok(game.world, brz_rigid_activate(game.world, block));
    assert_tuned(body);
}

void pieces_take_the_filter_that_the_body_has_when_it_breaks(void **) {
    Game game;
    brz_rigid_def def = brz_rigid_def_default();
    def.demolition = BRZ_DEMOLITION_PREFRAGMENT;
    btRigidBody *body = game.add_box(100, vec(0.5, 0.5, 0.5), vec(0, 20, 0));
    brz_rigid block = game.adopt(body, 4, def);
    game.dynamics.removeRigidBody(body);
    game.dynamics.addRigidBody(body, 64, 3);
    assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
    assert_int_equal(game.pieces(block)[0]->getBroadphaseHandle()->m_collisionFilterGroup, 64);
    assert_int_equal(game.pieces(block)[0]->getBroadphaseHandle()->m_collisionFilterMask, 3);
}

void a_cluster_of_the_hosts_bodies_is_tuned_as_they_are(void **) {
    Game game;
    brz_structure_def def = brz_structure_def_default();
    def.kind = BRZ_STRUCTURE_CLUSTER;
    brz_structure cluster;
    assert_ok(game.world, brz_structure_create(game.world, &def, &cluster));
    for (int y = 20; y < 22; y++) {
        brz_rigid block = game.adopt(add_tuned_block(game, 100, y), 4);
        assert_ok(game.world, brz_structure_add(game.world, cluster, block, nullptr));
    }
    game.run(0.1);
    brz_shard_state shard;
    assert_ok(game.world, brz_structure_get_shard(game.world, cluster, 0, &shard));
    assert_int_equal(shard.phase, BRZ_SHARD_CLUSTERED);
    assert_tuned(brz::native(game.world, shard.body));
}

void a_snapshot_keeps_what_pieces_have_inherited(void **) {
    Game game;
    brz_rigid block = game.adopt(add_tuned_block(game, 100, 20), 8);
    assert_ok(game.world, brz_rigid_demolish(game.world, block, nullptr));
    const void *bytes = nullptr;
    size_t size = 0;
    assert_ok(game.world, brz_world_save(game.world, &bytes, &size));
    std::string saved(static_cast<const char *>(bytes), size);
    assert_ok(game.world, brz_rigid_reset(game.world, block, 0));
    assert_ok(game.world, brz_world_load(game.world, saved.data(), saved.size()));
    assert_tuned(game.highest_piece(block));
    assert_near(game.highest_piece(block)->getFriction(), 0.2, 1e-6);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(pieces_fall_and_turn_as_the_whole_would),
        cmocka_unit_test(the_pieces_of_a_hole_are_tuned_too),
        cmocka_unit_test(a_piece_slides_as_far_as_its_inherited_friction_lets_it),
        cmocka_unit_test(the_def_comes_before_the_body),
        cmocka_unit_test(an_inactive_body_keeps_its_gravity_for_when_it_falls),
        cmocka_unit_test(pieces_take_the_filter_that_the_body_has_when_it_breaks),
        cmocka_unit_test(a_cluster_of_the_hosts_bodies_is_tuned_as_they_are),
        cmocka_unit_test(a_snapshot_keeps_what_pieces_have_inherited)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
