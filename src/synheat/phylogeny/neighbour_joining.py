"""Neighbour joining (Saitou and Nei 1987), with the criterion of Studier and Keppler (1988)."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import squareform

from synheat.compiled import kernel
from synheat.result import Array


def neighbour_joining(distances: Array) -> tuple[Array, Array]:
    """Parents and branch lengths from the condensed distances of three leaves or more. Lengths may be negative.

    >>> parents, lengths = neighbour_joining(np.array([3, 7, 8, 8, 9, 7]))
    >>> parents.tolist(), lengths.tolist()
    ([4, 4, 5, 5, 5, -1], [1.0, 2.0, 3.0, 4.0, 3.0, 0.0])
    """
    matrix = squareform(np.asarray(distances, dtype=np.float64))
    leaves = len(matrix)
    parents, lengths = np.full(2 * leaves - 2, -1), np.zeros(2 * leaves - 2)
    nodes, totals = np.arange(leaves), matrix.sum(axis=0)
    # The nodes still to be joined fill the first `size` rows: a new one takes row a, and the last moves to row b.
    for new, size in enumerate(range(leaves, 3, -1), leaves):
        a, b = _neighbours(matrix, totals, size)
        half, offset = matrix[a, b] / 2, (totals[a] - totals[b]) / (2 * (size - 2))
        parents[nodes[[a, b]]], lengths[nodes[[a, b]]] = new, (half + offset, half - offset)
        middle = (matrix[a, :size] + matrix[b, :size]) / 2
        totals[:size] = totals[:size] - middle - half
        matrix[a, :size] = matrix[:size, a] = middle - half
        last = size - 1
        nodes[a] = new
        nodes[b], totals[b] = nodes[last], totals[last]
        matrix[b, :size] = matrix[last, :size]
        matrix[:size, b] = matrix[:size, last]
        totals[a] = matrix[a, :last].sum()
    star = matrix[:3, :3]
    parents[nodes[:3]], lengths[nodes[:3]] = len(parents) - 1, star.sum(axis=1) - star.sum() / 4
    return parents, lengths


@kernel
def _neighbours(matrix: Array, totals: Array, size: int) -> tuple[int, int]:
    """The first pair a < b with the least (size - 2) * matrix[a, b] - totals[a] - totals[b]."""
    least, pair, factor = np.inf, (0, 1), size - 2.0
    for a in range(size - 1):
        row, others, bound = matrix[a, a + 1 : size], totals[a + 1 : size], least + totals[a]
        # Few rows hold a better pair, and a loop that only asks whether one does is vectorised.
        better = False
        for k in range(len(row)):
            better |= factor * row[k] - others[k] < bound
        if better:
            for k in range(len(row)):
                score = factor * row[k] - others[k]
                if score < bound:
                    bound, pair = score, (a, a + 1 + k)
            least = bound - totals[a]
    return pair
