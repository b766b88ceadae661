"""Living beside a user who goes on calling pybullet."""

import gc
import sys
from typing import Literal, get_args, get_origin, get_type_hints
from unittest import mock

import pybullet as p

import brisance
from brisance import _options
from stage import Stage


class Clients(Stage):
    def test_the_module_and_an_id_name_their_clients(self):
        for client, number in ((p, 0), (self.sim._client, self.sim._client)):
            shape = p.createCollisionShape(p.GEOM_SPHERE, physicsClientId=number)
            body = p.createMultiBody(1, shape, physicsClientId=number)
            before = p.getNumBodies(number)
            with brisance.attach(client) as fx:
                fx.adopt(body, amount=5).demolish()
                self.assertEqual(p.getNumBodies(number), before + 5)
            self.assertEqual(p.getNumBodies(number), before)

    def test_what_is_no_client_is_refused(self):
        with self.assertRaisesRegex(brisance.StateError, "not connected"):
            brisance.attach(99)
        with self.assertRaisesRegex(TypeError, "client is 'p'"):
            brisance.attach("p")

    def scene(self, step):
        self.sim.resetSimulation()
        self.sim.setGravity(0, 0, -10)
        self.sim.loadURDF("plane.urdf")
        robot = self.sim.loadURDF("r2d2.urdf", (0, 0, 0.6))
        box = self.box((0.1, 0, 1.6), mass=2)
        step(box)
        return self.position(robot) + self.position(box)

    def test_nothing_changes_while_nothing_breaks(self):
        def with_us(box):
            self.fx.adopt(box)
            self.fx.step(120)

        plain = self.scene(lambda _: [self.sim.stepSimulation() for _ in range(120)])
        self.assert_near(self.scene(with_us), plain, 1e-3)

    def test_runs_repeat(self):
        def run():
            self.setUp()
            wall = self.fx.adopt(self.wall(), amount=8)
            self.ball((-0.5, 0, 1), (20, 0, 0))
            self.fx.step(60)
            return [piece.centre for piece in wall.pieces]

        self.assertEqual(run(), run())

    def test_closing_leaves_the_user_s_bodies_as_they_came(self):
        bodies = [self.box((x, 0, 0.25), mass=5) for x in range(4)]
        before = [(self.sim.getDynamicsInfo(b, -1), self.position(b)) for b in bodies]
        rigid = self.fx.adopt(bodies[0], material="ice", simulation="kinematic")
        self.fx.add_structure(bodies[1], kind="cluster")
        self.fx.add_part(bodies[2], bodies[3])
        self.fx.close()
        self.assertEqual(
            [(self.sim.getDynamicsInfo(b, -1), self.position(b)) for b in bodies], before
        )
        self.assertEqual(self.bodies(), {self.floor, *bodies})
        self.assertEqual(
            sum(map(self.sim.getNumUserData, bodies)) + self.sim.getNumConstraints(), 0
        )
        self.fx.close()
        for call in (self.fx.step, rigid.demolish, lambda: self.fx.adopt(bodies[0])):
            with self.assertRaisesRegex(brisance.StateError, "closed"):
                call()

    def test_a_disconnected_client_is_an_error_but_may_be_closed(self):
        self.fx.adopt(self.wall()).demolish()
        self.sim.disconnect()
        for call in (self.fx.step, lambda: self.fx.shoot((0, 0, 1), (1, 0, 0))):
            self.assertRaisesRegex(brisance.StateError, "not connected", call)
        self.fx.close()

    def test_a_world_that_is_dropped_is_freed_and_leaves_its_pieces(self):
        self.fx.adopt(self.wall()).demolish()
        client = self.fx._client
        self.fx = None
        gc.collect()
        self.assertEqual(len(self.bodies()), 17)
        client._links.clear()
        self.assertEqual(sys.getrefcount(client), 2)


