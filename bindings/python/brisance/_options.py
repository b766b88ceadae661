"""The keyword arguments. Each is the field of that name in a def of the C API."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, TypeAlias, TypedDict

from ._arrays import Array, Vector, pack, pairs
from ._errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Preset: TypeAlias = Literal[
    "concrete",
    "heavy_metal",
    "light_metal",
    "dense_rock",
    "porous_rock",
    "brick",
    "glass",
    "ice",
    "wood",
    "rubber",
    "reinforced_concrete",
]


class FractureOptions(TypedDict, total=False):
    seed: int
    amount: int
    pattern: Literal[
        "voronoi",
        "splinters",
        "slabs",
        "radial",
        "bricks",
        "voxels",
        "hexagons",
        "points",
        "slices",
        "shards",
        "courses",
    ]
    sites: Array
    planes: Iterable[tuple[Vector, Vector]]
    contact_bias: float
    centre_bias: float
    mapping_scale: float
    decompose: bool
    remove_collinear: bool
    chunks: int
    axis: Vector
    stretch: float
    radius: float
    rings: int
    rays: int
    jitter: float
    twist: float
    brick_size: Vector
    row_offset: float
    cell_size: float
    roughness: float
    rough_depth: float
    rough_size: float
    rough_grain: float
    chips: float
    crumb_size: float
    crumb_share: float
    each_shell: bool


class RigidOptions(FractureOptions, total=False):
    simulation: Literal["auto", "dynamic", "sleeping", "inactive", "kinematic", "static"]
    mass_source: Literal["auto", "by_density", "given"]
    mass: float
    group: int
    mask: int
    use_gravity: bool
    dampening: float
    activation_velocity: float
    activation_offset: float
    activation_damage: float
    activate_by_impact: bool
    demolition: Literal["none", "runtime", "precache", "local"]
    solidity: float
    depth: int
    safe_time: float
    min_size: float
    amount_variation: float
    depth_fade: float
    piece_group: int
    piece_mask: int
    use_damage: bool
    max_damage: float
    collect_damage: bool
    damage_multiplier: float
    fade: Literal["none", "exclude", "move_down", "destroy"]
    lifetime: float
    lifetime_variation: float
    fade_time: float
    fade_size: float


class StructureOptions(RigidOptions, total=False):
    kind: Literal["connectivity", "cluster"]
    expand: float
    min_area: float
    dropped_share: float
    clusterize: bool
    demolishable: bool
    use_stress: bool
    strength_multiplier: float


class ClusterOptions(TypedDict, total=False):
    distance: float
    distance_unit: Literal["ratio", "metres"]
    shard_area: float
    min_clusters: int
    max_clusters: int
    demolishable: bool
    shard_demolition: bool


class PartOptions(TypedDict, total=False):
    mass: float
    linear_low: Vector
    linear_high: Vector
    angular_low: Vector
    angular_high: Vector
    torque: Vector
    lock_at_start: bool
    breakable: bool
    strength: float
    loose_point: float
    detach_point: float
    radius: float
    multiplier: float
    deactivate_after: float


class LimitsOptions(TypedDict, total=False):
    max_pieces: int
    when_full: Literal["remove_oldest", "refuse"]
    pieces_per_step: int
    solidity: float
    min_piece_mass: float
    max_piece_mass: float
    bounds_low: Vector
    bounds_high: Vector


class BudgetOptions(TypedDict, total=False):
    debris_share: float
    crumb_size: float


class GunOptions(TypedDict, total=False):
    range: float
    impulse: float
    max_speed: float
    damage: float
    radius: float
    activates: bool


class BombOptions(TypedDict, total=False):
    seed: int
    range: float
    falloff: Literal["none", "linear", "quadratic"]
    impulse: float
    max_speed: float
    variation: float
    spin: float
    damage: float
    shielding: bool
    activates: bool


class MaterialOptions(TypedDict, total=False):
    surface: str
    density: float
    friction: float
    restitution: float
    breakable: bool
    break_speed: float
    toughness: float
    tension_strength: float
    compression_strength: float
    shear_strength: float
    breaks_like: Literal["rubble", "rays", "splinters", "courses", "clean"]
    break_roughness: float


class Material:
    """A preset with some of its values changed. They are checked when it is first used."""

    __slots__ = ("_options", "_preset")

    def __init__(self, preset: Preset = "concrete", **options: Unpack[MaterialOptions]) -> None:
        self._preset = preset
        self._options = options

    def __repr__(self) -> str:
        changes = "".join(f", {name}={value!r}" for name, value in self._options.items())
        return f"Material({self._preset!r}{changes})"


def as_material(material: Preset | Material) -> Material:
    if not isinstance(material, (str, Material)):
        raise TypeError(f"material is {material!r}: it must be a preset's name or a Material")
    return material if isinstance(material, Material) else Material(material)


def wall_thickness(hollow: float | None) -> float | None:
    if hollow is None:
        return None
    if isinstance(hollow, bool) or not isinstance(hollow, SupportsFloat):
        raise TypeError(f"hollow is {hollow!r}: it must be the thickness of the walls, in metres")
    if not 0 < float(hollow) < math.inf:
        raise ArgumentError(f"hollow is {hollow}: it must be more than 0, and finite")
    return float(hollow)


def prepare(options: Mapping[str, Any]) -> dict[str, object]:
    """Give the options with their arrays packed, as the extension module takes them."""
    settings = dict(options)
    if "sites" in settings:
        settings["sites"] = pack("sites", settings["sites"], 3, "d")
    if "planes" in settings:
        rows = [a + b for a, b in pairs("planes", settings["planes"], "a point and a normal")]
        settings["planes"] = pack("planes", rows, 6, "d")
    return settings
