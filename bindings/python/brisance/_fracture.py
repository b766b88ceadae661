"""Fracture with no physics: arrays in, pieces and bonds out."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native
from ._arrays import Array, Vec3, Vector, pack_mesh, table, vector
from ._options import FractureOptions, Material, Preset, as_material, prepare, wall_thickness

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False, kw_only=True)
class Piece:
    """A closed mesh with the source's axes. Add `origin` to put it in its place.

    The arrays are read-only, and `numpy.asarray` takes them without a copy.
    """

    origin: Vec3
    """In the source's coordinates, close to the centre of mass."""
    volume: float
    centre: Vec3 = field(repr=False)
    """Of mass, from `origin`."""
    inertia: tuple[Vec3, Vec3, Vec3] = field(repr=False)
    """The tensor about the centre, at a density of 1."""
    vertices: memoryview[float] = field(repr=False)
    """(n, 3) float32."""
    normals: memoryview[float] = field(repr=False)
    """(n, 3) float32."""
    uvs: memoryview[float] | None = field(repr=False)
    """(n, 2) float32."""
    triangles: memoryview = field(repr=False)
    """(m, 3) uint32, counter-clockwise seen from outside."""
    is_cut: memoryview[bool] = field(repr=False)
    """(m,) bool: the triangles that breaking or repair made."""
    hulls: tuple[memoryview[float], ...] = field(repr=False)
    """The (k, 3) float32 corners of each convex hull of its collider."""


@dataclass(frozen=True, kw_only=True)
class Bond:
    """All the cut faces that two pieces share."""

    first: int
    second: int
    area: float
    centre: Vec3
    normal: Vec3
    """From the first piece to the second."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fracture:
    """What `fracture` returns."""

    pieces: tuple[Piece, ...]
    bonds: tuple[Bond, ...]


def fracture(
    vertices: Array,
    triangles: Array | None = None,
    *,
    normals: Array | None = None,
    uvs: Array | None = None,
    impact: Vector | None = None,
    material: Preset | Material | None = None,
    hollow: float | None = None,
    **options: Unpack[FractureOptions],
) -> Fracture:
    """Break a mesh, which need not be closed. The same arguments give the same pieces.

    Without `triangles`, every three vertices are one. With a `material` the pieces are shaped as
    its own are, and with `hollow` the mesh first gets walls of that thickness. Other threads run
    while it works.
    """
    point = None if impact is None else vector("impact", impact)
    mesh = pack_mesh(vertices, triangles, normals, uvs)
    own = None if material is None else as_material(material)
    like = (own._preset, own._options) if own else None
    pieces, bonds = _native.fracture(mesh, point, like, wall_thickness(hollow), prepare(options))
    return Fracture(
        pieces=tuple(
            Piece(
                origin=origin,
                volume=volume,
                centre=centre,
                inertia=inertia,
                vertices=table(arrays[0], 3),
                triangles=table(arrays[1] or b"", 3, "I"),
                normals=table(arrays[2] or b"", 3),
                uvs=table(arrays[3], 2) if arrays[3] else None,
                is_cut=memoryview(is_cut).cast("?"),
                hulls=tuple(table(hull, 3) for hull in hulls),
            )
            for arrays, is_cut, hulls, origin, centre, volume, inertia in pieces
        ),
        bonds=tuple(
            Bond(first=first, second=second, area=area, centre=centre, normal=normal)
            for first, second, area, centre, normal in bonds
        ),
    )
