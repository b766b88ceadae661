"""A script written against release 1.0's command: its flags, JSON keys and exit statuses.

    commands.py BRISANCE

It never changes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = str(Path(sys.argv[1]).resolve())
SCENE = str(Path(__file__).resolve().with_name("crate.c"))
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

RUN_KEYS = """scene seed settings hz passed steps start seconds hash pieces events metrics
    step_ms_median step_ms_worst expectations failures skipped"""
SHIPPED = """activator arch barrels bomb bridge character cluster collapse crash demolition drop
    fading hood mirror patterns pileup prop reference refracture shoot showcase slice tower wall
    window"""


def call(folder, words, status=0, keys=""):
    arguments = [SCENE if word == "SCENE" else word for word in words.split()]
    done = subprocess.run(
        [COMMAND, *arguments, "--json"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == status, (words, done.returncode, done.stderr)
    answer = json.loads(done.stdout)
    assert set(keys.split()) <= set(answer), (words, answer)
    return answer


def every_flag_is_offered():
    for line in Path(__file__).with_name("flags.txt").read_text().splitlines():
        name, *flags = line.split()
        offered = subprocess.check_output([COMMAND, name, "--help"], text=True).split()
        assert set(flags) <= set(offered), (name, set(flags) - set(offered))


def models(folder):
    (folder / "in.obj").write_text(TETRAHEDRON)
    call(folder, "inspect in.obj")
    call(folder, "fracture in.obj -o out.obj --pieces 6 --seed 3 --impact 0.1,0.1,0.1 --bias 0.5")
    assert (folder / "out.obj").read_text().count("\no ") == 6
    call(folder, "fracture in.obj -o out.glb --pattern slabs --depth 2")
    call(folder, "inspect out.glb")
    call(folder, "inspect missing.glb", 2, "error")


def scenes(folder):
    listed = call(folder, "list")["scenes"]
    assert set(SHIPPED.split()) <= {scene["name"] for scene in listed}
    assert {"name", "summary", "seconds", "settings"} <= set(listed[0])
    whole = call(folder, "run SCENE --seed 2 --trace t.csv --glb t.glb --save t.snap", 0, RUN_KEYS)
    assert (whole["steps"], whole["pieces"], whole["events"]["demolition"]) == (150, 30, 1)
    assert (folder / "t.csv").read_text().startswith("step,time,hash")
    assert call(folder, "run SCENE --seed 2 --load t.snap --seconds 0.5")["pieces"] == 30
    gentle = call(folder, "run SCENE --set height=1 --hz 30 --workers 2", 1, RUN_KEYS)
    assert (gentle["failures"][0]["actual"], gentle["failures"][0]["wanted"]) == (0, 30)
    call(folder, "run wall --set nothing=1", 2, "error")


def regressions(folder):
    keys = "passed runs failed results"
    call(folder, "record SCENE --baselines kept", 0, keys)
    result = call(folder, "check --baselines kept --junit c.xml", 0, keys)["results"][0]
    assert (result["comparison"], result["first_different_step"]) == ("exact", None)
    assert "<testcase" in (folder / "c.xml").read_text()
    assert call(folder, "check --baselines kept --set height=7", 1, keys)["results"][0]["repeat"]
    swept = call(folder, "sweep SCENE --seeds 1..4 --shard 2/2 --jobs 1 --junit s.xml", 0, keys)
    assert [result["seed"] for result in swept["results"]] == [2, 4]


every_flag_is_offered()
with tempfile.TemporaryDirectory() as work:
    for part in (models, scenes, regressions):
        part(Path(work))
