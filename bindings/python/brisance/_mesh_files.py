"""The OBJ and STL files behind pybullet's shapes, of which it tells only the names."""

from __future__ import annotations

import struct
from pathlib import Path

from ._arrays import MeshBytes, pack_mesh
from ._errors import ArgumentError

SUFFIXES = (".obj", ".stl")


def _read_obj(data: bytes) -> MeshBytes:
    tables: dict[bytes, list[list[float]]] = {b"v": [], b"vt": [], b"vn": []}
    corners: list[list[list[float]]] = [[], [], []]
    for line in data.removeprefix(b"\xef\xbb\xbf").splitlines():
        kind, *words = line.partition(b"#")[0].split() or [b""]
        if kind in tables:
            values = [float(word) for word in words[:3]]
            tables[kind].append([*values, 0.0][:2] if kind == b"vt" else values)
        elif kind == b"f":
            fan = (words[at] for i in range(2, len(words)) for at in (0, i - 1, i))
            for word in fan:
                for column, rows, text in zip(
                    corners, tables.values(), word.split(b"/"), strict=False
                ):
                    if text:
                        index = int(text)
                        column.append(rows[index - 1 if index > 0 else index])
    positions, uvs, normals = corners
    return pack_mesh(
        positions,
        None,
        normals if len(normals) == len(positions) and all(map(any, normals)) else None,
        uvs if len(uvs) == len(positions) else None,
    )


def _read_stl(data: bytes) -> MeshBytes:
    """Read the binary form, which is the only one that pybullet takes."""
    (count,) = struct.unpack_from("<I", data, 80)
    facets = struct.iter_unpack("<12x9f2x", data[84 : 84 + 50 * count])
    return pack_mesh([value for facet in facets for value in facet], None)


def read_mesh(path: Path) -> MeshBytes:
    try:
        return (_read_obj if path.suffix.lower() == ".obj" else _read_stl)(path.read_bytes())
    except (OSError, ValueError, IndexError, struct.error) as error:
        raise ArgumentError(
            f"the body's mesh {path} cannot be read ({error}): give mesh="
        ) from error


def write_hulls(path: Path, hulls: list[list[list[float]]]) -> None:
    """Write an OBJ from which pybullet makes one hull of each object's vertices."""
    lines = []
    first = 1
    for hull in hulls:
        lines.append(f"o hull{first}")
        lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in hull]
        lines += [f"f {first} {first + i - 1} {first + i}" for i in range(2, len(hull))]
        first += len(hull)
    path.write_text("\n".join(lines) + "\n")


def write_mesh(path: Path, arrays: dict[str, list[list[float]]], indices: list[int]) -> None:
    """Write an OBJ from the arguments of createVisualShape."""
    lines = [
        " ".join([kind, *map(repr, row)])
        for kind, name in (("v", "vertices"), ("vn", "normals"), ("vt", "uvs"))
        for row in arrays.get(name, ())
    ]
    corner = "{0}/{0}/{0}" if "uvs" in arrays else "{0}//{0}"
    words = [corner.format(index + 1) for index in indices]
    lines += ["f " + " ".join(words[i : i + 3]) for i in range(0, len(words), 3)]
    path.write_text("\n".join(lines) + "\n")
