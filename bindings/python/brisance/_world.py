"""Destruction in one pybullet client."""

from __future__ import annotations

import contextlib
import operator
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._arrays import IDENTITY, ONE, Array, Vector, pack_mesh, pairs, rotation, vector
from ._client import Client
from ._errors import ArgumentError, StateError, UnsupportedError, reword
from ._link import BASE, Link
from ._looks import Look, PlacedMesh, look_of, meshes_of_body
from ._options import (
    BombOptions,
    BudgetOptions,
    ClusterOptions,
    FractureOptions,
    GunOptions,
    LimitsOptions,
    Material,
    PartOptions,
    Preset,
    RigidOptions,
    StructureOptions,
    as_material,
    prepare,
    wall_thickness,
)
from ._things import Budget, Event, Part, Rigid, Shot, Structure, _Handle, body_of

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

# Vertices, triangles, and perhaps UVs.
Mesh: TypeAlias = tuple[Array, Array] | tuple[Array, Array, Array]

STRUCTURE_KEYS = StructureOptions.__optional_keys__ - RigidOptions.__optional_keys__


class Source(NamedTuple):
    """A user's body, as the extension module makes something of it."""

    link: Link
    meshes: list[PlacedMesh]
    look: Look
    material: int
    like_material: bool
    hollow: float | None


@dataclass
class Loan:
    """The user's bodies behind a Rigid, a structure or a part."""

    adopted: list[Link] = field(default_factory=list)
    replaced: list[Link] = field(default_factory=list)
    rigids: list[int] = field(default_factory=list)
    material: Preset | Material | None = None

    def give_back(self) -> None:
        for link in self.adopted:
            link.restore_surface()
        for link in self.replaced:
            link.unpark()


def _rigid_settings(options: Mapping[str, object]) -> dict[str, object]:
    """Unlike in C, a body is adopted so as to break."""
    implied = {"mass_source": "given"} if "mass" in options else {}
    return prepare({"demolition": "runtime", "use_damage": True, **implied, **options})


