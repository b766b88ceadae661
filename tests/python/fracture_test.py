import ctypes
import math
import re
import unittest
from array import array
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args, get_type_hints

import brisance
from brisance._options import FractureOptions
from meshes import TRIANGLES, box_vertices, is_closed, volume_of

try:
    import numpy as np
except ImportError:
    np = None

CUBE = box_vertices()


def bits(result):
    return [(p.origin, p.vertices.tobytes(), p.triangles.tobytes()) for p in result.pieces]


class Pieces(unittest.TestCase):
    def test_pieces_are_closed_and_fill_the_solid(self):
        pieces = brisance.fracture(CUBE, TRIANGLES, amount=20).pieces
        self.assertEqual(len(pieces), 20)
        self.assertAlmostEqual(sum(map(volume_of, pieces)), 8, places=4)
        for piece in pieces:
            self.assertTrue(is_closed(piece))
            self.assertAlmostEqual(piece.volume, volume_of(piece), places=5)

    def test_a_material_chooses_the_faces_and_a_setting_overrides_it(self):
        def triangles(**options):
            pieces = brisance.fracture(CUBE, TRIANGLES, amount=10, **options).pieces
            self.assertAlmostEqual(sum(map(volume_of, pieces)), 8, places=3)
            return sum(len(piece.triangles) for piece in pieces)

        rough = triangles(material="concrete")
        self.assertGreater(rough, 3 * triangles())
        self.assertGreater(rough, 3 * triangles(material="concrete", roughness=0))
        self.assertGreater(rough, 3 * triangles(material=brisance.Material(break_roughness=0)))
        self.assertRaisesRegex(ValueError, "one of 'concrete'", triangles, material="cheese")

    def test_a_hollow_cube_has_the_volume_of_its_walls(self):
        pieces = brisance.fracture(CUBE, TRIANGLES, hollow=0.1).pieces
        self.assertAlmostEqual(sum(map(volume_of, pieces)), 8 - 1.8**3, places=3)
        self.assertTrue(all(map(is_closed, pieces)))

    def test_a_slice_gives_two_known_halves(self):
        result = brisance.fracture(
            CUBE, TRIANGLES, pattern="slices", planes=[((0.5, 0, 0), (1, 0, 0))]
        )
        small, large = sorted(result.pieces, key=lambda piece: piece.volume)
        self.assertAlmostEqual(small.volume, 2, places=5)
        self.assertAlmostEqual(small.origin[0] + small.centre[0], 0.75, places=5)
        self.assertAlmostEqual(large.inertia[0][0], 6 * (2**2 + 2**2) / 12, places=4)
        (bond,) = result.bonds
        self.assertEqual((bond.first, bond.second), (0, 1))
        self.assertAlmostEqual(bond.area, 4, places=5)
        self.assertAlmostEqual(bond.centre[0], 0.5, places=5)
        self.assertAlmostEqual(abs(bond.normal[0]), 1, places=5)
        (hull,) = small.hulls
        self.assertAlmostEqual(min(x for x, _, _ in hull.tolist()), -0.25, places=3)
        for row, is_cut in zip(small.triangles.tolist(), small.is_cut, strict=True):
            on_plane = all(abs(small.vertices[i, 0] + small.origin[0] - 0.5) < 1e-5 for i in row)
            self.assertEqual(is_cut, on_plane)

    def test_every_pattern_keeps_the_volume(self):
        extra = {
            "points": {"sites": [(0.5, 0, 0), (-0.5, 0.1, 0)]},
            "slices": {"planes": [((0, 0, 0), (1, 1, 0))]},
        }
        seen = []
        for pattern in get_args(get_type_hints(FractureOptions)["pattern"]):
            result = brisance.fracture(CUBE, TRIANGLES, pattern=pattern, **extra.get(pattern, {}))
            self.assertGreater(len(result.pieces), 1, pattern)
            self.assertAlmostEqual(sum(map(volume_of, result.pieces)), 8, places=3)
            self.assertNotIn(bits(result), seen, pattern)
            seen.append(bits(result))

    def test_an_impact_makes_the_pieces_near_it_small(self):
        pieces = brisance.fracture(
            CUBE, TRIANGLES, amount=40, impact=CUBE[0], contact_bias=1
        ).pieces
        volumes = [p.volume for p in sorted(pieces, key=lambda p: math.dist(p.origin, CUBE[0]))]
        self.assertLess(10 * sum(volumes[:10]), sum(volumes[-10:]))

    def test_uvs_and_normals_are_carried_over(self):
        uvs = [(x, y) for x, y, _ in CUBE]
        for piece in brisance.fracture(CUBE, TRIANGLES, uvs=uvs, normals=[(0, 0, 2)] * 8).pieces:
            for row, is_cut in zip(piece.triangles.tolist(), piece.is_cut, strict=True):
                for i in () if is_cut else row:
                    self.assertAlmostEqual(
                        piece.uvs[i, 1], piece.vertices[i, 1] + piece.origin[1], 4
                    )
                    self.assertAlmostEqual(piece.normals[i, 2], 1, 4)

    def test_the_seed_alone_decides_on_any_thread(self):
        with ThreadPoolExecutor(4) as pool:
            runs = list(
                pool.map(lambda s: bits(brisance.fracture(CUBE, TRIANGLES, seed=s)), [1, 2] * 4)
            )
        self.assertEqual(runs, runs[:2] * 4)
        self.assertNotEqual(runs[0], runs[1])

    def test_the_version_is_the_one_that_pip_gives(self):
        text = (Path(__file__).parents[2] / "bindings/python/pyproject.toml").read_text()
        self.assertEqual(re.search(r'^version = "(.*)"', text, re.M)[1], brisance.__version__)


