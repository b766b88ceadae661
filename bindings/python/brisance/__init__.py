"""Runtime destruction for pybullet, and fracture of meshes that are held in arrays."""

from . import _native
from ._errors import ArgumentError, Error, StateError, UnsupportedError
from ._fracture import Bond, Fracture, Piece, fracture
from ._options import Material
from ._things import Budget, Event, Part, Rigid, Shot, Structure
from ._world import World, attach

__version__: str = _native.version

__all__ = [
    "ArgumentError",
    "Bond",
    "Budget",
    "Error",
    "Event",
    "Fracture",
    "Material",
    "Part",
    "Piece",
    "Rigid",
    "Shot",
    "StateError",
    "Structure",
    "UnsupportedError",
    "World",
    "attach",
    "fracture",
]
