"""Conventions that make eigenvectors unique: their signs, and a basis for a repeated eigenvalue."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from synheat.result import Array

TIE = 1e-9
"""Eigenvalues that differ by less than this share count as one."""
_EQUAL = 1e-7


def tied_runs(log_values: Array, count: int, tie: float = TIE) -> list[slice]:
    """The runs of equal values among ascending ones, as far as the run that holds the first ``count``.

    >>> tied_runs(np.log([1, 2, 2, 3]), 2)
    [slice(0, 1, None), slice(1, 3, None)]
    """
    bounds = [0, *(np.flatnonzero(np.diff(log_values) > tie) + 1).tolist(), len(log_values)]
    return [slice(first, last) for first, last in pairwise(bounds) if first < count]


def first_largest(values: Array) -> Array:
    """Along the last axis, the position of the first value that is the largest but for rounding."""
    return np.argmax(values >= (1 - _EQUAL) * values.max(axis=-1, keepdims=True), axis=-1)


def pivoted_basis(basis: Array, count: int) -> tuple[Array, Array]:
    """Up to ``count`` vectors that depend only on the span of ``basis``, by Gram-Schmidt with pivoting.

    Each pivot is the node with the largest leverage in what is left of the span. Returns the vectors, as
    combinations of the columns of ``basis``, and the pivots.
    """
    left = np.sum(basis * basis, axis=1)
    turn = np.zeros((basis.shape[1], min(count, basis.shape[1])))
    nodes = np.zeros(turn.shape[1], dtype=np.intp)
    for axis in range(turn.shape[1]):
        nodes[axis] = first_largest(left)
        direction = basis[nodes[axis]] - turn @ (basis[nodes[axis]] @ turn)
        turn[:, axis] = direction / np.linalg.norm(direction)
        left -= (basis @ turn[:, axis]) ** 2
    return turn, nodes


def fix_signs(vectors: Array) -> tuple[Array, Array]:
    """Each row divided by its largest entry (the first, of equals), and the log of that entry's size."""
    largest = np.take_along_axis(vectors, first_largest(np.abs(vectors))[..., None], axis=-1)
    return vectors / largest, np.log(np.abs(largest[..., 0]))
