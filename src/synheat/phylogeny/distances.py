"""The distances between languages that a tree rests on, and which languages have enough cells for them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from synheat.errors import InputError, LimitError, OptionError, check_whole, counted, listed, not_found
from synheat.geometry.distances import MOST_POINTS, row_blocks
from synheat.geometry.measures import StateMasks, bit_planes, state_masks, weighted_ratios
from synheat.geometry.overlap import comparable_languages
from synheat.phylogeny.weights import Weights
from synheat.result import Array
from synheat.runtime import map_threads
from synheat.table import Table

DISTANCES = ("hamming", "jaccard")
_PART = 2000


@dataclass(frozen=True, eq=False)
class Comparison:
    """Languages that can all be compared with one another, sorted by ID, with their parameters' weights."""

    table: Table
    cells: StateMasks
    weights: Array
    distance: str
    left_out: tuple[str, ...]
    notes: tuple[str, ...]

    def distances(self) -> Array:
        """The weighted distances of all pairs, in SciPy's condensed form."""
        if self.weights.min() == self.weights.max():
            return _condensed(self.cells, self.distance)
        cells, count = self.cells, self.table.shape[0]
        distances = np.empty(count * (count - 1) // 2)
        # Two parts of the languages at a time, as the products for all of them would take gigabytes.
        parts = np.array_split(np.arange(count), max(2, -(-count // _PART)))
        for rows in map(np.concatenate, combinations(parts, 2)):
            some = replace(cells, known=cells.known[rows], plus=cells.plus[rows], minus=cells.minus[rows])
            ratios = weighted_ratios(some, self.distance, self.weights)
            for k, i in enumerate(rows.tolist()):
                distances[_start(i, count) - i - 1 + rows[k + 1 :]] = ratios[k, k + 1 :]
        return distances

    def resampled(self, counts: Array, order: Array, *, square: bool = False) -> Array:
        """The distances with each parameter taken ``counts`` times, between the languages in this ``order``."""
        cells = self.cells
        columns = np.repeat(np.arange(len(cells.owners)), counts[cells.owners])
        drawn = replace(
            cells,
            known=cells.known[order].take(np.repeat(np.arange(len(counts)), counts), axis=1),
            plus=cells.plus[order].take(columns, axis=1),
            minus=cells.minus[order].take(columns, axis=1),
        )
        count = len(order)
        if square:
            distances = np.empty((count, count))
            bit_planes(drawn, self.distance).fill(0, distances)
            np.fill_diagonal(distances, 0)
        else:
            distances = _condensed(drawn, self.distance)
        missing = np.isnan(distances)
        if missing.any():  # a pair with no shared parameter in the resample gets the mean distance
            distances[missing] = 0
            measured = distances.size - count * square - np.count_nonzero(missing)
            distances[missing] = distances.sum() / measured if measured else 1
        return distances


def compare(table: Table, weights: Weights, *, distance: str, min_overlap: int | None) -> Comparison:
    """Keep the best-covered languages such that any two have states for ``min_overlap`` of the same parameters."""
    if distance not in DISTANCES:
        raise OptionError(f"`distance=`: {not_found('distance for trees', str(distance), DISTANCES)}")
    if min_overlap is not None:
        check_whole("`min_overlap=`", min_overlap, 1)
    rows, columns = table.id_order(), table.canonical_order()[1]
    columns = columns[weights.values[columns] > 0]
    table = table.take(languages=rows, parameters=columns)
    kept, least = comparable_languages(table, min_overlap)
    shared = counted(least, "parameter")
    if kept.sum() < 2:
        remedy = "Lower `min_overlap=`." if least > 1 and len(rows) > 1 else "Choose more languages or parameters."
        raise InputError(
            f"{table.source.name}: a tree needs two languages with states for {shared} in common. {remedy}"
        )
    if kept.sum() > MOST_POINTS:
        raise LimitError(
            f"A tree holds up to {MOST_POINTS:,} languages, and here are {kept.sum():,}. "
            "Keep fewer, with `select(families=)` or `select(min_language_coverage=)`."
        )
    left_out = tuple(name for name, stays in zip(table.languages, kept, strict=True) if not stays)
    notes: tuple[str, ...] = ()
    if left_out:
        table = table.take(languages=kept)
        notes = (
            f"Left out {counted(len(left_out), 'language')} with too few cells, so that any two of the other "
            f"{kept.sum():,} have {shared} in common (`min_overlap=`): {listed(left_out)}.",
        )
    cells = state_masks(table, of="languages", distance=distance)
    return Comparison(table, cells, weights.values[columns], distance, left_out, notes)


def _start(row: int, count: int) -> int:
    """Where the distances from ``row`` to the later rows begin in the condensed form."""
    return row * (2 * count - row - 1) // 2


def _condensed(cells: StateMasks, distance: str) -> Array:
    count = len(cells.names)
    bits = bit_planes(cells, distance)
    distances = np.empty(count * (count - 1) // 2)

    def fill(block: tuple[int, int]) -> None:
        first, last = block
        rows = np.empty((last - first, count))
        bits.fill(first, rows)
        upper = rows[np.arange(count) > np.arange(first, last)[:, None]]
        start = _start(first, count)
        distances[start : start + len(upper)] = upper

    map_threads(fill, row_blocks(count))
    return distances
