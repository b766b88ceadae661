"""A script written against release 1.1's command: the flags and scenes that it added.

    commands.py BRISANCE

It never changes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = str(Path(sys.argv[1]).resolve())
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
SETTINGS = {
    "breach": "model material",
    "building": "model height material thickness charges",
    "drop": "material hollow",
    "materials": "",
    "quake": "",
    "range": "",
    "shoot": "material hollow",
}


def call(folder, words, status=0):
    done = subprocess.run(
        [COMMAND, *words.split(), "--json"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == status, (words, done.returncode, done.stderr)
    return json.loads(done.stdout)


def every_flag_is_offered():
    for line in Path(__file__).with_name("flags.txt").read_text().splitlines():
        name, *flags = line.split()
        offered = subprocess.check_output([COMMAND, name, "--help"], text=True).split()
        assert set(flags) <= set(offered), (name, set(flags) - set(offered))


def models(folder):
    (folder / "in.obj").write_text(TETRAHEDRON)
    call(folder, "inspect in.obj --up z --scale 2")
    call(folder, "fracture in.obj -o rough.glb --material concrete --rough 0.01 --per-node")
    call(folder, "fracture in.obj -o hollow.glb --hollow 0.05 --mapping-scale 2")
    call(folder, "inspect hollow.glb")
    assert "error" in call(folder, "fracture in.obj -o out.glb --material cheese", 2)


def scenes(folder):
    listed = {scene["name"]: scene["settings"] for scene in call(folder, "list")["scenes"]}
    for name, settings in SETTINGS.items():
        assert set(settings.split()) <= set(listed[name]), name
    assert call(folder, "run breach --set material=brick --seconds 1")["events"]["demolition"] > 0


every_flag_is_offered()
with tempfile.TemporaryDirectory() as work:
    for part in (models, scenes):
        part(Path(work))
