import math

import brisance
from stage import GRAVITY, Stage, kinds


class Impacts(Stage):
    def test_a_ball_breaks_a_wall_and_flies_on(self):
        wall = self.fx.adopt(self.wall(), amount=12)
        ball = self.ball((-0.5, 0.2, 1.2), (20, 0, 0), mass=500)
        event = self.run_until("demolition")
        self.assertEqual((event.rigid, event.cause, event.name), (wall, "collision", "concrete"))
        self.assertEqual((event.other, event.other_link), (ball, -1))
        self.assertAlmostEqual(event.speed, 20, places=2)
        self.assertAlmostEqual(event.strength, 500 * 20**2 / 2, delta=50)
        self.assert_near(event.point, (-0.05, 0.2, 1.2), 0.01)
        self.assert_near(event.normal, (1, 0, 0), 0.01)
        self.assertEqual(set(event.pieces), set(wall.pieces))
        self.assertEqual((wall.phase, wall.body), ("broken", None))
        bodies = [piece.body for piece in wall.pieces]
        self.assertAlmostEqual(sum(map(self.mass, bodies)), 2400 * 0.4, delta=0.1)
        momentum = sum(self.mass(body) * self.velocity(body)[0] for body in [ball, *bodies])
        self.assertAlmostEqual(momentum, 500 * 20, delta=10)
        self.fx.step(24)
        self.assertGreater(self.position(ball)[0], 1)

    def test_a_ball_under_the_break_speed_bounces_off(self):
        wall = self.fx.adopt(self.wall())
        ball = self.ball((-0.3, 0, 1), (6.8, 0, 0))
        self.assertEqual(self.fx.step(30), [])
        self.assertEqual(wall.phase, "whole")
        self.assertLess(self.position(ball)[0], -0.18)

    def test_a_ball_in_maximal_coordinates_breaks_a_box_in_them(self):
        box = self.fx.adopt(self.box((0, 0, 0.25), mass=50, useMaximalCoordinates=True))
        self.ball((-1, 0, 0.3), (15, 0, 0), useMaximalCoordinates=True)
        self.run_until("demolition")
        self.assertAlmostEqual(sum(self.mass(piece.body) for piece in box.pieces), 50, places=3)

    def test_a_dropped_box_breaks_at_the_speed_of_its_fall_and_settles(self):
        box = self.fx.adopt(self.box((0, 0, 1.25), mass=20), material="glass", amount=8)
        event = self.run_until("demolition")
        self.assertAlmostEqual(event.speed, math.sqrt(2 * GRAVITY), delta=0.05)
        self.assertEqual((event.other, event.name), (self.floor, "glass"))
        self.fx.step(400)
        for piece in box.pieces:
            self.assertTrue(0 < piece.centre[2] < 0.5, piece.centre)
            self.assert_near(self.position(piece.body), piece.centre, 1e-5)
            self.assertLess(math.hypot(*self.velocity(piece.body)), 0.3)

    def test_a_robot_s_link_breaks_a_pane_and_swings_on(self):
        arm = self.sim.loadURDF("kuka_iiwa/model.urdf", useFixedBase=True)
        self.sim.resetJointState(arm, 1, math.pi / 2)
        self.sim.setJointMotorControl2(arm, 0, self.sim.VELOCITY_CONTROL, targetVelocity=5)
        self.fx.adopt(self.box((0.7, 0.4, 0.36), (0.2, 0.005, 0.2)), material="glass")
        event = self.run_until("demolition", 60)
        self.assertEqual(event.other, arm)
        self.assertGreater(event.other_link, 3)
        self.assertTrue(3 < event.speed < 5, event.speed)
        self.fx.step(2)
        self.assertGreater(self.sim.getJointState(arm, 0)[1], 4.5)

    def test_the_user_s_filter_keeps_a_ball_from_breaking_it(self):
        body = self.wall()
        self.fx.adopt(body)
        ball = self.ball((-0.5, 0, 1), (20, 0, 0))
        self.sim.setCollisionFilterPair(body, ball, -1, -1, 0)
        self.assertEqual(self.fx.step(20), [])
        self.assertGreater(self.position(ball)[0], 1)

    def test_pieces_break_again_to_the_depth(self):
        box = self.fx.adopt(self.box((0, 0, 2), mass=20), material="glass", amount=4, depth=2)
        box.demolish()
        self.fx.step()
        event = self.run_until("demolition")
        self.assertIn(event.rigid, box.pieces)
        with self.assertRaisesRegex(brisance.StateError, "limit depth"):
            event.pieces[0].demolish()

    def check_no_tunnelling(self, height):
        body = self.box((0, 0, height + 0.5), (0.05, 0.05, 0.05), mass=1)
        self.sim.resetBaseVelocity(body, (0, 0, -60))
        box = self.fx.adopt(body, amount=8)
        box.demolish()
        self.fx.step(12)
        self.assertGreater(min(piece.centre[2] for piece in box.pieces), height)

    def test_fast_pieces_do_not_pass_through_a_thin_shelf(self):
        self.box((0, 0, 2), (9, 9, 0.005))
        self.check_no_tunnelling(2)

    def test_nor_through_a_concave_mesh(self):
        corners = [(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)]
        shape = self.sim.createCollisionShape(
            self.sim.GEOM_MESH, vertices=corners, indices=[0, 1, 2, 0, 2, 3]
        )
        self.sim.createMultiBody(0, shape, basePosition=(3, 0, 2))
        self.check_no_tunnelling(2)

    def test_nor_through_terrain(self):
        shape = self.sim.createCollisionShape(
            self.sim.GEOM_HEIGHTFIELD,
            heightfieldData=[0] * 64,
            numHeightfieldRows=8,
            numHeightfieldColumns=8,
        )
        self.sim.createMultiBody(0, shape, basePosition=(0.2, 0, 2))
        self.check_no_tunnelling(2)


