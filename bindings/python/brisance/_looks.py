"""What a user's body looks like, so that its pieces can look the same."""

from __future__ import annotations

import operator
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._arrays import MeshBytes, Pose, Vec3, Vector, numbers
from ._errors import ArgumentError
from ._mesh_files import SUFFIXES, read_mesh
from ._outlines import fit

if TYPE_CHECKING:
    from ._link import Link

# With its pose in the body's frame, and its scale.
PlacedMesh: TypeAlias = tuple[MeshBytes, Pose, Vec3]

WHITE = (1.0, 1.0, 1.0, 1.0)
NO_TEXTURE = -1


class Look(NamedTuple):
    color: tuple[float, ...]
    texture: int


# Of a body that is not drawn, and of what only a snapshot knows.
PLAIN = Look(WHITE, NO_TEXTURE)


def look_of(link: Link, color: Vector | None, texture: int | None) -> Look:
    """Give the look of its first visual shape. A colour alone means no texture."""
    shapes = link.visual_shapes()
    look = Look(tuple(shapes[0][7]), shapes[0][8]) if shapes else PLAIN
    if color is not None:
        look = Look((*numbers("color", color, 3, 4), 1.0)[:4], NO_TEXTURE)
    if texture is None:
        return look
    if not NO_TEXTURE <= operator.index(texture) < 2**31:
        raise ArgumentError(f"texture is {texture}: it must come from loadTexture, or be -1")
    return Look(look.color, operator.index(texture))


def _read_shape(link: Link, shape: tuple[Any, ...]) -> PlacedMesh:
    """pybullet keeps a relative path as it was given, and the working folder may have changed."""
    name = Path(os.fsdecode(shape[4]))
    paths = dict.fromkeys(folder / name for folder in (Path.cwd(), *link.client.folders))
    found = dict.fromkeys(read_mesh(path) for path in paths if path.is_file()) or [read_mesh(name)]
    meshes: list[PlacedMesh] = [(mesh, (shape[5], shape[6]), shape[3]) for mesh in found]
    solid = link.sound_out(1) if len(meshes) > 1 else []
    if not solid:
        return meshes[0]
    return min(meshes, key=lambda mesh: fit(link.place_points(*mesh), solid).error)


def meshes_of(link: Link, shapes: list[tuple[Any, ...]]) -> list[PlacedMesh]:
    """Read the files of these shapes; nothing unless each has one of a kind that we read.

    Of several files that a path could mean, the one most like the collision shape is taken.
    """
    if not all(Path(os.fsdecode(shape[4])).suffix.lower() in SUFFIXES for shape in shapes):
        return []
    return [_read_shape(link, shape) for shape in shapes]


def meshes_of_body(link: Link) -> list[PlacedMesh]:
    """Give what it is drawn with. With nothing, its collision shape is to stand in."""
    if not link.is_drawn_in_place:
        return []
    shapes = link.visual_shapes()
    try:
        return meshes_of(link, shapes) or meshes_of(link, link.collision_shapes())
    except ArgumentError as error:
        is_lost = isinstance(error.__cause__, FileNotFoundError) and not any(
            Path(os.fsdecode(shape[4])).is_absolute() for shape in shapes
        )
        if not is_lost or link.is_concave():
            raise
        warnings.warn(f"{error}. Its collision shape stands in", RuntimeWarning, stacklevel=4)
        return []