class World:
    """Made by `attach`. One thread at a time may use it."""

    def __init__(self, client: object, limits: LimitsOptions) -> None:
        self._owner = client  # a BulletClient disconnects when it is collected
        self._client = Client(client)
        self._core = _native.World(self._client)
        self._core.set_limits(dict(limits))
        self._is_closed = False
        self._loans: dict[int, Loan] = {}
        # The loans that a snapshot may bring back, with their Rigids, by the ids that last.
        self._saved_loans: dict[int, tuple[Loan, list[int]]] = {}
        self._looks: dict[Look, Look] = {}  # the core points to these
        self._materials: dict[object, tuple[int, float, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove every body that Brisance made, and give back those that are whole."""
        if self._is_closed:
            return
        self._is_closed = True
        api = self._client.api
        with contextlib.suppress(*(() if api.isConnected() else (api.error, StateError))):
            self._core.close()
            for loan in self._loans.values():
                for link in loan.replaced:
                    link.unpark()
            self._client.close()

    def step(self, count: int = 1) -> list[Event]:
        """Do what `stepSimulation` does, `count` times, and return all new events."""
        if operator.index(count) < 1:
            raise ArgumentError(f"count is {count}: it must be 1 or more")
        for _ in range(count):
            self._core.advance(self._client.time_step())
        events = [self._event(*fields) for fields in self._core.take_events()]
        for event in events:
            if event.kind == "warning":
                warnings.warn(event.name, RuntimeWarning, stacklevel=2)
        return events

    def adopt(
        self,
        body: int,
        *,
        material: Preset | Material | None = None,
        mesh: Mesh | None = None,
        color: Vector | None = None,
        texture: int | None = None,
        like_material: bool = False,
        hollow: float | None = None,
        **options: Unpack[RigidOptions],
    ) -> Rigid:
        """Make a body breakable. Its pieces look like it, but for what is given here.

        With `like_material` they are shaped as its material's are. With `hollow` it breaks as a
        shell with walls of that thickness.
        """
        settings = _rigid_settings(options)
        source = self._source(body, material, mesh, color, texture, like_material, hollow)
        bits = self._adopt(source, settings, 0)
        self._loans[bits] = Loan(adopted=[source.link], material=material)
        self._set_surface(source.link, material)
        return Rigid(self, bits)

    def add_structure(
        self,
        bodies: int | Iterable[int],
        *,
        anchors: Iterable[tuple[Vector, Vector]] = (),
        shards: FractureOptions | None = None,
        cluster: ClusterOptions | None = None,
        material: Preset | Material | None = None,
        mesh: Mesh | None = None,
        color: Vector | None = None,
        texture: int | None = None,
        like_material: bool = False,
        hollow: float | None = None,
        **options: Unpack[StructureOptions],
    ) -> Structure:
        """Bond several bodies that touch, or divide one as `shards` says and bond those.

        It stands for as long as it is joined to the shards that lie in `anchors`: boxes in the
        world, each given by its lowest and its highest corner.
        """
        boxes = pairs("anchors", anchors, "corners")
        for low, high in boxes:
            if not all(map(operator.lt, low, high)):
                raise ArgumentError(f"an anchor is {low} to {high}: its low corner comes first")
        for name, value in (("shards", shards), ("cluster", cluster)):
            if not isinstance(value, Mapping | None):
                raise TypeError(f"{name} is {value!r}: it must be a dict of settings")
        own = {key: value for key, value in options.items() if key in STRUCTURE_KEYS | {"seed"}}
        each = _rigid_settings({k: v for k, v in options.items() if k not in STRUCTURE_KEYS})
        looks = color, texture, like_material, hollow
        if not isinstance(bodies, Iterable):
            source = self._source(bodies, material, mesh, *looks)
            division = prepare({"seed": own.get("seed", 0), **(shards or {})})
            bits = self._core.make_structure(own, dict(cluster or {}), (source, each, division))
            self._replace(bits, source.link)
            sources = []
        elif shards is not None or mesh is not None:
            raise ArgumentError("shards and mesh are for one body; several are the shards")
        else:
            sources = [self._source(body, material, None, *looks) for body in bodies]
            if not sources:
                raise ArgumentError("bodies is empty")
            each.setdefault("simulation", "dynamic" if own.get("kind") == "cluster" else "inactive")
            bits = self._core.make_structure(own, dict(cluster or {}), None)
        structure = Structure(self, bits)
        loan = self._loans.setdefault(bits, Loan(material=material))
        try:
            for source in sources:
                loan.rigids.append(self._adopt(source, each, bits))
                loan.adopted.append(source.link)
                self._set_surface(source.link, material)
            for box in boxes:
                self._core.add_anchor(bits, *box)
            self._core.act_on_structure(bits, "set_up", None, None)
        except BaseException:
            structure.destroy()
            raise
        return structure

    def add_part(
        self,
        body: int,
        carrier: int,
        link: int = BASE,
        *,
        joint_position: Vector | None = None,
        joint_orientation: Vector | None = None,
        material: Preset | Material | None = None,
        mesh: Mesh | None = None,
        color: Vector | None = None,
        texture: int | None = None,
        **options: Unpack[PartOptions],
    ) -> Part:
        """Replace a body by a detachable part of a dynamic body or link, in the place it has now.

        The joint's pivot and axes are in the world; without them they are the body's own.
        """
        source = self._source(body, material, mesh, color, texture)
        holder = self._client.users_link("carrier", carrier, link)
        if holder is source.link or holder.is_ours:
            raise ArgumentError(f"carrier is {carrier}, which is the part itself or a piece")
        position, orientation = source.link.pose()
        if joint_position is not None:
            position = vector("joint_position", joint_position)
        if joint_orientation is not None:
            orientation = rotation("joint_orientation", joint_orientation)
        bits = self._core.make_part(source, holder, (position, orientation), dict(options))
        self._core.keep(holder)
        self._replace(bits, source.link)
        return Part(self, bits)

    def shoot(
        self, origin: Vector, direction: Vector, **options: Unpack[GunOptions]
    ) -> Shot | None:
        """Fire one round, which damages and pushes what it hits. None is a miss."""
        ray = vector("origin", origin), vector("direction", direction)
        hit = self._core.shoot(*ray, dict(options))
        if hit is None:
            return None
        link, bits, point, normal = hit
        index = link.index if link else BASE
        return Shot(
            point=point, normal=normal, body=body_of(link), link=index, rigid=self._rigid(bits)
        )

    def explode(self, position: Vector, **options: Unpack[BombOptions]) -> None:
        """Damage and push all that is in range, the pieces that this makes included."""
        self._core.explode(vector("position", position), dict(options))

    def find(self, body: int) -> Rigid | None:
        """Give the Rigid that a pybullet body stands for. A falling cluster is no one Rigid."""
        return self._rigid(self._core.find_rigid(self._client.users_link("body", body)))

    @property
    def rigids(self) -> tuple[Rigid, ...]:
        """All that there are, pieces and shards included."""
        return tuple(Rigid(self, bits) for _, bits in self._core.list_rigids())

    def set_budget(self, work: int | None, **options: Unpack[BudgetOptions]) -> None:
        """Bound the work of a step: what does not fit waits for a later one. None is no bound."""
        if work is not None and not 0 < operator.index(work) < 2**32:
            raise ArgumentError(f"work is {work}: it must be 1 or more and under 2**32, or None")
        self._core.set_budget(work or 0, dict(options))

    @property
    def budget(self) -> Budget:
        return Budget(*self._core.budget_state())

    def keep(self, body: int) -> None:
        """Have snapshots hold the pose, velocity and mass of a body that does not break."""
        link = self._client.users_link("body", body)
        if link.is_ours or link.is_parked:
            raise StateError(f"body {body} is a Rigid, a piece, a structure or a part already")
        if link.is_jointed:
            raise UnsupportedError(f"body {body} has joints, whose states a snapshot cannot hold")
        self._core.keep(link)

    def save(self) -> bytes:
        """Give all that has happened as a snapshot."""
        snapshot = self._core.save()
        self._remember_loans()
        return snapshot

    def load(self, snapshot: bytes | bytearray | memoryview) -> None:
        """Go back to a snapshot: of this world, or of one that was built in the same order."""
        data = bytes(memoryview(snapshot))
        self._remember_loans()
        try:
            self._core.load(data)
        finally:  # also after an interrupt, when the core has loaded and pybullet lags
            self._renew_loans()

    def _list_things(self) -> dict[int, int]:
        """Give the handle for each id."""
        core = self._core
        return dict(core.list_rigids() + core.list_structures() + core.list_parts())

    def _remember_loans(self) -> None:
        ids = {bits: number for number, bits in self._list_things().items()}
        for bits, loan in self._loans.items():
            if bits in ids:
                self._saved_loans[ids[bits]] = loan, [ids[r] for r in loan.rigids if r in ids]

    def _renew_loans(self) -> None:
        """Give back the bodies of what a load has ended, and take those of what it has revived."""
        things = self._list_things()
        before, self._loans = self._loans, {}
        for number, (loan, rigids) in self._saved_loans.items():
            if number in things:
                loan.rigids = [things[rigid] for rigid in rigids if rigid in things]
                self._loans[things[number]] = loan
        for bits in before.keys() - self._loans.keys():
            before[bits].give_back()
        for loan in self._loans.values():
            for link in filter(Link.exists, loan.adopted):
                self._set_surface(link, loan.material)
            for link in filter(Link.exists, loan.replaced):
                if not link.is_parked:
                    link.park()

    def _rigid(self, bits: int) -> Rigid | None:
        return Rigid(self, bits) if bits else None

    def _event(self, kind: str, cause: str | None, time: float, *fields: Any) -> Event:
        subjects, point, normal, speed, strength, volume, pieces, other, name = fields
        rigid, structure, part = subjects
        return Event(
            kind=kind,
            cause=cause,
            time=time,
            rigid=self._rigid(rigid),
            structure=Structure(self, structure) if structure else None,
            part=Part(self, part) if part else None,
            point=point,
            normal=normal,
            speed=speed,
            strength=strength,
            volume=volume,
            pieces=tuple(Rigid(self, bits) for bits in pieces),
            other=body_of(other),
            other_link=other.index if other else BASE,
            name=reword(name) if kind == "warning" else name,
        )

    def _material(self, material: Preset | Material) -> tuple[int, float, float]:
        given = as_material(material)
        if material not in self._materials:
            self._materials[material] = self._core.make_material(given._preset, given._options)
        return self._materials[material]

    def _set_surface(self, link: Link, material: Preset | Material | None) -> None:
        if material is not None:
            link.set_surface(*self._material(material)[1:])

    def _source(
        self,
        body: int,
        material: Preset | Material | None,
        mesh: Mesh | None,
        color: Vector | None,
        texture: int | None,
        like_material: bool = False,
        hollow: float | None = None,
    ) -> Source:
        if self._is_closed:
            raise StateError("the world is closed")
        link = self._client.users_link("body", body)
        if link.is_ours or link.is_parked or self._core.find_rigid(link):
            raise StateError(f"body {body} is a Rigid, a piece, a structure or a part already")
        if link.is_jointed:
            raise UnsupportedError(f"body {body} has joints, and pybullet cannot take out one link")
        if not isinstance(like_material, bool):
            raise TypeError(f"like_material is {like_material!r}: it must be True or False")
        walls = wall_thickness(hollow)
        look = look_of(link, color, texture)
        if mesh is None:
            meshes = meshes_of_body(link)
        elif not isinstance(mesh, (tuple, list)) or len(mesh) not in (2, 3):
            raise TypeError("mesh must be (vertices, triangles) or (vertices, triangles, uvs)")
        else:
            meshes = [(pack_mesh(mesh[0], mesh[1], None, *mesh[2:]), IDENTITY, ONE)]
        bits = 0 if material is None else self._material(material)[0]
        link.meshes = meshes
        return Source(link, meshes, self._looks.setdefault(look, look), bits, like_material, walls)

    def _adopt(self, source: Source, settings: Mapping[str, object], structure: int) -> int:
        link = source.link
        may_move = settings.get("simulation", "auto") not in ("auto", "static")
        if may_move and link.weigh()[0] == 0 and link.is_concave():
            raise UnsupportedError(
                f"body {link.body} is concave, and pybullet cannot give it a shape that may move"
            )
        bits = self._core.make_rigid(source, settings, structure)
        self._core.keep(link)
        return bits

    def _replace(self, bits: int, link: Link) -> None:
        link.park()
        self._loans[bits] = Loan(replaced=[link])

    def _require_sources(self, thing: _Handle) -> None:
        for link in self._loans.get(thing._bits, Loan()).adopted:
            if not link.exists():
                raise StateError(f"body {link.body} was removed from pybullet, so it cannot return")

    def _release_sources(self, thing: _Handle) -> None:
        loan = self._loans.pop(thing._bits, Loan())
        for bits in loan.rigids:
            with contextlib.suppress(StateError):  # the user may have destroyed it
                self._core.act_on_rigid(bits, "destroy", None, None)
        loan.give_back()


def attach(client: object = 0, **limits: Unpack[LimitsOptions]) -> World:
    """Bring destruction to a connected client: the module pybullet, an id, or a BulletClient."""
    return World(client, limits)