class Calls(Stage):
    def test_damage_adds_up(self):
        box = self.fx.adopt(self.box((0, 0, 1)), max_damage=50)
        self.assertFalse(box.apply_damage(30))
        self.assertEqual(box.damage, 30)
        self.assertTrue(box.apply_damage(30, (0, 0, 1.25)))
        (event,) = kinds(self.fx.step(), "demolition")
        self.assertEqual((event.cause, len(event.pieces)), ("damage", 15))

    def test_a_slice_divides_the_mass_by_volume(self):
        box = self.fx.adopt(self.box((0, 0, 1), mass=10))
        box.slice((0, 0, 1.15), (0, 0, 1))
        self.assert_near(sorted(self.mass(piece.body) for piece in box.pieces), (2, 8), 1e-3)

    def test_a_reset_brings_the_same_body_back(self):
        body = self.box((0, 0, 1), mass=10)
        before = self.bodies()
        box = self.fx.adopt(body)
        for _ in range(2):
            box.demolish()
            piece = box.pieces[0]
            self.fx.step(10)
            box.reset()
            self.assertEqual((self.bodies(), box.body, self.mass(body)), (before, body, 10))
            self.assert_near(self.position(body), (0, 0, 1), 1e-6)
            with self.assertRaisesRegex(brisance.StateError, "no longer exists"):
                piece.demolish()
        self.fx.step(150)
        self.assertAlmostEqual(self.position(body)[2], 0.25, delta=0.005)

    def test_a_broken_body_is_out_of_the_way_of_rays(self):
        body = self.wall()
        wall = self.fx.adopt(body, demolition="precache")
        wall.demolish()
        for piece in wall.pieces:
            piece.destroy()
        self.assertEqual(self.sim.rayTest((-1, 0, 1), (1, 0, 1))[0][0], -1)
        wall.reset()
        self.assertEqual(self.sim.rayTest((-1, 0, 1), (1, 0, 1))[0][0], body)

    def test_find_maps_bodies_to_rigids(self):
        body = self.wall()
        wall = self.fx.adopt(body)
        self.assertEqual((self.fx.find(body), self.fx.find(self.floor)), (wall, None))
        wall.demolish()
        self.assertEqual(tuple(self.fx.find(piece.body) for piece in wall.pieces), wall.pieces)


