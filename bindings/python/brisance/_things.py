"""What a world holds, and what it tells of."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._arrays import Vec3, Vector, vector
from ._errors import ArgumentError

if TYPE_CHECKING:
    from ._link import Link
    from ._world import World

RigidPhase: TypeAlias = Literal["whole", "breaking", "broken", "fading", "excluded", "gone"]
PartPhase: TypeAlias = Literal["locked", "loose", "detached", "disabled"]


def body_of(link: Link | None) -> int | None:
    return link.body if link and link.exists() else None


def _point(point: Vector | None) -> Vec3 | None:
    return None if point is None else vector("point", point)


class _Handle:
    """A world makes these. Two are equal if they stand for the same thing."""

    __slots__ = ("_bits", "_core", "_world")

    def __init__(self, world: World, bits: int) -> None:
        self._world = world
        self._core = world._core
        self._bits = bits

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Handle):
            return NotImplemented
        return self._world is other._world and self._bits == other._bits

    def __hash__(self) -> int:
        return hash(self._bits)

    def __repr__(self) -> str:
        return f"<brisance.{type(self).__name__} {self._bits & 0xFFFFFFFF:x}>"


class Rigid(_Handle):
    """An adopted body, a piece, or a shard of a structure."""

    __slots__ = ()

    @property
    def body(self) -> int | None:
        """The pybullet body that shows it now; None once it is broken or gone."""
        return body_of(self._core.rigid_state(self._bits)[0])

    @property
    def bodies(self) -> tuple[int, ...]:
        """`body`, and the others into which local damage has divided a large static thing."""
        bodies = map(body_of, self._core.rigid_links(self._bits))
        return tuple(body for body in bodies if body is not None)

    @property
    def phase(self) -> RigidPhase:
        phase: RigidPhase = self._core.rigid_state(self._bits)[1]
        return phase

    @property
    def mass(self) -> float:
        """In kg, also while it is static."""
        return self._core.rigid_state(self._bits)[2]

    @property
    def volume(self) -> float:
        """In cubic metres: what local damage has left of it."""
        return self._core.rigid_state(self._bits)[6]

    @property
    def damage(self) -> float:
        return self._core.rigid_state(self._bits)[3]

    @property
    def centre(self) -> Vec3:
        """Of its mass, in the world."""
        return self._core.rigid_state(self._bits)[4]

    @property
    def pieces(self) -> tuple[Rigid, ...]:
        """Those that remain of what it broke into."""
        return tuple(Rigid(self._world, bits) for bits in self._core.rigid_state(self._bits)[5])

    def demolish(self, point: Vector | None = None) -> None:
        """Break it now, as an impact at this point in the world would."""
        self._core.act_on_rigid(self._bits, "demolish", None, _point(point))

    def demolish_region(self, point: Vector, radius: float) -> None:
        """With local damage, break out what is within `radius` of a point in the world."""
        self._core.act_on_rigid(self._bits, "demolish_region", radius, vector("point", point))

    def prepare(self) -> None:
        """With local damage, do now the work that the first hit would."""
        self._core.act_on_rigid(self._bits, "prepare", None, None)

    def add_zone(self, low: Vector, high: Vector, *, holds: bool = True) -> None:
        """With local damage, hold it inside this box of the world, or let nothing there hold it."""
        corners = vector("low", low), vector("high", high)
        if not all(map(operator.lt, *corners)):
            raise ArgumentError(f"the zone is {low} to {high}: its low corner comes first")
        self._core.add_zone(self._bits, *corners, holds)

    def slice(self, point: Vector, normal: Vector) -> None:
        """Cut it along a plane in the world."""
        self._core.act_on_rigid(
            self._bits, "slice", vector("normal", normal), vector("point", point)
        )

    def apply_damage(self, amount: float, point: Vector | None = None) -> bool:
        """Add to its damage, and tell whether that demolished it."""
        return bool(self._core.act_on_rigid(self._bits, "damage", amount, _point(point)))

    def activate(self) -> None:
        """Make a sleeping, inactive or kinematic Rigid dynamic."""
        self._core.act_on_rigid(self._bits, "activate", None, None)

    def reset(self) -> None:
        """Put it back as it was adopted, and remove its pieces."""
        self._world._require_sources(self)
        self._core.act_on_rigid(self._bits, "reset", None, None)

    def destroy(self) -> None:
        """Remove a piece, or give an adopted body back. Its own pieces stay."""
        self._core.act_on_rigid(self._bits, "destroy", None, None)
        self._world._release_sources(self)


class Structure(_Handle):
    """Bonded shards, which fall or come apart as the bonds break."""

    __slots__ = ()

    @property
    def integrity(self) -> float:
        """The share of its shards that still stand, or for a cluster that are not loose."""
        return self._core.structure_state(self._bits)[0]

    @property
    def worst_load(self) -> float:
        """With `use_stress`, the greatest load on a bond, as a share of what breaks it."""
        return self._core.structure_state(self._bits)[1]

    @property
    def shards(self) -> tuple[Rigid, ...]:
        return tuple(Rigid(self._world, bits) for bits in self._core.structure_state(self._bits)[2])

    def demolish(self, point: Vector) -> None:
        """Free the shards about a point in the world."""
        self._core.act_on_structure(self._bits, "demolish", None, vector("point", point))

    def collapse(
        self, share: float = 1.0, by: Literal["area", "size", "random"] = "area", seed: int = 0
    ) -> None:
        """Break the weaker bonds; a share of 1 breaks all. Each seed picks other random shards."""
        if seed and by != "random":
            raise ArgumentError(f"seed is {seed}, but by is {by!r}: only 'random' takes one")
        self._core.act_on_structure(self._bits, "collapse", (share, by, seed), None)

    def reset(self) -> None:
        """Put it back as it was made."""
        self._world._require_sources(self)
        self._core.act_on_structure(self._bits, "reset", None, None)

    def destroy(self) -> None:
        """Remove it, and give back the bodies that it was made from. Its shards' pieces stay."""
        self._core.act_on_structure(self._bits, "destroy", None, None)
        self._world._release_sources(self)