class Arrays(unittest.TestCase):
    def setUp(self):
        self.wanted = bits(brisance.fracture(CUBE, TRIANGLES))

    def check(self, vertices, triangles):
        self.assertEqual(bits(brisance.fracture(vertices, triangles)), self.wanted)

    def test_flat_lists_and_the_standard_library_s_buffers(self):
        flat, indices = sum(CUBE, ()), sum(TRIANGLES, ())
        self.check(flat, indices)
        self.check(array("d", flat), array("H", indices))
        self.check(iter(CUBE), bytes(indices))
        self.check((ctypes.c_float * 3 * 8)(*CUBE), (ctypes.c_long * 36)(*indices))

    def test_a_soup_needs_no_triangles(self):
        pieces = brisance.fracture([CUBE[i] for row in TRIANGLES for i in row]).pieces
        self.assertAlmostEqual(sum(map(volume_of, pieces)), 8, places=4)

    @unittest.skipUnless(np, "needs NumPy")
    def test_any_dtype_and_stride(self):
        for dtype in ("f2", "f4", "f8", ">f4", ">f8", "i1", "i4", "i8", ">i8", "g", object):
            with self.subTest(dtype):
                self.check(np.array(CUBE, dtype), TRIANGLES)
        for dtype in ("u1", "i2", "u2", "i4", "u4", "i8", "u8", ">u2", ">i8"):
            with self.subTest(dtype):
                self.check(CUBE, np.array(TRIANGLES, dtype))
        records = np.zeros(8, [("flag", "u1"), ("position", "f8", 3)])
        records["position"] = CUBE
        backward = np.array(CUBE[::-1], "f4")[::-1]
        wide = np.hstack([CUBE, CUBE])[:, :3]
        for vertices in (records["position"], backward, wide, np.asfortranarray(CUBE)):
            self.check(vertices, np.asfortranarray(TRIANGLES))
        self.check(list(np.array(CUBE, "f4")), list(np.array(TRIANGLES)))

    @unittest.skipUnless(np, "needs NumPy")
    def test_numpy_takes_the_results_and_gives_the_settings(self):
        result = brisance.fracture(
            CUBE, TRIANGLES, amount=np.int64(5), decompose=np.True_, axis=np.ones(3, "f4")
        )
        piece = result.pieces[4]
        corners = np.asarray(piece.vertices)[np.asarray(piece.triangles)]
        self.assertEqual(corners.dtype, np.float32)
        self.assertAlmostEqual(np.linalg.det(corners).sum() / 6, piece.volume, places=4)
        with self.assertRaisesRegex(ValueError, r"vertices has the shape \(3, 8\)"):
            brisance.fracture(np.array(CUBE).T, TRIANGLES)
        with self.assertRaisesRegex(TypeError, "vertices has items of the format"):
            brisance.fracture(np.array(CUBE, complex), TRIANGLES)


class Errors(unittest.TestCase):
    def test_each_names_its_cause(self):
        bad = brisance.ArgumentError
        cases = [
            (bad, "^amount is 0: it must be from 1 to 100000", {"amount": 0}),
            (bad, "^amount is -1", {"amount": -1}),
            (bad, "^amount is 4294967297", {"amount": 2**32 + 1}),
            (bad, "^seed is -1", {"seed": -1}),
            (bad, "^contact_bias is NaN", {"contact_bias": math.nan}),
            (bad, "^pattern is 'glass': it must be one of 'voronoi'", {"pattern": "glass"}),
            (bad, "sites", {"pattern": "points"}),
            (bad, "^impact is", {"impact": (1, 2)}),
            (bad, "^uvs has 7 rows, and vertices has 8", {"uvs": [(0, 0)] * 7}),
            (bad, "^vertices is empty", {"vertices": []}),
            (bad, "^triangles is empty", {"triangles": []}),
            (bad, "^vertices must have rows of 3", {"vertices": [(1, 2, 3), (1, 2)]}),
            (bad, "^triangles has a number that is negative", {"triangles": [(0, 1, -1)]}),
            (bad, "8", {"triangles": [(0, 1, 8)]}),
            (bad, "NaN|finite", {"vertices": [(math.nan, 0, 0), *CUBE[1:]]}),
            (TypeError, "^triangles must be an array of integers", {"triangles": [(0.0, 1, 2)]}),
            (TypeError, "^vertices must be an array of numbers", {"vertices": None}),
            (TypeError, "^amount is 2.5: it must be an integer", {"amount": 2.5}),
            (TypeError, "^decompose is 'no'", {"decompose": "no"}),
            (TypeError, "^axis is 1: it must be three numbers", {"axis": 1}),
            (TypeError, "^'pieces' is not a setting", {"pieces": 3}),
        ]
        for kind, message, arguments in cases:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                brisance.fracture(**{"vertices": CUBE, "triangles": TRIANGLES, **arguments})
