import math

import pybullet as p

import brisance
from stage import RED, Stage, kinds

BRICK = {"demolition": "local", "material": "brick"}


class Local(Stage):
    def met(self, y, z):
        """What a ray along x meets within half a metre of the wall."""
        return self.sim.rayTest((-0.5, y, z), (0.5, y, z))[0][0]

    def pillar(self, **options):
        """3 m high, on the floor."""
        return self.fx.adopt(self.box((0, 0, 1.5), (0.15, 0.15, 1.5)), **BRICK, **options)

    def test_a_round_leaves_a_hole_that_rays_and_the_camera_pass_and_the_rest_stands(self):
        body = self.wall()
        wall = self.fx.adopt(body, **BRICK)
        self.fx.step(5)
        self.assertEqual(wall.bodies, (body,))
        shot = self.fx.shoot((-3, 0, 1), (1, 0, 0), radius=0.15)
        self.assertEqual(shot.rigid, wall)
        (hole,) = kinds(self.fx.step(240), "demolition")
        self.assertEqual((hole.rigid, hole.cause, wall.phase), (wall, "gun", "whole"))
        self.assertAlmostEqual(hole.volume, math.pi * 0.15**2 * 0.1, delta=0.007)
        self.assertAlmostEqual(wall.volume + hole.volume, 0.4, places=4)
        self.assertEqual(self.met(0, 1), -1)
        self.assertIn(self.met(0.7, 1.5), wall.bodies)
        self.assertNotIn(body, wall.bodies)
        self.assertEqual((self.fx.find(wall.body), self.fx.find(body)), (wall, wall))
        picture = self.picture((-2, 0, 1), (0, 0, 1))
        self.assertNotIn(picture[32 * 64 + 32][1], wall.bodies)
        (red, green, _), seen = picture[10 * 64 + 10]
        self.assertIn(seen, wall.bodies)
        self.assertGreater(red, 100 * RED[0] + green)

    def test_no_volume_is_lost(self):
        wall = self.fx.adopt(self.wall(), **BRICK)
        self.fx.explode((-0.3, 0, 1), range=0.8)
        events = self.fx.step(300)
        self.assertTrue(kinds(events, "demolition"))
        crumbs = sum(event.volume for event in kinds(events, "effect"))
        self.assertLess(wall.volume, 0.39)
        self.assertAlmostEqual(sum(r.volume for r in self.fx.rigids) + crumbs, 0.4, places=3)

    def test_a_fast_ball_goes_through_and_a_slow_one_bounces(self):
        wall = self.fx.adopt(self.wall(), **BRICK)
        slow = self.ball((-0.3, 0.6, 1), (2, 0, 0))
        fast = self.ball((-1, -0.4, 1), (30, 0, 0))
        (hole,) = kinds(self.fx.step(60), "demolition")
        self.assertEqual((hole.cause, hole.other, wall.phase), ("collision", fast, "whole"))
        self.assertTrue(15 < self.velocity(fast)[0] < 30, self.velocity(fast))
        self.assertLess(self.position(slow)[0], -0.15)

    def test_what_loses_its_hold_falls_on_any_kind_of_floor(self):
        plane = self.sim.createCollisionShape(p.GEOM_PLANE)
        terrain = self.sim.createCollisionShape(
            p.GEOM_HEIGHTFIELD,
            heightfieldData=[0] * 64,
            numHeightfieldRows=8,
            numHeightfieldColumns=8,
        )
        for name, shape in (("box", None), ("plane", plane), ("terrain", terrain)):
            with self.subTest(name):
                if shape is not None:
                    self.sim.removeBody(self.floor)
                    self.floor = self.sim.createMultiBody(0, shape)
                pillar = self.pillar()
                pillar.demolish_region((0, 0, 0.8), 0.35)
                (top,) = self.run_until("group_freed").pieces
                self.assertGreater(top.volume, pillar.volume)  # not held by its largest part
                height = top.centre[2]
                self.fx.step(120)
                self.assertLess(top.centre[2], height - 0.2)
                self.assertLess(pillar.centre[2], 0.4)
                pillar.reset()
                body = pillar.body
                pillar.destroy()
                self.sim.removeBody(body)

    def test_zones_hold_and_let_go(self):
        pillar = self.pillar()
        pillar.add_zone((-1, -1, 2.8), (1, 1, 3.2))
        pillar.add_zone((-1, -1, -0.2), (1, 1, 0.2), holds=False)
        pillar.demolish_region((0, 0, 2), 0.35)
        (foot,) = self.run_until("group_freed").pieces
        self.assertLess(foot.centre[2], 1)
        self.assertGreater(pillar.centre[2], 2.4)

    def test_a_prepared_wall_is_unchanged_and_gets_the_same_hole(self):
        body = self.wall()
        wall = self.fx.adopt(body, **BRICK)
        wall.prepare()
        self.assertEqual(self.bodies(), {self.floor, body})
        wall.demolish_region((0, 0, 1), 0.3)
        prepared = wall.volume
        wall.reset()
        wall.demolish_region((0, 0, 1), 0.3)
        self.assertLess(prepared, 0.39)
        self.assertAlmostEqual(wall.volume, prepared)

    def test_a_moving_body_loses_mass_and_a_reset_gives_it_back(self):
        body = self.box((0, 0, 0.5), (0.5, 0.5, 0.5), mass=1000)
        block = self.fx.adopt(body, **BRICK)
        block.demolish_region((0.5, 0.5, 1), 0.5)
        self.assertAlmostEqual(self.mass(block.body), 1000 * block.volume, delta=1)
        self.assertLess(block.volume, 0.98)
        self.fx.step(120)
        self.assertTrue(self.sim.getContactPoints(block.body, self.floor))
        self.assertAlmostEqual(block.centre[2], 0.48, delta=0.02)
        block.reset()
        self.assertEqual((block.body, self.bodies()), (body, {self.floor, body}))
        self.assertAlmostEqual(self.mass(body), 1000)
        self.fx.step(20)
        self.assert_near(self.position(body), (0, 0, 0.5), 0.002)

    def test_a_large_wall_becomes_several_bodies_and_closing_gives_it_back(self):
        body = self.box((0, 0, 2), (0.1, 8, 2))
        wall = self.fx.adopt(body, **BRICK, fade="destroy", lifetime=0.1, lifetime_variation=0)
        places = [(y, z) for y in range(-7, 8) for z in (1, 3)]
        for y, z in places:
            wall.demolish_region((0, y, z), 0.25)
        self.fx.step(40)
        self.assertGreater(len(wall.bodies), 1)
        self.assertEqual({self.fx.find(each) for each in wall.bodies}, {wall})
        self.assertEqual({self.met(y, z) for y, z in places}, {-1})
        self.assertLessEqual({self.met(y, 2) for y, _ in places}, set(wall.bodies))
        self.fx.close()
        self.assertEqual((self.bodies(), self.met(0, 1)), ({self.floor, body}, body))

    def test_the_shards_of_a_structure_take_holes(self):
        blocks = [self.box((0, 0, 0.5 + i), (0.05, 0.5, 0.5)) for i in range(2)]
        tower = self.fx.add_structure(blocks, anchors=[((-1, -1, 0), (1, 1, 0.1))], **BRICK)
        tower.shards[1].demolish_region((0, 0, 1.5), 0.2)
        self.fx.step(240)
        self.assertEqual((tower.integrity, self.met(0, 1.5)), (1, -1))
        self.assertEqual(self.met(0.4, 1.5), tower.shards[1].body)

    def test_removing_the_stand_in_ends_the_rigid(self):
        wall = self.fx.adopt(self.wall(), **BRICK)
        wall.demolish_region((0, 0, 1), 0.2)
        self.sim.removeBody(wall.body)
        self.fx.step(3)
        self.assertEqual(self.met(0.8, 1.8), -1)
        self.assertRaises(brisance.StateError, wall.demolish_region, (0, 0, 1.5), 0.2)

    def test_the_original_may_be_removed_and_so_may_all(self):
        body = self.wall()
        wall = self.fx.adopt(body, **BRICK)
        wall.demolish_region((0, 0, 1), 0.2)
        self.sim.removeBody(body)
        wall.demolish_region((0, 0.5, 1.5), 0.2)
        self.fx.step(3)
        self.assertEqual(self.met(-0.8, 1.8), wall.body)
        self.assertRaisesRegex(brisance.StateError, "removed", wall.reset)
        self.sim.resetSimulation()
        self.fx.step(3)
        self.assertEqual(self.bodies(), set())

    def test_bad_calls_name_their_cause(self):
        wall = self.fx.adopt(self.wall(), **BRICK)
        plain = self.fx.adopt(self.box((3, 0, 1)))
        self.assertRaisesRegex(brisance.Error, "'local'", plain.demolish_region, (3, 0, 1), 1)
        self.assertRaisesRegex(brisance.Error, "'local'", plain.prepare)
        self.assertRaisesRegex(ValueError, "radius", wall.demolish_region, (0, 0, 1), -1)
        self.assertRaises(TypeError, wall.demolish_region, (0, 0, 1), "wide")
        self.assertRaisesRegex(ValueError, "low corner", wall.add_zone, (1, 1, 1), (0, 0, 0))
        self.assertAlmostEqual(wall.volume, 0.4, places=5)
