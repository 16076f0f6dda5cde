"""Triangles, clustering coefficients and components of a graph that grows by batches of edges."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from synheat.compiled import kernel, popcount
from synheat.errors import LimitError
from synheat.result import Array

_LANE = 1000
"""The words in each of the eight lanes of tallies. As a constant, it lets their loop be vectorised."""
MOST_POINTS = 64 * _LANE
_ONE = np.uint64(1)
_LOW_BITS = np.uint64(0x0101010101010101)


class Clustering(NamedTuple):
    """Summaries after each batch of edges, and each point's triangles and coefficient in the final graph."""

    components: Array
    triangles_mean: Array
    mean: Array
    sd: Array
    triangles: Array
    coefficients: Array


def grow_clustering(names: tuple[str, ...], edges: Array, ends: Array) -> Clustering:
    """Measure the graphs ``edges[:end]``, where the edge from a to b is the number ``a * len(names) + b``.

    >>> grown = grow_clustering(("A", "B", "C"), np.array([1, 2, 5]), np.array([1, 3]))
    >>> grown.components.tolist(), grown.mean.tolist()
    ([2, 1], [0.0, 1.0])
    """
    points, words = len(names), -(-len(names) // 64)
    if points > MOST_POINTS:
        raise LimitError(f"A graph is measured on up to {MOST_POINTS:,} points, not {points:,}. Keep fewer.")
    # Sums run in the order of the names, so that the table's order does not change their last digit.
    by_name = np.array(sorted(range(points), key=names.__getitem__), dtype=np.int64)
    links, lanes = np.zeros((points, words), dtype=np.uint64), np.zeros(8 * _LANE, dtype=np.uint64)
    degrees, triangles = np.zeros((2, 64 * words), dtype=np.int64)
    coefficients, rows = np.zeros(points), np.empty((4, len(ends)))
    _grow(edges, ends, by_name, links, lanes, np.arange(points), degrees, triangles, coefficients, rows)
    return Clustering(rows[0].astype(np.int64), rows[1], rows[2], rows[3], triangles[:points], coefficients)


@kernel
def _grow(
    edges: Array,
    ends: Array,
    by_name: Array,
    links: Array,
    lanes: Array,
    parents: Array,
    degrees: Array,
    triangles: Array,
    coefficients: Array,
    rows: Array,
) -> None:
    """A new edge closes a triangle with each common neighbour of its ends.

    Those neighbours are tallied eight at a time, in the bytes of ``lanes``, which are emptied before they overflow.
    """
    points, words = links.shape
    components, done = points, 0
    for step in range(len(ends)):
        while done < ends[step]:
            stop = min(done + 255, ends[step])
            for edge in range(done, stop):
                a, b = edges[edge] // points, edges[edge] % points
                closed = 0
                for w in range(words):
                    common = links[a, w] & links[b, w]
                    closed += popcount(common)
                    for shift in range(8):
                        lanes[np.uint64(shift * _LANE + w)] += (common >> np.uint64(shift)) & _LOW_BITS
                links[a, b >> 6] |= _ONE << np.uint64(b & 63)
                links[b, a >> 6] |= _ONE << np.uint64(a & 63)
                triangles[a] += closed
                triangles[b] += closed
                degrees[a] += 1
                degrees[b] += 1
                if not closed:
                    while parents[a] != a:
                        parents[a] = parents[parents[a]]
                        a = parents[a]
                    while parents[b] != b:
                        parents[b] = parents[parents[b]]
                        b = parents[b]
                    components -= a != b
                    parents[a] = b
            done = stop
            for w in range(words):
                for shift in range(8):
                    lane = np.uint64(shift * _LANE + w)
                    for byte in range(8):
                        tally = np.int64(lanes[lane] >> np.uint64(8 * byte)) & 255
                        triangles[np.uint64(64 * w + 8 * byte + shift)] += tally
                    lanes[lane] = 0
        corners, total, spread = 0, 0.0, 0.0
        for i in range(points):
            corners += triangles[i]
            coefficients[i] = 2 * triangles[i] / max(degrees[i] * (degrees[i] - 1), 1)
        for i in range(points):
            total += coefficients[by_name[i]]
        for i in range(points):
            gap = coefficients[by_name[i]] - total / points
            spread += gap * gap
        rows[0, step], rows[1, step] = components, corners / points
        rows[2, step], rows[3, step] = total / points, np.sqrt(spread / points)
