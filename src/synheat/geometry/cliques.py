"""The largest maximal cliques of a graph, within a bound on the work, since a dense graph has too many to list."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator

import numpy as np

from synheat.geometry.graph import Graph

_MOST_STEPS = 500_000
_SMALLEST = 3


def largest_cliques(graph: Graph, count: int) -> tuple[tuple[tuple[str, ...], ...], bool]:
    """Up to ``count`` maximal cliques of three points or more, largest first; and whether none larger was missed.

    This is Bron and Kerbosch's search with a pivot, on integers as sets, and cut off where a branch cannot beat the
    cliques in hand. The bound counts steps, so the answer is the same on any machine.
    """
    degrees = graph.degrees.tolist()
    order = sorted(
        (i for i, degree in enumerate(degrees) if degree >= _SMALLEST - 1),
        key=lambda i: (-degrees[i], graph.names[i]),
    )
    links = _links(graph, order)
    best: list[tuple[str, ...]] = []
    steps = 0
    # Each entry: a clique, the points that could join it, those already tried, and those left to branch on.
    todo: list[tuple[int, int, int, int | None]] = [(0, (1 << len(order)) - 1, 0, None)] if count else []
    while todo and (steps < _MOST_STEPS or not best):
        clique, free, tried, branches = todo.pop()
        if clique.bit_count() + free.bit_count() < (len(best[-1]) + 1 if len(best) == count else _SMALLEST):
            continue
        if branches is None:
            reach = {point: (links[point] & free).bit_count() for point in _members(free | tried)}
            steps += len(reach)
            pivot = max(reach, key=reach.__getitem__, default=0)
            branches, others = free & ~links[pivot], free.bit_count() - 1
            sure = [point for point, linked in reach.items() if linked == others and free >> point & 1]
            if sure:  # linked to all the others, so in every clique of this branch
                for point in sure:
                    clique, free, tried = clique | 1 << point, free ^ 1 << point, tried & links[point]
                todo.append((clique, free, tried, None))
                continue
        if not free | tried:
            names = tuple(sorted(graph.names[order[point]] for point in _members(clique)))
            insort(best, names, key=lambda found: (-len(found), found))
            del best[count:]
        elif branches:
            point = next(_members(branches))
            bit = 1 << point
            todo.append((clique, free ^ bit, tried | bit, branches ^ bit))
            todo.append((clique | bit, free & links[point], tried & links[point], None))
    return tuple(best), not todo


def _links(graph: Graph, order: list[int]) -> list[int]:
    """For each point in ``order``, its neighbours among them, as the bits of an integer."""
    place = np.full(len(graph.names), -1)
    place[order] = np.arange(len(order))
    kept = (place[graph.a] >= 0) & (place[graph.b] >= 0)
    a, b = place[graph.a[kept]], place[graph.b[kept]]
    rows = np.zeros((len(order), len(order) // 8 + 1), dtype=np.uint8)
    for one, other in ((a, b), (b, a)):
        np.add.at(rows.ravel(), one * rows.shape[1] + other // 8, (1 << other % 8).astype(np.uint8))
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def _members(points: int) -> Iterator[int]:
    while points:
        lowest = points & -points
        yield lowest.bit_length() - 1
        points ^= lowest
