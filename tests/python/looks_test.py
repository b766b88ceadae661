"""Pieces have the shape and the colours that the body had, in pybullet's camera."""

import math
import struct
import tempfile
from pathlib import Path

import pybullet as p

import brisance
from meshes import TRIANGLES, box_vertices
from stage import Stage


class Looks(Stage):
    def check_same_picture(self, body, distance, *, may_grow=False, **options):
        """At the moment of breaking, before any piece has moved."""
        target = self.position(body)
        eye = [at + distance * way for at, way in zip(target, (0.7, 0.5, 0.5), strict=True)]
        before = self.picture(eye, target)
        rigid = self.fx.adopt(body, **options)
        rigid.demolish()
        pieces = {piece.body for piece in rigid.pieces}
        pairs = list(zip(before, self.picture(eye, target), strict=True))
        covered = [
            (old, new)
            for old, new in pairs
            if old[1] == body or (new[1] in pieces and not may_grow)
        ]
        same = [
            math.dist(old[0], new[0]) < 40 and old[1] == body and new[1] in pieces
            for old, new in covered
        ]
        self.assertGreater(len(same), 200)
        self.assertGreater(sum(same) / len(same), 0.85)
        return rigid

    def test_primitives(self):
        turn = p.getQuaternionFromEuler((0.4, 0.9, 0))
        shapes = [
            (p.GEOM_BOX, {"halfExtents": (0.1, 0.2, 0.3)}, 0.048),
            (p.GEOM_SPHERE, {"radius": 0.3}, 4 / 3 * math.pi * 0.027),
            (p.GEOM_CYLINDER, {"radius": 0.15, "height": 0.6}, math.pi * 0.0225 * 0.6),
            (p.GEOM_CAPSULE, {"radius": 0.15, "height": 0.4}, math.pi * 0.0225 * 0.6),
        ]
        for x, (kind, size, volume) in enumerate(shapes):
            with self.subTest(kind):
                shape = self.sim.createCollisionShape(kind, **size)
                body = self.sim.createMultiBody(0, shape, -1, (-5 * x, 0, 1), turn, (0, 0, 0.1))
                self.sim.changeVisualShape(body, -1, rgbaColor=(0, 1, 0, 1))
                # pybullet draws a capsule with pointed ends, well inside its true shape.
                rigid = self.check_same_picture(body, 1.5, may_grow=kind == p.GEOM_CAPSULE)
                mass = sum(piece.mass for piece in rigid.pieces)
                self.assertAlmostEqual(mass / (2400 * volume), 1, delta=0.04)

    def test_a_hollow_mug(self):
        self.check_same_picture(self.sim.loadURDF("objects/mug.urdf", (0, 0, 1)), 0.4)

    def test_a_textured_duck_whose_centre_of_mass_is_off_its_origin(self):
        duck = self.sim.loadURDF("duck_vhacd.urdf", (0, 0, 1), (1, 0, 0, 1), globalScaling=5)
        self.check_same_picture(duck, 1)

    def test_a_texture_that_the_user_has_set_and_names(self):
        cube = self.sim.loadURDF("cube.urdf", (0, 0, 1))
        texture = self.sim.loadTexture("colors16.png")
        self.sim.changeVisualShape(cube, -1, textureUniqueId=texture)
        self.check_same_picture(cube, 2.5, texture=texture)

    def test_a_piece_too_large_for_one_call(self):
        rings = 110
        vertices = [
            (math.sin(a) * math.cos(b), math.sin(a) * math.sin(b), math.cos(a))
            for a in (math.pi * i / rings for i in range(rings + 1))
            for b in (2 * math.pi * j / rings for j in range(rings))
        ]
        quads = [
            (i + j, i + (j + 1) % rings) for i in range(0, rings**2, rings) for j in range(rings)
        ]
        triangles = [
            row for a, b in quads for row in ((a, a + rings, b), (b, a + rings, b + rings))
        ]
        ball = self.ball((0, 0, 2), (0, 0, 0), radius=1)
        self.sim.changeVisualShape(ball, -1, rgbaColor=(1, 1, 0, 1))
        self.check_same_picture(ball, 4, mesh=(vertices, triangles), amount=2)

    def test_a_given_mesh_and_colour(self):
        mesh = box_vertices(0.1, 0.1, 0.1), TRIANGLES
        box = self.fx.adopt(self.box((0, 0, 1)), mesh=mesh, color=(0, 0, 1))
        box.demolish()
        self.assertAlmostEqual(sum(piece.mass for piece in box.pieces), 2400 * 0.008, places=3)
        colors = [color for color, body in self.picture((1, 0, 1), (0, 0, 1)) if body > self.floor]
        self.assertTrue(colors and all(r == g == 0 < b for r, g, b in colors))


class Files(Stage):
    def body_from(self, name, data, flags=0):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, name)
        self.path.write_bytes(data)
        shape = self.sim.createCollisionShape(
            p.GEOM_MESH, fileName=str(self.path), meshScale=(0.1, 0.2, 0.3), flags=flags
        )
        return self.sim.createMultiBody(0, shape, basePosition=(0, 0, 1))

    def check_mass(self, rigid):
        self.assertAlmostEqual(sum(piece.mass for piece in rigid.pieces), 2400 * 0.048, places=2)

    def obj(self):
        lines = ["\ufeff# Würfel", "", *(f"v\t{x} {y} {z} 1 0 0" for x, y, z in box_vertices())]
        quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
        lines += ["f " + " ".join(str(i - 8) for i in quad) for quad in quads]
        return "\r\n".join(lines).encode()

    def test_an_obj_however_it_was_saved(self):
        rigid = self.fx.adopt(self.body_from("ein Würfel.OBJ", self.obj()))
        rigid.demolish()
        self.check_mass(rigid)

    def test_a_binary_stl(self):
        facets = [sum((box_vertices()[i] for i in row), ()) for row in TRIANGLES]
        data = b"solid".ljust(80) + struct.pack("<I", 12)
        data += b"".join(struct.pack("<12x9f2x", *facet) for facet in facets)
        rigid = self.fx.adopt(self.body_from("cube.stl", data))
        rigid.demolish()
        self.check_mass(rigid)

    def test_a_concave_body_breaks_but_cannot_move_whole(self):
        body = self.body_from("cube.obj", self.obj(), p.GEOM_FORCE_CONCAVE_TRIMESH)
        with self.assertRaisesRegex(brisance.UnsupportedError, "is concave"):
            self.fx.adopt(body, simulation="dynamic")
        rigid = self.fx.adopt(body)
        self.fx.explode((1, 0, 1), damage=500)
        self.check_mass(rigid)

    def test_a_file_that_has_gone_is_named(self):
        body = self.body_from("cube.obj", self.obj())
        self.path.unlink()
        with self.assertRaisesRegex(
            brisance.ArgumentError, r"cube\.obj cannot be read.*give mesh="
        ):
            self.fx.adopt(body)

    def test_a_hull_from_vertices(self):
        shape = self.sim.createCollisionShape(p.GEOM_MESH, vertices=box_vertices(0.1, 0.2, 0.3))
        rigid = self.fx.adopt(self.sim.createMultiBody(0, shape, basePosition=(0, 0, 1)))
        rigid.demolish()
        self.check_mass(rigid)