class Settings(Stage):
    def test_held_bodies_hang_until_they_are_activated(self):
        for x, simulation in enumerate(["sleeping", "inactive", "kinematic"]):
            for y, mass in enumerate([0, 5]):
                with self.subTest(simulation=simulation, mass=mass):
                    body = self.box((x, y, 3), mass=mass)
                    box = self.fx.adopt(body, simulation=simulation)
                    self.fx.step(24)
                    self.assertAlmostEqual(self.position(body)[2], 3, places=6)
                    box.activate()
                    self.fx.step(24)
                    self.assertAlmostEqual(self.velocity(body)[2], -GRAVITY / 10, delta=0.01)

    def test_a_touch_wakes_a_sleeping_body(self):
        self.fx.adopt(self.box((0, 0, 3), mass=5), simulation="sleeping")
        self.ball((0, 0, 3.5), (0, 0, -1))
        self.assertEqual(self.run_until("activation").cause, "collision")

    def test_pieces_without_gravity_hang(self):
        box = self.fx.adopt(self.box((0, 0, 3), mass=5), use_gravity=False)
        box.demolish()
        self.fx.step(48)
        self.assertLess(max(math.hypot(*self.velocity(p.body)) for p in box.pieces), 0.05)

    def test_a_material_sets_the_threshold_the_mass_and_the_surface(self):
        soft = brisance.Material("wood", surface="balsa", density=100, break_speed=1, friction=0.25)
        body = self.box((0, 0, 0.25), mass=1)
        box = self.fx.adopt(body, material=soft, mass_source="by_density")
        self.assert_near(self.sim.getDynamicsInfo(body, -1)[:2], (12.5, 0.25), 1e-4)
        self.ball((-0.45, 0, 0.25), (5, 0, 0))
        self.assertEqual(self.run_until("demolition").name, "balsa")
        self.assertEqual({self.sim.getDynamicsInfo(p.body, -1)[1] for p in box.pieces}, {0.25})

    def test_destroying_a_rigid_gives_the_body_back_as_it_came(self):
        body = self.box((0, 0, 1), mass=3)
        before = self.sim.getDynamicsInfo(body, -1)
        box = self.fx.adopt(body, material="ice", mass=9)
        self.assertAlmostEqual(self.mass(body), 9)
        box.destroy()
        self.assertEqual(self.sim.getDynamicsInfo(body, -1), before)

    def test_pieces_take_their_own_filter(self):
        self.sim.setPhysicsEngineParameter(collisionFilterMode=0)
        box = self.fx.adopt(self.box((0, 0, 0.25)), piece_group=64, piece_mask=~2)
        box.demolish()
        self.fx.step(120)
        self.assertLess(max(piece.centre[2] for piece in box.pieces), 0)

    def faded(self, fade):
        box = self.fx.adopt(
            self.box((0, 0, 0.25)),
            amount=3,
            fade=fade,
            lifetime=0.1,
            lifetime_variation=0,
            fade_time=0.2,
        )
        box.demolish()
        self.assertAlmostEqual(self.run_until("fade").time, 0.1, delta=0.01)
        return box

    def test_destroyed_pieces_leave_pybullet(self):
        self.faded("destroy")
        self.assertEqual(len(self.bodies()), 2)

    def test_excluded_pieces_are_drawn_and_not_solid(self):
        bodies = {piece.body for piece in self.faded("exclude").pieces}
        self.assertLess(bodies, {body for _, body in self.picture((1, 1, 1), (0, 0, 0.25))})
        self.assertEqual(self.sim.rayTest((0.1, 0, 1), (0.1, 0, -1))[0][0], self.floor)

    def test_sinking_pieces_go_down_and_then_away(self):
        piece = self.faded("move_down").pieces[0]
        self.fx.step(40)
        self.assertLess(self.position(piece.body)[2], 0)
        self.fx.step(20)
        self.assertEqual(len(self.bodies()), 2)

    def test_the_world_s_limit_holds(self):
        fx = brisance.attach(self.sim, max_pieces=20)
        for x in range(3):
            fx.adopt(self.box((x, 0, 1))).demolish()
        fx.step()
        self.assertEqual(len(self.bodies()), 1 + 3 + 20)


