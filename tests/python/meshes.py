"""Meshes for the tests, and slow but obvious measures of them."""

from collections import Counter

TRIANGLES = [
    *[(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1)],
    *[(2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3)],
]


def box_vertices(x=1, y=1, z=1):
    return [(a, b, c) for a in (-x, x) for b in (-y, y) for c in (-z, z)]


def corners_of(piece):
    vertices = [tuple(row) for row in piece.vertices.tolist()]
    return [[vertices[index] for index in row] for row in piece.triangles.tolist()]


def volume_of(piece):
    return sum(
        a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) / 6
        for a, b, c in corners_of(piece)
        for i in range(3)
    )


def is_closed(piece):
    edges = Counter((row[i - 1], row[i]) for row in corners_of(piece) for i in range(3))
    return all(edges[b, a] == count for (a, b), count in list(edges.items()))
