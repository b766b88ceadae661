"""What pybullet programs do as a matter of course."""

import itertools
import os
import tempfile
from pathlib import Path

import pybullet as p

import brisance
from stage import RED, Stage

ORIGIN = (0, 0, 0)


class Constraints(Stage):
    def weld(self, first, second, pivot, other_pivot):
        return self.sim.createConstraint(
            first, -1, second, -1, p.JOINT_FIXED, ORIGIN, pivot, other_pivot
        )

    def test_a_reset_gives_a_constraint_the_strength_that_it_had(self):
        # It weighs 1,000 N, and falls at 5 m/s² if 500 N hold it.
        for limit, fall in ((None, 0), (500, 0.625), (2000, 0)):
            body = self.box((0, 0, 5), mass=100)
            weld = self.weld(body, -1, ORIGIN, (0, 0, 5))
            if limit:
                self.sim.changeConstraint(weld, maxForce=limit)
            rigid = self.fx.adopt(body, amount=2)
            rigid.demolish()
            self.fx.step(2)
            rigid.reset()
            self.fx.step(120)
            self.assertAlmostEqual(self.position(body)[2], 5 - fall, delta=0.02)
            rigid.destroy()
            self.sim.removeConstraint(weld)
            self.sim.removeBody(body)

    def test_a_neighbour_is_let_go_and_held_again(self):
        for y, maximal, mass in ((0, True, 10), (3, False, 10), (6, True, 0), (9, False, 0)):
            body = self.box((0, y, 2), mass=mass, useMaximalCoordinates=maximal)
            other = self.box((1, y, 2), mass=10, useMaximalCoordinates=maximal)
            self.weld(body, other, (0.5, 0, 0), (-0.5, 0, 0))
            rigid = self.fx.adopt(body, amount=2, fade="destroy", lifetime=0, lifetime_variation=0)
            rigid.demolish()
            self.fx.step(300)
            self.assert_near(self.position(other), (1, y, 0.25), 0.01)
            self.assertNotIn(body, {seen for _, seen in self.picture((0, y - 2, 1), (0, y, 0))})
            self.assertNotEqual(self.fx.shoot((0, y, 5), (0, 0, -1)).body, body)

            self.sim.resetBasePositionAndOrientation(other, (1, y, 2), (0, 0, 0, 1))
            rigid.reset()
            self.fx.step(300)
            self.assertEqual(self.sim.getVisualShapeData(body)[0][7], RED)
            self.assert_near(self.position(other), (1, y, 0.25 if mass else 2), 0.05)
            self.assertAlmostEqual(self.position(body)[2], 0.25 if mass else 2, delta=0.01)

    def test_two_joined_bodies_may_come_back_one_at_a_time(self):
        bodies = [self.box((x, 0, 0.25), mass=10) for x in (0, 1)]
        self.weld(*bodies, (0.5, 0, 0), (-0.5, 0, 0))
        rigids = [self.fx.adopt(body, amount=2) for body in bodies]
        for rigid in rigids:
            rigid.demolish()
        for rigid in rigids:
            rigid.reset()
            self.fx.step(30)
            self.assert_near(self.position(bodies[0]), (0, 0, 0.25), 0.01)
        self.sim.resetBaseVelocity(bodies[1], (6, 0, 0))
        self.fx.step(10)
        self.assertGreater(self.velocity(bodies[0])[0], 2)

    def test_a_part_leaves_no_rule_for_later_bodies(self):
        cart = self.box((0, 0, 0.5), (1, 0.5, 0.5), mass=500)
        lid = self.box((0, 0, 1), (1, 0.5, 0.02), mass=10)
        part = self.fx.add_part(lid, cart)
        self.fx.step(5)
        part.destroy()
        self.sim.removeBody(lid)
        self.fx.close()
        self.assertEqual(self.bodies(), {self.floor, cart})
        ghosts = [self.box((x / 4, 0, 1.2), (0.1, 0.1, 0.1), mass=1) for x in range(-3, 4)]
        for ghost in ghosts:
            self.sim.setCollisionFilterGroupMask(ghost, -1, 0, 0)
        for _ in range(240):
            self.sim.stepSimulation()
        self.assertLess(max(self.position(ghost)[2] for ghost in ghosts), 0)


