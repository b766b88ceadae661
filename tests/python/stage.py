"""A pybullet client with a floor, attached to Brisance, for each test."""

import unittest
import warnings

import pybullet as p
import pybullet_data
from pybullet_utils.bullet_client import BulletClient

import brisance

RED = (1, 0, 0, 1)
BLUE = (0, 0, 1, 1)
GRAVITY = 10


class Stage(unittest.TestCase):
    def setUp(self):
        # Client 0 is taken, so a call that forgets its client id fails.
        self.decoy = p.connect(p.DIRECT)
        self.addCleanup(p.disconnect, self.decoy)
        self.sim = BulletClient(p.DIRECT)
        self.addCleanup(self.sim.__del__)
        self.sim.setAdditionalSearchPath(pybullet_data.getDataPath())
        self.sim.setGravity(0, 0, -GRAVITY)
        self.floor = self.box((0, 0, -1), (50, 50, 1), color=(0.5, 0.5, 0.5, 1))
        self.fx = brisance.attach(self.sim)
        warnings.simplefilter("error", RuntimeWarning)

    def box(self, position, half=(0.25, 0.25, 0.25), mass=0, color=RED, **options):
        solid = self.sim.createCollisionShape(p.GEOM_BOX, halfExtents=half)
        drawn = self.sim.createVisualShape(p.GEOM_BOX, halfExtents=half, rgbaColor=color)
        return self.undamped(self.sim.createMultiBody(mass, solid, drawn, position, **options))

    def ball(self, position, velocity, mass=100, radius=0.15, **options):
        solid = self.sim.createCollisionShape(p.GEOM_SPHERE, radius=radius)
        body = self.sim.createMultiBody(mass, solid, basePosition=position, **options)
        self.sim.resetBaseVelocity(body, velocity)
        return self.undamped(body)

    def undamped(self, body):
        self.sim.changeDynamics(body, -1, linearDamping=0, angularDamping=0)
        return body

    def wall(self):
        """Static, 2 m by 2 m, facing x."""
        return self.box((0, 0, 1), (0.05, 1, 1))

    def position(self, body):
        return self.sim.getBasePositionAndOrientation(body)[0]

    def velocity(self, body):
        return self.sim.getBaseVelocity(body)[0]

    def mass(self, body):
        return self.sim.getDynamicsInfo(body, -1)[0]

    def bodies(self):
        return {self.sim.getBodyUniqueId(i) for i in range(self.sim.getNumBodies())}

    def run_until(self, kind, steps=240):
        for _ in range(steps):
            for event in self.fx.step():
                if event.kind == kind:
                    return event
        return self.fail(f"no {kind} event in {steps} steps")

    def picture(self, eye, target):
        """The colour and the body of each pixel."""
        size = 64
        view = p.computeViewMatrix(eye, target, (0, 0, 1))
        lens = p.computeProjectionMatrixFOV(45, 1, 0.05, 50)
        _, _, colors, _, bodies = self.sim.getCameraImage(size, size, view, lens)
        colors = bytes(colors)
        bodies = list(getattr(bodies, "flat", bodies))
        return [(tuple(colors[4 * i : 4 * i + 3]), int(bodies[i])) for i in range(size * size)]

    def assert_near(self, actual, wanted, tolerance):
        for a, b in zip(actual, wanted, strict=True):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"{actual} is not near {wanted}")


def kinds(events, kind):
    return [event for event in events if event.kind == kind]
