"""Distances between parameters or between languages: held as a matrix, or worked out a few rows at a time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from synheat.errors import InputError, LimitError, OptionError, counted
from synheat.geometry.bitplanes import BitPlanes, packed
from synheat.geometry.measures import StateMasks, bit_planes, state_masks, weighted_ratios
from synheat.result import Array, Columns, Result
from synheat.runtime import map_threads
from synheat.table import Table

MOST_POINTS = 15_000
"""The most points in a dense matrix, which takes 10 bytes a cell."""
_CELLS_A_TASK = 1 << 19


@dataclass(frozen=True, eq=False)
class L1Coding:
    """What turns an l1 distance into the squared Euclidean distance between the same vectors."""

    known_bits: Array
    """For each point, the features that are not blank, as bits."""
    step: int


def _squared(values: Array, l1_coding: L1Coding | None, a: Array, b: Array) -> Array:
    if l1_coding is None:
        return values * values
    # A blank against a state is half a step: it adds step / 2 to l1, but only step^2 / 4 to the square.
    halves = np.zeros(np.shape(values), dtype=np.int32)
    for words in np.ascontiguousarray(l1_coding.known_bits.T):
        if words.min() != words.max():
            halves += np.bitwise_count(words[a] ^ words[b])
    return l1_coding.step * values - l1_coding.step**2 / 4 * halves


@dataclass(frozen=True, eq=False)
class Distances(Result):
    """A symmetric matrix of distances between parameters or between languages.

    Attributes
    ----------
    names
        The points, in the order of the rows.
    values
        The distances, with 0 on the diagonal and NaN where a pair has none.
    overlap
        For each pair, the number of cells that hold a state in both points.
    distance
        The name of the measure.
    of
        ``"parameters"`` or ``"languages"``.
    notes
        What was assumed or left out, in sentences.
    blanks
        Under l1, what `squared_lengths` needs to give squared Euclidean distances.
    """

    names: tuple[str, ...]
    values: Array
    overlap: Array
    distance: str = "given"
    of: str = "parameters"
    notes: tuple[str, ...] = ()
    l1_coding: L1Coding | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.ascontiguousarray(self.values, dtype=np.float64))
        if not self.values.shape == self.overlap.shape == (len(self.names),) * 2:
            raise InputError(f"Distances between {counted(len(self.names), 'point')} need a square of that size.")
        super().__post_init__()

    @classmethod
    def from_pairs(cls, pairs: Mapping[tuple[str, str], float], *, names: Any = ()) -> Distances:
        """Distances from a dictionary.

        Parameters
        ----------
        pairs
            The distance for each pair of names. A pair that is left out has none.
        names
            An order for the points, and any that are in no pair.

        Returns
        -------
        Distances
            With an overlap of 1 wherever there is a distance.

        Examples
        --------
        >>> Distances.from_pairs({("A", "B"): 1, ("B", "C"): 2}).values[0].tolist()
        [0.0, 1.0, nan]
        """
        ordered = tuple(dict.fromkeys([*names, *(name for pair in pairs for name in pair)]))
        position = {name: i for i, name in enumerate(ordered)}
        values = np.full((len(ordered), len(ordered)), np.nan)
        np.fill_diagonal(values, 0)
        for (a, b), value in pairs.items():
            i, j = position[a], position[b]
            if value < 0 or value == np.inf or not (np.isnan(values[i, j]) or values[i, j] == value):
                raise InputError(f"The distance from {a} to {b} must be one finite number, 0 or more.")
            values[i, j] = values[j, i] = value
        return cls(ordered, values, np.isfinite(values).astype(np.int32))

    @property
    def largest(self) -> float:
        """The largest distance."""
        return float(np.fmax.reduce(self.values, axis=None, initial=0))

    def rows(self, first: int, last: int) -> Array:
        """The distances from the points ``first:last`` to every point."""
        return self.values[first:last]

    def others(self, first: int, last: int, sign: int) -> Array:
        """The `rows` times ``sign``, with infinity on the diagonal and where there is no distance."""
        block = np.fmin(sign * self.rows(first, last), np.inf)
        np.fill_diagonal(block[:, first:], np.inf)
        return block

    def least(self, first: int, last: int, count: int, sign: int) -> tuple[Array, Array]:
        """Each row's ``count`` nearest points (farthest, if ``sign`` is -1), ties included.

        Returns their flat positions in `rows`, and their distances.
        """
        block = self.others(first, last, sign)
        bounds = np.minimum(np.partition(block, count - 1)[:, count - 1], np.finfo(np.float64).max)
        cells = np.flatnonzero(block <= bounds[:, None])
        return cells, sign * block.ravel()[cells]

    def squared_lengths(self, values: Array, a: Array, b: Array) -> Array:
        """What the heat kernel needs for the pairs ``a``, ``b`` at the distances ``values``.

        Under l1 that is the squared Euclidean distance between the coded vectors; else the distance squared.
        """
        return _squared(values, self.l1_coding, a, b)

    def columns(self) -> Columns:
        a, b = np.triu_indices(len(self.names), 1)
        names = np.array(self.names, dtype=object)
        return {"a": names[a], "b": names[b], "distance": self.values[a, b], "overlap": self.overlap[a, b]}


@dataclass(frozen=True, eq=False)
class LazyDistances:
    """Distances that are worked out when asked for, so that a graph on many points needs no dense matrix."""

    names: tuple[str, ...]
    planes: BitPlanes
    distance: str
    of: str
    notes: tuple[str, ...]
    l1_coding: L1Coding | None

    def rows(self, first: int, last: int) -> Array:
        """As `Distances.rows`, but the diagonal can be NaN for a point with no known cell."""
        values = np.empty((last - first, len(self.names)))
        self.planes.fill(first, values)
        return values

    def least(self, first: int, last: int, count: int, sign: int) -> tuple[Array, Array]:
        """As `Distances.least`."""
        return self.planes.least(first, last, count, sign)

    def squared_lengths(self, values: Array, a: Array, b: Array) -> Array:
        """As `Distances.squared_lengths`."""
        return _squared(values, self.l1_coding, a, b)


def row_blocks(points: int) -> list[tuple[int, int]]:
    """The rows of a square matrix, cut into tasks for threads."""
    rows = max(64, _CELLS_A_TASK // max(points, 1))
    return [(first, min(first + rows, points)) for first in range(0, points, rows)]


def check_dense(points: int, of: str) -> None:
    """Refuse a dense matrix on more than `MOST_POINTS`."""
    if points > MOST_POINTS:
        raise LimitError(
            f"A full matrix of distances holds up to {MOST_POINTS:,} {of}, and here are {points:,}. Keep fewer, "
            f"as with `select(min_{of[:-1]}_coverage=)`, or ask for a graph with `nearest=N`, "
            "which needs no such matrix."
        )


def _lazy(cells: StateMasks, of: str, distance: str) -> LazyDistances:
    l1_coding = L1Coding(packed(cells.plus | cells.minus), cells.step) if distance == "l1" else None
    return LazyDistances(cells.names, bit_planes(cells, distance), distance, of, cells.notes, l1_coding)


def lazy_distances(table: Table, *, of: str = "parameters", distance: str = "l1") -> LazyDistances:
    """`cell_distances` without the matrix, for `epsilon_graph`, `nearest_graph` and `farthest_graph`."""
    return _lazy(state_masks(table, of=of, distance=distance), of, distance)


def cell_distances(table: Table, *, of: str = "parameters", distance: str = "l1", weights: Any = None) -> Distances:
    """Compare the parameters, or the languages, cell by cell.

    ``l1`` sums the differences between the `coded` vectors. ``hamming`` is the share of differing states among the
    cells that hold one in both points, and ``jaccard`` is the same with shared minuses left out. These two take
    ``weights`` between languages: a number for each parameter, in the table's order.

    >>> table = Table.from_codes([[1, 1], [0, 1], [0, 0], [-1, 0]])
    >>> [float(cell_distances(table, distance=name).values[0, 1]) for name in ("l1", "hamming", "jaccard")]
    [1.5, 0.3333333333333333, 0.5]
    """
    cells = state_masks(table, of=of, distance=distance)
    if weights is not None and (of != "languages" or distance == "l1"):
        raise OptionError("Weights apply to hamming and jaccard distances between languages.")
    points = len(cells.names)
    check_dense(points, of)
    lazy = _lazy(cells, of, distance)
    values = np.empty((points, points))
    overlap = np.empty((points, points), dtype=np.int16 if cells.known.shape[1] < 1 << 15 else np.int32)

    def fill(block: tuple[int, int]) -> int:
        """Fill these rows, and count their cells with no overlap while they are in the cache."""
        rows = slice(*block)
        lazy.planes.fill(rows.start, values[rows], overlap[rows])
        return int(overlap[rows].size - np.count_nonzero(overlap[rows]))

    apart = (sum(map_threads(fill, row_blocks(points))) - int(np.sum(overlap.diagonal() == 0))) // 2
    if weights is not None:
        values = weighted_ratios(cells, distance, weights)
    np.fill_diagonal(values, 0)
    notes = cells.notes
    if apart and distance != "l1":
        notes += (f"No distance for {counted(apart, 'pair')} with no cell known in both.",)
    return Distances(cells.names, values, overlap, distance, of, notes, lazy.l1_coding)