class Removals(Stage):
    def test_a_new_body_with_a_removed_piece_s_id_is_left_alone(self):
        wall = self.fx.adopt(self.wall())
        wall.demolish()
        old = wall.pieces[0].body
        self.sim.removeBody(old)
        self.assertEqual(self.box((5, 0, 0.25), mass=1), old)
        self.fx.step(2)
        self.assertEqual((len(wall.pieces), self.fx.find(old)), (14, None))
        self.fx.close()
        self.assert_near(self.position(old), (5, 0, 0.25), 1e-3)

    def test_a_new_body_with_an_adopted_one_s_id_does_not_break(self):
        old = self.wall()
        wall = self.fx.adopt(old)
        self.sim.removeBody(old)
        self.assertEqual(self.wall(), old)
        self.ball((-0.5, 0, 1), (20, 0, 0))
        self.assertEqual(self.fx.step(20), [])
        for call in (wall.demolish, wall.reset):
            self.assertRaises(brisance.StateError, call)
        self.fx.adopt(old).demolish()

    def test_the_world_outlasts_resetSimulation(self):
        for _ in range(3):
            self.sim.resetSimulation()
            car = self.box((5, 0, 1), mass=100)
            self.fx.add_part(self.box((5, 0, 1.5), mass=1), car)
            self.fx.add_structure(self.box((-5, 0, 1)), anchors=[((-9, -9, 0), (9, 9, 1))])
            wall = self.fx.adopt(self.wall(), amount=5)
            self.ball((-0.5, 0, 1), (20, 0, 0))
            self.assertEqual(self.run_until("demolition").rigid, wall)
            self.fx.explode((-5, 0, 1), range=1, damage=1, impulse=0)
            self.assertEqual(len(self.bodies()), 5 + 1 + 15 + 5)

    def test_a_constraint_on_a_broken_body_goes_slack_until_a_reset(self):
        holder, body = self.box((0, 0, 0.25), mass=50), self.box((0, 0, 1), mass=1)
        pin = self.sim.createConstraint(
            holder, -1, body, -1, p.JOINT_FIXED, *[(0, 0, 0.75)] * 2, (0, 0, 0)
        )
        rigid = self.fx.adopt(body, amount=2)
        rigid.demolish()
        self.fx.step(30)
        self.assert_near(self.position(holder), (0, 0, 0.25), 1e-3)
        rigid.reset()
        self.assertEqual(self.sim.getConstraintInfo(pin)[10], 500)
        self.fx.step(60)
        self.assert_near(self.position(body), (0, 0, 1), 0.01)

    def test_an_interrupt_inside_a_call_loses_nothing(self):
        wall = self.fx.adopt(self.wall())
        api = self.fx._client.api
        interrupted = mock.Mock(wraps=api.createMultiBody)
        interrupted.side_effect = [mock.DEFAULT] * 4 + [KeyboardInterrupt]
        with mock.patch.object(api, "createMultiBody", interrupted):
            self.assertRaises(KeyboardInterrupt, wall.demolish)
        self.fx.step()
        self.assertEqual(len(self.bodies()), 17)
        self.assertAlmostEqual(sum(self.mass(piece.body) for piece in wall.pieces), 960, delta=0.1)


