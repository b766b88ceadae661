import math

import pybullet as p

from stage import BLUE, Stage, kinds


class Parts(Stage):
    def setUp(self):
        super().setUp()
        self.car = self.box((0, 0, 0.5), (1, 0.5, 0.5), mass=1000)

    def flap(self, **options):
        """It sticks out from the car's top edge, and its hinge lies along y."""
        self.source = self.box((1.3, 0, 0.98), (0.3, 0.4, 0.02), mass=20, color=BLUE)
        return self.fx.add_part(
            self.source,
            self.car,
            joint_position=(1, 0, 0.98),
            joint_orientation=p.getQuaternionFromEuler((0, 0, math.pi / 2)),
            **options,
        )

    def offset(self, part, carrier):
        inverse = p.invertTransform(*self.sim.getBasePositionAndOrientation(carrier))
        return p.multiplyTransforms(*inverse, self.position(part.body), (0, 0, 0, 1))[0]

    def test_a_locked_part_moves_with_its_carrier(self):
        part = self.flap()
        self.assertEqual((part.phase, part.strength, self.mass(part.body)), ("locked", 100, 20))
        self.assertIn(part.body, {body for _, body in self.picture((3, 0, 3), (1.3, 0, 1))})
        self.sim.resetBaseVelocity(self.car, (2, 0, 2), (0, 0, 3))
        self.fx.step(60)
        self.assertGreater(self.position(self.car)[0], 0.4)
        self.assert_near(self.offset(part, self.car), (1.3, 0, 0.48), 1e-3)

    def test_it_follows_a_carrier_that_is_moved_by_hand(self):
        part = self.flap()
        self.sim.resetBasePositionAndOrientation(self.car, (20, 0, 0.5), (0, 0, 0, 1))
        self.fx.step(10)
        self.assert_near(self.position(part.body), (21.3, 0, 0.98), 0.005)

    def test_it_swings_to_its_limit_falls_off_and_is_repaired(self):
        part = self.flap(angular_high=(0.6, 0, 0), deactivate_after=1)
        part.apply_damage(40)
        (event,) = kinds(self.fx.step(), "part")
        self.assertEqual((event.part, event.name, part.strength), (part, "loose", 60))
        for _ in range(150):
            self.fx.step()
            self.assertLess(part.angle, 0.62)
        swung = (1 + 0.3 * math.cos(0.6), 0, 0.48 - 0.3 * math.sin(0.6))
        self.assert_near(self.offset(part, self.car), swung, 0.005)
        part.apply_damage(60)
        self.fx.step(200)
        self.assertEqual((part.phase, self.sim.getNumConstraints()), ("detached", 0))
        self.assertLess(self.position(part.body)[2], 0.35)
        self.fx.step(50)
        self.assertEqual((part.phase, part.body, len(self.bodies())), ("disabled", None, 3))
        part.repair()
        self.fx.step(30)
        self.assert_near(self.offset(part, self.car), (1.3, 0, 0.48), 1e-3)

    def test_a_slider_keeps_to_its_axis_and_its_limit(self):
        part = self.flap(linear_low=(0, 0, -0.2), lock_at_start=False)
        self.fx.step(150)
        self.assert_near(self.offset(part, self.car), (1.3, 0, 0.28), 0.005)
        self.assertLess(part.angle, 0.01)

    def test_a_crash_tears_it_off_and_a_nudge_does_not(self):
        self.box((1.8, 0, 1), (0.1, 2, 1))
        self.sim.changeDynamics(self.car, -1, lateralFriction=0)
        part = self.flap()
        for speed, phase in ((0.5, "locked"), (15, "detached")):
            for body in (self.car, part.body):
                self.sim.resetBaseVelocity(body, (speed, 0, 0))
            self.fx.step(90)
            self.assertEqual(part.phase, phase)

    def test_a_detached_part_collides_with_its_carrier_once_it_is_clear(self):
        part = self.flap()
        part.apply_damage(100)
        self.sim.resetBasePositionAndOrientation(part.body, (0, 0, 1.5), (0, 0, 0, 1))
        self.fx.step(200)
        self.assertTrue(1 < self.position(part.body)[2] < 1.45)

    def test_a_part_on_a_robot_s_link(self):
        arm = self.sim.loadURDF("kuka_iiwa/model.urdf", (5, 0, 0), useFixedBase=True)
        part = self.fx.add_part(self.box((5, 0, 1.4), (0.05, 0.05, 0.05), mass=1), arm, 6)
        self.sim.setJointMotorControl2(arm, 3, p.POSITION_CONTROL, 1.5, maxVelocity=3)
        self.fx.step(200)
        hand = self.sim.getLinkState(arm, 6, computeForwardKinematics=1)[0]
        self.assertLess(hand[2], 0.9)
        self.assertAlmostEqual(math.dist(hand, self.position(part.body)), 1.4 - 1.281, delta=0.002)
        self.fx.explode(self.position(part.body), damage=1000)
        self.assertEqual(self.run_until("part").part, part)

    def test_destroying_it_gives_the_body_back(self):
        self.flap().destroy()
        self.assertEqual(self.bodies(), {self.floor, self.car, self.source})
        self.assertEqual((self.mass(self.source), self.sim.getNumConstraints()), (20, 0))

    def test_the_user_may_remove_the_carrier_or_the_part(self):
        parts = self.flap(), self.flap()
        self.sim.removeBody(parts[0].body)
        self.fx.step(5)
        self.sim.removeBody(self.car)
        self.fx.step(120)
        self.assertIsNone(parts[0].body)
        self.assertLess(self.position(parts[1].body)[2], 0.5)

    def test_a_part_on_a_static_carrier_is_shot_off(self):
        post = self.box((5, 0, 1), (0.1, 0.1, 1))
        part = self.fx.add_part(self.box((5.4, 0, 1.8), (0.3, 0.02, 0.2), mass=5), post)
        self.fx.step(60)
        self.assert_near(self.position(part.body), (5.4, 0, 1.8), 1e-3)
        self.fx.shoot((5.4, -3, 1.8), (0, 1, 0), damage=1000, impulse=5)
        self.fx.step(120)
        self.assertEqual(part.phase, "detached")
        self.assertLess(self.position(part.body)[2], 1)