class Shapes(Stage):
    def bounds_of_pieces(self, rigid):
        rigid.demolish()
        points = [
            self.sim.multiplyTransforms(
                *self.sim.getBasePositionAndOrientation(piece.body), point, (0, 0, 0, 1)
            )[0]
            for piece in rigid.pieces
            for point in self.sim.getMeshData(piece.body)[1]
        ]
        columns = list(zip(*points, strict=True))
        return [*map(min, columns), *map(max, columns)]

    def test_pieces_start_in_place_whatever_the_inertial_frame(self):
        frames = ((0.2, 0.1, -0.1), ORIGIN), ((0.1, 0, 0), (0.3, 0, 0.6)), (ORIGIN, ORIGIN)
        for x, (maximal, (offset, turn)) in enumerate(itertools.product((True, False), frames)):
            body = self.box(
                (2 * x, 0, 3),
                (0.5, 0.3, 0.2),
                mass=10,
                useMaximalCoordinates=maximal,
                baseInertialFramePosition=offset,
                baseInertialFrameOrientation=p.getQuaternionFromEuler(turn),
            )
            bounds = self.bounds_of_pieces(self.fx.adopt(body, amount=4))
            self.assert_near(bounds, (2 * x - 0.5, -0.3, 2.8, 2 * x + 0.5, 0.3, 3.2), 0.02)

    def folder_with_tetrahedron(self, size):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        corners = f"v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 {size}\n"
        # pybullet remembers a file by its name.
        self.name = f"{self.id()}.obj"
        if size:
            Path(folder.name, self.name).write_text(
                corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
            )
        return folder.name

    def load(self, **options):
        solid = self.sim.createCollisionShape(p.GEOM_MESH, fileName=self.name)
        drawn = self.sim.createVisualShape(p.GEOM_MESH, fileName=self.name)
        return self.sim.createMultiBody(5, solid, drawn, (0, 0, 1), **options)

    def test_a_relative_path_is_found_after_a_change_of_folder(self):
        os.chdir(self.folder_with_tetrahedron(1))
        fx = brisance.attach(self.sim)
        offset = {"useMaximalCoordinates": True, "baseInertialFramePosition": (0.2, 0.2, 0.2)}
        bodies = self.load(), self.load(), self.load(**offset)
        for body, namesake in zip(bodies, (0, 2, 2), strict=True):
            os.chdir(self.folder_with_tetrahedron(namesake))
            bounds = self.bounds_of_pieces(fx.adopt(body, amount=3))
            self.assert_near(bounds, (0, 0, 1, 1, 1, 2), 0.05)

    def test_the_collision_shape_stands_in_for_a_file_in_a_folder_that_was_never_seen(self):
        os.chdir(self.folder_with_tetrahedron(1))
        body = self.load()
        os.chdir(self.folder_with_tetrahedron(0))
        with self.assertWarnsRegex(RuntimeWarning, r"\.obj cannot be read.*stands in"):
            rigid = self.fx.adopt(body, amount=3)
        self.assert_near(self.bounds_of_pieces(rigid), (0, 0, 1, 1, 1, 2), 0.05)

    def test_a_shot_hits_from_any_distance(self):
        wall = self.wall()
        for distance in (1e-4, 0.005, 0.02):
            self.assertEqual(self.fx.shoot((-0.05 - distance, 0, 1), (1, 0, 0)).body, wall)


class Pieces(Stage):
    def test_they_keep_the_friction_that_was_set(self):
        body = self.box((0, 0, 0.25), mass=10)
        self.sim.changeDynamics(body, -1, lateralFriction=0.2)
        rigid = self.fx.adopt(body, amount=2)
        rigid.demolish()
        self.assertAlmostEqual(self.sim.getDynamicsInfo(rigid.pieces[0].body, -1)[1], 0.2)

    def test_they_end_past_the_bounds(self):
        fx = brisance.attach(self.sim, bounds_low=(-99, -99, -1), bounds_high=(99, 99, 99))
        rigid = fx.adopt(self.box((60, 0, 0), mass=10), amount=3)
        rigid.demolish()
        causes = [event.cause for event in fx.step(150) if event.kind == "fade"]
        self.assertEqual((causes, len(rigid.pieces)), (["bounds"] * 3, 0))

    def test_each_seed_collapses_other_shards(self):
        anchors = [((-9, -9, 0), (9, 9, 0.1))]
        wall = self.fx.add_structure(self.wall(), anchors=anchors, shards={"amount": 30})
        broken = []
        for seed in (1, 2, 1):
            wall.collapse(0.3, "random", seed)
            broken.append([event.point for event in self.fx.step() if event.kind == "bond_broken"])
            wall.reset()
        self.assertEqual(broken[0], broken[2])
        self.assertNotEqual(broken[0], broken[1])
        self.assertRaisesRegex(brisance.ArgumentError, "seed is 1", wall.collapse, 1, "area", 1)
