"""How nearly two parameters repeat one another, and whether the languages where they differ are alike.

``columns`` has a row of state codes for each parameter.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from synheat.result import Array

_LANGUAGES_AT_ONCE = 4096
_SAMPLE = 3000
_FEWEST_EXCEPTIONS = 10


def _states(columns: Array) -> tuple[Array, Array]:
    """The parameter and the code of each state, parameter by parameter."""
    sizes = np.maximum(columns.max(axis=1).astype(np.intp), 0) + 1
    return np.repeat(np.arange(len(columns)), sizes), np.concatenate(
        [np.arange(size, dtype=columns.dtype) for size in sizes]
    )


def pairwise_similarity(columns: Array) -> tuple[Array, Array, Array]:
    """For each pair of parameters: correlation, share of exceptions, and cells with a state in both.

    The correlation is the root of Goodman and Kruskal's tau, which for two states is the absolute phi. An exception
    is a language whose state is not the one that the other parameter predicts. Each takes the worse direction.

    >>> [float(matrix[0, 1].round(3)) for matrix in pairwise_similarity(np.array([[0, 0, 1, 1], [1, 1, 0, 1]]))]
    [0.577, 0.25, 4.0]
    """
    owners, states = _states(columns)
    sizes, starts = np.bincount(owners), np.flatnonzero(states == 0)
    together = np.zeros((len(owners), len(owners)), dtype=np.float32)
    for first in range(0, columns.shape[1], _LANGUAGES_AT_ONCE):
        held = (columns[owners, first : first + _LANGUAGES_AT_ONCE] == states[:, None]).astype(np.float32)
        together += held @ held.T  # whole numbers, so exact

    def by_parameter(reduction: np.ufunc, by_state: Array) -> Array:
        reduced = by_state[starts].astype(np.float64)
        for state in range(1, sizes.max()):
            more = sizes > state
            reduced[more] = reduction(reduced[more], by_state[starts[more] + state])
        return reduced

    # Rows are states and columns are the other parameter; then both are parameters.
    margins = by_parameter(np.add, together).T
    overlap = by_parameter(np.add, margins)
    shared = np.maximum(overlap, 1)
    hits = by_parameter(np.add, by_parameter(np.maximum, together).T)
    marginal = by_parameter(np.add, margins**2).T / shared
    squares = by_parameter(np.add, np.square(together, dtype=np.float64)).T
    conditional = by_parameter(np.add, squares / np.maximum(margins, 1))
    tau = np.divide(conditional - marginal, overlap - marginal, out=np.zeros_like(shared), where=overlap > marginal)
    return np.sqrt(np.minimum(tau, tau.T).clip(0, 1)), 1 - np.minimum(hits, hits.T) / shared, overlap


class MantelTest:
    """Tests whether two parameters disagree in random languages, as coding errors would, or in similar ones."""

    def __init__(self, columns: Array) -> None:
        self.columns = columns[:, :: -(-columns.shape[1] // _SAMPLE)]

    @cached_property
    def _profiles(self) -> tuple[Array, Array, Array]:
        """Each state's parameter; its centred indicator; and each language's squared products with the others."""
        owners, states = _states(self.columns)
        held, stated = self.columns[owners] == states[:, None], self.columns[owners] >= 0
        shares = held.sum(axis=1) / np.maximum(stated.sum(axis=1), 1)
        centred = (held - shares[:, None].astype(np.float32)) * stated
        with_all = np.einsum("si,si->i", np.linalg.multi_dot([centred, centred.T, centred]), centred, dtype=float)
        return owners, centred, np.maximum(with_all - np.einsum("si,si->i", centred, centred, dtype=float) ** 2, 0)

    def z_score(self, a: int, b: int, group: list[int]) -> float:
        """How alike the languages where ``a`` and ``b`` disagree are, in the parameters outside ``group``.

        This is Mantel's statistic, standardised by its deviation under random permutation of the languages.
        """
        both = (self.columns[a] >= 0) & (self.columns[b] >= 0)
        first, second = self.columns[a, both], self.columns[b, both]
        counts = np.zeros((int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1), dtype=np.intp)
        np.add.at(counts, (first, second), 1)
        mismatch = (counts.argmax(axis=1)[first] != second) | (counts.argmax(axis=0)[second] != first)
        if not _FEWEST_EXCEPTIONS <= mismatch.sum() < len(mismatch):
            return 0
        owners, centred, squares = self._profiles
        scores = np.zeros(len(both), dtype=np.float32)
        scores[both] = (mismatch - mismatch.mean()) / mismatch.std()
        by_state = (centred @ scores) ** 2 - np.einsum("si,si,i->s", centred, centred, scores**2)
        statistic = by_state[~np.isin(owners, group)].sum()
        scale = np.sqrt(2) * squares[both].sum()
        return float(statistic * np.sqrt(squares.sum()) / scale) if scale else 0
