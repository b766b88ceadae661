import contextlib
import importlib.util
import io
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import pybullet as p

from manual import ROOT, examples


class Examples(unittest.TestCase):
    @unittest.skipUnless(importlib.util.find_spec("numpy"), "needs NumPy")
    def test_those_of_the_manual_print_what_their_comments_say(self):
        self.addCleanup(p.disconnect)
        names = {}
        self.assertGreater(len(examples()), 3)
        for code in examples():
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code, names)
            wanted = re.findall(r"print\(.*\)  # (.*)", code)
            self.assertEqual(output.getvalue().splitlines(), wanted, code)

    def test_the_robot_knocks_the_mug_off_the_table_and_it_shatters_on_the_floor(self):
        with tempfile.TemporaryDirectory() as folder:
            command = [
                sys.executable,
                "-B",
                "-W",
                "error",
                ROOT / "bindings/python/examples/mug.py",
            ]
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            self.assertEqual(run.returncode, 0, run.stderr)
            self.assertTrue(Path(folder, "mug.png").read_bytes().startswith(b"\x89PNG"))
        ((speed, count),) = re.findall(r"met body 0 at (\S+) m/s and broke into (\d+)", run.stdout)
        # That of a fall from the table's height.
        self.assertAlmostEqual(float(speed), (2 * 9.81 * 0.625) ** 0.5, delta=0.5)
        self.assertGreaterEqual(int(count), 20)
