"""Users' arrays and vectors, checked and packed for the core."""

from __future__ import annotations

import math
import re
import struct
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from ._errors import ArgumentError

Vec3: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]
Pose: TypeAlias = tuple[Vec3, Quat]
Vector: TypeAlias = Iterable[float]
# A buffer such as a NumPy array, or a sequence of rows or of numbers.
Array: TypeAlias = Iterable[Any]
# Positions, indices, normals and UVs.
MeshBytes: TypeAlias = tuple[bytes, bytes | None, bytes | None, bytes | None]

ZERO: Vec3 = (0.0, 0.0, 0.0)
ONE: Vec3 = (1.0, 1.0, 1.0)
IDENTITY: Pose = (ZERO, (0.0, 0.0, 0.0, 1.0))


def numbers(name: str, value: Vector, *counts: int) -> tuple[float, ...]:
    wanted = f"{name} is {value!r}: it must be {' or '.join(map(str, counts))} finite numbers"
    try:
        items = tuple(array("d", list(value)))
    except TypeError:
        raise TypeError(wanted) from None
    if len(items) not in counts or not all(map(math.isfinite, items)):
        raise ArgumentError(wanted)
    return items


def vector(name: str, value: Vector) -> Vec3:
    x, y, z = numbers(name, value, 3)
    return x, y, z


def pairs(name: str, value: Iterable[Iterable[Vector]], meaning: str) -> list[tuple[Vec3, Vec3]]:
    try:
        return [(vector(name, first), vector(name, second)) for first, second in value]
    except (TypeError, ValueError):
        raise ArgumentError(f"{name} is {value!r}: it must list pairs of {meaning}") from None


def rotation(name: str, value: Vector) -> Quat:
    items = numbers(name, value, 4)
    length = math.hypot(*items)
    if length == 0:
        raise ArgumentError(f"{name} is zero, which is no rotation")
    x, y, z, w = (item / length for item in items)
    return x, y, z, w


def _from_buffer(name: str, view: memoryview, width: int) -> Sequence[Any]:
    is_flat = view.ndim == 1 and len(view) % width == 0
    if not is_flat and math.prod((view.shape or ())[1:]) != width:
        raise ArgumentError(f"{name} has the shape {view.shape}: it must be (n, {width})")
    match = re.fullmatch(r"([@=<>!]?)([bBhHiIlLqQnNefd])", view.format)
    if not match:
        raise TypeError(f"{name} has items of the format {view.format!r}: they must be numbers")
    order, code = match.groups()
    if code in "lLnN":  # their size depends on the platform, and on `order`
        code = ("iI" if view.itemsize == 4 else "qQ")[code.isupper()]
    if order in "@=" and code != "e":
        return array(code, view.tobytes())
    return struct.unpack(f"{order}{view.nbytes // view.itemsize}{code}", view.tobytes())


def _from_rows(name: str, value: Array, width: int) -> Sequence[Any]:
    items = list(value)
    is_flat = not items or not isinstance(items[0], Iterable)
    if is_flat and len(items) % width == 0:
        return items
    if is_flat or any(len(row) != width for row in items):
        raise ArgumentError(f"{name} must have rows of {width} numbers")
    return [item for row in items for item in row]


def pack(name: str, value: Array, width: int, code: str) -> bytes:
    """Give rows of `width` numbers as the bytes of an `array` with this type code."""
    source: Any = value.__array__() if hasattr(value, "__array__") else value
    try:
        view = memoryview(source)
    except (TypeError, ValueError):
        view = None
    # Python objects and long doubles can be read only one by one.
    items = None if view is None or view.format in ("O", "g") else _from_buffer(name, view, width)
    try:
        return array(code, _from_rows(name, source, width) if items is None else items).tobytes()
    except TypeError:
        kind = "integers" if code == "I" else "numbers"
        raise TypeError(f"{name} must be an array of {kind}") from None
    except OverflowError:
        raise ArgumentError(f"{name} has a number that is negative or too large") from None


def pack_mesh(
    vertices: Array, triangles: Array | None, normals: Array | None = None, uvs: Array | None = None
) -> MeshBytes:
    positions = pack("vertices", vertices, 3, "f")
    indices = None if triangles is None else pack("triangles", triangles, 3, "I")
    if not positions or indices == b"":
        raise ArgumentError(f"{'triangles' if positions else 'vertices'} is empty")

    def per_vertex(name: str, value: Array | None, width: int) -> bytes | None:
        packed = None if value is None else pack(name, value, width, "f")
        if packed is not None and len(packed) * 3 != len(positions) * width:
            have, need = len(packed) // (4 * width), len(positions) // 12
            raise ArgumentError(f"{name} has {have} rows, and vertices has {need}")
        return packed

    return positions, indices, per_vertex("normals", normals, 3), per_vertex("uvs", uvs, 2)


def table(data: bytes, width: int, code: Any = "f") -> memoryview[Any]:
    """View packed items of four bytes as rows."""
    view: memoryview[Any] = memoryview(data).cast(code, (len(data) // (4 * width), width))
    return view
