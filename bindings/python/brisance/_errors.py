"""The exceptions, and the core's messages in Python's terms."""

import re


class Error(Exception):
    """The base of Brisance's exceptions. A call that raises one has changed nothing."""


class ArgumentError(Error, ValueError):
    """A value that is out of range, settings that contradict each other, or an unusable mesh."""


class StateError(Error, RuntimeError):
    """Not possible now: the object is broken or gone, or a limit stands in the way."""


class UnsupportedError(Error, NotImplementedError):
    """pybullet cannot do it."""


def reword(message: str) -> str:
    """Turn `brz_rigid_def.fade` into `fade`, and `BRZ_FADE_MOVE_DOWN` into `'move_down'`."""
    message = re.sub(r"brz_structure_add_zone\(\).*", "anchors", message)
    message = re.sub(r"brz_\w+_def\.", "", message)
    return re.sub(r"BRZ_[A-Z]+_(\w+)", lambda match: repr(match[1].lower()), message)


def from_core(name: str, message: bytes) -> Error:
    kinds = {kind.__name__: kind for kind in (ArgumentError, StateError, UnsupportedError)}
    return kinds[name](reword(message.decode(errors="replace")))