class Part(_Handle):
    """A door, a lid or the like: rigid at first, it swings once damaged, and then falls off."""

    __slots__ = ()

    @property
    def body(self) -> int | None:
        """Its pybullet body; None while it is disabled."""
        return body_of(self._core.part_state(self._bits)[0])

    @property
    def phase(self) -> PartPhase:
        phase: PartPhase = self._core.part_state(self._bits)[1]
        return phase

    @property
    def strength(self) -> float:
        """What is left of it."""
        return self._core.part_state(self._bits)[2]

    @property
    def angle(self) -> float:
        """The radians by which it is turned from its place."""
        return self._core.part_state(self._bits)[3]

    def apply_damage(self, amount: float) -> None:
        """Take this off its strength."""
        self._core.act_on_part(self._bits, "damage", amount, None)

    def repair(self) -> None:
        """Put it back: locked, and at full strength."""
        self._core.act_on_part(self._bits, "repair", None, None)

    def destroy(self) -> None:
        """Remove it, and give back the body that it was made from."""
        self._core.act_on_part(self._bits, "destroy", None, None)
        self._world._release_sources(self)


@dataclass(frozen=True)
class Budget:
    """How the steps have fared under `World.set_budget`."""

    work_last_step: int
    """Counted with no budget too."""
    put_off: int
    """Demolitions, blasts, shards and solves that the last step left waiting."""
    steps_short: int
    """Steps so far that put something off."""
    groups_kept_whole: int
    """So far: they fell or flew as one, and came apart later."""
    crumbs_removed: int
    """So far: small pieces that became effects."""


@dataclass(frozen=True, kw_only=True)
class Shot:
    """Where a round hit."""

    point: Vec3
    normal: Vec3
    """Out of the surface."""
    body: int | None
    """None for a shard of a structure, and for a piece that the shot ended."""
    link: int
    rigid: Rigid | None


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened. Later versions may add kinds and causes."""

    kind: str
    cause: str | None
    time: float
    """Simulated seconds since `attach`."""
    rigid: Rigid | None
    structure: Structure | None
    part: Part | None
    point: Vec3
    normal: Vec3
    """The way in which the subject was pushed."""
    speed: float
    """Of approach, m/s."""
    strength: float
    """An impact's energy in J, the damage, or an explosion's range."""
    volume: float = 0.0
    """Cubic metres that local damage has taken out, or for an effect has turned into crumbs."""
    pieces: tuple[Rigid, ...]
    other: int | None
    """The other pybullet body in a collision, or what a shot hit."""
    other_link: int
    name: str
    """The surface of what broke, or a part's new phase."""