class Errors(Stage):
    def test_each_names_its_cause_and_changes_nothing(self):
        fx, body, robot = self.fx, self.wall(), self.sim.loadURDF("r2d2.urdf")
        plane = self.sim.createMultiBody(0, self.sim.createCollisionShape(p.GEOM_PLANE))
        bad, cannot = brisance.ArgumentError, brisance.UnsupportedError
        slippery = brisance.Material(friction=-1)
        cases = [
            (bad, "body is 77, and pybullet has no such body", lambda: fx.adopt(77)),
            (bad, "body is -1", lambda: fx.adopt(-1)),
            (bad, "^solidity is -1: it must be 0 or more", lambda: fx.adopt(body, solidity=-1)),
            (bad, "^friction is -1", lambda: fx.adopt(body, material=slippery)),
            (bad, "^material is 'cheese'.*'glass'", lambda: fx.adopt(body, material="cheese")),
            (bad, "^mask is set, but group is 0", lambda: fx.adopt(body, mask=-1)),
            (bad, "^color is", lambda: fx.adopt(body, color=(1, 0))),
            (bad, "^texture is -2", lambda: fx.adopt(body, texture=-2)),
            (bad, "gives no mesh", lambda: fx.adopt(plane)),
            (bad, "^direction is zero", lambda: fx.shoot((0, 0, 1), (0, 0, 0))),
            (bad, "^range is 0", lambda: fx.explode((0, 0, 1), range=0)),
            (bad, "^link is 99", lambda: fx.add_part(body, robot, 99)),
            (bad, "^count is 0", lambda: fx.step(0)),
            (bad, "^max_pieces is 0", lambda: brisance.attach(self.sim, max_pieces=0)),
            (bad, "^anchors is .* pairs of corners", lambda: fx.add_structure(body, anchors=[0])),
            (bad, "^planes is", lambda: fx.adopt(body, pattern="slices", planes=[(0, 0, 1)])),
            (brisance.StateError, "its base with anchors$", lambda: fx.add_structure(body)),
            (TypeError, "^shards is 50", lambda: fx.add_structure(body, shards=50)),
            (TypeError, "^body is 'wall'", lambda: fx.adopt("wall")),
            (cannot, "has joints", lambda: fx.adopt(robot)),
            (cannot, "cannot scale", lambda: fx.adopt(body, fade="scale_down")),
            (TypeError, "'amuont' is not a setting", lambda: fx.adopt(body, amuont=3)),
            (TypeError, "^mesh must be", lambda: fx.adopt(body, mesh="wall.obj")),
        ]
        for kind, message, call in cases:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()
        fx.adopt(body)
        with self.assertRaisesRegex(brisance.StateError, "already"):
            fx.adopt(body)

    def test_substeps_and_real_time_are_refused(self):
        self.sim.setPhysicsEngineParameter(numSubSteps=4)
        self.assertRaisesRegex(brisance.UnsupportedError, "numSubSteps", self.fx.step)
        self.sim.setPhysicsEngineParameter(numSubSteps=1)
        self.fx.step()
        self.sim.setRealTimeSimulation(1)
        self.assertRaisesRegex(brisance.UnsupportedError, "real-time", self.fx.step)

    def test_the_type_hints_name_real_settings_and_choices(self):
        fx, body, car = self.fx, self.wall(), self.box((3, 0, 1), mass=1)
        calls = {
            _options.RigidOptions: lambda **o: fx.adopt(body, **o),
            _options.StructureOptions: lambda **o: fx.add_structure(body, **o),
            _options.PartOptions: lambda **o: fx.add_part(body, car, **o),
            _options.LimitsOptions: lambda **o: brisance.attach(self.sim, **o),
            _options.BudgetOptions: lambda **o: fx.set_budget(1, **o),
            _options.GunOptions: lambda **o: fx.shoot((0, 0, 9), (0, 0, 1), **o),
            _options.BombOptions: lambda **o: fx.explode((0, 0, 9), **o),
            _options.ClusterOptions: lambda **o: fx.add_structure(body, cluster=o),
            _options.MaterialOptions: lambda **o: fx.adopt(body, material=brisance.Material(**o)),
        }
        samples = {int: 1, float: 0.5, bool: True, str: "text", _options.Vector: (1, 1, 1)}
        for options, call in calls.items():
            for name, hint in get_type_hints(options).items():
                for value in (
                    get_args(hint) if get_origin(hint) is Literal else [samples.get(hint, [])]
                ):
                    # Settings are read in order, so the one under test has passed by then.
                    with self.subTest(name), self.assertRaisesRegex(TypeError, "'last' is not"):
                        call(**{name: value, "last": 0})
        for preset in get_args(_options.Preset):
            fx.adopt(body, material=preset).destroy()