class Tools(Stage):
    def test_a_shot_breaks_what_it_hits(self):
        body = self.wall()
        wall = self.fx.adopt(body)
        self.assertIsNone(self.fx.shoot((-3, 0, 1), (1, 0, 0), range=2))
        shot = self.fx.shoot((-3, 0.5, 1), (2, 0, 0), damage=60)
        self.assertEqual((shot.body, shot.link, shot.rigid, wall.phase), (body, -1, wall, "whole"))
        self.assert_near(shot.point + shot.normal, (-0.05, 0.5, 1, -1, 0, 0), 0.01)
        self.fx.shoot((-3, 0.5, 1), (1, 0, 0), damage=60)
        self.assertEqual([event.cause for event in kinds(self.fx.step(), "demolition")], ["gun"])
        shot = self.fx.shoot((-3, -0.5, 1), (1, 0, 0))
        self.assertIn(shot.rigid, wall.pieces)
        self.assertEqual(shot.body, self.sim.rayTest((-3, -0.5, 1), (3, -0.5, 1))[0][0])

    def test_a_shot_gives_a_plain_body_its_impulse(self):
        body = self.box((0, 0, 1), mass=4)
        self.assertIsNone(self.fx.shoot((-3, 0, 1), (1, 0, 0), impulse=20).rigid)
        self.assert_near(self.velocity(body), (5, 0, 0), 1e-3)

    def test_a_shot_gives_a_robot_s_link_its_impulse(self):
        cart = self.sim.loadURDF("cartpole.urdf", (0, 0, 2))
        self.sim.setJointMotorControlArray(cart, [0, 1], self.sim.VELOCITY_CONTROL, forces=[0, 0])
        shot = self.fx.shoot((-3, 0, 2), (1, 0, 0), impulse=5)
        self.assertEqual((shot.body, shot.link), (cart, 0))
        self.fx.step()
        links = [
            (self.sim.getDynamicsInfo(cart, i), self.sim.getLinkState(cart, i, 1)) for i in (0, 1)
        ]
        self.assertAlmostEqual(sum(info[0] * state[6][0] for info, state in links), 5, delta=0.05)

    def test_a_bomb_breaks_what_is_in_range_and_throws_it(self):
        near, far = (self.fx.adopt(self.box((x, 0, 0.25), mass=50)) for x in (1, 4))
        mug = self.sim.loadURDF("objects/mug.urdf", (-1, 0, 0.2))
        self.fx.explode((0, 0, 0.25), range=3, damage=500)
        self.assertEqual((near.phase, far.phase), ("broken", "whole"))
        self.assertGreater(min(self.velocity(piece.body)[0] for piece in near.pieces), 1)
        self.assertLess(self.velocity(mug)[0], -1)
        self.assertEqual([event.strength for event in kinds(self.fx.step(), "explosion")], [3])

    def test_an_obstacle_shields(self):
        self.wall()
        box = self.fx.adopt(self.box((1, 0, 1)))
        self.fx.explode((-1, 0, 1), damage=1000, shielding=True)
        self.assertEqual(box.phase, "whole")
        self.fx.explode((-1, 0, 1), damage=1000)
        self.assertEqual(box.phase, "broken")
