"""What a user's body looks like, so that its pieces can look the same."""

from __future__ import annotations

import operator
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._arrays import MeshBytes, Pose, Vec3, Vector, numbers
from ._errors import ArgumentError
from ._mesh_files import SUFFIXES, read_mesh

if TYPE_CHECKING:
    from ._link import Link

# With its pose in the body's frame, and its scale.
PlacedMesh: TypeAlias = tuple[MeshBytes, Pose, Vec3]

WHITE = (1.0, 1.0, 1.0, 1.0)
NO_TEXTURE = -1


class Look(NamedTuple):
    color: tuple[float, ...]
    texture: int


def look_of(link: Link, color: Vector | None, texture: int | None) -> Look:
    """Give the look of its first visual shape. A colour alone means no texture."""
    shapes = link.visual_shapes()
    look = Look(tuple(shapes[0][7]), shapes[0][8]) if shapes else Look(WHITE, NO_TEXTURE)
    if color is not None:
        look = Look((*numbers("color", color, 3, 4), 1.0)[:4], NO_TEXTURE)
    if texture is None:
        return look
    if not NO_TEXTURE <= operator.index(texture) < 2**31:
        raise ArgumentError(f"texture is {texture}: it must come from loadTexture, or be -1")
    return Look(look.color, operator.index(texture))


def meshes_of(shapes: list[tuple[Any, ...]]) -> list[PlacedMesh]:
    """Read the files of these shapes; nothing unless each has one of a kind that we read."""
    paths = [Path(os.fsdecode(shape[4])) for shape in shapes]
    if not all(path.suffix.lower() in SUFFIXES for path in paths):
        return []
    return [
        (read_mesh(path), (shape[5], shape[6]), shape[3])
        for path, shape in zip(paths, shapes, strict=True)
    ]
