"""Shapes compared by how far they reach in each direction, for what pybullet does not tell."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ._arrays import Vec3


def directions(steps: int) -> list[Vec3]:
    """List unit vectors toward a grid on the faces of a cube. Each has its opposite among them."""
    grid = itertools.product(range(-steps, steps + 1), repeat=3)
    ways = [(x, y, z, math.hypot(x, y, z)) for x, y, z in grid if steps in map(abs, (x, y, z))]
    return [(x / length, y / length, z / length) for x, y, z, length in ways]


WAYS = directions(1)


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return float(sum(map(operator.mul, a, b)))


def reach_of_points(points: Sequence[Vec3]) -> list[float]:
    return [max(a * x + b * y + c * z for x, y, z in points) for a, b, c in WAYS]


def points_of_primitive(api: Any, shape: tuple[Any, ...]) -> list[Vec3]:
    """Give its outermost points in its own frame; none for a mesh or a plane."""
    kind, (a, b, c) = shape[2], shape[3]
    ways = directions(3)
    if kind == api.GEOM_BOX:
        return [(x * a, y * b, z * c) for x, y, z in itertools.product((-0.5, 0.5), repeat=3)]
    if kind == api.GEOM_SPHERE:
        return [(x * a, y * a, z * a) for x, y, z in ways]
    if kind == api.GEOM_CAPSULE:
        return [(x * b, y * b, z * b + math.copysign(a / 2, z)) for x, y, z in ways]
    if kind == api.GEOM_CYLINDER:
        rim = [(x, y, z, b / math.hypot(x, y)) for x, y, z in ways if x or y]
        return [(x * scale, y * scale, math.copysign(a / 2, z)) for x, y, z, scale in rim]
    return []


class Fit(NamedTuple):
    shift: Vec3  # that brings one shape nearest the other
    error: float  # m by which they still differ


def fit(points: Sequence[Vec3], target: Sequence[Vec3]) -> Fit:
    """Lay the hull of `points` over that of `target` without turning it, by least squares."""
    gaps = list(map(operator.sub, reach_of_points(target), reach_of_points(points)))
    x, y, z = (3 * dot(gaps, column) / len(WAYS) for column in zip(*WAYS, strict=True))
    errors = (abs(gap - dot(way, (x, y, z))) for gap, way in zip(gaps, WAYS, strict=True))
    return Fit((x, y, z), max(errors))


def diameter(points: Sequence[Vec3]) -> float:
    outermost = {max(points, key=lambda point: dot(point, way)) for way in directions(2)}
    return max(itertools.starmap(math.dist, itertools.product(outermost, repeat=2)))
