"""pybullet's KUKA arm sweeps pybullet's mug off a table, and it shatters on the floor.

python mug.py                 with no display; writes mug.png
python mug.py --gui           in a window
"""

import argparse
import math
import struct
import time
import zlib
from pathlib import Path

import pybullet as p
import pybullet_data

import brisance

TABLE_TOP = 0.625
TIME_STEP = 1 / 240
SECONDS = 2.5
# The angles of the arm's joints that hold its hand just over the table.
REACH = [0.0, 1.2, 0.0, -1.25, 0.0, 0.7, 0.0]


def swing(arm: int, seconds: float) -> None:
    """Turn the arm about its base, from 0.6 rad before the mug to 0.6 rad past it."""
    share = min(max(seconds - 0.2, 0) / 0.7, 1)
    angles = [-0.6 * math.cos(math.pi * share), *REACH[1:]]
    p.setJointMotorControlArray(arm, range(len(angles)), p.POSITION_CONTROL, angles)


def photograph(target: list[float], distance: float, pitch: float) -> list[bytes]:
    """Give the rows of an RGBA picture from pybullet's camera."""
    width, height = 480, 400
    view = p.computeViewMatrixFromYawPitchRoll(target, distance, 125, pitch, 0, 2)
    lens = p.computeProjectionMatrixFOV(45, width / height, 0.05, 20)
    pixels = bytes(p.getCameraImage(width, height, view, lens, lightDirection=(2, 1, 3))[2])
    return [pixels[4 * width * row : 4 * width * (row + 1)] for row in range(height)]


def write_png(path: Path, pictures: list[list[bytes]]) -> None:
    """Write the pictures side by side."""
    rows = [b"".join(parts) for parts in zip(*pictures, strict=True)]
    header = struct.pack(">IIBBBBB", len(rows[0]) // 4, len(rows), 8, 6, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows), 9)
    chunks = [
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + data, b"IEND")
    ]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--gui", action="store_true", help="show it in a window")
    parser.add_argument("--png", type=Path, default=Path("mug.png"), help="the picture to write")
    arguments = parser.parse_args()

    p.connect(p.GUI if arguments.gui else p.DIRECT)
    p.setAdditionalSearchPath(pybullet_data.getDataPath())
    p.setGravity(0, 0, -9.81)
    p.loadURDF("plane.urdf")
    p.loadURDF("table/table.urdf")
    arm = p.loadURDF("kuka_iiwa/model.urdf", (-0.35, 0.25, TABLE_TOP), useFixedBase=True)
    for joint, angle in enumerate([-0.6, *REACH[1:]]):
        p.resetJointState(arm, joint, angle)
    body = p.loadURDF("objects/mug.urdf", (0.27, 0.38, TABLE_TOP + 0.002))

    fx = brisance.attach(p)
    china = brisance.Material("glass", surface="china", break_speed=3)
    mug = fx.adopt(body, material=china, mass=0.35, amount=24, contact_bias=0.4)

    pictures = [photograph([0.1, 0.4, 0.6], 1.9, -18)]
    for step in range(round(SECONDS / TIME_STEP)):
        swing(arm, step * TIME_STEP)
        for event in fx.step():
            if event.kind == "demolition":
                print(
                    f"{event.time:.2f} s: the {event.name} met body {event.other} at "
                    f"{event.speed:.1f} m/s and broke into {len(event.pieces)} pieces"
                )
        if arguments.gui:
            time.sleep(2 * TIME_STEP)
    if not mug.pieces:
        raise SystemExit("the mug is still whole")

    centres = [piece.centre for piece in mug.pieces]
    middle = [sum(axis) / len(centres) for axis in zip(*centres, strict=True)]
    write_png(arguments.png, [*pictures, photograph(middle, 0.6, -35)])
    print(f"wrote {arguments.png}")


if __name__ == "__main__":
    main()
