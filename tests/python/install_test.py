"""Each way to install that docs/python.md gives, in an empty folder and with no network."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import brisance
from manual import ROOT, examples

PIP = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir", "--disable-pip-version-check"]
# Unoptimised, and in a folder that is the same in every copy, so that ccache compiles only once.
BUILD = [
    "--no-index",
    "--no-build-isolation",
    "--config-settings=cmake.define.CMAKE_C_FLAGS_RELEASE=-O0",
    "--config-settings=build-dir=build",
]


class Routes(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.work = Path(folder.name).resolve()
        self.checkout = self.work / "my checkout"
        for name in ("src", "bindings/python", "third_party"):
            shutil.copytree(
                ROOT / name, self.checkout / name, ignore=shutil.ignore_patterns("build")
            )
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / name, self.checkout)
        self.environment = os.environ | {
            "PYTHONPATH": str(self.work / "site"),
            "TMPDIR": str(self.work),
            "CCACHE_BASEDIR": str(self.work),
            "CCACHE_NOHASHDIR": "1",
            "CCACHE_DEPEND": "1",
            "CMAKE_BUILD_PARALLEL_LEVEL": "2",
            "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache") or "",
        }

    def call(self, *command):
        run = subprocess.run(
            command,
            cwd=self.work,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def install(self, source):
        self.call(*PIP, "install", *BUILD, "--target", "site", source)

    def break_a_wall(self):
        output = self.call(sys.executable, "-c", examples()[0] + "print(brisance.__file__)")
        self.assertIn("collision 30", output)
        self.assertIn(str(self.work / "site"), output)
        shutil.rmtree(self.work / "site")

    def test_the_checkout_and_then_a_wheel(self):
        self.install(self.checkout / "bindings/python")
        self.break_a_wall()

        self.call(*PIP, "wheel", *BUILD, self.checkout / "bindings/python")
        (wheel,) = self.work.glob(f"brisance-{brisance.__version__}-cp310-abi3-*.whl")
        with zipfile.ZipFile(wheel) as archive:
            names = {Path(name).name for name in archive.namelist()}
        others = {name for name in names if not name.endswith(".py")}
        metadata = {"LICENSE", "METADATA", "RECORD", "WHEEL"}
        self.assertEqual(others - metadata, {"py.typed", "_native.pyi", "_native.abi3.so"})
        self.assertIn("LICENSE", names)
        shutil.rmtree(self.checkout)
        self.install(wheel)
        self.break_a_wall()

    def test_a_git_url(self):
        git = ["git", "-C", self.checkout, "-c", "user.name=test", "-c", "user.email=test"]
        self.call(*git, "init", "--quiet")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--quiet", "--no-gpg-sign", "--message=Release")
        self.install(f"git+{self.checkout.as_uri()}#subdirectory=bindings/python")
        self.break_a_wall()
