"""Which pairs of points a rule joins, found a block of rows at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from numbers import Real

import numpy as np

from synheat.errors import LimitError, OptionError, check_whole
from synheat.geometry.distances import Distances, LazyDistances, row_blocks
from synheat.result import Array
from synheat.runtime import map_threads

RULES = ("epsilon", "nearest", "farthest")
MOST_EDGES = 40_000_000
_SIGNS = {"nearest": 1, "farthest": -1}


def check_epsilon(epsilon: float) -> None:
    """Refuse a threshold that is not a number from 0 up."""
    if not (isinstance(epsilon, Real) and epsilon >= 0):
        raise OptionError(f"`epsilon=` is a distance, 0 or more; {epsilon} is not.")


def check_count(rule: str, count: float, points: int, of: str) -> None:
    """Refuse a number of neighbours that ``points`` points cannot give."""
    if points < 2:
        raise OptionError(f"`{rule}=` needs at least two {of}.")
    check_whole(f"With {points:,} {of}, `{rule}=`", count, 1, points - 1)


def pairs_within(distances: Distances | LazyDistances, epsilon: float) -> tuple[Array, Array, Array]:
    """The pairs a < b that are strictly closer than ``epsilon``, in order, and their distances."""
    check_epsilon(epsilon)
    points = len(distances.names)

    def choose(first: int, last: int) -> tuple[Array, Array]:
        block = distances.rows(first, last)
        cells = np.flatnonzero(block < epsilon)
        cells = cells[cells % points > first + cells // points]
        return cells, block.ravel()[cells]

    return _gather(points, choose, "Choose a smaller `epsilon=`")


def ranked_pairs(distances: Distances | LazyDistances, rule: str, count: int) -> tuple[Array, Array, Array]:
    """The pairs a < b of which one is among the other's ``count`` nearest or farthest, ties included."""
    points = len(distances.names)
    check_count(rule, count, points, distances.of)
    remedy = f"Ties count as neighbours: choose a smaller `{rule}=`, or leave out poorly covered {distances.of}"
    _check_pairs(count * points, remedy)
    a, b, values = _gather(points, partial(distances.least, count=count, sign=_SIGNS[rule]), remedy)
    keys = np.minimum(a, b) * points + np.maximum(a, b)
    order = np.argsort(keys)  # several times as fast as np.unique, whose sort is stable
    order = order[np.diff(keys[order], prepend=-1) > 0]
    return keys[order] // points, keys[order] % points, values[order]


def entry_ranks(distances: Distances, rule: str) -> Array:
    """For each pair, the least n at which ``nearest`` or ``farthest`` joins it; NaN if none does."""
    points = len(distances.names)
    ranks = np.empty((points, points), dtype=np.float32)

    def work(rows: tuple[int, int]) -> None:
        block = distances.others(*rows, _SIGNS[rule])
        order = np.argsort(block, axis=1)
        ordered = np.take_along_axis(block, order, axis=1)
        places = np.ones(block.shape, dtype=np.float32)
        places[:, 1:] = np.where(ordered[:, 1:] > ordered[:, :-1], np.arange(2, points + 1), 0)
        shared_by_ties = np.where(ordered < np.inf, np.maximum.accumulate(places, axis=1), np.nan)
        np.put_along_axis(ranks[slice(*rows)], order, shared_by_ties, axis=1)

    map_threads(work, row_blocks(points))
    return np.minimum(ranks, ranks.T)


def _check_pairs(pairs: int, remedy: str) -> None:
    if pairs > MOST_EDGES:
        raise LimitError(f"A graph is made from up to {MOST_EDGES:,} pairs. {remedy}.")


def _gather(
    points: int, choose: Callable[[int, int], tuple[Array, Array]], remedy: str
) -> tuple[Array, Array, Array]:
    """The rows, columns and values of the cells that ``choose`` picks from each block of rows."""
    sizes = []

    def work(rows: tuple[int, int]) -> tuple[Array, Array]:
        cells, values = choose(*rows)
        sizes.append(len(cells))
        _check_pairs(sum(sizes), remedy)
        return cells + rows[0] * points, values

    cells, values = map(np.concatenate, zip(*map_threads(work, row_blocks(points)), strict=True))
    return cells // points, cells % points, values
